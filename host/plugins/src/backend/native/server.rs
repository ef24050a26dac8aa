//! Numbered instances of one driver, on which jobs are done. A worker holds one such set.

use super::Library;
use super::instance::Instance;
use crate::backend::rivals::SharedRivals;
use crate::backend::{Answer, Call, InstanceSetup, Job};
use crate::note_buffer::NoteBuffer;
use crate::{Failure, Fault};
use race_api::Controls;
use std::sync::Arc;

/// Gives the library for one more instance.
type LibraryLoader = Box<dyn FnMut() -> Result<Arc<Library>, Fault> + Send + Sync>;

pub(crate) struct InstanceServer {
    load_library: LibraryLoader,
    instances: Vec<Option<Instance>>,
    /// The car of each note is the number of its instance.
    pub notes: Arc<NoteBuffer>,
}

impl InstanceServer {
    pub fn new(load_library: LibraryLoader, notes: Arc<NoteBuffer>) -> InstanceServer {
        InstanceServer { load_library, instances: Vec::new(), notes }
    }

    pub fn work(&mut self, job: Job) -> Result<Answer, Fault> {
        match job {
            Job::Describe => {
                let library = (self.load_library)()?;
                Ok(Answer::Described(library.info().clone()))
            }
            Job::Create(number, setup) => self.create(number, *setup).map(|()| Answer::Done),
            Job::Call(number, Call { dragster, view, field, mut controls }) => {
                let (result, time) = crate::platform::timed(|| {
                    let instance = self.instance(number)?;
                    instance.field.update(&field);
                    instance.call_grown(dragster, &view, &mut controls)
                });
                self.charge(number, time);
                result.map(|()| Answer::Controls(controls))
            }
            Job::Time(number) => Ok(Answer::Time(self.instance(number)?.cpu_time)),
            Job::Destroy(number) => {
                let result = self.instance(number)?.destroy();
                self.instances[number] = None;
                result.map(Answer::Destroyed)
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

    fn create(&mut self, number: usize, setup: InstanceSetup) -> Result<(), Fault> {
        let library = (self.load_library)().map_err(unloadable)?;
        let field = SharedRivals::of(&setup.field, setup.growth);
        let instance = Instance::create(library, setup, field, &self.notes, number)?;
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

/// The fault of a library that loaded once, but not for this car.
fn unloadable(fault: Fault) -> Fault {
    match fault.failure {
        Failure::Host => fault,
        _ => Fault::crashed(format!("its library {fault}")),
    }
}
