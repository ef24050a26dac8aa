//! What only some drivers see: range finders, and the road when visibility is limited.

use super::Race;
use super::car::CarMut;
use crate::Track;
use crate::block::pair;
use race_api::abi::{RANGE_FINDERS, RANGE_LIMIT, ROAD_POINTS};
use race_api::math::{Random, cos, ln};
use race_api::{Cockpit, RoadPoint, Segment, Stretch};

/// The random errors of one car's sensors in one tick. They depend only on the seed.
#[derive(Clone, Debug)]
pub struct SensorNoise(Option<Random>);

impl SensorNoise {
    /// The standard deviation of a range finder, as a share of its reading.
    pub const OF_RANGE_FINDERS: f64 = 0.1;

    /// A reading with a normal error, whose standard deviation is this share of it.
    pub fn apply(&mut self, reading: f64, deviation: f64) -> f64 {
        let Some(random) = &mut self.0 else { return reading };
        // The Box-Muller transform.
        let radius = (-2.0 * ln(1.0 - random.between(0.0, 1.0))).max(0.0).sqrt();
        reading * (1.0 + deviation * radius * cos(random.between(0.0, std::f64::consts::TAU)))
    }
}

impl Race {
    /// Lets a car see those alongside from the next tick on, as its driver can.
    pub fn fit_side_vision(&mut self, car: usize) {
        let CarMut { block, lane, .. } = self.car_mut(car);
        block.side_vision[lane] = 1;
    }

    /// Switches a car's range finders on at once, as its driver can for the next tick.
    pub fn fit_range_finders(&mut self, car: usize) {
        (self.cars[car].range_finders, self.has_extras) = (true, true);
        self.sense(car);
    }

    /// How far it is from a car on the road to the road's edge in a direction, m, up to `limit`. The
    /// direction is a unit vector from its nose.
    pub fn range(&self, car: usize, direction: [f64; 2], limit: f64) -> f64 {
        let (block, lane) = self.lane(car);
        let place = (self.cars[car].place.segment, block.along[lane]);
        let (origin, nose) = (block.position(lane), pair(&block.nose, lane));
        self.spec.track.fine_edges().ranges_along([direction], place, origin, nose, limit)[0]
    }

    /// The direction of the road where a car is, rad.
    pub fn road_heading(&self, car: usize) -> f64 {
        let (block, lane) = self.lane(car);
        let segment = &self.spec.track.segments[self.cars[car].place.segment];
        segment.heading + segment.curvature * block.along[lane]
    }

    /// The errors of a car's sensors in this tick; none unless the rules ask for them.
    pub fn sensor_noise(&self, car: usize) -> SensorNoise {
        SensorNoise(self.spec.rules.noisy_sensors.then(|| {
            let seed = self.sub_races[self.cars[car].sub_race].seed_of(car);
            Random::new(Random::new(seed ^ self.tick_of(car)).bits())
        }))
    }

    pub(super) fn sense(&mut self, car: usize) {
        let mut noise = self.sensor_noise(car);
        let CarMut { state, block, lane, cockpit, spec, .. } = self.car_mut(car);
        let (track, visibility) = (&spec.track, spec.rules.visibility);
        let (segment, along) = (state.place.segment, block.along[lane]);
        if state.range_finders {
            let limit = visibility.map_or(RANGE_LIMIT, |metres| metres.min(RANGE_LIMIT));
            cockpit.situation.ranges.count = RANGE_FINDERS as u32;
            cockpit.ranges = match block.to_left[lane].min(block.to_right[lane]) < 0.0 {
                true => [0.0; RANGE_FINDERS],
                false => track.edges().ranges(
                    (segment, along),
                    block.position(lane),
                    pair(&block.nose, lane),
                    limit,
                ),
            };
            for range in &mut cockpit.ranges {
                *range = noise.apply(*range, SensorNoise::OF_RANGE_FINDERS);
            }
        }
        if let Some(visibility) = visibility {
            hide_beyond(track, segment, along + visibility, cockpit);
            reveal_road(track, segment, along, visibility, cockpit);
        }
    }
}

/// Cuts the situation's segments off `sight` metres from the start of the first.
fn hide_beyond(track: &Track, mut index: usize, mut sight: f64, cockpit: &mut Cockpit) {
    let situation = &mut cockpit.situation;
    situation.to_end -= (track.segments[index].length - sight).max(0.0);
    for stretch in &mut situation.ahead {
        let Segment { length, curvature, next, .. } = track.segments[index];
        *stretch = if sight > 0.0 {
            Stretch { length: length.min(sight), curvature }
        } else {
            Stretch::default()
        };
        (index, sight) = (next as usize, sight - length);
    }
}

fn reveal_road(
    track: &Track,
    index: usize,
    mut along: f64,
    visibility: f64,
    cockpit: &mut Cockpit,
) {
    let step = visibility / (ROAD_POINTS - 1) as f64;
    let mut segment = &track.segments[index];
    cockpit.situation.road.count = ROAD_POINTS as u32;
    for (number, point) in cockpit.road.iter_mut().enumerate() {
        *point = road_point(segment, along, number as f64 * step);
        // Nothing beyond the last point is in sight.
        let step = if number + 1 < ROAD_POINTS { step } else { 0.0 };
        if !track.obstacles.is_empty() {
            (point.blocked, point.opening) = obstruction(blocked(track, segment, along, step));
        }
        along += step;
        while along > segment.length {
            along -= segment.length;
            segment = &track.segments[segment.next as usize];
            if segment.curvature.abs() > point.curvature.abs() {
                point.curvature = segment.curvature;
            }
        }
    }
}

fn road_point(segment: &Segment, along: f64, ahead: f64) -> RoadPoint {
    let pose = segment.start().advanced(along, segment.curvature);
    let here = |pair| segment.value_at(pair, along);
    RoadPoint {
        ahead,
        x: pose.x,
        y: pose.y,
        z: here(segment.height),
        heading: pose.heading,
        curvature: segment.curvature,
        banking: here(segment.banking),
        friction: segment.friction,
        to_left: here(segment.left.width),
        to_right: here(segment.right.width),
        verge: [here(segment.left.verge), here(segment.right.verge)],
        verge_friction: [segment.left.verge_friction, segment.right.verge_friction],
        blocked: [0.0; 2],
        opening: [0.0; 2],
    }
}

/// Given intervals across the road: the one interval that covers them all, and the widest gap
/// between them.
fn obstruction(stretches: impl Iterator<Item = [f64; 2]> + Clone) -> ([f64; 2], [f64; 2]) {
    let hull = stretches.clone().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let gaps = stretches.clone().filter_map(|[_, end]| {
        let reaching_further = stretches.clone().filter(|other| other[1] > end);
        let next = reaching_further.map(|other| other[0]).reduce(f64::min)?;
        (next > end).then_some([end, next])
    });
    let widest = gaps.max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    (hull.unwrap_or_default(), widest.unwrap_or_default())
}

/// For each obstacle in the `step` metres from `along` a segment, the offsets between which it stands.
fn blocked(
    track: &Track,
    segment: &Segment,
    along: f64,
    step: f64,
) -> impl Iterator<Item = [f64; 2]> + Clone {
    let middle = segment.distance_at(along + step / 2.0);
    let near = track.obstacles.iter().filter(move |obstacle| {
        let gap = track.ahead(middle, obstacle.distance);
        obstacle.route == segment.route
            && gap.min(track.length - gap) < step + obstacle.length + obstacle.width
    });
    near.filter_map(move |obstacle| {
        let here = segment.pose_at(along, 0.0);
        let corners = obstacle.corners().map(|corner| here.relative(corner));
        let extent = |axis: usize| {
            corners.iter().fold([f64::MAX, f64::MIN], |[low, high], corner| {
                [low.min(corner[axis]), high.max(corner[axis])]
            })
        };
        (extent(0)[0] <= step && extent(0)[1] >= 0.0).then(|| extent(1))
    })
}
