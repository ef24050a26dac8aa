//! Reading our own TOML formats, with errors that name the line and the nearest key.

mod error;
mod value;

use crate::FileError;
use crate::text::line_of;
use serde::de::DeserializeOwned;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The most characters of a line that a message quotes.
const MAX_QUOTED: usize = 60;

/// Parses `text`, which came from `path`. Give `T` the attribute `serde(deny_unknown_fields)`.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    deserialize(path, text, parse_table(path, text)?)
}

/// The first half of [`parse`]: checks only the syntax.
pub fn parse_table<'a>(path: &Path, text: &'a str) -> Result<DeTable<'a>, FileError> {
    DeTable::parse(text).map(Spanned::into_inner).map_err(|error| {
        // Escapes show what the eye cannot see, such as a no-break space.
        let shown = |letter: char| match letter.is_whitespace() {
            true => letter.escape_debug().to_string(),
            false => letter.into(),
        };
        let line = error.span().map(|span| line_of(text, span.start));
        let row = text.lines().nth(line.unwrap_or(1) - 1).unwrap_or_default().trim_ascii();
        let row: String = row.chars().take(MAX_QUOTED).map(shown).collect();
        let mut cause = format!("bad TOML in `{row}`: {}", error.message().replace('\n', "; "));
        if error.span().and_then(|span| text.get(..span.start)).is_some_and(ends_in_escape) {
            cause += "; write a path with `/` in place of `\\`, which every system reads";
        }
        FileError { line, ..FileError::new(path, cause) }
    })
}

/// Whether a text stops just after a backslash, or after the `\U` with which `C:\Users` seems to
/// start a character's number.
fn ends_in_escape(text: &str) -> bool {
    text.trim_end_matches(['u', 'U', 'x']).ends_with('\\')
}

/// The second half of [`parse`]: makes a `T` of the table that was parsed from `text`.
pub fn deserialize<T: DeserializeOwned>(
    path: &Path,
    text: &str,
    table: DeTable,
) -> Result<T, FileError> {
    let root = Spanned::new(0..text.len(), DeValue::Table(table));
    T::deserialize(value::Value(root)).map_err(|error| FileError {
        line: error.offset.map(|offset| line_of(text, offset)),
        ..FileError::new(path, error)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde::Deserialize;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Road {
        length: f64,
        width: Option<Spanned<f64>>,
        seed: Option<u64>,
        side: Option<Side>,
        #[serde(default)]
        branches: Vec<Road>,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Side {
        Left,
        Right,
    }

    #[test]
    fn values_are_read_as_the_toml_crate_reads_them() {
        for text in [
            "length = 1_000\nwidth = 2.5e1\nseed = 0xff\nside = 'left'",
            "length = -inf\nseed = 18446744073709551615\nside = { right = {} }",
            "length = +1\n[[branches]]\nlength = 2\nbranches = [{ length = 0o17 }]",
        ] {
            let ours: Road = parse(Path::new("a.toml"), text).unwrap();
            let theirs: Road = toml::from_str(text).unwrap();
            assert_eq!(ours, theirs);
            assert_eq!(ours.width.map(|it| it.span()), theirs.width.map(|it| it.span()));
        }
    }

    #[test]
    fn an_error_has_its_line_and_plain_words() {
        for (text, message) in [
            ("length = '1'", "1: invalid type: string \"1\", expected a number"),
            ("length = 2001-01-01", "1: invalid type: date, expected a number"),
            ("\nlength = 1e999", "2: the number is too large"),
            (
                "seed = -1",
                "1: invalid value: integer `-1`, expected a whole number, not below zero",
            ),
            ("length = 1\nwidht = 2", "2: unknown key `widht`; did you mean `width`?"),
            ("\n\nside = 'rihgt'", "3: unknown value `rihgt`; did you mean `right`?"),
            ("side = 'up'", "1: unknown value `up`; use one of left, right"),
            ("side = 1", "1: use one of left, right, in quotes"),
            ("length = 1\n[[branches]]\nwidth = 2", "2: missing key `length`"),
            ("width = 2", "1: missing key `length`"),
        ] {
            let error = parse::<Road>(Path::new("a.toml"), text).unwrap_err();
            assert_eq!(error.to_string(), format!("a.toml:{message}"));
        }
    }

    #[test]
    fn a_path_with_backslashes_gets_advice() {
        for text in [r#"side = "drivers\mine.dll""#, r#"side = "C:\Users\me""#] {
            let error = parse::<Road>(Path::new("a.toml"), text).unwrap_err();
            assert!(error.cause.contains("write a path with `/`"), "{error}");
        }
    }

    #[test]
    fn the_text_of_a_file_is_quoted_as_it_is_and_what_is_invisible_is_shown() {
        let cause = |text| parse::<Road>(Path::new("a.toml"), text).unwrap_err().cause;
        assert_eq!(cause("'wid`th' = 1"), "unknown key `wid`th`; did you mean `width`?");
        assert!(cause("length = 'expected f64'").contains("string \"expected f64\""));
        assert!(cause("length =\u{a0}1").starts_with("bad TOML in `length =\\u{a0}1`"));
    }
}
