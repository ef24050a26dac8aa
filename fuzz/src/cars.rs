//! The readers of cars and setups.

use crate::{Reader, Scratch, accepted, drive, sample};
use race_formats::car::{self, Loaded, own, setup};
use race_formats::track;
use race_sim::{CarSpec, Model, Track};
use std::path::Path;
use std::sync::{Arc, LazyLock};

const RACER_FOLDER: &str = "host/formats/src/car/tests/testcar";
const TORCS_FOLDER: &str = "host/formats/src/torcs/tests";

static HILLS: LazyLock<Arc<Track>> =
    LazyLock::new(|| track::load("hills").expect("it is a stock track").track.into());

pub const RACER: Reader = Reader {
    name: "racer-ini",
    samples: || vec![sample(&format!("{RACER_FOLDER}/car.ini"))],
    feed: |bytes, scratch| feed_racer("car.ini", bytes, scratch),
};

pub const CURVE: Reader = Reader {
    name: "racer-curve",
    samples: || vec![sample(&format!("{RACER_FOLDER}/torque.crv"))],
    feed: |bytes, scratch| feed_racer("torque.crv", bytes, scratch),
};

pub const TORCS: Reader = Reader {
    name: "torcs-car",
    samples: || torcs_files().into(),
    // The input is tried as the car, and as its category.
    feed: |bytes, scratch| {
        let [car, category] = torcs_files();
        let pairs = [(bytes, &category[..]), (&car[..], bytes)].map(|(car, category)| {
            scratch.file("categories/club-runabouts.xml", category);
            feed(&scratch.file("runabout.xml", car))
        });
        pairs.contains(&true)
    },
};

pub const TORCS_SETUP: Reader = Reader {
    name: "torcs-setup",
    samples: || vec![sample(&format!("{TORCS_FOLDER}/runabout-setup.xml"))],
    feed: |bytes, scratch| {
        let [car, category] = torcs_files();
        scratch.file("categories/club-runabouts.xml", &category);
        let car = car::load(scratch.file("runabout.xml", &car)).expect("the sample is a car");
        feed_setup(&car, &scratch.file("setup.xml", bytes))
    },
};

pub const TOML: Reader = Reader {
    name: "car-toml",
    samples: || {
        ["cars/gt.toml", "host/tests/frozen/v2/sprung.toml", "host/tests/frozen/v1/setup.toml"]
            .map(sample)
            .into()
    },
    // The input is tried as a car, and as a setup.
    feed: |bytes, scratch| {
        static GT: LazyLock<Loaded> = LazyLock::new(|| car::load("gt").expect("it is a stock car"));
        let path = scratch.file("a.toml", bytes);
        feed(&path) || feed_setup(&GT, &path)
    },
};

fn torcs_files() -> [Vec<u8>; 2] {
    ["runabout", "club-runabouts"].map(|name| sample(&format!("{TORCS_FOLDER}/{name}.xml")))
}

/// Loads Racer's car with one of its files replaced.
fn feed_racer(replaced: &str, bytes: &[u8], scratch: &Scratch) -> bool {
    let [ini, ..] = ["car.ini", "torque.crv", "braking.crv"].map(|name| match name == replaced {
        true => scratch.file(name, bytes),
        false => scratch.file(name, &sample(&format!("{RACER_FOLDER}/{name}"))),
    });
    feed(&ini)
}

/// A car that loads is sound, survives our own format, and can be raced.
fn feed(path: &Path) -> bool {
    let Some(loaded) = accepted(car::load(path)) else { return false };
    let car = loaded.engine_car().expect("a file holds an engine car");
    assert_eq!(car.check(), Ok(()));
    let (copy, _) = own::read(path, &own::write(car)).expect("our own format holds every car");
    assert_eq!(copy, **car);
    drive_both_chassis(loaded.car);
    true
}

fn feed_setup(car: &Loaded, path: &Path) -> bool {
    let entry = setup::Entry { driver: "", data_folder: None, file: Some(path), track: "oval" };
    accepted(setup::apply(car, &entry)).map(|tuned| drive_both_chassis(tuned.car)).is_some()
}

fn drive_both_chassis(car: CarSpec) {
    // Four wheels have narrower limits.
    if let Ok(on_four_wheels) = car.with_model(Model::FourWheel) {
        drive(HILLS.clone(), on_four_wheels);
    }
    drive(HILLS.clone(), car);
}
