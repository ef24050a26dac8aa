//! Putting cars on the track.

use super::car::{Car, CarMut, Deadline, Place, Presence};
use super::clock::TickPlan;
use super::model_state::ModelState;
use super::score::{SubRace, deadline_after};
use super::{Race, handicap};
use crate::block::{Block, put};
use crate::grid::{self, Slot, TorcsGrid};
use crate::incidents::Incidents;
use crate::lanes::{LANES, Lane, Vectors};
use crate::timing::Timing;
use crate::traffic::TrafficRing;
use crate::wall_contact::ClearZone;
use crate::{RaceSpec, SpecError, Stage};
use race_api::Cockpit;
use race_api::math::hypot;

/// A place to start from other than the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Placing {
    /// Lap distance on the main route, m. The clock starts when the car next crosses the line.
    pub distance: f64,
    /// From the centre line, m, positive to the left.
    pub offset: f64,
    /// From the direction of the road to the car's, rad, positive to the left.
    pub angle: f64,
    /// m/s.
    pub speed: f64,
}

impl Race {
    /// Lines the entrants up on the grid.
    pub fn new(spec: RaceSpec) -> Result<Race, SpecError> {
        spec.check(spec.entrants.len())?;
        let sub_race = SubRace::new(&spec, 0..spec.entrants.len(), spec.seed, 0);
        Ok(Race::of_sub_races(spec, vec![sub_race]))
    }

    /// Gives each entrant a race of its own, with its own seed in place of the specification's. They
    /// are stepped together, in vector lanes, and each comes out as it would alone.
    pub fn side_by_side(spec: RaceSpec, seeds: &[u64]) -> Result<Race, SpecError> {
        spec.check(1)?;
        if seeds.len() != spec.entrants.len() {
            return Err(SpecError("races side by side need one seed for each entrant".into()));
        }
        let sub_races = seeds
            .iter()
            .enumerate()
            .map(|(car, &seed)| SubRace::new(&spec, car..car + 1, seed, 0))
            .collect();
        Ok(Race::of_sub_races(spec, sub_races))
    }

    /// Starts the race of a car again, from the grid and with a new seed. The car must be alone in it.
    ///
    /// # Panics
    /// If other cars share its race.
    pub fn restart(&mut self, car: usize, seed: u64) {
        let sub_race = self.cars[car].sub_race;
        assert_eq!(
            self.sub_races[sub_race].cars.len(),
            1,
            "only a car that races alone can restart"
        );
        self.sub_races_running += usize::from(self.sub_races[sub_race].is_over());
        self.sub_races[sub_race] = SubRace::new(&self.spec, car..car + 1, seed, self.steps);
        self.next_checkpoint = 0;
        let range_finders = self.cars[car].range_finders;
        self.cars[car] = Car { range_finders, ..new_car(&self.spec, car, sub_race, 0) };
        self.standings.as_flattened_mut()[car] = 0.0;
        self.model_state.reset(car, self.sub_races[sub_race].seed_of(car));
        self.car_mut(car).cockpit.situation = Cockpit::default().situation;
        self.crossings.retain(|crossing| crossing.car != car);
        self.line_up(car);
        self.observe_one(car);
    }

    /// Moves a car from the grid to another start.
    ///
    /// # Panics
    /// If its race has begun, or the placing is not finite.
    pub fn place(&mut self, car: usize, placing: Placing) {
        let Placing { distance, offset, angle, speed } = placing;
        assert_eq!(self.tick_of(car), 0, "a car can be placed only before the start");
        assert!((distance + offset + angle + speed).is_finite(), "a placing must be finite");
        let progress = -self.spec.track.ahead(distance, 0.0);
        self.put_on_track(car, Slot { progress, offset }, angle, speed);
        let CarMut { block, lane, .. } = self.car_mut(car);
        let velocity = block.velocity(lane);
        put(&mut block.last_velocity, lane, velocity);
        self.observe_one(car);
        self.observe_traffic();
    }

    fn of_sub_races(spec: RaceSpec, sub_races: Vec<SubRace>) -> Race {
        let count = spec.entrants.len();
        let members = sub_races.iter().enumerate().flat_map(|(index, sub_race)| {
            sub_race.cars.clone().map(move |car| (car, index, sub_race))
        });
        let cars: Vec<Car> = members
            .map(|(car, index, sub_race)| new_car(&spec, car, index, car - sub_race.cars.start))
            .collect();
        let diagonal = cars
            .iter()
            .map(|car| 2.0 * hypot(car.half_size[0], car.half_size[1]))
            .fold(0.0, f64::max);
        let model_state = ModelState::new(&spec, |car| sub_races[cars[car].sub_race].seed_of(car));
        let mut race = Race {
            tick_length: spec.entrants[0].car.tick_length(),
            vectors: Vectors::detect(),
            has_extras: model_state.has_instruments() || spec.rules.visibility.is_some(),
            model_state,
            sub_races_running: sub_races.len(),
            blocks: vec![Block::default(); count.div_ceil(LANES)],
            cars,
            cockpits: vec![Default::default(); count.div_ceil(LANES)],
            controls: vec![Default::default(); count.div_ceil(LANES)],
            overruled_controls: vec![Default::default(); count.div_ceil(LANES)],
            steps: 0,
            next_checkpoint: 0,
            ring: (sub_races.len() < count).then(|| TrafficRing::new(&spec.track, count, diagonal)),
            ring_is_stale: true,
            pairs: Vec::with_capacity(8 * count),
            standings: vec![[0.0; LANES]; count.div_ceil(LANES)],
            order: (0..count).collect(),
            crossings: Vec::with_capacity(count),
            events: Vec::with_capacity(16 * count),
            events_reported: 0,
            sub_races,
            spec,
        };
        (0..count).for_each(|car| race.line_up(car));
        race.observe(None::<Lane>);
        race
    }

    fn line_up(&mut self, car: usize) {
        let (track, rules) = (&self.spec.track, self.spec.rules);
        let cars = self.sub_races[self.cars[car].sub_race].cars.clone();
        let slot = match rules.stage {
            _ if self.has_torcs_rules() => TorcsGrid::of(track).slot(car - cars.start),
            Stage::Qualifying => Slot { progress: track.segments[0].distance, offset: 0.0 },
            _ => grid::slot(track, 2.0 * self.cars[cars.start].half_size[1], car - cars.start),
        };
        let initial_fuel = self.spec.entrants[car].car.initial_fuel();
        let fuel = rules.fuel.or(initial_fuel.filter(|_| self.has_torcs_rules()));
        let steps = self.steps;
        let CarMut { state, block, lane, cockpit, .. } = self.car_mut(car);
        block.fuel[lane] = fuel.map_or(state.tank, |fuel| fuel.min(state.tank));
        block.damage[lane] = 0.0;
        block.side_vision[lane] = 0;
        block.first_step[lane] = steps;
        let situation = &mut cockpit.situation;
        situation.laps_done = -1;
        situation.laps_to_go = rules.laps as i32 + 1;
        situation.position = state.position;
        situation.contact_with = -1;
        situation.boost = state.boost;
        self.set_presence(car, Presence::OnTrack);
        self.put_on_track(car, slot, 0.0, self.model_state.grid_speed());
    }

    fn put_on_track(&mut self, car: usize, slot: Slot, angle: f64, speed: f64) {
        let track = &self.spec.track;
        let (segment, along) = track.find(slot.progress);
        let mut pose = track.segments[segment].pose_at(along, slot.offset);
        pose.heading += angle;
        let winding = if slot.progress >= track.segments[0].distance { 0 } else { -1 };
        let CarMut { state, block, lane, model_state, spec, .. } = self.car_mut(car);
        block.place(lane, pose, speed);
        model_state.place(car, pose.heading, speed);
        state.place = Place { winding, ..Place::default() };
        state.deadline = deadline_after(&spec.rules, slot.progress, 0.0);
        self.enter(car, segment, along);
    }
}

fn new_car(spec: &RaceSpec, car: usize, sub_race: usize, slot: usize) -> Car {
    let constants = spec.rules.constants_of(&spec.entrants[car].car);
    Car {
        presence: Presence::OnTrack,
        sub_race,
        half_size: [constants.length / 2.0, constants.width / 2.0],
        tank: constants.tank,
        moved_from: [0.0; 2],
        clear_zone: ClearZone::default(),
        place: Place::default(),
        timing: Timing::new(spec.rules.laps, constants.tank),
        position: slot as u32,
        finished: false,
        settled: false,
        retiring: None,
        retirement: None,
        pit_stop: None,
        deadline: Deadline::default(),
        plan: TickPlan::USUAL,
        fuel_before_tick: 0.0,
        boost: if spec.rules.boost { handicap::BOOST_RESERVE } else { 0.0 },
        gesture: 0,

        range_finders: false,
        pit_stops: 0,
        off_road_ticks: 0,
        contacts: 0,
        incidents: Incidents::NONE,
    }
}
