//! Debug drawing of a navigator's plans.

use super::envelope::{Envelope, Ground};
use super::forecast::{Forecast, Instant};
use super::path::Line;
use race_api::{Host, Pose, Situation};

/// The most strokes that a line is drawn with.
const STROKES: usize = 400;

/// Draws a whole line on the layer `line`, for the rest of the race.
pub fn line(line: &Line, host: Host) {
    let Some(layer) = host.layer("line", 0).map(|layer| layer.lasting()) else { return };
    let points = line.points();
    let corners = points.iter().step_by(points.len().div_ceil(STROKES));
    for (from, to) in corners.clone().zip(corners.cycle().skip(1)) {
        layer.line([from.x, from.y], [to.x, to.y]);
    }
}

/// Draws on the layer `feathers` where the next second would take the car on full right and full
/// left steering.
pub fn feathers(now: &Situation, envelope: &Envelope, ground: &Ground, host: Host) {
    const PROBE: f64 = 0.02;
    let Some(layer) = host.layer("feathers", 0x66_cc_ff) else { return };
    let speed = envelope.corner_speed(ground, PROBE);
    let lateral = PROBE * speed * speed;
    let sharpest = (lateral / (now.speed * now.speed)).min(0.2);
    let car = Pose { x: now.x, y: now.y, heading: now.heading };
    for curvature in [-sharpest, sharpest] {
        let arc =
            [0.0, 0.4, 0.7, 1.0].map(|time| car.advanced(time * now.speed, curvature).point());
        arc.windows(2).for_each(|pair| layer.line(pair[0], pair[1]));
    }
}

/// Each rival that is considered, and where it is expected to be soon.
pub(super) fn rivals(rivals: &[Forecast], line: &Line, width: f64, host: Host) {
    let Some(layer) = host.layer("avoiding", 0xff_55_55) else { return };
    for rival in rivals {
        let [from, to] = [0.0, 1.0].map(|time| {
            let moment = rival.between(Instant::after(time));
            line.at(rival.origin + moment.ahead()).beside(moment.mix(|it| it.left))
        });
        layer.line(from, to);
        layer.circle(to, width);
    }
}
