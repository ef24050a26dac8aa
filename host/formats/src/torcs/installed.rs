//! Finding the tracks and cars of an installed TORCS by name.

use crate::file::{children, existing};
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

/// The variable of the environment that lists TORCS's data folders.
const VARIABLE: &str = "TORCS_DATA";

/// TORCS's data folders, in the order of the search, whether they exist or not.
pub(crate) fn folders() -> Vec<PathBuf> {
    let listed = env::var_os(VARIABLE).unwrap_or_default();
    env::split_paths(&listed).filter(|folder| folder != "").chain(usual_folders()).collect()
}

/// Where installers, packages and `make install` put them.
fn usual_folders() -> Vec<PathBuf> {
    if cfg!(windows) {
        let programs = ["ProgramFiles(x86)", "ProgramFiles"].into_iter().filter_map(env::var_os);
        let parents = programs.map(PathBuf::from).chain([r"C:\", r"C:\torcs"].map(PathBuf::from));
        return parents.map(|parent| parent.join("torcs")).collect();
    }
    let prefixes: &[&str] = match cfg!(target_os = "macos") {
        true => &["/opt/homebrew", "/opt/local", "/usr/local"],
        false => &["/usr", "/usr/local"],
    };
    prefixes.iter().map(|prefix| Path::new(prefix).join("share/games/torcs")).collect()
}

/// The files of the installed tracks, each `tracks/KIND/NAME/NAME.xml`.
pub(crate) fn tracks() -> impl Iterator<Item = PathBuf> {
    let kinds = folders().into_iter().flat_map(|data| children(&data.join("tracks")));
    kinds.flat_map(|kind| files_in(&kind))
}

/// The files of the installed cars, each `cars/NAME/NAME.xml`.
pub(crate) fn cars() -> impl Iterator<Item = PathBuf> {
    folders().into_iter().flat_map(|data| files_in(&data.join("cars")))
}

/// The names of the installed tracks, in order.
pub fn track_names() -> BTreeSet<String> {
    tracks().filter_map(name_of).collect()
}

/// The names of the installed cars, in order.
pub fn car_names() -> BTreeSet<String> {
    cars().filter_map(name_of).collect()
}

fn name_of(file: PathBuf) -> Option<String> {
    Some(file.file_stem()?.to_str()?.into())
}

/// The first of these files that a name stands for, in any letter case.
pub(crate) fn find(mut files: impl Iterator<Item = PathBuf>, name: &Path) -> Option<PathBuf> {
    let is_name =
        |own: Option<&std::ffi::OsStr>| own.is_some_and(|it| it.eq_ignore_ascii_case(name));
    files.find(|file| is_name(file.file_stem()) || is_name(file.file_name()))
}

/// What to add to the message that a name was not found, if no TORCS is there to look in.
pub(crate) fn advice() -> String {
    let has_data = |folder: &PathBuf| ["tracks", "cars"].iter().any(|it| folder.join(it).is_dir());
    let folders = folders();
    let listed = &folders[..folders.len() - usual_folders().len()];
    match listed.iter().find(|folder| !has_data(folder)) {
        Some(folder) => {
            format!("; {VARIABLE} names {}, which holds no `tracks` or `cars`", folder.display())
        }
        None if folders.iter().any(has_data) => String::new(),
        None => format!("; for one of TORCS's, set {VARIABLE} to the folder of its data"),
    }
}

/// For each folder in this one, the XML file of the same name in it.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let file = |own: &PathBuf| existing(&own.join(own.file_name()?).with_added_extension("xml"));
    children(folder).iter().filter_map(file).collect()
}
