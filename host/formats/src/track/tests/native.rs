use super::{assert_closed, assert_near, assert_refused, assert_same_road, read};
use crate::track::close::close;
use crate::track::export::to_toml;
use crate::track::stock;
use race_api::Pose;
use race_sim::track::Piece;
use std::f64::consts::PI;

pub const OVAL: &str = "format = 1
road = { width = 12 }
segments = [
    { straight = 300 },
    { left = 180, radius = 50, name = \"turn\" },
    { straight = 300, name = \"back\" },
    { left = 180, radius = 50, name = \"home\" },
]
";

const DETOUR: &str = "[[routes]]
fork = \"back\"
rejoin = \"home\"
segments = [
    { right = 45, radius = 60, width = 8 },
    { straight = 80 },
    { left = 90, radius = 70, left_barrier = [1, 3], friction = 0.8 },
    { straight = 85, name = \"return\", barrier = false },
    { right = 45, radius = 60 },
]
";

#[test]
fn a_value_is_reached_at_the_end_of_its_segment_and_then_holds() {
    let keys = "straight = 300, width = 20, left_verge = [1, 3], right_barrier = 2, banking = 9 }";
    let track = read("a.toml", &OVAL.replace("straight = 300 }", keys)).track;
    let [first, second] = [track.segments[0], track.segments[1]];
    assert_eq!([first.left.width, second.right.width], [[6.0, 10.0], [10.0, 10.0]]);
    assert_eq!([first.left.verge, second.left.verge], [[1.0, 3.0], [3.0, 3.0]]);
    assert_eq!([first.right.barrier, first.left.barrier], [[8.0, 12.0], [0.0, 0.0]]);
    assert_near(second.banking[0], PI / 20.0, 1e-12);
    assert_near(track.length, 600.0 + 100.0 * PI, 1e-9);
}

#[test]
fn a_spiral_tightens_evenly_and_turns_as_far_as_it_says() {
    let text = "segments = [{ straight = 50 }, { right = 90, radius = [inf, 40] }]";
    let track = read("a.toml", text).track;
    let spiral = &track.segments[1..];
    assert_near(spiral.iter().map(|it| it.length * it.curvature).sum(), -PI / 2.0, 1e-12);
    assert_near(track.length - 50.0, 40.0 * PI, 1e-9);
    assert!(spiral.len() > 4 && spiral.is_sorted_by(|a, b| a.curvature > b.curvature));
}

#[test]
fn closing_shares_a_gap_between_the_segments_that_can_mend_it() {
    let open = OVAL.replace("straight = 300 }", "straight = 310 }");
    assert_near(read("a.toml", &open).track.closure_gap().0, 10.0, 1e-9);
    let closed = read("a.toml", &format!("close = true\n{open}"));
    assert_closed(&closed.track);
    assert_near(closed.track.segments[0].length, 305.0, 0.2);
    assert_near(closed.track.segments[2].length, 305.0, 0.2);
    assert_eq!(closed.warnings, []);
}

#[test]
fn closing_mends_angles_too_and_tells_of_a_large_change() {
    let rough = OVAL.replacen("180", "165", 1).replace("straight = 300 }", "straight = 380 }");
    let closed = read("a.toml", &format!("close = true\n{rough}"));
    assert_closed(&closed.track);
    assert!(closed.warnings[0].cause.contains("15.0 degrees changed this by"));
}

#[test]
fn closing_copes_with_the_rounding_of_many_pieces() {
    let mut pieces = vec![Piece::road(10.0, 2.0 * PI / 1e6, 10.0); 100_000];
    pieces[0].length += 1.0;
    assert!(close(&mut pieces, Pose::default(), Pose::default()).is_some());
}

#[test]
fn closing_leaves_a_closed_track_alone() {
    assert_eq!(
        read("a.toml", &format!("close = true\n{OVAL}")).track.segments,
        read("a.toml", OVAL).track.segments
    );
}

#[test]
fn a_route_is_closed_too_and_may_have_obstacles() {
    let obstacle = "[[obstacles]]\non = \"return\"\nat = 5\nlength = 2\nwidth = 1\nangle = 30";
    let track = read("a.toml", &format!("close = true\n{OVAL}{DETOUR}{obstacle}")).track;
    let last = track.segments[track.segments.len() - 1];
    let [ahead, left] = track.segments[3].start().relative(last.pose_at(last.length, 0.0).point());
    assert_near(ahead.hypot(left), 0.0, 1e-6);
    assert_eq!(
        (track.routes[0].fork, track.routes[0].rejoin, track.obstacles[0].segment),
        (2, 3, 7)
    );
    assert_same_road(&read("b.toml", &to_toml(&track)).track, &track);
}

#[test]
fn pits_are_placed_by_the_author_or_for_them_or_left_out() {
    let pits = |keys: &str| read("a.toml", &format!("pits = {{ {keys} }}\n{OVAL}")).track.pits;
    let given =
        pits("side = \"left\", entry = 10, boxes = [60, 90], exit = 99, speed = 9").unwrap();
    assert_eq!([given.side, given.entry, given.lane_end, given.speed], [1.0, 10.0, 90.0, 9.0]);
    assert_eq!(pits("side = \"left\"").map(|pits| pits.side), Some(1.0));
    assert_eq!(pits("side = \"none\""), None);
}

#[test]
fn a_mistake_is_refused_with_its_line_and_cause() {
    let text = format!("{OVAL}{DETOUR}");
    for (good, bad, line, cause) in [
        ("radius = 50", "raduis = 50", 5, "unknown key `raduis`; did you mean `radius`?"),
        ("road =", "raod =", 2, "did you mean `road`?"),
        ("radius = 50, ", "", 5, "needs a `radius`"),
        ("radius = 50", "radius = 5", 5, "inner radius is below zero"),
        ("radius = 50", "radius = [1, 2, 3]", 5, "two numbers"),
        ("radius = 50", "radius = \"50\"", 5, "expected a number"),
        ("straight = 300 }", "straight = nan }", 4, "above zero"),
        ("straight = 300 }", "straight = 300, left = 5 }", 4, "exactly one of"),
        ("name = \"home\"", "name = \"back\"", 7, "two segments are called `back`"),
        ("fork = \"back\"", "fork = \"bakc\"", 10, "did you mean `back`?"),
        ("rejoin = \"home\"", "rejoin = \"turn\"", 10, "rejoin later"),
        ("straight = 80", "straight = 95", 9, "misses the place where it rejoins"),
        ("format = 1", "format = 2", 1, "reads only format 1"),
        ("format = 1", "pits = { entry = 5 }", 1, "give the pits all of"),
        ("format = 1", "name = \"../x\"", 1, "no slash"),
    ] {
        assert_refused("a.toml", &text.replacen(good, bad, 1), line, cause);
    }
    let hopeless =
        format!("close = true\n{}", OVAL.replace("straight = 300 }", "straight = 9000 }"));
    assert_refused("a.toml", &hopeless, 8, "too much to close");
}

#[test]
fn a_written_track_reads_back_the_same() {
    for stock in stock::ALL {
        let track = stock.load().unwrap().track;
        let again = read("other.toml", &to_toml(&track)).track;
        assert_same_road(&again, &track);
        assert_closed(&again);
        assert_eq!(again.name, track.name);
    }
}

#[test]
fn a_place_at_the_very_end_of_its_stretch_survives_the_rounding_of_a_file() {
    let text = |beyond: f64| {
        format!(
            "finish = {}
            obstacles = [{{ on = 'lane', at = {}, length = 1, width = 1 }}]
            segments = [{{ straight = 100 }}, {{ straight = 50, name = 'a' }}, {{ straight = 9, name = 'b' }}]
            routes = [{{ fork = 'a', rejoin = 'b', segments = [{{ straight = 50, name = 'lane' }}] }}]",
            100.0 + beyond,
            50.0 + beyond
        )
    };
    let track = read("a.toml", &text(1e-9)).track;
    assert_eq!((track.layout().finish, track.layout().obstacles[0].at), (100.0, 50.0));
    assert_refused("a.toml", &text(0.01), 1, "must lie on the first segment");
}

#[test]
fn each_arc_of_a_spiral_counts_towards_the_limit_of_segments() {
    // Each is laid as 36 arcs, so the 2,778th is the first beyond the limit.
    let text = format!("segments = [\n{}]", "{ left = 360, radius = [9, 8] },\n".repeat(2800));
    assert_refused("a.toml", &text, 2779, "over 100,000 segments");
}

#[test]
fn a_list_beyond_its_limit_is_refused_at_the_first_item_too_many() {
    for (key, count, limit) in [("routes", 64, "64 routes"), ("obstacles", 10_000, "10,000 obst")] {
        let text = format!("{key} = [\n{}]", "{},\n".repeat(count + 5));
        assert_refused("a.toml", &text, count + 2, &format!("over {limit}"));
    }
    let half = format!("segments = [{}]", "1,".repeat(50_001));
    assert_refused("a.toml", &format!("{half}\n[[routes]]\n{half}"), 3, "over 100,000 segments");
}
