//! Building Rust with Cargo.

use super::tool::{CARGO, rejection};
use super::{Job, wasm};
use crate::{Error, disk, embedded_sources};
use race_formats::{FileError, file};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// Builds in the package's own `target`, so that the next build is quick.
pub fn build_package(job: &mut Job, folder: &Path) -> Result<(), Error> {
    let mut cargo = CARGO.command();
    cargo.current_dir(folder).stderr(Stdio::inherit());
    cargo.args(["rustc", "--lib", "--release", "--message-format=json-render-diagnostics"]);
    match job.request.wasm {
        true => cargo.args(wasm::cargo_options()).arg("--").args(wasm::rustc_options()),
        false => cargo.arg("--"),
    };
    // These reach only the driver's own crate, so a change of them rebuilds nothing else.
    cargo.args(match job.request.strip {
        true => ["-Cdebuginfo=0", "-Cstrip=symbols"],
        false => ["-Cdebuginfo=2", "-Cstrip=none"],
    });
    cargo.args(job.request.debug.then_some("-Copt-level=0"));
    for folder in &job.library_folders {
        cargo.arg("-L").arg(folder);
    }
    let output = CARGO.attempt(&mut cargo)?;
    if !output.status.success() {
        if job.request.wasm {
            wasm::require_rust_target(job, folder)?;
        }
        return Err(rejection(&job.request.path, "does not compile", String::new()));
    }
    let library = library_in(&String::from_utf8_lossy(&output.stdout), job.request.suffix())
        .ok_or_else(|| {
            let remedy = "makes no shared library; put crate-type = [\"cdylib\"] under [lib]";
            FileError::new(folder.join("Cargo.toml"), remedy)
        })?;
    Ok(disk::write(&job.library(), disk::read(&library)?)?)
}

/// Builds a single source file in a package of its own.
pub fn build_source(job: &mut Job, source: &Path) -> Result<(), Error> {
    let text = file::read_text(source)?;
    let has_modules = text.lines().any(|line| line.contains("mod ") && line.trim().ends_with(';'));
    let absolute = std::path::absolute(source).map_err(file::cannot_be("read", source))?;
    let absolute = absolute
        .to_str()
        .ok_or_else(|| FileError::new(source, "needs a path in UTF-8 for Cargo"))?;
    // The toolbox takes seconds to compile, so it is left out if the source cannot be using it.
    let (package, kit) = (job.path("package"), has_modules || text.contains("race_kit"));
    embedded_sources::unpack_package(&package, "lone", absolute, kit)?;
    build_package(job, &package)
}

/// The file with this extension that Cargo's messages name last.
fn library_in(messages: &str, suffix: &str) -> Option<PathBuf> {
    let mut messages = messages.lines().rev().flat_map(serde_json::from_str::<Value>);
    let artifact = messages.find(|message| message["reason"] == "compiler-artifact")?;
    let mut files = artifact["filenames"].as_array()?.iter().filter_map(Value::as_str);
    files.find(|name| disk::extension(name.as_ref()) == suffix).map(PathBuf::from)
}
