//! Simulates driving a path, from station to station and among the rivals' forecasts.

use super::encounter::{Cap, Encounter, Passage};
use super::evaluate::{CREEP_SPEED, Evaluator, Path};
use super::forecast::Instant;
use super::horizon::STATIONS;
use super::shaping::Column;
use super::surroundings::MOST_RIVALS;
use race_api::math::Real;

/// The least time that a point mass keeps behind a car, and that an engine car keeps, s.
const HEADWAY: [f64; 2] = [0.01, 0.18];
/// For how many seconds a lack of speed at the end of a course goes on costing.
const RECOVERY_TIME: f64 = 3.0;

/// Hears of the rivals that a path meets, by their indices.
pub(super) trait Meetings {
    /// How a close rival holds the car up.
    fn cap(&mut self, own: &Passage, rival: usize, encounter: &Encounter) -> Cap;

    /// The car is close to a rival, at the speed that all of them allow. Tells whether that rival
    /// still matters afterwards.
    fn meet(&mut self, own: &Passage, rival: usize, encounter: &Encounter) -> bool;

    /// A rival is ahead, but not close.
    #[inline(always)]
    fn follow(&mut self, _own: &Passage, _encounter: &Encounter) {}
}

impl Evaluator<'_> {
    /// Gives the time that a path takes, with what the speed at its end is worth, and the speeds that
    /// the rivals allow.
    #[inline(always)]
    pub fn drive(&self, path: &Path, meetings: &mut impl Meetings) -> (f64, Column) {
        let (stations, envelope) = (&self.horizon.stations, self.way.envelope());
        let (mut time, mut speed, mut slipstream) = (0.0, self.speed.at_least(CREEP_SPEED), 0.0);
        let (mut caps, mut braking) = ([envelope.top_speed(); STATIONS], None);
        let rivals = &self.rivals[..self.rivals.len().min(MOST_RIVALS)];
        // A bit for each rival that still matters.
        let mut left_over = (1 << rivals.len()) - 1;
        for i in 1..STATIONS {
            let (ground, length) = (&stations[i - 1].point.ground, path.bends.lengths[i - 1]);
            let push = if envelope.is_point_mass() {
                envelope.acceleration(ground, speed, path.bends.curvatures[i - 1])
            } else {
                envelope.rough_acceleration(ground, speed, speed * speed * path.strains[i - 1])
            };
            let push = push + slipstream * envelope.drag(speed);
            let free = (speed * speed + 2.0 * length * push).at_least(0.0).sqrt();
            let free = free.at_most(path.limits[i]).at_least(CREEP_SPEED);
            let before = (time, speed);
            (time, speed, slipstream) = (time + 2.0 * length / (speed + free), free, 0.0);
            left_over &= self.in_sight[i];
            if left_over == 0 {
                continue;
            }

            let (mut own, mut instant) = (self.passage(path, i, time, speed), Instant::after(time));
            let (mut close, mut most, mut delay) = (0, f64::INFINITY, 0.0);
            for index in indices(left_over) {
                let Some(encounter) = Encounter::new(&own, instant, &rivals[index]) else {
                    continue;
                };
                let across = 1.0 - (encounter.left - own.left).abs() / envelope.size()[1];
                slipstream = slipstream.at_least(across * encounter.slipstream());
                if encounter.is_close(&own) {
                    let cap = meetings.cap(&own, index, &encounter);
                    (most, delay) = (most.at_most(cap.speed), delay.at_least(cap.delay));
                    close |= 1 << index;
                } else {
                    meetings.follow(&own, &encounter);
                }
            }
            if most < free {
                caps[i] = most.at_least(CREEP_SPEED);
                // If it cannot slow that much, it gets here as a car that brakes at once does.
                let hardest = braking.get_or_insert_with(|| self.braking(path));
                let slowed =
                    (before.0 + 2.0 * length / (before.1 + caps[i])).at_least(time + delay);
                // Once it has dropped back, it need be no slower than the rival.
                let next = (caps[i] + (1.5 * delay * caps[i]).at_most(3.0)).at_most(free);
                time = slowed.at_most(hardest.times[i].at_least(time));
                speed = next.at_least(hardest.speeds[i].at_most(free));
                (own, instant) = (self.passage(path, i, time, speed), Instant::after(time));
                // Having slowed, it may be close to any of them.
                close = left_over;
            }
            for index in indices(close) {
                let encounter = Encounter::new(&own, instant, &rivals[index]);
                if encounter.is_some_and(|encounter| !meetings.meet(&own, index, &encounter)) {
                    left_over &= !(1 << index);
                }
            }
        }
        let time = time + RECOVERY_TIME * (1.0 - speed / stations[STATIONS - 1].point.speed);
        (time, caps)
    }

    #[inline(always)]
    fn passage(&self, path: &Path, i: usize, time: f64, speed: f64) -> Passage {
        let (station, envelope) = (&self.horizon.stations[i], self.way.envelope());
        let (left, stretch) = (path.lefts[i], path.bends.stretches[i]);
        let [length, width] = envelope.size();
        let used = speed * speed * path.bends.curvatures[i].abs() / self.grip;
        let covered = width + length * envelope.slip_angle(used, speed);
        Passage {
            station: i,
            time,
            ahead: station.ahead,
            left,
            slope: path.slopes[i],
            stretch,
            room: [station.point.room[0] + left, station.point.room[1] - left],
            speed,
            duration: station.length * stretch / speed,
            headway: HEADWAY[usize::from(!envelope.is_point_mass())],
            half_size: [length / 2.0, covered / 2.0 + self.elbow_room],
        }
    }
}

/// The places of the bits that are set.
#[inline(always)]
fn indices(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}
