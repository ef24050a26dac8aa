//! What embedding needs from a checkout.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The symbolic links under a folder, except in what Git, Cargo, npm and Python put there.
fn links(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for child in fs::read_dir(folder).unwrap() {
        let path = child.unwrap().path();
        let has_tool_name = [".git", "target", "node_modules"].iter().any(|it| path.ends_with(it));
        if has_tool_name || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|it| path.join(it).exists()) {
            continue;
        }
        if path.is_symlink() {
            found.push(path);
        } else if path.is_dir() {
            found.extend(links(&path));
        }
    }
    found
}

/// A checkout on Windows would turn each link into a small text file.
#[test]
fn the_repository_holds_no_symbolic_link() {
    assert_eq!(links(&root()), Vec::<PathBuf>::new());
}

#[test]
fn every_crate_in_drivers_but_the_kit_is_embedded_as_a_library() {
    let folders = fs::read_dir(root().join("drivers")).unwrap().map(|child| child.unwrap());
    let crates = folders.filter(|folder| folder.path().join("Cargo.toml").is_file());
    let mut names: Vec<_> = crates.map(|it| it.file_name()).filter(|name| name != "kit").collect();
    names.sort();
    assert_eq!(names, race_stock::LIBRARIES.iter().map(|it| it.name).collect::<Vec<_>>());
}
