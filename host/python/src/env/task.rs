//! What all the environments of a batch have in common.

use super::draw::{CarChoice, TrackChoice, Tuning};
use crate::error;
use crate::field::Field;
use crate::policy::interface;
use pyo3::prelude::*;
use race_kit::policy::{Actions, Interface, Sensors};
use race_plugins::Entry;

/// An object with the attributes of `race_sim._batch.Task`.
#[derive(Debug, FromPyObject)]
pub struct Task {
    #[pyo3(from_py_with = interface)]
    pub interface: Interface,
    pub random_start: bool,
    pub stay_on_road: bool,
    pub whole_laps: bool,
    pub full_info: bool,
    /// An episode is truncated at the first of these two; the second is in seconds.
    pub max_ticks: u64,
    pub max_time: f64,
    /// The least and the greatest factor on the track's friction.
    pub grip: [f64; 2],
    pub tuning: Tuning,
}

/// A task with all that its episodes are drawn from.
pub struct Shared {
    pub task: Task,
    pub cars: Vec<CarChoice>,
    pub tracks: Vec<TrackChoice>,
    pub expert: Option<Entry>,
    pub sensors: Sensors,
    pub actions: Actions,
    /// The index of each agent's car in its race.
    pub agents: Vec<usize>,
}

impl Shared {
    /// The fields differ only in their cars.
    pub fn new(
        fields: &[PyRef<Field>],
        tracks: Vec<TrackChoice>,
        task: Task,
        expert: Option<Entry>,
    ) -> PyResult<Shared> {
        let cars = fields.iter().map(|field| CarChoice::new(field, &task.tuning));
        let cars = cars.collect::<PyResult<Vec<_>>>()?;
        if let Some(expert) = &expert {
            let fits = |car: &CarChoice| expert.check_fit(&car.field.car.car, &car.field.rules);
            cars.iter().try_for_each(fits).map_err(error)?;
        }
        let (sensors, actions) = (Sensors::new(&task.interface), Actions::new(&task.interface));
        let agents = fields[0].external_cars();
        Ok(Shared { task, cars, tracks, expert, sensors, actions, agents })
    }

    /// Whether every episode is of the same lone car on the same track, so that they can share a
    /// simulation.
    pub fn runs_in_lanes(&self) -> bool {
        let is_lone = |car: &CarChoice| car.field.cars() == 1 && !car.is_tuned();
        matches!((&self.cars[..], &self.tracks[..]), ([car], [TrackChoice::Fixed(_)]) if is_lone(car))
            && self.task.grip == [1.0; 2]
            && self.expert.is_none()
    }

    /// Whether a copy of a run holds all of its state: no library drives in it, or advises.
    pub fn can_be_copied(&self) -> bool {
        self.expert.is_none() && self.opponents().all(|it| it.is_confined() && !it.needs_worker())
    }

    /// Whether any driver but the agents drives or advises.
    pub fn has_drivers(&self) -> bool {
        self.opponents().chain(&self.expert).next().is_some()
    }

    pub fn needs_workers(&self) -> bool {
        self.opponents().chain(&self.expert).any(Entry::needs_worker)
    }

    fn opponents(&self) -> impl Iterator<Item = &Entry> {
        self.cars[0].field.entries().iter()
    }

    /// The values in the actions of one environment.
    pub fn action_width(&self) -> usize {
        self.agents.len() * self.actions.width()
    }

    /// The car of an agent of a group. Side by side, each agent's number is its car's.
    #[inline]
    pub fn car_of(&self, agent: usize) -> usize {
        self.agents.get(agent).copied().unwrap_or(agent)
    }

    /// The inverse of [`car_of`](Shared::car_of).
    #[inline]
    pub fn agent_of(&self, car: usize) -> usize {
        self.agents.iter().position(|&own| own == car).unwrap_or(car)
    }
}
