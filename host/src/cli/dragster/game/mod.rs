//! The game in the terminal: `race dragster play`, and `--watch`.

mod display;
mod drag_race;
mod keys;
mod view;

use super::report::{Export, describe};
use super::{offset_parser, offsets, run_driver};
use crate::cli::overwrite::Overwrite;
use crate::cli::trust::Trust;
use crate::output;
use anyhow::Result;
use display::GameDisplay;
use drag_race::{DragRace, Lane};
use race_dragster::{Contestant, InputList, Run};
use race_formats::file::Inputs;
use race_plugins::Catalogue;
use std::cmp::Reverse;
use std::path::PathBuf;

pub use display::require_terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The driver to race against
    #[arg(short, long, value_name = "NAME|PATH[:key=value…]", default_value = "shifter")]
    driver: String,
    /// Keep to this offset, instead of taking each in turn
    #[arg(long, value_name = "N", value_parser = offset_parser())]
    offset: Option<u8>,
    /// The pace, from 0.05 to 1 of the console's
    #[arg(long, default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    /// Save your best run as an input list (OUT.txt) or a plot (OUT.svg)
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    trust: Trust,
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.parse().ok().filter(|speed| (0.05..=1.0).contains(speed));
    speed.ok_or("give a number from 0.05 to 1")
}

/// Lets a person race a driver until they quit.
pub fn play(args: Args) -> Result<()> {
    let export = args.output.as_deref().map(Export::to).transpose()?;
    let offsets = offsets(args.offset);
    let (options, mut inputs) = (args.trust.options()?, Inputs::default());
    let entry = inputs.noting(|| Catalogue::new(options).entry(&args.driver))?;
    args.overwrite.check(export.map(Export::output), &inputs)?;
    require_terminal("race dragster play")?;
    let rival = run_driver(&entry, &offsets, 0)?;
    let runs = play_races(&rival, args.speed)?;
    let rank = |run: &Run| (run.time().map(Reverse), run.distance);
    let Some(best) = runs.iter().max_by_key(|list| rank(&list.play.result(list.offset))) else {
        return Ok(());
    };
    output::line(format_args!("Your best run. {}", describe(&best.play.result(best.offset))))?;
    export.map_or(Ok(()), |export| export.write(best))
}

/// Races until the player quits, and returns the runs that the player did not abandon.
fn play_races(rival: &Contestant, speed: f64) -> Result<Vec<InputList>> {
    let mut display = GameDisplay::open(speed, true)?;
    let mut runs = Vec::new();
    for attempt in rival.attempts.iter().cycle() {
        let offset = attempt.run.offset;
        let mut race = DragRace::new(vec![Lane::player(offset), Lane::driver(rival, attempt)]);
        let goes_on = display.show(&mut race)?;
        if race.lanes[0].has_stopped() {
            runs.push(InputList { offset, play: race.recording });
        }
        if !goes_on {
            break;
        }
    }
    Ok(runs)
}

/// Shows the drivers' runs side by side, one offset after another.
pub fn watch(contestants: &[Contestant]) -> Result<()> {
    let mut display = GameDisplay::open(1.0, false)?;
    for index in 0..contestants.first().map_or(0, |contestant| contestant.attempts.len()) {
        let lanes = contestants
            .iter()
            .map(|contestant| Lane::driver(contestant, &contestant.attempts[index]));
        if !display.show(&mut DragRace::new(lanes.collect()))? {
            break;
        }
    }
    Ok(())
}
