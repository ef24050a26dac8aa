//! Compiles each stock driver to a shared library.
//!
//! Cargo cannot hand one package the cdylib of another, so this calls the compiler itself. The
//! result is the same for every profile and every checkout, so builds may share a folder named by
//! `RACE_STOCK_CACHE`.

use crate::checkout::Checkout;
use crate::manifest::{self, Crate};
use crate::{out_dir, variable};
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, io, thread};

/// Compiles the drivers, and returns the name and the library of each.
pub fn stock_drivers(checkout: &Checkout) -> Vec<(String, PathBuf)> {
    let drivers = manifest::stock_drivers(checkout);
    let mut compiled = BTreeSet::new();
    for driver in &drivers {
        compile_dependencies(checkout, driver, &mut compiled);
    }
    let queue = Mutex::new(drivers.iter());
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..variable("NUM_JOBS").parse().unwrap_or(1) {
            scope.spawn(|| {
                while let Some(driver) = next() {
                    compile(checkout, driver);
                }
            });
        }
    });
    drivers.iter().map(|driver| (driver.name.clone(), output(driver))).collect()
}

/// Compiles all that a crate depends on, except the crates whose names are in `compiled`.
fn compile_dependencies(checkout: &Checkout, unit: &Crate, compiled: &mut BTreeSet<String>) {
    for dependency in &unit.dependencies {
        if compiled.insert(dependency.name.clone()) {
            compile_dependencies(checkout, dependency, compiled);
            compile(checkout, dependency);
        }
    }
}

/// Compiles a crate, unless nothing that goes into it has changed.
fn compile(checkout: &Checkout, unit: &Crate) {
    let mut rustc = command(unit);
    let fingerprint = fingerprint(checkout, unit, &rustc);
    let fingerprint_file = out_dir().join(format!("{}.fingerprint", unit.name));
    if fs::read_to_string(&fingerprint_file).is_ok_and(|old| old == fingerprint) {
        return;
    }
    // If the build is interrupted, the old fingerprint must not describe the new output.
    fs::write(&fingerprint_file, "").unwrap();
    rustc.current_dir(&checkout.root);
    let mut run = || assert!(rustc.status().unwrap().success(), "{} does not compile", unit.folder);
    match env::var_os("RACE_STOCK_CACHE") {
        Some(cache) => through_cache(Path::new(&cache), &fingerprint, &output(unit), run).unwrap(),
        None => run(),
    }
    fs::write(&fingerprint_file, &fingerprint).unwrap();
}

/// A digest of all that goes into a crate. It does not depend on where the checkout is.
fn fingerprint(checkout: &Checkout, unit: &Crate, rustc: &Command) -> String {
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
        fs::read(output(dependency)).unwrap().hash(&mut digest);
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
fn command(unit: &Crate) -> Command {
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(format!("{}/src/lib.rs", unit.folder)).env("CARGO_PKG_NAME", &unit.name);
    rustc.args(["--crate-name", &crate_name(unit), "--edition", &unit.edition]);
    rustc.args(["-Copt-level=3", "-Ccodegen-units=1", "--cap-lints=allow"]);
    rustc.args(["--target", &variable("TARGET"), "-o"]).arg(output(unit)).arg("-L").arg(out_dir());
    if unit.is_driver {
        rustc.args(["--crate-type=cdylib", "-Cstrip=symbols"]);
    } else {
        rustc.arg("--crate-type=rlib");
    }
    for dependency in &unit.dependencies {
        rustc.arg(format!("--extern={}={}", crate_name(dependency), output(dependency).display()));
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

fn output(unit: &Crate) -> PathBuf {
    out_dir().join(match unit.is_driver {
        true => format!("{}.{}", unit.name, library_suffix()),
        false => format!("lib{}.rlib", crate_name(unit)),
    })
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
