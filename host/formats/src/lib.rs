//! The track and car files that `race` reads and writes, and what all readers of users' files share.
#![forbid(unsafe_code)]

pub mod car;
mod error;
pub mod file;
pub mod text;
pub mod toml_file;
pub mod torcs;
pub mod track;
pub mod wording;

pub use error::FileError;
