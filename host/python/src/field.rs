//! Who races, in what and under which rules.

use crate::cockpit::{self, Fields};
use crate::{error, warn};
use pyo3::prelude::*;
use race_formats::car;
use race_formats::file::Inputs;
use race_plugins::{Budgets, Catalogue, Options};
use race_run::{Driver, ExternalCar, RuleOptions, Selection};
use std::ffi::OsString;
use std::path::PathBuf;

/// An object with the attributes of `race_sim._options.Hosting`.
#[derive(FromPyObject)]
pub struct Hosting {
    trust: bool,
    #[pyo3(from_py_with = budgets)]
    budgets: Budgets,
    store: Option<PathBuf>,
    worker: Vec<OsString>,
}

fn budgets(object: &Bound<PyAny>) -> PyResult<Budgets> {
    let seconds = |name| object.getattr(name)?.extract::<f64>();
    Ok(Budgets {
        planning: seconds("planning")?,
        tick: seconds("tick")?,
        reserve: seconds("reserve")?,
        memory: object.getattr("memory")?.extract()?,
    })
}

impl From<Hosting> for Options {
    fn from(Hosting { trust, budgets, store, worker }: Hosting) -> Options {
        let trust = trust || race_plugins::is_trusted_by_environment();
        Options { trust, budgets, store, worker, ..Options::default() }
    }
}

/// An object with the attributes of `race_sim._options.Rules`.
#[derive(FromPyObject)]
struct Rules {
    laps: i64,
    surface: i64,
    noise: bool,
    fuel: Option<f64>,
    boost: bool,
    rubber_band: bool,
    visibility: Option<f64>,
    physics: Option<i64>,
    model: Option<String>,
    rules: Option<String>,
    skill: Option<String>,
    no_damage: bool,
    no_fuel: bool,
    no_lap_limit: bool,
    noisy_sensors: bool,
    tank: Option<f64>,
    tyre_wear: f64,
}

impl Rules {
    fn options(&self) -> RuleOptions<'_> {
        RuleOptions {
            laps: self.laps,
            surface: self.surface,
            noise: self.noise,
            fuel: self.fuel,
            boost: self.boost,
            rubber_band: self.rubber_band,
            visibility: self.visibility,
            physics: self.physics,
            model: self.model.as_deref(),
            rules: self.rules.as_deref(),
            skill: self.skill.as_deref(),
            no_damage: self.no_damage,
            no_fuel: self.no_fuel,
            no_lap_limit: self.no_lap_limit,
            noisy_sensors: self.noisy_sensors,
            tank: self.tank,
            tyre_wear: self.tyre_wear,
        }
    }
}

#[pyclass(frozen, module = "race_sim._native")]
pub struct Field(pub race_run::Field, pub Inputs);

#[pymethods]
impl Field {
    /// Each of `externals` is a car that Python drives: its grid slot from 0, its driver's name and
    /// its colour.
    #[new]
    #[pyo3(signature = (*, car, drivers, externals, cars, setups, hosting, rules))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        car: PathBuf,
        drivers: Vec<String>,
        externals: Vec<(usize, String, u32)>,
        cars: Option<i64>,
        setups: Vec<(String, PathBuf)>,
        hosting: Hosting,
        rules: Rules,
    ) -> PyResult<Field> {
        let options = rules.options();
        let (rules, mut inputs) = (options.rules().map_err(error)?, Inputs::default());
        let car = inputs.noting(|| car::load(car)).map_err(error)?;
        let car = options.fit(car).map_err(error)?;
        warn(py, &car.warnings)?;

        let external =
            |(slot, name, colour)| ExternalCar { slot, name, colour, driver: Driver::External };
        let externals = externals.into_iter().map(external).collect();
        let selection = Selection { cars, drivers: &drivers, externals, setups: &setups };
        let (catalogue, mut warnings) = (Catalogue::new(hosting.into()), Vec::new());
        let field = inputs.noting(|| {
            race_run::Field::select(car, rules, selection, &catalogue, &mut |warning| {
                warnings.push(warning.to_string());
            })
        });
        warn(py, warnings)?;
        field.map(|field| Field(field, inputs)).map_err(error)
    }

    /// The number of cars.
    fn __len__(&self) -> usize {
        self.0.cars()
    }

    /// The constants of the car, before any setup.
    fn car<'py>(&self, py: Python<'py>) -> Fields<'py> {
        cockpit::car(py, &self.constants())
    }

    fn car_name(&self) -> &str {
        &self.0.car.name
    }

    fn tick_length(&self) -> f64 {
        self.0.car.car.tick_length()
    }

    /// The indices of the cars that Python drives.
    pub fn external_cars(&self) -> Vec<usize> {
        self.0.external_cars().collect()
    }
}

impl Field {
    pub fn constants(&self) -> race_api::Car {
        self.0.rules.constants_of(&self.0.car.car)
    }
}
