//! Makes the program behave on Windows as it does elsewhere.

use std::env;

/// The main thread's stack on other systems, bytes. Windows gives 1 MiB, and drivers run on it.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    // The default manifest allows long paths, and makes the names that a driver gives to `fopen`
    // UTF-8, as the folders that it is told are.
    embed_manifest::embed_manifest(embed_manifest::new_manifest("race"))
        .expect("the manifest can be written");
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc");
    let option = if is_msvc { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
}
