//! Writing out the embedded sources that drivers are built from.

use crate::disk;
use race_formats::FileError;
use std::path::Path;

pub use race_stock::embedded_sources::under;

/// Copies an embedded folder into `target`.
pub fn unpack(folder: &str, target: &Path) -> Result<(), FileError> {
    under(folder).try_for_each(|(path, bytes)| disk::write(&target.join(path), bytes))
}

/// Makes `folder` a Cargo package of the driver whose root is `source`, with its own copy of the API
/// and, if asked, of the toolbox.
pub fn unpack_package(folder: &Path, name: &str, source: &str, kit: bool) -> Result<(), FileError> {
    unpack_crate(folder, "api", "")?;
    if kit {
        unpack_crate(folder, "kit", "race-api = { path = \"../api\" }\n")?;
    }
    let kit = if kit { "race-kit = { path = \"race/kit\" }\n" } else { "" };
    // A JSON string is also one of TOML.
    let source = serde_json::Value::from(source);
    let manifest = format!(
        r#"[package]
name = "{name}-driver"
version = "0.1.0"
edition = "2024"

[lib]
path = {source}
crate-type = ["cdylib"]

# Keep these paths. Do not run `cargo add race-api`: the crate of that name on
# crates.io is an unrelated project.
[dependencies]
race-api = {{ path = "race/api" }}
{kit}
# Keeps it out of any workspace that the folder is in.
[workspace]
"#
    );
    disk::write(&folder.join("Cargo.toml"), manifest)
}

fn unpack_crate(package: &Path, name: &str, dependencies: &str) -> Result<(), FileError> {
    let folder = package.join("race").join(name);
    unpack(name, &folder.join("src"))?;
    let (version, licence) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"));
    let rust = env!("CARGO_PKG_RUST_VERSION");
    let manifest = format!(
        r#"[package]
name = "race-{name}"
version = "{version}"
edition = "2024"
rust-version = "{rust}"
license = "{licence}"

[lib]
test = false
doctest = false

[dependencies]
{dependencies}
[lints.rust]
# The features that only the host uses are left out.
unexpected_cfgs = "allow"
"#
    );
    disk::write(&folder.join("Cargo.toml"), manifest)
}
