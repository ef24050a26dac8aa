//! Telling which format a track file has.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Trk,
    Toml,
    Csv,
    Torcs,
}

/// The extension of each format, in the order in which they are tried on a name without one.
pub(super) const EXTENSIONS: [&str; 4] = ["trk", "toml", "csv", "xml"];

impl Format {
    /// By the extension.
    pub fn of_name(path: &Path) -> Option<Format> {
        let extension = path.extension()?;
        let index = EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known))?;
        Some([Format::Trk, Format::Toml, Format::Csv, Format::Torcs][index])
    }

    /// By the look of the text, for a pipe or a name such as `lap.txt`.
    pub fn of_text(text: &str) -> Format {
        let is_segments = |line: &str| {
            let key = line.split(['=', ']']).next().unwrap_or_default();
            key.trim().trim_start_matches('[') == "segments"
        };
        let is_row = |line: &&str| {
            line.contains([',', ';', '\t']) && line.matches(char::is_alphabetic).count() < 3
        };
        let rows = text.lines().take(20).filter(is_row);
        if text.trim_start().starts_with('<') {
            Format::Torcs
        } else if text.lines().any(is_segments) {
            Format::Toml
        } else if rows.filter(|row| row.split([',', ';', '\t']).count() >= 4).count() >= 3 {
            Format::Csv
        } else {
            Format::Trk
        }
    }
}
