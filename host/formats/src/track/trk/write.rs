//! Writing a `.trk` file, which holds one flat road of one width.

use super::read::{DEGREES_FROM, pit_fault};
use crate::text::printable;
use crate::track::export::beyond_the_outline;
use crate::track::number::number;
use crate::track::pits;
use race_api::units::FOOT;
use race_api::{Pits, Segment};
use race_sim::Track;
use race_sim::track::RARS_LANE_OFFSET;

/// The least radius of an inner rail, m. At zero, a right turn would be read as a straight.
const INNER_RADIUS: f64 = 0.01;
/// The room around the track on RARS's screen, m.
const MARGIN: f64 = 30.0;

/// The file, and what it loses.
pub fn write(track: &Track) -> (String, Vec<String>) {
    let width = common_width(track);
    let own_pits = track.pits.filter(|pits| pit_fault(pits, track.length).is_none());
    let pits = own_pits.unwrap_or_else(|| pits::default_for(track));
    let header: String = header(track, width, &pits)
        .map(|(values, meaning)| format!("{values:<23} {meaning}\n"))
        .concat();

    let degrees = |segment: &Segment| (segment.length * segment.curvature).abs().to_degrees();
    let first_turn = track.main().iter().find(|segment| segment.curvature != 0.0);
    let in_degrees = first_turn.is_none_or(|turn| degrees(turn) > DEGREES_FROM - 1e-13);
    let record = |segment: &Segment| {
        let [radius, size] = match segment.curvature {
            0.0 => [0.0, segment.length / FOOT],
            curvature => [
                (1.0 / curvature + width / 2.0) / FOOT,
                if in_degrees { degrees(segment) } else { degrees(segment).to_radians() },
            ],
        };
        format!("{:<15} {}\n", number(radius), number(size))
    };
    let records: String = track.main().iter().map(record).collect();
    let unit = if in_degrees { "degrees" } else { "radians" };
    let footer = format!("{}: lengths are in feet and turns in {unit}.", printable(&track.name));
    (format!("{header}\n{records}\n{footer}\n"), losses(track, width, own_pits))
}

/// The mean width, or as much of it as fits the tightest bend, m.
fn common_width(track: &Track) -> f64 {
    let area = |it: &Segment| it.length * it.left.width.iter().chain(&it.right.width).sum::<f64>();
    let mean = track.main().iter().map(area).sum::<f64>() / (2.0 * track.length);
    let widest = |it: &Segment| 2.0 * (1.0 / it.curvature.abs() - INNER_RADIUS);
    track.main().iter().map(widest).fold(mean, f64::min)
}

fn header(track: &Track, width: f64, pits: &Pits) -> [(String, &'static str); 13] {
    let feet =
        |metres: &[f64]| metres.iter().map(|it| number(it / FOOT)).collect::<Vec<_>>().join(" ");
    // RARS shows only what lies above and to the right of the origin.
    let [low, high] = bounds(track, width);
    let shift =
        low.map(|low| if low < -MARGIN { ((MARGIN - low) / FOOT).ceil() * FOOT } else { 0.0 });
    let [right, top] = [0, 1].map(|axis| ((high[axis] + shift[axis] + MARGIN) / FOOT).ceil());
    let panel = |quarters: f64| format!("{right} {}", (top * quarters / 4.0).round());
    let (layout, first) = (track.layout(), track.segments[0]);
    let rail = first.pose_at(0.0, -width / 2.0);
    let start = feet(&[rail.x + shift[0], rail.y + shift[1]]);
    let finish = number(layout.finish / first.length);
    [
        (track.main_count.to_string(), "segments"),
        (format!("{} {top}", (1.4 * right).ceil()), "extent of the display"),
        (feet(&[width]), "width"),
        (format!("{start} {}", number(rail.heading)), "start of the right rail: x, y, heading"),
        (panel(4.0), "scoreboard"),
        (panel(3.0), "leader board"),
        (panel(2.0), "instruments"),
        (panel(1.0), "messages"),
        (format!("{finish} {}", layout.grid_columns), "finish line, columns of the grid"),
        (number(-pits.side), "side of the pits: 1 right, -1 left"),
        (
            feet(&[pits.entry, pits.lane_start].map(|it| track.ahead(0.0, it))),
            "pit entry, first box",
        ),
        (feet(&[pits.lane_end, pits.exit].map(|it| track.ahead(0.0, it))), "last box, pit exit"),
        (feet(&[pits.speed]), "speed in the pit lane"),
    ]
}

/// The least and the greatest x and y of the road, roughly.
fn bounds(track: &Track, width: f64) -> [[f64; 2]; 2] {
    let points = track.main().iter().flat_map(|segment| {
        (0..8).map(|eighth| segment.pose_at(segment.length * f64::from(eighth) / 8.0, 0.0).point())
    });
    points.fold([[f64::MAX; 2], [f64::MIN; 2]], |[low, high], point| {
        [
            [0, 1].map(|axis| low[axis].min(point[axis] - width / 2.0)),
            [0, 1].map(|axis| high[axis].max(point[axis] + width / 2.0)),
        ]
    })
}

fn losses(track: &Track, width: f64, own_pits: Option<Pits>) -> Vec<String> {
    let mut halves = track.main().iter().flat_map(|it| [it.left.width, it.right.width]).flatten();
    let varies = halves.any(|half| (2.0 * half - width).abs() > 1e-6);
    let widths = format!("the widths: the road is {width:.1} m wide all the way round");
    let moved_lane =
        own_pits.is_some_and(|pits| (pits.lane_offset - RARS_LANE_OFFSET).abs() > 1e-6);
    let others = [
        (moved_lane, "the offset of the pit lane, which is always 30 ft"),
        (track.pits.is_some() && own_pits.is_none(), "the pits, for which it has default ones"),
        (track.pits.is_none(), "the absence of pits: it has default ones"),
        (
            track.segments[0].curvature != 0.0,
            "lap counting in RARS itself, which needs the line on a straight",
        ),
    ];
    let others = others.into_iter().filter(|(lost, _)| *lost).map(|(_, what)| what.into());
    varies.then_some(widths).into_iter().chain(beyond_the_outline(track)).chain(others).collect()
}
