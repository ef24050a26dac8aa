//! Compiles the stock drivers, and writes the tables that embed them and the sources.

mod checkout;
mod compile;
mod manifest;
mod sources;

use checkout::Checkout;
use compile::Build;
use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let checkout = Checkout::find();
    let (libraries, builds) = (manifest::stock_drivers(&checkout), Build::wanted());
    compile::libraries(&checkout, &libraries, &builds);
    let library = |library: &manifest::Crate| {
        let (name, drivers) = (&library.name, &library.drivers);
        let files = builds.iter().map(|build| {
            let path = build.output(library);
            let kept = compile::keeps_symbols().then_some(&path);
            format!("File {{ bytes: include_bytes!({path:?}), path: {kept:?} }}")
        });
        let files = files.collect::<Vec<_>>().join(", ");
        format!("Library {{ name: {name:?}, drivers: &{drivers:?}, files: &[{files}] }}")
    };
    write_table("libraries.rs", libraries.iter().map(library));
    let source = |(name, path)| format!("({name:?}, include_bytes!({path:?}))");
    write_table("sources.rs", sources::list(&checkout).into_iter().map(source));
}

/// Writes a Rust expression for a slice of these rows.
fn write_table(file_name: &str, rows: impl Iterator<Item = String>) {
    let rows: String = rows.map(|row| row + ",\n").collect();
    fs::write(out_dir().join(file_name), format!("&[\n{rows}]")).unwrap();
}

fn out_dir() -> PathBuf {
    variable("OUT_DIR").into()
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}
