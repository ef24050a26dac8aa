//! Many reinforcement-learning environments, stepped together.

mod agent;
mod columns;
mod draw;
mod expert;
mod group;
mod recent;
mod snapshot;
mod start;
mod task;

pub use snapshot::Snapshot;

use crate::field::{Field, Hosting};
use crate::replay::check_output;
use crate::track::Track;
use crate::{error, lock, to_json};
use draw::{ChosenTrack, Start, TrackChoice};
use group::{Group, report_width};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use race_api::math::Random;
use race_formats::file::{Inputs, Output};
use race_plugins::Catalogue;
use race_replay::REPLAY;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use recent::RecentActions;
use snapshot::Moment;
use start::StartOverride;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use task::{Shared, Task};

/// The environments that share a simulation: few enough to stay in the cache and to share out.
const SIDE_BY_SIDE: usize = 32;

#[pyclass(module = "race_sim._native")]
pub struct Envs {
    shared: Arc<Shared>,
    /// The files that the tracks were read from.
    inputs: Inputs,
    count: usize,
    groups: Mutex<Vec<Group>>,
    is_in_lanes: bool,
    pool: Option<ThreadPool>,
    /// Whether a single thread last went from the last group to the first.
    went_backwards: bool,
    /// The process that has their threads and workers, if they have any. A fork of it has neither.
    process: Option<u32>,
    actions: Vec<f64>,
    recent: RecentActions,
    observations: Vec<f32>,
    reports: Vec<f64>,
}

/// What the caller fixes of an episode: its start, and its track or the index of that.
#[derive(FromPyObject)]
struct Fixed(StartOverride, Option<TrackOrIndex>);

#[derive(FromPyObject)]
enum TrackOrIndex {
    Index(usize),
    Track(Track),
}

#[pymethods]
impl Envs {
    /// There is a field for each car that may be drawn. A track that is `None` is `random`.
    #[new]
    fn new(
        fields: Vec<PyRef<Field>>,
        tracks: Vec<Option<Track>>,
        task: Task,
        expert: Option<(String, Hosting)>,
        count: usize,
        threads: usize,
    ) -> PyResult<Envs> {
        let mut inputs = Inputs::default();
        tracks.iter().flatten().for_each(|track| inputs.add(&track.1));
        let choice =
            |it: Option<Track>| it.map_or(TrackChoice::Random, |it| TrackChoice::Fixed(it.0));
        let expert = expert.map(|(name, hosting)| Catalogue::new(hosting.into()).entry(&name));
        let (tracks, expert) = (tracks.into_iter().map(choice), expert.transpose().map_err(error)?);
        let shared = Shared::new(&fields, tracks.collect(), task, expert)?;
        let is_in_lanes = shared.runs_in_lanes();
        let (size, agents) = (group_size(is_in_lanes), count * shared.agents.len());
        let firsts = (0..count).step_by(size);
        let groups = firsts.map(|first| Group::new(&shared, size.min(count - first), is_in_lanes));
        Ok(Envs {
            inputs,
            count,
            groups: Mutex::new(groups.collect::<PyResult<_>>()?),
            is_in_lanes,
            pool: (threads > 1).then(|| pool_of(threads)).transpose()?,
            went_backwards: true,
            process: (threads > 1 || shared.needs_workers()).then(std::process::id),
            actions: vec![0.0; count * shared.action_width()],
            recent: RecentActions::default(),
            observations: vec![0.0; agents * shared.sensors.width()],
            reports: vec![0.0; agents * report_width(&shared)],
            shared: Arc::new(shared),
        })
    }

    fn observation_names(&self) -> Vec<String> {
        self.shared.sensors.names()
    }

    /// The name of each value of an action, with its least and its greatest.
    fn action_ranges(&self) -> Vec<(&'static str, f64, f64)> {
        self.shared.actions.describe(&self.shared.cars[0].constants)
    }

    /// Begins an episode in each chosen environment. A seed starts its random stream anew. `fixed`
    /// has an item for each environment, or one for all.
    fn reset(
        &mut self,
        py: Python,
        chosen: Vec<bool>,
        seeds: Vec<Option<u64>>,
        fixed: Vec<Fixed>,
    ) -> PyResult<()> {
        let is_foreign = |fixed: &Fixed| matches!(fixed.1, Some(TrackOrIndex::Track(_)));
        if self.is_in_lanes && fixed.iter().any(is_foreign) {
            self.leave_lanes(py)?;
        }
        self.for_each_group(py, |shared, group, first, _| {
            for env in (0..group.episodes().len()).filter(|env| chosen[first + env]) {
                let own = || group.episodes()[env].random.clone();
                let random = seeds[first + env].map_or_else(own, Random::new);
                let Fixed(fixed, track) = fixed.get(first + env).unwrap_or(&fixed[0]);
                let track = track.as_ref().map(|track| match track {
                    TrackOrIndex::Index(index) => ChosenTrack::Listed(*index),
                    TrackOrIndex::Track(track) => ChosenTrack::Other(track.0.clone()),
                });
                group.begin(shared, env, Start { random, fixed: *fixed, track })?;
            }
            Ok(())
        })
    }

    /// Runs a step. An environment whose episode had ended begins a new one instead.
    fn step(&mut self, py: Python, actions: PyBuffer<f64>) -> PyResult<()> {
        actions.copy_to_slice(py, &mut self.actions)?;
        if let Some(index) = self.actions.iter().position(|value| !value.is_finite()) {
            return Err(not_finite(self.actions[index], index, actions.shape()));
        }
        let stepped =
            self.for_each_group(py, |shared, group, _, actions| group.step(shared, actions));
        // Some may have taken the step even if another failed.
        self.recent.push(&self.actions, &mut lock(&self.groups), self.shared.action_width());
        stepped
    }

    /// Copies out what the last call left, a row for each agent.
    fn read(
        &self,
        py: Python,
        observations: PyBuffer<f32>,
        reports: PyBuffer<f64>,
    ) -> PyResult<()> {
        observations.copy_from_slice(py, &self.observations)?;
        reports.copy_from_slice(py, &self.reports)
    }

    /// The same, but returns the reports as [`columns`](columns::columns). `are_integers` has a byte
    /// for each number of a report.
    fn read_columns<'py>(
        &self,
        py: Python<'py>,
        observations: PyBuffer<f32>,
        are_integers: &[u8],
    ) -> PyResult<Bound<'py, PyByteArray>> {
        assert_eq!(are_integers.len(), report_width(&self.shared), "a byte for each number");
        observations.copy_from_slice(py, &self.observations)?;
        columns::columns(py, &self.reports, are_integers)
    }

    /// Copies out the expert's action for each agent.
    fn advice(&self, py: Python, actions: PyBuffer<f64>) -> PyResult<()> {
        let groups = lock(&self.groups);
        let advice = groups.iter().map(|group| group.advice(&self.shared));
        actions.copy_from_slice(py, &advice.collect::<PyResult<Vec<_>>>()?.concat())
    }

    fn snapshot(&mut self, py: Python) -> PyResult<Snapshot> {
        self.follow_fork(py)?;
        self.update_histories();
        Ok(Snapshot::of(&self.shared, &mut lock(&self.groups)))
    }

    /// A snapshot of one environment is restored to all.
    fn restore(&mut self, py: Python, snapshot: &Snapshot) -> PyResult<()> {
        self.follow_fork(py)?;
        let (copies, saved) = (snapshot.copies_for(&self.shared), snapshot.episodes.len());
        if saved != 1 && saved != self.count {
            let count = self.count;
            return Err(error(format_args!(
                "the snapshot is of {saved} environments, not {count}"
            )));
        }
        let moments: Vec<_> = snapshot.episodes.iter().cycle().take(self.count).collect();
        let is_copy_exact = copies.is_some() && self.shared.can_be_copied();
        if is_copy_exact || !self.rerun(py, &moments, self.shared.runs_in_lanes())? {
            // After a rerun that failed, an opponent is not repeatable, and the copy is all there is.
            let copies = copies.ok_or_else(|| {
                error(
                    "the snapshot leads to another state here; restore it to an environment with \
                     the same tracks, cars, opponents, rules and actions",
                )
            })?;
            let restore = |copy| Group::restore(&self.shared, copy);
            let groups: Vec<_> =
                py.detach(|| copies.iter().map(restore).collect::<PyResult<_>>())?;
            self.is_in_lanes = groups[0].is_in_lanes();
            *lock(&self.groups) = groups;
        }
        self.for_each_group(py, |_, _, _, _| Ok(()))
    }

    /// Writes an environment's episode so far as a replay.
    fn save_replay(&mut self, py: Python, env: usize, path: PathBuf, force: bool) -> PyResult<()> {
        let mut inputs = self.inputs.clone();
        self.shared.cars.iter().for_each(|car| inputs.add(&car.inputs));
        check_output(Some(Output::streamed(&path, REPLAY)), &inputs, force)?;
        self.update_histories();
        let moment = self.with_group(env, |group, env| Moment::of(&self.shared, group, env));
        py.detach(|| snapshot::record(&self.shared, &moment, &path))
    }

    /// The result of an environment's race so far, as JSON.
    fn result(&self, env: usize) -> String {
        self.with_group(env, |group, env| {
            to_json(&group.race().outcome_of(self.shared.car_of(env)))
        })
    }

    /// The values that were drawn for the agents' car in an environment.
    fn tuning(&self, env: usize) -> BTreeMap<String, f64> {
        self.with_group(env, |group, env| group.episodes()[env].conditions.tuning.clone())
    }

    fn track_name(&self, env: usize) -> String {
        self.with_group(env, |group, _| group.race().spec().track.name.clone())
    }

    /// An environment's track, and its cars with the first agent's first. Then their length and width.
    fn scene(&self, env: usize) -> (Track, Vec<DrawnCar>, [f64; 2]) {
        self.with_group(env, |group, env| {
            let (race, agent) = (group.race(), self.shared.car_of(env));
            let others = race.field_of(agent).filter(|&car| car != agent && race.is_driven(car));
            let cars = [agent].into_iter().chain(others).map(|car| {
                let rival = race.rival(car);
                (rival.x, rival.y, race.state(car).yaw, race.spec().entrants[car].colour)
            });
            let size = [group.constants().length, group.constants().width];
            (Track(race.spec().track.clone(), Inputs::default()), cars.collect(), size)
        })
    }
}

/// A car's x, y, yaw and colour.
type DrawnCar = (f64, f64, f64, u32);

impl Envs {
    /// Gives `read` an environment's group, and its number within that.
    fn with_group<T>(&self, env: usize, read: impl FnOnce(&Group, usize) -> T) -> T {
        let size = group_size(self.is_in_lanes);
        read(&lock(&self.groups)[env / size], env % size)
    }

    fn update_histories(&mut self) {
        self.recent.file(&mut lock(&self.groups), self.shared.action_width());
    }

    fn moments(&mut self) -> Vec<Moment> {
        self.update_histories();
        snapshot::moments(&self.shared, &lock(&self.groups))
    }

    /// Without the GIL, gives `work` each group with its first environment's number and its actions,
    /// and then copies out what the group shows.
    fn for_each_group(
        &mut self,
        py: Python,
        work: impl Fn(&Shared, &mut Group, usize, &[f64]) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        self.follow_fork(py)?;
        // The groups that came last are still in the cache, so they come first. Libraries keep a
        // fixed order, since their instances may share state.
        self.went_backwards = !self.went_backwards && !self.shared.has_drivers();
        let goes_backwards = self.went_backwards;
        let Envs { shared, groups, is_in_lanes, pool, actions, observations, reports, .. } = self;
        let (shared, size, actions) = (&**shared, group_size(*is_in_lanes), &*actions);
        let job = |(index, (group, (observations, reports))): (usize, (&mut Group, _))| {
            work(shared, group, index * size, &actions[index * size * shared.action_width()..])?;
            group.show(shared, observations, reports);
            Ok(())
        };
        let agents = size * shared.agents.len();
        let (seen, reported) = (agents * shared.sensors.width(), agents * report_width(shared));
        py.detach(|| match (pool, &mut *lock(groups)) {
            (Some(pool), groups) => pool.install(|| {
                let rows = observations.par_chunks_mut(seen).zip(reports.par_chunks_mut(reported));
                groups.par_iter_mut().zip(rows).enumerate().try_for_each(job)
            }),
            (None, groups) => {
                let rows = observations.chunks_mut(seen).zip(reports.chunks_mut(reported));
                let mut jobs = groups.iter_mut().zip(rows).enumerate();
                if goes_backwards { jobs.rev().try_for_each(job) } else { jobs.try_for_each(job) }
            }
        })
    }

    /// Runs an episode again in each environment, in lanes if they are wanted and can be used. If one
    /// leads somewhere else, nothing changes and the result is false.
    fn rerun(&mut self, py: Python, moments: &[&Moment], wants_lanes: bool) -> PyResult<bool> {
        let is_foreign =
            |it: &&Moment| matches!(it.history.start.track, Some(ChosenTrack::Other(_)));
        let is_in_lanes = wants_lanes && !moments.iter().any(is_foreign);
        let rerun = |moments| snapshot::rerun(&self.shared, moments, is_in_lanes);
        let size = group_size(is_in_lanes);
        let groups: PyResult<Option<Vec<Group>>> = py.detach(|| match &self.pool {
            Some(pool) => pool.install(|| moments.par_chunks(size).map(rerun).collect()),
            None => moments.chunks(size).map(rerun).collect(),
        });
        let Some(groups) = groups? else { return Ok(false) };
        (*lock(&self.groups), self.is_in_lanes) = (groups, is_in_lanes);
        Ok(true)
    }

    /// Gives each environment a simulation of its own, so that it can have a track of its own.
    fn leave_lanes(&mut self, py: Python) -> PyResult<()> {
        self.follow_fork(py)?;
        let moments = self.moments();
        let is_same = self.rerun(py, &Vec::from_iter(&moments), false)?;
        assert!(is_same, "a lone car comes out the same in a lane and by itself");
        Ok(())
    }

    fn is_forked(&self) -> bool {
        self.process.is_some_and(|process| process != std::process::id())
    }

    /// In a forked child, makes threads and workers of its own.
    fn follow_fork(&mut self, py: Python) -> PyResult<()> {
        if !self.is_forked() {
            return Ok(());
        }
        let threads = self.pool.as_ref().map(ThreadPool::current_num_threads);
        let moments = self.shared.needs_workers().then(|| self.moments());
        self.leave_to_parent();
        (self.pool, self.process) = (threads.map(pool_of).transpose()?, Some(std::process::id()));
        let Some(moments) = moments else { return Ok(()) };
        match self.rerun(py, &Vec::from_iter(&moments), false)? {
            true => Ok(()),
            false => Err(error("an opponent does not drive the same twice; fork before making it")),
        }
    }

    /// Dropping the parent's threads would wait for ever, and dropping its workers would end them.
    fn leave_to_parent(&mut self) {
        std::mem::forget(self.pool.take());
        if self.shared.needs_workers() {
            std::mem::forget(std::mem::take(&mut *lock(&self.groups)));
        }
    }
}

impl Drop for Envs {
    fn drop(&mut self) {
        if self.is_forked() {
            self.leave_to_parent();
        }
    }
}

/// The environments in each group but the last.
fn group_size(is_in_lanes: bool) -> usize {
    if is_in_lanes { SIDE_BY_SIDE } else { 1 }
}

fn pool_of(threads: usize) -> PyResult<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(error)
}

/// The error for the value at a flat `index` of an array of actions.
fn not_finite(value: f64, mut index: usize, shape: &[usize]) -> PyErr {
    let mut place = Vec::new();
    for length in shape.iter().rev() {
        place.insert(0, (index % length).to_string());
        index /= length;
    }
    let name = if shape.len() == 1 { "action" } else { "actions" };
    error(format_args!("{name}[{}] is {value}; an action must be finite", place.join(", ")))
}
