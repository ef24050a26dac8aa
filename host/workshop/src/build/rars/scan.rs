//! Finding the includes, strings and identifiers of a C++ source, without a compiler.

use std::collections::BTreeSet;

/// What a source has outside its comments, in active and inactive branches alike.
#[derive(Debug, Default, PartialEq)]
pub struct Scan {
    /// The names in `#include "…"`.
    pub quoted: Vec<String>,
    /// The names in `#include <…>`.
    pub bracketed: Vec<String>,
    /// The other string literals, in which an escape is only the character after the backslash.
    pub texts: BTreeSet<String>,
    /// The identifiers.
    pub words: BTreeSet<String>,
}

impl Scan {
    /// Scans a source to its end, whatever is wrong with it.
    pub fn of(text: &str) -> Scan {
        let (mut scan, mut rest, mut last_word) = (Scan::default(), text, "");
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            rest = match first {
                '/' if after.starts_with('/') => up_to(after, "\n").1,
                '/' if after.starts_with('*') => up_to(&after[1..], "*/").1,
                '"' | '<' if last_word == "include" => {
                    // A name that is never closed ends with its line.
                    let ends = [if first == '"' { '"' } else { '>' }, '\n'];
                    let (name, rest) = after.split_once(ends).unwrap_or((after, ""));
                    let names = if first == '"' { &mut scan.quoted } else { &mut scan.bracketed };
                    names.push(name.into());
                    last_word = "";
                    rest
                }
                '"' | '\'' => {
                    let (text, rest) = literal(after, first);
                    scan.texts.extend((first == '"').then_some(text));
                    rest
                }
                _ if is_word(first) => {
                    let end = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                    last_word = &rest[..end];
                    scan.words.insert(last_word.into());
                    &rest[end..]
                }
                ' ' | '\t' => after,
                _ => {
                    last_word = "";
                    after
                }
            };
        }
        scan
    }

    /// The names in both kinds of `#include`.
    pub fn includes(&self) -> impl Iterator<Item = &String> {
        self.quoted.iter().chain(&self.bracketed)
    }
}

/// What comes before `end`, and what comes after it.
fn up_to<'a>(text: &'a str, end: &str) -> (&'a str, &'a str) {
    text.split_once(end).unwrap_or((text, ""))
}

/// The literal that ends at `quote` or with its line, and what follows it.
fn literal(text: &str, quote: char) -> (String, &str) {
    let (mut literal, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next().filter(|&letter| letter != quote && letter != '\n') {
        literal.extend(if letter == '\\' { letters.next() } else { Some(letter) });
    }
    (literal, letters.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = r#"// #include "no.h"
        # include "CAR.H" /* "no.dat" */
        #include <math.h>
        char quote = '"'; FILE *file = fopen("robots\\é.dat", "r"); // isn't
    "#;

    #[test]
    fn comments_and_characters_are_neither_includes_nor_texts() {
        let scan = Scan::of(SOURCE);
        assert_eq!((scan.quoted, scan.bracketed), (vec!["CAR.H".into()], vec!["math.h".into()]));
        assert_eq!(Vec::from_iter(scan.texts), ["r", "robots\\é.dat"]);
        assert!(scan.words.contains("fopen") && !scan.words.contains("isn"));
    }

    #[test]
    fn an_unclosed_name_hides_no_later_line() {
        for open in ['"', '<'] {
            let scan = Scan::of(&format!("#if 0\ninclude {open} 3\n#endif\n#include \"car.h\"\n"));
            assert_eq!(scan.quoted.last().unwrap(), "car.h");
        }
    }
}
