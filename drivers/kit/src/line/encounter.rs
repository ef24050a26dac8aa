//! A car and a rival at one station of a course: how near they are, and what that may cost.

use super::forecast::{Between, Forecast, Instant};
use race_api::math::Real;

/// The seconds that even the lightest contact is taken to cost: with room to give way, and the
/// further seconds at the edge of the road.
const TOUCH_COST: [f64; 2] = [0.6, 1.4];
/// The seconds that its damage costs, over the fourth power of the closing speed, and the most.
const DAMAGE_COST: f64 = 1.2e-3;
const MOST_DAMAGE_COST: f64 = 200.0;
/// Seconds for each metre by which a rival would push the car off the road.
const SQUEEZE_COST: f64 = 0.55;
/// The chance of a contact with no clearance, and the further chance for each metre of overlap.
/// A car that is no faster than another seldom touches it hard enough to matter.
const CONTACT_CHANCE: [f64; 2] = [0.07, 0.2];
/// The share of that which is left once the rival can see the car ahead of it.
const SEEN: f64 = 0.4;
/// How far a rival strays from its forecast in a second, m: with no doubt, and the further distance
/// with the most.
const WANDER: [f64; 2] = [0.12, 0.3];
/// The closing speed up to which a contact does little damage, m/s.
const LIGHT_HIT: f64 = 8.0;
/// The clearance that is wanted for each m/s of a higher closing speed, and the most, m.
const CLEARANCE_FOR_SPEED: f64 = 0.13;
const MOST_MARGIN: f64 = 4.5;
/// Below this speed it takes more room to steer round a car, m/s.
const STANDING_SPEED: f64 = 6.0;

/// The driver's own car at a station.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub station: usize,
    /// From now, s.
    pub time: f64,
    /// Along the line from where it is now, m.
    pub ahead: f64,
    /// From the line, m, and how that changes with each metre.
    pub left: f64,
    pub slope: f64,
    /// The length of its path for each metre of the line.
    pub stretch: f64,
    /// From it to the edges of the corridor, m: the right, then the left.
    pub room: [f64; 2],
    /// m/s.
    pub speed: f64,
    /// The time that the station stands for, s.
    pub duration: f64,
    /// Half its length, and half of what its outline covers across its path with the room that it
    /// leaves, m.
    pub half_size: [f64; 2],
    /// The least time that it keeps behind a car, s.
    pub headway: f64,
}

/// How a rival holds the car up at a station.
#[derive(Clone, Copy)]
pub(super) struct Cap {
    /// The highest speed there, m/s.
    pub speed: f64,
    /// How much later it must get there, s.
    pub delay: f64,
}

impl Cap {
    pub const NONE: Cap = Cap { speed: f64::INFINITY, delay: 0.0 };
}

/// It holds only what is needed of every rival in sight. Most are too far ahead for the rest to matter.
#[derive(Clone, Copy)]
pub(super) struct Encounter<'a> {
    rival: &'a Forecast,
    /// The rival at that time.
    moment: Between<'a>,
    /// How far the rival's centre is ahead, m.
    pub ahead: f64,
    /// How far the rival's path is to the left of the line where the car is, m.
    pub left: f64,
    /// The rival's speed, m/s.
    pub speed: f64,
    /// The distance lengthways between the centres at which the two touch, m.
    pub reach: f64,
    /// How much faster the car is, m/s.
    pub closing: f64,
}

/// How near the two are across the road.
pub(super) struct Across {
    /// The distance between the centres at which they touch, m.
    pub reach: f64,
    /// From the car's side to the rival's, m; negative if one is in the other's path.
    pub clearance: f64,
}

impl<'a> Encounter<'a> {
    /// `None` if the rival is so far ahead or behind that it has no effect. The `instant` is the car's.
    #[inline(always)]
    pub fn new(own: &Passage, instant: Instant, rival: &'a Forecast) -> Option<Encounter<'a>> {
        let moment = rival.between(instant);
        let ahead = (moment.ahead() - own.ahead) * own.stretch;
        let (speed, length) = (moment.mix(|it| it.speed), own.half_size[0] + rival.half_length);
        let closing = own.speed - speed;
        if ahead > own.speed + 3.0 * length || ahead < -2.5 * length - closing.abs() * own.duration
        {
            return None;
        }
        let overlapping = ahead.at_least(-length).at_most(length);
        let left = moment.mix(|it| it.left) - moment.mix(|it| it.slope) * overlapping;
        Some(Encounter { rival, moment, ahead, left, speed, reach: length + 0.2, closing })
    }

    /// The angle between their paths, rad.
    #[inline(always)]
    fn angle(&self, own: &Passage) -> f64 {
        (own.slope - self.moment.mix(|it| it.slope)).abs().at_most(0.7)
    }

    #[inline(always)]
    pub fn across(&self, own: &Passage) -> Across {
        // A corner that only brushes a car of the same speed does no harm.
        let corner =
            own.half_size[0] * self.angle(own) * (0.3 + 0.05 * self.closing.abs()).at_most(1.0);
        let reach = own.half_size[1] + corner + self.moment.mix(|it| it.half_width);
        Across { reach, clearance: (self.left - own.left).abs() - reach }
    }

    /// The clearance at which nothing that the rival is likely to do leads to a contact, m.
    #[inline(always)]
    pub fn margin(&self, own: &Passage) -> f64 {
        let wander = (WANDER[0] + WANDER[1] * self.rival.doubt) * (0.6 + own.time.at_most(2.4));
        let for_speed = CLEARANCE_FOR_SPEED * (self.closing - LIGHT_HIT);
        let for_wander = (wander * (1.0 + 0.25 * self.closing.abs())).at_most(3.0);
        for_wander.at_least(for_speed).at_most(MOST_MARGIN)
    }

    /// Whether this is the last station at which the rival counts.
    #[inline(always)]
    pub fn is_last(&self, own: &Passage) -> bool {
        own.station == self.rival.last_station
    }

    /// Whether the rival may do more than give a slipstream. It is quick, and errs towards yes.
    #[inline(always)]
    pub fn is_close(&self, own: &Passage) -> bool {
        let closed = self.closing.abs() * (own.duration + 0.25 + 0.07 * own.time);
        let gap = self.reach + 0.3 + (own.headway + 0.02) * own.speed + closed;
        self.ahead < gap || self.speed < STANDING_SPEED || self.is_last(own)
    }

    /// Whether the two overlap lengthways within the station's time, or come within `slack` metres.
    #[inline(always)]
    pub fn is_level(&self, own: &Passage, slack: f64) -> bool {
        self.ahead.abs() < self.reach + 0.5 * self.closing.abs() * own.duration + slack
    }

    /// Whether the rival is right behind the car, and no slower.
    #[inline(always)]
    pub fn is_following(&self, own: &Passage) -> bool {
        let in_line = |across: Across| across.clearance < -0.25 * across.reach;
        self.ahead < -0.8 * self.reach
            && self.closing < 1.0
            && self.is_level(own, 2.0)
            && in_line(self.across(own))
    }

    /// How much of the gap to the rival's tail could still be closed with safety, m.
    #[inline(always)]
    fn spare(&self, own: &Passage) -> f64 {
        let standing = (1.0 - self.speed / STANDING_SPEED).clamp(0.0, 1.0) * self.reach;
        let gap = (own.headway + 0.02 * self.rival.doubt) * own.speed + standing;
        self.ahead - self.reach - gap
    }

    /// Whether the car has caught the rival, and must be out of its path or no faster than it.
    /// It allows for the rival being a little slower than expected.
    #[inline(always)]
    pub fn has_caught(&self, own: &Passage) -> bool {
        let closing = self.closing.at_least(0.0);
        let early = (0.05 + 0.2 * self.rival.doubt) * own.time.at_most(1.0);
        self.spare(own) < closing * (own.duration + early) + 0.3
            && self.ahead > -self.reach - 0.5 * closing * own.duration
    }

    /// What keeps the car off the rival, if it must `stay_behind` or if not.
    #[inline(always)]
    pub fn speed_cap(&self, own: &Passage, stay_behind: bool) -> Cap {
        if !self.has_caught(own) {
            return Cap::NONE;
        }
        let from_behind = self.ahead > 0.45 * self.reach || self.closing > 5.0;
        let clearance = self.across(own).clearance;
        if stay_behind || (clearance < 0.0 && from_behind) {
            let spare = self.spare(own);
            // A car that is beside the rival by now drops back only little by little.
            let late = if self.ahead > 0.0 || self.closing > 5.0 {
                -spare * (0.5 * own.time).at_most(1.0)
            } else {
                0.0
            };
            let delay = late.at_least(0.0) / self.speed.at_least(6.0);
            Cap { speed: self.speed + (2.0 * spare).clamp(-3.0, 4.0), delay }
        } else if self.ahead > 0.0 {
            // The less room there is to miss it, the lighter the hit must be.
            let room = clearance.at_least(0.0) * (1.0 - 0.25 * self.rival.doubt);
            let closing = LIGHT_HIT + room * (6.0 + 1.5 * room);
            Cap { speed: self.speed + closing, delay: 0.0 }
        } else {
            Cap::NONE
        }
    }

    /// The seconds that a contact would cost by its damage.
    #[inline(always)]
    pub fn damage(&self, own: &Passage) -> f64 {
        let crossing = self.angle(own) * own.speed;
        let square = self.closing * self.closing + crossing * crossing;
        (DAMAGE_COST * square * square).at_most(MOST_DAMAGE_COST)
    }

    /// The seconds that being level with the rival is expected to cost.
    #[inline(always)]
    pub fn risk(&self, own: &Passage) -> f64 {
        let clearance = self.across(own).clearance;
        let lacking = (1.0 - clearance / self.margin(own)).clamp(0.0, 1.0);
        let overlap = (-clearance).clamp(0.0, 3.0);
        let chance = CONTACT_CHANCE[0] * lacking * lacking + CONTACT_CHANCE[1] * overlap;
        let room = own.room[usize::from(own.left > self.left)].at_least(0.0);
        let touch = TOUCH_COST[0] + TOUCH_COST[1] * (1.0 - 0.45 * room).at_least(0.0);
        // It never counts on a rival to avoid a heavy hit.
        let hit = (chance + 0.7 * (0.2 - clearance).clamp(0.0, 1.0)) * self.damage(own);
        let seen = if self.ahead < -0.2 * self.reach { SEEN } else { 1.0 };
        let squeeze = SQUEEZE_COST * (0.5 - clearance - room).clamp(0.0, 2.0);
        // What lies far ahead can still be changed.
        (seen * (chance * touch + hit) + squeeze) / (1.0 + 0.2 * own.time * own.time)
    }

    /// The share of the car's drag that the rival's slipstream takes away straight behind it.
    #[inline(always)]
    pub fn slipstream(&self) -> f64 {
        let behind = self.ahead > self.reach && self.ahead < self.speed;
        if behind { 1.0 - self.ahead / self.speed } else { 0.0 }
    }
}
