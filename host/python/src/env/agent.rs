//! How an agent's episode is going.

use super::task::Task;
use race_api::Controls;
use race_api::abi::PIT_NONE;
use race_kit::craft::{Demand, Handling};
use race_sim::{Race, Reason};

/// The numbers in [`Agent::report`], and in [`Agent::details`].
pub const REPORT: usize = 8;
pub const DETAILS: usize = 8;
/// Where a report has the status, and whether the agent acted.
pub const STATUS: usize = 1;
pub const ACTED: usize = 7;
/// The speed of a car that has finished while others race on, m/s.
const COOL_DOWN_SPEED: f64 = 15.0;

/// As `race_sim.Status`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    Running,
    Finished,
    Retired,
    OffRoad,
    #[default]
    OutOfTime,
}

/// The default is an agent whose episode has ended.
#[derive(Clone, Default)]
pub struct Agent {
    status: Status,
    /// Whether its action drives its car in this step.
    pub acts: bool,
    /// The car's progress at the start and now, and its gain in the last step, m.
    origin: f64,
    progress: f64,
    reward: f64,
    whole_laps: Option<WholeLaps>,
    /// Drives the car after it has finished.
    cool_down: Option<Box<Handling>>,
}

/// Laps that are counted from a place other than the line.
#[derive(Clone, Copy, Default)]
struct WholeLaps {
    /// The car's progress at that place, m.
    line: f64,
    wanted: u32,
    done: u32,
    /// When the car was last there, and its last lap's time, s.
    crossed_at: f64,
    last_lap: f64,
}

impl Agent {
    pub fn new(progress: f64) -> Agent {
        Agent { status: Status::Running, origin: progress, progress, ..Agent::default() }
    }

    /// Makes it finish after so many laps from the place `ahead` metres in front of it.
    pub fn count_whole_laps(&mut self, laps: u32, ahead: f64) {
        let line = self.origin + ahead;
        self.whole_laps = Some(WholeLaps { line, wanted: laps, ..WholeLaps::default() });
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.status == Status::Running
    }

    #[inline]
    pub fn begin_step(&mut self) {
        (self.acts, self.reward) = (self.is_running(), 0.0);
    }

    /// Takes account of a tick.
    #[inline(always)]
    pub fn score(&mut self, race: &Race, car: usize, task: &Task) {
        let (state, now) = (race.state(car), &race.cockpit(car).situation);
        let goal = self.whole_laps.as_mut().and_then(|it| it.count(race, car, state.progress));
        let progress = goal.unwrap_or(state.progress);
        (self.reward, self.progress) = (self.reward + (progress - self.progress), progress);
        let is_late = race.tick_of(car) >= task.max_ticks || now.time >= task.max_time;
        self.status = if state.finished || goal.is_some() {
            Status::Finished
        } else if state.retired.is_some() {
            Status::Retired
        } else if state.off_road && task.stay_on_road && now.pit_phase == PIT_NONE {
            Status::OffRoad
        } else if is_late || race.is_over_for(car) {
            Status::OutOfTime
        } else {
            Status::Running
        };
    }

    /// Keeps the car of an agent that has just ended from troubling those that race on.
    pub fn stand_down(&mut self, race: &mut Race, car: usize) {
        match self.status {
            Status::OffRoad => race.retire(car, Reason::Stalled, "left the road"),
            Status::Finished => {
                let (constants, surface) = (race.briefing(car).car, race.spec().rules.surface);
                self.cool_down =
                    Some(Handling::new(&constants, surface, race.tick_length()).into());
            }
            Status::Running | Status::Retired | Status::OutOfTime => {}
        }
    }

    /// The controls of a car whose agent no longer acts.
    #[cold]
    pub fn idle_controls(&mut self, race: &Race, car: usize) -> Controls {
        let Some(handling) = &mut self.cool_down else { return Controls::NONE };
        let now = &race.cockpit(car).situation;
        let bend = now.speed * now.speed * now.ahead[0].curvature;
        let lateral = bend - 0.3 * now.offset - 2.0 * now.lateral_speed;
        let demand = Demand { forward: COOL_DOWN_SPEED - now.speed, lateral, friction: 1.0 };
        handling.controls(now, demand, 1.0)
    }

    /// The reward, the values of `race_sim._info.BASIC`, and whether it acted.
    #[inline]
    pub fn report(&self, race: &Race, car: usize) -> [f64; REPORT] {
        let now = &race.cockpit(car).situation;
        let (laps, last_lap) = match self.whole_laps {
            Some(laps) => (laps.done.into(), laps.last_lap),
            None => (now.laps_done.max(0).into(), now.last_lap),
        };
        [
            self.reward,
            f64::from(self.status as u8),
            self.progress - self.origin,
            now.time,
            laps,
            last_lap,
            (now.position + 1).into(),
            self.acts.into(),
        ]
    }

    /// The car's values of `race_sim._info.DETAILS`.
    #[inline]
    pub fn details(race: &Race, car: usize) -> [f64; DETAILS] {
        let now = &race.cockpit(car).situation;
        let yaw = race_api::math::wrap_angle(now.heading + now.alpha);
        [now.x, now.y, yaw, now.speed, now.distance, now.offset, now.contacts.into(), now.damage]
    }
}

impl WholeLaps {
    /// Notes a lap that the car has completed. After the last, gives the progress at which it ended.
    #[inline]
    fn count(&mut self, race: &Race, car: usize, progress: f64) -> Option<f64> {
        let line = self.line + f64::from(self.done + 1) * race.spec().track.length;
        if progress < line {
            return None;
        }
        let now = &race.cockpit(car).situation;
        let since = ((progress - line) / now.forward_speed.max(1.0)).min(race.tick_length());
        let time = now.time - since;
        (self.last_lap, self.crossed_at, self.done) = (time - self.crossed_at, time, self.done + 1);
        (self.done == self.wanted).then_some(line)
    }
}
