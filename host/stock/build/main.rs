//! Compiles the stock drivers, and writes the tables that embed them and the sources.

mod checkout;
mod compile;
mod manifest;
mod sources;

use checkout::Checkout;
use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let checkout = Checkout::find();
    write_table("drivers.rs", compile::stock_drivers(&checkout));
    write_table("sources.rs", sources::list(&checkout));
}

/// Writes a Rust expression of the type `&[(&str, &[u8])]`: each name with the bytes of its file.
fn write_table(file_name: &str, files: Vec<(String, PathBuf)>) {
    let rows = files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n"));
    fs::write(out_dir().join(file_name), format!("&[\n{}]", rows.collect::<String>())).unwrap();
}

fn out_dir() -> PathBuf {
    variable("OUT_DIR").into()
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}
