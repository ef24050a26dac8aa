//! Which cars are near each other. They are kept in a ring sorted by lap distance, so each checks only its
//! neighbours, and cars on different branches of a crossing never meet.

use crate::Track;
use crate::lanes::LANES;
use crate::plane::{between, dot};
use race_api::math::Real;
use race_api::units::FOOT;
use race_api::{Car, Nearby};
use std::hint::cold_path;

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
    /// The direction of its nose from the world's x axis, rad. It is not kept within ±π.
    pub yaw: f64,
    pub offset: f64,
    /// What other drivers are told about it. The fields that depend on who is looking are not set.
    pub seen: Nearby,
    pub route: u32,
    /// Whether it is in the pit lane, and not about to rejoin.
    pub hidden: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TrafficRing {
    /// The cars on the track by lap distance, and then by index.
    pub entries: Vec<RingEntry>,
    /// For each car that is in the ring, by block and lane, the index of its entry.
    pub indices: Vec<[usize; LANES]>,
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
            indices: vec![[0; LANES]; cars.div_ceil(LANES)],
            lap_length: track.length,
            diagonal,
            contact_window: (stretched.fold(SIGHT_MARGIN, f64::max) + seams)
                .min(track.length / 2.0),
            fastest: 0.0,
        }
    }

    /// Makes it a ring of these cars, whose entries must then be filled in and sorted.
    pub fn rebuild(&mut self, cars: impl Iterator<Item = Nearby>) {
        self.entries.clear();
        for seen in cars {
            self.indices.as_flattened_mut()[seen.car as usize] = self.entries.len();
            self.entries.push(RingEntry { seen, ..RingEntry::default() });
        }
    }

    /// Restores the order after the entries have changed, which is quick since few change places.
    #[inline(always)]
    pub fn sort(&mut self) {
        let (mut fastest, mut behind, mut sorted) = (0.0, f64::NEG_INFINITY, true);
        for RingEntry { seen, .. } in &self.entries {
            (fastest, sorted) = (seen.speed.at_least(fastest), sorted & (behind < seen.distance));
            behind = seen.distance;
        }
        self.fastest = fastest;
        if !sorted {
            self.reorder();
        }
    }

    #[inline(always)]
    fn reorder(&mut self) {
        let (entries, indices) = (self.entries.as_mut_slice(), self.indices.as_flattened_mut());
        let key = |entry: &RingEntry| (entry.seen.distance, entry.seen.car);
        for next in 1..entries.len() {
            let mut place = next;
            while place > 0 && key(&entries[place]) < key(&entries[place - 1]) {
                entries.swap(place, place - 1);
                for place in [place, place - 1] {
                    indices[entries[place].seen.car as usize] = place;
                }
                place -= 1;
            }
        }
    }

    /// The ring as it was last sorted.
    #[inline(always)]
    pub fn sorted(&self) -> SortedRing<'_> {
        let (entries, indices) = (self.entries.as_slice(), self.indices.as_flattened());
        SortedRing { entries, indices, lap_length: self.lap_length, fastest: self.fastest }
    }

    /// Lists the pairs close enough to touch, lower index first. Impulses do not commute, so they are
    /// in grid order.
    #[inline(never)]
    pub fn find_pairs(&self, pairs: &mut Vec<(u32, u32)>) {
        pairs.clear();
        // From the front backwards, they are found nearly in that order.
        let (window, touching) = (self.contact_window, self.diagonal * self.diagonal);
        let ring = self.sorted();
        for place in (0..ring.entries.len()).rev().map(|index| ring.place(index)) {
            let position = place.own.position;
            place.visit_ahead(
                window,
                #[inline(always)]
                |other, _| {
                    let apart = between(position, other.position);
                    if dot(apart, apart) <= touching {
                        cold_path();
                        let cars = [place.own.seen.car, other.seen.car];
                        pairs.push((cars[0].min(cars[1]), cars[0].max(cars[1])));
                    }
                },
            );
        }
        if !pairs.is_sorted() {
            pairs.sort_unstable();
        }
    }
}

/// A ring that is only read. Loops keep a copy in registers.
#[derive(Clone, Copy)]
pub(crate) struct SortedRing<'a> {
    entries: &'a [RingEntry],
    /// By car.
    indices: &'a [usize],
    lap_length: f64,
    /// The highest speed in it, m/s.
    pub fastest: f64,
}

impl<'a> SortedRing<'a> {
    /// The car of an entry, with its neighbours.
    #[inline(always)]
    pub fn place(self, index: usize) -> RingPlace<'a> {
        let own = &self.entries[index];
        let (before, after) = (&self.entries[..index], &self.entries[index + 1..]);
        RingPlace { before, own, after, lap_length: self.lap_length }
    }

    /// The position of a car that is in the ring.
    #[inline(always)]
    pub fn position_of(self, car: u32) -> [f64; 2] {
        self.entries[self.indices[car as usize]].position
    }
}

/// A car in the ring, with those around it.
#[derive(Clone, Copy)]
pub(crate) struct RingPlace<'a> {
    before: &'a [RingEntry],
    pub own: &'a RingEntry,
    after: &'a [RingEntry],
    pub lap_length: f64,
}

impl<'a> RingPlace<'a> {
    /// Visits the cars up to `reach` metres of lap distance ahead, nearest first, with the gaps.
    #[inline(always)]
    pub fn visit_ahead(self, reach: f64, mut visit: impl FnMut(&'a RingEntry, f64)) {
        let origin = self.own.seen.distance;
        for other in self.after {
            let gap = other.seen.distance - origin;
            if gap > reach {
                return;
            }
            visit(other, gap);
        }
        for other in self.before {
            let gap = other.seen.distance - (origin - self.lap_length);
            if gap > reach {
                return;
            }
            cold_path();
            visit(other, gap);
        }
    }

    /// Visits the cars less than a length behind, nearest first.
    #[inline(always)]
    pub fn visit_behind(self, mut visit: impl FnMut(&'a RingEntry)) {
        let rear = self.own.seen.distance - CAR_LENGTH;
        for other in self.before.iter().rev() {
            if other.seen.distance < rear {
                return;
            }
            cold_path();
            visit(other);
        }
        for other in self.after.iter().rev() {
            if other.seen.distance < rear + self.lap_length {
                return;
            }
            cold_path();
            visit(other);
        }
    }

    /// The factor on the car's drag from the slipstreams of those ahead, given the ring's
    /// [`fastest`](SortedRing::fastest) speed.
    #[inline(always)]
    pub fn draft(self, fastest: f64) -> f64 {
        let mut draft = 1.0;
        self.visit_ahead(fastest, |other, gap| apply_slipstream(&mut draft, self.own, other, gap));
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
