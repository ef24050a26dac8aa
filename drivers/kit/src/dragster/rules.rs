//! What one step does to the clutch, the gear, the engine and the car's speed.

use race_api::{DragsterControls, DragsterSituation};

/// The number of phases that steps cycle through, and so of the offsets at which a race can start.
pub const PHASES: u8 = 8;
/// The highest gear.
pub const TOP_GEAR: u8 = 4;
/// The highest engine speed; any more blows the engine.
pub const MAX_ENGINE_SPEED: u8 = 31;
/// The engine speed from which the turbo helps.
pub const TURBO_ENGINE_SPEED: u8 = 20;
/// The highest speed of the car, in distance per step.
pub const MAX_SPEED: u8 = 253;
/// How far the car must lag behind the engine to drag it down.
const LOAD_GAP: u8 = 16;

/// The buttons that are held in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons {
    /// Raises the engine speed.
    pub throttle: bool,
    /// Takes the car out of drive in the next step. Releasing it shifts up.
    pub clutch: bool,
}

impl Buttons {
    /// Neither button.
    pub const NONE: Buttons = Buttons { throttle: false, clutch: false };
    /// The clutch alone.
    pub const CLUTCH: Buttons = Buttons { throttle: false, clutch: true };
    /// The throttle alone.
    pub const THROTTLE: Buttons = Buttons { throttle: true, clutch: false };
    /// Both buttons.
    pub const BOTH: Buttons = Buttons { throttle: true, clutch: true };
    /// Every combination, in the order of their digits.
    pub const ALL: [Buttons; 4] = [Self::NONE, Self::CLUTCH, Self::THROTTLE, Self::BOTH];

    /// How input lists write them: 2 for the throttle plus 1 for the clutch.
    pub fn digit(self) -> char {
        char::from(b'0' + 2 * u8::from(self.throttle) + u8::from(self.clutch))
    }

    /// The buttons that a digit from 0 to 3 stands for.
    pub fn from_digit(digit: char) -> Option<Buttons> {
        Buttons::ALL.into_iter().find(|buttons| buttons.digit() == digit)
    }
}

impl From<DragsterControls> for Buttons {
    fn from(controls: DragsterControls) -> Buttons {
        Buttons { throttle: controls.throttle != 0, clutch: controls.clutch != 0 }
    }
}

impl From<Buttons> for DragsterControls {
    fn from(Buttons { throttle, clutch }: Buttons) -> DragsterControls {
        let size = size_of::<DragsterControls>() as u32;
        DragsterControls { size, throttle: throttle.into(), clutch: clutch.into() }
    }
}

/// All of the car that the next step depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// Whether the clutch was held in the last step.
    pub clutch: bool,
    /// From 0 (neutral) to [`TOP_GEAR`].
    pub gear: u8,
    /// From 0 to [`MAX_ENGINE_SPEED`].
    pub engine_speed: u8,
    /// Distance per step, from 0 to [`MAX_SPEED`].
    pub speed: u8,
}

impl State {
    /// Whether the engine drives the wheels in the next step. If not, the car keeps its speed.
    pub fn in_drive(self) -> bool {
        self.gear > 0 && !self.clutch
    }

    /// The state after a step of this `phase`, or nothing if the engine blows in it.
    #[inline]
    pub fn next(self, phase: u8, buttons: Buttons) -> Option<State> {
        let response = self.response(phase);
        let engine_speed = match buttons.throttle {
            true => self.engine_speed + response,
            false => self.engine_speed.saturating_sub(response),
        };
        if engine_speed > MAX_ENGINE_SPEED {
            return None;
        }
        let revved = State { engine_speed, ..self };
        let pulled = if self.in_drive() { revved.pulled() } else { revved };
        let shifts = self.clutch && !buttons.clutch;
        let gear = (self.gear + u8::from(shifts)).min(TOP_GEAR);
        Some(State { clutch: buttons.clutch, gear, ..pulled })
    }

    /// How far the engine speed moves, up or down. In drive, each gear answers in half as many phases
    /// as the one below.
    fn response(self, phase: u8) -> u8 {
        if self.in_drive() { u8::from(phase & (self.ratio() - 1) == 0) } else { 3 }
    }

    /// Car speed for each unit of engine speed, in gear.
    fn ratio(self) -> u8 {
        1 << (self.gear - 1)
    }

    /// The car moves towards the speed that the engine would give it.
    fn pulled(mut self) -> State {
        let turbo = if self.engine_speed >= TURBO_ENGINE_SPEED { self.ratio() / 2 } else { 0 };
        let target = self.ratio() * self.engine_speed + turbo;
        if target < self.speed {
            self.speed -= 1;
        } else if target > self.speed {
            self.engine_speed -= u8::from(target - self.speed >= LOAD_GAP);
            self.speed += 2;
        }
        self
    }
}

impl From<&DragsterSituation> for State {
    fn from(situation: &DragsterSituation) -> State {
        State {
            clutch: situation.clutch != 0,
            gear: situation.gear as u8,
            engine_speed: situation.engine_speed as u8,
            speed: situation.speed as u8,
        }
    }
}
