//! The body, axles, brakes and wings. Each axle is made from its right wheel.

use super::sheet::{Sheet, rounded};
use crate::torcs::params::Result;
use race_api::math::{atan2, exp, ln, sin};
use race_sim::engine_car::{AIR_DENSITY, Axle, Body, Brakes, GRAVITY, Grip, Wing};
use std::convert::identity;
use std::f64::consts::FRAC_2_PI;

/// TORCS's drag over `Cx`, front area and speed squared, kg/m³.
const BODY_DRAG: f64 = 0.645;
/// The density of the air about TORCS's wings, kg/m³.
const WING_AIR: f64 = 1.23;
/// A wing's downforce over its drag.
const LIFT_TO_DRAG: f64 = 4.0;

/// One end of the car.
pub struct End {
    /// As TORCS's sections begin: "Front" or "Rear".
    name: &'static str,
    /// From the centre of gravity to the axle, m.
    distance: f64,
    /// The load on each of its wheels at rest, N.
    wheel_load: f64,
    /// The centre of gravity, m ahead of TORCS's origin.
    centre: f64,
}

/// The front and the rear.
pub fn ends(sheet: &mut Sheet, mass: f64) -> Result<[End; 2]> {
    let front_share = sheet.number("Car/front-rear weight repartition", 0.5)?;
    let rear = sheet.number("Rear Axle/xpos", 0.0)?;
    let wheelbase = sheet.number("Front Axle/xpos", 0.0)? - rear;
    let mut end = |name: &'static str, share: f64| {
        let key = format!("{}.distance", name.to_lowercase());
        let path = format!("{name} Axle/xpos");
        let distance = sheet.fixed(&key, (&path, 0.0), |_| wheelbase * (1.0 - share))?;
        let wheel_load = mass * GRAVITY * share / 2.0;
        Ok(End { name, distance, wheel_load, centre: rear + wheelbase * front_share })
    };
    Ok([end("Front", front_share)?, end("Rear", 1.0 - front_share)?])
}

pub fn body(sheet: &mut Sheet) -> Result<Body> {
    let mass = sheet.fixed("body.mass", ("Car/mass", 1500.0), identity)?;
    let length = sheet.fixed("body.length", ("Car/body length", 4.7), identity)?;
    let width = sheet.number("Car/body width", 1.9)?;
    let yaw_inertia =
        |spread: f64| mass * (width * width + spread * length * spread * length) / 12.0;
    let area = sheet.number("Aerodynamics/front area", 2.5)?;
    let drag_area = |cx: f64| cx * area * BODY_DRAG / (AIR_DENSITY / 2.0);
    let spread = ("Car/mass repartition coefficient", 1.0);
    let (height, steer_rate) = (("Car/GC height", 0.5), ("Steer/max steer speed", 1.0));
    let steer_lock = ("Steer/steer lock", 0.43);
    Ok(Body {
        mass,
        yaw_inertia: sheet.fixed("body.yaw_inertia", spread, yaw_inertia)?,
        length,
        width: sheet.fixed("body.width", ("Car/overall width", width), identity)?,
        centre_of_gravity_height: sheet.tuned("body.centre_of_gravity_height", height, identity)?,
        drag_area: sheet.tuned("body.drag_area", ("Aerodynamics/Cx", 0.4), drag_area)?,
        tank: sheet.tuned("body.tank", ("Car/fuel tank", 80.0), identity)?,
        steer_lock_deg: sheet.tuned("body.steer_lock_deg", steer_lock, f64::to_degrees)?,
        steer_rate_deg: sheet.tuned("body.steer_rate_deg", steer_rate, f64::to_degrees)?,
        roll_stiffness: Body::usual_roll_stiffness(),
    })
}

impl End {
    fn key(&self, name: &str) -> String {
        format!("{}.{name}", self.name.to_lowercase())
    }

    fn wheel(&self, name: &str) -> String {
        format!("{} Right Wheel/{name}", self.name)
    }

    pub fn axle(&self, sheet: &mut Sheet) -> Result<Axle> {
        let sidewall = sheet.number(&self.wheel("tire width"), 0.145)?
            * sheet.number(&self.wheel("tire height-width ratio"), 0.75)?;
        let ground_effect = ground_effect(sheet)?;
        let lift = format!("Aerodynamics/{} Clift", self.name.to_lowercase());
        let downforce =
            sheet.tuned(&self.key("downforce"), (&lift, 0.0), |lift| lift * ground_effect)?;
        let tyre = self.tyre(sheet)?;
        let mut of_wheel = |key, name, default, convert: &dyn Fn(f64) -> f64| {
            sheet.fixed(&self.key(key), (&self.wheel(name), default), convert)
        };
        Ok(Axle {
            distance: self.distance,
            wheel_radius: of_wheel("wheel_radius", "rim diameter", 0.33, &|rim| {
                rim / 2.0 + sidewall
            })?,
            wheel_inertia: of_wheel("wheel_inertia", "inertia", 1.5, &|inertia| 2.0 * inertia)?,
            // In TORCS all of it belongs to the road.
            rolling_resistance: 0.0,
            downforce,
            sideways: tyre,
            lengthways: tyre,
            shape: of_wheel("shape", "dynamic friction", 0.8, &shape)?,
            curvature: of_wheel("curvature", "elasticity factor", 0.7, &|e| e.min(1.0))?,
        })
    }

    /// TORCS's tyre at rest, and as it is under twice that load.
    fn tyre(&self, sheet: &mut Sheet) -> Result<Grip> {
        let least = sheet.number(&self.wheel("load factor min"), 0.8)?.min(0.999);
        let most = sheet.number(&self.wheel("load factor max"), 1.6)?.max(1.001);
        let operating_load = sheet.number(&self.wheel("operating load"), 1.2 * self.wheel_load)?;
        let decay = ln((1.0 - least) / (most - least)) / operating_load.max(1.0);
        let [at_rest, doubled] = [1.0, 2.0]
            .map(|load| least + (most - least) * exp(decay * (load * self.wheel_load).max(0.0)));
        let camber = 1.0 + 0.05 * sin(-18.0 * sheet.number(&self.wheel("camber"), 0.0)?);
        let (mu, stiffness) = (self.wheel("mu"), self.wheel("stiffness"));
        let grip =
            sheet.fixed(&self.key("sideways.grip"), (&mu, 1.0), |mu| mu * at_rest * camber)?;
        let key = self.key("sideways.stiffness");
        Ok(Grip {
            grip,
            stiffness: sheet.fixed(&key, (&stiffness, 30.0), |stiffness| stiffness * grip)?,
            load_sensitivity: rounded(1.0 - doubled / at_rest),
        })
    }

    /// The brake torque of the axle over the pressure on it, m³.
    fn brake_leverage(&self, sheet: &mut Sheet) -> Result<f64> {
        let mut number =
            |name, default| sheet.number(&format!("{} Right Brake/{name}", self.name), default);
        // Two discs, each of half the diameter in radius.
        Ok(number("disk diameter", 0.2)? * number("piston area", 0.002)? * number("mu", 0.3)?)
    }

    /// `number` counts the wings from 1.
    pub fn wing(&self, sheet: &mut Sheet, number: usize) -> Result<Wing> {
        let path = |name| format!("{} Wing/{name}", self.name);
        let key = |name| format!("wings.{number}.{name}");
        let angle_deg = sheet.tuned(&key("angle_deg"), (&path("angle"), 0.0), f64::to_degrees)?;
        // TORCS's forces go with the sine of the angle and ours with the angle; they agree at this one.
        let angle = angle_deg.to_radians();
        let drag = WING_AIR / AIR_DENSITY * if angle == 0.0 { 1.0 } else { sin(angle) / angle };
        Ok(Wing {
            position: sheet.fixed(&key("position"), (&path("xpos"), 0.0), |x| x - self.centre)?,
            area: sheet.tuned(&key("area"), (&path("area"), 0.0), identity)?,
            angle_deg,
            downforce: rounded(LIFT_TO_DRAG * drag),
            drag: rounded(drag),
        })
    }
}

pub fn brakes(sheet: &mut Sheet, ends: &[End; 2]) -> Result<Brakes> {
    let (front, rear) = (ends[0].brake_leverage(sheet)?, ends[1].brake_leverage(sheet)?);
    let leverage = |share: f64| share * front + (1.0 - share) * rear;
    let share = ("Brake System/front-rear brake repartition", 0.5);
    let usual = leverage(sheet.number(share.0, share.1)?);
    let pressure = ("Brake System/max pressure", 1e6);
    Ok(Brakes {
        torque: sheet.tuned("brakes.torque", pressure, |pressure| pressure * usual)?,
        balance: sheet.tuned("brakes.balance", share, |share| share * front / leverage(share))?,
    })
}

/// The factor on `Clift` with the car at its ride height.
fn ground_effect(sheet: &mut Sheet) -> Result<f64> {
    let mut heights = 0.0;
    for wheel in ["Front Left", "Front Right", "Rear Left", "Rear Right"] {
        heights += sheet.number(&format!("{wheel} Wheel/ride height"), 0.2)?;
    }
    let gap = 1.5 * heights;
    Ok(2.0 * exp(-3.0 * gap * gap * gap * gap))
}

/// Pacejka's C for a tyre that keeps this share of its grip when it slides.
fn shape(sliding: f64) -> f64 {
    let sliding = sliding.clamp(0.0, 1.0);
    2.0 - FRAC_2_PI * atan2(sliding, (1.0 - sliding * sliding).sqrt())
}
