//! Monitoring a worker: its output, its budgets, and whether it is alive.

use super::Worker;
use crate::backend::budget;
use crate::backend::sandbox::exit_cause::{self, MAX_SCRATCH_BYTES};
use crate::platform::sandbox;
use crate::{Error, Failure, Fault};
use race_sim::LogLine;
use std::io::Seek;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How much of what a worker printed in one turn is read, bytes.
const MAX_PRINT_READ: u64 = 64 << 10;

impl Worker {
    /// Checks a worker that is slow to reply. If it is asleep, it is charged the time `waited`.
    pub fn check_while_waiting(&mut self, waited: Duration) {
        let asleep = self.process.is_idle() && !self.channel.is_my_turn();
        self.check_budgets(if asleep { waited.as_secs_f64() } else { 0.0 });
    }

    /// Empties its output. That goes into the log, unless several instances may have printed it.
    pub(super) fn read_output(&mut self) -> Result<String, Fault> {
        let failed = |error| Error::host("its output cannot be read", &error);
        let length = self.output.metadata().map_err(failed)?.len();
        let mut bytes = vec![0; length.min(MAX_PRINT_READ) as usize];
        let read = sandbox::read_start(&self.output, &mut bytes).map_err(failed)?;
        self.has_printed |= read > 0;
        let text = String::from_utf8_lossy(&bytes[..read]).into_owned();
        if let Some(car) =
            self.only_instance.or((self.instances == 1).then_some(0)).filter(|_| read > 0)
        {
            let log = LogLine { car, tick: 0, text: text.clone() };
            self.inbox.entry(car).or_default().0.logs.push(log);
        }
        self.output.set_len(0).and_then(|()| self.output.rewind()).map_err(failed)?;
        if self.budget.allows_output(length) { Ok(text) } else { Err(budget::flood()) }
    }

    pub(super) fn ran_out_of_memory(&self) -> bool {
        self.channel.header().out_of_memory.load(Relaxed) != 0
    }

    /// Charges its CPU time and `idle` seconds more, and gives it up if it is dead or over budget.
    pub(super) fn check_budgets(&mut self, idle: f64) {
        if self.loss.is_none()
            && let Err(fault) = self.inspect(idle)
        {
            self.lose(fault);
        }
    }

    fn inspect(&mut self, idle: f64) -> Result<(), Fault> {
        let (now, before) = (Instant::now(), self.cpu_time);
        self.cpu_time = self.process.cpu_time().max(before);
        self.next_check = now + Duration::from_millis(20);
        let unwatchable = |error| Error::host("its worker cannot be watched", &error);
        if let Some(ending) = self.process.ending().map_err(unwatchable)? {
            let printed = self.read_output()?;
            let site = sandbox::crash_site(&self.library, &self.channel.crash_frames());
            let cause = exit_cause::cause_of(ending, &printed, site, &self.budgets);
            return Err(match self.ran_out_of_memory() && cause.failure != Failure::Host {
                true => budget::out_of_memory(&self.budgets),
                false => cause,
            });
        }
        let used = self.cpu_time - before + idle;
        self.unchecked -= used;
        if self.unchecked < 0.0 {
            // A driver cannot write much without using time, so the folders are checked only after it
            // has used some. With more instances the check costs more, and so is made less often.
            self.unchecked = 0.01 + 0.001 * self.instances as f64;
            if self.scratch.written()? > MAX_SCRATCH_BYTES {
                return Err(exit_cause::scratch_full());
            }
        }
        let Err(timeout) = self.budget.charge(used) else { return Ok(()) };
        // A driver that keeps asking for memory when there is none left runs out of time, but the
        // true cause is the memory.
        let taken = self.process.address_space().map_err(unwatchable)?;
        let full = taken.saturating_sub(sandbox::CHANNEL_BYTES) >> 20 >= self.budgets.memory;
        Err(if full { budget::out_of_memory(&self.budgets) } else { timeout })
    }

    pub(super) fn lose(&mut self, fault: Fault) {
        self.process.kill();
        // A flood changes nothing now, but the log must not lose its last lines unnoticed.
        let unread = self.read_output().err().filter(|fault| fault.failure == Failure::Host);
        let fault = unread.unwrap_or(fault);
        (self.busy, self.loss) = (false, Some(fault));
    }
}
