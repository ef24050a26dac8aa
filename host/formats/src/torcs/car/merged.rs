//! A car's values merged over its category's by TORCS's rules, and a setup's over those.

use crate::FileError;
use crate::torcs::params::{Place, Result, Section, Value};
use crate::torcs::xml::Warnings;
use race_sim::engine_car::{CarError, Range};
use std::collections::{BTreeMap, BTreeSet};

/// The one value of a setup that is moved into its range, as TORCS does, and not refused. Nearly all
/// of TORCS's own setups have it out of range, and it gains no lap time.
pub const REVERSE: &str = "Gearbox/gears/r/ratio";

/// A merged number, with the range in which a setup may move it.
struct Number<'a> {
    value: f64,
    range: [f64; 2],
    source: &'a Value,
}

/// The merged values, and what has been made of them so far. A *path* names one of TORCS's values,
/// and a *key* one of ours.
pub struct MergedValues<'a> {
    car: &'a Section,
    category: Option<&'a Section>,
    /// Its values replace those of the two files. They must be ones that those allow.
    pub setup: Option<&'a Section>,
    warnings: &'a mut Warnings,
    /// The numbers that neither file has, by path.
    defaults: BTreeMap<String, f64>,
    /// For each key, the value that it was mainly made from.
    sources: BTreeMap<String, &'a Value>,
    pub tunable: BTreeMap<String, Range>,
}

impl<'a> MergedValues<'a> {
    pub fn new(
        car: &'a Section,
        category: Option<&'a Section>,
        warnings: &'a mut Warnings,
    ) -> Self {
        let (defaults, sources, tunable) = Default::default();
        MergedValues { car, category, setup: None, warnings, defaults, sources, tunable }
    }

    /// Where the car has this section, or else where it begins.
    pub fn place_of(&self, path: &str) -> &'a Place {
        &self.car.section(path).unwrap_or(self.car).place
    }

    pub fn has_section(&self, path: &str) -> bool {
        self.category.into_iter().chain([self.car]).any(|file| file.section(path).is_some())
    }

    /// The names of the outermost sections, and those of the values, that either file has or that
    /// have been read.
    pub fn names(&self) -> (BTreeSet<String>, BTreeSet<String>) {
        let stated = self.category.into_iter().chain([self.car]).flat_map(Section::all_values);
        let paths = stated.map(|(path, _)| path).chain(self.defaults.keys().cloned());
        let ends =
            |path: String| Some((path.split_once('/')?.0.into(), path.rsplit_once('/')?.1.into()));
        paths.filter_map::<(String, String), _>(ends).unzip()
    }

    /// The number at `path` and the range in which a setup may move it, if either file has it or it
    /// has been read.
    pub fn allowed_numbers(&mut self, path: &str) -> Result<Option<(f64, [f64; 2])>> {
        let default = self.defaults.get(path).map(|&value| (value, [value; 2]));
        Ok(self.of_files(path)?.map(|number| (number.value, number.range)).or(default))
    }

    /// The text at `path`, and then those that both files let a setup put in its place.
    pub fn allowed_texts(&mut self, path: &str) -> Vec<&'a str> {
        let Some(own) = self.text(path).filter(|own| !own.is_number) else { return Vec::new() };
        let (base, car) = self.both(path);
        let is_listed = |choice: &&str| {
            base.iter().chain(&car).all(|value| value.choices.split(',').any(|it| it == *choice))
        };
        let others = own.choices.split(',').filter(|it| !it.is_empty() && *it != own.text);
        [own.text.as_str()].into_iter().chain(others.filter(is_listed)).collect()
    }

    /// The setup's text, or the car's if its category lists it, or else the category's.
    pub fn text(&mut self, path: &str) -> Option<&'a Value> {
        if let Some(value) = self.setup.and_then(|setup| setup.value(path)) {
            return Some(value);
        }
        let (Some(base), Some(own)) = self.both(path) else { return self.either(path) };
        if own.text == base.text || base.choices.split(',').any(|choice| choice == own.text) {
            return Some(own);
        }
        self.warnings.add(own.place.error(format_args!(
            "the category does not allow `{:.40}` for `{path}`; as in TORCS, it is `{:.40}`",
            own.text, base.text
        )));
        Some(base)
    }

    /// A number, in SI units.
    pub fn number(&mut self, path: &str, default: f64) -> Result<f64> {
        Ok(self.merged(path, default)?.map_or(default, |number| number.value))
    }

    /// The value of `key`, made by `convert` from the number at `path`. No setup may change it.
    pub fn fixed(
        &mut self,
        key: &str,
        (path, default): (&str, f64),
        convert: impl Fn(f64) -> f64,
    ) -> Result<f64> {
        let value = self.tuned(key, (path, default), convert);
        self.tunable.remove(key);
        value
    }

    /// The value of `key`, made by `convert` from the number at `path`. If that has a range, the key
    /// is tunable over the same, so `convert` must be monotonic.
    pub fn tuned(
        &mut self,
        key: &str,
        (path, default): (&str, f64),
        convert: impl Fn(f64) -> f64,
    ) -> Result<f64> {
        let Some(Number { value, range, source }) = self.merged(path, default)? else {
            return Ok(rounded(convert(default)));
        };
        self.sources.insert(key.into(), source);
        let [value, a, b] = [value, range[0], range[1]].map(|number| rounded(convert(number)));
        let tunable = Range { min: a.min(b), max: a.max(b) };
        if range[0] < range[1] && tunable.min < tunable.max && tunable.contains(value) {
            self.tunable.insert(key.into(), tunable);
        }
        Ok(value)
    }

    /// An error of the finished car, on the line of the value that it was made from.
    pub fn error_at(&self, fault: &CarError) -> FileError {
        if let Some(Value { place, name, .. }) = self.sources.get(&fault.key) {
            return place.error(format_args!("`{name}` gives an impossible car: {fault}"));
        }
        let section = match fault.key.split('.').next() {
            Some("engine") => "Engine",
            Some("gearbox") => "Gearbox",
            _ => "Car",
        };
        self.place_of(section).error(format_args!("the car is impossible: {fault}"))
    }

    /// `None` means that the `default` holds.
    fn merged(&mut self, path: &str, default: f64) -> Result<Option<Number<'a>>> {
        let Some(number) = self.of_files(path)? else {
            self.defaults.insert(path.into(), default);
            return Ok(None);
        };
        let Some(source) = self.setup.and_then(|setup| setup.value(path)) else {
            return Ok(Some(number));
        };
        let (value, [min, max]) = (source.number()?, number.range);
        let value = if path == REVERSE { value.max(min).min(max) } else { value };
        Ok(Some(Number { value, source, ..number }))
    }

    fn of_files(&mut self, path: &str) -> Result<Option<Number<'a>>> {
        let Some(source) = self.either(path) else { return Ok(None) };
        let own = Number { value: source.number()?, range: source.range()?, source };
        let (Some(base), Some(_)) = self.both(path) else { return Ok(Some(own)) };
        let [min, max] = base.range()?;
        let range = [own.range[0].max(min), own.range[1].min(max)];
        // The upper bound is applied last. So a value without bounds of its own is kept, even if it is
        // below the category's range.
        let value = own.value.max(range[0]).min(range[1]);
        if (value - own.value).abs() > 1e-6 * value.abs() {
            self.warnings.add(source.place.error(format_args!(
                "`{path}` is beyond what the category allows; as in TORCS, it is {}",
                rounded(value / source.factor)
            )));
        }
        Ok(Some(Number { value, range, source }))
    }

    /// The category's value and the car's.
    fn both(&self, path: &str) -> (Option<&'a Value>, Option<&'a Value>) {
        (self.category.and_then(|category| category.value(path)), self.car.value(path))
    }

    fn either(&self, path: &str) -> Option<&'a Value> {
        let (base, own) = self.both(path);
        own.or(base)
    }
}

/// `number` to the seven digits that TORCS keeps, so that 21 degrees are still 21 after conversion to
/// radians and back.
pub fn rounded(number: f64) -> f64 {
    format!("{number:.6e}").parse().unwrap_or(number)
}
