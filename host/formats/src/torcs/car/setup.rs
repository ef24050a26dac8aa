//! The setup files of TORCS's robots. TORCS moves a value that is out of range, or even lets it
//! through; here it is refused, as in any setup.

use super::merged::{MergedValues, REVERSE, rounded};
use crate::car::setup::{MAX_PRIVATE, Private};
use crate::text::suggestion;
use crate::torcs::params::{Result, Section, Value};
use std::collections::BTreeMap;

/// Checks every value of a setup against the `car`, which has been assembled. Gives those that are
/// not the car's but the robot's own, by their paths.
pub fn check(setup: &Section, car: &mut MergedValues) -> Result<BTreeMap<String, Private>> {
    if let Some(robots) = setup.child("Robots") {
        let cause = "this lists a robot's drivers; their setups are in the folders beside it";
        return Err(robots.place.error(cause));
    }
    let ((sections, names), mut private) = (car.names(), BTreeMap::new());
    for (path, value) in setup.all_values() {
        let section = path.split('/').next().unwrap_or_default();
        let hint = match (sections.contains(section), names.contains(&value.name)) {
            (true, true) if value.is_number => {
                check_number(&path, value, car)?;
                continue;
            }
            (true, true) => {
                check_text(&path, value, car)?;
                continue;
            }
            // One half of the path is the car's, so the other may be misspelt.
            (true, false) => suggestion(&value.name, &names),
            (false, true) => suggestion(section, &sections),
            (false, false) => String::new(),
        };
        if !hint.is_empty() || path.contains('\0') || value.text.contains('\0') {
            return Err(value.place.error(format_args!("the car has no `{path:.80}`{hint}")));
        }
        private.insert(path, private_value(value)?);
        if private.len() > MAX_PRIVATE {
            return Err(value.place.error(format_args!("has over {MAX_PRIVATE} private values")));
        }
    }
    Ok(private)
}

fn check_number(path: &str, value: &Value, car: &mut MergedValues) -> Result<()> {
    // A value that is in neither file and is never read has no effect.
    let Some((own, [min, max])) = car.allowed_numbers(path)? else { return Ok(()) };
    // TORCS keeps single precision, and the files may use different units.
    let number = value.number()?;
    let is_near = |other: f64| (number - other).abs() <= 1e-6 * other.abs();
    if path == REVERSE || (min..=max).contains(&number) || [own, min, max].into_iter().any(is_near)
    {
        return Ok(());
    }
    let [number, own, min, max] = [number, own, min, max].map(|it| rounded(it / value.factor));
    let allowed = if min < max { format!("{min} to {max}") } else { format!("only {own}") };
    Err(value.place.error(format_args!("`{path}` is {number}, but the car allows {allowed}")))
}

fn check_text(path: &str, value: &Value, car: &mut MergedValues) -> Result<()> {
    let allowed = car.allowed_texts(path);
    if allowed.contains(&value.text.as_str()) {
        return Ok(());
    }
    let cause = match allowed.join("`, `") {
        none if none.is_empty() => format!("the car has no `attstr` named `{path:.80}`"),
        list => format!("`{path}` is `{:.40}`, but the car allows `{list:.200}`", value.text),
    };
    Err(value.place.error(cause))
}

fn private_value(value: &Value) -> Result<Private> {
    match value.is_number {
        true => value.number().map(Private::Number),
        false => Ok(Private::Text(value.text.clone())),
    }
}
