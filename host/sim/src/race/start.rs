//! Putting cars on the track.

use super::car::{Car, Place, Presence};
use super::engines::EngineState;
use super::score::{Heat, deadline_after};
use super::{Race, handicap};
use crate::block::{Block, put};
use crate::engine_car::Chassis;
use crate::grid::{self, Slot};
use crate::lanes::{LANES, Lane, Vectors};
use crate::point_mass::CRAWL;
use crate::timing::Timing;
use crate::traffic::Ring;
use crate::wall_contact::Clearing;
use crate::{CarSpec, RaceSpec, SpecError, Stage};
use race_api::Cockpit;
use race_api::math::{hypot, wrap_angle};

/// A place to start from other than the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
        let heat = Heat::new(0..spec.entrants.len(), spec.seed, 0);
        Ok(Race::of_heats(spec, vec![heat]))
    }

    /// Gives each entrant a race of its own, with its own seed in place of the specification's. They
    /// are stepped together, in vector lanes, and each comes out as it would alone.
    pub fn side_by_side(spec: RaceSpec, seeds: &[u64]) -> Result<Race, SpecError> {
        spec.check(1)?;
        if seeds.len() != spec.entrants.len() {
            return Err(SpecError("races side by side need one seed for each entrant".into()));
        }
        let heats =
            seeds.iter().enumerate().map(|(car, &seed)| Heat::new(car..car + 1, seed, 0)).collect();
        Ok(Race::of_heats(spec, heats))
    }

    /// Starts the race of a car that is alone in it afresh, from the grid and with a new seed.
    ///
    /// # Panics
    /// If other cars share its race.
    pub fn restart(&mut self, car: usize, seed: u64) {
        let heat = self.cars[car].heat;
        assert_eq!(self.heats[heat].cars.len(), 1, "only a car that races alone can restart");
        self.heats_running += usize::from(self.heats[heat].is_over());
        self.heats[heat] = Heat::new(car..car + 1, seed, self.steps);
        self.next_review = 0;
        let Car { range_finders, watches_traffic, .. } = self.cars[car];
        self.cars[car] =
            Car { range_finders, watches_traffic, ..new_car(&self.spec, car, heat, 0) };
        self.cockpits[car / LANES][car % LANES].situation = Cockpit::default().situation;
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
        self.put_down(car, Slot { progress, offset }, angle, speed);
        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        let velocity = block.velocity(lane);
        put(&mut block.last_velocity, lane, velocity);
        self.observe_one(car);
        self.survey_traffic();
    }

    fn of_heats(spec: RaceSpec, heats: Vec<Heat>) -> Race {
        let count = spec.entrants.len();
        let seats = heats
            .iter()
            .enumerate()
            .flat_map(|(index, heat)| heat.cars.clone().map(move |car| (car, index, heat)));
        let cars: Vec<Car> = seats
            .map(|(car, index, heat)| new_car(&spec, car, index, car - heat.cars.start))
            .collect();
        let diagonal = cars
            .iter()
            .map(|car| 2.0 * hypot(car.half_size[0], car.half_size[1]))
            .fold(0.0, f64::max);
        let has_engines = spec.entrants[0].car != CarSpec::PointMass;
        let mut race = Race {
            tick_length: spec.entrants[0].car.tick_length(),
            vectors: Vectors::detect(),
            has_engines,
            has_extras: has_engines || spec.rules.visibility.is_some(),
            heats_running: heats.len(),
            blocks: vec![Block::default(); count.div_ceil(LANES)],
            cars,
            cockpits: vec![Default::default(); count.div_ceil(LANES)],
            controls: vec![Default::default(); count.div_ceil(LANES)],
            steps: 0,
            next_review: 0,
            ring: (heats.len() < count).then(|| Ring::new(&spec.track, count, diagonal)),
            ring_is_stale: true,
            order: (0..count).collect(),
            crossings: Vec::with_capacity(count),
            events: Vec::with_capacity(16 * count),
            events_reported: 0,
            heats,
            spec,
        };
        (0..count).for_each(|car| race.line_up(car));
        race.observe(None::<Lane>);
        race
    }

    fn line_up(&mut self, car: usize) {
        let (track, rules) = (&self.spec.track, self.spec.rules);
        let cars = self.heats[self.cars[car].heat].cars.clone();
        let slot = match rules.stage {
            Stage::Qualifying => Slot { progress: track.segments[0].distance, offset: 0.0 },
            _ => grid::slot(track, 2.0 * self.cars[cars.start].half_size[1], car - cars.start),
        };
        let (block, lane, tank) = (&mut self.blocks[car / LANES], car % LANES, self.cars[car].tank);
        (block.fuel[lane], block.damage[lane]) =
            (rules.fuel.map_or(tank, |fuel| fuel.min(tank)), 0.0);
        (block.side_vision[lane], block.first_step[lane]) = (0, self.steps);
        let situation = &mut self.cockpits[car / LANES][lane].situation;
        situation.laps_done = -1;
        situation.laps_to_go = rules.laps as i32 + 1;
        situation.position = self.cars[car].position;
        situation.contact_with = -1;
        situation.boost = self.cars[car].boost;
        self.set_presence(car, Presence::OnTrack);
        if let CarSpec::Engine(spec) = &self.spec.entrants[car].car {
            let chassis = Chassis::new(spec, self.briefing(car).seed);
            self.cars[car].engine = Some(Box::new(EngineState::new(chassis)));
        }
        // RARS's car rolls from the start; one with a clutch stands.
        self.put_down(car, slot, 0.0, if self.has_engines { 0.0 } else { CRAWL });
    }

    fn put_down(&mut self, car: usize, slot: Slot, angle: f64, speed: f64) {
        let track = &self.spec.track;
        let (segment, along) = track.find(slot.progress);
        let mut pose = track.segments[segment].pose_at(along, slot.offset);
        pose.heading += angle;
        let winding = if slot.progress >= track.segments[0].distance { 0 } else { -1 };
        self.blocks[car / LANES].place(car % LANES, pose, speed);
        if let Some(engine) = &mut self.cars[car].engine {
            engine.yaw = wrap_angle(pose.heading);
            if speed > 0.0 {
                engine.chassis.carry(speed);
            }
        }
        self.cars[car].place = Place { winding, ..Place::default() };
        self.cars[car].deadline = deadline_after(slot.progress, 0.0);
        self.enter(car, segment, along);
    }
}

fn new_car(spec: &RaceSpec, car: usize, heat: usize, slot: usize) -> Car {
    let constants = spec.entrants[car].car.constants(spec.rules.surface);
    Car {
        presence: Presence::OnTrack,

        heat,
        half_size: [constants.length / 2.0, constants.width / 2.0],
        tank: constants.tank,
        engine: None,
        moved_from: [0.0; 2],
        clearing: Clearing::default(),
        place: Place::default(),
        timing: Timing::new(spec.rules.laps, constants.tank),
        standing: 0.0,
        position: slot as u32,
        finished: false,
        settled: false,
        retiring: None,
        retirement: None,
        pit_stop: None,
        deadline: (0.0, 0.0),
        boost: if spec.rules.boost { handicap::BOOST_RESERVE } else { 0.0 },
        gesture: 0,

        range_finders: false,
        watches_traffic: true,
        pit_stops: 0,
        off_road_ticks: 0,
        contacts: 0,
    }
}
