//! A driver with its settings, ready to be entered for races.

use crate::backend::{Hosting, InstanceSetup, TrackData, Value};
use crate::package::Package;
use crate::store::StoredData;
use crate::{Error, Info, Origin, Parameter, ParameterKind};
use race_api::abi;
use race_formats::car::setup::Private;
use race_formats::{file, text};
use race_sim::{CarSpec, Entrant, Model, Race, Rules};
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;

/// The most that the file parameters of an entry may hold together, bytes.
const MAX_FILE_BYTES: u64 = 32 << 20;

/// A driver with its settings. It is cheap to clone, and may drive any number of cars at once.
#[derive(Clone)]
pub struct Entry {
    pub(crate) package: Arc<Package>,
    /// One for each declared parameter, then the private ones.
    pub(crate) values: Vec<Value>,
    /// The values of its car that its argument sets, by dotted name.
    car_values: BTreeMap<String, f64>,
    store: Option<PathBuf>,
    setup_file: Option<PathBuf>,
}

/// The value of each parameter that the user does not set.
fn presets(info: &Info) -> Vec<Value> {
    let preset = |parameter: &Parameter| {
        let number = match parameter.kind {
            ParameterKind::Number { preset, .. } => preset,
            _ => 0.0,
        };
        Value { name: parameter.name.clone(), number, ..Value::default() }
    };
    info.parameters.iter().map(preset).collect()
}

impl Entry {
    pub(crate) fn new(package: Package) -> Entry {
        let (values, store) = (presets(&package.info), package.options.store.clone());
        let (package, car_values) = (Arc::new(package), BTreeMap::new());
        Entry { package, values, car_values, store, setup_file: None }
    }

    /// All that the driver says about itself.
    pub fn info(&self) -> &Info {
        &self.package.info
    }

    /// The name that it gives itself, safe for a terminal.
    pub fn name(&self) -> &str {
        &self.info().name
    }

    /// The name of its file without its extension, or its stock name.
    pub fn stem(&self) -> &str {
        &self.package.stem
    }

    /// Whether `name` is the one that it gives itself or that of its file, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        [self.name(), self.stem()].iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// 0xRRGGBB; 0 lets the host choose.
    pub fn colour(&self) -> u32 {
        self.info().colour
    }

    /// The sum of flags such as [`abi::DRIVES_POINT_MASS`].
    pub fn flags(&self) -> u32 {
        self.info().flags
    }

    /// Where it was found.
    pub fn origin(&self) -> Origin {
        self.package.origin
    }

    /// Its library's file, unless it is stock or was given as bytes.
    pub fn path(&self) -> Option<&Path> {
        self.package.path.as_deref()
    }

    /// Its library.
    pub fn bytes(&self) -> &[u8] {
        &self.package.bytes
    }

    /// The names of the functions that its library takes from the system's libraries.
    pub fn imported_functions(&self) -> Vec<String> {
        crate::platform::imported_functions(self.bytes())
    }

    /// Whether it is kept from harming the machine, and has budgets.
    pub fn is_confined(&self) -> bool {
        match self.package.hosting() {
            Hosting::Native => false,
            Hosting::Sandbox | Hosting::Wasm => true,
        }
    }

    /// Whether it runs in a worker process, and so is quicker in races that share their workers.
    pub fn needs_worker(&self) -> bool {
        self.package.hosting() == Hosting::Sandbox
    }

    /// The car setup that the user named for it.
    pub fn setup_file(&self) -> Option<&Path> {
        self.setup_file.as_deref()
    }

    /// The values of its car that go over any setup, by dotted name.
    pub fn car_values(&self) -> &BTreeMap<String, f64> {
        &self.car_values
    }

    /// The folder of its data files: `NAME.data` beside `NAME.so`, if that exists.
    pub fn data_folder(&self) -> Option<&Path> {
        self.package.data_path()
    }

    /// The value of a number, declared or private.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.values.iter().find(|value| value.name == name).map(|value| value.number)
    }

    /// A digest in hexadecimal of all that decides how it drives: its library, values, file
    /// parameters, data files and named setup. It reads those files anew, and holds no path.
    ///
    /// A stock driver counts by its name, and only the values that differ from its defaults. Its
    /// bytes differ with every compiler and release, and must not outdate a season's results.
    pub fn content_hash(&self) -> Result<String, Error> {
        self.hash_with(|contents| contents.into())
    }

    /// As [`content_hash`](Entry::content_hash), but the same whether the lines of its text files end
    /// in LF or CRLF, since a checkout or an upload may change that.
    pub fn portable_hash(&self) -> Result<String, Error> {
        self.hash_with(|contents| match str::from_utf8(contents) {
            Ok(text) if !text.contains('\0') => text.replace("\r\n", "\n").into_bytes().into(),
            _ => contents.into(),
        })
    }

    /// `counted` gives the bytes that stand for the contents of a file.
    fn hash_with(&self, counted: fn(&[u8]) -> Cow<[u8]>) -> Result<String, Error> {
        let is_stock = self.origin() == Origin::Stock;
        let library = if is_stock { self.stem().as_bytes() } else { self.package.digest() };
        let mut digest = Sha256::new_with_prefix(library);
        let presets = if is_stock { presets(self.info()) } else { Vec::new() };
        let mut add = |bytes: &[u8]| {
            digest.update((bytes.len() as u64).to_le_bytes());
            digest.update(bytes);
        };
        for value in self.values.iter().filter(|value| !presets.contains(value)) {
            add(value.name.as_bytes());
            add(&value.number.to_le_bytes());
            let file = value.file.as_ref().map(|bytes| counted(bytes.as_slice()));
            add(file.as_deref().unwrap_or(value.text.as_bytes()));
        }
        if let Some(data) = &self.package.data {
            for (name, size) in &data.files {
                // With `/` on every system.
                add(&Vec::from_iter(name.iter().map(OsStr::as_encoded_bytes)).join(&b'/'));
                add(&counted(&file::read_bytes(&data.path.join(name), *size)?));
            }
        }
        if let Some(path) = &self.setup_file {
            add(&counted(&file::read_bytes(path, file::MAX_TEXT_BYTES)?));
        }
        for (name, number) in &self.car_values {
            add(name.as_bytes());
            add(&number.to_le_bytes());
        }
        Ok(hexadecimal(&digest.finalize()))
    }

    /// What it is told before it drives a car of a race.
    pub(crate) fn circuit_setup(
        &self,
        race: &Race,
        car: usize,
        track: &Arc<TrackData>,
    ) -> Result<InstanceSetup, Error> {
        self.check_fit(&race.spec().entrants[car].car, &race.spec().rules)?;
        self.complete(InstanceSetup::circuit(self.info(), race, car, track))
    }

    /// What it is told before a dragster run.
    pub(crate) fn dragster_setup(
        &self,
        seed: u64,
        tick_length: f64,
        growth: usize,
    ) -> Result<InstanceSetup, Error> {
        if !self.info().dragster {
            return Err(self.unfit("does not drive the dragster"));
        }
        if let Some(name) = self.car_values.keys().next() {
            return Err(Error::Parameter(format!("the dragster has no value `{name}` to set")));
        }
        self.complete(InstanceSetup::dragster(seed, tick_length, growth))
    }

    fn complete(&self, mut setup: InstanceSetup) -> Result<InstanceSetup, Error> {
        setup.recalled = self.store_folder().as_deref().map(StoredData::read).transpose()?;
        let policy = self.package.policy.iter().map(|policy| &policy.value);
        setup.values = policy.chain(&self.values).cloned().collect();
        Ok(setup)
    }

    /// The entry with a declared parameter or a value of its car set, as by `:key=value`. A file is
    /// read now. Whether the car allows a value is checked when the grid is made.
    pub fn with(mut self, key: &str, value: impl fmt::Display) -> Result<Entry, Error> {
        if self.is_car_value(key) {
            let number = self.parse_number(key, &value.to_string(), None)?;
            self.car_values.insert(key.into(), number);
            return Ok(self);
        }
        let (index, text) = (self.parameter_index(key)?, value.to_string());
        let mut value = Value { name: self.values[index].name.clone(), ..Value::default() };
        match self.info().parameters[index].kind {
            ParameterKind::Number { min, max, .. } => {
                value.number = self.parse_number(key, &text, Some([min, max]))?;
            }
            ParameterKind::Text => value.text = text,
            ParameterKind::File => {
                self.values[index].file = None;
                let used: usize = self.values.iter().flat_map(|v| &v.file).map(|f| f.len()).sum();
                let bytes = file::read_bytes(Path::new(&text), MAX_FILE_BYTES - used as u64)?;
                value = Value { text, file: Some(Arc::new(bytes.into())), ..value };
            }
        }
        self.values[index] = value;
        Ok(self)
    }

    /// Whether a key of its argument names a value of the car: only those have dots.
    pub(crate) fn is_car_value(&self, key: &str) -> bool {
        key.contains('.') && self.info().parameters.iter().all(|parameter| parameter.name != key)
    }

    fn parse_number(&self, key: &str, text: &str, range: Option<[f64; 2]>) -> Result<f64, Error> {
        let allowed = |number: &f64| {
            number.is_finite() && range.is_none_or(|[min, max]| (min..=max).contains(number))
        };
        text.trim().parse().ok().filter(allowed).ok_or_else(|| {
            let range = range.map_or(String::new(), |[min, max]| format!(" from {min} to {max}"));
            let hint = if text.contains(',') { "; write a decimal point" } else { "" };
            let name = self.name();
            Error::Parameter(format!(
                "`{key}` of `{name}` must be a number{range}, not `{text}`{hint}"
            ))
        })
    }

    /// The entry with these private values from a car setup, in place of any that it had. They
    /// follow the declared parameters, which win if a name is in both.
    pub fn with_setup(mut self, values: impl IntoIterator<Item = (String, Private)>) -> Entry {
        self.values.truncate(self.info().parameters.len());
        self.values.extend(values.into_iter().map(|(name, value)| match value {
            Private::Number(number) => Value { name, number, ..Value::default() },
            Private::Text(text) => Value { name, text, ..Value::default() },
        }));
        self
    }

    /// The entry with a car setup that the user named, which goes over the driver's own.
    pub fn with_setup_file(self, path: &Path) -> Entry {
        Entry { setup_file: Some(path.into()), ..self }
    }

    /// The entry with `folder` in place of [`Options::store`](crate::Options::store). What it stores
    /// goes into a folder of its own there.
    pub fn with_store(self, folder: &Path) -> Entry {
        Entry { store: Some(folder.into()), ..self }
    }

    /// The settings that differ from their defaults, as `:key=value…`; empty if there are none.
    pub fn settings(&self) -> String {
        let declared = self.info().parameters.iter().zip(&self.values);
        let changed = declared.filter_map(|(parameter, value)| match parameter.kind {
            ParameterKind::Number { preset, .. } => {
                (value.number != preset).then(|| format!(":{}={}", value.name, value.number))
            }
            _ => (!value.text.is_empty()).then(|| format!(":{}={}", value.name, value.text)),
        });
        let of_car = self.car_values.iter().map(|(name, number)| format!(":{name}={number}"));
        of_car.chain(changed).collect()
    }

    /// What to write after `-d` to get this entry.
    pub fn argument(&self) -> String {
        let path = self.path().filter(|_| self.origin() == Origin::Given);
        path.map_or(self.stem().into(), Path::to_string_lossy).into_owned() + &self.settings()
    }

    /// Its place in a race specification.
    pub fn entrant(&self, car: CarSpec) -> Entrant {
        Entrant { name: self.name().into(), colour: self.colour(), car }
    }

    /// Refuses a car that it cannot drive, or a visibility that it cannot drive in.
    pub fn check_fit(&self, car: &CarSpec, rules: &Rules) -> Result<(), Error> {
        let (needed, wrong_car) = match car.model() {
            Model::PointMass => {
                (abi::DRIVES_POINT_MASS, "drives only cars with an engine; choose one with --car")
            }
            Model::Engine | Model::FourWheel => (
                abi::DRIVES_ENGINE_CAR,
                "drives only the point-mass car, not one with an engine; choose another driver or car",
            ),
        };
        let info = self.info();
        let cause = if !info.drives_circuits() {
            "drives only the dragster; run it with `race dragster`"
        } else if !info.has(needed) {
            wrong_car
        } else if rules.visibility.is_some() && !info.has(abi::DRIVES_ON_SIGHT) {
            "needs the whole track, so it cannot race with limited visibility"
        } else {
            return Ok(());
        };
        Err(self.unfit(cause))
    }

    pub(crate) fn unfit(&self, cause: impl Into<String>) -> Error {
        Error::Unfit { driver: self.name().into(), cause: cause.into() }
    }

    /// The folder of what it stores, if it may store anything.
    pub(crate) fn store_folder(&self) -> Option<PathBuf> {
        // The suffix keeps a file named `...so` from reaching the folder above.
        let name = format!("{}.store", self.stem().replace(is_separator, "_"));
        self.store.as_ref().map(|store| store.join(name))
    }

    fn parameter_index(&self, key: &str) -> Result<usize, Error> {
        let names: Vec<_> = self.info().parameters.iter().map(|p| p.name.as_str()).collect();
        names.iter().position(|name| *name == key).ok_or_else(|| {
            let help = match text::suggestion(key, &names) {
                _ if names.is_empty() => "; it takes none".into(),
                none if none.is_empty() => format!("; it takes {}", names.join(", ")),
                suggestion => suggestion,
            };
            Error::Parameter(format!("`{}` has no parameter `{key}`{help}", self.name()))
        })
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Entry({:?})", self.argument())
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
