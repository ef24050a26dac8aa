//! A TOML file of ours as a flat list of dotted keys, each with its place.

use crate::text::line_of;
use crate::{FileError, toml_file};
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use toml::Spanned;
use toml::de::DeValue;

/// The version of car files and of setups.
pub(super) const FORMAT: u32 = 1;
/// The longest dotted key, bytes.
const MAX_KEY_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(f64),
    Text(String),
    Boolean(bool),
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
    /// Where `format` is in the text, bytes.
    pub format: Range<usize>,
}

impl<'a> Document<'a> {
    /// Parses `text`, which came from `path`, and checks its `format`.
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Document<'a>, FileError> {
        if text.trim_start().starts_with('<') {
            return Err(FileError::at(
                path,
                1,
                "is XML, but must be TOML that begins with `format = 1`",
            ));
        }
        let table = toml_file::parse_table(path, text)?;
        let mut document = Document { path, text, items: Vec::new(), format: 0..0 };
        for (key, value) in &table {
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
            return Err(document.error_at(&format, cause));
        }
        Ok(Document { format: format.span, ..document })
    }

    fn add(
        &mut self,
        parts: Vec<String>,
        start: usize,
        value: &Spanned<DeValue>,
    ) -> Result<(), FileError> {
        let item =
            Item { parts, value: simple_value(value.get_ref()), span: start..value.span().end };
        if item.parts.iter().map(|part| part.len() + 1).sum::<usize>() > MAX_KEY_BYTES {
            return Err(
                self.error_at(&item, format_args!("a key is over {MAX_KEY_BYTES} bytes long"))
            );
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

    /// An error on the line of an item.
    pub fn error_at(&self, item: &Item, cause: impl Display) -> FileError {
        FileError::at(self.path, line_of(self.text, item.span.start), cause)
    }

    /// An error on the line of this dotted key, or of the innermost table around it if the key is missing.
    pub fn error_at_key(&self, key: &str, cause: impl Display) -> FileError {
        let key = format!("{key}.");
        let around =
            self.items.iter().filter(|item| key.starts_with(&(item.parts.join(".") + ".")));
        match around.max_by_key(|item| item.parts.len()) {
            Some(item) => self.error_at(item, cause),
            None => FileError::new(self.path, cause),
        }
    }
}

fn simple_value(value: &DeValue) -> Value {
    let number = |number: Option<f64>| number.map_or(Value::Other, Value::Number);
    match value {
        DeValue::Integer(whole) => {
            number(i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|it| it as f64))
        }
        DeValue::Float(real) => number(real.as_str().parse().ok()),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Boolean(on) => Value::Boolean(*on),
        DeValue::Table(_) | DeValue::Array(_) => Value::Group,
        DeValue::Datetime(_) => Value::Other,
    }
}
