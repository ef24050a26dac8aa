//! Reading a `.trk` file, with the header of RARS 0.91 or the short one of 1995.

use super::records::{Record, Records};
use crate::FileError;
use crate::track::{Draft, Source, layout_for, pits};
use race_api::units::FOOT;
use race_api::{Pits, Pose};
use race_sim::track::{MAX_SEGMENTS, Part, Piece, RARS_LANE_OFFSET};
use std::f64::consts::TAU;
use std::path::Path;

/// If the first turn's angle is this or more, all turns are in degrees, and otherwise in radians.
pub(super) const DEGREES_FROM: f64 = 5.0;
/// The width of road for each column of a grid that the file does not describe, ft.
const COLUMN_WIDTH: f64 = 30.0;

/// What comes before the segments, in feet.
struct Header {
    count: usize,
    count_line: usize,
    width: f64,
    right_rail: Pose,
    finish_fraction: f64,
    columns: u32,
    /// In SI units, and not yet checked.
    pits: Option<Pits>,
}

pub fn read(path: &Path, text: &str) -> Result<Draft, FileError> {
    let mut records = Records::new(path, text);
    let mut source = Source::new(path);
    if records.clone().all(|record| record.count() == 0) {
        return Err(FileError::new(path, "this is no track: no line starts with a number"));
    }
    skip_title(&mut records);
    let header = read_header(&mut records, &mut source)?;
    let (pieces, lines) = read_segments(&mut records, &header)?;
    source.pieces = vec![lines];

    let mut layout = layout_for(path, pieces);
    let centre = header.right_rail.shifted(0.0, header.width / 2.0);
    layout.start = Pose { x: centre.x * FOOT, y: centre.y * FOOT, ..centre };
    layout.finish = header.finish_fraction * layout.pieces[0].length;
    layout.grid_columns = header.columns;

    let lap = layout.pieces.iter().map(|piece| piece.length).sum();
    let fault = header.pits.and_then(|pits| pit_fault(&pits, lap));
    source.pits_fault = fault;
    layout.pits = match header.pits {
        Some(pits) if fault.is_none() => Some(pits),
        _ => Some(pits::default_for(&source.build(layout.clone())?)),
    };
    let warning = |fault| source.error_at(Part::Pits, format!("{fault}; default pits are used"));
    Ok(Draft { layout, warnings: fault.map(warning).into_iter().collect(), source })
}

fn skip_title(records: &mut Records) {
    while let Some(first) = records.peek(0) {
        let counts = || [1, 2].map(|skipped| records.peek(skipped).map_or(0, |it| it.count()));
        let is_title = match first.count() {
            // A word such as "NaN" just above the two numbers of the display is no title: it is a
            // bad count of segments.
            0 => records.peek(1).is_some_and(|next| next.count() < 2),
            // "24 hours" could be a count with a comment. It is a title if the real count follows.
            _ => !first.is_bare() && matches!(counts(), [1, 2 | 3]),
        };
        if !is_title {
            return;
        }
        records.next();
    }
}

fn read_header(records: &mut Records, source: &mut Source) -> Result<Header, FileError> {
    let (first, [count]) = records.take_values("the number of segments")?;
    if count.fract() != 0.0 || !(1.0..=MAX_SEGMENTS as f64).contains(&count) {
        return Err(first.error("the number of segments must be a whole number from 1 to 100,000"));
    }
    records.take_values::<2>("the width and height of the display")?;
    let (record, [width]) = records.take_values("the width of the track")?;
    if !(1.0..=6000.0).contains(&width) {
        return Err(record.error("the width of the track must be from 1 to 6,000 ft"));
    }

    let short = is_short_header(records);
    let (record, [x, y, heading]) = if short {
        records.take_values("the x and y of the start").map(|(it, [x, y])| (it, [x, y, 0.0]))?
    } else {
        records.take_values("the x, y and heading of the start")?
    };
    source.start = Some(record.line);
    for _ in 0..if short { 3 } else { 4 } {
        records.take_values::<2>("the x and y of a place on the screen")?;
    }
    let (finish_fraction, columns) = read_finish(records, source, short)?;
    Ok(Header {
        count: count as usize,
        count_line: first.line,
        width,
        right_rail: Pose { x, y, heading },
        finish_fraction,
        columns: columns.unwrap_or((width / COLUMN_WIDTH).clamp(2.0, 4.0) as u32),
        pits: if short { None } else { read_pits(records, source)? },
    })
}

/// Whether the header is that of 1995. The next record must be the start. In 1995 the fourth record
/// after it was the finish line, a single number; in 0.91 it is a place on the screen, two numbers.
fn is_short_header(records: &Records) -> bool {
    let (Some(start), Some(fourth)) = (records.peek(0), records.peek(4)) else { return false };
    let is_fraction = fourth.values("").is_ok_and(|[value]| value <= 1.0);
    start.count() < 3 && fourth.count() < 2
        || is_fraction && start.count().min(fourth.count() + 1) < 3
}

fn read_finish(
    records: &mut Records,
    source: &mut Source,
    short: bool,
) -> Result<(f64, Option<u32>), FileError> {
    let (record, [fraction]) = records.take_values("the place of the finish line")?;
    source.finish = Some(record.line);
    if !(0.0..=1.0).contains(&fraction) {
        return Err(record.error("the finish line must be a fraction of the first segment, 0 to 1"));
    }
    if short || record.count() < 2 {
        return Ok((fraction, None));
    }
    let [_, columns] = record.values("the finish line and the columns of the grid")?;
    if columns.fract() != 0.0 || !(1.0..=256.0).contains(&columns) {
        return Err(record.error("the columns of the grid must be a whole number from 1 to 256"));
    }
    Ok((fraction, Some(columns as u32)))
}

fn read_pits(records: &mut Records, source: &mut Source) -> Result<Option<Pits>, FileError> {
    // A straight in place of the side means that the pit records were left out.
    let is_straight = |it: Record| it.values("").is_ok_and(|[radius, _]| radius == 0.0);
    if records.peek(0).is_some_and(is_straight) {
        return Ok(None);
    }
    let (_, [side]) = records.take_values("the side of the pits")?;
    let (record, [entry, start]) = records.take_values("the pit entry and the first box")?;
    let (_, [end, exit]) = records.take_values("the last box and the pit exit")?;
    let (_, [speed]) = records.take_values("the speed in the pit lane")?;
    source.pits = Some(record.line);
    let [entry, lane_start, lane_end, exit, speed] =
        [entry, start, end, exit, speed].map(|feet| feet * FOOT);
    let lane_offset = RARS_LANE_OFFSET;
    Ok(Some(Pits { entry, lane_start, lane_end, exit, speed, side: -side, lane_offset }))
}

/// Why pits make no sense on a lap of this length, m. RARS never checked, so many files have
/// pits that were copied from another track.
pub(super) fn pit_fault(pits: &Pits, lap: f64) -> Option<&'static str> {
    let places = [pits.entry, pits.lane_start, pits.lane_end, pits.exit];
    let [_, start, end, exit] = places.map(|place| (place - pits.entry).rem_euclid(lap));
    let rules = [
        (pits.side.abs() == 1.0, "the side of the pits is neither 1 nor -1"),
        ((1.0..=200.0).contains(&pits.speed), "the speed in the pit lane is not 4 to 650 ft/s"),
        (places.iter().all(|place| place.abs() < 2.0 * lap), "the pits lie beyond the lap"),
        (
            0.0 < start && start < end && end <= exit,
            "the pits are not in the order entry, first box, last box, exit",
        ),
        (end - start <= lap / 2.0, "the pit boxes stretch over more than half the lap"),
    ];
    rules.into_iter().find(|(holds, _)| !holds).map(|(_, fault)| fault)
}

/// The pieces and their lines.
fn read_segments(
    records: &mut Records,
    header: &Header,
) -> Result<(Vec<Piece>, Vec<usize>), FileError> {
    let Header { count, count_line, width, .. } = *header;
    let mut in_degrees = None;
    let read_segment = |number| {
        let (record, [radius, size]) = records.take_values(format_args!(
            "the radius and length of segment {number} of the {count} that line {count_line} promises"
        ))?;
        if size <= 0.0 {
            return Err(record.error(
                "a length or angle must be above zero; a negative radius makes a right turn",
            ));
        }
        if radius == 0.0 {
            return Ok((Piece::road(size * FOOT, 0.0, width * FOOT), record.line));
        }
        let degrees = *in_degrees.get_or_insert(size >= DEGREES_FROM);
        let angle = if degrees { size.to_radians() } else { size };
        if !degrees && angle > TAU + 1e-3 {
            return Err(record.error(format_args!(
                "a turn of {size} radians is more than a circle; all turns are in radians, since \
                 the angle of the first is under {DEGREES_FROM}"
            )));
        }
        turn(radius, angle, width).map(|piece| (piece, record.line)).map_err(|it| record.error(it))
    };
    (1..=count).map(read_segment).collect()
}

/// The turn whose right rail has this signed radius, ft.
fn turn(rail_radius: f64, angle: f64, width: f64) -> Result<Piece, String> {
    if 0.0 < rail_radius && rail_radius < width {
        return Err(format!(
            "the inner radius is below zero: a left turn's radius is that of the outer rail, so \
             {rail_radius} must be at least the width, {width}"
        ));
    }
    let radius = (rail_radius - width / 2.0) * FOOT;
    Ok(Piece::road(angle * radius.abs(), 1.0 / radius, width * FOOT))
}
