use super::{assert_near, assert_refused, assert_same_road, rars_table, read, shared};
use crate::track::export::{to_toml, to_trk};
use crate::track::{load, stock};
use race_api::units::FOOT;
use std::collections::BTreeMap;
use std::f64::consts::PI;

const SEGMENTS: &str = "0 700\n300 180\n0 700\n300 180\n";

fn oval() -> String {
    format!(
        "4\n900 900\n80\n10 20 0\n1 1\n2 2\n3 3\n4 4\n.5 3\n1\n2500 2900\n100 200\n50\n{SEGMENTS}"
    )
}

#[test]
fn the_right_rail_becomes_the_centre_line() {
    let track = read("a.trk", &oval()).track;
    assert_near(track.length / FOOT, 1400.0 + 520.0 * PI, 1e-9);
    assert_near(track.segments[0].y / FOOT, 60.0, 1e-9);
    assert_near(track.segments[0].distance / FOOT, -350.0, 1e-9);
    assert_eq!(track.pits.map(|pits| (pits.side, pits.entry)), Some((-1.0, 2500.0 * FOOT)));
}

#[test]
fn titles_comments_and_spacing_change_nothing() {
    let plain = oval();
    for text in [
        format!("My oval\nby me\n\n{plain}"),
        format!("24 hours\n{plain}"),
        plain.replace(' ', "\t"),
        plain.replace('\n', " 7 comments\n \n"),
        plain.replace('\n', "// comment\n# and a line of it\n"),
        format!("{plain}0 500\n"),
        plain.trim_end().into(),
    ] {
        assert_eq!(read("a.trk", &text).track.layout(), read("a.trk", &plain).track.layout());
    }
}

#[test]
fn the_short_header_gets_pits_and_columns() {
    let short = read("a.trk", &format!("4\n900 900\n80\n10 20\n1 1\n2 2\n3 3\n.5\n{SEGMENTS}"));
    assert_eq!(short.track.segments, read("a.trk", &oval()).track.segments);
    assert!(short.track.pits.is_some() && short.warnings.is_empty());
    assert_eq!(short.track.layout().grid_columns, 2);
}

#[test]
fn a_wrong_record_is_refused_with_its_line_and_cause() {
    for (good, bad, line, cause) in [
        (".5 3", "0,5 3", 9, "`0,5` has a comma"),
        ("0 700", "0 700,5", 14, "`700,5` has a comma"),
        ("0 700", "0 1/2", 14, "`1/2` is not a number"),
        ("4\n900", "5\n900", 17, "segment 5 of the 5 that line 1 promises"),
        ("4\n900", "100001\n900", 1, "from 1 to 100,000"),
        ("4\n900", "NaN\n900", 1, "not a finite number"),
        ("300 180", "NaN 180", 15, "not a finite number"),
        ("300 180", "79 180", 15, "inner radius is below zero"),
        ("300 180", "300 -180", 15, "above zero"),
        ("300 180", "300 3.14", 17, "all turns are in radians"),
        ("300 180", "300", 15, "only 1 of 2"),
        ("10 20 0", "10 20", 4, "heading"),
    ] {
        assert_refused("a.trk", &oval().replacen(good, bad, 1), line, cause);
    }
}

#[test]
fn senseless_pits_are_replaced_with_a_warning() {
    for (good, bad) in [("100 200", "200 100"), ("\n50\n", "\n0\n"), ("2500 2900", "300 400")] {
        let loaded = read("a.trk", &oval().replace(good, bad));
        assert!(loaded.warnings[0].cause.ends_with("default pits are used"));
        assert_ne!(loaded.track.pits, read("a.trk", &oval()).track.pits);
    }
}

#[test]
fn a_count_that_leaves_the_loop_open_is_warned_of() {
    let loaded = read("a.trk", &oval().replacen('4', "3", 1));
    assert!(loaded.warnings.iter().any(|warning| warning.cause.contains("misses its start")));
}

#[test]
fn an_export_keeps_the_centre_line_and_names_what_it_loses() {
    for (name, lost) in
        [("track", ""), ("fork", "routes"), ("slalom", "obstacles"), ("hills", "banking")]
    {
        let track = stock::find(name).unwrap().load().unwrap().track;
        let (text, losses) = to_trk(&track);
        let again = read("a.trk", &text).track;
        assert_near(again.length, track.length, 1e-6);
        assert_eq!(again.main_count, track.main_count);
        assert!(
            losses.concat().contains(lost) && losses.is_empty() == lost.is_empty(),
            "{losses:?}"
        );
    }
}

#[test]
fn a_gentle_first_turn_is_exported_in_radians() {
    let turns = "{ left = 4, radius = 80 }, { left = 176, radius = 80 }";
    let text = format!("segments = [{{ straight = 200 }}, {turns}, {{ straight = 200 }}, {turns}]");
    let track = read("a.toml", &text).track;
    assert_same_road(&read("a.trk", &to_trk(&track).0).track, &track);
}

#[test]
fn the_placeholder_called_random_is_a_generated_track() {
    assert_eq!(read("RANDOM.TRK", "This file only holds a place.\n").track.name, "road-0");
    assert_eq!(read("random.trk", &oval()).track.main_count, 4);
}

#[test]
#[ignore = "needs ../shared"]
fn historic_tracks_measure_what_they_do_in_rars() {
    let mut table = rars_table();
    let rows: Vec<BTreeMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    assert!(rows.len() >= 44);
    for row in rows {
        let number = |column: &str| row[column].parse::<f64>().unwrap();
        let loaded = load(shared("rars/tracks").join(row["file"].to_uppercase())).unwrap();
        let (track, last) = (&loaded.track, loaded.track.segments.last().unwrap());
        let end = last.pose_at(last.length, -last.right.width[1]);
        assert_eq!(track.main_count as f64, number("segments"));
        assert_eq!(f64::from(track.layout().grid_columns), number("grid_columns"));
        assert_near(track.length / FOOT, number("length"), 1e-3);
        assert_near(end.x / FOOT, number("end_x"), 1e-3);
        assert_near(end.y / FOOT, number("end_y"), 1e-3);
        assert_near(track.closure_gap().1, number("heading_gap"), 1e-7);
        let converted = read("a.toml", &to_toml(track)).track;
        assert_same_road(&read("a.trk", &to_trk(&converted).0).track, track);
        let kept = track.layout().pits.unwrap().entry == number("pit_entry") * FOOT;
        assert_eq!(kept, loaded.warnings.is_empty(), "{row:?}");
        assert!(kept || row["pit_stop_clean"] == "0", "{row:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_file_of_1995_is_the_same_road_as_its_later_form() {
    let [old, new] = ["rars/oval-1995", "rars/tracks/oval2"].map(|it| load(shared(it)).unwrap());
    assert_eq!(old.track.segments, new.track.segments);
}
