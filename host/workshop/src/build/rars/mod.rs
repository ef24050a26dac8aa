//! Building a robot that was written for RARS, against our own headers and adapter.

mod compile;
mod data_files;
mod entry;
mod identity;
mod linking;
mod scan;
mod source;

pub use scan::Scan;
pub use source::{Robot, recognise};

use super::compiler::Compiler;
use super::symbols::{ENTRY, Symbols};
use super::{Job, c};
use crate::{Error, disk, embedded_sources};
use entry::EntryPoint;
use identity::Identity;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Globals whose names robots also use for their own, so the adapter defines them only for a robot
/// that lacks them.
const OPTIONAL_GLOBALS: [&str; 6] =
    ["NSEG", "width", "pcar", "lap_count", "plap_count", "global_side_vision"];

/// Whether object files hold a RARS robot, and not a driver for our own interface.
pub fn holds_robot(objects: &[PathBuf]) -> Result<bool, Error> {
    let symbols = Symbols::of(objects)?;
    Ok(!symbols.defined.contains(ENTRY) && !entry::all(&symbols.functions).is_empty())
}

pub fn build(job: &mut Job, robot: &Robot) -> Result<(), Error> {
    unpack(job)?;
    let objects = compile::compile(job, robot)?;
    adapt(job, &objects, &Symbols::of(&objects)?, &robot.sources[0].path, &robot.texts())
}

/// Links a robot that was compiled against our headers.
pub fn link_objects(job: &mut Job, objects: &[PathBuf]) -> Result<(), Error> {
    unpack(job)?;
    let symbols = Symbols::of(objects)?;
    adapt(job, objects, &symbols, &objects[0], &symbols.texts)
}

fn unpack(job: &Job) -> Result<(), Error> {
    embedded_sources::unpack("rars", &job.path("rars"))?;
    Ok(embedded_sources::unpack("include", &job.path("rars/adapter"))?)
}

/// Makes the library of a robot's objects. Its data files are beside `source`, and named in `texts`.
fn adapt(
    job: &mut Job,
    objects: &[PathBuf],
    symbols: &Symbols,
    source: &Path,
    texts: &BTreeSet<String>,
) -> Result<(), Error> {
    let entry = entry::choose(&symbols.functions, job.request)?;
    if data_files::opens_files(symbols) {
        data_files::gather(source, texts, &job.data())?;
    }
    let adapter = compile_adapter(job, &entry, symbols)?;
    link(job, objects, &adapter, &Identity::default())?;
    let mut identity = Identity::ask(job)?.unwrap_or_else(|cause| {
        job.warn(format!("the robot could not be asked its name: {cause}"));
        Identity::default()
    });
    identity.complete(entry.robot_name());
    link(job, objects, &adapter, &identity)?;
    job.rars_entry = Some(entry.function);
    Ok(())
}

fn compile_adapter(job: &Job, entry: &EntryPoint, symbols: &Symbols) -> Result<PathBuf, Error> {
    // One unit compiles several times as fast as its parts.
    let parts = embedded_sources::under("rars/adapter").filter(|(name, _)| name.ends_with(".cpp"));
    let (unit, object) = (job.path("rars/adapter/all.cpp"), job.path("adapter.o"));
    disk::write(
        &unit,
        parts.map(|(name, _)| format!("#include \"{name}\"\n")).collect::<String>(),
    )?;
    let cxx = Compiler::for_robots()?;
    let mut compiler = cxx.compiling(&object, job.request.debug);
    // Always optimised, so that it makes no calls between clearing the stack and calling the robot.
    compiler.args(["-std=gnu++98", "-g0", "-O2"]).args(linking::CODE_OPTIONS);
    let style = if entry.is_factory { "FACTORY" } else { "FUNCTION" };
    compiler.arg(format!("-DRARS_{style}=\"{}\"", entry.symbol));
    let needed = OPTIONAL_GLOBALS.iter().filter(|name| symbols.undefined.contains(**name));
    compiler.args(needed.map(|name| format!("-DRARS_LENDS_{name}")));
    compiler.arg("-I").arg(job.path("rars/include")).arg(&unit);
    cxx.tool.run(&mut compiler, Path::new("the adapter for RARS robots"), "does not compile")?;
    Ok(object)
}

fn link(job: &Job, objects: &[PathBuf], adapter: &Path, identity: &Identity) -> Result<(), Error> {
    let (source, object) = (job.path("identity.cpp"), job.path("identity.o"));
    disk::write(&source, identity.source())?;
    let cxx = Compiler::for_robots()?;
    let mut compiler = cxx.compiling(&object, job.request.debug);
    cxx.tool.run(compiler.arg("-g0").arg(&source), &source, "does not compile")?;
    let (robot, options) = linking::prepare(job, objects, adapter)?;
    // The robot comes first, so that even an inline function of its own replaces the adapter's.
    c::link(job, cxx, &[robot, vec![adapter.into(), object]].concat(), &options).map(drop)
}
