//! The time of each tick. A race's clock may start below zero, and its ticks may differ in length.

use race_sim::Race;
use serde::Serialize;

/// A tick that is further than this from its predicted time starts a new stretch, s.
const TOLERANCE: f64 = 1e-4;

/// From `tick` on, which is at `time`, each tick lasts `length`, s. The `Stretch` of `web/types.js`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Stretch {
    tick: u64,
    time: f64,
    length: f64,
}

/// The stretches of equal ticks so far, in order. There is always one.
#[derive(Serialize)]
pub(super) struct Clock(Vec<Stretch>);

impl Clock {
    /// For a race on the grid.
    pub fn new(race: &Race) -> Clock {
        Clock(vec![Stretch { tick: 0, time: race.time(), length: race.tick_length() }])
    }

    /// Notes the time of a tick. It must see every one, in order.
    pub fn follow(&mut self, tick: u64, time: f64) {
        let last = self.0[self.0.len() - 1];
        let predicted = |tick: u64| last.time + (tick - last.tick) as f64 * last.length;
        if tick > last.tick && (time - predicted(tick)).abs() > TOLERANCE {
            let start = predicted(tick - 1);
            self.0.push(Stretch { tick: tick - 1, time: start, length: time - start });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_change_of_the_ticks_length_starts_one_stretch() {
        let mut clock = Clock(vec![Stretch { tick: 0, time: -1.0, length: 0.25 }]);
        for (tick, time) in (0..).zip([-1.0, -0.75, -0.5, 0.0, 0.25, 0.5, 0.75]) {
            clock.follow(tick, time);
        }
        let stretches = clock.0.iter().map(|it| (it.tick, it.time, it.length));
        assert!(stretches.eq([(0, -1.0, 0.25), (2, -0.5, 0.5), (3, 0.0, 0.25)]));
    }
}
