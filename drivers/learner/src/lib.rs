//! `learner` races the line that `race learn` made.

use race_api::{Controls, Driver, Info, Parameter, Refusal, Setup, Track, View, abi};
use race_kit::craft::Basics;
use race_kit::line::{Envelope, Fault, Habit, LineFile, Lines, Navigator, Subject};
use std::sync::Arc;

/// It aims a little above the speeds that it learnt, or it would never quite reach them.
const SPEED_FACTOR: f64 = 1.01;

struct Learner {
    navigator: Navigator,
    basics: Basics,
}

impl Driver for Learner {
    const INFO: Info = Info::new("learner", "Races a line made by `race learn`")
        .colour(0x7f_d6_c2)
        .flags(
            abi::DRIVES_POINT_MASS
                | abi::DRIVES_ENGINE_CAR
                | abi::SHARES_LIBRARY
                | abi::WATCHES_FIELD,
        )
        .parameters(&[Parameter::file("line", "The line; without one it keeps to the middle")]);

    fn new(setup: &Setup) -> Result<Learner, Refusal> {
        let (track, envelope) = (setup.track(), Envelope::of(setup));
        let learnt = read_line(setup, &track)?.lines;
        let mut habits: Vec<_> =
            learnt.iter().map(|line| Habit::of_trace(&track, &line.trace, &envelope)).collect();
        // It may be pushed on to a road that it never learnt. Route 0 is the main one.
        for route in 0..=track.routes.len() as u32 {
            let takes = |habit: &Habit| match &habit.corridor().routes {
                routes if route == 0 => routes.is_empty(),
                routes => routes.contains(&route),
            };
            if !habits.iter().any(takes) {
                habits.push(Habit::of_novice(&track, &[route], &envelope));
            }
        }
        let lines = Lines::of(&track, habits.iter().map(|habit| habit.way(SPEED_FACTOR)).collect());
        Ok(Learner { navigator: Navigator::of(setup, Arc::new(lines)), basics: Basics::of(setup) })
    }

    fn drive(&mut self, view: &View) -> Controls {
        self.navigator.side = self.basics.pits.side(view);
        let demand = self.navigator.demand(view);
        self.navigator.draw(view, view.host());
        self.basics.controls(view, demand)
    }
}

/// The file that the user named, or else one with no lines.
fn read_line(setup: &Setup, track: &Track) -> Result<LineFile, String> {
    let name = setup.text("line");
    if name.is_empty() {
        return Ok(LineFile::default());
    }
    let bytes = setup.host().data("line").ok_or_else(|| format!("{name}: cannot be read"))?;
    let file: LineFile = (decode(bytes).parse())
        .map_err(|Fault { line, cause }| format!("{name}:{line}: {cause}"))?;
    let car = Subject::car(setup.car_name(), &setup.car());
    file.check(track, &car).map_err(|cause| format!("{name}: {cause}"))?;
    Ok(file)
}

/// A line file starts with an ASCII character, so its first bytes tell UTF-16 from UTF-8. Only its
/// comments and names can hold other characters, and those do not affect the driving.
fn decode(bytes: &[u8]) -> String {
    let unit = match bytes {
        [0xff, 0xfe, ..] | [_, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into(),
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

race_api::export_driver!(Learner);
