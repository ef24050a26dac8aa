//! Instances of a module outside any race.

use super::instance::{Instance, Tick};
use super::{Program, program_of};
use crate::backend::{Answer, Call, Job, JobServer, Phase, unpack};
use crate::data::DataFolder;
use crate::note_buffer::NoteBuffer;
use crate::scratch::Folders;
use crate::{Entry, Error, Fault};
use race_api::Situation;
use std::collections::BTreeMap;
use std::sync::Arc;

struct ModuleServer {
    program: Arc<Program>,
    instances: BTreeMap<usize, Instance>,
    /// The car of each note is the number of its instance.
    notes: Arc<NoteBuffer>,
}

pub(in crate::backend) fn job_server(entry: &Entry, notes: &Arc<NoteBuffer>) -> Box<dyn JobServer> {
    let program = program_of(&entry.package).clone();
    Box::new(ModuleServer { program, instances: BTreeMap::new(), notes: notes.clone() })
}

impl ModuleServer {
    fn instance(&mut self, number: usize) -> Result<&mut Instance, Fault> {
        self.instances.get_mut(&number).ok_or_else(|| Fault::crashed("the instance does not exist"))
    }
}

impl JobServer for ModuleServer {
    /// A module has no folders.
    fn make_folders(&mut self, _: Option<&DataFolder>) -> Result<Folders, Error> {
        Ok(Folders::default())
    }

    /// Each instance knows its own phase.
    fn run(&mut self, job: Job, _: Phase) -> Result<Answer, Fault> {
        match job {
            Job::Describe => unreachable!("a module is described when it is compiled"),
            Job::Create(number, setup) => {
                let instance = Instance::create(&self.program, *setup, &self.notes, number)?;
                self.instances.insert(number, instance);
                Ok(Answer::Done)
            }
            Job::Call(number, Call { dragster, view, field, controls }) => {
                let situation = unpack::<Situation>(&view).filter(|_| !dragster);
                let reply_words = controls.len();
                let tick = Tick {
                    is_dragster: dragster,
                    time: situation.map_or(0.0, |it| it.time),
                    reply_words,
                    words: controls.len() + view.len(),
                    rivals: &field,
                };
                let fill = |call: &mut [u64]| call.copy_from_slice(&[controls, view].concat());
                let instance = self.instance(number)?;
                instance.tick(tick, fill)?;
                instance.reply(reply_words).map(|reply| Answer::Controls(reply.into()))
            }
            Job::Time(number) => Ok(Answer::Time(self.instance(number)?.cpu_time())),
            Job::Destroy(number) => {
                let result = self.instance(number)?.destroy();
                self.instances.remove(&number);
                result.map(Answer::Destroyed)
            }
        }
    }
}
