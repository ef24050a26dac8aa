//! The body, axles, brakes and wings. Each axle is made from its right wheel.

use super::four_wheel::brake_leverage;
use super::merged::{MergedValues, rounded};
use crate::torcs::params::Result;
use race_api::math::{atan2, exp, ln, sin};
use race_sim::engine_car::{AIR_DENSITY, Axle, Body, Brakes, GRAVITY, Grip, Wing};
use std::convert::identity;
use std::f64::consts::FRAC_2_PI;

/// TORCS's drag over `Cx`, front area and speed squared, kg/m³.
const BODY_DRAG: f64 = 0.645;
/// The density of the air around TORCS's wings, kg/m³.
const WING_AIR: f64 = 1.23;
/// A wing's downforce over its drag.
const LIFT_TO_DRAG: f64 = 4.0;

/// One end of the car.
pub struct CarEnd {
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
pub fn ends(values: &mut MergedValues, mass: f64) -> Result<[CarEnd; 2]> {
    let front_share = values.number("Car/front-rear weight repartition", 0.5)?;
    let rear = values.number("Rear Axle/xpos", 0.0)?;
    let wheelbase = values.number("Front Axle/xpos", 0.0)? - rear;
    let mut end = |name: &'static str, share: f64| {
        let key = format!("{}.distance", name.to_lowercase());
        let path = format!("{name} Axle/xpos");
        let distance = values.fixed(&key, (&path, 0.0), |_| wheelbase * (1.0 - share))?;
        let wheel_load = mass * GRAVITY * share / 2.0;
        Ok(CarEnd { name, distance, wheel_load, centre: rear + wheelbase * front_share })
    };
    Ok([end("Front", front_share)?, end("Rear", 1.0 - front_share)?])
}

pub fn body(values: &mut MergedValues) -> Result<Body> {
    let mass = values.fixed("body.mass", ("Car/mass", 1500.0), identity)?;
    let length = values.fixed("body.length", ("Car/body length", 4.7), identity)?;
    let width = values.number("Car/body width", 1.9)?;
    let yaw_inertia =
        |spread: f64| mass * (width * width + spread * length * spread * length) / 12.0;
    let area = values.number("Aerodynamics/front area", 2.5)?;
    let drag_area = |cx: f64| cx * area * BODY_DRAG / (AIR_DENSITY / 2.0);
    let spread = ("Car/mass repartition coefficient", 1.0);
    let (height, steer_rate) = (("Car/GC height", 0.5), ("Steer/max steer speed", 1.0));
    let steer_lock = ("Steer/steer lock", 0.43);
    Ok(Body {
        mass,
        yaw_inertia: values.fixed("body.yaw_inertia", spread, yaw_inertia)?,
        length,
        width: values.fixed("body.width", ("Car/overall width", width), identity)?,
        centre_of_gravity_height: values.tuned(
            "body.centre_of_gravity_height",
            height,
            identity,
        )?,
        drag_area: values.tuned("body.drag_area", ("Aerodynamics/Cx", 0.4), drag_area)?,
        tank: values.tuned("body.tank", ("Car/fuel tank", 80.0), identity)?,
        steer_lock_deg: values.tuned("body.steer_lock_deg", steer_lock, f64::to_degrees)?,
        steer_rate_deg: values.tuned("body.steer_rate_deg", steer_rate, f64::to_degrees)?,
        roll_stiffness: Body::usual_roll_stiffness(),
    })
}

impl CarEnd {
    fn key(&self, name: &str) -> String {
        format!("{}.{name}", self.name.to_lowercase())
    }

    fn wheel(&self, name: &str) -> String {
        format!("{} Right Wheel/{name}", self.name)
    }

    pub fn axle(&self, values: &mut MergedValues) -> Result<Axle> {
        let sidewall = values.number(&self.wheel("tire width"), 0.145)?
            * values.number(&self.wheel("tire height-width ratio"), 0.75)?;
        let ground_effect = ground_effect(values)?;
        let lift = format!("Aerodynamics/{} Clift", self.name.to_lowercase());
        let downforce =
            values.tuned(&self.key("downforce"), (&lift, 0.0), |lift| lift * ground_effect)?;
        let tyre = self.tyre(values)?;
        let mut of_wheel = |key, name, default, convert: &dyn Fn(f64) -> f64| {
            values.fixed(&self.key(key), (&self.wheel(name), default), convert)
        };
        Ok(Axle {
            distance: self.distance,
            wheel_radius: of_wheel("wheel_radius", "rim diameter", 0.33, &|rim| {
                rim / 2.0 + sidewall
            })?,
            wheel_inertia: of_wheel("wheel_inertia", "inertia", 1.5, &|inertia| 2.0 * inertia)?,
            // In TORCS only the road has rolling resistance.
            rolling_resistance: 0.0,
            downforce,
            sideways: tyre,
            lengthways: tyre,
            shape: of_wheel("shape", "dynamic friction", 0.8, &shape)?,
            curvature: of_wheel("curvature", "elasticity factor", 0.7, &|e| e.min(1.0))?,
        })
    }

    /// TORCS's tyre at rest, and as it is under twice that load.
    fn tyre(&self, values: &mut MergedValues) -> Result<Grip> {
        let least = values.number(&self.wheel("load factor min"), 0.8)?.min(0.999);
        let most = values.number(&self.wheel("load factor max"), 1.6)?.max(1.001);
        let operating_load = values.number(&self.wheel("operating load"), 1.2 * self.wheel_load)?;
        let decay = ln((1.0 - least) / (most - least)) / operating_load.max(1.0);
        let [at_rest, doubled] = [1.0, 2.0]
            .map(|load| least + (most - least) * exp(decay * (load * self.wheel_load).max(0.0)));
        let camber = 1.0 + 0.05 * sin(-18.0 * values.number(&self.wheel("camber"), 0.0)?);
        let (mu, stiffness) = (self.wheel("mu"), self.wheel("stiffness"));
        let grip =
            values.fixed(&self.key("sideways.grip"), (&mu, 1.0), |mu| mu * at_rest * camber)?;
        let key = self.key("sideways.stiffness");
        Ok(Grip {
            grip,
            stiffness: values.fixed(&key, (&stiffness, 30.0), |stiffness| stiffness * grip)?,
            load_sensitivity: rounded(1.0 - doubled / at_rest),
        })
    }

    /// `number` counts the wings from 1.
    pub fn wing(&self, values: &mut MergedValues, number: usize) -> Result<Wing> {
        let path = |name| format!("{} Wing/{name}", self.name);
        let key = |name| format!("wings.{number}.{name}");
        let angle_deg = values.tuned(&key("angle_deg"), (&path("angle"), 0.0), f64::to_degrees)?;
        // TORCS's forces are proportional to the sine of the angle, and ours to the angle. This
        // factor makes them equal at the car's own angle.
        let angle = angle_deg.to_radians();
        let drag = WING_AIR / AIR_DENSITY * if angle == 0.0 { 1.0 } else { sin(angle) / angle };
        Ok(Wing {
            position: values.fixed(&key("position"), (&path("xpos"), 0.0), |x| x - self.centre)?,
            area: values.tuned(&key("area"), (&path("area"), 0.0), identity)?,
            angle_deg,
            downforce: rounded(LIFT_TO_DRAG * drag),
            drag: rounded(drag),
        })
    }
}

pub fn brakes(values: &mut MergedValues) -> Result<Brakes> {
    let (front, rear) =
        (brake_leverage(values, "Front Right")?, brake_leverage(values, "Rear Right")?);
    let leverage = |share: f64| share * front + (1.0 - share) * rear;
    let share = ("Brake System/front-rear brake repartition", 0.5);
    let usual = leverage(values.number(share.0, share.1)?);
    let pressure = ("Brake System/max pressure", 1e6);
    Ok(Brakes {
        torque: values.tuned("brakes.torque", pressure, |pressure| pressure * usual)?,
        balance: values.tuned("brakes.balance", share, |share| share * front / leverage(share))?,
    })
}

/// The factor on `Clift` with the car at its ride height.
pub fn ground_effect(values: &mut MergedValues) -> Result<f64> {
    let mut heights = 0.0;
    for wheel in ["Front Left", "Front Right", "Rear Left", "Rear Right"] {
        heights += values.number(&format!("{wheel} Wheel/ride height"), 0.2)?;
    }
    Ok(race_sim::four_wheel::ground_effect(heights))
}

/// Pacejka's C for a tyre that keeps this share of its grip when it slides.
pub fn shape(sliding: f64) -> f64 {
    let sliding = sliding.clamp(0.0, 1.0);
    2.0 - FRAC_2_PI * atan2(sliding, (1.0 - sliding * sliding).sqrt())
}
