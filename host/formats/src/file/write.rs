//! Writing a file so that a good one is never replaced by half of another.

use super::temp_registry::Registration;
use super::{cannot_be, describe, folder_of};
use crate::FileError;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

/// Replaces a file with `contents`, or leaves it as it was.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    write_with(path, |out| out.write_all(contents.as_ref()))
}

/// Replaces a file with what `fill` writes, or leaves it as it was. A pipe or a device, which cannot
/// be replaced, is written to directly.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    let buffered = |file: &File| {
        let mut out = BufWriter::new(file);
        fill(&mut out).and_then(|()| out.flush())
    };
    let written = match path.exists() && !path.is_file() {
        true => File::create(path).and_then(|file| buffered(&file)),
        false => replace(&through_links(path), buffered),
    };
    written.map_err(cannot_be("written", path))
}

/// The file that a symbolic link points to. Replacing that file keeps the link.
fn through_links(path: &Path) -> PathBuf {
    path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten().unwrap_or_else(|| path.into())
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    let (draft, _registration) = Registration::make(|| {
        builder.prefix(".race-").make_in(folder_of(path), |draft| File::create_new(draft))
    })?;
    fill(draft.as_file())?;
    prepare_replacement(draft.as_file(), path)?;
    // Dropping the draft removes it, unless it has been renamed.
    move_over(draft.path(), path)
}

/// Renames a file over another. Windows refuses that while a program has the other open in the usual
/// way, as a virus scanner has for a moment and a spreadsheet for as long as it shows the file.
fn move_over(new: &Path, old: &Path) -> io::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(1);
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        let is_denied = error.kind() == io::ErrorKind::PermissionDenied;
        cfg!(windows) && (is_denied || error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    let started = Instant::now();
    loop {
        match fs::rename(new, old) {
            Err(error) if is_in_use(&error) && started.elapsed() > PATIENCE => {
                let remedy = "close it in any other program, and see that it is not read-only";
                return Err(io::Error::new(
                    error.kind(),
                    format!("{}; {remedy}", describe(&error)),
                ));
            }
            Err(error) if is_in_use(&error) => thread::sleep(PATIENCE / 20),
            result => return result,
        }
    }
}

/// Prepares a file to replace `old`, if that exists. It gets the same permissions, and is written to
/// the disk first, so that a power cut cannot lose both files.
fn prepare_replacement(new: &File, old: &Path) -> io::Result<()> {
    let Ok(old) = fs::metadata(old) else { return Ok(()) };
    new.set_permissions(old.permissions()).and_then(|()| new.sync_all())
}

/// A file that is written during a race, and is useful even if the race is interrupted. A new file is
/// written under its own name. One that will replace another is `NAME.part` until it is complete.
pub struct Stream {
    file: File,
    /// Where it is being written.
    path: PathBuf,
    replaces: Option<PathBuf>,
    failure: Option<io::Error>,
}

impl Stream {
    /// Where the stream for `path` would be written.
    pub fn place_for(path: &Path) -> PathBuf {
        match path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
            true => through_links(path).with_added_extension("part"),
            false => path.into(),
        }
    }

    /// Starts a file with these bytes.
    pub fn create(path: &Path, start: &[u8]) -> Result<Stream, FileError> {
        let place = Stream::place_for(path);
        let file = File::create(&place).and_then(|mut file| file.write_all(start).map(|()| file));
        let file = file.map_err(cannot_be("written", &place))?;
        let replaces = (place != path).then(|| through_links(path));
        Ok(Stream { file, path: place, replaces, failure: None })
    }

    /// Adds bytes. A failure must not stop the race, so it is kept for [`Stream::finish`].
    pub fn append(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.file.write_all(bytes).err();
        }
    }

    /// Ends the file. Unless it is `whole` it replaces nothing, and a warning says where it is.
    pub fn finish(self, whole: bool) -> Result<Option<FileError>, FileError> {
        let unwritable = cannot_be("written", &self.path);
        // It is no failure if a reader such as `head` closes the pipe early.
        let failure = self.failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        match (failure, &self.replaces) {
            (Some(error), _) => Err(unwritable(error)),
            (None, None) => Ok(None),
            (None, Some(old)) if whole => {
                let moved =
                    prepare_replacement(&self.file, old).and_then(|()| move_over(&self.path, old));
                moved.map(|()| None).map_err(unwritable)
            }
            (None, Some(old)) => {
                let part = self.path.display();
                Ok(Some(FileError::new(old, format!("is kept; the unfinished race is in {part}"))))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        write(&path, "old").unwrap();
        let error = write_with(&path, |out| {
            out.write_all(b"new").and(Err(io::ErrorKind::StorageFull.into()))
        });
        assert!(error.unwrap_err().to_string().contains("result: cannot be written"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(windows)]
    fn a_file_that_another_program_holds_is_replaced_once_that_lets_go() {
        use std::os::windows::fs::OpenOptionsExt;
        const ONLY_READERS: u32 = 1;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("standings.csv");
        write(&path, "old").unwrap();
        let held = File::options().read(true).share_mode(ONLY_READERS).open(&path).unwrap();
        let error = write(&path, "new").unwrap_err().to_string();
        assert!(error.contains("close it in any other program"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        drop(held);
        write(&path, "new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_a_whole_stream_replaces_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let [path, part] = ["a.csv", "a.csv.part"].map(|name| folder.path().join(name));
        let stream = |text: &str, whole| Stream::create(&path, text.as_bytes())?.finish(whole);
        let text = |path| fs::read_to_string(path).unwrap_or_default();
        assert_eq!(stream("first", false), Ok(None));
        assert!(stream("second", false).unwrap().unwrap().cause.ends_with("a.csv.part"));
        assert_eq!([text(&path), text(&part)], ["first", "second"]);
        assert_eq!(stream("third", true), Ok(None));
        assert_eq!((text(&path), part.exists()), ("third".into(), false));
    }
}
