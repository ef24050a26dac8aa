//! `race compare`.

use super::{Racing, Running, print_causes, progress_bar};
use crate::output::{self, Table, counted};
use anyhow::Result;
use race_formats::text::printable;
use race_plugins::Catalogue;
use race_season::compare::{
    Comparison, Estimate, FIRST_LOOK, Finding, MAX_ROUNDS, RETIREMENT, Reliability, Verdict,
};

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
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u32).range(FIRST_LOOK as i64..=MAX_ROUNDS as i64))]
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

fn interval(estimate: Estimate) -> String {
    format!("{:+.3}% to {:+.3}%", estimate.low, estimate.high)
}

fn print(finding: &Finding) -> Result<()> {
    let confidence = format!("{}% interval", (1e6 * (1.0 - finding.error_rate)).round() / 1e4);
    let mut table =
        Table::new(&["Track", ">B's time", &confidence, ">B's pace", ">A retired", ">B retired"]);
    let percent = |estimate: Estimate| format!("{:+.3}%", estimate.percent);
    let mut row = |name: &str, difference, pace: Option<Estimate>, [a, b]: [u32; 2]| {
        let pace = pace.map(percent).unwrap_or_default();
        table.row(&[&name, &percent(difference), &interval(difference), &pace, &a, &b]);
    };
    finding.tracks.iter().for_each(|on| row(&on.track, on.difference, on.pace, on.retirements));
    let retirements = [0, 1].map(|side| finding.tracks.iter().map(|on| on.retirements[side]).sum());
    row("all", finding.difference, finding.pace, retirements);
    let (a, b) = (printable(&finding.a), printable(&finding.b));
    output::line(format_args!("A: {a}\nB: {b}\n\n{table}\n"))?;

    output::line(match finding.pace {
        Some(pace) => {
            format!("B's pace, where both finished: {} ({})", percent(pace), interval(pace))
        }
        None => "There are too few races that both finished to compare their pace.".into(),
    })?;
    for (name, Reliability { failure_rate, failures }) in
        ["A", "B"].iter().zip(&finding.reliability)
    {
        let Estimate { percent, low, high } = failure_rate;
        output::line(format_args!(
            "{name} did not finish {} of {} races: {percent:.1}% ({low:.1}% to {high:.1}%)",
            failures.failed, failures.races
        ))?;
        print_causes(failures)?;
    }
    for car in finding.traffic.iter().filter(|car| car.failures.failed > 0) {
        let (name, failed, races) =
            (printable(&car.driver), car.failures.failed, car.failures.races);
        output::line(format_args!(
            "In the traffic, {name} did not finish {failed} of {races} races"
        ))?;
        print_causes(&car.failures)?;
    }
    output::line(format_args!("\n{}", conclusion(finding)))
}

fn conclusion(finding: &Finding) -> String {
    let [a, b] = finding.reliability.each_ref().map(|driver| &driver.failures);
    let (size, races) = (finding.difference.percent.abs(), finding.races);
    let counting = match a.failed + b.failed {
        0 => String::new(),
        _ => format!(" Each race without a finish counts as {RETIREMENT}% slower."),
    };
    match (finding.verdict, a.failed == a.races, b.failed == b.races) {
        (_, true, true) => format!("Cannot tell: neither finished a race, after {races} races."),
        (Verdict::Better, true, _) => format!("Better: A finished no race, after {races} races."),
        (Verdict::Worse, _, true) => format!("Worse: B finished no race, after {races} races."),
        (Verdict::Better, ..) => {
            format!("Better: B is {size:.3}% faster than A, after {races} races.{counting}")
        }
        (Verdict::Worse, ..) => {
            format!("Worse: B is {size:.3}% slower than A, after {races} races.{counting}")
        }
        (Verdict::CannotTell, ..) => {
            let advice = finding.more_rounds.map_or(
                "If the races go on like these, no number of rounds would settle it.".into(),
                |more| {
                    // With room to spare, since the test stops as soon as it can.
                    let rounds = (2 * (finding.rounds + more)).min(MAX_ROUNDS);
                    let more = counted(more, "more round");
                    format!("About {more} like these would settle it; try --rounds {rounds}.")
                },
            );
            format!("Cannot tell, after {races} races.{counting} {advice}")
        }
    }
}
