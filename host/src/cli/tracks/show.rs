//! `race tracks show`.

use super::line::RacingLine;
use super::{Input, Summary, svg};
use crate::cli::overwrite::{Overwrite, picture};
use crate::output;
use crate::terminal::track_picture;
use anyhow::Result;
use race_formats::file::{self, Inputs};
use race_formats::text::printable;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Write an SVG file instead of drawing in the terminal
    #[arg(short, long, value_name = "OUT.svg", value_parser = svg_file)]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Add the racing line of `ace` in the stock car, coloured by speed
    #[arg(long)]
    line: bool,
}

fn svg_file(name: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(name);
    let is_svg = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    is_svg.then_some(path).ok_or("the picture is SVG, so its name must end in .svg")
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    line: Option<RacingLine>,
    file: Option<String>,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let mut inputs = Inputs::default();
    let track = inputs.noting(|| args.input.load())?.track;
    args.overwrite.check(picture(&args.output), &inputs)?;
    let (summary, line) = (Summary::of(&track), args.line.then(|| RacingLine::plan(&track)));
    if let Some(path) = &args.output {
        file::write(path, svg::draw(&track, &summary.to_string(), line.as_ref()))?;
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
        output::line(format_args!(
            "Racing line: {time}, from {low:.0} km/h (red) to {high:.0} km/h (blue)"
        ))?;
    }
    file.map_or(Ok(()), |file| output::line(format_args!("Written to {}", printable(&file))))
}
