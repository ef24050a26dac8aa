//! Many races stepped together, so that one exchange with a worker carries them all.
//!
//! In a batch, all cars of one library share a worker. If that is lost, nobody can tell what else
//! its driver spoilt first. So every unfinished race starts again: the suspect's alone, with a worker
//! for each car, and the others in two smaller batches. A result thus never rests on a failed batch.

use crate::lineup::{Lineup, Post};
use crate::linux::MAX_INSTANCES;
use crate::worker::{Crew, Phase};
use crate::{Drivers, Entry, Error, Failure, Occupant, Report};
use race_sim::{Outcome, Race, RaceSpec};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// A race that is ready to start, with its drivers.
#[derive(Clone, Debug)]
pub struct Heat {
    /// The race, which may be several side by side.
    pub race: Race,
    /// The drivers in grid order, cycled if they are fewer than the cars.
    pub entries: Vec<Entry>,
}

impl Heat {
    /// The heat of a specification.
    pub fn new(spec: RaceSpec, entries: Vec<Entry>) -> Result<Heat, Error> {
        Ok(Heat { race: Race::new(spec).map_err(|error| Error::Race(error.0))?, entries })
    }
}

/// Follows a race, as a recorder does.
pub trait Observer {
    /// Called in each tick when the controls are set and failed drivers retired, before the step.
    fn before_step(&mut self, _race: &Race) {}

    /// Called after each step.
    fn after_step(&mut self, _race: &Race) {}
}

impl Observer for () {}

impl<O: Observer> Observer for Option<O> {
    fn before_step(&mut self, race: &Race) {
        self.iter_mut().for_each(|observer| observer.before_step(race));
    }

    fn after_step(&mut self, race: &Race) {
        self.iter_mut().for_each(|observer| observer.after_step(race));
    }
}

/// A heat that has been run.
#[derive(Debug)]
pub struct Finish<O = ()> {
    /// The race at its end.
    pub race: Race,
    /// The drivers' times and logs.
    pub report: Report,
    /// The observer that saw it from start to end.
    pub observer: O,
}

impl<O> Finish<O> {
    /// The result, with each driver's CPU time.
    pub fn outcome(&self) -> Outcome {
        self.report.outcome(&self.race)
    }

    /// The result of each of the races side by side.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let cars = 0..self.race.spec().entrants.len();
        let firsts = cars.filter(|&car| self.race.field_of(car).start == car);
        firsts.map(|car| self.report.outcome_of(&self.race, car)).collect()
    }
}

/// Runs heats on the calling thread; give each thread its own. Every heat comes out as it would
/// alone. Nothing is kept from one call to the next but the width of batch that the drivers' budgets
/// allow.
#[derive(Debug)]
pub struct Paddock {
    width: usize,
}

impl Default for Paddock {
    fn default() -> Paddock {
        Paddock { width: Paddock::WIDTH }
    }
}

/// The caller's side of a run.
struct Stewards<'a, O> {
    heats: &'a [Heat],
    observe: &'a mut dyn FnMut(usize, &Race) -> O,
    done: &'a mut dyn FnMut(usize, Result<Finish<O>, Error>),
}

/// Why a batch was given up.
struct Upset {
    suspect: Option<usize>,
    /// Whether the cause may be that too many instances shared one budget.
    crowded: bool,
    unfinished: Vec<usize>,
}

impl Paddock {
    /// The most heats in a batch, and so a good number to pass at a time.
    pub const WIDTH: usize = 128;

    /// Runs the heats, and returns their results in order.
    pub fn run(&mut self, heats: &[Heat]) -> Vec<Result<Finish, Error>> {
        let mut results = Vec::new();
        self.run_with(heats, |_, _| (), |index, result| results.push((index, result)));
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs the heats, and passes each one's index and result to `done` as soon as it ends. `observe`
    /// makes an observer before the drivers are seated, and again if a heat has to start again.
    pub fn run_with<O: Observer>(
        &mut self,
        heats: &[Heat],
        mut observe: impl FnMut(usize, &Race) -> O,
        mut done: impl FnMut(usize, Result<Finish<O>, Error>),
    ) {
        let mut stewards = Stewards { heats, observe: &mut observe, done: &mut done };
        let has_worker = |index: &usize| heats[*index].entries.iter().any(Entry::is_confined);
        let (batched, local): (Vec<_>, Vec<_>) = (0..heats.len()).partition(has_worker);
        local.into_iter().for_each(|index| _ = stewards.run_alone(index));
        let mut waiting = vec![batched];
        while let Some(mut batch) = waiting.pop() {
            let rest = batch.split_off(batch.len().min(self.width));
            waiting.extend((!rest.is_empty()).then_some(rest));
            let Err(mut upset) = stewards.run_together(&batch) else { continue };
            if let Some(suspect) = upset.suspect {
                upset.unfinished.retain(|index| *index != suspect);
                if stewards.run_alone(suspect) && upset.crowded {
                    self.width = (batch.len() / 2).max(1);
                }
            }
            let second_half = upset.unfinished.split_off(upset.unfinished.len().div_ceil(2));
            waiting.extend([second_half, upset.unfinished]);
        }
    }
}

impl<O: Observer> Stewards<'_, O> {
    /// Returns whether every worker survived.
    fn run_alone(&mut self, index: usize) -> bool {
        let Heat { race, entries } = &self.heats[index];
        let (mut race, mut survived) = (race.clone(), true);
        let mut observer = (self.observe)(index, &race);
        let report = Drivers::seat(&mut race, entries).map(|mut drivers| {
            while !race.is_over() {
                drivers.drive(&mut race);
                step(&mut race, &mut observer);
            }
            survived = !drivers.has_lost_a_worker();
            drivers.finish(&mut race)
        });
        (self.done)(index, report.map(|report| Finish { race, report, observer }));
        survived
    }

    fn run_together(&mut self, indices: &[usize]) -> Result<(), Upset> {
        let mut batch = Batch::new(self.heats, indices);
        if let Err(error) = batch.hire() {
            indices.iter().for_each(|&index| (self.done)(index, Err(error.clone())));
            return Ok(());
        }
        for &index in indices {
            batch.start(index, self)?;
        }
        while !batch.running.is_empty() {
            batch.tick()?;
            while let Some(place) = batch.running.iter().position(|runner| runner.race.is_over()) {
                batch.finish(place, self)?;
            }
        }
        Ok(())
    }
}

#[inline]
fn step(race: &mut Race, observer: &mut impl Observer) {
    observer.before_step(race);
    race.step();
    observer.after_step(race);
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

    fn tick(&mut self) -> Result<(), Upset> {
        let Batch { running, crew, .. } = self;
        running.iter_mut().for_each(|runner| runner.lineup.queue_calls(&runner.race, crew));
        crew.send(Phase::Racing);
        running.iter_mut().for_each(|runner| runner.lineup.drive_here(&mut runner.race));
        crew.wait();
        self.check_workers()?;
        for Runner { race, lineup, observer, .. } in &mut self.running {
            lineup.collect(race, &mut self.crew);
            step(race, observer);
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
