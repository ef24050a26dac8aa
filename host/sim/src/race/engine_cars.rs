//! The engine car's part in a tick. The race keeps its position and velocity, like the point mass's;
//! its chassis keeps the rest.

use super::Race;
use super::car::Presence;
use super::motion::{Tick, follow_host, show_dashboard};
use crate::block::Block;
use crate::engine_car::{Chassis, Conditions, Instruments, Motion, TICK, tick_together};
use crate::lanes::{Job, LANES, Plain, Vectors, Width, lanes_of};
use crate::model::limit_pedals;
use crate::pit_stop::Steering;
use crate::point_mass::{MAX_DAMAGE, WRECKED};
use crate::{CarSpec, Entrant, RaceSpec, Stage};
use race_api::math::{sin_cos, wrap_angle};
use race_api::{Segment, Situation};

/// Damage points a second off the road, for each (m/s)² of speed.
const OFF_ROAD_DAMAGE: f64 = 0.05;

/// The engine cars of a race.
#[derive(Clone, Debug)]
pub(super) struct EngineCars {
    /// Both are by car.
    chassis: Vec<Chassis>,
    states: Vec<EngineState>,
    /// Room for the indices of the cars that are driven in a tick.
    driven: Vec<usize>,
}

/// What the race keeps about an engine car beside its chassis.
#[derive(Clone, Debug, Default)]
struct EngineState {
    /// The direction of the nose, rad.
    yaw: f64,
    /// The host's own controls for this tick, which replace the driver's.
    host_steering: Option<Steering>,
    /// Whether the engine can never run again.
    dead: bool,
    /// The part of a damage point that has not been counted yet.
    damage_fraction: f64,
}

/// The height that the ground loses for each metre along x and y.
#[inline(always)]
fn downhill(segment: &Segment, along: f64) -> [f64; 2] {
    if segment.height[0] == segment.height[1] && segment.banking == [0.0; 2] {
        return [0.0; 2];
    }
    let climb = ((segment.height[1] - segment.height[0]) / segment.length).clamp(-1.0, 1.0);
    let (bank_sin, bank_cos) = sin_cos(segment.value_at(segment.banking, along));
    let (sin, cos) = sin_cos(segment.heading + segment.curvature * along);
    let tilt = bank_sin / bank_cos;
    [tilt * sin - climb * cos, -tilt * cos - climb * sin]
}

/// What the road and the race do to the car in a lane of a block, which is on this segment.
#[inline(always)]
fn conditions(block: &Block, lane: usize, segment: &Segment) -> Conditions {
    Conditions {
        friction: block.grip[lane],
        rolling_resistance: segment.rolling_resistance,
        downhill: downhill(segment, block.along[lane]),
        off_road: block.rough[lane] > 0.0,
        draft: block.draft[lane],
        damage: block.damage[lane].min(WRECKED),
        fuel: block.fuel[lane],
        power: block.power_factor[lane],
    }
}

impl Race {
    /// Sends a car with pedals through the slow path only if that may have something to do.
    #[inline(never)]
    pub(super) fn control_engine_cars(&mut self) {
        // TORCS's rules have more reasons to retire a car.
        let all_are_slow = self.has_torcs_rules();
        for index in 0..self.blocks.len() {
            let (block, replies) = (&mut self.blocks[index], &self.controls[index]);
            let mut slow = block.needs_slow_path;
            for lane in lanes_of(block.active) {
                let reply = &replies[lane];
                block.side_vision[lane] |= reply.side_vision;
                let is_usual = (reply.throttle + reply.brake + reply.clutch + reply.steer)
                    .is_finite()
                    && reply.request_pit | reply.gesture | reply.range_finders == 0
                    && block.fuel[lane] > 0.0
                    && block.damage[lane] <= MAX_DAMAGE
                    && !self.model_state.is_engine_dead(index * LANES + lane);
                slow |= u32::from(!is_usual) << lane;
            }
            slow |= if all_are_slow { block.active } else { 0 };
            for lane in lanes_of(slow) {
                self.control_slow_path(index * LANES + lane);
            }
        }
    }
}

impl EngineCars {
    /// The cars at rest. `seed_of` gives each car's seed.
    pub fn new(spec: &RaceSpec, seed_of: impl Fn(usize) -> u64) -> EngineCars {
        let chassis = |(car, entrant): (usize, &Entrant)| match &entrant.car {
            CarSpec::Engine(spec) => Chassis::new(spec, seed_of(car)),
            CarSpec::PointMass | CarSpec::FourWheel(_) => {
                unreachable!("the cars of a race are of one model")
            }
        };
        EngineCars {
            chassis: spec.entrants.iter().enumerate().map(chassis).collect(),
            states: vec![EngineState::default(); spec.entrants.len()],
            driven: vec![0; spec.entrants.len()],
        }
    }

    pub fn reset(&mut self, car: usize, seed: u64) {
        self.chassis[car] = Chassis::new(self.chassis[car].car(), seed);
        self.states[car] = EngineState::default();
    }

    pub fn place(&mut self, car: usize, heading: f64, speed: f64) {
        self.states[car].yaw = wrap_angle(heading);
        if speed > 0.0 {
            self.chassis[car].match_speed(speed);
        }
    }

    pub fn override_controls(&mut self, car: usize, with: Steering) {
        self.states[car].host_steering = Some(with);
    }

    #[inline]
    pub fn is_engine_dead(&self, car: usize) -> bool {
        self.states[car].dead
    }

    pub fn instruments(&self, car: usize) -> Instruments {
        self.chassis[car].instruments()
    }

    /// Adds the dashboard to a car's situation, and notes whether its engine has died.
    #[inline]
    pub fn show_instruments(
        &mut self,
        car: usize,
        block: &mut Block,
        lane: usize,
        situation: &mut Situation,
    ) {
        let instruments = self.chassis[car].instruments();
        self.states[car].dead = instruments.dead;
        show_dashboard(&instruments, block, lane, situation);
    }

    /// Moves the cars that are on the track by one tick.
    #[inline(never)]
    pub fn advance(&mut self, vectors: Vectors, tick: Tick) {
        vectors.run(self.chassis.len(), Steps(self, tick));
    }

    #[inline(always)]
    fn run_tick<W: Width>(&mut self, w: W, Tick { blocks, cars, replies, spec }: Tick) {
        let mut count = 0;
        let all = self.chassis.iter_mut().zip(&mut self.states).zip(cars.iter().zip(replies));
        for (index, ((chassis, state), (car, reply))) in all.enumerate() {
            let host_steering = state.host_steering.take();
            if car.presence != Presence::OnTrack {
                continue;
            }
            let (block, lane) = (&mut blocks[index / LANES], index % LANES);
            let segment = &spec.track.segments[car.place.segment];
            if let Some(steering) = host_steering {
                state.follow_host(chassis, (block, lane), segment, steering);
                continue;
            }
            let ([x, y], [vx, vy]) = (block.position(lane), block.velocity(lane));
            chassis.exchange.motion = Motion { x, y, vx, vy, yaw: state.yaw };
            chassis.exchange.controls = limit_pedals(reply);
            chassis.exchange.conditions = conditions(block, lane, segment);
            (self.driven[count], count) = (index, count + 1);
        }
        tick_together(w, &mut self.chassis, &self.driven[..count]);
        for &index in &self.driven[..count] {
            let (state, moved) = (&mut self.states[index], &self.chassis[index].exchange);
            let (block, lane) = (&mut blocks[index / LANES], index % LANES);
            block.fuel[lane] -= moved.burnt;
            if block.rough[lane] > 0.0 && spec.rules.stage != Stage::Practice {
                state.add_off_road_damage(block, lane);
            }
            state.set_motion(block, lane, moved.motion, moved.nose);
        }
    }
}

/// [`EngineCars::run_tick`], to be compiled for each kind of vector.
struct Steps<'a>(&'a mut EngineCars, Tick<'a>);

impl Job for Steps<'_> {
    #[inline(always)]
    fn run<W: Width>(self, whole: Option<W>) {
        match whole {
            Some(w) => self.0.run_tick(w, self.1),
            None => self.0.run_tick(Plain, self.1),
        }
    }
}

impl EngineState {
    #[cold]
    fn follow_host(
        &mut self,
        chassis: &mut Chassis,
        (block, lane): (&mut Block, usize),
        segment: &Segment,
        steering: Steering,
    ) {
        let (motion, speed) =
            follow_host(block, lane, (self.yaw, segment.curvature), steering, TICK);
        chassis.match_speed(speed);
        let (sin, cos) = sin_cos(motion.yaw);
        self.set_motion(block, lane, motion, [cos, sin]);
    }

    fn add_off_road_damage(&mut self, block: &mut Block, lane: usize) {
        self.damage_fraction += OFF_ROAD_DAMAGE * block.speed[lane] * block.speed[lane] * TICK;
        block.damage[lane] += self.damage_fraction.floor();
        self.damage_fraction -= self.damage_fraction.floor();
    }

    #[inline(always)]
    fn set_motion(&mut self, block: &mut Block, lane: usize, motion: Motion, nose: [f64; 2]) {
        block.set_motion(lane, [[motion.x, motion.y], [motion.vx, motion.vy], nose], TICK);
        self.yaw = motion.yaw;
    }
}
