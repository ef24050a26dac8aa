//! One race, which Python advances.

use crate::cockpit::{self, Fields, Reply};
use crate::field::Field;
use crate::replay::{Columns, Telemetry, check_output};
use crate::track::Track;
use crate::{error, lock, to_json, warn};
use pyo3::prelude::*;
use race_api::Controls;
use race_formats::file::Output;
use race_replay::{REPLAY, Recorder};
use race_run::{Finish, Run};
use race_sim::{IncidentLog, LogLine, Outcome, Race};
use std::path::PathBuf;
use std::sync::Mutex;

#[pyclass(module = "race_sim._native")]
pub struct Session {
    stage: Mutex<Stage>,
    telemetry: Option<Telemetry>,
    /// What native drivers have logged.
    log: Vec<LogLine>,
}

enum Stage {
    Running(Box<Run>, Option<Box<Recorder>>, IncidentLog),
    Finished(Box<Race>),
    /// The host has failed, so there is no result.
    Failed,
}

#[pymethods]
impl Session {
    #[new]
    fn new(
        py: Python,
        field: &Field,
        track: Track,
        seed: u64,
        telemetry: bool,
        record: Option<PathBuf>,
        force: bool,
    ) -> PyResult<Session> {
        let mut inputs = field.1.clone();
        inputs.add(&track.1);
        let grid = py.detach(|| inputs.noting(|| field.0.grid(&track.0, seed))).map_err(error)?;
        check_output(record.as_deref().map(|path| Output::streamed(path, REPLAY)), &inputs, force)?;
        let start = || {
            let run = Run::start(&grid, false)?;
            let recorder = record.map(|path| Recorder::create(&path, run.race().spec()));
            let (recorder, incidents) =
                (recorder.transpose()?.map(Box::new), IncidentLog::new(run.race()));
            Ok::<_, race_run::Error>(Stage::Running(run.into(), recorder, incidents))
        };
        let stage = Mutex::new(py.detach(start).map_err(error)?);
        Ok(Session { stage, telemetry: telemetry.then(Telemetry::default), log: Vec::new() })
    }

    fn briefing<'py>(&self, py: Python<'py>, car: usize) -> Fields<'py> {
        cockpit::briefing(py, &self.read(|race| race.briefing(car))?)
    }

    /// What a car's driver sees, if it is to be driven in this tick.
    fn situation<'py>(
        &self,
        py: Python<'py>,
        car: usize,
    ) -> PyResult<Option<Bound<'py, pyo3::types::PyDict>>> {
        let cockpit = self.read(|race| race.is_driven(car).then(|| race.cockpit(car).clone()))?;
        cockpit.map(|cockpit| cockpit::situation(py, &cockpit)).transpose()
    }

    fn rival<'py>(&self, py: Python<'py>, car: usize) -> Fields<'py> {
        cockpit::rival(py, &self.read(|race| race.rival(car))?)
    }

    fn is_over(&self) -> PyResult<bool> {
        self.read(Race::is_over)
    }

    /// Whether the host has failed, after which the race can be neither advanced nor finished.
    fn has_failed(&self) -> bool {
        matches!(*lock(&self.stage), Stage::Failed)
    }

    /// Runs up to `ticks` ticks, with these replies for the cars that Python drives.
    fn advance(&mut self, py: Python, replies: Vec<(usize, Reply)>, ticks: u32) -> PyResult<()> {
        let replies: Vec<(usize, Controls)> =
            replies.into_iter().map(|(car, reply)| (car, reply.into())).collect();
        let reply = |_: &Race, car| {
            replies.iter().find(|(own, _)| *own == car).map_or(Controls::NONE, |(_, it)| *it)
        };
        py.detach(|| {
            let stage = &mut *lock(&self.stage);
            let Stage::Running(run, recorder, incidents) = stage else { return Ok(()) };
            let kept = (&mut self.telemetry, &mut self.log);
            let observers = &mut ((recorder.as_deref_mut(), incidents), kept);
            let ran = (0..ticks).try_for_each(|_| run.tick_with(observers, reply).map(drop));
            ran.inspect_err(|_| *stage = Stage::Failed).map_err(error)
        })
    }

    /// The car, the tick and the text of each line that has been logged since the last call.
    fn take_log(&mut self) -> Vec<(usize, u64, String)> {
        self.log.drain(..).map(|line| (line.car, line.tick, line.text)).collect()
    }

    /// Ends the drivers' race and the replay, and gives the result as JSON.
    fn finish(&mut self, py: Python) -> PyResult<String> {
        let stage = std::mem::replace(&mut *lock(&self.stage), Stage::Failed);
        let Stage::Running(run, recorder, incidents) = stage else {
            return Err(error("the race is already finished"));
        };
        let Finish { race, report } = py.detach(|| run.finish()).map_err(error)?;
        if let Some(recorder) = recorder {
            warn(py, recorder.finish(&race, &report.notes).map_err(error)?.as_slice())?;
        }
        warn(py, &report.warnings)?;
        let incidents = Some(incidents.into_list(&race));
        let outcome = to_json(&Outcome { incidents, ..report.outcome(&race) });
        self.log.extend(report.notes.logs);
        *lock(&self.stage) = Stage::Finished(race.into());
        Ok(outcome)
    }

    fn take_telemetry<'py>(&mut self, py: Python<'py>) -> Columns<'py> {
        self.telemetry.take().unwrap_or_default().into_columns(py)
    }
}

impl Session {
    fn read<T>(&self, read: impl FnOnce(&Race) -> T) -> PyResult<T> {
        match &*lock(&self.stage) {
            Stage::Running(run, ..) => Ok(read(run.race())),
            Stage::Finished(race) => Ok(read(race)),
            Stage::Failed => Err(error("the race has failed")),
        }
    }
}
