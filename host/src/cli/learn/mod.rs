//! `race learn`: turns recorded laps into a line, and improves it in time trials.

mod plot;
mod report;

use super::overwrite::{Overwrite, picture};
use super::track_options::TrackOptions;
use crate::human;
use crate::interrupt::{self, InterruptGuard};
use crate::output;
use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use race_api::tyre::Surface;
use race_formats::file::{self, Inputs, Kind, Output};
use race_formats::{FileError, car, text, track};
use race_kit::line::{Fault, LineFile};
use race_learn::{LineLearner, Teacher, TimeTrial};
use race_replay::Player;
use race_sim::{Entrant, Physics, RaceSpec, Rules};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The most work that a crash or a power cut can lose.
const SAVING_INTERVAL: Duration = Duration::from_secs(1);

/// A line file, even a damaged one: no other file has this key.
const LINE_FILE: Kind = Kind {
    name: "a line file",
    matches: |bytes| text::decode(bytes).lines().any(|it| it.trim().starts_with("track_digest")),
};

#[derive(clap::Args)]
pub struct Args {
    /// The track, by name or path
    track: PathBuf,
    /// Replays whose best lap on each route is the line to start from [default: the centre line]
    #[arg(long, value_name = "REPLAY", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Whose laps in the replays: a driver's name or a car's number [default: `human` where you raced, or else anybody]
    #[arg(long, value_name = "NAME|NUMBER", requires = "from")]
    teacher: Option<String>,
    /// How many time trials to run, of one lap each
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    laps: u32,
    /// The line file. If it exists, learning goes on from it
    #[arg(short, long, value_name = "LINE")]
    output: PathBuf,
    /// The car [default: that of the first replay, or else cinder]
    #[arg(long, value_name = "NAME|PATH")]
    car: Option<PathBuf>,
    /// The friction law [default: that of the line file or the first replay, or else 1]
    #[arg(long, value_name = "0|1|2", value_parser = clap::value_parser!(u32).range(0..=2))]
    surface: Option<u32>,
    /// The source of all that is random, the track `random` included
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    track_options: TrackOptions,
    /// The revision of the physics [default: the latest]
    #[arg(long, value_name = "N", value_parser = super::race_options::physics)]
    physics: Option<Physics>,
    /// Also draw lap time by attempt into this file
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print the result as JSON, and nothing else on standard output
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let earlier = read_earlier(&args.output)?;
    let mut inputs = Inputs::of(&args.from);
    let spec = inputs.noting(|| specify(&args, earlier.as_ref()))?;
    let outputs = [Output::whole(&args.output, LINE_FILE)].into_iter().chain(picture(&args.plot));
    args.overwrite.check(outputs, &inputs)?;
    let trial = TimeTrial::new(spec)?;
    let mut learner = match earlier {
        Some(file) => {
            LineLearner::resume(&trial, file).map_err(|it| FileError::new(&args.output, it))?
        }
        None => LineLearner::new(&trial),
    };
    let teacher = args.teacher.as_deref().map_or(Teacher::Preferably(human::NAME), Teacher::Only);
    let recorded_laps =
        race_learn::best_laps(&args.from, teacher, &trial, &mut |it| output::warn(it))?;
    for recorded in &recorded_laps {
        if !learner.copy(recorded) {
            let (driver, time) = (&recorded.driver, output::clock(recorded.lap.time));
            output::warn(format_args!("{driver}'s lap of {time} cannot be driven cleanly"));
        }
    }
    learner.begin().map_err(anyhow::Error::msg)?;
    let interrupted = practise(&mut learner, &args)?;

    let report = report::Report::new(&learner.file(), &trial, &recorded_laps, interrupted);
    if let Some(path) = &args.plot {
        file::write(path, plot::svg(&report))?;
    }
    report.print(&args.output, &plot::text(&report), args.json)
}

/// The line file, if there is one.
fn read_earlier(path: &Path) -> Result<Option<LineFile>, FileError> {
    if !LINE_FILE.is_at(path)? {
        return Ok(None);
    }
    let file = file::read_text(path)?.parse().map(Some);
    file.map_err(|Fault { line, cause }| FileError::at(path, line, cause))
}

/// The race that every time trial is.
fn specify(args: &Args, earlier: Option<&LineFile>) -> Result<RaceSpec> {
    let options = args.track_options.with_seed(args.seed);
    let track::Loaded { track, warnings, .. } = track::load_with(&args.track, &options)?;
    warnings.iter().for_each(output::warn);
    let recorded = args.from.first().map(|path| Player::open(path)).transpose()?;
    let recorded = recorded.map(|player| player.race().spec().clone());
    let mut entrant = Entrant::named("learner");
    if let Some(name) = &args.car {
        let car::Loaded { car, warnings, .. } = car::load(name)?;
        warnings.iter().for_each(output::warn);
        entrant.car = car;
    } else if let Some(race) = &recorded {
        entrant.car = race.entrants[0].car.clone();
    }
    let surface = args.surface.or(earlier.map(|file| file.surface)).and_then(Surface::from_number);
    let surface = surface.or(recorded.map(|race| race.rules.surface)).unwrap_or_default();
    let physics = args.physics.unwrap_or_default();
    let rules = Rules { laps: 1, noise: false, surface, physics, ..Rules::default() };
    Ok(RaceSpec { track: Arc::new(track), entrants: vec![entrant], rules, seed: args.seed })
}

/// Runs the time trials, saving as it goes, and tells whether a signal cut them short.
fn practise(learner: &mut LineLearner, args: &Args) -> Result<bool> {
    let guard = InterruptGuard::new();
    let save = |learner: &LineLearner| {
        let text = learner.file().to_string();
        if text.len() as u64 > file::MAX_TEXT_BYTES {
            bail!("the track is too long for a line file, which holds 16 MiB at most");
        }
        Ok(file::write(&args.output, text)?)
    };
    save(learner)?;
    let style = ProgressStyle::with_template("attempt {pos}/{len} {wide_bar} {msg}")?;
    let bar = ProgressBar::new(args.laps.into()).with_style(style);
    let mut saved = Instant::now();
    for attempt in (1..=args.laps).take_while(|_| !interrupt::is_requested()) {
        learner.attempt();
        let best = format!("best lap {}", output::clock(learner.best_lap()));
        if saved.elapsed() >= SAVING_INTERVAL {
            save(learner)?;
            saved = Instant::now();
        }
        if !std::io::stderr().is_terminal() && attempt % args.laps.div_ceil(10) == 0 {
            output::note(format_args!("attempt {attempt}/{}: {best}", args.laps));
        }
        bar.set_message(best);
        bar.inc(1);
    }
    bar.finish_and_clear();
    save(learner)?;
    Ok(guard.take_request())
}
