//! GeoJSON, GPX and tables of longitude and latitude.

use super::centre_line::{csv, distance_from, points_of};
use super::tables::{STADIUM_LENGTH, columns, read_with, refusal, stadium, warns};
use super::{assert_closed, assert_near, assert_same_road, read};
use crate::track::check::check;
use crate::track::{Loaded, Options};
use race_api::math::Random;

/// The metres in a degree of longitude and of latitude at 50 degrees north, on WGS 84.
const DEGREE: [f64; 2] = [71_695.8, 111_229.1];

fn in_degrees(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    points.iter().map(|[x, y]| [10.0 + x / DEGREE[0], 50.0 + y / DEGREE[1]]).collect()
}

fn lap() -> Vec<[f64; 2]> {
    in_degrees(&points_of(&stadium(), 9.0))
}

fn rows(points: &[[f64; 2]], row: impl Fn(f64, f64) -> String) -> String {
    points.iter().map(|&[lon, lat]| row(lon, lat) + "\n").collect()
}

fn feature(name: &str, points: &[[f64; 2]]) -> String {
    let geometry = format!(r#"{{"type": "LineString", "coordinates": {points:?}}}"#);
    format!(r#"{{"type": "Feature", "properties": {{"name": "{name}"}}, "geometry": {geometry}}}"#)
}

fn collection(features: &[String]) -> String {
    format!(r#"{{"type": "FeatureCollection", "features": [{}]}}"#, features.join(","))
}

fn gpx(points: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<gpx version=\"1.1\"><trk><trkseg>\n{points}</trkseg></trk></gpx>"
    )
}

#[track_caller]
fn assert_stadium(loaded: &Loaded, tolerance: f64) {
    assert_closed(&loaded.track);
    assert_near(loaded.track.length, STADIUM_LENGTH, tolerance);
    assert_eq!(check(loaded).problems, []);
}

#[test]
fn every_format_and_way_of_saving_gives_the_same_road() {
    let (lap, plain) = (lap(), read("a.geojson", &feature("", &lap())));
    assert_stadium(&plain, 1.0);
    let logged = |lon, lat| {
        format!("<trkpt lon='{lon}' lat='{lat}'><time>noon</time><course>3</course><a:b/></trkpt>")
    };
    let points = rows(&lap, |lon, lat| format!("<trkpt lat=\"{lat}\" lon=\"{lon}\"/>"));
    let sensors = rows(&lap, |lon, lat| format!("0.1,0.2,{lat},{lon},3\n0.1,0.2,,,3"));
    for (name, text) in [
        ("a.json", collection(&[feature("a", &lap)])),
        ("a.geojson", format!(r#"{{"type": "Polygon", "coordinates": [{lap:?}]}}"#)),
        ("a.geojson", format!(r#"{{"type": "MultiPoint", "coordinates": {lap:?}}}"#)),
        ("a.gpx", gpx(&points)),
        ("a.xml", gpx(&rows(&lap, logged)).replace("\"1.0\"", "\"1.0\" encoding=\"UTF-16\"")),
        ("a.gpx", gpx(&points.replacen('\n', "</trkseg><trkseg>", 5))),
        (
            "a.gpx",
            format!(
                "<gpx><rte><name>A &amp; B</name>{}</rte></gpx>",
                points.replace("trkpt", "rtept")
            ),
        ),
        ("a.txt", format!("lon,lat\n0,0\n{}", rows(&lap, |lon, lat| format!("{lon},{lat}")))),
        (
            "a.csv",
            format!("x_acc,y_acc,Latitude (deg),GPS Longitude,lat_acc\nG,G,deg,deg,G\n{sensors}"),
        ),
    ] {
        assert_same_road(&read(name, &text).track, &plain.track);
    }
}

#[test]
fn a_circuit_keeps_its_length_across_the_date_line_and_in_the_south() {
    let moved = |[lon, lat]: [f64; 2]| [(lon + 349.998) % 360.0 - 180.0, -lat];
    assert_stadium(
        &read("a.geojson", &feature("", &Vec::from_iter(lap().into_iter().map(moved)))),
        1.0,
    );
}

#[test]
fn degrees_that_are_called_x_and_y_are_refused_until_they_are_named() {
    let text = format!("x,y\n{}", rows(&lap(), |lon, lat| format!("{lon},{lat}")));
    assert!(refusal("a.csv", &text, &Options::default()).contains("`--columns lon,lat`"));
    assert_stadium(&read_with("a.csv", &text, &columns("lon,lat")), 1.0);
    assert!(warns(
        &read_with("a.csv", &text, &Options { scale: 1e5, ..Options::default() }),
        "distorts"
    ));
}

#[test]
fn heights_are_kept_without_their_noise() {
    let dice = std::cell::RefCell::new(Random::new(1));
    let point = |lon, lat: f64| {
        let height = 400.0 + (lat - 50.0) * DEGREE[1] / 10.0 + dice.borrow_mut().between(-2.0, 2.0);
        format!("<trkpt lat=\"{lat}\" lon=\"{lon}\"><ele> {height} </ele></trkpt>")
    };
    let loaded = read("a.gpx", &gpx(&rows(&lap(), point)));
    assert_stadium(&loaded, 1.0);
    let segments = loaded.track.segments.iter();
    assert_near(segments.clone().map(|it| it.height[0]).fold(0.0, f64::max), 10.0, 2.5);
    assert!(segments.clone().all(|it| (it.height[1] - it.height[0]).abs() < 0.11 * it.length));
}

#[test]
fn a_trace_gives_one_lap_however_it_starts_and_ends() {
    let (track, mut dice) = (stadium(), Random::new(2));
    for (laps, has_paddock) in [(1.03, false), (1.2, true), (2.0, false), (3.4, true)] {
        // Each lap runs a little further out than the one before.
        let along = (0..(laps * track.length / 10.0) as u32).map(|it| 10.0 * f64::from(it));
        let mut points: Vec<_> =
            along.map(|it| track.pose_at(it, 0.5 - it / 1500.0).point()).collect();
        if has_paddock {
            let [x, y] = points[0];
            points.splice(
                ..0,
                (1..12).rev().map(|it| [x - 8.0 * f64::from(it), y - 6.0 * f64::from(it)]),
            );
        }
        points.iter_mut().for_each(|point| *point = point.map(|it| it + dice.between(-1.0, 1.0)));
        let loaded = read("a.geojson", &feature("", &in_degrees(&points)));
        assert_stadium(&loaded, 7.0);
        assert_eq!(warns(&loaded, "whole lap"), laps > 1.1, "{laps}");
    }
    let half = feature("", &lap()[..40]);
    assert!(
        refusal("a.geojson", &half, &Options::default()).contains("point 40: the line is open")
    );
}

#[test]
fn a_false_reading_does_not_bend_the_road() {
    let (original, mut dice) = (stadium(), Random::new(3));
    let shaken = |point: [f64; 2]| point.map(|it| it + dice.between(-2.0, 2.0));
    let mut points: Vec<_> = points_of(&original, 12.0).into_iter().map(shaken).collect();
    points[3][1] += 25.0;
    points[30][1] += 300.0;
    let loaded = read("a.csv", &csv(&points));
    assert_stadium(&loaded, 7.0);
    assert!(warns(&loaded, "scatter") && warns(&loaded, "left out"));
    assert!(points_of(&original, 5.0).iter().all(|it| distance_from(&loaded.track, *it) < 2.5));
}

#[test]
fn of_several_lines_the_circuit_is_taken_or_the_choice_is_explained() {
    let lap = lap();
    let pits = feature("Pit lane", &in_degrees(&[[0.0, -20.0], [150.0, -20.0]]));
    let with_pits = read("a.geojson", &collection(&[pits, feature("Lap", &lap)]));
    assert_stadium(&with_pits, 1.0);
    assert!(warns(&with_pits, "2 `Lap`"));
    let backwards = Vec::from_iter(lap[20..=50].iter().rev().copied());
    let pieces = [&lap[..=20], &lap[50..], &backwards].map(|piece| feature("", piece));
    assert_stadium(&read("a.geojson", &collection(&pieces)), 1.0);

    let double = Vec::from_iter(points_of(&stadium(), 9.0).iter().map(|it| it.map(|it| 2.0 * it)));
    let two = collection(&[feature("Grand Prix", &in_degrees(&double)), feature("Club", &lap)]);
    assert!(
        refusal("a.geojson", &two, &Options::default()).contains("`--part NAME`: 1 `Grand Prix`")
    );
    let part = |name: &str| Options { part: Some(name.into()), ..Options::default() };
    assert_stadium(&read_with("a.geojson", &two, &part("club")), 1.0);
    assert_stadium(&read_with("a.geojson", &two, &part("2")), 1.0);
    assert!(refusal("a.geojson", &two, &part("3")).contains("names no single line"));
}

#[test]
fn the_road_is_narrowed_where_two_parts_share_a_street() {
    let end = "{ straight = 200 }, { right = 45, radius = 40 }, { left = 270, radius = 23.64 }, \
               { right = 45, radius = 40 },";
    let dumbbell = read("a.toml", &format!("segments = [{end}{end}]")).track;
    let loaded = read("a.geojson", &feature("", &in_degrees(&points_of(&dumbbell, 8.0))));
    assert!(warns(&loaded, "narrowed where it would overlap"));
    assert_eq!(check(&loaded).problems, []);
    assert!(loaded.track.segments.iter().any(|it| it.left.width[0] == 6.0));
}

#[test]
fn a_wrong_map_is_refused_with_its_cause() {
    let whole = gpx(&rows(&lap(), |lon, lat| format!("<trkpt lat=\"{lat}\" lon=\"{lon}\"/>")));
    for (name, text, words) in [
        (
            "a.geojson",
            "{\n\"type\": \"Topology\"}".into(),
            "a.geojson:2: this is not valid GeoJSON",
        ),
        ("a.geojson", collection(&[]), "no line"),
        ("a.geojson", feature("", &[[5e5, 5e6], [5e5, 6e6]]), "EPSG:4326"),
        ("a.geojson", feature("", &[[10.0, 50.0], [10.1, 50.0], [50.0, 10.0]]), "point 3: this is"),
        ("a.geojson", feature("", &vec![[1.0, 1.0]; 200_001]), "200,000 points"),
        ("a.gpx", whole[..whole.len() / 2].into(), "cut short"),
        ("a.gpx", gpx("<trkpt lat=\"50,1\" lon=\"10\"/>"), "a.gpx:3: this is not valid GPX"),
        ("a.gpx", "<html></html>".into(), "no GPX file"),
    ] {
        let message = refusal(name, &text, &Options::default());
        assert!(message.contains(words), "{message}");
    }
}
