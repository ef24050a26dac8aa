//! The list of nearby cars that a driver is given.

use crate::block::{Block, pair};
use crate::lanes::{Width, unpack};
use crate::plane::{between, dot};
use crate::traffic::{
    CAR_LENGTH, RingEntry, RingPlace, SIGHT_MARGIN, SortedRing, apply_slipstream,
};
use race_api::abi::MAX_NEARBY;
use race_api::math::{Real, wrap_angle};
use race_api::units::{FOOT, RARS_GRAVITY as GRAVITY};
use race_api::{Cockpit, Nearby};
use std::hint::cold_path;

/// The cosine of the widest angle from the nose that counts as dead ahead.
const DEAD_AHEAD: f64 = 0.94;

/// Fills in the nearby cars and `dead_ahead` of the car at a `place` in the `ring`. The same pass gives
/// its [`draft`](RingPlace::draft). `w` must cover all lanes, which here hold a position and a velocity.
#[inline(always)]
pub(crate) fn list_nearby<W: Width>(
    w: W,
    (ring, place): (SortedRing, RingPlace),
    (block, lane): (&Block, usize),
    cockpit: &mut Cockpit,
) -> f64 {
    let (own, [cos, sin], mut draft) = (place.own, pair(&block.travel, lane), 1.0);
    let mut lookout = Lookout {
        w,
        motion: motion(w, own),
        cos: w.get(&[cos; 4]),
        sines: w.get(&[1.0, -1.0, 1.0, -1.0]) * sin,
        heading: own.yaw - own.seen.alpha,
        rearmost: if block.side_vision[lane] != 0 { -CAR_LENGTH } else { 0.0 },
        list: &mut cockpit.nearby,
        count: 0,
        furthest: 0.0,
        slowest: f64::INFINITY,
    };
    let reach = (own.seen.speed * own.seen.speed * (0.5 / GRAVITY) + SIGHT_MARGIN)
        .at_most(place.lap_length - 1.001 * CAR_LENGTH);
    place.visit_behind(
        #[inline(always)]
        |other| lookout.offer(ring, other),
    );
    place.visit_ahead(
        reach,
        #[inline(always)]
        |other, gap| {
            apply_slipstream(&mut draft, own, other, gap);
            lookout.offer(ring, other);
        },
    );
    let (Lookout { count, slowest, .. }, closing) = (lookout, (own.seen.speed - 20.0 * FOOT).abs());
    (cockpit.situation.nearby.count, cockpit.situation.dead_ahead) = (count as u32, 0);
    if slowest < closing {
        cold_path();
        let (list, nose) = (&cockpit.nearby[..count], pair(&block.nose, lane));
        let is_ahead = |other: &Nearby| {
            other.speed < closing
                && is_dead_ahead(
                    between(own.position, ring.position_of(other.car)),
                    nose,
                    [other.speed, closing],
                )
        };
        cockpit.situation.dead_ahead = list.iter().any(is_ahead).into();
    }
    if ring.fastest > reach {
        // A slipstream may come from beyond its sight.
        cold_path();
        return place.draft(ring.fastest);
    }
    draft
}

/// One car's list while it is being made.
struct Lookout<'a, W: Width> {
    w: W,
    /// The car's position and its velocity.
    motion: W::Real,
    /// The direction of its path: the cosine, the sine with the signs that turning both of those
    /// vectors takes, and the angle.
    cos: W::Real,
    sines: W::Real,
    heading: f64,
    /// The least distance ahead at which it sees a car, m.
    rearmost: f64,
    list: &'a mut [Nearby; MAX_NEARBY],
    count: usize,
    /// The square of the distance to the last car in the list.
    furthest: f64,
    /// The least speed of any car that has been in the list, m/s.
    slowest: f64,
}

impl<W: Width> Lookout<'_, W> {
    /// Adds a car to the list, if it is in sight and among the nearest.
    #[inline(always)]
    fn offer(&mut self, ring: SortedRing, other: &RingEntry) {
        let (w, apart) = (self.w, motion(self.w, other) - self.motion);
        let [x, y, vx, vy] = unpack(w, apart);
        // Both vectors are turned into the car's frame at once.
        let [ahead, left, ahead_speed, left_speed] =
            unpack(w, self.cos * apart + self.sines * w.get(&[y, x, vy, vx]));
        if ahead < self.rearmost || other.hidden {
            return;
        }
        let square = x * x + y * y;
        // Cars come nearly in order of their distance.
        let place = if square >= self.furthest {
            if self.count >= MAX_NEARBY {
                return;
            }
            (self.count, self.furthest) = (self.count + 1, square);
            self.count - 1
        } else {
            cold_path();
            self.make_room(ring, square)
        };
        let mut yaw = other.yaw - self.heading;
        if yaw.abs() >= 3.0 {
            cold_path();
            yaw = wrap_angle(yaw);
        }
        self.list[place] = Nearby { ahead, left, ahead_speed, left_speed, yaw, ..other.seen };
        self.slowest = self.slowest.at_most(other.seen.speed);
    }

    /// Moves the cars that are further than the root of `square` down the list, and returns the free place.
    #[inline(always)]
    fn make_room(&mut self, ring: SortedRing, square: f64) -> usize {
        let last = self.count.min(MAX_NEARBY - 1);
        let (mut place, [x, y, ..]) = (last, unpack(self.w, self.motion));
        (self.count, self.furthest) = (last + 1, square);
        while place > 0 {
            let apart = between([x, y], ring.position_of(self.list[place - 1].car));
            if dot(apart, apart) <= square {
                break;
            }
            self.furthest = self.furthest.at_least(dot(apart, apart));
            self.list[place] = self.list[place - 1];
            place -= 1;
        }
        place
    }
}

/// Whether a car that is `apart` from this one, with a `speed` below `closing`, is straight ahead of
/// the `nose` and too near to brake for.
#[inline(always)]
fn is_dead_ahead(apart: [f64; 2], nose: [f64; 2], [speed, closing]: [f64; 2]) -> bool {
    let distance = dot(apart, apart).sqrt();
    let braking = (closing * closing - speed * speed) / (2.0 * 1.05 * GRAVITY);
    distance <= braking && dot(nose, apart) > DEAD_AHEAD * distance
}

#[inline(always)]
fn motion<W: Width>(w: W, entry: &RingEntry) -> W::Real {
    let ([x, y], [vx, vy]) = (entry.position, entry.velocity);
    w.get(&[x, y, vx, vy])
}
