//! TORCS's engine, clutch and gearbox. The engine cannot stall, so it needs neither a starter nor an
//! automatic clutch.

use super::differential::Shaft;
use super::power_train::{Orders, Shafts};
use super::{ChassisSpec, Differential, STEP, TorcsDrive, WHEELS};
use crate::engine_car::{Curve, EngineCar, Instruments, Line, RPM, ShiftPoints};
use race_api::math::Real;
use std::array::from_fn;
use std::sync::Arc;

/// The most throttle during a shift.
const SHIFT_THROTTLE: f64 = 0.1;

/// Which wheels are driven.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Driven {
    /// The front (0) or the rear (1).
    Axle(usize),
    All,
}

/// What the engine turns in one gear.
#[derive(Clone, Copy, Debug)]
struct Gearing {
    /// Turns of the engine for one of the wheels; 0 in neutral.
    ratio: f64,
    /// The spin that 1 N m adds in a step to each wheel, rad/s ...
    wheels: [f64; WHEELS],
    /// ... and to each axle, as the central differential sees it.
    axles: [f64; 2],
}

/// What never changes.
#[derive(Debug)]
struct Design {
    driven: Driven,
    /// Front, rear and central.
    differentials: [Differential; 3],
    final_drive: f64,
    /// From reverse up.
    gears: Vec<Gearing>,
    shift_points: ShiftPoints,
    shift_time: f32,
    /// At full throttle, N m, and the speed of its last point.
    torque_curve: Curve,
    last_rpm: f64,
    top_rpm: f64,
    /// The share of the full torque that engine braking gains with each rpm above idle.
    braking: f64,
    /// The rpm that 1 N m adds to the free engine in a step.
    response: f64,
    peak_power: f64,
}

#[derive(Clone, Debug)]
pub(super) struct TorcsTrain {
    design: Arc<Design>,
    rpm: f64,
    /// N m.
    torque: f64,
    torque_piece: Line,
    gear: i32,
    gearing: Gearing,
    /// The time left of a shift, s. It runs in single precision, which decides its last step.
    shifting: Option<f32>,

    // The orders for this tick.
    wanted_gear: i32,
    throttle: f64,
    /// How far the clutch grips, from 0 to 1.
    clutch: f64,
    power: f64,
}

impl Design {
    fn new(car: &EngineCar, chassis: &ChassisSpec, drive: &TorcsDrive) -> Design {
        let mut car = car.clone();
        car.gearbox.final_drive *= drive.final_drive_factor;
        let driven = match car.gearbox.front_share {
            0.0 => Driven::Axle(1),
            1.0 => Driven::Axle(0),
            _ => Driven::All,
        };
        let gears = -1..=car.gearbox.gears.len() as i32;
        Design {
            driven,
            differentials: [chassis.front.differential, chassis.rear.differential, chassis.centre],
            final_drive: car.gearbox.final_drive,
            gears: gears.map(|gear| gearing(&car, chassis, drive, driven, gear)).collect(),
            shift_points: ShiftPoints::new(&car),
            shift_time: car.gearbox.shift_up.duration() as f32,
            torque_curve: torque_curve(&car),
            last_rpm: car.engine.torque_curve.0.last().map_or(0.0, |[rpm, _]| *rpm),
            top_rpm: drive.top_rpm,
            braking: drive.braking / (drive.top_rpm - car.engine.idle_rpm),
            response: STEP / (car.engine.inertia * RPM),
            peak_power: car.engine.peak_power().value,
        }
    }
}

/// The car's curve in N m. As in TORCS, its first piece goes on downwards.
fn torque_curve(car: &EngineCar) -> Curve {
    let scaled = |&[rpm, torque]: &[f64; 2]| [rpm, torque * car.engine.max_torque];
    let mut points: Vec<_> = car.engine.torque_curve.0.iter().map(scaled).collect();
    if let [[rpm, torque], [next_rpm, next_torque], ..] = points[..]
        && rpm > 0.0
        && next_rpm > rpm + 1.0
    {
        points.insert(0, [0.0, torque - rpm * (next_torque - torque) / (next_rpm - rpm)]);
    }
    Curve(points)
}

/// Oddities: no efficiency reduces any torque, and the engine's inertia never loads the wheels.
fn gearing(
    car: &EngineCar,
    chassis: &ChassisSpec,
    drive: &TorcsDrive,
    driven: Driven,
    gear: i32,
) -> Gearing {
    let ratio = car.gearbox.gear(gear).ratio * car.gearbox.final_drive;
    let index = gear.max(0) as usize;
    let efficiency = if gear == 0 { 1.0 } else { drive.gear_efficiency[index] };
    let gears = drive.gear_inertia[index] * ratio * ratio;
    let own = chassis.wheels().map(|wheel| wheel.inertia);
    let wheel = |wheel: usize| match driven {
        Driven::Axle(end) if end == wheel / 2 => own[wheel] / efficiency + gears / 2.0,
        Driven::Axle(_) => own[wheel],
        Driven::All => own[wheel] / efficiency + gears / 4.0,
    };
    let axle = |end: usize| {
        let wheels = (own[2 * end] + own[2 * end + 1]) / drive.axle_efficiency[end];
        gears / 2.0 + (drive.axle_inertia[end] + wheels) / efficiency
    };
    Gearing {
        ratio,
        wheels: from_fn(|index| STEP / wheel(index)),
        axles: from_fn(|end| STEP / axle(end)),
    }
}

impl TorcsTrain {
    pub fn new(car: &EngineCar, chassis: &ChassisSpec, drive: &TorcsDrive) -> TorcsTrain {
        let design = Arc::new(Design::new(car, chassis, drive));
        TorcsTrain {
            rpm: car.engine.idle_rpm,
            torque: 0.0,
            torque_piece: Line::default(),
            gear: 0,
            gearing: design.gears[1],
            shifting: None,
            wanted_gear: 0,
            throttle: 0.0,
            clutch: 1.0,
            power: 1.0,
            design,
        }
    }

    #[inline(always)]
    pub fn begin_tick(&mut self, orders: &Orders) {
        let Orders { car, controls, power, road_speed, tread } = *orders;
        self.wanted_gear = if controls.auto_gearbox == 0 {
            controls.gear
        } else if controls.gear > 0 {
            let [front, rear] = car.drive_share();
            self.design.shift_points.choose(
                self.gear,
                road_speed,
                front * tread[0] + rear * tread[1],
            )
        } else {
            controls.gear.max(-1)
        };
        let speeding = controls.pit_limiter != 0 && road_speed.abs() > car.engine.speed_limit;
        self.throttle = if speeding { 0.0 } else { controls.throttle };
        (self.clutch, self.power) = (1.0 - controls.clutch, power);
    }

    pub fn match_speed(&mut self, car: &EngineCar, speed: f64) {
        self.engage(self.design.shift_points.choose(1, speed, speed));
        let rpm = self.gearing.ratio * speed / (car.rear.wheel_radius * RPM);
        (self.rpm, self.shifting) = (rpm.clamp(car.engine.idle_rpm, car.engine.max_rpm), None);
    }

    fn engage(&mut self, gear: i32) {
        (self.gear, self.gearing) = (gear, self.design.gears[(gear + 1) as usize]);
    }

    /// Begins or carries on a shift, and gives how far the clutch grips in this step.
    #[inline(always)]
    fn change_gear(&mut self) -> f64 {
        if let Some(time) = self.shifting {
            self.shifting = Some(time - STEP as f32).filter(|left| *left > 0.0);
            // Oddity: the least touch of the clutch pedal avoids both the open clutch and the cut.
            if self.shifting.is_some() && self.clutch > 0.99 {
                // Oddity: the cut outlasts the shift, until the driver's next action.
                self.throttle = self.throttle.at_most(SHIFT_THROTTLE);
                return 0.0;
            }
        } else if self.wanted_gear != self.gear
            && (-1..self.design.gears.len() as i32 - 1).contains(&self.wanted_gear)
        {
            // Oddity: the gear is in at once and the clutch still grips, so the engine jumps to the
            // wheels' speed.
            self.engage(self.wanted_gear);
            self.shifting = Some(if self.gear == 0 { 0.0 } else { self.design.shift_time });
        }
        self.clutch
    }

    /// Finds the engine's torque, and burns the fuel for it. Engine braking burns fuel too.
    #[inline(always)]
    fn burn(&mut self, car: &EngineCar, fuel: &mut f64) {
        let engine = &car.engine;
        if *fuel <= 0.0 {
            (self.rpm, self.torque) = (0.0, 0.0);
        } else if self.rpm > engine.max_rpm {
            (self.rpm, self.torque) = (engine.max_rpm, 0.0);
        } else if self.rpm < self.design.last_rpm {
            // Oddity: beyond the curve's last point the torque stays as it was, and burns nothing.
            let full = self.torque_piece.follow(&self.design.torque_curve, self.rpm);
            let braking = self.design.braking * (self.rpm - engine.idle_rpm);
            self.torque = full * (self.throttle * (self.power + braking) - braking);
            let burnt = self.torque.abs() * self.rpm * (RPM * STEP) * engine.fuel_per_joule;
            // Oddity: TORCS keeps the fuel in single precision, and a step burns about its last bit.
            // At light throttle the rounding changes the use by up to an eighth.
            *fuel = f64::from((*fuel - burnt) as f32).at_least(0.0);
        }
    }

    #[inline(always)]
    fn free_rpm(&self) -> f64 {
        self.rpm + self.torque * self.design.response
    }

    pub fn idle_step(&mut self, car: &EngineCar, fuel: &mut f64) {
        self.change_gear();
        self.burn(car, fuel);
        self.rpm = self.free_rpm();
    }

    /// Takes a step, and gives the wheels' new spins.
    #[inline(always)]
    pub fn step(&mut self, car: &EngineCar, shafts: &Shafts, fuel: &mut f64) -> [f64; WHEELS] {
        let clutch = self.change_gear();
        self.burn(car, fuel);
        let torque = self.torque * self.gearing.ratio * (3.0 * clutch).at_most(1.0);
        let responses = self.gearing.wheels;
        let wheel = |wheel: usize| Shaft {
            spin: shafts.spin[wheel],
            response: responses[wheel],
            road_torque: shafts.road_torque[wheel],
            brake_torque: shafts.brake_torque[wheel],
        };
        let (front, rear) = ([wheel(0), wheel(1)], [wheel(2), wheel(3)]);
        let rolling = |[right, left]: [Shaft; 2]| [right.advanced(0.0), left.advanced(0.0)];
        // An engine with no fuel is not tied to the wheels.
        let tie = if *fuel > 0.0 { clutch } else { 0.0 };
        let (front, rear) = match self.design.driven {
            Driven::Axle(0) => (self.drive(car, 0, torque, tie, front), rolling(rear)),
            Driven::Axle(_) => (rolling(front), self.drive(car, 1, torque, tie, rear)),
            Driven::All => self.drive_all(car, torque, tie, [front, rear]),
        };
        [front[0], front[1], rear[0], rear[1]]
    }

    /// Turns the differential next to the gearbox, and ties the engine to it. Gives its new spins.
    #[inline(always)]
    fn drive(
        &mut self,
        car: &EngineCar,
        differential: usize,
        torque: f64,
        clutch: f64,
        sides: [Shaft; 2],
    ) -> [f64; 2] {
        let spins = self.design.differentials[differential].turn(torque, sides);
        self.rpm = self.free_rpm();
        if self.gear == 0 || clutch <= 0.01 {
            return spins;
        }
        let geared = self.gearing.ratio * (spins[0] + spins[1]) * (0.5 / RPM);
        let tie = (clutch * clutch) * (clutch * clutch);
        self.rpm = (tie * geared + (1.0 - tie) * self.rpm).at_least(car.engine.idle_rpm);
        if self.rpm <= self.design.top_rpm {
            return spins;
        }
        // After too early a downshift, the engine drags the wheels.
        self.rpm = self.design.top_rpm;
        let scale = self.rpm / geared.at_least(self.rpm);
        [spins[0] * scale, spins[1] * scale]
    }

    /// Four-wheel drive. The central differential turns first, and each axle then gets the torque
    /// that would have changed its spin as much.
    #[inline(never)]
    fn drive_all(
        &mut self,
        car: &EngineCar,
        torque: f64,
        clutch: f64,
        wheels: [[Shaft; 2]; 2],
    ) -> ([f64; 2], [f64; 2]) {
        let axles: [Shaft; 2] = from_fn(|end| {
            let ([right, left], ratio) = (wheels[end], self.design.final_drive);
            Shaft {
                spin: (right.spin + left.spin) / 2.0,
                response: self.gearing.axles[end],
                road_torque: (right.road_torque + left.road_torque) / ratio,
                brake_torque: (right.brake_torque + left.brake_torque) / ratio,
            }
        });
        let spins = self.drive(car, 2, torque, clutch, axles);
        let [front, rear] = from_fn(|end| {
            let torque = (spins[end] - axles[end].spin) / axles[end].response;
            self.design.differentials[end].turn(torque, wheels[end])
        });
        (front, rear)
    }

    #[inline]
    pub fn instruments(&self, car: &EngineCar) -> Instruments {
        Instruments {
            rpm: self.rpm,
            heard_rpm: self.rpm,
            gear: self.gear,
            shift_warning: car.engine.warns(self.rpm),
            power: self.torque * self.rpm * RPM / self.design.peak_power,
            ..Instruments::default()
        }
    }
}
