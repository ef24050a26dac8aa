//! A driver's library with what is known about it.

use crate::backend::{self, Hosting, Library, Program};
use crate::data::DataFolder;
use crate::policy::{self, POLICY, PolicyFile};
use crate::{Error, Fault, Info, Options, platform, system};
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
    pub bytes: Arc<Cow<'static, [u8]>>,
    /// Set if the bytes are a policy, and no code.
    pub policy: Option<PolicyFile>,
    pub data: Option<DataFolder>,
    pub info: Info,
    pub options: Arc<Options>,
    /// Whether it has been seen to need a working folder for each car.
    pub uses_working_folder: AtomicBool,
    /// Whether its cars cannot share a worker without affecting each other: it keeps files open, which
    /// count against one limit, or it brings libraries, which a process loads only once.
    pub needs_own_worker: AtomicBool,
    /// Its compiled form, if it is a WebAssembly module.
    pub program: OnceLock<Arc<Program>>,
    digest: OnceLock<[u8; 32]>,
    /// The one copy of a library that declares `SHARES_LIBRARY`, if it runs in this process.
    pub shared_library: OnceLock<Arc<Library>>,
}

impl Package {
    /// Loads the library to read its metadata.
    pub fn new(
        stem: String,
        origin: Origin,
        path: Option<&Path>,
        bytes: Cow<'static, [u8]>,
        options: &Arc<Options>,
    ) -> Result<Package, Error> {
        let data = path.map(DataFolder::beside).transpose()?.flatten();
        let bundles = data.as_ref().map(|data| platform::bundles_libraries(&bytes, &data.path));
        let mut package = Package {
            stem,
            origin,
            path: path.map(Path::to_owned),
            bytes: Arc::new(bytes),
            policy: None,
            data,
            needs_own_worker: AtomicBool::new(bundles.transpose()?.unwrap_or(false)),
            info: Info::default(),
            options: options.clone(),
            uses_working_folder: AtomicBool::new(false),
            program: OnceLock::new(),
            digest: OnceLock::new(),
            shared_library: OnceLock::new(),
        };
        if (POLICY.matches)(&package.bytes) || path.is_some_and(policy::has_suffix) {
            let policy = PolicyFile::read(&package.bytes).map_err(|cause| package.error(cause))?;
            package.policy = Some(policy);
        } else if package.hosting() != Hosting::Wasm {
            system::check_format(&package.bytes).map_err(|cause| package.error(cause))?;
        }
        package.info = backend::describe(&package)?;
        if let Some(policy) = &package.policy {
            package.info = policy.info(&package.stem, package.info.clone());
        }
        Ok(package)
    }

    /// Whether all the code that runs for it is our own.
    pub fn runs_stock_code(&self) -> bool {
        self.origin == Origin::Stock || self.policy.is_some()
    }

    /// The backend that runs it.
    pub fn hosting(&self) -> Hosting {
        let trusted = self.runs_stock_code() || self.options.trust || self.options.debug;
        match (backend::is_module(&self.bytes), trusted) {
            (true, _) => Hosting::Wasm,
            (false, true) => Hosting::Native,
            (false, false) => Hosting::Sandbox,
        }
    }

    /// The absolute path of its data folder.
    pub fn data_path(&self) -> Option<&Path> {
        self.data.as_ref().map(|data| data.path.as_path())
    }

    /// The error for a fault in loading it: the host's, or else the library's.
    pub fn load_error(&self, fault: Fault) -> Error {
        fault.of_driver().map_or_else(|error| error, |fault| self.error(fault))
    }

    /// A fault of the library, under its path or else its name.
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        FileError::new(self.path.as_deref().unwrap_or(Path::new(&self.stem)), cause).into()
    }

    pub fn digest(&self) -> &[u8; 32] {
        self.digest.get_or_init(|| Sha256::digest(&**self.bytes).into())
    }
}

/// The name of a library's file, without its extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
