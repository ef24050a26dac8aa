//! `race drivers check`.

use crate::common::Folder;
use serde_json::Value;

/// The checks that the fixture fails when it has a fault, with what they say.
fn failures(fault: &str, options: &str) -> Vec<(String, String)> {
    let folder = Folder::new();
    let source = include_str!("fixtures/faulty.c");
    let source = folder.write("faulty.c", format!("#define FAULT \"{fault}\"\n{source}"));
    // `drivers build` would refuse one that does not load.
    folder.compile(&source, "drivers/faulty", &["-O2"]);
    let command = format!("drivers check drivers/faulty.so --json {options}");
    let output = folder.command(&command).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let failed = report["checks"].as_array().unwrap().iter().filter(|it| it["verdict"] == "fail");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let failed: Vec<_> = failed.map(|it| (text(&it["name"]), text(&it["detail"]))).collect();
    assert_eq!(output.status.code(), Some(i32::from(!failed.is_empty())));
    assert_eq!(report["passed"], failed.is_empty());
    failed
}

#[test]
fn a_sound_driver_passes() {
    assert_eq!(failures("none", ""), []);
}

macro_rules! faults {
    ($($(#[$only:meta])? $test:ident: $fault:literal $options:literal => $check:literal $words:literal,)*) => {$(
        #[test]
        $(#[$only])?
        fn $test() {
            let failed = failures($fault, $options);
            assert!(matches!(&failed[..], [(name, detail)] if name == $check && detail.contains($words)), "{failed:?}");
        }
    )*};
}

// The fixtures are our own, so those that need no worker run in the process, which is much faster.
faults! {
    a_newer_abi_fails_loading: "newer" "" => "loading" "needs a newer ABI",
    escape_codes_fail_metadata: "escapes" "--trust" => "metadata" "\\u{1b}",
    nan_fails_controls: "nan" "" => "controls" "in tick 300, `vc` is NaN",
    a_slow_tick_fails_cpu_time: "slow" "--tick-budget 0.00005" => "cpu_time" "of 50 allowed",
    #[cfg(target_os = "linux")]
    a_spent_reserve_fails_cpu_time: "slow" "--tick-budget 0.00001 --reserve-budget 0.01" => "cpu_time" "in tick",
    the_clock_fails_repeatable: "clock" "--trust" => "repeatable" "from tick 0",
    a_shared_global_fails_instances: "global" "" => "instances" "SHARES_LIBRARY",
    a_trusted_shared_global_fails_instances: "global" "--trust" => "instances" "SHARES_LIBRARY",
    #[cfg(target_os = "linux")]
    shared_state_of_the_c_library_fails_instances: "environment" "" => "instances" "its own global variables",
    stepping_by_sizeof_fails_future_structs: "sizeof" "--trust" => "future_structs" "stride",
    minding_the_viewer_fails_watching: "shy" "--trust" => "watching" "from tick 0",
    a_range_that_holds_zero_fails_parameters: "divides" "--trust" => "parameters" "faulty:share=0",
    dividing_by_speed_fails_odd_situations: "standstill" "--trust" => "odd_situations" "standing",
    stopping_fails_laps: "parks" "--trust" => "laps" "stalled",
    blowing_the_engine_fails_runs: "blows" "--trust" => "runs" "blows its engine",
}

#[test]
#[cfg(not(windows))]
fn inexact_functions_of_libm_are_named_in_a_warning() {
    let folder = Folder::new();
    folder.troubled("libm", "CALLS_LIBM");
    let report = folder.json("drivers check libm.so --trust");
    let check =
        report["checks"].as_array().unwrap().iter().find(|it| it["name"] == "libm").unwrap();
    assert_eq!(check["verdict"], "warn");
    assert!(check["detail"].as_str().unwrap().contains("system's exp, pow, sin, whose"), "{check}");
}

#[test]
fn a_failure_of_the_machine_stops_the_checks_and_fails_none() {
    let folder = Folder::with_pacer();
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    for mode in ["", "--trust"] {
        let mut check = folder.command(&format!("drivers check pacer {mode}"));
        let output = check.env(variable, folder.path("missing")).output().unwrap();
        let [report, message] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        assert_eq!(output.status.code(), Some(1));
        assert!(
            message.contains(&format!("set {variable} ")) && !message.contains("fails:"),
            "{message}"
        );
        assert!(!report.contains("FAIL"), "{report}");
    }
}

#[test]
#[ignore = "needs some seconds for each stock driver"]
fn every_stock_driver_passes() {
    let folder = Folder::new();
    let drivers = folder.json("drivers")["drivers"].take();
    std::thread::scope(|scope| {
        for driver in drivers.as_array().unwrap() {
            let command = format!("drivers check {}", driver["argument"].as_str().unwrap());
            let folder = &folder;
            scope.spawn(move || folder.output(&command));
        }
    });
}
