//! `race [TRACK] [CARS] [LAPS] [fast]`: from arguments to a line-up, a session and a result.

mod audience;
mod browser;
mod classification;
mod lineup;
mod session;
mod watch;
mod words;

pub(super) use browser::Browser;
pub(super) use classification::report;
pub(super) use session::log_line;

use super::Usage;
use super::trust::Trust;
use crate::interrupt::{self, Heed};
use crate::output;
use crate::terminal::{self, Ending, Feed};
use anyhow::Result;
use audience::{Audience, AudienceArgs};
use lineup::Lineup;
use race_formats::text::printable;
use race_plugins::Catalogue;
use session::Session;
use std::ffi::OsString;
use watch::Watch;
use words::Words;

#[derive(clap::Args)]
pub struct Args {
    /// [TRACK] [CARS] [LAPS] [fast]: by default 6 cars race 4 laps in real time
    #[arg(value_name = "WORDS")]
    words: Vec<OsString>,
    /// Who races, in grid order: repeat it or separate by commas. The list is cycled to fill the grid. `human` is you, with --web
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
    #[command(flatten, next_help_heading = "Watching")]
    audience: AudienceArgs,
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
    let in_browser = args.audience.web || (args.audience.watch && !words.fast);
    args.audience.check()?;
    let options = args.trust.options()?;
    let line_up = || Lineup::new(&args, &words, &Catalogue::new(options.clone()));
    let lineup = line_up()?;
    lineup.check_human(words.fast, in_browser)?;
    let mut watch = args.audience.watch.then(Watch::new);
    if watch.as_mut().is_some_and(|watch| !watch.add(&lineup)) {
        let cause = "--watch has no library to watch: name yours with -d, or put it in ./drivers";
        return Err(Usage(cause.into()).into());
    }
    let mut meeting = Meeting { args: &args, fast: words.fast, in_browser, browser: None, watch };
    meeting.race(lineup)?;
    while let Some(watch) = meeting.watch.as_mut().filter(|_| !interrupt::came()) {
        output::note("Waiting for a driver's library to change; Ctrl-C ends.");
        let library = watch.await_change();
        output::note(printable(&format!("{} has changed.", library.display())));
        let lineup = line_up().inspect(|lineup| _ = watch.add(lineup));
        // The next build may mend it.
        if let Err(error) = lineup.and_then(|lineup| meeting.race(lineup)) {
            let cause = printable(&format!("{error:#}"));
            meeting.browser.as_ref().inspect(|browser| browser.viewer.set_notice(&cause));
            output::warn(cause);
        }
    }
    meeting.browser.iter().for_each(Browser::linger);
    Ok(())
}

/// What lasts from one race to the next under `--watch`.
struct Meeting<'a> {
    args: &'a Args,
    fast: bool,
    in_browser: bool,
    /// Opened once a race is sure to start.
    browser: Option<Browser>,
    watch: Option<Watch>,
}

impl Meeting<'_> {
    /// Runs a race and reports it, unless a change to a library cuts it short.
    fn race(&mut self, lineup: Lineup) -> Result<()> {
        let (audience, pace) = (&self.args.audience, lineup.pace(self.fast));
        let drawn = audience.recorded_drawing(&lineup);
        let mut session = Session::start(lineup, self.in_browser || drawn.contains(&true))?;
        if self.in_browser && self.browser.is_none() {
            self.browser = Some(Browser::open()?);
        }
        let web = self.browser.as_ref().map(|browser| (&browser.viewer, pace));
        let _heed = Heed::new();
        session.admit(Audience::gather(audience, session.race(), &drawn, web)?);
        let ending = match (self.fast, self.in_browser) {
            (true, _) if self.watch.is_none() => terminal::hurry(&mut session),
            (false, false) => terminal::play(&mut session, self.args.json),
            _ => self.follow(&mut session),
        };
        // The files are ended properly even if the terminal has gone.
        let (outcome, written) = session.finish();
        match ending? {
            Ending::Quit if self.watch.is_some() => {}
            // A script must not take it for a result.
            Ending::Quit if self.args.json => output::note("The race was stopped before its end."),
            ending => report(&outcome, ending, self.args.json)?,
        }
        Ok(written?)
    }

    /// Runs a race at its audience's pace, with only the drivers' logs on the terminal.
    fn follow(&mut self, session: &mut Session) -> Result<Ending> {
        while session.advance()? {
            session.take_log().iter().for_each(output::note);
            if interrupt::came() || self.watch.as_mut().is_some_and(Watch::sees_change) {
                return Ok(Ending::Quit);
            }
        }
        Ok(Ending::Complete)
    }
}
