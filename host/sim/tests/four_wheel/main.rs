//! The four-wheel car against runs measured in TORCS, and against closed forms.

mod determinism;
mod laws;
mod manoeuvres;
mod our_cars;

use race_sim::engine_car::EngineCar;
use race_sim::four_wheel::{ChassisSpec, Differential, Readings, TorcsDrive, TorcsParts, Tyre};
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

/// The `gt` as if it were a car of TORCS's, with strong brakes, no air forces, and tyres whose grip is
/// 1 under any load.
fn plain_car() -> EngineCar {
    let mut car = race_formats::car::load("gt").unwrap().engine_car().unwrap().as_ref().clone();
    (car.wings, car.tunable) = Default::default();
    (car.front.downforce, car.rear.downforce, car.body.drag_area) = (0.0, 0.0, 0.01);
    (car.front.rolling_resistance, car.rear.rolling_resistance) = (0.0, 0.0);
    car.brakes.torque = 40_000.0;
    let mut chassis = ChassisSpec::usual(&car);
    for axle in [&mut chassis.front, &mut chassis.rear] {
        axle.differential = Differential::Spool;
        axle.right.tyre = Tyre {
            grip: 1.0,
            stiffness: 30.0,
            shape: 1.5,
            curvature: 0.0,
            traction_ratio: 1.0,
            slip_ratio: 1.0,
            load_factors: [0.8, 1.0],
            ..axle.right.tyre
        };
        axle.left.tyre = axle.right.tyre;
    }
    let gears = car.gearbox.gears.len() + 1;
    let drive = TorcsDrive {
        top_rpm: 9000.0,
        braking: 0.33,
        final_drive_factor: 1.0,
        gear_inertia: vec![0.0; gears],
        gear_efficiency: vec![1.0; gears],
        axle_inertia: [0.1; 2],
        axle_efficiency: [1.0; 2],
    };
    let parts = TorcsParts {
        initial_fuel: 33.0,
        ground_effect: 1.0,
        wing_heights: [0.0; 2],
        drive,
        chassis,
    };
    EngineCar { torcs: Some(parts.into()), ..car }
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

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}
