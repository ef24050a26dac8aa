//! What there is to build at a path.

use crate::language::is_object;
use crate::{Language, disk};
use race_formats::{FileError, file};
use race_plugins::System;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Project {
    /// What its library is called, without the extension.
    pub name: String,
    pub sources: Sources,
    /// The folder of the files that are installed with it, which need not exist.
    pub data: PathBuf,
}

pub enum Sources {
    /// The folder of a Cargo package.
    Package(PathBuf),
    /// The root of a crate that has no manifest.
    Rust(PathBuf),
    /// The source of a library, which names its units itself.
    Pascal(PathBuf),
    /// In C or C++.
    C(Vec<PathBuf>),
    Objects(Vec<PathBuf>),
}

impl Project {
    pub fn at(path: &Path) -> Result<Project, FileError> {
        let real = fs::canonicalize(path).map_err(file::cannot_be("read", path))?;
        if real.is_dir() {
            let sources = sources_in(path)?;
            return Ok(Project { name: disk::name(&real), sources, data: path.join("data") });
        }
        if disk::name(path) == "Cargo.toml" {
            return Project::at(file::folder_of(path));
        }
        // A tool would take a leading `-` or `@` for an option.
        let is_odd = path.to_string_lossy().starts_with(['-', '@']);
        let path = if is_odd { Path::new(".").join(path) } else { path.into() };
        let sources = match Language::of(&path) {
            _ if !real.is_file() => return Err(FileError::new(path, "is not a plain file")),
            Some(Language::Rust) => Sources::Rust(path.clone()),
            Some(Language::Pascal) => Sources::Pascal(path.clone()),
            Some(Language::C | Language::Cpp) => Sources::C(vec![path.clone()]),
            None if is_object(&path) => Sources::Objects(vec![path.clone()]),
            None if race_plugins::is_library_path(&path) || System::of_name(&path).is_some() => {
                return Err(FileError::new(path, "is built already; race it with -d"));
            }
            None => return Err(FileError::new(path, format_args!("cannot be built; {KINDS}"))),
        };
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Project { name, sources, data: path.with_extension("data") })
    }
}

const KINDS: &str =
    "name a driver's folder, or a file that ends in .rs, .c, .cpp, .pas, .o or .obj";

/// Sources are in the folder itself or in its `src`.
fn sources_in(folder: &Path) -> Result<Sources, FileError> {
    if folder.join("Cargo.toml").is_file() {
        return Ok(Sources::Package(folder.into()));
    }
    let folder = Path::new(if folder.starts_with(".") { "" } else { "." }).join(folder);
    let mut files = [file::children(&folder), file::children(&folder.join("src"))].concat();
    files.retain(|path| path.is_file());
    let those = |wanted: &dyn Fn(&Path) -> bool| -> Vec<_> {
        files.iter().filter(|path| wanted(path)).cloned().collect()
    };
    let c = those(&|path| matches!(Language::of(path), Some(Language::C | Language::Cpp)));
    let rust = those(&|path| Language::of(path) == Some(Language::Rust));
    let pascal = those(&|path| Language::of(path) == Some(Language::Pascal) && is_library(path));
    let objects = those(&is_object);
    match (c.is_empty(), rust.as_slice(), pascal.as_slice()) {
        (false, [], []) => Ok(Sources::C(c)),
        (true, [only], []) => Ok(Sources::Rust(only.clone())),
        (true, [], [only]) => Ok(Sources::Pascal(only.clone())),
        (true, [], []) if !objects.is_empty() => Ok(Sources::Objects(objects)),
        (true, [], []) => Err(FileError::new(&folder, format_args!("holds no driver; {KINDS}"))),
        _ => Err(FileError::new(&folder, "holds several drivers; name the source of one")),
    }
}

/// Whether a Pascal source is that of a library, and not of a unit.
fn is_library(source: &Path) -> bool {
    let text = file::read_text(source).unwrap_or_default().to_ascii_lowercase();
    text.lines().any(|line| line.trim_start().starts_with("library "))
}
