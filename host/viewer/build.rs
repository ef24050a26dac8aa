//! Lists the page's modules for `src/page.rs` to embed.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=web");
    let mut modules = Vec::new();
    for file in fs::read_dir(env::current_dir()?.join("web"))? {
        let file = file?;
        let (name, path) = (file.file_name(), file.path());
        if path.extension().is_some_and(|extension| extension == "js") {
            modules.push(format!("({name:?}, include_str!({path:?}))"));
        }
    }
    modules.sort();
    let out = env::var_os("OUT_DIR").expect("Cargo names a folder");
    fs::write(Path::new(&out).join("modules.rs"), format!("&[{}]", modules.join(",\n")))
}
