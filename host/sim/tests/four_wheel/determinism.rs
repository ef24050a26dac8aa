//! The same inputs give the same bits, and any inputs keep a car between the barriers.

use super::{TORCS, car, plain_car, spec, test_track, torcs_car};
use race_api::math::Random;
use race_api::{Controls, Situation};
use race_sim::{CarSpec, Race, RaceSpec};

/// Races for so many ticks, or to the end.
fn run(race: &mut Race, ticks: u32, driver: impl Fn(usize, &Situation) -> Controls) {
    for _ in 0..ticks {
        race.seats().for_each(|seat| *seat.controls = driver(seat.car, &seat.cockpit.situation));
        race.step();
    }
}

/// Cars that differ in pace and weave across the whole road and beyond it.
fn scrappy(car: usize, now: &Situation) -> Controls {
    let lane = ((now.tick / 100 * 7 + car as u64 * 5) % 17) as f64 - 8.0;
    let steer = 0.03 * (lane - now.offset) - 0.05 * now.lateral_speed;
    Controls::pedals(steer, (0.1 * (20.0 + 3.0 * car as f64 - now.speed)).min(0.5), 0.0)
}

/// Cars with either kind of engine.
fn mixed(track: &str, cars: usize) -> RaceSpec {
    let mut spec = spec(test_track(track), &car("gt"), cars);
    for entrant in spec.entrants.iter_mut().step_by(2) {
        entrant.car = CarSpec::FourWheel(plain_car().into());
    }
    spec
}

#[test]
fn a_race_has_the_same_bits_with_and_without_vectors() {
    for track in ["walls", "kerbs", "hills"] {
        let [vector, scalar] = [false, true].map(|scalar| {
            let mut race = Race::new(mixed(track, 6)).unwrap();
            if scalar {
                race.use_scalar_path();
            }
            run(&mut race, 1000, scrappy);
            race.outcome()
        });
        assert_eq!(vector, scalar);
        assert!(vector.cars.iter().any(|car| car.contacts > 0), "{track}");
    }
}

#[test]
fn a_tick_allocates_nothing() {
    let mut race = Race::new(mixed("walls", 14)).unwrap();
    assert_eq!(allocation_counter::measure(|| run(&mut race, 600, scrappy)).count_total, 0);
}

#[test]
fn races_side_by_side_and_restarted_come_out_as_they_do_alone() {
    let mut together = Race::side_by_side(mixed("kerbs", 3), &[0, 1, 2]).unwrap();
    run(&mut together, 130, scrappy);
    together.restart(2, 2);
    run(&mut together, 400, scrappy);
    for (car, ticks) in [530, 530, 400].into_iter().enumerate() {
        let mut spec = RaceSpec { seed: car as u64, ..mixed("kerbs", 3) };
        spec.entrants = vec![spec.entrants.remove(car)];
        let mut alone = Race::new(spec).unwrap();
        run(&mut alone, ticks, |_, now| scrappy(car, now));
        assert_eq!(together.outcome_of(car), alone.outcome());
    }
}

/// Drives at random, and asserts that each car's centre stays within `reach` of the road, m.
fn run_wild(mut spec: RaceSpec, seed: u64, reach: f64) {
    (spec.rules.no_damage, spec.rules.no_lap_limit) = (true, true);
    let name = format!("{} on {}", spec.entrants[0].car.name(), spec.track.name);
    run(&mut Race::new(spec).unwrap(), 1500, |car, now| {
        let sum = now.roll + now.pitch + now.rpm + now.wheel_loads.iter().sum::<f64>();
        let is_within = now.to_left.min(now.to_right) > -reach && now.speed < 120.0;
        assert!(sum.is_finite() && is_within, "{name}: {now:?}");
        let random = &mut Random::new(seed << 32 | (now.tick / 40 * 8 + car as u64));
        let steer = random.between(-1.0, 1.0).powi(3);
        let controls = Controls::pedals(steer, random.between(0.0, 3.0), random.between(-9.0, 1.0));
        let gear = (random.bits() % 5) as i32 - 1;
        if car % 2 == 0 { controls } else { Controls { gear, auto_gearbox: 0, ..controls } }
    });
}

#[test]
fn under_any_controls_cars_stay_between_the_barriers() {
    (0..4).for_each(|seed| run_wild(mixed("walls", 6), seed, 5.5));
}

#[test]
#[ignore = "needs torcs-data"]
fn every_installed_car_stays_between_the_barriers_of_every_track() {
    let list = |folder: &str| {
        let entries = std::fs::read_dir(format!("{TORCS}/{folder}")).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    };
    let cars: Vec<CarSpec> = list("cars").iter().map(|name| torcs_car(name)).collect();
    let tracks = ["road", "oval", "dirt"].into_iter().flat_map(|kind| {
        let names = list(&format!("tracks/{kind}")).into_iter();
        names.map(move |name| format!("{TORCS}/tracks/{kind}/{name}/{name}.xml"))
    });
    assert!(cars.len() >= 17);
    for (seed, (track, car)) in (0..).zip(tracks.zip(cars.iter().cycle())) {
        let layout = race_formats::torcs::read_track(track.as_ref()).unwrap().0;
        let sides = layout.torcs.iter().flat_map(|torcs| &torcs.pieces);
        let widths = sides.flat_map(|piece| [piece.left, piece.right]);
        let reach = widths.map(|it| it.border_width + it.side_width[0].max(it.side_width[1]));
        let reach = reach.fold(0.0, f64::max);
        run_wild(spec(layout, car, 4), seed, reach);
    }
}
