//! The time of each tick. A race's clock may start below zero, and its ticks may differ in length.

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
#[serde(transparent)]
pub(super) struct Clock {
    stretches: Vec<Stretch>,
    /// That of the last tick, s.
    #[serde(skip)]
    time: f64,
}

impl Clock {
    /// From the time of the first tick, and its expected length, s.
    pub fn new(time: f64, length: f64) -> Clock {
        Clock { stretches: vec![Stretch { tick: 0, time, length }], time }
    }

    /// Notes the time of a tick. It must see every one, in order.
    pub fn follow(&mut self, tick: u64, time: f64) {
        let last = self.stretches[self.stretches.len() - 1];
        let start = std::mem::replace(&mut self.time, time);
        let predicted = last.time + (tick - last.tick) as f64 * last.length;
        if tick > last.tick && (time - predicted).abs() > TOLERANCE {
            self.stretches.push(Stretch { tick: tick - 1, time: start, length: time - start });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_change_of_the_ticks_length_starts_one_stretch() {
        let mut clock = Clock::new(-1.0, 0.25);
        for (tick, time) in (0..).zip([-1.0, -0.75, -0.5, 0.0, 0.25, 0.5, 0.75]) {
            clock.follow(tick, time);
        }
        let stretches = clock.stretches.iter().map(|it| (it.tick, it.time, it.length));
        assert!(stretches.eq([(0, -1.0, 0.25), (2, -0.5, 0.5), (3, 0.0, 0.25)]));
    }

    #[test]
    fn a_slightly_wrong_length_is_corrected_once() {
        let mut clock = Clock::new(0.0, 0.020_001);
        (0..10_000).for_each(|tick| clock.follow(tick, tick as f64 * 0.02));
        assert_eq!(clock.stretches.len(), 2);
    }
}
