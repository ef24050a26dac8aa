//! The suspension and the differential, which only four wheels use. So a value that cannot be used
//! gives a warning and our default, and the car still races.

use super::Ini;
use super::axle::{Wheels, mean};
use race_api::math::cos;
use race_sim::four_wheel::{AxleOptions, ChassisOptions, DifferentialOptions};

/// The most anti-roll bars that are read.
const MAX_BARS: usize = 16;

pub(super) fn read(ini: &Ini, wheels: &Wheels) -> ChassisOptions {
    let mut chassis = ChassisOptions {
        roll_inertia: ini.number("body.inertia.z"),
        pitch_inertia: ini.number("body.inertia.x"),
        front: axle(ini, &wheels.axles[0]),
        rear: axle(ini, &wheels.axles[1]),
        differential: differential(ini),
    };
    for (key, value, [min, max]) in chassis.values_mut() {
        if let Some(bad) = value.take_if(|value| !(min..=max).contains(value)) {
            let source = source_of(&key, wheels);
            let cause = format!(
                "with this `{source}`, `{key}` is {bad}, but must be from {min} to {max}; on four \
                 wheels the default is used"
            );
            ini.warn(ini.error_at(&source, cause));
        }
    }
    chassis
}

/// However many `wheels` the axle has, our two share their springs and dampers.
fn axle(ini: &Ini, wheels: &[usize]) -> AxleOptions {
    let each = |key: &str| -> Option<Vec<f64>> {
        wheels.iter().map(|wheel| ini.number(&format!("susp{wheel}.{key}"))).collect()
    };
    let rate = |key| each(key).map(|rates| rates.iter().sum::<f64>() / 2.0);
    let offsets = each("x");
    // Racer's x and its toe are both positive to the left.
    let toe_in = |(wheel, offset): (&usize, &f64)| {
        ini.number(&format!("wheel{wheel}.toe")).map_or(0.0, |toe| 0.0 - toe * offset.signum())
    };
    AxleOptions {
        width: offsets.as_ref().map(|offsets| 2.0 * mean(offsets.iter().map(|x| x.abs()))),
        ride_height: None,
        spring: rate("k"),
        bump: rate("bump_rate"),
        rebound: rate("rebound_rate"),
        anti_roll: Some(anti_roll(ini, wheels)),
        toe_in_deg: offsets.map(|offsets| mean(wheels.iter().zip(&offsets).map(toe_in))),
    }
}

/// The sum of the bars that join these wheels, N/m.
fn anti_roll(ini: &Ini, wheels: &[usize]) -> f64 {
    let count = ini.number("antirollbar.count").unwrap_or(0.0) as usize;
    let rate = |bar: usize| {
        let number = |key: &str| ini.number(&format!("antirollbar.arb{bar}.{key}"));
        let is_here = |key| number(key).is_some_and(|wheel| wheels.contains(&(wheel as usize)));
        number("k").filter(|_| is_here("susp_left") && is_here("susp_right"))
    };
    (0..count.min(MAX_BARS)).filter_map(rate).fold(0.0, |sum, rate| sum + rate)
}

fn differential(ini: &Ini) -> DifferentialOptions {
    let number = |key: &str| ini.number(&format!("differential.{key}"));
    let zero = Some(0.0);
    let open =
        DifferentialOptions { preload: zero, power_lock: zero, coast_lock: zero, viscosity: zero };
    // The ramp presses the plates together, so that one wheel can take this multiple of the other's torque.
    let lock = |ramp: &str| {
        let plates = 1.0 + 2.0 * number("clutches")?;
        let bias =
            cos(number(ramp)?.clamp(0.0, 90.0).to_radians()) * plates * number("clutch_factor")?;
        Some(1.0 - 2.0 / (bias.max(1.0) + 1.0))
    };
    match number("type").unwrap_or(0.0) {
        0.0 => open,
        1.0 => DifferentialOptions { viscosity: number("locking_coeff"), ..open },
        2.0 => DifferentialOptions {
            power_lock: lock("power_angle"),
            coast_lock: lock("coast_angle"),
            ..open
        },
        other => {
            let cause = format!(
                "`differential.type` is {other}, and not 0 (open), 1 (viscous) or 2 (plates); on \
                 four wheels the default is used"
            );
            ini.warn(ini.error_at("differential.type", cause));
            DifferentialOptions::default()
        }
    }
}

/// The key in `car.ini` from which the value with our `key` mainly comes.
fn source_of(key: &str, wheels: &Wheels) -> String {
    let wheel = wheels.axles[usize::from(key.starts_with("chassis.rear"))][0];
    match key.rsplit('.').next().unwrap_or(key) {
        "roll_inertia" => "body.inertia.z".into(),
        "pitch_inertia" => "body.inertia.x".into(),
        "width" => format!("susp{wheel}.x"),
        "spring" => format!("susp{wheel}.k"),
        damper @ ("bump" | "rebound") => format!("susp{wheel}.{damper}_rate"),
        "anti_roll" => "antirollbar".into(),
        "toe_in_deg" => format!("wheel{wheel}.toe"),
        "viscosity" => "differential.locking_coeff".into(),
        _ => "differential".into(),
    }
}
