//! A race without the screen: a line a lap in real time, or a progress bar at full speed.

use super::{Ending, Feed};
use crate::interrupt;
use crate::output::{self, clock};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use race_formats::text::printable;
use race_sim::{Event, Race};
use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

/// How long a race runs before its progress is shown.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
/// The time between lines of progress where no bar can be redrawn.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub(super) fn play(feed: &mut dyn Feed, stdout_is_taken: bool) -> Result<Ending> {
    // The clock is negative in a countdown.
    let (start, first_time, mut laps_told) = (Instant::now(), feed.race().time(), 0);
    let mut last_tick = feed.race().tick();
    while feed.advance()? {
        if interrupt::is_requested() {
            return Ok(Ending::Quit);
        }
        feed.take_log().iter().for_each(output::note);
        let race = feed.race();
        if std::mem::replace(&mut last_tick, race.tick()) == race.tick() {
            continue;
        }
        for line in
            race.events().iter().filter_map(|&event| commentary(race, event, &mut laps_told))
        {
            if stdout_is_taken { output::note(line) } else { output::line(line)? }
        }
        let due = Duration::from_secs_f64(race.time() - first_time);
        std::thread::sleep(due.saturating_sub(start.elapsed()));
    }
    Ok(Ending::Complete)
}

/// A line for the first car to complete each lap, and for each retirement.
fn commentary(race: &Race, event: Event, laps_told: &mut u32) -> Option<String> {
    let name =
        |car: usize| format!("{} (car {})", printable(&race.spec().entrants[car].name), car + 1);
    match event {
        Event::Lap { car, lap, time } if lap > *laps_told => {
            *laps_told = lap;
            Some(format!(
                "Lap {lap} of {}: {} leads, lap time {}",
                race.spec().rules.laps,
                name(car),
                clock(time)
            ))
        }
        Event::Retired { car, reason } => Some(format!("{} retires: {reason}", name(car))),
        _ => None,
    }
}

/// Runs a race as fast as it goes, with a progress bar if that takes over a second.
pub fn play_fast(feed: &mut dyn Feed) -> Result<Ending> {
    let laps = feed.race().spec().rules.laps;
    let (mut bar, mut next_report) = (None::<ProgressBar>, Instant::now() + PROGRESS_DELAY);
    // Reading the clock costs as much as a tick, so the batches between readings grow while
    // they are quick.
    let (mut batch, mut running) = (1, true);
    while running && !interrupt::is_requested() {
        let began = Instant::now();
        running = feed.advance_by(batch)?;
        batch = if began.elapsed() < Duration::from_millis(20) {
            (batch * 2).min(4096)
        } else {
            batch / 2 + 1
        };
        for line in feed.take_log() {
            bar.as_ref().map_or_else(|| output::note(&line), |bar| bar.println(&line));
        }
        if running && Instant::now() >= next_report {
            let done = feed.race().lap_times(feed.race().order()[0]).len() as u64;
            if stderr().is_terminal() {
                bar.get_or_insert_with(|| progress_bar(laps)).set_position(done);
            } else if done > 0 {
                output::note(format_args!("lap {done} of {laps}"));
                next_report = Instant::now() + LINE_INTERVAL;
            }
        }
    }
    bar.inspect(ProgressBar::finish_and_clear);
    Ok(if running { Ending::Quit } else { Ending::Complete })
}

fn progress_bar(laps: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("lap {pos} of {len} {wide_bar} {eta} left");
    ProgressBar::new(laps.into()).with_style(style.expect("the template is well formed"))
}
