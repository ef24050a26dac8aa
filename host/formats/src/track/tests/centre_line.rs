use super::{assert_closed, assert_near, assert_refused, assert_same_road, native, read, shared};
use crate::track::check::check;
use crate::track::generate::random;
use crate::track::{Options, load, parse};
use race_api::math::Random;
use race_sim::Track;
use std::path::Path;

const HEADER: &str = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n";

pub fn points_of(track: &Track, spacing: f64) -> Vec<[f64; 2]> {
    let count = (track.length / spacing).round();
    (0..count as usize)
        .map(|it| track.pose_at(it as f64 * track.length / count, 0.0).point())
        .collect()
}

pub fn csv(points: &[[f64; 2]]) -> String {
    points.iter().fold(HEADER.into(), |text, [x, y]| text + &format!("{x:.4},{y:.4},5.5,6.5\n"))
}

pub fn stadium() -> String {
    csv(&points_of(&read("a.toml", native::OVAL).track, 5.0))
}

pub fn distance_from(track: &Track, point: [f64; 2]) -> f64 {
    let from_segment = |segment: &race_api::Segment| {
        let along = segment.project(point, segment.length / 2.0)[0].clamp(0.0, segment.length);
        let [ahead, left] = segment.pose_at(along, 0.0).relative(point);
        ahead.hypot(left)
    };
    track.segments.iter().map(from_segment).fold(f64::MAX, f64::min)
}

#[track_caller]
fn assert_holds(track: &Track, points: &[[f64; 2]]) {
    assert_closed(track);
    let worst = points.iter().map(|point| distance_from(track, *point)).fold(0.0, f64::max);
    assert!(worst <= 0.3, "{} strays by {worst} m", track.name);
}

pub fn length_of(points: &[[f64; 2]]) -> f64 {
    let steps = points.iter().zip(points.iter().cycle().skip(1));
    steps.map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).sum()
}

#[test]
fn a_fit_holds_the_line_with_little_more_than_the_arcs_that_drew_it() {
    for (seed, spacing) in [(1, 5.0), (2, 0.5), (3, 2.0)] {
        let original = random(seed);
        let points = points_of(&original, spacing);
        let track = read("a.csv", &csv(&points)).track;
        assert_holds(&track, &points);
        assert_near(track.length / original.length, 1.0, 0.002);
        assert!(track.main_count <= original.main_count * 5 / 4 + 3, "{}", track.main_count);
        assert_eq!(
            [track.segments[1].right.width, track.segments[1].left.width],
            [[5.5; 2], [6.5; 2]]
        );
    }
}

#[test]
fn slight_noise_is_held_too() {
    let (oval, mut random_numbers) = (read("a.toml", native::OVAL).track, Random::new(3));
    let mut shaken = |spacing, by: f64| -> Vec<_> {
        points_of(&oval, spacing)
            .iter()
            .map(|point| point.map(|it| it + random_numbers.between(-by, by)))
            .collect()
    };
    for points in [shaken(5.0, 0.2), shaken(1.0, 0.2)] {
        assert_holds(&read("a.csv", &csv(&points)).track, &points);
    }
}

#[test]
fn every_way_of_saving_the_table_gives_the_same_track() {
    let plain = stadium();
    let rows = plain.strip_prefix(HEADER).unwrap();
    let reversed = |row: &str| row.rsplit(',').collect::<Vec<_>>().join(",") + "\n";
    let quoted = |row: &str| format!("\"{}\"\n", row.replace(',', "\",\"").replace('.', ","));
    for text in [
        rows.into(),
        format!("{HEADER}m,m,m,m\n# a comment\n{rows}"),
        format!("My circuit, 2024\n\n{plain}"),
        format!("{plain}{}\n", rows.lines().next().unwrap()),
        plain.replace('\n', "\n,,,\n\n"),
        plain.replace(',', ";").replace('.', ","),
        plain.replace(',', "\t"),
        plain.replace(',', ", "),
        rows.replace(',', "  "),
        rows.lines().map(quoted).collect(),
        format!(
            "Left Width (m),W_TR_RIGHT_M,Y,X\n{}",
            String::from_iter(rows.lines().map(reversed))
        ),
    ] {
        assert_same_road(&read("a.csv", &text).track, &read("a.csv", &plain).track);
    }
}

#[test]
fn the_scale_applies_to_the_widths_too() {
    let options = Options { scale: 2.0, ..Options::default() };
    let track = parse(Path::new("a.csv"), &stadium(), &options).unwrap().track;
    assert_near(track.length / read("a.csv", &stadium()).track.length, 2.0, 0.004);
    assert_eq!(track.segments[0].left.width, [13.0; 2]);
    let in_feet = read("a.csv", &stadium().replace("_m", "_ft"));
    assert!(in_feet.warnings[0].cause.contains("--scale"));
}

#[test]
fn a_wrong_table_is_refused_with_its_line_and_cause() {
    let plain = stadium();
    let with_row = |row: &str| {
        let mut lines: Vec<_> = plain.lines().collect();
        lines[9] = row;
        lines.join("\n")
    };
    let open: Vec<_> = plain.lines().take(150).collect();
    assert_refused("a.csv", &open.join("\n"), 150, "the line is open");
    assert_refused("a.csv", &with_row("190,nan,5,5"), 10, "`nan` in column 2 is not a number");
    assert_refused("a.csv", &with_row("190,0,5"), 10, "column 4 is empty");
    assert_refused("a.csv", &with_row("#N/A,0,5,5"), 10, "column 1 is not a number");
    assert_refused("a.csv", &with_row("190,0,-5,5"), 10, "is no width");
    assert_refused("a.csv", &with_row("190,5,0,0,5,5,6,5"), 10, "decimal commas");
    assert_refused("a.csv", &with_row("190,900,5,5"), 10, "doubles back");
    assert_refused("a.csv", &plain.replace("x_m,y_m", "u,v"), 1, "no columns are x and y");
}

#[test]
fn the_inside_of_a_bend_that_is_tighter_than_the_road_is_narrowed() {
    let loaded = read("a.csv", &stadium().replace("6.5\n", "60\n"));
    assert!(loaded.warnings[0].cause.contains("narrowed from 60.0 m"));
    let widest = |it: &race_api::Segment| it.left.width[0].max(it.left.width[1]);
    assert!(loaded.track.segments.iter().all(|it| widest(it) * it.curvature < 1.0));
    assert_eq!(loaded.track.segments[0].left.width[0], 60.0);
}

#[test]
#[ignore = "needs ../shared"]
fn real_circuits_are_held_with_their_length_and_widths() {
    // The lengths and counts are those of the first release.
    for (name, length, count) in [
        ("IMS", 4022.229839262239, 28),
        ("Monza", 5789.265687634876, 68),
        ("Norisring", 2295.0695755791594, 46),
        ("Shanghai", 5444.63960769083, 107),
        ("Spa", 6998.902421070575, 97),
        ("Suzuka", 5801.875802244717, 99),
    ] {
        let path = shared(&format!("circuits/{name}.csv"));
        let rows: Vec<[f64; 4]> =
            csv::Reader::from_path(&path).unwrap().deserialize().map(Result::unwrap).collect();
        let points: Vec<_> = rows.iter().map(|row| [row[0], row[1]]).collect();
        let loaded = load(&path).unwrap();
        let track = &loaded.track;
        assert_holds(track, &points);
        assert_near(track.length / length_of(&points), 1.0, 0.002);
        assert_eq!((track.length, track.main_count), (length, count), "{name}");
        let area = |it: &race_api::Segment| it.length * (it.left.width[0] + it.left.width[1]) / 2.0;
        let mean_left = rows.iter().map(|row| row[3]).sum::<f64>() / rows.len() as f64;
        assert_near(track.segments.iter().map(area).sum::<f64>() / track.length, mean_left, 0.15);
        assert_eq!(check(&loaded).problems, []);
    }
}
