//! `race tracks`.

mod check;
mod line;
mod list;
mod make;
mod show;
mod svg;

use super::track_options::TrackOptions;
use crate::output::{self, counted};
use anyhow::Result;
use race_formats::FileError;
use race_formats::track::{self, Loaded};
use race_sim::Track;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the report as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the stock tracks and those in ./tracks (the default)
    List,
    /// Look for gaps, overlaps, impossible pits and bends too tight for the car
    Check(Input),
    /// Draw a track, in the terminal or as SVG, or write its racing line as CSV
    Show(show::Args),
    /// Convert any track to TOML, .trk or centre-line CSV
    #[command(visible_alias = "export")]
    Import(make::ImportArgs),
    /// Make a new circuit from a seed
    Generate(make::GenerateArgs),
}

pub fn run(Args { command, json }: Args) -> Result<()> {
    match command.unwrap_or(Command::List) {
        Command::List => list::run(json),
        Command::Check(input) => check::run(&input, json),
        Command::Show(args) => show::run(&args, json),
        Command::Import(args) => make::import(&args, json),
        Command::Generate(args) => make::generate(&args, json),
    }
}

/// The track that a command works on.
#[derive(clap::Args)]
struct Input {
    /// A .trk, .toml, .csv, .geojson, .gpx or .xml file, the name of a stock track, `random`, or a seed such as road:7
    track: PathBuf,
    #[command(flatten)]
    track_options: TrackOptions,
    /// The seed of the track `random`
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
}

impl Input {
    /// Loads the track, and shows its reader's warnings.
    fn load(&self) -> Result<Loaded, FileError> {
        let loaded = track::load_with(&self.track, &self.track_options.with_seed(self.seed))?;
        loaded.warnings.iter().for_each(output::warn);
        Ok(loaded)
    }
}

/// A track in figures.
#[derive(Serialize)]
struct Summary {
    name: String,
    length_m: f64,
    /// On the main route.
    segments: usize,
    /// The narrowest and the widest.
    width_m: [f64; 2],
    /// That of the centre line in the tightest bend.
    min_radius_m: Option<f64>,
    closure_gap_m: f64,
    heading_gap_rad: f64,
    pits: bool,
    routes: usize,
    obstacles: usize,
}

impl Summary {
    fn of(track: &Track) -> Summary {
        let segments = track.segments.iter();
        let widths =
            segments.clone().flat_map(|it| [0, 1].map(|i| it.left.width[i] + it.right.width[i]));
        let bends = segments.filter(|segment| segment.curvature != 0.0);
        let (closure_gap_m, heading_gap_rad) = track.closure_gap();
        Summary {
            name: track.name.clone(),
            length_m: track.length,
            segments: track.main_count,
            width_m: widths.fold([f64::MAX, 0.0], |[low, high], it| [low.min(it), high.max(it)]),
            min_radius_m: bends.map(|bend| 1.0 / bend.curvature.abs()).reduce(f64::min),
            closure_gap_m,
            heading_gap_rad,
            pits: track.pits.is_some(),
            routes: track.routes.len(),
            obstacles: track.obstacles.len(),
        }
    }

    /// Such as "12 m" or "10-14 m".
    fn width(&self) -> String {
        match self.width_m.map(f64::round) {
            [low, high] if low == high => format!("{low} m"),
            [low, high] => format!("{low}-{high} m"),
        }
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (name, width) = (race_formats::text::printable(&self.name), self.width());
        let segments = counted(self.segments, "segment");
        write!(f, "{name}: {:.0} m long, {width} wide, {segments}", self.length_m)?;
        let extras = [(self.routes, "alternative route"), (self.obstacles, "obstacle")];
        for (count, what) in extras.into_iter().filter(|(count, _)| *count > 0) {
            write!(f, ", {}", counted(count, what))?;
        }
        f.write_str(if self.pits { "" } else { ", no pits" })
    }
}
