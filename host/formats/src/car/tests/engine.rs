//! The behaviour of Racer's engine, on the test car.

use super::{assert_all, assert_digits, test_car, test_car_folder};
use crate::car::racer::{Ini, read_curve};
use crate::file::read_text;
use race_sim::engine_car::{Demand, Engine, EngineSpec, Gear, IdleMethod};
use std::f64::consts::FRAC_PI_4;

fn spec() -> EngineSpec {
    test_car().engine
}

fn constant_feed() -> EngineSpec {
    EngineSpec { idle_method: IdleMethod::Constant, ..spec() }
}

/// An engine that runs at `rpm`, in steps of 1 ms.
fn running(spec: &EngineSpec, rpm: f64) -> Engine {
    let mut engine = Engine::new(spec, 0.001);
    engine.run_at(rpm);
    engine
}

/// The engine after each of `steps` steps in neutral, with the outset at index 0.
fn history(mut engine: Engine, demand: Demand, steps: usize) -> Vec<Engine> {
    let mut history = vec![engine.clone()];
    for _ in 0..steps {
        engine.burn(demand);
        engine.turn(0.0);
        history.push(engine.clone());
    }
    history
}

/// The throttle and the torque at `rpm` when `asked` for this throttle.
pub(super) fn output(spec: &EngineSpec, rpm: f64, asked: f64) -> (f64, f64) {
    let mut engine = running(spec, rpm);
    let torque = engine.burn(Demand::throttle(asked));
    (engine.throttle(), torque)
}

fn cranked(spec: EngineSpec, steps: usize) -> Vec<Engine> {
    let engine = Engine::new(&EngineSpec { start_stalled: true, ..spec }, 0.001);
    history(engine, Demand { starter: true, ..Demand::throttle(0.0) }, steps)
}

#[test]
fn full_torque_is_the_curve_times_max_torque() {
    let torques = [2500.0, 5500.0, 7500.0, 9000.0].map(|rpm| spec().full_torque(rpm));
    assert_all(torques, "225.000 270.000 120.000 0.000");
}

#[test]
fn engine_braking_is_a_line_unless_a_curve_replaces_it() {
    let formula_one = EngineSpec { braking_offset: 0.0, braking_coeff: 0.74, ..spec() };
    assert_digits(formula_one.braking_torque(14_500.0), "178.833");
    assert_all([1000.0, 4000.0].map(|rpm| spec().braking_torque(rpm)), "20.000 50.000");

    let path = test_car_folder().join("braking.crv");
    let braking_curve =
        read_curve(&Ini::parse(&path, &read_text(&path).unwrap()).unwrap()).unwrap();
    let curved = EngineSpec { braking_curve, ..spec() };
    assert_all(
        [1000.0, 5000.0, 9000.0].map(|rpm| curved.braking_torque(rpm)),
        "15.000 90.000 150.000",
    );
}

#[test]
fn the_map_of_a_gear_bends_the_pedal_and_stays_within_full_throttle() {
    let map = |engine_map, pedal| Gear { ratio: 1.0, engine_map }.throttle(pedal);
    assert_eq!([0.0, 0.5, 1.0, 2.0].map(|m| map(m, 0.5)), [0.125, 0.3125, 0.5, 0.875]);
    assert_eq!(map(2.0, 0.8), 1.0);
    assert_eq!([1, 2].map(|gear| test_car().gearbox.gear(gear).engine_map), [0.5, 1.0]);
}

#[test]
fn the_governor_opens_only_near_idle() {
    assert_all([spec().idle_feed(), spec().governor_rpm()], "0.117647 1066.667");
    let outputs = [500.0, 750.0, 1000.0, 1100.0].map(|rpm| output(&spec(), rpm, 0.0));
    assert_all(outputs.map(|(throttle, _)| throttle), "1.000000 0.558824 0.117647 0.000000");
    assert_all(outputs.map(|(_, torque)| torque), "75.000 55.147 0.000 -21.000");
}

#[test]
fn a_constant_feed_weakens_engine_braking() {
    assert_all([0.0, 0.5].map(|asked| output(&spec(), 4000.0, asked).1), "-50.000 125.000");
    assert_all([0.0, 0.5].map(|asked| output(&constant_feed(), 4000.0, asked).1), "-8.824 145.588");
}

#[test]
fn idle_throttle_is_left_with_the_pedal_up() {
    for spec in [spec(), constant_feed()] {
        let spec = EngineSpec { idle_throttle: 0.2, ..spec };
        assert_all([0.0, 0.5].map(|asked| output(&spec, 4000.0, asked).0), "0.200000 0.600000");
    }
}

#[test]
fn the_static_autoclutch_closes_from_idle_up() {
    let spec = EngineSpec { autoclutch_rpm: 1500.0, ..spec() };
    let closed = [1000.0, 1250.0, 1500.0].map(|rpm| running(&spec, rpm).autoclutch(1.0));
    assert_eq!(closed, [0.0, 0.5, 1.0]);
    assert_all(closed.map(|it| test_car().gearbox.clutch_capacity(it)), "0.00 118.75 500.00");
}

#[test]
fn the_pedal_or_launch_control_moves_the_dynamic_autoclutch() {
    let closed = |spec: &EngineSpec, (pedal, rpm)| {
        let engine = running(spec, rpm);
        engine.autoclutch(engine.launch_pedal(pedal))
    };
    let cases = [(0.0, 1150.0), (0.5, 2650.0), (1.0, 3900.0), (1.0, 4300.0)];
    assert_eq!(cases.map(|case| closed(&spec(), case)), [0.5, 0.5, 0.0, 1.0]);
    let controlled = EngineSpec { launch_control: true, ..spec() };
    assert_eq!(cases.map(|case| closed(&controlled, case)), [0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn the_warning_range_includes_its_ends() {
    let rpms = [6499.0, 6500.0, 7500.0, 7501.0];
    assert_eq!(rpms.map(|rpm| spec().warns(rpm)), [false, true, true, false]);
    let unstated = EngineSpec { min_warn_rpm: None, max_warn_rpm: None, ..spec() };
    assert_eq!([6299.0, 6301.0, 20_000.0].map(|rpm| unstated.warns(rpm)), [false, true, true]);
}

#[test]
fn torque_reaction_jitter_and_rumble_have_their_sizes() {
    let mut engine = running(&spec(), 4000.0);
    engine.burn(Demand::throttle(1.0));
    assert_digits(engine.roll_torque(), "120.000");
    assert_digits(4000.0 * spec().jitter.bend(0.4, 5.0, 0.05), "4175.000");
    assert_eq!(spec().jitter.bend(0.4, 5.0, 0.45), 1.0);
    assert_all(<[f64; 2]>::from(spec().rumble(1000.0, FRAC_PI_4)), "3247.595 1875.000");
    assert_all(<[f64; 2]>::from(spec().rumble(1000.0, 5.0 * FRAC_PI_4)), "3247.595 -1875.000");
    assert_eq!(spec().rumble(4000.0, FRAC_PI_4), (0.0, 0.0));
}

#[test]
fn the_speed_limiter_cuts_for_its_time() {
    let mut engine = running(&spec(), 4000.0);
    let cuts = (0..30).map(|step| {
        engine.burn(Demand { speeding: step == 0, ..Demand::throttle(1.0) });
        engine.throttle() == 0.0
    });
    assert!(cuts.eq((0..30).map(|step| step < 10)));
}

#[test]
fn the_rev_limiter_cuts_for_its_time_and_lets_the_speed_overshoot() {
    let run = history(running(&spec(), 1000.0), Demand::throttle(1.0), 3000);
    assert_all([100, 300, 525].map(|step| run[step].rpm()), "1807.833 4132.805 7008.534");
    assert_eq!(run.iter().position(|engine| engine.rpm() > 7000.0), Some(525));
    assert_eq!((526..).find(|&step| run[step].throttle() > 0.0), Some(578));
    let rpms = || run[578..].iter().map(Engine::rpm);
    assert_all([rpms().fold(f64::MAX, f64::min), rpms().fold(0.0, f64::max)], "6811.258 7011.247");
}

#[test]
fn a_free_engine_falls_as_its_idle_method_says() {
    let fall = |spec| {
        let run = history(running(&spec, 6000.0), Demand::throttle(0.0), 5000);
        [1000, 2000, 5000].map(|step| run[step].rpm())
    };
    assert_all(fall(spec()), "3341.984 1693.260 1000.000");
    assert_all(fall(constant_feed()), "4846.230 4169.678 3071.996");
}

#[test]
fn a_strong_enough_starter_starts_the_engine() {
    let run = cranked(spec(), 3000);
    assert_eq!((run[0].rpm(), run.iter().position(Engine::is_running)), (0.0, Some(650)));
    assert_digits(run[3000].rpm(), "1000.000");

    let weak = cranked(EngineSpec { starter_torque: 15.0, ..spec() }, 30_000);
    assert!(!weak.iter().any(Engine::is_running));
    assert_digits(weak[30_000].rpm(), "500.00");
    assert_eq!(cranked(EngineSpec { starter: false, ..spec() }, 100)[100].rpm(), 0.0);
}

#[test]
fn an_overloaded_engine_stalls_unless_that_is_disabled() {
    let overloaded = |enable_stall| {
        let mut engine = running(&EngineSpec { enable_stall, ..spec() }, 1000.0);
        for _ in 0..200 {
            engine.burn(Demand::throttle(0.0));
            engine.turn(400.0);
        }
        (engine.is_running(), engine.rpm())
    };
    assert_eq!([overloaded(true), overloaded(false)], [(false, 0.0), (true, 500.0)]);
}
