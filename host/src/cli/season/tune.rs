//! `race tune`.

use super::{Racing, Running, print_causes, progress_bar};
use crate::output::{self, Table, clock};
use anyhow::Result;
use race_formats::text::printable;
use race_plugins::Catalogue;
use race_season::tune::{Times, Tuning};

#[derive(clap::Args)]
pub struct TuneArgs {
    /// The driver, as -d takes it. Its settings are where the search starts
    driver: String,
    /// The tracks to tune on: names, paths, or seeds such as road:1-5
    #[arg(short, long, value_delimiter = ',', default_value = "track,speed,oval,harbour,road:1-2")]
    tracks: Vec<String>,
    /// The tracks to judge the result on; any that were tuned on are left out
    #[arg(
        long,
        value_name = "TRACKS",
        value_delimiter = ',',
        default_value = "eight,ribbon,switchback,road:101-102,street:101"
    )]
    unseen: Vec<String>,
    /// Search only these: parameters, values of the car such as brakes.balance, or its parts such as wings
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// Also search every value that the car lets a setup tune
    #[arg(long)]
    car_values: bool,
    /// The most generations of the search
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    generations: u32,
    #[command(flatten)]
    racing: Racing,
    #[command(flatten, next_help_heading = "Running")]
    running: Running,
}

pub fn tune(args: TuneArgs) -> Result<()> {
    let mut driver = Catalogue::new(args.running.options()?).entry(&args.driver)?;
    race_run::assign_setups([&mut driver], &args.racing.options.setups)?;
    let (conditions, mut unseen) =
        (args.racing.conditions(&args.tracks)?, args.racing.conditions(&args.unseen)?);
    unseen
        .tracks
        .retain(|track| conditions.tracks.iter().all(|seen| seen.segments != track.segments));
    let tuning = Tuning {
        conditions,
        unseen,
        driver,
        only: args.only,
        whole_car: args.car_values,
        generations: args.generations as usize,
    };
    let bar =
        progress_bar(tuning.generations, "generation {pos} of {len} {wide_bar} {msg}, {eta} left");
    let tuned = tuning.run(&args.running.pool()?, |share| {
        bar.set_message(format!("{:+.2}%", 100.0 * (share - 1.0)));
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    if args.running.json {
        return output::json(&tuned);
    }
    let tables = [table("Tuned on", &tuned.tuned_on), table("Not tuned on", &tuned.unseen)];
    output::line(format_args!("{}\n\n{}\n", tables[0], tables[1]))?;
    for times in tuned.tuned_on.iter().chain(&tuned.unseen) {
        for (when, failure) in [("Before", &times.before_failure), ("After", &times.after_failure)]
        {
            if let Some(failure) = failure {
                output::line(printable(&format!("{when}, on {}: {failure}", times.track)))?;
            }
        }
    }
    if let failures = &tuned.failures
        && failures.failed > 0
    {
        let (failed, races) = (failures.failed, failures.races);
        output::line(format_args!("In the search it did not finish {failed} of {races} races:"))?;
        print_causes(failures)?;
        output::line("")?;
    }
    output::line(format_args!("Race it with: -d {}", shell_word(&printable(&tuned.argument))))
}

fn table(heading: &str, tracks: &[Times]) -> Table {
    let mut table = Table::new(&[heading, ">Before", ">After", ">Change"]);
    for Times { track, before_s, after_s, .. } in tracks {
        let [before, after] = [before_s, after_s].map(|time| time.map_or("retired".into(), clock));
        let change = before_s
            .zip(*after_s)
            .map(|(before, after)| format!("{:+.2}%", 100.0 * (after / before - 1.0)));
        table.row(&[track, &before, &after, &change.unwrap_or_default()]);
    }
    table
}

/// Text that a shell takes as one word, as it is.
fn shell_word(text: &str) -> String {
    let plain = text.chars().all(|letter| letter.is_alphanumeric() || ":=./_+-".contains(letter));
    if plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
