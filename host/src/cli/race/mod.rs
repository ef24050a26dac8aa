//! `race [TRACK] [CARS] [LAPS] [fast]`: from arguments to a line-up, a session and a result.

mod classification;
mod lineup;
mod session;
mod words;

pub(super) use classification::report;

use super::trust::Trust;
use crate::terminal;
use anyhow::Result;
use lineup::Lineup;
use race_plugins::Catalogue;
use session::Session;
use std::ffi::OsString;
use words::Words;

#[derive(clap::Args)]
pub struct Args {
    /// [TRACK] [CARS] [LAPS] [fast]: by default 6 cars race 4 laps in real time
    #[arg(value_name = "WORDS")]
    words: Vec<OsString>,
    /// Who races, in grid order: repeat it or separate by commas. The list is cycled to fill the grid
    #[arg(short, long = "driver", value_name = "NAME|PATH[:key=value…]")]
    drivers: Vec<String>,
    /// The car that everybody drives
    #[arg(long, value_name = "NAME|PATH", default_value = "cinder")]
    car: OsString,
    /// A car setup for one driver
    #[arg(long = "setup", value_name = "DRIVER=FILE")]
    setups: Vec<String>,
    /// The source of all that is random, the track `random` included
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the result as JSON, and nothing else on standard output
    #[arg(long)]
    json: bool,
    /// The factor on every length of a centre-line CSV track
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    scale: f64,
    #[command(flatten, next_help_heading = "Rules")]
    rules: RuleArgs,
    #[command(flatten, next_help_heading = "Trust")]
    trust: Trust,
}

#[derive(clap::Args)]
struct RuleArgs {
    /// RARS's friction law: 0 loose, 1 hard, 2 racing tyres
    #[arg(long, value_name = "0|1|2", default_value_t = 1, value_parser = clap::value_parser!(u32).range(0..=2))]
    surface: u32,
    /// No random variation of grip
    #[arg(long)]
    no_noise: bool,
    /// Everybody starts with this load, whatever the driver asks for
    #[arg(long, value_name = "KG")]
    fuel: Option<f64>,
    /// Give each car a small reserve of extra power that recharges
    #[arg(long)]
    boost: bool,
    /// Lightly keep the field together
    #[arg(long)]
    rubber_band: bool,
    /// Reveal only this much road ahead to the drivers
    #[arg(long, value_name = "M")]
    visibility: Option<f64>,
}

pub fn run(args: Args) -> Result<()> {
    let words = Words::parse(&args.words)?;
    let lineup = Lineup::new(&args, &words, &Catalogue::new(args.trust.options()?))?;
    let mut session = Session::start(lineup)?;
    let ending = match words.fast {
        true => terminal::hurry(&mut session)?,
        false => terminal::play(&mut session, args.json)?,
    };
    report(&session.finish()?, ending, args.json)
}
