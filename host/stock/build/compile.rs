//! Compiles each stock driver to a shared library.
//!
//! Cargo cannot hand one package the cdylib of another, so this calls the compiler itself. The
//! result does not depend on the checkout, so builds may share a folder named by
//! `RACE_STOCK_CACHE`.

use crate::checkout::Checkout;
use crate::manifest::Crate;
use crate::{out_dir, variable};
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, io, thread};

/// The processors that a library is compiled for. All builds give the same bits.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Plain,
    Avx2,
}

impl Build {
    /// A build of the host that is not optimised saves the time of the second.
    pub fn wanted() -> Vec<Build> {
        match variable("CARGO_CFG_TARGET_ARCH") == "x86_64" && variable("PROFILE") == "release" {
            true => vec![Build::Plain, Build::Avx2],
            false => vec![Build::Plain],
        }
    }

    fn folder(self) -> PathBuf {
        out_dir().join(if self == Build::Avx2 { "avx2" } else { "plain" })
    }

    /// The file that a crate is compiled to.
    pub fn output(self, unit: &Crate) -> PathBuf {
        self.folder().join(match unit.drivers.is_empty() {
            true => format!("lib{}.rlib", crate_name(unit)),
            false => format!("{}.{}", unit.name, library_suffix()),
        })
    }
}

/// Whether this is the profile `profiling`. Cargo gives its name only in `PROFILE/build/CRATE/out`.
pub fn keeps_symbols() -> bool {
    out_dir().ancestors().nth(3).is_some_and(|folder| folder.ends_with("profiling"))
}

/// Compiles each of the libraries in each of the builds.
pub fn libraries(checkout: &Checkout, libraries: &[Crate], builds: &[Build]) {
    in_parallel(builds.iter(), |&build| {
        fs::create_dir_all(build.folder()).unwrap();
        let mut compiled = BTreeSet::new();
        for library in libraries {
            compile_dependencies(checkout, library, build, &mut compiled);
        }
    });
    let jobs = builds.iter().flat_map(|&build| libraries.iter().map(move |it| (it, build)));
    in_parallel(jobs, |(library, build)| compile(checkout, library, build));
}

/// Does the jobs on as many threads as Cargo allows.
fn in_parallel<T>(jobs: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let queue = Mutex::new(jobs);
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..variable("NUM_JOBS").parse().unwrap_or(1) {
            scope.spawn(|| std::iter::from_fn(next).for_each(&work));
        }
    });
}

/// Compiles all that a crate depends on, except the crates whose names are in `compiled`.
fn compile_dependencies(
    checkout: &Checkout,
    unit: &Crate,
    build: Build,
    compiled: &mut BTreeSet<String>,
) {
    for dependency in &unit.dependencies {
        if compiled.insert(dependency.name.clone()) {
            compile_dependencies(checkout, dependency, build, compiled);
            compile(checkout, dependency, build);
        }
    }
}

/// Compiles a crate, unless nothing that goes into it has changed.
fn compile(checkout: &Checkout, unit: &Crate, build: Build) {
    let (mut rustc, output) = (command(unit, build), build.output(unit));
    let fingerprint = fingerprint(checkout, unit, build, &rustc);
    let fingerprint_file = output.with_extension("fingerprint");
    if fs::read_to_string(&fingerprint_file).is_ok_and(|old| old == fingerprint) {
        return;
    }
    // If the build is interrupted, the old fingerprint must not describe the new output.
    fs::write(&fingerprint_file, "").unwrap();
    rustc.current_dir(&checkout.root);
    let mut run = || assert!(rustc.status().unwrap().success(), "{} does not compile", unit.folder);
    match env::var_os("RACE_STOCK_CACHE") {
        Some(cache) => through_cache(Path::new(&cache), &fingerprint, &output, run).unwrap(),
        None => run(),
    }
    fs::write(&fingerprint_file, &fingerprint).unwrap();
}

/// A digest of all that goes into a crate. It does not depend on where the checkout is.
fn fingerprint(checkout: &Checkout, unit: &Crate, build: Build, rustc: &Command) -> String {
    let mut digest = DefaultHasher::new();
    for argument in rustc.get_args() {
        argument.to_string_lossy().replace(&variable("OUT_DIR"), "").hash(&mut digest);
    }
    Command::new(variable("RUSTC")).arg("-V").output().unwrap().stdout.hash(&mut digest);
    let sources = format!("{}/src", unit.folder);
    for file in checkout.files(&sources) {
        (&file, fs::read(checkout.root.join(&sources).join(&file)).unwrap()).hash(&mut digest);
    }
    for dependency in &unit.dependencies {
        fs::read(build.output(dependency)).unwrap().hash(&mut digest);
    }
    format!("{}-{:016x}", unit.name, digest.finish())
}

/// Takes `output` from the cache, or else makes it and leaves a copy there.
fn through_cache(cache: &Path, key: &str, output: &Path, make: impl FnOnce()) -> io::Result<()> {
    fs::create_dir_all(cache)?;
    let cached = cache.join(key);
    let lock = fs::File::create(cached.with_extension("lock"))?;
    lock.lock()?;
    if cached.exists() {
        return fs::copy(cached, output).map(drop);
    }
    make();
    let draft = cached.with_extension("draft");
    fs::copy(output, &draft).and_then(|_| fs::rename(draft, cached))
}

/// The compiler's command, to be run in the root of the checkout.
fn command(unit: &Crate, build: Build) -> Command {
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(format!("{}/src/lib.rs", unit.folder)).env("CARGO_PKG_NAME", &unit.name);
    rustc.args(["--crate-name", &crate_name(unit), "--edition", &unit.edition]);
    rustc.args(["-Copt-level=3", "-Ccodegen-units=1", "--cap-lints=allow"]);
    rustc.args(["--target", &variable("TARGET"), "-o"]).arg(build.output(unit));
    rustc.arg("-L").arg(build.folder());
    rustc.args((build == Build::Avx2).then_some("-Ctarget-feature=+avx2"));
    rustc.arg(if keeps_symbols() { "-Cdebuginfo=line-tables-only" } else { "-Cstrip=symbols" });
    rustc.arg(if unit.drivers.is_empty() { "--crate-type=rlib" } else { "--crate-type=cdylib" });
    for dependency in &unit.dependencies {
        let output = build.output(dependency);
        rustc.arg(format!("--extern={}={}", crate_name(dependency), output.display()));
    }
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    // A fuzzer's instrumentation would only slow the build: no driver is fuzzed.
    if env::var_os("CARGO_CFG_FUZZING").is_none() {
        let flags = variable("CARGO_ENCODED_RUSTFLAGS");
        rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    }
    rustc
}

fn crate_name(unit: &Crate) -> String {
    unit.name.replace('-', "_")
}

/// The suffix of a shared library on the target, which may not be the system that runs this script.
fn library_suffix() -> &'static str {
    if variable("CARGO_CFG_TARGET_OS") == "windows" {
        "dll"
    } else if variable("CARGO_CFG_TARGET_VENDOR") == "apple" {
        "dylib"
    } else {
        "so"
    }
}
