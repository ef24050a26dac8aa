//! Where the two layouts of a track file keep the same things.

use crate::torcs::params::{Result, Section};
use crate::torcs::xml::Warnings;
use std::collections::BTreeSet;

/// The last words of the names that are read in `Main Track`, or that only describe how it looks.
const KNOWN_ENDINGS: [&str; 25] = [
    "arc",
    "end",
    "entry",
    "exit",
    "grade",
    "height",
    "left",
    "length",
    "lg",
    "limit",
    "marks",
    "profil",
    "radius",
    "right",
    "side",
    "start",
    "steps",
    "style",
    "surface",
    "tangent",
    "type",
    "width",
    "buildings",
    "index",
    "indicator",
];
/// The most names that a warning lists.
const MAX_LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// Versions 0 to 3, with flat names such as `lside surface`.
    Three,
    /// Version 4, with sections such as `Left Side`. Speed Dreams' version 5 adds to it.
    Four,
}

/// Which side of the road.
#[derive(Clone, Copy)]
pub enum Hand {
    Left,
    Right,
}

impl Version {
    pub fn of(root: &Section, warnings: &mut Warnings) -> Result<Version> {
        let Some(value) = root.value("Header/version") else { return Ok(Version::Three) };
        match value.number()? as i64 {
            0..=3 => Ok(Version::Three),
            4 => Ok(Version::Four),
            5 => {
                let cause = "this is Speed Dreams' version 5, which is read as version 4";
                warnings.add(value.place.error(format_args!("{cause}; {}", left_out(root))));
                Ok(Version::Four)
            }
            other => Err(value
                .place
                .error(format_args!("this track is of version {other}; only 0 to 5 can be read"))),
        }
    }

    fn pick(self, three: &'static str, four: &'static str) -> &'static str {
        if self == Version::Three { three } else { four }
    }

    /// The path of the surfaces from the root.
    pub fn surfaces(self) -> &'static str {
        self.pick("Surfaces/List", "Surfaces")
    }

    /// The name of the list of segments in the main track.
    pub fn segments(self) -> &'static str {
        self.pick("segments", "Track Segments")
    }

    /// The path of a value of the pits from the main track.
    pub fn pit(self, name: &str) -> String {
        let prefix = self.pick(if name == "speed limit" { "" } else { "pit " }, "Pits/");
        format!("{prefix}{name}")
    }

    /// The path of a value of a side from a segment or the main track.
    pub fn side(self, hand: Hand, name: &str) -> String {
        let prefix = match hand {
            Hand::Left => self.pick("lside ", "Left Side/"),
            Hand::Right => self.pick("rside ", "Right Side/"),
        };
        format!("{prefix}{name}")
    }

    /// The path from the main track of what says whether a side continues the road's banking.
    pub fn banking(self, hand: Hand) -> String {
        self.side(hand, self.pick("type", "banking type"))
    }

    /// The path of a barrier's surface from a segment or the main track.
    pub fn barrier_surface(self, hand: Hand) -> &'static str {
        match hand {
            Hand::Left => self.pick("lbarrier surface", "Left Barrier/surface"),
            Hand::Right => self.pick("rbarrier surface", "Right Barrier/surface"),
        }
    }

    /// The path of a value of a border from a segment or the main track.
    pub fn border(self, hand: Hand, name: &str) -> String {
        let prefix = match hand {
            Hand::Left => self.pick("lborder ", "Left Border/"),
            Hand::Right => self.pick("rborder ", "Right Border/"),
        };
        format!("{prefix}{name}")
    }
}

/// Says what a track of version 5 loses, by name where its road has values that version 4 lacks.
fn left_out(root: &Section) -> String {
    let values = root.child("Main Track").map(Section::all_values).unwrap_or_default();
    let is_known =
        |name: &str| KNOWN_ENDINGS.contains(&name.rsplit(' ').next().unwrap_or_default());
    let names = values.iter().map(|(_, value)| value.name.as_str()).filter(|name| !is_known(name));
    let names = BTreeSet::from_iter(names).into_iter().take(MAX_LISTED);
    match names.map(|name| format!("`{name:.40}`")).collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => "anything that it adds is left out".into(),
        list => format!("what is not understood is left out, such as {list}"),
    }
}
