//! Whether a driver gets to the finish.

use super::discipline::Discipline;
use super::{Verdict, passed, reworded};
use race_api::abi;
use race_kit::dragster::{Outcome, PHASES, Run, STEP_LENGTH, Time};
use race_plugins::{Driver, Entry, Error, Failure, Fault, Probe};
use race_sim::{CarResult, Rules};

/// An oval, a track that crosses itself, a street circuit and a road course.
const TRACKS: [&str; 4] = ["oval", "eight", "harbour", "moorland"];
const LAPS: u32 = 2;
/// How far a driver that can drive on sight gets to see, m.
const VISIBILITY: f64 = 150.0;

pub fn check(entry: &Entry, discipline: Discipline) -> super::Outcome {
    match discipline {
        Discipline::Dragster => runs(entry).and_then(passed),
        _ => laps(entry, discipline),
    }
}

fn laps(entry: &Entry, discipline: Discipline) -> super::Outcome {
    let on_sight = entry.info().has(abi::DRIVES_ON_SIGHT).then_some(("track", Some(VISIBILITY)));
    let (mut verdict, mut seen) = (Verdict::Pass, Vec::new());
    for (track, visibility) in TRACKS.map(|track| (track, None)).into_iter().chain(on_sight) {
        let place = format!("{track}{}", if visibility.is_some() { " on sight" } else { "" });
        let rules = Rules { laps: LAPS, visibility, ..Rules::default() };
        let car = race_alone(entry, discipline, track, rules)
            .map_err(|it| reworded(it, |fault| format!("on {place}, {fault}")))?;
        verdict = if car.damage > 0 { Verdict::Warn } else { verdict };
        seen.push(format!("{place} {}", best_lap(&car)));
    }
    if discipline == Discipline::EngineCar {
        let (is_clean, found) = on_four_wheels(entry)?;
        verdict = if is_clean { verdict } else { Verdict::Warn };
        seen.push(format!("{} on four wheels{found}", TRACKS[0]));
    }
    Ok((verdict, seen.join(", ")))
}

/// Whether it laps cleanly, and the rest of a phrase about that. A driver need not be meant for this
/// chassis, so only a fault of the host is an error.
fn on_four_wheels(entry: &Entry) -> Result<(bool, String), Fault> {
    let rules = Rules { laps: LAPS, tyre_wear: 1.0, ..Rules::default() };
    match race_alone(entry, Discipline::FourWheel, TRACKS[0], rules) {
        Ok(car) => Ok((car.damage == 0, format!(" {}", best_lap(&car)))),
        Err(fault) => Ok((false, format!(": {}", fault.of_driver()?))),
    }
}

fn best_lap(car: &CarResult) -> String {
    let mishap = if car.damage > 0 { " (damaged)" } else { "" };
    format!("{:.1} s{mishap}", car.best_lap_s.unwrap_or_default())
}

fn race_alone(
    entry: &Entry,
    discipline: Discipline,
    track: &str,
    rules: Rules,
) -> Result<CarResult, Fault> {
    let race = discipline.race(track, 1, rules, 0);
    let run = race_run::Run::from_race(race, &[Driver::Plugin(entry.clone())]);
    let finish = run.and_then(|run| run.run_to_end(&mut ())).map_err(|error| match error {
        Error::Host(_) | Error::Confinement(_) => error.into(),
        error => Fault::new(Failure::Refused, error.to_string()),
    })?;
    let car = finish.outcome().cars.remove(0);
    let Some(reason) = car.reason else { return Ok(car) };
    let detail = car.detail.map(|detail| format!(" ({detail})")).unwrap_or_default();
    Err(Fault::crashed(format!("it retires on lap {}: {reason}{detail}", LAPS.min(car.laps + 1))))
}

fn runs(entry: &Entry) -> Result<String, Fault> {
    let probe = &mut Probe::new(entry, PHASES.into())?;
    let mut slowest = Time { steps: 0 };
    for offset in 0..PHASES {
        let run = run(probe, offset)
            .map_err(|it| reworded(it, |fault| format!("on offset {offset}, {fault}")))?;
        let mishap = match run.outcome {
            Some(Outcome::Blown) => "blows its engine",
            Some(Outcome::Early) => "starts too early",
            _ => "never reaches the line",
        };
        let no_time = || Fault::new(Failure::BadOutput, format!("on offset {offset} it {mishap}"));
        slowest = slowest.max(run.time().ok_or_else(no_time)?);
    }
    Ok(format!("finishes on all {PHASES} offsets, in {slowest} s at worst"))
}

fn run(probe: &mut Probe, offset: u8) -> Result<Run, Fault> {
    let (car, mut run) = (probe.create_dragster(0, STEP_LENGTH)?, Run::new(offset));
    while run.outcome.is_none() {
        run.advance(probe.step(car, &run.situation())?.into());
    }
    probe.destroy(car).map(|_| run)
}
