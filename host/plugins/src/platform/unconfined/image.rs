//! Libraries that are loaded from a temporary copy. The user's own file is never in use, so it can be
//! built again during a race.

use crate::scratch::{self, ClaimedFolder};
use crate::{Error, Fault, System};
use libloading::Library;
use race_formats::file;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A library's bytes in a file of their own, which the loader takes for a new library.
pub(crate) struct Image {
    name: String,
    path: PathBuf,
    _folder: ClaimedFolder,
}

impl Image {
    /// An image of the bytes as they are.
    pub fn plain(name: &str, bytes: &[u8]) -> Result<Image, Error> {
        Image::private(name, bytes, None)
    }

    /// An image with copies of the libraries in `data` and `data/lib` beside it, where the loader looks
    /// for those that it needs.
    pub fn private(name: &str, bytes: &[u8], data: Option<&Path>) -> Result<Image, Error> {
        let mut bundled = Vec::new();
        for folder in data.into_iter().flat_map(|data| [data.join("lib"), data.into()]) {
            let is_library = |path: &PathBuf| System::of_name(path) == Some(System::HERE);
            bundled.extend(file::try_children(&folder)?.into_iter().filter(is_library));
        }
        let write = || -> io::Result<Image> {
            let folder = ClaimedFolder::new()?;
            for library in &bundled {
                fs::copy(library, folder.path().join(library.file_name().unwrap_or_default()))?;
            }
            let path = folder.path().join("race-driver").with_extension(System::HERE.suffix());
            fs::write(&path, bytes)?;
            Ok(Image { name: name.into(), path, _folder: folder })
        };
        write().map_err(|error| scratch::unusable_for(format_args!("a copy of `{name}`"), error))
    }

    /// Loads the image. It is returned too, as its file must outlive the library. The detail of a fault
    /// is the end of a sentence about the library's file.
    ///
    /// # Safety
    /// The constructors of the library and of those that it brings run in this process.
    pub unsafe fn open(self, _for_debugger: bool) -> Result<(Library, Option<Image>), Fault> {
        // SAFETY: the caller accepts the constructors.
        match unsafe { load(&self.path) } {
            Ok(library) => Ok((library, Some(self))),
            Err(error) => {
                let words = crate::platform::loader_message(&error, &self.path.to_string_lossy());
                let remedy = format!(
                    "if it needs another library, copy that into {}.data, or link it statically",
                    self.name
                );
                Err(Fault::crashed(format!("cannot be loaded: {words}; {remedy}")))
            }
        }
    }
}

/// # Safety
/// The library's constructors run in this process.
#[cfg(windows)]
unsafe fn load(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
    // SAFETY: the caller accepts the constructors.
    unsafe { Library::load_with_flags(path.as_os_str(), LOAD_WITH_ALTERED_SEARCH_PATH) }
        .map(Into::into)
}

/// # Safety
/// The library's constructors run in this process.
#[cfg(unix)]
unsafe fn load(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: the caller accepts the constructors.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}
