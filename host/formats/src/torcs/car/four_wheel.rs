//! What only the four-wheel chassis uses: each wheel by itself, the suspension and the differentials.

use super::chassis::{ground_effect, shape};
use super::drive::GEARS;
use super::merged::MergedValues;
use crate::torcs::params::Result;
use race_api::math::sin;
use race_sim::engine_car::{EngineCar, RPM};
use race_sim::four_wheel::{
    AxleSpec, ChassisSpec, Damper, Differential, Spring, TorcsDrive, TorcsParts, Tyre, WheelSpec,
};

/// As TORCS's sections begin.
const ENDS: [&str; 2] = ["Front", "Rear"];

/// The values of one section.
struct Part<'a, 'b> {
    values: &'a mut MergedValues<'b>,
    name: String,
}

impl<'a, 'b> Part<'a, 'b> {
    fn new(values: &'a mut MergedValues<'b>, name: impl Into<String>) -> Self {
        Part { values, name: name.into() }
    }

    fn number(&mut self, name: &str, default: f64) -> Result<f64> {
        self.values.number(&format!("{}/{name}", self.name), default)
    }
}

/// The parts of `car`, which was made from the same values.
pub fn parts(values: &mut MergedValues, car: &EngineCar) -> Result<TorcsParts> {
    Ok(TorcsParts {
        initial_fuel: values.number("Car/initial fuel", 80.0)?,
        ground_effect: ground_effect(values)?,
        wing_heights: [
            values.number("Front Wing/zpos", 0.0)?,
            values.number("Rear Wing/zpos", 0.0)?,
        ],
        drive: drive(values, car)?,
        chassis: chassis(values, car)?,
    })
}

fn drive(values: &mut MergedValues, car: &EngineCar) -> Result<TorcsDrive> {
    let (mut gear_inertia, mut gear_efficiency) = (Vec::new(), Vec::new());
    for name in ["r".into()].into_iter().chain((1..=GEARS).map(|gear| gear.to_string())) {
        let mut gear = Part::new(values, format!("Gearbox/gears/{name}"));
        if name == "r" || gear.number("ratio", 0.0)? != 0.0 {
            gear_inertia.push(gear.number("inertia", 0.0)?);
            gear_efficiency.push(gear.number("efficiency", 1.0)?.min(1.0));
        }
    }
    let mut of_axle = |end: &str| {
        let mut differential = Part::new(values, format!("{end} Differential"));
        let ratio = differential.number("ratio", 1.0)?;
        let inertia = differential.number("inertia", 0.1)? * ratio * ratio;
        Result::Ok((ratio, inertia, differential.number("efficiency", 1.0)?))
    };
    let (front, rear) = (of_axle(ENDS[0])?, of_axle(ENDS[1])?);
    let drives_both_axles = car.drive_share().iter().all(|share| *share > 0.0);
    Ok(TorcsDrive {
        top_rpm: values.number("Engine/revs maxi", 1000.0)? / RPM,
        braking: values.number("Engine/brake coefficient", 0.33)?,
        final_drive_factor: if drives_both_axles { 1.0 / rear.0 } else { 1.0 },
        gear_inertia,
        gear_efficiency,
        axle_inertia: [front.1, rear.1],
        axle_efficiency: [front.2, rear.2],
    })
}

fn chassis(values: &mut MergedValues, car: &EngineCar) -> Result<ChassisSpec> {
    let mut body = Part::new(values, "Car");
    let (width, height) = (body.number("body width", 1.9)?, body.number("body height", 1.2)?);
    let on_right = [
        body.number("front right-left weight repartition", 0.5)?,
        body.number("rear right-left weight repartition", 0.5)?,
    ];
    // The centre of gravity, from the file's origin.
    let [on_front, on_rear] = car.weight_share();
    let ahead = values.number("Rear Axle/xpos", 0.0)? + car.rear.distance;
    let left = width * (0.5 - on_front * on_right[0] - on_rear * on_right[1]);
    let inertia = |size: f64| car.mass() * (size * size + height * height) / 12.0;
    Ok(ChassisSpec {
        body_width: width,
        body_height: height,
        body_offset: [-ahead, -left],
        roll_inertia: inertia(width),
        pitch_inertia: inertia(car.body.length),
        centre: differential(values, "Central")?,
        front: axle(values, ENDS[0], car.static_load()[0], on_right[0], left)?,
        rear: axle(values, ENDS[1], car.static_load()[1], on_right[1], left)?,
    })
}

/// The axle carries `load`, N, of which the share `on_right` is on its right wheel. The centre of
/// gravity is `centre` metres to the left of the file's origin.
fn axle(
    values: &mut MergedValues,
    end: &str,
    load: f64,
    on_right: f64,
    centre: f64,
) -> Result<AxleSpec> {
    let mut own = Part::new(values, format!("{end} Axle"));
    let (inertia, roll_lever) =
        (own.number("inertia", 0.15)?, own.number("roll center height", 0.15)?);
    let third_spring = third_spring(&mut own)?;
    let right_brake = brake_leverage(values, &format!("{end} Right"))?;
    let mut wheel = |hand: &str, load_share: f64| {
        let corner = format!("{end} {hand}");
        let brake = brake_leverage(values, &corner)?;
        let spring = spring(&mut Part::new(values, format!("{corner} Suspension")))?;
        let mut wheel = Part::new(values, format!("{corner} Wheel"));
        let sidewall =
            wheel.number("tire width", 0.145)? * wheel.number("tire height-width ratio", 0.75)?;
        Result::Ok(WheelSpec {
            offset: wheel.number("ypos", 0.0)? - centre,
            load_share,
            // The axle's torque is twice that of its right wheel.
            brake_share: if brake == right_brake { 0.5 } else { 0.5 * brake / right_brake },
            radius: wheel.number("rim diameter", 0.33)? / 2.0 + sidewall,
            inertia: wheel.number("inertia", 1.5)? + inertia / 2.0,
            mass: wheel.number("mass", 20.0)?,
            ride_height: wheel.number("ride height", 0.2)?,
            toe: wheel.number("toe", 0.0)?,
            tyre: tyre(&mut wheel, load * load_share)?,
            spring,
        })
    };
    Ok(AxleSpec {
        right: wheel("Right", on_right)?,
        left: wheel("Left", 1.0 - on_right)?,
        roll_lever,
        anti_roll: values.number(&format!("{end} Anti-Roll Bar/spring"), 0.0)?,
        differential: differential(values, end)?,
        third_spring,
    })
}

/// A brake's torque over the pressure on it, doubled, m³. `corner` is such as "Front Right".
pub fn brake_leverage(values: &mut MergedValues, corner: &str) -> Result<f64> {
    let mut brake = Part::new(values, format!("{corner} Brake"));
    Ok(brake.number("disk diameter", 0.2)?
        * brake.number("piston area", 0.002)?
        * brake.number("mu", 0.3)?)
}

/// The tyre of a wheel that carries `load` at rest, N.
fn tyre(wheel: &mut Part, load: f64) -> Result<Tyre> {
    let camber = 1.0 + 0.05 * sin(-18.0 * wheel.number("camber", 0.0)?);
    Ok(Tyre {
        grip: wheel.number("mu", 1.0)? * camber,
        stiffness: wheel.number("stiffness", 30.0)?,
        shape: shape(wheel.number("dynamic friction", 0.8)?.max(0.1)),
        curvature: wheel.number("elasticity factor", 0.7)?.min(1.0),
        traction_ratio: 1.0,
        slip_ratio: 1.0,
        // Oddity: TORCS holds these to at most 0.8 and at least 1.6, not the other way round.
        load_factors: [
            wheel.number("load factor min", 0.8)?.min(0.8),
            wheel.number("load factor max", 1.6)?.max(1.6),
        ],
        operating_load: wheel.number("operating load", 1.2 * load)?,
    })
}

fn spring(part: &mut Part) -> Result<Spring> {
    let mut damper = |way: &str| {
        let slow = part.number(&format!("slow {way}"), 0.0)?;
        let fast = part.number(&format!("fast {way}"), slow)?;
        Result::Ok(Damper {
            slow,
            fast,
            threshold: part.number(&format!("fast {way} threshold"), 0.5)?,
        })
    };
    Ok(Spring {
        bump: damper("bump")?,
        rebound: damper("rebound")?,
        rate: part.number("spring", 175_000.0)?,
        bellcrank: part.number("bellcrank", 1.0)?,
        course: part.number("suspension course", 0.5)?,
        packers: part.number("packers", 0.0)?,
    })
}

/// An axle's third spring, if it ever acts. Where the file gives no course, only its damper does.
fn third_spring(axle: &mut Part) -> Result<Option<Spring>> {
    let mut third = spring(axle)?;
    if axle.number("suspension course", 0.0)? == 0.0 {
        third.rate = 0.0;
    }
    let forces =
        [third.rate, third.bump.slow, third.bump.fast, third.rebound.slow, third.rebound.fast];
    Ok(Some(third).filter(|_| third.course > 0.0 && forces != [0.0; 5]))
}

/// `place` is "Front", "Rear" or "Central".
fn differential(values: &mut MergedValues, place: &str) -> Result<Differential> {
    let kind = values.text(&format!("{place} Differential/type"));
    let mut part = Part::new(values, format!("{place} Differential"));
    Ok(match kind.map(|kind| (kind.text.as_str(), kind)) {
        None | Some(("NONE", _)) => Differential::None,
        Some(("SPOOL", _)) => Differential::Spool,
        Some(("FREE", _)) => Differential::Free,
        Some(("LIMITED SLIP", _)) => {
            let locking = part.number("locking input torque", 3000.0)?;
            Differential::LimitedSlip {
                allowance: part.number("max slip bias", 0.03)?,
                locking,
                braking_locking: part.number("locking brake input torque", 0.33 * locking)?,
            }
        }
        Some(("VISCOUS COUPLER", _)) => Differential::Viscous {
            least: part.number("min torque bias", 0.05)?,
            most: part.number("max torque bias", 0.8)?,
            viscosity: part.number("viscosity factor", 1.0)?,
        },
        Some((other, kind)) => {
            return Err(kind.place.error(format_args!(
                "a differential is `FREE`, `LIMITED SLIP`, `SPOOL`, `VISCOUS COUPLER` or `NONE`, \
                 not `{other:.40}`"
            )));
        }
    })
}
