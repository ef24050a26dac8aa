//! Searching a driver's parameters and its car's values for its best times, by CMA-ES.

mod dimensions;

use crate::failures::{Example, Failures, with_detail};
use crate::first_error::FirstError;
use crate::{Error, Pool, RaceConditions};
use cmaes::{CMAESOptions, DVector};
use dimensions::Dimension;
use race_formats::text::printable;
use race_plugins::Entry;
use race_run::Job;
use race_sim::{Outcome, Status};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// The first steps of the search, as a share of each parameter's range.
const FIRST_STEP: f64 = 0.2;
/// What a race without a finish counts as, in times the untuned driver's, if no lap was completed.
const FAILURE: f64 = 3.0;

/// A search to make.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// The tracks to tune on.
    pub conditions: RaceConditions,
    /// The tracks to judge the result on, which the search never sees.
    pub unseen: RaceConditions,
    /// The driver, with the values to start from.
    pub driver: Entry,
    /// The parameters and values of the car to search; `wings` stands for all that start with
    /// `wings.`. If empty, every number that the driver declares or that its argument sets.
    pub only: Vec<String>,
    /// Whether every tunable value of the car is searched as well.
    pub whole_car: bool,
    /// The most generations of the search.
    pub generations: usize,
}

/// The times on one track, s; nothing where the driver did not finish.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Times {
    /// The track's name.
    pub track: String,
    /// With the values that it started from.
    pub before_s: Option<f64>,
    /// With the values found.
    pub after_s: Option<f64>,
    /// Why it did not finish with the values that it started from.
    pub before_failure: Option<String>,
    /// Why it did not finish with the values found.
    pub after_failure: Option<String>,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tuned {
    /// The version of this format: 1.
    pub format: u32,
    /// What to write after `-d`.
    pub argument: String,
    /// The value of each parameter that was searched.
    pub parameters: BTreeMap<String, f64>,
    /// The tracks tuned on.
    pub tuned_on: Vec<Times>,
    /// The tracks not tuned on.
    pub unseen: Vec<Times>,
    /// The races of the search that it did not finish.
    pub failures: Failures,
}

impl Tuning {
    /// Runs the search. After each generation `progress` is told the best time so far, as a share
    /// of the time that the driver started with. It is an error if even the best values finish
    /// no race.
    pub fn run(&self, pool: &Pool, mut progress: impl FnMut(f64)) -> Result<Tuned, Error> {
        let dimensions = self.dimensions()?;
        let before = race(&self.conditions, &self.driver, pool)?;
        let baseline: Vec<_> =
            before.iter().map(|race| charged_time(race, &self.conditions)).collect();
        let (first_error, failures) = (FirstError::default(), Mutex::default());
        let objective = |point: &DVector<f64>| {
            let outside: f64 =
                point.iter().map(|share| (share - share.clamp(0.0, 1.0)).abs()).sum();
            match first_error
                .attempt(|| self.try_values(&self.at(&dimensions, point)?, pool, &failures))
            {
                Some(Some(races)) => self.cost(&races, &baseline) + 0.1 * outside,
                Some(None) => 2.0 * FAILURE,
                None => f64::NAN,
            }
        };

        let start: Vec<_> = dimensions.iter().map(Dimension::starting_share).collect();
        let options = CMAESOptions::new(start, FIRST_STEP);
        let options = options
            .population_size(8 + 2 * dimensions.len().min(20))
            .seed(self.conditions.seed)
            .max_generations(self.generations)
            .tol_x(1e-3);
        let mut search =
            options.build(objective).map_err(|error| Error::Request(format!("{error:?}")))?;
        let untuned = self.cost(&before, &baseline);
        while pool.install(|| search.next_parallel()).is_none() && first_error.check().is_ok() {
            progress(
                search
                    .overall_best_individual()
                    .map_or(1.0, |best| (best.value / untuned).min(1.0)),
            );
        }
        let best = search.overall_best_individual().filter(|best| best.value < untuned);
        let driver =
            best.map_or_else(|| Ok(self.driver.clone()), |best| self.at(&dimensions, &best.point))?;
        drop(search);
        first_error.into_result()?;
        let failures: Failures = failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        let tuned_on = self.judge(&self.conditions, &driver, pool)?;
        if tuned_on.iter().all(|times| times.after_s.is_none()) {
            let (name, Failures { races, failed, causes }) = (self.driver.name(), failures);
            let summary = format!(
                "there is nothing to recommend: `{name}` finishes no race even with the best values \
                 found, and did not finish {failed} of the search's {races} races"
            );
            let lines = [summary].into_iter().chain(causes.iter().map(ToString::to_string));
            let lines: Vec<_> = lines.map(|line| printable(&line)).collect();
            return Err(Error::Request(lines.join("\n  ")));
        }
        Ok(Tuned {
            format: 1,
            argument: driver.argument(),
            parameters: dimensions
                .iter()
                .map(|it| (it.name.clone(), it.value_in(&driver)))
                .collect(),
            tuned_on,
            unseen: self.judge(&self.unseen, &driver, pool)?,
            failures,
        })
    }

    /// The races of a driver with some values, which are counted in `failures`. Nothing if it refuses
    /// them, or if they make an impossible car. Both may happen although they are within their ranges.
    fn try_values(
        &self,
        driver: &Entry,
        pool: &Pool,
        failures: &Mutex<Failures>,
    ) -> Result<Option<Vec<Outcome>>, Error> {
        let (jobs, argument) = match jobs(&self.conditions, driver) {
            // The values that the search started from made a race, so these are the cause.
            Err(Error::Usage(_)) => return Ok(None),
            jobs => (jobs?, driver.argument()),
        };
        let mut races = vec![None; jobs.len()];
        pool.runner().run(&jobs, &mut |index, result| {
            let mut failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
            match &result {
                Ok(race) => failures.count(&argument, race, &race.cars[0]),
                Err(refusals) => {
                    let spec = &jobs[index].grid.spec;
                    let example = Example {
                        track: spec.track.name.clone(),
                        seed: spec.seed,
                        driver: argument.clone(),
                        detail: refusals.first().map(|refusal| refusal.cause.clone()),
                    };
                    failures.count_failure("refused".into(), example);
                }
            }
            races[index] = result.ok();
            Ok(())
        })?;
        Ok(races.into_iter().collect())
    }

    /// The driver at a point of the search.
    fn at(&self, dimensions: &[Dimension], point: &DVector<f64>) -> Result<Entry, Error> {
        let set = |driver: Entry, (dimension, &share): (&Dimension, &f64)| {
            driver.with(&dimension.name, dimension.value_at(share))
        };
        Ok(dimensions.iter().zip(point.iter()).try_fold(self.driver.clone(), set)?)
    }

    /// The mean over the tracks of the time as a share of the baseline's.
    fn cost(&self, races: &[Outcome], baseline: &[Option<f64>]) -> f64 {
        let shares = races.iter().zip(baseline).map(|(race, baseline)| {
            match charged_time(race, &self.conditions) {
                // Where the untuned driver fails, any finish will do, and 10 m/s sets the scale.
                Some(time) => (time
                    / baseline.unwrap_or(race.track.length_m * f64::from(race.laps) / 10.0))
                .min(FAILURE - 1.0),
                None => FAILURE - f64::from(race.cars[0].laps) / f64::from(race.laps),
            }
        });
        shares.sum::<f64>() / races.len() as f64
    }

    fn judge(
        &self,
        conditions: &RaceConditions,
        tuned: &Entry,
        pool: &Pool,
    ) -> Result<Vec<Times>, Error> {
        let races =
            race(conditions, &self.driver, pool)?.into_iter().zip(race(conditions, tuned, pool)?);
        Ok(races
            .map(|(before, after)| Times {
                before_s: time(&before),
                after_s: time(&after),
                before_failure: failure(&before),
                after_failure: failure(&after),
                track: before.track.name,
            })
            .collect())
    }
}

/// The driver alone on each track.
fn jobs(conditions: &RaceConditions, driver: &Entry) -> Result<Vec<Job>, Error> {
    let grid = |track| conditions.grid(track, [driver], conditions.seed_for(track, &[]));
    (0..conditions.tracks.len()).map(|track| grid(track).map(Job::from)).collect()
}

fn race(conditions: &RaceConditions, driver: &Entry, pool: &Pool) -> Result<Vec<Outcome>, Error> {
    pool.outcomes(&jobs(conditions, driver)?)
}

fn time(race: &Outcome) -> Option<f64> {
    (race.cars[0].status == Status::Finished).then_some(race.cars[0].total_time_s)
}

fn failure(race: &Outcome) -> Option<String> {
    Some(with_detail(race.cars[0].reason?, race.cars[0].detail.as_deref()))
}

/// The time, with that off the road counted twice: values with which the car leaves the road
/// without harm on these tracks would do harm on others.
fn charged_time(race: &Outcome, conditions: &RaceConditions) -> Option<f64> {
    Some(time(race)? + race.cars[0].off_road_ticks as f64 * conditions.car.car.tick_length())
}
