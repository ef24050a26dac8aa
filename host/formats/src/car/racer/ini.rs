//! The tree syntax of Racer's `.ini` and `.crv` files.

use crate::FileError;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::iter::successors;
use std::path::{Path, PathBuf};

/// The deepest nesting of blocks, and the longest chain of bases.
const MAX_DEPTH: usize = 64;
/// The most warnings that are kept for one file.
const MAX_WARNINGS: usize = 20;
const ROOT: usize = 0;

#[derive(Default)]
struct Entry<'a> {
    line: usize,
    value: &'a str,
    base: Option<usize>,
    /// The first child of each name. Comments are children with an empty name.
    children: BTreeMap<&'a str, usize>,
}

/// A parsed file, which collects warnings as values are read from it.
pub struct Ini<'a> {
    path: PathBuf,
    entries: Vec<Entry<'a>>,
    warnings: RefCell<Vec<FileError>>,
}

impl<'a> Ini<'a> {
    /// Parses `text`, which came from `path`.
    pub fn parse(path: &Path, text: &'a str) -> Result<Ini<'a>, FileError> {
        let entries = vec![Entry::default()];
        let mut ini = Ini { path: path.into(), entries, warnings: RefCell::default() };
        let (mut open, mut latest) = (Vec::new(), ROOT);
        for (line, mut rest) in (1..).zip(text.lines().map(str::trim)) {
            while let Some(sign) = rest.chars().next() {
                let parent = open.last().copied().unwrap_or(ROOT);
                let mut taken = rest.len();
                match sign {
                    '=' | '~' | '{' if latest == ROOT => {
                        return Err(FileError::at(
                            path,
                            line,
                            format_args!("`{sign}` follows no name"),
                        ));
                    }
                    '{' if open.len() == MAX_DEPTH => {
                        let cause = format!("blocks are nested more than {MAX_DEPTH} deep");
                        return Err(FileError::at(path, line, cause));
                    }
                    '=' => ini.entries[latest].value = rest[1..].trim(),
                    '~' => ini.set_base(latest, rest[1..].trim(), line)?,
                    ';' => latest = ini.add(parent, "", line),
                    '{' => {
                        open.push(latest);
                        taken = 1;
                    }
                    '}' => {
                        match open.pop() {
                            Some(block) => latest = block,
                            None => ini.warn(FileError::at(path, line, "`}` closes no block")),
                        }
                        taken = 1;
                    }
                    _ => {
                        let ends_name = |sign: char| sign.is_whitespace() || "=~{};".contains(sign);
                        taken = rest.find(ends_name).unwrap_or(taken);
                        latest = ini.add(parent, &rest[..taken], line);
                    }
                }
                rest = rest[taken..].trim_start();
            }
        }
        if let Some(&block) = open.last() {
            ini.warn(FileError::at(path, ini.entries[block].line, "this block is never closed"));
        }
        Ok(ini)
    }

    fn add(&mut self, parent: usize, name: &'a str, line: usize) -> usize {
        let index = self.entries.len();
        self.entries.push(Entry { line, ..Entry::default() });
        self.entries[parent].children.entry(name).or_insert(index);
        index
    }

    fn set_base(&mut self, entry: usize, key: &str, line: usize) -> Result<(), FileError> {
        let usable = |&base: &usize| base < entry && !self.entries[base].children.is_empty();
        let base = self.find(key).filter(usable);
        if base.is_none() {
            let cause = format!("the base `{}` is no earlier block, and is ignored", brief(key));
            self.warn(FileError::at(&self.path, line, cause));
        }
        self.entries[entry].base = base;
        if self.with_bases(entry).count() > MAX_DEPTH {
            let cause = format!("bases are chained more than {MAX_DEPTH} deep");
            return Err(FileError::at(&self.path, line, cause));
        }
        Ok(())
    }

    fn with_bases(&self, entry: usize) -> impl Iterator<Item = &Entry<'a>> {
        let base = |entry: &&Entry| entry.base.map(|base| &self.entries[base]);
        successors(Some(&self.entries[entry]), base).take(MAX_DEPTH + 1)
    }

    fn child(&self, block: usize, name: &str) -> Option<usize> {
        let found = self.with_bases(block).find_map(|block| block.children.get(name));
        found.copied().filter(|_| !name.is_empty())
    }

    fn find(&self, key: &str) -> Option<usize> {
        key.split('.').try_fold(ROOT, |block, name| self.child(block, name))
    }

    /// The text at a dotted key.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.find(key).map(|entry| self.entries[entry].value)
    }

    /// The number with which the text at a dotted key begins.
    pub fn number(&self, key: &str) -> Option<f64> {
        let text = self.text(key)?;
        let Some((number, rest)) = leading_number(text) else {
            self.warn(
                self.error_at(key, format_args!("`{key}` is no number, and counts as missing")),
            );
            return None;
        };
        if !rest.is_empty() && !rest.starts_with(';') {
            let cause = format!("`{key}` is taken as {number}, and `{}` is ignored", brief(rest));
            self.warn(self.error_at(key, cause));
        }
        Some(number)
    }

    /// The number at a dotted key, for which there is no default.
    pub fn required(&self, key: &str) -> Result<f64, FileError> {
        self.number(key)
            .ok_or_else(|| self.error_at(key, format_args!("`{key}` must be given a number")))
    }

    /// The whole number at a dotted key, which must lie from `least` to `most`.
    pub fn count(
        &self,
        key: &str,
        default: usize,
        [least, most]: [usize; 2],
    ) -> Result<usize, FileError> {
        let count = self.number(key).map_or(default as f64, f64::trunc);
        if !(least as f64..=most as f64).contains(&count) {
            let cause = format!("`{key}` is {count}, but must be from {least} to {most}");
            return Err(self.error_at(key, cause));
        }
        Ok(count as usize)
    }

    /// The three numbers at a dotted key.
    pub fn vector(&self, key: &str) -> Option<[f64; 3]> {
        let words = self.text(key)?.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numbers = words.map_while(|word| leading_number(word).map(|(number, _)| number));
        let vector = numbers.take(3).collect::<Vec<f64>>().try_into().ok();
        if vector.is_none() {
            self.warn(self.error_at(
                key,
                format_args!("`{key}` is not three numbers, and counts as missing"),
            ));
        }
        vector
    }

    /// An error on the line of a dotted key, or of the innermost block around it if the key is missing.
    pub fn error_at(&self, key: &str, cause: impl Display) -> FileError {
        let mut block = ROOT;
        let along = key.split('.').map_while(|name| {
            block = self.child(block, name)?;
            Some(self.entries[block].line)
        });
        FileError { line: along.last(), ..FileError::new(&self.path, cause) }
    }

    /// Notes a warning, unless it is a repeat or there are too many.
    pub fn warn(&self, warning: FileError) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// The warnings so far.
    pub fn into_warnings(self) -> Vec<FileError> {
        self.warnings.into_inner()
    }
}

/// As much of `text` as a message should quote.
fn brief(text: &str) -> String {
    text.chars().take(60).collect()
}

/// The longest decimal number with which `text` begins, and what follows it.
fn leading_number(text: &str) -> Option<(f64, &str)> {
    let run = text.bytes().take(400).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    (1..=run).rev().find_map(|end| Some((text[..end].parse().ok()?, text[end..].trim_start())))
}
