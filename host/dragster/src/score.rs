//! The result of a contest. Its serialised form is the output of `race dragster --json`.

use crate::{Attempt, Contestant, Optimum, RunReport, digits};
use race_sim::Reason;
use serde::Serialize;
use std::cmp::Reverse;

/// How one driver did.
#[derive(Serialize)]
pub struct Score<'a> {
    /// From 1; equal scores share one.
    pub position: usize,
    /// Its name.
    pub driver: &'a str,
    /// The runs that reached the line.
    pub finished: usize,
    /// The runs in the best possible time.
    pub optimal: usize,
    /// Against the optimum, summed over the finished runs.
    pub steps_lost: u32,
    /// One for each offset.
    pub runs: Vec<ScoredRun<'a>>,
}

/// One run, compared with the optimum.
#[derive(Serialize)]
pub struct ScoredRun<'a> {
    /// How it ended.
    #[serde(flatten)]
    pub run: RunReport,
    /// The best possible time, as the game shows it.
    pub optimum: String,
    /// Against the optimum, if it finished.
    pub steps_lost: Option<u32>,
    /// Why the driver retired, if it did.
    pub reason: Option<Reason>,
    /// The same in words.
    pub detail: Option<&'a str>,
    /// The buttons in the countdown, one digit for each step.
    pub countdown: String,
    /// The buttons from step 1.
    pub inputs: String,
}

/// The standings: by the runs finished, and then by the steps lost in them. `optima` must be for the
/// offsets that the contestants ran on, in the same order.
pub fn score<'a>(contestants: &'a [Contestant], optima: &[Optimum]) -> Vec<Score<'a>> {
    let mut scores: Vec<Score> =
        contestants.iter().map(|contestant| Score::of(contestant, optima)).collect();
    let rank = |score: &Score| (Reverse(score.finished), score.steps_lost);
    let ranks: Vec<_> = scores.iter().map(rank).collect();
    for (score, own) in scores.iter_mut().zip(&ranks) {
        score.position += ranks.iter().filter(|&other| other < own).count();
    }
    scores.sort_by_key(|score| score.position);
    scores
}

impl<'a> Score<'a> {
    fn of(contestant: &'a Contestant, optima: &[Optimum]) -> Score<'a> {
        let scored = |(attempt, optimum): (&'a Attempt, &Optimum)| ScoredRun {
            run: RunReport::from(&attempt.run),
            optimum: optimum.time.to_string(),
            steps_lost: attempt.steps_lost(optimum),
            reason: attempt.reason(),
            detail: attempt.fault.as_ref().map(|fault| fault.detail.as_str()),
            countdown: digits(&attempt.play.countdown),
            inputs: digits(&attempt.play.inputs),
        };
        let runs: Vec<ScoredRun> = contestant.attempts.iter().zip(optima).map(scored).collect();
        let losses = || runs.iter().filter_map(|run| run.steps_lost);
        Score {
            position: 1,
            driver: &contestant.name,
            finished: losses().count(),
            optimal: losses().filter(|&lost| lost == 0).count(),
            steps_lost: losses().sum(),
            runs,
        }
    }
}
