//! The four-wheel car against runs measured in TORCS, and against closed forms.

mod manoeuvres;

use race_sim::four_wheel::Readings;
use race_sim::track::Layout;
use race_sim::{CarInstruments, CarSpec, Entrant, Model, Race, RaceSpec, Rulebook, Rules, Track};
use std::path::{Path, PathBuf};

/// Where Debian's `torcs-data` is.
const TORCS: &str = "/usr/share/games/torcs";

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/reference/torcs").join(name)
}

/// One of the test tracks, which are in TORCS's format.
fn test_track(name: &str) -> Layout {
    race_formats::torcs::read_track(&reference(&format!("tracks/{name}.xml"))).unwrap().0
}

fn car(name: &str) -> CarSpec {
    race_formats::car::load(name).unwrap().car.with_model(Model::FourWheel).unwrap()
}

fn torcs_car(name: &str) -> CarSpec {
    car(&format!("{TORCS}/cars/{name}/{name}.xml"))
}

/// A race under TORCS's rules.
fn spec(layout: Layout, car: &CarSpec, cars: usize) -> RaceSpec {
    RaceSpec {
        track: Track::new(layout).unwrap().into(),
        entrants: vec![Entrant { car: car.clone(), ..Entrant::named("") }; cars],
        rules: Rules { rulebook: Rulebook::Torcs, ..Rules::default() },
        seed: 0,
    }
}

fn readings(race: &Race, car: usize) -> Readings {
    match race.instruments(car) {
        CarInstruments::FourWheel(readings) => readings,
        other => panic!("{other:?} is not of four wheels"),
    }
}
