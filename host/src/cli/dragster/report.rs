//! A run in words and as a file.

use crate::cli::Usage;
use crate::cli::overwrite::PICTURE;
use anyhow::Result;
use race_dragster::{InputList, LINE, Outcome, Run, RunReport, State, plot};
use race_formats::file::{self, Output};
use std::path::Path;

/// The end of a run in a few words: its time, or what went wrong and when.
pub fn brief_result(run: &Run) -> String {
    match run.outcome {
        Some(Outcome::Finished) => run.clock().to_string(),
        Some(Outcome::Blown) => format!("blown at step {}", run.step),
        Some(Outcome::Early) => format!("early at step {}", run.step),
        Some(Outcome::TimedOut) => "timed out".into(),
        None => format!("retired at step {}", RunReport::from(run).steps),
    }
}

/// The end of a run as a sentence.
pub fn describe(run: &Run) -> String {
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
        _ => format!("{}, at distance {distance} of {LINE}", brief_result(run)),
    };
    format!("Offset {offset}: {ending}")
}

/// The state before step 1 in words.
pub fn describe_start(state: State) -> String {
    format!("clutch {}, engine {}", if state.clutch { "held" } else { "up" }, state.engine_speed)
}

/// A file to write a run to.
#[derive(Clone, Copy)]
pub enum Export<'a> {
    Plot(&'a Path),
    List(&'a Path),
}

impl<'a> Export<'a> {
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

    pub fn output(self) -> Output<'a> {
        match self {
            Export::Plot(path) => Output::whole(path, PICTURE),
            Export::List(path) => Output::whole(path, InputList::KIND),
        }
    }

    pub fn write(self, list: &InputList) -> Result<()> {
        let InputList { offset, play } = list;
        Ok(match self {
            Export::Plot(path) => {
                file::write(path, plot(&describe(&play.result(*offset)), play, *offset))
            }
            Export::List(path) => file::write(path, list.to_string()),
        }?)
    }
}
