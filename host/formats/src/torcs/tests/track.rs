use super::{INSTALLATION, assert_near};
use crate::FileError;
use crate::torcs::read_track;
use race_sim::track::{Border, Layout, Piece, StartingGrid, Track};
use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::fs;
use std::path::Path;

const PADDOCK: &str = include_str!("paddock.xml");

fn read(text: &str) -> Result<(Layout, Vec<FileError>), FileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("paddock.xml");
    fs::write(&path, text).unwrap();
    read_track(&path)
}

fn paddock() -> Layout {
    let (layout, warnings) = read(PADDOCK).unwrap();
    assert_eq!(warnings, []);
    layout
}

#[test]
fn a_track_closes_and_the_first_of_a_repeated_value_wins() {
    let track = Track::new(paddock()).unwrap();
    assert_near("length", track.length, 400.0 + 100.0 * PI, 1e-9);
    assert_near("gap", track.closure_gap().0, 0.0, 1e-9);
}

#[test]
fn version_5_is_read_as_version_4_with_a_warning_that_names_what_is_left_out() {
    let version =
        |number| PADDOCK.replace(r#""version" val="4""#, &format!(r#""version" val="{number}""#));
    let main = r#"<section name="Main Track">"#;
    let text = version(5).replace(main, &format!(r#"{main}<attnum name="puddles" val="1"/>"#));
    let (layout, warnings) = read(&text).unwrap();
    assert_eq!(layout.pieces, paddock().pieces);
    assert!(warnings[0].cause.ends_with("such as `puddles`"), "{warnings:?}");
    assert!(read(&version(6)).unwrap_err().cause.contains("only 0 to 5"));
}

#[test]
fn a_grade_holds_until_changed_and_is_eased_by_the_spline() {
    let pieces = paddock().pieces;
    assert_near("quarter", pieces[0].height[1], 4.0 * 5.0 / 32.0, 1e-9);
    assert_near("after the turn", pieces[4].height[1], 4.0 + PI, 1e-9);
    assert_near("banking", pieces[4].banking[1], -10f64.to_radians(), 1e-9);
    assert_eq!((pieces[5].height[1], pieces[5].banking[1]), (0.0, 0.0));
}

#[test]
fn an_even_segment_is_one_piece_but_a_spiral_keeps_its_arcs() {
    let flat = PADDOCK.replace(r#"unit="%" val="2""#, r#"val="0""#);
    let front = read(&flat).unwrap().0.pieces[0];
    assert_eq!((front.length, front.left.barrier), (200.0, [12.0, 16.0]));
    let spiral = r#"<attnum name="end radius" val="100"/><attnum name="profil steps" val="2"/>"#;
    let radius = r#"<attnum name="radius" val="50"/>"#;
    let pieces = read(&flat.replace(radius, &format!("{radius}{spiral}"))).unwrap().0.pieces;
    assert_eq!([pieces[4].curvature, pieces[5].curvature], [0.02, 0.01]);
    assert_near("arc", pieces[5].length, PI / 0.03, 1e-9);
}

#[test]
fn a_surface_holds_until_changed_and_needs_no_installation() {
    let frictions: Vec<f64> = paddock().pieces.iter().map(|piece| piece.friction).collect();
    assert_eq!(frictions, [1.2, 1.2, 1.2, 1.2, 1.2, 0.9, 0.9]);
}

#[test]
fn only_firm_ground_is_a_verge_and_the_first_wall_is_the_barrier() {
    let pieces = paddock().pieces;
    let Piece { left, right, .. } = pieces[0];
    assert_eq!((left.verge, left.verge_friction, left.barrier), ([1.0; 2], 1.4, [12.0, 13.0]));
    assert_eq!((right.verge, right.verge_friction, right.barrier), ([10.0; 2], 0.9, [16.0; 2]));
    assert_eq!((pieces[4].left.verge, pieces[4].left.barrier), ([0.0; 2], [6.0; 2]));
}

#[test]
fn four_wheels_get_each_strip_with_its_own_surface() {
    let kerb = r#"<attstr name="style" val="curb"/><attnum name="height" unit="cm" val="5"/>"#;
    let width = r#"<attnum name="width" val="1"/>"#;
    let torcs =
        read(&PADDOCK.replacen(width, &format!("{width}{kerb}"), 1)).unwrap().0.torcs.unwrap();
    let (front, east) = (torcs.pieces[0].left, torcs.pieces[4].left);
    assert_eq!(
        (front.border, front.border_height, front.side_width),
        (Border::Kerb, 0.05, [5., 6.])
    );
    assert_eq!((east.border, east.border_height, east.banked), (Border::Wall, 0.05, false));
    let surfaces = front.surfaces.map(|index| torcs.surfaces[index]);
    let found = surfaces.map(|it| [it.friction, it.roughness, it.wavelength]);
    assert_eq!(found, [[1.4, 0.005, 0.3], [0.4, 0.05, 0.5], [0.0, 0.03, 4.0]]);
}

#[test]
fn an_even_segment_keeps_torcs_s_pieces_and_their_heights_for_four_wheels() {
    let layout = read(&PADDOCK.replace(r#"unit="%" val="2""#, r#"val="0.0001""#)).unwrap().0;
    let front = layout.torcs.unwrap().pieces[0];
    assert_eq!((layout.pieces[0].length, front.cuts), (200.0, 4));
    assert_near("quarter", 0.02 / 4.0 + front.bows[0].at(0.25), 0.02 * 5.0 / 32.0, 1e-9);
}

#[test]
fn a_track_may_have_its_own_grid() {
    let with = |value: &str| {
        let grid = format!(r#"<section name="Starting Grid">{value}</section></params>"#);
        let (layout, warnings) = read(&PADDOCK.replace("</params>", &grid)).unwrap();
        (layout.torcs.unwrap().grid, warnings.len())
    };
    let own = StartingGrid { rows: Some(3), pole_on_left: Some(false), ..StartingGrid::default() };
    let values = r#"<attnum name="rows" val="3"/><attstr name="pole position side" val="right"/>"#;
    assert_eq!(with(values), (own, 0));
    assert_eq!(with(r#"<attnum name="rows" val="many"/>"#), (StartingGrid::default(), 1));
}

#[test]
fn pits_may_cross_the_line() {
    let pits = paddock().pits.unwrap();
    assert_near("entry", pits.entry, 400.0 + 50.0 * PI, 1e-9);
    assert_near("exit", pits.exit, 200.0 + 50.0 * PI - 60.0, 1e-9);
    assert_near("speed", pits.speed, 20.0, 1e-9);
    assert_eq!([pits.lane_start, pits.lane_end, pits.side, pits.lane_offset], [0., 200., -1., 5.]);
}

#[test]
fn a_fault_gets_its_line_and_cause() {
    for (good, bad, line, cause) in [
        (r#""200""#, r#""200,5""#, 32, "`lg` has `200,5`"),
        (r#""200""#, r#""-3""#, 32, "above zero"),
        (r#""str""#, r#""strr""#, 31, "did you mean `str`"),
        (r#""radius""#, r#""radios""#, 38, "`east` needs a `radius`"),
        (r#"val="50""#, r#"val="5""#, 38, "inner radius"),
        (r#"steps" val="4""#, r#"steps" val="1e9""#, 30, "limit of 100000 pieces"),
        (r#"name="back""#, r#"name="east""#, 45, "already a section `east` on line 38"),
        (r#"val="12"/>"#, r#"val="12">"#, 58, "bad XML"),
        ("</params>", "", 5, "cut short"),
        ("Main Track", "Car", 5, "no TORCS track"),
    ] {
        let error = read(&PADDOCK.replacen(good, bad, 1)).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{bad}: {error}");
    }
}

#[test]
fn what_torcs_passes_over_in_silence_gets_a_warning() {
    for (good, odd, line, cause) in [
        (r#"val="dirt""#, r#"val="mud""#, 49, "`mud` is not defined"),
        (r#"unit="m""#, r#"unit="yards""#, 12, "`yards` is unknown"),
        (r#"val="200""#, r#"val="200.0.0""#, 32, "read as 200.0"),
        (r#"val="west""#, r#"val="north""#, 23, "no segment `north`"),
        (r#""end" val="front""#, r#""end" val="back""#, 23, "the pits are left out"),
    ] {
        let (_, warnings) = read(&PADDOCK.replacen(good, odd, 1)).unwrap();
        let [warning] = &warnings[..] else { panic!("{odd}: {warnings:?}") };
        assert!(warning.line == Some(line) && warning.cause.contains(cause), "{warning}");
    }
}

#[test]
fn no_entity_is_opened_or_expanded() {
    let folder = tempfile::tempdir().unwrap();
    let ice = folder.path().join("ice.xml");
    fs::write(&ice, r#"<section name="asphalt"><attnum name="friction" val="0.1"/></section>"#)
        .unwrap();
    let text = PADDOCK
        .replace("../../../data/tracks/surfaces.xml", ice.to_str().unwrap())
        .replace("]>", r#"<!ENTITY more "&more;&more;">]>"#)
        .replace("&default-surfaces;", "&default-surfaces;&more;");
    let (layout, warnings) = read(&text).unwrap();
    assert_eq!(layout, paddock());
    assert!(warnings[0].cause.contains("`&more;` is left out"));
}

#[test]
fn endless_nesting_is_refused() {
    let text = format!("<params>{}", r#"<section name="a">"#.repeat(10_000));
    assert!(read(&text).unwrap_err().cause.contains("32 deep"));
}

fn extremes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

#[test]
#[ignore = "needs torcs-data"]
fn every_installed_track_is_as_torcs_builds_it() {
    let table =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/reference/torcs/torcs-tracks.csv");
    let rows: Vec<BTreeMap<String, String>> =
        csv::Reader::from_path(table).unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 38);
    for row in rows {
        let (category, name) = (&row["category"], &row["track"]);
        let path = format!("{INSTALLATION}/tracks/{category}/{name}/{name}.xml");
        let (layout, warnings) = read_track(Path::new(&path)).unwrap();
        assert_eq!(warnings.len(), usize::from(name == "corkscrew"), "{warnings:?}");
        assert_eq!(layout.pits.is_some(), row["pit_boxes"] != "0", "{name}");
        compare(&Track::new(layout).unwrap(), &row);
    }
}

fn compare(track: &Track, row: &BTreeMap<String, String>) {
    let pieces = &track.layout().pieces;
    let last = track.segments.last().unwrap();
    let (end, width) = (last.pose_at(last.length, 0.0), 2.0 * last.left.width[0]);
    let [lowest, highest] = extremes(pieces.iter().flat_map(|piece| piece.height));
    let [least_friction, most_friction] = extremes(pieces.iter().map(|piece| piece.friction));
    let [_, banking] = extremes(pieces.iter().flat_map(|piece| piece.banking).map(f64::abs));
    let [_, curvature] = extremes(pieces.iter().map(|piece| piece.curvature.abs()));
    assert!(pieces.len() <= row["pieces"].parse().unwrap());
    for (column, got, tolerance) in [
        ("length_m", track.length, 0.05),
        ("width_m", width, 0.005),
        ("gap_x_m", end.x, 0.05),
        ("gap_y_m", end.y, 0.05),
        ("gap_z_m", last.height[1] - pieces[0].height[0], 0.005),
        ("end_heading_deg", end.heading.to_degrees(), 0.005),
        ("min_radius_m", 1.0 / curvature, 0.01),
        ("height_range_m", highest - lowest, 0.01),
        ("max_banking_deg", banking.to_degrees(), 0.01),
        ("friction_min", least_friction, 0.005),
        ("friction_max", most_friction, 0.005),
    ] {
        let what = format!("{column} of {}", track.name);
        assert_near(&what, got, row[column].parse().unwrap(), tolerance);
    }
}
