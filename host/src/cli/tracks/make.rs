//! `race tracks import` and `race tracks generate`, which write a track file.

use super::{Input, Summary};
use crate::cli::Usage;
use crate::cli::overwrite::Overwrite;
use crate::output;
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use race_formats::FileError;
use race_formats::file::{Inputs, Output, Refusal};
use race_formats::text::printable;
use race_formats::track::export;
use race_formats::track::generate::{self, Recipe, Style};
use race_sim::Track;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ImportArgs {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    destination: Destination,
}

#[derive(clap::Args)]
pub struct GenerateArgs {
    /// The same seed and options always give the same circuit
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// The kind of circuit
    #[arg(long, default_value = "road", value_parser = style_parser())]
    style: Style,
    /// The length of a lap in metres, 400 to 25000 [default: chosen by the seed]
    #[arg(long, value_name = "M")]
    length: Option<f64>,
    /// The width of the road in metres, 6 to 50 [default: 24 oval, 18 road, 14 street]
    #[arg(long, value_name = "M")]
    width: Option<f64>,
    #[command(flatten)]
    destination: Destination,
}

#[derive(clap::Args)]
struct Destination {
    /// The file to write, ending in .toml, .trk or .csv [default: TOML on standard output]
    #[arg(short, long, value_name = "OUT", value_parser = track_file)]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn style_parser() -> impl TypedValueParser<Value = Style> {
    let style = |name: String| Style::ALL.into_iter().find(|style| style.name() == name);
    PossibleValuesParser::new(Style::ALL.map(Style::name))
        .map(move |it| style(it).unwrap_or_default())
}

fn track_file(name: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(name))
        .filter(|it| export::can_save(it))
        .ok_or("it must end in .csv, .toml or .trk")
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    file: String,
    /// What the format cannot hold.
    losses: Vec<String>,
    warnings: Vec<String>,
}

pub fn import(args: &ImportArgs, json: bool) -> Result<()> {
    let mut inputs = Inputs::default();
    let loaded = inputs.noting(|| args.input.load())?;
    args.destination.check(&inputs)?;
    args.destination.write(&loaded.track, &loaded.warnings, json)
}

pub fn generate(args: &GenerateArgs, json: bool) -> Result<()> {
    let &GenerateArgs { seed, style, length, width, .. } = args;
    args.destination.check(&Inputs::default())?;
    let track = generate::generate(&Recipe { seed, style, length, width });
    args.destination.write(&track.map_err(|error| Usage(error.to_string()))?, &[], json)
}

impl Destination {
    fn check(&self, inputs: &Inputs) -> Result<(), Refusal> {
        let output = self.output.iter().map(|path| Output::whole(path, export::kind_for(path)));
        self.overwrite.check(output, inputs)
    }

    fn write(&self, track: &Track, warnings: &[FileError], json: bool) -> Result<()> {
        let Some(path) = &self.output else {
            ensure!(!json, Usage("with `--json`, name the file to write with `-o`".into()));
            return output::line(export::to_toml(track).trim_end());
        };
        let losses = export::save(track, path)?;
        for loss in &losses {
            output::warn(FileError::new(path, format_args!("this format loses {loss}")));
        }
        let (summary, file) = (Summary::of(track), path.display().to_string());
        if json {
            let warnings = warnings.iter().map(FileError::to_string).collect();
            return output::json_report(&Report { summary, file, losses, warnings });
        }
        output::line(format_args!("{summary}\nWritten to {}", printable(&file)))
    }
}
