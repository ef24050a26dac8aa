//! `race dragster solve`.

use super::offset_parser;
use super::report::{self, Export};
use crate::cli::overwrite::Overwrite;
use crate::output::{self, Table};
use anyhow::Result;
use race_dragster::{InputList, LINE, Optimum, Time, digits, solve};
use race_formats::file::Inputs;
use serde::Serialize;
use std::cmp::Reverse;
use std::path::PathBuf;

/// The two times just below the best possible one: 5.54, and the 5.51 that was long claimed as a record.
const CLAIMS: [Time; 2] = [Time { steps: 166 }, Time { steps: 165 }];

#[derive(clap::Args)]
pub struct Args {
    /// Only this offset, from 0 to 7
    #[arg(long, value_name = "N", value_parser = offset_parser())]
    offset: Option<u8>,
    /// Write the best run as a plot (OUT.svg) or an input list (OUT.txt); repeatable
    #[arg(short, long, value_name = "OUT")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let exports: Vec<_> = args.output.iter().map(|path| Export::to(path)).collect::<Result<_>>()?;
    args.overwrite.check(exports.iter().map(|export| export.output()), &Inputs::default())?;
    let mut optima = solve();
    optima.retain(|optimum| args.offset.is_none_or(|offset| offset == optimum.offset));
    let best = optima.iter().min_by_key(|optimum| (optimum.time, Reverse(optimum.distance())));
    let best = best.expect("every offset has an optimum");
    for export in exports {
        export.write(&InputList { offset: best.offset, play: best.play.clone() })?;
    }
    if args.json {
        let offsets = optima.iter().map(Solution::from).collect();
        return output::json(&Report { format: 1, offsets });
    }
    output::line(table(&optima))?;
    output::line("\nInputs, as countdown | race (0 nothing, 1 clutch, 2 throttle, 3 both):")?;
    for Optimum { offset, play, .. } in &optima {
        output::line(format_args!(
            "{offset}  {} | {}",
            digits(&play.countdown),
            digits(&play.inputs)
        ))?;
    }
    let [first, second] = CLAIMS.map(|claim| {
        let least = optima.iter().map(|optimum| shortfall(optimum, claim)).min();
        format!("{claim} falls short by {}", least.unwrap_or_default())
    });
    output::line(format_args!(
        "\nThe best time is {}, and offset {} goes the furthest in it. Of the {LINE} to the line,\n\
         {first} and {second}.",
        best.time, best.offset
    ))
}

/// How far before the line the best play still is at that time.
fn shortfall(optimum: &Optimum, claim: Time) -> u32 {
    optimum.reach.get(claim.steps as usize).map_or(0, |&reach| LINE.saturating_sub(reach))
}

fn table(optima: &[Optimum]) -> Table {
    let [first, second] = CLAIMS.map(|claim| format!(">{claim} short by"));
    let mut table =
        Table::new(&[">Offset", ">Time", ">Steps", ">Distance", "Start", &first, &second]);
    for optimum in optima {
        let Optimum { offset, time, start, .. } = optimum;
        let [first, second] = CLAIMS.map(|claim| shortfall(optimum, claim));
        let (distance, start) = (optimum.distance(), report::describe_start(*start));
        table.row(&[offset, time, &time.steps, &distance, &start, &first, &second]);
    }
    table
}

#[derive(Serialize)]
struct Report {
    format: u32,
    offsets: Vec<Solution>,
}

#[derive(Serialize)]
struct Solution {
    offset: u8,
    steps: u32,
    time: String,
    distance: u32,
    start: Start,
    countdown: String,
    inputs: String,
    shortfalls: [Shortfall; 2],
}

#[derive(Serialize)]
struct Start {
    clutch: u8,
    engine_speed: u8,
}

#[derive(Serialize)]
struct Shortfall {
    time: String,
    steps: u32,
    short_by: u32,
}

impl From<&Optimum> for Solution {
    fn from(optimum: &Optimum) -> Solution {
        let Optimum { offset, time, start, play, .. } = optimum;
        Solution {
            offset: *offset,
            steps: time.steps,
            time: time.to_string(),
            distance: optimum.distance(),
            start: Start { clutch: start.clutch.into(), engine_speed: start.engine_speed },
            countdown: digits(&play.countdown),
            inputs: digits(&play.inputs),
            shortfalls: CLAIMS.map(|claim| Shortfall {
                time: claim.to_string(),
                steps: claim.steps,
                short_by: shortfall(optimum, claim),
            }),
        }
    }
}
