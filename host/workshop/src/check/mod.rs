//! Named checks of a driver against the rules of the ABI.
//!
//! Most of them drive the same short [`Trial`](trial::Trial) under different conditions, and
//! compare the replies with those of a first run.

mod discipline;
mod distance;
mod libm;
mod metadata;
mod odd;
mod sameness;
mod trial;

use discipline::Discipline;
use race_plugins::{Catalogue, Entry, Error, Failure, Fault};
use sameness::Baseline;
use serde::Serialize;

/// The result of one check.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// What was checked, such as `repeatable`.
    pub name: &'static str,
    /// `point mass`, `engine car` or `dragster`; none for a check of the library as a whole.
    pub car: Option<&'static str>,
    /// How it went.
    pub verdict: Verdict,
    /// What was seen and, for a fault, its usual cause.
    pub detail: String,
}

/// How a check went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// All is well.
    Pass,
    /// It may race, but something deserves a look.
    Warn,
    /// A fault.
    Fail,
    /// It cannot be made, or an earlier fault makes it meaningless.
    Skip,
}

/// A verdict with its detail.
type Finding = (Verdict, String);

/// What a check found, or the fault that ended it.
type Outcome = Result<Finding, Fault>;

/// A check that needs no first run to compare with.
type Examination = fn(&Entry, Discipline) -> Outcome;

/// A fault of the driver fails the check. One of the machine is an error, and no verdict.
fn judged(outcome: Outcome) -> Result<Finding, Error> {
    outcome.or_else(|fault| Ok((Verdict::Fail, fault.of_driver()?.detail)))
}

fn passed(seen: impl Into<String>) -> Outcome {
    Ok((Verdict::Pass, seen.into()))
}

/// A driver's fault in other words. A failure of the machine keeps its own.
fn reworded(fault: Fault, words: impl FnOnce(&Fault) -> String) -> Fault {
    match fault.failure {
        Failure::Host => fault,
        failure => Fault { failure, detail: words(&fault) },
    }
}

/// Checks the driver that `NAME|PATH[:key=value…]` stands for, with each kind of car that it drives.
/// Each result goes to `report` as soon as it is known. An error is no fault of the driver.
pub fn check(
    catalogue: &Catalogue,
    driver: &str,
    mut report: impl FnMut(Check),
) -> Result<(), Error> {
    let mut note = |name, car, (verdict, detail): Finding| {
        report(Check { name, car, verdict, detail });
        verdict
    };
    let entry = match catalogue.entry(driver) {
        Err(Error::File(fault)) => {
            note("loading", None, (Verdict::Fail, fault.to_string()));
            return Ok(());
        }
        entry => entry?,
    };
    let place = if entry.is_confined() { "confined" } else { "in this process" };
    note("loading", None, (Verdict::Pass, format!("ABI {}, {place}", entry.info().abi_version)));
    note("metadata", None, metadata::check(entry.info()));
    note("libm", None, libm::check(&entry));
    for discipline in Discipline::all_of(entry.info()) {
        let budget = catalogue.options().budgets.tick;
        let car = Some(discipline.name());
        check_driving(&entry, discipline, budget, &mut |name, finding| note(name, car, finding))?;
    }
    Ok(())
}

fn check_driving(
    entry: &Entry,
    discipline: Discipline,
    tick_budget: f64,
    note: &mut dyn FnMut(&'static str, Finding) -> Verdict,
) -> Result<(), Error> {
    let skipped = |failed| (Verdict::Skip, format!("needs `{failed}` to pass"));
    let baseline = match Baseline::drive(entry, discipline) {
        Err(fault) => Err(fault.of_driver()?),
        baseline => baseline,
    };
    let (controls, cpu_time) = match &baseline {
        Ok(baseline) => (baseline.controls(), baseline.cpu_time(tick_budget)),
        Err(fault) if fault.failure == Failure::Timeout => {
            (skipped("cpu_time"), (Verdict::Fail, fault.to_string()))
        }
        Err(fault) => ((Verdict::Fail, fault.to_string()), skipped("controls")),
    };
    let mut failed = (note("controls", controls) == Verdict::Fail).then_some("controls");
    failed = failed.or((note("cpu_time", cpu_time) == Verdict::Fail).then_some("cpu_time"));

    let mut unsteady = failed;
    for (name, compare) in sameness::CHECKS {
        let finding = match (&baseline, unsteady) {
            (Ok(baseline), None) => judged(compare(baseline).and_then(passed))?,
            (_, failed) => skipped(failed.unwrap_or_default()),
        };
        if note(name, finding) == Verdict::Fail && name == "repeatable" {
            unsteady = Some(name);
        }
    }
    let others: [(_, Examination); 3] = [
        ("parameters", odd::parameters),
        ("odd_situations", odd::situations),
        (if discipline == Discipline::Dragster { "runs" } else { "laps" }, distance::check),
    ];
    for (name, check) in others {
        let finding = match failed {
            None => judged(check(entry, discipline))?,
            Some(failed) => skipped(failed),
        };
        note(name, finding);
    }
    Ok(())
}
