//! From Racer's wheels to our two axles. In a pair, the front comes first.

use super::Ini;
use crate::FileError;
use race_api::math::{atan2, exp, sin};
use race_sim::engine_car::{Axle, GRAVITY, Grip};

/// The most wheels that a car may have.
const MAX_WHEELS: usize = 16;
/// Pacejka's C is kept within these. Above them, a sliding tyre would have almost no grip.
const MIN_SHAPE: f64 = 1.0;
const MAX_SHAPE: f64 = 1.8;
/// The tyre that is used if the file describes none.
const ROAD_TYRE: Grip = Grip { grip: 1.05, stiffness: 18.0, load_sensitivity: 0.1 };

/// A car's wheels, sorted into axles by their position.
pub(super) struct Wheels<'a> {
    ini: &'a Ini<'a>,
    /// The numbers of each axle's wheels; never empty.
    pub axles: [Vec<usize>; 2],
    /// From the centre of gravity to each axle, m.
    distance: [f64; 2],
    /// The mass of the body and the wheels, kg.
    pub body_mass: f64,
    /// The whole car's weight, N.
    weight: f64,
}

impl<'a> Wheels<'a> {
    pub fn read(ini: &'a Ini, engine_mass: f64) -> Result<Wheels<'a>, FileError> {
        let count = ini.count("car.wheels", 4, [2, MAX_WHEELS])?;
        let ahead = (0..count).map(|wheel| ini.required(&format!("susp{wheel}.z")));
        let ahead = ahead.collect::<Result<Vec<f64>, _>>()?;
        let middle = mean(ahead.iter().copied());
        let (front, rear): (Vec<_>, Vec<_>) = (0..count).partition(|&wheel| ahead[wheel] > middle);
        if front.is_empty() || rear.is_empty() {
            return Err(
                ini.error_at("susp0.z", "all wheels have the same `z`, but a car needs two axles")
            );
        }
        let centre = ini.number("car.cg.z").unwrap_or(0.0);
        let place = |axle: &[usize]| mean(axle.iter().map(|&wheel| ahead[wheel]));
        let distance = [place(&front) - centre, centre - place(&rear)];
        let mass = |wheel| ini.number(&format!("wheel{wheel}.mass")).unwrap_or(20.0);
        let body_mass = ini.number("body.mass").unwrap_or(750.0);
        if body_mass <= 0.0 {
            return Err(ini.error_at(
                "body.mass",
                format_args!("`body.mass` is {body_mass}, but must be above 0"),
            ));
        }
        let body_mass = body_mass + (0..count).map(mass).sum::<f64>();
        let weight = (body_mass + engine_mass) * GRAVITY;
        Ok(Wheels { ini, axles: [front, rear], distance, body_mass, weight })
    }

    fn number(&self, wheel: usize, key: &str, default: f64) -> f64 {
        self.ini.number(&format!("wheel{wheel}.{key}")).unwrap_or(default)
    }

    fn each(&self, end: usize, key: &'a str, default: f64) -> impl Iterator<Item = f64> {
        self.axles[end].iter().map(move |&wheel| self.number(wheel, key, default))
    }

    /// The load on each wheel of an axle at rest, N.
    fn load(&self, end: usize) -> f64 {
        let share = self.distance[1 - end] / (self.distance[0] + self.distance[1]);
        self.weight * share / self.axles[end].len() as f64
    }

    /// No key gives this, so it is estimated from how far the springs sag, m.
    pub fn centre_of_gravity_height(&self) -> f64 {
        let height = |end: usize, wheel: usize| {
            let spring =
                |key: &str, usual| self.ini.number(&format!("susp{wheel}.{key}")).unwrap_or(usual);
            let length = spring("restlen", 0.5) - self.load(end) / spring("k", 7500.0);
            self.number(wheel, "radius", 0.25) + length - spring("y", 0.0)
        };
        let heights =
            (0..2).flat_map(|end| self.axles[end].iter().map(move |&wheel| height(end, wheel)));
        (self.ini.number("car.cg.y").unwrap_or(0.0) + mean(heights)).max(0.0)
    }

    /// Racer gives the angle from full left to full right; ours is half of that.
    pub fn steer_lock_deg(&self) -> f64 {
        let locks = self.each(0, "lock", 40.0).zip(self.each(0, "steering", 1.0));
        locks
            .map(|(lock, steers)| if steers != 0.0 { lock.abs() / 2.0 } else { 0.0 })
            .fold(0.0, f64::max)
    }

    pub fn brake_torque(&self) -> [f64; 2] {
        [0, 1].map(|end| {
            let brakes =
                self.each(end, "max_braking", 2000.0).zip(self.each(end, "braking_factor", 1.0));
            brakes.map(|(torque, factor)| torque * factor).sum()
        })
    }

    /// The key that most limits the braking of the axle that brakes less.
    pub fn source_of_weakest_brakes(&self) -> String {
        let [front, rear] = self.brake_torque();
        let end = usize::from(rear < front);
        let is_off = self.each(end, "braking_factor", 1.0).all(|factor| factor == 0.0);
        self.source_of(end, &[if is_off { "braking_factor" } else { "max_braking" }])
    }

    pub fn front_drive_share(&self) -> Result<f64, FileError> {
        let driven =
            [0, 1].map(|end| self.each(end, "powered", 0.0).filter(|on| *on != 0.0).count());
        match driven[0] + driven[1] {
            0 => Err(self
                .ini
                .error_at("wheel0.powered", "no wheel is driven; give some `powered=1`")),
            all => Ok(driven[0] as f64 / all as f64),
        }
    }

    pub fn axle(&self, end: usize) -> Axle {
        let mut axle = Axle {
            distance: self.distance[end],
            wheel_radius: mean(self.each(end, "radius", 0.25)),
            wheel_inertia: self.each(end, "inertia", 2.0).sum(),
            rolling_resistance: mean(self.each(end, "rolling_coeff", 0.0)),
            downforce: 0.0,
            sideways: ROAD_TYRE,
            lengthways: ROAD_TYRE,
            shape: 1.4,
            curvature: 0.0,
        };
        let key = self.source_of(end, &["pacejka"]);
        match self.ini.text(&key) {
            Some(_) => self.fit_tyres(end, &mut axle),
            None => self.ini.warn(
                self.ini.error_at(&key, format_args!("with no `{key}`, road tyres are fitted")),
            ),
        }
        axle
    }

    /// Evaluates Pacejka's formulas of 1989 at the static load. They take kN, degrees and per cent.
    fn fit_tyres(&self, end: usize, axle: &mut Axle) {
        let coefficient = |letter: char, index: usize| {
            let key = format!("pacejka.{letter}{index}");
            mean(self.axles[end].iter().map(|&wheel| self.number(wheel, &key, 0.0)))
        };
        let [a, b]: [[f64; 8]; 2] =
            ['a', 'b'].map(|letter| std::array::from_fn(|index| coefficient(letter, index)));
        let load = self.load(end) / 1000.0;
        let grip = |fade: f64, unloaded: f64, stiffness: f64| Grip {
            grip: (fade * load + unloaded).abs() / 1000.0,
            stiffness: stiffness.abs() / self.load(end),
            load_sensitivity: (-fade * load / (fade * load + unloaded)).clamp(0.0, 0.9),
        };
        axle.sideways = grip(a[1], a[2], (a[3] * sin(2.0 * atan2(load, a[4]))).to_degrees());
        axle.lengthways = grip(b[1], b[2], 100.0 * (b[3] * load + b[4]) * load * exp(-b[5] * load));
        axle.shape = a[0].clamp(MIN_SHAPE, MAX_SHAPE);
        axle.curvature = (a[6] * load + a[7]).clamp(-20.0, 1.0);
    }

    /// The key in `car.ini` from which an axle's value mainly comes.
    pub fn source_of(&self, end: usize, key: &[&str]) -> String {
        let wheel = self.axles[end][0];
        let key = match key {
            ["distance"] => return format!("susp{wheel}.z"),
            ["wheel_radius"] => "radius",
            ["wheel_inertia"] => "inertia",
            ["rolling_resistance"] => "rolling_coeff",
            ["sideways", "stiffness"] => "pacejka.a3",
            ["sideways", _] => "pacejka.a2",
            ["lengthways", "stiffness"] => "pacejka.b4",
            ["lengthways", _] => "pacejka.b2",
            [key] => key,
            _ => "pacejka",
        };
        format!("wheel{wheel}.{key}")
    }
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
