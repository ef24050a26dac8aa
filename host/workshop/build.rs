//! Lists the files under `supplies` for embedding. It holds links, which `cargo package` follows, to
//! what a driver is built from.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=supplies");
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("supplies");
    assert!(
        root.join("api").is_dir(),
        "supplies/api is no folder; the checkout needs symbolic links"
    );
    let row = |path: &PathBuf| {
        format!("({:?}, include_bytes!({path:?})),\n", path.strip_prefix(&root).unwrap())
    };
    let table = format!("&[\n{}]", files(&root).iter().map(row).collect::<String>());
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("supplies.rs"), table).unwrap();
}

/// The files under a path in order, but for hidden ones.
fn files(path: &Path) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(path) else { return vec![path.into()] };
    let shown = |child: &fs::DirEntry| !child.file_name().as_encoded_bytes().starts_with(b".");
    let mut children: Vec<_> = listing.flatten().filter(shown).map(|child| child.path()).collect();
    children.sort();
    children.iter().flat_map(|child| files(child)).collect()
}
