//! Where a build writes its driver, and what it may write over.

use super::symbols::{self, ENTRY};
use super::{BuildRequest, wasm};
use crate::language::is_code;
use crate::{Error, disk};
use race_formats::file::{self, Inputs, Kind, Output};
use race_plugins::{MODULE_SUFFIX, System};
use std::path::{Path, PathBuf};

const DRIVER: Kind = Kind { name: "a driver", matches: is_driver };

/// The path of the driver that is called `name`.
pub fn path(request: &BuildRequest, name: &str) -> Result<PathBuf, Error> {
    let suffix = request.suffix();
    let file = format!("{name}.{suffix}");
    let Some(given) = request.output.as_deref() else { return Ok(Path::new("drivers").join(file)) };
    if given.is_dir() || given.to_string_lossy().ends_with(std::path::is_separator) {
        return Ok(given.join(file));
    }
    let extension = disk::extension(given);
    let is_reserved = ["data", System::HERE.suffix(), MODULE_SUFFIX].contains(&&*extension);
    if is_code(given) || (is_reserved && extension != suffix) {
        let advice = if extension == MODULE_SUFFIX { ", or add --wasm" } else { "" };
        let remedy = format!("name it `.{suffix}`, not `{}`{advice}", given.display());
        return Err(Error::Usage(format!("the output is a {}: {remedy}", request.noun())));
    }
    Ok(given.into())
}

/// Applies the rule for output files.
pub fn check(path: &Path, inputs: &Inputs, force: bool) -> Result<(), Error> {
    Ok(file::check_outputs([Output::whole(path, DRIVER)], inputs, force)?)
}

fn is_driver(start: &[u8]) -> bool {
    // Of a large library only the start is given, which has the names that it exports.
    let is_cut_short =
        start.len() as u64 == file::MAX_TEXT_BYTES && System::of_contents(start).is_some();
    let names_entry = || start.windows(ENTRY.len()).any(|bytes| bytes == ENTRY.as_bytes());
    symbols::exports_entry(start) || wasm::exports_entry(start) || (is_cut_short && names_entry())
}
