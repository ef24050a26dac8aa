//! The pits, which TORCS places by naming four segments.

use super::version::Version;
use crate::torcs::params::{Result, Section};
use crate::torcs::xml::Warnings;
use race_api::Pits;

/// The least room for a pit lane, from the edge of the road to its middle, m.
const MIN_LANE_OFFSET: f64 = 4.0;
/// TORCS's exit is where cars are back on the road; ours, where they turn back, is this much sooner, m.
const MERGE: f64 = 60.0;

/// What the pits need to know of a segment.
pub struct SegmentPlace<'a> {
    pub name: &'a str,
    /// The lap distances of its start and its end, m.
    pub distance: [f64; 2],
    /// The widths of border and side at its start, m: on the left, then on the right.
    pub roadside: [[f64; 2]; 2],
}

/// The pits that the main track describes, if it has any.
pub fn read(
    main: &Section,
    version: Version,
    segment_places: &[SegmentPlace],
    warnings: &mut Warnings,
) -> Result<Option<Pits>> {
    if version == Version::Three && main.text("pit type") != Some("track side") {
        return Ok(None);
    }
    let named = ["entry", "start", "end", "exit"].map(|place| {
        let value = main.value(&version.pit(place))?;
        let found = segment_places.iter().find(|segment| segment.name == value.text);
        if found.is_none() {
            warnings.add(value.place.error(format_args!(
                "there is no segment `{:.40}`, so the track has no pits",
                value.text
            )));
        }
        found
    });
    let [Some(entry), Some(start), Some(end), Some(exit)] = named else { return Ok(None) };
    let on_left = main.text(&version.pit("side")) == Some("left");
    let [border, side] = start.roadside[usize::from(!on_left)];
    let lap = segment_places.last().map_or(0.0, |last| last.distance[1]);
    let slip_road = (exit.distance[1] - end.distance[1]).rem_euclid(lap);
    Ok(Some(Pits {
        entry: entry.distance[0],
        lane_start: start.distance[0],
        lane_end: end.distance[1],
        exit: end.distance[1] + (slip_road - MERGE).max(0.0),
        speed: main.positive(&version.pit("speed limit"), Some(25.0))?,
        side: if on_left { 1.0 } else { -1.0 },
        lane_offset: (border + side / 2.0).max(MIN_LANE_OFFSET),
    }))
}
