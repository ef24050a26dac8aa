//! The backend for cars that the caller drives: a person at the viewer, or an object in Python.

use super::{Backend, Caller, InstanceResult, Shared};
use crate::Error;
use race_sim::Race;

pub(crate) struct External {
    pub cars: Vec<usize>,
}

impl Backend for External {
    fn send(&mut self, _: &Race) -> Result<(), Error> {
        Ok(())
    }

    fn collect(&mut self, race: &mut Race, _: &mut Shared, caller: Caller) -> Result<(), Error> {
        for &car in &self.cars {
            if race.is_driven(car) {
                *race.controls_mut(car) = caller(race, car);
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &mut Shared) -> Result<Vec<(usize, InstanceResult)>, Error> {
        Ok(Vec::new())
    }
}
