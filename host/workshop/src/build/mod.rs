//! Turning sources into a driver's library or WebAssembly module.
//!
//! Everything is made in the temporary folder of a [`Job`], and installed only when it is complete.

mod c;
mod compiler;
mod data;
mod output;
mod pascal;
mod project;
mod rars;
mod rust;
mod symbols;
mod tool;
mod wasm;

pub use c::compile_unchecked;
pub use rars::Scan;

use crate::{Error, disk};
use compiler::Family;
use project::{Project, Sources};
use race_formats::FileError;
use race_formats::file::{Inputs, TempFolder};
use race_plugins::{Catalogue, Entry, MODULE_SUFFIX, System};
use std::path::PathBuf;

/// What to build, and how.
#[derive(Clone, Debug, Default)]
pub struct BuildRequest {
    /// A driver's folder, a source file or an object file.
    pub path: PathBuf,
    /// The library to write, or a folder for it. By default that is `drivers`.
    pub output: Option<PathBuf>,
    /// Which robot to take from a RARS source that holds several.
    pub entry: Option<String>,
    /// Does not optimise, so that a debugger sees every line and variable.
    pub debug: bool,
    /// Leaves out the symbols and the debug information.
    pub strip: bool,
    /// Writes over a file that is no driver.
    pub force: bool,
    /// Makes a WebAssembly module, `NAME.wasm`, in place of a library.
    pub wasm: bool,
}

impl BuildRequest {
    /// The extension of what is built, without the dot.
    fn suffix(&self) -> &'static str {
        if self.wasm { MODULE_SUFFIX } else { System::HERE.suffix() }
    }

    fn noun(&self) -> &'static str {
        if self.wasm { "module" } else { "library" }
    }
}

/// What a build made.
#[derive(Clone, Debug)]
pub struct Built {
    /// The library.
    pub library: PathBuf,
    /// The name that the driver gives itself, unless this machine cannot confine drivers.
    pub driver: Option<String>,
    /// Whether it drives only the dragster.
    pub dragster: bool,
    /// Whether it drives circuits, but not in the default car.
    pub needs_engine_car: bool,
    /// The entry point, if it is a RARS robot.
    pub rars_entry: Option<String>,
    /// The data files that were put beside the library.
    pub data_files: Vec<PathBuf>,
    /// The warnings of the compiler and of the build. Each may have several lines.
    pub warnings: Vec<String>,
}

/// A build in progress.
struct Job<'a> {
    request: &'a BuildRequest,
    /// Loads what has been built.
    catalogue: &'a Catalogue,
    folder: TempFolder,
    /// Where the library is to be installed.
    output: PathBuf,
    /// The folders of data files in which the linker looks for libraries.
    library_folders: Vec<PathBuf>,
    rars_entry: Option<String>,
    warnings: Vec<String>,
}

impl Job<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Where the library is made.
    fn library(&self) -> PathBuf {
        self.path("driver").with_extension(self.request.suffix())
    }

    /// Where its data files are gathered.
    fn data(&self) -> PathBuf {
        self.path("driver.data")
    }

    /// Loads a copy of the library with the name and the data files that it will have when installed.
    fn open(&self) -> Result<Entry, race_plugins::Error> {
        let copy = self.path("trial").join(disk::name(&self.output));
        disk::write(&copy, disk::read(&self.library())?)?;
        for data in [self.output.with_extension("data"), self.data()] {
            data::gather(&data, &copy.with_extension("data"))?;
        }
        self.catalogue.open(&copy)
    }

    /// The entry of a library that loads; nothing if there is no safe way to find that out.
    fn check_loading(&mut self) -> Result<Option<Entry>, Error> {
        match self.open() {
            Ok(entry) => Ok(Some(entry)),
            Err(race_plugins::Error::Confinement(cause)) => {
                self.warn(format!("the library was not tried without --trust: {cause}"));
                Ok(None)
            }
            Err(race_plugins::Error::File(error))
                if error.path.parent() == Some(&self.path("trial")) =>
            {
                let cause = format!("makes a {} that {}", self.request.noun(), error.cause);
                Err(FileError::new(&self.request.path, cause).into())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Keeps a compiler's messages. Microsoft's also names each file that it reads or makes.
    fn warn_of(&mut self, family: Family, messages: &str) {
        if family != Family::Msvc || messages.contains("warning") {
            self.warn(messages);
        }
    }

    fn warn(&mut self, text: impl AsRef<str>) {
        let text = text.as_ref().trim_end();
        self.warnings.extend((!text.is_empty()).then(|| text.into()));
    }
}

/// Builds a driver, and checks that it loads. If either fails, an earlier library stays as it was. The
/// compilers run with the user's rights; the library itself runs only as `catalogue` would run it in
/// a race.
pub fn build(request: &BuildRequest, catalogue: &Catalogue) -> Result<Built, Error> {
    let project = Project::at(&request.path)?;
    let output = output::path(request, &project.name)?;
    let library_folders =
        [&project.data, &output.with_extension("data")].map(|it| data::library_folders(it));
    let library_folders = library_folders.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    let folder = TempFolder::named("race-build-")?;
    let mut job = Job {
        request,
        catalogue,
        folder,
        output,
        library_folders,
        rars_entry: None,
        warnings: Vec::new(),
    };

    let mut inputs = Inputs::of([&request.path, &request.path.join("Cargo.toml")]);
    inputs.noting(|| data::gather(&project.data, &job.data()))?;
    output::check(&job.output, &inputs, request.force)?;
    compile(&mut job, &project.sources)?;
    let bytes = disk::read(&job.library())?;
    if !symbols::exports_entry(&bytes) && !wasm::exports_entry(&bytes) {
        return Err(no_entry(request));
    }
    if request.entry.is_some() && job.rars_entry.is_none() {
        return Err(Error::Usage("--entry chooses among RARS robots, and this is none".into()));
    }

    let entry = job.check_loading()?;
    let data_files = data::install(&job.data(), &job.output.with_extension("data"))?;
    disk::write(&job.output, bytes)?;
    let info = entry.as_ref().map(|entry| entry.info());
    Ok(Built {
        library: job.output,
        driver: entry.as_ref().map(|entry| entry.name().into()),
        dragster: info.is_some_and(|info| !info.drives_circuits()),
        needs_engine_car: info.is_some_and(|info| {
            info.drives_circuits() && !info.has(race_api::abi::DRIVES_POINT_MASS)
        }),
        rars_entry: job.rars_entry,
        data_files,
        warnings: job.warnings,
    })
}

fn no_entry(request: &BuildRequest) -> Error {
    let remedy = "start from what `race drivers new` makes";
    let cause = format!("is no driver: it does not export `{}`; {remedy}", symbols::ENTRY);
    FileError::new(&request.path, cause).into()
}

fn compile(job: &mut Job, sources: &Sources) -> Result<(), Error> {
    match sources {
        _ if job.request.wasm => wasm::compile(job, sources),
        Sources::Package(folder) => rust::build_package(job, folder),
        Sources::Rust(source) => rust::build_source(job, source),
        Sources::Pascal(source) => pascal::build(job, source),
        Sources::C(sources) => match rars::recognise(sources)? {
            Some(robot) => rars::build(job, &robot),
            None => c::build(job, sources),
        },
        Sources::Objects(objects) => match rars::holds_robot(objects)? {
            true => rars::link_objects(job, objects),
            false => c::link_driver(job, objects),
        },
    }
}
