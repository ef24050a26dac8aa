//! Running grids in a batch: one-car races side by side in vector lanes, and others with replays.

use crate::batch::Start;
use crate::{BatchRunner, Error, Finish, Grid, Observer, Refusal};
use race_plugins::Origin;
use race_replay::Recorder;
use race_sim::{IncidentLog, LogLine, Notes, Outcome, Race};
use std::path::PathBuf;
use std::sync::Arc;

/// The most one-car races that share a simulation.
const SIDE_BY_SIDE: usize = 32;

/// A race for a batch.
#[derive(Clone, Debug)]
pub struct Job {
    /// The race.
    pub grid: Grid,
    /// Where to record it.
    pub replay: Option<PathBuf>,
    /// What to keep besides its result.
    pub wanted: Wanted,
}

/// What is kept of a race only on request, because it takes time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// Its incidents.
    pub incidents: bool,
    /// What the drivers logged and printed.
    pub log: bool,
    /// In its replay, the drawing of all but the stock drivers.
    pub drawing: bool,
}

/// A job that has been run.
#[derive(Clone, Debug)]
pub struct Ended {
    /// Its result.
    pub outcome: Outcome,
    /// Its drivers' log, if that was wanted.
    pub log: Vec<LogLine>,
}

impl From<Grid> for Job {
    fn from(grid: Grid) -> Job {
        Job { grid, replay: None, wanted: Wanted::default() }
    }
}

impl Job {
    fn can_run_beside(&self, other: &Job) -> bool {
        let is_simple = |job: &Job| job.grid.drivers.len() == 1 && job.replay.is_none();
        is_simple(self)
            && is_simple(other)
            && Arc::ptr_eq(&self.grid.spec.track, &other.grid.spec.track)
            && self.grid.spec.rules == other.grid.spec.rules
            && self.wanted == other.wanted
    }
}

/// Takes a job's index, and its ending or who refused to start it.
type Done<'a, T = Ended> = &'a mut dyn FnMut(usize, Result<T, Vec<Refusal>>) -> Result<(), Error>;

impl BatchRunner {
    /// Runs the jobs, and tells `done` of each as soon as it ends. The first error stops them all.
    pub fn run(&self, jobs: &[Job], done: Done<Outcome>) -> Result<(), Error> {
        self.run_with_logs(jobs, &mut |index, ended| done(index, ended.map(|it| it.outcome)))
    }

    /// As [`run`](BatchRunner::run), for jobs that may want their drivers' logs.
    pub fn run_with_logs(&self, jobs: &[Job], done: Done) -> Result<(), Error> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, job) in jobs.iter().enumerate() {
            let has_room = |group: &&mut Vec<usize>| {
                group.len() < SIDE_BY_SIDE && jobs[group[0]].can_run_beside(job)
            };
            match groups.iter_mut().find(has_room) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        let mut is_done = vec![false; jobs.len()];
        let together = self.run_groups(jobs, &groups, &mut |index, result| {
            is_done[index] = true;
            done(index, result)
        });
        // One refusal stops a whole group, and the machine may lack room for a whole group's drivers.
        // Its races must then be tried one by one.
        match together {
            Err(Error::Driver(race_plugins::Error::Host(_))) if groups.len() < jobs.len() => {}
            together => together?,
        }
        let singles = (0..jobs.len()).filter(|&index| !is_done[index]).map(|index| vec![index]);
        self.run_groups(jobs, &singles.collect::<Vec<_>>(), done)
    }

    /// Runs the jobs, and returns their results in order. A refusal is an error.
    pub fn outcomes(&self, jobs: &[Job]) -> Result<Vec<Outcome>, Error> {
        let mut outcomes = vec![None; jobs.len()];
        self.run(jobs, &mut |index, outcome| {
            outcomes[index] = Some(outcome?);
            Ok(())
        })?;
        Ok(outcomes.into_iter().flatten().collect())
    }

    /// Does not call `done` for the jobs of a group of several in which a driver refuses to start.
    fn run_groups(&self, jobs: &[Job], groups: &[Vec<usize>], done: Done) -> Result<(), Error> {
        let starts = groups.iter().map(|group| side_by_side(jobs, group));
        let starts = starts.collect::<Result<Vec<_>, _>>()?;
        let follow = |start: usize, race: &Race| Followers::of(&jobs[groups[start][0]], race);
        self.run_observed(&starts, follow, |start, ending| match (&groups[start][..], ending) {
            (&[only], Err(refusals)) => done(only, Err(refusals)),
            (_, Err(_)) => Ok(()),
            (group, Ok((finish, followers))) => {
                // A later session may depend on what a driver stored.
                if let Some(unsaved) = finish.report.warnings.first() {
                    return Err(unsaved.clone().into());
                }
                let mut endings = group.iter().zip(followers.finish(&finish)?);
                endings.try_for_each(|(&index, ended)| done(index, Ok(ended)))
            }
        })
    }
}

/// The observers of a job, or of several side by side.
struct Followers {
    recorder: Option<Recorder>,
    incidents: Option<IncidentLog>,
    log: Option<Vec<LogLine>>,
}

impl Followers {
    fn of(job: &Job, race: &Race) -> Result<Followers, Error> {
        let recorder = job.replay.as_ref().map(|path| Recorder::create(path, race.spec()));
        let mut recorder = recorder.transpose()?;
        for (car, driver) in job.grid.drivers.iter().enumerate() {
            if driver.entry().is_some_and(|entry| entry.origin() == Origin::Stock) {
                recorder.iter_mut().for_each(|recorder| recorder.omit_drawing(car));
            }
        }
        let incidents = job.wanted.incidents.then(|| IncidentLog::new(race));
        Ok(Followers { recorder, incidents, log: job.wanted.log.then(Vec::new) })
    }

    /// Ends the replay, and gives the ending of each job.
    fn finish(mut self, finish: &Finish) -> Result<Vec<Ended>, Error> {
        let (race, notes) = (&finish.race, &finish.report.notes);
        if let Some(recorder) = self.recorder {
            recorder.finish(race, notes)?;
        }
        if let Some(incidents) = &mut self.incidents {
            incidents.finish(race);
        }
        self.log.observe(race, notes);
        // Side by side, job N has the one car N.
        let ending = |(first, outcome)| {
            let lines = self.log.iter().flatten();
            let own = lines.filter(|line| race.field_of(first).contains(&line.car));
            let incidents = self.incidents.as_ref().map(|log| log.list_of(race, first));
            Ended {
                outcome: Outcome { incidents, ..outcome },
                log: own.map(|line| LogLine { car: line.car - first, ..line.clone() }).collect(),
            }
        };
        Ok(finish.outcomes().into_iter().enumerate().map(ending).collect())
    }
}

impl Observer for Followers {
    #[inline]
    fn observe(&mut self, race: &Race, notes: &Notes) {
        self.recorder.observe(race, notes);
        self.incidents.observe(race, notes);
        self.log.observe(race, notes);
    }
}

/// One simulation for the jobs of a group.
fn side_by_side(jobs: &[Job], group: &[usize]) -> Result<Start, Error> {
    let grids = || group.iter().map(|&index| &jobs[index].grid);
    let first = &jobs[group[0]];
    let mut spec = first.grid.spec.clone();
    let race = if group.len() == 1 {
        Race::new(spec)?
    } else {
        spec.entrants = grids().map(|grid| grid.spec.entrants[0].clone()).collect();
        Race::side_by_side(spec, &grids().map(|grid| grid.spec.seed).collect::<Vec<_>>())?
    };
    let drivers = grids().flat_map(|grid| grid.drivers.clone()).collect();
    let is_recorded = first.replay.is_some();
    let (needs_log, watching) =
        (is_recorded || first.wanted.log, is_recorded && first.wanted.drawing);
    Ok(Start { race, drivers, needs_log, watching })
}
