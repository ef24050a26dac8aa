//! A module that fails costs its own car, for the reason that a library's failure would have.

use super::*;

const TIGHT: &str = "--planning-budget 0.002 --reserve-budget 0.001 --tick-budget 0.0001 \
    --memory-budget 64";

/// Each way to fail, with its reason and some words of its detail.
#[rustfmt::skip]
const FAILURES: [(&str, &str, &str); 13] = [
    ("(i32.store (i32.const -8) (i32.const 1))", "crashed", "reached outside its memory"),
    ("(i32.store (i32.const 0) (i32.const 1))", "crashed", "wrote through a null pointer"),
    ("(call $print (i32.const 1300) (i32.const 11)) unreachable", "crashed", "aborted, after printing: last words"),
    ("(call $proc_exit (i32.const 0))", "crashed", "exited with status 0"),
    ("(call $descend)", "crashed", "stack overflow, in `descend`"),
    ("(drop (i32.div_u (i32.const 1) (i32.const 0)))", "crashed", "arithmetic fault"),
    ("(call_indirect (i32.const 99))", "crashed", "called a function through a bad pointer"),
    ("(loop (br 0))", "timeout", "-budget"),
    ("(loop (memory.fill (i32.const 4096) (i32.const 0) (i32.const 65536)) (br 0))", "timeout", "-budget"),
    ("(loop (call $sleep (i64.const 1000000000)) (br 0))", "timeout", "-budget"),
    ("(loop (br_if 0 (i32.ne (memory.grow (i32.const 200)) (i32.const -1)))) unreachable", "memory", "64 MiB"),
    ("(loop (drop (memory.grow (i32.const 2000))) (br 0))", "memory", "64 MiB"),
    ("(loop (call $print (i32.const 4096) (i32.const 65536)) (br 0))", "bad_output", "flooded"),
];

#[track_caller]
fn assert_retires(place: &str, (code, reason, words): (&str, &str, &str)) -> Value {
    let (car, _) = race(&with_module(&[(place, code)]), TIGHT);
    assert!(car["status"] == "retired" && car["reason"] == reason, "{code} in {place}: {car}");
    assert!(car["detail"].as_str().unwrap().contains(words), "{code} in {place}: {car}");
    car
}

#[test]
fn a_failure_in_any_call_retires_the_car_with_its_reason() {
    for place in ["CREATE", "TICK_20", "DESTROY"] {
        FAILURES.into_iter().for_each(|failure| _ = assert_retires(place, failure));
    }
    let nan = "(f64.store offset=8 (local.get $out) (f64.const nan))";
    assert_retires("TICK_20", (nan, "bad_output", "alpha"));
    let give_up = "(call $explain (i32.const 1320)) (return (i32.const 1))";
    assert_retires("TICK_20", (give_up, "crashed", "best"));
    assert_retires("ALWAYS", ("(loop (br 0))", "timeout", "first tick"));
    let gush = "(call $print (i32.const 4096) (i32.const 100000))";
    assert_retires("ALWAYS", (gush, "bad_output", "flooded"));
}

#[test]
fn a_failure_at_load_is_an_error_if_the_module_was_named_and_else_a_warning() {
    for (code, _, words) in FAILURES {
        let folder = with_module(&[("LOAD", code)]);
        let error = folder.failure(&format!("oval 1 1 fast -d steady {TIGHT}"), 1);
        for message in [error, folder.race(1, TIGHT).1] {
            let blamed = message.contains("steady.wasm: failed while it was being loaded");
            assert!(blamed && message.contains(words), "{code}: {message}");
        }
    }
}

#[test]
fn a_timeout_falls_on_the_tick_that_the_fuel_decides() {
    // A tick costs 300,000 fuel and a little more, and adds 200,000 to a reserve of 2,000,000. The first
    // tick, number 0, has a budget of its own, so tick 20 is the one that finds too little.
    let dawdle = "(call $work (i32.const 100000))";
    let announce = "(call $log (i32.const 1320))";
    let folder = with_module(&[("ALWAYS", &format!("{dawdle} {announce}"))]);
    let (car, messages) = race(&folder, TIGHT);
    assert!(car["detail"].as_str().unwrap().ends_with("(--reserve-budget), in `work`"), "{car}");
    assert_eq!(messages.matches("best").count(), 20, "{messages}");
    assert_eq!(race(&folder, TIGHT).0["cpu_s"], car["cpu_s"]);
}

#[test]
fn every_pointer_and_length_is_checked() {
    let calls = [
        "(call $log (i32.const -1))",
        "(call $log (i32.const 8))",
        "(call $explain (i32.const 0x7fffffff))",
        "(call $draw (i32.const -4))",
        "(drop (call $read_data (i32.const 1340) (i32.const -4)))",
        "(drop (call $store (i32.const 1320) (i32.const -2) (i64.const 4)))",
        "(call $print (i32.const 4096) (i32.const -1))",
        "(drop (call $fd_write (i32.const 1) (i32.const -8) (i32.const 2) (i32.const 2056)))",
    ];
    for call in calls {
        let (car, _) = race(&with_module(&[("TICK_20", call)]), "--store kept");
        let detail = car["detail"].as_str().unwrap_or_default();
        assert!(car["reason"] == "crashed" && detail.contains("bad pointer"), "{call}: {car}");
    }
}

#[test]
fn a_crash_spares_the_other_cars_of_the_same_module_even_when_trusted() {
    let second_crashes = "(if (i32.eq (i32.load offset=8 (global.get $setup)) (i32.const 1)) \
        (then unreachable))";
    let folder = with_module(&[("TICK_20", second_crashes)]);
    for mode in ["", "--trust"] {
        let (result, _) = folder.race(3, &format!("-d steady {mode}"));
        let statuses = [1, 2, 3].map(|grid| common::car(&result, grid)["status"].clone());
        assert_eq!(statuses, ["finished", "retired", "finished"]);
        assert_eq!(common::car(&result, 2)["detail"], "in tick 20: it aborted, in `drive`");
    }
}

#[test]
fn a_refusal_stops_the_race_from_starting() {
    let refuse = "(call $explain (i32.const 1320)) (return (i32.const 2))";
    let message = with_module(&[("CREATE", refuse)]).failure("oval fast -d steady", 1);
    assert!(message.contains("`steady` will not race: best"), "{message}");
}
