//! Finding the compiler of native C and C++, and the options that differ between compilers and systems.

use super::symbols::ENTRY;
use super::tool::{Tool, ZIG_IN_PYTHON, words_of};
use crate::{Error, Language, disk};
use race_formats::FileError;
use race_plugins::System;
use std::env::consts::ARCH;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The commands for C and for C++, in the order in which they are tried.
const PROGRAMS: &[[&str; 2]] = match System::HERE {
    System::Linux | System::MacOs => &[["cc", "c++"], ["zig cc", "zig c++"], ZIG_IN_PYTHON],
    System::Windows => {
        &[["gcc", "g++"], ["cl", "cl"], ["clang", "clang++"], ["zig cc", "zig c++"], ZIG_IN_PYTHON]
    }
};

const REMEDIES: [&str; 2] = match System::HERE {
    System::Linux => [
        "install a C compiler (on Debian, gcc), or name one in CC",
        "install a C++ compiler (on Debian, g++), or name one in CXX",
    ],
    System::MacOs => ["run `xcode-select --install`, or name a compiler in CC or CXX"; 2],
    System::Windows => {
        ["install a 64-bit MinGW, Visual Studio's build tools for C++, or Zig \
        (`python -m pip install ziglang`), or name a compiler in CC or CXX"; 2]
    }
};

/// Whose options a compiler takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// GCC or Clang with the usual linker of Linux, macOS or MinGW.
    Gnu,
    Zig,
    /// Clang with Microsoft's libraries and linker.
    ClangForMsvc,
    /// Microsoft's `cl`, or `clang-cl`.
    Msvc,
}

/// A compiler of C or C++, which links too.
#[derive(Clone, Copy)]
pub struct Compiler {
    pub tool: Tool,
    pub family: Family,
}

/// What goes into a library besides its object files.
#[derive(Clone, Copy, Default)]
pub struct Linking<'a> {
    /// Whether to leave out symbols and debug information.
    pub strip: bool,
    /// Where to look for the libraries that `LDFLAGS` names.
    pub folders: &'a [PathBuf],
    /// Further options, in the compiler's own spelling.
    pub options: &'a [OsString],
}

impl Compiler {
    /// The one that the environment names, or else the first that builds for this machine. If there is
    /// none it is the usual one, whose failure then says what to install.
    pub fn of(language: Language) -> Compiler {
        static C: LazyLock<Compiler> = LazyLock::new(|| Compiler::first(Language::C, |_| true));
        static CPP: LazyLock<Compiler> = LazyLock::new(|| Compiler::first(Language::Cpp, |_| true));
        if language == Language::C { *C } else { *CPP }
    }

    /// The compiler of RARS's robots, which need GNU's extensions and its names for symbols.
    pub fn for_robots() -> Result<Compiler, Error> {
        static FOUND: LazyLock<Compiler> =
            LazyLock::new(|| Compiler::first(Language::Cpp, |family| family == Family::Gnu));
        Some(*FOUND).filter(|it| it.family == Family::Gnu).ok_or_else(|| Error::MissingTool {
            program: "g++".into(),
            purpose: "a RARS robot",
            cause: "CXX names a compiler of another kind".into(),
            remedy: "name GCC there, or a Clang that is not the one for Visual Studio",
        })
    }

    fn first(language: Language, is_wanted: impl Fn(Family) -> bool) -> Compiler {
        let (index, variable, purpose) =
            if language == Language::C { (0, "CC", "C") } else { (1, "CXX", "C++") };
        let tool = |programs: &[&'static str; 2]| Tool {
            program: programs[index],
            variable,
            purpose,
            remedy: REMEDIES[index],
        };
        let working = |tool| Some(Compiler { tool, family: family_of(tool)? });
        let mut found = PROGRAMS.iter().map(tool).filter_map(working);
        let usual = Compiler { tool: tool(&PROGRAMS[0]), family: Family::Gnu };
        found.find(|it| is_wanted(it.family) || it.tool.is_named()).unwrap_or(usual)
    }

    /// The start of a command that compiles one source to `object`, for a library.
    pub fn compiling(self, object: &Path, debug: bool) -> Command {
        let mut command = self.tool.command();
        if self.family == Family::Msvc {
            // Each copy of the library gets a C library of its own, and needs none to be installed.
            command.args(["/nologo", "/c", "/MT", "/Z7", "/utf-8", "/fp:precise"]);
            command.args(["/D_CRT_SECURE_NO_WARNINGS", "/D_USE_MATH_DEFINES"]);
            command.arg(if debug { "/Od" } else { "/O2" }).arg(joined("/Fo", object));
            return command;
        }
        command.args(match System::HERE {
            System::Linux => &["-fPIC"][..],
            // The loader would let copies of the library share the statics of inline functions.
            System::MacOs => &["-fPIC", "-fvisibility=hidden"],
            System::Windows => &["-D_CRT_SECURE_NO_WARNINGS", "-D_USE_MATH_DEFINES"],
        });
        command.args(self.zig_defaults());
        gnu_compiling(command, object, debug)
    }

    /// The options that choose the language and its warnings.
    pub fn dialect(family: Family, language: Language) -> &'static [&'static str] {
        match (family, language) {
            (Family::Msvc, Language::C) => &["/TC", "/std:c17", "/W2"],
            (Family::Msvc, _) => &["/TP", "/std:c++20", "/EHsc", "/W2"],
            (_, Language::C) => &["-xc", "-std=gnu17", "-Wall"],
            (_, _) => &["-xc++", "-std=gnu++20", "-Wall"],
        }
    }

    /// The command that links a library with no undefined names. On Linux it exports only the entry, so
    /// that no other name can clash with one in the host or in another copy of the driver; elsewhere a
    /// name belongs to its library anyway. It may write more files beside `library`.
    pub fn linking(
        self,
        objects: &[PathBuf],
        library: &Path,
        Linking { strip, folders, options }: Linking,
    ) -> Result<Command, FileError> {
        let mut linker = self.tool.command();
        if self.family == Family::Msvc {
            linker.args(["/nologo", "/LD"]).arg(joined("/Fe", library)).args(objects);
            // The first release's header does not mark the entry for export.
            linker.args(["/link", "/INCREMENTAL:NO", &format!("/EXPORT:{ENTRY}")]);
            linker.args(folders.iter().map(|folder| joined("/LIBPATH:", folder)));
            linker.args(options).args(words_of("LDFLAGS"));
            return Ok(linker);
        }
        linker.arg("-shared").args(self.zig_defaults()).arg("-o").arg(library);
        linker.args(folders.iter().map(|folder| joined("-L", folder)));
        linker.args(options).args(objects);
        match (System::HERE, self.family) {
            (System::Linux, family) => {
                let exports = library.with_extension("exports");
                disk::write(&exports, format!("{{ global: {ENTRY}; local: *; }};\n"))?;
                linker.args(["-Wl,-z,defs", "-Xlinker", "--version-script", "-Xlinker"]);
                linker.arg(exports);
                // Where to find the libraries that other libraries need.
                for folder in folders.iter().filter(|_| family == Family::Gnu) {
                    linker.arg("-Xlinker").arg(joined("-rpath-link=", folder));
                }
                linker.args(words_of("LDFLAGS")).arg("-lm").args(strip.then_some("-s"));
            }
            (System::MacOs, Family::Gnu) => {
                linker.args([&format!("-Wl,-exported_symbol,_{ENTRY}"), "-Wl,-rpath,@loader_path"]);
                linker.args(words_of("LDFLAGS")).args(strip.then_some("-Wl,-x,-S"));
            }
            (System::Windows, Family::Gnu) => {
                // Other machines lack MinGW's own libraries. Those that the user names stay dynamic.
                linker.args(["-static", "-Wl,-Bdynamic"]).args(words_of("LDFLAGS"));
                linker.arg("-Wl,-Bstatic").args(strip.then_some("-s"));
            }
            (_, Family::ClangForMsvc) => {
                linker.arg(format!("-Wl,/EXPORT:{ENTRY}")).args(words_of("LDFLAGS"));
            }
            (_, _) => _ = linker.args(words_of("LDFLAGS")).args(strip.then_some("-s")),
        }
        Ok(linker)
    }

    /// Zig would build only for this very processor, turn assertions off, and add checks of its own.
    fn zig_defaults(self) -> &'static [&'static str] {
        match self.family {
            Family::Zig => &["-mcpu=baseline", "-UNDEBUG", "-fno-sanitize=undefined"],
            Family::Gnu | Family::ClangForMsvc | Family::Msvc => &[],
        }
    }
}

/// Adds the options with which GCC, Clang and Zig compile one source to `object`.
pub fn gnu_compiling(mut command: Command, object: &Path, debug: bool) -> Command {
    // Fused multiplications would make results depend on the processor.
    command.args(["-c", "-g", "-ffp-contract=off"]);
    command.arg(if debug { "-O0" } else { "-O2" }).arg("-o").arg(object);
    command
}

/// An option with a path straight after it.
pub fn joined(option: &str, path: &Path) -> OsString {
    OsString::from_iter([option.as_ref(), path.as_os_str()])
}

/// Nothing if the tool cannot be run, or builds for another kind of machine.
fn family_of(tool: Tool) -> Option<Family> {
    let mut command = tool.command();
    let name = Path::new(command.get_program()).file_stem()?.to_ascii_lowercase();
    if name == "cl" || name == "clang-cl" {
        return command.output().ok().map(|_| Family::Msvc);
    }
    let answer = command.arg("-dumpmachine").output().ok().filter(|it| it.status.success())?;
    let machine = String::from_utf8_lossy(&answer.stdout);
    // Many installations of MinGW are for 32 bits, and Cygwin's libraries need Cygwin.
    let is_misfit = cfg!(windows) && (!machine.starts_with(ARCH) || machine.contains("cygwin"));
    let family = match (tool.is_zig(), machine.contains("msvc")) {
        (true, _) => Family::Zig,
        (false, true) => Family::ClangForMsvc,
        (false, false) => Family::Gnu,
    };
    (!is_misfit || tool.is_named()).then_some(family)
}
