//! Running a recorded race again.

use crate::block::{self, BLOCK_TICKS, END, Fault, TICKS, inflated, unreadable};
use crate::bytes::Cursor;
use crate::controls::Packed;
use crate::{REASONS, notes, start};
use race_formats::{FileError, file};
use race_sim::{IncidentLog, Notes, Outcome, Race};
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

/// Simulates a replay tick by tick, reading it as it goes. It trusts nothing in the file.
///
/// ```no_run
/// let mut player = race_replay::Player::open("final.race".as_ref())?;
/// while player.advance()? {
///     println!("{:?}", player.race().controls(0));
/// }
/// println!("{}", player.race().outcome().hash);
/// # Ok::<(), race_formats::FileError>(())
/// ```
pub struct Player {
    path: PathBuf,
    source: BufReader<File>,
    race: Race,
    /// Whether it is an episode of learning, which need not reach the flag.
    is_episode: bool,
    notes: Notes,
    incidents: IncidentLog,
    lines_logged: usize,
    last_replies: Vec<Packed>,
    block: Block,
    /// Whether the race holds replies with which it has not stepped.
    step_pending: bool,
    ended: bool,
    warning: Option<FileError>,
}

#[derive(Default)]
struct Block {
    is_last: bool,
    ticks: u8,
    ticks_played: u8,
    checksum: u64,
    replies: Unread,
    annotations: Unread,
}

/// Bytes, and how many of them have been read.
#[derive(Default)]
struct Unread(Vec<u8>, usize);

impl Unread {
    fn read<T>(&mut self, read: impl FnOnce(&mut Cursor) -> Option<T>) -> Option<T> {
        let mut cursor = Cursor(&self.0[self.1..]);
        let value = read(&mut cursor)?;
        self.1 = self.0.len() - cursor.0.len();
        Some(value)
    }
}

impl Block {
    fn parse(body: &[u8]) -> Option<Block> {
        let mut bytes = Cursor(body);
        let (kind, ticks, checksum) = (bytes.u8()?, bytes.u8()?, bytes.u64()?);
        let annotations = Unread(inflated(bytes.section()?)?, 0);
        let replies = Unread(bytes.0.to_vec(), 0);
        matches!((kind, ticks), (TICKS, 1..=BLOCK_TICKS) | (END, 0)).then(|| Block {
            is_last: kind == END,
            ticks,
            ticks_played: 0,
            checksum,
            replies,
            annotations,
        })
    }
}

impl Player {
    /// Opens a replay, with its cars at the start.
    pub fn open(path: &Path) -> Result<Player, FileError> {
        let file = File::open(path).map_err(file::cannot_be("read", path))?;
        let mut source = BufReader::new(file);
        let (race, is_episode) =
            start::read(&mut source).map_err(|cause| FileError::new(path, cause))?;
        Ok(Player {
            path: path.into(),
            source,
            last_replies: vec![Packed::default(); race.spec().entrants.len()],
            incidents: IncidentLog::new(&race),
            race,
            is_episode,
            notes: Notes::default(),
            lines_logged: 0,
            block: Block::default(),
            step_pending: false,
            ended: false,
            warning: None,
        })
    }

    /// The race as it stands.
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// Gives a car side vision, and perhaps range finders, whether its driver asked for them or not.
    /// They change only what its cockpit shows.
    pub fn widen_senses(&mut self, car: usize, range_finders: bool) {
        self.race.fit_side_vision(car);
        if range_finders {
            self.race.fit_range_finders(car);
        }
    }

    /// What the drivers logged and drew in this tick or, at the end, when they were shut down.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// At the end, why the race is incomplete, if it is.
    pub fn warning(&self) -> Option<&FileError> {
        self.warning.as_ref()
    }

    /// Goes to the next tick, the first call to tick 0, and leaves the race there with the drivers'
    /// replies in place. False if there is none: then the race stands as it ended.
    pub fn advance(&mut self) -> Result<bool, FileError> {
        self.notes = Notes::default();
        self.step();
        if !self.ended {
            self.step_pending = self.load_tick().inspect_err(|_| self.ended = true)?;
            self.ended = !self.step_pending;
            if self.ended {
                self.incidents.finish(&self.race);
            } else {
                self.incidents.follow(&self.race);
            }
        }
        Ok(self.step_pending)
    }

    /// Runs the tick now that [`Player::advance`] would otherwise run first when it is next called.
    pub fn step(&mut self) {
        if std::mem::take(&mut self.step_pending) {
            self.race.step();
        }
    }

    /// Plays to the end, and gives the result.
    pub fn outcome(&mut self) -> Result<Outcome, FileError> {
        while self.advance()? {}
        Ok(self.outcome_so_far())
    }

    /// The result as it stands, with its incidents.
    pub fn outcome_so_far(&self) -> Outcome {
        Outcome { incidents: Some(self.incidents.list_of(&self.race, 0)), ..self.race.outcome() }
    }

    /// Replaces a file with what `fill` makes of the replay. If the replay turns out to be faulty,
    /// `fill` should wrap that error with [`io::Error::other`]. It is then reported as an error in
    /// the replay, not in the file that is written.
    pub fn export(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut Player, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let mut fault = None;
        let written = file::write_with(path, |out| {
            fill(self, out).inspect_err(|error| {
                fault = error.get_ref().and_then(|cause| cause.downcast_ref()).cloned();
            })
        });
        fault.map_or(written, Err)
    }

    fn load_tick(&mut self) -> Result<bool, FileError> {
        if self.block.ticks_played == self.block.ticks {
            self.block = match block::read(&mut self.source) {
                Ok(body) => Block::parse(&body).ok_or_else(|| self.damaged())?,
                Err(Fault::Damaged) => return Err(self.damaged()),
                Err(Fault::Unreadable(error)) => return Err(self.fault(unreadable(&error))),
                Err(Fault::Cut) => return Ok(self.end_early("is cut short")),
            };
        }
        self.play_annotation().ok_or_else(|| self.damaged())?;
        if self.block.ticks_played == 0 && self.block.checksum != self.race.checksum() {
            return Err(self.fault(format!(
                "goes wrong by tick {}: the race no longer runs as it was recorded",
                self.race.tick()
            )));
        }
        if self.block.is_last {
            let is_whole = self.race.is_over() || self.is_episode;
            return Ok(!is_whole && self.end_early("is of a race that was stopped"));
        }
        self.play_replies().ok_or_else(|| self.damaged())?;
        self.block.ticks_played += 1;
        Ok(true)
    }

    fn play_annotation(&mut self) -> Option<()> {
        let (race, cars, now) = (&mut self.race, self.last_replies.len(), self.block.ticks_played);
        self.notes = self.block.annotations.read(|bytes| {
            if bytes.0.first() != Some(&now) {
                return Some(Notes::default());
            }
            bytes.u8()?;
            let mut retirements = Cursor(bytes.section()?);
            while !retirements.is_empty() {
                let car = Some(usize::from(retirements.u8()?)).filter(|&car| car < cars)?;
                let reason = *REASONS.get(usize::from(retirements.u8()?))?;
                race.retire(car, reason, retirements.raw_text()?);
            }
            notes::read(Cursor(bytes.section()?), cars, race.tick())
        })?;
        self.lines_logged += self.notes.logs.len();
        (self.lines_logged <= cars * notes::MAX_LOG_LINES).then_some(())
    }

    fn play_replies(&mut self) -> Option<()> {
        let (model, race) = (self.race.model(), &mut self.race);
        self.block.replies.read(|bytes| {
            for seat in race.seats() {
                *seat.controls = self.last_replies[seat.car].read(bytes, model)?;
            }
            (!race.is_over()).then_some(())
        })
    }

    /// Leaves a warning. Always returns false, for "there is no next tick".
    fn end_early(&mut self, what: &str) -> bool {
        let (tick, time) = (self.race.tick(), self.race.time());
        self.warning =
            Some(self.fault(format!("{what}, and plays up to tick {tick} ({time:.1} s)")));
        false
    }

    fn damaged(&self) -> FileError {
        let (tick, time) = (self.race.tick(), self.race.time());
        self.fault(format!("is damaged at tick {tick} ({time:.1} s); get another copy of it"))
    }

    fn fault(&self, cause: String) -> FileError {
        FileError::new(&self.path, cause)
    }
}
