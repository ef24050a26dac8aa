//! Tracks.

use crate::cockpit::{Fields, each, fields};
use crate::{error, from_json, to_json, warn};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use race_api::{Obstacle, Segment};
use race_formats::file::Inputs;
use race_formats::track;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[pyclass(frozen, from_py_object, module = "race_sim._native")]
#[derive(Clone)]
pub struct Track(pub Arc<race_sim::Track>, pub Inputs);

/// The tracks that a name, a path or `STYLE:FIRST-LAST` stands for.
#[pyfunction]
pub fn load_tracks(
    py: Python,
    name: Option<PathBuf>,
    seed: u64,
    options: (f64, Option<f64>, Option<String>, Option<String>),
) -> PyResult<Vec<Track>> {
    let name = name.unwrap_or_else(|| track::default_name().into());
    let (scale, width, columns, part) = options;
    let options = track::Options { scale, width, columns, part, seed };
    let load = || match name.to_str() {
        Some(word) if !name.exists() => track::load_list(word, Path::new(""), &options),
        _ => track::load_with(&name, &options).map(|one| vec![one]),
    };
    let mut inputs = Inputs::default();
    let loaded = py.detach(|| inputs.noting(load));
    let loaded = loaded.map_err(error)?;
    warn(py, loaded.iter().flat_map(|one| &one.warnings))?;
    Ok(loaded.into_iter().map(|one| Track(one.track.into(), inputs.clone())).collect())
}

#[pymethods]
impl Track {
    #[new]
    fn new(json: &str) -> PyResult<Track> {
        from_json(json).map(|track| Track(track, Inputs::default()))
    }

    fn __getnewargs__(&self) -> (String,) {
        (to_json(&self.0),)
    }

    /// Two are equal only if they share their data.
    fn __eq__(&self, other: &Track) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn __hash__(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn describe<'py>(&self, py: Python<'py>) -> Fields<'py> {
        let track = &self.0;
        fields!(py, track;
            name length;
            obstacles = track.obstacles.iter().map(Obstacle::corners).collect::<Vec<_>>(),
            pit_entry = track.pits.map(|pits| pits.entry),
        )
    }

    fn segments<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        each(py, &self.0.segments, segment)
    }

    fn pose_at(&self, distance: f64, offset: f64) -> (f64, f64, f64) {
        let pose = self.0.pose_at(distance, offset);
        (pose.x, pose.y, pose.heading)
    }

    /// The road of every route as quadrilaterals, each no longer than `step` metres.
    fn paving(&self, step: f64) -> Vec<[[f64; 2]; 4]> {
        self.0.segments.iter().flat_map(|segment| pave(segment, step.max(0.1))).collect()
    }
}

fn segment<'py>(py: Python<'py>, segment: &Segment) -> Fields<'py> {
    fields!(py, segment;
        x y heading length curvature distance friction height banking next route;
        left = segment.left.width,
        right = segment.right.width,
    )
}

fn pave(segment: &Segment, step: f64) -> impl Iterator<Item = [[f64; 2]; 4]> {
    let count = (segment.length / step).ceil();
    let edges = move |index: u32| {
        let along = segment.length * f64::from(index) / count;
        let width = |pair| segment.value_at(pair, along);
        [width(segment.left.width), -width(segment.right.width)]
            .map(|offset| segment.pose_at(along, offset).point())
    };
    (0..count as u32).map(move |index| {
        let ([left, right], [next_left, next_right]) = (edges(index), edges(index + 1));
        [right, next_right, next_left, left]
    })
}
