//! `race drivers`.

mod check;
mod list;
mod make;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the report as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Load libraries in this process, unconfined
    #[arg(long)]
    trust: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the drivers that are found, where, and with which parameters (the default)
    List(list::Args),
    /// Make the folder of a new driver that already races
    New(make::NewArgs),
    /// Build a driver's folder, a source file, a RARS robot or an object file into a library
    Build(make::BuildArgs),
    /// Try a driver against the rules of the interface, and on varied tracks
    Check(check::Args),
}

pub fn run(Args { command, json, trust }: Args) -> Result<()> {
    match command {
        None => list::run(&list::Args { driver: None, trust }, json),
        Some(_) if trust => Err(super::Usage("put --trust after the command".into()).into()),
        Some(Command::List(args)) => list::run(&args, json),
        Some(Command::New(args)) => make::new(&args, json),
        Some(Command::Build(args)) => make::build(args, json),
        Some(Command::Check(args)) => check::run(&args, json),
    }
}

/// The drivers that can be found. What trusted drivers print is kept out of standard output.
fn catalogue(trust: bool) -> Result<race_plugins::Catalogue> {
    let trust = trust || race_plugins::is_trusted_by_environment();
    if trust {
        super::output::reserve()?;
    }
    Ok(race_plugins::Catalogue::new(race_plugins::Options { trust, ..Default::default() }))
}
