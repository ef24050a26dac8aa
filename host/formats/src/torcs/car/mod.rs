//! TORCS's cars: reduced to two axles, and with the rest kept for four wheels.

mod category;
mod chassis;
mod drive;
mod four_wheel;
mod merged;
mod setup;

use super::params::{Result, Section};
use super::xml::{self, Warnings};
use crate::FileError;
use crate::car::setup::Private;
use merged::MergedValues;
use race_sim::engine_car::EngineCar;
use std::collections::BTreeMap;
use std::path::Path;

/// Reads a TORCS car and merges it over its category. Gives a car that passes [`EngineCar::check`],
/// and warnings.
pub fn read_car(path: &Path) -> Result<(EngineCar, Vec<FileError>)> {
    let mut warnings = Warnings::default();
    let (root, category) = read_files(path, &mut warnings)?;
    let mut values = MergedValues::new(&root, category.as_ref(), &mut warnings);
    let mut car = assemble(&mut values, path, &root)?;
    // A fault in these parts must not keep the car from racing on two axles.
    match four_wheel::parts(&mut values, &car) {
        Ok(parts) => car.torcs = Some(parts.into()),
        Err(fault) => {
            let cause = format!("{}; on four wheels the car gets our usual chassis", fault.cause);
            warnings.add(FileError { cause, ..fault });
        }
    }
    Ok((car, warnings.0))
}

/// Reads a TORCS car with a robot's setup merged over it. Gives the car, and the robot's own values.
pub(crate) fn read_car_with_setup(
    path: &Path,
    setup_path: &Path,
) -> Result<(EngineCar, BTreeMap<String, Private>)> {
    // The car's warnings were given when it was loaded. What would only be a warning in a car, such
    // as an unknown unit, is refused in a setup.
    let (mut known, mut doubts) = (Warnings::default(), Warnings::default());
    let (root, category) = read_files(path, &mut known)?;
    let setup = xml::read(setup_path, &mut doubts)?;
    if let Some(doubt) = doubts.0.into_iter().next() {
        let cause = doubt.cause.split(';').next().unwrap_or_default().into();
        return Err(FileError { cause, ..doubt });
    }
    let mut values = MergedValues::new(&root, category.as_ref(), &mut known);
    let whole = |values: &mut MergedValues| {
        let car = assemble(values, path, &root)?;
        Result::Ok(EngineCar { torcs: Some(four_wheel::parts(values, &car)?.into()), ..car })
    };
    // This first pass finds out which values are read, and what their defaults are.
    whole(&mut values)?;
    let private = setup::check(&setup, &mut values)?;
    values.setup = Some(&setup);
    Ok((whole(&mut values)?, private))
}

/// The car's file, and that of its category if it can be found.
fn read_files(path: &Path, warnings: &mut Warnings) -> Result<(Section, Option<Section>)> {
    let root = xml::read(path, warnings)?;
    if root.child("Car").is_none() {
        return Err(root.place.error("this is no TORCS car: it has no section `Car`"));
    }
    let category = category::read(&root, warnings)?;
    Ok((root, category))
}

/// The car on two axles, checked. Its file is at `path`, and holds `root`.
fn assemble(values: &mut MergedValues, path: &Path, root: &Section) -> Result<EngineCar> {
    let class = root.text("Car/category").map(|class| format!(" of the category {class:.40}"));
    let body = chassis::body(values)?;
    let ends = chassis::ends(values, body.mass)?;
    let engine = drive::engine(values)?;
    let car = EngineCar {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        description: format!("A TORCS car{}", class.unwrap_or_default()),
        body,
        front: ends[0].axle(values)?,
        rear: ends[1].axle(values)?,
        brakes: chassis::brakes(values)?,
        gearbox: drive::gearbox(values, &engine)?,
        engine,
        wings: vec![ends[0].wing(values, 1)?, ends[1].wing(values, 2)?],
        tunable: std::mem::take(&mut values.tunable),
        torcs: None,
        chassis: Default::default(),
    };
    car.check().map_err(|fault| values.error_at(&fault))?;
    Ok(car)
}
