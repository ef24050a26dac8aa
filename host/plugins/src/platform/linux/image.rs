//! Libraries that are loaded from memory.

use super::elf::made_private;
use super::files::{memory_file, seal};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use race_formats::file::describe;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A library's bytes as a file of their own in memory, which the loader takes for a new library.
pub(crate) struct Image {
    _file: File,
    path: String,
}

impl Image {
    /// An image of the bytes as they are. An error is the end of a sentence about the library.
    pub fn plain(name: &str, bytes: &[u8]) -> Result<Image, String> {
        let file = sealed_file(name, bytes)
            .map_err(|error| format!("cannot be copied: {}", describe(&error)))?;
        Ok(Image { path: fresh_path(&file), _file: file })
    }

    /// An image that shares no state with other copies of the library.
    pub fn private(name: &str, bytes: &[u8]) -> Result<Image, String> {
        Image::plain(name, &made_private(bytes))
    }

    /// That many [`private`](Image::private) images.
    pub fn private_copies(name: &str, bytes: &[u8], count: usize) -> Result<Vec<Image>, String> {
        let private = made_private(bytes);
        (0..count).map(|_| Image::plain(name, &private)).collect()
    }

    /// Loads the image. The image is returned too if a debugger must be able to read its file.
    ///
    /// # Safety
    /// The library's constructors run in this process.
    pub unsafe fn open(
        self,
        for_debugger: bool,
    ) -> Result<(libloading::Library, Option<Image>), String> {
        // SAFETY: the caller accepts the constructors.
        match unsafe { Library::open(Some(&self.path), RTLD_NOW | RTLD_LOCAL) } {
            Ok(library) => Ok((library.into(), for_debugger.then_some(self))),
            Err(error) => Err(crate::platform::load_failure(&error, &self.path)),
        }
    }
}

/// A memory file with these contents, which nothing can change.
fn sealed_file(name: &str, bytes: &[u8]) -> io::Result<File> {
    let mut file = memory_file(name)?;
    file.write_all(bytes)?;
    seal(&file, libc::F_SEAL_WRITE)?;
    Ok(file)
}

/// A path to an open file that differs from every earlier one. The loader knows libraries by the text
/// of their paths, and descriptors are reused. So the path holds a counter in binary, written with
/// `./` for 1 and `/` for 0, neither of which changes where the path leads.
fn fresh_path(file: &File) -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let count = format!("{:b}", COUNT.fetch_add(1, Relaxed)).replace('1', "./").replace('0', "/");
    // A debugger would read `/proc/self` as its own process, and hang.
    let process = fs::read_link("/proc/self").unwrap_or_else(|_| "self".into());
    format!("/proc/{}/fd/{count}{}", process.display(), file.as_raw_fd())
}
