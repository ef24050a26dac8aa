//! Setups: a driver's changes to its car, in general and for single tracks.
//!
//! ```toml
//! format = 1
//! brakes.balance = 0.68
//!
//! [private]
//! margin = 0.4
//!
//! [track.oval]
//! wings.1.angle_deg = 4
//! private.margin = 0.2
//! ```

use super::Loaded;
use super::document::{Document, Item, Value};
use crate::file::existing;
use crate::text::suggestion;
use crate::{FileError, file, torcs};
use race_sim::engine_car::Range;
use race_sim::four_wheel::{self, ChassisOptions};
use race_sim::{CarSpec, Model};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// The most private values that a driver may have.
pub(crate) const MAX_PRIVATE: usize = 1024;

/// The driver and the track that a setup is wanted for.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// The driver's name.
    pub driver: &'a str,
    /// The driver's data folder, in which `setups/CAR.toml` or else `setups/CAR.xml` is read if it is there.
    pub data_folder: Option<&'a Path>,
    /// A setup that the user named, whose values override the driver's own.
    pub file: Option<&'a Path>,
    /// The name of the track or of its file.
    pub track: &'a str,
}

/// A value that only the driver sees. A boolean is the number 0 or 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Private {
    /// A finite number.
    Number(f64),
    /// A text with no NUL in it.
    Text(String),
}

/// A car with a driver's setup.
#[derive(Clone, Debug)]
pub struct Tuned {
    /// The car. If nothing was changed, it shares its data with the car that was given.
    pub car: CarSpec,
    /// The driver's private values.
    pub private: BTreeMap<String, Private>,
}

/// Merges a driver's setups over a car: its own and then the user's, and in each the general values
/// and then the track's. A value that the car does not allow is refused, even if it is for another track.
///
/// A file that ends in `.xml` is the setup of a TORCS robot. As in TORCS, it starts from the car as that
/// is in its own file.
pub fn apply(car: &Loaded, entry: &Entry) -> Result<Tuned, FileError> {
    let own_file = |extension: &str| {
        let path = entry.data_folder?.join("setups").join(format!("{}.{extension}", car.name));
        existing(&path).filter(|path| path.is_file())
    };
    let own = own_file("toml").or_else(|| own_file("xml"));
    let mut tuned = Tuned { car: car.car.clone(), private: BTreeMap::new() };
    for path in own.as_deref().into_iter().chain(entry.file) {
        let merged = match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml")) {
            true => tuned.take_torcs_setup(path, car),
            false => {
                file::read_settings(path).and_then(|text| tuned.merge(path, &text, entry.track))
            }
        };
        merged.map_err(|error| FileError {
            cause: format!("setup of {} for {}: {}", entry.driver, car.name, error.cause),
            ..error
        })?;
    }
    Ok(tuned)
}

/// The dotted name, the value and the range of all that a setup may change in a car, and that has an
/// effect on its chassis.
pub fn tunable_values(car: &CarSpec) -> Vec<(String, f64, Range)> {
    let (car, is_sprung) = match car {
        CarSpec::Engine(car) => (car, false),
        CarSpec::FourWheel(car) => (car, true),
        CarSpec::PointMass => return Vec::new(),
    };
    let tunable = |(name, value): (String, &mut f64)| {
        let range =
            car.tunable.get(&name).filter(|_| is_sprung || !ChassisOptions::has_key(&name))?;
        Some((name, *value, *range))
    };
    car.as_ref().clone().values_mut().filter_map(tunable).collect()
}

enum Change {
    Car(String, f64),
    Private(String, Private),
}

impl Tuned {
    /// Sets values of the car by their dotted names, over any setup. The error says which is refused.
    pub fn set_values(&mut self, values: &BTreeMap<String, f64>) -> Result<(), String> {
        values.iter().try_for_each(|(key, &value)| self.check_value(key, value))?;
        // A setup file serves both chassis, but these values are meant for this race.
        let unused = values.keys().find(|key| ChassisOptions::has_key(key));
        if let Some(key) = unused.filter(|_| self.car.model() != Model::FourWheel) {
            return Err(format!("`{key}` has an effect only with the model `four-wheel`"));
        }
        self.set(values).map_err(|fault| fault.to_string())
    }

    /// Merges one more setup, whose `text` came from `path`.
    pub(super) fn merge(&mut self, path: &Path, text: &str, track: &str) -> Result<(), FileError> {
        let document = Document::parse(path, text)?;
        let (mut general, mut local) = (Vec::new(), Vec::new());
        for item in document.items.iter().filter(|item| item.value != Value::Group) {
            let (place, key) = match &item.parts[..] {
                [first, place, key @ ..] if first == "track" && !key.is_empty() => {
                    (Some(place), key)
                }
                key => (None, key),
            };
            let change =
                self.change(key.join("."), item).map_err(|cause| document.error_at(item, cause))?;
            match place {
                None => general.push(change),
                Some(place) if same_track(place, track) => local.push(change),
                Some(_) => {}
            }
        }
        let mut values = BTreeMap::new();
        for change in general.into_iter().chain(local) {
            match change {
                Change::Car(key, value) => drop(values.insert(key, value)),
                Change::Private(name, value) => drop(self.private.insert(name, value)),
            }
        }
        self.check_private(path)?;
        self.set(&values).map_err(|fault| document.error_at_key(&fault.key, &fault))
    }

    /// Makes the car that of a TORCS robot's setup, which is at `path`.
    fn take_torcs_setup(&mut self, path: &Path, car: &Loaded) -> Result<(), FileError> {
        let Some(car_file) = &car.torcs_file else {
            let cause = "a setup in TORCS's XML needs a car in TORCS's XML; for any other, write \
                         the setup in TOML";
            return Err(FileError::new(path, cause));
        };
        let (tuned, private) = torcs::read_car_with_setup(car_file, path)?;
        let tuned = CarSpec::Engine(Arc::new(tuned)).with_model(self.car.model());
        self.car = tuned.map_err(|error| FileError::new(path, error))?;
        self.private.extend(private);
        self.check_private(path)
    }

    fn check_private(&self, path: &Path) -> Result<(), FileError> {
        match self.private.len() > MAX_PRIVATE {
            true => {
                Err(FileError::new(path, format_args!("has over {MAX_PRIVATE} private values")))
            }
            false => Ok(()),
        }
    }

    fn set(
        &mut self,
        values: &BTreeMap<String, f64>,
    ) -> Result<(), race_sim::engine_car::CarError> {
        if values.is_empty() {
            return Ok(());
        }
        let (car, is_sprung) = match &mut self.car {
            CarSpec::Engine(car) => (car, false),
            CarSpec::FourWheel(car) => (car, true),
            CarSpec::PointMass => return Ok(()),
        };
        for (key, value) in Arc::make_mut(car).values_mut() {
            *value = values.get(&key).copied().unwrap_or(*value);
        }
        car.check()?;
        if is_sprung { four_wheel::check(car) } else { Ok(()) }
    }

    fn change(&self, key: String, item: &Item) -> Result<Change, String> {
        if let Some(name) = key.strip_prefix("private.") {
            let value = private(&item.value).filter(|_| !name.contains('\0'));
            let refusal = || format!("`{key}` must be a finite number, a text or a switch");
            return Ok(Change::Private(name.into(), value.ok_or_else(refusal)?));
        }
        let Value::Number(value) = item.value else {
            let Range { min, max } = self.range(&key)?;
            return Err(format!("`{key}` must be a number from {min} to {max}"));
        };
        self.check_value(&key, value).map(|()| Change::Car(key, value))
    }

    fn check_value(&self, key: &str, value: f64) -> Result<(), String> {
        let range @ Range { min, max } = self.range(key)?;
        match range.contains(value) {
            true => Ok(()),
            false => Err(format!("`{key}` is {value}, but the car allows {min} to {max}")),
        }
    }

    fn range(&self, key: &str) -> Result<Range, String> {
        let car = match &self.car {
            CarSpec::Engine(car) | CarSpec::FourWheel(car) => car,
            CarSpec::PointMass => {
                let reason = "the point mass takes only `[private]` values";
                return Err(format!("`{key}` is not tunable: {reason}"));
            }
        };
        car.tunable.get(key).copied().ok_or_else(|| {
            let is_fixed = car.as_ref().clone().values_mut().any(|(known, _)| known == key);
            let hint = if is_fixed { String::new() } else { suggestion(key, car.tunable.keys()) };
            let hint = if hint.is_empty() { "; `race cars show` lists what is" } else { &hint };
            format!("`{key}` is not tunable{hint}")
        })
    }
}

fn private(value: &Value) -> Option<Private> {
    match value {
        Value::Number(number) if number.is_finite() => Some(Private::Number(*number)),
        Value::Boolean(on) => Some(Private::Number(f64::from(*on))),
        Value::Text(text) if !text.contains('\0') => Some(Private::Text(text.clone())),
        _ => None,
    }
}

/// Whether two names are those of one track, whatever their letter case and extension.
fn same_track(one: &str, other: &str) -> bool {
    let bare = |name: &str| {
        let name = name.to_lowercase();
        let endings = [".trk", ".toml", ".xml", ".csv"];
        endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name).to_owned()
    };
    bare(one) == bare(other)
}
