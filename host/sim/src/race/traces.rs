//! Whole races, tick by tick, against traces measured from RARS 0.91.

use super::Race;
use crate::lanes::{LANES, Lane};
use crate::reference::{Row, oval, rows, shared_rows, track};
use crate::{Entrant, RaceSpec, Reason, Rules, Track};
use race_api::abi::{PIT_IN, PIT_OUT};
use race_api::math::{atan2, hypot, sin_cos, wrap_angle};
use race_api::units::{FOOT, POUND_OF_FUEL};
use race_api::{Controls, Situation, Stretch};
use std::sync::Arc;

const MILE: f64 = 5280.0 * FOOT;
/// The tolerance where RARS's own answer to the power limit is replayed.
const REPLAYED: f64 = 1e-4;

fn race(file: &str, cars: usize, laps: u32) -> Race {
    race_on(track(file), cars, laps)
}

fn race_on(track: Arc<Track>, cars: usize, laps: u32) -> Race {
    let (entrants, rules) =
        (vec![Entrant::named("follower"); cars], Rules { laps, noise: false, ..Rules::default() });
    Race::new(RaceSpec { track, entrants, rules, seed: 0 }).unwrap()
}

/// The driver of the traces, in feet, with its cornering acceleration and a sideways bias.
fn follower(now: &Situation, cornering: f64, bias: f64) -> Controls {
    let (v, half_width) = (now.speed / FOOT, (now.to_left + now.to_right) / 2.0 / FOOT);
    let k = now.ahead.map(|stretch| stretch.curvature * FOOT);
    let lengths = [now.to_end, now.ahead[1].length, now.ahead[2].length, now.ahead[3].length]
        .map(|metres| metres / FOOT);
    let reach = |segments: usize| 32.0 * lengths[..segments].iter().sum::<f64>();
    let target = (0..4)
        .map(|i| cornering / k[i].abs() + reach(i))
        .fold(cornering * half_width + reach(4), f64::min)
        .sqrt();
    let w = (lengths[0] / 20.0).min(1.0);
    let a = v * v * (w * k[0] + (1.0 - w) * k[1]) - (now.offset + 2.0 * now.lateral_speed) / FOOT
        + bias;
    let (across, along) = ((a / 12.0).clamp(-4.0, 4.0), v + ((target - v) / 2.0).clamp(-2.5, 1.5));
    Controls::point_mass(atan2(across, along), hypot(across, along) * FOOT)
}

impl Race {
    /// A step in which each car gets the tread speed that RARS granted, where that was cut back.
    fn replay(&mut self, rows: &[Row]) {
        self.control(None::<Lane>);
        for (car, row) in rows.iter().enumerate() {
            let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
            block.power_factor[lane] = 1024.0;
            if row.number("power_req") > 1.0 {
                block.vc[lane] = row.si("vc");
            }
        }
        self.complete_tick(None::<Lane>);
    }

    fn expect_motion(&self, car: usize, row: &Row) {
        let (block, lane) = self.lane(car);
        for (column, value) in
            [("x", block.x), ("y", block.y), ("xdot", block.vx), ("ydot", block.vy)]
        {
            row.expect_si(column, value[lane], REPLAYED);
        }
    }

    fn expect_move(&self, row: &Row) {
        let block = &self.blocks[0];
        row.expect("alpha", block.alpha[0], REPLAYED);
        row.expect_si("vc", block.vc[0], REPLAYED);
    }
}

/// RARS measures a turn by its angle and its inner radius.
fn in_rars_terms(stretch: Stretch, length: f64, half_width: f64) -> (f64, f64) {
    match stretch.curvature {
        0.0 => (0.0, length / FOOT),
        k => ((1.0 / k - half_width.copysign(k)) / FOOT, length * k.abs()),
    }
}

fn expect_situation(now: &Situation, row: &Row) {
    let si = [
        ("to_lft", now.to_left),
        ("to_rgt", now.to_right),
        ("v", now.speed),
        ("vn", now.lateral_speed),
        ("distance", now.distance),
    ];
    si.into_iter().for_each(|(column, value)| row.expect_si(column, value, REPLAYED));
    let half_width = (now.to_left + now.to_right) / 2.0;
    row.expect("to_end", in_rars_terms(now.ahead[0], now.to_end, half_width).1, REPLAYED);
    for (name, stretch) in ["cur", "nex", "after", "aftaft"].into_iter().zip(now.ahead) {
        let (radius, length) = in_rars_terms(stretch, stretch.length, half_width);
        row.expect(&format!("{name}_rad"), radius, REPLAYED);
        row.expect(&format!("{name}_len"), length, REPLAYED);
    }
    row.expect("seg_ID", now.segment.into(), 0.0);
    row.expect("laps_done", now.laps_done.into(), 0.0);
    row.expect("lap_flag", now.new_lap.into(), 0.0);
    row.expect("lap_time", now.last_lap, REPLAYED);
    row.expect("fuel", now.fuel / POUND_OF_FUEL, REPLAYED);
    row.expect("fuel_mileage", now.fuel_mileage * POUND_OF_FUEL / MILE, REPLAYED);
}

const SOLO_TRACKS: [&str; 3] = ["oval2", "v01", "monaco"];

#[test]
#[ignore = "needs ../shared"]
fn a_replayed_race_alone_is_rarss_in_every_tick() {
    for name in SOLO_TRACKS {
        let mut race = race(&format!("{name}.trk"), 1, 2);
        for row in shared_rows(&format!("trace-{name}.csv")) {
            assert!(!race.is_over());
            race.expect_motion(0, &row);
            expect_situation(&race.cockpit(0).situation, &row);
            *race.controls_mut(0) = follower(&race.cockpit(0).situation, 18.0, 0.0);
            row.expect("alpha_req", race.controls(0).alpha, REPLAYED);
            row.expect_si("vc_req", race.controls(0).vc, REPLAYED);
            race.replay(std::slice::from_ref(&row));
            race.expect_move(&row);
            let block = &race.blocks[0];
            row.expect("power", block.power[0] * 1024.0, REPLAYED);
            row.expect_si("cen_a", block.lateral_acceleration[0], REPLAYED);
            row.expect_si("tan_a", block.forward_acceleration[0], REPLAYED);
        }
        assert!(race.is_over(), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_race_alone_with_our_own_power_limit_stays_beside_rarss() {
    for name in SOLO_TRACKS {
        let mut race = race(&format!("{name}.trk"), 1, 2);
        for row in shared_rows(&format!("trace-{name}.csv")) {
            let now = race.cockpit(0).situation;
            row.expect_si("x", now.x, 0.1);
            row.expect_si("y", now.y, 0.1);
            row.expect_si("v", now.speed, 0.03);
            row.expect("lap_time", now.last_lap, 0.002);
            *race.controls_mut(0) = follower(&now, 18.0, 0.0);
            race.step();
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn noise_is_rarss() {
    let mut spec = race("v01.trk", 1, 3).spec;
    (spec.rules.noise, spec.seed) = (true, 7);
    let mut race = Race::new(spec).unwrap();
    while !race.is_over() {
        *race.controls_mut(0) = follower(&race.cockpit(0).situation, 18.0, 0.0);
        race.step();
    }
    assert_eq!(race.lap_times(0).len(), 3);
    for (lap, wanted) in race.lap_times(0).iter().zip([47.15415, 46.05028, 46.12649]) {
        assert!((lap - wanted).abs() < 1e-4, "{lap} s, not {wanted}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_pit_stop_is_rarss_but_fills_to_the_order() {
    let (mut race, mut ordered) = (race("oval2.trk", 1, 2), 0.0);
    let trace = shared_rows("pit-oval2.csv");
    for (row, next) in trace.iter().zip(&trace[1..]) {
        race.expect_motion(0, row);
        let (now, was_parked) = (race.cockpit(0).situation, !race.is_driven(0));
        let fuel = if now.tick == 0 { 40.0 } else { 100.0 } * POUND_OF_FUEL;
        *race.controls_mut(0) = Controls {
            fuel,
            request_pit: (now.laps_done == 0).into(),
            ..follower(&now, 18.0, 0.0)
        };
        if was_parked && row.number("out") == 0.0 {
            // RARS stops short of the order, and goes on lighter. Check ours, and go on with its load.
            let mut ours = race.clone();
            ours.control(None::<Lane>);
            assert!((ours.blocks[0].fuel[0] - ordered).abs() < 1e-12);
            let shortfall = ordered - row.number("fuel") * POUND_OF_FUEL;
            race.cars[0].pit_stop.as_mut().unwrap().fall_short(shortfall);
        }
        race.replay(std::slice::from_ref(row));
        row.expect("go_pits", (race.cars[0].pit_phase() == PIT_IN).into(), 0.0);
        row.expect("out_pits", (race.cars[0].pit_phase() == PIT_OUT).into(), 0.0);
        row.expect("out", race.rival(0).state.into(), 0.0);
        next.expect("damage", race.blocks[0].damage[0], 0.0);
        if race.is_driven(0) {
            race.expect_move(row);
            next.expect("fuel", race.blocks[0].fuel[0] / POUND_OF_FUEL, REPLAYED);
        } else if !was_parked {
            ordered = race.blocks[0].fuel[0] + 100.0 * POUND_OF_FUEL;
        }
    }
    assert_eq!(race.outcome().cars[0].pit_stops, 1);
}

#[test]
#[ignore = "needs ../shared"]
fn running_dry_is_rarss() {
    let mut race = race("v01.trk", 1, 2);
    for row in shared_rows("retire-v01.csv") {
        assert!(!race.is_over());
        race.expect_motion(0, &row);
        *race.controls_mut(0) =
            Controls { fuel: POUND_OF_FUEL, ..follower(&race.cockpit(0).situation, 18.0, 0.0) };
        race.replay(std::slice::from_ref(&row));
        row.expect("out", race.rival(0).state.into(), 0.0);
        if race.is_driven(0) {
            race.expect_move(&row);
        }
    }
    assert!(race.is_over());
    assert_eq!(race.outcome().cars[0].reason, Some(Reason::Fuel));
}

#[test]
#[ignore = "needs ../shared"]
fn a_pack_is_rarss() {
    let mut race = race("oval2.trk", 4, 1);
    for tick in shared_rows("pack-oval2.csv").chunks(4) {
        assert!(!race.is_over());
        for (car, (row, (cornering, bias))) in
            tick.iter().zip([(17.0, 25.0), (16.0, 21.0), (19.0, -5.0), (21.0, -25.0)]).enumerate()
        {
            race.expect_motion(car, row);
            let cockpit = race.cockpit(car);
            row.expect("position", cockpit.situation.position.into(), 0.0);
            row.expect("damage", cockpit.situation.damage, 0.0);
            row.expect("nearby", cockpit.nearby().len() as f64, 0.0);
            if let Some(nearest) = cockpit.nearby().first() {
                row.expect("who", nearest.car.into(), 0.0);
                row.expect_si("rel_x", -nearest.left, REPLAYED);
                row.expect_si("rel_y", nearest.ahead, REPLAYED);
                row.expect_si("rel_xdot", -nearest.left_speed, REPLAYED);
                row.expect_si("rel_ydot", nearest.ahead_speed, REPLAYED);
            }
            *race.controls_mut(car) = follower(&cockpit.situation, cornering, bias);
        }
        race.replay(tick);
    }

    assert!(race.is_over());
}

#[test]
#[ignore = "needs ../shared"]
fn the_grid_is_rarss() {
    for row in rows("grid.csv") {
        let now = race(row.text("track"), 16, 1).cockpit(row.number("slot") as usize).situation;
        row.expect("seg_ID", now.segment.into(), 0.0);
        row.expect_si("x", now.x, 1e-3);
        row.expect_si("y", now.y, 1e-3);
        assert!(wrap_angle(now.heading - row.number("heading")).abs() < 1e-6);
    }
}

/// Without the historic tracks: on a straight of our own that is as wide and has as many columns,
/// the slots lie about the first as they do in RARS.
#[test]
fn the_grid_on_a_straight_is_rarss() {
    let (grids, tracks, mut compared) = (rows("grid.csv"), rows("tracks.csv"), 0);
    for grid in grids.chunks(16) {
        let original = tracks.iter().find(|it| it.text("file") == grid[0].text("track")).unwrap();
        let race = race_on(oval(original.si("width"), original.text("grid_columns")), 16, 1);
        let (pole, (sin, cos)) = (race.cockpit(0).situation, sin_cos(grid[0].number("heading")));
        // Pole is on the inside of the first turn. Ours turns left, and the original may not.
        let (dx, dy) = (grid[1].si("x") - grid[0].si("x"), grid[1].si("y") - grid[0].si("y"));
        let mirror = (dx * sin - dy * cos).signum();
        for (slot, row) in grid.iter().enumerate().filter(|(_, row)| row.text("seg_ID") == "0") {
            let now = race.cockpit(slot).situation;
            let (ahead, left) = (now.x - pole.x, mirror * (now.y - pole.y));
            row.expect_si("x", grid[0].si("x") + ahead * cos - left * sin, 1e-3);
            row.expect_si("y", grid[0].si("y") + ahead * sin + left * cos, 1e-3);
            compared += 1;
        }
    }
    assert_eq!(compared, 70);
}
