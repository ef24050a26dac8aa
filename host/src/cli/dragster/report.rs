//! A run in words, as JSON and as a file.

use crate::cli::Usage;
use anyhow::Result;
use race_dragster::{InputList, LINE, Outcome, Run, State, plot};
use race_formats::file;
use serde::Serialize;
use std::path::Path;

/// How a run ended, for `--json`.
#[derive(Serialize)]
pub struct RunReport {
    offset: u8,
    outcome: &'static str,
    /// The step at which it ended; 0 or less in the countdown.
    steps: i32,
    time: Option<String>,
    distance: u32,
}

impl From<&Run> for RunReport {
    fn from(run: &Run) -> RunReport {
        let outcome = match run.outcome {
            Some(Outcome::Finished) => "finished",
            Some(Outcome::Blown) => "blown",
            Some(Outcome::Early) => "early",
            Some(Outcome::TimedOut) => "timed_out",
            None => "retired",
        };
        let time = run.time().map(|time| time.to_string());
        RunReport {
            offset: run.offset,
            outcome,
            steps: last_step(run),
            time,
            distance: run.distance,
        }
    }
}

/// The step in which a run ended, or else the one that its driver failed to take.
fn last_step(run: &Run) -> i32 {
    run.step + i32::from(run.outcome.is_none())
}

/// The end of a run in a few words: its time, or what went wrong and when.
pub fn verdict(run: &Run) -> String {
    match run.outcome {
        Some(Outcome::Finished) => run.clock().to_string(),
        Some(Outcome::Blown) => format!("blown at step {}", run.step),
        Some(Outcome::Early) => format!("early at step {}", run.step),
        Some(Outcome::TimedOut) => "timed out".into(),
        None => format!("retired at step {}", last_step(run)),
    }
}

/// The end of a run as a sentence.
pub fn account(run: &Run) -> String {
    let Run { offset, step, distance, .. } = run;
    let stage = if *step <= 0 { ", in the countdown" } else { "" };
    let ending = match run.outcome {
        Some(Outcome::Finished) => {
            format!("finished in {} at step {step}, with distance {distance}", run.clock())
        }
        Some(Outcome::Blown) => {
            format!("the engine blew at step {step}{stage}, at distance {distance} of {LINE}")
        }
        Some(Outcome::Early) => {
            format!("early start: the clutch was released at step {step}{stage}")
        }
        _ => format!("{}, at distance {distance} of {LINE}", verdict(run)),
    };
    format!("Offset {offset}: {ending}")
}

/// The state before step 1 in words.
pub fn start(state: State) -> String {
    format!("clutch {}, engine {}", if state.clutch { "held" } else { "up" }, state.engine_speed)
}

/// A file to write a run to.
#[derive(Clone, Copy)]
pub enum Export<'a> {
    Plot(&'a Path),
    List(&'a Path),
}

impl Export<'_> {
    /// Chooses by the extension.
    pub fn to(path: &Path) -> Result<Export<'_>> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "svg" => Ok(Export::Plot(path)),
            Some(extension) if extension != "txt" => {
                let cause = "must end in .svg for a plot, or in .txt for an input list";
                Err(Usage(format!("{} {cause}", path.display())).into())
            }
            _ => Ok(Export::List(path)),
        }
    }

    pub fn write(self, list: &InputList) -> Result<()> {
        let InputList { offset, play } = list;
        Ok(match self {
            Export::Plot(path) => {
                file::write(path, plot(&account(&play.result(*offset)), play, *offset))
            }
            Export::List(path) => file::write(path, list.to_string()),
        }?)
    }
}
