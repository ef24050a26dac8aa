//! Tells the compiler where the folders `tracks` and `cars` are.

use std::path::Path;

fn main() {
    // A packaged crate has no checkout around it, so `packaging/stage` copies the files in.
    let root = if Path::new("bundled").is_dir() { "bundled" } else { "../../.." };
    assert!(
        Path::new(root).join("tracks").is_dir(),
        "the stock tracks are missing; make packages with the scripts in `packaging`"
    );
    println!("cargo::rustc-env=STOCK_ROOT={root}");
    println!("cargo::rerun-if-changed=build.rs");
}
