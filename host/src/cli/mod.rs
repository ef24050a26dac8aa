//! The command line: one module for each command.

mod cars;
mod dragster;
mod drivers;
mod learn;
mod manual;
mod overwrite;
mod race;
mod race_options;
mod replay;
mod season;
mod track_options;
mod tracks;
mod trust;

use crate::output;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use race_formats::file::Refusal;
use std::io;
use std::process::ExitCode;
use std::sync::LazyLock;

static LONG_VERSION: LazyLock<String> = LazyLock::new(|| {
    format!(
        "{}\nWebAssembly drivers run on {}.",
        env!("CARGO_PKG_VERSION"),
        race_plugins::WASM_RUNTIME
    )
});

const SLOW_MODULES: &str = "race: note: this build interprets WebAssembly drivers. The release archive \
    runs them many times faster, as does `cargo install --locked --path host --features jit`.";

const EXAMPLES: &str = "\
Examples:
  race                              watch 6 cars race 4 laps
  race track.trk 9 12 fast          9 cars, 12 laps, as fast as it goes
  race oval --web -d ace,sharpy     watch two drivers in the browser
  race drivers new mine --lang c    start a driver of your own";

/// A robot auto racing simulator: write a driver, compile it, drop it into ./drivers.
#[derive(Parser)]
#[command(name = "race", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
#[command(long_version = LONG_VERSION.as_str())]
#[command(override_usage = "race [TRACK] [CARS] [LAPS] [fast] [OPTIONS]\n       race <COMMAND>")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    race: race::Args,
    #[command(flatten, next_help_heading = "Installing")]
    manual: manual::Args,
}

#[derive(Subcommand)]
enum Command {
    /// List, make, build and check drivers
    Drivers(drivers::Args),
    /// List, check, draw, import and generate tracks
    Tracks(tracks::Args),
    /// List, import and measure cars
    Cars(cars::Args),
    /// Play or export a recorded race
    Replay(replay::Args),
    /// Learn a racing line from recorded laps and time trials
    Learn(learn::Args),
    /// Solve, play or race the dragster game
    Dragster(dragster::Args),
    /// Run a championship
    Season(season::SeasonArgs),
    /// Find out which of two drivers is the faster
    Compare(season::CompareArgs),
    /// Search a driver's parameters for its best times
    Tune(season::TuneArgs),
}

/// An error in how a command was called, for which the exit status is 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let matches = manual::Args::keep_apart(Cli::command()).get_matches();
    let Cli { command, race, manual } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    race_plugins::on_slow_modules(|| output::note(SLOW_MODULES));
    let outcome = match command {
        Some(command) => run(command),
        None if manual.is_wanted() => manual.run(Cli::command(), &race.overwrite),
        None => race::run(race),
    };
    outcome.map_or_else(report, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Drivers(args) => drivers::run(args),
        Command::Tracks(args) => tracks::run(args),
        Command::Cars(args) => cars::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Learn(args) => learn::run(args),
        Command::Dragster(args) => dragster::run(args),
        Command::Season(args) => season::run(args),
        Command::Compare(args) => season::compare(args),
        Command::Tune(args) => season::tune(args),
    }
}

/// The command that `word` may be a misspelling of.
fn command_like(word: &str) -> Option<String> {
    let cli = Cli::command();
    race_formats::text::nearest(word, cli.get_subcommands().map(clap::Command::get_name))
        .map(String::from)
}

fn report(error: anyhow::Error) -> ExitCode {
    // A reader that has seen enough, such as `head`, is no failure.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let message = format!("{error:#}");
    let lines: Vec<_> = message.lines().map(race_formats::text::printable).collect();
    output::note(format_args!("race: {}", lines.join("\n")));
    let misused = error.is::<Usage>()
        || matches!(error.downcast_ref(), Some(Refusal::Conflict(_)))
        || error.downcast_ref().is_some_and(race_plugins::Error::is_usage)
        || error.downcast_ref().is_some_and(race_run::Error::is_usage);
    ExitCode::from(if misused { 2 } else { 1 })
}
