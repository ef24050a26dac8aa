//! Finding drivers.

use crate::argument::{Argument, split_list};
use crate::package::{Package, stem};
use crate::{Entry, Error, MODULE_SUFFIX, Options, Origin, System, platform, policy};
use race_formats::{FileError, file, text};
use race_sim::{CarSpec, Rules};
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Arc, OnceLock};
use std::{env, fs};

/// The largest file of a driver, bytes.
pub const MAX_DRIVER_BYTES: u64 = 64 << 20;

/// The drivers that can be found. The folders are listed once, and a library is loaded only when it
/// is first needed; make a new catalogue to see changes.
pub struct Catalogue {
    options: Arc<Options>,
    /// In the order in which a name is looked for.
    finds: Vec<Find>,
    /// Why a folder could not be listed. Then no name is sure to find the right driver.
    failure: Option<Error>,
}

struct Find {
    stem: String,
    source: Source,
    entry: OnceLock<Result<Entry, Error>>,
}

enum Source {
    File(PathBuf, Origin),
    Stock(&'static [u8]),
}

/// Drivers that were found, not named.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// Those that load, with default settings.
    pub entries: Vec<Entry>,
    /// Why the others do not. An [`Error::Host`] among them means that the list may be wrong.
    pub warnings: Vec<Error>,
}

impl Catalogue {
    /// Lists the folders in which drivers are looked for.
    pub fn new(options: Options) -> Catalogue {
        let find = |stem, source| Find { stem, source, entry: OnceLock::new() };
        let (mut finds, mut seen, mut failure) = (Vec::new(), Vec::new(), None);
        let mut foreign = Vec::new();
        for (folder, origin) in search_folders(&options) {
            let real = fs::canonicalize(&folder).unwrap_or_else(|_| folder.clone());
            if seen.contains(&real) {
                continue;
            }
            seen.push(real);
            let paths = file::try_children(&folder).unwrap_or_else(|error| {
                failure.get_or_insert(error.into());
                Vec::new()
            });
            for path in paths.into_iter().filter(|path| is_driver_path(path) && !path.is_dir()) {
                let list = if is_library_path(&path) { &mut finds } else { &mut foreign };
                list.push(find(stem(&path), Source::File(path, origin)));
            }
        }
        let libraries = race_stock::LIBRARIES.iter();
        let stock = libraries.flat_map(|it| it.drivers.iter().map(|&name| (name, it.file().bytes)));
        let mut stock: Vec<_> = stock.collect();
        stock.retain(|(name, _)| *name != policy::LIBRARY_NAME);
        stock.sort_by_key(|(name, _)| stock_rank(name));
        finds
            .extend(stock.into_iter().map(|(name, bytes)| find(name.into(), Source::Stock(bytes))));
        // A library for another system cannot load, and is kept only so that the user is told why.
        foreign.retain(|it| !finds.iter().any(|own| own.stem.eq_ignore_ascii_case(&it.stem)));
        finds.extend(foreign);
        Catalogue { options: Arc::new(options), finds, failure }
    }

    /// The options that its entries run under.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The folders in which it looks, in order, whether they exist or not.
    pub fn folders(&self) -> Vec<(PathBuf, Origin)> {
        search_folders(&self.options)
    }

    /// The entry for `NAME|PATH[:key=value…]`.
    pub fn entry(&self, argument: &str) -> Result<Entry, Error> {
        let argument = Argument::parse(argument)?;
        argument.apply(self.driver(&argument.driver)?, str::to_owned)
    }

    /// The entries for the values of `-d`, each of which may be a list separated by commas.
    pub fn entries(&self, arguments: &[impl AsRef<str>]) -> Result<Vec<Entry>, Error> {
        let drivers = arguments.iter().flat_map(|list| split_list(list.as_ref()));
        drivers.map(|driver| self.entry(&driver)).collect()
    }

    /// The entry for a library's file, read anew.
    pub fn open(&self, path: &Path) -> Result<Entry, Error> {
        self.read(path, Origin::Given)
    }

    /// The entry for a library's bytes, as if its file were `STEM.so`.
    pub fn from_bytes(&self, stem: &str, bytes: Vec<u8>) -> Result<Entry, Error> {
        let package = Package::new(stem.into(), Origin::Given, None, bytes.into(), &self.options)?;
        Ok(Entry::new(package))
    }

    /// The stock driver of this name, even if a file hides it.
    pub fn stock(&self, name: &str) -> Result<Entry, Error> {
        let stock = |find: &&Find| find.stem == name && matches!(find.source, Source::Stock(_));
        self.load(self.finds.iter().find(stock).ok_or_else(|| self.unknown(name))?)
    }

    /// Every driver, in the order of the search. One may hide a later one of the same name.
    pub fn list(&self) -> Listing {
        self.listing(self.finds.iter())
    }

    /// Who races when nobody is named: the drivers found in folders, then the stock field, less
    /// those that are hidden or do not fit the car and the rules.
    pub fn default_field(&self, car: &CarSpec, rules: &Rules) -> Listing {
        let entered = self.finds.iter().enumerate().filter(|(index, find)| {
            let hidden = self.finds[..*index].iter().any(|earlier| earlier.stem == find.stem);
            let untrained = find.stem == "learner" && matches!(find.source, Source::Stock(_));
            !hidden && !untrained
        });
        let Listing { mut entries, mut warnings } = self.listing(entered.map(|(_, find)| find));
        entries.retain(|entry| {
            let misfit = entry.check_fit(car, rules).err();
            let fits = misfit.is_none();
            let missed = entry.origin() != Origin::Stock && entry.info().drives_circuits();
            warnings.extend(misfit.filter(|_| missed));
            fits
        });
        Listing { entries, warnings }
    }

    fn listing<'a>(&self, finds: impl Iterator<Item = &'a Find>) -> Listing {
        let mut listing =
            Listing { entries: Vec::new(), warnings: Vec::from_iter(self.failure.clone()) };
        for find in finds {
            match self.load(find) {
                Ok(entry) => listing.entries.push(entry),
                Err(error) if listing.warnings.contains(&error) => {}
                Err(error) => listing.warnings.push(error),
            }
        }
        listing
    }

    /// The entry for a name or a path, with no settings. It looks for a path, then a file's name,
    /// then the name that a driver gives itself.
    pub fn driver(&self, name: &str) -> Result<Entry, Error> {
        let path = Path::new(name);
        let stem = path.file_stem().and_then(|stem| stem.to_str());
        let bare = stem.filter(|_| is_driver_path(path)).unwrap_or(name);
        if name.contains(is_separator) || (bare != name && path.exists()) {
            return self.open(path);
        }
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let is_like = |find: &&Find| {
            let stems = [&find.stem, find.stem.strip_prefix("lib").unwrap_or(&find.stem)];
            stems.iter().any(|stem| stem.eq_ignore_ascii_case(bare))
        };
        // With its extension, a name chooses between a library and a module of the same stem.
        let is_file =
            |find: &&Find| matches!(&find.source, Source::File(file, _) if file.ends_with(name));
        let exact = self.finds.iter().find(is_file);
        let exact = exact.or_else(|| self.finds.iter().find(|find| find.stem == bare));
        if let Some(find) = exact.or_else(|| self.finds.iter().find(is_like)) {
            return self.load(find);
        }
        let mut loaded = self.finds.iter().flat_map(|find| self.load(find));
        match loaded.find(|entry| entry.name().eq_ignore_ascii_case(name)) {
            Some(entry) => Ok(entry),
            None if path.exists() => self.open(path),
            None => Err(self.unknown(name)),
        }
    }

    /// Whether a folder holds a driver's file of this name.
    pub fn has_file(&self, stem: &str) -> bool {
        let is_file = |find: &&Find| matches!(find.source, Source::File(..));
        self.finds.iter().filter(is_file).any(|find| find.stem.eq_ignore_ascii_case(stem))
    }

    fn unknown(&self, name: &str) -> Error {
        if name.eq_ignore_ascii_case(crate::SCR) {
            let cause = "an SCR client drives only in a single race on the command line";
            return Error::Unknown(format!("{cause}: race TRACK -d {}", crate::SCR));
        }
        let stems = || self.finds.iter().map(|find| find.stem.as_str());
        if let Some((driver, key)) = name.split_once(':').filter(|(d, _)| stems().any(|s| s == *d))
        {
            return Error::Parameter(format!("a setting needs a value, as in `{driver}:{key}=1`"));
        }
        let loaded = self.finds.iter().filter_map(|find| find.entry.get()?.as_ref().ok());
        let help = match text::suggestion(name, stems().chain(loaded.map(Entry::name))) {
            _ if name.contains('\\') => "; write a path with `/`, which every system reads".into(),
            none if none.is_empty() => "; `race drivers` lists them".into(),
            suggestion => suggestion,
        };
        Error::Unknown(format!("there is no driver `{name}`{help}"))
    }

    fn load(&self, find: &Find) -> Result<Entry, Error> {
        let load = || match find.source {
            Source::File(ref path, origin) => self.read(path, origin),
            Source::Stock(bytes) => {
                Package::new(find.stem.clone(), Origin::Stock, None, bytes.into(), &self.options)
                    .map(Entry::new)
            }
        };
        find.entry.get_or_init(load).clone()
    }

    fn read(&self, path: &Path, origin: Origin) -> Result<Entry, Error> {
        if path.exists() && !path.is_file() {
            let remedy = "is not a library; `race drivers build` makes one from a driver's folder";
            return Err(FileError::new(path, remedy).into());
        }
        let bytes = file::read_bytes(path, MAX_DRIVER_BYTES)?;
        let package = Package::new(stem(path), origin, Some(path), bytes.into(), &self.options)?;
        Ok(Entry::new(package))
    }
}

/// The order of the stock field. `ace` starts behind slower cars, so that there is a race to watch,
/// but far enough up to keep its car when others are dropped in. A driver that is not
/// listed goes where the empty name is.
fn stock_rank(name: &str) -> Option<usize> {
    let order = ["sharpy", "warden", "sunny", "ace", "bulldog", "vixen", "", "rookie", "follower"];
    let rank = |name| order.iter().position(|known| *known == name);
    rank(name).or(rank(""))
}

fn search_folders(options: &Options) -> Vec<(PathBuf, Origin)> {
    let on_path = |folder| (folder, Origin::SearchPath);
    if let Some(folders) = &options.folders {
        return folders.iter().cloned().map(on_path).collect();
    }
    let data = platform::user_data_folder();
    let search_path = env::var_os("RACE_DRIVER_PATH").unwrap_or_default();
    let mut folders = vec![(PathBuf::from("drivers"), Origin::DroppedIn)];
    folders.extend(env::split_paths(&search_path).filter(|path| path != "").map(on_path));
    folders.extend(data.map(|data| (data.join("race/drivers"), Origin::UserFolder)));
    folders
}

/// Whether a path has the extension of a driver's file: a library for this system, a module or a
/// policy.
pub fn is_library_path(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    [System::HERE.suffix(), MODULE_SUFFIX]
        .iter()
        .any(|suffix| extension.eq_ignore_ascii_case(suffix))
        || policy::has_suffix(path)
}

/// As [`is_library_path`], for any system.
fn is_driver_path(path: &Path) -> bool {
    is_library_path(path) || System::of_name(path).is_some()
}

/// The libraries directly in a folder, in order. Sources and data lie there too.
pub fn libraries_in(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_library = |path: &PathBuf| is_library_path(path) && !path.is_dir();
    Ok(file::try_children(folder)?.into_iter().filter(is_library).collect())
}
