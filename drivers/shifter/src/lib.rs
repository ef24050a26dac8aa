//! A dragster driver with one idea: full throttle, and shift up at a set engine speed.

use race_api::{DragsterControls, DragsterDriver, DragsterSituation};
use race_api::{Host, Info, Parameter, Refusal, Setup};
use race_kit::dragster::{Buttons, State, TOP_GEAR};

struct Shifter {
    /// The steps of the countdown in which it revs the engine.
    revving_steps: i32,
    shift_point: u8,
}

impl DragsterDriver for Shifter {
    const INFO: Info = Info::new("shifter", "Dragster: shifts up at a set engine speed")
        .colour(0xe0_9f_3e)
        .parameters(&[
            Parameter::number("launch", 15.0, [0.0, 30.0], "The engine speed at the start"),
            Parameter::number("shift", 30.0, [1.0, 31.0], "The engine speed at which it shifts up"),
        ]);

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        // Out of gear, each step of throttle adds 3 to the engine speed.
        let revving_steps = setup.number("launch") as i32 / 3;
        Ok(Shifter { revving_steps, shift_point: setup.number("shift") as u8 })
    }

    fn step(&mut self, situation: &DragsterSituation, _: Host) -> DragsterControls {
        if situation.step <= 0 {
            // Hold the clutch, so that releasing it in step 1 engages first gear.
            return Buttons { throttle: situation.step > -self.revving_steps, clutch: true }.into();
        }
        let car = State::from(situation);
        let throttle = car.next(situation.phase as u8, Buttons::THROTTLE).is_some();
        let clutch = car.in_drive() && car.gear < TOP_GEAR && car.engine_speed >= self.shift_point;
        Buttons { throttle, clutch }.into()
    }
}

race_api::export_dragster!(Shifter);
