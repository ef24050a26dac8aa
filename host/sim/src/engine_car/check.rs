//! The limits within which a car can be simulated.

use super::{Axle, Body, Curve, EngineCar, EngineSpec, GearboxSpec, Range, Wing};
use crate::four_wheel::ChassisOptions;
use race_api::abi::MAX_GEARS;

/// The most wings that a car may have.
pub const MAX_WINGS: usize = 16;
/// The highest engine speed that any value may name.
const TOP_RPM: f64 = 100_000.0;

/// A value that makes a car impossible.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` {cause}")]
pub struct CarError {
    /// The value's dotted name, such as `engine.idle_rpm` or `gearbox.gears.2.ratio`.
    pub key: String,
    /// What is wrong with it, as the rest of a sentence that starts with its name.
    pub cause: String,
}

fn require(key: &str, rule: bool, cause: impl FnOnce() -> String) -> Result<(), CarError> {
    if rule { Ok(()) } else { Err(CarError { key: key.into(), cause: cause() }) }
}

/// One of a car's numbers, with the limits of the simulation.
struct Number<'a> {
    key: String,
    value: &'a mut f64,
    limits: Range,
}

/// Lists fields of `$part`, each with its limits, as `Number`s whose keys start with `$prefix`.
macro_rules! numbers {
    ($prefix:expr, $part:expr, { $($($field:ident).+ : $min:expr, $max:expr;)* }) => {
        vec![$(Number {
            key: [$prefix, $(stringify!($field)),+].join("."),
            value: &mut $part.$($field).+,
            limits: Range { min: $min, max: $max },
        }),*]
    };
}

fn body_numbers(body: &mut Body) -> Vec<Number<'_>> {
    numbers!("body", body, {
        mass: 20.0, 100_000.0;
        yaw_inertia: 1.0, 1e7;
        length: 0.5, 20.0;
        width: 0.3, 5.0;
        centre_of_gravity_height: 0.0, 3.0;
        drag_area: 0.0, 30.0;
        tank: 1.0, 2000.0;
        steer_lock_deg: 1.0, 80.0;
        steer_rate_deg: 1.0, 100_000.0;
        roll_stiffness: 100.0, 1e8;
    })
}

fn axle_numbers<'a>(name: &str, axle: &'a mut Axle) -> Vec<Number<'a>> {
    numbers!(name, axle, {
        distance: 0.05, 10.0;
        wheel_radius: 0.05, 2.0;
        wheel_inertia: 0.01, 1000.0;
        rolling_resistance: 0.0, 0.5;
        downforce: -20.0, 50.0;
        sideways.grip: 0.05, 10.0;
        sideways.stiffness: 1.0, 500.0;
        sideways.load_sensitivity: 0.0, 0.9;
        lengthways.grip: 0.05, 10.0;
        lengthways.stiffness: 1.0, 500.0;
        lengthways.load_sensitivity: 0.0, 0.9;
        shape: 1.0, 2.0;
        curvature: -20.0, 1.0;
    })
}

fn engine_numbers(engine: &mut EngineSpec) -> Vec<Number<'_>> {
    let mut numbers = numbers!("engine", engine, {
        mass: 0.0, 10_000.0;
        inertia: 0.001, 100.0;
        max_torque: 0.001, 100_000.0;
        fuel_per_joule: 0.0, 1e-5;
        braking_offset: 0.0, 10_000.0;
        braking_coeff: 0.0, 1000.0;
        idle_rpm: 1.0, TOP_RPM;
        idle_throttle: 0.0, 1.0;
        max_rpm: 100.0, TOP_RPM;
        rev_limiter_time: 0.0, 10.0;
        speed_limit: 0.0, 1000.0;
        speed_limiter_time: 0.0, 10.0;
        starter_torque: 0.0, 10_000.0;
        start_rpm: 0.0, TOP_RPM;
        stall_rpm: 0.0, TOP_RPM;
        autoclutch_rpm: 0.0, TOP_RPM;
        torque_reaction: 0.0, 100.0;
        rumble_amplitude: 0.0, 1e6;
        rumble_max_rpm: 0.0, TOP_RPM;
        cylinder_angle_deg: 0.0, 360.0;
        jitter.amplitude: 0.0, 20.0;
        jitter.time_min: 0.0, 60.0;
        jitter.time_var: 0.0, 60.0;
        jitter.frequency_min: 0.0, 1000.0;
        jitter.frequency_var: 0.0, 1000.0;
    });
    let warnings = [("min", &mut engine.min_warn_rpm), ("max", &mut engine.max_warn_rpm)];
    numbers.extend(warnings.into_iter().filter_map(|(end, rpm)| {
        let limits = Range { min: 0.0, max: 10.0 * TOP_RPM };
        Some(Number { key: format!("engine.{end}_warn_rpm"), value: rpm.as_mut()?, limits })
    }));
    numbers
}

fn gearbox_numbers(gearbox: &mut GearboxSpec) -> Vec<Number<'_>> {
    let mut numbers = numbers!("gearbox", gearbox, {
        clutch_torque: 1.0, 1e6;
        final_drive: 0.1, 50.0;
        front_share: 0.0, 1.0;
        inertia: 0.0, 100.0;
        shift_up.declutch: 0.0, 5.0;
        shift_up.neutral: 0.0, 5.0;
        shift_up.clutch: 0.0, 5.0;
        shift_down.declutch: 0.0, 5.0;
        shift_down.neutral: 0.0, 5.0;
        shift_down.clutch: 0.0, 5.0;
        reverse.ratio: -50.0, -0.05;
        reverse.engine_map: 0.0, 10.0;
    });
    for (number, gear) in (1..).zip(&mut gearbox.gears) {
        let name = format!("gearbox.gears.{number}");
        numbers.extend(numbers!(&*name, gear, { ratio: 0.05, 50.0; engine_map: 0.0, 10.0; }));
    }
    numbers
}

fn wing_numbers<'a>(name: &str, wing: &'a mut Wing) -> Vec<Number<'a>> {
    numbers!(name, wing, {
        position: -10.0, 10.0;
        area: 0.0, 20.0;
        angle_deg: -90.0, 90.0;
        downforce: -200.0, 200.0;
        drag: -200.0, 200.0;
    })
}

fn check_curve(key: &str, curve: &Curve, factor: f64) -> Result<(), CarError> {
    let (points, most) = (&curve.0, Curve::MAX_POINTS);
    require(key, points.len() <= most, || format!("has more than {most} points"))?;
    let mut last = f64::MIN;
    for (number, &[rpm, value]) in (1..).zip(points) {
        require(key, rpm.abs() <= 1e6 && (value * factor).abs() <= 1e5, || {
            format!("has point {number} beyond 1000000 rpm or 100000 N m")
        })?;
        require(key, rpm >= last, || {
            format!("has {rpm} rpm after {last}; put it in rising order")
        })?;
        last = rpm;
    }
    Ok(())
}

fn check_engine(engine: &EngineSpec) -> Result<(), CarError> {
    let EngineSpec { idle_rpm, stall_rpm, max_rpm, autoclutch_rpm, cylinders, .. } = *engine;
    require("engine.torque_curve", !engine.torque_curve.0.is_empty(), || {
        "is missing; give points of rpm and torque".into()
    })?;
    check_curve("engine.torque_curve", &engine.torque_curve, engine.max_torque)?;
    check_curve("engine.braking_curve", &engine.braking_curve, 1.0)?;
    require("engine.stall_rpm", stall_rpm < idle_rpm, || {
        format!("is {stall_rpm}, but must be below `idle_rpm`, which is {idle_rpm}")
    })?;
    for (key, rpm) in [("engine.idle_rpm", idle_rpm), ("engine.autoclutch_rpm", autoclutch_rpm)] {
        require(key, rpm < max_rpm, || {
            format!("is {rpm}, but must be below `max_rpm`, which is {max_rpm}")
        })?;
    }
    require("engine.torque_curve", engine.full_torque(idle_rpm) > 1e-6, || {
        format!("gives no torque at the idle speed of {idle_rpm} rpm")
    })?;
    require("engine.cylinders", (1..=32).contains(&cylinders), || {
        format!("is {cylinders}, but must be from 1 to 32")
    })
}

impl EngineCar {
    /// Finds the first value that makes the car impossible.
    pub fn check(&self) -> Result<(), CarError> {
        require("name", self.name.chars().count() <= 200, || "is over 200 letters long".into())?;
        let gears = self.gearbox.gears.len();
        require("gearbox.gears", (1..=MAX_GEARS).contains(&gears), || {
            format!("has {gears} forward gears, but must have from 1 to {MAX_GEARS}")
        })?;
        require("wings", self.wings.len() <= MAX_WINGS, || {
            format!("has more than {MAX_WINGS} wings")
        })?;
        require("chassis", self.torcs.is_none() || self.chassis == Default::default(), || {
            "would have no effect beside `torcs`; change `torcs.chassis`, or remove `torcs`".into()
        })?;
        let mut copy = self.clone();
        let numbers = copy.numbers();
        for Number { key, value, limits } in &numbers {
            require(key, limits.contains(**value), || {
                format!("is {value}, but must be from {} to {}", limits.min, limits.max)
            })?;
        }
        check_engine(&self.engine)?;
        self.tunable.iter().try_for_each(|(key, range)| check_tunable(key, range, &numbers))
    }

    /// What is odd about a car that passes [`EngineCar::check`].
    pub fn warnings(&self) -> Vec<CarError> {
        let engine = &self.engine;
        let rules = [
            (
                "engine.start_rpm",
                engine.start_rpm > engine.stall_rpm,
                "is not above `stall_rpm`, so the engine may die as soon as it fires",
            ),
            (
                "engine.start_stalled",
                !engine.start_stalled || engine.starter_suffices(),
                "is set, but no starter can turn the engine up to `start_rpm`",
            ),
            (
                "engine.autoclutch_rpm",
                engine.autoclutch_rpm == 0.0 || engine.has_static_autoclutch(),
                "is not above `idle_rpm`, so the dynamic automatic clutch is used",
            ),
            ("brakes.balance", self.brakes.balance > 0.0, "is 0, so the car has no front brakes"),
            ("brakes.balance", self.brakes.balance < 1.0, "is 1, so the car has no rear brakes"),
        ];
        rules
            .iter()
            .filter_map(|(key, rule, cause)| require(key, *rule, || (*cause).into()).err())
            .collect()
    }

    /// Every number of the car by its dotted name, as `tunable` and setups write it.
    pub fn values_mut(&mut self) -> impl Iterator<Item = (String, &mut f64)> {
        self.numbers().into_iter().map(|number| (number.key, number.value))
    }

    fn numbers(&mut self) -> Vec<Number<'_>> {
        let mut numbers = body_numbers(&mut self.body);
        numbers.extend(axle_numbers("front", &mut self.front));
        numbers.extend(axle_numbers("rear", &mut self.rear));
        numbers.extend(numbers!("brakes", self.brakes, { torque: 1.0, 1e6; balance: 0.0, 1.0; }));
        numbers.extend(engine_numbers(&mut self.engine));
        numbers.extend(gearbox_numbers(&mut self.gearbox));
        for (number, wing) in (1..).zip(&mut self.wings) {
            numbers.extend(wing_numbers(&format!("wings.{number}"), wing));
        }
        for (key, value, [min, max]) in self.chassis.values_mut() {
            numbers.extend(value.as_mut().map(|value| Number {
                key,
                value,
                limits: Range { min, max },
            }));
        }
        numbers
    }
}

fn check_tunable(key: &str, range: &Range, numbers: &[Number]) -> Result<(), CarError> {
    let place = format!("tunable.{key}");
    let Some(Number { value, .. }) = numbers.iter().find(|number| number.key == key) else {
        let hint =
            if ChassisOptions::has_key(key) { "; state its value in `[chassis]`" } else { "" };
        return Err(CarError { key: place, cause: format!("names no number of this car{hint}") });
    };
    let Range { min, max } = range;
    require(&place, min.is_finite() && max.is_finite() && range.contains(**value), || {
        format!("runs from {min} to {max}, but must be a finite range round the car's own {value}")
    })
}
