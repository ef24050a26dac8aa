use super::*;
use race_api::math::Random;
use race_api::tyre::Surface;
use race_api::{Car, Obstacle, Pose, Segment, Side, Track};
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

/// A road 20 m wide, from the length and the curvature of each segment.
fn track(shapes: &[(f64, f64)]) -> Track {
    let (mut pose, mut distance, mut segments) = (Pose::default(), 0.0, Vec::new());
    for &(length, curvature) in shapes {
        let (Pose { x, y, heading }, side) = (pose, Side::road(10.0));
        let plain = Segment { left: side, right: side, friction: 1.0, ..Segment::default() };
        segments.push(Segment {
            x,
            y,
            heading,
            length,
            curvature,
            distance,
            span: length,
            ..plain
        });
        (pose, distance) = (pose.advanced(length, curvature), distance + length);
    }
    Track { length: distance, main_count: segments.len(), segments, ..Track::default() }
}

fn stadium() -> Track {
    let (straight, turn) = ((200.0, 0.0), (PI * 40.0, 1.0 / 40.0));
    track(&[straight, turn, straight, turn])
}

fn car() -> Car {
    Car { length: 6.0, width: 3.0, mass: 1000.0, power: 150e3, gravity: 9.81, ..Car::default() }
}

fn envelope() -> Envelope {
    Envelope::new(&car(), Surface::Hard)
}

#[test]
fn a_ring_is_quickest_round_its_inside_at_the_limit_of_grip() {
    for (surface, friction) in [(Surface::Hard, 1.05), (Surface::Racing, 1.8)] {
        let ring = track(&[(TAU * 80.0, 1.0 / 80.0)]);
        let lines = Lines::plan(&ring, &Envelope::new(&car(), surface), 0.0);
        let limit = TAU * (70.0 / (friction * 9.81_f64)).sqrt();
        let ratio = lines.quickest().lap_time() / limit;
        assert!((1.0..1.003).contains(&ratio), "{surface:?}: {ratio}");
    }
}

/// Its gates are so many that it starts from a coarse line, and that from a coarser one.
#[test]
fn the_smoothest_line_round_a_wide_ring_keeps_to_its_inside() {
    let corridor = Corridor::new(&track(&[(TAU * 600.0, 1.0 / 600.0)]), &[], &envelope(), 0.0);
    assert!(corridor.gates.len() > 1000);
    for (gate, offset) in corridor.gates.iter().zip(corridor.smoothest()) {
        assert!((0.0..1.0).contains(&(gate.span[1] - offset)), "{offset}");
    }
}

#[test]
fn the_quickest_line_beats_the_smoothest_within_the_road_and_the_grip() {
    let corridor = Corridor::new(&stadium(), &[], &envelope(), 0.5);
    let quickest = corridor.quickest(&envelope());
    let smoothest = Line::through(&corridor, &corridor.smoothest(), &envelope());
    assert!(quickest.lap_time() < smoothest.lap_time());
    for point in quickest.points() {
        assert!(point.offset.abs() < 9.5);
        assert!(point.speed * point.speed * point.curvature.abs() < 1.05 * 9.81);
    }
}

#[test]
fn a_line_keeps_clear_of_an_obstacle_on_the_side_that_has_room() {
    let mut track = stadium();
    let block = Obstacle { x: 100.0, y: -5.0, length: 4.0, width: 10.0, ..Obstacle::default() };
    track.obstacles.push(Obstacle { distance: 100.0, offset: -5.0, ..block });
    let lines = Lines::plan(&track, &envelope(), 0.0);
    for lane in 0..Way::LANES {
        for distance in [95.0, 100.0, 105.0] {
            assert!(lines.ways()[0].lane(lane).at_distance(distance).y > car().width / 2.0);
        }
    }
}

#[test]
fn locating_undoes_placing() {
    let lines = Lines::plan(&stadium(), &envelope(), 0.0);
    let (line, mut random) = (lines.quickest(), Random::new(1));
    for _ in 0..200 {
        let (point, left) = (line.at(random.between(-900.0, 900.0)), random.between(-5.0, 5.0));
        let place = line.locate(point.beside(left), point.distance + random.between(-10.0, 10.0));
        assert!(line.ahead(point.along, place.point.along).abs() < 0.05);
        assert!((place.left - left).abs() < 1e-3);
    }
}

#[test]
fn a_plan_is_shared_only_by_those_who_ask_for_the_same() {
    let [first, second, wider] =
        [0.5, 0.5, 1.0].map(|margin| shared(&stadium(), &envelope(), margin));
    assert!(Arc::ptr_eq(&first, &second));
    assert!(wider.quickest().lap_time() > first.quickest().lap_time());
}

#[test]
fn easing_straightens_a_weave_along_the_edge_of_a_wide_road() {
    let (straight, turn) = ((1000.0, 0.0), (PI * 100.0, 1.0 / 100.0));
    let mut track = track(&[straight, turn, straight, turn]);
    for segment in &mut track.segments {
        (segment.left, segment.right) = (Side::road(25.0), Side::road(25.0));
    }
    let waypoints = (0..track.length as u32).map(f64::from).map(|distance| {
        let weave =
            if (200.0..400.0).contains(&distance) { (distance * PI / 50.0).sin() } else { 0.0 };
        let Pose { x, y, .. } = track.pose_at(distance, 21.0 + weave);
        Waypoint { distance, position: [x, y], speed: 20.0 }
    });
    let weaving = Trace { routes: Vec::new(), waypoints: waypoints.collect() };
    let mut habit = Habit::of_trace(&track, &weaving, &envelope());
    let [first, last] = [100.0, 500.0].map(|distance| habit.corridor().gate_at(distance));
    habit.ease(first..last, Taste::PLAIN, 1.0);
    for Waypoint { position: [_, y], .. } in &habit.trace().waypoints[first..last] {
        assert!((y - 21.0).abs() < 0.5, "{y}");
    }
}

fn line_file(track: &Track) -> LineFile {
    let trace = Habit::of_novice(track, &[], &envelope()).trace();
    LineFile {
        track: Subject::track(track),
        car: Subject::car("a \"car\"", &car()),
        surface: 1,
        attempts: 7,
        lines: vec![LearntLine { trace, progress: vec![(0, 30.0), (5, 29.25)] }],
    }
}

#[test]
fn a_line_comes_back_from_its_file_as_quick_as_it_went() {
    let (track, file) = (stadium(), line_file(&stadium()));
    let read: LineFile = file.to_string().replace('\n', "\r\n").parse().unwrap();
    assert_eq!(read.check(&track, &file.car), Ok(()));
    assert_eq!(file.to_string().replace('\n', "\r").parse().as_ref(), Ok(&read));
    assert_eq!((read.attempts, &read.lines[0].progress), (7, &file.lines[0].progress));
    let [before, after] = [file, read].map(|file| {
        Habit::of_trace(&track, &file.lines[0].trace, &envelope()).way(2.0).line().lap_time()
    });
    assert!((before - after).abs() < 1e-3);
}

#[test]
fn a_road_strewn_with_obstacles_gives_few_blocks_and_keeps_its_gap() {
    let (mut track, mut random) = (stadium(), Random::new(1));
    let cone = |_| {
        let [x, y] = [random.between(0.0, 200.0), random.between(2.0, 10.0)];
        Obstacle { x, y, distance: x, length: 0.3, width: 0.3, ..Obstacle::default() }
    };
    track.obstacles = (0..10_000).map(cone).collect();
    let mut blocks = crate::craft::Blocks::new(&track, &car());
    blocks.look(&race_api::Situation { distance: 50.0, ..Default::default() }, 100.0, &[]);
    let blocks = blocks.thread(|_| [-10.0, 10.0], |_| 5.0);
    assert!((17..60).contains(&blocks.len()), "{}", blocks.len());
    assert!(blocks.iter().all(|block| block.gap[0] == -10.0 && block.gap[1] < 0.5));
}
