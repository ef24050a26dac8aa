//! The project's files. Paths are relative to the root of the checkout, and written with `/`.

use crate::variable;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Checkout {
    pub root: PathBuf,
    manifest_name: &'static str,
}

impl Checkout {
    /// The checkout around this crate. A packaged crate has none, so `packaging/stage` copies the
    /// files into `bundled`. It renames the manifests, because Cargo would leave out every folder
    /// that has a `Cargo.toml`.
    pub fn find() -> Checkout {
        let this_crate = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
        let bundled = this_crate.join("bundled");
        if bundled.is_dir() {
            return Checkout { root: bundled, manifest_name: "Cargo.toml.bundled" };
        }
        let root = this_crate.ancestors().nth(2).expect("this crate is host/stock");
        Checkout { root: root.into(), manifest_name: "Cargo.toml" }
    }

    /// The text of the manifest in a folder, if it has one.
    pub fn manifest(&self, folder: &str) -> Option<String> {
        let path = self.root.join(folder).join(self.manifest_name);
        path.is_file().then(|| {
            watch(&path);
            fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        })
    }

    /// The names in a folder in order, without the hidden ones.
    pub fn children(&self, folder: &str) -> Vec<String> {
        let path = self.root.join(folder);
        watch(&path);
        let listing = fs::read_dir(&path).unwrap_or_else(|error| {
            panic!("{}: {error}; make packages with the scripts in `packaging`", path.display())
        });
        let names = listing.map(|child| child.unwrap().file_name().to_string_lossy().into_owned());
        let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
        names.sort();
        names
    }

    /// The files at any depth under a folder, in order, by their paths from that folder.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let mut files = Vec::new();
        for name in self.children(folder) {
            let path = format!("{folder}/{name}");
            if self.root.join(&path).is_dir() {
                files.extend(self.files(&path).iter().map(|file| format!("{name}/{file}")));
            } else {
                files.push(name);
            }
        }
        files
    }
}

/// Has Cargo run this script again when a file or folder changes.
fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
