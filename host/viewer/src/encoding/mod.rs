//! A race in the form in which the page shows it. The page simulates nothing.
//!
//! A [`FrameEncoder`] encodes each tick, and an [`EncodedRace`] keeps the ticks for the server or
//! an export.

mod chunk_store;
mod clock;
mod commentary;
mod frames;
mod gaps;
mod gestures;
mod moment;
mod scene;

pub use gaps::{Gap, Gaps};

use chunk_store::ChunkStore;
use clock::Clock;
use commentary::Commentary;
use frames::Frames;
use moment::Moment;
use race_replay::{put_drawings, put_section};
use race_sim::{Drawing, Notes, Outcome, Race};
use serde::Serialize;
use std::io;

/// The ticks in a chunk, which the page loads and decodes on its own.
const CHUNK_TICKS: u64 = 256;
/// Further drawing is dropped once a race holds this much lasting drawing, bytes.
const MAX_LASTING_BYTES: usize = 64 << 20;
/// The same for drawing that is shown for a single tick.
const MAX_DRAWING_BYTES: u64 = 2 << 30;

pub(crate) struct FrameEncoder {
    frames: Frames,
    commentary: Commentary,
    encoded: EncodedTick,
}

/// One tick.
#[derive(Default)]
pub(crate) struct EncodedTick {
    time: f64,
    frame: Vec<u8>,
    drawing: Vec<u8>,
    lasting: Vec<u8>,
    moments: Vec<Moment>,
}

impl FrameEncoder {
    pub fn new(race: &Race) -> FrameEncoder {
        let (frames, commentary) = (Frames::new(race), Commentary::new(race));
        FrameEncoder { frames, commentary, encoded: EncodedTick::default() }
    }

    /// Encodes a tick. It must see every one, in order.
    pub fn encode(&mut self, race: &Race, notes: &Notes) -> &mut EncodedTick {
        let EncodedTick { time, frame, drawing, lasting, moments } = &mut self.encoded;
        *time = race.time();
        frame.clear();
        drawing.clear();
        lasting.clear();
        moments.clear();
        self.frames.put(frame, race);
        self.commentary.follow(race, &notes.logs, moments);
        put_tick(drawing, race.tick(), notes.drawings.iter().filter(|shape| !shape.lasting));
        put_tick(lasting, race.tick(), notes.drawings.iter().filter(|shape| shape.lasting));
        &mut self.encoded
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

/// All ticks of a race so far, ready to be sent to a page.
pub(crate) struct EncodedRace {
    scene: serde_json::Value,
    ticks: u64,
    clock: Clock,
    frames: ChunkStore,
    drawing: ChunkStore,
    lasting: Vec<u8>,
    moments: Vec<Moment>,
    /// The result, once there are no more ticks to come.
    outcome: Option<Outcome>,
    /// Whether the ticks ended before the race did.
    stopped: bool,
    /// A message about a fault, for the page to show.
    warning: Option<String>,
}

/// What a page does not know yet about a race, except its binary parts.
/// `web/types.js` describes the fields.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct News<'a> {
    scene: Option<&'a serde_json::Value>,
    ticks: u64,
    clock: &'a Clock,
    moments: &'a [Moment],
    lasting_bytes: usize,
    outcome: Option<&'a Outcome>,
    stopped: bool,
    warning: Option<&'a str>,
}

impl EncodedRace {
    pub fn new(race: &Race) -> EncodedRace {
        EncodedRace {
            scene: scene::describe(race),
            ticks: 0,
            clock: Clock::new(race.time(), race.tick_length()),
            frames: ChunkStore::new(),
            drawing: ChunkStore::new(),
            lasting: Vec::new(),
            moments: Vec::new(),
            outcome: None,
            stopped: false,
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
    pub fn add(&mut self, encoded: &mut EncodedTick) -> io::Result<()> {
        if self.ticks > 0 && self.ticks.is_multiple_of(CHUNK_TICKS) {
            self.frames.end_chunk()?;
            self.drawing.end_chunk()?;
        }
        if self.lasting.len() > MAX_LASTING_BYTES || self.drawing.bytes() > MAX_DRAWING_BYTES {
            let tick = self.ticks;
            self.warning.get_or_insert_with(|| {
                format!("The drivers draw too much; their drawing stops at tick {tick}.")
            });
            encoded.lasting.clear();
            encoded.drawing.clear();
        }
        self.clock.follow(self.ticks, encoded.time);
        self.frames.append(&mut encoded.frame);
        self.drawing.append(&mut encoded.drawing);
        self.lasting.append(&mut encoded.lasting);
        self.moments.append(&mut encoded.moments);
        self.ticks += 1;
        Ok(())
    }

    /// Marks the race as complete, with its result as it stands.
    pub fn end(&mut self, race: &Race, warning: Option<String>) {
        self.outcome = Some(race.outcome());
        self.stopped = !race.is_over();
        self.warning = warning.or(self.warning.take());
    }

    /// The news for a page that already has this many moments. `None` is a page that has nothing yet.
    pub fn news(&self, moments: Option<usize>) -> News<'_> {
        News {
            scene: moments.is_none().then_some(&self.scene),
            ticks: self.ticks,
            clock: &self.clock,
            moments: self.moments.get(moments.unwrap_or(0)..).unwrap_or_default(),
            lasting_bytes: self.lasting.len(),
            outcome: self.outcome.as_ref(),
            stopped: self.stopped,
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
        match name.split_once('-').map(|(kind, chunk)| (kind, chunk.parse())) {
            Some(("frames", Ok(chunk))) => self.frames.read(chunk, from),
            Some(("drawing", Ok(chunk))) => self.drawing.read(chunk, from),
            None if name == "lasting" => Ok(self.lasting.get(from..).unwrap_or_default().to_vec()),
            _ => Ok(Vec::new()),
        }
    }
}
