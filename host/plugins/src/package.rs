//! A driver's library with what is known about it.

use crate::native::{self, Image, Library};
use crate::{Error, Info, Options};
use race_api::abi;
use race_formats::FileError;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

/// Where a driver was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// In `./drivers`.
    DroppedIn,
    /// In a folder of `RACE_DRIVER_PATH`, or of [`Options::folders`].
    SearchPath,
    /// In the user's data folder.
    UserFolder,
    /// Within the program.
    Stock,
    /// It was given as a path or as bytes.
    Given,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Origin::DroppedIn => "./drivers",
            Origin::SearchPath => "RACE_DRIVER_PATH",
            Origin::UserFolder => "data folder",
            Origin::Stock => "stock",
            Origin::Given => "given",
        })
    }
}

/// A library's bytes, read once, so that a rebuild cannot change a race under way.
pub(crate) struct Package {
    /// The name that the user knows its file by. Unlike the driver's own, no stranger chooses it.
    pub stem: String,
    pub origin: Origin,
    pub path: Option<PathBuf>,
    pub bytes: Cow<'static, [u8]>,
    pub info: Info,
    pub options: Arc<Options>,
    /// Whether it has been seen to need a working folder for each car.
    pub uses_working_folder: AtomicBool,
    digest: OnceLock<[u8; 32]>,
    /// The one copy of a library that declares `SHARES_LIBRARY`, if it runs in this process.
    shared: Option<Arc<Library>>,
}

impl Package {
    /// Loads the library to read its metadata: here if it is trusted, and else by `ask_worker`.
    pub fn new(
        stem: String,
        origin: Origin,
        path: Option<&Path>,
        bytes: Cow<'static, [u8]>,
        options: &Arc<Options>,
        ask_worker: fn(&Package) -> Result<Info, Error>,
    ) -> Result<Package, Error> {
        let mut package = Package {
            stem,
            origin,
            path: path.map(Path::to_owned),
            bytes,
            info: Info::default(),
            options: options.clone(),
            uses_working_folder: AtomicBool::new(false),
            digest: OnceLock::new(),
            shared: None,
        };
        native::check_format(&package.bytes).map_err(|cause| package.error(cause))?;
        if package.is_confined() {
            package.info = ask_worker(&package)?;
        } else {
            let library = package.library().map_err(|cause| package.error(cause))?;
            package.info = library.info().clone();
            package.shared = package.info.has(abi::SHARES_LIBRARY).then_some(library);
        }
        Ok(package)
    }

    pub fn is_confined(&self) -> bool {
        self.origin != Origin::Stock && !self.options.trust && !self.options.debug
    }

    /// The library for one more car in this process.
    pub fn library(&self) -> Result<Arc<Library>, String> {
        if let Some(shared) = &self.shared {
            return Ok(shared.clone());
        }
        let suspect = (self.origin != Origin::Stock).then_some(self.stem.as_str());
        let image = match suspect {
            Some(_) => Image::new(&self.stem, &native::made_private(&self.bytes)),
            None => Image::new(&self.stem, &self.bytes),
        };
        Library::load(image?, suspect, self.options.debug).map(Arc::new)
    }

    /// A fault of the library, under its path or else its name.
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        FileError::new(self.path.as_deref().unwrap_or(Path::new(&self.stem)), cause).into()
    }

    pub fn digest(&self) -> &[u8; 32] {
        self.digest.get_or_init(|| Sha256::digest(&self.bytes).into())
    }
}

/// The name of a library's file, without `.so`.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
