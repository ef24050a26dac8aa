//! Building C and C++, and linking object files.

use super::Job;
use super::symbols::Symbols;
use super::system;
use super::tool::{CC, CXX, Tool, words_of};
use crate::{Error, Language, embedded_sources};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn build(job: &mut Job, sources: &[PathBuf]) -> Result<(), Error> {
    let objects = compile(job, sources, |_, language| {
        let tool = if language == Language::C { CC } else { CXX };
        (tool, native(tool))
    })?;
    link_driver(job, &objects)
}

/// Returns an object file for each source. `choose` gives the compiler and the start of its command.
pub fn compile(
    job: &mut Job,
    sources: &[PathBuf],
    choose: impl Fn(&Job, Language) -> (Tool, Command),
) -> Result<Vec<PathBuf>, Error> {
    embedded_sources::unpack("include", &job.path("include"))?;
    let mut objects = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let (language, dialect, flags) = match Language::of(source) {
            Some(Language::C) => (Language::C, ["-xc", "-std=gnu17"], "CFLAGS"),
            _ => (Language::Cpp, ["-xc++", "-std=gnu++20"], "CXXFLAGS"),
        };
        let object = job.path(&format!("{index}.o"));
        let (tool, command) = choose(job, language);
        let mut compiler = compiling_to(job, command, &object);
        compiler.args(dialect).arg("-Wall").args(words_of(flags));
        // The folder's own race.h comes first.
        if job.request.path.is_dir() {
            compiler.arg("-I").arg(&job.request.path);
        }
        compiler.arg("-I").arg(job.path("include")).arg(source);
        let warnings = tool.run(&mut compiler, source, "does not compile")?;
        job.warn(warnings);
        objects.push(object);
    }
    Ok(objects)
}

/// The start of a command that compiles one source to `object`, for a native library.
pub fn compiler(job: &Job, tool: Tool, object: &Path) -> Command {
    compiling_to(job, native(tool), object)
}

fn native(tool: Tool) -> Command {
    let mut command = tool.command();
    command.args(system::C_LIBRARY_CODE);
    command
}

fn compiling_to(job: &Job, mut command: Command, object: &Path) -> Command {
    // Fused multiplications would make results depend on the processor.
    command.args(["-c", "-g", "-ffp-contract=off"]);
    command.arg(if job.request.debug { "-O0" } else { "-O2" }).arg("-o").arg(object);
    command
}

pub fn link_driver(job: &mut Job, objects: &[PathBuf]) -> Result<(), Error> {
    let tool = if Symbols::of(objects)?.need_cpp() { CXX } else { CC };
    let warnings = link(job, tool, objects, &[])?;
    job.warn(warnings);
    Ok(())
}

/// Links the job's library, and returns the linker's warnings.
pub fn link(
    job: &Job,
    tool: Tool,
    objects: &[PathBuf],
    flags: &[OsString],
) -> Result<String, Error> {
    let mut linker = tool.command();
    system::link_library(&mut linker, &job.path("exports"), job.request.strip)?;
    linker.arg("-o").arg(job.library());
    for folder in &job.library_folders {
        linker.arg("-L").arg(folder).arg("-Xlinker").arg(system::indirect_search_option(folder));
    }
    linker.args(flags).args(objects).args(words_of("LDFLAGS")).args(system::LIBRARIES);
    tool.run(&mut linker, &job.request.path, "does not link")
}
