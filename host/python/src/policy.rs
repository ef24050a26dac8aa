//! Policies' files, and the observations and actions that a replay holds.

use crate::replay::{check_output, play};
use crate::{error, lock};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use race_api::abi::{MODEL_ENGINE_CAR, PIT_NONE};
use race_api::{Car, View};
use race_formats::FileError;
use race_formats::file::{self, Inputs, Output};
use race_kit::policy::{
    self, Actions, Form, Interface, Layer, RangeFinders, Scene, Sensors, Workspace,
};
use race_plugins::{MAX_DRIVER_BYTES, POLICY};
use race_replay::Player;
use race_sim::Race;
use std::path::PathBuf;
use std::sync::Mutex;

/// Reads an object with the attributes of `race_sim._interface.Interface`.
pub fn interface(object: &Bound<PyAny>) -> PyResult<Interface> {
    let switch = |name| object.getattr(name)?.is_truthy();
    let (angles, sees_edges) = (object.getattr("angles")?.extract()?, switch("edge_ranges")?);
    let interface = Interface {
        engine: switch("engine")?,
        form: match (switch("raw_actions")?, switch("wide_actions")?) {
            (true, _) => Form::Raw,
            (false, true) => Form::Wide,
            (false, false) => Form::Narrow,
        },
        repeat: object.getattr("repeat")?.extract()?,
        range_finders: match angles {
            _ if sees_edges => RangeFinders::Edges,
            Some(angles) => RangeFinders::Angles(angles),
            None => RangeFinders::None,
        },
        nearby: object.getattr("nearby")?.extract()?,
        behind: object.getattr("behind")?.extract()?,
        terrain: switch("terrain")?,
        wheels: switch("wheels")?,
        boost: switch("boost")?,
        pit_stops: switch("pit_stops")?,
        sight: object.getattr("sight")?.extract()?,
    };
    interface.check().map(|()| interface).map_err(error)
}

/// The values in an observation, and in an action.
#[pyfunction]
pub fn widths(#[pyo3(from_py_with = interface)] interface: Interface) -> (usize, usize) {
    (Sensors::new(&interface).width(), Actions::new(&interface).width())
}

/// What the sensors of a car in a race need to know.
#[inline]
pub fn scene<'a>(race: &'a Race, index: usize, car: &'a Car, interface: &Interface) -> Scene<'a> {
    let track = &race.spec().track;
    let edges = (interface.range_finders != RangeFinders::None).then(|| track.edges());
    Scene { car, track, edges, index }
}

#[pyclass(frozen, module = "race_sim._native")]
pub struct Policy(policy::Policy, Mutex<Workspace>);

#[pymethods]
impl Policy {
    /// Each layer is its name in the file, and its numbers.
    #[new]
    fn new(
        #[pyo3(from_py_with = interface)] interface: Interface,
        layers: Vec<(String, Vec<f32>)>,
        rescue: bool,
    ) -> PyResult<Policy> {
        let layers = layers.into_iter().map(|(name, numbers)| Layer::named(&name, numbers));
        let policy = policy::Policy::new(
            interface,
            layers.collect::<Result<_, _>>().map_err(error)?,
            rescue,
        );
        Ok(Policy(policy.map_err(error)?, Mutex::default()))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Policy> {
        let bytes = file::read_bytes(&path, MAX_DRIVER_BYTES).map_err(error)?;
        let policy = policy::Policy::from_bytes(&bytes).map_err(|it| FileError::new(&path, it));
        Ok(Policy(policy.map_err(error)?, Mutex::default()))
    }

    /// `inputs` are the files that it was made from.
    fn save(&self, path: PathBuf, inputs: Vec<PathBuf>, force: bool) -> PyResult<()> {
        check_output(Some(Output::whole(&path, POLICY)), &Inputs::of(&inputs), force)?;
        file::write(&path, self.0.to_bytes()).map_err(error)
    }

    /// The values in an observation, and in an action.
    fn widths(&self) -> (usize, usize) {
        (self.0.network().inputs(), self.0.network().outputs())
    }

    /// Fills in an action for each observation.
    fn act(&self, py: Python, observations: PyBuffer<f32>, actions: PyBuffer<f32>) -> PyResult<()> {
        let (observations, network) = (observations.to_vec(py)?, self.0.network());
        let mut outputs = Vec::with_capacity(actions.item_count());
        py.detach(|| {
            let workspace = &mut *lock(&self.1);
            for observation in observations.chunks_exact(network.inputs()) {
                outputs.extend_from_slice(network.run(observation, workspace));
            }
        });
        actions.copy_from_slice(py, &outputs)
    }
}

/// The bytes of a row for each step of each car: `f32`s, `f64`s, and two `i64`s.
#[derive(Default)]
struct Demonstrations {
    observations: Vec<u8>,
    actions: Vec<u8>,
    cars_and_ticks: Vec<u8>,
}

/// What the drivers of a replay saw and did. `cars` are grid slots from 1; by default all.
#[pyfunction]
pub fn replay_demonstrations(
    py: Python<'_>,
    replay: PathBuf,
    #[pyo3(from_py_with = interface)] interface: Interface,
    cars: Option<Vec<i64>>,
) -> PyResult<[Bound<'_, PyByteArray>; 3]> {
    let path = replay.clone();
    let Demonstrations { observations, actions, cars_and_ticks } = play(py, replay, |player| {
        let cars = chosen_cars(player.race(), &interface, cars);
        demonstrations(player, &interface, &cars.map_err(|cause| FileError::new(&path, cause))?)
    })?;
    Ok([observations, actions, cars_and_ticks].map(|bytes| PyByteArray::new(py, &bytes)))
}

/// The indices of the cars, if the race suits the interface.
fn chosen_cars(
    race: &Race,
    interface: &Interface,
    slots: Option<Vec<i64>>,
) -> Result<Vec<usize>, String> {
    let (spec, count) = (race.spec(), race.spec().entrants.len());
    if (race.briefing(0).car.model == MODEL_ENGINE_CAR) != interface.engine {
        let car = spec.entrants[0].car.name();
        return Err(format!("is a race of `{car}`; give the environment a car of that model"));
    }
    if let (Some(metres), None) = (spec.rules.visibility, interface.sight) {
        return Err(format!("has limited visibility; use `Race-v1` with visibility={metres}"));
    }
    let index = |slot: i64| match usize::try_from(slot) {
        Ok(slot) if (1..=count).contains(&slot) => Ok(slot - 1),
        _ => Err(format!("has the cars 1 to {count}, and no car {slot}")),
    };
    slots.map_or(Ok((0..count).collect()), |slots| slots.into_iter().map(index).collect())
}

fn demonstrations(
    player: &mut Player,
    interface: &Interface,
    cars: &[usize],
) -> Result<Demonstrations, FileError> {
    let (sensors, actions) = (Sensors::new(interface), Actions::new(interface));
    let constants: Vec<Car> = cars.iter().map(|&car| player.race().briefing(car).car).collect();
    let (mut rows, mut observation) = (Demonstrations::default(), vec![0.0; sensors.width()]);
    while player.advance()? {
        for &car in cars {
            player.widen_senses(car, interface.range_finders == RangeFinders::Edges);
        }
        let race = player.race();
        if !race.tick().is_multiple_of(interface.repeat.into()) {
            continue;
        }
        let field: Vec<_> = race.field_of(0).map(|car| race.rival(car)).collect();
        for (&car, constants) in cars.iter().zip(&constants) {
            let view = View::new(race.cockpit(car), &field);
            let action = actions.imitating(&race.accepted_controls(car), constants, &view);
            let is_hosts = view.pit_phase != PIT_NONE || race.state(car).finished;
            if is_hosts || !race.is_driven(car) || action.iter().any(|value| value.is_nan()) {
                continue;
            }
            sensors.observe(&scene(race, car, constants, interface), &view, &mut observation);
            rows.observations.extend(observation.iter().flat_map(|value| value.to_ne_bytes()));
            rows.actions.extend(action.iter().flat_map(|value| value.to_ne_bytes()));
            let place = [car as i64 + 1, race.tick() as i64];
            rows.cars_and_ticks.extend(place.into_iter().flat_map(i64::to_ne_bytes));
        }
    }
    Ok(rows)
}
