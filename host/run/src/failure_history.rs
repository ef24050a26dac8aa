//! Deciding whether the failures in a race are the drivers' own.
//!
//! A driver may fail because the machine did for a moment, as when it cannot open a file, and the
//! host cannot see that. So a failure counts only when it has been repeated. That is decided for each
//! car, since one driver's real failure says nothing about another's.

use race_plugins::{CarFailure, Failure, Refusal};

/// A car's failure counts in any case if it has failed this often before. This limits the attempts
/// for a driver that fails differently each time.
const MAX_UNREPEATED: usize = 2;

/// The failures in the earlier attempts at one race.
#[derive(Default)]
pub(crate) struct FailureHistory(Vec<CarFailure>);

impl FailureHistory {
    pub fn of(first_attempt: &[CarFailure]) -> FailureHistory {
        FailureHistory(first_attempt.into())
    }

    /// Adds the failures of an attempt, and returns whether all of them count. If not, the race must
    /// be run again.
    pub fn confirm(&mut self, attempt: &[CarFailure]) -> bool {
        let all_count = attempt.iter().all(|failure| self.counts(failure));
        self.0.extend(attempt);
        all_count
    }

    fn counts(&self, new: &CarFailure) -> bool {
        let earlier = || self.0.iter().filter(|old| old.car == new.car);
        // The tick in which a time budget runs out depends on the machine's load.
        let is_repeated = |old: &CarFailure| {
            old.failure == new.failure
                && (old.ticks == new.ticks || new.failure == Failure::Timeout)
        };
        earlier().any(is_repeated) || earlier().count() >= MAX_UNREPEATED
    }
}

/// Refusals as failures, since they too may come from the machine.
pub(crate) fn failures_of(refusals: &[Refusal]) -> Vec<CarFailure> {
    let failure = |it: &Refusal| CarFailure { car: it.car, failure: Failure::Refused, ticks: 0 };
    refusals.iter().map(failure).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Failure::{Crashed, Memory, Timeout};

    /// For each attempt, whether it is confirmed. A failure is its car, its kind and its ticks.
    fn verdicts(attempts: &[&[(usize, Failure, u64)]]) -> Vec<bool> {
        let mut history = FailureHistory::default();
        let failure = |&(car, failure, ticks): &_| CarFailure { car, failure, ticks };
        let verdict =
            |attempt: &&[_]| history.confirm(&Vec::from_iter(attempt.iter().map(failure)));
        attempts.iter().map(verdict).collect()
    }

    #[test]
    fn each_car_must_repeat_its_own_failure() {
        let (first, second) = ((0, Crashed, 7), (1, Crashed, 7));
        assert_eq!(verdicts(&[&[first], &[]]), [false, true]);
        assert_eq!(verdicts(&[&[first], &[first, second], &[first]]), [false, false, true]);
        assert_eq!(verdicts(&[&[first], &[second], &[first, second]]), [false, false, true]);
    }

    #[test]
    fn a_timeout_is_repeated_in_any_tick() {
        assert_eq!(verdicts(&[&[(0, Timeout, 7)], &[(0, Timeout, 9)]]), [false, true]);
    }

    #[test]
    fn a_car_that_fails_differently_each_time_gets_three_attempts() {
        let attempts: [&[_]; 3] = [&[(0, Crashed, 7)], &[(0, Memory, 7)], &[(0, Crashed, 8)]];
        assert_eq!(verdicts(&attempts), [false, false, true]);
    }
}
