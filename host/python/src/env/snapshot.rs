//! Snapshots, and running episodes again from their histories.
//!
//! A copy of a race lacks the memory of its libraries, and cannot be pickled. So a snapshot also
//! holds each episode's history, from which any environment with the same options gets there again.

use super::group::{Group, History, SavedGroup};
use super::task::Shared;
use crate::{error, from_json, to_json};
use pyo3::prelude::*;
use race_api::math::Random;
use race_replay::Recorder;
use race_sim::{Notes, Race};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::{Arc, Weak};

/// The state of every environment.
#[pyclass(frozen, module = "race_sim._native")]
pub struct Snapshot {
    pub episodes: Vec<Moment>,
    /// Unless it has been pickled: whose groups it copied, and the copies.
    copies: Option<(Weak<Shared>, Vec<SavedGroup>)>,
}

/// An episode so far, with a check of where that has led.
#[derive(Clone, Serialize, Deserialize)]
pub struct Moment {
    pub history: History,
    /// Nothing before the first reset.
    checksum: Option<u64>,
}

#[pymethods]
impl Snapshot {
    #[new]
    fn new(json: &str) -> PyResult<Snapshot> {
        from_json(json).map(|episodes| Snapshot { episodes, copies: None })
    }

    fn __getnewargs__(&self) -> (String,) {
        (to_json(&self.episodes),)
    }
}

impl Snapshot {
    pub fn of(shared: &Arc<Shared>, groups: &mut [Group]) -> Snapshot {
        let copies = groups.iter_mut().map(Group::save).collect();
        Snapshot {
            episodes: moments(shared, groups),
            copies: Some((Arc::downgrade(shared), copies)),
        }
    }

    /// Its copies, if they are of these environments.
    pub fn copies_for(&self, shared: &Arc<Shared>) -> Option<&[SavedGroup]> {
        let (owner, copies) = self.copies.as_ref()?;
        (owner.as_ptr() == Arc::as_ptr(shared)).then_some(copies)
    }
}

/// One for each environment.
pub fn moments(shared: &Shared, groups: &[Group]) -> Vec<Moment> {
    let envs = groups.iter().flat_map(|it| (0..it.episodes().len()).map(move |env| (it, env)));
    envs.map(|(group, env)| Moment::of(shared, group, env)).collect()
}

impl Moment {
    pub fn of(shared: &Shared, group: &Group, env: usize) -> Moment {
        let episode = &group.episodes()[env];
        let checksum = episode.has_begun().then(|| checksum(group.race(), shared.car_of(env)));
        Moment { history: episode.history.clone(), checksum }
    }

    fn steps<'a>(&'a self, shared: &Shared) -> std::slice::ChunksExact<'a, f64> {
        self.history.actions.chunks_exact(shared.action_width())
    }

    /// Whether an episode that has just been run again has come here.
    fn is_reached(&self, shared: &Shared, group: &Group, env: usize) -> bool {
        self.checksum.is_none_or(|own| own == checksum(group.race(), shared.car_of(env)))
            && self.steps(shared).len() == group.episodes()[env].unfiled_steps
    }
}

/// Mixes the length of the track with the state of every car in a car's race.
fn checksum(race: &Race, car: usize) -> u64 {
    let cars = race.field_of(car).map(|car| race.rival(car));
    let numbers = cars.flat_map(|car| [car.x, car.y, car.vx, car.vy, car.fuel, car.length]);
    let mix = |sum: u64, number: f64| Random::new(sum ^ number.to_bits()).bits();
    numbers.fold(race.spec().track.length.to_bits(), mix)
}

/// A group that has run these episodes again, unless they led somewhere else.
pub fn rerun(shared: &Shared, moments: &[&Moment], is_in_lanes: bool) -> PyResult<Option<Group>> {
    let mut group = Group::new(shared, moments.len(), is_in_lanes)?;
    let width = shared.action_width();
    let mut actions = vec![0.0; moments.len() * width];
    let mut steps: Vec<_> = moments.iter().map(|moment| moment.steps(shared)).collect();
    let lengths: Vec<_> = steps.iter().map(ExactSizeIterator::len).collect();
    // Each episode begins when as many steps are left as it has had.
    for left in (0..=lengths.iter().copied().max().unwrap_or(0)).rev() {
        for (env, action) in actions.chunks_mut(width).enumerate() {
            if lengths[env] == left {
                group.begin(shared, env, moments[env].history.start.clone())?;
            }
            if let Some(step) = (lengths[env] >= left).then(|| steps[env].next()).flatten() {
                action.copy_from_slice(step);
            }
        }
        if left > 0 {
            group.advance(shared, &actions, &mut ())?;
        }
    }
    let is_same = moments.iter().enumerate().all(|(env, it)| it.is_reached(shared, &group, env));
    for (episode, moment) in group.episodes_mut().iter_mut().zip(moments) {
        episode.history.actions.clone_from(&moment.history.actions);
        episode.unfiled_steps = 0;
    }
    Ok(is_same.then_some(group))
}

/// Runs an episode again, and writes it as a replay.
pub fn record(shared: &Shared, moment: &Moment, path: &Path) -> PyResult<()> {
    let mut group = Group::new(shared, 1, false)?;
    group.begin(shared, 0, moment.history.start.clone())?;
    let placings = &group.episodes()[0].placings;
    let mut recorder = Recorder::of_episode(path, group.race().spec(), placings).map_err(error)?;
    moment.steps(shared).try_for_each(|actions| group.advance(shared, actions, &mut recorder))?;
    if !moment.is_reached(shared, &group, 0) {
        return Err(error(
            "the episode cannot be saved: an opponent does not drive the same twice",
        ));
    }
    recorder.finish(group.race(), &Notes::default()).map(drop).map_err(error)
}
