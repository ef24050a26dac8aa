//! A segment seen from above, cut into pieces exactly as TORCS cuts it: the shape of a spiral
//! depends on the number of pieces, so with another number the lap would not close.

use crate::text::suggestion;
use crate::torcs::params::{Result, Section};
use race_sim::track::MAX_SEGMENTS;
use std::f64::consts::TAU;

/// The centre line of a segment.
pub struct Plan {
    /// The length by which TORCS computes slopes, m. For a spiral it is more than the true length.
    pub nominal_length: f64,
    /// The length of each piece, m.
    pub piece_length: f64,
    /// The curvature of each piece, 1/m.
    pub curvatures: Vec<f64>,
}

impl Plan {
    /// `step` is the track's length of a piece, m, or 0 if it has none.
    pub fn read(segment: &Section, step: f64) -> Result<Option<Plan>> {
        let Some(kind) = segment.value("type") else { return Ok(None) };
        let plan = match kind.text.as_str() {
            "str" => Plan::straight(segment, step),
            "lft" => Plan::turn(segment, step, 1.0),
            "rgt" => Plan::turn(segment, step, -1.0),
            other => Err(kind.place.error(format_args!(
                "a segment's type is `str`, `lft` or `rgt`, not `{other:.40}`{}",
                suggestion(other, ["str", "lft", "rgt"])
            ))),
        };
        plan.map(Some)
    }

    /// Makes one piece of a straight or a plain turn, for drivers that see only a few pieces ahead.
    pub fn join(&mut self) {
        let (curvature, count) = (self.curvatures[0], self.curvatures.len());
        let length = self.piece_length * count as f64;
        if self.curvatures[count - 1] == curvature && length * curvature.abs() < TAU {
            (self.piece_length, self.curvatures) = (length, vec![curvature]);
        }
    }

    fn straight(segment: &Section, step: f64) -> Result<Plan> {
        let length = segment.positive("lg", None)?;
        let count = piece_count(segment, length, step)?;
        let piece_length = length / count as f64;
        Ok(Plan { nominal_length: length, piece_length, curvatures: vec![0.0; count] })
    }

    /// Arcs of equal length, whose radii change in equal steps.
    fn turn(segment: &Section, step: f64, leftwards: f64) -> Result<Plan> {
        let arc = segment.positive("arc", None)?;
        let first = segment.positive("radius", None)?;
        let last = segment.positive("end radius", Some(first))?;
        let nominal_length = arc * (first + last) / 2.0;
        let count = piece_count(segment, nominal_length, step)?;
        let widening = (last - first) / (count - 1).max(1) as f64;
        let curvatures: Vec<f64> =
            (0..count).map(|index| leftwards / (first + index as f64 * widening)).collect();
        let piece_length = match count {
            1 => nominal_length,
            _ => arc / curvatures.iter().sum::<f64>().abs(),
        };
        Ok(Plan { nominal_length, piece_length, curvatures })
    }
}

/// Whether the height of a segment follows a curve and not a straight line.
pub fn is_spline(segment: &Section) -> bool {
    segment.text("profil").is_none_or(|profile| profile == "spline")
}

fn piece_count(segment: &Section, length: f64, track_step: f64) -> Result<usize> {
    if !is_spline(segment) {
        return Ok(1);
    }
    let steps = segment.positive("profil steps", Some(1.0))?.trunc();
    let step = segment.number_or("profil steps length", track_step)?;
    let count = if steps == 1.0 && step > 0.0 {
        // In single precision like TORCS, for lengths that are a whole number of steps.
        (length as f32 / step as f32).floor() as f64 + 1.0
    } else {
        steps.max(1.0)
    };
    if !(1.0..=MAX_SEGMENTS as f64).contains(&count) {
        return Err(too_many_pieces(segment));
    }
    Ok(count as usize)
}

pub fn too_many_pieces(segment: &Section) -> crate::FileError {
    segment.place.error(format_args!(
        "`{}` takes the track beyond the limit of {MAX_SEGMENTS} pieces; use longer profile steps",
        segment.name
    ))
}
