//! The stock cars, which are part of the program.

use super::{Loaded, own};
use crate::{FileError, text};
use race_sim::CarSpec;
use std::path::Path;

/// A stock car.
#[derive(Debug)]
pub struct Stock {
    /// Such as "gt".
    pub name: &'static str,
    /// Its file. The point mass has none.
    pub text: Option<&'static str>,
}

/// All of them, with the default first.
pub const ALL: &[Stock] = &[
    Stock { name: "cinder", text: None },
    Stock { name: "gt", text: Some(race_stock_data::cars::GT) },
    Stock { name: "hatch", text: Some(race_stock_data::cars::HATCH) },
    Stock { name: "formula", text: Some(race_stock_data::cars::FORMULA) },
    Stock { name: "prototype", text: Some(race_stock_data::cars::PROTOTYPE) },
];

/// The one of this name, in any letter case and with or without `.toml`.
pub fn find(name: &str) -> Option<&'static Stock> {
    let name = name.to_lowercase();
    ALL.iter().find(|stock| stock.name == name.strip_suffix(".toml").unwrap_or(&name))
}

impl Stock {
    /// Loads it, whatever files are in the current folder.
    pub fn load(&self) -> Result<Loaded, FileError> {
        let Some(file) = self.text else {
            return Ok(Loaded {
                name: self.name.into(),
                car: CarSpec::PointMass,
                warnings: vec![],
                torcs_file: None,
            });
        };
        // A checkout may have changed the line ends.
        let path = Path::new(self.name).with_extension("toml");
        Ok(Loaded::new(self.name, own::read(&path, &text::decode(file.as_bytes()))?))
    }
}
