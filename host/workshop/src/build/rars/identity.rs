//! What a robot says about itself, which it does only when it is run.

use super::compile::quoted;
use crate::Error;
use crate::build::Job;
use race_formats::{text, track};
use race_plugins::Error::{Confinement, Host};
use race_plugins::{Entry, Fault, Probe};
use race_sim::{CarSpec, Notes, Race, RaceSpec, Rules};

/// The EGA palette, in which robots choose their colours.
const PALETTE: [u32; 16] = [
    0x000000, 0x0000aa, 0x00aa00, 0x00aaaa, 0xaa0000, 0xaa00aa, 0xaa5500, 0xaaaaaa, 0x555555,
    0x5555ff, 0x55ff55, 0x55ffff, 0xff5555, 0xff55ff, 0xffff55, 0xffffff,
];

#[derive(Default)]
pub struct Identity {
    name: String,
    author: String,
    description: String,
    colour: u32,
}

impl Identity {
    /// Has the job's library, which was linked with no name, introduce its robot. The inner error is
    /// why the robot did not, with the remedy.
    pub fn ask(job: &Job) -> Result<Result<Identity, String>, Error> {
        let fault = match job.open().map(|entry| introduce(&entry)) {
            Ok(Ok(notes)) => return Ok(Ok(Identity::from_log(&notes))),
            Ok(Err(fault)) => fault.of_driver()?.to_string(),
            Err(Confinement(_)) => return Ok(Err("it cannot be run here without --trust".into())),
            Err(error @ Host(_)) => return Err(error.into()),
            Err(error) => error.to_string(),
        };
        let remedy = "if it lacks a data file, put that beside the source and build again";
        Ok(Err(format!("{fault}; {remedy}")))
    }

    fn from_log(Notes { logs, .. }: &Notes) -> Identity {
        let told = |key: &str| {
            let prefix = format!("rars {key} ");
            let digits = logs.iter().rev().find_map(|line| line.text.strip_prefix(&prefix));
            text::decode(&from_hexadecimal(digits.unwrap_or_default())).trim().to_owned()
        };
        let colour = told("colour").parse().ok().and_then(|index: usize| PALETTE.get(index));
        Identity {
            name: told("name"),
            author: told("author"),
            description: told("description"),
            colour: colour.copied().unwrap_or(0),
        }
    }

    /// Fills in what the robot did not say.
    pub fn complete(&mut self, name: &str) {
        for (own, fallback) in [(&mut self.name, name), (&mut self.description, "A RARS robot")] {
            if own.is_empty() {
                *own = fallback.into();
            }
        }
    }

    /// The C++ that defines it for the adapter.
    pub fn source(&self) -> String {
        let texts =
            [("name", &self.name), ("author", &self.author), ("description", &self.description)];
        let texts = texts.map(|(key, text)| {
            format!("extern \"C\" const char race_rars_{key}[] = {};\n", quoted(text.as_bytes()))
        });
        texts.concat()
            + &format!("extern \"C\" const unsigned race_rars_colour = {};\n", self.colour)
    }
}

/// Creates an instance on a stock track, and returns what it logs.
fn introduce(entry: &Entry) -> Result<Notes, Fault> {
    let track = track::stock::ALL[0].load().expect("stock tracks are valid").track.into();
    let entrants = vec![entry.entrant(CarSpec::PointMass)];
    let race = Race::new(RaceSpec { track, entrants, rules: Rules::default(), seed: 0 });
    let mut probe = Probe::new(entry, 1)?;
    probe.create(&race.expect("one stock car makes a valid race"), 0)?;
    Ok(probe.take_notes())
}

fn from_hexadecimal(digits: &str) -> Vec<u8> {
    let byte = |index: usize| u8::from_str_radix(digits.get(2 * index..2 * index + 2)?, 16).ok();
    (0..).map_while(byte).collect()
}
