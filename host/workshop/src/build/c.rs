//! Building C and C++, and linking object files.

use super::Site;
use super::symbols::{ENTRY, Symbols};
use super::tool::{CC, CXX, Tool, words_of};
use crate::{Error, Language, disk, embedded_sources};
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn build(site: &mut Site, sources: &[PathBuf]) -> Result<(), Error> {
    embedded_sources::unpack("include", &site.path("include"))?;
    let mut objects = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let (tool, dialect, flags) = match Language::of(source) {
            Some(Language::C) => (CC, ["-xc", "-std=gnu17"], "CFLAGS"),
            _ => (CXX, ["-xc++", "-std=gnu++20"], "CXXFLAGS"),
        };
        let object = site.path(&format!("{index}.o"));
        let mut compiler = compiler(site, tool, &object);
        compiler.args(dialect).arg("-Wall").args(words_of(flags));
        // The folder's own race.h comes first.
        if site.order.path.is_dir() {
            compiler.arg("-I").arg(&site.order.path);
        }
        compiler.arg("-I").arg(site.path("include")).arg(source);
        let warnings = tool.run(&mut compiler, source, "does not compile")?;
        site.warn(warnings);
        objects.push(object);
    }
    link_driver(site, &objects)
}

/// The start of a command that compiles one source to `object`.
pub fn compiler(site: &Site, tool: Tool, object: &Path) -> Command {
    let mut command = tool.command();
    // Fused multiplications would make results depend on the processor.
    command.args(["-c", "-fPIC", "-g", "-ffp-contract=off"]);
    command.arg(if site.order.debug { "-O0" } else { "-O2" }).arg("-o").arg(object);
    command
}

pub fn link_driver(site: &mut Site, objects: &[PathBuf]) -> Result<(), Error> {
    let tool = if Symbols::of(objects)?.need_cpp() { CXX } else { CC };
    let warnings = link(site, tool, objects, &[])?;
    site.warn(warnings);
    Ok(())
}

/// Links the site's library, and returns the linker's warnings. Only the entry is exported, so no
/// other name can meet one of the host or of another copy.
pub fn link(
    site: &Site,
    tool: Tool,
    objects: &[PathBuf],
    flags: &[String],
) -> Result<String, Error> {
    let exports = site.path("exports");
    disk::write(&exports, format!("{{ global: {ENTRY}; local: *; }};\n"))?;
    let mut linker = tool.command();
    linker
        .args(["-shared", "-Wl,-z,defs", "-Xlinker", "--version-script", "-Xlinker"])
        .arg(exports);
    linker.args(site.order.strip.then_some("-s")).arg("-o").arg(site.library());
    linker.args(flags).args(objects).args(words_of("LDFLAGS")).arg("-lm");
    tool.run(&mut linker, &site.order.path, "does not link")
}
