//! Where the two layouts of a track file keep the same things.

use crate::torcs::params::{Result, Section};

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// Versions 0 to 3, with flat names such as `lside surface`.
    Three,
    /// Version 4, with sections such as `Left Side`.
    Four,
}

/// Which side of the road.
#[derive(Clone, Copy)]
pub enum Hand {
    Left,
    Right,
}

impl Version {
    pub fn of(root: &Section) -> Result<Version> {
        let Some(value) = root.value("Header/version") else { return Ok(Version::Three) };
        match value.number()? as i64 {
            0..=3 => Ok(Version::Three),
            4 => Ok(Version::Four),
            other => Err(value
                .place
                .error(format_args!("this track is of version {other}; only 0 to 4 can be read"))),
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
