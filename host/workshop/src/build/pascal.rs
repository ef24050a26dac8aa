//! Building Pascal with Free Pascal.

use super::Job;
use super::system;
use super::tool::FPC;
use crate::{Error, embedded_sources};
use std::ffi::OsString;
use std::path::Path;

pub fn build(job: &mut Job, source: &Path) -> Result<(), Error> {
    // A unit beside the source is found before this one.
    let units = job.path("units");
    embedded_sources::unpack("pascal", &units)?;
    let with_path =
        |option: &str, path: &Path| OsString::from_iter([option.as_ref(), path.as_os_str()]);
    let mut fpc = FPC.command();
    // No banner, only errors and warnings, and compile every unit again.
    fpc.args(["-l-", "-v0ew", "-B", if job.request.debug { "-O-" } else { "-O2" }]);
    fpc.args(system::PASCAL_LIBRARY_CODE);
    fpc.args(if job.request.strip { ["-g-", "-Xs"] } else { ["-gw", "-Xs-"] });
    fpc.args([with_path("-Fu", &units), with_path("-FU", &units)]);
    fpc.args(job.library_folders.iter().map(|folder| with_path("-Fl", folder)));
    fpc.arg(with_path("-o", &job.library())).arg(source);
    let warnings = FPC.run(&mut fpc, source, "does not compile")?;
    job.warn(warnings);
    Ok(())
}
