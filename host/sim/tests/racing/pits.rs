//! Pit stops.

use crate::stage::*;
use race_api::abi::{PIT_NONE, RIVAL_PARKED};
use race_api::{Controls, Pits, Situation};
use race_sim::track::{Layout, Part, Piece};
use race_sim::{Race, Status, Track};

/// Starts with 10 kg, and adds 20 in its first lap.
fn one_stop(now: &Situation) -> Controls {
    let fuel = if now.tick == 0 { 10.0 } else { 20.0 };
    Controls {
        fuel,
        request_pit: (now.fuel < 15.0 && now.laps_done >= 0).into(),
        ..cruise(now, 20.0, 0.0)
    }
}

fn oval_with_pits_from(entry: f64, side: f64) -> Layout {
    let pits = oval().pits.unwrap();
    let [lane_start, lane_end, exit] = [150.0, 290.0, 320.0].map(|after| entry + after);
    Layout { pits: Some(Pits { entry, lane_start, lane_end, exit, side, ..pits }), ..oval() }
}

#[test]
fn a_stop_works_anywhere_in_the_lap_and_ends_on_the_road() {
    for (entry, side) in
        (0..11).flat_map(|step| [-1.0, 1.0].map(|side| (5.0 + 100.0 * f64::from(step), side)))
    {
        let mut race = race(oval_with_pits_from(entry, side), 1, 3);
        let mut parked_with = None;
        while !race.is_over() {
            let was_parked = race.rival(0).state == RIVAL_PARKED;
            step(&mut race, |_, now| one_stop(now));
            match (was_parked, race.rival(0)) {
                (false, now) if now.state == RIVAL_PARKED => parked_with = Some(now.fuel),
                (true, now) if now.state != RIVAL_PARKED => {
                    assert!((now.fuel - parked_with.unwrap() - 20.0).abs() < 1e-3)
                }
                _ => {}
            }
        }
        let car = &race.outcome().cars[0];
        assert_eq!(
            (car.pit_stops, car.off_road_ticks, car.damage, car.laps),
            (1, 0, 0, 3),
            "entry at {entry}"
        );
    }
}

#[test]
fn a_stop_lasts_as_long_as_the_drivers_constants_say() {
    let (mut race, mut stood) = (race(oval(), 1, 3), 0.0);
    while !race.is_over() {
        step(&mut race, |_, now| one_stop(now));
        stood += if race.rival(0).state == RIVAL_PARKED { race.tick_length() } else { 0.0 };
    }
    let expected = 20.0 / race.briefing(0).car.refuel_rate;
    assert!((expected..expected + 2.0 * race.tick_length()).contains(&stood), "{stood} s");
}

#[test]
fn the_rules_tank_limits_the_start_and_each_stop() {
    let with_tank = |tank, fuel| {
        let mut spec = spec(oval(), 1, 3);
        (spec.rules.tank, spec.rules.fuel) = (Some(tank), fuel);
        Race::new(spec)
    };
    let (mut race, mut most) = (with_tank(8.0, None).unwrap(), 0.0_f64);
    assert_eq!((race.briefing(0).car.tank, race.rival(0).fuel), (8.0, 8.0));
    run(&mut race, |_, now| {
        most = if now.tick > 0 { most.max(now.fuel) } else { 0.0 };
        one_stop(now)
    });
    assert!(race.outcome().cars[0].pit_stops > 0 && (7.9..=8.0).contains(&most), "{most}");

    assert_eq!(with_tank(200.0, Some(150.0)).unwrap().rival(0).fuel, 150.0);
    assert!(with_tank(8.0, Some(9.0)).unwrap_err().0.contains("within the tank of 8.00 kg"));
    assert!(with_tank(f64::NAN, None).unwrap_err().0.contains("the tank must be"));
}

#[test]
fn cars_pass_through_each_other_in_the_lane_and_are_hidden_there() {
    let (mut race, mut ticks_in_lane) = (race(oval(), 8, 3), 0);
    while !race.is_over() {
        step(&mut race, |_, now| one_stop(now));
        for car in (0..8).filter(|&car| race.is_driven(car)) {
            let listed =
                race.cockpit(car).nearby().iter().map(|other| race.rival(other.car as usize));
            assert!(listed.into_iter().all(|other| other.in_pit_lane == 0 || other.rejoining == 1));
            ticks_in_lane += race.rival(car).in_pit_lane;
            let in_lane = race.rival(car).in_pit_lane == 1;
            let hit = |event: &race_sim::Event| matches!(*event, race_sim::Event::Contact { car: a, other, .. } if a == car || other == Some(car));
            assert!(!(in_lane && race.events().iter().any(hit)));
        }
    }
    assert!(ticks_in_lane > 0);
    assert!(
        race.outcome().cars.iter().all(|car| car.pit_stops == 1 && car.status == Status::Finished)
    );
}

#[test]
fn a_repair_takes_its_time_and_removes_what_was_ordered() {
    let (mut race, mut ticks_parked, mut damage) =
        (staged(oval(), &[[10.0, 0.0, 25.0], [18.0, 0.0, 10.0]]), 0, 0);
    while !race.is_over() {
        step(&mut race, |_, now| match now.laps_done {
            1 if now.pit_phase == PIT_NONE => {
                Controls { request_pit: 1, repair: 1000, ..cruise(now, 20.0, 0.0) }
            }
            _ => cruise(now, 20.0, 0.0),
        });
        if race.rival(0).state == RIVAL_PARKED {
            (ticks_parked, damage) = (ticks_parked + 1, race.rival(0).damage);
        }
    }
    assert_eq!(race.rival(0).damage, damage - 1000);
    assert_eq!(f64::from(ticks_parked), (5.0 / race.tick_length()).ceil());
}

#[test]
fn pits_out_of_order_are_refused() {
    let pits = oval().pits.map(|pits| Pits { lane_end: -150.0, ..pits });
    assert_eq!(Track::new(Layout { pits, ..oval() }).unwrap_err().part, Part::Pits);
}

#[test]
fn the_host_slows_a_car_for_a_hairpin_after_the_exit() {
    let narrow = |length, curvature| Piece::road(length, curvature, 10.0);
    let pieces = [narrow(STRAIGHT, 0.0), narrow(12.0 * std::f64::consts::PI, 1.0 / 12.0)].repeat(2);
    let pits = oval().pits.map(|pits| Pits {
        entry: -140.0,
        lane_start: -50.0,
        exit: 100.0,
        speed: 25.0,
        ..pits
    });
    let mut race = race(Layout { pieces, pits, ..oval() }, 1, 3);
    run(&mut race, |_, now| Controls {
        fuel: 5.0,
        request_pit: (now.laps_done == 0).into(),
        ..cruise(now, 8.0, 0.0)
    });
    let car = &race.outcome().cars[0];
    assert_eq!((car.pit_stops, car.off_road_ticks, car.laps), (1, 0, 3));
}

#[test]
fn controls_written_for_a_parked_car_count_for_nothing() {
    let [plain, meddled] = [0, 1].map(|boost| {
        let mut spec = spec(oval(), 1, 3);
        spec.rules.boost = true;
        let mut race = race_sim::Race::new(spec).unwrap();
        while !race.is_over() {
            race.controls_mut(0).boost = boost;
            step(&mut race, |_, now| one_stop(now));
        }
        race.outcome()
    });
    assert_eq!((&plain, plain.cars[0].pit_stops), (&meddled, 1));
}

#[test]
fn the_accepted_controls_keep_a_request_only_at_the_entry_and_give_the_same_race() {
    let mut given = race(oval(), 1, 3);
    let (mut accepted, mut asked, mut kept) = (given.clone(), 0, 0);
    while !given.is_over() {
        *given.controls_mut(0) = Controls { gesture: 99, ..one_stop(&given.cockpit(0).situation) };
        let reply = given.accepted_controls(0);
        assert_eq!(reply.gesture, 0);
        (asked, kept) = (asked + given.controls(0).request_pit, kept + reply.request_pit);
        *accepted.controls_mut(0) = reply;
        given.step();
        accepted.step();
    }
    assert_eq!(given.outcome().cars[0].pit_stops, 1);
    assert_eq!(accepted.outcome(), given.outcome());
    assert!(asked > 100 && (1..=2).contains(&kept), "{kept} of {asked}");
}
