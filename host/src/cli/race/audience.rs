//! Who follows a race besides the terminal: a replay, telemetry and the browser.

use super::lineup::Lineup;
use crate::cli::Usage;
use crate::human::Human;
use crate::output;
use anyhow::Result;
use race_formats::FileError;
use race_plugins::{Notes, Origin};
use race_replay::telemetry::Logger;
use race_replay::{Recorder, refuse_if_replay};
use race_sim::Race;
use race_viewer::{Broadcast, Pace, Viewer};
use std::path::{PathBuf, absolute};

#[derive(clap::Args)]
pub(super) struct AudienceArgs {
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
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Whose {
    Own,
    All,
    None,
}

impl AudienceArgs {
    /// Refuses files that must not be written, before any driver has spent time on the race.
    pub fn check(&self) -> Result<()> {
        let [record, csv] =
            [&self.record, &self.telemetry].map(|path| absolute(path.as_ref()?).ok());
        if record.is_some() && record == csv {
            return Err(Usage("--record and --telemetry need a file each".into()).into());
        }
        self.record.as_deref().map(Recorder::check_path).transpose()?;
        self.telemetry.as_deref().map(refuse_if_replay).transpose()?;
        Ok(())
    }

    /// For each car, whether its drawing is recorded.
    pub fn recorded_drawing(&self, lineup: &Lineup) -> Vec<bool> {
        let is_wanted = |origin| match self.drawing {
            Whose::Own => origin != Origin::Stock,
            whose => whose == Whose::All,
        };
        let origins = lineup.entries.iter().map(|entry| Some(entry.as_ref()?.origin()));
        origins.map(|origin| self.record.is_some() && origin.is_some_and(is_wanted)).collect()
    }
}

pub(super) struct Audience {
    recorder: Option<Recorder>,
    telemetry: Option<Logger>,
    broadcast: Option<Broadcast>,
    human: Option<(usize, Human)>,
}

impl Audience {
    /// Nothing if nobody follows the race. `drawn` is from [`AudienceArgs::recorded_drawing`].
    pub fn gather(
        args: &AudienceArgs,
        race: &Race,
        drawn: &[bool],
        web: Option<(&Viewer, Pace)>,
    ) -> Result<Option<Audience>> {
        let mut recorder =
            args.record.as_ref().map(|path| Recorder::create(path, race.spec())).transpose()?;
        if let Some(recorder) = &mut recorder {
            (0..drawn.len()).filter(|&car| !drawn[car]).for_each(|car| recorder.omit_drawing(car));
        }
        let telemetry =
            args.telemetry.as_ref().map(|path| Logger::create(path, race)).transpose()?;
        let broadcast = web.map(|(viewer, pace)| viewer.show(race, pace));
        let human = match web {
            Some((_, Pace::Human(car))) => Some((car, Human::new(race, car))),
            _ => None,
        };
        let anybody = recorder.is_some() || telemetry.is_some() || broadcast.is_some();
        Ok(anybody.then_some(Audience { recorder, telemetry, broadcast, human }))
    }

    /// Whether it is time for the next tick. If not, it has slept a little.
    pub fn wait_for_tick(&mut self, race: &Race) -> bool {
        self.broadcast.as_mut().is_none_or(|broadcast| broadcast.wait_for_tick(race))
    }

    /// Adds a person's controls to the drivers' replies, and shows the tick to everybody.
    pub fn tick(&mut self, race: &mut Race, notes: &Notes) {
        if let Some(broadcast) = &mut self.broadcast {
            if let Some((car, human)) = &mut self.human
                && race.is_driven(*car)
            {
                *race.controls_mut(*car) = human.controls(race, *car, broadcast.human_input());
            }
            broadcast.tick(race, notes);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.tick(race, notes);
        }
        if let Some(telemetry) = &mut self.telemetry {
            telemetry.tick(race);
        }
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
