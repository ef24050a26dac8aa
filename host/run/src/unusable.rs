//! What lies in a folder of entries and was meant as one, but cannot be entered.

use race_formats::{FileError, file};
use race_plugins::{System, is_library_path};
use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

const SOURCES: [&str; 10] = ["c", "cc", "cpp", "cxx", "c++", "rs", "pas", "pp", "lpr", "dpr"];
const ARCHIVES: [&str; 6] = ["zip", "7z", "rar", "tar", "gz", "tgz"];
/// How many folders deep a driver is looked for.
const DEPTH: usize = 3;

/// Each such file or folder, with why it cannot race. Anything that shares its name with a library
/// there, or with an earlier one of these, is taken to belong to that.
pub fn unusable_in(
    folder: &Path,
    libraries: &[PathBuf],
) -> Result<Vec<(PathBuf, String)>, FileError> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_owned();
    let mut known: BTreeSet<_> = libraries.iter().map(|library| stem(library)).collect();
    let mut unusable = Vec::new();
    for path in file::try_children(folder)? {
        if !known.contains(&stem(&path))
            && let Some(cause) = cause(&path)?
        {
            known.insert(stem(&path));
            unusable.push((path, cause));
        }
    }
    Ok(unusable)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn cause(path: &Path) -> Result<Option<String>, FileError> {
    // Only the part within the folder, since the standings are published.
    let shown = |file: &Path| {
        let within = file.strip_prefix(path.parent().unwrap_or(path)).unwrap_or(file);
        within.display().to_string().replace(MAIN_SEPARATOR, "/")
    };
    let Some(found) = find_driver(path, DEPTH)? else { return Ok(None) };
    let advice = if is_library_path(&found) {
        "is in a folder of its own; move it up among the other entries".into()
    } else if let Some(system) = System::of_name(&found) {
        let (here, suffix) = (System::HERE, System::HERE.suffix());
        format!("is a library for another system, {system}; {here} needs a .{suffix} or .wasm file")
    } else if has_extension(&found, &SOURCES) {
        "is source code; build it with `race drivers build`, and enter the library".into()
    } else {
        "is an archive; unpack it, and enter the library".to_string()
    };
    Ok(Some(format!("`{}` {advice}", shown(&found))))
}

/// A library, a source or an archive at a path or below it. A library for this system comes first.
fn find_driver(path: &Path, depth: usize) -> Result<Option<PathBuf>, FileError> {
    let is_driver = is_library_path(path) || System::of_name(path).is_some();
    if is_driver || has_extension(path, &SOURCES) || has_extension(path, &ARCHIVES) {
        return Ok(Some(path.into()));
    }
    if depth == 0
        || has_extension(path, &["data"])
        || !file::kind_of(path)?.is_some_and(|it| it.is_dir())
    {
        return Ok(None);
    }
    let mut found = Vec::new();
    for child in file::try_children(path)? {
        found.extend(find_driver(&child, depth - 1)?);
    }
    Ok(found.into_iter().min_by_key(|file| !is_library_path(file)))
}
