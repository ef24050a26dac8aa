//! `race season`, `race compare` and `race tune`, and the flags that they share.

mod championship;
mod compare;
mod tune;

pub use championship::{SeasonArgs, run};
pub use compare::{CompareArgs, compare};
pub use tune::{TuneArgs, tune};

use super::Usage;
use super::race_options::RaceOptions;
use super::trust::Trust;
use crate::output;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use race_formats::text::printable;
use race_formats::track;
use race_plugins::Options;
use race_run::Pool;
use race_season::RaceConditions;
use race_season::failures::Failures;
use race_sim::MAX_LAPS;
use std::path::Path;

/// How the races are run.
#[derive(clap::Args)]
struct Running {
    /// How many races run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print the result as JSON, and nothing else on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Trust")]
    trust: Trust,
}

impl Running {
    fn pool(&self) -> Result<Pool> {
        Ok(Pool::new(self.jobs.map(usize::from))?)
    }

    fn options(&self) -> Result<Options> {
        let options = self.trust.options()?;
        match options.store {
            Some(_) => Err(Usage(
                "--store would let one race change the next, so it is for single races only".into(),
            )
            .into()),
            None => Ok(options),
        }
    }
}

/// The races of a comparison or a search.
#[derive(clap::Args)]
struct Racing {
    /// Laps of each race
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_LAPS)))]
    laps: u32,
    #[command(flatten, next_help_heading = "The race")]
    options: RaceOptions,
}

impl Racing {
    fn conditions(&self, words: &[String]) -> Result<RaceConditions> {
        let ((car, rules), mut tracks) = (self.options.car_and_rules(self.laps)?, Vec::new());
        for word in words {
            for loaded in track::load_list(word, Path::new(""), &self.options.track_options(0))? {
                loaded.warnings.iter().for_each(output::warn);
                tracks.push(loaded.track.into());
            }
        }
        Ok(RaceConditions { tracks, car, rules, seed: self.options.seed })
    }
}

/// One line for each reason why a driver did not finish.
fn print_causes(failures: &Failures) -> Result<()> {
    failures.causes.iter().try_for_each(|cause| output::line(printable(&format!("  {cause}"))))
}

/// A bar on standard error if that is a terminal, which goes when it is dropped.
fn progress_bar(length: usize, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::new(length as u64).with_style(style);
    bar.tick();
    bar
}
