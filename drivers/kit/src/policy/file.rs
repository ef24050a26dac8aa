//! A policy's file: lines of text up to `end`, then the layers' numbers as little-endian `f32`s.
//!
//! ```text
//! race policy, format 1
//! car point-mass
//! actions wide
//! repeat 2
//! nearby 3
//! layer dense 2368
//! layer add 64
//! layer tanh 0
//! layer dense 128
//! end
//! ```

use super::{Actions, Form, Interface, Layer, Network, RangeFinders, Sensors};
use std::str::FromStr;

const MAGIC: &str = "race policy, format ";
const FORMAT: u32 = 1;
const END: &[u8] = b"\nend\n";
/// The most that the lines of text may take, bytes.
const MAX_HEADER: usize = 256 << 10;

const CARS: [(&str, bool); 2] = [("point-mass", false), ("engine", true)];
const FORMS: [(&str, Form); 3] =
    [("narrow", Form::Narrow), ("wide", Form::Wide), ("raw", Form::Raw)];

/// A network with all that a driver needs to race it.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    interface: Interface,
    network: Network,
    /// Whether the toolbox takes over after a spin, and stops for fuel and repairs.
    pub rescue: bool,
}

impl Policy {
    /// The extension of its file, without the dot.
    pub const SUFFIX: &str = "policy";

    /// A policy of these layers, if they lead from the interface's observations to its actions.
    pub fn new(interface: Interface, layers: Vec<Layer>, rescue: bool) -> Result<Policy, String> {
        interface.check()?;
        let network = Network::new(Sensors::new(&interface).width(), layers)?;
        let (given, needed) = (network.outputs(), Actions::new(&interface).width());
        if given != needed {
            return Err(format!("the network gives {given} values, but an action has {needed}"));
        }
        Ok(Policy { interface, network, rescue })
    }

    /// What its inputs and outputs mean.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// Its network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Whether a file that starts with these bytes is meant as a policy.
    pub fn is_file(start: &[u8]) -> bool {
        start.starts_with(MAGIC.as_bytes())
    }

    /// Its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Interface { engine, form, repeat, nearby, behind, sight, .. } = self.interface;
        let mut lines = vec![
            format!("{MAGIC}{FORMAT}"),
            format!("car {}", name_of(engine, &CARS)),
            format!("actions {}", name_of(form, &FORMS)),
            format!("repeat {repeat}\nnearby {nearby}\nbehind {behind}"),
        ];
        lines.extend(sight.map(|metres| format!("sight {metres}")));
        match &self.interface.range_finders {
            RangeFinders::None => {}
            RangeFinders::Edges => lines.push("edge_ranges".into()),
            RangeFinders::Angles(angles) => {
                lines.extend(angles.iter().map(|angle| format!("range_finder {angle:e}")));
            }
        }
        let (mut interface, mut rescue) = (self.interface.clone(), self.rescue);
        let switched_on = switches(&mut interface, &mut rescue).into_iter().filter(|(_, on)| **on);
        lines.extend(switched_on.map(|(name, _)| name.into()));
        let layers = || self.network.layers().iter().map(Layer::parts);
        lines.extend(layers().map(|(name, numbers)| format!("layer {name} {}", numbers.len())));
        let numbers = layers().flat_map(|(_, numbers)| numbers).flat_map(|it| it.to_le_bytes());
        lines.join("\n").bytes().chain(END.iter().copied()).chain(numbers).collect()
    }

    /// Reads a file. The error is the end of a sentence about that file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Policy, String> {
        let damaged = |cause: &str| format!("is damaged: {cause}; copy or export it again");
        let rest = bytes
            .strip_prefix(MAGIC.as_bytes())
            .ok_or("is not a policy; `race_sim.export_driver` makes one")?;
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        match String::from_utf8_lossy(&rest[..digits]).parse::<u32>() {
            Ok(FORMAT) if rest.get(digits) == Some(&b'\r') => {
                return Err(damaged("its line ends were converted, though it is not text"));
            }
            Ok(FORMAT) if rest.get(digits).is_some_and(|&byte| byte != b'\n') => {
                return Err(damaged("its first line goes on after the format"));
            }
            Ok(FORMAT) => {}
            Ok(later) if later > FORMAT => {
                let known = format_args!("this release knows none after {FORMAT}");
                return Err(format!("has format {later}, and {known}; update race"));
            }
            _ => return Err(damaged("its first line has no format")),
        }
        let length = bytes.windows(END.len()).take(MAX_HEADER).position(|window| window == END);
        let length = length.ok_or_else(|| damaged("it lacks the line `end`"))?;
        let mut reader = Reader { numbers: &bytes[length + END.len()..], ..Reader::default() };
        for (number, line) in (1..).zip(String::from_utf8_lossy(&bytes[..length]).lines()).skip(1) {
            reader.read(line).map_err(|cause| damaged(&format!("in line {number}, {cause}")))?;
        }
        if !reader.numbers.is_empty() {
            return Err(damaged("it is longer than its layers"));
        }
        Policy::new(reader.interface, reader.layers, reader.rescue).map_err(|cause| damaged(&cause))
    }
}

/// What the lines have said so far, and the numbers that no layer has taken yet.
#[derive(Default)]
struct Reader<'a> {
    interface: Interface,
    rescue: bool,
    layers: Vec<Layer>,
    numbers: &'a [u8],
}

impl Reader<'_> {
    fn read(&mut self, line: &str) -> Result<(), String> {
        let interface = &mut self.interface;
        match *line.split(' ').collect::<Vec<_>>() {
            ["car", name] => interface.engine = called(name, &CARS)?,
            ["actions", name] => interface.form = called(name, &FORMS)?,
            ["repeat", ticks] => interface.repeat = number(ticks)?,
            ["nearby", cars] => interface.nearby = number(cars)?,
            ["behind", cars] => interface.behind = number(cars)?,
            ["sight", metres] => interface.sight = Some(number(metres)?),
            ["edge_ranges"] => interface.range_finders = RangeFinders::Edges,
            ["range_finder", angle] => match &mut interface.range_finders {
                RangeFinders::Angles(angles) => angles.push(number(angle)?),
                none => *none = RangeFinders::Angles(vec![number(angle)?]),
            },
            ["layer", name, count] => {
                let taken = self.numbers.split_off(..number::<usize>(count)?.saturating_mul(4));
                let (words, _) = taken.ok_or("the layer's numbers are cut short")?.as_chunks();
                let numbers = words.iter().copied().map(f32::from_le_bytes).collect();
                self.layers.push(Layer::named(name, numbers)?);
            }
            _ => {
                let mut known = switches(interface, &mut self.rescue).into_iter();
                *known.find(|(name, _)| *name == line).ok_or("the setting is unknown")?.1 = true;
            }
        }
        Ok(())
    }
}

/// The settings that are on if a line holds their name.
fn switches<'a>(it: &'a mut Interface, rescue: &'a mut bool) -> [(&'static str, &'a mut bool); 5] {
    [
        ("terrain", &mut it.terrain),
        ("wheels", &mut it.wheels),
        ("boost", &mut it.boost),
        ("pit_stops", &mut it.pit_stops),
        ("rescue", rescue),
    ]
}

fn number<T: FromStr>(word: &str) -> Result<T, &'static str> {
    word.parse().map_err(|_| "the number cannot be read")
}

fn called<T: Copy>(name: &str, choices: &[(&str, T)]) -> Result<T, &'static str> {
    choices.iter().find(|(known, _)| *known == name).map(|it| it.1).ok_or("the value is unknown")
}

fn name_of<T: PartialEq>(choice: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|(_, known)| *known == choice).expect("every choice has a name").0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Policy {
        let range_finders = RangeFinders::Angles(vec![-0.1, 1.0 / 3.0]);
        let base = Interface { form: Form::Wide, repeat: 3, behind: 1, ..Interface::default() };
        let interface = Interface { range_finders, sight: Some(80.5), boost: true, ..base };
        let weights = vec![0.25; 3 * Sensors::new(&interface).width()];
        Policy::new(interface, vec![Layer::Dense(weights), Layer::Tanh], true).unwrap()
    }

    #[test]
    fn a_policy_survives_its_file() {
        assert_eq!(Policy::from_bytes(&sample().to_bytes()), Ok(sample()));
    }

    #[test]
    fn a_file_that_is_cut_short_or_from_a_later_release_is_refused() {
        let mut bytes = sample().to_bytes();
        assert!((0..bytes.len()).all(|length| Policy::from_bytes(&bytes[..length]).is_err()));
        bytes[MAGIC.len()] = b'2';
        assert!(Policy::from_bytes(&bytes).unwrap_err().starts_with("has format 2"));
    }

    #[test]
    fn nothing_may_follow_the_number_of_the_format() {
        for (text, cause) in [(".5", "goes on after"), (" ", "goes on after"), ("\r", "line ends")]
        {
            let (mut bytes, end) = (sample().to_bytes(), MAGIC.len() + 1);
            bytes.splice(end..end, text.bytes());
            assert!(Policy::from_bytes(&bytes).unwrap_err().contains(cause), "{text:?}");
        }
    }
}
