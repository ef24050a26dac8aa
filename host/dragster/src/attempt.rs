//! Running a plugin driver down the strip.

use crate::{Optimum, Play, Run, STEP_LENGTH};
use race_plugins::{Entry, Error, Failure, Fault, Probe};
use race_sim::Reason;

/// The colour of a driver that chooses none.
const DEFAULT_COLOUR: u32 = 0x87_af_ff;

/// A driver with its runs.
pub struct Contestant {
    /// With any parameters that were set.
    pub name: String,
    /// 0xRRGGBB.
    pub colour: u32,
    /// One for each offset, in the order in which they were given.
    pub attempts: Vec<Attempt>,
}

/// One run of a driver.
pub struct Attempt {
    /// What it pressed.
    pub play: Play,
    /// The run at its end, which has no outcome if the driver failed.
    pub run: Run,
    /// Why the driver failed before the end of the run.
    pub fault: Option<Fault>,
}

/// What a caller may want to show while a driver runs.
#[derive(Clone, Copy)]
pub enum Notice<'a> {
    /// The driver logged this line.
    Log(&'a str),
    /// The driver failed, during the run or after it.
    Failure(&'a Fault),
}

impl Contestant {
    /// Runs a driver once on each of `offsets`. A driver that fails loses only that run, but one that
    /// refuses to take part is an error. `notify` is given the driver's name, the offset and a notice.
    pub fn run(
        entry: &Entry,
        offsets: &[u8],
        seed: u64,
        mut notify: impl FnMut(&str, u8, Notice),
    ) -> Result<Contestant, Error> {
        let name = format!("{}{}", entry.name(), entry.settings());
        let unfit = |cause: String| Error::Unfit { driver: name.clone(), cause };
        if !entry.info().dragster {
            let remedy = "`race drivers new NAME --dragster` makes one";
            return Err(unfit(format!("is no dragster driver; {remedy}")));
        }
        let (mut attempts, mut reusable_probe) = (Vec::new(), None);
        for &offset in offsets {
            let mut probe =
                reusable_probe.take().map_or_else(|| Probe::new(entry, offsets.len()), Ok)?;
            let mut attempt = Attempt { play: Play::default(), run: Run::new(offset), fault: None };
            let driven = attempt.drive(&mut probe, seed);
            for line in probe.take_notes().logs {
                notify(&name, offset, Notice::Log(&line.text));
            }
            match driven {
                Ok(()) => reusable_probe = Some(probe),
                Err(Fault { failure: Failure::Refused, detail }) => {
                    return Err(unfit(format!("refuses to take part: {detail}")));
                }
                Err(fault) => {
                    let fault = fault.of_driver()?;
                    notify(&name, offset, Notice::Failure(&fault));
                    attempt.fault = attempt.run.outcome.is_none().then_some(fault);
                }
            }
            attempts.push(attempt);
        }
        let colour = if entry.colour() == 0 { DEFAULT_COLOUR } else { entry.colour() };
        Ok(Contestant { name, colour, attempts })
    }
}

impl Attempt {
    /// Creates an instance of the driver, lets it drive to the end of the run, and destroys it.
    fn drive(&mut self, probe: &mut Probe, seed: u64) -> Result<(), Fault> {
        let car = probe.create_dragster(seed, STEP_LENGTH)?;
        while self.run.outcome.is_none() {
            let buttons = probe.step(car, &self.run.situation())?.into();
            self.run.advance(buttons);
            self.play.set(self.run.step, buttons);
        }
        probe.destroy(car).map(drop)
    }

    /// The steps by which a finished run missed the optimum of its offset.
    pub fn steps_lost(&self, optimum: &Optimum) -> Option<u32> {
        self.run.time().map(|time| time.steps - optimum.time.steps)
    }

    /// Why the driver retired, in the words of a circuit race's result.
    pub fn reason(&self) -> Option<Reason> {
        self.fault.as_ref().and_then(|fault| fault.failure.reason())
    }
}
