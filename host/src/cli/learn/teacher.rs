//! Finding the laps to learn from in replays.

use super::lap::{Lap, LapRecorder};
use super::time_trial::TimeTrial;
use crate::output;
use anyhow::{Result, bail};
use race_formats::FileError;
use race_kit::line::{MAX_LINES, Subject};
use race_replay::Player;
use race_sim::RaceSpec;
use std::path::{Path, PathBuf};

/// A lap to learn from.
pub struct Lesson {
    pub lap: Lap,
    pub driver: String,
}

impl Lesson {
    /// Lower is better: a lap without a pit stop, then a clean one, then a quick one.
    fn rank(&self) -> (bool, bool, f64) {
        (self.lap.pitted, !self.lap.clean, self.lap.time)
    }
}

/// The race that a replay holds.
pub fn race_in(replay: &Path) -> Result<RaceSpec> {
    Ok(Player::open(replay)?.race().spec().clone())
}

/// The best lap in some replays for each choice of routes.
pub fn best_laps(replays: &[PathBuf], trial: &TimeTrial) -> Result<Vec<Lesson>> {
    let mut best: Vec<Lesson> = Vec::new();
    for replay in replays {
        each_lap(replay, trial, |lesson| {
            let routes = &lesson.lap.trace.routes;
            match best.iter_mut().find(|rival| rival.lap.trace.routes == *routes) {
                Some(rival) if lesson.rank() < rival.rank() => *rival = lesson,
                Some(_) => {}
                None => best.push(lesson),
            }
        })?;
    }
    if best.is_empty() && !replays.is_empty() {
        bail!("nobody completed a lap in the replays; record a longer race, or leave out --from");
    }
    best.sort_by(|a, b| a.lap.time.total_cmp(&b.lap.time));
    best.truncate(MAX_LINES);
    Ok(best)
}

fn each_lap(replay: &Path, trial: &TimeTrial, mut take: impl FnMut(Lesson)) -> Result<()> {
    let mut player = Player::open(replay)?;
    let spec = player.race().spec().clone();
    check(&spec, trial).map_err(|cause| FileError::new(replay, cause))?;
    let mut recorders = vec![LapRecorder::default(); spec.entrants.len()];
    while player.advance()? {
        let race = player.race();
        for (car, recorder) in recorders.iter_mut().enumerate().filter(|it| race.is_driven(it.0)) {
            if let Some(lap) = recorder.observe(&race.cockpit(car).situation, &spec.track) {
                take(Lesson { lap, driver: spec.entrants[car].name.clone() });
            }
        }
    }
    player.warning().into_iter().for_each(output::warn);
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
