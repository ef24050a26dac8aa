//! A closed road around circles: an arc on each, and a straight along the tangent to the next.

use race_api::Pose;
use race_api::math::{atan2, hypot};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The least and the most that a bend turns, rad.
const TURNS: std::ops::RangeInclusive<f64> = 0.15..=3.75;
/// The shortest straight, m.
const MIN_STRAIGHT: f64 = 5.0;

/// The circle of a bend.
#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub centre: [f64; 2],
    /// Positive for a left turn, m.
    pub radius: f64,
}

impl Circle {
    /// The circle that a road at `pose` turns on to.
    pub fn touching(pose: Pose, radius: f64) -> Circle {
        Circle { centre: pose.shifted(0.0, radius).point(), radius }
    }
}

/// The straight that leads to a circle, and the bend round it.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub start: Pose,
    pub straight: f64,
    pub circle: Circle,
    /// The angle of the bend, rad, which is positive for both left and right.
    pub turn: f64,
}

impl Leg {
    pub fn bend_length(&self) -> f64 {
        self.turn * self.circle.radius.abs()
    }
}

/// A road that goes once round, anticlockwise. The first leg has the home straight.
#[derive(Clone)]
pub(super) struct Circuit {
    pub legs: Vec<Leg>,
}

impl Circuit {
    /// The circuit around these circles, unless a bend or a straight would be out of its limits or the
    /// road would loop.
    pub fn around(circles: &[Circle]) -> Option<Circuit> {
        let count = circles.len();
        let leg = |index| tangent(circles[(index + count - 1) % count], circles[index]);
        let mut legs: Vec<Leg> = (0..count).map(leg).collect::<Option<_>>()?;
        let mut total = 0.0;
        for index in 0..count {
            let swing = legs[(index + 1) % count].start.heading - legs[index].start.heading;
            let direction = circles[index].radius.signum();
            legs[index].turn =
                Some((direction * swing).rem_euclid(TAU)).filter(|it| TURNS.contains(it))?;
            total += direction * legs[index].turn;
        }
        ((total - TAU).abs() < PI).then_some(Circuit { legs })
    }

    pub fn circles(&self) -> Vec<Circle> {
        self.legs.iter().map(|leg| leg.circle).collect()
    }

    /// The length and the curvature of each straight and bend.
    pub fn pieces(&self) -> impl Iterator<Item = (f64, f64)> {
        self.legs
            .iter()
            .flat_map(|leg| [(leg.straight, 0.0), (leg.bend_length(), 1.0 / leg.circle.radius)])
    }

    pub fn length(&self) -> f64 {
        self.pieces().map(|(length, _)| length).sum()
    }

    pub fn keeps_home_straight(&self, before: &Circuit) -> bool {
        (self.legs[0].straight - before.legs[0].straight).abs() < 1e-6
    }

    /// Points of the centre line, `step` metres apart.
    fn points(&self, step: f64) -> Vec<[f64; 2]> {
        let (mut points, mut pose, mut along) = (Vec::new(), self.legs[0].start, 0.0);
        for (length, curvature) in self.pieces() {
            while along < length {
                points.push(pose.advanced(along, curvature).point());
                along += step;
            }
            along -= length;
            pose = pose.advanced(length, curvature);
        }
        points
    }

    /// Whether parts of the centre line that are not of one bend stay `spacing` metres apart.
    pub fn is_clear(&self, spacing: f64) -> bool {
        let step = spacing / 3.0;
        let points = self.points(step);
        let neighbours = (FRAC_PI_2 * spacing / step).ceil() as usize + 1;
        points.iter().enumerate().all(|(index, [x, y])| {
            let end = points.len().min(points.len() + index - neighbours);
            let mut other = index + neighbours;
            while other < end {
                let room = hypot(points[other][0] - x, points[other][1] - y) - spacing;
                if room < 0.0 {
                    return false;
                }
                // The points that are skipped cannot be too near, since each is only `step` further on.
                other += 1 + (room / step) as usize;
            }
            true
        })
    }

    /// The area inside, as a share of that of a circle of the same length.
    pub fn roundness(&self) -> f64 {
        let length = self.length();
        let points = self.points(length / 200.0);
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        TAU * sides.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / (length * length)
    }
}

/// The leg from one circle to the next, as yet without its turn.
fn tangent(from: Circle, circle: Circle) -> Option<Leg> {
    let [dx, dy] = [0, 1].map(|axis| circle.centre[axis] - from.centre[axis]);
    let sideways = circle.radius - from.radius;
    let straight =
        Some((dx * dx + dy * dy - sideways * sideways).sqrt()).filter(|it| *it >= MIN_STRAIGHT)?;
    let heading = atan2(dy, dx) - atan2(sideways, straight);
    let start = Pose { x: from.centre[0], y: from.centre[1], heading }.shifted(0.0, -from.radius);
    Some(Leg { start, straight, circle, turn: 0.0 })
}
