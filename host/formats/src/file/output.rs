//! The one rule for every output file that a user names.

use super::{Inputs, MAX_TEXT_BYTES, Stream, cannot_be, folder_of};
use crate::FileError;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The longest chain of symbolic links that is followed, as in Linux.
const MAX_LINKS: usize = 40;

/// A kind of file. The code that writes a format also defines its kind.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// As it follows "is not", such as "a replay".
    pub name: &'static str,
    /// Whether a file that starts with these bytes is of this kind. They are the whole file, up to
    /// [`MAX_TEXT_BYTES`], and never empty.
    pub matches: fn(&[u8]) -> bool,
}

impl Kind {
    /// Whether there is a file of this kind at `path`.
    pub fn is_at(&self, path: &Path) -> Result<bool, FileError> {
        if !has_contents(path) {
            return Ok(false);
        }
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_TEXT_BYTES).read_to_end(&mut start))
            .map_err(cannot_be("read", path))?;
        Ok(!start.is_empty() && (self.matches)(&start))
    }
}

/// A file that a command is going to write.
#[derive(Clone, Copy, Debug)]
pub struct Output<'a> {
    path: &'a Path,
    kind: Kind,
    streamed: bool,
}

impl<'a> Output<'a> {
    /// One that is written with [`write`](super::write()) or [`write_with`](super::write_with).
    pub fn whole(path: &'a Path, kind: Kind) -> Output<'a> {
        Output { path, kind, streamed: false }
    }

    /// One that is written as a [`Stream`], and so perhaps to `NAME.part` first.
    pub fn streamed(path: &'a Path, kind: Kind) -> Output<'a> {
        Output { path, kind, streamed: true }
    }

    /// The files that writing it would change.
    fn paths(&self) -> Vec<PathBuf> {
        let part = self.streamed.then(|| Stream::place_for(self.path));
        [self.path.into()].into_iter().chain(part.filter(|part| part != self.path)).collect()
    }
}

/// Why an output is not written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// It is also an input or another output, so the command contradicts itself.
    #[error(transparent)]
    Conflict(FileError),
    /// A file of another kind is there, or one that cannot be read.
    #[error(transparent)]
    Occupied(FileError),
}

/// Refuses an output that is one of the `inputs`, another of the `outputs`, or an existing file of
/// another kind. `force` allows only the last. An empty file, a device and a pipe are of every kind.
/// Call it when the inputs have been read, before any work is done.
pub fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = Output<'a>>,
    inputs: &Inputs,
    force: bool,
) -> Result<(), Refusal> {
    let files: Vec<(PathBuf, Output)> = outputs
        .into_iter()
        .flat_map(|output| output.paths().into_iter().map(move |path| (path, output)))
        .collect();
    for (index, (path, output)) in files.iter().enumerate() {
        let conflict = |cause| Err(Refusal::Conflict(FileError::new(path, cause)));
        if path.is_file() && inputs.0.iter().any(|input| is_same_file(path, input)) {
            return conflict("is an input, which the output would replace; choose another name");
        }
        // A device or a pipe can take whole files one after the other.
        let is_shareable = !output.streamed && path.exists() && !path.is_file();
        if !is_shareable && files[..index].iter().any(|(other, _)| is_same_file(path, other)) {
            return conflict("two outputs would be written to it; they need a file each");
        }
    }
    for (path, Output { kind, .. }) in files.iter().filter(|_| !force) {
        if has_contents(path) && !kind.is_at(path).map_err(Refusal::Occupied)? {
            let cause = format!(
                "is not {}, so it is not overwritten; choose another name, or use `--force`",
                kind.name
            );
            return Err(Refusal::Occupied(FileError::new(path, cause)));
        }
    }
    Ok(())
}

fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    // Only regular files are opened to compare them: opening a pipe could wait for ever.
    let same = (a.is_file() && b.is_file()).then(|| same_file::is_same_file(a, b).ok()).flatten();
    same.unwrap_or_else(|| resolved(a) == resolved(b))
}

/// The absolute path without links, also of a file that does not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    match (fs::canonicalize(folder_of(&path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}
