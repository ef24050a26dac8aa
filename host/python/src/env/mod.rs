//! Many reinforcement-learning environments, stepped together.

mod action;
mod episode;
mod group;
mod observation;
mod start;

use crate::field::Field;
use crate::track::Track;
use crate::{error, lock, to_json};
use action::Actions;
use episode::REPORT;
use group::{Group, State};
use observation::Sensors;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use start::StartOverride;
use std::sync::{Arc, Mutex};

/// The environments that share a simulation: few enough to stay in the cache and to share out.
const SIDE_BY_SIDE: usize = 32;

/// An object with the attributes of `race_sim._batch.Task`.
#[derive(Clone, Copy, FromPyObject)]
struct Task {
    range_finders: bool,
    nearby: bool,
    raw_actions: bool,
    random_start: bool,
    stay_on_road: bool,
    max_steps: u64,
}

/// What all the environments have in common.
struct Shared {
    field: Py<Field>,
    tracks: Vec<Arc<race_sim::Track>>,
    task: Task,
    sensors: Sensors,
    actions: Actions,
    /// The agent's index in a race with opponents.
    agent: usize,
}

#[pyclass(module = "race_sim._native")]
pub struct Envs {
    shared: Arc<Shared>,
    groups: Mutex<Vec<Group>>,
    /// The environments in each group but the last.
    group_size: usize,
    pool: Option<ThreadPool>,
    actions: Vec<f64>,
    observations: Vec<f32>,
    reports: Vec<f64>,
}

/// The state of every environment.
#[pyclass(frozen, module = "race_sim._native")]
pub struct Snapshot {
    shared: Arc<Shared>,
    states: Vec<State>,
}

#[pymethods]
impl Envs {
    #[new]
    fn new(
        field: Py<Field>,
        tracks: Vec<Track>,
        task: Task,
        count: usize,
        threads: usize,
    ) -> PyResult<Envs> {
        let (car, agent) = (field.get().constants(), field.get().external_cars()[0]);
        let (sensors, actions) = (Sensors::new(&car, task), Actions::new(&car, task.raw_actions));
        let tracks = tracks.into_iter().map(|track| track.0).collect();
        let shared = Shared { field, tracks, task, sensors, actions, agent };
        let group_size = if shared.runs_in_lanes() { SIDE_BY_SIDE } else { 1 };
        let firsts = (0..count).step_by(group_size);
        let groups = firsts.map(|first| Group::new(&shared, group_size.min(count - first)));
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        Ok(Envs {
            groups: Mutex::new(groups.collect::<PyResult<_>>()?),
            group_size,
            pool: pool.transpose().map_err(error)?,
            actions: vec![0.0; count * shared.actions.len()],
            observations: vec![0.0; count * shared.sensors.len()],
            reports: vec![0.0; count * REPORT],
            shared: Arc::new(shared),
        })
    }

    fn observation_names(&self) -> Vec<String> {
        self.shared.sensors.names()
    }

    /// Begins an episode in each chosen environment. A seed starts its random stream anew.
    fn reset(
        &mut self,
        py: Python,
        chosen: Vec<bool>,
        seeds: Vec<Option<u64>>,
        fixed: StartOverride,
    ) -> PyResult<()> {
        self.for_each_group(py, |shared, group, first, _| {
            let envs = (0..group.len()).filter(|env| chosen[first + env]);
            envs.into_iter().try_for_each(|env| group.reset(shared, env, seeds[first + env], fixed))
        })
    }

    /// Runs a tick. An environment whose episode had ended begins a new one instead.
    fn step(&mut self, py: Python, actions: PyBuffer<f64>) -> PyResult<()> {
        actions.copy_to_slice(py, &mut self.actions)?;
        if let Some(index) = self.actions.iter().position(|value| !value.is_finite()) {
            let (value, width) = (self.actions[index], self.shared.actions.len());
            let place = match self.actions.len() == width {
                true => format!("action[{index}]"),
                false => format!("actions[{}, {}]", index / width, index % width),
            };
            return Err(error(format_args!("{place} is {value}; an action must be finite")));
        }
        self.for_each_group(py, |shared, group, _, actions| group.step(shared, actions))
    }

    /// Copies out what the last call left, a row for each environment.
    fn read(
        &self,
        py: Python,
        observations: PyBuffer<f32>,
        reports: PyBuffer<f64>,
    ) -> PyResult<()> {
        observations.copy_from_slice(py, &self.observations)?;
        reports.copy_from_slice(py, &self.reports)
    }

    fn snapshot(&self) -> Snapshot {
        let states = lock(&self.groups).iter_mut().map(Group::snapshot).collect();
        Snapshot { shared: self.shared.clone(), states }
    }

    fn restore(&mut self, py: Python, snapshot: &Snapshot) -> PyResult<()> {
        if !Arc::ptr_eq(&snapshot.shared, &self.shared) {
            return Err(error("a snapshot can be restored only to the environment that took it"));
        }
        let size = self.group_size;
        self.for_each_group(py, |shared, group, first, _| {
            group.restore(shared, &snapshot.states[first / size])
        })
    }

    /// The result of an environment's race so far, as JSON.
    fn result(&self, env: usize) -> String {
        let group = &lock(&self.groups)[env / self.group_size];
        to_json(&group.race().outcome_of(self.shared.car_of(env % self.group_size)))
    }

    /// The index of an environment's track, and its cars with the agent's first: x, y, yaw, colour.
    fn scene(&self, env: usize) -> (usize, Vec<(f64, f64, f64, u32)>) {
        let group = &lock(&self.groups)[env / self.group_size];
        let race = group.race();
        let agent = self.shared.car_of(env % self.group_size);
        let others = race.field_of(agent).filter(|&car| car != agent && race.is_driven(car));
        let cars = [agent].into_iter().chain(others).map(|car| {
            let rival = race.rival(car);
            (rival.x, rival.y, race.state(car).yaw, race.spec().entrants[car].colour)
        });
        (group.track, cars.collect())
    }
}

impl Envs {
    /// Without the GIL, gives `work` each group with its first environment's number and its actions,
    /// and then copies out what the group shows.
    fn for_each_group(
        &mut self,
        py: Python,
        work: impl Fn(&Shared, &mut Group, usize, &[f64]) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        let Envs { shared, groups, group_size: size, pool, actions, observations, reports } = self;
        let (shared, size, actions) = (&**shared, *size, &*actions);
        let job = |(index, (group, (observations, reports))): (usize, (&mut Group, _))| {
            work(shared, group, index * size, &actions[index * size * shared.actions.len()..])?;
            group.show(shared, observations, reports);
            Ok(())
        };
        let (seen, reported) = (size * shared.sensors.len(), size * REPORT);
        py.detach(|| match (pool, &mut *lock(groups)) {
            (Some(pool), groups) => pool.install(|| {
                let rows = observations.par_chunks_mut(seen).zip(reports.par_chunks_mut(reported));
                groups.par_iter_mut().zip(rows).enumerate().try_for_each(job)
            }),
            (None, groups) => {
                let rows = observations.chunks_mut(seen).zip(reports.chunks_mut(reported));
                groups.iter_mut().zip(rows).enumerate().try_for_each(job)
            }
        })
    }
}

impl Shared {
    /// Whether every episode is of one car on the same track, so that they can share a simulation.
    fn runs_in_lanes(&self) -> bool {
        self.tracks.len() == 1 && !self.field.get().0.has_plugins()
    }

    /// The race on the track of that index.
    fn grid(&self, track: usize, seed: u64) -> PyResult<race_run::Grid> {
        self.field.get().0.grid(&self.tracks[track], seed).map_err(error)
    }

    /// The agent's car in an environment of a group.
    fn car_of(&self, env: usize) -> usize {
        self.agent + env
    }
}
