//! What a rival did on its last lap, which is the best guess at what it will do on this one.

use super::forecast::{Forecast, MOMENTS, STEP};
use race_api::Rival;
use race_api::math::hypot;
use std::collections::VecDeque;

/// The least time from one sample to the next, s.
const INTERVAL: f64 = 0.3;
/// How far a rival's position, m, and its velocity, m/s, may be from last lap's for that to count.
const MAX_DIFFERENCE: f64 = 2.5;
/// The share of such a difference that is left after a step of the forecast.
const FADING: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
struct Sample {
    time: f64,
    /// Lap distance, counted on through the laps, m.
    progress: f64,
    /// x and y, m, and the speed, m/s.
    moment: [f32; 3],
}

/// A rival's samples from a lap ago until now.
#[derive(Clone, Debug, Default)]
pub(super) struct Trail(VecDeque<Sample>);

fn progress(rival: &Rival, lap: f64) -> f64 {
    f64::from(rival.laps_done) * lap + rival.distance
}

impl Trail {
    pub fn note(&mut self, rival: &Rival, time: f64, lap: f64) {
        let progress = progress(rival, lap);
        let is_next =
            |last: &Sample| time >= last.time + INTERVAL && progress > last.progress + 1.0;
        if self.0.back().is_none_or(is_next) {
            let moment = [rival.x, rival.y, hypot(rival.vx, rival.vy)].map(|part| part as f32);
            self.0.push_back(Sample { time, progress, moment });
        }
        while self.0.get(1).is_some_and(|second| second.progress <= progress - lap) {
            self.0.pop_front();
        }
    }

    /// The trail from where a rival is now, if that is doing much the same. It need not be the
    /// rival's own trail.
    pub fn forecast(&self, rival: &Rival, lap: f64) -> Option<Forecast> {
        let start = self.0.front()?.progress;
        let here = start + (progress(rival, lap) - start).rem_euclid(lap);
        let mut index = self.0.partition_point(|sample| sample.progress <= here).max(1) - 1;
        let (from, to) = (self.0[index], self.0.get(index + 1)?);
        let then = from.time
            + (to.time - from.time) * (here - from.progress) / (to.progress - from.progress);
        let mut moments = [[0.0; 3]; MOMENTS];
        for (step, moment) in moments.iter_mut().enumerate() {
            let time = then + step as f64 * STEP;
            while self.0.get(index + 1)?.time < time {
                index += 1;
            }
            let (from, to) = (self.0[index], self.0[index + 1]);
            let share = (time - from.time) / (to.time - from.time);
            let mix = |i: usize| {
                f64::from(from.moment[i]) * (1.0 - share) + f64::from(to.moment[i]) * share
            };
            *moment = [0, 1, 2].map(mix);
        }
        fit(moments, rival)
    }
}

/// Shifts last lap's moments to start where and as the rival is now.
fn fit(mut moments: [[f64; 3]; MOMENTS], rival: &Rival) -> Option<Forecast> {
    let [now, next, later] = [moments[0], moments[1], moments[2]];
    let velocity = [0, 1].map(|i| (4.0 * next[i] - 3.0 * now[i] - later[i]) / (2.0 * STEP));
    let mut shift = [rival.x - now[0], rival.y - now[1], hypot(rival.vx, rival.vy) - now[2]];
    let mut drift = [rival.vx - velocity[0], rival.vy - velocity[1]];
    if hypot(shift[0], shift[1]).max(hypot(drift[0], drift[1])) > MAX_DIFFERENCE {
        return None;
    }
    for moment in &mut moments {
        *moment = [0, 1, 2].map(|i| moment[i] + shift[i]);
        shift = [shift[0] + drift[0] * STEP, shift[1] + drift[1] * STEP, shift[2]]
            .map(|it| it * FADING);
        drift = drift.map(|part| part / 2.0);
    }
    Some(Forecast { moments })
}
