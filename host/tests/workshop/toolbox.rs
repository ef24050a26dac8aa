//! `race_kit.h`, and the example that is built on it.

use crate::common::Folder;
use crate::{finisher, messages};
use race_api::math::{self, Random};
use serde_json::Value;

const EXAMPLE: &str = include_str!("../../../drivers/examples/toolbox.c");

/// A folder in which `toolbox` is the example, with some C after each call of its basics.
fn with_example(meddling: &str) -> Folder {
    let (folder, call) = (Folder::new(), "race_basics_drive(&basics, now, demand, controls);");
    assert!(EXAMPLE.contains(call));
    folder.write("toolbox.c", EXAMPLE.replace(call, &format!("{call}{meddling}")));
    assert!(!messages(&folder, "drivers build toolbox.c").contains("warning"));
    folder
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn clean_time(folder: &Folder, race: &str) -> f64 {
    let car = finisher(folder, &format!("{race} fast -d toolbox --trust"));
    for fault in ["damage", "off_road_ticks", "contacts", "pit_stops"] {
        assert_eq!(car[fault], 0, "{fault} in {race}");
    }
    number(&car["total_time_s"])
}

#[test]
fn a_c_driver_of_under_60_lines_beats_sharpy_on_stock_and_generated_tracks() {
    assert!(EXAMPLE.lines().count() < 60);
    let folder = with_example("");
    let stock = race_formats::track::stock::ALL.iter().map(|track| track.name());
    for track in stock.chain(["road:11", "street:12", "oval:13"]) {
        for car in ["cinder", "gt"] {
            let race = format!("--car {car} {track} 1 2");
            let sharpy = finisher(&folder, &format!("{race} fast -d sharpy"));
            assert!(clean_time(&folder, &race) < number(&sharpy["total_time_s"]), "{race}");
        }
    }
}

#[test]
fn it_drives_every_kind_of_car_and_passes_the_checks() {
    let folder = with_example("");
    let four_wheels = "--car gt --model four-wheel --rules torcs";
    for options in ["--surface 0", "--surface 2", "--car hatch", "--car formula", four_wheels] {
        clean_time(&folder, &format!("{options} slalom 1 2"));
    }
    let report = folder.output("drivers check toolbox --trust");
    assert!(report.contains(crate::WITHOUT_LIBM) && !report.contains("warn"), "{report}");
}

#[test]
fn it_recovers_from_a_spin_off_the_road() {
    let folder = with_example(
        "if (now->tick == 0) controls->fuel = 0;
        if (now->time > 3 && now->time < 7)
            controls->steer = controls->throttle = controls->alpha = 1, controls->brake = 0;",
    );
    for car in ["cinder", "gt", "hatch"] {
        let result = finisher(&folder, &format!("oval 1 1 fast -d toolbox --car {car}"));
        assert!(number(&result["off_road_ticks"]) > 0.0, "{result}");
        assert!(number(&result["total_time_s"]) < 70.0, "{result}");
    }
}

#[test]
fn it_takes_the_fuel_that_it_needs_and_stops_for_more() {
    let folder = with_example("");
    for car in ["cinder", "gt"] {
        let race =
            |fuel| finisher(&folder, &format!("oval 1 12 fast -d toolbox --car {car} {fuel}"));
        let (free, short) = (race(""), race("--fuel 2"));
        assert_eq!((&free["pit_stops"], &short["pit_stops"]), (&0.into(), &1.into()), "{car}");
        assert!(number(&free["fuel_kg"]).max(number(&short["fuel_kg"])) < 1.0, "{free} {short}");
    }
}

#[test]
fn its_maths_gives_the_bits_of_the_rust_api() {
    let (mut random, mut sum) = (Random::new(1), 0u64);
    for _ in 0..20_000 {
        let [x, y] = [(); 2].map(|()| random.between(-8.0, 8.0));
        let angles = [math::sin(x), math::cos(x), math::sin(1e4 * x), math::atan2(y, x)];
        let powers = [math::atan(x), math::exp(90.0 * x), math::ln(x * x), math::hypot(x, y)];
        for result in [&angles[..], &powers, &[math::wrap_angle(x), math::round(x)]].concat() {
            sum = sum.wrapping_mul(31).wrapping_add(result.to_bits());
        }
    }
    let folder = Folder::new();
    folder.write("maths.c", include_str!("fixtures/maths.c"));
    folder.output("drivers build maths.c");
    let said = folder.failure("oval 1 1 fast -d maths", 1);
    assert!(said.contains(&format!("sum {sum}")), "{said}");
}

/// Builds the example as a language in which any warning is an error.
#[cfg(not(windows))]
fn builds_strictly(source: &str, variable: &str, flags: &str) {
    let folder = Folder::new();
    folder.write(source, EXAMPLE);
    let mut build = folder.command(&format!("drivers build {source}"));
    build.env(variable, format!("{flags} -Wshadow -Wconversion -Wvla -pedantic -Werror"));
    let output = build.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    clean_time(&folder, "oval 1 1");
}

#[test]
#[cfg(not(windows))]
fn it_is_plain_c99() {
    builds_strictly("toolbox.c", "CFLAGS", "-std=c99 -Wextra");
}

#[test]
#[cfg(not(windows))]
#[ignore = "needs a C++ compiler"]
fn it_is_plain_cpp() {
    builds_strictly("toolbox.cpp", "CXXFLAGS", "");
}
