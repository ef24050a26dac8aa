//! A dragster driver for `race` that shifts up at a set engine speed.
//!
//! It takes over 6 s, and 5.57 s is possible. In second, third and fourth gear the engine answers
//! only in every second, fourth and eighth phase. While the clutch is held the speed stands still,
//! but the engine revs by 3 a step. `race_kit::dragster` has the rules, to look ahead with.

use race_api::{DragsterControls, DragsterDriver, DragsterSituation};
use race_api::{Host, Info, Parameter, Refusal, Setup};

struct Racer {
    shift_point: u32,
}

impl DragsterDriver for Racer {
    const INFO: Info =
        Info::new("example", "Dragster: shifts up at a set engine speed").parameters(&[
            Parameter::number("shift", 27.0, [1.0, 29.0], "The engine speed to shift at"),
        ]);

    /// Called once before each run.
    fn new(setup: &Setup) -> Result<Self, Refusal> {
        Ok(Racer { shift_point: setup.number("shift") as u32 })
    }

    /// Called for each step of the countdown and the run.
    fn step(&mut self, now: &DragsterSituation, _: Host) -> DragsterControls {
        let (throttle, clutch) = if now.step <= 0 {
            // Rev up, and hold the clutch so that releasing it in step 1 engages first gear.
            (now.step > -5, true)
        } else {
            // The engine blows at 32, and can rise by 3 in a step. Releasing the clutch shifts up.
            let can_shift = (1..=3).contains(&now.gear) && now.clutch == 0;
            (now.engine_speed <= 28, can_shift && now.engine_speed >= self.shift_point)
        };
        DragsterControls { throttle: throttle.into(), clutch: clutch.into(), ..Default::default() }
    }
}

race_api::export_dragster!(Racer);
