//! `race dragster`.

mod contest;
mod game;
mod report;
mod run_list;
mod solve;

use crate::output;
use clap::builder::RangedI64ValueParser;
use race_dragster::{Contestant, Notice, PHASES};
use race_plugins::Entry;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    contest: contest::ContestArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find the best possible run by exhaustive search
    Solve(solve::Args),
    /// Play an input list
    Run(run_list::Args),
    /// Race a driver yourself, in the terminal
    Play(game::Args),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.command {
        Some(Command::Solve(args)) => solve::run(args),
        Some(Command::Run(args)) => run_list::run(args),
        Some(Command::Play(args)) => game::play(args),
        None => contest::run(args.contest),
    }
}

/// Runs a driver on each offset. What it logs, and why it fails, go to standard error.
fn run_driver(entry: &Entry, offsets: &[u8], seed: u64) -> anyhow::Result<Contestant> {
    Ok(Contestant::run(entry, offsets, seed, |name, offset, notice| match notice {
        Notice::Log(text) => output::note(format_args!("{name}, offset {offset}: {text}")),
        Notice::Failure(fault) => {
            output::warn(format_args!("`{name}` failed on offset {offset}: {fault}"));
        }
    })?)
}

fn offset_parser() -> RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(0..i64::from(PHASES))
}

/// The offset that was asked for, or else all.
fn offsets(only: Option<u8>) -> Vec<u8> {
    only.map_or_else(|| (0..PHASES).collect(), |offset| vec![offset])
}
