//! One worker, as the host sees it.

mod audit;

use super::account::{Account, Phase};
use super::inquest;
use super::launch::launch;
use super::protocol::{self, Charter, MAX_REPLY, Reply, garbled};
use crate::data::DataFolder;
use crate::linux::{self, Channel, Process};
use crate::native::{Answer, Job};
use crate::notes::Journal;
use crate::package::Package;
use crate::scratch::{Folders, Scratch};
use crate::{Budgets, Error, Failure, Fault, Notes};
use race_api::{Cockpit, Controls, abi};
use std::collections::BTreeMap;
use std::fs::File;
use std::mem;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// What a worker is charged for the host's work on each byte of a reply, s.
const REPLY_COST: f64 = 1e-8;

pub(crate) struct Worker {
    process: Process,
    pub(super) channel: Channel,
    /// Its standard output and error.
    output: File,
    scratch: Scratch,
    /// The working folder that it starts in.
    common: Option<PathBuf>,
    budgets: Budgets,
    account: Account,
    /// How many instances it was started for.
    instances: usize,
    /// Whether it has the turn.
    pub(super) busy: bool,
    /// Why it is gone.
    loss: Option<Fault>,
    /// Its CPU time at the last audit, s.
    cpu_time: f64,
    next_audit: Instant,
    /// The time that it may use before its scratch folders are checked again, s.
    unchecked: f64,
    /// The calls queued for the coming tick, and the words that they fill.
    queue: (usize, usize),
    last_queued: usize,
    /// The one instance that the turn in hand is for, if there is only one.
    subject: Option<usize>,
    answer: Answer,
    /// What has come for each instance, and has yet to be collected.
    post: BTreeMap<usize, (Notes, Option<Fault>)>,
}

impl Worker {
    /// Starts a worker, which has the turn until it has confined itself.
    pub(super) fn start(
        package: &Package,
        data: Option<&DataFolder>,
        instances: usize,
    ) -> Result<Worker, Error> {
        let (scratch, budgets) = (Scratch::new(), package.options.budgets);
        let common = scratch.make_common();
        let charter = Charter {
            host: std::process::id(),
            name: &package.stem,
            library: &package.bytes,
            copies: if package.info.has(abi::SHARES_LIBRARY) { 1 } else { instances },
            folders: Folders {
                data: data.map(|data| data.path.clone()),
                scratch: scratch.root().map(Into::into),
                working: common.clone(),
            },
            memory: budgets.memory.saturating_mul(1 << 20),
        };
        let (process, channel, output) = launch(&package.options, &charter)?;
        Ok(Worker {
            process,
            channel,
            output,
            scratch,
            common,
            budgets,
            // Its own start is not the driver's doing.
            account: Account::new(Budgets { planning: Budgets::DEFAULT.planning, ..budgets }),
            instances,
            busy: true,
            loss: None,
            cpu_time: 0.0,
            next_audit: Instant::now(),
            unchecked: 0.0,
            queue: (0, 0),
            last_queued: 0,
            subject: None,
            answer: Answer::Done,
            post: BTreeMap::new(),
        })
    }

    /// Opens the driver's account, once the worker's first turn is over.
    pub(super) fn report_for_duty(&mut self) -> Result<(), Error> {
        if let Some(fault) = &self.loss {
            let printed = self.post.values().flat_map(|(notes, _)| &notes.logs).last();
            let words = printed.and_then(|log| inquest::last_words(&log.text));
            let cause = words.map_or_else(|| format!("a worker failed ({fault})"), Into::into);
            return Err(Error::Confinement(cause));
        }
        (self.account, self.cpu_time) = (Account::new(self.budgets), self.process.cpu_time());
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
    pub fn suspect(&self) -> usize {
        self.channel.header().instance.load(Relaxed) as usize
    }

    /// The CPU time of its process, s.
    pub fn cpu_time(&self) -> f64 {
        self.cpu_time
    }

    pub fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    /// Whether instances with no working folder of their own have changed the one that they share.
    pub fn has_used_common_folder(&self) -> bool {
        self.common.as_ref().is_some_and(|common| {
            self.process.working_folder().is_some_and(|now| now != *common)
                || common.read_dir().is_ok_and(|mut files| files.next().is_some())
        })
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
            self.subject = (calls == 1).then_some(self.last_queued);
            self.busy = self.channel.send(&[]);
        }
    }

    pub(super) fn send_job(&mut self, job: &Job, phase: Phase) {
        if self.begin(phase, 1) {
            self.subject = Some(job.instance());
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

    /// Moves an instance's notes into `journal` as those of `car`, and says whether it has failed.
    #[inline]
    pub fn collect(&mut self, instance: usize, journal: &Journal, car: usize) -> Result<(), Fault> {
        let quiet = self.post.is_empty() && self.loss.is_none();
        if quiet { Ok(()) } else { self.open_post(instance, journal, car) }
    }

    #[cold]
    fn open_post(&mut self, instance: usize, journal: &Journal, car: usize) -> Result<(), Fault> {
        let (notes, fault) = self.post.remove(&instance).unwrap_or_default();
        journal.copy(notes, car);
        self.loss.clone().or(fault).map_or(Ok(()), Err)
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
            Ok(()) if self.instances > 1 && self.is_starved() => {
                self.lose(inquest::out_of_memory(&self.budgets));
            }
            Ok(()) if now >= self.next_audit || self.account.needs_settling_for(Phase::Racing) => {
                self.audit(0.0)
            }
            Ok(()) => {}
        }
    }

    pub(super) fn keep_to(&self, core: &linux::CoreClaim) {
        if self.loss.is_none() {
            self.process.keep_to(core);
        }
    }

    pub(super) fn kill(&mut self) {
        self.process.kill();
    }

    #[inline]
    fn begin(&mut self, phase: Phase, calls: usize) -> bool {
        if self.account.needs_settling_for(phase) {
            self.audit(0.0);
        }
        self.account.begin(phase, calls);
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
            let fault =
                if self.is_starved() { inquest::out_of_memory(&self.budgets) } else { fault };
            self.post.entry(instance).or_default().1 = Some(fault);
        }
        notes
            .logs
            .into_iter()
            .for_each(|log| self.post.entry(log.car).or_default().0.logs.push(log));
        for drawing in notes.drawings {
            self.post.entry(drawing.car).or_default().0.drawings.push(drawing);
        }
        self.account.owe(bytes.len() as f64 * REPLY_COST);
        Ok(())
    }
}
