//! Finding the laps to learn from in replays.

use crate::lap::{Lap, LapRecorder};
use crate::time_trial::TimeTrial;
use race_formats::FileError;
use race_kit::line::{MAX_LINES, Subject};
use race_replay::Player;
use race_run::{Error, Warn};
use race_sim::RaceSpec;
use std::path::{Path, PathBuf};

/// A lap to learn from.
pub struct RecordedLap {
    /// The lap.
    pub lap: Lap,
    /// Who drove it.
    pub driver: String,
}

impl RecordedLap {
    /// Lower is better: a lap without a pit stop, then a clean one, then a quick one.
    fn rank(&self) -> (bool, bool, f64) {
        (self.lap.pitted, !self.lap.clean, self.lap.time)
    }
}

/// Whose laps to learn from.
#[derive(Clone, Copy)]
pub enum Teacher<'a> {
    /// The driver of this name in the replays in which it raced, and anybody in the others.
    Preferably(&'a str),
    /// Only the drivers of this name, or the car of this number on the grid, from 1.
    Only(&'a str),
}

impl Teacher<'_> {
    /// The indices of the teacher's cars in a race.
    fn cars(self, race: &RaceSpec) -> Result<Vec<usize>, String> {
        let (Teacher::Preferably(name) | Teacher::Only(name)) = self;
        let all = 0..race.entrants.len();
        let is_named = |&car: &usize| {
            race.entrants[car].name.eq_ignore_ascii_case(name) || name.parse() == Ok(car + 1)
        };
        let named: Vec<usize> = all.clone().filter(is_named).collect();
        match self {
            _ if !named.is_empty() => Ok(named),
            Teacher::Preferably(_) => Ok(all.collect()),
            Teacher::Only(_) => {
                let field = all.map(|car| format!("{} {}", car + 1, race.entrants[car].name));
                let field = field.collect::<Vec<_>>().join(", ");
                Err(format!("`{name}` did not race in it; give --teacher one of: {field}"))
            }
        }
    }
}

/// The teacher's best lap in some replays for each choice of routes.
pub fn best_laps(
    replays: &[PathBuf],
    teacher: Teacher,
    trial: &TimeTrial,
    warn: Warn,
) -> Result<Vec<RecordedLap>, Error> {
    let mut best: Vec<RecordedLap> = Vec::new();
    for replay in replays {
        each_lap(replay, teacher, trial, warn, |recorded| {
            let routes = &recorded.lap.trace.routes;
            match best.iter_mut().find(|known| known.lap.trace.routes == *routes) {
                Some(known) if recorded.rank() < known.rank() => *known = recorded,
                Some(_) => {}
                None => best.push(recorded),
            }
        })?;
    }
    if best.is_empty() && !replays.is_empty() {
        let cause = "the teacher completed no lap in the replays; record a longer race, name another with --teacher, or leave out --from";
        return Err(Error::Request(cause.into()));
    }
    best.sort_by(|a, b| a.lap.time.total_cmp(&b.lap.time));
    best.truncate(MAX_LINES);
    Ok(best)
}

fn each_lap(
    replay: &Path,
    teacher: Teacher,
    trial: &TimeTrial,
    warn: Warn,
    mut take: impl FnMut(RecordedLap),
) -> Result<(), FileError> {
    let mut player = Player::open(replay)?;
    let spec = player.race().spec().clone();
    check(&spec, trial).map_err(|cause| FileError::new(replay, cause))?;
    let cars = teacher.cars(&spec).map_err(|cause| FileError::new(replay, cause))?;
    let mut recorders = vec![LapRecorder::default(); cars.len()];
    while player.advance()? {
        let race = player.race();
        for (&car, recorder) in cars.iter().zip(&mut recorders).filter(|it| race.is_driven(*it.0)) {
            if let Some(lap) = recorder.observe(&race.cockpit(car).situation, &spec.track) {
                take(RecordedLap { lap, driver: spec.entrants[car].name.clone() });
            }
        }
    }
    player.warning().into_iter().for_each(|warning| warn(warning));
    Ok(())
}

fn check(recorded: &RaceSpec, trial: &TimeTrial) -> Result<(), String> {
    let (track, wanted) = (Subject::track(&recorded.track), Subject::track(trial.track()));
    let (car, own) = (recorded.entrants[0].car.name(), trial.spec.entrants[0].car.name());
    if track.digest != wanted.digest {
        Err(format!("it was recorded on another track, `{}`; name that one", track.name))
    } else if car != own {
        Err(format!("it was recorded in the car `{car}`, not `{own}`; learn each car by itself"))
    } else {
        Ok(())
    }
}
