//! Running the program as a user would, from an empty folder.
#![allow(dead_code, reason = "each test program uses a part")]

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

/// An empty folder that is also the user's home.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders on the way to it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Compiles a C driver to `LIBRARY.so`.
    pub fn compile(&self, source: &Path, library: &str, flags: &[&str]) {
        let status = Command::new("cc")
            .args(["-shared", "-fPIC", "-I"])
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../driver-api/include"))
            .args(flags)
            .arg(source)
            .args(["-lm", "-o"])
            .arg(self.write(&format!("{library}.so"), ""))
            .status();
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
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_DATA_HOME", self.0.path()).env_remove("RACE_DRIVER_PATH");
        command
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
