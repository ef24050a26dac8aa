//! What a car can do: how hard it corners, brakes and accelerates at each speed.

mod strains;

pub(super) use strains::Motion;

use super::jet::Number;
use crate::model::{INNER_WHEEL_LOCKING, Model, worst_wear};
use race_api::abi::CHASSIS_FOUR_WHEEL;
use race_api::math::Real;
use race_api::tyre::Surface;
use race_api::{Car, Setup, Situation};
use std::array::from_fn;
use std::f64::consts::TAU;

/// The slip that a point mass is planned up to, m/s. On a hard surface it gives 99.8% of all grip.
const PLANNED_SLIP: f64 = 3.8;
/// The share of its tyres' peak that an engine car is planned up to. The rest keeps it from spinning.
const ENGINE_CAR_GRIP: f64 = 0.88;
/// The share of that which it is planned to brake with, since a locked wheel grips less.
const BRAKING: f64 = 0.92;
/// The share of a full tank that a lap is planned for.
const PLANNED_FUEL: f64 = 0.9;
/// The share of its peak power that an engine delivers on average between shifts.
const POWER_THROUGH_GEARS: f64 = 0.85;
/// A crest is measured over this distance either way, m. The springs absorb what is much shorter.
const CREST_REACH: f64 = 8.0;
/// The factor on a crest's curvature. A car that rises also loses its ground effect, and then bounces.
const CREST_MARGIN: f64 = 1.6;
/// The share of an axle's width by which four wheels keep further from the edges, and so off the kerbs.
const KERB_ROOM: f64 = 0.4;

/// The road under a car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The factor on grip.
    pub friction: f64,
    /// The sine of the slope, positive uphill.
    pub slope: f64,
    /// The sine of the banking, positive where the left edge is the higher.
    pub banking: f64,
    /// Rolling resistance as a share of the load.
    pub rolling_resistance: f64,
    /// How sharply the road falls away, 1/m, which takes load off the tyres. See [`Envelope::crest`].
    pub crest: f64,
}

impl Ground {
    /// Level road with full grip.
    pub const FLAT: Ground =
        Ground { friction: 1.0, slope: 0.0, banking: 0.0, rolling_resistance: 0.0, crest: 0.0 };

    fn banking_cosine(&self) -> f64 {
        (1.0 - self.banking * self.banking).sqrt()
    }
}

/// An axle, scaled up as if it carried the whole car.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Axle {
    friction: f64,
    load_sensitivity: f64,
    /// Load over speed squared, 1/m.
    downforce: f64,
    /// The load that it gains from the tyres' forward push.
    transfer: f64,
    /// The side force that takes as much of its grip as a unit of push: braking, and driving.
    shares: [f64; 2],
}

/// The accelerations that a car is capable of. All forces are given over its mass, in m/s².
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    /// The friction law, if the car is a point mass.
    surface: Option<Surface>,
    /// Front and rear. Both are the whole of a point mass.
    axles: [Axle; 2],
    /// The share of the tyres' peak that may be used.
    grip: f64,
    /// The share of their grip that worn-out tyres have lost.
    worn_grip_loss: f64,
    /// From the left wheel to the right one, m, if the car is on four wheels.
    axle_width: Option<f64>,
    gravity: f64,
    /// Air drag over speed squared, 1/m.
    drag: f64,
    rolling_resistance: f64,
    /// W/kg.
    power: f64,
    /// About the most that an engine car's tyres push with on a level straight, over `grip`: at rest,
    /// and the further push over speed squared, 1/m.
    traction: [f64; 2],
    /// The most that the brakes can give.
    brakes: f64,
    top_speed: f64,
    /// The curvature at full lock, less a safety margin, 1/m.
    sharpest_turn: f64,
    /// How fast the steering changes the curvature, less a safety margin, 1/(m s).
    steering: f64,
    size: [f64; 2],
}

impl Envelope {
    /// The envelope of the car that a driver is entered with.
    pub fn of(setup: &Setup) -> Envelope {
        Envelope::new(&setup.car(), setup.surface())
    }

    /// The envelope of a car with a nearly full tank. Only a point mass uses `surface`.
    pub fn new(car: &Car, surface: Surface) -> Envelope {
        let mass = car.mass + PLANNED_FUEL * car.tank;
        let axle = Axle {
            friction: surface.peak(),
            load_sensitivity: 0.0,
            downforce: 0.0,
            transfer: 0.0,
            shares: [1.0; 2],
        };
        let point_mass = Envelope {
            surface: Some(surface),
            axles: [axle; 2],
            grip: surface.friction(PLANNED_SLIP) / surface.peak(),
            worn_grip_loss: car.worn_grip_loss,
            axle_width: (car.chassis == CHASSIS_FOUR_WHEEL)
                .then(|| car.axle_width[0].max(car.axle_width[1])),
            gravity: car.gravity,
            drag: car.drag / mass,
            rolling_resistance: 0.0,
            power: car.power / mass,
            traction: [0.0; 2],
            brakes: f64::INFINITY,
            top_speed: 150.0,
            sharpest_turn: f64::INFINITY,
            steering: f64::INFINITY,
            size: [car.length, car.width],
        };
        match Model::of(car) {
            Model::PointMass => point_mass,
            Model::Engine => point_mass.with_engine(car, mass),
        }
    }

    fn with_engine(self, car: &Car, mass: f64) -> Envelope {
        let wheelbase = car.axle_distance[0] + car.axle_distance[1];
        let brakes = [0, 1].map(|i| car.brake_torque[i] / car.wheel_radius[i] / mass);
        let all_brakes = (brakes[0] + brakes[1]).max(0.1);
        let axle = |i: usize| {
            let weight = car.axle_distance[1 - i] / wheelbase;
            let lengthways = car.axle_grip[i] / car.axle_traction[i] / weight;
            Axle {
                friction: car.axle_grip[i],
                load_sensitivity: car.load_sensitivity[i],
                downforce: car.downforce[i] / mass / weight,
                transfer: [-1.0, 1.0][i] * car.centre_of_gravity_height / wheelbase / weight,
                shares: [brakes[i] / all_brakes / BRAKING, car.drive_share[i]]
                    .map(|s| s * lengthways),
            }
        };
        let top_gear = car.gear_ratios[(car.gear_count as usize).max(1) - 1];
        let radius = car.wheel_radius[0].max(car.wheel_radius[1]);
        let envelope = Envelope {
            surface: None,
            axles: [axle(0), axle(1)],
            grip: ENGINE_CAR_GRIP,
            rolling_resistance: car.rolling_resistance,
            power: self.power * POWER_THROUGH_GEARS,
            brakes: all_brakes * 0.95,
            steering: 0.4 * car.steer_rate / wheelbase,
            sharpest_turn: 0.8 * car.steer_lock / wheelbase,
            top_speed: (car.max_rpm / 60.0 * TAU / top_gear * radius).clamp(5.0, self.top_speed),
            ..self
        };
        let squares = [15.0 * 15.0, 40.0 * 40.0];
        let [slow, fast] = squares
            .map(|square| envelope.spare_grip(&Ground::FLAT, square, 0.0, true) / ENGINE_CAR_GRIP);
        let rate = ((fast - slow) / (squares[1] - squares[0])).max(0.0);
        Envelope { traction: [slow - rate * squares[0], rate], ..envelope }
    }

    /// The same with only a `share` of the grip, for a driver who wants a safety margin.
    pub fn with_grip(&self, share: f64) -> Envelope {
        Envelope { grip: self.grip * share.clamp(0.05, 1.0), ..self.clone() }
    }

    /// The share of their grip that the car's tyres have left, for [`Envelope::with_grip`].
    #[inline]
    pub fn grip_left(&self, now: &Situation) -> f64 {
        if self.worn_grip_loss > 0.0 { 1.0 - self.worn_grip_loss * worst_wear(now) } else { 1.0 }
    }

    /// The same with a `share` of the power.
    pub(crate) fn with_power(&self, share: f64) -> Envelope {
        Envelope { power: self.power * share, ..self.clone() }
    }

    /// The length and the width of the body, m.
    pub fn size(&self) -> [f64; 2] {
        self.size
    }

    /// Whether the car is a point mass, which feels neither slope nor banking.
    #[inline(always)]
    pub fn is_point_mass(&self) -> bool {
        self.surface.is_some()
    }

    /// How far inside the edges a line must keep for the car to stay on the road, m.
    pub fn least_margin(&self) -> f64 {
        if self.is_point_mass() { 0.04 } else { 0.75 + KERB_ROOM * self.axle_width.unwrap_or(0.0) }
    }

    /// The [`Ground::crest`] of a place. `edges` gives the heights of the road's two edges, m, at a
    /// distance ahead of it. Only a car on four wheels feels a crest; for any other it is 0.
    pub fn crest(&self, edges: impl Fn(f64) -> [f64; 2]) -> f64 {
        if self.axle_width.is_none() {
            return 0.0;
        }
        let [before, here, after] = [-CREST_REACH, 0.0, CREST_REACH].map(edges);
        let [one, other] = [0, 1].map(|edge| 2.0 * here[edge] - before[edge] - after[edge]);
        // No line runs on the very edge.
        let rise = 0.85 * one.max(other) + 0.15 * one.min(other);
        CREST_MARGIN * rise.max(0.0) / (CREST_REACH * CREST_REACH)
    }

    /// 1 if a banked turn presses the car on the road. On four wheels it does not, as in TORCS: 0.
    #[inline(always)]
    fn banking_load(&self) -> f64 {
        f64::from(self.axle_width.is_none())
    }

    /// A speed that the car never exceeds, m/s.
    pub fn top_speed(&self) -> f64 {
        self.top_speed
    }

    pub(super) fn sharpest_turn(&self) -> f64 {
        self.sharpest_turn
    }

    /// What the air takes from the car's acceleration at a speed, m/s².
    pub fn drag(&self, speed: f64) -> f64 {
        self.drag * speed * speed
    }

    /// The highest speed at which the tyres hold a curvature, m/s.
    #[inline]
    pub fn corner_speed(&self, ground: &Ground, curvature: f64) -> f64 {
        self.corner_speeds([(ground, curvature)])[0]
    }

    /// The same for several places. Four take hardly longer than one.
    #[inline(always)]
    pub fn corner_speeds<const N: usize>(&self, places: [(&Ground, f64); N]) -> [f64; N] {
        let mut squares = [self.top_speed * self.top_speed; N];
        if self.is_point_mass() {
            for (square, (ground, curvature)) in squares.iter_mut().zip(places) {
                *square = (self.hold(ground) / curvature.abs().at_least(1e-9)).at_most(*square);
            }
        } else {
            squares = self.squares_that_axles_hold(places);
        }
        for square in &mut squares {
            *square = (*square * agility(*square * agility(*square))).sqrt();
        }
        squares
    }

    /// The most acceleration that the tyre of a point mass gives at speed, m/s².
    #[inline(always)]
    fn hold(&self, ground: &Ground) -> f64 {
        self.axles[0].friction * self.grip * self.gravity * ground.friction
    }

    /// The squares of the highest speeds at which both axles hold some curvatures.
    #[inline(always)]
    fn squares_that_axles_hold<const N: usize>(&self, places: [(&Ground, f64); N]) -> [f64; N] {
        let bend: [f64; N] = from_fn(|i| places[i].1.abs());
        let banking: [f64; N] = from_fn(|i| places[i].0.banking);
        let adverse: [f64; N] = from_fn(|i| banking[i].negated_if(places[i].1 < 0.0));
        let crest: [f64; N] = from_fn(|i| places[i].0.crest);
        let grip: [f64; N] = from_fn(|i| places[i].0.friction * self.grip);
        let mut squares = [self.top_speed * self.top_speed; N];
        for i in 0..N {
            let cos = (1.0 - banking[i] * banking[i]).sqrt();
            let lift = crest[i] + self.banking_load() * bend[i] * adverse[i];
            for axle in &self.axles {
                // Load and side force are both linear in the square of the speed, and friction is
                // linear in the load. So the limit is the root of a quadratic.
                let (load_rate, friction) = (axle.downforce - lift, axle.friction * grip[i]);
                let fade = friction * axle.load_sensitivity;
                let at_rest = friction + fade * (1.0 - cos);
                let spare = self.gravity * (at_rest * cos - adverse[i]).at_least(0.02);
                let need = bend[i] * cos - load_rate * (at_rest - fade * cos);
                let growth = 4.0 / self.gravity * fade * load_rate * load_rate;
                let root = (need * need + growth * spare).at_least(0.0).sqrt();
                squares[i] = (2.0 * spare / (need + root).at_least(1e-9)).at_most(squares[i]);
            }
        }
        squares
    }

    /// The hardest that the car can slow while it holds a curvature, m/s², positive.
    #[inline(always)]
    pub fn braking(&self, ground: &Ground, speed: f64, curvature: f64) -> f64 {
        let tyres = self.spare_grip(ground, speed * speed, curvature, false).at_most(self.brakes);
        tyres + self.resistance(ground, speed * speed)
    }

    /// The hardest that it can speed up while it holds a curvature, m/s²; negative if drag wins.
    /// The power that a point mass loses to slip is left out.
    #[inline(always)]
    pub fn acceleration(&self, ground: &Ground, speed: f64, curvature: f64) -> f64 {
        let tyres = self.spare_grip(ground, speed * speed, curvature, true);
        tyres.at_most(self.power / speed.at_least(1.0)) - self.resistance(ground, speed * speed)
    }

    /// The same on a straight. For an engine car it is only an estimate, but a much quicker one.
    #[inline(always)]
    pub(super) fn acceleration_on_straight(&self, ground: &Ground, speed: f64) -> f64 {
        match self.is_point_mass() {
            true => self.acceleration(ground, speed, 0.0),
            false => self.rough_acceleration(ground, speed, 0.0),
        }
    }

    /// About how hard an engine car can speed up while a turn takes a share of its grip, m/s².
    #[inline(always)]
    pub(super) fn rough_acceleration(&self, ground: &Ground, speed: f64, used: f64) -> f64 {
        let (square, spare) = (speed * speed, (1.0 - used * used).at_least(0.0).sqrt());
        let tyres = (self.traction[0] + self.traction[1] * square) * (self.grip * ground.friction);
        (tyres * spare).at_most(self.power / speed.at_least(1.0)) - self.resistance(ground, square)
    }

    /// The push along the path that the tyres have left in a turn.
    #[inline(always)]
    fn spare_grip(&self, ground: &Ground, square: f64, curvature: f64, driving: bool) -> f64 {
        if !self.is_point_mass() {
            return self.spare_grip_of_axles(ground, square, curvature, driving);
        }
        let (hold, side) = (self.hold(ground) * agility(square), square * curvature);
        (hold * hold - side * side).at_least(0.0).sqrt()
    }

    #[inline]
    fn spare_grip_of_axles(
        &self,
        ground: &Ground,
        square: f64,
        curvature: f64,
        driving: bool,
    ) -> f64 {
        let (load, side) = self.load_and_side(ground, square * curvature);
        let agility = agility(square);
        let of_axle = |axle: &Axle| {
            let load = (load + (axle.downforce - ground.crest) * square).at_least(0.0);
            let friction = self.friction(axle, ground.friction, load) * agility;
            let hold = friction * load;
            let gain = friction * axle.transfer;
            let gain = if driving { gain } else { -gain };
            // The least positive root of (share push)² + side² = (hold + gain push)².
            let share = match self.axle_width {
                Some(_) => Envelope::four_wheel_share(axle, driving, side, hold),
                None => axle.shares[usize::from(driving)],
            };
            let spare = hold * hold - side * side;
            let root = (share * share * spare + gain * gain * side * side).sqrt();
            if spare > 0.0 { spare / (root - hold * gain).at_least(1e-9) } else { 0.0 }
        };
        of_axle(&self.axles[0]).at_most(of_axle(&self.axles[1]))
    }

    /// On four wheels, the side force that takes as much of an axle's grip as a unit of push, while it
    /// gives `side` of the `hold` that it has.
    #[inline(always)]
    fn four_wheel_share<N: Number>(axle: &Axle, driving: bool, side: N, hold: N) -> N {
        let share = if driving { axle.shares[1] } else { axle.shares[0] };
        let locking = if driving { 0.0 } else { INNER_WHEEL_LOCKING };
        let turning = side.squared() * (side.squared() + hold.squared() + 1e-9).inverse();
        turning * (locking * share) + share
    }

    /// The friction coefficient that may be used of an axle under a load, given the `road`'s factor.
    #[inline(always)]
    fn friction<N: Number>(&self, axle: &Axle, road: f64, load: N) -> N {
        let kept = load * (-axle.load_sensitivity / self.gravity) + (1.0 + axle.load_sensitivity);
        let kept = kept.map_straight(kept.value().at_least(0.5), f64::from(kept.value() > 0.5));
        kept * (axle.friction * road * self.grip)
    }

    /// What presses the car on the road, without downforce, and what its tyres must give sideways.
    #[inline(always)]
    fn load_and_side<N: Number>(&self, ground: &Ground, lateral: N) -> (N, N) {
        let (sin, cos) = (ground.banking, ground.banking_cosine());
        (
            lateral * (-sin * self.banking_load()) + self.gravity * cos,
            lateral * cos + self.gravity * sin,
        )
    }

    #[inline(always)]
    fn resistance<N: Number>(&self, ground: &Ground, speed_squared: N) -> N {
        let rolling = self.rolling_resistance + ground.rolling_resistance;
        speed_squared * self.drag + self.gravity * (ground.slope + rolling)
    }
}

/// The share of its grip that a car can use at a speed. In a hairpin its nose must swing far for
/// each change of force, and cannot swing fast enough to work at the limit.
#[inline(always)]
fn agility<N: Number>(speed_squared: N) -> N {
    const HAIRPIN: f64 = 22.0 * 22.0;
    (speed_squared.squared() + HAIRPIN).inverse() * (-0.2 * HAIRPIN) + 1.0
}
