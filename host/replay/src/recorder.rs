//! Writing a replay as the race runs.

use crate::block::{self, BLOCK_TICKS, END, TICKS, deflated};
use crate::bytes::{put_section, put_text};
use crate::controls::Packed;
use crate::{REASONS, notes, start};
use race_formats::FileError;
use race_formats::file::Stream;
use race_sim::{Event, Notes, Placing, Race, RaceSpec};
use std::path::Path;
use std::time::{Duration, Instant};

/// Finished blocks are written once there are this many bytes of them, or once this long has passed.
const WRITE_BYTES: usize = 64 << 10;
const WRITE_INTERVAL: Duration = Duration::from_millis(200);
/// A block ends early when its logs and drawing reach this size, bytes.
const MAX_ANNOTATION_BYTES: usize = 4 << 20;

/// Streams a race to a replay file, in constant memory.
///
/// ```no_run
/// # fn example(mut race: race_sim::Race) -> Result<(), race_formats::FileError> {
/// # let notes = race_sim::Notes::default();
/// let mut recorder = race_replay::Recorder::create("final.race".as_ref(), race.spec())?;
/// while !race.is_over() {
///     // The drivers reply here.
///     recorder.tick(&race, &notes);
///     race.step();
/// }
/// recorder.finish(&race, &notes).map(drop)
/// # }
/// ```
pub struct Recorder {
    out: Stream,
    is_whole: bool,
    unwritten: Vec<u8>,
    written_at: Instant,
    last_replies: Vec<Packed>,
    /// For each car, whether its retirement is recorded.
    retired: Vec<bool>,
    /// For each car, whether its drawing is recorded.
    drawn: Vec<bool>,
    /// For each car, whether the detail of its retirement is recorded.
    detailed: Vec<bool>,
    /// The block that is being filled.
    ticks: u8,
    replies: Vec<u8>,
    annotations: Vec<u8>,
    /// The race's checksum in the block's first tick.
    checksum: u64,
}

impl Recorder {
    /// Starts the replay of a race that begins on the grid. It replaces a file only once the race is over.
    pub fn create(path: &Path, spec: &RaceSpec) -> Result<Recorder, FileError> {
        Recorder::open(path, spec, None)
    }

    /// Starts the replay of an episode of learning, which is whole wherever it ends. `placings` has
    /// the start of each car, or is empty for the grid.
    pub fn of_episode(
        path: &Path,
        spec: &RaceSpec,
        placings: &[Placing],
    ) -> Result<Recorder, FileError> {
        Recorder::open(path, spec, Some(placings))
    }

    fn open(
        path: &Path,
        spec: &RaceSpec,
        placings: Option<&[Placing]>,
    ) -> Result<Recorder, FileError> {
        let start = start::write(spec, placings).map_err(|cause| FileError::new(path, cause))?;
        let cars = spec.entrants.len();
        Ok(Recorder {
            out: Stream::create(path, &start)?,
            is_whole: placings.is_some(),
            unwritten: Vec::new(),
            written_at: Instant::now(),
            last_replies: vec![Packed::default(); cars],
            retired: vec![false; cars],
            drawn: vec![true; cars],
            detailed: vec![true; cars],
            ticks: 0,
            replies: Vec::new(),
            annotations: Vec::new(),
            checksum: 0,
        })
    }

    /// Lets the replay replace a file, with no warning, even if the race is not over.
    pub fn count_as_whole(&mut self) {
        self.is_whole = true;
    }

    /// Leaves a car's drawing out of the replay.
    pub fn omit_drawing(&mut self, car: usize) {
        self.drawn[car] = false;
    }

    /// Records only the reason if a car retires. The detail may hold its driver's own words.
    pub fn omit_detail(&mut self, car: usize) {
        self.detailed[car] = false;
    }

    /// Records a tick: call it when the drivers have replied, before the race steps. A failure to
    /// write does not stop the race; [`Recorder::finish`] reports it.
    pub fn tick(&mut self, race: &Race, notes: &Notes) {
        if self.ticks == 0 {
            self.checksum = race.checksum();
        }
        self.put_annotation(race, notes);
        for (car, last) in self.last_replies.iter_mut().enumerate() {
            if race.is_driven(car) {
                last.put(&mut self.replies, race, car);
            }
        }
        self.ticks += 1;
        if self.ticks == BLOCK_TICKS || self.annotations.len() > MAX_ANNOTATION_BYTES {
            self.end_block(TICKS);
            if self.unwritten.len() > WRITE_BYTES || self.written_at.elapsed() > WRITE_INTERVAL {
                self.write();
            }
        }
    }

    /// Ends the replay, after the last step and after the drivers were shut down. The race need
    /// not be over, but then there may be a warning.
    pub fn finish(mut self, race: &Race, notes: &Notes) -> Result<Option<FileError>, FileError> {
        if self.ticks > 0 {
            self.end_block(TICKS);
        }
        self.checksum = race.checksum();
        self.put_annotation(race, notes);
        self.end_block(END);
        self.write();
        self.out.finish(race.is_over() || self.is_whole)
    }

    /// Notes the new retirements, logs and drawing, if there are any.
    fn put_annotation(&mut self, race: &Race, notes: &Notes) {
        let retirements = self.new_retirements(race);
        let mut drawings = notes.drawings.iter().filter(|shape| self.drawn[shape.car]).peekable();
        if retirements.is_empty() && notes.logs.is_empty() && drawings.peek().is_none() {
            return;
        }
        self.annotations.push(self.ticks);
        put_section(&mut self.annotations, |out| out.extend(retirements));
        put_section(&mut self.annotations, |out| {
            notes::put_logs(out, &notes.logs);
            notes::put_drawings(out, drawings);
        });
    }

    /// The retirements that are not recorded yet. This includes those that the race decided itself:
    /// playing one of those changes nothing, because the car has already retired.
    fn new_retirements(&mut self, race: &Race) -> Vec<u8> {
        let (mut bytes, mut outcome) = (Vec::new(), None);
        for event in race.events() {
            if let &Event::Retired { car, reason } = event
                && !std::mem::replace(&mut self.retired[car], true)
            {
                let results = &outcome.get_or_insert_with(|| race.outcome()).cars;
                let result = results.iter().find(|result| result.grid as usize == car + 1);
                let result = result.filter(|_| self.detailed[car]);
                let code = REASONS.iter().take_while(|known| **known != reason).count();
                bytes.extend([car as u8, code as u8]);
                put_text(&mut bytes, result.and_then(|car| car.detail.as_deref()).unwrap_or(""));
            }
        }
        bytes
    }

    fn end_block(&mut self, kind: u8) {
        block::put(&mut self.unwritten, kind, |out| {
            out.push(self.ticks);
            out.extend(self.checksum.to_le_bytes());
            put_section(out, |out| out.extend(deflated(&self.annotations)));
            out.append(&mut self.replies);
        });
        self.annotations.clear();
        self.ticks = 0;
    }

    fn write(&mut self) {
        self.out.append(&self.unwritten);
        self.unwritten.clear();
        self.written_at = Instant::now();
    }
}
