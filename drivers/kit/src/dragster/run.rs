//! A run, from the countdown to the line.

use super::{Buttons, PHASES, State};
use race_api::DragsterSituation;
use std::fmt::{self, Display};

/// The distance to the finish line.
pub const LINE: u32 = 97 * 256;
/// The steps of the countdown, of which step 0 is the last.
pub const COUNTDOWN_STEPS: i32 = 79;
/// The last step that the clock can show.
pub const LAST_STEP: i32 = 2994;

/// What a step adds to the clock, s.
pub const STEP_LENGTH: f64 = 0.0334;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The car reached the line.
    Finished,
    /// The engine went beyond its highest speed.
    Blown,
    /// The clutch was released in the countdown.
    Early,
    /// The clock ran out.
    TimedOut,
}

/// The clock after some steps of the race. It shows as the game's does, in seconds cut off at the
/// hundredth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    /// The steps taken since the start.
    pub steps: u32,
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hundredths = 334 * u64::from(self.steps) / 100;
        f.pad(&format!("{}.{:02}", hundredths / 100, hundredths % 100))
    }
}

/// One car's run, as it stands after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The phase of step 1.
    pub offset: u8,
    /// The last step taken.
    pub step: i32,
    /// The buttons held in it.
    pub buttons: Buttons,
    /// The car. A step that finishes the run or blows the engine leaves it as it was.
    pub state: State,
    /// The distance covered.
    pub distance: u32,
    /// How the run ended, once it has.
    pub outcome: Option<Outcome>,
}

impl Run {
    /// A car at rest before the countdown.
    pub fn new(offset: u8) -> Run {
        let (buttons, state) = Default::default();
        Run { offset, step: -COUNTDOWN_STEPS, buttons, state, distance: 0, outcome: None }
    }

    /// The phase of the next step.
    pub fn phase(&self) -> u8 {
        (i32::from(self.offset) + self.step).rem_euclid(PHASES.into()) as u8
    }

    /// The clock.
    pub fn clock(&self) -> Time {
        Time { steps: self.step.clamp(0, LAST_STEP) as u32 }
    }

    /// The time of a run that has reached the line.
    pub fn time(&self) -> Option<Time> {
        (self.outcome == Some(Outcome::Finished)).then(|| self.clock())
    }

    /// What a driver is shown before the next step.
    pub fn situation(&self) -> DragsterSituation {
        DragsterSituation {
            size: size_of::<DragsterSituation>() as u32,
            step: self.step + 1,
            offset: self.offset.into(),
            phase: self.phase().into(),
            clutch: self.state.clutch.into(),
            gear: self.state.gear.into(),
            engine_speed: self.state.engine_speed.into(),
            speed: self.state.speed.into(),
            distance: self.distance,
        }
    }

    /// Takes a step, unless the run has ended.
    pub fn advance(&mut self, buttons: Buttons) {
        if self.outcome.is_none() {
            self.outcome = self.take_step(buttons);
        }
    }

    fn take_step(&mut self, buttons: Buttons) -> Option<Outcome> {
        let phase = self.phase();
        self.step += 1;
        self.buttons = buttons;
        if self.step > LAST_STEP {
            return Some(Outcome::TimedOut);
        }
        self.distance += u32::from(self.state.speed);
        if self.distance >= LINE {
            return Some(Outcome::Finished);
        }
        let Some(state) = self.state.next(phase, buttons) else { return Some(Outcome::Blown) };
        self.state = state;
        (self.step <= 0 && state.gear > 0).then_some(Outcome::Early)
    }
}

/// The buttons for a whole run. None is held in a step that it does not cover.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// The last steps of the countdown, up to step 0.
    pub countdown: Vec<Buttons>,
    /// The steps of the race, from step 1.
    pub inputs: Vec<Buttons>,
}

impl Play {
    /// The buttons in a step.
    pub fn buttons(&self, step: i32) -> Buttons {
        let listed = match step {
            1.. => self.inputs.get(step as usize - 1),
            _ => self.countdown.iter().nth_back(step.unsigned_abs() as usize),
        };
        listed.copied().unwrap_or_default()
    }

    /// Sets the buttons in a step, which must be one that a run can have.
    pub fn set(&mut self, step: i32, buttons: Buttons) {
        if let Ok(index) = usize::try_from(step - 1) {
            self.inputs.resize(self.inputs.len().max(index + 1), Buttons::NONE);
            self.inputs[index] = buttons;
        } else if buttons != self.buttons(step) {
            let from_end = step.unsigned_abs() as usize + 1;
            let missing = from_end.saturating_sub(self.countdown.len());
            self.countdown.splice(..0, vec![Buttons::NONE; missing]);
            let index = self.countdown.len() - from_end;
            self.countdown[index] = buttons;
        }
    }

    /// The run after each of its steps, up to the one that ends it.
    pub fn steps(&self, offset: u8) -> impl Iterator<Item = Run> {
        let mut run = Run::new(offset);
        std::iter::from_fn(move || {
            run.outcome.is_none().then(|| {
                run.advance(self.buttons(run.step + 1));
                run
            })
        })
    }

    /// The run at its end.
    pub fn result(&self, offset: u8) -> Run {
        self.steps(offset).last().unwrap_or(Run::new(offset))
    }
}
