//! The limits within which a chassis can be simulated.

use super::usual::stable_rates;
use super::{AxleSpec, ChassisSpec, Differential, Spring, TorcsParts, Tyre, WheelSpec};
use crate::engine_car::{CarError, EngineCar};

/// Requires each field of `$part`, whose key starts with `$prefix`, to be within its limits.
macro_rules! within {
    ($prefix:expr, $part:expr, { $($($field:ident).+ $([$index:literal])? : $min:expr, $max:expr;)* }) => {
        $(require_within($prefix, &[$(stringify!($field)),+], $part.$($field).+ $([$index])?, [$min, $max])?;)*
    };
}

fn require_within(
    prefix: &str,
    field: &[&str],
    value: f64,
    limits: [f64; 2],
) -> Result<(), CarError> {
    let [min, max] = limits;
    if (min..=max).contains(&value) {
        return Ok(());
    }
    let cause = format!("is {value}, but on four wheels it must be from {min} to {max}");
    Err(CarError { key: format!("{prefix}.{}", field.join(".")), cause })
}

/// Finds the first value that keeps a car, which has passed its own check, off four wheels.
pub fn check(car: &EngineCar) -> Result<(), CarError> {
    match &car.torcs {
        Some(torcs) => check_torcs(car, torcs)?,
        None => check_stability(car)?,
    }
    let (chassis, key) =
        (ChassisSpec::of(car), if car.torcs.is_some() { "torcs.chassis" } else { "chassis" });
    within!(key, chassis, {
        body_width: 0.1, 10.0;
        body_height: 0.01, 10.0;
        body_offset[0]: -20.0, 20.0;
        body_offset[1]: -5.0, 5.0;
        roll_inertia: 0.1, 1e7;
        pitch_inertia: 0.1, 1e7;
    });
    check_differential(&format!("{key}.centre"), chassis.centre)?;
    check_axle(&format!("{key}.front"), &chassis.front)?;
    check_axle(&format!("{key}.rear"), &chassis.rear)
}

/// Refuses a suspension that is too stiff for the step under so light a body.
fn check_stability(car: &EngineCar) -> Result<(), CarError> {
    for (end, key) in ["chassis.front", "chassis.rear"].into_iter().enumerate() {
        let (axle, [stiffest, strongest]) = (car.chassis.axles()[end], stable_rates(car, end));
        let rates = [
            ("spring", axle.spring, stiffest),
            ("anti_roll", axle.anti_roll, stiffest),
            ("bump", axle.bump, strongest),
            ("rebound", axle.rebound, strongest),
        ];
        for (name, rate, most) in rates {
            require_within(key, &[name], rate.unwrap_or(0.0), [0.0, most.floor()])?;
        }
    }
    Ok(())
}

fn check_torcs(car: &EngineCar, torcs: &TorcsParts) -> Result<(), CarError> {
    within!("torcs", torcs, {
        initial_fuel: 0.0, 1e6;
        ground_effect: 0.0, 2.0;
        wing_heights[0]: -10.0, 10.0;
        wing_heights[1]: -10.0, 10.0;
        drive.top_rpm: car.engine.idle_rpm + 1.0, 1e6;
        drive.braking: 0.0, 100.0;
        drive.final_drive_factor: 0.01, 100.0;
        drive.axle_inertia[0]: 0.0, 1e4;
        drive.axle_inertia[1]: 0.0, 1e4;
        drive.axle_efficiency[0]: 0.01, 10.0;
        drive.axle_efficiency[1]: 0.01, 10.0;
    });
    let lists = [
        ("gear_inertia", &torcs.drive.gear_inertia, [0.0, 100.0]),
        ("gear_efficiency", &torcs.drive.gear_efficiency, [0.01, 1.0]),
    ];
    for (name, list, limits) in lists {
        list.iter().try_for_each(|&value| require_within("torcs.drive", &[name], value, limits))?;
        if list.len() != car.gearbox.gears.len() + 1 {
            let cause = "must have one value for reverse and one for each forward gear".into();
            return Err(CarError { key: format!("torcs.drive.{name}"), cause });
        }
    }
    Ok(())
}

fn check_axle(key: &str, axle: &AxleSpec) -> Result<(), CarError> {
    within!(key, axle, {
        roll_lever: -3.0, 3.0;
        anti_roll: 0.0, 1e9;
        right.offset: -5.0, -0.01;
        left.offset: 0.01, 5.0;
    });
    check_differential(&format!("{key}.differential"), axle.differential)?;
    if let Some(spring) = &axle.third_spring {
        check_spring(&format!("{key}.third_spring"), spring)?;
    }
    check_wheel(&format!("{key}.right"), &axle.right)?;
    check_wheel(&format!("{key}.left"), &axle.left)
}

fn check_wheel(key: &str, wheel: &WheelSpec) -> Result<(), CarError> {
    within!(key, wheel, {
        load_share: 0.01, 0.99;
        brake_share: 0.0, 100.0;
        radius: 0.05, 2.0;
        inertia: 0.001, 1e7;
        mass: 0.001, 1e4;
        ride_height: 0.0, 2.0;
        toe: -0.5, 0.5;
        spring.rate: 1.0, 1e9;
    });
    check_tyre(&format!("{key}.tyre"), &wheel.tyre)?;
    check_spring(&format!("{key}.spring"), &wheel.spring)
}

fn check_tyre(key: &str, tyre: &Tyre) -> Result<(), CarError> {
    within!(key, tyre, {
        grip: 0.01, 20.0;
        stiffness: 0.1, 500.0;
        shape: 1.0, 2.0;
        curvature: -20.0, 1.0;
        traction_ratio: 0.001, 1000.0;
        slip_ratio: 1e-4, 1e4;
        load_factors[0]: 0.0, 0.999;
        load_factors[1]: 1.0, 100.0;
        operating_load: 0.1, 1e7;
    });
    Ok(())
}

fn check_spring(key: &str, spring: &Spring) -> Result<(), CarError> {
    within!(key, spring, {
        rate: 0.0, 1e9;
        bellcrank: 0.01, 100.0;
        course: 0.0, 10.0;
        packers: 0.0, 2.0;
        bump.slow: 0.0, 1e8;
        bump.fast: 0.0, 1e8;
        bump.threshold: 0.0, 1000.0;
        rebound.slow: 0.0, 1e8;
        rebound.fast: 0.0, 1e8;
        rebound.threshold: 0.0, 1000.0;
    });
    Ok(())
}

fn check_differential(key: &str, differential: Differential) -> Result<(), CarError> {
    let require = |name, value, limits| require_within(key, &[name], value, limits);
    match differential {
        Differential::None | Differential::Spool | Differential::Free => Ok(()),
        Differential::LimitedSlip { allowance, locking, braking_locking } => {
            require("allowance", allowance, [0.0, 100.0])?;
            require("locking", locking, [0.0, 1e9])?;
            require("braking_locking", braking_locking, [0.0, 1e9])
        }
        Differential::Viscous { least, most, viscosity } => {
            require("least", least, [0.0, 1.0])?;
            require("most", most, [0.0, 1.0])?;
            require("viscosity", viscosity, [-1e6, 1e6])
        }
        Differential::Plated { preload, power_lock, coast_lock, viscosity } => {
            require("preload", preload, [0.0, 1e6])?;
            require("power_lock", power_lock, [0.0, 1.0])?;
            require("coast_lock", coast_lock, [0.0, 1.0])?;
            require("viscosity", viscosity, [0.0, 1e6])
        }
    }
}
