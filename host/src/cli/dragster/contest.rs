//! `race dragster -d A -d B`: drivers against each other and against the optimum.

use super::attempt::{Attempt, Racer};
use super::report::{RunReport, verdict};
use super::{game, offset_parser, offsets};
use crate::cli::trust::Trust;
use crate::output::{self, Table};
use anyhow::Result;
use race_dragster::{Optimum, digits, solve};
use race_plugins::Catalogue;
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt::Display;

#[derive(clap::Args)]
pub struct ContestArgs {
    /// A driver to race; repeatable, or separated by commas
    #[arg(short, long, value_name = "NAME|PATH[:key=value…]", default_value = "shifter,perfect")]
    driver: Vec<String>,
    /// Only this offset, from 0 to 7
    #[arg(long, value_name = "N", value_parser = offset_parser())]
    offset: Option<u8>,
    /// The seed that the drivers are given; the game itself has no chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Show the races in the terminal first
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: ContestArgs) -> Result<()> {
    if args.watch {
        game::require_terminal("race dragster --watch")?;
    }
    let offsets = offsets(args.offset);
    let entries = Catalogue::new(args.trust.options()?).entries(&args.driver)?;
    let racers: Vec<Racer> = entries
        .iter()
        .map(|entry| Racer::try_out(entry, &offsets, args.seed))
        .collect::<Result<_>>()?;
    if args.watch {
        game::watch(&racers)?;
    }
    let mut optima = solve();
    optima.retain(|optimum| offsets.contains(&optimum.offset));
    let scores = score(&racers, &optima);
    if args.json {
        return output::json(&Report { format: 1, drivers: scores });
    }
    output::line(by_offset(&racers, &optima))?;
    output::line(format_args!("\n{}", standings(&scores)))
}

#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    drivers: Vec<Score<'a>>,
}

#[derive(Serialize)]
struct Score<'a> {
    /// From 1; equal scores share one.
    position: usize,
    driver: &'a str,
    finished: usize,
    /// The runs in the best possible time.
    optimal: usize,
    /// Over the finished runs.
    steps_lost: u32,
    runs: Vec<ScoredRun<'a>>,
}

#[derive(Serialize)]
struct ScoredRun<'a> {
    #[serde(flatten)]
    run: RunReport,
    optimum: String,
    steps_lost: Option<u32>,
    reason: Option<race_sim::Reason>,
    detail: Option<&'a str>,
    countdown: String,
    inputs: String,
}

/// The steps by which a finished run missed the optimum.
fn steps_lost(attempt: &Attempt, optimum: &Optimum) -> Option<u32> {
    attempt.run.time().map(|time| time.steps - optimum.time.steps)
}

/// Ranks by the runs finished, and then by the steps lost in them.
fn score<'a>(racers: &'a [Racer], optima: &[Optimum]) -> Vec<Score<'a>> {
    let mut scores: Vec<Score> = racers.iter().map(|racer| Score::of(racer, optima)).collect();
    let rank = |score: &Score| (Reverse(score.finished), score.steps_lost);
    let ranks: Vec<_> = scores.iter().map(rank).collect();
    for (score, own) in scores.iter_mut().zip(&ranks) {
        score.position += ranks.iter().filter(|&other| other < own).count();
    }
    scores.sort_by_key(|score| score.position);
    scores
}

impl<'a> Score<'a> {
    fn of(racer: &'a Racer, optima: &[Optimum]) -> Score<'a> {
        let scored = |(attempt, optimum): (&'a Attempt, &Optimum)| ScoredRun {
            run: RunReport::from(&attempt.run),
            optimum: optimum.time.to_string(),
            steps_lost: steps_lost(attempt, optimum),
            reason: attempt.reason(),
            detail: attempt.fault.as_ref().map(|fault| fault.detail.as_str()),
            countdown: digits(&attempt.play.countdown),
            inputs: digits(&attempt.play.inputs),
        };
        let runs: Vec<ScoredRun> = racer.attempts.iter().zip(optima).map(scored).collect();
        let losses = || runs.iter().filter_map(|run| run.steps_lost);
        Score {
            position: 1,
            driver: &racer.name,
            finished: losses().count(),
            optimal: losses().filter(|&lost| lost == 0).count(),
            steps_lost: losses().sum(),
            runs,
        }
    }
}

fn by_offset(racers: &[Racer], optima: &[Optimum]) -> Table {
    let names = racers.iter().map(|racer| racer.name.as_str());
    let mut table =
        Table::new(&[">Offset", "Optimum"].into_iter().chain(names).collect::<Vec<_>>());
    for (index, optimum) in optima.iter().enumerate() {
        let cell = |attempt: &Attempt| match steps_lost(attempt, optimum) {
            Some(lost @ 1..) => format!("{} (+{lost})", verdict(&attempt.run)),
            _ => verdict(&attempt.run),
        };
        let cells: Vec<String> = racers.iter().map(|racer| cell(&racer.attempts[index])).collect();
        let mut row: Vec<&dyn Display> = vec![&optimum.offset, &optimum.time];
        row.extend(cells.iter().map(|cell| cell as &dyn Display));
        table.row(&row);
    }
    table
}

fn standings(scores: &[Score]) -> Table {
    let mut table = Table::new(&[">Pos", "Driver", ">Finished", ">Optimal", ">Steps lost"]);
    for Score { position, driver, finished, optimal, steps_lost, runs } in scores {
        table.row(&[
            position,
            driver,
            &format!("{finished} of {}", runs.len()),
            optimal,
            steps_lost,
        ]);
    }
    table
}
