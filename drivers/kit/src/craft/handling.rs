//! From the accelerations that a driver wants to the controls of either car model.

use super::Demand;
use super::pedals::Pedals;
use crate::line::Tread;
use crate::model::Model;
use race_api::math::{atan2, hypot, sin_cos};
use race_api::tyre::Surface;
use race_api::{Car, Controls, Setup, Situation};

/// The slip with which a point mass crawls on the road, m/s.
const ROAD_CRAWL_SLIP: f64 = 0.8;
/// The same off the road.
const GRASS_CRAWL_SLIP: f64 = 2.5;

/// Operates a car's controls. It asks no more of the tyres than they have, and steering comes before
/// driving.
#[derive(Clone, Debug)]
pub struct Handling(Controller);

#[derive(Clone, Debug)]
enum Controller {
    PointMass(Box<Tread>),
    Engine(Box<Pedals>),
}

impl Handling {
    /// For the car that a driver is entered with.
    pub fn of(setup: &Setup) -> Handling {
        Handling::new(&setup.car(), setup.surface(), setup.tick_length)
    }

    /// For a car that is driven every `tick` seconds. Only a point mass uses `surface`.
    ///
    /// # Panics
    /// If the car is of a model that this version of the toolbox does not know.
    pub fn new(car: &Car, surface: Surface, tick: f64) -> Handling {
        Handling(match Model::of(car) {
            Model::Engine => Controller::Engine(Box::new(Pedals::new(car, tick))),
            Model::PointMass => Controller::PointMass(Box::new(Tread::new(car, surface, tick))),
        })
    }

    /// The controls that come closest to a demand, with `power` times the engine's own power.
    pub fn controls(&mut self, now: &Situation, demand: Demand, power: f64) -> Controls {
        match &mut self.0 {
            Controller::PointMass(tread) => tread.controls(now, demand, power),
            Controller::Engine(pedals) => pedals.controls(now, demand, power),
        }
    }

    /// The controls for manoeuvring at a low `speed`, m/s, that turn the nose towards a direction
    /// `turn` rad to its left. A negative speed is reverse.
    pub(crate) fn crawl(&mut self, now: &Situation, speed: f64, turn: f64) -> Controls {
        match &mut self.0 {
            Controller::PointMass(_) => crawl(now, speed, turn),
            Controller::Engine(pedals) => pedals.crawl(now, speed, turn),
        }
    }
}

/// A point mass faces the way that it moves, so it slips its tread towards the velocity it wants.
fn crawl(now: &Situation, speed: f64, turn: f64) -> Controls {
    let (sin, cos) = sin_cos(turn + now.alpha);
    let off_road = now.to_left.min(now.to_right) < 0.0;
    // The grass takes more than half of its grip.
    let push = if off_road && speed * cos > 0.0 { 0.5 } else { 0.0 };
    let slip = [0.3 * (speed * cos - now.speed) + push, 0.3 * speed * sin];
    let most = if off_road { GRASS_CRAWL_SLIP } else { ROAD_CRAWL_SLIP };
    let scale = most / hypot(slip[0], slip[1]).max(most);
    let [along, across] = [now.speed + slip[0] * scale, slip[1] * scale];
    let way = if along < 0.0 { -1.0 } else { 1.0 };
    Controls::point_mass(atan2(way * across, way * along), way * hypot(along, across))
}
