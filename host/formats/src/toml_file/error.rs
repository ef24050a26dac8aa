//! Why a TOML value does not fit its type. Serde hands over the parts of each error as data, so the
//! messages can use the words of the file ("key", "number") and not those of Rust.

use crate::text::suggestion;
use serde::de::{self, Expected, Unexpected};
use std::fmt::Display;

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Error {
    /// Where the key or value begins in the text, bytes.
    pub offset: Option<usize>,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    /// `what` is "key" or "value".
    #[error("unknown {what} `{name}`{}", hint(name, known))]
    Unknown { what: &'static str, name: String, known: &'static [&'static str] },
    #[error("missing key `{0}`")]
    MissingKey(&'static str),
    /// `what` is "type" or "value".
    #[error("invalid {what}: {found}, expected {expected}")]
    Invalid { what: &'static str, found: String, expected: String },
    #[error("{0}")]
    Other(String),
}

fn hint(name: &str, known: &[&str]) -> String {
    match suggestion(name, known) {
        hint if hint.is_empty() => format!("; use one of {}", known.join(", ")),
        hint => hint,
    }
}

impl Error {
    fn new(cause: Cause) -> Error {
        Error { offset: None, cause }
    }

    fn invalid(what: &'static str, found: Unexpected, expected: &dyn Expected) -> Error {
        let (found, expected) = (found.to_string(), expected.to_string());
        Error::new(Cause::Invalid { what, found, expected })
    }

    /// Places the error, unless a value further inside has placed it already.
    pub fn at(self, offset: usize) -> Error {
        Error { offset: self.offset.or(Some(offset)), ..self }
    }

    /// Replaces the description of what was expected, if the error has one.
    pub fn expecting(mut self, description: &str) -> Error {
        if let Cause::Invalid { expected, .. } = &mut self.cause {
            *expected = description.into();
        }
        self
    }
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::new(Cause::Other(message.to_string()))
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Error {
        Error::invalid("type", found, expected)
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Error {
        Error::invalid("value", found, expected)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Error {
        Error::new(Cause::Unknown { what: "key", name: name.into(), known })
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Error {
        Error::new(Cause::Unknown { what: "value", name: name.into(), known })
    }

    fn missing_field(name: &'static str) -> Error {
        Error::new(Cause::MissingKey(name))
    }
}
