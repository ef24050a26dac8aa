//! The engine and the gearbox.

use super::merged::{MergedValues, REVERSE, rounded};
use crate::torcs::params::Result;
use race_sim::engine_car::{Curve, EngineSpec, Gear, GearboxSpec, IdleMethod, RPM, Shift};
use std::convert::identity;

/// The most forward gears that TORCS reads.
pub const GEARS: usize = 8;
/// TORCS's clutch never slips once it is closed; ours holds this many times the engine's peak torque.
const CLUTCH_RESERVE: f64 = 2.0;

fn in_rpm(speed: f64) -> f64 {
    speed / RPM
}

pub fn engine(values: &mut MergedValues) -> Result<EngineSpec> {
    let idle_rpm = values.fixed("engine.idle_rpm", ("Engine/tickover", 150.0), in_rpm)?;
    let torque_curve = torque_curve(values)?;
    let consumption = ("Engine/fuel cons factor", 0.0622);
    Ok(EngineSpec {
        inertia: values.fixed("engine.inertia", ("Engine/inertia", 0.2423), identity)?,
        braking_curve: braking_curve(values, &torque_curve, idle_rpm)?,
        torque_curve,
        fuel_per_joule: values
            .fixed("engine.fuel_per_joule", consumption, |factor| factor * 1e-7)?,
        idle_rpm,
        idle_method: IdleMethod::Governor,
        max_rpm: values.tuned("engine.max_rpm", ("Engine/revs limiter", 800.0), in_rpm)?,
        rev_limiter_time: 0.0,
        start_rpm: rounded(0.75 * idle_rpm),
        stall_rpm: rounded(0.5 * idle_rpm),
        enable_stall: false,
        ..EngineSpec::default()
    })
}

fn torque_curve(values: &mut MergedValues) -> Result<Curve> {
    let mut points = Vec::new();
    // Reads one point more than is allowed, so that the car's check refuses a longer curve.
    for number in 1..=Curve::MAX_POINTS + 1 {
        let point = format!("Engine/data points/{number}");
        if !values.has_section(&point) {
            break;
        }
        let rpm = in_rpm(values.number(&format!("{point}/rpm"), 0.0)?);
        points.push([rpm, values.number(&format!("{point}/Tq"), 0.0)?].map(rounded));
    }
    Ok(Curve(points))
}

/// Engine braking is a share of the full torque, which grows evenly from nothing at idle.
fn braking_curve(values: &mut MergedValues, torque: &Curve, idle_rpm: f64) -> Result<Curve> {
    let top_rpm = in_rpm(values.number("Engine/revs maxi", 1000.0)?);
    let growth = values.number("Engine/brake coefficient", 0.33)? / (top_rpm - idle_rpm).max(1.0);
    let above_idle = torque.0.iter().filter(|[rpm, _]| *rpm > idle_rpm);
    let points = above_idle.map(|&[rpm, full]| [rpm, rounded(full * growth * (rpm - idle_rpm))]);
    Ok(Curve([[idle_rpm, 0.0]].into_iter().chain(points).collect()))
}

pub fn gearbox(values: &mut MergedValues, engine: &EngineSpec) -> Result<GearboxSpec> {
    let (front_share, final_drive) = final_drive(values)?;
    let gears = forward_gears(values)?;
    let first = gears.first().map_or(1.0, |gear| gear.ratio);
    let reverse = (REVERSE, 0.0);
    let reverse = match values.number(reverse.0, reverse.1)? {
        0.0 => -first,
        _ => values.tuned("gearbox.reverse.ratio", reverse, identity)?,
    };
    let neutral =
        values.fixed("gearbox.shift_up.neutral", ("Gearbox/shift time", 0.2), identity)?;
    let shift = Shift { neutral, ..Shift::default() };
    let peak_torque = engine.torque_curve.0.iter().map(|[_, torque]| *torque).fold(1.0, f64::max);
    Ok(GearboxSpec {
        clutch_torque: CLUTCH_RESERVE * peak_torque,
        final_drive,
        front_share,
        inertia: 0.0,
        shift_up: shift,
        shift_down: shift,
        reverse: Gear::new(reverse),
        gears,
    })
}

/// A ratio of 0 means that there is no such gear.
fn forward_gears(values: &mut MergedValues) -> Result<Vec<Gear>> {
    let mut gears = Vec::new();
    for number in 1..=GEARS {
        let path = format!("Gearbox/gears/{number}/ratio");
        if values.number(&path, 0.0)? != 0.0 {
            let key = format!("gearbox.gears.{}.ratio", gears.len() + 1);
            gears.push(Gear::new(values.tuned(&key, (&path, 0.0), identity)?));
        }
    }
    Ok(gears)
}

/// The front axle's share of the drive, and the ratio of the differentials.
fn final_drive(values: &mut MergedValues) -> Result<(f64, f64)> {
    let layout = values.text("Drivetrain/type");
    let (front_share, differential, further) = match layout.map(|value| (&*value.text, value)) {
        None | Some(("RWD", _)) => (0.0, "Rear", 1.0),
        Some(("FWD", _)) => (1.0, "Front", 1.0),
        Some(("4WD", _)) => (0.5, "Central", values.number("Rear Differential/ratio", 1.0)?),
        Some((other, value)) => {
            let cause = format!("the drivetrain is `RWD`, `FWD` or `4WD`, not `{other:.40}`");
            return Err(value.place.error(cause));
        }
    };
    let path = format!("{differential} Differential/ratio");
    Ok((front_share, values.tuned("gearbox.final_drive", (&path, 1.0), |ratio| ratio * further)?))
}
