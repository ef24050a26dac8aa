//! Running the program as a user would, from an empty folder.
//!
//! Tests write `.so` for a library on every system. [`Folder`] puts this system's extension in its
//! place: in names, in arguments and in TOML files.
#![allow(dead_code, reason = "each test program uses a part")]

use race_plugins::System;
use serde_json::Value;
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

/// Whether a stranger's library runs confined. Where it cannot, the tests trust theirs.
pub const HAS_SANDBOX: bool = cfg!(target_os = "linux");

/// The variable that leads to the user's data folder, and the way on from there.
const DATA_FOLDER: (&str, &str) = match System::HERE {
    System::Linux => ("XDG_DATA_HOME", ""),
    System::MacOs => ("HOME", "Library/Application Support/"),
    System::Windows => ("APPDATA", ""),
};

/// A text with this system's extension for each `.so`.
pub fn native(text: &str) -> String {
    let mut parts = text.split(".so");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, rest| {
        done + if rest.starts_with(char::is_alphanumeric) { ".so" } else { DLL_SUFFIX } + rest
    })
}

/// A relative path as the program shows it on this system.
pub fn as_shown(path: &str) -> String {
    native(path).replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// An empty folder that is also the user's home.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(native(name))
    }

    /// Writes a file, and the folders on the way to it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        match str::from_utf8(contents.as_ref()) {
            Ok(text) if name.ends_with(".toml") => std::fs::write(&path, native(text)).unwrap(),
            _ => std::fs::write(&path, contents).unwrap(),
        }
        path
    }

    /// Compiles a C driver to `LIBRARY.so`.
    pub fn compile(&self, source: &Path, library: &str, flags: &[&str]) {
        let headers = concat!(env!("CARGO_MANIFEST_DIR"), "/../driver-api/include");
        let (flags, library) =
            ([&["-I", headers], flags].concat(), self.write(&format!("{library}.so"), ""));
        if !HAS_SANDBOX {
            return race_workshop::compile_unchecked(source, &flags, &library).unwrap();
        }
        // The tests of the sandbox need libraries of every kind, so these flags reach the linker too.
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC"]).args(flags).arg(source);
        let status = compiler.args(["-lm", "-o"]).arg(library).status();
        assert!(status.unwrap().success(), "{} does not compile", source.display());
    }

    /// Builds `fixtures/pacer.c` as `LIBRARY.so`. `defaults` changes the defaults of its
    /// parameters, as in `SPEED=14 LANE=3`.
    pub fn pacer(&self, library: &str, defaults: &str) {
        let flags: Vec<_> = defaults.split_whitespace().flat_map(|value| ["-D", value]).collect();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pacer.c");
        self.compile(&source, library, &flags);
    }

    /// Builds `fixtures/troubled.c` as `LIBRARY.so`, with one of its macros.
    pub fn troubled(&self, library: &str, trouble: &str) -> &Folder {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/troubled.c");
        self.compile(&source, library, &["-D", trouble]);
        self
    }

    /// An empty folder but for `drivers/pacer.so`, so that `pacer` names a driver.
    pub fn with_pacer() -> Folder {
        let folder = Folder::new();
        folder.pacer("drivers/pacer", "");
        folder
    }

    /// `race` with these arguments, which are separated by spaces. `RACE_PROGRAM` can name another
    /// build of it.
    pub fn command(&self, arguments: &str) -> Command {
        let program = std::env::var_os("RACE_PROGRAM");
        let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_race").into()));
        command.args(native(arguments).split_whitespace()).current_dir(self.0.path());
        command.env("RACE_TRUST", if HAS_SANDBOX { "0" } else { "1" });
        command.env(DATA_FOLDER.0, self.0.path()).env_remove("RACE_DRIVER_PATH");
        command
    }

    /// The name of a file in the user's data folder.
    pub fn in_data_folder(name: &str) -> String {
        format!("{}{name}", DATA_FOLDER.1)
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(
            status.success(),
            "race {arguments}: {status}\n{}",
            String::from_utf8_lossy(&stderr)
        );
        String::from_utf8(stdout).unwrap()
    }

    /// What a command prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }

    /// The result and the messages of a one-lap race, which must succeed.
    #[track_caller]
    pub fn race(&self, cars: usize, arguments: &str) -> (Value, String) {
        let command = format!("oval {cars} 1 fast --json {arguments}");
        let output = self.command(&command).output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "race {command}: {}\n{messages}", output.status);
        (serde_json::from_slice(&output.stdout).unwrap(), messages)
    }

    /// The message of a command that must end with this exit status.
    #[track_caller]
    pub fn failure(&self, arguments: &str, status: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "race {arguments}: {message}");
        message
    }
}

/// The result of the car in a grid slot, from 1.
pub fn car(result: &Value, grid: usize) -> &Value {
    result["cars"].as_array().unwrap().iter().find(|car| car["grid"] == grid).unwrap()
}

/// A measured table that is in the repository.
pub fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)
}

/// A file of the reference material beside the checkout, which must be there.
pub fn shared(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(name);
    path.canonicalize().unwrap_or_else(|_| panic!("this test needs {}", path.display()))
}
