//! Cars that stop off the road.

use crate::stage::*;
use race_api::Controls;
use race_api::tyre::Surface;
use race_sim::{Physics, Placing, Race};

const SURFACES: [Surface; 3] = [Surface::Loose, Surface::Hard, Surface::Racing];
/// Offsets on the grass beside the road, beyond a road's width from it, and very far out.
const OFFSETS: [f64; 3] = [-25.0, -50.0, -120.0];

/// A car beside the first straight, which is moving away from it.
fn astray(physics: Physics, surface: Surface, offset: f64, speed: f64) -> Race {
    let mut spec = spec(oval(), 1, 1);
    (spec.rules.physics, spec.rules.surface, spec.rules.noise) = (physics, surface, true);
    let mut race = Race::new(spec).unwrap();
    race.place(0, Placing { distance: 10.0, offset, speed, angle: -0.5 });
    race
}

#[test]
fn the_grass_stops_a_car_and_then_neither_turns_nor_damages_it() {
    for (surface, offset) in SURFACES.into_iter().flat_map(|it| OFFSETS.map(|at| (it, at))) {
        let mut race = astray(Physics::LATEST, surface, offset, 10.0);
        let start = seen(&race, 0);
        // The second time it has crawled on before it brakes.
        for vc in [0.0, 5.0, 0.0] {
            for _ in 0..60 {
                step(&mut race, |_, _| Controls::point_mass(0.0, vc));
                assert!((seen(&race, 0).heading - start.heading).abs() < 1e-6);
            }
            let before = seen(&race, 0);
            (0..60).for_each(|_| step(&mut race, |_, _| Controls::point_mass(0.0, vc)));
            let after = seen(&race, 0);
            assert_eq!(after.damage, before.damage);
            assert!(if vc > 0.0 { after.speed > 3.0 } else { after.speed < 1e-3 }, "{after:?}");
        }
    }
}

#[test]
fn a_car_crawls_back_from_the_grass_and_finishes() {
    for (surface, offset) in SURFACES.into_iter().flat_map(|it| OFFSETS.map(|at| (it, at))) {
        let mut race = astray(Physics::LATEST, surface, offset, 0.0);
        run(&mut race, |_, now| match now.to_right < 0.0 {
            true => Controls::point_mass((0.9 - now.heading).clamp(-0.5, 0.5), 7.0),
            false => cruise(now, 18.0, 0.0),
        });
        let car = &race.outcome().cars[0];
        assert_eq!((car.reason, car.laps, car.damage), (None, 1, 0), "{surface:?} {offset}");
    }
}

#[test]
fn the_revisions_agree_until_the_first_reverses_a_car() {
    for (surface, offset) in SURFACES.into_iter().flat_map(|it| OFFSETS.map(|at| (it, at))) {
        let mut races = [Physics::Revision1, Physics::Revision2]
            .map(|physics| astray(physics, surface, offset, 25.0));
        let vx = seen(&races[0], 0).vx;
        while seen(&races[0], 0).vx * vx > 0.0 {
            assert_eq!(races[0].checksum(), races[1].checksum());
            for race in &mut races {
                step(race, |_, now| Controls::point_mass(0.0, now.speed));
            }
        }
        assert_eq!(seen(&races[1], 0).speed, 0.0);
    }
}

#[test]
fn an_engine_car_rests_unharmed_far_from_the_road_and_drives_on() {
    let mut spec = spec(oval(), 1, 1);
    spec.entrants[0].car = race_formats::car::load("gt").unwrap().car;
    let mut race = Race::new(spec).unwrap();
    race.place(0, Placing { distance: 10.0, offset: -120.0, speed: 10.0, angle: 0.0 });
    let mut drive = |throttle, brake| {
        (0..250).for_each(|_| step(&mut race, |_, _| Controls::pedals(0.0, throttle, brake)));
        seen(&race, 0)
    };
    let (stopped, later, driven) = (drive(0.0, 0.3), drive(0.0, 0.3), drive(0.3, 0.0));
    assert_eq!((later.speed, later.x, later.damage), (0.0, stopped.x, stopped.damage));
    assert!(driven.forward_speed > 3.0, "{driven:?}");
}
