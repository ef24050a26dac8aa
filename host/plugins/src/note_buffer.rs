//! Collecting what drivers log and draw.

use crate::error::line;
use race_api::abi;
use race_sim::{Drawing, LogLine, Notes, Shape};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most lines that a car may log in a race.
pub const MAX_LOG_LINES: u32 = 1000;
/// The most shapes that a car may draw in a tick.
pub const MAX_SHAPES: u32 = 2000;
/// The most lasting shapes that a car may draw in a race.
pub const MAX_LASTING_SHAPES: u32 = 20_000;
const MAX_LINE: usize = 500;
const MAX_LABEL: usize = 80;

/// The shape that a driver describes with one of the ABI's kinds, if that is known.
pub(crate) fn shape_of(
    kind: u32,
    at: [f64; 2],
    to: [f64; 2],
    value: f64,
    text: String,
) -> Option<Shape> {
    Some(match kind {
        abi::SHAPE_LINE => Shape::Line { from: at, to },
        abi::SHAPE_CIRCLE => Shape::Circle { centre: at, radius: value },
        abi::SHAPE_TEXT => Shape::Text { at, text },
        abi::SHAPE_PLOT => Shape::Plot { name: text, value },
        _ => return None,
    })
}

/// The shape with printable text, unless one of its numbers is not finite.
fn cleaned(shape: Shape) -> Option<Shape> {
    let (numbers, shape) = match shape {
        Shape::Line { from, to } => ([from, to], shape),
        Shape::Circle { centre, radius } => {
            ([centre, [radius; 2]], Shape::Circle { centre, radius: radius.abs() })
        }
        Shape::Text { at, text } => ([at; 2], Shape::Text { at, text: line(&text, MAX_LABEL) }),
        Shape::Plot { name, value } => {
            ([[value; 2]; 2], Shape::Plot { name: line(&name, MAX_LABEL), value })
        }
    };
    numbers.as_flattened().iter().all(|number| number.is_finite()).then_some(shape)
}

/// Collects the notes of several cars, cleans them and keeps them within the caps.
#[derive(Default)]
pub(crate) struct NoteBuffer {
    tick: AtomicU64,
    /// Whether there may be notes. It avoids taking the lock in the many ticks that have none.
    written: AtomicBool,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    notes: Notes,
    counts: Vec<Counts>,
}

#[derive(Clone, Default)]
struct Counts {
    lines: u32,
    shapes: u32,
    lasting_shapes: u32,
}

impl NoteBuffer {
    #[inline]
    pub fn set_tick(&self, tick: u64) {
        self.tick.store(tick, Relaxed);
    }

    pub fn log(&self, car: usize, text: &str) {
        let Contents { notes, counts } = &mut *self.lock_for(car);
        let count = &mut counts[car].lines;
        for text in text.trim_end().split('\n').take((MAX_LOG_LINES + 1 - *count) as usize) {
            *count += 1;
            let text = match *count {
                ..=MAX_LOG_LINES => line(text, MAX_LINE),
                _ => format!("(the log is cut off after {MAX_LOG_LINES} lines)"),
            };
            notes.logs.push(LogLine { car, tick: self.tick.load(Relaxed), text });
        }
    }

    pub fn draw(&self, drawing: Drawing) {
        let Contents { notes, counts } = &mut *self.lock_for(drawing.car);
        let counts = &mut counts[drawing.car];
        let (count, limit) = match drawing.lasting {
            true => (&mut counts.lasting_shapes, MAX_LASTING_SHAPES),
            false => (&mut counts.shapes, MAX_SHAPES),
        };
        if *count < limit
            && let Some(shape) = cleaned(drawing.shape)
        {
            *count += 1;
            let (layer, colour) = (line(&drawing.layer, MAX_LABEL), drawing.colour & 0xff_ffff);
            notes.drawings.push(Drawing { layer, colour, shape, ..drawing });
        }
    }

    /// Takes in notes from a worker, as those of `car`.
    pub fn copy(&self, notes: Notes, car: usize) {
        notes.logs.iter().for_each(|log| self.log(car, &log.text));
        notes.drawings.into_iter().for_each(|drawing| self.draw(Drawing { car, ..drawing }));
    }

    #[inline]
    pub fn has_notes(&self) -> bool {
        self.written.load(Relaxed)
    }

    /// All that has been noted since the last call.
    #[inline]
    pub fn take(&self) -> Notes {
        if self.has_notes() { self.take_written() } else { Notes::default() }
    }

    #[cold]
    fn take_written(&self) -> Notes {
        let mut contents = self.lock_for(0);
        self.written.store(false, Relaxed);
        contents.counts.iter_mut().for_each(|counts| counts.shapes = 0);
        std::mem::take(&mut contents.notes)
    }

    fn lock_for(&self, car: usize) -> MutexGuard<'_, Contents> {
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        self.written.store(true, Relaxed);
        if contents.counts.len() <= car {
            contents.counts.resize(car + 1, Counts::default());
        }
        contents
    }
}
