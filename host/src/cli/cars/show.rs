//! `race cars` on its own, and `race cars show`.

use crate::output::{self, Table};
use anyhow::Result;
use race_formats::car::{self, Loaded, stock};
use race_formats::torcs::installed;
use race_sim::CarSpec;
use race_sim::engine_car::Range;
use race_sim::four_wheel::ChassisOptions;
use serde::Serialize;
use std::collections::BTreeMap;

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
        let constants = loaded.car.constants(Default::default());
        let (model, drive, description) = match &loaded.car {
            CarSpec::PointMass => {
                ("point_mass", None, "RARS's point mass, driven by slip angle and wheel speed")
            }
            CarSpec::Engine(car) | CarSpec::FourWheel(car) => {
                let drive = match car.gearbox.front_share {
                    0.0 => "rear",
                    1.0 => "front",
                    _ => "all",
                };
                let about = if car.description.is_empty() { &car.name } else { &car.description };
                ("engine", Some(drive), about.as_str())
            }
        };
        Summary {
            name: loaded.name.clone(),
            model,
            drive,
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
pub fn list(json: bool) -> Result<()> {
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
        output::line(summary_table(&cars))?;
        output::names("From TORCS:", installed::car_names())
    }
}

#[derive(Serialize)]
struct Tunable {
    name: String,
    value: f64,
    min: f64,
    max: f64,
}

fn brief(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

fn chassis_table(mut chassis: ChassisOptions) -> Table {
    let mut table = Table::new(&["On four wheels", ">Value"]);
    for (name, value, _) in chassis.values_mut() {
        if let Some(value) = *value {
            table.row(&[&name, &if value >= 100.0 { value.round() } else { brief(value) }]);
        }
    }
    table
}

pub fn show(loaded: &Loaded, json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Shown {
        #[serde(flatten)]
        summary: Summary,
        #[serde(skip_serializing_if = "Option::is_none")]
        chassis: Option<ChassisOptions>,
        tunable: Vec<Tunable>,
    }
    let summary = Summary::of(loaded);
    let chassis = match &loaded.car {
        CarSpec::PointMass | CarSpec::Engine(_) => None,
        CarSpec::FourWheel(car) => Some(ChassisOptions::in_force(car)),
    };
    let listed = |(name, value, Range { min, max })| Tunable { name, value, min, max };
    let tunable: Vec<_> = car::setup::tunable_values(&loaded.car).into_iter().map(listed).collect();
    if json {
        return output::json_report(&Shown { summary, chassis, tunable });
    }
    output::line(format_args!("{}\n", summary_table(&[summary])))?;
    if let Some(chassis) = chassis {
        output::line(format_args!("{}\n", chassis_table(chassis)))?;
    }
    if tunable.is_empty() {
        return output::line("Nothing is tunable: a setup may hold only private values.");
    }
    let mut table = Table::new(&["Tunable", ">Value", ">Min", ">Max"]);
    for Tunable { name, value, min, max } in tunable {
        table.row(&[&name, &brief(value), &brief(min), &brief(max)]);
    }
    output::line(table)
}
