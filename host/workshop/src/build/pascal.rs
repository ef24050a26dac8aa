//! Building Pascal with Free Pascal.

use super::Job;
use super::compiler::joined;
use super::tool::FPC;
use crate::{Error, embedded_sources};
use race_plugins::System;
use std::path::Path;

pub fn build(job: &mut Job, source: &Path) -> Result<(), Error> {
    // A unit beside the source is found before this one.
    let units = job.path("units");
    embedded_sources::unpack("pascal", &units)?;
    let mut fpc = FPC.command();
    // No banner, only errors and warnings, and compile every unit again.
    fpc.args(["-l-", "-v0ew", "-B", if job.request.debug { "-O-" } else { "-O2" }]);
    fpc.args(match System::HERE {
        System::Linux | System::MacOs => &["-Cg"][..],
        // The usual installation builds for 32 bits unless it is told otherwise.
        System::Windows => &["-Px86_64", "-Twin64"],
    });
    fpc.args(if job.request.strip { ["-g-", "-Xs"] } else { ["-gw", "-Xs-"] });
    fpc.args([joined("-Fu", &units), joined("-FU", &units)]);
    fpc.args(job.library_folders.iter().map(|folder| joined("-Fl", folder)));
    fpc.arg(joined("-o", &job.library())).arg(source);
    let warnings = FPC.run(&mut fpc, source, "does not compile")?;
    job.warn(warnings);
    Ok(())
}
