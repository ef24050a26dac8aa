//! What a driver must survive, though it need not do well there.

use super::discipline::Discipline;
use super::trial::Trial;
use super::{Outcome, passed, reworded};
use race_kit::dragster::{Buttons, COUNTDOWN_STEPS, Run};
use race_plugins::{Entry, Failure, ParameterKind, Probe};
use race_sim::{Placing, Rules};
use std::f64::consts::{FRAC_PI_2, PI};

/// How long the driver is left in each situation.
const TICKS: usize = 200;

/// Each with the car's offset, m, its angle to the road, rad, and its speed, m/s.
const PLACINGS: [(&str, f64, f64, f64); 6] = [
    ("standing", 0.0, 0.0, 0.0),
    ("backwards", 2.0, PI, 20.0),
    ("sideways", -2.0, FRAC_PI_2, 20.0),
    ("far off the road to the left", 80.0, 1.0, 10.0),
    ("standing far off the road to the right", -300.0, -2.0, 0.0),
    ("far too fast", 0.0, 0.0, 120.0),
];

pub fn situations(entry: &Entry, discipline: Discipline) -> Outcome {
    let (trials, seen) = match discipline {
        Discipline::Dragster => (bad_starts(), "starts that were botched for it"),
        _ => (misplaced_cars(discipline), "standing, backwards, sideways, far off, too fast"),
    };
    let probe = &mut Probe::new(entry, trials.len())?;
    let ticks = TICKS + if discipline == Discipline::Dragster { TICKS } else { 0 };
    for (name, trial) in trials {
        trial.run(probe, ticks).map_err(|it| reworded(it, |fault| format!("{name}: {fault}")))?;
    }
    passed(seen)
}

fn misplaced_cars(discipline: Discipline) -> Vec<(&'static str, Trial)> {
    let on_the_grid = discipline.race("track", 1, Rules::default(), 0);
    let spacing = on_the_grid.spec().track.length / PLACINGS.len() as f64;
    let trial = |(index, (name, offset, angle, speed))| {
        let mut race = on_the_grid.clone();
        race.place(0, Placing { distance: spacing * (index as f64 + 0.5), offset, angle, speed });
        (name, Trial::circuit(race))
    };
    PLACINGS.into_iter().enumerate().map(trial).collect()
}

fn bad_starts() -> Vec<(&'static str, Trial)> {
    let start = |race: Vec<Buttons>| {
        let countdown = vec![Buttons::CLUTCH; COUNTDOWN_STEPS as usize];
        Trial::Dragster(Run::new(3), [countdown, race].concat())
    };
    vec![
        ("standing in first gear", start(vec![Buttons::NONE; 100])),
        ("standing in top gear", start([Buttons::NONE, Buttons::CLUTCH].repeat(6))),
        ("about to blow", start(vec![Buttons::BOTH; 10])),
    ]
}

/// Sets all numbers to the least that the driver declares, and then to the greatest.
pub fn parameters(entry: &Entry, discipline: Discipline) -> Outcome {
    let ranges = entry.info().parameters.iter().filter_map(|parameter| match parameter.kind {
        ParameterKind::Number { min, max, .. } => Some((&parameter.name, [min, max])),
        _ => None,
    });
    let ranges: Vec<_> = ranges.collect();
    if ranges.is_empty() {
        return passed("it declares no ranges");
    }
    for end in 0..2 {
        // An end that is infinite cannot be set.
        let extreme = ranges.iter().fold(entry.clone(), |entry, (name, range)| {
            entry.clone().with(name, range[end]).unwrap_or(entry)
        });
        let trial = Trial::ordinary(discipline, false);
        let fault = trial.run(&mut Probe::new(&extreme, 1)?, TICKS).err();
        if let Some(fault) = fault.filter(|fault| fault.failure != Failure::Refused) {
            let (stem, settings) = (entry.stem(), extreme.settings());
            return Err(reworded(fault, |fault| format!("as {stem}{settings}, {fault}")));
        }
    }
    passed("sound at both ends of their ranges")
}
