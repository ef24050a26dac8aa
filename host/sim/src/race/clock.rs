//! The clock of a race under TORCS's rules: a countdown, and then ticks of 20 or 22 ms.

use crate::Model;
pub(super) use crate::four_wheel::STEP;

/// TORCS calls its drivers when at least this long has passed since the last call, s.
const CALL_INTERVAL: f64 = 0.02;
/// The steps in an ordinary tick.
const STEPS_IN_TICK: u32 = 10;

/// How a car is to be moved in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TickPlan {
    /// How many steps of [`STEP`] the tick lasts.
    pub steps: u32,
    /// Whether the tick is part of the countdown, in which only the engine and the steering move.
    pub frozen: bool,
}

impl TickPlan {
    /// Every tick under RARS's rules.
    pub const USUAL: TickPlan = TickPlan { steps: STEPS_IN_TICK, frozen: false };
}

/// The time at which a tick starts, and how long the tick is.
///
/// An oddity that clients feel is kept: TORCS adds up its steps in floating point, and for long
/// stretches ten of them come to a hair under the interval, so that a tick has eleven.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    /// s, negative in the countdown.
    pub time: f64,
    pub plan: TickPlan,
    /// When the next tick starts, s.
    next: f64,
    /// Whether the car model can run a tick of eleven steps.
    ticks_vary: bool,
}

impl Clock {
    /// The clock in the first tick.
    pub fn new(model: Model) -> Clock {
        let ticks_vary = match model {
            Model::PointMass | Model::Engine => false,
            Model::FourWheel => true,
        };
        // The clock starts at -2 s, and the drivers count as last called at -1 s.
        let mut first = -2.0;
        while first + 1.0 < CALL_INTERVAL {
            first += STEP;
        }
        let mut clock = Clock { time: first, plan: TickPlan::USUAL, next: first, ticks_vary };
        clock.advance();
        clock
    }

    /// Goes to the next tick. One starts at exactly 0, although TORCS calls no driver then, so that
    /// every tick is either all countdown or all race.
    pub fn advance(&mut self) {
        self.time = self.next;
        self.plan = TickPlan { steps: 0, frozen: self.time < 0.0 };
        while !self.is_tick_complete() {
            self.next += STEP;
            self.plan.steps += 1;
        }
        if self.plan.frozen && self.next > -STEP / 2.0 {
            self.next = 0.0;
        }
    }

    fn is_tick_complete(&self) -> bool {
        match self.ticks_vary {
            true => self.next - self.time >= CALL_INTERVAL,
            false => self.plan.steps == STEPS_IN_TICK,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(ticks_vary: bool) -> impl Iterator<Item = Clock> {
        let first = Clock { ticks_vary, ..Clock::new(Model::Engine) };
        std::iter::successors(Some(first), |&(mut clock)| {
            clock.advance();
            Some(clock)
        })
    }

    #[test]
    fn the_countdown_has_49_ticks_and_ends_at_exactly_0() {
        for ticks_vary in [false, true] {
            let ticks: Vec<_> = ticks(ticks_vary).take(51).collect();
            assert!((ticks[0].time + 0.98).abs() < 1e-9);
            assert!(ticks[..49].iter().all(|it| it.plan == TickPlan { steps: 10, frozen: true }));
            assert_eq!((ticks[49].time, ticks[49].plan), (0.0, TickPlan::USUAL));
            assert!((ticks[50].time - 0.02).abs() < 1e-9);
        }
    }

    #[test]
    fn ticks_have_eleven_steps_when_they_do_in_torcs() {
        let long = [(2.0, 8.0), (16.0, 32.0), (64.0, 128.0), (512.0, 600.0)];
        for Clock { time, plan, .. } in ticks(true).take_while(|clock| clock.time < 599.0) {
            let within =
                |margin| long.iter().any(|(a, b)| (a - margin..b + margin).contains(&time));
            if within(-0.03) {
                assert_eq!(plan.steps, 11, "at {time} s");
            } else if time > 1.1 && !within(0.03) {
                assert_eq!(plan.steps, 10, "at {time} s");
            }
        }
        assert!(ticks(false).take(2000).all(|clock| clock.plan.steps == 10));
    }
}
