//! Runs that were measured in TORCS 1.3.7, replayed with the same controls. `--nocapture` prints the
//! errors.

use super::{readings, reference, spec, test_track, torcs_car};
use race_api::Controls;
use race_api::math::{hypot, wrap_angle};
use race_sim::Race;
use race_sim::four_wheel::STEP;
use race_sim::track::StartingGrid;
use serde::Deserialize;

/// Root mean squares are taken above this speed, km/h. Below it TORCS's wheels are chaotic.
const ROLLING: f64 = 18.0;
/// The limit of what is not tested.
const ANY: f64 = f64::INFINITY;

/// A car's state in one tick, and the action that holds until its next row.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    car: usize,
    step: i64,
    accel: f64,
    brake: f64,
    steer: f64,
    gear_cmd: i32,
    clutch: f64,
    x: f64,
    y: f64,
    roll: f64,
    pitch: f64,
    yaw: f64,
    speed_x: f64,
    #[serde(rename = "loadFR")]
    front_right: f64,
    #[serde(rename = "loadFL")]
    front_left: f64,
    #[serde(rename = "loadRR")]
    rear_right: f64,
    #[serde(rename = "loadRL")]
    rear_left: f64,
    damage: f64,
}

impl Row {
    fn of(race: &Race, car: usize) -> Row {
        let (now, wheels) = (&race.cockpit(car).situation, readings(race, car));
        let [front_right, front_left, rear_right, rear_left] = wheels.load;
        Row {
            x: now.x,
            y: now.y,
            roll: wheels.roll,
            pitch: wheels.pitch,
            yaw: race.state(car).yaw,
            speed_x: 3.6 * wheels.velocity[0],
            front_right,
            front_left,
            rear_right,
            rear_left,
            damage: now.damage,
            ..Row::default()
        }
    }

    fn loads(&self) -> [f64; 4] {
        [self.front_right, self.front_left, self.rear_right, self.rear_left]
    }

    fn controls(&self) -> Controls {
        let Row { accel: throttle, brake, steer, gear_cmd: gear, clutch, .. } = *self;
        Controls { throttle, brake, steer, gear, clutch, ..Controls::NONE }
    }
}

/// For each car, each row of a table with what we have in that tick.
fn replay(table: &str, car: &str, track: &str, grid: StartingGrid) -> Vec<Vec<[Row; 2]>> {
    let mut reader = csv::Reader::from_path(reference(table)).unwrap();
    let mut rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
    rows.sort_by_key(|row| row.step);
    let cars = rows.iter().map(|row| row.car).max().unwrap() + 1;
    let mut layout = test_track(track);
    layout.torcs.as_mut().unwrap().grid = grid;
    let mut race = Race::new(spec(layout, &torcs_car(car), cars)).unwrap();
    let (mut runs, mut actions) = (vec![Vec::new(); cars], vec![Controls::NONE; cars]);
    let step_of = |race: &Race| (race.time() / STEP).round() as i64;
    for row in rows {
        while step_of(&race) < row.step && !race.is_over() {
            race.seats().for_each(|seat| *seat.controls = actions[seat.car]);
            race.step();
        }
        assert_eq!(step_of(&race), row.step, "{table} has a tick that we lack");
        runs[row.car].push([row, Row::of(&race, row.car)]);
        actions[row.car] = row.controls();
    }
    runs
}

/// How far a run is from TORCS's, or may be.
#[derive(Clone, Copy, Debug)]
struct Errors {
    /// The greatest, in km/h, m and rad.
    speed: f64,
    position: f64,
    yaw: f64,
    /// Root mean squares: of the tyres' loads, N, and of roll or pitch, rad.
    load: f64,
    tilt: f64,
    /// At the end, as a share of TORCS's damage, or in points if that has none.
    damage: f64,
}

impl Errors {
    const ANY: Errors =
        Errors { speed: ANY, position: ANY, yaw: ANY, load: ANY, tilt: ANY, damage: ANY };

    fn of(run: &[[Row; 2]]) -> Errors {
        let greatest = |error: &dyn Fn(&[Row; 2]) -> f64| {
            run.iter().map(|pair| error(pair).abs()).max_by(f64::total_cmp).unwrap()
        };
        let rms = |error: &dyn Fn(&[Row; 2]) -> f64| {
            let rolling = run.iter().filter(|[theirs, _]| theirs.speed_x.abs() > ROLLING);
            let squares: Vec<f64> = rolling.map(|pair| error(pair).powi(2)).collect();
            (squares.iter().sum::<f64>() / squares.len().max(1) as f64).sqrt()
        };
        // TORCS's world has another origin.
        let ([their_start, our_start], [their_end, our_end]) = (run[0], run[run.len() - 1]);
        let [x, y] = [their_start.x - our_start.x, their_start.y - our_start.y];
        let load = |wheel: usize| rms(&|[a, b]| a.loads()[wheel] - b.loads()[wheel]);
        Errors {
            speed: greatest(&|[a, b]| a.speed_x - b.speed_x),
            position: greatest(&|[a, b]| hypot(a.x - b.x - x, a.y - b.y - y)),
            yaw: greatest(&|[a, b]| wrap_angle(a.yaw - b.yaw)),
            load: (0..4).map(load).fold(0.0, f64::max),
            tilt: rms(&|[a, b]| a.roll - b.roll).max(rms(&|[a, b]| a.pitch - b.pitch)),
            damage: (their_end.damage - our_end.damage).abs() / their_end.damage.max(1.0),
        }
    }

    fn are_within(self, limits: Errors) -> bool {
        let list = |it: Errors| [it.speed, it.position, it.yaw, it.load, it.tilt, it.damage];
        list(self).into_iter().zip(list(limits)).all(|(error, limit)| error <= limit)
    }
}

fn in_line(spacing: f64) -> StartingGrid {
    StartingGrid { rows: Some(1), column_spacing: Some(spacing), ..StartingGrid::default() }
}

fn manoeuvre(car: &str, name: &str, track: &str) -> Vec<[Row; 2]> {
    replay(&format!("manoeuvres/{car}/{name}.csv"), car, track, in_line(20.0)).remove(0)
}

/// Holds each run within the limits, once all have been printed.
fn assert_within(limits: Errors, runs: impl IntoIterator<Item = (String, Vec<[Row; 2]>)>) {
    let mut failures = Vec::new();
    for (name, run) in runs {
        let errors = Errors::of(&run);
        println!("{name}: {errors:.4?}");
        if !errors.are_within(limits) {
            failures.push(name);
        }
    }
    assert!(failures.is_empty(), "{failures:?} are beyond {limits:?}");
}

/// These manoeuvres, each with its track, in all three cars.
fn runs(manoeuvres: &[(&str, &str)]) -> Vec<(String, Vec<[Row; 2]>)> {
    let cases = ["car1-trb1", "car1-ow1", "p406"]
        .into_iter()
        .flat_map(|car| manoeuvres.iter().map(move |&(name, track)| (car, name, track)));
    // The p406 is too slow for that circle.
    let measured = cases.filter(|&(car, name, _)| (car, name) != ("p406", "circle_50"));
    measured
        .map(|(car, name, track)| (format!("{car} {name}"), manoeuvre(car, name, track)))
        .collect()
}

fn two_cars(name: &str, track: &str, grid: StartingGrid) -> Vec<(String, Vec<[Row; 2]>)> {
    let runs = replay(&format!("two-cars/{name}.csv"), "car1-trb1", track, grid);
    runs.into_iter().enumerate().map(|(car, run)| (format!("{name} {car}"), run)).collect()
}

#[test]
#[ignore = "needs torcs-data"]
fn on_level_ground_a_car_moves_as_in_torcs() {
    let names = "launch clutch reverse coast brake_100 brake_30 circle_10 circle_20 circle_30 \
                 circle_50 step lift";
    let manoeuvres: Vec<_> = names.split(' ').map(|name| (name, "pad")).collect();
    let limits = Errors { speed: 2.0, position: 3.0, yaw: 0.05, load: 60.0, ..Errors::ANY };
    assert_within(limits, runs(&manoeuvres));
}

#[test]
#[ignore = "needs torcs-data"]
fn on_grass_sand_kerbs_and_hills_a_car_moves_as_in_torcs() {
    let manoeuvres =
        [("grass", "verges"), ("sand", "verges"), ("kerb", "kerbs"), ("hills", "hills")];
    let limits = Errors { speed: 2.0, position: 3.0, tilt: 0.005, ..Errors::ANY };
    assert_within(limits, runs(&manoeuvres));
}

#[test]
#[ignore = "needs torcs-data"]
fn power_oversteer_is_as_in_torcs() {
    let limits = Errors { speed: 5.0, position: 3.0, yaw: 0.15, ..Errors::ANY };
    assert_within(limits, runs(&[("power", "pad")]));
}

#[test]
#[ignore = "needs torcs-data"]
fn a_barrier_turns_and_damages_a_car_as_in_torcs() {
    let limits = Errors { speed: 2.0, position: 3.0, damage: 0.3, ..Errors::ANY };
    assert_within(limits, runs(&[("barrier", "walls")]));
}

#[test]
#[ignore = "needs torcs-data"]
fn a_car_bounces_off_an_inner_wall_and_stays_on_its_side() {
    let half_road = test_track("walls").pieces[0].right.width[0];
    for (name, run) in runs(&[("wall", "walls")]) {
        println!("{name}: {:.4?}", Errors::of(&run));
        let offsets: Vec<f64> = run.iter().map(|[_, ours]| ours.y - run[0][1].y).collect();
        let nearest = offsets.iter().copied().fold(0.0, f64::min);
        assert!((0.5..1.5).contains(&(nearest + half_road)), "{name} came to {nearest} m");
        assert!(
            offsets[offsets.len() - 1] > nearest && run[run.len() - 1][1].damage > 0.0,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs torcs-data"]
fn a_slipstream_tows_as_in_torcs() {
    assert_within(
        Errors { speed: 1.5, ..Errors::ANY },
        two_cars("slipstream", "pad", in_line(75.0)),
    );
}

#[test]
#[ignore = "needs torcs-data"]
fn cars_hit_each_other_as_in_torcs() {
    let abreast = StartingGrid { column_offset: Some(1.0), ..StartingGrid::default() };
    let runs = [two_cars("shunt", "pad", in_line(30.0)), two_cars("sideswipe", "verges", abreast)];
    assert_within(Errors { speed: 5.0, damage: 0.3, ..Errors::ANY }, runs.concat());
}
