//! One race, which Python advances.

use crate::cockpit::{self, Fields, Reply};
use crate::field::Field;
use crate::replay::{Columns, Telemetry};
use crate::track::Track;
use crate::{error, lock, to_json, warn};
use pyo3::prelude::*;
use race_api::Controls;
use race_plugins::{Drivers, Notes};
use race_sim::Race;
use race_replay::Recorder;
use std::path::PathBuf;
use std::sync::Mutex;

#[pyclass(module = "race_sim._native")]
pub struct Session {
    race: Race,
    /// Nothing once the race has been finished.
    crew: Mutex<Option<Crew>>,
    telemetry: Option<Telemetry>,
    /// What native drivers have logged: the car, the tick and the line.
    log: Vec<(usize, u64, String)>,
}

struct Crew {
    drivers: Drivers,
    recorder: Option<Recorder>,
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
    ) -> PyResult<Session> {
        py.detach(|| {
            let (spec, occupants) = field.line_up(&track.0, seed)?;
            let mut race = Race::new(spec).map_err(error)?;
            let drivers = Drivers::seat_with(&mut race, occupants, false).map_err(error)?;
            let recorder = record.map(|path| Recorder::create(&path, race.spec()));
            let crew = Crew { drivers, recorder: recorder.transpose().map_err(error)? };
            let telemetry = telemetry.then(Telemetry::default);
            Ok(Session { race, crew: Mutex::new(Some(crew)), telemetry, log: Vec::new() })
        })
    }

    fn briefing<'py>(&self, py: Python<'py>, car: usize) -> Fields<'py> {
        cockpit::briefing(py, &self.race.briefing(car))
    }

    /// What a car's driver sees, if it is to be driven in this tick.
    fn situation<'py>(
        &self,
        py: Python<'py>,
        car: usize,
    ) -> PyResult<Option<Bound<'py, pyo3::types::PyDict>>> {
        self.race.is_driven(car).then(|| cockpit::situation(py, self.race.cockpit(car))).transpose()
    }

    fn rival<'py>(&self, py: Python<'py>, car: usize) -> Fields<'py> {
        cockpit::rival(py, &self.race.rival(car))
    }

    fn is_over(&self) -> bool {
        self.race.is_over()
    }

    /// Runs up to `ticks` ticks, with these replies for the cars that Python drives.
    fn advance(&mut self, py: Python, replies: Vec<(usize, Reply)>, ticks: u32) {
        let replies: Vec<(usize, Controls)> =
            replies.into_iter().map(|(car, reply)| (car, reply.into())).collect();
        py.detach(|| (0..ticks).for_each(|_| self.tick(&replies)));
    }

    fn take_log(&mut self) -> Vec<(usize, u64, String)> {
        std::mem::take(&mut self.log)
    }

    /// Dismisses the drivers, ends the replay, and gives the result as JSON.
    fn finish(&mut self, py: Python) -> PyResult<String> {
        let crew = lock(&self.crew).take().ok_or_else(|| error("the race is already finished"))?;
        let report = py.detach(|| crew.drivers.finish(&mut self.race));
        if let Some(recorder) = crew.recorder {
            warn(py, recorder.finish(&self.race, &report.notes).map_err(error)?.as_slice())?;
        }
        warn(py, &report.warnings)?;
        let outcome = report.outcome(&self.race);
        self.keep_log(report.notes);
        Ok(to_json(&outcome))
    }

    fn take_telemetry<'py>(&mut self, py: Python<'py>) -> Columns<'py> {
        self.telemetry.take().unwrap_or_default().into_columns(py)
    }
}

impl Session {
    fn tick(&mut self, replies: &[(usize, Controls)]) {
        let race = &mut self.race;
        let Ok(Some(crew)) = self.crew.get_mut() else { return };
        if race.is_over() {
            return;
        }
        crew.drivers.drive(race);
        for &(car, controls) in replies {
            *race.controls_mut(car) = controls;
        }
        let notes = crew.drivers.take_notes();
        if let Some(recorder) = &mut crew.recorder {
            recorder.tick(race, &notes);
        }
        if let Some(telemetry) = &mut self.telemetry {
            telemetry.tick(race);
        }
        race.step();
        self.keep_log(notes);
    }

    fn keep_log(&mut self, notes: Notes) {
        self.log.extend(notes.logs.into_iter().map(|line| (line.car, line.tick, line.text)));
    }
}
