//! The stock tracks, which are part of the program.

use super::{Loaded, Options, parse};
use crate::{FileError, text};
use std::path::Path;

/// A stock track.
#[derive(Debug)]
pub struct Stock {
    /// Such as "oval.trk".
    pub file_name: &'static str,
    /// What it is like, in a few words.
    pub about: &'static str,
    /// Its file.
    pub text: &'static str,
}

macro_rules! stock {
    ($($file_name:literal: $about:literal,)*) => {
        &[$(Stock {
            file_name: $file_name,
            about: $about,
            text: include_str!(concat!("../../stock-tracks/", $file_name)),
        }),*]
    };
}

/// All of them, with the default first.
pub const ALL: &[Stock] = stock! {
    "track.trk": "Wide club circuit with room to overtake",
    "speed.trk": "Long straights and fast sweepers",
    "oval.trk": "Short oval with two unequal ends",
    "speedway.trk": "Tri-oval for racing in a pack",
    "eight.trk": "Figure of eight",
    "harbour.trk": "Tight street circuit",
    "moorland.trk": "Long road course",
    "switchback.trk": "Mountain road with four hairpins",
    "ribbon.trk": "Esses that flow into each other",
    "paddock.trk": "Short sprint with plenty of traffic",
};

/// The one of this name, in any letter case and with or without its extension.
pub fn find(name: &str) -> Option<&'static Stock> {
    ALL.iter().find(|it| [it.file_name, it.name()].iter().any(|its| its.eq_ignore_ascii_case(name)))
}

impl Stock {
    /// Such as "oval".
    pub fn name(&self) -> &'static str {
        self.file_name.split('.').next().unwrap_or_default()
    }

    /// Loads it, whatever files are in the current folder.
    pub fn load(&self) -> Result<Loaded, FileError> {
        // A checkout may have changed the line ends.
        parse(Path::new(self.file_name), &text::decode(self.text.as_bytes()), &Options::default())
    }
}
