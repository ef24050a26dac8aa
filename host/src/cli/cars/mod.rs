//! `race cars`.

mod dyno;
mod plot;

use super::Usage;
use crate::output::{self, Table};
use anyhow::{Result, bail, ensure};
use race_formats::car::{self, Loaded, own, stock};
use race_formats::file;
use race_sim::engine_car::{EngineCar, Range};
use serde::Serialize;
use std::collections::BTreeMap;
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
        /// A car's name, file or folder
        car: PathBuf,
    },
    /// Write a Racer, TORCS or stock car as a TOML file of our own
    Import {
        /// Racer's car.ini, TORCS's XML, the folder of either, or a stock car to start from
        car: PathBuf,
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "OUT.toml")]
        output: Option<PathBuf>,
    },
    /// Report torque and power, and measure acceleration, top speed and braking
    Dyno {
        /// A car's name, file or folder
        car: PathBuf,
        /// Also plot torque and power
        #[arg(short, long, value_name = "OUT.svg")]
        output: Option<PathBuf>,
    },
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        None => list(args.json),
        Some(Command::Show { car }) => show(&load(&car)?, args.json),
        Some(Command::Import { car, output }) => import(&load(&car)?, output, args.json),
        Some(Command::Dyno { car, output }) => {
            let car = load(&car)?;
            let report = dyno::Report::new(engine_car(&car)?);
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
    match loaded.engine_car() {
        Some(car) => Ok(car),
        None => bail!("{} is a point mass, with no engine or file; try `gt`", loaded.name),
    }
}

#[derive(Serialize)]
struct Summary {
    name: String,
    model: &'static str,
    /// The driven axle; the point mass has none.
    drive: Option<&'static str>,
    mass_kg: f64,
    power_w: f64,
    grip: f64,
    tank_kg: f64,
    gears: u32,
    description: String,
}

impl Summary {
    fn of(loaded: &Loaded) -> Summary {
        let (constants, car) = (loaded.car.constants(Default::default()), loaded.engine_car());
        let description = match car {
            None => "RARS's point mass, driven by slip angle and wheel speed",
            Some(car) if car.description.is_empty() => &car.name,
            Some(car) => &car.description,
        };
        Summary {
            name: loaded.name.clone(),
            model: if car.is_some() { "engine" } else { "point_mass" },
            drive: car.map(|car| match car.gearbox.front_share {
                0.0 => "rear",
                1.0 => "front",
                _ => "all",
            }),
            mass_kg: constants.mass,
            power_w: constants.power,
            grip: constants.grip,
            tank_kg: constants.tank,
            gears: constants.gear_count,
            description: description.into(),
        }
    }
}

fn summary_table(cars: &[Summary]) -> Table {
    let mut table = Table::new(&["Car", "Drive", ">kg", ">kW", ">Grip", ">Tank kg", "About"]);
    for car in cars {
        table.row(&[
            &car.name,
            &car.drive.unwrap_or("-"),
            &car.mass_kg.round(),
            &(car.power_w / 1000.0).round(),
            &format!("{:.2}", car.grip),
            &car.tank_kg.round(),
            &car.description,
        ]);
    }
    table
}

/// Lists the cars in `./cars`, and the stock cars that those do not hide.
fn list(json: bool) -> Result<()> {
    let local = car::local_files().into_iter().map(car::load);
    let local: Vec<Loaded> = local.filter_map(|car| car.map_err(output::warn).ok()).collect();
    let mut cars = Vec::new();
    for stock in stock::ALL {
        if !local.iter().any(|car| car.name.eq_ignore_ascii_case(stock.name)) {
            cars.push(Summary::of(&stock.load()?));
        }
    }
    cars.extend(local.iter().map(Summary::of));
    if json {
        output::json_report(&BTreeMap::from([("cars", &cars)]))
    } else {
        output::line(summary_table(&cars))
    }
}

#[derive(Serialize)]
struct Tunable {
    name: String,
    value: f64,
    min: f64,
    max: f64,
}

fn tunables(car: &EngineCar) -> Vec<Tunable> {
    let tunable = |(name, value): (String, &mut f64)| {
        let Range { min, max } = *car.tunable.get(&name)?;
        Some(Tunable { name, value: *value, min, max })
    };
    car.clone().values_mut().filter_map(tunable).collect()
}

fn show(loaded: &Loaded, json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Shown {
        #[serde(flatten)]
        summary: Summary,
        tunable: Vec<Tunable>,
    }
    let summary = Summary::of(loaded);
    let tunable = loaded.engine_car().map(|car| tunables(car)).unwrap_or_default();
    if json {
        return output::json_report(&Shown { summary, tunable });
    }
    output::line(format_args!("{}\n", summary_table(&[summary])))?;
    if tunable.is_empty() {
        return output::line("Nothing is tunable: a setup may hold only private values.");
    }
    let mut table = Table::new(&["Tunable", ">Value", ">Min", ">Max"]);
    let brief = |value: f64| (value * 1e4).round() / 1e4;
    for Tunable { name, value, min, max } in tunable {
        table.row(&[&name, &brief(value), &brief(min), &brief(max)]);
    }
    output::line(table)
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
