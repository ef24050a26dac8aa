//! Running compilers.

use crate::{Error, disk};
use race_formats::file;
use std::env::{self, consts::ARCH};
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// A compiler.
#[derive(Clone, Copy)]
pub struct Tool {
    /// Its command, which may have several words.
    pub program: &'static str,
    /// The environment variable that names another program to use.
    pub variable: &'static str,
    pub purpose: &'static str,
    pub remedy: &'static str,
}

pub const CARGO: Tool = Tool {
    program: "cargo",
    variable: "CARGO",
    purpose: "Rust",
    remedy: "install Rust 1.95 or later, as with rustup",
};
pub const FPC: Tool = Tool {
    program: "fpc",
    variable: "FPC",
    purpose: "Pascal",
    remedy: "install Free Pascal for 64 bits (on Debian, fp-compiler), or name it in FPC",
};
/// The compilers for WebAssembly, in the order in which they are tried.
pub const WASM_CC: [Tool; 3] = for_wasm("WASM_CC", ["zig cc", ZIG_IN_PYTHON[0], "clang"]);
pub const WASM_CXX: [Tool; 3] = for_wasm("WASM_CXX", ["zig c++", ZIG_IN_PYTHON[1], "clang++"]);

/// Zig's compilers of C and C++, as `pip` installs them.
pub const ZIG_IN_PYTHON: [&str; 2] = match cfg!(windows) {
    true => ["python -m ziglang cc", "python -m ziglang c++"],
    false => ["python3 -m ziglang cc", "python3 -m ziglang c++"],
};

const fn for_wasm(variable: &'static str, [first, second, third]: [&'static str; 3]) -> [Tool; 3] {
    let remedy = "name Zig or Clang in WASM_CC and WASM_CXX, or leave them unset";
    let tool = Tool { program: first, variable, purpose: "WebAssembly", remedy };
    [tool, Tool { program: second, ..tool }, Tool { program: third, ..tool }]
}

impl Tool {
    /// Whether the environment names the program to use.
    pub fn is_named(self) -> bool {
        !words_of(self.variable).is_empty()
    }

    pub fn is_zig(self) -> bool {
        let command = self.command();
        let mut words = [command.get_program()].into_iter().chain(command.get_args());
        words.any(|word| disk::name(word.as_ref()).contains("zig"))
    }

    pub fn command(self) -> Command {
        let named = env::var_os(self.variable).filter(|named| Path::new(named).is_file());
        // Anything but a path may have arguments, as in `CC="ccache gcc"`.
        let mut words = match self.is_named() {
            true => words_of(self.variable).into_iter(),
            false => Vec::from_iter(self.program.split(' ').map(String::from)).into_iter(),
        };
        let mut command = match named {
            Some(path) => Command::new(path),
            None => {
                let program = words.next().unwrap_or_default();
                // Outside Visual Studio's own console, `cl` is not on the path and lacks its settings.
                let of_msvc = (program == "cl").then(|| find_msvc_tools::find(ARCH, "cl.exe"));
                let mut command = of_msvc.flatten().unwrap_or_else(|| Command::new(program));
                command.args(words);
                command
            }
        };
        command.stdin(Stdio::null());
        command
    }

    /// Runs a command from [`Tool::command`] to its end. It is no error if the command fails.
    pub fn attempt(self, command: &mut Command) -> Result<Output, Error> {
        command.output().map_err(|error| Error::MissingTool {
            program: command.get_program().to_string_lossy().into(),
            purpose: self.purpose,
            cause: file::describe(&error),
            remedy: self.remedy,
        })
    }

    /// Runs a command and returns what it printed. If it fails, the error is "`subject` `failure`".
    pub fn run(
        self,
        command: &mut Command,
        subject: &Path,
        failure: &str,
    ) -> Result<String, Error> {
        let Output { status, stdout, stderr } = self.attempt(command)?;
        let messages = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
        match status.success() {
            true => Ok(messages),
            false => Err(rejection(subject, failure, messages)),
        }
    }
}

pub fn rejection(subject: &Path, failure: &str, messages: String) -> Error {
    Error::Rejected { summary: format!("{} {failure}", subject.display()), messages }
}

/// The words of an environment variable such as `CFLAGS`.
pub fn words_of(variable: &str) -> Vec<String> {
    env::var(variable).unwrap_or_default().split_whitespace().map(String::from).collect()
}
