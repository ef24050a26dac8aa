//! Car files, the stock cars and setups.
//!
//! [`load`] finds a car by name and hands it to the reader of its format: our own TOML, Racer's
//! `car.ini` or TORCS's XML.

mod document;
mod lookup;
pub mod own;
pub mod racer;
pub mod setup;
pub mod stock;
#[cfg(test)]
mod tests;

pub use lookup::{is_known, local_files};

use crate::{FileError, file};
use lookup::Found;
use race_sim::CarSpec;
use race_sim::engine_car::EngineCar;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A car, and its reader's warnings.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// Its short name, after which its setup files are named: that of the stock car, the file or Racer's folder.
    pub name: String,
    /// The car.
    pub car: CarSpec,
    /// What was doubtful or had to be changed. Show these to the user.
    pub warnings: Vec<FileError>,
    /// The file of a TORCS car, which holds the ranges for the setups of TORCS's robots.
    pub torcs_file: Option<PathBuf>,
}

/// An engine car that has passed its check, and its reader's warnings.
type Reading = Result<(EngineCar, Vec<FileError>), FileError>;

impl Loaded {
    fn new(name: &str, (car, warnings): (EngineCar, Vec<FileError>)) -> Loaded {
        Loaded {
            name: name.into(),
            car: CarSpec::Engine(Arc::new(car)),
            warnings,
            torcs_file: None,
        }
    }

    /// The engine car, if this is one. `None` does not say which other model it is: match on `car`.
    pub fn engine_car(&self) -> Option<&Arc<EngineCar>> {
        match &self.car {
            CarSpec::Engine(car) | CarSpec::FourWheel(car) => Some(car),
            CarSpec::PointMass => None,
        }
    }
}

/// Loads a car. The name is looked for as a file or a car's folder, then in `./cars`, then among the
/// stock cars and then TORCS's, in any letter case and with or without `.toml`.
pub fn load(name_or_path: impl AsRef<Path>) -> Result<Loaded, FileError> {
    let path = match lookup::find(name_or_path.as_ref())? {
        Found::File(path) => path,
        Found::Stock(stock) => return stock.load(),
    };
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let reading = match extension.to_str() {
        Some("ini") => racer::read(&path),
        Some("xml") => crate::torcs::read_car(&path),
        _ => own::read(&path, &file::read_settings(&path)?),
    };
    let loaded = Loaded::new(&lookup::short_name(&path), reading?);
    // Python may change its working folder between loading a car and racing it.
    let whole_path = std::path::absolute(&path).unwrap_or(path);
    Ok(Loaded { torcs_file: (extension == "xml").then_some(whole_path), ..loaded })
}
