//! How a rival usually drives each part of the lap, which is the best guess at what it will do.

use super::path::whole;

/// The length of line from one sample to the next, m, unless the lap is very long.
const SPACING: f64 = 6.0;
const MOST_SAMPLES: usize = 4000;
/// The longest move between two looks that is filled in, m.
const LONGEST_MOVE: f64 = 100.0;

/// The distance to the left of the racing line, m, and the speed, m/s, on the last three laps.
#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    laps: [[f32; 2]; 3],
    /// Their median, so that a lap in which it passed somebody or spun does not count.
    usual: [f32; 2],
    count: u8,
}

impl Sample {
    fn note(&mut self, seen: [f32; 2]) {
        let [_, second, third] = self.laps;
        // The first lap, in the crowd of the start, is forgotten as soon as there is another.
        self.laps = if self.count < 2 { [seen; 3] } else { [second, third, seen] };
        self.count = self.count.saturating_add(1);
        let [a, b, c] = self.laps;
        let within = |value, low, high| {
            if value < low {
                low
            } else if value > high {
                high
            } else {
                value
            }
        };
        self.usual = [0, 1]
            .map(|i| if a[i] < b[i] { within(c[i], a[i], b[i]) } else { within(c[i], b[i], a[i]) });
    }
}

/// A rival's samples at even steps along the racing line.
#[derive(Clone, Debug)]
pub(super) struct Trail {
    samples: Vec<Sample>,
    /// Samples for each metre.
    density: f64,
    /// Where it was last seen, counted in samples, and how.
    last: Option<(f64, [f64; 2])>,
}

impl Trail {
    /// For a line of this length, m.
    pub fn new(length: f64) -> Trail {
        let count = ((length / SPACING) as usize).clamp(2, MOST_SAMPLES);
        Trail {
            samples: vec![Sample::default(); count],
            density: count as f64 / length,
            last: None,
        }
    }

    /// Takes note of the rival's distance to the left, m, and its speed, m/s, `along` the line.
    pub fn note(&mut self, along: f64, seen: [f64; 2]) {
        let (place, count) = (along * self.density, self.samples.len());
        let Some((from, before)) = self.last.replace((place, seen)) else { return };
        let to = if place < from { place + count as f64 } else { place };
        if to - from < LONGEST_MOVE * self.density {
            for index in from as usize + 1..=to as usize {
                let share = (index as f64 - from) / (to - from);
                let mixed = [0, 1].map(|i| (before[i] + (seen[i] - before[i]) * share) as f32);
                self.samples[index % count].note(mixed);
            }
        }
    }

    /// Its usual distance to the left and speed at a place `along` the line, which may be in a
    /// later lap; `None` if it has not been there.
    #[inline(always)]
    pub fn usual(&self, along: f64) -> Option<[f64; 2]> {
        let (place, count) = (along * self.density + self.samples.len() as f64, self.samples.len());
        let index = whole(place);
        let share = place - f64::from(index as u32);
        let [from, to] = [index, index + 1].map(|index| &self.samples[index % count]);
        let mix =
            |i: usize| f64::from(from.usual[i] + (to.usual[i] - from.usual[i]) * share as f32);
        (from.count > 0 && to.count > 0).then(|| [mix(0), mix(1)])
    }
}
