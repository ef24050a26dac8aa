//! Finding the data files of a robot. It may share its folder with a hundred others and with the
//! user's own documents, so only the files that its string literals could name are copied.

use super::source::bare_name;
use crate::build::data;
use crate::build::symbols::Symbols;
use crate::disk;
use crate::language::{is_code, is_object};
use race_formats::{FileError, file};
use race_plugins::System;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Parts of the names of the functions that open files.
const OPENERS: [&str; 4] = ["open", "fstream", "filebuf", "race_rars_path"];

pub fn opens_files(symbols: &Symbols) -> bool {
    let opens = |name: &String| OPENERS.iter().any(|it| name.contains(it));
    symbols.undefined.iter().any(opens)
}

/// Copies the data files around `source` into `target`, with names in lower case as the adapter expects.
pub fn gather(source: &Path, texts: &BTreeSet<String>, target: &Path) -> Result<(), FileError> {
    let names: BTreeSet<_> = texts.iter().map(|text| bare_name(text)).collect();
    let own_stem = stem(&lowercase_name(source)).to_owned();
    let is_named = |path: &Path| {
        let is_binary = is_object(path) || System::of_name(path).is_some();
        path.is_file() && !is_binary && names.contains(&lowercase_name(path))
    };
    let may_be_named = |path: &Path| {
        let name = lowercase_name(path);
        let is_data = path.is_file() && !is_code(path) && System::of_name(path).is_none();
        is_data && (stem(&name) == own_stem || names.iter().any(|text| could_name(text, &name)))
    };

    let mut files = Vec::new();
    let mut take = |folder: &Path, place: PathBuf, wanted: &dyn Fn(&Path) -> bool| {
        let found = file::children(folder).into_iter().filter(|path| wanted(path));
        files.extend(found.map(|path| (path.clone(), place.join(lowercase_name(&path)))));
    };
    let home = file::folder_of(source);
    // RARS ran in the folder above its robots. What is beside the source replaces what is there.
    if home.canonicalize().is_ok_and(|home| lowercase_name(&home) == "robots") {
        take(&home.join(".."), target.into(), &|path| is_named(path) && !is_code(path));
    }
    let is_wanted = |path: &Path| is_named(path) || may_be_named(path);
    take(home, target.into(), &is_wanted);
    for folder in file::children(home).iter().filter(|path| is_named_folder(path, texts)) {
        take(folder, target.join(lowercase_name(folder)), &is_wanted);
    }
    data::copy(&files)
}

fn is_named_folder(path: &Path, texts: &BTreeSet<String>) -> bool {
    let name = lowercase_name(path);
    let leads_through = |text: &String| {
        text.rsplit(['/', '\\']).skip(1).any(|folder| folder.eq_ignore_ascii_case(&name))
    };
    path.is_dir() && (name == "robots" || texts.iter().any(leads_through))
}

/// Whether a robot could put a file's name together from a text: its stem, its ending, or a format.
fn could_name(text: &str, name: &str) -> bool {
    let Some((start, rest)) = text.split_once('%') else {
        let ending = text.trim_start_matches('.');
        let ending = if ending.contains('.') { ending.into() } else { format!(".{ending}") };
        let is_ending = ending.len() > 1 && name.ends_with(&ending);
        return is_ending || (name.contains('.') && stem(name) == text.trim_end_matches('.'));
    };
    let last = rest.rsplit('%').next().unwrap_or_default();
    let (_, end) = last.split_once(|letter: char| letter.is_ascii_alphabetic()).unwrap_or_default();
    end.contains('.') && name.starts_with(start) && name.ends_with(end)
}

fn lowercase_name(path: &Path) -> String {
    disk::name(path).to_ascii_lowercase()
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stem_an_ending_or_a_format_could_name_a_file() {
        for text in [".txt", "txt", "%s.txt", "v%02d.trk.txt", "v01.trk", "1.trk.txt", "%s%s.txt"] {
            assert!(could_name(text, "v01.trk.txt"), "{text}");
        }
        for text in ["", ".", "r", "xt", "%s", "%lf", "%d %d", "%s.dat", "x%s.txt", "%.2f"] {
            assert!(!could_name(text, "v01.trk.txt"), "{text}");
        }
    }
}
