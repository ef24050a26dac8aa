//! A car and a rival at one station of a course: how near they are, and what that may cost.

use super::forecast::Forecast;
use race_api::math::Real;

/// The seconds that even the lightest contact is taken to cost: with room to give way, and the
/// further seconds at the edge of the road.
const TOUCH_COST: [f64; 2] = [0.6, 1.4];
/// The seconds that its damage costs, over the fourth power of the closing speed, and the most.
const DAMAGE_COST: f64 = 7e-4;
const MOST_DAMAGE_COST: f64 = 200.0;
/// Seconds for each metre by which a rival would push the car off the road.
const SQUEEZE_COST: f64 = 1.0;
/// The chance of a contact with no clearance, and the further chance for each metre of overlap.
/// A car that is no faster than another seldom touches it hard enough to matter.
const CONTACT_CHANCE: [f64; 2] = [0.1, 0.15];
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

/// The driver's own car at a station.
#[derive(Clone, Copy)]
pub(super) struct Passage {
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
    /// Half its length, and half of what its outline covers across its path, m.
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

#[derive(Clone, Copy)]
pub(super) struct Encounter {
    /// How far the rival's centre is ahead, m.
    pub ahead: f64,
    /// How far the rival's path is to the left of the line where the car is, m.
    pub left: f64,
    /// The rival's speed, m/s.
    pub speed: f64,
    /// The distances between the centres at which the two touch, m: lengthways, and sideways.
    pub reach: [f64; 2],
    /// From the car's side to the rival's, m; negative if one is in the other's path.
    pub clearance: f64,
    /// The clearance at which nothing that the rival is likely to do leads to a contact, m.
    pub margin: f64,
    /// How much faster the car is, m/s.
    pub closing: f64,
    /// How fast it crosses the rival's path, m/s.
    crossing: f64,
}

impl Encounter {
    /// `None` if the rival is so far ahead or behind that it has no effect.
    #[inline(always)]
    pub fn new(own: &Passage, rival: &Forecast, elbow_room: f64) -> Option<Encounter> {
        let moment = rival.at(own.time);
        let (ahead, closing) = ((moment.ahead - own.ahead) * own.stretch, own.speed - moment.speed);
        let length = own.half_size[0] + rival.half_length;
        if ahead < -2.5 * length - closing.abs() * own.duration || ahead > own.speed + 3.0 * length
        {
            return None;
        }
        let angle = (own.slope - moment.slope).abs().at_most(0.7);
        // A corner that only brushes a car of the same speed does no harm.
        let corner = own.half_size[0] * angle * (0.3 + 0.05 * closing.abs()).at_most(1.0);
        let width = own.half_size[1] + corner + moment.half_width + elbow_room;
        let left = moment.left - moment.slope * ahead.clamp(-length, length);
        let wander = (WANDER[0] + WANDER[1] * rival.doubt) * (0.6 + own.time.at_most(2.4));
        let for_speed = CLEARANCE_FOR_SPEED * (closing - LIGHT_HIT);
        Some(Encounter {
            ahead,
            left,
            speed: moment.speed,
            reach: [length + 0.2, width],
            clearance: (left - own.left).abs() - width,
            margin: (wander * (1.0 + 0.25 * closing.abs()))
                .at_most(3.0)
                .at_least(for_speed)
                .at_most(MOST_MARGIN),
            closing,
            crossing: angle * own.speed,
        })
    }

    /// Whether the two overlap lengthways within the station's time, or come within `slack` metres.
    #[inline(always)]
    pub fn is_level(&self, own: &Passage, slack: f64) -> bool {
        self.ahead.abs() < self.reach[0] + 0.5 * self.closing.abs() * own.duration + slack
    }

    /// Whether the rival is right behind the car, and no slower.
    #[inline(always)]
    pub fn is_following(&self, own: &Passage) -> bool {
        let in_line = self.clearance < -0.25 * self.reach[1];
        in_line
            && self.ahead < -0.8 * self.reach[0]
            && self.closing < 1.0
            && self.is_level(own, 2.0)
    }

    /// How much of the gap to the rival's tail could still be closed with safety, m.
    #[inline(always)]
    fn spare(&self, own: &Passage, rival: &Forecast) -> f64 {
        // It takes room to steer round a car that stands.
        let standing = (1.0 - self.speed / 6.0).clamp(0.0, 1.0) * self.reach[0];
        let gap = (own.headway + 0.02 * rival.doubt) * own.speed + standing;
        self.ahead - self.reach[0] - gap
    }

    /// Whether the car has caught the rival, and must be out of its path or no faster than it.
    /// It allows for the rival being a little slower than expected.
    #[inline(always)]
    pub fn has_caught(&self, own: &Passage, rival: &Forecast) -> bool {
        let closing = self.closing.at_least(0.0);
        let early = (0.05 + 0.2 * rival.doubt) * own.time.at_most(1.0);
        self.spare(own, rival) < closing * (own.duration + early) + 0.3
            && self.ahead > -self.reach[0] - 0.5 * closing * own.duration
    }

    /// What keeps the car off the rival, if it must `stay_behind` or if not.
    #[inline(always)]
    pub fn speed_cap(&self, own: &Passage, rival: &Forecast, stay_behind: bool) -> Cap {
        if !self.has_caught(own, rival) {
            return Cap::NONE;
        }
        let from_behind = self.ahead > 0.45 * self.reach[0] || self.closing > 5.0;
        if stay_behind || (self.clearance < 0.0 && from_behind) {
            let spare = self.spare(own, rival);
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
            let room = self.clearance.at_least(0.0) * (1.0 - 0.25 * rival.doubt);
            let closing = LIGHT_HIT + room * (6.0 + 1.5 * room);
            Cap { speed: self.speed + closing, delay: 0.0 }
        } else {
            Cap::NONE
        }
    }

    /// The seconds that a contact would cost by its damage.
    #[inline(always)]
    pub fn damage(&self) -> f64 {
        let square = self.closing * self.closing + self.crossing * self.crossing;
        (DAMAGE_COST * square * square).at_most(MOST_DAMAGE_COST)
    }

    /// The seconds that being level with the rival is expected to cost.
    #[inline(always)]
    pub fn risk(&self, own: &Passage) -> f64 {
        let lacking = (1.0 - self.clearance / self.margin).clamp(0.0, 1.0);
        let overlap = (-self.clearance).clamp(0.0, 3.0);
        let chance = CONTACT_CHANCE[0] * lacking * lacking + CONTACT_CHANCE[1] * overlap;
        let room = own.room[usize::from(own.left > self.left)].at_least(0.0);
        let touch = TOUCH_COST[0] + TOUCH_COST[1] * (1.0 - 0.45 * room).at_least(0.0);
        // It never counts on a rival to avoid a heavy hit.
        let hit = (chance + 0.7 * (0.2 - self.clearance).clamp(0.0, 1.0)) * self.damage();
        let seen = if self.ahead < -0.2 * self.reach[0] { SEEN } else { 1.0 };
        let squeeze = SQUEEZE_COST * (0.5 - self.clearance - room).clamp(0.0, 2.0);
        // What lies far ahead can still be changed.
        (seen * (chance * touch + hit) + squeeze) / (1.0 + 0.2 * own.time * own.time)
    }

    /// The share of the car's drag that the rival's slipstream takes away straight behind it.
    #[inline(always)]
    pub fn slipstream(&self) -> f64 {
        let behind = self.ahead > self.reach[0] && self.ahead < self.speed;
        if behind { 1.0 - self.ahead / self.speed } else { 0.0 }
    }
}
