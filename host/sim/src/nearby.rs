//! The list of nearby cars that a driver is given.

use crate::block::{Block, pair};
use crate::plane::{between, dot};
use crate::traffic::{CAR_LENGTH, RingEntry, RingPlace, SIGHT_MARGIN, apply_slipstream};
use race_api::abi::MAX_NEARBY;
use race_api::math::{Real, wrap_angle};
use race_api::units::{FOOT, RARS_GRAVITY as GRAVITY};
use race_api::{Cockpit, Nearby};
use std::array::from_fn;
use std::hint::cold_path;

/// The cosine of the widest angle from the nose that counts as dead ahead.
const DEAD_AHEAD: f64 = 0.94;

/// Makes the lists of one tick.
pub(crate) struct Lookout<'a> {
    /// The highest speed in the ring, m/s.
    fastest: f64,
    /// The cars in the present list, and the squares of their distances.
    listed: [&'a RingEntry; MAX_NEARBY],
    squares: [f64; MAX_NEARBY],
}

/// How far a list has come.
struct Progress {
    count: usize,
    /// The square of the distance to its last car.
    furthest: f64,
    /// The least speed of any car that has been in it, m/s.
    slowest: f64,
}

/// How the car that looks is facing.
struct Viewpoint {
    /// Its position and its velocity.
    motion: [f64; 4],
    /// The direction of its path, as a unit vector and as an angle.
    travel: [f64; 2],
    heading: f64,
    /// The least distance ahead at which it sees a car, m.
    rearmost: f64,
}

impl<'a> Lookout<'a> {
    /// For a ring that holds `any`, and whose highest speed is `fastest`.
    #[inline(always)]
    pub fn new(any: &'a RingEntry, fastest: f64) -> Lookout<'a> {
        Lookout { fastest, listed: [any; MAX_NEARBY], squares: [0.0; MAX_NEARBY] }
    }

    /// Fills in a car's nearby cars and `dead_ahead`. The same pass gives its
    /// [`draft`](RingPlace::draft).
    #[inline(always)]
    pub fn look(
        &mut self,
        place: RingPlace<'a>,
        block: &Block,
        lane: usize,
        cockpit: &mut Cockpit,
    ) -> f64 {
        let (own, mut draft) = (place.own, 1.0);
        let from = Viewpoint {
            motion: motion(own),
            travel: pair(&block.travel, lane),
            heading: own.seen.yaw - own.seen.alpha,
            rearmost: if block.side_vision[lane] != 0 { -CAR_LENGTH } else { 0.0 },
        };
        let mut progress = Progress { count: 0, furthest: 0.0, slowest: f64::INFINITY };
        for other in place.behind() {
            cold_path();
            self.offer(&from, other, &mut progress, &mut cockpit.nearby);
        }
        let reach = (own.seen.speed * own.seen.speed * (0.5 / GRAVITY) + SIGHT_MARGIN)
            .at_most(place.lap_length - 1.001 * CAR_LENGTH);
        for (other, gap) in place.ahead(reach.at_least(self.fastest)) {
            apply_slipstream(&mut draft, own, other, gap);
            if gap <= reach {
                self.offer(&from, other, &mut progress, &mut cockpit.nearby);
            }
        }
        let (Progress { count, slowest, .. }, closing) =
            (progress, (own.seen.speed - 20.0 * FOOT).abs());
        let dead_ahead =
            slowest < closing && self.has_dead_ahead(count, own, pair(&block.nose, lane), closing);
        (cockpit.situation.nearby.count, cockpit.situation.dead_ahead) =
            (count as u32, dead_ahead.into());
        draft
    }

    /// Adds a car to the list, if it is in sight and among the nearest.
    #[inline(always)]
    fn offer(
        &mut self,
        from: &Viewpoint,
        other: &'a RingEntry,
        progress: &mut Progress,
        list: &mut [Nearby; MAX_NEARBY],
    ) {
        let apart: [f64; 4] = from_fn(|i| motion(other)[i] - from.motion[i]);
        let [cos, sin] = from.travel;
        // Both vectors are turned into the car's frame at once.
        let [ahead, left, ahead_speed, left_speed] =
            from_fn(|i| cos * apart[i] + [sin, -sin, sin, -sin][i] * apart[i ^ 1]);
        if ahead < from.rearmost || other.hidden {
            return;
        }
        let square = apart[0] * apart[0] + apart[1] * apart[1];
        // Cars come nearly in order of their distance.
        let place = if square >= progress.furthest {
            if progress.count >= MAX_NEARBY {
                return;
            }
            (progress.count, progress.furthest) = (progress.count + 1, square);
            progress.count - 1
        } else {
            cold_path();
            self.make_room(square, progress, list)
        };
        let yaw = other.seen.yaw - from.heading;
        let yaw = if yaw.abs() < 3.0 {
            yaw
        } else {
            cold_path();
            wrap_angle(yaw)
        };
        list[place] = Nearby { ahead, left, ahead_speed, left_speed, yaw, ..other.seen };
        (self.listed[place], self.squares[place]) = (other, square);
        progress.slowest = progress.slowest.at_most(other.seen.speed);
    }

    /// Moves the cars that are further than the root of `square` down the list, and returns the free place.
    #[inline(always)]
    fn make_room(
        &mut self,
        square: f64,
        progress: &mut Progress,
        list: &mut [Nearby; MAX_NEARBY],
    ) -> usize {
        let last = progress.count.min(MAX_NEARBY - 1);
        let mut place = last;
        while place > 0 && self.squares[place - 1] > square {
            list[place] = list[place - 1];
            (self.listed[place], self.squares[place]) =
                (self.listed[place - 1], self.squares[place - 1]);
            place -= 1;
        }
        progress.count = last + 1;
        progress.furthest = if place == last { square } else { self.squares[last] };
        place
    }

    /// Whether one of the first `count` cars is slower than `closing`, straight ahead of the `nose`,
    /// and too near to brake for.
    #[inline(never)]
    fn has_dead_ahead(&self, count: usize, own: &RingEntry, nose: [f64; 2], closing: f64) -> bool {
        self.listed.iter().zip(self.squares).take(count).any(|(other, square)| {
            let (speed, distance) = (other.seen.speed, square.sqrt());
            let braking = (closing * closing - speed * speed) / (2.0 * 1.05 * GRAVITY);
            let along_nose = dot(nose, between(own.position, other.position));
            speed < closing && distance <= braking && along_nose > DEAD_AHEAD * distance
        })
    }
}

#[inline(always)]
fn motion(RingEntry { position: [x, y], velocity: [vx, vy], .. }: &RingEntry) -> [f64; 4] {
    [*x, *y, *vx, *vy]
}
