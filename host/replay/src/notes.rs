//! One tick's logs and drawing in bytes, as replays store them and as the viewer's
//! `web/drawing.js` reads them.
//!
//! Each record starts with its kind. A pen applies to the shapes after it.

use crate::bytes::{Cursor, put_text};
use race_sim::{Drawing, LogLine, Notes, Shape};

const PEN: u8 = 0;
const LINE: u8 = 1;
const CIRCLE: u8 = 2;
const TEXT: u8 = 3;
const PLOT: u8 = 4;
const LOG: u8 = 5;

/// Drawing beyond this many shapes or bytes in one tick is left out.
const MAX_TICK_SHAPES: usize = 200_000;
const MAX_TICK_BYTES: usize = 16 << 20;
/// More lines than the host lets a car log in a race.
pub(crate) const MAX_LOG_LINES: usize = 10_000;
/// The longest name of a layer, bytes. Every shape that is read gets a copy of it.
const MAX_LAYER_BYTES: usize = 400;

pub(crate) fn put_logs(out: &mut Vec<u8>, logs: &[LogLine]) {
    for line in logs {
        out.extend([LOG, line.car as u8]);
        put_text(out, &line.text);
    }
}

/// Appends one tick's drawing, in the form that both replays and the viewer's page use.
pub fn put_drawings<'a>(out: &mut Vec<u8>, drawings: impl Iterator<Item = &'a Drawing>) {
    let (limit, mut pen) = (out.len() + MAX_TICK_BYTES, None);
    for Drawing { car, layer, colour, lasting, shape } in drawings.take(MAX_TICK_SHAPES) {
        if out.len() > limit {
            break;
        }
        if pen.replace((car, layer, colour, lasting)) != pen {
            out.extend([PEN, *car as u8, u8::from(*lasting)]);
            out.extend(colour.to_le_bytes());
            put_text(out, &layer[..layer.floor_char_boundary(MAX_LAYER_BYTES)]);
        }
        put_shape(out, shape);
    }
}

fn put_shape(out: &mut Vec<u8>, shape: &Shape) {
    let (kind, numbers, text): (_, &[f64], _) = match shape {
        Shape::Line { from, to } => (LINE, &[from[0], from[1], to[0], to[1]], None),
        Shape::Circle { centre, radius } => (CIRCLE, &[centre[0], centre[1], *radius], None),
        Shape::Text { at, text } => (TEXT, at, Some(text)),
        Shape::Plot { name, value } => (PLOT, &[*value], Some(name)),
    };
    out.push(kind);
    for &number in numbers {
        out.extend((number as f32).clamp(f32::MIN, f32::MAX).to_le_bytes());
    }
    if let Some(text) = text {
        put_text(out, text);
    }
}

/// The notes of a tick in a race of `cars`; `None` if the bytes make no sense.
pub(crate) fn read(mut bytes: Cursor, cars: usize, tick: u64) -> Option<Notes> {
    let (mut notes, mut pen) = (Notes::default(), None);
    let car = |bytes: &mut Cursor| bytes.u8().map(usize::from).filter(|&car| car < cars);
    while let Some(kind) = bytes.u8() {
        if notes.drawings.len() > MAX_TICK_SHAPES || notes.logs.len() > cars * MAX_LOG_LINES {
            return None;
        }
        match kind {
            LOG => notes.logs.push(LogLine { car: car(&mut bytes)?, tick, text: bytes.text()? }),
            PEN => {
                let (car, lasting, colour) = (car(&mut bytes)?, bytes.u8()? != 0, bytes.u32()?);
                let layer = bytes.text().filter(|layer| layer.len() <= MAX_LAYER_BYTES)?;
                pen = Some((car, lasting, colour & 0xff_ffff, layer));
            }
            _ => {
                let ((car, lasting, colour, layer), shape) =
                    (pen.clone()?, read_shape(kind, &mut bytes)?);
                notes.drawings.push(Drawing { car, layer, colour, lasting, shape });
            }
        }
    }
    Some(notes)
}

fn read_shape(kind: u8, bytes: &mut Cursor) -> Option<Shape> {
    let mut number = || Some(f64::from(f32::from_bits(bytes.u32()?))).filter(|n| n.is_finite());
    Some(match kind {
        LINE => Shape::Line { from: [number()?, number()?], to: [number()?, number()?] },
        CIRCLE => Shape::Circle { centre: [number()?, number()?], radius: number()?.abs() },
        TEXT => Shape::Text { at: [number()?, number()?], text: bytes.text()? },
        PLOT => Shape::Plot { value: number()?, name: bytes.text()? },
        _ => return None,
    })
}
