//! Building a WebAssembly module from the same sources as a library.

mod c;
mod module;

pub use module::exports_entry;

use super::project::Sources;
use super::tool::CARGO;
use super::{Job, rars, rust};
use crate::{Error, disk};
use race_formats::FileError;
use std::path::Path;

const RUST_TARGET: &str = "wasm32-wasip1";

/// The linker's options for what the host needs of every module: a table to which it can add its
/// services, and a stack of 1 MiB.
const LINKER_OPTIONS: [&str; 4] =
    ["--export-table", "--growable-table", "-z", "stack-size=1048576"];

/// Puts the stack at the start of memory, so that an overflow traps.
const STACK_FIRST: &str = "--stack-first";

pub fn compile(job: &mut Job, sources: &Sources) -> Result<(), Error> {
    let refusal = |what: &str| {
        let cause = format!(
            "is {what}, and --wasm builds only sources in Rust, C and C++ for \
             race's own interface; build it without --wasm"
        );
        Err(FileError::new(&job.request.path, cause).into())
    };
    match sources {
        Sources::Package(folder) => rust::build_package(job, folder),
        Sources::Rust(source) => rust::build_source(job, source),
        Sources::C(sources) if rars::recognise(sources)?.is_some() => refusal("a RARS robot"),
        Sources::C(sources) => c::build(job, sources),
        Sources::Pascal(_) => refusal("in Pascal"),
        Sources::Objects(_) => refusal("compiled already"),
    }?;
    let module = module::finish(disk::read(&job.library())?, job.request).map_err(|error| {
        FileError::new(&job.request.path, format_args!("makes a damaged module: {error}"))
    })?;
    Ok(disk::write(&job.library(), module)?)
}

/// The options of `cargo rustc` before `--`.
pub fn cargo_options() -> [&'static str; 2] {
    ["--target", RUST_TARGET]
}

/// The options of `cargo rustc` after `--`.
pub fn rustc_options() -> impl Iterator<Item = String> {
    LINKER_OPTIONS.into_iter().chain([STACK_FIRST]).map(|option| format!("-Clink-arg={option}"))
}

/// Fails if the toolchain that builds the package in `folder` cannot compile even an empty crate.
pub fn require_rust_target(job: &Job, folder: &Path) -> Result<(), Error> {
    let manifest = job.path("empty/Cargo.toml");
    disk::write(&manifest, "[package]\nname = \"empty\"\nedition = \"2024\"\n[workspace]\n")?;
    disk::write(&job.path("empty/src/lib.rs"), "")?;
    let mut cargo = CARGO.command();
    cargo.current_dir(folder).arg("check").args(cargo_options());
    match CARGO.attempt(cargo.arg("--manifest-path").arg(manifest))?.status.success() {
        true => Ok(()),
        false => Err(Error::MissingWasmTool {
            purpose: "Rust",
            remedy: "run `rustup target add wasm32-wasip1`",
        }),
    }
}
