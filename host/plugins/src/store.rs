//! What drivers keep between races: a folder for each driver, with a file for each key.

use crate::System;
use race_formats::{FileError, file};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

const MAX_BYTES: usize = 16 << 20;
const MAX_KEYS: usize = 1024;
const MAX_KEY_LENGTH: usize = 100;

/// Stored data by key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StoredData(BTreeMap<String, ByteBuf>);

impl StoredData {
    /// What is stored in `folder`; nothing if that does not exist yet.
    pub fn read(folder: &Path) -> Result<StoredData, FileError> {
        let mut stored = StoredData::default();
        let listing = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(stored),
            listing => listing.and_then(|it| it.map(|file| Ok(file?.path())).collect()),
        };
        let mut paths: Vec<_> = listing.map_err(file::cannot_be("listed", folder))?;
        paths.sort();
        for path in paths.iter().filter(|path| !path.is_dir()) {
            if let Some(key) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".bin"))
            {
                let bytes = file::read_bytes(path, MAX_BYTES as u64)?;
                if stored.accepts(key, bytes.len()) {
                    stored.insert(key, bytes);
                }
            }
        }
        Ok(stored)
    }

    /// Adds these items to `folder`, as far as the limits allow.
    pub fn write(self, folder: &Path) -> Result<(), FileError> {
        if self.0.is_empty() {
            return Ok(());
        }
        file::make_folder(folder)?;
        let mut stored = StoredData::read(folder)?;
        // Only in this form of a path does Windows take `con.bin` for a file, and not for a device.
        let folder = fs::canonicalize(folder).map_err(file::cannot_be("read", folder))?;
        for (key, bytes) in self.0 {
            if stored.accepts(&key, bytes.len()) {
                // The suffix keeps a key such as `..` or `driver.so` from meaning anything.
                file::write(&folder.join(format!("{key}.bin")), &bytes)?;
                stored.insert(&key, bytes.into_vec());
            }
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&[u8]> {
        self.0.get(key).map(|bytes| bytes.as_slice())
    }

    /// Whether the key is well spelt, and there is room for `length` bytes under it.
    fn accepts(&self, key: &str, length: usize) -> bool {
        self.accepts_beside(&StoredData::default(), key, length)
    }

    /// As `accepts`, once the items of `newer` have been added.
    pub fn accepts_beside(&self, newer: &StoredData, key: &str, length: usize) -> bool {
        let kept = || self.0.iter().filter(|(old, _)| !newer.0.contains_key(*old));
        let others = || kept().chain(&newer.0).filter(|(other, _)| *other != key);
        let used: usize = others().map(|(_, bytes)| bytes.len()).sum();
        // Windows and macOS would take two such keys for one file.
        let has_namesake = System::HERE != System::Linux
            && others().any(|(other, _)| other.eq_ignore_ascii_case(key));
        (1..=MAX_KEY_LENGTH).contains(&key.len())
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
            && !has_namesake
            && others().count() < MAX_KEYS
            && length <= MAX_BYTES.saturating_sub(used)
    }

    pub fn insert(&mut self, key: &str, bytes: Vec<u8>) {
        self.0.insert(key.into(), bytes.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_never_replaces_one_that_differs_in_case() {
        let folder = tempfile::tempdir().unwrap();
        for key in ["line", "LINE"] {
            let mut data = StoredData::default();
            data.insert(key, key.into());
            data.write(folder.path()).unwrap();
        }
        let stored = StoredData::read(folder.path()).unwrap();
        assert_eq!(stored.get("line"), Some(&b"line"[..]));
        assert_eq!(stored.get("LINE").is_some(), System::HERE == System::Linux);
    }
}
