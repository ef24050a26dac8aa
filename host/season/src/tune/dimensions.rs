//! Which numbers a search may change, and how far.

use super::Tuning;
use crate::Error;
use race_formats::text::suggestion;
use race_plugins::{Entry, ParameterKind};
use race_sim::engine_car::Range;

/// A parameter of the driver, or a value of its car.
pub(super) struct Dimension {
    pub name: String,
    range: Range,
    /// The value before the search.
    start: f64,
    is_of_car: bool,
}

impl Dimension {
    /// Where the search starts, from 0 at the least value to 1 at the greatest.
    pub fn starting_share(&self) -> f64 {
        (self.start - self.range.min) / (self.range.max - self.range.min)
    }

    /// The value at such a share, short enough to type.
    pub fn value_at(&self, share: f64) -> f64 {
        let Range { min, max } = self.range;
        let decimals = (3.0 - (max - min).log10().floor()).max(0.0) as usize;
        let rounded = format!("{:.decimals$}", min + (max - min) * share).parse().unwrap_or(min);
        f64::clamp(rounded, min, max)
    }

    /// The value that a driver races with.
    pub fn value_in(&self, driver: &Entry) -> f64 {
        let of_car = driver.car_values().get(&self.name).copied();
        of_car.or(driver.number(&self.name)).unwrap_or(self.start)
    }

    /// Whether `name` is its own, or that of a part of the car which holds it.
    fn is_named_by(&self, name: &str) -> bool {
        self.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

impl Tuning {
    /// What is to be searched; never nothing.
    pub(super) fn dimensions(&self) -> Result<Vec<Dimension>, Error> {
        let mut known: Vec<_> = self.of_driver().chain(self.of_car()?).collect();
        known.retain(|Dimension { range, .. }| {
            range.min < range.max && (range.max - range.min).is_finite()
        });
        let (driver, has_car_values) = (self.driver.name(), known.iter().any(|it| it.is_of_car));
        let is_unknown = |name: &&String| !known.iter().any(|it| it.is_named_by(name));
        if let Some(name) = self.only.iter().find(is_unknown) {
            let hint = suggestion(name, known.iter().map(|it| &it.name));
            return Err(Error::Request(format!("`{driver}` has no number `{name}` to tune{hint}")));
        }
        if self.whole_car && !has_car_values {
            let car = &self.conditions.car.name;
            let cause = format!("nothing in the car `{car}` is tunable; choose another with --car");
            return Err(Error::Request(cause));
        }
        known.retain(|it| self.searches(it));
        if known.is_empty() {
            let hint = if has_car_values { "; --car-values searches its car's" } else { "" };
            return Err(Error::Request(format!(
                "`{driver}` declares no number with a range, so there is nothing to tune{hint}"
            )));
        }
        Ok(known)
    }

    fn searches(&self, dimension: &Dimension) -> bool {
        let is_wanted = match self.only.is_empty() {
            true => !dimension.is_of_car || self.driver.car_values().contains_key(&dimension.name),
            false => self.only.iter().any(|name| dimension.is_named_by(name)),
        };
        is_wanted || (self.whole_car && dimension.is_of_car)
    }

    fn of_driver(&self) -> impl Iterator<Item = Dimension> {
        self.driver.info().parameters.iter().filter_map(|parameter| {
            let ParameterKind::Number { min, max, .. } = parameter.kind else { return None };
            let (name, start) = (parameter.name.clone(), self.driver.number(&parameter.name)?);
            Some(Dimension { name, range: Range { min, max }, start, is_of_car: false })
        })
    }

    /// The car's values start as the driver's setups have them on the first track.
    fn of_car(&self) -> Result<Vec<Dimension>, Error> {
        let car = self.conditions.grid(0, [&self.driver], 0)?.spec.entrants.swap_remove(0).car;
        let dimension = |(name, start, range)| Dimension { name, range, start, is_of_car: true };
        Ok(race_formats::car::setup::tunable_values(&car).into_iter().map(dimension).collect())
    }
}
