//! A play (the buttons of each step) as text.

use crate::{Buttons, COUNTDOWN_STEPS, PHASES, Play};
use race_formats::file::Kind;
use race_formats::text::{decode, suggestion};
use race_formats::{FileError, file};
use std::fmt::{self, Display};
use std::path::Path;

const SETTINGS: [&str; 3] = ["format", "offset", "countdown"];
/// Inputs are written in groups of this many, and in lines of five groups.
const GROUP: usize = 10;

/// A play, with the offset that it is meant for. It shows as the text that [`InputList::parse`] reads:
///
/// ```text
/// format = 1
/// offset = 7
/// countdown = 22223   # its last steps, up to step 0
/// 2202222222 2222223022
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputList {
    /// The phase of step 1.
    pub offset: u8,
    /// The buttons.
    pub play: Play,
}

/// One digit for each step.
pub fn digits(inputs: &[Buttons]) -> String {
    inputs.iter().map(|buttons| buttons.digit()).collect()
}

impl InputList {
    /// A file that holds one.
    pub const KIND: Kind = Kind {
        name: "an input list",
        matches: |bytes| InputList::parse(Path::new(""), &decode(bytes)).is_ok(),
    };

    /// Reads a file.
    pub fn read(path: &Path) -> Result<InputList, FileError> {
        InputList::parse(path, &file::read_text(path)?)
    }

    /// Parses `text`, which came from `path`.
    pub fn parse(path: &Path, text: &str) -> Result<InputList, FileError> {
        let mut list = InputList::default();
        let mut given = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default();
            list.take_line(line, &mut given).map_err(|cause| FileError::at(path, number, cause))?;
        }
        if list.play == Play::default() {
            return Err(FileError::new(
                path,
                "holds no inputs; write a digit from 0 to 3 for each step",
            ));
        }
        Ok(list)
    }

    /// `given` holds the names of the settings so far.
    fn take_line(&mut self, line: &str, given: &mut Vec<String>) -> Result<(), String> {
        let is_name = |name: &str| name.trim_start().starts_with(char::is_alphabetic);
        let Some((name, value)) = line.split_once('=').filter(|(name, _)| is_name(name)) else {
            self.play.inputs.extend(buttons(line, 1)?);
            return Ok(());
        };
        let column = name.chars().count() + 2;
        let name = name.trim().to_lowercase();
        if given.contains(&name) {
            return Err(format!("`{name}` is given twice; keep one"));
        }
        self.set(&name, value, column)?;
        given.push(name);
        Ok(())
    }

    fn set(&mut self, name: &str, value: &str, column: usize) -> Result<(), String> {
        let word = value.trim();
        match name {
            "format" if word == "1" => {}
            "format" => {
                return Err(format!("format {word:.20} is unknown; this race reads format 1"));
            }
            "offset" => {
                let offset = word.parse().ok().filter(|&offset| offset < PHASES);
                self.offset =
                    offset.ok_or(format!("the offset is from 0 to 7, not `{word:.20}`"))?;
            }
            "countdown" => {
                self.play.countdown = buttons(value, column)?;
                let steps = self.play.countdown.len();
                if steps > COUNTDOWN_STEPS as usize {
                    return Err(format!("the countdown has {COUNTDOWN_STEPS} steps, not {steps}"));
                }
            }
            _ => {
                let hint = suggestion(name, SETTINGS);
                return Err(format!("`{name:.40}` is not `format`, `offset` or `countdown`{hint}"));
            }
        }
        Ok(())
    }
}

/// The inputs in `text`, which begins in `column` of its line.
fn buttons(text: &str, column: usize) -> Result<Vec<Buttons>, String> {
    let letters = (column..).zip(text.chars()).filter(|(_, letter)| !letter.is_whitespace());
    let read = |(column, letter)| {
        Buttons::from_digit(letter).ok_or_else(|| {
            format!(
                "column {column}: `{letter}` is no input; write 0 (nothing), 1 (clutch), \
                 2 (throttle) or 3 (both), and start a comment with #"
            )
        })
    };
    letters.map(read).collect()
}

impl Display for InputList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "# A dragster run, one digit a step: 0 nothing, 1 clutch, 2 throttle, 3 both."
        )?;
        writeln!(f, "format = 1\noffset = {}", self.offset)?;
        writeln!(f, "countdown = {}\n", digits(&self.play.countdown))?;
        for (first, line) in (1..).step_by(5 * GROUP).zip(self.play.inputs.chunks(5 * GROUP)) {
            let groups: Vec<String> = line.chunks(GROUP).map(digits).collect();
            writeln!(f, "{:54}  # from step {first}", groups.join(" "))?;
        }
        Ok(())
    }
}
