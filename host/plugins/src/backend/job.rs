//! Single requests to an instance, as data that can be sent to a worker.

use super::InstanceSetup;
use crate::data::DataFolder;
use crate::scratch::Folders;
use crate::store::StoredData;
use crate::{Error, Failure, Fault, Info};
use serde::{Deserialize, Serialize};

/// Numbered instances of one driver, outside any race.
pub(crate) trait JobServer: Send {
    /// Makes the folders of one more instance.
    fn make_folders(&mut self, data: Option<&DataFolder>) -> Result<Folders, Error>;

    /// Does a job, within the budget of that phase if there are budgets.
    fn run(&mut self, job: Job, phase: Phase) -> Result<Answer, Fault>;
}

/// The part of an instance's life that a call belongs to. Each has its own budget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Phase {
    Planning,
    FirstTick,
    Racing,
    Leaving,
}

/// Something to do to an instance.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Job {
    /// Loads a library and reads its metadata.
    Describe,
    Create(usize, Box<InstanceSetup>),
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
    Destroyed(InstanceResult),
}

/// What an instance leaves behind.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct InstanceResult {
    pub stored: StoredData,
    /// s.
    pub cpu_time: f64,
}

impl InstanceResult {
    /// The result with its CPU time limited to `cpu_time`, since a worker may claim any number.
    pub fn at_most(self, cpu_time: f64) -> InstanceResult {
        let claimed = Some(self.cpu_time).filter(|claimed| (0.0..=cpu_time).contains(claimed));
        InstanceResult { cpu_time: claimed.unwrap_or(cpu_time), ..self }
    }
}

/// The fault of a driver whose answer makes no sense.
pub(crate) fn garbled() -> Fault {
    Fault::new(Failure::BadOutput, "it garbled its reply to the host")
}
