//! The four-wheel car's part in a tick. The race keeps its position, velocity, fuel and damage, and
//! hands them to its chassis for the steps of each tick. Cars meet each other within those steps.

use super::Race;
use super::car::{Car, Presence};
use super::collide::MIN_CONTACT_SPEED;
use super::model_state::ModelState;
use super::motion::{Tick, follow_host, show_dashboard};
use crate::block::Block;
use crate::four_wheel::{
    Chassis, Conditions, Readings, STEP, Wake, collide, damage_factor, step_together,
};
use crate::lanes::{Job, LANES, Plain, Vectors, Width};
use crate::model::limit_pedals;
use crate::pit_stop::Steering;
use crate::plane::{between, dot, length};
use crate::traffic::{RingEntry, TrafficRing};
use crate::{CarSpec, Event, RaceSpec, Stage, Track};
use race_api::math::{Real, atan2, sin_cos};
use race_api::{Cockpit, Controls, Situation};
use std::sync::Arc;

/// Cars further apart than this along the lap feel no slipstream worth counting, m.
const WAKE_REACH: f64 = 250.0;
/// Nor do they touch if they are further apart than this, even where the track crosses itself, m.
const CONTACT_REACH: f64 = 100.0;
/// More than the longest tick, s.
const TICK_BOUND: f64 = 0.025;
/// Allows for what hits in a tick add to the distance that two cars close in it, m.
const CONTACT_MARGIN: f64 = 1.0;

/// Who moves a car in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mover {
    Nobody,
    /// Its driver, in the countdown.
    Frozen,
    Driver,
    /// The host, without its tyres or its engine. Other cars can hit it while it is on the road.
    Host {
        is_solid: bool,
    },
}

/// One car in a race.
#[derive(Clone, Debug)]
struct FourWheeler {
    chassis: Chassis,
    /// How far its box reaches from its centre, m.
    radius: f64,
    /// The host's own controls for this tick, which replace the driver's.
    host_steering: Option<Steering>,
    mover: Mover,
    steps: u32,
    /// The same if its driver moves it, and otherwise 0.
    driven_steps: u32,
    /// Whether it stands on its springs. If not, it is put there when it is next observed.
    is_seated: bool,
    /// The route that its wheels were looked for on.
    route: u32,
    /// The latest tick's acceleration, m/s²: towards the nose, and to the left.
    acceleration: [f64; 2],
}

/// Two cars that may touch in this tick, the lower index first.
#[derive(Clone, Copy, Debug)]
struct Pair {
    cars: [usize; 2],
    /// The square of the distance beyond which they cannot overlap, m².
    reach_squared: f64,
    /// The greatest speed at which they have met in it, m/s.
    closing: f64,
}

impl Pair {
    /// Two of the `cars`, if they can close the `distance` between them in a tick, m.
    fn if_near(cars: &[FourWheeler], a: &RingEntry, b: &RingEntry, distance: f64) -> Option<Pair> {
        let pair = [a.seen.car.min(b.seen.car), a.seen.car.max(b.seen.car)].map(|car| car as usize);
        let reach = cars[pair[0]].radius + cars[pair[1]].radius;
        let closing = TICK_BOUND * length(between(a.velocity, b.velocity));
        (distance < reach + closing + CONTACT_MARGIN).then_some(Pair {
            cars: pair,
            reach_squared: reach * reach,
            closing: 0.0,
        })
    }
}

/// The four-wheel cars of a race.
#[derive(Clone, Debug)]
pub(super) struct FourWheels {
    cars: Vec<FourWheeler>,
    track: Arc<Track>,
    /// The greatest `radius` among them, m.
    widest: f64,
    pairs: Vec<Pair>,
    /// In the order of the ring.
    wakes: Vec<Wake>,
}

impl FourWheeler {
    fn new(chassis: Chassis) -> FourWheeler {
        FourWheeler {
            radius: chassis.radius(),
            chassis,
            host_steering: None,
            mover: Mover::Nobody,
            steps: 0,
            driven_steps: 0,
            is_seated: false,
            route: 0,
            acceleration: [0.0; 2],
        }
    }

    #[inline(always)]
    fn take_from(&mut self, block: &Block, lane: usize) {
        let chassis = &mut self.chassis;
        (chassis.body.position, chassis.body.velocity) =
            (block.position(lane), block.velocity(lane));
        (chassis.fuel, chassis.damage) = (block.fuel[lane].max(0.0), block.damage[lane]);
    }

    #[inline(always)]
    fn begin_tick(
        &mut self,
        car: &Car,
        (block, lane): (&Block, usize),
        reply: &Controls,
        spec: &RaceSpec,
    ) {
        let host_steering = self.host_steering.take();
        self.driven_steps = 0;
        if car.presence != Presence::OnTrack {
            (self.mover, self.steps) = (Mover::Nobody, 0);
            return;
        }
        self.take_from(block, lane);
        self.steps = car.plan.steps;
        self.chassis.conditions = Conditions {
            draft: block.draft[lane],
            power: block.power_factor[lane],
            fragility: fragility(car, spec),
            feels_damage: !spec.rules.no_damage,
            wear_per_joule: self.chassis.wear_per_joule(spec.rules.tyre_wear),
        };
        if let Some(steering) = host_steering {
            return self.begin_hosted_tick(car, (block, lane), steering, &spec.track);
        }
        // Far from the road, and where routes part, only the race knows which road the car is beside.
        if block.rough[lane] > 1.0 || self.route != car.place.route {
            self.route = car.place.route;
            self.chassis
                .find_footing(spec.track.ground().cell_at(car.place.segment, block.along[lane]));
        }
        (self.mover, self.driven_steps) =
            if car.plan.frozen { (Mover::Frozen, 0) } else { (Mover::Driver, self.steps) };
        self.chassis.begin_tick(&limit_pedals(reply));
    }

    #[inline(never)]
    fn begin_hosted_tick(
        &mut self,
        car: &Car,
        (block, lane): (&Block, usize),
        steering: Steering,
        track: &Track,
    ) {
        let ([cos, sin], curvature) =
            (self.chassis.body.nose, track.segments[car.place.segment].curvature);
        let time = f64::from(self.steps) * STEP;
        let (motion, speed) =
            follow_host(block, lane, (atan2(sin, cos), curvature), steering, time);
        self.chassis.body.velocity = [motion.vx, motion.vy];
        self.place(motion.yaw, speed);
        let is_on_road = block.to_left[lane].min(block.to_right[lane]) >= 0.0;
        self.mover = Mover::Host { is_solid: is_on_road || car.pit_stop.is_none() };
    }

    fn place(&mut self, heading: f64, speed: f64) {
        let (sin, cos) = sin_cos(heading);
        (self.chassis.body.nose, self.is_seated) = ([cos, sin], false);
        if speed > 0.0 {
            self.chassis.match_speed(speed);
        }
    }

    #[inline(always)]
    fn end_tick(&mut self, block: &mut Block, lane: usize) {
        let Chassis { body, fuel, damage, .. } = &self.chassis;
        let time = f64::from(self.steps) * STEP;
        let ([x, y], [cos, sin]) = (between(block.velocity(lane), body.velocity), body.nose);
        self.acceleration = [(x * cos + y * sin) / time, (y * cos - x * sin) / time];
        block.set_motion(lane, [body.position, body.velocity, body.nose], time);
        (block.fuel[lane], block.damage[lane]) = (*fuel, *damage);
    }

    fn is_solid(&self) -> bool {
        matches!(self.mover, Mover::Driver | Mover::Host { is_solid: true })
    }
}

/// The factor on the damage that a car takes.
#[inline(always)]
fn fragility(car: &Car, spec: &RaceSpec) -> f64 {
    let is_immune = car.finished || spec.rules.stage == Stage::Practice;
    if is_immune { 0.0 } else { damage_factor(spec.rules.skill) }
}

impl FourWheels {
    /// The cars at rest. `seed_of` gives each car's seed.
    pub fn new(spec: &RaceSpec, seed_of: impl Fn(usize) -> u64) -> FourWheels {
        let mut cars: Vec<FourWheeler> = Vec::with_capacity(spec.entrants.len());
        for (index, entrant) in spec.entrants.iter().enumerate() {
            let CarSpec::FourWheel(car) = &entrant.car else {
                unreachable!("the cars of a race are of one model")
            };
            let twin = spec.entrants[..index].iter().position(|other| other.car == entrant.car);
            cars.push(FourWheeler::new(match twin {
                Some(twin) => cars[twin].chassis.another(seed_of(index)),
                None => Chassis::new(car, spec.rules.skill, seed_of(index)),
            }));
        }
        FourWheels {
            track: Arc::clone(&spec.track),
            widest: cars.iter().map(|car| car.radius).fold(0.0, f64::max),
            pairs: Vec::with_capacity(8 * cars.len()),
            wakes: Vec::with_capacity(cars.len()),
            cars,
        }
    }

    pub fn reset(&mut self, car: usize, seed: u64) {
        self.cars[car] = FourWheeler::new(self.cars[car].chassis.another(seed));
    }

    pub fn place(&mut self, car: usize, heading: f64, speed: f64) {
        self.cars[car].place(heading, speed);
    }

    pub fn override_controls(&mut self, car: usize, steering: Steering) {
        self.cars[car].host_steering = Some(steering);
    }

    pub fn renew_tyres(&mut self, car: usize) {
        self.cars[car].chassis.renew_tyres();
    }

    pub fn is_engine_dead(&self, car: usize) -> bool {
        self.cars[car].chassis.is_engine_dead()
    }

    pub fn readings(&self, car: usize) -> Readings {
        let FourWheeler { chassis, acceleration, .. } = &self.cars[car];
        let mut readings = Readings { height: chassis.height(&self.track), ..chassis.readings() };
        [readings.engine.forward_acceleration, readings.engine.lateral_acceleration] =
            *acceleration;
        readings
    }

    /// Adds the dashboard and the wheels to a car's situation, which must already name its segment.
    #[inline]
    pub fn show_instruments(
        &mut self,
        car: usize,
        block: &mut Block,
        lane: usize,
        situation: &mut Situation,
    ) {
        let car = &mut self.cars[car];
        if !std::mem::replace(&mut car.is_seated, true) {
            car.take_from(block, lane);
            let cell = self.track.ground().cell_at(situation.segment as usize, block.along[lane]);
            car.chassis.seat(&self.track, cell);
        }
        let readings = car.chassis.readings();
        show_dashboard(&readings.engine, block, lane, situation);
        (situation.roll, situation.pitch) = (readings.roll, readings.pitch);
        (situation.wheel_speeds, situation.wheel_loads) = (readings.wheel_speed, readings.load);
        situation.tyre_wear = readings.wear;
    }

    /// Finds each car's slipstream, and the pairs of cars that may touch in the coming tick.
    #[inline(never)]
    pub fn observe_traffic(
        &mut self,
        ring: &TrafficRing,
        blocks: &mut [Block],
        cockpits: &mut [Cockpit],
    ) {
        let (entries, lap) = (&ring.entries, self.track.length);
        self.pairs.clear();
        self.wakes.clear();
        self.wakes.extend(entries.iter().map(|entry| {
            let chassis = &self.cars[entry.seen.car as usize].chassis;
            Wake::new(chassis.wake_size(), entry.position, entry.velocity, chassis.body.nose)
        }));
        for (place, own) in entries.iter().enumerate() {
            let (mut wake, mut other_place, mut start) =
                (self.wakes[place], place, own.seen.distance);
            let own_reach = self.cars[own.seen.car as usize].radius + CONTACT_MARGIN;
            for _ in 1..entries.len() {
                other_place += 1;
                if other_place == entries.len() {
                    (other_place, start) = (0, start - lap);
                }
                let other = &entries[other_place];
                let gap = other.seen.distance - start;
                if gap >= WAKE_REACH.at_most(lap / 2.0) {
                    break;
                }
                let distance = length(between(own.position, other.position));
                wake.meet(&mut self.wakes[other_place], distance);
                let farthest = TICK_BOUND * (own.seen.speed + other.seen.speed);
                if distance < own_reach + self.widest + farthest && gap < CONTACT_REACH {
                    self.pairs.extend(Pair::if_near(&self.cars, own, other, distance));
                }
            }
            self.wakes[place] = wake;
        }
        // A car is moved by its first contact in a step alone, so their order matters.
        self.pairs.sort_unstable_by_key(|pair| pair.cars);
        for (entry, wake) in entries.iter().zip(&self.wakes) {
            let (car, draft) = (entry.seen.car as usize, wake.draft());
            blocks[car / LANES].draft[car % LANES] = draft;
            cockpits[car].situation.slipstream = 1.0 - draft;
        }
    }

    /// Moves the cars that are on the track by one tick.
    #[inline(never)]
    pub fn advance(&mut self, vectors: Vectors, tick: Tick) {
        vectors.run(LANES, Steps(self, tick));
    }

    #[inline(always)]
    fn run_tick<W: Width>(&mut self, w: W, Tick { blocks, cars, replies, spec }: Tick) {
        let (mut longest, mut all_driven) = (0, true);
        for (index, car) in self.cars.iter_mut().enumerate() {
            car.begin_tick(
                &cars[index],
                (&blocks[index / LANES], index % LANES),
                &replies[index],
                spec,
            );
            longest = longest.max(car.steps);
            all_driven &= car.driven_steps == car.steps;
        }
        self.pairs.retain(|pair| pair.cars.iter().all(|&car| self.cars[car].is_solid()));
        let ground = spec.track.ground();
        for step in 0..longest {
            step_together(w, (&spec.track, ground), &mut self.cars, |car| {
                (step < car.driven_steps).then_some(&mut car.chassis)
            });
            if !all_driven {
                self.step_undriven(step);
            }
            if !self.pairs.is_empty() {
                self.collide_pairs();
            }
        }
        for (index, car) in self.cars.iter_mut().enumerate() {
            if car.mover != Mover::Nobody {
                car.end_tick(&mut blocks[index / LANES], index % LANES);
            }
        }
    }

    #[inline(never)]
    fn step_undriven(&mut self, step: u32) {
        for car in self.cars.iter_mut().filter(|car| step < car.steps) {
            match car.mover {
                Mover::Frozen => car.chassis.frozen_step(),
                Mover::Host { .. } => car.chassis.coast(),
                Mover::Driver | Mover::Nobody => {}
            }
        }
    }

    #[inline(always)]
    fn collide_pairs(&mut self) {
        let mut any_met = false;
        for pair in &mut self.pairs {
            let Ok([first, second]) = self.cars.get_disjoint_mut(pair.cars) else { continue };
            let apart =
                between(first.chassis.body.last_position, second.chassis.body.last_position);
            // A car that the host is steering neither causes damage nor takes any.
            let does_damage = first.mover == Mover::Driver && second.mover == Mover::Driver;
            if dot(apart, apart) < pair.reach_squared
                && let Some(closing) = collide(&mut first.chassis, &mut second.chassis, does_damage)
            {
                (pair.closing, any_met) = (pair.closing.max(closing), true);
            }
        }
        if any_met {
            self.cars.iter_mut().for_each(|car| car.chassis.apply_hits());
        }
    }
}

struct Steps<'a>(&'a mut FourWheels, Tick<'a>);

impl Job for Steps<'_> {
    #[inline(always)]
    fn run<W: Width>(self, whole: Option<W>) {
        match whole {
            Some(w) if w.lanes().len() == LANES => self.0.run_tick(w, self.1),
            _ => run_without_vectors(self),
        }
    }
}

#[inline(never)]
fn run_without_vectors(Steps(cars, tick): Steps) {
    cars.run_tick(Plain, tick);
}

impl Race {
    fn four_wheels(&mut self) -> &mut FourWheels {
        match &mut self.model_state {
            ModelState::FourWheel(cars) => cars,
            ModelState::PointMass | ModelState::Engine(_) => unreachable!("it has another model"),
        }
    }

    /// Counts the contacts of the tick. On a track that is not TORCS's, cars also meet its barriers
    /// and obstacles now, as those of the other models do.
    #[inline(never)]
    pub(super) fn count_four_wheel_contacts(&mut self) {
        for index in 0..self.four_wheels().pairs.len() {
            let Pair { cars: [mut car, mut other], closing: speed, .. } =
                self.four_wheels().pairs[index];
            if speed > 0.0 {
                let speed_of = |car: usize| self.blocks[car / LANES].speed[car % LANES];
                if speed_of(car) < speed_of(other) {
                    (car, other) = (other, car);
                }
                self.count_contact(car, Some(other), false, 0.0);
                self.count_contact(other, Some(car), true, 0.0);
                self.events.push(Event::Contact { car, other: Some(other), speed });
            }
        }
        let track = &self.spec.track;
        let has_plain_walls = track.layout().torcs.is_none() && !track.walls().is_empty();
        for car in 0..self.cars.len() {
            let speed =
                std::mem::take(&mut self.four_wheels().cars[car].chassis.contacts.wall_speed);
            if speed > MIN_CONTACT_SPEED {
                self.count_contact(car, None, false, 0.0);
                self.events.push(Event::Contact { car, other: None, speed });
            }
            if has_plain_walls {
                self.hit_walls(car, fragility(&self.cars[car], &self.spec));
            }
        }
    }
}
