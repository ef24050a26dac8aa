//! Choosing between yielding and sleeping, while the other side has the turn.
//!
//! On an idle machine a reply comes within a few yields, far sooner than a sleeper could be woken.
//! On a busy one each yield hands a whole time slice to another program, whereas a thread that is
//! woken from sleep runs first. So a slow yield stops all yielding for a pause, which doubles each
//! time that the next yield is slow too.

use std::thread;
use std::time::{Duration, Instant};

/// The most yields in one wait.
const YIELDS: usize = 50;
/// A yield that takes this long has given a time slice away.
const SLOW: Duration = Duration::from_millis(1);
const SHORTEST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);
/// A slow yield this soon after a pause shows that the machine is still busy.
const STILL_BUSY: Duration = Duration::from_millis(5);

pub(super) struct YieldBackoff {
    pause: Duration,
    paused_until: Instant,
}

impl Default for YieldBackoff {
    fn default() -> YieldBackoff {
        YieldBackoff { pause: Duration::ZERO, paused_until: Instant::now() }
    }
}

impl YieldBackoff {
    /// Yields until `is_ready`, for as long as that is worthwhile. False if it is time to sleep.
    #[inline]
    pub fn yield_until(&mut self, mut is_ready: impl FnMut() -> bool) -> bool {
        for _ in 0..YIELDS {
            if is_ready() {
                return true;
            }
            let began = Instant::now();
            if began < self.paused_until {
                return false;
            }
            thread::yield_now();
            self.note(began, Instant::now());
        }
        false
    }

    fn note(&mut self, began: Instant, ended: Instant) {
        if ended - began >= SLOW {
            let pause = if began - self.paused_until < STILL_BUSY {
                2 * self.pause
            } else {
                SHORTEST_PAUSE
            };
            self.pause = pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            self.paused_until = ended + self.pause;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_while_yields_stay_slow_and_start_again_after_a_quiet_time() {
        let mut backoff = YieldBackoff::default();
        let mut pause_after = |quiet, yielded| {
            let began = backoff.paused_until + Duration::from_millis(quiet);
            let ended = began + Duration::from_millis(yielded);
            backoff.note(began, ended);
            backoff.paused_until.saturating_duration_since(ended).as_millis()
        };
        let yields = [(0, 0), (0, 3), (1, 3), (0, 3), (100, 3)];
        assert_eq!(yields.map(|(quiet, yielded)| pause_after(quiet, yielded)), [0, 2, 4, 8, 2]);
    }
}
