//! Which cars are near each other. They are kept in a ring sorted by lap distance, so each checks only its
//! neighbours, and cars on different branches of a crossing never meet.

use crate::Track;
use crate::plane::{between, dot};
use race_api::math::Real;
use race_api::units::FOOT;
use race_api::{Car, Nearby};

/// How far behind a car can be and still be nearby, and the least gap that gives a slipstream, m.
pub(crate) const CAR_LENGTH: f64 = 20.0 * FOOT;
/// How far to the side a slipstream reaches, m.
const WAKE_WIDTH: f64 = 10.0 * FOOT;
/// How far beyond its braking distance a driver sees other cars, m.
pub(crate) const SIGHT_MARGIN: f64 = 100.0 * FOOT;

/// A car's constants, with only those of this slipstream filled in.
pub(crate) fn wake_constants() -> Car {
    Car { wake_start: CAR_LENGTH, wake_time: 1.0, wake_width: WAKE_WIDTH, ..Car::default() }
}

/// A car in the ring. Its position and velocity stay side by side, to be loaded as one vector.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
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

    /// Brings each entry up to date, and restores the order, which is quick since few change places.
    #[inline(always)]
    pub fn update(&mut self, mut update: impl FnMut(&mut RingEntry)) {
        let (mut fastest, mut behind, mut sorted) = (0.0, f64::NEG_INFINITY, true);
        for entry in &mut self.entries {
            update(entry);
            (fastest, sorted) =
                (entry.seen.speed.at_least(fastest), sorted & (behind < entry.seen.distance));
            behind = entry.seen.distance;
        }
        self.fastest = fastest;
        let key = |entry: &RingEntry| (entry.seen.distance, entry.seen.car);
        for next in 1..if sorted { 0 } else { self.entries.len() } {
            let mut place = next;
            while place > 0 && key(&self.entries[place]) < key(&self.entries[place - 1]) {
                self.entries.swap(place, place - 1);
                place -= 1;
            }
        }
    }

    /// The cars in order, each with its neighbours.
    #[inline(always)]
    pub fn places(&self) -> impl DoubleEndedIterator<Item = RingPlace<'_>> {
        let (all, lap_length) = (self.entries.as_slice(), self.lap_length);
        (0..all.len()).map(move |index| RingPlace { all, index, own: &all[index], lap_length })
    }

    /// The highest speed in the ring, m/s.
    #[inline(always)]
    pub fn fastest(&self) -> f64 {
        self.fastest
    }

    /// Lists the pairs close enough to touch. Impulses do not commute, so they are in grid order.
    #[inline(always)]
    pub fn find_pairs(&mut self) {
        let mut pairs = std::mem::take(&mut self.pairs);
        pairs.clear();
        // From the front backwards, they are found nearly in that order.
        let (window, touching) = (self.contact_window, self.diagonal * self.diagonal);
        for place in self.places().rev() {
            for (other, _) in place.ahead(window) {
                let apart = between(place.own.position, other.position);
                if dot(apart, apart) <= touching {
                    let cars = [place.own.seen.car, other.seen.car];
                    pairs.push((cars[0].min(cars[1]), cars[0].max(cars[1])));
                }
            }
        }
        pairs.sort_unstable();
        self.pairs = pairs;
    }
}

/// A car in the ring, with those around it.
#[derive(Clone, Copy)]
pub(crate) struct RingPlace<'a> {
    all: &'a [RingEntry],
    index: usize,
    pub own: &'a RingEntry,
    pub lap_length: f64,
}

impl<'a> RingPlace<'a> {
    /// The cars up to `reach` metres of lap distance ahead, nearest first, with the gaps.
    #[inline(always)]
    pub fn ahead(self, reach: f64) -> impl Iterator<Item = (&'a RingEntry, f64)> {
        let (mut rest, mut origin) = (self.all[self.index + 1..].iter(), self.own.seen.distance);
        let mut beyond_line = Some(&self.all[..self.index]);
        std::iter::from_fn(move || {
            let other = rest.next().or_else(|| {
                (rest, origin) = (beyond_line.take()?.iter(), origin - self.lap_length);
                rest.next()
            })?;
            let gap = other.seen.distance - origin;
            if gap > reach { None } else { Some((other, gap)) }
        })
    }

    /// The cars less than a length behind, nearest first.
    #[inline(always)]
    pub fn behind(self) -> impl Iterator<Item = &'a RingEntry> {
        let (mut rest, mut rear) =
            (self.all[..self.index].iter(), self.own.seen.distance - CAR_LENGTH);
        let mut before_line = Some(&self.all[self.index + 1..]);
        std::iter::from_fn(move || {
            let other = rest.next_back().or_else(|| {
                (rest, rear) = (before_line.take()?.iter(), rear + self.lap_length);
                rest.next_back()
            })?;
            if other.seen.distance < rear { None } else { Some(other) }
        })
    }

    /// The factor on the car's drag from the slipstreams of those ahead, given the ring's
    /// [`fastest`](TrafficRing::fastest) speed.
    #[inline(always)]
    pub fn draft(self, fastest: f64) -> f64 {
        let mut draft = 1.0;
        for (other, gap) in self.ahead(fastest) {
            apply_slipstream(&mut draft, self.own, other, gap);
        }
        draft
    }
}

/// Applies the slipstream of a car `gap` metres ahead, which reaches as far back as that car
/// travels in one second.
#[inline(always)]
pub(crate) fn apply_slipstream(draft: &mut f64, own: &RingEntry, other: &RingEntry, gap: f64) {
    if gap <= other.seen.speed {
        let side = (other.offset - own.offset).abs();
        if side <= WAKE_WIDTH && gap >= CAR_LENGTH && other.route == own.route {
            *draft *= 1.0 - (1.0 - gap / other.seen.speed) * (1.0 - side * (1.0 / WAKE_WIDTH));
        }
    }
}
