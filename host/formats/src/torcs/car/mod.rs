//! TORCS's cars: reduced to two axles, and with the rest kept for four wheels.

mod category;
mod chassis;
mod drive;
mod four_wheel;
mod merged;

use super::params::Result;
use super::xml::{self, Warnings};
use crate::FileError;
use merged::MergedValues;
use race_sim::engine_car::EngineCar;
use std::path::Path;

/// Reads a TORCS car and merges it over its category. Gives a car that passes [`EngineCar::check`],
/// and warnings.
pub fn read_car(path: &Path) -> Result<(EngineCar, Vec<FileError>)> {
    let mut warnings = Warnings::default();
    let root = xml::read(path, &mut warnings)?;
    if root.child("Car").is_none() {
        return Err(root.place.error("this is no TORCS car: it has no section `Car`"));
    }
    let category = category::read(&root, &mut warnings)?;
    let mut values = MergedValues::new(&root, category.as_ref(), &mut warnings);
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let class = root.text("Car/category").map(|class| format!(" of the category {class:.40}"));
    let mut car = assemble(&mut values, name, format!("A TORCS car{}", class.unwrap_or_default()))?;
    car.check().map_err(|fault| values.error_at(&fault))?;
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

fn assemble(values: &mut MergedValues, name: String, description: String) -> Result<EngineCar> {
    let body = chassis::body(values)?;
    let ends = chassis::ends(values, body.mass)?;
    let engine = drive::engine(values)?;
    Ok(EngineCar {
        name,
        description,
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
    })
}
