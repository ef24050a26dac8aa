//! Every reader of other people's bytes, with samples to damage and the laws that must hold of
//! whatever it accepts. `fuzz/run` drives them with libFuzzer, and the tests with seeded damage.

mod cars;
mod datagrams;
mod drivers;
mod modules;
mod replays;
mod seasons;
mod tracks;

use race_api::Controls;
use race_formats::FileError;
use race_sim::{CarSpec, Entrant, Race, RaceSpec, Rules, Track};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// A reader under test.
pub struct Reader {
    /// Its name for `fuzz/run`.
    pub name: &'static str,
    /// Inputs that it accepts.
    pub samples: fn() -> Vec<Vec<u8>>,
    /// Reads an input, and says whether it was accepted. Panics if a law is broken.
    pub feed: fn(&[u8], &Scratch) -> bool,
}

/// All of them.
pub const READERS: &[Reader] = &[
    tracks::TRK,
    cars::RACER,
    cars::CURVE,
    replays::TICKS,
    drivers::DRAGSTER,
    #[cfg(target_os = "linux")]
    drivers::WORKER,
    tracks::CSV,
    tracks::GEOJSON,
    tracks::GPX,
    tracks::TORCS,
    cars::TORCS,
    cars::TORCS_SETUP,
    replays::SETUP,
    replays::EPISODE,
    drivers::LINE,
    drivers::POLICY,
    drivers::RARS_SOURCE,
    tracks::TOML,
    cars::TOML,
    modules::MODULE,
    seasons::CONTEST,
    datagrams::SCR,
];

/// A folder for the inputs of readers that take a path.
pub struct Scratch(TempDir);

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch(TempDir::new().expect("there is a temporary folder"))
    }
}

impl Scratch {
    fn file(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.0.path().join(name);
        let folder = path.parent().expect("it is within the scratch folder");
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes)).expect("there is room");
        path
    }
}

/// A file of the repository.
fn sample(path: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// What was read, if anything. A refusal must be fit to show.
fn accepted<T>(reading: Result<T, FileError>) -> Option<T> {
    let shown = |error: &FileError| {
        let message = error.to_string();
        assert!(!error.cause.is_empty() && !message.contains(char::is_control), "{message:?}");
    };
    reading.inspect_err(shown).ok()
}

/// Starts a race, in which no car may leave the realm of finite numbers.
fn drive(track: Arc<Track>, car: CarSpec) {
    let entrants = vec![Entrant { car, ..Entrant::named("") }; 2];
    let spec = RaceSpec { track, entrants, rules: Rules::default(), seed: 0 };
    // The grid may be too small.
    let Ok(mut race) = Race::new(spec) else { return };
    for _ in 0..60 {
        for seat in race.seats() {
            let now = &seat.cockpit.situation;
            let state = [now.x, now.y, now.speed, now.distance, now.offset, now.fuel, now.rpm];
            assert!(state.iter().all(|number| number.is_finite()), "{now:?}");
            let pedals = Controls::pedals(0.3, 1.0, 0.0);
            *seat.controls = Controls { alpha: 0.05, vc: 40.0, range_finders: 1, ..pedals };
        }
        race.step();
    }
}
