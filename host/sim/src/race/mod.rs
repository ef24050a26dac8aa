//! The race and its tick: observe, control, move, collide, score.

mod car;
mod car_rules;
mod clock;
mod collide;
mod control;
mod engine_cars;
mod four_wheels;
mod handicap;
mod incident_log;
mod locate;
mod model_state;
mod motion;
mod moving;
mod neighbours;
mod observe;
mod point_masses;
mod report;
mod result;
mod score;
mod senses;
mod start;
mod torcs_rules;
#[cfg(test)]
mod traces;

pub use incident_log::IncidentLog;
pub use model_state::CarInstruments;
pub use report::{Briefing, CarState};
pub use senses::SensorNoise;
pub use start::Placing;

use crate::block::{Block, set_bit};
use crate::lanes::{Column, Job, LANES, Vectors, Width};
use crate::traffic::TrafficRing;
use crate::{Event, Model, RaceSpec, Reason};
use car::{Car, CarMut, Presence};
use model_state::ModelState;
use race_api::{Cockpit, Controls};
use score::{Crossing, SubRace};

/// A race under way. Between steps it stands at the start of a tick, with every situation ready.
/// A clone that is given the same controls gives exactly the same results.
///
/// ```
/// # use race_sim::{*, track::*};
/// # let circle = Layout::new("circle", vec![Piece::road(628.3185, 0.01, 20.0)]);
/// # let track = Track::new(circle).unwrap().into();
/// let entrants = vec![Entrant::named("snail")];
/// let mut race = Race::new(RaceSpec { track, entrants, rules: Rules::default(), seed: 0 })?;
/// while !race.is_over() {
///     for Seat { cockpit, controls, .. } in race.seats() {
///         let now = &cockpit.situation;
///         controls.alpha = -0.02 * now.offset - now.lateral_speed / now.speed;
///         controls.vc = 10.0;
///     }
///     race.step();
/// }
/// assert_eq!(race.outcome().cars[0].laps, 4);
/// # Ok::<(), SpecError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Race {
    spec: RaceSpec,
    tick_length: f64,
    vectors: Vectors,
    model_state: ModelState,
    /// Whether any driver sees more than its situation and the nearby cars.
    has_extras: bool,
    /// One of all the cars or, for races side by side, one for each car.
    sub_races: Vec<SubRace>,
    sub_races_running: usize,
    /// Car `i` is lane `i % LANES` of block `i / LANES`.
    blocks: Vec<Block>,
    cars: Vec<Car>,
    /// Written for the drivers, and never read back.
    cockpits: Vec<[Cockpit; LANES]>,
    controls: Vec<[Controls; LANES]>,
    /// What TORCS's rules make of the controls.
    overruled_controls: Vec<[Controls; LANES]>,
    /// The steps run so far.
    steps: u64,
    /// The step after which some sub-race is next due for a checkpoint, or may end.
    next_checkpoint: u64,
    /// The cars in order of lap distance; `None` if each races alone.
    ring: Option<TrafficRing>,
    /// Whether a car has joined or left the track since the ring was made.
    ring_is_stale: bool,
    /// Room for the pairs of cars that may be touching.
    pairs: Vec<(u32, u32)>,
    /// What each car is ranked by: its progress, fixed when it takes the flag.
    standings: Vec<Column>,
    /// The cars from first to last.
    order: Vec<usize>,
    /// The crossings of the line seen at the start of this tick.
    crossings: Vec<Crossing>,
    events: Vec<Event>,
    /// How many of `events` the last step left; the rest have happened since.
    events_reported: usize,
}

/// A car that its driver must drive in this tick.
pub struct Seat<'a> {
    /// Its index.
    pub car: usize,
    /// What the driver sees.
    pub cockpit: &'a Cockpit,
    /// The driver's reply.
    pub controls: &'a mut Controls,
}

impl Race {
    /// The cars to be driven in this tick, each with its controls cleared.
    #[inline]
    pub fn seats(&mut self) -> impl Iterator<Item = Seat<'_>> {
        let places = self.cockpits.as_flattened().iter().zip(self.controls.as_flattened_mut());
        self.cars.iter().zip(places).enumerate().filter_map(
            |(car, (state, (cockpit, controls)))| {
                (state.presence == Presence::OnTrack).then(|| {
                    *controls = Controls::NONE;
                    Seat { car, cockpit, controls }
                })
            },
        )
    }

    /// A car's seat if it is to be driven in this tick. Its controls are not cleared.
    #[inline(always)]
    pub fn seat(&mut self, car: usize) -> Option<Seat<'_>> {
        let cockpit = self.cockpits.as_flattened().get(car)?;
        let controls = self.controls.as_flattened_mut().get_mut(car)?;
        (self.cars.get(car)?.presence == Presence::OnTrack).then_some(Seat {
            car,
            cockpit,
            controls,
        })
    }

    /// Whether a car is among the [`seats`](Race::seats): it is not parked or retired, and its race
    /// is not over.
    #[inline]
    pub fn is_driven(&self, car: usize) -> bool {
        self.cars[car].presence == Presence::OnTrack
    }

    /// What a car's driver sees, or last saw.
    #[inline]
    pub fn cockpit(&self, car: usize) -> &Cockpit {
        &self.cockpits[car / LANES][car % LANES]
    }

    /// A driver's latest reply, as it was given.
    #[inline]
    pub fn controls(&self, car: usize) -> &Controls {
        &self.controls[car / LANES][car % LANES]
    }

    /// The place for a driver's reply, which keeps what it last held unless the car is parked.
    #[inline]
    pub fn controls_mut(&mut self, car: usize) -> &mut Controls {
        &mut self.controls[car / LANES][car % LANES]
    }

    /// Runs the tick with the controls as they stand. Does nothing once the race is over.
    #[inline]
    pub fn step(&mut self) {
        if !self.is_over() {
            self.run_tick();
        }
    }

    /// Not inlined, so that the kernels are compiled once, in this crate.
    #[inline(never)]
    fn run_tick(&mut self) {
        self.vectors.run(self.cars.len(), Tick(self));
    }

    /// Whether the race, or every one of those side by side, has ended.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.sub_races_running == 0
    }

    /// Takes a car out at once because its driver failed. That counts against it even after the flag.
    pub fn retire(&mut self, car: usize, reason: Reason, detail: impl Into<String>) {
        if self.cars[car].retirement.is_none() {
            self.withdraw(car, reason, Some(detail.into()));
        }
    }

    /// Saves the work of listing the nearby cars for a driver that never reads them.
    pub fn ignore_traffic(&mut self, car: usize) {
        let CarMut { block, lane, cockpit, .. } = self.car_mut(car);
        block.ignores_traffic[lane] = true;
        (cockpit.situation.nearby.count, cockpit.situation.dead_ahead) = (0, 0);
    }

    /// Uses no vector instructions from now on. The results stay exactly the same.
    pub fn use_scalar_path(&mut self) {
        self.vectors = Vectors::default();
    }

    /// The model of all its cars.
    #[inline]
    pub fn model(&self) -> Model {
        self.model_state.model()
    }

    #[inline(always)]
    fn car_mut(&mut self, car: usize) -> CarMut<'_> {
        let (index, lane) = (car / LANES, car % LANES);
        CarMut {
            state: &mut self.cars[car],
            block: &mut self.blocks[index],
            lane,
            cockpit: &mut self.cockpits[index][lane],
            reply: &mut self.controls[index][lane],
            model_state: &mut self.model_state,
            spec: &self.spec,
        }
    }

    /// The indices of the blocks.
    #[inline(always)]
    fn block_indices<W: Width>(&self) -> std::ops::Range<usize> {
        0..if W::IS_ALONE { 1 } else { self.blocks.len() }
    }

    /// Whether cars can meet.
    #[inline(always)]
    fn has_traffic<W: Width>(&self) -> bool {
        !W::IS_ALONE && self.ring.is_some()
    }

    /// A car's block and its lane there.
    #[inline(always)]
    fn lane(&self, car: usize) -> (&Block, usize) {
        (&self.blocks[car / LANES], car % LANES)
    }

    fn set_presence(&mut self, car: usize, presence: Presence) {
        let CarMut { state, block, lane, .. } = self.car_mut(car);
        set_bit(&mut block.active, lane, presence == Presence::OnTrack);
        set_bit(&mut block.needs_slow_path, lane, presence != Presence::Gone);
        state.presence = presence;
        self.ring_is_stale = true;
    }
}

struct Tick<'a>(&'a mut Race);

impl Job for Tick<'_> {
    #[inline(always)]
    fn run<W: Width>(self, whole: Option<W>) {
        let race = self.0;
        if race.events_reported > 0 {
            race.events.drain(..race.events_reported);
        }
        race.control(whole);
        race.complete_tick(whole);
    }
}

impl Race {
    /// The stages after the controls, and then the first stage of the next tick.
    #[inline(always)]
    fn complete_tick<W: Width>(&mut self, whole: Option<W>) {
        self.move_cars(whole);
        self.resolve_contacts::<W>();
        self.score::<W>();
        self.observe(whole);
        self.events_reported = self.events.len();
    }
}
