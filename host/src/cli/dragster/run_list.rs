//! `race dragster run`.

use super::offset_parser;
use super::report::{Export, describe};
use crate::cli::overwrite::Overwrite;
use crate::output;
use anyhow::Result;
use race_dragster::{InputList, RunReport};
use race_formats::file::Inputs;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// An input list, such as `race dragster solve -o best.txt` writes
    file: PathBuf,
    /// Play it on this offset instead of its own
    #[arg(long, value_name = "N", value_parser = offset_parser())]
    offset: Option<u8>,
    /// Plot the run
    #[arg(short, long, value_name = "OUT.svg")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    format: u32,
    #[serde(flatten)]
    run: RunReport,
}

pub fn run(args: Args) -> Result<()> {
    let export = args.output.as_deref().map(Export::to).transpose()?;
    args.overwrite.check(export.map(Export::output), &Inputs::of([&args.file]))?;
    let mut list = InputList::read(&args.file)?;
    list.offset = args.offset.unwrap_or(list.offset);
    let run = list.play.result(list.offset);
    let listed = list.play.inputs.len() as i32;
    // The input of the finishing step has no effect, so a list may leave it out.
    if run.step > listed + 1 {
        output::warn(format_args!("the inputs end at step {listed}; no button was held after it"));
    }
    if let Some(export) = export {
        export.write(&list)?;
    }
    match args.json {
        true => output::json(&Report { format: 1, run: RunReport::from(&run) }),
        false => output::line(describe(&run)),
    }
}
