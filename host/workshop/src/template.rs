//! The folder of a new driver.

use crate::{Error, Language, disk, embedded_sources};
use race_formats::{FileError, file};
use race_sim::Model;
use std::fs;
use std::path::{Path, PathBuf};

/// The longest name that a table of results shows in full.
const MAX_NAME: usize = 40;

/// A driver to start from, which already races.
#[derive(Clone, Copy, Debug)]
pub struct Template {
    /// What it is written in.
    pub language: Language,
    /// The model of the car that it drives; `None` if it plays the dragster game.
    pub car: Option<Model>,
}

impl Template {
    /// Makes the folder, whole or not at all, and returns the path of the source to edit. The driver
    /// takes the folder's name. An empty folder may be there already.
    pub fn write(self, folder: &Path) -> Result<PathBuf, Error> {
        let name = disk::name(folder);
        check_name(&name)?;
        let is_empty = fs::read_dir(folder).is_ok_and(|mut children| children.next().is_none());
        if fs::symlink_metadata(folder).is_ok() && !is_empty {
            return Err(FileError::new(folder, "is there already; choose another name").into());
        }
        let parent = file::folder_of(folder);
        file::make_folder(parent)?;
        let cannot_be_made = file::cannot_be("made", folder);
        let draft = file::TempFolder::new(tempfile::Builder::new().prefix(".race-"), parent);
        let draft = draft.map_err(cannot_be_made)?;
        let source = self.fill(&draft.path().join(&name), &name)?;
        fs::rename(draft.path().join(&name), folder).map_err(cannot_be_made)?;
        Ok(folder.join(source))
    }

    fn fill(self, folder: &Path, name: &str) -> Result<String, FileError> {
        let source = match self.language {
            Language::Rust => "src/lib.rs".into(),
            language => format!("{name}.{}", language.extension()),
        };
        match self.language {
            Language::Rust => {
                embedded_sources::unpack_package(folder, name, &source, true)?;
                disk::write(&folder.join(".gitignore"), "target/\n")?;
            }
            Language::C | Language::Cpp => embedded_sources::unpack("include", folder)?,
            Language::Pascal => embedded_sources::unpack("pascal", folder)?,
        }
        disk::write(&folder.join(&source), self.source(name))?;
        Ok(source)
    }

    fn source(self, name: &str) -> String {
        let (stem, language) = match self.car {
            Some(Model::PointMass) => ("example", self.language),
            Some(Model::Engine | Model::FourWheel) => ("pedals", self.language),
            None if self.language == Language::Cpp => ("dragster", Language::C),
            None => ("dragster", self.language),
        };
        let example = format!("{stem}.{}", language.extension());
        let (_, bytes) = embedded_sources::under("examples")
            .find(|(path, _)| *path == example)
            .expect("each template has its example");
        let quote = if self.language == Language::Pascal { '\'' } else { '"' };
        String::from_utf8_lossy(bytes)
            .replace(&format!("{quote}example{quote}"), &format!("{quote}{name}{quote}"))
    }
}

/// The name goes into sources, manifests, file names and `-d`.
fn check_name(name: &str) -> Result<(), Error> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphabetic());
    if !starts_well || !name.chars().all(is_plain) || name.len() > MAX_NAME {
        return Err(Error::Usage(format!(
            "`{name}` cannot name a driver: use up to {MAX_NAME} of a-z, A-Z, 0-9, `_` and `-`, \
             starting with a letter"
        )));
    }
    if name.eq_ignore_ascii_case("raceapi") {
        return Err(Error::Usage(format!("`{name}` is the Pascal unit; choose another name")));
    }
    Ok(())
}
