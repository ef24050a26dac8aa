//! Users' files: finding them, reading them within a limit, and writing them whole or not at all.

mod folder;
mod inputs;
mod output;
mod read;
mod temp_registry;
mod write;

pub use folder::{children, existing, folder_of, kind_of, make_folder, try_children};
pub use inputs::Inputs;
pub use output::{Kind, Output, Refusal, check_outputs};
pub use read::{MAX_TEXT_BYTES, read_bytes, read_settings, read_text};
pub use temp_registry::{TempFolder, remove_temp_files};
pub use write::{Stream, write, write_with};

use crate::FileError;
use std::io;
use std::path::Path;

/// The system's message for an error, without its number.
pub fn describe(error: &io::Error) -> String {
    let words = error.to_string();
    words.split(" (os error").next().unwrap_or_default().trim_end_matches('.').to_lowercase()
}

/// Turns a system error into "`path`: cannot be `done`: why".
pub fn cannot_be(done: &str, path: &Path) -> impl Fn(io::Error) -> FileError + Copy {
    move |error| FileError {
        os_error: error.raw_os_error(),
        ..FileError::new(path, format_args!("cannot be {done}: {}", describe(&error)))
    }
}
