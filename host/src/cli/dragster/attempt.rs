//! Running a plugin driver down the strip.

use crate::output;
use anyhow::Result;
use race_dragster::{Play, Run, STEP_LENGTH};
use race_plugins::{Entry, Error, Failure, Fault, Probe};
use race_sim::Reason;

/// The colour of a driver that chooses none.
const PLAIN_COLOUR: u32 = 0x87_af_ff;

/// A driver with its runs.
pub struct Racer {
    /// With any parameters that were set.
    pub name: String,
    /// 0xRRGGBB.
    pub colour: u32,
    pub attempts: Vec<Attempt>,
}

/// One run of a driver.
pub struct Attempt {
    /// What it pressed.
    pub play: Play,
    /// The run at its end, which has no outcome if the driver failed.
    pub run: Run,
    pub fault: Option<Fault>,
}

impl Racer {
    /// Runs a driver once on each of `offsets`. A failure costs it that run alone, but a refusal is an
    /// error. What it logs, and why it failed, go to standard error.
    pub fn try_out(entry: &Entry, offsets: &[u8], seed: u64) -> Result<Racer> {
        let name = format!("{}{}", entry.name(), entry.settings());
        let unfit = |cause: String| Error::Unfit { driver: name.clone(), cause };
        if !entry.info().dragster {
            let remedy = "`race drivers new NAME --dragster` makes one";
            return Err(unfit(format!("is no dragster driver; {remedy}")).into());
        }
        let (mut attempts, mut sound_probe) = (Vec::new(), None);
        for &offset in offsets {
            let mut probe =
                sound_probe.take().map_or_else(|| Probe::new(entry, offsets.len()), Ok)?;
            let mut attempt = Attempt { play: Play::default(), run: Run::new(offset), fault: None };
            let driven = attempt.drive(&mut probe, seed);
            for line in probe.take_notes().logs {
                output::note(format_args!("{name}, offset {offset}: {}", line.text));
            }
            match driven {
                Ok(()) => sound_probe = Some(probe),
                Err(Fault { failure: Failure::Refused, detail }) => {
                    return Err(unfit(format!("refuses to take part: {detail}")).into());
                }
                Err(fault) => {
                    output::warn(format_args!("`{name}` failed on offset {offset}: {fault}"));
                    attempt.fault = attempt.run.outcome.is_none().then_some(fault);
                }
            }
            attempts.push(attempt);
        }
        let colour = if entry.colour() == 0 { PLAIN_COLOUR } else { entry.colour() };
        Ok(Racer { name, colour, attempts })
    }
}

impl Attempt {
    /// The whole life of one instance.
    fn drive(&mut self, probe: &mut Probe, seed: u64) -> Result<(), Fault> {
        let car = probe.create_dragster(seed, STEP_LENGTH)?;
        while self.run.outcome.is_none() {
            let buttons = probe.step(car, &self.run.situation())?.into();
            self.run.advance(buttons);
            self.play.set(self.run.step, buttons);
        }
        probe.destroy(car).map(drop)
    }

    /// Why the driver retired, in the words of a circuit race's result.
    pub fn reason(&self) -> Option<Reason> {
        self.fault.as_ref().map(|fault| fault.failure.into())
    }
}
