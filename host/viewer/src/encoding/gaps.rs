//! How far each car is behind the leader, in time.

use race_sim::Race;
use std::collections::VecDeque;

/// How far a car is behind the leader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    /// Less than a lap: the time since the leader was where the car is.
    Seconds(f64),
    /// Whole laps.
    Laps(usize),
    /// Metres, for a car that has yet to reach the place from which the leader started.
    Metres(f64),
}

/// When the front of the race passed each place of the last laps: progress, m, and time, s.
#[derive(Default)]
pub struct Gaps(VecDeque<(f64, f64)>);

impl Gaps {
    /// Call in every tick, or every few.
    pub fn follow(&mut self, race: &Race) {
        let front = race.state(race.order()[0]).progress;
        if self.0.back().is_none_or(|&(last, _)| front > last) {
            self.0.push_back((front, race.time()));
        }
        let forgotten = front - 2.0 * race.spec().track.length;
        while self.0.pop_front_if(|(oldest, _)| *oldest < forgotten).is_some() {}
    }

    /// A car's gap; after the flag, the one with which it finished.
    pub fn of(&self, race: &Race, car: usize) -> Gap {
        let (leader, state) = (race.order()[0], race.state(car));
        let (laps, seconds) = if state.finished {
            let laps = race.lap_times(leader).len().saturating_sub(race.lap_times(car).len());
            (laps, race.rival(car).crossed_at - race.rival(leader).crossed_at)
        } else {
            let metres = race.state(leader).progress - state.progress;
            let laps = (metres / race.spec().track.length) as usize;
            if laps == 0 && self.0.front().is_none_or(|&(first, _)| state.progress < first) {
                return Gap::Metres(metres.max(0.0));
            }
            (laps, self.passed(state.progress).map_or(0.0, |time| race.time() - time))
        };
        if laps > 0 { Gap::Laps(laps) } else { Gap::Seconds(seconds.max(0.0)) }
    }

    /// When the front of the race was at a place.
    fn passed(&self, progress: f64) -> Option<f64> {
        let next = self.0.partition_point(|&(place, _)| place < progress);
        let (&(to, end), &(from, start)) = (self.0.get(next)?, self.0.get(next.saturating_sub(1))?);
        Some(if to > from { start + (end - start) * (progress - from) / (to - from) } else { end })
    }
}
