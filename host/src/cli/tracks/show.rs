//! `race tracks show`.

use super::line::{self, RacingLine};
use super::{Input, Summary, svg};
use crate::cli::Usage;
use crate::cli::overwrite::{Overwrite, PICTURE};
use crate::output;
use crate::terminal::track_picture;
use anyhow::{Result, ensure};
use race_formats::file::{self, Inputs, Output};
use race_formats::text::printable;
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Write an SVG picture instead, or with --line a CSV file of the line and its speeds
    #[arg(short, long, value_name = "OUT.svg|OUT.csv", value_parser = output_file)]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Add the racing line of `ace` in the stock car, coloured by speed
    #[arg(long)]
    line: bool,
}

fn output_file(name: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(name);
    let is_svg = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    (is_svg || is_csv(&path))
        .then_some(path)
        .ok_or("its name must end in .svg for a picture, or .csv for the racing line")
}

fn is_csv(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    line: Option<RacingLine>,
    file: Option<String>,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let is_table = args.output.as_deref().is_some_and(is_csv);
    let remedy =
        "add `--line` for the racing line, or use `race tracks export` for the centre line";
    ensure!(args.line || !is_table, Usage(format!("a CSV file holds a line: {remedy}")));
    let mut inputs = Inputs::default();
    let track = inputs.noting(|| args.input.load())?.track;
    let kind = if is_table { line::TABLE } else { PICTURE };
    args.overwrite.check(args.output.as_deref().map(|path| Output::whole(path, kind)), &inputs)?;
    let (summary, line) = (Summary::of(&track), args.line.then(|| RacingLine::plan(&track)));
    if let Some(path) = &args.output {
        let text = match &line {
            Some(line) if is_table => line.table(),
            _ => svg::draw(&track, &summary.to_string(), line.as_ref()),
        };
        file::write(path, text)?;
    }
    let file = args.output.as_ref().map(|path| path.display().to_string());
    if json {
        return output::json_report(&Report { summary, line, file });
    }
    if file.is_none() {
        let (columns, rows) = ratatui::crossterm::terminal::size().unwrap_or((100, 36));
        let strokes = line.as_ref().map_or(&[][..], |line| &line.strokes);
        output::line(track_picture(&track, columns.max(20), rows.max(12) - 4, strokes))?;
    }
    output::line(summary)?;
    if let Some(RacingLine { lap_time_s, speed_mps, .. }) = line {
        let ([low, high], time) = (speed_mps.map(|speed| speed * 3.6), output::clock(lap_time_s));
        let [red, blue] = if is_table { [""; 2] } else { [" (red)", " (blue)"] };
        output::line(format_args!(
            "Racing line: {time}, from {low:.0} km/h{red} to {high:.0} km/h{blue}"
        ))?;
    }
    file.map_or(Ok(()), |file| output::line(format_args!("Written to {}", printable(&file))))
}
