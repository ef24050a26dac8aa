//! Finding the car that a name stands for.

use super::stock::{self, Stock};
use crate::file::{children, existing, folder_of};
use crate::torcs::installed;
use crate::{FileError, text};
use std::fs;
use std::path::{Path, PathBuf};

/// The folder of the user's own cars.
const LOCAL: &str = "cars";

pub(super) enum Found {
    File(PathBuf),
    Stock(&'static Stock),
}

pub(super) fn find(name: &Path) -> Result<Found, FileError> {
    let word = name.to_string_lossy();
    let places = [name.into(), format!("{word}.toml").into()];
    let places = places.iter().cloned().chain(places.iter().map(|it| Path::new(LOCAL).join(it)));
    if let Some(file) = places.filter_map(|place| car_file(&existing(&place)?)).next() {
        return Ok(Found::File(file));
    }
    if let Some(stock) = stock::find(&word) {
        return Ok(Found::Stock(stock));
    }
    if let Some(file) = installed::find(installed::cars(), name) {
        return Ok(Found::File(file));
    }
    if name.is_dir() {
        let cause = "holds no car: neither Racer's `car.ini` nor a TORCS XML file named after it";
        return Err(FileError::new(name, cause));
    }
    let local = local_files().into_iter().chain(installed::cars()).map(|file| short_name(&file));
    let hint = text::suggestion(&word, stock::ALL.iter().map(|it| it.name.into()).chain(local));
    let lists = || format!("; `race cars` lists them{}", installed::advice());
    let hint = if hint.is_empty() { lists() } else { hint };
    Err(FileError::new(name, format_args!("no such car{hint}")))
}

/// Whether a name stands for a car, be it sound or not.
pub fn is_known(name: &Path) -> bool {
    find(name).is_ok()
}

/// The cars in `./cars`, in order of name.
pub fn local_files() -> Vec<PathBuf> {
    let is_car = |file: &PathBuf| {
        let extension = file.extension().unwrap_or_default();
        ["toml", "ini", "xml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    children(Path::new(LOCAL)).iter().filter_map(|entry| car_file(entry)).filter(is_car).collect()
}

/// The name of a car's file without its extension, or that of the folder of a `car.ini`.
pub(super) fn short_name(file: &Path) -> String {
    let is_racer = file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("car.ini"));
    let whole = fs::canonicalize(folder_of(file)).unwrap_or_default();
    let name = whole.file_name().filter(|_| is_racer).or(file.file_stem());
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// `path` if it is no folder, or else the car's file in it.
fn car_file(path: &Path) -> Option<PathBuf> {
    if !path.is_dir() {
        return Some(path.into());
    }
    let xml = format!("{}.xml", fs::canonicalize(path).ok()?.file_name()?.to_string_lossy());
    existing(&path.join("car.ini")).or_else(|| existing(&path.join(xml)))
}
