//! The geometry of arcs that start at a pose and pass near points.

use super::Point;
use race_api::math::{atan2, hypot, sin_cos, wrap_angle};
use race_api::{Pose, Segment};

/// A piece of the fit.
#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub length: f64,
    pub curvature: f64,
}

impl Arc {
    /// The arc of this curvature from `start` to where it passes `point`.
    pub fn past(start: Pose, curvature: f64, point: [f64; 2]) -> Arc {
        let Pose { x, y, heading } = start;
        let circle = Segment { x, y, heading, curvature, ..Segment::default() };
        Arc { length: circle.project(point, hypot(point[0] - x, point[1] - y))[0], curvature }
    }

    /// The arc from `start` to `point`.
    fn to(start: Pose, point: [f64; 2]) -> Arc {
        let [ahead, left] = start.relative(point);
        let curvature = 2.0 * left / (ahead * ahead + left * left);
        if left.abs() < 1e-10 {
            return Arc { length: ahead, curvature: 0.0 };
        }
        Arc { length: 2.0 * atan2(left, ahead) / curvature, curvature }
    }

    pub fn end(&self, start: Pose) -> Pose {
        start.advanced(self.length, self.curvature)
    }

    /// The integral of the square of its curvature, 1/m, which is least on the smoothest line.
    pub fn bending(&self) -> f64 {
        self.curvature * self.curvature * self.length
    }
}

/// Two arcs that lead from one pose to another. They meet on the circle of all possible joints,
/// `share` of the way round.
pub(super) fn biarc(from: Pose, to: Pose, share: f64) -> [Arc; 2] {
    let half_turn = wrap_angle(to.heading - from.heading) / 2.0;
    let heading = atan2(to.y - from.y, to.x - from.x) - half_turn;
    let joints = Arc::to(Pose { heading, ..from }, to.point());
    let joint = Pose { heading, ..from }.advanced(share * joints.length, joints.curvature);
    let first = Arc::to(from, joint.point());
    [first, Arc::to(first.end(from), to.point())]
}

/// For each of `points` in turn, the least and the greatest curvature of an arc from `start` that
/// passes it and all before it within `tolerance`. It ends where there is none, or at half a circle.
pub(super) fn curvature_ranges(
    start: Pose,
    points: &[Point],
    tolerance: f64,
) -> impl Iterator<Item = [f64; 2]> {
    let (sin, cos) = sin_cos(start.heading);
    let (mut least, mut greatest, mut furthest) = (f64::NEG_INFINITY, f64::INFINITY, 0.0);
    points.iter().map_while(move |point| {
        let (dx, dy) = (point.at[0] - start.x, point.at[1] - start.y);
        let (left, square) = (dy * cos - dx * sin, dx * dx + dy * dy - tolerance * tolerance);
        if square > 0.0 {
            let behind = furthest == 0.0 && dx * cos + dy * sin <= 0.0;
            if behind || square < furthest {
                return None;
            }
            furthest = square;
            let per_metre = 2.0 / square;
            least = least.max((left - tolerance) * per_metre);
            greatest = greatest.min((left + tolerance) * per_metre);
        }
        (least <= greatest).then_some([least, greatest])
    })
}
