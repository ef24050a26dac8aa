//! The stock drivers, and the sources that users' drivers are built from. They are embedded so that
//! an installed `race` needs no checkout. The stock tracks and cars are in `race-stock-data`.
#![forbid(unsafe_code)]

pub mod embedded_sources;

/// The libraries of the stock drivers, in alphabetical order.
pub static LIBRARIES: &[Library] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));

/// A shared library of stock drivers.
#[derive(Debug)]
pub struct Library {
    /// The name of its crate.
    pub name: &'static str,
    /// The names of its drivers.
    pub drivers: &'static [&'static str],
    /// For any processor and then, in an optimised build for x86-64, for those with AVX2.
    files: &'static [File],
}

/// One build of a [`Library`].
#[derive(Debug)]
pub struct File {
    /// Its contents.
    pub bytes: &'static [u8],
    /// In a build for profiling, where it is on disk: a profiler reads the symbols from there.
    pub path: Option<&'static str>,
}

impl Library {
    /// The library that holds a driver.
    pub fn of(driver: &str) -> Option<&'static Library> {
        LIBRARIES.iter().find(|library| library.drivers.contains(&driver))
    }

    /// The quickest build that this processor can run. All give the same results.
    pub fn file(&self) -> &'static File {
        #[cfg(target_arch = "x86_64")]
        if let Some(file) = self.files.get(1).filter(|_| is_x86_feature_detected!("avx2")) {
            return file;
        }
        &self.files[0]
    }

    /// The symbol of the function that returns a driver's table, if that is not the usual one.
    pub fn own_entry(&self, driver: &str) -> Option<String> {
        (self.drivers.len() > 1).then(|| format!("race_driver_entry_{driver}"))
    }
}
