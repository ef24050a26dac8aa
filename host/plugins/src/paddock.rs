//! Many races stepped together, so that one exchange with a worker carries them all.
//!
//! In a batch, all cars of one library share a worker. If that is lost, nobody can tell what else
//! its driver spoilt first. So every unfinished race starts again: the suspect's alone, with a worker
//! for each car, and the others in two smaller batches. A result thus never rests on a failed batch.

use crate::batch::run_together;
use crate::heat::{Stewards, step};
use crate::{Drivers, Entry, Error, Finish, Heat, Observer};
use race_sim::Race;

/// The most memory that a batch takes for copies of libraries, bytes.
const MAX_COPIED_BYTES: usize = 128 << 20;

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

impl Paddock {
    /// The most heats in a batch, and so a good number to pass at a time. Fewer would switch between
    /// processes more often, and more would not fit in the cache.
    pub const WIDTH: usize = 64;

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
        let (mut batched, local): (Vec<_>, Vec<_>) = (0..heats.len()).partition(has_worker);
        local.into_iter().for_each(|index| _ = stewards.run_alone(index));
        // A batch lasts as long as its longest race, so like goes with like.
        batched.sort_by_key(|&index| heats[index].distance());
        let mut waiting = vec![batched];
        while let Some(mut batch) = waiting.pop() {
            let mut copied = 0;
            let has_room = |&&index: &&usize| {
                copied += heats[index].copied_bytes();
                copied <= MAX_COPIED_BYTES
            };
            let fitting = batch.iter().take(self.width).take_while(has_room).count();
            let rest = batch.split_off(fitting.max(1).min(batch.len()));
            waiting.extend((!rest.is_empty()).then_some(rest));
            let Err(mut upset) = run_together(&mut stewards, &batch) else { continue };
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
}
