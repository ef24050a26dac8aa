//! Libraries that are loaded from memory.

use super::bundled::{self, Bundled};
use super::dynamic::Dynamic;
use super::elf::made_private;
use super::files::{has_proc, memory_file, seal};
use super::{checked, sandbox};
use crate::platform::loader_message;
use crate::scratch::ClaimedFolder;
use crate::{Error, Fault};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LOCAL, RTLD_NOW};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A library up to this size fits into the smallest memory budget, bytes.
const SMALL_LIBRARY: u64 = 8 << 20;

/// A library's bytes as a file of their own, which the loader takes for a new library.
pub(crate) struct Image {
    name: String,
    path: String,
    _storage: Storage,
    bundled: Vec<Bundled>,
    /// The bundled libraries, once they are loaded.
    loaded: Vec<Library>,
    /// Whether a lack of memory for it can only be the machine's fault.
    is_small: bool,
}

#[allow(dead_code, reason = "each keeps its file in existence")]
enum Storage {
    Memory(File),
    /// Without /proc, a file in memory has no path.
    Disk(ClaimedFolder),
}

impl Image {
    /// An image of the bytes as they are.
    pub fn plain(name: &str, bytes: &[u8]) -> Result<Image, Error> {
        Image::new(name, bytes, Vec::new(), 0)
    }

    /// An image that shares no state with other copies of the library. The libraries that it needs
    /// are looked for in its `data` folder first.
    pub fn private(name: &str, bytes: &[u8], data: Option<&Path>) -> Result<Image, Error> {
        Image::private_copies(name, bytes, data, 1, 0).map(|mut images| images.remove(0))
    }

    /// That many [`private`](Image::private) images, which take no descriptor below `lowest`.
    pub fn private_copies(
        name: &str,
        bytes: &[u8],
        data: Option<&Path>,
        count: usize,
        lowest: i32,
    ) -> Result<Vec<Image>, Error> {
        let bundled = data.map(|data| bundled::find(bytes, data)).transpose()?.unwrap_or_default();
        let is_supplied = |name: &[u8]| bundled.iter().any(|it| it.name == name && !it.has_soname);
        let private = made_private(bytes, is_supplied);
        (0..count).map(|_| Image::new(name, &private, bundled.clone(), lowest)).collect()
    }

    fn new(name: &str, bytes: &[u8], bundled: Vec<Bundled>, lowest: i32) -> Result<Image, Error> {
        let stored = if has_proc() { in_memory(name, bytes, lowest) } else { on_disk(bytes) };
        let (path, _storage) = stored
            .map_err(|error| Error::host(format_args!("`{name}` cannot be copied"), &error))?;
        let is_small = bundled.is_empty() && Dynamic::of(bytes).loaded_size() <= SMALL_LIBRARY;
        Ok(Image { name: name.into(), path, _storage, bundled, loaded: Vec::new(), is_small })
    }

    /// Loads the image. It is returned too if it must outlive the library. The detail of a fault that
    /// is not the host's is the end of a sentence about the library's file.
    ///
    /// # Safety
    /// The constructors of the library and of those that it brings run in this process.
    pub unsafe fn open(
        mut self,
        for_debugger: bool,
    ) -> Result<(libloading::Library, Option<Image>), Fault> {
        for Bundled { path, has_soname, .. } in &self.bundled {
            // Without a name of its own, it can supply its symbols only by making them global.
            let scope = if *has_soname { RTLD_LOCAL } else { RTLD_GLOBAL };
            // SAFETY: the caller accepts the constructors.
            let library = unsafe { Library::open(Some(path), RTLD_NOW | scope) };
            let library = library.map_err(|error| self.fault(&error))?;
            self.loaded.push(library);
        }
        // SAFETY: the caller accepts the constructors.
        let library = unsafe { Library::open(Some(&self.path), RTLD_NOW | RTLD_LOCAL) };
        let library = library.map_err(|error| self.fault(&error))?;
        Ok((library.into(), (for_debugger || !self.loaded.is_empty()).then_some(self)))
    }

    /// Decides who is at fault when the loader fails. It gives its cause only in words.
    fn fault(&self, error: &libloading::Error) -> Fault {
        let (name, words) = (&self.name, loader_message(error, &self.path));
        let says = |code| {
            let cause = race_formats::file::describe(&io::Error::from_raw_os_error(code));
            words.to_lowercase().ends_with(&cause)
        };
        let lacks_memory = ["failed to map", "cannot map", "cannot change memory protections"]
            .iter()
            .any(|phrase| words.contains(phrase))
            || says(libc::ENOMEM);
        let of_machine = [libc::EMFILE, libc::ENFILE, libc::EIO].into_iter().find(|&it| says(it));
        if let Some(code) = of_machine.or((lacks_memory && self.is_small).then_some(libc::ENOMEM)) {
            let what = format_args!("`{name}` cannot be loaded ({words})");
            return Error::host(what, &io::Error::from_raw_os_error(code)).into();
        }
        let remedy = match (says(libc::ENOENT) || says(libc::EACCES), sandbox::is_confined()) {
            (false, _) => String::new(),
            (true, false) => format!("; copy that library into {name}.data, or link it statically"),
            (true, true) => format!(
                "; confinement lets a driver load only the system's libraries and those in \
                 {name}.data, so copy that library there, or link it statically"
            ),
        };
        Fault::crashed(format!("cannot be loaded: {words}{remedy}"))
    }
}

/// Makes a memory file with these contents, which nothing can change.
fn in_memory(name: &str, bytes: &[u8], lowest: i32) -> io::Result<(String, Storage)> {
    let mut file = memory_file(name)?;
    file.write_all(bytes)?;
    seal(&file, libc::F_SEAL_WRITE)?;
    if file.as_raw_fd() < lowest {
        // SAFETY: the descriptor is open, and nothing else owns the new one.
        file = unsafe {
            File::from_raw_fd(checked(libc::fcntl(
                file.as_raw_fd(),
                libc::F_DUPFD_CLOEXEC,
                lowest,
            ))?)
        };
    }
    Ok((fresh_path(&file), Storage::Memory(file)))
}

fn on_disk(bytes: &[u8]) -> io::Result<(String, Storage)> {
    let folder = ClaimedFolder::new()?;
    let path = folder.path().join("driver.so");
    fs::write(&path, bytes)?;
    Ok((path.to_string_lossy().into(), Storage::Disk(folder)))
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
