//! Telemetry as columns, and what can be made from a replay.

use crate::{error, to_json, warn};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use race_formats::file::{Inputs, Output, check_outputs};
use race_replay::{Player, telemetry};
use race_sim::Race;
use std::path::PathBuf;

/// The name, NumPy type and bytes of each column.
pub type Columns<'py> = Vec<(&'static str, &'static str, Bound<'py, PyByteArray>)>;

macro_rules! columns {
    ($($name:ident: $kind:ty = $dtype:literal),* $(,)?) => {
        /// The columns of [`telemetry::Row`]. Those of the other car model stay empty.
        #[derive(Default)]
        pub struct Telemetry { $($name: Vec<u8>),* }

        impl Telemetry {
            /// Adds a tick: call it when the drivers have replied.
            pub fn tick(&mut self, race: &Race) {
                for row in telemetry::rows(race) {
                    $(if let Some(value) = Option::<$kind>::from(row.$name) {
                        self.$name.extend_from_slice(&value.to_ne_bytes());
                    })*
                }
            }

            pub fn into_columns(self, py: Python<'_>) -> Columns<'_> {
                let columns = [$((stringify!($name), $dtype, self.$name)),*].into_iter();
                columns
                    .filter(|(.., bytes)| !bytes.is_empty())
                    .map(|(name, dtype, bytes)| (name, dtype, PyByteArray::new(py, &bytes)))
                    .collect()
            }
        }
    };
}

// Counts go out as signed numbers, so that their differences do not wrap.
columns! {
    tick: u64 = "i8", time_s: f64 = "f8", car: u32 = "i4", lap: i32 = "i4", position: u32 = "i4",
    distance_m: f64 = "f8", route: u32 = "i4", offset_m: f64 = "f8", x_m: f64 = "f8", y_m: f64 = "f8",
    yaw_rad: f64 = "f8", speed_mps: f64 = "f8", slip_rad: f64 = "f8",
    forward_acceleration_mps2: f64 = "f8", lateral_acceleration_mps2: f64 = "f8",
    fuel_kg: f64 = "f8", damage: u32 = "i4", off_road: u8 = "?", pit_phase: u32 = "i4",
    boost: u32 = "i4", gesture: u32 = "i4", alpha_rad: f64 = "f8", vc_mps: f64 = "f8",
    steer: f32 = "f4", throttle: f32 = "f4", brake: f32 = "f4", clutch: f32 = "f4",
    gear: i32 = "i4", rpm: f64 = "f8", contacts: u32 = "i4", request_pit: u32 = "i4",
    fuel_asked_kg: f64 = "f8", repair_asked: u32 = "i4", slipstream: f64 = "f8",
    yaw_rate_radps: f64 = "f8", wheel_speed_front_mps: f64 = "f8", wheel_speed_rear_mps: f64 = "f8",
    roll_rad: f64 = "f8", pitch_rad: f64 = "f8",
    wheel_speed_front_right_mps: f64 = "f8", wheel_speed_front_left_mps: f64 = "f8",
    wheel_speed_rear_right_mps: f64 = "f8", wheel_speed_rear_left_mps: f64 = "f8",
    load_front_right_n: f64 = "f8", load_front_left_n: f64 = "f8",
    load_rear_right_n: f64 = "f8", load_rear_left_n: f64 = "f8",
    wear_front_right: f64 = "f8", wear_front_left: f64 = "f8",
    wear_rear_right: f64 = "f8", wear_rear_left: f64 = "f8",
}

impl race_run::Observer for Telemetry {
    fn observe(&mut self, race: &Race, _: &race_sim::Notes) {
        self.tick(race);
    }
}

/// Gives `play` a replay without the GIL, and warns if the replay is incomplete.
pub fn play<T: Send>(
    py: Python,
    replay: PathBuf,
    play: impl FnOnce(&mut Player) -> Result<T, race_formats::FileError> + Send,
) -> PyResult<T> {
    let played = py.detach(|| {
        let mut player = Player::open(&replay)?;
        play(&mut player).map(|made| (made, player.warning().cloned()))
    });
    let (made, warning) = played.map_err(error)?;
    warn(py, warning).map(|()| made)
}

/// Applies the rule for output files, and names Python's argument in place of the flag.
pub fn check_output(output: Option<Output>, inputs: &Inputs, force: bool) -> PyResult<()> {
    check_outputs(output, inputs, force)
        .map_err(|refusal| error(refusal.to_string().replace("`--force`", "`force=True`")))
}

#[pyfunction]
pub fn replay_page(py: Python, replay: PathBuf, page: PathBuf, force: bool) -> PyResult<()> {
    check_output(Some(Output::whole(&page, race_viewer::PAGE)), &Inputs::of([&replay]), force)?;
    play(py, replay, |player| race_viewer::write_page(player, &page))
}

#[pyfunction]
pub fn replay_result(py: Python, replay: PathBuf) -> PyResult<String> {
    play(py, replay, |player| player.outcome().map(|outcome| to_json(&outcome)))
}

#[pyfunction]
pub fn replay_telemetry(py: Python<'_>, replay: PathBuf) -> PyResult<Columns<'_>> {
    let telemetry = play(py, replay, |player| {
        let mut telemetry = Telemetry::default();
        while player.advance()? {
            telemetry.tick(player.race());
        }
        Ok(telemetry)
    })?;
    Ok(telemetry.into_columns(py))
}
