//! Reading a file within a limit.

use super::{cannot_be, inputs};
use crate::{FileError, text};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The largest text file that is read, bytes.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// The largest file of settings, such as a car or a season, bytes.
const MAX_SETTINGS_BYTES: u64 = 1 << 20;

/// The bytes of a file, which may have `limit` of them at most.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let too_large =
        || FileError::new(path, format_args!("is larger than the limit of {} MiB", limit >> 20));
    let file = File::open(path).map_err(cannot_be("read", path))?;
    inputs::note(path);
    if file.metadata().is_ok_and(|file| file.is_file() && file.len() > limit) {
        return Err(too_large());
    }
    // A pipe has no length to check in advance.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(cannot_be("read", path))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The text of a file, cleaned by [`text::decode`].
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_bytes(path, MAX_TEXT_BYTES).map(|bytes| text::decode(&bytes))
}

/// As [`read_text`], for a file of settings, whose limit is lower.
pub fn read_settings(path: &Path) -> Result<String, FileError> {
    read_bytes(path, MAX_SETTINGS_BYTES).map(|bytes| text::decode(&bytes))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_endless_file_is_refused_at_the_limit() {
        let error = read_text(Path::new("/dev/zero")).unwrap_err();
        assert_eq!(error.to_string(), "/dev/zero: is larger than the limit of 16 MiB");
    }
}
