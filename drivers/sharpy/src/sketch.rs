//! Debug drawing of `sharpy`'s plan.

use crate::plan::Plan;
use crate::sight::{BEHIND, STEP, Sight};
use race_api::View;
use race_kit::craft::Traffic;
use race_kit::line::sketch;

/// The most strokes that the line is drawn with.
const STROKES: usize = 12;

/// Draws on the layers `line`, `target`, `feathers` and `avoiding`, if somebody is watching.
pub fn draw(view: &View, plan: &Plan, sight: &Sight, traffic: &Traffic, target: [f64; 2]) {
    let host = view.host();
    let Some(layer) = host.layer("target", 0) else { return };
    let here = sight.place(0.0);
    layer.line([view.x, view.y], target);
    layer.circle(target, 1.0);
    layer.plot("speed limit", plan.limit_at(here).0);
    sketch::feathers(view, &plan.envelope, plan.ground_at(here), host);
    if let Some(layer) = host.layer("line", 0) {
        let points = plan.waypoints[BEHIND..].iter().step_by(3).take(STROKES + 1);
        points
            .clone()
            .zip(points.skip(1))
            .for_each(|(from, to)| layer.line(from.position, to.position));
    }
    if let Some(layer) = host.layer("avoiding", 0xff_55_55) {
        let point = |ahead: f64, offset: f64| {
            let index = ((sight.place(ahead) + 0.5) as usize).min(sight.stations.len() - 1);
            let (station, beyond) =
                (&sight.stations[index], (sight.place(ahead) - index as f64) * STEP);
            let [x, y] = station.point(offset);
            [x + station.left[1] * beyond, y - station.left[0] * beyond]
        };
        for block in sight.blocks.blocks() {
            let [right, left] = block.across.map(|offset| point(block.along[0].max(0.0), offset));
            layer.line(right, left);
        }
        for other in traffic.neighbours() {
            layer.circle(point(other.ahead, view.offset + other.left), plan.envelope.size()[1]);
        }
    }
}
