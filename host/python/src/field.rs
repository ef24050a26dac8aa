//! Who races, in what and under which rules. It fills a grid as the command line does.

use crate::cockpit::{self, Fields};
use crate::{error, warn};
use pyo3::prelude::*;
use race_api::tyre::Surface;
use race_formats::{car, text};
use race_plugins::{Budgets, Catalogue, Entry, Occupant, Options};
use race_season::entrants::{fitted, paint};
use race_sim::{Entrant, MAX_CARS, RaceSpec, Rules, Track};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

/// The number of cars when neither that nor the drivers are given.
const DEFAULT_CARS: usize = 6;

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
        Options { trust, budgets, store, worker, ..Options::default() }
    }
}

/// A car that Python drives: its grid slot from 0, its driver's name and its colour.
type Guest = (usize, String, u32);

#[pyclass(frozen, module = "race_sim._native")]
pub struct Field {
    pub car: car::Loaded,
    pub rules: Rules,
    /// The native drivers in grid order, each with the setup that the user named for it.
    robots: Vec<(Entry, Option<PathBuf>)>,
    /// In grid order.
    guests: Vec<Guest>,
}

#[pymethods]
impl Field {
    #[new]
    #[pyo3(signature = (
        *, car, drivers, guests, cars, setups, hosting, laps, surface, noise, fuel,
        boost = false, rubber_band = false, visibility = None,
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        car: PathBuf,
        drivers: Vec<String>,
        guests: Vec<Guest>,
        cars: Option<i64>,
        setups: BTreeMap<String, PathBuf>,
        hosting: Hosting,
        laps: i64,
        surface: i64,
        noise: bool,
        fuel: Option<f64>,
        boost: bool,
        rubber_band: bool,
        visibility: Option<f64>,
    ) -> PyResult<Field> {
        let laps = u32::try_from(laps)
            .map_err(|_| error(format_args!("a race is from 1 to 100,000 laps, not {laps}")))?;
        let surface = (surface.try_into().ok().and_then(Surface::from_number))
            .ok_or_else(|| error(format_args!("`surface` must be 0, 1 or 2, not {surface}")))?;
        let usual = Rules::default();
        let rules = Rules { laps, surface, noise, fuel, boost, rubber_band, visibility, ..usual };
        let car = car::load(car).map_err(error)?;
        warn(py, &car.warnings)?;

        let catalogue = Catalogue::new(hosting.into());
        let mut entries = catalogue.entries(&drivers).map_err(error)?;
        entries.iter().try_for_each(|entry| entry.check_fit(&car.car, &rules)).map_err(error)?;
        let room = grid_size(cars, entries.len() + guests.len())? - guests.len();
        if entries.is_empty() && room > 0 {
            let found = catalogue.default_field(&car.car, &rules);
            warn(py, &found.warnings)?;
            entries = found.entries;
        }
        let robots = with_setups(entries, &setups)?.into_iter().cycle().take(room).collect();
        Ok(Field { car, rules, robots, guests })
    }

    /// The number of cars.
    fn __len__(&self) -> usize {
        self.robots.len() + self.guests.len()
    }

    /// The constants of the car, before any setup.
    fn car<'py>(&self, py: Python<'py>) -> Fields<'py> {
        cockpit::car(py, &self.constants())
    }

    fn tick_length(&self) -> f64 {
        self.car.car.tick_length()
    }

    /// The indices of the cars that Python drives.
    pub fn guest_cars(&self) -> Vec<usize> {
        let slots = self.guests.iter().map(|&(slot, ..)| slot);
        slots.zip(self.robots.len()..).map(|(slot, last)| slot.min(last)).collect()
    }
}

impl Field {
    pub fn constants(&self) -> race_api::Car {
        self.car.car.constants(self.rules.surface)
    }

    pub fn has_robots(&self) -> bool {
        !self.robots.is_empty()
    }

    /// A race of this field, and who sits in each car.
    pub fn line_up(&self, track: &Arc<Track>, seed: u64) -> PyResult<(RaceSpec, Vec<Occupant>)> {
        let (mut entrants, mut occupants) = (Vec::new(), Vec::new());
        for (entry, setup) in &self.robots {
            let (entrant, entry) =
                fitted(entry, &self.car, &track.name, setup.as_deref()).map_err(error)?;
            entrants.push(entrant);
            occupants.push(Occupant::Entry(entry));
        }
        for (slot, (_, name, colour)) in self.guest_cars().into_iter().zip(&self.guests) {
            let (name, car) = (text::printable(name), self.car.car.clone());
            entrants.insert(slot, Entrant { name, colour: *colour, car });
            occupants.insert(slot, Occupant::Vacant);
        }
        paint(&mut entrants);
        Ok((RaceSpec { track: track.clone(), entrants, rules: self.rules, seed }, occupants))
    }
}

fn grid_size(cars: Option<i64>, drivers: usize) -> PyResult<usize> {
    let cars = cars.unwrap_or(if drivers == 0 { DEFAULT_CARS } else { drivers } as i64);
    match usize::try_from(cars) {
        Ok(cars @ 1..=MAX_CARS) if cars >= drivers => Ok(cars),
        Ok(1..=MAX_CARS) => {
            Err(error(format_args!("{drivers} drivers need {drivers} cars or more, not {cars}")))
        }
        _ => Err(error(format_args!("a race takes from 1 to {MAX_CARS} cars, not {cars}"))),
    }
}

fn with_setups(
    entries: Vec<Entry>,
    setups: &BTreeMap<String, PathBuf>,
) -> PyResult<Vec<(Entry, Option<PathBuf>)>> {
    if let Some(name) = setups.keys().find(|name| !entries.iter().any(|it| it.is_called(name))) {
        let hint = text::suggestion(name, entries.iter().map(Entry::name));
        return Err(error(format_args!("`setups` names `{name}`, who is not in the race{hint}")));
    }
    let setup_of = |entry: &Entry| {
        setups.iter().find(|(name, _)| entry.is_called(name)).map(|(_, file)| file.clone())
    };
    Ok(entries.iter().map(|entry| (entry.clone(), setup_of(entry))).collect())
}
