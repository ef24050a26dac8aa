//! How an agent's episode is going.

use super::Task;
use race_api::math::Random;
use race_sim::Race;

/// The numbers in [`Episode::report`].
pub const REPORT: usize = 7;

/// As `race_sim.Status`.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Running,
    Finished,
    Retired,
    OffRoad,
    OutOfTime,
}

#[derive(Clone)]
pub struct Episode {
    /// The source of this environment's tracks, starts and race seeds.
    pub random: Random,
    status: Status,
    /// The car's progress at the start and now, and its gain in the last step, m.
    origin: f64,
    progress: f64,
    reward: f64,
}

impl Episode {
    pub fn new(random: Random, progress: f64) -> Episode {
        Episode { random, status: Status::Running, origin: progress, progress, reward: 0.0 }
    }

    pub fn has_ended(&self) -> bool {
        self.status != Status::Running
    }

    /// Takes account of a step.
    pub fn score(&mut self, race: &Race, car: usize, task: &Task) {
        let state = race.state(car);
        (self.reward, self.progress) = (state.progress - self.progress, state.progress);
        self.status = if state.finished {
            Status::Finished
        } else if state.retired.is_some() {
            Status::Retired
        } else if state.off_road && task.stay_on_road {
            Status::OffRoad
        } else if race.tick_of(car) >= task.max_steps || race.is_over_for(car) {
            Status::OutOfTime
        } else {
            Status::Running
        };
    }

    /// The reward, and then the values of `race_sim._batch.INFO`.
    pub fn report(&self, race: &Race, car: usize) -> [f64; REPORT] {
        let now = &race.cockpit(car).situation;
        [
            self.reward,
            f64::from(self.status as u8),
            self.progress - self.origin,
            now.time,
            now.laps_done.max(0).into(),
            now.last_lap,
            (now.position + 1).into(),
        ]
    }
}
