//! The `engine` block, and the curves that it names.

use super::{Ini, seconds};
use crate::file::existing;
use crate::{FileError, file};
use race_sim::engine_car::{Curve, EngineSpec, IdleMethod, Jitter};
use std::path::Path;

/// Reads the engine of the `car.ini` at `path`. What is left out is as in the default engine.
pub(super) fn read(ini: &Ini, path: &Path) -> Result<EngineSpec, FileError> {
    let usual = EngineSpec::default();
    let number = |key: &str| ini.number(&format!("engine.{key}"));
    let switch = |key: &str| number(key).map(|value| value != 0.0);
    let limiter = |key: &str| {
        let key = format!("speedlimiter.{key}");
        number(&key).or_else(|| ini.number(&key))
    };
    let torque_curve = named_curve(ini, path, "engine.curve_torque")?.ok_or_else(|| {
        ini.error_at(
            "engine.curve_torque",
            "`engine.curve_torque` must name the torque curve's file",
        )
    })?;
    let last_rpm = torque_curve.0.last().map_or(0.0, |point| point[0]);
    let stall_rpm = number("stall_rpm").unwrap_or(usual.stall_rpm);
    Ok(EngineSpec {
        mass: number("mass").unwrap_or(usual.mass),
        inertia: number("inertia.engine").unwrap_or(usual.inertia),
        torque_curve,
        max_torque: number("max_torque").unwrap_or(340.0),
        fuel_per_joule: usual.fuel_per_joule,
        braking_offset: number("braking_offset").unwrap_or(usual.braking_offset),
        braking_coeff: number("braking_coeff").unwrap_or(usual.braking_coeff),
        braking_curve: named_curve(ini, path, "engine.braking_torque_curve")?.unwrap_or_default(),
        idle_rpm: number("idle_rpm").unwrap_or(usual.idle_rpm),
        idle_method: [IdleMethod::Constant, IdleMethod::Governor]
            [ini.count("engine.idle_method", 0, [0, 1])?],
        idle_throttle: number("idle_throttle").unwrap_or(usual.idle_throttle),
        max_rpm: number("max_rpm").unwrap_or(last_rpm),
        rev_limiter_time: number("rev_limiter_time").map_or(usual.rev_limiter_time, seconds),
        speed_limit: limiter("velocity").unwrap_or(usual.speed_limit),
        speed_limiter_time: limiter("time").map_or(usual.speed_limiter_time, seconds),
        starter: switch("starter").unwrap_or(usual.starter),
        starter_torque: number("starter_torque").unwrap_or(usual.starter_torque),
        start_stalled: switch("start_stalled").unwrap_or(usual.start_stalled),
        start_rpm: number("start_rpm").unwrap_or(stall_rpm + 100.0),
        stall_rpm,
        enable_stall: switch("enable_stall").unwrap_or(usual.enable_stall),
        autoclutch_rpm: number("autoclutch_rpm").unwrap_or(usual.autoclutch_rpm),
        launch_control: switch("launch_control").unwrap_or(usual.launch_control),
        min_warn_rpm: number("min_warn_rpm"),
        max_warn_rpm: number("max_warn_rpm"),
        torque_reaction: number("torque_reaction").unwrap_or(usual.torque_reaction),
        rumble_amplitude: number("rumble_amplitude").unwrap_or(usual.rumble_amplitude),
        rumble_max_rpm: number("rumble_maxrpm").unwrap_or(usual.rumble_max_rpm),
        cylinders: number("cylinders").map_or(usual.cylinders, |count| count as u32),
        cylinder_angle_deg: number("cylinder_angle").unwrap_or(usual.cylinder_angle_deg),
        jitter: jitter(ini),
    })
}

fn jitter(ini: &Ini) -> Jitter {
    let usual = Jitter::default();
    let number = |key: &str| ini.number(&format!("engine.jitter.{key}"));
    Jitter {
        amplitude: number("amplitude").unwrap_or(usual.amplitude),
        time_min: number("time_min").map_or(usual.time_min, seconds),
        time_var: number("time_var").map_or(usual.time_var, seconds),
        frequency_min: number("frequency_min").unwrap_or(usual.frequency_min),
        frequency_var: number("frequency_var").unwrap_or(usual.frequency_var),
    }
}

/// The curve in the file that `key` names, if it names one.
fn named_curve(ini: &Ini, car: &Path, key: &str) -> Result<Option<Curve>, FileError> {
    let Some(name) = ini.text(key).filter(|name| !name.is_empty()) else {
        return Ok(None);
    };
    let beside = |name: &str| {
        let path = car.parent().unwrap_or(car).join(name.trim_end().replace('\\', "/"));
        existing(&path).filter(|path| path.is_file())
    };
    let without_comment = || beside(name.split(';').next()?);
    let path = beside(name).or_else(without_comment).ok_or_else(|| {
        ini.error_at(key, format_args!("the curve `{name}` is missing; put it in the car's folder"))
    })?;
    let text = file::read_settings(&path)?;
    let file = Ini::parse(&path, &text)?;
    let curve = read_curve(&file)?;
    file.into_warnings().into_iter().for_each(|warning| ini.warn(warning));
    Ok(Some(curve))
}

/// Reads a `.crv` file. Racer's editor leaves old points beyond the declared number; they are ignored.
pub fn read_curve(file: &Ini) -> Result<Curve, FileError> {
    let mut points: Vec<[f64; 2]> = Vec::new();
    for point in 0..file.count("curve.points", 0, [1, Curve::MAX_POINTS])? {
        let [x, y] = ["x", "y"].map(|axis| format!("curve.point{point}.{axis}"));
        let rpm = file.required(&x)?;
        if let Some([last, _]) = points.last().filter(|last| rpm < last[0]) {
            let cause = format!("`{x}` is {rpm} after {last}; put the points in rising order");
            return Err(file.error_at(&x, cause));
        }
        points.push([rpm, file.required(&y)?]);
    }
    Ok(Curve(points))
}
