//! `race tracks show`.

use super::{Input, Summary, svg};
use crate::cli::output;
use crate::terminal::{Stroke, track_picture};
use anyhow::Result;
use race_api::tyre::Surface;
use race_formats::file;
use race_formats::text::printable;
use race_kit::line::{Envelope, Lines, Point};
use race_sim::{CarSpec, Track};
use serde::Serialize;
use std::path::PathBuf;

/// How near the racing line goes to the edges, m.
const MARGIN: f64 = 0.05;
/// From the slowest point of the racing line to the fastest, 0xRRGGBB.
pub const SPEED_COLOURS: [u32; 8] =
    [0xff3b30, 0xff7a29, 0xffb224, 0xf5e626, 0xa8e84a, 0x4be09a, 0x38cfe8, 0x6fa8ff];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Write an SVG file instead of drawing in the terminal
    #[arg(short, long, value_name = "OUT.svg", value_parser = svg_file)]
    output: Option<PathBuf>,
    /// Add the racing line of `ace` in the stock car, coloured by speed
    #[arg(long)]
    line: bool,
}

fn svg_file(name: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(name);
    let is_svg = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    is_svg.then_some(path).ok_or("the picture is SVG, so its name must end in .svg")
}

/// The quickest way round, for drawing.
#[derive(Serialize)]
pub struct RacingLine {
    pub lap_time_s: f64,
    /// The lowest and the highest.
    pub speed_m_s: [f64; 2],
    #[serde(skip)]
    pub strokes: Vec<Stroke>,
}

impl RacingLine {
    fn plan(track: &Track) -> RacingLine {
        let envelope = Envelope::new(&CarSpec::PointMass.constants(Surface::Hard), Surface::Hard);
        let lines = Lines::plan(track, &envelope, MARGIN);
        let points = lines.quickest().points();
        let speeds = points.iter().map(|point| point.speed);
        let [low, high] =
            speeds.fold([f64::MAX, 0.0], |[low, high], it| [low.min(it), high.max(it)]);
        let colour = |point: &Point| {
            let band = (point.speed - low) / (high - low) * SPEED_COLOURS.len() as f64;
            SPEED_COLOURS[(band as usize).min(SPEED_COLOURS.len() - 1)]
        };
        let mut strokes: Vec<Stroke> = Vec::new();
        for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
            let (start, end, colour) = ([from.x, from.y], [to.x, to.y], colour(from));
            match strokes.last_mut().filter(|stroke| stroke.colour == colour) {
                Some(stroke) => stroke.points.push(end),
                None => strokes.push(Stroke { points: vec![start, end], colour }),
            }
        }
        RacingLine { lap_time_s: lines.quickest().lap_time(), speed_m_s: [low, high], strokes }
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    line: Option<RacingLine>,
    file: Option<String>,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let track = args.input.load()?.track;
    let (summary, line) = (Summary::of(&track), args.line.then(|| RacingLine::plan(&track)));
    if let Some(path) = &args.output {
        file::write(path, svg::draw(&track, &summary.to_string(), line.as_ref()))?;
    }
    let file = args.output.as_ref().map(|path| path.display().to_string());
    if json {
        return output::json(&Report { summary, line, file });
    }
    if file.is_none() {
        let (columns, rows) = ratatui::crossterm::terminal::size().unwrap_or((100, 36));
        let strokes = line.as_ref().map_or(&[][..], |line| &line.strokes);
        output::line(track_picture(&track, columns.max(20), rows.max(12) - 4, strokes))?;
    }
    output::line(summary)?;
    if let Some(RacingLine { lap_time_s, speed_m_s, .. }) = line {
        let ([low, high], time) = (speed_m_s.map(|speed| speed * 3.6), output::clock(lap_time_s));
        output::line(format_args!(
            "Racing line: {time}, from {low:.0} km/h (red) to {high:.0} km/h (blue)"
        ))?;
    }
    file.map_or(Ok(()), |file| output::line(format_args!("Written to {}", printable(&file))))
}
