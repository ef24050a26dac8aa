//! The languages that drivers are written in.

use crate::disk;
use std::path::Path;

/// A language that drivers are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Language {
    Rust,
    C,
    Cpp,
    Pascal,
}

impl Language {
    /// The language of a source file, by its extension.
    pub(crate) fn of(path: &Path) -> Option<Language> {
        match disk::extension(path).as_str() {
            "rs" => Some(Language::Rust),
            "c" => Some(Language::C),
            "cpp" | "cc" | "cxx" | "c++" => Some(Language::Cpp),
            "pas" | "pp" | "lpr" | "dpr" => Some(Language::Pascal),
            _ => None,
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Language::Rust => "rs",
            Language::C => "c",
            Language::Cpp => "cpp",
            Language::Pascal => "pas",
        }
    }
}

pub(crate) fn is_object(path: &Path) -> bool {
    matches!(disk::extension(path).as_str(), "o" | "obj")
}

/// Whether a file is a source, a header or an object file.
pub(crate) fn is_code(path: &Path) -> bool {
    let is_header = matches!(disk::extension(path).as_str(), "h" | "hpp" | "hh" | "inc");
    Language::of(path).is_some() || is_header || is_object(path)
}
