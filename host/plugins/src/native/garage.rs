//! Numbered instances of one driver that are worked on by messages, as a worker's are.

use super::{Brief, Farewell, Field, Instance, Library};
use crate::notes::Journal;
use crate::{Fault, Info};
use race_api::Controls;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Something to do to an instance.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Job {
    /// Loads a library and reads its metadata.
    Describe,
    Create(usize, Box<Brief>),
    Call(usize, Call),
    /// Asks for its CPU time so far.
    Time(usize),
    Destroy(usize),
}

impl Job {
    /// The number of the instance that it concerns.
    pub fn instance(&self) -> usize {
        match *self {
            Job::Describe => 0,
            Job::Create(number, _)
            | Job::Call(number, _)
            | Job::Time(number)
            | Job::Destroy(number) => number,
        }
    }
}

/// One call with packed structs of any size.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Call {
    pub dragster: bool,
    pub view: Vec<u64>,
    pub field: Vec<u64>,
    pub controls: Vec<u64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) enum Answer {
    #[default]
    Done,
    Described(Info),
    Controls(Vec<u64>),
    /// s.
    Time(f64),
    Destroyed(Farewell),
}

/// Gives the library for one more instance.
type Supplier = Box<dyn FnMut() -> Result<Arc<Library>, String> + Send + Sync>;

pub(crate) struct Garage {
    supplier: Supplier,
    instances: Vec<Option<Instance>>,
    /// Its cars are the instances.
    pub journal: Arc<Journal>,
}

impl Garage {
    pub fn new(supplier: Supplier) -> Garage {
        Garage { supplier, instances: Vec::new(), journal: Arc::default() }
    }

    pub fn work(&mut self, job: Job) -> Result<Answer, Fault> {
        match job {
            Job::Describe => {
                let library = (self.supplier)().map_err(Fault::crashed)?;
                Ok(Answer::Described(library.info().clone()))
            }
            Job::Create(number, brief) => self.create(number, *brief).map(|()| Answer::Done),
            Job::Call(number, Call { dragster, view, field, mut controls }) => {
                let (result, time) = crate::linux::timed(|| {
                    let instance = self.instance(number)?;
                    instance.field.update(&field);
                    instance.call_grown(dragster, &view, &mut controls)
                });
                self.charge(number, time);
                result.map(|()| Answer::Controls(controls))
            }
            Job::Time(number) => Ok(Answer::Time(self.instance(number)?.cpu_time)),
            Job::Destroy(number) => {
                let farewell = self.instance(number)?.destroy();
                self.instances[number] = None;
                Ok(Answer::Destroyed(farewell))
            }
        }
    }

    /// Calls `drive` with a packed cockpit and rivals.
    #[inline]
    pub fn drive(
        &mut self,
        number: usize,
        view: &[u64],
        field: &[u64],
        controls: &mut Controls,
    ) -> Result<(), Fault> {
        let instance = self.instance(number)?;
        if !field.is_empty() {
            instance.field.update(field);
        }
        instance.drive_packed(view, controls)
    }

    /// Adds to an instance's CPU time, s.
    #[inline]
    pub fn charge(&mut self, number: usize, time: f64) {
        if let Some(Some(instance)) = self.instances.get_mut(number) {
            instance.cpu_time += time;
        }
    }

    fn create(&mut self, number: usize, brief: Brief) -> Result<(), Fault> {
        let library = (self.supplier)().map_err(Fault::unloadable)?;
        let field = Field::of(&brief.field, brief.growth);
        let instance = Instance::create(library, brief, field, &self.journal, number)?;
        if self.instances.len() <= number {
            self.instances.resize_with(number + 1, || None);
        }
        self.instances[number] = Some(instance);
        Ok(())
    }

    #[inline]
    fn instance(&mut self, number: usize) -> Result<&mut Instance, Fault> {
        let instance = self.instances.get_mut(number).and_then(Option::as_mut);
        instance.ok_or_else(|| Fault::crashed("the instance does not exist"))
    }
}
