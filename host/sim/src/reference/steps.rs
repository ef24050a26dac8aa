//! Single moves of the point mass.

use super::{Row, oval, rows, shared_rows};
use crate::Physics;
use crate::block::{Block, STANDSTILL, pair, put};
use crate::lanes::Lane;
use crate::point_mass::{Ground, advance};
use crate::traffic::{RingEntry, TrafficRing};
use race_api::Pose;
use race_api::math::{atan2, wrap_angle};
use race_api::tyre::Surface;
use race_api::units::POUND_OF_FUEL;

/// Moves the car of a row with a tread speed, and a factor on its power.
fn moved(row: &Row, vc: f64, power_factor: f64) -> Block {
    let mut block = Block::default();
    block.place(0, Pose { x: row.si("x"), y: row.si("y"), heading: row.number("heading") }, 0.0);
    (block.vx[0], block.vy[0]) = (row.si("xdot"), row.si("ydot"));
    block.speed[0] = block.update_travel(Lane(0), block.vx[0], block.vy[0]);
    put(&mut block.last_velocity, 0, [row.si("prev_xdot"), row.si("prev_ydot")]);
    put(&mut block.last_acceleration, 0, [row.si("prev_ax"), row.si("prev_ay")]);
    (block.fuel[0], block.damage[0]) = (row.number("fuel") * POUND_OF_FUEL, row.number("damage"));
    (block.rough[0], block.grip[0]) = (row.number("offroad") + row.number("veryoffroad"), 1.0);
    (block.alpha[0], block.vc[0]) = (row.number("alpha"), vc);
    (block.draft[0], block.power_factor[0]) = (row.number("draft"), power_factor);
    let surface = Surface::from_number(row.number("surface") as u32).unwrap();
    advance(
        Lane(0),
        &mut block,
        Ground { physics: Physics::FIRST, surface, noise: false, damaging: true },
        |_| unreachable!(),
    );
    block
}

struct Tolerances {
    vc: f64,
    power: f64,
    acceleration: f64,
    velocity: f64,
    fuel: f64,
    damage: f64,
}

const SAME: Tolerances = Tolerances {
    vc: 1e-9,
    power: 1e-9,
    acceleration: 1e-9,
    velocity: 1e-9,
    fuel: 1e-9,
    damage: 0.0,
};
/// RARS finds the limited tread speed only roughly.
const SOLVED: Tolerances = Tolerances {
    vc: 0.006,
    power: 0.01,
    acceleration: 0.1,
    velocity: 0.01,
    fuel: 5e-5,
    damage: 1.0,
};

fn compare(row: &Row, block: &Block, within: &Tolerances) {
    row.expect_si("vc", block.vc[0], within.vc);
    row.expect_si("cen_a", block.lateral_acceleration[0], within.acceleration);
    row.expect_si("tan_a", block.forward_acceleration[0], within.acceleration);
    row.expect_si("new_x", block.x[0], 1e-9);
    row.expect_si("new_y", block.y[0], 1e-9);
    row.expect("new_damage", block.damage[0], within.damage);
    // RARS neither counts work done in reverse nor accelerates a car at rest; we do.
    if block.vc[0] >= 0.0 {
        row.expect("power", block.power[0] * block.power_factor[0], within.power);
        row.expect("new_fuel", block.fuel[0] / POUND_OF_FUEL, within.fuel);
    }
    if block.speed[0] >= STANDSTILL {
        row.expect_si("new_xdot", block.vx[0], within.velocity);
        row.expect_si("new_ydot", block.vy[0], within.velocity);
        row.expect_si("new_ax", block.last_acceleration[0][0], within.acceleration);
        row.expect_si("new_ay", block.last_acceleration[1][0], within.acceleration);
        let ([cos, sin], heading) = (pair(&block.travel, 0), row.number("new_heading"));
        row.expect("new_heading", heading + wrap_angle(atan2(sin, cos) - heading), within.velocity);
    }
}

/// The repository has every fourth row of the whole table.
const SAMPLING: usize = 4;

fn sample() -> Vec<Row> {
    let rows = rows("steps.csv");
    assert_eq!(rows.len(), 2040 / SAMPLING);
    rows
}

#[test]
fn a_move_with_the_granted_tread_speed_is_rarss() {
    check_granted_moves(&sample());
}

#[test]
fn the_power_limit_grants_what_rarss_does() {
    check_power_limit(&sample(), SAMPLING);
}

#[test]
fn a_slipstream_is_rarss() {
    check_slipstreams(&sample());
}

#[test]
#[ignore = "needs ../shared"]
fn every_move_of_the_whole_table_is_rarss() {
    let rows = shared_rows("steps.csv");
    assert_eq!(rows.len(), 2040);
    check_granted_moves(&rows);
    check_power_limit(&rows, 1);
    check_slipstreams(&rows);
}

fn check_granted_moves(rows: &[Row]) {
    for row in rows {
        compare(row, &moved(row, row.si("vc"), 1024.0), &SAME);
    }
}

/// `rows` holds one in `sampling` of the whole table's rows.
fn check_power_limit(rows: &[Row], sampling: usize) {
    const TWO_ROOTS: [usize; 2] = [1229, 1304];
    for (index, row) in (0..).step_by(sampling).zip(rows) {
        let block = moved(row, row.si("vc_req"), 1.0);
        if block.vc[0] < 0.0 {
            // The same work, with the sign that it should have.
            row.expect("power_req", -block.power_request[0], 1e-9);
        } else {
            row.expect("power_req", block.power_request[0], 1e-9);
        }
        if block.power_request[0] <= 1.0 {
            compare(row, &block, &SAME);
        } else if TWO_ROOTS.contains(&index) || block.vc[0] < 0.0 {
            assert!((block.power[0] - 0.9975).abs() < 1e-5, "row {index}");
        } else {
            compare(row, &block, &SOLVED);
        }
    }
}

fn check_slipstreams(rows: &[Row]) {
    // Any lap that is far longer than a slipstream will do.
    let mut ring = TrafficRing::new(&oval(30.0, "2"), 2, 7.0);
    let drafts: Vec<_> = rows.iter().filter(|row| row.text("kind") == "draft").collect();
    assert!(!drafts.is_empty());
    for row in drafts {
        let mut ahead = RingEntry { offset: row.si("draft_side"), ..RingEntry::default() };
        (ahead.seen.distance, ahead.seen.speed) = (row.si("draft_gap"), row.si("draft_speed"));
        ring.entries = vec![RingEntry::default(), ahead];
        ring.sort();
        let own = ring.entries.iter().position(|entry| entry.seen.speed == 0.0).unwrap();
        row.expect("draft", ring.sorted().place(own).draft(ring.sorted().fastest), 1e-9);
    }
}
