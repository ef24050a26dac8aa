//! Who races, in which car and under which rules.

use crate::{Error, Grid, Warn, lineup};
use race_formats::{car, text};
use race_plugins::{Catalogue, Driver, Entry, Origin, SCR};
use race_sim::{Entrant, MAX_CARS, RaceSpec, Rules, Track};
use std::path::PathBuf;
use std::sync::Arc;

/// The number of cars when neither that nor the drivers are given.
const DEFAULT_CARS: usize = 6;

/// The field that a user has asked for.
#[derive(Clone, Debug)]
pub struct Selection<'a> {
    /// The number of cars; by default one for each driver.
    pub cars: Option<i64>,
    /// The plugins in grid order, as `-d` takes them. They are repeated to fill the grid. If there
    /// are none, the drivers that can be found fill it.
    pub drivers: &'a [String],
    /// The cars that no plugin drives, in grid order.
    pub externals: Vec<ExternalCar>,
    /// Car setups, each with the name of its driver.
    pub setups: &'a [(String, PathBuf)],
}

/// A car that the caller or an SCR client drives.
#[derive(Clone, Debug)]
pub struct ExternalCar {
    /// Its grid slot, from 0. A slot beyond the grid means the last one.
    pub slot: usize,
    /// Its driver's name.
    pub name: String,
    /// 0xRRGGBB; 0 lets the host choose.
    pub colour: u32,
    /// Which of the two.
    pub driver: Driver,
}

/// The cars of a race, on whichever track.
#[derive(Clone, Debug)]
pub struct Field {
    /// The car that everybody drives, before any setup.
    pub car: car::Loaded,
    /// The rules.
    pub rules: Rules,
    /// In grid order, and repeated to fill `plugin_cars`.
    entries: Vec<Entry>,
    /// The name of each entry. If there are none, each has the one that it gives itself.
    names: Vec<String>,
    plugin_cars: usize,
    externals: Vec<ExternalCar>,
    /// The setup that the user named for the SCR clients.
    client_setup: Option<PathBuf>,
}

impl Field {
    /// One car for each entry, in this order.
    pub fn of(car: car::Loaded, rules: Rules, entries: impl IntoIterator<Item = Entry>) -> Field {
        let entries: Vec<_> = entries.into_iter().collect();
        let (names, externals) = (Vec::new(), Vec::new());
        Field {
            car,
            rules,
            plugin_cars: entries.len(),
            entries,
            names,
            externals,
            client_setup: None,
        }
    }

    /// Finds the drivers of a selection. Those for whom there is no car are left out, with a warning.
    pub fn select(
        car: car::Loaded,
        rules: Rules,
        selection: Selection,
        catalogue: &Catalogue,
        warn: Warn,
    ) -> Result<Field, Error> {
        let Selection { cars, drivers, externals, setups } = selection;
        let (mut entries, found) = lineup::named(drivers, &car.car, &rules, catalogue, warn)?;
        let (named, plugin_cars) = (!entries.is_empty(), plugin_cars(cars, &entries, &externals)?);
        if !named && plugin_cars > 0 {
            let found = catalogue.default_field(&car.car, &rules);
            let is_hosts =
                |error: &&race_plugins::Error| matches!(error, race_plugins::Error::Host(_));
            if let Some(failure) = found.warnings.iter().find(is_hosts) {
                return Err(failure.clone().into());
            }
            found.warnings.iter().for_each(|warning| warn(warning));
            if found.entries.is_empty() {
                return Err(Error::Usage("there is nobody to race: name a driver".into()));
            }
            entries = found.entries;
        }
        let has_clients = externals.iter().any(|car| car.driver.is_client());
        let (of_clients, of_plugins): (Vec<_>, Vec<_>) = setups
            .iter()
            .cloned()
            .partition(|(name, _)| has_clients && name.eq_ignore_ascii_case(SCR));
        let client_setup = of_clients.into_iter().next().map(|(_, file)| file);
        assign_setups(&mut entries, &of_plugins)?;
        let mut names = lineup::names(&entries, &found);
        let racing = plugin_cars.min(entries.len());
        for (entry, name) in entries.drain(racing..).zip(names.drain(racing..)) {
            if named || entry.origin() != Origin::Stock || entry.setup_file().is_some() {
                warn(&format_args!("there is no car for `{name}`; ask for more cars"));
            }
        }
        Ok(Field { car, rules, entries, names, plugin_cars, externals, client_setup })
    }

    /// The number of cars.
    pub fn cars(&self) -> usize {
        self.plugin_cars + self.externals.len()
    }

    /// The plugins, each once however many cars it drives.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Whether a plugin drives any car.
    pub fn has_plugins(&self) -> bool {
        self.plugin_cars > 0
    }

    /// The indices of the cars that no plugin drives.
    pub fn external_cars(&self) -> impl Iterator<Item = usize> {
        self.externals.iter().zip(self.plugin_cars..).map(|(car, last)| car.slot.min(last))
    }

    /// The race of this field on a track. Each plugin's car gets its setups for that track: the
    /// driver's own, then the one that the user named, and then the values in its argument.
    pub fn grid(&self, track: &Arc<Track>, seed: u64) -> Result<Grid, Error> {
        let mut plugins = Vec::new();
        for entry in &self.entries {
            let wanted = car::setup::Entry {
                driver: entry.stem(),
                data_folder: entry.data_folder(),
                file: entry.setup_file(),
                track: &track.name,
            };
            let mut tuned = car::setup::apply(&self.car, &wanted)?;
            tuned.set_values(entry.car_values()).map_err(|cause| {
                Error::Usage(format!("`{}` in the car `{}`: {cause}", entry.name(), self.car.name))
            })?;
            let driver = Driver::Plugin(entry.clone().with_setup(tuned.private));
            plugins.push((entry.entrant(tuned.car), driver));
        }
        for ((entrant, _), name) in plugins.iter_mut().zip(&self.names) {
            entrant.name.clone_from(name);
        }
        let mut cars: Vec<_> = plugins.into_iter().cycle().take(self.plugin_cars).collect();
        for (index, external) in self.external_cars().zip(&self.externals) {
            let (name, colour) = (text::printable(&external.name), external.colour);
            let file = self.client_setup.as_deref().filter(|_| external.driver.is_client());
            let wanted =
                car::setup::Entry { driver: &name, data_folder: None, file, track: &track.name };
            let car = car::setup::apply(&self.car, &wanted)?.car;
            cars.insert(index, (Entrant { name, colour, car }, external.driver.clone()));
        }
        let (entrants, drivers) = cars.into_iter().unzip();
        let spec = RaceSpec { track: track.clone(), entrants, rules: self.rules, seed };
        Ok(Grid { spec, drivers }.with_distinct_colours())
    }
}

/// The number of cars that are left for plugins.
fn plugin_cars(
    cars: Option<i64>,
    named: &[Entry],
    externals: &[ExternalCar],
) -> Result<usize, Error> {
    let (drivers, externals) = (named.len() + externals.len(), externals.len());
    let cars = cars.unwrap_or(if drivers == 0 { DEFAULT_CARS } else { drivers } as i64);
    let cause = match usize::try_from(cars) {
        Ok(cars @ 1..=MAX_CARS) if cars >= externals => return Ok(cars - externals),
        Ok(1..=MAX_CARS) => {
            format!("{externals} drivers need {externals} cars or more, not {cars}")
        }
        _ => format!("a race takes from 1 to {MAX_CARS} cars, not {cars}"),
    };
    Err(Error::Usage(cause))
}

/// Gives each entry the first of the setups that names it. A setup that names nobody is an error.
pub fn assign_setups<'a>(
    entries: impl IntoIterator<Item = &'a mut Entry>,
    setups: &[(String, PathBuf)],
) -> Result<(), Error> {
    let entries: Vec<_> = entries.into_iter().collect();
    let names_nobody = |name: &&String| !entries.iter().any(|entry| entry.is_called(name));
    if let Some(name) = setups.iter().map(|(name, _)| name).find(names_nobody) {
        let hint = text::suggestion(name, entries.iter().map(|entry| entry.name()));
        return Err(Error::Usage(format!("a setup names `{name}`, who is not in the race{hint}")));
    }
    for entry in entries {
        if let Some((_, file)) = setups.iter().find(|(name, _)| entry.is_called(name)) {
            *entry = entry.clone().with_setup_file(file);
        }
    }
    Ok(())
}
