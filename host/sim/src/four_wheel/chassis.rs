//! A car on four wheels: what never changes about it, its state, and putting it on the ground.

use super::air::{Airflow, DAMAGE_DRAG, Shape};
use super::body::{Body, Inertia, limited, to_car, to_world};
use super::contact::Contacts;
use super::footing::Footing;
use super::power_train::{Orders, PowerTrain};
use super::steering::Steering;
use super::step::Work;
use super::suspension::{Suspension, Travel};
use super::tyres::Tyres;
use super::{ChassisSpec, WHEELS};
use crate::engine_car::{EngineCar, GRAVITY};
use crate::lanes::Column;
use crate::plane::moved;
use crate::{Skill, Track};
use race_api::Controls;
use std::array::from_fn;
use std::sync::Arc;

/// What never changes about a car, in the form that the step needs.
#[derive(Debug)]
#[repr(C, align(32))]
pub(super) struct Design {
    pub suspension: Suspension,
    pub tyres: Tyres,
    /// Where each wheel is from the centre of gravity, m: forward, and to the left.
    pub places: [Column; 2],
    /// The same for the corners that meet barriers.
    pub corners: [Column; 2],
    /// What each metre of the ground's height at each wheel adds to its fall forward and to the left.
    pub slopes: [Column; 2],
    pub roll_lever: Column,
    /// The tyres' own, beside the road's, as a share of the load. TORCS's have none.
    pub rolling_resistance: Column,
    /// At full pedal, N m.
    pub brake_torque: Column,
    /// Without fuel.
    pub inertia: Inertia,
    pub shape: Shape,
    /// Without fuel, kg.
    pub mass: f64,
    /// The height of the centre of gravity above the floor, m.
    pub above_floor: f64,
    pub car: Arc<EngineCar>,
    pub spec: ChassisSpec,
}

/// The state of each wheel.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub(super) struct Wheels {
    pub travel: Travel,
    /// rad/s.
    pub spin: Column,
    /// The latest step's spin, and its force along and across the wheel, before smoothing.
    pub raw_spin: Column,
    pub raw_force: [Column; 2],
    /// N.
    pub load: Column,
    pub slip: Column,
    /// The factor on the tyre's grip.
    pub grip: Column,
    /// From 0 to 1.
    pub wear: Column,
    /// For this tick, N m.
    pub brake_torque: Column,
}

/// What the race does to a car for a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conditions {
    /// The factor on the body's drag from slipstreams.
    pub draft: f64,
    /// The factor on the engine's torque, above 1 with boost.
    pub power: f64,
    /// The factor on the damage that it takes.
    pub fragility: f64,
    /// Whether damage adds drag.
    pub feels_damage: bool,
    /// What a tyre's wear grows by for the work of its sliding, 1/J.
    pub wear_per_joule: f64,
}

/// A car on four wheels, in motion.
#[derive(Clone, Debug)]
pub(crate) struct Chassis {
    pub body: Body,
    /// On board, kg.
    pub fuel: f64,
    /// Whole points.
    pub damage: f64,
    pub conditions: Conditions,
    pub contacts: Contacts,
    pub(super) design: Arc<Design>,
    pub(super) wheels: Wheels,
    pub(super) footing: Footing,
    pub(super) steering: Steering,
    pub(super) train: PowerTrain,
    /// For this tick, with the fuel on board as it begins.
    pub(super) inertia: Inertia,
    /// The same, N.
    pub(super) weight: f64,
    /// For this tick.
    pub(super) airflow: Airflow,
    pub(super) work: Work,
    /// The sum of the gaps between the floor and the ground at the wheels in the latest step, m.
    pub(super) gaps: f64,
}

impl Design {
    fn new(car: &Arc<EngineCar>, skill: Skill) -> Design {
        let spec = ChassisSpec::of(car);
        let (wheels, [front_width, rear_width]) = (spec.wheels(), spec.axle_widths());
        // 1 at the front and on the left, and -1 at the rear and on the right.
        let (ends, hands) = ([1.0, 1.0, -1.0, -1.0], [-1.0, 1.0, -1.0, 1.0]);
        Design {
            suspension: Suspension::new(car, &spec),
            tyres: Tyres::new(car, &spec, skill),
            places: [
                from_fn(|wheel| ends[wheel] * car.axles()[wheel / 2].distance),
                wheels.map(|wheel| wheel.offset),
            ],
            corners: [
                ends.map(|end| end * car.body.length / 2.0),
                hands.map(|hand| hand * car.body.width / 2.0),
            ],
            slopes: [
                ends.map(|end| -end / (2.0 * car.wheelbase())),
                hands.map(|hand| -hand / (front_width + rear_width)),
            ],
            roll_lever: from_fn(|wheel| spec.axles()[wheel / 2].roll_lever),
            rolling_resistance: from_fn(|wheel| car.axles()[wheel / 2].rolling_resistance),
            brake_torque: from_fn(|wheel| {
                car.brake_torque()[wheel / 2] * wheels[wheel].brake_share
            }),
            shape: Shape::new(car),
            inertia: Inertia::new(
                car.mass(),
                [spec.roll_inertia, spec.pitch_inertia, car.body.yaw_inertia],
                car.wheelbase(),
            ),
            mass: car.mass(),
            above_floor: spec.centre_above_floor(car),
            car: Arc::clone(car),
            spec,
        }
    }
}

impl Chassis {
    /// The car in neutral, at idle. It must have passed [`check`](super::check), and must be
    /// [seated](Chassis::seat) before its first step.
    pub fn new(car: &Arc<EngineCar>, skill: Skill, seed: u64) -> Chassis {
        Chassis::of_design(Arc::new(Design::new(car, skill)), seed)
    }

    /// A new one of the same kind, which is quicker to make.
    pub fn another(&self, seed: u64) -> Chassis {
        Chassis::of_design(Arc::clone(&self.design), seed)
    }

    fn of_design(design: Arc<Design>, seed: u64) -> Chassis {
        Chassis {
            body: Body::default(),
            fuel: 0.0,
            damage: 0.0,
            conditions: Conditions::default(),
            contacts: Contacts::default(),
            wheels: Wheels { grip: [1.0; WHEELS], ..Wheels::default() },
            footing: Footing::default(),
            steering: Steering::new(&design.car, &design.spec),
            train: PowerTrain::new(&design.car, &design.spec, seed),
            inertia: design.inertia,
            weight: design.mass * GRAVITY,
            airflow: Airflow::default(),
            work: Work::default(),
            gaps: 0.0,
            design,
        }
    }

    /// The drag that makes its slipstream, N/(m/s)².
    #[inline]
    pub fn wake_size(&self) -> f64 {
        self.design.shape.wake_size
    }

    /// Matches the wheels, the gear and the engine to a car that the host moves straight ahead, m/s.
    pub fn match_speed(&mut self, speed: f64) {
        self.train.match_speed(&self.design.car, speed);
        self.wheels.spin = self.design.tyres.radius.map(|radius| speed / radius);
        (self.wheels.raw_spin, self.wheels.raw_force) = (self.wheels.spin, [[0.0; WHEELS]; 2]);
        (self.wheels.slip, self.body.yaw_rate) = ([0.0; WHEELS], 0.0);
        self.steering.turn_to(0.0);
    }

    /// Has the wheels looked for afresh from the `cell` of the ground that the centre is in.
    pub fn find_footing(&mut self, cell: usize) {
        self.footing.restart_from(cell);
    }

    /// Settles the car on its springs where its body is, which is in this `cell` of the ground.
    pub fn seat(&mut self, track: &Track, cell: usize) {
        let (design, ground, body) = (&*self.design, track.ground(), &mut self.body);
        let loads = design.spec.static_loads(&design.car);
        let gaps = design.suspension.settled_gaps(loads.map(|load| load * self.fuel / design.mass));
        let floor: Column = from_fn(|wheel| {
            let arm = to_world(body.nose, design.places.map(|column| column[wheel]));
            gaps[wheel] + ground.height(ground.locate(cell, moved(body.position, arm, 1.0)))
        });
        let weighted = |weights: Column| (0..WHEELS).map(|at| floor[at] * weights[at]).sum::<f64>();
        // The series of the arc sine.
        let angle = |sin: f64| limited(sin + sin * sin * sin / 6.0, 1.0);
        let [fall_forward, fall_left] = design.slopes.map(weighted);
        let z = design.above_floor + weighted(loads) / (design.mass * GRAVITY);
        body.rest_at(z, angle(-fall_left), angle(fall_forward));
        body.own_velocity = to_car(body.nose, body.velocity);
        let [x, y, z] = ground.normal(ground.locate(cell, body.position));
        body.climb = -(x * body.velocity[0] + y * body.velocity[1]) / z;
        (body.last_position, body.last_nose) = (body.position, body.nose);
        self.wheels.travel = design.suspension.standing(gaps);
        self.wheels.load = loads.map(|load| load * (1.0 + self.fuel / design.mass));
        self.gaps = gaps.iter().sum();
        self.find_footing(cell);
    }

    /// The mean speed of the tread at the front and at the rear, m/s.
    #[inline]
    pub(super) fn axle_treads(&self) -> [f64; 2] {
        let tread = |wheel: usize| self.wheels.spin[wheel] * self.design.tyres.radius[wheel];
        [(tread(0) + tread(1)) / 2.0, (tread(2) + tread(3)) / 2.0]
    }

    /// Takes the controls for a tick, once the `conditions` are set. They must be finite and within
    /// their ranges.
    #[inline(always)]
    pub fn begin_tick(&mut self, controls: &Controls) {
        self.body.normalise();
        let (Conditions { draft, feels_damage, .. }, mass) =
            (self.conditions, self.design.mass + self.fuel);
        (self.inertia, self.weight) = (self.design.inertia.with_mass(mass), mass * GRAVITY);
        let damaged = if feels_damage { 1.0 + self.damage * DAMAGE_DRAG } else { 1.0 };
        self.airflow = self.design.shape.airflow(&self.body, draft, damaged);
        self.steering.aim(controls.steer);
        self.wheels.brake_torque = self.design.brake_torque.map(|torque| torque * controls.brake);
        let orders = Orders {
            car: &self.design.car,
            controls,
            power: self.conditions.power,
            road_speed: self.body.own_velocity[0],
            tread: self.axle_treads(),
        };
        self.train.begin_tick(&orders);
    }

    /// A step before the start: the steering and the engine move, but neither the body nor the wheels.
    #[inline(never)]
    pub fn frozen_step(&mut self) {
        self.steering.step();
        self.train.idle_step(&self.design.car, &mut self.fuel);
    }
}
