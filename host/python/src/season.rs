//! A season that can be taken apart on one machine and put together on another.

use crate::cockpit::Fields;
use crate::field::Hosting;
use crate::{error, from_json, to_json, warn};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use race_formats::car;
use race_plugins::{Catalogue, Entry, Options, Origin, ParameterKind};
use race_run::Pool;
use race_season::championship::{self, Competitor, Folder, Scope};
use std::path::{Path, PathBuf};

#[pyclass(module = "race_sim._native")]
pub struct Season(championship::Season);

/// A season's folder, which is locked until it is closed.
#[pyclass(module = "race_sim._native")]
pub struct SeasonFolder(Option<Folder>);

#[pymethods]
impl SeasonFolder {
    fn close(&mut self) {
        self.0 = None;
    }
}

impl SeasonFolder {
    fn get(&self) -> PyResult<&Folder> {
        self.0.as_ref().ok_or_else(|| error("the season's folder is closed"))
    }
}

/// An entry whose files are on this machine, as `race_sim._manifest.Driver` describes it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Driver {
    stem: String,
    library: Option<PathBuf>,
    values: Vec<(String, String)>,
    files: Vec<(String, PathBuf)>,
    setup: Option<PathBuf>,
    content_hash: String,
}

/// A competitor's driver, or why it cannot race.
#[derive(FromPyObject)]
enum DriverOrCause {
    Broken(String),
    Driver(Driver),
}

#[pymethods]
impl Season {
    #[staticmethod]
    fn open(py: Python, path: PathBuf, hosting: Hosting) -> PyResult<Season> {
        let mut warnings = Vec::new();
        let season = py.detach(|| {
            let mut keep = |warning: &dyn std::fmt::Display| warnings.push(warning.to_string());
            championship::Season::open(&path, hosting.into(), &mut keep)
        });
        warn(py, warnings)?;
        season.map(Season).map_err(error)
    }

    /// The season of which another machine gave the `rules`, `tracks` and `competitors`.
    #[new]
    fn new(
        rules: &str,
        tracks: Vec<String>,
        competitors: Vec<(String, DriverOrCause)>,
        hosting: Hosting,
    ) -> PyResult<Season> {
        let (settings, name, car, torcs_file) = from_json(rules)?;
        let car = car::Loaded { name, car, warnings: Vec::new(), torcs_file };
        let tracks = tracks.iter().map(|track| from_json(track)).collect::<PyResult<_>>()?;
        let catalogue = Catalogue::new(Options { folders: Some(Vec::new()), ..hosting.into() });
        let competitors =
            competitors.into_iter().map(|(name, driver_or_cause)| match driver_or_cause {
                DriverOrCause::Broken(cause) => Ok(Competitor { name, driver: Err(cause) }),
                DriverOrCause::Driver(driver) => {
                    Ok(Competitor { name, driver: Ok(driver.enter(&catalogue)?) })
                }
            });
        let (competitors, budgets) =
            (competitors.collect::<PyResult<_>>()?, catalogue.options().budgets);
        let season = championship::Season::new(settings, tracks, car, competitors, budgets);
        season.map(Season).map_err(error)
    }

    /// The settings and the car, as JSON.
    fn rules(&self) -> String {
        let car = &self.0.conditions().car;
        to_json(&(
            self.0.settings(),
            &car.name,
            &car.car,
            &car.torcs_file.as_deref().map(|file| file.to_string_lossy()),
        ))
    }

    /// Each as JSON.
    fn tracks(&self) -> Vec<String> {
        self.0.conditions().tracks.iter().map(to_json).collect()
    }

    /// Each name, with a description of its driver or the reason why it cannot race.
    fn competitors<'py>(&self, py: Python<'py>) -> PyResult<Vec<(&str, Bound<'py, PyAny>)>> {
        let driver_or_cause = |competitor: &Competitor| match &competitor.driver {
            Ok(entry) => describe(py, entry).map(Bound::into_any),
            Err(cause) => Ok(cause.into_pyobject(py)?.into_any()),
        };
        self.0.competitors().iter().map(|it| Ok((it.name.as_str(), driver_or_cause(it)?))).collect()
    }

    /// Opens or makes its folder. This settles the revision of the physics, so it comes before `rules`.
    fn open_folder(&mut self, py: Python, path: PathBuf) -> PyResult<SeasonFolder> {
        let folder = py.detach(|| self.0.open_folder(&path, Scope::Whole)).map_err(error)?;
        Ok(SeasonFolder(Some(folder)))
    }

    /// The numbers of the races that a folder lacks.
    fn missing(&self, py: Python, folder: &SeasonFolder) -> PyResult<Vec<usize>> {
        let folder = folder.get()?;
        py.detach(|| self.0.missing(folder)).map_err(error)
    }

    /// Runs these races on one thread, into a folder of their own.
    fn run(&self, py: Python, races: Vec<usize>, folder: PathBuf) -> PyResult<()> {
        let folder = self.0.open_folder_as_it_is(&folder, Scope::Shard).map_err(error)?;
        py.detach(|| self.0.run(&races, &folder, &Pool::new(Some(1))?, || ())).map_err(error)
    }

    /// Writes the standings and the site, and gives the standings as JSON.
    fn publish(&self, py: Python, folder: &SeasonFolder) -> PyResult<String> {
        let folder = folder.get()?;
        let standings = py.detach(|| self.0.publish(folder)).map_err(error)?;
        warn(py, &standings.warnings)?;
        Ok(to_json(&standings))
    }
}

impl Driver {
    fn enter(self, catalogue: &Catalogue) -> PyResult<Entry> {
        let mut entry = match &self.library {
            Some(library) => catalogue.open(library),
            None => catalogue.stock(&self.stem),
        };
        if let Some(file) = &self.setup {
            entry = entry.map(|entry| entry.with_setup_file(file));
        }
        let files = self.files.iter().map(|(key, path)| (key.clone(), path.display().to_string()));
        let mut values = self.values.into_iter().chain(files);
        let entry = entry
            .and_then(|entry| values.try_fold(entry, |entry, (key, value)| entry.with(&key, value)))
            .map_err(error)?;
        if entry.content_hash().map_err(error)? == self.content_hash {
            return Ok(entry);
        }
        let remedy = match self.library {
            Some(_) => "its files changed while they were sent; run the season again",
            None => "install the same wheel of race_sim on every node",
        };
        Err(error(format_args!("`{}` differs on this node: {remedy}", self.stem)))
    }
}

/// The fields of a [`Driver`], with the library's bytes in place of its path.
fn describe<'py>(py: Python<'py>, entry: &Entry) -> Fields<'py> {
    let (settings, mut values, mut files) = (entry.settings(), Vec::new(), Vec::new());
    // A path may hold a colon, so the settings are cut at the declared names, last first.
    let mut rest = settings.as_str();
    for parameter in entry.info().parameters.iter().rev() {
        if let Some((before, value)) = rest.rsplit_once(&format!(":{}=", parameter.name)) {
            let is_file = matches!(parameter.kind, ParameterKind::File);
            if is_file { &mut files } else { &mut values }.push((&parameter.name, value));
            rest = before;
        }
    }
    let library = (entry.origin() != Origin::Stock).then(|| PyBytes::new(py, entry.bytes()));
    let fields = PyDict::new(py);
    fields.set_item("stem", entry.stem())?;
    fields.set_item("library", library)?;
    let suffix = entry.path().and_then(Path::extension).unwrap_or_default();
    fields.set_item("suffix", suffix.to_string_lossy())?;
    fields.set_item("data", entry.data_folder())?;
    fields.set_item("values", values)?;
    fields.set_item("files", files)?;
    fields.set_item("setup", entry.setup_file())?;
    fields.set_item("content_hash", entry.content_hash().map_err(error)?)?;
    Ok(fields)
}
