//! Which cars are near each other. They are kept in a ring sorted by lap distance, so each checks only its
//! neighbours, and cars on different branches of a crossing never meet.

use crate::Track;
use crate::plane::{between, cross, dot};
use race_api::abi::MAX_NEARBY;
use race_api::math::{Real, wrap_angle};
use race_api::units::{FOOT, RARS_GRAVITY as GRAVITY};
use race_api::{Car, Cockpit, Nearby};

/// How far behind a car can be and still be nearby, and the least gap that gives a slipstream, m.
const CAR_LENGTH: f64 = 20.0 * FOOT;
/// How far to the side a slipstream reaches, m.
const WAKE_WIDTH: f64 = 10.0 * FOOT;
/// How far beyond its braking distance a driver sees other cars, m.
const SIGHT_MARGIN: f64 = 100.0 * FOOT;
/// The cosine of the widest angle from the nose that counts as dead ahead.
const DEAD_AHEAD: f64 = 0.94;

/// A car's constants, with only those of this slipstream filled in.
pub(crate) fn wake_constants() -> Car {
    Car { wake_start: CAR_LENGTH, wake_time: 1.0, wake_width: WAKE_WIDTH, ..Car::default() }
}

/// A car in the ring.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RingEntry {
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    pub offset: f64,
    /// What other drivers are told about it. The fields that depend on who is looking are not set,
    /// except `yaw`, which is from the world's x axis here and is not kept within ±π.
    pub seen: Nearby,
    pub route: u32,
    /// Whether it is in the pit lane, and not about to rejoin.
    pub hidden: bool,
}

/// How the car for which the neighbours are listed is facing.
pub(crate) struct Viewpoint {
    /// Unit vectors.
    pub travel: [f64; 2],
    pub nose: [f64; 2],
    pub side_vision: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TrafficRing {
    /// The cars on the track by lap distance, and then by index.
    pub entries: Vec<RingEntry>,
    /// Pairs of cars that may be touching, lower index first.
    pub pairs: Vec<(u32, u32)>,
    lap_length: f64,
    /// The greatest distance between the centres of two cars that touch, m.
    diagonal: f64,
    /// The greatest difference between the lap distances of two cars that touch, m.
    contact_window: f64,
    /// The highest speed in the ring, m/s.
    fastest: f64,
}

impl TrafficRing {
    pub fn new(track: &Track, cars: usize, diagonal: f64) -> TrafficRing {
        // Along the inner edge of a turn, lap distance runs faster than the car.
        let stretched = track.segments.iter().map(|segment| {
            let inside = if segment.curvature > 0.0 { segment.left } else { segment.right };
            let inner_radii = 1.0 - segment.curvature.abs() * inside.width[0].max(inside.width[1]);
            let half_circle = std::f64::consts::PI / segment.curvature.abs();
            (2.0 * diagonal / inner_radii.max(1e-9)).min(half_circle + 2.0 * diagonal)
        });
        let seams =
            track.closure_gap().0.min(20.0) + if track.routes.is_empty() { 0.0 } else { 50.0 };
        TrafficRing {
            entries: Vec::with_capacity(cars),
            pairs: Vec::with_capacity(8 * cars),
            lap_length: track.length,
            diagonal,
            contact_window: (stretched.fold(SIGHT_MARGIN, f64::max) + seams)
                .min(track.length / 2.0),
            fastest: 0.0,
        }
    }

    /// Restores the order after the entries have moved, which is quick since few change places.
    #[inline(always)]
    pub fn sort(&mut self) {
        let key = |entry: &RingEntry| (entry.seen.distance, entry.seen.car);
        self.fastest =
            self.entries.iter().fold(0.0, |fastest, entry| entry.seen.speed.at_least(fastest));
        for next in 1..self.entries.len() {
            let mut place = next;
            while place > 0 && key(&self.entries[place]) < key(&self.entries[place - 1]) {
                self.entries.swap(place, place - 1);
                place -= 1;
            }
        }
    }

    /// Visits the cars up to `reach` metres of lap distance ahead of the one at `place`, with the gap.
    #[inline(always)]
    fn ahead<'a>(&'a self, place: usize, reach: f64, mut visit: impl FnMut(&'a RingEntry, f64)) {
        let distance = self.entries[place].seen.distance;
        for (entries, origin) in [
            (&self.entries[place + 1..], distance),
            (&self.entries[..place], distance - self.lap_length),
        ] {
            for other in entries {
                let gap = other.seen.distance - origin;
                if gap > reach {
                    return;
                }
                visit(other, gap);
            }
        }
    }

    /// The same for the cars less than a length behind.
    #[inline(always)]
    fn behind<'a>(&'a self, place: usize, mut visit: impl FnMut(&'a RingEntry)) {
        let rear = self.entries[place].seen.distance - CAR_LENGTH;
        for (entries, rear) in
            [(&self.entries[..place], rear), (&self.entries[place + 1..], rear + self.lap_length)]
        {
            for other in entries.iter().rev() {
                if other.seen.distance < rear {
                    return;
                }
                visit(other);
            }
        }
    }

    /// The factor on the drag of the car at `place` from the slipstreams of those ahead.
    #[inline(always)]
    pub fn draft(&self, place: usize) -> f64 {
        let (own, mut draft) = (&self.entries[place], 1.0);
        self.ahead(
            place,
            self.fastest,
            #[inline(always)]
            |other, gap| apply_slipstream(&mut draft, own, other, gap),
        );
        draft
    }

    /// The same, and in the same pass fills in that car's nearby cars and `dead_ahead`.
    #[inline(always)]
    pub fn look(&self, place: usize, viewpoint: &Viewpoint, cockpit: &mut Cockpit) -> f64 {
        let (own, mut draft) = (&self.entries[place], 1.0);
        let speed = own.seen.speed;
        let rearmost = if viewpoint.side_vision { -CAR_LENGTH } else { 0.0 };
        let mut nearest = Nearest { entries: [(0.0, own); MAX_NEARBY], count: 0 };
        let reach = (speed * speed * (0.5 / GRAVITY) + SIGHT_MARGIN)
            .at_most(self.lap_length - 1.001 * CAR_LENGTH);
        self.behind(
            place,
            #[inline(always)]
            |other| nearest.offer(own, other, viewpoint.travel, rearmost),
        );
        self.ahead(
            place,
            reach.at_least(self.fastest),
            #[inline(always)]
            |other, gap| {
                apply_slipstream(&mut draft, own, other, gap);
                if gap <= reach {
                    nearest.offer(own, other, viewpoint.travel, rearmost);
                }
            },
        );

        let closing = speed - 20.0 * FOOT;
        let heading = own.seen.yaw - own.seen.alpha;
        let mut dead_ahead = false;
        for (&(distance_squared, other), nearby) in
            nearest.entries.iter().zip(&mut cockpit.nearby).take(nearest.count)
        {
            let (apart, velocity) =
                (between(own.position, other.position), between(own.velocity, other.velocity));
            *nearby = Nearby {
                ahead: dot(viewpoint.travel, apart),
                left: cross(viewpoint.travel, apart),
                ahead_speed: dot(viewpoint.travel, velocity),
                left_speed: cross(viewpoint.travel, velocity),
                yaw: wrap_angle(other.seen.yaw - heading),
                ..other.seen
            };
            if other.seen.speed < closing.abs() {
                let braking = (closing * closing - other.seen.speed * other.seen.speed)
                    / (2.0 * 1.05 * GRAVITY);
                let distance = distance_squared.sqrt();
                dead_ahead |=
                    distance <= braking && dot(viewpoint.nose, apart) > DEAD_AHEAD * distance;
            }
        }
        cockpit.situation.nearby.count = nearest.count as u32;
        cockpit.situation.dead_ahead = dead_ahead.into();
        draft
    }

    /// Lists the pairs close enough to touch. Impulses do not commute, so they are in grid order.
    #[inline(always)]
    pub fn find_pairs(&mut self) {
        let mut pairs = std::mem::take(&mut self.pairs);
        pairs.clear();
        // From the front backwards, they are found nearly in that order.
        for (place, own) in self.entries.iter().enumerate().rev() {
            self.ahead(
                place,
                self.contact_window,
                #[inline(always)]
                |other, _| {
                    let apart = between(own.position, other.position);
                    if dot(apart, apart) <= self.diagonal * self.diagonal {
                        pairs.push((
                            own.seen.car.min(other.seen.car),
                            own.seen.car.max(other.seen.car),
                        ));
                    }
                },
            );
        }
        pairs.sort_unstable();
        self.pairs = pairs;
    }
}

/// Applies the slipstream of a car `gap` metres ahead, which reaches as far back as that car
/// travels in one second.
#[inline(always)]
fn apply_slipstream(draft: &mut f64, own: &RingEntry, other: &RingEntry, gap: f64) {
    if gap <= other.seen.speed {
        let side = (other.offset - own.offset).abs();
        if side <= WAKE_WIDTH && gap >= CAR_LENGTH && other.route == own.route {
            *draft *= 1.0 - (1.0 - gap / other.seen.speed) * (1.0 - side * (1.0 / WAKE_WIDTH));
        }
    }
}

/// The nearest cars so far, nearest first, with the squares of their distances.
struct Nearest<'a> {
    entries: [(f64, &'a RingEntry); MAX_NEARBY],
    count: usize,
}

impl<'a> Nearest<'a> {
    #[inline(always)]
    fn offer(&mut self, own: &RingEntry, other: &'a RingEntry, travel: [f64; 2], rearmost: f64) {
        let apart = between(own.position, other.position);
        let distance_squared = dot(apart, apart);
        let full = self.count >= MAX_NEARBY;
        if (full && distance_squared >= self.entries[MAX_NEARBY - 1].0)
            || dot(travel, apart) < rearmost
            || other.hidden
        {
            return;
        }
        let mut place = if full { MAX_NEARBY - 1 } else { self.count };
        self.count = place + 1;
        while place > 0 && self.entries[place - 1].0 > distance_squared {
            self.entries[place] = self.entries[place - 1];
            place -= 1;
        }
        self.entries[place] = (distance_squared, other);
    }
}
