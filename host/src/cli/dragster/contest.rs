//! `race dragster -d A -d B`: drivers against each other and against the optimum.

use super::report::brief_result;
use super::{game, offset_parser, offsets, run_driver};
use crate::cli::trust::Trust;
use crate::output::{self, Table};
use anyhow::Result;
use race_dragster::{Attempt, Contestant, Optimum, Score, score, solve};
use race_plugins::Catalogue;
use serde::Serialize;
use std::fmt::Display;

#[derive(clap::Args)]
pub struct ContestArgs {
    /// A driver to race; repeatable, or separated by commas
    #[arg(short, long, value_name = "NAME|PATH[:key=value…]", default_value = "shifter,perfect")]
    driver: Vec<String>,
    /// Only this offset, from 0 to 7
    #[arg(long, value_name = "N", value_parser = offset_parser())]
    offset: Option<u8>,
    /// The seed that the drivers are given; the game itself has no chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Show the races in the terminal first
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: ContestArgs) -> Result<()> {
    if args.watch {
        game::require_terminal("race dragster --watch")?;
    }
    let offsets = offsets(args.offset);
    let entries = Catalogue::new(args.trust.options()?).entries(&args.driver)?;
    let contestants: Vec<Contestant> = entries
        .iter()
        .map(|entry| run_driver(entry, &offsets, args.seed))
        .collect::<Result<_>>()?;
    if args.watch {
        game::watch(&contestants)?;
    }
    let mut optima = solve();
    optima.retain(|optimum| offsets.contains(&optimum.offset));
    let scores = score(&contestants, &optima);
    if args.json {
        return output::json(&Report { format: 1, drivers: scores });
    }
    output::line(by_offset(&contestants, &optima))?;
    output::line(format_args!("\n{}", standings(&scores)))
}

#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    drivers: Vec<Score<'a>>,
}

fn by_offset(contestants: &[Contestant], optima: &[Optimum]) -> Table {
    let names = contestants.iter().map(|contestant| contestant.name.as_str());
    let mut table =
        Table::new(&[">Offset", "Optimum"].into_iter().chain(names).collect::<Vec<_>>());
    for (index, optimum) in optima.iter().enumerate() {
        let cell = |attempt: &Attempt| match attempt.steps_lost(optimum) {
            Some(lost @ 1..) => format!("{} (+{lost})", brief_result(&attempt.run)),
            _ => brief_result(&attempt.run),
        };
        let cells: Vec<String> =
            contestants.iter().map(|contestant| cell(&contestant.attempts[index])).collect();
        let mut row: Vec<&dyn Display> = vec![&optimum.offset, &optimum.time];
        row.extend(cells.iter().map(|cell| cell as &dyn Display));
        table.row(&row);
    }
    table
}

fn standings(scores: &[Score]) -> Table {
    let mut table = Table::new(&[">Pos", "Driver", ">Finished", ">Optimal", ">Steps lost"]);
    for Score { position, driver, finished, optimal, steps_lost, runs } in scores {
        table.row(&[
            position,
            driver,
            &format!("{finished} of {}", runs.len()),
            optimal,
            steps_lost,
        ]);
    }
    table
}
