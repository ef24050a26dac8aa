//! Keeping watch on a worker: its output, its budgets and its life.

use super::Worker;
use crate::worker::inquest::{self, MAX_SCRATCH_BYTES};
use crate::{Fault, linux};
use std::io::Seek;
use std::os::unix::fs::FileExt;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How much of what a worker printed in one turn is read, bytes.
const MAX_PRINT_READ: u64 = 64 << 10;

impl Worker {
    /// Audits a worker that is slow to reply. If it is asleep, it pays for the time `waited`.
    pub fn check_on(&mut self, waited: Duration) {
        let asleep = self.process.is_idle() && !self.channel.is_my_turn();
        self.audit(if asleep { waited.as_secs_f64() } else { 0.0 });
    }

    /// Empties its output. That goes into the log, unless several instances may have printed it.
    pub(super) fn read_output(&mut self) -> Result<String, Fault> {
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

    pub(super) fn is_starved(&self) -> bool {
        self.channel.header().starved.load(Relaxed) != 0
    }

    /// Charges its CPU time and `idle` seconds more, and gives it up if it is dead or over budget.
    pub(super) fn audit(&mut self, idle: f64) {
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
        let used = self.cpu_time - before + idle;
        self.unchecked -= used;
        if self.unchecked < 0.0 {
            // Writing takes time, and so does the check, with each instance's folder.
            self.unchecked = 0.01 + 0.001 * self.instances as f64;
            if self.scratch.written() > MAX_SCRATCH_BYTES {
                return Err(inquest::scratch_full());
            }
        }
        self.account.charge(used).map_err(|timeout| {
            // A loop that asks for memory for ever does not stop when there is none.
            let taken = self.process.address_space().saturating_sub(linux::CHANNEL_BYTES);
            let full = taken >> 20 >= self.budgets.memory;
            if full { inquest::out_of_memory(&self.budgets) } else { timeout }
        })
    }

    pub(super) fn lose(&mut self, fault: Fault) {
        self.process.kill();
        self.read_output().ok();
        (self.busy, self.loss) = (false, Some(fault));
    }
}
