//! Which part of the road to use: beside the cars alongside, past the one in front, or by the pits.

use race_api::{Car, Situation};
use race_kit::craft::{Neighbour, Traffic};

/// How long before it would reach a car it pulls out, s.
const PULL_OUT: f64 = 3.5;
/// How long it keeps trying to pass a car that held it up, s.
const PERSISTENCE: f64 = 2.0;
/// How far ahead a lane holds, s.
const LANE_TIME: f64 = 2.5;

/// The offsets from the centre line that the car should keep between, m.
#[derive(Clone, Copy)]
pub struct Lane {
    /// The least, then the greatest.
    pub limits: [f64; 2],
    /// For how far ahead, m.
    pub reach: f64,
}

impl Lane {
    /// Keeps to one side of an offset: 1 left, -1 right.
    fn keep(&mut self, side: f64, offset: f64) {
        let [right, left] = self.limits;
        self.limits =
            if side > 0.0 { [right.max(offset), left] } else { [right, left.min(offset)] };
    }
}

pub struct Tactics {
    length: f64,
    held_up_at: f64,
}

impl Tactics {
    pub fn new(car: &Car) -> Tactics {
        Tactics { length: car.length, held_up_at: f64::MIN }
    }

    /// Notes that the car had to slow for another.
    pub fn note_held_up(&mut self, now: &Situation) {
        self.held_up_at = now.time;
    }

    /// `inside` is the side of the coming turn, and `pit_side` that of a coming stop: 1 left,
    /// -1 right, or 0.
    pub fn decide(&self, now: &Situation, traffic: &Traffic, inside: f64, pit_side: f64) -> Lane {
        let reach = LANE_TIME * now.speed + 2.0 * self.length;
        let mut lane = Lane { limits: [f64::MIN, f64::MAX], reach };
        let racing = traffic.neighbours().iter().filter(|other| !other.is_slow(now));
        let in_front =
            racing.clone().find(|other| other.ahead > 0.0 && !traffic.is_alongside(other));
        if pit_side != 0.0 {
            lane.keep(pit_side, pit_side * (now.to_left + now.to_right) / 4.0);
        } else if let Some(other) = in_front.filter(|other| self.is_catching(now, other))
            && let Some(side) = traffic.passing_side(other, inside)
        {
            lane.keep(side, now.offset + other.left + side * traffic.spacing(other));
        }
        // Of more than two cars alongside, only the nearest on each side counts.
        let mut room = Lane { limits: [f64::MIN, f64::MAX], reach };
        for other in racing.filter(|other| traffic.is_alongside(other)) {
            let side = -other.left.signum();
            let towards = (side * (other.drift + now.lateral_speed)).max(0.0);
            room.keep(
                side,
                now.offset + other.left + side * (traffic.spacing(other) + 0.6 * towards),
            );
        }
        // Squeezed between two, it takes the middle.
        let [right, left] = room.limits;
        let middle = right / 2.0 + left / 2.0;
        let [right, left] = if right > left { [middle; 2] } else { [right, left] };
        Lane { limits: lane.limits.map(|limit| limit.clamp(right, left)), reach }
    }

    fn is_catching(&self, now: &Situation, other: &Neighbour) -> bool {
        let gap = other.ahead - self.length;
        let held_up = now.time < self.held_up_at + PERSISTENCE && gap < 0.7 * now.speed;
        held_up || gap < PULL_OUT * (other.closing - 0.5)
    }
}
