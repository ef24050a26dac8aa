//! What commands print. Results go to standard output, and messages to standard error.

use anyhow::{Context, Result};
use race_formats::text::printable;
use serde::Serialize;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use unicode_width::UnicodeWidthStr;

pub use race_formats::wording::{clock, counted};

/// The real standard output, once it is reserved.
static RESERVED: OnceLock<File> = OnceLock::new();

/// Prints text and a line end. Unlike `println!`, it does not panic on a closed pipe or a full disk.
pub fn line(text: impl Display) -> Result<()> {
    let text = format!("{text}\n");
    let written = match RESERVED.get() {
        Some(mut real) => real.write_all(text.as_bytes()),
        None => io::stdout().write_all(text.as_bytes()),
    };
    written.context("cannot write to standard output")
}

/// Keeps what anything else in the process prints out of a pipe or file that takes the results.
pub fn reserve() -> Result<()> {
    if RESERVED.get().is_none() && !is_terminal() {
        let real = race_plugins::platform::reserve_stdout()?;
        RESERVED.get_or_init(|| real);
    }
    Ok(())
}

/// Whether the results go to a terminal.
pub fn is_terminal() -> bool {
    RESERVED.get().is_none() && io::stdout().is_terminal()
}

/// Whether the results may hold colours. On Windows, it switches the console's escape codes on.
pub fn is_in_colour() -> bool {
    #[cfg(windows)]
    if is_terminal() {
        return ratatui::crossterm::ansi_support::supports_ansi();
    }
    is_terminal()
}

/// Prints a value as JSON.
pub fn json(value: &impl Serialize) -> Result<()> {
    line(serde_json::to_string_pretty(value)?)
}

/// Prints a struct or a map as JSON, with the field `format` put first.
pub fn json_report(fields: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Report<T> {
        format: u32,
        #[serde(flatten)]
        fields: T,
    }
    json(&Report { format: 1, fields })
}

/// Tells the user something on standard error, which is no failure if it is closed.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// Warns the user on standard error.
pub fn warn(text: impl Display) {
    note(format_args!("race: warning: {text}"));
}

/// Prints names after an empty line and a heading, a few to a line. With none it prints nothing.
pub fn names(heading: &str, names: impl IntoIterator<Item = String>) -> Result<()> {
    const IN_LINE: usize = 8;
    let names: Vec<_> = names.into_iter().map(|name| printable(&name)).collect();
    if !names.is_empty() {
        line(format_args!("\n{heading}"))?;
    }
    names.chunks(IN_LINE).try_for_each(|some| line(some.join("  ")))
}

/// Columns of text, in which users' text stays text.
pub struct Table {
    right_aligned: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these headings. One that starts with `>` heads a column aligned to the right.
    pub fn new(headings: &[&str]) -> Table {
        Table {
            right_aligned: headings.iter().map(|heading| heading.starts_with('>')).collect(),
            rows: vec![
                headings.iter().map(|heading| heading.trim_start_matches('>').into()).collect(),
            ],
        }
    }

    /// Adds a row.
    pub fn row(&mut self, cells: &[&dyn Display]) {
        self.rows.push(cells.iter().map(|cell| printable(&cell.to_string())).collect());
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let widest = |column| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell: &String| cell.width())
                .max()
        };
        let widths: Vec<usize> =
            (0..self.right_aligned.len()).map(|column| widest(column).unwrap_or(0)).collect();
        for (number, row) in self.rows.iter().enumerate() {
            let mut line = String::new();
            for ((cell, width), right) in row.iter().zip(&widths).zip(&self.right_aligned) {
                let padding = " ".repeat(width - cell.width());
                line += &if *right { padding + cell } else { format!("{cell}{padding}") };
                line += "  ";
            }
            write!(f, "{}{}", if number == 0 { "" } else { "\n" }, line.trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_rounds_before_it_splits() {
        assert_eq!(
            [clock(5.0), clock(59.9996), clock(3725.25)],
            ["5.000", "1:00.000", "1:02:05.250"]
        );
    }

    #[test]
    fn a_table_aligns_by_width_on_screen_and_escapes_control_codes() {
        let mut table = Table::new(&["Driver", ">Laps"]);
        table.row(&[&"速い", &3]);
        table.row(&[&"a\tb", &12]);
        assert_eq!(table.to_string(), "Driver  Laps\n速い       3\na\\tb      12");
    }
}
