//! `race cars`.

mod dyno;
mod plot;
mod show;

use super::Usage;
use super::overwrite::{Overwrite, picture};
use crate::output;
use anyhow::{Result, bail, ensure};
use race_formats::car::{self, Loaded, own};
use race_formats::file::{self, Inputs, Output};
use race_sim::engine_car::EngineCar;
use race_sim::{CarSpec, Model};
use show::{list, show};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a car's figures, and what a setup may tune
    Show {
        #[command(flatten)]
        car: CarOnChassis,
    },
    /// Write a Racer, TORCS or stock car as a TOML file of our own
    Import {
        /// Racer's car.ini, TORCS's XML, the folder of either, or a stock car to start from
        car: PathBuf,
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "OUT.toml")]
        output: Option<PathBuf>,
        #[command(flatten)]
        overwrite: Overwrite,
    },
    /// Report torque and power, and measure acceleration, top speed and braking
    Dyno {
        #[command(flatten)]
        car: CarOnChassis,
        /// Also plot torque and power
        #[arg(short, long, value_name = "OUT.svg")]
        output: Option<PathBuf>,
        #[command(flatten)]
        overwrite: Overwrite,
    },
}

#[derive(clap::Args)]
struct CarOnChassis {
    /// A car's name, file or folder
    car: PathBuf,
    /// The chassis of a car with an engine [default: single-track]
    #[arg(long, value_name = "MODEL", value_parser = ["single-track", "four-wheel"])]
    model: Option<String>,
}

impl CarOnChassis {
    fn load(&self) -> Result<Loaded> {
        let mut loaded = load(&self.car)?;
        if self.model.as_deref() == Some("four-wheel") {
            engine_car(&loaded)?;
            loaded.car = loaded.car.with_model(Model::FourWheel)?;
        }
        Ok(loaded)
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut inputs = Inputs::default();
    match args.command {
        None => list(args.json),
        Some(Command::Show { car }) => show(&car.load()?, args.json),
        Some(Command::Import { car, output, overwrite }) => {
            let car = inputs.noting(|| load(&car))?;
            overwrite.check(output.iter().map(|path| Output::whole(path, own::CAR)), &inputs)?;
            import(&car, output, args.json)
        }
        Some(Command::Dyno { car, output, overwrite }) => {
            let car = inputs.noting(|| car.load())?;
            overwrite.check(picture(&output), &inputs)?;
            let report = dyno::Report::new(engine_car(&car)?, car.car.model());
            output.map(|path| file::write(&path, plot::svg(&report))).transpose()?;
            if args.json { output::json_report(&report) } else { report.print() }
        }
    }
}

fn load(name: &Path) -> Result<Loaded> {
    let loaded = car::load(name)?;
    loaded.warnings.iter().for_each(output::warn);
    Ok(loaded)
}

fn engine_car(loaded: &Loaded) -> Result<&Arc<EngineCar>> {
    match &loaded.car {
        CarSpec::Engine(car) | CarSpec::FourWheel(car) => Ok(car),
        CarSpec::PointMass => {
            bail!("{} is a point mass, with no engine or file; try `gt`", loaded.name)
        }
    }
}

fn import(loaded: &Loaded, output: Option<PathBuf>, json: bool) -> Result<()> {
    let text = own::write(engine_car(loaded)?);
    let Some(path) = output else {
        ensure!(!json, Usage("with `--json`, name the file to write with `-o`".into()));
        return output::line(text.trim_end());
    };
    file::write(&path, text)?;
    if json {
        return output::json_report(
            &serde_json::json!({ "name": loaded.name, "file": path.to_string_lossy() }),
        );
    }
    output::line(race_formats::text::printable(&format!("Written to {}", path.display())))
}
