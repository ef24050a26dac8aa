//! The virtual yoke: a stack of layers, each of which adjusts the steering and the throttle that the
//! one before passes down.
//!
//! A [`YokeDriver`] follows the racing line, and then asks its layers: [`Avoidance`] and a
//! [`Personality`] in the stock characters, and any of your own.
//!
//! ```no_run
//! # fn example(setup: &race_api::Setup, view: &race_api::View) -> race_api::Controls {
//! use race_kit::craft::yoke::{Avoidance, Scene, Yoke, YokeDriver, YokeLayer};
//!
//! /// Takes the first lap gently.
//! struct ColdTyres;
//!
//! impl YokeLayer for ColdTyres {
//!     fn adjust(&mut self, scene: &Scene, yoke: &mut Yoke) {
//!         if scene.view.laps_done < 1 {
//!             yoke.limit_throttle(0.3);
//!         }
//!     }
//! }
//!
//! let mut driver = YokeDriver::new(setup, 1.02).with(Avoidance::of(setup)).with(ColdTyres);
//! driver.drive(view)
//! # }
//! ```

mod avoidance;
mod following;
mod moves;
mod personality;
mod traits;

pub use avoidance::Avoidance;
pub use personality::Personality;
pub use traits::Traits;

use super::{Basics, Demand, Traffic};
use crate::line::{Line, Point, sketch};
use following::LineFollowing;
use race_api::math::Real;
use race_api::{Controls, Setup, View, abi};

/// What a driver that uses a [`YokeDriver`] should declare.
pub const FLAGS: u32 =
    abi::DRIVES_POINT_MASS | abi::DRIVES_ENGINE_CAR | abi::SHARES_LIBRARY | abi::WATCHES_FIELD;

/// A stock character asks its layers at most this often, s, and only works the controls in between.
/// That is every tick of a point mass, and every third of an engine car.
const CHARACTER_INTERVAL: f64 = 0.05;

/// The signals that pass down the stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Yoke {
    /// From -1, all of the tyres' grip to the right, to 1, all of it to the left.
    pub steer: f64,
    /// From -1, braking with all of the tyres' grip, to 1, driving with it.
    pub throttle: f64,
    /// Whether to spend boost.
    pub boost: bool,
    /// One of the ABI's `GESTURE_` values.
    pub gesture: u32,
    /// Where the steering is taking the car, m to the left of where it is.
    aim: f64,
    /// The least and the greatest aim that is safe, m.
    room: [f64; 2],
    /// The steering for a metre of aim, and the least and the greatest aim that counts, m.
    gain: f64,
    reach: [f64; 2],
    /// The acceleration that 1 stands for, m/s².
    grip: f64,
    /// Whether the first layer should find its own way among the other cars from the next tick on.
    navigate: bool,
    /// Whether it should use the grip that the line keeps in hand.
    attack: bool,
    /// Whether a slower car is costing it time, so that it should look for a way past more often.
    held_up: bool,
}

impl Yoke {
    /// Where the steering is taking the car, m to the left of where it is.
    pub fn aim(&self) -> f64 {
        self.aim
    }

    /// Changes the steering so that it takes the car `aim` metres to the left, or as far as earlier
    /// layers have left room.
    pub fn steer_for(&mut self, aim: f64) {
        let within = |aim: f64, [least, most]: [f64; 2]| aim.at_least(least).at_most(most);
        let aim = within(aim, self.room);
        self.steer += self.gain * (within(aim, self.reach) - within(self.aim, self.reach));
        self.aim = aim;
    }

    /// Keeps this layer's aim and all later ones' between two values, m, as far as there is room.
    pub fn confine(&mut self, [right, left]: [f64; 2]) {
        let [least, most] = self.room;
        self.room = [right.min(left), left.max(right)].map(|limit| limit.clamp(least, most));
        self.steer_for(self.aim);
    }

    /// Lowers the throttle to at most `throttle`.
    pub fn limit_throttle(&mut self, throttle: f64) {
        self.throttle = self.throttle.min(throttle);
    }

    /// Lowers the throttle to what gives an acceleration, m/s², but brakes little harder than the
    /// steering leaves grip for.
    pub fn limit_acceleration(&mut self, acceleration: f64) {
        let spare = (1.0 - self.steer * self.steer).max(0.16).sqrt();
        self.limit_throttle((acceleration / self.grip).max(-spare));
    }
}

/// What the layers know in a tick.
pub struct Scene<'a> {
    /// What the driver sees.
    pub view: &'a View<'a>,
    /// The cars around.
    pub traffic: &'a Traffic,
    /// The racing line.
    pub line: &'a Line,
    /// The point of it that the car is level with.
    pub point: Point,
    /// How hard the car could slow if it went straight, m/s².
    pub braking: f64,
    /// The side to keep to for a pit stop: 1 left, -1 right, or 0.
    pub pit_side: f64,
    following: &'a LineFollowing,
    /// Whether the first layer has already kept clear of cars and obstacles.
    navigating: bool,
}

impl Scene<'_> {
    /// The offset from the centre line, m, that the car will have `ahead` metres on if it carries on
    /// as it is, with an aim of 0.
    pub fn offset_at(&self, ahead: f64) -> f64 {
        self.following.offset_at(self.view.distance + ahead)
    }
}

/// A layer of the stack.
pub trait YokeLayer: Send {
    /// Adjusts what the layer before has passed down. It is called in every tick.
    fn adjust(&mut self, scene: &Scene, yoke: &mut Yoke);

    /// Draws again, in a tick in which a stock character does not ask its layers.
    #[doc(hidden)]
    fn redraw(&self, _view: &View, _line: &Line) {}
}

/// Drives either car model by a stack of layers, of which the first follows the racing line.
pub struct YokeDriver {
    following: LineFollowing,
    layers: Vec<Box<dyn YokeLayer>>,
    traffic: Traffic,
    basics: Basics,
    boost_gain: f64,
    drawn: bool,
    /// The length of a tick, s, and the ticks from one pass down the stack to the next.
    tick_length: f64,
    interval: u64,
    /// What the latest pass gave, and the point of the line that the car was then level with.
    latest: Option<(Yoke, Point)>,
}

impl YokeDriver {
    /// A driver that only follows the line, at `pace` times its speed. The line leaves some grip unused,
    /// so a pace of up to 1.03 is safe.
    pub fn new(setup: &Setup, pace: f64) -> YokeDriver {
        let track = setup.track();
        let (following, mut basics) = (LineFollowing::new(setup, &track, pace), Basics::of(setup));
        basics.pits.expect(following.way().line());
        YokeDriver {
            following,
            layers: Vec::new(),
            traffic: Traffic::new(&setup.car(), track.length),
            basics,
            boost_gain: setup.boost_gain,
            drawn: false,
            tick_length: setup.tick_length,
            interval: 1,
            latest: None,
        }
    }

    /// The whole stack of a stock character, which declares [`Traits::parameters`]. In an engine car
    /// it runs in every third tick, unless a layer is added.
    pub fn character(setup: &Setup) -> YokeDriver {
        let traits = Traits::of(setup);
        let personality = Personality::new(setup, traits);
        let driver =
            YokeDriver::new(setup, traits.pace).with(Avoidance::of(setup)).with(personality);
        YokeDriver { interval: (CHARACTER_INTERVAL / setup.tick_length).ceil() as u64, ..driver }
    }

    /// Adds a layer below the others.
    pub fn with(mut self, layer: impl YokeLayer + 'static) -> YokeDriver {
        self.layers.push(Box::new(layer));
        YokeDriver { interval: 1, ..self }
    }

    /// The controls for this tick.
    pub fn drive(&mut self, view: &View) -> Controls {
        let kept = self.latest.filter(|_| !view.tick.is_multiple_of(self.interval));
        let (yoke, point) = kept.unwrap_or_else(|| self.ask_layers(view));
        self.draw(view, &point, &yoke, kept.is_some());

        let boosting = yoke.boost && view.boost > 0.06;
        self.basics.power = if boosting { 1.0 + self.boost_gain } else { 1.0 };
        let [forward, lateral] =
            [yoke.throttle, yoke.steer].map(|x| x.clamp(-1.0, 1.0) * yoke.grip);
        let demand = Demand { forward, lateral, friction: point.ground.friction };
        Controls {
            boost: boosting.into(),
            gesture: yoke.gesture,
            ..self.basics.controls(view, demand)
        }
    }

    fn ask_layers(&mut self, view: &View) -> (Yoke, Point) {
        let interval = self.interval as f64 * self.tick_length;
        self.traffic.look(view);
        let (mut yoke, point) = self.following.steer(view, interval);
        let way = self.following.way();
        let scene = Scene {
            view,
            traffic: &self.traffic,
            line: way.line(),
            point,
            braking: way.envelope().braking(&point.ground, view.speed, 0.0).max(1.0),
            pit_side: self.basics.pits.side(view),
            following: &self.following,
            navigating: self.following.is_navigating(),
        };
        self.layers.iter_mut().for_each(|layer| layer.adjust(&scene, &mut yoke));
        self.following.note(&yoke, interval);
        *self.latest.insert((yoke, point))
    }

    /// Draws on the layers `line`, `target` and `feathers`, if somebody is watching. `is_kept` tells
    /// that the yoke is from an earlier tick.
    fn draw(&mut self, view: &View, point: &Point, yoke: &Yoke, is_kept: bool) {
        let Some(layer) = view.host().layer("target", 0) else { return };
        let way = self.following.way();
        if is_kept && !self.following.is_navigating() {
            self.layers.iter().for_each(|layer| layer.redraw(view, way.line()));
        }
        if !std::mem::replace(&mut self.drawn, true) {
            sketch::line(way.line(), view.host());
        }
        let ahead = way.line().at(point.along + 5.0 + 0.7 * view.speed);
        let target =
            ahead.beside(self.following.offset_at(ahead.distance) + yoke.aim - ahead.offset);
        layer.line([view.x, view.y], target);
        layer.circle(target, 1.0);
        layer.plot("steer", yoke.steer);
        layer.plot("throttle", yoke.throttle);
        sketch::feathers(view, way.envelope(), &point.ground, view.host());
    }
}
