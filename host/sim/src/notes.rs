//! What drivers log and draw. It has no effect on a race.

use serde::{Deserialize, Serialize};

/// What drivers have logged and drawn. Its texts are safe for a terminal but not for markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// What they logged, and what confined ones printed.
    pub logs: Vec<LogLine>,
    /// What they drew, if somebody is watching.
    pub drawings: Vec<Drawing>,
}

impl Notes {
    /// Whether there is nothing to show.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.logs.is_empty() && self.drawings.is_empty()
    }
}

/// A line of a driver's log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    /// The car's index.
    pub car: usize,
    /// The tick; 0 also for what comes before the start.
    pub tick: u64,
    /// The line.
    pub text: String,
}

/// A piece of debug drawing. All its numbers are finite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    /// The car's index.
    pub car: usize,
    /// The name by which a viewer switches it on and off.
    pub layer: String,
    /// 0xRRGGBB; 0 is the car's colour.
    pub colour: u32,
    /// Whether it stays for the rest of the race, and not just for this tick.
    pub lasting: bool,
    /// What is drawn.
    pub shape: Shape,
}

/// A shape in world coordinates, m.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Shape {
    Line {
        from: [f64; 2],
        to: [f64; 2],
    },
    Circle {
        centre: [f64; 2],
        radius: f64,
    },
    Text {
        at: [f64; 2],
        text: String,
    },
    /// This tick's value of a quantity, for a chart.
    Plot {
        name: String,
        value: f64,
    },
}
