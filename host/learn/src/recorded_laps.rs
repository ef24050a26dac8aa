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

/// The best lap in some replays for each choice of routes.
pub fn best_laps(
    replays: &[PathBuf],
    trial: &TimeTrial,
    warn: Warn,
) -> Result<Vec<RecordedLap>, Error> {
    let mut best: Vec<RecordedLap> = Vec::new();
    for replay in replays {
        each_lap(replay, trial, warn, |recorded| {
            let routes = &recorded.lap.trace.routes;
            match best.iter_mut().find(|known| known.lap.trace.routes == *routes) {
                Some(known) if recorded.rank() < known.rank() => *known = recorded,
                Some(_) => {}
                None => best.push(recorded),
            }
        })?;
    }
    if best.is_empty() && !replays.is_empty() {
        let cause =
            "nobody completed a lap in the replays; record a longer race, or leave out --from";
        return Err(Error::Request(cause.into()));
    }
    best.sort_by(|a, b| a.lap.time.total_cmp(&b.lap.time));
    best.truncate(MAX_LINES);
    Ok(best)
}

fn each_lap(
    replay: &Path,
    trial: &TimeTrial,
    warn: Warn,
    mut take: impl FnMut(RecordedLap),
) -> Result<(), FileError> {
    let mut player = Player::open(replay)?;
    let spec = player.race().spec().clone();
    check(&spec, trial).map_err(|cause| FileError::new(replay, cause))?;
    let mut recorders = vec![LapRecorder::default(); spec.entrants.len()];
    while player.advance()? {
        let race = player.race();
        for (car, recorder) in recorders.iter_mut().enumerate().filter(|it| race.is_driven(it.0)) {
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
