//! Our own car files: an [`EngineCar`] in TOML.

use super::Reading;
use super::document::{Document, FORMAT};
use crate::file::Kind;
use crate::text;
use crate::toml_file;
use race_sim::engine_car::{CarError, EngineCar};
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Reads a car from `text`, which came from `path`.
pub fn read(path: &Path, text: &str) -> Reading {
    let document = Document::parse(path, text)?;
    // Without `format` the file is just the car. No line break is removed, so line numbers still hold.
    let rest = [&text[..document.format.start], &text[document.format.end..]].concat();
    let car: EngineCar = toml_file::parse(path, &rest)?;
    let located = |fault: CarError| document.error_at_key(&fault.key, &fault);
    car.check().map_err(located)?;
    let warnings = car.warnings().into_iter().map(located).collect();
    Ok((car, warnings))
}

/// The file for `car`, from which [`read`] gives exactly the same car.
pub fn write(car: &EngineCar) -> String {
    // The serialiser gives every small table a heading and a whole curve one line, so its text is
    // laid out again: a heading for each part of the car, and a line for each item of a list.
    let text = toml::to_string(car).expect("a car is made of tables, lists, numbers and text");
    let table = DeTable::parse(&text).expect("what was just written is TOML");
    let mut file = format!("format = {FORMAT}\n");
    for (key, value) in in_order(&text, table.get_ref()) {
        match value.get_ref() {
            DeValue::Table(part) => file += &section(&text, &format!("[{key}]"), part),
            DeValue::Array(parts) => {
                for part in parts.iter().filter_map(|part| part.get_ref().as_table()) {
                    file += &section(&text, &format!("[[{key}]]"), part);
                }
            }
            _ => file += &format!("{key} = {}\n", inline(&text, value)),
        }
    }
    file
}

/// A table's keys, as they are spelt and ordered in `text`, with their values.
fn in_order<'a>(text: &'a str, table: &'a DeTable) -> Vec<(&'a str, &'a Spanned<DeValue<'a>>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter().map(|(key, value)| (&text[key.span()], value)).collect()
}

fn section(text: &str, heading: &str, table: &DeTable) -> String {
    let line = |(key, value): (&str, &Spanned<DeValue>)| match value.get_ref() {
        DeValue::Array(list) if !list.is_empty() => {
            let items: String =
                list.iter().map(|it| format!("    {},\n", inline(text, it))).collect();
            format!("{key} = [\n{items}]\n")
        }
        _ => format!("{key} = {}\n", inline(text, value)),
    };
    format!("\n{heading}\n{}", in_order(text, table).into_iter().map(line).collect::<String>())
}

fn inline(text: &str, value: &Spanned<DeValue>) -> String {
    let Some(table) = value.get_ref().as_table() else {
        return text[value.span()].into();
    };
    let pair = |(key, value)| format!("{key} = {}", inline(text, value));
    format!("{{ {} }}", in_order(text, table).into_iter().map(pair).collect::<Vec<_>>().join(", "))
}

/// A car in our own format.
pub const CAR: Kind = Kind { name: "a car in TOML", matches: is_car };

/// A setup may have a car's tables too, but never its torque curve.
fn is_car(bytes: &[u8]) -> bool {
    let file = text::decode(bytes).parse::<toml::Table>();
    file.is_ok_and(|file| file.get("engine").is_some_and(|it| it.get("torque_curve").is_some()))
}
