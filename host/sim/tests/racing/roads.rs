//! Routes, verges, obstacles and barriers, and how drivers sense them.

use crate::stage::*;
use proptest::prelude::*;
use race_api::Controls;
use race_sim::track::{Layout, ObstacleLayout, RouteLayout};
use race_sim::{Placing, Race};

/// The oval with a longer way that swings out from its back straight.
fn forked() -> Layout {
    let swing = [turn(-100.0, 45.0), turn(100.0, 90.0), turn(-100.0, 45.0)];
    let pieces = [&swing[..], &[straight(STRAIGHT - 200.0 * std::f64::consts::SQRT_2)]].concat();
    Layout {
        routes: vec![RouteLayout { name: "outer".into(), fork: 2, rejoin: 3, pieces }],
        ..oval()
    }
}

fn walled(mut layout: Layout, barrier: f64) -> Layout {
    for piece in
        layout.pieces.iter_mut().chain(layout.routes.iter_mut().flat_map(|route| &mut route.pieces))
    {
        (piece.left.barrier, piece.right.barrier) = ([barrier; 2], [barrier; 2]);
    }
    layout
}

fn with_box(at: f64, offset: f64, length: f64, width: f64) -> Layout {
    Layout {
        obstacles: vec![ObstacleLayout { route: 0, at, offset, length, width, angle: 0.0 }],
        ..oval()
    }
}

#[test]
fn laps_and_order_hold_whichever_route_a_car_takes() {
    for layout in [forked(), walled(forked(), 17.0)] {
        let mut race = race(layout, 2, 3);
        let track = race.spec().track.clone();
        let (outer, mut routes_taken, mut last_progress) =
            (track.segments_of(&track.routes[0]), [0; 2], -99.0);
        while !race.is_over() {
            step(&mut race, |car, now| {
                let aim = now.distance + 15.0;
                let on_outer = outer
                    .iter()
                    .find(|segment| (0.0..segment.span).contains(&(aim - segment.distance)));
                match on_outer.filter(|_| car == 0) {
                    Some(segment) => head_for(
                        now,
                        18.0,
                        segment
                            .pose_at((aim - segment.distance) * segment.length / segment.span, 0.0)
                            .point(),
                    ),
                    None => cruise(now, if car == 0 { 18.0 } else { 17.9 }, 0.0),
                }
            });
            (0..2).for_each(|car| {
                routes_taken[car] |= track.segments[seen(&race, car).segment as usize].route
            });
            assert!(race.state(0).progress > last_progress - 5.0);
            last_progress = race.state(0).progress;
        }
        assert_eq!(routes_taken, [1, 0]);
        let cars = race.outcome().cars;
        assert!(cars.iter().all(|car| car.laps == 3 && car.off_road_ticks == 0), "{cars:?}");
        assert!(cars[0].grid == 2 && cars[0].total_time_s < cars[1].total_time_s);
    }
}

#[test]
fn a_verge_has_its_own_grip_and_is_not_off_the_road() {
    let mut layout = oval();
    (layout.pieces[0].left.verge, layout.pieces[0].left.verge_friction) = ([4.0; 2], 0.5);
    let turning = |offset: f64| {
        let mut race = staged(layout.clone(), &[[10.0, offset, 20.0]]);
        step(&mut race, |_, _| Controls::point_mass(0.1, 20.0));
        (seen(&race, 0).lateral_acceleration, race.outcome().cars[0].off_road_ticks > 0)
    };
    let (road, verge, grass) = (turning(0.0), turning(17.0), turning(20.0));
    assert_eq!((verge.0 / road.0, verge.1, grass.1), (0.5, false, true));
}

#[test]
fn range_finders_measure_to_the_edges() {
    let mut race = staged(oval(), &[[100.0, 5.0, 0.0]]);
    race.fit_range_finders(0);
    let ranges = race.cockpit(0).ranges();
    // Straight on, the ray meets the outer edge of the turn that starts 50 m away.
    let ahead = 50.0 + (95.0_f64.powi(2) - 75.0_f64.powi(2)).sqrt();
    for (ray, wanted) in [(0, 20.0), (6, 40.0), (9, ahead), (12, 20.0), (18, 10.0)] {
        assert!((ranges[ray] - wanted).abs() < 0.05, "ray {ray}: {}", ranges[ray]);
    }
}

#[test]
fn limited_visibility_reveals_that_much_and_no_more() {
    let sight = |distance: f64| {
        let mut gate = with_box(120.0, 3.0, 2.0, 4.0);
        gate.obstacles.push(ObstacleLayout { offset: -8.0, ..gate.obstacles[0] });
        let mut spec = spec(gate, 1, 1);
        spec.rules.visibility = Some(60.0);
        let mut race = Race::new(spec).unwrap();
        race.place(0, Placing { distance, ..Placing::default() });
        race.cockpit(0).clone()
    };
    let (far, near) = (sight(50.0), sight(100.0));
    assert!((far.situation.to_end - 60.0).abs() < 1e-9 && far.situation.ahead[1].curvature == 0.0);
    assert!(far.road().iter().all(|point| point.curvature == 0.0 && point.blocked == [0.0; 2]));
    assert!((near.situation.ahead[1].length - 10.0).abs() < 1e-9);
    assert_eq!(
        near.road().last().map(|point| (point.ahead, point.curvature)),
        Some((60.0, 1.0 / RADIUS))
    );
    assert_eq!((near.road()[16].blocked, near.road()[16].opening), ([-10.0, 5.0], [-6.0, 1.0]));
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn no_speed_takes_a_car_through_an_obstacle(speed in 5.0..400.0, offset in -10.0..10.0, angle in -0.3..0.3) {
        let mut race = race(with_box(60.0, 0.0, 0.05, 200.0), 1, 1);
        race.place(0, Placing { distance: 50.0, offset, angle, speed });
        for _ in 0..60 {
            step(&mut race, |_, _| Controls::point_mass(0.0, speed));
            prop_assert!(seen(&race, 0).x < STRAIGHT / 2.0 + 60.0);
        }
        prop_assert!(seen(&race, 0).contacts > 0);
    }

    #[test]
    fn no_speed_takes_a_car_through_a_barrier(distance in 0.0..LAP, speed in 5.0..400.0, angle in -3.1..3.1) {
        let mut race = race(walled(oval(), 16.0), 1, 1);
        race.place(0, Placing { distance, offset: 0.0, angle, speed });
        for _ in 0..60 {
            step(&mut race, |_, _| Controls::point_mass(0.0, speed));
            prop_assert!(seen(&race, 0).offset.abs() < 16.0);
        }
    }

    #[test]
    fn a_range_ends_on_an_edge_whichever_way_the_car_points(distance in 0.0..LAP, offset in -14.0..14.0, angle in -3.1..3.1) {
        let mut race = race(oval(), 1, 1);
        race.place(0, Placing { distance, offset, angle, speed: 1.0 });
        race.fit_range_finders(0);
        let now = seen(&race, 0);
        for (ray, &range) in race.cockpit(0).ranges().iter().enumerate().filter(|(_, range)| **range < 200.0) {
            let (sin, cos) = (now.heading + (10.0 * ray as f64 - 90.0).to_radians()).sin_cos();
            let (x, y) = (now.x + range * cos, now.y + range * sin);
            let from_centre_line = (x - x.clamp(0.0, STRAIGHT)).hypot(y - RADIUS) - RADIUS;
            prop_assert!((from_centre_line.abs() - WIDTH / 2.0).abs() < 0.03, "ray {ray} is {range}");
        }
    }
}
