//! The racing line, for drawing.

use crate::terminal::Stroke;
use race_api::tyre::Surface;
use race_kit::line::{Envelope, Lines, Point};
use race_sim::{CarSpec, Track};
use serde::Serialize;

/// How near the racing line goes to the edges, m.
const MARGIN: f64 = 0.05;
/// From the slowest point of the racing line to the fastest, 0xRRGGBB.
pub const SPEED_COLOURS: [u32; 8] =
    [0xff3b30, 0xff7a29, 0xffb224, 0xf5e626, 0xa8e84a, 0x4be09a, 0x38cfe8, 0x6fa8ff];

/// The quickest way round, for drawing.
#[derive(Serialize)]
pub struct RacingLine {
    pub lap_time_s: f64,
    /// The lowest and the highest.
    pub speed_mps: [f64; 2],
    #[serde(skip)]
    pub strokes: Vec<Stroke>,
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
        RacingLine { lap_time_s: lines.quickest().lap_time(), speed_mps: [low, high], strokes }
    }
}
