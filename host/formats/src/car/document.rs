//! A TOML file of ours as a flat list of dotted keys, each with its place.

use crate::text::line_of;
use crate::{FileError, toml_file};
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The version of car files and of setups.
pub(super) const FORMAT: u32 = 1;
/// The longest dotted key, bytes.
const MAX_KEY_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(f64),
    Text(String),
    Switch(bool),
    /// A table or a list, whose contents follow it. Lists count from 1.
    Group,
    Other,
}

pub(super) struct Item {
    /// The parts of its key, any of which may hold dots.
    pub parts: Vec<String>,
    pub value: Value,
    /// From its key to the end of its value, bytes.
    pub span: Range<usize>,
}

pub(super) struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    /// Everything but `format`.
    pub items: Vec<Item>,
    /// Where `format` stands.
    pub format: Range<usize>,
}

impl<'a> Document<'a> {
    /// Parses `text`, which came from `path`, and checks its `format`.
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Document<'a>, FileError> {
        toml_file::check_size(path, text, &[])?;
        if text.trim_start().starts_with('<') {
            return Err(FileError::at(
                path,
                1,
                "is XML, but must be TOML that begins with `format = 1`",
            ));
        }
        let table = DeTable::parse(text).map_err(|error| {
            let worded = toml_file::parse::<toml::Table>(path, text).err();
            worded.unwrap_or_else(|| FileError::new(path, error.message()))
        })?;
        let mut document = Document { path, text, items: Vec::new(), format: 0..0 };
        for (key, value) in table.get_ref() {
            document.add(vec![key.get_ref().to_string()], key.span().start, value)?;
        }
        document.items.sort_by_key(|item| item.span.start);
        let Some(index) = document.items.iter().position(|item| item.parts == ["format"]) else {
            return Err(FileError::at(
                path,
                1,
                format_args!("must begin with `format = {FORMAT}`"),
            ));
        };
        let format = document.items.remove(index);
        if format.value != Value::Number(FORMAT.into()) {
            let hint = if matches!(format.value, Value::Text(_)) { ", without quotes" } else { "" };
            let cause = format!("this release reads only `format = {FORMAT}`{hint}");
            return Err(document.blame(&format, cause));
        }
        Ok(Document { format: format.span, ..document })
    }

    fn add(
        &mut self,
        parts: Vec<String>,
        start: usize,
        value: &Spanned<DeValue>,
    ) -> Result<(), FileError> {
        let item = Item { parts, value: plain(value.get_ref()), span: start..value.span().end };
        if item.parts.iter().map(|part| part.len() + 1).sum::<usize>() > MAX_KEY_BYTES {
            return Err(self.blame(&item, format_args!("a key is over {MAX_KEY_BYTES} bytes long")));
        }
        let parts = item.parts.clone();
        self.items.push(item);
        let below = |part: String| [&parts[..], &[part]].concat();
        match value.get_ref() {
            DeValue::Table(table) => table.iter().try_for_each(|(key, value)| {
                self.add(below(key.get_ref().to_string()), key.span().start, value)
            }),
            DeValue::Array(list) => {
                (1..).zip(list.iter()).try_for_each(|(number, value): (usize, _)| {
                    self.add(below(number.to_string()), value.span().start, value)
                })
            }
            _ => Ok(()),
        }
    }

    /// A fault of an item.
    pub fn blame(&self, item: &Item, cause: impl Display) -> FileError {
        FileError::at(self.path, line_of(self.text, item.span.start), cause)
    }

    /// A fault of the value with this dotted key, or of the nearest table round it if it is left out.
    pub fn blame_key(&self, key: &str, cause: impl Display) -> FileError {
        let key = format!("{key}.");
        let around =
            self.items.iter().filter(|item| key.starts_with(&(item.parts.join(".") + ".")));
        match around.max_by_key(|item| item.parts.len()) {
            Some(item) => self.blame(item, cause),
            None => FileError::new(self.path, cause),
        }
    }
}

fn plain(value: &DeValue) -> Value {
    let number = |number: Option<f64>| number.map_or(Value::Other, Value::Number);
    match value {
        DeValue::Integer(whole) => {
            number(i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|it| it as f64))
        }
        DeValue::Float(real) => number(real.as_str().parse().ok()),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Boolean(on) => Value::Switch(*on),
        DeValue::Table(_) | DeValue::Array(_) => Value::Group,
        DeValue::Datetime(_) => Value::Other,
    }
}
