//! Compiles each stock driver, linked as `stock/NAME`, to a shared library for embedding.
//!
//! Cargo cannot hand one package the cdylib of another, so this calls the compiler itself. The
//! result is the same for every profile, so builds may share a folder named by `RACE_STOCK_CACHE`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, io, thread};

/// The links that are not drivers, but what drivers are built on.
const SUPPORT: [&str; 2] = ["api", "kit"];

fn main() {
    println!("cargo::rerun-if-changed=stock");
    compile("api", &[]);
    compile("kit", &["api"]);
    let mut names: Vec<String> = children(Path::new("stock"))
        .iter()
        .filter_map(|link| Some(link.file_name()?.to_str()?.to_owned()))
        .collect();
    names.retain(|name| !SUPPORT.contains(&name.as_str()) && !name.starts_with('.'));

    let waiting = Mutex::new(names.iter());
    let next = || waiting.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..variable("NUM_JOBS").parse().unwrap_or(1) {
            scope.spawn(|| {
                while let Some(name) = next() {
                    let uses_kit = sources(name).iter().any(|text| text.contains("race_kit"));
                    compile(name, &SUPPORT[..1 + usize::from(uses_kit)]);
                }
            });
        }
    });

    let row = |name: &String| format!("({name:?}, include_bytes!({:?})),", output(name));
    let table = format!("&[{}]", names.iter().map(row).collect::<String>());
    fs::write(out_dir().join("stock.rs"), table).unwrap();
}

/// Compiles a crate, unless nothing that goes into it has changed.
fn compile(name: &str, dependencies: &[&str]) {
    let mut rustc = command(name, dependencies);
    let stamp = stamp(&rustc, name, dependencies);
    let stamp_file = out_dir().join(format!("{name}.stamp"));
    if fs::read_to_string(&stamp_file).is_ok_and(|old| old == stamp) {
        return;
    }
    fs::write(&stamp_file, "").unwrap();
    let mut run = || assert!(rustc.status().unwrap().success(), "stock/{name} does not compile");
    match env::var_os("RACE_STOCK_CACHE") {
        Some(cache) => through_cache(Path::new(&cache), &stamp, &output(name), run).unwrap(),
        None => run(),
    }
    fs::write(&stamp_file, &stamp).unwrap();
}

/// A digest of all that goes into a crate, wherever it is built.
fn stamp(rustc: &Command, name: &str, dependencies: &[&str]) -> String {
    let arguments = format!("{rustc:?}").replace(&variable("OUT_DIR"), "");
    let version = Command::new(variable("RUSTC")).arg("-V").output().unwrap().stdout;
    let libraries: Vec<_> =
        dependencies.iter().map(|name| fs::read(output(name)).unwrap()).collect();
    let mut digest = DefaultHasher::new();
    (arguments, version, sources(name), libraries).hash(&mut digest);
    format!("{name}-{:016x}", digest.finish())
}

/// Takes `output` from the cache, or else makes it and leaves a copy there.
fn through_cache(cache: &Path, stamp: &str, output: &Path, make: impl FnOnce()) -> io::Result<()> {
    fs::create_dir_all(cache)?;
    let cached = cache.join(stamp);
    let lock = fs::File::create(cached.with_extension("lock"))?;
    lock.lock()?;
    if cached.exists() {
        return fs::copy(cached, output).map(drop);
    }
    make();
    let draft = cached.with_extension("draft");
    fs::copy(output, &draft).and_then(|_| fs::rename(draft, cached))
}

fn command(name: &str, dependencies: &[&str]) -> Command {
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(format!("stock/{name}/lib.rs")).env("CARGO_PKG_NAME", name);
    rustc.args(["--edition=2024", "-Copt-level=3", "-Ccodegen-units=1", "--cap-lints=allow"]);
    rustc.args(["--target", &variable("TARGET"), "-o"]).arg(output(name)).arg("-L").arg(out_dir());
    if SUPPORT.contains(&name) {
        rustc.args(["--crate-type=rlib", &format!("--crate-name=race_{name}")]);
    } else {
        let crate_name = format!("--crate-name={}", name.replace('-', "_"));
        rustc.args(["--crate-type=cdylib", "-Cstrip=symbols", &crate_name]);
    }
    for name in dependencies {
        rustc.arg(format!("--extern=race_{name}={}", output(name).display()));
    }
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    // A fuzzer's instrumentation would only slow the build: no driver is fuzzed.
    if env::var_os("CARGO_CFG_FUZZING").is_none() {
        let flags = variable("CARGO_ENCODED_RUSTFLAGS");
        rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    }
    rustc
}

fn output(name: &str) -> PathBuf {
    let support = SUPPORT.contains(&name);
    out_dir().join(if support { format!("librace_{name}.rlib") } else { format!("{name}.so") })
}

/// The contents of a crate's files, with what is not text written as escapes.
fn sources(name: &str) -> Vec<String> {
    let (mut waiting, mut texts) = (vec![Path::new("stock").join(name)], Vec::new());
    while let Some(path) = waiting.pop() {
        match fs::read(&path) {
            Ok(bytes) => texts.push(bytes.escape_ascii().to_string()),
            Err(_) => waiting.extend(children(&path)),
        }
    }
    texts
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).unwrap_or_else(|error| {
        panic!("{}: {error}; the checkout needs symbolic links", folder.display())
    });
    let mut paths: Vec<_> = listing.map(|child| child.unwrap().path()).collect();
    paths.sort();
    paths
}

fn out_dir() -> PathBuf {
    variable("OUT_DIR").into()
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}
