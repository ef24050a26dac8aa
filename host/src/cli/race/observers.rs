//! What follows a race besides the terminal: a replay, telemetry and the browser.

use crate::output;
use anyhow::Result;
use race_formats::FileError;
use race_formats::file::Output;
use race_plugins::Origin;
use race_replay::telemetry::{Logger, TELEMETRY};
use race_replay::{REPLAY, Recorder};
use race_run::{Grid, Observer};
use race_sim::{Notes, Race};
use race_viewer::{Broadcast, HumanInput};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct ObserverArgs {
    /// Show the race in the browser
    #[arg(long)]
    pub web: bool,
    /// Race again whenever a driver's library changes; unless `fast`, in the browser with the last run as a ghost
    #[arg(long)]
    pub watch: bool,
    /// Record a replay, for `race replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Whose debug drawing the replay holds: `own` leaves out the stock drivers', and `all` is many times larger
    #[arg(long, value_name = "WHOSE", value_enum, default_value_t = Whose::Own, requires = "record")]
    drawing: Whose,
    /// Write what every car does in every tick
    #[arg(long, value_name = "FILE.csv")]
    telemetry: Option<PathBuf>,
    /// Add what the drivers plot under these names to the telemetry
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "telemetry")]
    pub plots: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Whose {
    Own,
    All,
    None,
}

impl ObserverArgs {
    /// The files that the race is to write.
    pub fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        let files = [(&self.record, REPLAY), (&self.telemetry, TELEMETRY)];
        files.into_iter().filter_map(|(path, kind)| Some(Output::streamed(path.as_ref()?, kind)))
    }

    /// For each car, whether its drawing is recorded.
    pub fn recorded_drawing(&self, grid: &Grid) -> Vec<bool> {
        let is_wanted = |origin| match self.drawing {
            Whose::Own => origin != Origin::Stock,
            whose => whose == Whose::All,
        };
        let origins = grid.drivers.iter().map(|driver| Some(driver.entry()?.origin()));
        origins.map(|origin| self.record.is_some() && origin.is_some_and(is_wanted)).collect()
    }
}

pub(super) struct Observers {
    recorder: Option<Recorder>,
    telemetry: Option<Logger>,
    broadcast: Option<Broadcast>,
}

impl Observers {
    /// Nothing if nobody follows the race. `drawn` is from [`ObserverArgs::recorded_drawing`].
    pub fn open(
        args: &ObserverArgs,
        race: &Race,
        drawn: &[bool],
        broadcast: Option<Broadcast>,
    ) -> Result<Option<Observers>> {
        let mut recorder =
            args.record.as_ref().map(|path| Recorder::create(path, race.spec())).transpose()?;
        if let Some(recorder) = &mut recorder {
            (0..drawn.len()).filter(|&car| !drawn[car]).for_each(|car| recorder.omit_drawing(car));
        }
        let telemetry = args
            .telemetry
            .as_ref()
            .map(|path| Logger::create(path, race, &args.plots))
            .transpose()?;
        let anybody = recorder.is_some() || telemetry.is_some() || broadcast.is_some();
        Ok(anybody.then_some(Observers { recorder, telemetry, broadcast }))
    }

    /// Whether it is time for the next tick. If not, it has slept a little.
    pub fn wait_for_tick(&mut self, race: &Race) -> bool {
        self.broadcast.as_mut().is_none_or(|broadcast| broadcast.wait_for_tick(race))
    }

    /// What a person at the browser is doing with the keys or the gamepad.
    pub fn human_input(&self) -> HumanInput {
        self.broadcast.as_ref().map(Broadcast::human_input).unwrap_or_default()
    }

    /// Lets the files replace earlier ones, even if the race is not over.
    pub fn count_as_whole(&mut self) {
        self.recorder.iter_mut().for_each(Recorder::count_as_whole);
        self.telemetry.iter_mut().for_each(Logger::count_as_whole);
    }

    /// Shows the end, and reports a file that could not be written whole.
    pub fn finish(self, race: &Race, notes: &Notes) -> Result<(), FileError> {
        if let Some(broadcast) = self.broadcast {
            broadcast.finish(race, notes, None);
        }
        let recorded = self.recorder.map(|recorder| recorder.finish(race, notes));
        let logged = self.telemetry.map(|telemetry| telemetry.finish(race));
        for ending in [recorded, logged].into_iter().flatten() {
            ending?.iter().for_each(output::warn);
        }
        Ok(())
    }
}

impl Observer for Observers {
    fn observe(&mut self, race: &Race, notes: &Notes) {
        if let Some(broadcast) = &mut self.broadcast {
            broadcast.tick(race, notes);
        }
        self.recorder.observe(race, notes);
        self.telemetry.observe(race, notes);
    }
}
