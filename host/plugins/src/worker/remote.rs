//! One worker, as the host sees it.

use super::account::{Account, Phase};
use super::inquest::{self, MAX_SCRATCH_BYTES};
use super::protocol::{self, Charter, MAX_REPLY, Reply, WORKER_FLAG, garbled};
use super::serve::HOOKED;
use crate::data::{DataFolder, Folders, Scratch};
use crate::linux::{self, Channel, Process};
use crate::native::{Answer, Job, Plain, unpack};
use crate::notes::Journal;
use crate::package::Package;
use crate::{Budgets, Error, Failure, Fault, Notes};
use race_api::{Cockpit, Controls, abi};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Seek;
use std::os::unix::fs::FileExt;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{env, io, mem};

/// How much of what a worker printed in one turn is read, bytes.
const MAX_PRINT_READ: u64 = 64 << 10;
/// What a worker is charged for the host's work on each byte of a reply, s.
const REPLY_COST: f64 = 1e-8;

pub(crate) struct Worker {
    process: Process,
    pub(super) channel: Channel,
    /// Its standard output and error.
    output: File,
    scratch: Scratch,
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
    next_scratch_check: Instant,
    /// The packed calls of the coming tick, and their number.
    queue: (Vec<u64>, usize),
    /// The one instance that the turn in hand is for, if there is only one.
    subject: Option<usize>,
    controls: Vec<u64>,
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
        let charter = Charter {
            host: std::process::id(),
            name: &package.stem,
            library: &package.bytes,
            copies: if package.info.has(abi::SHARES_LIBRARY) { 1 } else { instances },
            folders: Folders {
                data: data.map(|data| data.path.clone()),
                scratch: scratch.root().map(Into::into),
                working: None,
            },
            memory: budgets.memory.saturating_mul(1 << 20),
        };
        let (process, channel, output) = launch(command(package)?, &charter)
            .map_err(|error| Error::Confinement(format!("a worker cannot be started ({error})")))?;
        Ok(Worker {
            process,
            channel,
            output,
            scratch,
            budgets,
            // Its own start is not the driver's doing.
            account: Account::new(Budgets { planning: Budgets::DEFAULT.planning, ..budgets }),
            instances,
            busy: true,
            loss: None,
            cpu_time: 0.0,
            next_audit: Instant::now(),
            next_scratch_check: Instant::now(),
            queue: (Vec::new(), 0),
            subject: None,
            controls: Vec::new(),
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
        let root = self.scratch.root().and_then(|root| root.canonicalize().ok());
        let moved = root.zip(self.process.working_folder()).is_some_and(|(root, now)| root != now);
        moved || self.scratch.has_stray_file()
    }

    /// Adds a call to the coming tick, and returns its place there.
    #[inline]
    pub fn queue(&mut self, instance: usize, cockpit: &Cockpit, field: &[u64]) -> usize {
        let (words, calls) = &mut self.queue;
        protocol::pack_call(words, instance, cockpit, field);
        self.subject = (*calls == 0).then_some(instance);
        *calls += 1;
        *calls - 1
    }

    /// Sends the queued calls, if there are any.
    #[inline]
    pub(super) fn send_queue(&mut self, phase: Phase) {
        let calls = mem::take(&mut self.queue.1);
        if calls > 0 && self.begin(phase, calls) {
            self.channel.header().calls.store(calls as u32, Relaxed);
            self.controls.resize(calls * Controls::WORDS, 0);
            self.busy = self.channel.send(&self.queue.0);
        }
        self.queue.0.clear();
    }

    pub(super) fn send_job(&mut self, job: &Job, phase: Phase) {
        if self.begin(phase, 1) {
            self.subject = Some(job.instance());
            self.controls.clear();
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
        let controls = self.controls.get(place * Controls::WORDS..).and_then(unpack);
        Controls { size: Controls::NONE.size, ..controls.unwrap_or(Controls::NONE) }
    }

    pub(super) fn take_answer(&mut self) -> Answer {
        mem::take(&mut self.answer)
    }

    /// Moves an instance's notes into `journal` as those of `car`, and says whether it has failed.
    #[inline]
    pub fn collect(&mut self, instance: usize, journal: &Journal, car: usize) -> Result<(), Fault> {
        if self.post.is_empty() && self.loss.is_none() {
            return Ok(());
        }
        let (notes, fault) = self.post.remove(&instance).unwrap_or_default();
        journal.copy(notes, car);
        self.loss.clone().or(fault).map_or(Ok(()), Err)
    }

    /// Takes the reply, once the worker has passed the turn back.
    #[inline]
    pub(super) fn receive(&mut self, now: Instant) {
        self.busy = false;
        self.channel.copy_controls(&mut self.controls);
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

    /// Audits a worker that is slow to reply. If it is asleep, it pays for the time `waited`.
    pub(super) fn check_on(&mut self, waited: Duration) {
        let asleep = self.process.is_idle() && !self.channel.is_my_turn();
        self.audit(if asleep { waited.as_secs_f64() } else { 0.0 });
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

    /// Empties its output. That goes into the log, unless several instances may have printed it.
    fn read_output(&mut self) -> Result<String, Fault> {
        let length = self.output.metadata().map_or(0, |file| file.len());
        let mut bytes = vec![0; length.min(MAX_PRINT_READ) as usize];
        let read = self.output.read_at(&mut bytes, 0).unwrap_or(0);
        let text = String::from_utf8_lossy(&bytes[..read]).into_owned();
        if let Some(car) = self.subject.or((self.instances == 1).then_some(0)).filter(|_| read > 0)
        {
            let log = crate::LogLine { car, tick: 0, text: text.clone() };
            self.post.entry(car).or_default().0.logs.push(log);
        }
        let emptied = self.output.set_len(0).and_then(|()| self.output.rewind());
        let allowed = self.account.allows_output(length) && emptied.is_ok();
        if allowed { Ok(text) } else { Err(inquest::flood()) }
    }

    fn is_starved(&self) -> bool {
        self.channel.header().starved.load(Relaxed) != 0
    }

    /// Charges its CPU time and `idle` seconds more, and gives it up if it is dead or over budget.
    fn audit(&mut self, idle: f64) {
        if self.loss.is_none()
            && let Err(fault) = self.inspect(idle)
        {
            self.lose(fault);
        }
    }

    fn inspect(&mut self, idle: f64) -> Result<(), Fault> {
        let (now, before) = (Instant::now(), self.cpu_time);
        self.cpu_time = self.process.cpu_time().max(before);
        self.next_audit = now + Duration::from_millis(20);
        if let Some(ending) = self.process.ending() {
            let printed = self.read_output()?;
            return Err(match self.is_starved() {
                true => inquest::out_of_memory(&self.budgets),
                false => inquest::cause_of(ending, &printed, &self.budgets),
            });
        }
        if now >= self.next_scratch_check {
            // The check takes longer with each instance's folder.
            self.next_scratch_check = now + Duration::from_millis(20 + self.instances as u64);
            if self.scratch.written() > MAX_SCRATCH_BYTES {
                return Err(inquest::scratch_full());
            }
        }
        self.account.charge(self.cpu_time - before + idle).map_err(|timeout| {
            // A loop that asks for memory for ever does not stop when there is none.
            let full =
                self.process.address_space() >> 20 >= self.budgets.memory + linux::CHANNEL_MIB;
            if full { inquest::out_of_memory(&self.budgets) } else { timeout }
        })
    }

    fn lose(&mut self, fault: Fault) {
        self.process.kill();
        self.read_output().ok();
        (self.busy, self.loss) = (false, Some(fault));
    }
}

fn command(package: &Package) -> Result<Command, Error> {
    let mut command = match package.options.worker.split_first() {
        Some((program, arguments)) => {
            let mut command = Command::new(program);
            command.args(arguments);
            command
        }
        // The link still leads to this program when its file has been replaced.
        None if HOOKED.load(Relaxed) => {
            let program = env::current_exe().ok().filter(|program| program.exists());
            Command::new(program.unwrap_or_else(|| "/proc/self/exe".into()))
        }
        None => return Err(Error::Confinement("this program names no worker program".into())),
    };
    command.arg(WORKER_FLAG);
    Ok(command)
}

fn launch(mut command: Command, charter: &Charter) -> io::Result<(Process, Channel, File)> {
    let (mut channel, shared) = Channel::create()?;
    if !channel.send(&protocol::encode(charter)) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let output = linux::memory_file("race-output")?;
    command.stdin(shared).stdout(output.try_clone()?).stderr(output.try_clone()?);
    Ok((Process::start(command)?, channel, output))
}
