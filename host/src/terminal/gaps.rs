//! How far each car is behind the leader, in time.

use race_sim::Race;
use std::collections::VecDeque;

/// When the front of the race passed each place of the last lap: progress, m, and time, s.
#[derive(Default)]
pub(super) struct Gaps(VecDeque<(f64, f64)>);

impl Gaps {
    /// Call after every tick.
    pub fn follow(&mut self, race: &Race) {
        let front = race.state(race.order()[0]).progress;
        if self.0.back().is_none_or(|&(last, _)| front > last) {
            self.0.push_back((front, race.time()));
        }
        while self
            .0
            .pop_front_if(|&mut (oldest, _)| oldest < front - 2.0 * race.spec().track.length)
            .is_some()
        {}
    }

    /// A car's gap, as `+1.2` seconds or `+2 laps`; empty for the leader.
    pub fn of(&self, race: &Race, car: usize) -> String {
        let (leader, state) = (race.order()[0], race.state(car));
        let (laps, seconds) = if state.finished {
            let laps = race.lap_times(leader).len().saturating_sub(race.lap_times(car).len());
            (laps, race.rival(car).crossed_at - race.rival(leader).crossed_at)
        } else {
            let passed = self.0.get(self.0.partition_point(|&(place, _)| place < state.progress));
            let laps = (race.state(leader).progress - state.progress) / race.spec().track.length;
            (laps as usize, passed.map_or(0.0, |&(_, time)| race.time() - time))
        };
        match laps {
            _ if car == leader => String::new(),
            0 => format!("+{seconds:.1}"),
            laps => format!("+{}", crate::cli::output::counted(laps, "lap")),
        }
    }
}
