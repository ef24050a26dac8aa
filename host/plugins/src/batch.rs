//! Races in lock-step, whose cars of one entry share a worker.

use crate::heat::{Stewards, step};
use crate::lineup::{Lineup, Post};
use crate::linux::MAX_INSTANCES;
use crate::worker::{Crew, Phase};
use crate::{Entry, Error, Failure, Finish, Heat, Observer, Occupant};
use race_sim::Race;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Why a batch was given up.
pub(crate) struct Upset {
    pub suspect: Option<usize>,
    /// Whether the cause may be that too many instances shared one budget.
    pub crowded: bool,
    pub unfinished: Vec<usize>,
}

/// Runs these heats to their ends, unless the batch has to be given up.
pub(crate) fn run_together<O: Observer>(
    stewards: &mut Stewards<O>,
    indices: &[usize],
) -> Result<(), Upset> {
    let mut batch = Batch::new(stewards.heats, indices);
    if let Err(error) = batch.hire() {
        indices.iter().for_each(|&index| (stewards.done)(index, Err(error.clone())));
        return Ok(());
    }
    let _core = batch.crew.gather();
    for &index in indices {
        batch.start(index, stewards)?;
    }
    batch.race(stewards)
}

struct Batch<O> {
    running: Vec<Runner<O>>,
    /// One for each worker of the crew.
    teams: Vec<Team>,
    /// The posts of each heat that has yet to start, last first.
    posts: Vec<Vec<Post>>,
    unfinished: Vec<usize>,
    crew: Crew,
}

struct Runner<O> {
    index: usize,
    race: Race,
    lineup: Lineup,
    observer: O,
}

impl<O> Runner<O> {
    #[inline]
    fn begin_tick(&mut self, crew: &mut Crew) {
        self.lineup.queue_calls(&self.race, crew);
        self.lineup.drive_here(&mut self.race);
    }
}

/// The cars that share a worker.
struct Team {
    entry: Entry,
    own_folders: bool,
    /// The heat of each instance.
    heats: Vec<usize>,
}

impl Team {
    fn takes(&self, entry: &Entry) -> bool {
        Arc::ptr_eq(&self.entry.package, &entry.package)
            && self.entry.data_folder() == entry.data_folder()
            && self.heats.len() < MAX_INSTANCES
    }
}

impl<O: Observer> Batch<O> {
    fn new(heats: &[Heat], indices: &[usize]) -> Batch<O> {
        let mut teams: Vec<Team> = Vec::new();
        let mut post = |entry: &Entry, index| {
            let worker = teams.iter().position(|team| team.takes(entry)).unwrap_or_else(|| {
                let own_folders =
                    entry.data.is_some() || entry.package.uses_working_folder.load(Relaxed);
                teams.push(Team { entry: entry.clone(), own_folders, heats: Vec::new() });
                teams.len() - 1
            });
            let team = &mut teams[worker];
            team.heats.push(index);
            Post { worker, instance: team.heats.len() - 1, own_folder: team.own_folders }
        };
        let mut posts_of = |&index: &usize| {
            let occupants = Occupant::cycled(&heats[index].entries, &heats[index].race);
            occupants
                .iter()
                .filter_map(Occupant::confined)
                .map(|entry| post(entry, index))
                .collect()
        };
        let mut posts: Vec<_> = indices.iter().map(&mut posts_of).collect();
        posts.reverse();
        Batch {
            running: Vec::new(),
            teams,
            posts,
            unfinished: indices.into(),
            crew: Crew::default(),
        }
    }

    fn hire(&mut self) -> Result<(), Error> {
        for Team { entry, heats, .. } in &self.teams {
            self.crew.hire(&entry.package, entry.data.as_deref(), heats.len())?;
        }
        self.crew.wait_until_ready()
    }

    /// Seats the next heat and runs its first tick, which has a budget of its own.
    fn start(&mut self, index: usize, stewards: &mut Stewards<O>) -> Result<(), Upset> {
        let Heat { race, entries } = &stewards.heats[index];
        let (mut race, posts) = (race.clone(), self.posts.pop().unwrap_or_default());
        let (mut observer, occupants) =
            ((stewards.observe)(index, &race), Occupant::cycled(entries, &race));
        match Lineup::seat(&mut race, occupants, posts, &mut self.crew, false) {
            Ok(mut lineup) => {
                if !race.is_over() {
                    lineup.drive(&mut race, &mut self.crew);
                    step(&mut race, &mut observer);
                }
                self.running.push(Runner { index, race, lineup, observer });
                self.check_workers()?;
                match self.running.last().is_some_and(|runner| runner.race.is_over()) {
                    true => self.finish(self.running.len() - 1, stewards),
                    false => Ok(()),
                }
            }
            Err(error) => {
                self.check_workers()?;
                self.check_folders()?;
                self.unfinished.retain(|other| *other != index);
                (stewards.done)(index, Err(error));
                Ok(())
            }
        }
    }

    /// Runs the started heats to their ends. Each is visited once a tick, while it is in the cache.
    fn race(&mut self, stewards: &mut Stewards<O>) -> Result<(), Upset> {
        self.running.iter_mut().for_each(|runner| runner.begin_tick(&mut self.crew));
        while !self.running.is_empty() {
            self.crew.send(Phase::Racing);
            self.crew.wait();
            self.check_workers()?;
            let mut over = Vec::new();
            for (place, runner) in self.running.iter_mut().enumerate() {
                runner.lineup.collect(&mut runner.race, &mut self.crew);
                step(&mut runner.race, &mut runner.observer);
                match runner.race.is_over() {
                    true => over.push(place),
                    false => runner.begin_tick(&mut self.crew),
                }
            }
            over.into_iter().rev().try_for_each(|place| self.finish(place, stewards))?;
        }
        Ok(())
    }

    fn finish(&mut self, place: usize, stewards: &mut Stewards<O>) -> Result<(), Upset> {
        let Runner { index, mut race, mut lineup, observer } = self.running.remove(place);
        let dismissal = lineup.dismiss(&mut race, &mut self.crew);
        self.check_workers()?;
        self.check_folders()?;
        self.unfinished.retain(|other| *other != index);
        (stewards.done)(index, Ok(Finish { race, report: dismissal.settle(), observer }));
        Ok(())
    }

    fn check_workers(&mut self) -> Result<(), Upset> {
        let Some(lost) = self.crew.first_loss() else { return Ok(()) };
        let (worker, unfinished) = (&self.crew[lost], std::mem::take(&mut self.unfinished));
        // A worker can lie, so one heat is taken out whatever it says: each upset shrinks the batch.
        let named =
            self.teams[lost].heats.get(worker.suspect()).filter(|heat| unfinished.contains(heat));
        let suspect = named.or(unfinished.first()).copied();
        let crowded = worker.loss().is_some_and(|fault| fault.failure != Failure::Crashed);
        Err(Upset { suspect, crowded, unfinished })
    }

    /// Gives up the batch if cars may have met in the working folder that they share.
    fn check_folders(&mut self) -> Result<(), Upset> {
        for (worker, team) in self.teams.iter().enumerate() {
            if !team.own_folders && self.crew[worker].has_used_common_folder() {
                team.entry.package.uses_working_folder.store(true, Relaxed);
                let unfinished = std::mem::take(&mut self.unfinished);
                return Err(Upset { suspect: None, crowded: false, unfinished });
            }
        }
        Ok(())
    }
}
