//! Reading our own TOML formats, with errors that name the line and the nearest key.

use crate::FileError;
use crate::text::{line_of, suggestion};
use serde::de::DeserializeOwned;
use std::path::Path;

/// Parses `text`, which came from `path`. Give `T` the attribute `serde(deny_unknown_fields)`.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    toml::from_str(text).map_err(|error| FileError {
        path: path.into(),
        line: error.span().map(|span| line_of(text, span.start)),
        cause: with_nearest_name(error.message().trim_end()),
    })
}

/// Serde quotes an unknown name and then the known ones; this picks the nearest of those.
fn with_nearest_name(message: &str) -> String {
    let kinds = [("unknown field", "key"), ("unknown variant", "value")];
    let kind = kinds.iter().find(|(opening, _)| message.starts_with(opening));
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (Some((_, kind)), Some(unknown)) = (kind, quoted.next()) else {
        return message.replace('\n', "; ");
    };
    let known: Vec<&str> = quoted.collect();
    match suggestion(unknown, &known) {
        hint if hint.is_empty() => {
            format!("unknown {kind} `{unknown}`; use one of {}", known.join(", "))
        }
        hint => format!("unknown {kind} `{unknown}`{hint}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Road {
        length: f64,
        width: f64,
    }

    #[test]
    fn a_misspelt_key_gets_its_line_and_the_nearest_key() {
        let error = parse::<Road>(Path::new("a.toml"), "length = 1\nwidht = 2\n").unwrap_err();
        assert_eq!(error.to_string(), "a.toml:2: unknown key `widht`; did you mean `width`?");
    }
}
