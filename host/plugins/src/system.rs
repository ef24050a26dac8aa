//! The operating systems that native drivers are built for, and telling their libraries apart.

use crate::platform;
use std::env::consts::ARCH;
use std::fmt;
use std::path::Path;

/// An operating system, with its format of libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    /// The one that this program runs on.
    pub const HERE: System = if cfg!(windows) {
        System::Windows
    } else if cfg!(target_vendor = "apple") {
        System::MacOs
    } else {
        System::Linux
    };

    /// The extension of its shared libraries, without the dot.
    pub const fn suffix(self) -> &'static str {
        match self {
            System::Linux => "so",
            System::MacOs => "dylib",
            System::Windows => "dll",
        }
    }

    /// The one whose libraries have this path's extension, in any letter case.
    pub fn of_name(path: &Path) -> Option<System> {
        let extension = path.extension()?;
        let all = [System::Linux, System::MacOs, System::Windows];
        all.into_iter().find(|system| extension.eq_ignore_ascii_case(system.suffix()))
    }

    /// The one whose programs and libraries start with these bytes.
    pub fn of_contents(start: &[u8]) -> Option<System> {
        match start {
            [0x7f, b'E', b'L', b'F', ..] => Some(System::Linux),
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Some(System::MacOs),
            [b'M', b'Z', ..] => Some(System::Windows),
            _ => None,
        }
    }

    /// A symbol of a library or an object file, without the prefix that this system gives it.
    pub fn name_in_c(self, symbol: &str) -> &str {
        match self {
            System::Linux => None,
            System::MacOs => symbol.strip_prefix('_'),
            System::Windows => symbol.strip_prefix("__imp_"),
        }
        .unwrap_or(symbol)
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            System::Linux => "Linux",
            System::MacOs => "macOS",
            System::Windows => "Windows",
        })
    }
}

/// Why a file in this system's format cannot be loaded.
pub(crate) enum Defect {
    OtherProcessor,
    /// It is an object file or a program.
    NoLibrary,
    Damaged,
}

/// Says why the bytes are no library for this machine, as the end of a sentence about their file.
pub(crate) fn check_format(bytes: &[u8]) -> Result<(), String> {
    let build = "`race drivers build` makes one from a source or object file";
    let foreign = |target: &dyn fmt::Display| {
        format!(
            "is built for {target}; ask its author for a build for {} on {ARCH}, or for one with \
             --wasm, which runs everywhere",
            System::HERE
        )
    };
    match System::of_contents(bytes) {
        None => Err(format!("is not a shared library or a WebAssembly module; {build}")),
        Some(System::HERE) => platform::check_library(bytes).map_err(|defect| match defect {
            Defect::OtherProcessor => foreign(&"another processor"),
            Defect::NoLibrary => {
                format!("is an object file or a program, not a shared library; {build}")
            }
            Defect::Damaged => "is cut short or damaged; copy or build it again".into(),
        }),
        Some(other) => Err(foreign(&other)),
    }
}
