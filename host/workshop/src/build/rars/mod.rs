//! Building a robot that was written for RARS, against our own headers and adapter.

mod companions;
mod compile;
mod entry;
mod identity;
mod scan;
mod source;

pub use scan::Scan;
pub use source::{Robot, recognise};

use super::symbols::{ENTRY, Symbols};
use super::tool::CXX;
use super::{Site, c};
use crate::{Error, disk, embedded_sources};
use entry::EntryPoint;
use identity::Identity;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Globals that no header declares, so the adapter defines them only for a robot that lacks them.
const LENT_GLOBALS: [&str; 3] = ["NSEG", "width", "pcar"];

/// Whether object files hold a robot, and not a driver of today.
pub fn holds_robot(objects: &[PathBuf]) -> Result<bool, Error> {
    let symbols = Symbols::of(objects)?;
    Ok(!symbols.functions.contains(ENTRY) && !entry::all(&symbols.functions).is_empty())
}

pub fn build(site: &mut Site, robot: &Robot) -> Result<(), Error> {
    unpack(site)?;
    let objects = compile::compile(site, robot)?;
    adapt(site, &objects, &Symbols::of(&objects)?, &robot.sources[0].path, &robot.texts())
}

/// Links a robot that was compiled against our headers.
pub fn link_objects(site: &mut Site, objects: &[PathBuf]) -> Result<(), Error> {
    unpack(site)?;
    let symbols = Symbols::of(objects)?;
    adapt(site, objects, &symbols, &objects[0], &symbols.texts)
}

fn unpack(site: &Site) -> Result<(), Error> {
    embedded_sources::unpack("rars", &site.path("rars"))?;
    Ok(embedded_sources::unpack("include", &site.path("rars/adapter"))?)
}

/// Makes the library of a robot's objects. Its data files are beside `source`, and named in `texts`.
fn adapt(
    site: &mut Site,
    objects: &[PathBuf],
    symbols: &Symbols,
    source: &Path,
    texts: &BTreeSet<String>,
) -> Result<(), Error> {
    let entry = entry::choose(&symbols.functions, site.order)?;
    if companions::opens_files(symbols) {
        companions::gather(source, texts, &site.data())?;
    }
    let objects = [&[compile_adapter(site, &entry, symbols)?], objects].concat();
    link(site, &objects, &Identity::default())?;
    let mut identity = Identity::ask(site).unwrap_or_else(|cause| {
        let remedy = "if it lacks a data file, put that beside the source and build again";
        site.warn(format!("the robot could not be asked its name: {cause}; {remedy}"));
        Identity::default()
    });
    identity.complete(entry.robot_name());
    link(site, &objects, &identity)?;
    site.rars_entry = Some(entry.function);
    Ok(())
}

fn compile_adapter(site: &Site, entry: &EntryPoint, symbols: &Symbols) -> Result<PathBuf, Error> {
    // One unit compiles several times as fast as its parts.
    let parts = embedded_sources::under("rars/adapter").filter(|(name, _)| name.ends_with(".cpp"));
    let (unit, object) = (site.path("rars/adapter/all.cpp"), site.path("adapter.o"));
    disk::write(
        &unit,
        parts.map(|(name, _)| format!("#include \"{name}\"\n")).collect::<String>(),
    )?;
    let mut compiler = c::compiler(site, CXX, &object);
    compiler.args(["-std=gnu++98", "-g0", "-fvisibility=hidden", "-U_FORTIFY_SOURCE"]);
    let style = if entry.is_factory { "FACTORY" } else { "FUNCTION" };
    compiler.arg(format!("-DRARS_{style}=\"{}\"", entry.symbol));
    let lent = LENT_GLOBALS.iter().filter(|name| symbols.undefined.contains(**name));
    compiler.args(lent.map(|name| format!("-DRARS_LENDS_{name}")));
    compiler.arg("-I").arg(site.path("rars/include")).arg(&unit);
    CXX.run(&mut compiler, Path::new("the adapter for RARS robots"), "does not compile")?;
    Ok(object)
}

fn link(site: &Site, objects: &[PathBuf], identity: &Identity) -> Result<(), Error> {
    let (source, object) = (site.path("identity.cpp"), site.path("identity.o"));
    disk::write(&source, identity.source())?;
    CXX.run(c::compiler(site, CXX, &object).arg("-g0").arg(&source), &source, "does not compile")?;
    let adapter = Symbols::of(&objects[..1])?;
    let wrapped = adapter.functions.iter().filter_map(|name| name.strip_prefix("__wrap_"));
    let flags: Vec<_> = wrapped.map(|name| format!("-Wl,--wrap={name}")).collect();
    c::link(site, CXX, &[objects, &[object]].concat(), &flags).map(drop)
}
