//! The environments of one simulation: several lone cars side by side, or one race.

use super::Shared;
use super::episode::{Episode, REPORT};
use super::start::{self, StartOverride};
use crate::error;
use pyo3::PyResult;
use race_api::math::Random;
use race_run::{Driver, Run, SavedRun};
use race_sim::Race;

/// All that a snapshot keeps.
#[derive(Clone)]
pub struct State {
    run: SavedRun,
    track: usize,
    episodes: Vec<Episode>,
}

pub struct Group {
    run: Run,
    /// The index of the race's track.
    pub track: usize,
    episodes: Vec<Episode>,
}

impl Group {
    /// A group that waits to be reset.
    pub fn new(shared: &Shared, count: usize) -> PyResult<Group> {
        let mut spec = shared.grid(0, 0)?.spec;
        let race = if shared.runs_in_lanes() {
            spec.entrants = vec![spec.entrants[0].clone(); count];
            Race::side_by_side(spec, &vec![0; count])
        } else {
            Race::new(spec)
        };
        let episodes = vec![Episode::new(Random::new(0), 0.0); count];
        Ok(Group { run: Run::external(race.map_err(error)?), track: 0, episodes })
    }

    pub fn len(&self) -> usize {
        self.episodes.len()
    }

    pub fn race(&self) -> &Race {
        self.run.race()
    }

    pub fn reset(
        &mut self,
        shared: &Shared,
        env: usize,
        seed: Option<u64>,
        fixed: StartOverride,
    ) -> PyResult<()> {
        let mut random = seed.map_or_else(|| self.episodes[env].random.clone(), Random::new);
        // 53 bits, so that a reader of JSON that uses doubles loses none.
        let (car, race_seed) = (shared.car_of(env), random.bits() >> 11);
        self.track = (random.bits() % shared.tracks.len() as u64) as usize;
        let mut prepare = |race: &mut Race| {
            start::place(race, car, fixed, shared.task.random_start.then_some(&mut random));
            if shared.task.range_finders {
                race.fit_range_finders(car);
            }
        };
        if shared.runs_in_lanes() {
            self.run.race_mut().restart(car, race_seed);
            prepare(self.run.race_mut());
        } else {
            let grid = shared.grid(self.track, race_seed)?;
            let mut race = Race::new(grid.spec).map_err(error)?;
            prepare(&mut race);
            self.run = Run::from_race(race, &grid.drivers).map_err(error)?;
        }
        self.episodes[env] = Episode::new(random, self.race().state(car).progress);
        Ok(())
    }

    pub fn snapshot(&mut self) -> State {
        State { run: self.run.save(), track: self.track, episodes: self.episodes.clone() }
    }

    pub fn restore(&mut self, shared: &Shared, state: &State) -> PyResult<()> {
        let drivers = match shared.runs_in_lanes() {
            true => vec![Driver::External; self.len()],
            false => shared.grid(state.track, 0)?.drivers,
        };
        self.run = Run::restore(&state.run, &drivers).map_err(error)?;
        (self.track, self.episodes) = (state.track, state.episodes.clone());
        Ok(())
    }

    pub fn step(&mut self, shared: &Shared, actions: &[f64]) -> PyResult<()> {
        let width = shared.actions.len();
        let controls = |race: &Race, car: usize| {
            let action = &actions[(car - shared.agent) * width..][..width];
            shared.actions.controls(action, &race.cockpit(car).situation)
        };
        self.run.tick_with(&mut (), controls).map_err(error)?;
        for env in 0..self.len() {
            match self.episodes[env].has_ended() {
                true => self.reset(shared, env, None, StartOverride::default())?,
                false => {
                    self.episodes[env].score(self.run.race(), shared.car_of(env), &shared.task)
                }
            }
        }
        Ok(())
    }

    pub fn show(&self, shared: &Shared, observations: &mut [f32], reports: &mut [f64]) {
        let (race, episodes) = (self.race(), &self.episodes);
        let rows = observations.chunks_mut(shared.sensors.len()).zip(reports.chunks_mut(REPORT));
        for (env, (episode, (observation, report))) in episodes.iter().zip(rows).enumerate() {
            let car = shared.car_of(env);
            shared.sensors.observe(&race.spec().track, race.cockpit(car), observation);
            report.copy_from_slice(&episode.report(race, car));
        }
    }
}
