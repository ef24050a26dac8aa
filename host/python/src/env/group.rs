//! The environments of one simulation: several lone cars side by side, or one race.

use super::World;
use super::episode::{Episode, REPORT};
use super::start::{self, Wish};
use crate::error;
use pyo3::PyResult;
use race_api::math::Random;
use race_plugins::{Drivers, Occupant};
use race_sim::Race;

/// All that a snapshot keeps.
#[derive(Clone)]
pub struct State {
    pub race: Race,
    /// The index of the race's track.
    pub track: usize,
    episodes: Vec<Episode>,
}

pub struct Group {
    pub state: State,
    opponents: Option<Drivers>,
}

impl Group {
    /// A group that waits to be reset.
    pub fn new(world: &World, count: usize) -> PyResult<Group> {
        let (mut spec, _) = world.field.get().line_up(&world.tracks[0], 0)?;
        let race = if world.runs_in_lanes() {
            spec.entrants = vec![spec.entrants[0].clone(); count];
            Race::side_by_side(spec, &vec![0; count])
        } else {
            Race::new(spec)
        };
        let episodes = vec![Episode::new(Random::new(0), 0.0); count];
        let state = State { race: race.map_err(error)?, track: 0, episodes };
        Ok(Group { state, opponents: None })
    }

    pub fn len(&self) -> usize {
        self.state.episodes.len()
    }

    pub fn reset(
        &mut self,
        world: &World,
        env: usize,
        seed: Option<u64>,
        wish: Wish,
    ) -> PyResult<()> {
        let State { race, track, episodes } = &mut self.state;
        let mut random = seed.map_or_else(|| episodes[env].random.clone(), Random::new);
        // Short enough for any reader of JSON to keep it whole.
        let (car, race_seed) = (world.car_of(env), random.bits() >> 11);
        *track = (random.bits() % world.tracks.len() as u64) as usize;
        let mut occupants = Vec::new();
        if world.runs_in_lanes() {
            race.restart(car, race_seed);
        } else {
            let spec;
            (spec, occupants) = world.field.get().line_up(&world.tracks[*track], race_seed)?;
            *race = Race::new(spec).map_err(error)?;
        }
        start::place(race, car, wish, world.task.random_start.then_some(&mut random));
        if world.task.range_finders {
            race.fit_range_finders(car);
        }
        episodes[env] = Episode::new(random, race.state(car).progress);
        self.seat(world, occupants)
    }

    /// Opponents keep memories that no snapshot can reach, so they are created anew.
    pub fn restore(&mut self, world: &World, state: &State) -> PyResult<()> {
        self.state = state.clone();
        let (_, occupants) = world.field.get().line_up(&world.tracks[state.track], 0)?;
        self.seat(world, occupants)
    }

    fn seat(&mut self, world: &World, occupants: Vec<Occupant>) -> PyResult<()> {
        if world.field.get().has_robots() {
            self.opponents = None;
            let seated = Drivers::seat_with(&mut self.state.race, occupants, false);
            self.opponents = Some(seated.map_err(error)?);
        }
        Ok(())
    }

    pub fn step(&mut self, world: &World, actions: &[f64]) -> PyResult<()> {
        let (count, race) = (self.len(), &mut self.state.race);
        if let Some(opponents) = &mut self.opponents {
            opponents.drive(race);
            opponents.take_notes();
        }
        for (env, action) in actions.chunks(world.actions.len()).take(count).enumerate() {
            let car = world.car_of(env);
            *race.controls_mut(car) = world.actions.controls(action, &race.cockpit(car).situation);
        }
        race.step();
        for env in 0..count {
            let State { race, episodes, .. } = &mut self.state;
            match episodes[env].has_ended() {
                true => self.reset(world, env, None, Wish::default())?,
                false => episodes[env].score(race, world.car_of(env), &world.task),
            }
        }
        Ok(())
    }

    pub fn show(&self, world: &World, observations: &mut [f32], reports: &mut [f64]) {
        let State { race, episodes, .. } = &self.state;
        let rows = observations.chunks_mut(world.sensors.len()).zip(reports.chunks_mut(REPORT));
        for (env, (episode, (observation, report))) in episodes.iter().zip(rows).enumerate() {
            let car = world.car_of(env);
            world.sensors.observe(&race.spec().track, race.cockpit(car), observation);
            report.copy_from_slice(&episode.report(race, car));
        }
    }
}
