//! `race replay`: playing a recorded race, or exporting it.

use super::overwrite::Overwrite;
use super::race::{Browser, list_incidents, log_line, report};
use crate::output;
use crate::terminal::{self, Ending, Feed};
use anyhow::Result;
use race_formats::FileError;
use race_formats::file::{Inputs, Output};
use race_replay::{Player, telemetry};
use race_sim::Race;
use race_viewer::{PAGE, Pace, write_page};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A file made by `race --record`
    file: PathBuf,
    /// `fast` prints the result at once, with the drivers' logs
    #[arg(value_name = "fast", value_parser = ["fast"], hide_possible_values = true)]
    fast: Option<String>,
    /// Play it in the browser
    #[arg(long)]
    web: bool,
    /// Write it as one page that works offline
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Write what every car did in every tick
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    /// Add what the drivers plot under these names to that
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "csv")]
    plots: Vec<String>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Simulate it again and print the result as JSON
    #[arg(long)]
    json: bool,
    /// List the contacts, passes, stops and trips off the road under the result; JSON always has them
    #[arg(long, conflicts_with_all = ["web", "html", "csv"])]
    incidents: bool,
}

type Export<'a> = &'a dyn Fn(&mut Player, &Path) -> Result<(), FileError>;

pub fn run(args: Args) -> Result<()> {
    let outputs = [(&args.html, PAGE), (&args.csv, telemetry::TELEMETRY)];
    let outputs = outputs.map(|(path, kind)| Some(Output::whole(path.as_ref()?, kind)));
    args.overwrite.check(outputs.into_iter().flatten(), &Inputs::of([&args.file]))?;
    let write_csv = |player: &mut Player, path: &Path| {
        let warning = telemetry::write_csv(player, path, &args.plots);
        warning.map(|warning| warning.iter().for_each(output::warn))
    };
    let exports: [(_, Export); 2] = [(&args.html, &write_page), (&args.csv, &write_csv)];
    let mut exported = None;
    for (out, export) in exports.iter().filter_map(|(out, export)| Some((out.as_ref()?, export))) {
        export(exported.insert(Player::open(&args.file)?), out)?;
        output::note(format_args!("Wrote {}", out.display()));
    }
    if args.web {
        return serve(Player::open(&args.file)?, args.json);
    }
    if let Some(player) = exported {
        player.warning().inspect(|warning| output::warn(warning));
        return if args.json { output::json(&player.outcome_so_far()) } else { Ok(()) };
    }
    let mut showing = Showing { player: Player::open(&args.file)?, log: Vec::new() };
    let ending = match args.json || args.fast.is_some() {
        true => terminal::play_fast(&mut showing)?,
        false => terminal::play(&mut showing, false)?,
    };
    showing.log.iter().for_each(output::note);
    conclude(&showing.player, ending, args.json)?;
    if args.incidents && !args.json {
        list_incidents(&showing.player.outcome_so_far())?;
    }
    Ok(())
}

fn conclude(player: &Player, ending: Ending, json: bool) -> Result<()> {
    player.warning().inspect(|warning| output::warn(warning));
    let ending = if player.race().is_over() { ending } else { Ending::Quit };
    report(&player.outcome_so_far(), ending, json)
}

/// A damaged replay is shown up to the damage, and is a failure only then.
fn serve(mut player: Player, json: bool) -> Result<()> {
    let browser = Browser::open()?;
    let mut broadcast = browser.viewer.show(player.race(), Pace::Fast);
    let fault = loop {
        match player.advance() {
            Ok(true) => broadcast.tick(player.race(), player.notes()),
            ended => break ended.err(),
        }
    };
    let warning = fault.as_ref().or(player.warning()).map(FileError::to_string);
    broadcast.finish(player.race(), player.notes(), warning);
    match &fault {
        Some(fault) => output::warn(fault),
        None => conclude(&player, Ending::Complete, json)?,
    }
    browser.serve();
    fault.map_or(Ok(()), |fault| Err(fault.into()))
}

/// A replay in the terminal.
struct Showing {
    player: Player,
    log: Vec<String>,
}

impl Feed for Showing {
    fn race(&self) -> &Race {
        self.player.race()
    }

    fn advance(&mut self) -> Result<bool> {
        let more = self.player.advance()?;
        let lines = self.player.notes().logs.iter();
        self.log.extend(lines.map(|line| log_line(self.player.race(), line)));
        self.player.step();
        Ok(more)
    }

    fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }
}
