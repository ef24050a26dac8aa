//! Running grids in a batch: one-car races side by side in vector lanes, and others with replays.

use crate::batch::Start;
use crate::{BatchRunner, Error, Grid, Refusal};
use race_replay::Recorder;
use race_sim::{Outcome, Race};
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
}

impl From<Grid> for Job {
    fn from(grid: Grid) -> Job {
        Job { grid, replay: None }
    }
}

impl Job {
    fn can_run_beside(&self, other: &Job) -> bool {
        let is_simple = |job: &Job| job.grid.drivers.len() == 1 && job.replay.is_none();
        is_simple(self)
            && is_simple(other)
            && Arc::ptr_eq(&self.grid.spec.track, &other.grid.spec.track)
            && self.grid.spec.rules == other.grid.spec.rules
    }
}

/// Takes a job's index, and its result or who refused to start it.
type Done<'a> = &'a mut dyn FnMut(usize, Result<Outcome, Vec<Refusal>>) -> Result<(), Error>;

impl BatchRunner {
    /// Runs the jobs, and tells `done` of each as soon as it ends. The first error stops them all.
    pub fn run(&self, jobs: &[Job], done: Done) -> Result<(), Error> {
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
        let record = |start: usize, race: &Race| {
            let path = jobs[groups[start][0]].replay.as_ref();
            Ok(path.map(|path| Recorder::create(path, race.spec())).transpose()?)
        };
        self.run_observed(&starts, record, |start, ending| match (&groups[start][..], ending) {
            (&[only], Err(refusals)) => done(only, Err(refusals)),
            (_, Err(_)) => Ok(()),
            (group, Ok((finish, recorder))) => {
                // A later session may depend on what a driver stored.
                if let Some(unsaved) = finish.report.warnings.first() {
                    return Err(unsaved.clone().into());
                }
                if let Some(recorder) = recorder {
                    recorder.finish(&finish.race, &finish.report.notes)?;
                }
                let mut outcomes = group.iter().zip(finish.outcomes());
                outcomes.try_for_each(|(&index, outcome)| done(index, Ok(outcome)))
            }
        })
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
    Ok(Start { race, drivers, needs_log: first.replay.is_some() })
}
