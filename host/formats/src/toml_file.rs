//! Reading our own TOML formats, with errors that name the line and the nearest key.

use crate::FileError;
use crate::text::{grouped, line_of, suggestion};
use serde::de::DeserializeOwned;
use std::path::Path;
use toml_parser::lexer::TokenKind::{
    self, Atom, Comma, Comment, Equals, LeftCurlyBracket, LeftSquareBracket, Newline, Whitespace,
};

/// The most tables, and keys and values together, in a file: enough for the largest track.
const MAX_TABLES: usize = 111_000;
const MAX_WORDS: usize = 2_000_000;

/// Refuses a text that is too large, before the parser spends a hundred times its size on it. Each of
/// `limits` is some keys, how often they may be set in all, and what that counts.
pub fn check_size(
    path: &Path,
    text: &str,
    limits: &[(&[&str], usize, &str)],
) -> Result<(), FileError> {
    let (mut tables, mut words, mut counts) = (0, 0, vec![0; limits.len()]);
    let (mut last, mut last_word) = (Newline, "");
    for (kind, offset, word) in tokens(text) {
        let tally = |count: &mut usize, limit: usize, what: &str| {
            *count += 1;
            let cause = || format!("the file has over {} {what}, the limit", grouped(limit));
            (*count <= limit)
                .then_some(())
                .ok_or_else(|| FileError::at(path, line_of(text, offset), cause()))
        };
        match (last, kind) {
            (_, LeftCurlyBracket) | (Newline, LeftSquareBracket) => {
                tally(&mut tables, MAX_TABLES, "tables")?
            }
            (_, Equals) => {
                if let Some(index) = limits.iter().position(|(keys, ..)| keys.contains(&last_word))
                {
                    tally(&mut counts[index], limits[index].1, limits[index].2)?;
                }
            }
            (Equals | LeftSquareBracket | Comma | Newline, _) if kind != Newline => {
                tally(&mut words, MAX_WORDS, "keys and values")?
            }
            _ => {}
        }
        (last, last_word) = (kind, word);
    }
    Ok(())
}

/// Shows `visit` where each table begins and its numbers with their keys, without the cost of parsing.
/// A key comes once for each number in its list. A table ends where another begins.
pub(crate) fn skim<E>(
    text: &str,
    mut visit: impl FnMut(usize, &[(&str, f64)]) -> Result<(), E>,
) -> Result<(), E> {
    let (mut start, mut key, mut numbers) = (0, "", Vec::new());
    let (mut last, mut last_word) = (Newline, "");
    for (kind, offset, word) in tokens(text) {
        match (last, kind) {
            (_, LeftCurlyBracket) | (Newline, LeftSquareBracket) => {
                visit(std::mem::replace(&mut start, offset), &numbers)?;
                numbers.clear();
            }
            (_, Equals) => key = last_word,
            (Equals | LeftSquareBracket | Comma | Newline, Atom) => {
                // To the lexer a decimal point ends a word.
                let ends = |letter: char| !letter.is_alphanumeric() && !"+-._".contains(letter);
                let digits = text[offset..].split(ends).next().unwrap_or_default();
                numbers.extend(digits.replace('_', "").parse().map(|number| (key, number)));
            }
            _ => {}
        }
        (last, last_word) = (kind, word);
    }
    visit(start, &numbers)
}

/// The kind, the offset and the unquoted text of all that is neither space nor comment.
fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, usize, &str)> {
    let tokens = toml_parser::Source::new(text).lex();
    tokens.filter(|token| !matches!(token.kind(), Whitespace | Comment)).map(|token| {
        let (start, end) = (token.span().start(), token.span().end());
        (token.kind(), start, text[start..end].trim_matches(['"', '\'']))
    })
}

/// Parses `text`, which came from `path`. Give `T` the attribute `serde(deny_unknown_fields)`.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    let fault = |error: &toml::de::Error, cause| FileError {
        path: path.into(),
        line: error.span().map(|span| line_of(text, span.start)),
        cause,
    };
    let syntax = toml::Deserializer::parse(text).map_err(|error| {
        // Escapes show what the eye cannot see, such as a no-break space.
        let shown = |letter: char| match letter.is_whitespace() {
            true => letter.escape_debug().to_string(),
            false => letter.into(),
        };
        let line = line_of(text, error.span().unwrap_or_default().start);
        let row = text.lines().nth(line - 1).unwrap_or_default().trim_ascii();
        let row: String = row.chars().take(60).map(shown).collect();
        fault(&error, format!("bad TOML in `{row}`: {}", error.message().replace('\n', "; ")))
    })?;
    T::deserialize(syntax)
        .map_err(|error| fault(&error, in_plain_words(error.message().trim_end())))
}

/// Serde's message, without the names of Rust's types.
fn in_plain_words(message: &str) -> String {
    let whole = "expected a whole number, not below zero";
    let words = [
        ("expected f64", "expected a number"),
        ("expected u32", whole),
        ("expected u64", whole),
        ("expected usize", whole),
        ("missing field", "missing key"),
    ];
    words.iter().fold(with_nearest_name(message), |text, (from, to)| text.replace(from, to))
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
    fn keys_and_tables_are_counted_but_not_texts_or_comments() {
        let check = |text: &str| {
            let checked = check_size(Path::new("a.toml"), text, &[(&["x", "y"], 2, "spots")]);
            checked.map_err(|error| error.to_string())
        };
        assert_eq!(check("a = [{ x = 1, z = 'x = 1' }, { y = 2 }] # x = 3"), Ok(()));
        let third = check("[[a]]\nx = 1\n[[a]]\ny=1\n[[a]]\n'x' = 1");
        assert_eq!(third.unwrap_err(), "a.toml:6: the file has over 2 spots, the limit");
        assert!(check(&"{}".repeat(111_001)).unwrap_err().contains("over 111,000 tables"));
    }

    #[test]
    fn skimming_finds_the_numbers_of_each_table() {
        let text = "a = [{ x = 1.5, s = '2', 'y' = [inf, # 3\n 1_000] }]\n[[b]]\nx = -2e-1";
        let mut tables = Vec::new();
        let Ok(()) = skim(text, |offset, numbers| {
            tables.push(format!("{offset} {numbers:?}"));
            Ok::<_, std::convert::Infallible>(())
        });
        let inline = r#"5 [("x", 1.5), ("y", inf), ("y", 1000.0)]"#;
        assert_eq!(tables, ["0 []", inline, r#"52 [("x", -0.2)]"#]);
    }

    #[test]
    fn a_fault_is_told_in_plain_words_and_what_is_invisible_is_shown() {
        let cause = |text| parse::<Road>(Path::new("a.toml"), text).unwrap_err().cause;
        assert_eq!(cause("length = '1'"), "invalid type: string \"1\", expected a number");
        assert!(cause("length =\u{a0}1").starts_with("bad TOML in `length =\\u{a0}1`"));
    }

    #[test]
    fn a_misspelt_key_gets_its_line_and_the_nearest_key() {
        let error = parse::<Road>(Path::new("a.toml"), "length = 1\nwidht = 2\n").unwrap_err();
        assert_eq!(error.to_string(), "a.toml:2: unknown key `widht`; did you mean `width`?");
    }
}
