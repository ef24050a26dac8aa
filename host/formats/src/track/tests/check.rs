use super::native::OVAL;
use super::{rars_table, read, shared};
use crate::track::check::{Kind, check};
use crate::track::{load, stock};
use std::collections::BTreeMap;

fn problems(text: &str) -> Vec<(Kind, usize)> {
    let problems = check(&read("a.toml", text)).problems;
    problems.iter().map(|problem| (problem.kind, problem.line.unwrap())).collect()
}

#[test]
fn a_gap_or_a_step_is_blamed_on_the_last_segment() {
    assert_eq!(problems(OVAL), []);
    for keys in ["straight = 303 }", "straight = 300, height = 2 }"] {
        assert_eq!(problems(&OVAL.replace("straight = 300 }", keys)), [(Kind::Gap, 7)]);
    }
}

/// A bone whose two sides lie 8 m apart, centre to centre.
const BONE: &str = "close = true
pits = { side = \"none\" }
road = { width = 12 }
segments = [
    { straight = 200 },
    { right = 56.6, radius = 40 }, { left = 293.2, radius = 40 }, { right = 56.6, radius = 40 },
    { straight = 200 },
    { right = 56.6, radius = 40 }, { left = 293.2, radius = 40 }, { right = 56.6, radius = 40 },
]";

#[test]
fn roads_that_share_ground_overlap_unless_they_cross_or_one_is_a_bridge() {
    assert!(
        problems(BONE).contains(&(Kind::Overlap, 5))
            || problems(BONE).contains(&(Kind::Overlap, 6))
    );
    assert_eq!(problems(&BONE.replace("width = 12", "width = 7")), []);
    let climb = BONE.replacen("293.2,", "293.2, height = 6,", 1);
    let (first, second) = climb.rsplit_once("293.2,").unwrap();
    assert_eq!(problems(&format!("{first}293.2, height = 0,{second}")), []);
    assert_eq!(check(&stock::find("eight").unwrap().load().unwrap()).crossings, 1);
}

#[test]
fn a_pit_lane_needs_free_ground() {
    let with_pits = |keys: &str| problems(&format!("pits = {{ side = \"left\", {keys} }}\n{OVAL}"));
    assert_eq!(with_pits("entry = -90, boxes = [0, 50], exit = 60"), []);
    for keys in [
        "entry = -90, boxes = [0, 50], exit = 60, offset = 94",
        "entry = 100, boxes = [200, 250], exit = 260, offset = 45",
        "entry = -90, boxes = [0, 1], exit = 60",
    ] {
        assert_eq!(with_pits(keys), [(Kind::Pits, 1)]);
    }
}

#[test]
fn pits_that_the_reader_had_to_replace_are_a_problem() {
    let text = stock::find("oval").unwrap().text.replace("\n60 ", "\n0 ");
    let problems = check(&read("a.trk", &text)).problems;
    assert_eq!((problems[0].kind, problems[0].line), (Kind::Pits, Some(11)));
}

#[test]
fn the_car_must_fit_the_bends_the_road_and_between_obstacles() {
    let hairpins = OVAL.replace("radius = 50", "radius = 5").replace("width = 12", "width = 6");
    assert_eq!(problems(&hairpins), [(Kind::TightBend, 5), (Kind::TightBend, 7)]);
    assert_eq!(problems(&OVAL.replace("width = 12", "width = 3")), [(Kind::Narrow, 4)]);
    let block = |offset| format!("{{ at = 20, offset = {offset}, length = 2, width = 5 }}");
    assert_eq!(problems(&format!("{OVAL}obstacles = [{}]", block(3))), []);
    let gate = format!("{OVAL}obstacles = [{}, {}]", block(3), block(-3));
    assert_eq!(problems(&gate), [(Kind::Narrow, 9); 2]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_known_faults_of_historic_tracks_are_found() {
    let mut table = rars_table();
    for row in table.deserialize() {
        let row: BTreeMap<String, String> = row.unwrap();
        let findings = check(&load(shared("rars/tracks").join(&row["file"])).unwrap());
        let has = |kind| findings.problems.iter().any(|problem| problem.kind == kind);
        assert_eq!(findings.crossings > 0, row["crossings"] != "0", "{row:?}");
        assert_eq!(findings.crossings > 0 || has(Kind::Overlap), row["overlaps"] == "1", "{row:?}");
        assert!(has(Kind::Gap) || !row["oddities"].contains("closes_badly"), "{row:?}");
    }
}
