//! Building C and C++, and linking object files.

use super::compiler::{Compiler, Family, Linking};
use super::symbols::{ENTRY, Symbols};
use super::tool::{Tool, words_of};
use super::{Job, no_entry};
use crate::{Error, Language, embedded_sources};
use race_formats::file::TempFolder;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn build(job: &mut Job, sources: &[PathBuf]) -> Result<(), Error> {
    let objects = compile(job, sources, |job, language, object| {
        let compiler = Compiler::of(language);
        (compiler.tool, compiler.family, compiler.compiling(object, job.request.debug))
    })?;
    link_driver(job, &objects)
}

/// Returns an object file for each source. `choose` gives the compiler, and the start of its command
/// for an object file.
pub fn compile(
    job: &mut Job,
    sources: &[PathBuf],
    choose: impl Fn(&Job, Language, &Path) -> (Tool, Family, Command),
) -> Result<Vec<PathBuf>, Error> {
    embedded_sources::unpack("include", &job.path("include"))?;
    let mut objects = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let (language, flags) = match Language::of(source) {
            Some(Language::C) => (Language::C, "CFLAGS"),
            _ => (Language::Cpp, "CXXFLAGS"),
        };
        let object = job.path(&format!("{index}.o"));
        let (tool, family, mut compiler) = choose(job, language, &object);
        compiler.args(Compiler::dialect(family, language)).args(words_of(flags));
        // The folder's own race.h comes first.
        if job.request.path.is_dir() {
            compiler.arg("-I").arg(&job.request.path);
        }
        compiler.arg("-I").arg(job.path("include")).arg(source);
        let messages = tool.run(&mut compiler, source, "does not compile")?;
        job.warn_of(family, &messages);
        objects.push(object);
    }
    Ok(objects)
}

pub fn link_driver(job: &mut Job, objects: &[PathBuf]) -> Result<(), Error> {
    let symbols = Symbols::of(objects)?;
    if !symbols.defined.contains(ENTRY) {
        return Err(no_entry(job.request));
    }
    let compiler = Compiler::of(if symbols.need_cpp() { Language::Cpp } else { Language::C });
    let messages = link(job, compiler, objects, &[])?;
    job.warn_of(compiler.family, &messages);
    Ok(())
}

/// Links the job's library, and returns the linker's messages.
pub fn link(
    job: &Job,
    compiler: Compiler,
    objects: &[PathBuf],
    options: &[OsString],
) -> Result<String, Error> {
    let linking = Linking { strip: job.request.strip, folders: &job.library_folders, options };
    let mut linker = compiler.linking(objects, &job.library(), linking)?;
    compiler.tool.run(&mut linker, &job.request.path, "does not link")
}

/// Compiles one C source to a library with this machine's compiler, and checks nothing. It is for tests
/// that need a library which `build` would refuse, or one that is built against another header. An
/// `output` that ends in `.o` gets the object file instead.
#[doc(hidden)]
pub fn compile_unchecked(source: &Path, options: &[&str], output: &Path) -> Result<(), Error> {
    let (compiler, folder) = (Compiler::of(Language::C), TempFolder::named("race-build-")?);
    let [object, linked] = ["0.o", "linked.library"].map(|name| folder.path().join(name));
    let mut command = compiler.compiling(&object, false);
    command.args(Compiler::dialect(compiler.family, Language::C)).args(options).arg(source);
    compiler.tool.run(&mut command, source, "does not compile")?;
    if output.extension().is_some_and(|extension| extension == "o") {
        return Ok(crate::disk::write(output, crate::disk::read(&object)?)?);
    }
    let mut linker = compiler.linking(&[object], &linked, Linking::default())?;
    compiler.tool.run(&mut linker, source, "does not link")?;
    Ok(crate::disk::write(output, crate::disk::read(&linked)?)?)
}
