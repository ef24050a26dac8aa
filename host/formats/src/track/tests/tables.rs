//! What a table's columns are taken for, and writing a table.

use super::centre_line::{csv, distance_from, length_of, points_of};
use super::{assert_near, assert_same_road, native, read};
use crate::track::check::check;
use crate::track::generate::random;
use crate::track::{Loaded, Options, export, parse, stock};
use race_api::Pose;
use race_sim::Track;
use std::path::Path;

/// Two straights of 200 m and two half circles of radius 50 m.
pub const STADIUM_LENGTH: f64 = 714.16;

pub fn stadium() -> Track {
    let half = "{ straight = 200 }, { left = 180, radius = 50 },";
    read("a.toml", &format!("segments = [{half}{half}]")).track
}

/// A table of the stadium with 80 rows.
fn table(header: &str, row: impl Fn(Pose) -> String) -> String {
    let track = stadium();
    let pose = |index| track.pose_at(f64::from(index) * track.length / 80.0, 0.0);
    (0..80).fold(header.into(), |text, index| text + &row(pose(index)) + "\n")
}

fn xy(pose: Pose) -> String {
    format!("{:.3},{:.3}", pose.x, pose.y)
}

#[track_caller]
pub fn read_with(name: &str, text: &str, options: &Options) -> Loaded {
    parse(Path::new(name), text, options).unwrap()
}

#[track_caller]
pub fn refusal(name: &str, text: &str, options: &Options) -> String {
    parse(Path::new(name), text, options).map(drop).unwrap_err().to_string()
}

pub fn columns(names: &str) -> Options {
    Options { columns: Some(names.into()), ..Options::default() }
}

pub fn warns(loaded: &Loaded, words: &str) -> bool {
    loaded.warnings.iter().any(|warning| warning.cause.contains(words))
}

#[track_caller]
fn assert_stadium(loaded: &Loaded, [left, right]: [f64; 2]) {
    assert_near(loaded.track.length, STADIUM_LENGTH, 1.5);
    for segment in &loaded.track.segments {
        assert_near(segment.left.width[0], left, 0.01);
        assert_near(segment.right.width[0], right, 0.01);
    }
}

#[test]
fn columns_without_names_get_a_warning_and_can_be_named() {
    for (rest, read_as, names) in
        [("30", "`x,y,width`", "x,y,speed"), ("0.01,8", "`x,y,right,left`", "x,y")]
    {
        let text = table("", |pose| format!("{},{rest}", xy(pose)));
        assert!(warns(&read("a.csv", &text), read_as));
        let named = read_with("lap.txt", &text, &columns(names));
        assert_stadium(&named, [6.0; 2]);
        assert!(!warns(&named, "no names") && warns(&named, "`--width`"));
        let wide = read_with("a.csv", &text, &Options { width: Some(9.0), ..columns(names) });
        assert_stadium(&wide, [4.5; 2]);
        assert_eq!(wide.warnings, []);
        assert!(refusal("a.csv", &text, &columns("x,speed")).contains("must name `x` and `y`"));
    }
}

#[test]
fn half_widths_and_pandas_s_header_are_understood() {
    let halves = table("x,y,half_width\n", |pose| format!("{},7.5", xy(pose)));
    assert_stadium(&read("a.csv", &halves), [7.5; 2]);
    for (header, before, after, half) in [
        ("0,1,2,3\n", "", ",7.5,7.5", 7.5),
        (",0,1,2\n", "7,", ",15.0", 7.5),
        ("0,1\n", "", "", 6.0),
    ] {
        let loaded = read("a.csv", &table(header, |pose| format!("{before}{}{after}", xy(pose))));
        assert_stadium(&loaded, [half; 2]);
        assert!(warns(&loaded, "no names"));
    }
}

#[test]
fn edges_give_the_widths_on_the_sides_where_they_lie() {
    let edges = |pose: Pose, [a, b]: [f64; 2]| {
        format!("{},{}", xy(pose.shifted(0.0, a)), xy(pose.shifted(0.0, b)))
    };
    for (header, sides) in [
        ("center_x,center_y,left_x,left_y,right_x,right_y\n", [6.0, -4.0]),
        ("x,y,outerX,outerY,innerX,innerY\n", [6.0, -4.0]),
        ("", [-4.0, 6.0]),
    ] {
        let text = table(header, |pose| format!("{},{}", xy(pose), edges(pose, sides)));
        assert_stadium(&read("a.csv", &text), [6.0, 4.0]);
    }
    let text = table("x_left,y_left,x_right,y_right\n", |pose| edges(pose, [5.0, -5.0]));
    assert_stadium(&read("a.csv", &text), [5.0; 2]);
}

#[test]
fn heights_beside_x_and_y_are_read_only_on_request() {
    let text = table("x,y,z\n", |pose| format!("{},{:.2}", xy(pose), pose.y / 10.0));
    let top =
        |loaded: &Loaded| loaded.track.segments.iter().map(|it| it.height[0]).fold(0.0, f64::max);
    let flat = read("a.csv", &text);
    assert!(top(&flat) == 0.0 && warns(&flat, "`--columns x,y,z`"));
    assert_near(top(&read_with("a.csv", &text, &columns("x,y,z"))), 10.0, 0.3);
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let cone = |colour, pose: Pose, left| format!("{colour},{}", xy(pose.shifted(0.0, left)));
    let cones =
        table("", |pose| format!("{}\n{}", cone("blue", pose, 2.0), cone("yellow", pose, -2.0)));
    for (name, text, words) in [
        ("a.csv", format!("tag,x,y\n{cones}"), "cones"),
        ("a.csv", cones, "cones"),
        ("a.npy", String::new(), "numpy.savetxt"),
        ("piped", "“NUMPY\x01".into(), "NumPy"),
        ("a.trx", String::new(), ".trk file"),
        ("a.xml", "<?xml version=\"1.0\"?>\n<track></track>".into(), ".trx"),
        ("a.kml", "<kml/>".into(), "KML"),
    ] {
        assert!(refusal(name, &text, &Options::default()).contains(words), "{name}");
    }
}

#[test]
fn an_option_that_means_nothing_to_a_track_gets_a_warning() {
    let options = Options { width: Some(9.0), part: Some("1".into()), ..columns("x,y") };
    for loaded in [
        read_with("a.toml", native::OVAL, &options),
        crate::track::load_with("oval:1", &options).unwrap(),
    ] {
        assert!(["`--width`", "`--columns`", "`--part`"].iter().all(|it| warns(&loaded, it)));
    }
}

#[test]
fn an_exported_centre_line_gives_the_road_back() {
    let original = stock::find("hills").unwrap().load().unwrap().track;
    let (text, losses) = export::to_csv(&original);
    assert!(losses.contains(&"the heights".into()) && losses.contains(&"the pits".into()));
    let copy = read("a.csv", &text);
    assert_eq!((&copy.warnings, check(&copy).problems), (&vec![], vec![]));
    assert_near(copy.track.length / original.length, 1.0, 0.002);
    assert!(points_of(&original, 7.0).iter().all(|it| distance_from(&copy.track, *it) < 0.3));
    let [start, finish] = [copy.track.segments[0].start(), original.pose_at(0.0, 0.0)];
    assert!((start.x - finish.x).hypot(start.y - finish.y) < 0.001);
}

/// The lengths and counts are those of the first release.
#[test]
fn a_table_that_imported_rightly_keeps_its_road() {
    let cases = [
        (points_of(&stadium(), 9.0), 713.9004362296682, 7),
        (points_of(&random(4), 5.0), 3948.1116305997784, 38),
        (
            points_of(&stock::find("eight").unwrap().load().unwrap().track, 10.0),
            2057.990831379272,
            13,
        ),
    ];
    for (points, length, count) in cases {
        let track = read("a.csv", &csv(&points)).track;
        assert_near(track.length, length, 1e-9);
        assert_eq!(track.main_count, count);
    }
}

#[test]
fn a_sparse_hairpin_keeps_its_radius() {
    let half = "{ straight = 300 }, { left = 180, radius = 15 },";
    let original = read("a.toml", &format!("segments = [{half}{half}]")).track;
    let mut points = vec![[150.0, 0.0]];
    for bend in [&original.segments[1], &original.segments[3]] {
        points
            .extend((0..=4).map(|it| bend.pose_at(f64::from(it) * bend.length / 4.0, 0.0).point()));
    }
    let loaded = read("a.csv", &csv(&points));
    let tightest = loaded.track.segments.iter().map(|it| it.curvature.abs()).fold(0.0, f64::max);
    assert_near(1.0 / tightest, 15.0, 1.5);
    assert!(points_of(&original, 5.0).iter().all(|it| distance_from(&loaded.track, *it) < 1.0));
    assert!(warns(&loaded, "strays furthest"));
}

#[test]
fn the_corners_of_a_sketch_are_rounded_for_a_car() {
    let points = [[0.0, 0.0], [200.0, 0.0], [200.0, 150.0], [0.0, 150.0]];
    let loaded = read("a.csv", &csv(&points));
    assert_eq!(check(&loaded).problems, []);
    assert_near(loaded.track.length / length_of(&points), 1.0, 0.02);
    assert!(points.iter().all(|it| distance_from(&loaded.track, *it) < 4.0));
}

#[test]
fn the_same_names_in_a_header_and_in_the_option_give_the_same_road() {
    let row = |pose: Pose| format!("{:.3},3,{:.3},4", pose.y, pose.x);
    let named = read_with("a.csv", &table("a,b,c,d\n", row), &columns("y, left, x, right"));
    assert_same_road(&named.track, &read("a.csv", &table("y,left,x,right\n", row)).track);
    assert_stadium(&named, [3.0, 4.0]);
}
