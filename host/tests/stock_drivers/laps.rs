//! Lapping: every car, every track, on sight, in traffic and with pit stops.

use crate::common::shared;
use crate::stage::{Meeting, laps, track};
use race_run::{Observer, Run};
use race_sim::{Model, Rulebook, Rules, Status, Track};
use race_sim::{Notes, Race};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const STOCK_CARS: [&str; 4] = ["cinder", "gt", "hatch", "formula"];
pub const CHARACTERS: [&str; 4] = ["warden", "sunny", "bulldog", "vixen"];
const TORCS: &str = "/usr/share/games/torcs";

fn stock_tracks() -> Vec<Arc<Track>> {
    let files = children(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tracks"));
    let tracks: Vec<_> =
        files.iter().filter(|file| has_extension(file, &["trk", "toml"])).map(track).collect();
    assert!(tracks.len() >= 9);
    tracks
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let listing = std::fs::read_dir(folder)
        .unwrap_or_else(|_| panic!("this test needs {}", folder.display()));
    listing.map(|child| child.unwrap().path()).collect()
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|wanted| file.extension().is_some_and(|found| found == *wanted))
}

fn assert_sharpy_is_clean_on_stock_tracks(cars: &[&str], visibility: Option<f64>) {
    for track in stock_tracks() {
        for car in cars {
            let rules = Rules { visibility, ..laps(2) };
            Meeting { car, rules, ..Meeting::new(&track, &["sharpy"]) }.assert_clean();
        }
    }
}

#[test]
fn sharpy_is_clean_in_every_stock_car_on_every_stock_track() {
    assert_sharpy_is_clean_on_stock_tracks(&STOCK_CARS, None);
}

#[test]
fn sharpy_is_clean_with_60_m_in_sight() {
    assert_sharpy_is_clean_on_stock_tracks(&["cinder", "formula"], Some(60.0));
}

#[test]
fn sharpy_keeps_to_the_road_with_10_m_in_sight() {
    for (name, car) in [("track", "gt"), ("track", "cinder"), ("switchback", "formula")] {
        let rules = Rules { visibility: Some(10.0), ..laps(1) };
        Meeting { car, rules, ..Meeting::new(&track(name), &["sharpy"]) }.assert_clean();
    }
}

/// Races each driver alone on four wheels. A floor that touches the road in a dip does a little damage.
fn assert_clean_on_four_wheels(tracks: &[&str], cars: &[&str], drivers: &[&str]) {
    let rulebooks = [Rulebook::Rars, Rulebook::Torcs].into_iter().cycle();
    for (track, rulebook) in tracks.iter().map(track).zip(rulebooks) {
        for (car, driver) in cars.iter().flat_map(|car| drivers.iter().map(move |it| (car, it))) {
            let (model, rules) = (Some(Model::FourWheel), Rules { rulebook, ..laps(1) });
            let result = &Meeting { car, model, rules, ..Meeting::new(&track, &[driver]) }.run()[0];
            let harm = (result.status, result.contacts, result.off_road_ticks);
            let clean = harm == (Status::Finished, 0, 0) && result.damage < 30;
            assert!(clean, "{car} on {}: {result:?}", track.name);
        }
    }
}

#[test]
fn they_are_clean_in_stock_cars_on_four_wheels() {
    let cars = ["gt", "hatch", "formula", "prototype"];
    assert_clean_on_four_wheels(&["hills", "slalom"], &cars, &["sharpy", "ace", "vixen"]);
}

/// These tracks have crests, kerbs, banking, and walls round turns that tighten.
#[test]
#[ignore = "needs TORCS's data"]
fn they_are_clean_on_four_wheels_on_torcs_tracks() {
    let tracks = ["corkscrew", "e-track-2", "michigan", "aalborg"];
    assert_clean_on_four_wheels(
        &tracks,
        &["car1-ow1", "car1-trb1", "gt"],
        &["sharpy", "ace", "bulldog"],
    );
}

#[test]
#[ignore = "needs TORCS's data"]
fn four_wheels_pull_away_from_a_grid_that_is_uphill() {
    let (model, rules) = (Some(Model::FourWheel), laps(1));
    let meeting = Meeting::new(&track("aalborg"), &["sharpy"; 4]);
    Meeting { car: "car1-trb1", model, rules, ..meeting }.assert_clean();
}

#[test]
#[ignore = "needs ../shared and TORCS's data"]
fn sharpy_is_clean_in_other_peoples_cars() {
    let mut cars = children(&shared("racer/samples"));
    cars.retain(|car| car.is_dir());
    cars.extend([shared("racer/synthetic/testcar"), Path::new(TORCS).join("cars/car1-trb1")]);
    let cars: Vec<_> = cars.iter().map(|car| car.to_str().unwrap()).collect();
    assert_sharpy_is_clean_on_stock_tracks(&cars, None);
}

#[test]
#[ignore = "needs ../shared and TORCS's data"]
fn sharpy_finishes_on_other_peoples_tracks() {
    let mut files = [children(&shared("rars/tracks")), children(&shared("circuits"))].concat();
    files.retain(|file| has_extension(file, &["trk", "csv"]));
    let kinds = children(&Path::new(TORCS).join("tracks"));
    let folders = kinds.iter().filter(|kind| kind.is_dir()).flat_map(|kind| children(kind));
    files.extend(
        folders.map(|folder| folder.join(folder.file_name().unwrap()).with_extension("xml")),
    );
    assert!(files.len() >= 44 + 6 + 38);
    for file in files {
        let car = &Meeting::new(&track(&file), &["sharpy"]).run()[0];
        assert_eq!((car.status, car.damage), (Status::Finished, 0), "{}", file.display());
    }
}

#[test]
fn eight_sharpys_race_cleanly() {
    for name in ["track", "harbour", "slalom"] {
        for car in (Meeting { rules: laps(4), ..Meeting::new(&track(name), &["sharpy"; 8]) }).run()
        {
            assert!(car.status == Status::Finished && car.damage < 300, "{name}: {car:?}");
        }
    }
}

#[test]
fn sharpy_passes_slower_cars_without_damage() {
    for (name, car) in [("track", "cinder"), ("oval", "cinder"), ("track", "gt")] {
        let meeting = Meeting::new(&track(name), &["rookie", "rookie", "sharpy"]);
        let winner = &Meeting { car, rules: laps(4), ..meeting }.run()[0];
        assert_eq!((winner.driver.as_str(), winner.damage), ("sharpy", 0), "{name} in {car}");
    }
}

#[test]
fn no_character_hits_an_obstacle_when_alone() {
    let slalom = track("slalom");
    assert!(!slalom.obstacles.is_empty());
    for driver in CHARACTERS {
        for car in STOCK_CARS {
            let rules = Rules { boost: true, ..laps(3) };
            Meeting { car, rules, ..Meeting::new(&slalom, &[driver]) }.assert_clean();
        }
    }
}

#[test]
fn everybody_stops_for_fuel_in_time() {
    let oval = track("oval");
    for driver in CHARACTERS.into_iter().chain(["sharpy", "rookie"]) {
        for car in ["cinder", "gt"] {
            let rules = Rules { fuel: Some(1.5), ..laps(10) };
            let result = &Meeting { car, rules, ..Meeting::new(&oval, &[driver]) }.run()[0];
            assert_eq!(
                (result.status, result.pit_stops),
                (Status::Finished, 1),
                "{driver} in {car}"
            );
        }
    }
}

#[test]
fn a_race_of_several_tanks_takes_no_needless_stop() {
    // A tank lasts at least 3,333 s.
    let result =
        &Meeting { rules: laps(330), ..Meeting::new(&track("oval"), &["sharpy"]) }.run()[0];
    assert_eq!(result.status, Status::Finished);
    assert!(
        (1..=(result.total_time_s / 3333.0) as u32).contains(&result.pit_stops),
        "{}",
        result.pit_stops
    );
}

#[test]
fn rookies_parameters_can_be_improved_and_overdone() {
    let time = |driver| Meeting::new(&track("track"), &[driver]).run()[0].total_time_s;
    let usual = time("rookie");
    assert!(time("rookie:cornering=0.9:braking=0.8") < 0.93 * usual);
    assert!(
        Meeting::new(&track("track"), &["rookie:cornering=1.3:braking=1.3"]).run()[0]
            .off_road_ticks
            > 0
    );
}

#[derive(Default)]
struct Layers(BTreeSet<String>);

impl Observer for Layers {
    fn observe(&mut self, _: &Race, notes: &Notes) {
        self.0.extend(notes.drawings.iter().map(|drawing| drawing.layer.clone()));
    }
}

#[test]
fn drivers_draw_on_named_layers_only_when_watched() {
    let layers = |driver: &str, watching: bool| {
        let drivers = [driver];
        let meeting = Meeting::new(&track("slalom"), &drivers);
        let (mut run, mut layers) =
            (Run::start(&meeting.grid(), watching).unwrap(), Layers::default());
        while run.race().time() < 15.0 {
            run.tick(&mut layers).unwrap();
        }
        Vec::from_iter(layers.0)
    };
    for driver in ["sharpy", "bulldog"] {
        assert_eq!(layers(driver, true), ["avoiding", "feathers", "line", "target"], "{driver}");
        assert!(layers(driver, false).is_empty());
    }
}

#[test]
fn drawing_does_not_flicker_in_the_ticks_between_two_decisions() {
    for drivers in [["sharpy"], ["bulldog"]] {
        let meeting = Meeting { car: "gt", ..Meeting::new(&track("slalom"), &drivers) };
        let mut run = Run::start(&meeting.grid(), true).unwrap();
        let tick = |_| {
            let mut layers = Layers::default();
            run.tick(&mut layers).unwrap();
            layers.0
        };
        let ticks: Vec<_> = (0..750).map(tick).collect();
        assert!(ticks.iter().all(|layers| layers.contains("target")), "{drivers:?}");
        let avoiding: Vec<_> = ticks.iter().map(|layers| layers.contains("avoiding")).collect();
        assert!(avoiding.contains(&true), "{drivers:?}");
        assert!(!avoiding.windows(3).any(|three| three == [false, true, false]), "{drivers:?}");
    }
}
