//! One worker, as the host sees it.

mod monitor;

use super::exit_cause;
use super::launch::launch;
use super::protocol::{self, MAX_REPLY, Reply, WorkerConfig};
use crate::backend::budget::{self, BudgetTracker};
use crate::backend::{Answer, Job, Phase, garbled, last_line};
use crate::note_buffer::NoteBuffer;
use crate::package::Package;
use crate::platform::sandbox::{Channel, CoreClaim, Process};
use crate::scratch::{Folders, Scratch};
use crate::{Budgets, Error, Failure, Fault};
use race_api::{Cockpit, Controls, abi};
use race_sim::Notes;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::mem;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// What a worker is charged for the host's work on each byte of a reply, s.
const REPLY_COST: f64 = 1e-8;

pub(super) struct Worker {
    process: Process,
    /// The driver's library, for explaining a crash.
    library: Arc<Cow<'static, [u8]>>,
    pub(super) channel: Channel,
    /// Its standard output and error.
    output: File,
    has_printed: bool,
    scratch: Scratch,
    /// The working folder that it starts in.
    common: PathBuf,
    budgets: Budgets,
    budget: BudgetTracker,
    /// How many instances it was started for.
    instances: usize,
    /// Whether it has the turn.
    pub(super) busy: bool,
    /// Why it is gone.
    loss: Option<Fault>,
    /// Its CPU time at the last check, s.
    cpu_time: f64,
    next_check: Instant,
    /// The time that it may use before its scratch folders are checked again, s.
    unchecked: f64,
    /// The calls queued for the coming tick, and the words that they fill.
    queue: (usize, usize),
    last_queued: usize,
    /// The one instance that the present turn is for, if there is only one.
    only_instance: Option<usize>,
    answer: Answer,
    /// What has come for each instance, and has yet to be collected.
    inbox: BTreeMap<usize, (Notes, Option<Fault>)>,
}

impl Worker {
    /// Starts a worker, which has the turn until it has confined itself.
    pub(super) fn start(package: &Package, instances: usize) -> Result<Worker, Error> {
        let (scratch, budgets) = (Scratch::new()?, package.options.budgets);
        let common = scratch.make_common()?;
        let config = WorkerConfig {
            host: std::process::id(),
            name: &package.stem,
            library: &package.bytes,
            copies: if package.info.has(abi::SHARES_LIBRARY) { 1 } else { instances },
            is_shared: instances > 1,
            folders: Folders {
                data: package.data_path().map(Into::into),
                scratch: Some(scratch.root().into()),
                working: Some(common.clone()),
            },
            memory: budgets.memory.saturating_mul(1 << 20),
        };
        let (process, channel, output) = launch(&package.options, &config)?;
        Ok(Worker {
            process,
            library: package.bytes.clone(),
            channel,
            output,
            has_printed: false,
            scratch,
            common,
            budgets,
            // The time that the worker takes to start is not charged to the driver.
            budget: BudgetTracker::new(Budgets { planning: Budgets::DEFAULT.planning, ..budgets }),
            instances,
            busy: true,
            loss: None,
            cpu_time: 0.0,
            next_check: Instant::now(),
            unchecked: 0.0,
            queue: (0, 0),
            last_queued: 0,
            only_instance: None,
            answer: Answer::Done,
            inbox: BTreeMap::new(),
        })
    }

    /// Starts the driver's budgets, once the worker's first turn is over.
    pub(super) fn check_ready(&mut self) -> Result<(), Error> {
        if let Some(fault) = &self.loss {
            let printed = self.inbox.values().flat_map(|(notes, _)| &notes.logs).last();
            let words = printed.and_then(|log| last_line(&log.text));
            let cause = words.unwrap_or(&fault.detail);
            return Err(Error::Host(format!("a worker cannot be started: {cause}")));
        }
        (self.budget, self.cpu_time) = (BudgetTracker::new(self.budgets), self.process.cpu_time());
        Ok(())
    }

    #[inline]
    pub fn loss(&self) -> Option<&Fault> {
        self.loss.as_ref()
    }

    /// Whether it has the turn, and has not passed it back.
    #[inline]
    pub(super) fn is_late(&self) -> bool {
        self.busy && !self.channel.is_my_turn()
    }

    /// The instance that it says it was last in.
    pub fn last_instance(&self) -> usize {
        self.channel.header().instance.load(Relaxed) as usize
    }

    /// The CPU time of its process, s.
    pub fn cpu_time(&self) -> f64 {
        self.cpu_time
    }

    /// Whether it has ever printed anything.
    pub fn has_printed(&self) -> bool {
        self.has_printed
    }

    pub fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    /// Whether instances with no working folder of their own have changed the one that they share.
    pub fn has_used_common_folder(&self) -> bool {
        // An error counts as a change, which only costs time.
        self.process.working_folder().map_or(true, |now| now != self.common)
            || self.common.read_dir().map_or(true, |mut files| files.next().is_some())
    }

    /// Whether it has several instances, and they keep files open.
    pub fn keeps_files(&self) -> bool {
        self.instances > 1 && self.channel.header().keeps_files.load(Relaxed) != 0
    }

    /// Adds a call to the coming tick, and returns its place there.
    #[inline]
    pub fn queue(&mut self, instance: usize, cockpit: &Cockpit, field: &[u64]) -> usize {
        let (calls, words) = &mut self.queue;
        *words +=
            protocol::pack_call(&mut self.channel.calls()[*words..], instance, cockpit, field);
        self.last_queued = instance;
        *calls += 1;
        *calls - 1
    }

    /// Sends the queued calls, if there are any.
    #[inline]
    pub(super) fn send_queue(&mut self, phase: Phase) {
        let (calls, _) = mem::take(&mut self.queue);
        if calls > 0 && self.begin(phase, calls) {
            self.channel.header().calls.store(calls as u32, Relaxed);
            self.only_instance = (calls == 1).then_some(self.last_queued);
            self.busy = self.channel.send(&[]);
        }
    }

    pub(super) fn send_job(&mut self, job: &Job, phase: Phase) {
        if self.begin(phase, 1) {
            self.only_instance = Some(job.instance());
            self.channel.header().calls.store(0, Relaxed);
            self.busy = self.channel.send(&protocol::encode(job));
            if !self.busy {
                self.lose(Fault::new(Failure::Memory, "its track and data are too large to send"));
            }
        }
    }

    /// The controls from the call in this place of the last tick.
    #[inline]
    pub fn controls(&self, place: usize) -> Controls {
        Controls { size: Controls::NONE.size, ..self.channel.controls(place) }
    }

    pub(super) fn take_answer(&mut self) -> Answer {
        mem::take(&mut self.answer)
    }

    /// Moves an instance's notes into `notes` as those of `car`, and says whether it has failed.
    #[inline]
    pub fn collect(
        &mut self,
        instance: usize,
        notes: &NoteBuffer,
        car: usize,
    ) -> Result<(), Fault> {
        let quiet = self.inbox.is_empty() && self.loss.is_none();
        if quiet { Ok(()) } else { self.read_inbox(instance, notes, car) }
    }

    #[cold]
    fn read_inbox(&mut self, instance: usize, notes: &NoteBuffer, car: usize) -> Result<(), Fault> {
        let (received, fault) = self.inbox.remove(&instance).unwrap_or_default();
        notes.copy(received, car);
        let Some(fault) = self.loss.clone().or(fault) else { return Ok(()) };
        self.scratch.check_after_failure()?;
        Err(exit_cause::with_thread_hint(fault, &self.library))
    }

    /// Takes the reply, once the worker has passed the turn back.
    #[inline]
    pub(super) fn receive(&mut self, now: Instant) {
        self.busy = false;
        let received =
            self.read_reply().and_then(|()| match self.channel.header().printed.load(Relaxed) {
                0 => Ok(()),
                _ => self.read_output().map(drop),
            });
        match received {
            Err(fault) => self.lose(fault),
            // Alone, an instance might have had enough.
            Ok(()) if self.instances > 1 && self.ran_out_of_memory() => {
                self.lose(budget::out_of_memory(&self.budgets));
            }
            Ok(())
                if now >= self.next_check || self.budget.needs_charging_before(Phase::Racing) =>
            {
                self.check_budgets(0.0)
            }
            Ok(()) => {}
        }
    }

    pub(super) fn pin_to(&self, core: &CoreClaim) {
        if self.loss.is_none() {
            self.process.pin_to(core);
        }
    }

    pub(super) fn kill(&mut self) {
        self.process.kill();
    }

    #[inline]
    fn begin(&mut self, phase: Phase, calls: usize) -> bool {
        if self.budget.needs_charging_before(phase) {
            self.check_budgets(0.0);
        }
        self.budget.begin(phase, calls);
        self.loss.is_none()
    }

    #[inline]
    fn read_reply(&mut self) -> Result<(), Fault> {
        let bytes = self.channel.receive(MAX_REPLY).ok_or_else(garbled)?;
        if bytes.is_empty() {
            return Ok(());
        }
        let Reply { answer, faults, notes } =
            Reply::decode(&bytes, self.instances).ok_or_else(garbled)?;
        self.answer = answer;
        for (instance, fault) in faults {
            let fault = if self.ran_out_of_memory() && fault.failure != Failure::Host {
                budget::out_of_memory(&self.budgets)
            } else {
                fault
            };
            self.inbox.entry(instance).or_default().1 = Some(fault);
        }
        notes
            .logs
            .into_iter()
            .for_each(|log| self.inbox.entry(log.car).or_default().0.logs.push(log));
        for drawing in notes.drawings {
            self.inbox.entry(drawing.car).or_default().0.drawings.push(drawing);
        }
        self.budget.add_to_next_charge(bytes.len() as f64 * REPLY_COST);
        Ok(())
    }
}
