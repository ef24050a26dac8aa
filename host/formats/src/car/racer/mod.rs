//! Cars of the Racer simulator: a `car.ini` and the `.crv` curves that it names.

mod axle;
mod chassis;
mod engine;
mod ini;

pub use engine::read_curve;
pub use ini::Ini;

use super::{Reading, lookup};
use crate::{FileError, file};
use axle::Wheels;
use race_api::abi::MAX_GEARS;
use race_sim::engine_car::{
    Body, Brakes, CarError, EngineCar, Gear, GearboxSpec, MAX_WINGS, Shift, Wing,
};
use std::collections::BTreeMap;
use std::path::Path;

/// Racer's files state no tank, so every car gets this one, kg.
const TANK: f64 = 60.0;

/// Reads the `car.ini` at `path`.
pub fn read(path: &Path) -> Reading {
    parse(path, &file::read_settings(path)?)
}

/// Reads a car from `text`, which came from `path`. Its curves are looked for beside that.
pub fn parse(path: &Path, text: &str) -> Reading {
    let ini = Ini::parse(path, text)?;
    let engine = engine::read(&ini, path)?;
    let wheels = Wheels::read(&ini, engine.mass)?;
    let name = ini.text("car.name").filter(|name| !name.is_empty());
    let [front, rear] = wheels.brake_torque();
    let car = EngineCar {
        name: name.map_or_else(|| lookup::short_name(path), String::from),
        description: String::new(),
        body: body(&ini, &wheels)?,
        front: wheels.axle(0),
        rear: wheels.axle(1),
        brakes: Brakes { torque: front + rear, balance: front / (front + rear) },
        gearbox: gearbox(&ini, wheels.front_drive_share()?)?,
        wings: wings(&ini)?,
        chassis: chassis::read(&ini, &wheels),
        tunable: BTreeMap::new(),
        torcs: None,
        engine,
    };
    let located = |fault: CarError| match source_of(&fault.key, &wheels) {
        key if key == fault.key => ini.error_at(&key, fault),
        key => ini.error_at(&key, format_args!("with this `{key}`, {fault}")),
    };
    car.check().map_err(located)?;
    car.warnings().into_iter().for_each(|fault| ini.warn(located(fault)));
    Ok((car, ini.into_warnings()))
}

fn body(ini: &Ini, wheels: &Wheels) -> Result<Body, FileError> {
    let number = |key, default| ini.number(key).unwrap_or(default);
    Ok(Body {
        mass: wheels.body_mass,
        yaw_inertia: ini.required("body.inertia.y")?,
        length: number("body.length", 3.0),
        width: number("body.width", 1.0),
        centre_of_gravity_height: wheels.centre_of_gravity_height(),
        drag_area: number("aero.body.cx", 0.0) * number("aero.body.area", 0.0),
        tank: TANK,
        steer_lock_deg: wheels.steer_lock_deg(),
        steer_rate_deg: Body::usual_steer_rate(),
        roll_stiffness: Body::usual_roll_stiffness(),
    })
}

fn gearbox(ini: &Ini, front_share: f64) -> Result<GearboxSpec, FileError> {
    let count = ini.count("gearbox.gears", 4, [2, MAX_GEARS + 1])?;
    let of_gear = |gear: usize, key: &str| ini.number(&format!("gearbox.gear{gear}.{key}"));
    let gear = |gear| Gear {
        ratio: of_gear(gear, "ratio").unwrap_or(1.0),
        engine_map: of_gear(gear, "engine_map").unwrap_or(1.0),
    };
    let inertia: f64 = (1..count).filter_map(|gear| of_gear(gear, "inertia")).sum();
    let shift = |suffix: &str, usual: Shift| {
        let time = |phase: &str| ini.number(&format!("engine.shifting.time_{phase}{suffix}"));
        Shift {
            declutch: time("to_declutch").map_or(usual.declutch, seconds),
            neutral: time("in_neutral").map_or(usual.neutral, seconds),
            clutch: time("to_clutch").map_or(usual.clutch, seconds),
        }
    };
    let shift_up = shift("", Shift { declutch: 0.5, neutral: 0.0, clutch: 0.5 });
    let final_drive = ini.required("differential.ratio");
    Ok(GearboxSpec {
        clutch_torque: ini.required("clutch.max_torque")?,
        final_drive: final_drive
            .or_else(|missing| ini.number("gearbox.end_ratio").ok_or(missing))?,
        front_share,
        inertia: inertia / (count - 1) as f64 + ini.number("differential.inertia").unwrap_or(0.0),
        shift_up,
        shift_down: shift("_down", shift_up),
        reverse: Gear { ratio: -gear(0).ratio.abs(), ..gear(0) },
        gears: (1..count).map(gear).collect(),
    })
}

fn wings(ini: &Ini) -> Result<Vec<Wing>, FileError> {
    let wing = |wing: usize| {
        let number = |key: &str| ini.number(&format!("aero.wing{wing}.{key}")).unwrap_or(0.0);
        let [_, _, ahead] = ini.vector(&format!("aero.wing{wing}.center")).unwrap_or_default();
        Wing {
            position: ahead - ini.number("car.cg.z").unwrap_or(0.0),
            area: number("span") * number("cord"),
            angle_deg: number("angle") + number("angle_offset"),
            downforce: number("coeff_down"),
            drag: number("coeff_drag"),
        }
    };
    Ok((0..ini.count("aero.wings", 0, [0, MAX_WINGS])?).map(wing).collect())
}

fn seconds(milliseconds: f64) -> f64 {
    milliseconds / 1000.0
}

/// The key in `car.ini` from which the value with our `key` mainly comes.
fn source_of(key: &str, wheels: &Wheels) -> String {
    let parts: Vec<&str> = key.split('.').collect();
    let source = match parts[..] {
        ["front", ..] => return wheels.source_of(0, &parts[1..]),
        ["rear", ..] => return wheels.source_of(1, &parts[1..]),
        ["body", "steer_lock_deg"] => return wheels.source_of(0, &["lock"]),
        ["brakes", _] => return wheels.source_of_weakest_brakes(),
        ["gearbox", "gears", gear, key] => return format!("gearbox.gear{gear}.{key}"),
        ["gearbox", "reverse", key] => return format!("gearbox.gear0.{key}"),
        ["wings", wing, _] => return format!("aero.wing{}", wing.parse().unwrap_or(1) - 1),
        ["name"] => "car.name",
        ["body", "yaw_inertia"] => "body.inertia.y",
        ["body", "centre_of_gravity_height"] => "car.cg.y",
        ["body", "drag_area"] => "aero.body",
        ["engine", "inertia"] => "engine.inertia.engine",
        ["engine", "torque_curve"] => "engine.curve_torque",
        ["engine", "braking_curve"] => "engine.braking_torque_curve",
        ["engine", "speed_limit"] => "engine.speedlimiter.velocity",
        ["engine", "speed_limiter_time"] => "engine.speedlimiter.time",
        ["engine", "rumble_max_rpm"] => "engine.rumble_maxrpm",
        ["engine", "cylinder_angle_deg"] => "engine.cylinder_angle",
        ["gearbox", "clutch_torque"] => "clutch.max_torque",
        ["gearbox", "final_drive"] => "differential.ratio",
        ["gearbox", "inertia"] => "differential.inertia",
        ["gearbox", "shift_up" | "shift_down", _] => "engine.shifting",
        _ => key,
    };
    source.into()
}
