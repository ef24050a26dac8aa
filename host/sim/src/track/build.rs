//! Checking a layout and placing its pieces in the world.

use super::{
    Layout, MAX_LENGTH, MAX_OBSTACLES, MAX_ROUTES, MAX_SEGMENTS, ObstacleLayout, Part, Piece,
    TrackError,
};
use race_api::math::{hypot, wrap_angle};
use race_api::{Obstacle, Pits, Pose, Route, Segment, Side};
use std::f64::consts::TAU;

/// The shortest lap, m.
const MIN_LENGTH: f64 = 30.0;
/// The furthest that anything may be from the centre line, m.
const MAX_WIDTH: f64 = 1000.0;

pub(super) fn build(layout: &Layout) -> Result<race_api::Track, TrackError> {
    check_counts(layout)?;
    let Pose { x, y, heading } = layout.start;
    Part::Start.require(
        x.abs() <= MAX_LENGTH && y.abs() <= MAX_LENGTH && heading.abs() <= 1e4,
        || {
            "the start must be within 100,000 km of the origin, and its heading within 10,000 rad"
                .into()
        },
    )?;
    let mut segments = place(&layout.pieces, 0, layout.start, -layout.finish)?;
    let main_count = segments.len();
    Part::Finish.require((0.0..=segments[0].length).contains(&layout.finish), || {
        "the finish line must lie on the first segment".into()
    })?;
    Part::Finish
        .require(layout.grid_columns >= 1, || "the grid needs at least one column".into())?;
    let length: f64 = segments.iter().map(|segment| segment.length).sum();
    Part::Whole.require((MIN_LENGTH..=MAX_LENGTH).contains(&length), || {
        format!("a lap is {length:.1} m long, and must be from {MIN_LENGTH} m to 100,000 km")
    })?;
    link(&mut segments, 0, main_count - 1, 0);

    let pits = layout.pits.map(|pits| place_pits(pits, length)).transpose()?;
    let name = layout.name.clone();
    let mut track =
        race_api::Track { name, length, main_count, segments, pits, ..Default::default() };
    for index in 0..layout.routes.len() {
        add_route(&mut track, layout, index)?;
    }
    for (index, obstacle) in layout.obstacles.iter().enumerate() {
        track.obstacles.push(place_obstacle(&track, obstacle, Part::Obstacle(index))?);
    }
    Ok(track)
}

fn check_counts(layout: &Layout) -> Result<(), TrackError> {
    let pieces =
        layout.pieces.len() + layout.routes.iter().map(|route| route.pieces.len()).sum::<usize>();
    Part::Whole.require(!layout.pieces.is_empty(), || "the track has no segments".into())?;
    for (count, limit, what) in [
        (pieces, MAX_SEGMENTS, "segments"),
        (layout.routes.len(), MAX_ROUTES, "routes"),
        (layout.obstacles.len(), MAX_OBSTACLES, "obstacles"),
    ] {
        Part::Whole.require(count <= limit, || {
            format!("the track has {count} {what}; the limit is {limit}")
        })?;
    }
    Ok(())
}

/// Lays pieces end to end from `pose`, with lap distances from `distance` on.
fn place(
    pieces: &[Piece],
    route: usize,
    mut pose: Pose,
    mut distance: f64,
) -> Result<Vec<Segment>, TrackError> {
    let mut segments = Vec::with_capacity(pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        check_piece(piece, Part::Piece { route, index })?;
        segments.push(Segment {
            x: pose.x,
            y: pose.y,
            heading: pose.heading,
            length: piece.length,
            curvature: piece.curvature,
            distance,
            span: piece.length,
            left: piece.left,
            right: piece.right,
            friction: piece.friction,
            rolling_resistance: piece.rolling_resistance,
            height: piece.height,
            banking: piece.banking,
            route: route as u32,
            ..Segment::default()
        });
        pose = pose.advanced(piece.length, piece.curvature);
        distance += piece.length;
    }
    Ok(segments)
}

/// Chains segments that will stand from index `first` on between those of `before` and `after`.
fn link(segments: &mut [Segment], first: usize, before: usize, after: usize) {
    let last = first + segments.len() - 1;
    for (index, segment) in (first..).zip(segments) {
        segment.previous = if index == first { before } else { index - 1 } as u32;
        segment.next = if index == last { after } else { index + 1 } as u32;
    }
}

fn check_piece(piece: &Piece, part: Part) -> Result<(), TrackError> {
    let rule = |holds: bool, cause: &str| part.require(holds, || cause.into());
    let both =
        |pair: [f64; 2], low: f64, high: f64| pair.iter().all(|value| (low..=high).contains(value));
    rule(
        (1e-6..=MAX_LENGTH).contains(&piece.length),
        "the length must be above zero, and at most 100,000 km",
    )?;
    let turn = (piece.length * piece.curvature).abs();
    rule(turn <= TAU + 1e-3, "a turn may be a full circle at most; split it in two")?;
    rule(
        turn == 0.0 || piece.curvature.abs() > 1e-100,
        "the radius is too great; make this a straight",
    )?;
    for Side { width, verge, verge_friction, barrier } in [piece.left, piece.right] {
        rule(
            both(width, 0.01, MAX_WIDTH),
            "the road must reach from 0.01 to 1,000 m to each side of the centre line",
        )?;
        rule(both(verge, 0.0, MAX_WIDTH), "a verge must be from 0 to 1,000 m wide")?;
        rule(
            (0.01..=10.0).contains(&verge_friction),
            "a verge's friction must be from 0.01 to 10",
        )?;
        let beside =
            (0..2).all(|end| (width[end] - 1e-9..=3.0 * MAX_WIDTH).contains(&barrier[end]));
        rule(
            barrier == [0.0; 2] || beside,
            "a barrier must stand beside the road, within 3,000 m",
        )?;
    }
    let inside = if piece.curvature > 0.0 { piece.left.width } else { piece.right.width };
    rule(
        inside[0].max(inside[1]) * piece.curvature.abs() <= 1.0 + 1e-9,
        "the inner radius is below zero: make the turn wider or the road narrower",
    )?;
    rule((0.01..=10.0).contains(&piece.friction), "friction must be from 0.01 to 10")?;
    rule(
        (0.0..=1.0).contains(&piece.rolling_resistance),
        "rolling resistance must be from 0 to 1",
    )?;
    rule(both(piece.height, -1e5, 1e5), "a height must be within 100 km of zero")?;
    rule(both(piece.banking, -1.4, 1.4), "banking must be under 80 degrees")
}

fn place_pits(pits: Pits, length: f64) -> Result<Pits, TrackError> {
    let rule = |holds: bool, cause: &str| Part::Pits.require(holds, || cause.into());
    let places = [pits.entry, pits.lane_start, pits.lane_end, pits.exit];
    rule(
        places.iter().all(|place| place.abs() <= MAX_LENGTH),
        "the places of the pits must be lap distances",
    )?;
    let [entry, lane_start, lane_end, exit] = places.map(|place| place.rem_euclid(length));
    let after_entry = [lane_start, lane_end, exit].map(|place| (place - entry).rem_euclid(length));
    rule(
        after_entry.is_sorted() && after_entry[2] > 0.0,
        "the pits must run in this order within one lap: entry, start of the boxes, end of the boxes, exit",
    )?;
    rule(
        (1.0..=200.0).contains(&pits.speed),
        "the speed in the pit lane must be from 1 to 200 m/s",
    )?;
    rule(pits.side.abs() == 1.0, "the pits must be on the left or on the right")?;
    rule(
        (1.0..=MAX_WIDTH).contains(&pits.lane_offset),
        "the pit lane must be from 1 to 1,000 m off the road",
    )?;
    Ok(Pits { entry, lane_start, lane_end, exit, ..pits })
}

fn add_route(track: &mut race_api::Track, layout: &Layout, index: usize) -> Result<(), TrackError> {
    let (route, part) = (&layout.routes[index], Part::Route(index));
    part.require(!route.pieces.is_empty(), || "the route has no segments".into())?;
    part.require(
        0 < route.fork && route.fork < route.rejoin && route.rejoin <= track.main_count,
        || "a route must fork after the first segment, and rejoin later in the same lap".into(),
    )?;
    let replaced = &track.segments[route.fork..route.rejoin];
    let (fork, last) = (replaced[0], replaced[replaced.len() - 1]);
    let mut segments = place(&route.pieces, index + 1, fork.start(), 0.0)?;

    let own_last = segments[segments.len() - 1];
    let (end, wanted) = (own_last.pose_at(own_last.length, 0.0), last.pose_at(last.length, 0.0));
    let (gap, kink) =
        (hypot(end.x - wanted.x, end.y - wanted.y), wrap_angle(end.heading - wanted.heading));
    part.require(gap <= 1.0 && kink.abs() <= 0.1, || {
        let degrees = kink.abs().to_degrees();
        format!(
            "the route misses the place where it rejoins by {gap:.1} m and {degrees:.1} degrees"
        )
    })?;

    let scale =
        (last.distance + last.length - fork.distance) / (own_last.distance + own_last.length);
    for segment in &mut segments {
        segment.distance = fork.distance + segment.distance * scale;
        segment.span *= scale;
    }
    let (first, rejoin) = (track.segments.len(), route.rejoin % track.main_count);
    link(&mut segments, first, route.fork - 1, rejoin);
    let [fork, rejoin, first, count] =
        [route.fork, rejoin, first, segments.len()].map(|n| n as u32);
    track.routes.push(Route { fork, rejoin, first, count });
    track.segments.append(&mut segments);
    Ok(())
}

fn place_obstacle(
    track: &race_api::Track,
    obstacle: &ObstacleLayout,
    part: Part,
) -> Result<Obstacle, TrackError> {
    let &ObstacleLayout { route, at, offset, length, width, angle } = obstacle;
    part.require([length, width].iter().all(|size| (0.01..=200.0).contains(size)), || {
        "an obstacle must be from 0.01 to 200 m long and wide".into()
    })?;
    part.require(
        at.abs() <= MAX_LENGTH && offset.abs() <= MAX_WIDTH && angle.abs() <= TAU,
        || {
            "an obstacle must stand within 1,000 m of the centre line, turned by a circle at most"
                .into()
        },
    )?;
    let found = match route {
        0 => Some(track.find(at)),
        _ => track.routes.get(route - 1).and_then(|route| find_on_route(track, route, at)),
    };
    let cause = "the obstacle lies beyond an end of its route".into();
    let (index, along) = found.ok_or(TrackError { part, cause })?;
    let segment = &track.segments[index];
    let Pose { x, y, heading } = segment.pose_at(along, offset);
    Ok(Obstacle {
        x,
        y,
        heading: heading + angle,
        length,
        width,
        distance: segment.distance_at(along).rem_euclid(track.length),
        offset,
        segment: index as u32,
        route: segment.route,
    })
}

/// The index of the segment `at` metres after a route's fork, and how far along it that is.
fn find_on_route(track: &race_api::Track, route: &Route, mut at: f64) -> Option<(usize, f64)> {
    for (index, segment) in (route.first as usize..).zip(track.segments_of(route)) {
        // The tolerance allows for the rounding of this subtraction.
        if (0.0..=segment.length + 1e-6).contains(&at) {
            return Some((index, at.min(segment.length)));
        }
        at -= segment.length;
    }
    None
}
