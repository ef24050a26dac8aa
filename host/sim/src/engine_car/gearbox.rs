//! Changing gear, and choosing when to.

use super::{EngineCar, Gear, GearboxSpec, RPM, STEP, Shift, whole_steps};
use race_api::abi::MAX_GEARS;

/// The automatic gearbox shifts up by this share of `max_rpm` at the latest.
const LATEST_SHIFT: f64 = 0.985;
/// It shifts down below this share of the speed at which it shifted up, so that it does not
/// keep changing between two gears.
const DOWNSHIFT: f64 = 0.82;
/// It uses the driven wheels' speed up to this multiple of the road speed. More than that is wheelspin.
const MAX_WHEEL_SPEED_RATIO: f64 = 1.1;

impl GearboxSpec {
    /// The gear of this number: -1 is reverse and 1 first. Neutral has the ratio 0.
    #[inline]
    pub fn gear(&self, number: i32) -> Gear {
        match number {
            ..0 => self.reverse,
            0 => Gear::new(0.0),
            _ => self.gears[number as usize - 1],
        }
    }

    /// The most torque that the clutch passes when closed this far, from 0 to 1, N m.
    #[inline]
    pub fn clutch_capacity(&self, closed: f64) -> f64 {
        (0.3 + 0.7 * closed * closed) * closed * self.clutch_torque
    }
}

impl EngineCar {
    /// The road speed in a gear at an engine speed, m/s, with no slip.
    pub fn road_speed(&self, gear: i32, rpm: f64) -> f64 {
        let [front, rear] = self.drive_share();
        let turns_per_metre = front / self.front.wheel_radius + rear / self.rear.wheel_radius;
        rpm * RPM / (self.gearbox.gear(gear).ratio * self.gearbox.final_drive * turns_per_metre)
    }

    /// The engine speed at which the automatic gearbox leaves a forward gear for the next, which must
    /// exist: where that one pulls harder, or else just short of the limiter.
    pub fn shift_up_rpm(&self, gear: i32) -> f64 {
        let engine = &self.engine;
        let drop = self.gearbox.gear(gear + 1).ratio / self.gearbox.gear(gear).ratio;
        let lowest = engine.peak_torque().rpm.max(1.5 * engine.idle_rpm / drop);
        let stays = |rpm: &f64| {
            *rpm <= lowest || engine.full_torque(*rpm) >= drop * engine.full_torque(rpm * drop)
        };
        let top = LATEST_SHIFT * engine.max_rpm;
        (40..=100)
            .rev()
            .map(|percent| top * f64::from(percent) / 100.0)
            .find(stays)
            .unwrap_or(0.4 * top)
    }
}

/// The automatic gearbox.
#[derive(Clone, Debug)]
pub(crate) struct ShiftPoints {
    /// The road speed at which each forward gear is left for the next, m/s.
    up: [f64; MAX_GEARS],
}

impl ShiftPoints {
    pub fn new(car: &EngineCar) -> ShiftPoints {
        let mut up = [f64::INFINITY; MAX_GEARS];
        for (gear, speed) in (1..car.gearbox.gears.len() as i32).zip(&mut up) {
            *speed = car.road_speed(gear, car.shift_up_rpm(gear));
        }
        ShiftPoints { up }
    }

    /// The forward gear to be in after `gear`, given the speeds of the road and the driven tread.
    pub fn choose(&self, gear: i32, road: f64, tread: f64) -> i32 {
        let speed = tread.min(MAX_WHEEL_SPEED_RATIO * road).max(road);
        let mut index = gear.max(1) as usize - 1;
        while speed > self.up[index] {
            index += 1;
        }
        let rose = index as i32 >= gear.max(1);
        while !rose && index > 0 && road < DOWNSHIFT * self.up[index - 1] {
            index -= 1;
        }
        index as i32 + 1
    }
}

/// The gear lever, and the shift that it has under way.
#[derive(Clone, Debug, Default)]
pub(super) struct Lever {
    /// The gear that it is in, or is going to.
    pub gear: i32,
    from: i32,
    /// The steps since the shift began.
    age: u32,
    /// The ages at which the clutch is open, the new gear is engaged, and the clutch is closed again.
    open_at: u32,
    engaged_at: u32,
    closed_at: u32,
}

impl Lever {
    /// A lever at rest in `gear`.
    pub fn at(gear: i32) -> Lever {
        Lever { gear, ..Lever::default() }
    }

    pub fn is_shifting(&self) -> bool {
        self.age < self.closed_at
    }

    /// Whether `gear` is in mesh, though the clutch may still be closing.
    pub fn is_engaged(&self) -> bool {
        self.age >= self.engaged_at
    }

    /// Begins a shift.
    pub fn shift(&mut self, gear: i32, spec: &GearboxSpec) {
        let mut shift = if gear > self.gear { spec.shift_up } else { spec.shift_down };
        if self.gear == 0 {
            shift = Shift { declutch: 0.0, neutral: 0.0, ..shift };
        }
        let ends = [shift.declutch, shift.declutch + shift.neutral, shift.duration()];
        let [open_at, engaged_at, closed_at] = ends.map(|end| whole_steps(end, STEP));
        *self = Lever { gear, from: self.gear, age: 0, open_at, engaged_at, closed_at };
    }

    /// Takes a step, and gives the gear engaged in it and how far the shift lets the clutch close.
    #[inline]
    pub fn step(&mut self) -> (i32, f64) {
        if !self.is_shifting() {
            return (self.gear, 1.0);
        }
        let Lever { age, open_at: open, engaged_at: engaged, closed_at: closed, .. } = *self;
        self.age += 1;
        if age < open {
            (self.from, f64::from(open - age) / f64::from(open + 1))
        } else if age < engaged {
            (0, 0.0)
        } else {
            (self.gear, f64::from(age + 1 - engaged) / f64::from(closed - engaged))
        }
    }
}
