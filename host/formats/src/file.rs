//! Reading users' files within a limit, and writing files whole or not at all.

use crate::{FileError, text};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

/// The largest text file that is read, bytes.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// The bytes of a file, which may have `limit` of them at most.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(
        |error| FileError::new(path, format_args!("cannot be read: {}", describe(&error))),
    )?;
    if bytes.len() as u64 > limit {
        return Err(FileError::new(
            path,
            format_args!("is larger than the limit of {} MiB", limit >> 20),
        ));
    }
    Ok(bytes)
}

/// The text of a file, cleaned by [`text::decode`].
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_bytes(path, MAX_TEXT_BYTES).map(|bytes| text::decode(&bytes))
}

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
    let existing = fs::metadata(path).ok();
    let written = match existing {
        Some(existing) if !existing.is_file() => {
            File::create(path).and_then(|file| buffered(&file))
        }
        _ => replace(path, existing, buffered),
    };
    written.map_err(|error| {
        FileError::new(path, format_args!("cannot be written: {}", describe(&error)))
    })
}

fn replace(
    path: &Path,
    existing: Option<fs::Metadata>,
    fill: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    // Follow a link, so that it stays one.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new()
        .prefix(".race-")
        .make_in(folder, |draft| File::create_new(draft))?;
    fill(draft.as_file())?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The system's words for an error, without its number.
pub fn describe(error: &io::Error) -> String {
    let words = error.to_string();
    words.split(" (os error").next().unwrap_or_default().to_lowercase()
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
        assert_eq!(read_text(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_endless_file_is_refused_at_the_limit() {
        let error = read_text(Path::new("/dev/zero")).unwrap_err();
        assert_eq!(error.to_string(), "/dev/zero: is larger than the limit of 16 MiB");
    }
}
