//! A folder of pages that is written anew by every run, beside whatever its owner keeps there.

use super::html::GENERATOR;
use crate::championship::folder::{DRAFT_PREFIX, read_if_there};
use race_formats::file::{self, Kind};
use race_formats::{FileError, text};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// How a file with an entry's log starts.
pub(in crate::championship) const LOG_START: &str = "race: the log of ";

/// The files that may be removed.
const GENERATED: [Kind; 3] = [
    Kind {
        name: "a page of a site",
        matches: |start| text::decode(&start[..start.len().min(256)]).contains(GENERATOR),
    },
    Kind { name: "an entry's log", matches: |start| start.starts_with(LOG_START.as_bytes()) },
    race_viewer::PAGE,
];

pub(in crate::championship) struct PageFolder {
    path: PathBuf,
    current: BTreeSet<PathBuf>,
}

impl PageFolder {
    pub fn new(path: &Path) -> Result<PageFolder, FileError> {
        file::make_folder(path)?;
        Ok(PageFolder { path: path.into(), current: BTreeSet::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A file that is as it should be is left alone, so that an upload need not send it again.
    pub fn write(&mut self, name: &str, contents: &str) -> Result<(), FileError> {
        let path = self.path.join(name);
        if read_if_there(&path)?.is_none_or(|old| old != contents.as_bytes()) {
            file::write(&path, contents)?;
        }
        self.current.insert(path);
        Ok(())
    }

    /// Notes that a file which was written in another way is current.
    pub fn keep(&mut self, path: &Path) {
        self.current.insert(path.into());
    }

    /// Removes the pages, logs and drafts of earlier runs that this one has not written or kept.
    pub fn remove_stale(&self) -> Result<(), FileError> {
        let unlisted = file::cannot_be("listed", &self.path);
        for child in fs::read_dir(&self.path).map_err(unlisted)? {
            let child = child.map_err(unlisted)?;
            let (path, is_file) = (child.path(), child.file_type().map_err(unlisted)?.is_file());
            if is_file && !self.current.contains(&path) && is_generated(&path)? {
                fs::remove_file(&path).map_err(file::cannot_be("removed", &path))?;
            }
        }
        Ok(())
    }
}

fn is_generated(path: &Path) -> Result<bool, FileError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if ["entry-", "round-", "track-", "tracks-", "index."].iter().any(|it| name.starts_with(it)) {
        return GENERATED.iter().try_fold(false, |found, kind| Ok(found || kind.is_at(path)?));
    }
    Ok(name.starts_with(DRAFT_PREFIX))
}
