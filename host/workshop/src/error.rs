//! Why a driver could not be made or built.

use race_formats::FileError;
use race_formats::file::Refusal;

/// Why a driver could not be made or built.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A file is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// The output would replace a file that must stay.
    #[error(transparent)]
    Output(#[from] Refusal),
    /// The host or the machine failed while the library was tried.
    #[error(transparent)]
    Host(#[from] race_plugins::Error),
    /// A compiler is not installed.
    #[error("`{program}` is needed to build {purpose}, but cannot be run: {cause}; {remedy}")]
    MissingTool {
        /// The command.
        program: String,
        /// The language.
        purpose: &'static str,
        /// The system's message.
        cause: String,
        /// How to get it.
        remedy: &'static str,
    },
    /// Nothing that is installed builds a language for WebAssembly.
    #[error("nothing here builds {purpose} for WebAssembly; {remedy}")]
    MissingWasmTool {
        /// The language.
        purpose: &'static str,
        /// What to install.
        remedy: &'static str,
    },
    /// A compiler or linker failed.
    #[error("{}", format!("{summary}\n{messages}").trim_end())]
    Rejected {
        /// What failed.
        summary: String,
        /// What the tool printed, on several lines, unless the user has seen that already.
        messages: String,
    },
}
