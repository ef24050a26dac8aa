//! The lines of a GPX file.

use super::map::{MAX_POINTS, Part, too_many_points};
use crate::FileError;
use crate::text::line_of;
use gpx::Waypoint;
use quick_xml::Reader;
use quick_xml::events::Event;
use std::error::Error;
use std::path::Path;

/// The most elements that are read, which leaves room for a height at every point.
const MAX_ELEMENTS: usize = 3 * MAX_POINTS;
/// The longest tag that is read, bytes. The parser's time grows faster than its attributes.
const MAX_TAG: usize = 1000;

/// Its tracks, each with all its segments, and its routes. If it has none, its waypoints are one line.
pub(super) fn read(path: &Path, text: &str) -> Result<Vec<Part>, FileError> {
    let text = lines_only(path, text)?;
    let mut unread = text.as_bytes();
    let file = gpx::read(&mut unread).map_err(|error| {
        let detail = error.source().map(|source| format!(": {source}")).unwrap_or_default();
        let cause = format!("this is not valid GPX: {:.200}", format!("{error}{detail}"));
        FileError::at(path, line_of(&text, text.len() - unread.len()), cause)
    })?;
    let place = |it: &Waypoint| ([it.point().x(), it.point().y()], it.elevation);
    let tracks = file.tracks.iter().map(|track| {
        let points = track.segments.iter().flat_map(|segment| &segment.points);
        Part::new(track.name.as_deref(), points.map(place))
    });
    let routes =
        file.routes.iter().map(|it| Part::new(it.name.as_deref(), it.points.iter().map(place)));
    let mut parts: Vec<_> = tracks.chain(routes).collect();
    if parts.iter().all(|part| part.len() == 0) {
        parts.push(Part::new(None, file.waypoints.iter().map(place)));
    }
    Ok(parts)
}

/// Whether an element within another says anything about a line.
fn is_needed(parent: &[u8], child: &[u8]) -> bool {
    matches!(
        (parent, child),
        (b"gpx", b"trk" | b"rte" | b"wpt")
            | (b"trk", b"name" | b"trkseg")
            | (b"rte", b"name" | b"rtept")
            | (b"trkseg", b"trkpt")
            | (b"trkpt" | b"rtept" | b"wpt", b"ele")
    )
}

/// The file with only the elements that are needed, on the lines where they were. The `gpx` crate
/// refuses much that loggers write, such as `<course>`, or `<speed>` in version 1.1.
fn lines_only(path: &Path, text: &str) -> Result<String, FileError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut kept, mut open) = (String::new(), Vec::<Vec<u8>>::new());
    let (mut points, mut elements) = (0, 0);
    loop {
        let start = reader.buffer_position() as usize;
        let fault = |cause: &str| FileError::at(path, line_of(text, start), cause);
        let bad_xml =
            |error| fault(&format!("bad XML, or a file cut short: {:.200}", format!("{error}")));
        let parent = open.last().map(Vec::as_slice);
        let is_kept = match (reader.read_event().map_err(bad_xml)?, parent) {
            (Event::Start(tag), None) if tag.name().as_ref() == b"gpx" => {
                open.push(b"gpx".into());
                kept += "<gpx version=\"1.1\">";
                false
            }
            (Event::Start(_) | Event::Eof, None) => {
                return Err(fault("this is no GPX file: it must hold a `<gpx>` element"));
            }
            (Event::Start(tag), Some(parent)) if is_needed(parent, tag.name().as_ref()) => {
                elements += 1;
                points += usize::from(tag.name().as_ref().ends_with(b"pt"));
                if points > MAX_POINTS {
                    return Err(too_many_points(path));
                } else if elements > MAX_ELEMENTS {
                    return Err(fault("the file has over 600,000 elements, the limit"));
                } else if tag.len() > MAX_TAG {
                    return Err(fault("this tag is longer than 1,000 bytes, the limit"));
                }
                open.push(tag.name().as_ref().into());
                true
            }
            (Event::Start(tag), _) => {
                reader.read_to_end(tag.name()).map(|_| false).map_err(bad_xml)?
            }
            (Event::End(_), Some(b"gpx")) => return Ok(kept + "</gpx>"),
            (Event::End(_), _) => open.pop().is_some(),
            (Event::Eof, _) => {
                return Err(fault("the file ends before `</gpx>`; is it cut short?"));
            }
            (Event::Text(_) | Event::CData(_) | Event::GeneralRef(_), Some(b"name" | b"ele")) => {
                true
            }
            _ => false,
        };
        let source = text.get(start..reader.buffer_position() as usize).unwrap_or_default();
        match open.last().map(Vec::as_slice) {
            Some(b"ele") if is_kept => kept += source.trim(),
            _ if is_kept => kept += source,
            _ => kept.extend(source.matches('\n')),
        }
    }
}
