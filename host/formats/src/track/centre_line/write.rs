//! Writing a track's main route as a table of points.

use crate::track::export::beyond_the_outline;
use race_sim::Track;

/// The header of the TUM racetrack database, which most tools for racing lines read.
pub(in crate::track) const HEADER: &str = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n";
/// Between points, m, unless that gives too few or too many.
const SPACING: f64 = 2.0;
const COUNTS: [usize; 2] = [100, 200_000];
/// A gap between a track's ends that is worth a word, m.
const NOTABLE_GAP: f64 = 0.1;

/// The table, from the finish line on, and a sentence for each thing that it loses.
pub(in crate::track) fn write(track: &Track) -> (String, Vec<String>) {
    let (first, last) = (&track.segments[0], &track.segments[track.main_count - 1]);
    let end = last.pose_at(last.length, 0.0);
    let count = ((track.length / SPACING).round() as usize).clamp(COUNTS[0], COUNTS[1]);
    let row = |point: usize| {
        let (index, along) = track.find(point as f64 * track.length / count as f64);
        let segment = &track.segments[index];
        // A table is a closed line, so each point takes its share of any gap.
        let share = (segment.distance_at(along) - first.distance) / track.length;
        let pose = segment.pose_at(along, 0.0);
        let [x, y] = [pose.x + share * (first.x - end.x), pose.y + share * (first.y - end.y)];
        let [right, left] =
            [segment.right, segment.left].map(|it| segment.value_at(it.width, along));
        format!("{x:.4},{y:.4},{right:.3},{left:.3}\n")
    };
    let mut losses = beyond_the_outline(track);
    losses.extend(track.pits.map(|_| "the pits".into()));
    let (gap, _) = track.closure_gap();
    if gap > NOTABLE_GAP {
        losses
            .push(format!("the gap of {gap:.1} m between the ends, which is spread over the lap"));
    }
    (std::iter::once(HEADER.into()).chain((0..count).map(row)).collect(), losses)
}
