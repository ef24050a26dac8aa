//! Slipstreams, nearby cars and contacts.

use crate::stage::*;
use race_api::Controls;
use race_sim::track::Layout;
use race_sim::{Event, Placing, Race};

fn coast(race: &mut Race) {
    step(race, |_, now| Controls::point_mass(0.0, now.speed));
}

fn contacts(race: &Race) -> usize {
    race.events().iter().filter(|event| matches!(event, Event::Contact { .. })).count()
}

#[test]
fn a_tow_reaches_across_the_line() {
    let slowing = |cars: &[[f64; 3]]| {
        let mut race = staged(oval(), cars);
        coast(&mut race);
        seen(&race, 0).forward_acceleration
    };
    let (alone, towed) =
        (slowing(&[[-5.0, 0.0, 40.0]]), slowing(&[[-5.0, 0.0, 40.0], [5.0, 0.0, 40.0]]));
    assert!((towed / alone - 10.0 / 40.0).abs() < 1e-9);
}

#[test]
fn a_driver_feels_the_slipstream_that_its_constants_describe() {
    let race = staged(oval(), &[[20.0, 0.0, 40.0], [35.0, 1.0, 30.0]]);
    let car = race.briefing(0).car;
    let expected = (1.0 - 15.0 / (30.0 * car.wake_time)) * (1.0 - 1.0 / car.wake_width);
    assert!((seen(&race, 0).slipstream - expected).abs() < 1e-9);
    assert_eq!(seen(&race, 1).slipstream, 0.0);
    let too_close = staged(oval(), &[[20.0, 0.0, 40.0], [19.99 + car.wake_start, 1.0, 30.0]]);
    assert_eq!(seen(&too_close, 0).slipstream, 0.0);
}

#[test]
fn others_see_a_cars_yaw_and_size_even_when_it_stands() {
    // On the back straight the road points at ±π, where angles wrap.
    let (mut race, distance) = (race(oval(), 2, 3), LAP / 2.0);
    race.place(0, Placing { distance, offset: 0.0, speed: 20.0, angle: -0.1 });
    race.place(1, Placing { distance: distance + 20.0, offset: 0.0, speed: 0.0, angle: 0.5 });
    let (nearby, rival, car) = (race.cockpit(0).nearby()[0], race.rival(1), race.briefing(1).car);
    assert!((nearby.yaw - 0.6).abs() < 1e-9, "{nearby:?}");
    assert!((rival.yaw - (0.5 - std::f64::consts::PI)).abs() < 1e-9, "{rival:?}");
    assert_eq!([nearby.length, nearby.width], [car.length, car.width]);
    assert_eq!([rival.length, rival.width], [car.length, car.width]);
}

#[test]
fn the_five_nearest_ahead_are_listed_in_the_observers_frame() {
    let others = [
        [50.0, 0.0],
        [30.0, 12.0],
        [31.0, 0.0],
        [5.0, 0.0],
        [70.0, 0.0],
        [60.0, 4.0],
        [40.0, -4.0],
    ];
    let cars: Vec<_> = [[20.0, 0.0, 40.0]]
        .into_iter()
        .chain(others.map(|[at, offset]| [at, offset, 10.0]))
        .collect();
    let race = staged(oval(), &cars);
    let nearby = race.cockpit(0).nearby();
    assert_eq!(nearby.iter().map(|other| other.car).collect::<Vec<_>>(), [3, 2, 7, 1, 6]);
    assert!(
        (nearby[1].ahead - 10.0).abs()
            + (nearby[1].left - 12.0).abs()
            + (nearby[1].ahead_speed + 30.0).abs()
            < 1e-9
    );
}

#[test]
fn dead_ahead_needs_a_slower_car_in_front_of_the_nose() {
    let warning =
        |other: [f64; 3]| seen(&staged(oval(), &[[20.0, 0.0, 40.0], other]), 0).dead_ahead;
    assert_eq!([[50.0, 0.0, 10.0], [50.0, 0.0, 40.0], [50.0, 12.0, 10.0]].map(warning), [1, 0, 0]);
}

#[test]
fn side_vision_sees_a_car_just_behind_across_the_line() {
    let mut race = staged(oval(), &[[1.0, 0.0, 10.0], [-3.0, 5.0, 10.0]]);
    assert!(race.cockpit(0).nearby().is_empty());
    step(&mut race, |_, now| Controls { side_vision: 1, ..Controls::point_mass(0.0, now.speed) });
    assert_eq!(race.cockpit(0).nearby()[0].car, 1);
}

#[test]
fn every_driver_sees_the_last_ticks_alpha_whatever_the_order() {
    for (observer, other) in [(0, 1), (1, 0)] {
        let mut cars = [[10.0, 0.0, 20.0]; 2];
        cars[other][0] = 30.0;
        let mut race = staged(oval(), &cars);
        step(&mut race, |_, _| Controls::point_mass(0.05, 20.0));
        assert_eq!(race.cockpit(observer).nearby()[0].alpha, 0.05);
    }
}

#[test]
fn a_contact_is_found_across_short_segments_and_resolved_once() {
    let mut layout = oval();
    layout.pieces.splice(2..3, vec![straight(0.5); 600]);
    let back_straight = STRAIGHT / 2.0 + std::f64::consts::PI * RADIUS;
    let mut race =
        staged(layout, &[[back_straight + 10.0, 0.0, 30.0], [back_straight + 20.0, 0.0, 10.0]]);
    let count: usize = (0..30).map(|_| (coast(&mut race), contacts(&race)).1).sum();
    let (hitter, hit) = (seen(&race, 0), seen(&race, 1));
    assert_eq!((count, hitter.contact_with, hitter.was_hit, hit.was_hit), (1, 1, 0, 1));
    assert!(
        hit.speed > hitter.speed
            && (hitter.damage - 2.0 * hit.damage).abs() <= 1.0
            && hit.damage > 0.0
    );
}

#[test]
fn cars_on_the_same_spot_are_parted() {
    let mut race = staged(oval(), &[[10.0, 0.0, 20.0]; 2]);
    coast(&mut race);
    assert!(((seen(&race, 0).x - seen(&race, 1).x).abs() - 6.096).abs() < 1e-9);
}

#[test]
fn cars_on_the_two_branches_of_a_crossing_do_not_touch() {
    let eight = vec![straight(200.0), turn(100.0, 270.0), straight(200.0), turn(-100.0, 270.0)];
    let second = 300.0 + eight[1].length;
    let mut race =
        staged(Layout::new("eight", eight), &[[80.0, 0.0, 20.0], [second - 20.0, 0.0, 20.0]]);
    let mut closest = f64::MAX;
    for _ in 0..40 {
        coast(&mut race);
        let (a, b) = (seen(&race, 0), seen(&race, 1));
        closest = closest.min((a.x - b.x).hypot(a.y - b.y));
        assert_eq!(a.contacts, 0);
    }
    assert!(closest < 1.0);
}

#[test]
fn boost_adds_power_until_the_reserve_is_spent() {
    let speed_after = |boost: u32| {
        let mut spec = spec(oval(), 1, 1);
        spec.rules.boost = true;
        let mut race = Race::new(spec).unwrap();
        (0..90).for_each(|_| {
            step(&mut race, |_, _| Controls { boost, ..Controls::point_mass(0.0, 99.0) })
        });
        (seen(&race, 0).speed, seen(&race, 0).boost)
    };
    let (plain, boosted) = (speed_after(0), speed_after(1));
    assert!(boosted.0 > 1.04 * plain.0 && boosted.1 < 0.06 && plain.1 == 4.0);
}
