//! The stock tracks, which are part of the program.

use super::{Loaded, Options, parse};
use crate::{FileError, file, text};
use std::path::Path;

/// A stock track.
#[derive(Debug)]
pub struct Stock {
    /// Such as "oval.trk".
    pub file_name: &'static str,
    /// What it is like, in a few words.
    pub description: &'static str,
    /// Its file.
    pub text: &'static str,
}

macro_rules! stock {
    ($($file_name:literal, $text:ident: $description:literal,)*) => {
        &[$(Stock {
            file_name: $file_name,
            description: $description,
            text: race_stock_data::tracks::$text,
        }),*]
    };
}

/// All of them, with the default first.
pub const ALL: &[Stock] = stock! {
    "track.trk", TRACK: "Wide club circuit with room to overtake",
    "speed.trk", SPEED: "Long straights and fast sweepers",
    "oval.trk", OVAL: "Short oval with two unequal ends",
    "speedway.trk", SPEEDWAY: "Tri-oval for racing in a pack",
    "eight.trk", EIGHT: "Figure of eight",
    "harbour.trk", HARBOUR: "Tight street circuit",
    "moorland.trk", MOORLAND: "Long road course",
    "switchback.trk", SWITCHBACK: "Mountain road with four hairpins",
    "ribbon.trk", RIBBON: "Esses that flow into each other",
    "paddock.trk", PADDOCK: "Short sprint with plenty of traffic",
    "fork.toml", FORK: "A choice of routes: fast and long, or short and tight",
    "slalom.toml", SLALOM: "Obstacles on the racing line, between barriers",
    "hills.toml", HILLS: "Slopes, spirals and banking on a narrow road",
};

/// The one of this name, in any letter case and with or without its extension.
pub fn find(name: &str) -> Option<&'static Stock> {
    ALL.iter().find(|it| [it.file_name, it.name()].iter().any(|its| its.eq_ignore_ascii_case(name)))
}

/// Whether a file is a stock track, under its own name and unchanged.
pub fn is_copy(path: &Path) -> bool {
    let stock = path.file_name().and_then(|name| find(name.to_str()?));
    stock.is_some_and(|stock| file::read_text(path).is_ok_and(|text| text == stock.decoded()))
}

impl Stock {
    /// Such as "oval".
    pub fn name(&self) -> &'static str {
        self.file_name.split('.').next().unwrap_or_default()
    }

    /// Loads it, whatever files are in the current folder.
    pub fn load(&self) -> Result<Loaded, FileError> {
        parse(Path::new(self.file_name), &self.decoded(), &Options::default())
    }

    /// Its text, even if a checkout has changed the line ends.
    pub(super) fn decoded(&self) -> String {
        text::decode(self.text.as_bytes())
    }
}
