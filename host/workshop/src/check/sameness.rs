//! A first run, and the checks that nothing but the race changes a driver's replies.

use super::discipline::Discipline;
use super::trial::{Reply, Trial};
use super::{Finding, Verdict, reworded};
use race_api::abi;
use race_plugins::{Entry, Failure, Fault, Probe};
use std::time::{Duration, Instant};

/// The length of a trial.
const TICKS: usize = 1000;
/// What a future host adds to each struct, bytes.
const GROWTH: usize = 40;
/// The share of the budget for a tick from which a driver is warned.
const SLOW: f64 = 0.2;

type Comparison = fn(&Baseline) -> Result<&'static str, Fault>;

pub const CHECKS: [(&str, Comparison); 4] = [
    ("repeatable", repeatable),
    ("instances", instances),
    ("future_structs", future_structs),
    ("watching", watching),
];

/// The first run of the ordinary trial.
pub struct Baseline<'a> {
    entry: &'a Entry,
    discipline: Discipline,
    replies: Vec<Reply>,
    /// When its first tick was over.
    started: Instant,
    /// CPU time up to then, s.
    planning: f64,
    /// CPU time for each later tick, s.
    tick: f64,
}

impl<'a> Baseline<'a> {
    pub fn drive(entry: &'a Entry, discipline: Discipline) -> Result<Baseline<'a>, Fault> {
        let probe = &mut Probe::new(entry, 1)?;
        let mut instance = Trial::ordinary(discipline, false).begin(probe)?;
        instance.drive(probe, 1)?;
        let (started, planning) = (Instant::now(), instance.cpu_time(probe)?);
        instance.drive(probe, TICKS - 1)?;
        let ticks = instance.replies.len().max(2) - 1;
        let tick = (instance.cpu_time(probe)? - planning).max(0.0) / ticks as f64;
        Ok(Baseline { entry, discipline, replies: instance.end(probe)?, started, planning, tick })
    }

    pub fn controls(&self) -> Finding {
        (Verdict::Pass, format!("sound in {} ticks", self.replies.len()))
    }

    pub fn cpu_time(&self, budget: f64) -> Finding {
        let verdict = match self.tick / budget {
            ..SLOW => Verdict::Pass,
            ..=1.0 => Verdict::Warn,
            _ => Verdict::Fail,
        };
        let (tick, budget, planning) = (self.tick * 1e6, budget * 1e6, self.planning);
        (verdict, format!("{tick:.1} µs a tick of {budget:.0} allowed; {planning:.3} s to plan"))
    }

    /// Runs the trial again in a new process, and blames any difference on `cause`.
    fn rerun(&self, prepare: fn(Probe) -> Probe, cause: &str) -> Result<(), Fault> {
        let trial = Trial::ordinary(self.discipline, false);
        let replies = trial.run(&mut prepare(Probe::new(self.entry, 1)?), TICKS);
        agree(&self.replies, replies, cause)
    }
}

fn agree(first: &[Reply], again: Result<Vec<Reply>, Fault>, cause: &str) -> Result<(), Fault> {
    let again = again.map_err(|it| reworded(it, |fault| format!("{fault}; {cause}")))?;
    match (0..first.len().max(again.len())).find(|&tick| first.get(tick) != again.get(tick)) {
        Some(tick) => Err(Fault::new(
            Failure::BadOutput,
            format!("its controls differ from tick {tick} on; {cause}"),
        )),
        None => Ok(()),
    }
}

fn repeatable(baseline: &Baseline) -> Result<&'static str, Fault> {
    // The commonest fault is a seed from the clock, which counts whole seconds.
    std::thread::sleep(Duration::from_secs(1).saturating_sub(baseline.started.elapsed()));
    let cause = "look for a clock, an address or an unset variable, and seed from the setup";
    baseline.rerun(|probe| probe, cause).map(|()| "the same controls twice")
}

fn future_structs(baseline: &Baseline) -> Result<&'static str, Fault> {
    let cause = "step through arrays by their stride, and accept any larger size";
    baseline.rerun(|probe| probe.grown_by(GROWTH), cause).map(|()| "the same with larger structs")
}

fn watching(baseline: &Baseline) -> Result<&'static str, Fault> {
    let cause = "drawing must not change how it drives";
    baseline.rerun(Probe::watching, cause).map(|()| "the same while it may draw")
}

/// Two instances in one process take turns in different races, and the second leaves early.
fn instances(baseline: &Baseline) -> Result<&'static str, Fault> {
    let trial = |second| Trial::ordinary(baseline.discipline, second);
    let turns = baseline.replies.len() / 2;
    let alone = trial(true).run(&mut Probe::new(baseline.entry, 1)?, turns);
    let alone = alone.map_err(|it| reworded(it, |fault| format!("in a second race, {fault}")))?;
    let together = || {
        let probe = &mut Probe::new(baseline.entry, 2)?;
        let (mut first, mut second) = (trial(false).begin(probe)?, trial(true).begin(probe)?);
        for _ in 0..turns {
            first.drive(probe, 1)?;
            second.drive(probe, 1)?;
        }
        let second = second.end(probe)?;
        first.drive(probe, TICKS - turns)?;
        Ok((first.end(probe)?, second))
    };
    let cause = match baseline.entry.info().has(abi::SHARES_LIBRARY) {
        true => "with global variables it must not declare SHARES_LIBRARY",
        false => {
            "each car has its own global variables, so look for what a process shares: memory that \
             is unset, freed or past the end of an array, a file that a static initialiser opens, or \
             state in a library that it calls"
        }
    };
    let (first, second) =
        together().map_err(|it| reworded(it, |fault| format!("{fault}; {cause}")))?;
    agree(&baseline.replies, Ok(first), cause)?;
    agree(&alone, Ok(second), cause).map(|()| "two at once drive as each does alone")
}
