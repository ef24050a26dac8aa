//! A race in the form in which the page shows it. The page simulates nothing.
//!
//! A [`Camera`] turns each tick into footage, and a [`Film`] keeps that for the server or an export.

mod commentary;
mod frames;
mod gaps;
mod gestures;
mod moment;
mod reel;
mod scene;

pub use gaps::{Gap, Gaps};

use commentary::Commentary;
use frames::Frames;
use moment::Moment;
use race_replay::{put_drawings, put_section};
use race_sim::{Drawing, Notes, Outcome, Race};
use reel::Reel;
use serde::Serialize;
use std::io;

/// The ticks in a chunk, which the page loads and decodes on its own.
const CHUNK_TICKS: u64 = 256;
/// Drawing is dropped once a film holds this much of it, bytes: lasting, and for single ticks.
const MAX_DRAWING_BYTES: [u64; 2] = [64 << 20, 2 << 30];

pub(crate) struct Camera {
    frames: Frames,
    commentary: Commentary,
    footage: Footage,
}

/// One tick.
#[derive(Default)]
pub(crate) struct Footage {
    frame: Vec<u8>,
    drawing: Vec<u8>,
    lasting: Vec<u8>,
    moments: Vec<Moment>,
}

impl Camera {
    pub fn new(race: &Race) -> Camera {
        let (frames, commentary) = (Frames::new(race), Commentary::new(race));
        Camera { frames, commentary, footage: Footage::default() }
    }

    /// Films a tick. It must see every one, in order.
    pub fn shoot(&mut self, race: &Race, notes: &Notes) -> &mut Footage {
        let Footage { frame, drawing, lasting, moments } = &mut self.footage;
        [&mut *frame, drawing, lasting].into_iter().for_each(Vec::clear);
        moments.clear();
        self.frames.put(frame, race);
        self.commentary.follow(race, &notes.logs, moments);
        put_tick(drawing, race.tick(), notes.drawings.iter().filter(|shape| !shape.lasting));
        put_tick(lasting, race.tick(), notes.drawings.iter().filter(|shape| shape.lasting));
        &mut self.footage
    }
}

/// Appends the number of a tick and its shapes, if it has any.
fn put_tick<'a>(out: &mut Vec<u8>, tick: u64, shapes: impl Iterator<Item = &'a Drawing>) {
    let mut shapes = shapes.peekable();
    if shapes.peek().is_some() {
        out.extend((tick as u32).to_le_bytes());
        put_section(out, |out| put_drawings(out, shapes));
    }
}

pub(crate) struct Film {
    scene: serde_json::Value,
    ticks: u64,
    frames: Reel,
    drawing: Reel,
    lasting: Vec<u8>,
    moments: Vec<Moment>,
    /// The result, once there are no more ticks to come.
    outcome: Option<Outcome>,
    /// What the page should tell of a fault.
    warning: Option<String>,
}

/// What a page has yet to learn of a film, but for its parts. `web/types.js` describes the fields.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct News<'a> {
    scene: Option<&'a serde_json::Value>,
    ticks: u64,
    moments: &'a [Moment],
    lasting_bytes: usize,
    outcome: Option<&'a Outcome>,
    warning: Option<&'a str>,
}

impl Film {
    pub fn new(race: &Race) -> Film {
        Film {
            scene: scene::describe(race),
            ticks: 0,
            frames: Reel::new(),
            drawing: Reel::new(),
            lasting: Vec::new(),
            moments: Vec::new(),
            outcome: None,
            warning: None,
        }
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn is_complete(&self) -> bool {
        self.outcome.is_some()
    }

    /// Adds the next tick.
    pub fn add(&mut self, footage: &mut Footage) -> io::Result<()> {
        if self.ticks > 0 && self.ticks.is_multiple_of(CHUNK_TICKS) {
            self.frames.end_chunk()?;
            self.drawing.end_chunk()?;
        }
        let [most_lasting, most] = MAX_DRAWING_BYTES;
        if self.lasting.len() as u64 > most_lasting || self.drawing.bytes() > most {
            let tick = self.ticks;
            self.warning.get_or_insert_with(|| {
                format!("The drivers draw too much; their drawing stops at tick {tick}.")
            });
            footage.lasting.clear();
            footage.drawing.clear();
        }
        self.frames.append(&mut footage.frame);
        self.drawing.append(&mut footage.drawing);
        self.lasting.append(&mut footage.lasting);
        self.moments.append(&mut footage.moments);
        self.ticks += 1;
        Ok(())
    }

    /// Ends the film with the race as it stands.
    pub fn end(&mut self, race: &Race, warning: Option<String>) {
        self.outcome = Some(race.outcome());
        self.warning = warning.or(self.warning.take());
    }

    /// The news for a page that has `moments` of the moments; with `None`, for one that has nothing.
    pub fn news(&self, moments: Option<usize>) -> News<'_> {
        News {
            scene: moments.is_none().then_some(&self.scene),
            ticks: self.ticks,
            moments: self.moments.get(moments.unwrap_or(0)..).unwrap_or_default(),
            lasting_bytes: self.lasting.len(),
            outcome: self.outcome.as_ref(),
            warning: self.warning.as_deref(),
        }
    }

    /// The names of the parts: `lasting`, and `frames-N` and `drawing-N` for each chunk.
    pub fn part_names(&self) -> Vec<String> {
        let chunks = 0..self.ticks.div_ceil(CHUNK_TICKS);
        let names =
            chunks.flat_map(|chunk| ["frames", "drawing"].map(|of| format!("{of}-{chunk}")));
        names.chain(["lasting".into()]).collect()
    }

    /// A part from byte `from` on, as far as it has grown; nothing if there is no such part.
    pub fn part(&mut self, name: &str, from: usize) -> io::Result<Vec<u8>> {
        match name.split_once('-').map(|(reel, chunk)| (reel, chunk.parse())) {
            Some(("frames", Ok(chunk))) => self.frames.read(chunk, from),
            Some(("drawing", Ok(chunk))) => self.drawing.read(chunk, from),
            None if name == "lasting" => Ok(self.lasting.get(from..).unwrap_or_default().to_vec()),
            _ => Ok(Vec::new()),
        }
    }
}
