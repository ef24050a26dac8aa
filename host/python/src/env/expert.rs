//! A driver that rides along in each agent's car, and says what it would do.

use super::task::Shared;
use crate::error;
use pyo3::PyResult;
use race_api::{Car, Controls};
use race_plugins::{Entry, Fault, Probe, ProbeCar};
use race_sim::Race;

/// It is called in every tick, as in a race, so that what it remembers stays true.
pub struct Expert {
    name: String,
    probe: Probe,
    /// For each agent, an instance and its latest reply.
    advisers: Vec<(ProbeCar, Controls)>,
}

impl Expert {
    pub fn new(entry: &Entry, race: &Race, cars: &[usize]) -> PyResult<Expert> {
        let mut probe = Probe::new(entry, cars.len()).map_err(error)?;
        let create = |&car| Ok((probe.create(race, car)?, Controls::NONE));
        let advisers = cars.iter().map(create).collect::<Result<_, Fault>>();
        let advisers = advisers.map_err(|fault| failure(entry.name(), fault))?;
        Ok(Expert { name: entry.name().into(), probe, advisers })
    }

    /// Shows it the present tick in each of these cars.
    pub fn consult(&mut self, race: &mut Race, cars: &[usize]) -> PyResult<()> {
        let field: Vec<_> = race.field_of(cars[0]).map(|car| race.rival(car)).collect();
        for (&car, (instance, reply)) in cars.iter().zip(&mut self.advisers) {
            if !race.is_driven(car) {
                continue;
            }
            let given = self.probe.drive(*instance, race.cockpit(car), &field);
            *reply = given.map_err(|fault| failure(&self.name, fault))?;
            if reply.range_finders != 0 && race.cockpit(car).ranges().is_empty() {
                race.fit_range_finders(car);
            }
        }
        Ok(())
    }

    /// Its latest replies as actions, one after the other.
    pub fn actions(&self, shared: &Shared, race: &Race, constants: &Car) -> PyResult<Vec<f64>> {
        let action = |(&car, (_, reply)): (&usize, &(_, Controls))| {
            shared.actions.imitating(reply, constants, &race.cockpit(car).situation)
        };
        let actions: Vec<f64> = shared.agents.iter().zip(&self.advisers).flat_map(action).collect();
        match actions.iter().any(|value| value.is_nan()) {
            true => Err(failure(&self.name, "its controls are not finite")),
            false => Ok(actions),
        }
    }
}

fn failure(name: &str, cause: impl std::fmt::Display) -> pyo3::PyErr {
    error(format_args!("the expert `{name}` failed: {cause}"))
}
