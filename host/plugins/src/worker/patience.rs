//! Choosing between yielding and sleeping, while the other side has the turn.
//!
//! On an idle machine a reply comes within a few yields, far sooner than a sleeper could be woken.
//! On a busy one each yield hands a whole time slice to another program, whereas a sleeper that is
//! woken goes first. So after a slow yield there is a rest from yielding, longer each time it recurs.

use std::thread;
use std::time::{Duration, Instant};

/// The most yields in one wait.
const YIELDS: usize = 50;
/// A yield that takes this long has given a time slice away.
const SLOW: Duration = Duration::from_millis(1);
/// The first and the longest rest.
const RESTS: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(500)];
/// A slow yield this soon after a rest shows that the machine is still busy.
const RELAPSE: Duration = Duration::from_millis(5);

pub(super) struct Patience {
    rest: Duration,
    rests_until: Instant,
}

impl Default for Patience {
    fn default() -> Patience {
        Patience { rest: Duration::ZERO, rests_until: Instant::now() }
    }
}

impl Patience {
    /// Yields until `is_ready`, for as long as that is worthwhile. False if it is time to sleep.
    #[inline]
    pub fn yield_until(&mut self, mut is_ready: impl FnMut() -> bool) -> bool {
        for _ in 0..YIELDS {
            if is_ready() {
                return true;
            }
            let began = Instant::now();
            if began < self.rests_until {
                return false;
            }
            thread::yield_now();
            self.note(began, Instant::now());
        }
        false
    }

    fn note(&mut self, began: Instant, ended: Instant) {
        if ended - began >= SLOW {
            let rest = if began - self.rests_until < RELAPSE { 2 * self.rest } else { RESTS[0] };
            self.rest = rest.clamp(RESTS[0], RESTS[1]);
            self.rests_until = ended + self.rest;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rests_grow_while_yields_stay_slow_and_start_afresh_after_a_calm() {
        let mut patience = Patience::default();
        let mut rest_after = |calm, yielded| {
            let began = patience.rests_until + Duration::from_millis(calm);
            let ended = began + Duration::from_millis(yielded);
            patience.note(began, ended);
            patience.rests_until.saturating_duration_since(ended).as_millis()
        };
        let yields = [(0, 0), (0, 3), (1, 3), (0, 3), (100, 3)];
        assert_eq!(yields.map(|(calm, yielded)| rest_after(calm, yielded)), [0, 2, 4, 8, 2]);
    }
}
