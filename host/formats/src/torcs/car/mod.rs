//! TORCS's cars, reduced to the single-track model.

mod category;
mod chassis;
mod drive;
mod sheet;

use super::params::Result;
use super::xml::{self, Warnings};
use crate::FileError;
use race_sim::engine_car::EngineCar;
use sheet::Sheet;
use std::path::Path;

/// Reads a TORCS car and merges it over its category. Gives a car that passes [`EngineCar::check`],
/// and warnings.
pub fn read_car(path: &Path) -> Result<(EngineCar, Vec<FileError>)> {
    let mut warnings = Warnings::default();
    let root = xml::read(path, &mut warnings)?;
    if root.child("Car").is_none() {
        return Err(root.place.fault("this is no TORCS car: it has no section `Car`"));
    }
    let category = category::read(&root, &mut warnings)?;
    let mut sheet = Sheet::new(&root, category.as_ref(), &mut warnings);
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let class = root.text("Car/category").map(|class| format!(" of the category {class:.40}"));
    let car = assemble(&mut sheet, name, format!("A TORCS car{}", class.unwrap_or_default()))?;
    car.check().map_err(|fault| sheet.blame(&fault))?;
    Ok((car, warnings.0))
}

fn assemble(sheet: &mut Sheet, name: String, description: String) -> Result<EngineCar> {
    let body = chassis::body(sheet)?;
    let ends = chassis::ends(sheet, body.mass)?;
    let engine = drive::engine(sheet)?;
    Ok(EngineCar {
        name,
        description,
        body,
        front: ends[0].axle(sheet)?,
        rear: ends[1].axle(sheet)?,
        brakes: chassis::brakes(sheet, &ends)?,
        gearbox: drive::gearbox(sheet, &engine)?,
        engine,
        wings: vec![ends[0].wing(sheet, 1)?, ends[1].wing(sheet, 2)?],
        tunable: std::mem::take(&mut sheet.tunable),
    })
}
