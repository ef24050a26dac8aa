//! Which of several routes a car is on.

use super::Track;
use race_api::Segment;

/// How far the lap distances of two routes may differ at a place that both cover, m.
const OVERLAP: f64 = 100.0;

/// How far along a segment a point is, if it is within `margin` metres of its road.
pub(super) fn on_road(segment: &Segment, point: [f64; 2], margin: f64) -> Option<f64> {
    let [along, offset] = segment.project(point, segment.length / 2.0);
    let side = if offset > 0.0 { segment.left } else { segment.right };
    let within = offset.abs() <= segment.value_at(side.width, along) + margin;
    (within && (0.0..segment.length).contains(&along)).then_some(along)
}

impl Track {
    /// For a car that has left the road `along` a segment: the segment of another route whose road
    /// it is on, and how far along that it is.
    pub(crate) fn branch_under(
        &self,
        segment: usize,
        along: f64,
        point: [f64; 2],
    ) -> Option<(usize, f64)> {
        let own = &self.segments[segment];
        let distance = own.distance_at(along);
        let others =
            self.routes.iter().map(|route| (route.first as usize, self.segments_of(route)));
        let routes = [(0, self.main())].into_iter().chain(others);
        routes.filter(|(_, segments)| segments[0].route != own.route).find_map(
            |(first, segments)| {
                let passed = segments
                    .partition_point(|other| other.distance + other.span < distance - OVERLAP);
                let near = segments[passed..]
                    .iter()
                    .take_while(|other| other.distance <= distance + OVERLAP);
                (first + passed..).zip(near).find_map(|(index, other)| {
                    let along = on_road(other, point, 0.0)?;
                    ((other.distance_at(along) - distance).abs() <= OVERLAP)
                        .then_some((index, along))
                })
            },
        )
    }
}
