//! The lines of a `.trk` file: some numbers, and then a comment that has no marker.

use crate::FileError;
use std::fmt::Display;
use std::path::Path;

/// Signs that start a comment even where it fills the line or touches a number.
const COMMENT_SIGNS: [char; 4] = ['#', ';', '/', '('];

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    path: &'a Path,
    text: &'a str,
    pub line: usize,
}

impl Record<'_> {
    /// How many numbers it starts with, up to three. Those of a comment count too.
    pub fn count(&self) -> usize {
        let numeric = |word: &&str| {
            word.trim_start_matches(['+', '-', '.', ',']).starts_with(|c: char| c.is_ascii_digit())
        };
        self.text.split_whitespace().take(3).take_while(numeric).count()
    }

    /// Whether it holds nothing but one word.
    pub fn is_bare(&self) -> bool {
        self.text.split_whitespace().nth(1).is_none()
    }

    /// Its first `N` numbers, which are `what`.
    pub fn values<const N: usize>(&self, what: impl Display) -> Result<[f64; N], FileError> {
        let mut words = self.text.split_whitespace();
        let mut values = [0.0; N];
        for (index, value) in values.iter_mut().enumerate() {
            let word = words.next().ok_or_else(|| {
                self.error(format_args!("expected {what}, but found only {index} of {N} numbers"))
            })?;
            let digits = if index + 1 == N { without_comment(word) } else { word };
            *value =
                digits.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| {
                    self.error(format_args!("expected {what}, but {}", why_no_number(word)))
                })?;
        }
        Ok(values)
    }

    pub fn error(&self, cause: impl Display) -> FileError {
        FileError::at(self.path, self.line, cause)
    }
}

fn without_comment(word: &str) -> &str {
    match word.split_once(COMMENT_SIGNS) {
        // "1/2" is a fraction, not the number 1 with a comment.
        Some((number, rest)) if !rest.starts_with(|c: char| c.is_ascii_digit()) => number,
        _ => word.trim_end_matches(','),
    }
}

fn why_no_number(word: &str) -> String {
    let shown: String = word.chars().take(40).collect();
    if word.contains(',') && word.contains(|c: char| c.is_ascii_digit()) {
        format!("`{shown}` has a comma; use a decimal point, and spaces between numbers")
    } else if word.parse::<f64>().is_ok() {
        format!("`{shown}` is not a finite number")
    } else {
        format!("`{shown}` is not a number")
    }
}

/// The records of a file that are still to be read.
#[derive(Clone)]
pub(super) struct Records<'a> {
    path: &'a Path,
    lines: std::str::Lines<'a>,
    /// The number of the last line that was taken.
    line: usize,
}

impl<'a> Records<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Records<'a> {
        Records { path, lines: text.lines(), line: 0 }
    }

    /// The record that comes after `skipped` others, without taking any.
    pub fn peek(&self, skipped: usize) -> Option<Record<'a>> {
        self.clone().nth(skipped)
    }

    /// Takes the next record, which must start with `N` numbers that are `what`.
    pub fn take_values<const N: usize>(
        &mut self,
        what: impl Display,
    ) -> Result<(Record<'a>, [f64; N]), FileError> {
        let record = self.next().ok_or_else(|| {
            FileError::at(self.path, self.line.max(1), format_args!("the file ends before {what}"))
        })?;
        Ok((record, record.values(what)?))
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        loop {
            let text = self.lines.next()?.trim();
            self.line += 1;
            if !text.is_empty() && !text.starts_with(COMMENT_SIGNS) {
                return Some(Record { path: self.path, text, line: self.line });
            }
        }
    }
}
