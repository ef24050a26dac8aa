//! Building Pascal with Free Pascal.

use super::Site;
use super::tool::FPC;
use crate::{Error, embedded_sources};
use std::ffi::OsString;
use std::path::Path;

pub fn build(site: &mut Site, source: &Path) -> Result<(), Error> {
    // A unit beside the source is found before this one.
    let units = site.path("units");
    embedded_sources::unpack("pascal", &units)?;
    let with_path =
        |option: &str, path: &Path| OsString::from_iter([option.as_ref(), path.as_os_str()]);
    let mut fpc = FPC.command();
    // No banner, only errors and warnings, position-independent code, and every unit afresh.
    fpc.args(["-l-", "-v0ew", "-Cg", "-B", if site.order.debug { "-O-" } else { "-O2" }]);
    fpc.args(if site.order.strip { ["-g-", "-Xs"] } else { ["-gw", "-Xs-"] });
    fpc.args([with_path("-Fu", &units), with_path("-FU", &units)]);
    fpc.arg(with_path("-o", &site.library())).arg(source);
    let warnings = FPC.run(&mut fpc, source, "does not compile")?;
    site.warn(warnings);
    Ok(())
}
