//! `race compare`.

use super::{Racing, Running, progress_bar};
use crate::output::{self, Table};
use anyhow::Result;
use race_formats::text::printable;
use race_plugins::Catalogue;
use race_season::compare::{Comparison, Difference, FIRST_LOOK, Finding, Verdict};

#[derive(clap::Args)]
pub struct CompareArgs {
    /// The driver to compare with, as -d takes it
    a: String,
    /// The driver to judge
    b: String,
    /// The tracks: names, paths, or seeds such as road:1-5
    #[arg(
        short,
        long,
        value_delimiter = ',',
        default_value = "track,speed,oval,harbour,ribbon,road:1"
    )]
    tracks: Vec<String>,
    /// Race both among these other cars, with their grid slots swapped, rather than alone
    #[arg(long, value_name = "DRIVERS", num_args = 0..=1, default_missing_value = "sharpy,sharpy,sunny,warden")]
    traffic: Option<String>,
    /// Give the two different seeds
    #[arg(long)]
    independent: bool,
    /// The greatest chance of claiming a difference where there is none
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = chance)]
    error_rate: f64,
    /// The most pairs of races on each track
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u32).range(FIRST_LOOK as i64..=1_000_000))]
    rounds: u32,
    #[command(flatten)]
    racing: Racing,
    #[command(flatten, next_help_heading = "Running")]
    running: Running,
}

fn chance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|chance| (1e-9..=0.5).contains(chance))
        .ok_or("give a chance above 0 and up to 0.5")
}

pub fn compare(args: CompareArgs) -> Result<()> {
    let catalogue = Catalogue::new(args.running.options()?);
    let mut comparison = Comparison {
        conditions: args.racing.conditions(&args.tracks)?,
        drivers: [catalogue.entry(&args.a)?, catalogue.entry(&args.b)?],
        traffic: catalogue.entries(args.traffic.as_slice())?,
        independent: args.independent,
        error_rate: args.error_rate,
        max_rounds: args.rounds as usize,
    };
    let entries = comparison.drivers.iter_mut().chain(&mut comparison.traffic);
    race_run::assign_setups(entries, &args.racing.options.setups)?;
    let bar = progress_bar(
        2 * comparison.max_rounds * comparison.conditions.tracks.len(),
        "{pos} of at most {len} races {wide_bar} {msg}",
    );
    let finding = comparison.run(&args.running.pool()?, |so_far| {
        bar.set_message(interval(so_far.difference));
        bar.set_position(so_far.races as u64);
    })?;
    bar.finish_and_clear();
    if args.running.json { output::json(&finding) } else { print(&finding) }
}

fn interval(difference: Difference) -> String {
    format!("{:+.3}% to {:+.3}%", difference.low, difference.high)
}

fn print(finding: &Finding) -> Result<()> {
    let confidence = format!("{}% interval", (1e6 * (1.0 - finding.error_rate)).round() / 1e4);
    let mut table = Table::new(&["Track", ">B's time", &confidence, ">A retired", ">B retired"]);
    let percent = |difference: Difference| format!("{:+.3}%", difference.percent);
    for on in &finding.tracks {
        table.row(&[
            &on.track,
            &percent(on.difference),
            &interval(on.difference),
            &on.retirements[0],
            &on.retirements[1],
        ]);
    }
    table.row(&[&"all", &percent(finding.difference), &interval(finding.difference)]);
    let (a, b, size) =
        (printable(&finding.a), printable(&finding.b), finding.difference.percent.abs());
    let verdict = match finding.verdict {
        Verdict::Better => format!("Better: B is {size:.3}% faster than A"),
        Verdict::Worse => format!("Worse: B is {size:.3}% slower than A"),
        Verdict::CannotTell => "Cannot tell: no difference shows".into(),
    };
    output::line(format_args!(
        "A: {a}\nB: {b}\n\n{table}\n\n{verdict}, after {} races.",
        finding.races
    ))
}
