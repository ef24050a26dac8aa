//! Telling which format a track file has.

use super::centre_line::{Kind, starts_with_header};
use quick_xml::Reader;
use quick_xml::events::Event;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Trk,
    Toml,
    /// Points of the centre line.
    Line(Kind),
    Torcs,
}

/// The extension of each format, in the order in which they are tried on a name without one.
pub(super) const EXTENSIONS: [&str; 6] = ["trk", "toml", "csv", "xml", "geojson", "gpx"];

impl Format {
    /// By the extension if that settles it, and otherwise by the text.
    pub fn of(path: &Path, text: &str) -> Format {
        match Format::of_name(path) {
            Some(Format::Torcs) if root_element(text).as_deref() == Some("gpx") => {
                Format::Line(Kind::Gpx)
            }
            Some(format) => format,
            None => Format::of_text(text),
        }
    }

    /// By the extension.
    pub fn of_name(path: &Path) -> Option<Format> {
        let extension = path.extension()?;
        let index = EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known))?;
        let [csv, geojson, gpx] = [Kind::Table, Kind::GeoJson, Kind::Gpx].map(Format::Line);
        Some([Format::Trk, Format::Toml, csv, Format::Torcs, geojson, gpx][index])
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
        if root_element(text).as_deref() == Some("gpx") {
            Format::Line(Kind::Gpx)
        } else if text.trim_start().starts_with('<') {
            Format::Torcs
        } else if text.trim_start().starts_with('{') {
            Format::Line(Kind::GeoJson)
        } else if text.lines().any(is_segments) {
            Format::Toml
        } else if rows.filter(|row| row.split([',', ';', '\t']).count() >= 4).count() >= 3
            || starts_with_header(text)
        {
            Format::Line(Kind::Table)
        } else {
            Format::Trk
        }
    }
}

/// The name of the outermost element, if the text is XML.
pub(super) fn root_element(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(Some(text.trim_start()).filter(|it| it.starts_with('<'))?);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return Some(String::from_utf8_lossy(tag.name().as_ref()).into());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}
