//! `race [TRACK] [CARS] [LAPS] [fast]`: from arguments to a grid, a session and a result.

mod browser;
mod classification;
mod externals;
mod grid;
mod observers;
mod session;
mod watch;
mod words;

pub(super) use browser::Browser;
pub(super) use classification::{list_incidents, report};
pub(super) use session::log_line;

use super::Usage;
use super::overwrite::Overwrite;
use super::race_options::RaceOptions;
use super::trust::Trust;
use crate::interrupt::{self, InterruptGuard};
use crate::output;
use crate::terminal::{self, Ending, Feed};
use anyhow::Result;
use observers::{ObserverArgs, Observers};
use race_formats::file::Inputs;
use race_formats::text::printable;
use race_plugins::Catalogue;
use race_run::{Clients, Driver, Grid, Run};
use session::Session;
use std::ffi::OsString;
use watch::Watch;
use words::Words;

#[derive(clap::Args)]
pub struct Args {
    /// [TRACK] [CARS] [LAPS] [fast]: by default 6 cars race 4 laps in real time
    #[arg(value_name = "WORDS")]
    words: Vec<OsString>,
    /// Who races, in grid order: repeat it or separate by commas. A folder enters every driver in it. The list is cycled to fill the grid. `human` is you, with --web, and `scr[:port=N][:timeout=S][:listen=ADDRESS]` is a client of TORCS's SCR
    #[arg(short, long = "driver", value_name = "NAME|PATH[:key=value…]")]
    drivers: Vec<String>,
    /// Print the result as JSON, and nothing else on standard output
    #[arg(long)]
    json: bool,
    /// List the contacts, passes, stops and trips off the road under the result; JSON always has them
    #[arg(long)]
    incidents: bool,
    #[command(flatten, next_help_heading = "Watching")]
    observers: ObserverArgs,
    #[command(flatten)]
    pub(super) overwrite: Overwrite,
    #[command(flatten, next_help_heading = "The race")]
    options: RaceOptions,
    #[command(flatten, next_help_heading = "Trust")]
    trust: Trust,
}

pub fn run(args: Args) -> Result<()> {
    let words = Words::parse(&args.words)?;
    let in_browser = args.observers.web || (args.observers.watch && !words.fast);
    let options = args.trust.options()?;
    let build_grid = || {
        let mut inputs = Inputs::default();
        let grid =
            inputs.noting(|| grid::build(&args, &words, &Catalogue::new(options.clone())))?;
        args.overwrite.check(args.observers.outputs(), &inputs)?;
        anyhow::Ok(grid)
    };
    let grid = build_grid()?;
    grid::check_human(&grid, words.fast, in_browser)?;
    let mut watch = args.observers.watch.then(Watch::new);
    if watch.as_mut().is_some_and(|watch| !watch.add(&grid)) {
        let cause = "--watch has no library to watch: name yours with -d, or put it in ./drivers";
        return Err(Usage(cause.into()).into());
    }
    let mut command =
        RaceCommand { args: &args, fast: words.fast, in_browser, browser: None, watch };
    command.race(grid)?;
    while let Some(watch) = command.watch.as_mut().filter(|_| !interrupt::is_requested()) {
        output::note("Waiting for a driver's library to change; Ctrl-C ends.");
        let library = watch.await_change();
        output::note(printable(&format!("{} has changed.", library.display())));
        let grid = build_grid().inspect(|grid| _ = watch.add(grid));
        // The next build may mend it.
        if let Err(error) = grid.and_then(|grid| command.race(grid)) {
            let cause = printable(&format!("{error:#}"));
            command.browser.as_ref().inspect(|browser| browser.viewer.set_notice(&cause));
            output::warn(cause);
        }
    }
    command.browser.iter().for_each(Browser::linger);
    Ok(())
}

/// What lasts from one race to the next under `--watch`.
struct RaceCommand<'a> {
    args: &'a Args,
    fast: bool,
    in_browser: bool,
    /// Opened once a race is sure to start.
    browser: Option<Browser>,
    watch: Option<Watch>,
}

impl RaceCommand<'_> {
    /// Runs a race, and again whenever an SCR client asks for that.
    fn race(&mut self, grid: Grid) -> Result<()> {
        while self.race_once(&grid)? {}
        Ok(())
    }

    /// Runs a race and reports it, unless a restart or a change to a library cuts it short. Returns
    /// whether it was a restart.
    fn race_once(&mut self, grid: &Grid) -> Result<bool> {
        let (args, pace) = (&self.args.observers, grid::pace(grid, self.fast));
        let drawn = args.recorded_drawing(grid);
        let is_watched = self.in_browser || drawn.contains(&true) || !args.plots.is_empty();
        let mut run = Run::start(grid, is_watched)?;
        if self.in_browser && self.browser.is_none() {
            self.browser = Some(Browser::open()?);
        }
        let broadcast = self.browser.as_ref().map(|browser| browser.viewer.show(run.race(), pace));
        let _guard = InterruptGuard::new();
        // No file is opened before this, so the files of the race before a restart outlast the wait.
        if grid.drivers.iter().any(Driver::is_client) && !self.greet_clients(&mut run)? {
            run.finish()?.report.messages.iter().for_each(output::note);
            return Ok(false);
        }
        let observers = Observers::open(args, run.race(), &drawn, broadcast)?;
        let lists_incidents = self.args.json || self.args.incidents;
        let mut session = Session::new(run, grid, observers, pace, lists_incidents);
        let ending = match (self.fast, self.in_browser) {
            (true, _) if self.watch.is_none() => terminal::play_fast(&mut session),
            (false, false) => terminal::play(&mut session, self.args.json),
            _ => self.follow(&mut session),
        };
        let is_restarting = session.is_restarting();
        // The files are ended properly even if the terminal has gone.
        let (outcome, written) = session.finish()?;
        match ending? {
            _ if is_restarting => {}
            Ending::Quit if self.watch.is_some() => {}
            // A script must not take it for a result.
            Ending::Quit if self.args.json => output::note("The race was stopped before its end."),
            ending => {
                report(&outcome, ending, self.args.json)?;
                if self.args.incidents && !self.args.json {
                    list_incidents(&outcome)?;
                }
            }
        }
        written?;
        Ok(is_restarting && !interrupt::is_requested())
    }

    /// Waits until every SCR client has identified itself. False if the wait was cut short.
    fn greet_clients(&mut self, run: &mut Run) -> Result<bool> {
        let viewer = self.browser.as_ref().map(|browser| &browser.viewer);
        let mut clients = Clients::Absent;
        while clients == Clients::Absent {
            let messages = run.take_messages();
            messages.iter().for_each(output::note);
            if let Some(viewer) = viewer.filter(|_| !messages.is_empty()) {
                viewer.set_notice(&messages.join(" "));
            }
            if interrupt::is_requested() || self.watch.as_mut().is_some_and(Watch::sees_change) {
                break;
            }
            clients = run.await_clients()?;
        }
        viewer.inspect(|viewer| viewer.set_notice(""));
        Ok(clients != Clients::Absent)
    }

    /// Runs a race at the browser's pace, with only the drivers' logs on the terminal.
    fn follow(&mut self, session: &mut Session) -> Result<Ending> {
        while session.advance()? {
            session.take_log().iter().for_each(output::note);
            if interrupt::is_requested() || self.watch.as_mut().is_some_and(Watch::sees_change) {
                return Ok(Ending::Quit);
            }
        }
        Ok(Ending::Complete)
    }
}
