//! Finding the category that a car belongs to.

use crate::torcs::installed;
use crate::torcs::params::{Result, Section};
use crate::torcs::xml::{self, Warnings};
use std::path::{Path, PathBuf};

/// The category that `car` names, if it can be found. The name selects a file in one of a few fixed
/// folders, and cannot be a path.
pub fn read(car: &Section, warnings: &mut Warnings) -> Result<Option<Section>> {
    let Some(value) = car.value("Car/category") else { return Ok(None) };
    let name = &value.text;
    if !name.chars().all(|letter| letter.is_alphanumeric() || "-_+. ".contains(letter)) {
        return Err(value.place.error(format_args!(
            "the category `{name:.40}` must be a plain name, such as `trb1`, and not a path"
        )));
    }
    let mut files = folders(&value.place.path).map(|folder| folder.join(format!("{name}.xml")));
    let Some(file) = files.find(|file| file.is_file()) else {
        warnings.add(value.place.error(format_args!(
            "the category `{name:.40}` was not found, so defaults stand in for what the car leaves \
             out; copy its file into a folder `categories` beside the car"
        )));
        return Ok(None);
    };
    xml::read(&file, warnings).map(Some)
}

/// Beside the car, in the installation that it is part of, and in the machine's.
fn folders(car: &Path) -> impl Iterator<Item = PathBuf> {
    let own = car.parent().unwrap_or(Path::new(""));
    let near = ["categories", "../../categories"].map(|folder| own.join(folder));
    near.into_iter().chain(installed::folders().into_iter().map(|data| data.join("categories")))
}
