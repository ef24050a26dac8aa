//! The racing line, for drawing and as a table.

use crate::terminal::Stroke;
use race_api::math::atan2;
use race_api::tyre::Surface;
use race_formats::file::Kind;
use race_formats::text;
use race_kit::line::{Envelope, Lines, Point};
use race_sim::{CarSpec, Track};
use serde::Serialize;

/// How near the racing line goes to the edges, m.
const MARGIN: f64 = 0.05;
/// From the slowest point of the racing line to the fastest, 0xRRGGBB.
pub const SPEED_COLOURS: [u32; 8] =
    [0xff3b30, 0xff7a29, 0xffb224, 0xf5e626, 0xa8e84a, 0x4be09a, 0x38cfe8, 0x6fa8ff];

const HEADER: &str =
    "s_m,x_m,y_m,heading_rad,curvature_per_m,speed_mps,time_s,distance_m,offset_m\n";
/// What [`RacingLine::table`] gives.
pub const TABLE: Kind =
    Kind { name: "a racing line", matches: |start| text::decode(start).starts_with(HEADER) };

/// The quickest way round.
#[derive(Serialize)]
pub struct RacingLine {
    pub lap_time_s: f64,
    /// The lowest and the highest.
    pub speed_mps: [f64; 2],
    #[serde(skip)]
    pub strokes: Vec<Stroke>,
    /// From the finish line on, where `along` and `time` are 0.
    #[serde(skip)]
    points: Vec<Point>,
}

impl RacingLine {
    pub fn plan(track: &Track) -> RacingLine {
        let envelope = Envelope::new(&CarSpec::PointMass.constants(Surface::Hard), Surface::Hard);
        let lines = Lines::plan(track, &envelope, MARGIN);
        let points = lines.quickest().points();
        let speeds = points.iter().map(|point| point.speed);
        let [low, high] =
            speeds.fold([f64::MAX, 0.0], |[low, high], it| [low.min(it), high.max(it)]);
        let colour = |point: &Point| {
            let band = (point.speed - low) / (high - low) * SPEED_COLOURS.len() as f64;
            SPEED_COLOURS[(band as usize).min(SPEED_COLOURS.len() - 1)]
        };
        let mut strokes: Vec<Stroke> = Vec::new();
        for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
            let (start, end, colour) = ([from.x, from.y], [to.x, to.y], colour(from));
            match strokes.last_mut().filter(|stroke| stroke.colour == colour) {
                Some(stroke) => stroke.points.push(end),
                None => strokes.push(Stroke { points: vec![start, end], colour }),
            }
        }
        let (lap_time_s, length) = (lines.quickest().lap_time(), lines.quickest().length());
        let (before, after) = points.split_at(points.partition_point(|point| point.distance < 0.0));
        let first = *after.first().unwrap_or(&points[0]);
        let from_finish = |point: &Point| Point {
            along: (point.along - first.along).rem_euclid(length),
            time: (point.time - first.time).rem_euclid(lap_time_s),
            distance: point.distance.rem_euclid(track.length),
            ..*point
        };
        let points = after.iter().chain(before).map(from_finish).collect();
        RacingLine { lap_time_s, speed_mps: [low, high], strokes, points }
    }

    /// As CSV, with a row for each point.
    pub fn table(&self) -> String {
        let row = |point: &Point| {
            let Point { along, x, y, curvature, speed, time, distance, offset, .. } = point;
            let heading = atan2(point.direction[1], point.direction[0]);
            format!(
                "{along:.3},{x:.3},{y:.3},{heading:.5},{curvature:.6},{speed:.3},{time:.3},\
                 {distance:.3},{offset:.3}\n"
            )
        };
        std::iter::once(HEADER.into()).chain(self.points.iter().map(row)).collect()
    }
}
