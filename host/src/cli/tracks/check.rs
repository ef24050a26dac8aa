//! `race tracks check`.

use super::{Input, Summary, counted};
use crate::output;
use anyhow::{Result, ensure};
use race_formats::FileError;
use race_formats::track::check::{Findings, Kind, Problem, check};
use serde::Serialize;

#[derive(Serialize)]
struct Report<'a> {
    /// None for a file that is no track.
    #[serde(flatten)]
    summary: Option<Summary>,
    crossings: usize,
    problems: &'a [Problem],
    warnings: Vec<String>,
}

pub fn run(input: &Input, json: bool) -> Result<()> {
    let loaded = match input.load() {
        Ok(loaded) => loaded,
        Err(error) => return report_invalid(error, json),
    };
    let Findings { problems, crossings } = check(&loaded);
    let summary = Summary::of(&loaded.track);
    if json {
        let warnings = loaded.warnings.iter().map(FileError::to_string).collect();
        output::json_report(&Report {
            summary: Some(summary),
            crossings,
            problems: &problems,
            warnings,
        })?;
    } else {
        output::line(&summary)?;
        let (gap, degrees) = (summary.closure_gap_m, summary.heading_gap_rad.abs().to_degrees());
        output::line(format_args!("The ends meet within {gap:.3} m and {degrees:.3} degrees."))?;
        if crossings > 0 {
            output::line(format_args!("The road has {}.", counted(crossings, "crossing")))?;
        }
        for Problem { line, message, .. } in &problems {
            output::line(FileError {
                line: *line,
                ..FileError::new(&loaded.source.path, message)
            })?;
        }
        if problems.is_empty() {
            output::line("No problems found.")?;
        }
    }
    ensure!(problems.is_empty(), "the check found {}", counted(problems.len(), "problem"));
    Ok(())
}

/// A script gets the same kind of report for a file that cannot be loaded.
fn report_invalid(error: FileError, json: bool) -> Result<()> {
    if json {
        let problem =
            Problem { kind: Kind::Invalid, line: error.line, message: error.cause.clone() };
        let warnings = Vec::new();
        output::json_report(&Report {
            summary: None,
            crossings: 0,
            problems: &[problem],
            warnings,
        })?;
    }
    Err(error.into())
}
