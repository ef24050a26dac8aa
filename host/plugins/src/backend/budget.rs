//! What a worker or a module may still use of its budgets.
//!
//! A worker with many instances gets the budgets of one. So if it keeps within them, each of its
//! instances would have alone.

use crate::backend::Phase;
use crate::{Budgets, Failure, Fault};

/// What a driver may print at once, bytes.
const OUTPUT_RESERVE: u64 = 16 << 20;
/// What each call adds to that reserve, bytes.
const OUTPUT_PER_CALL: u64 = 4 << 10;

#[derive(Clone)]
pub(super) struct BudgetTracker {
    budgets: Budgets,
    phase: Phase,
    /// What is left for the racing ticks, s.
    reserve: f64,
    /// What is left for this turn in any other phase, s.
    left_in_turn: f64,
    /// Ticks begun since the last charge.
    ticks: u32,
    /// To be added to the next charge, s.
    extra_time: f64,
    /// What it may still print, bytes.
    output: u64,
}

impl BudgetTracker {
    pub fn new(budgets: Budgets) -> BudgetTracker {
        let (reserve, left_in_turn) = (budgets.reserve, budgets.planning);
        BudgetTracker {
            budgets,
            phase: Phase::Planning,
            reserve,
            left_in_turn,
            ticks: 0,
            extra_time: 0.0,
            output: OUTPUT_RESERVE,
        }
    }

    /// Whether the time used so far must be charged before a turn of this phase begins.
    #[inline]
    pub fn needs_charging_before(&self, phase: Phase) -> bool {
        (self.phase, phase) != (Phase::Racing, Phase::Racing)
    }

    #[inline]
    pub fn begin(&mut self, phase: Phase, calls: usize) {
        self.phase = phase;
        self.ticks += u32::from(phase == Phase::Racing);
        self.left_in_turn = self.allowance();
        self.output = OUTPUT_RESERVE.min(self.output + OUTPUT_PER_CALL * calls as u64);
    }

    /// The most that the turn that has just begun may take, s.
    #[inline]
    pub fn available(&self) -> f64 {
        match self.phase {
            Phase::Racing => self.reserve + self.budgets.tick,
            Phase::Planning | Phase::FirstTick | Phase::Leaving => self.left_in_turn,
        }
    }

    /// Adds time, s, to the next charge.
    pub fn add_to_next_charge(&mut self, time: f64) {
        self.extra_time += time;
    }

    /// Takes time, s, from the budget of the present phase.
    #[inline]
    pub fn charge(&mut self, time: f64) -> Result<(), Fault> {
        let time = time + std::mem::take(&mut self.extra_time);
        let refill = self.budgets.tick * f64::from(std::mem::take(&mut self.ticks));
        let left = if self.phase == Phase::Racing {
            self.reserve = self.budgets.reserve.min(self.reserve + refill - time);
            self.reserve
        } else {
            self.left_in_turn -= time;
            self.left_in_turn
        };
        if left >= 0.0 { Ok(()) } else { Err(self.timeout()) }
    }

    /// Whether it may print that many more bytes.
    pub fn allows_output(&mut self, bytes: u64) -> bool {
        let allowed = bytes < self.output;
        self.output = self.output.saturating_sub(bytes);
        allowed
    }

    /// The most that a turn of this phase may take, s.
    fn allowance(&self) -> f64 {
        match self.phase {
            Phase::Planning => self.budgets.planning,
            Phase::FirstTick => 2.0 * self.budgets.reserve + self.budgets.tick,
            Phase::Racing | Phase::Leaving => self.budgets.reserve + self.budgets.tick,
        }
    }

    /// The fault of having used up the budget of the present phase.
    #[cold]
    pub fn timeout(&self) -> Fault {
        Fault::new(Failure::Timeout, self.overrun())
    }

    fn overrun(&self) -> String {
        let Budgets { planning, tick, reserve, .. } = self.budgets;
        match self.phase {
            Phase::Planning => {
                format!("it took over {planning} s to load or plan (--planning-budget)")
            }
            Phase::FirstTick => {
                format!(
                    "its first tick took over twice the reserve of {reserve} s (--reserve-budget)"
                )
            }
            Phase::Racing => format!(
                "it used up {tick} s a tick (--tick-budget) and a reserve of {reserve} s (--reserve-budget)"
            ),
            Phase::Leaving => format!("its `destroy` took over {reserve} s (--reserve-budget)"),
        }
    }
}

pub(super) fn out_of_memory(budgets: &Budgets) -> Fault {
    let limit = budgets.memory;
    Fault::new(
        Failure::Memory,
        format!("it needed more than {limit} MiB of memory (--memory-budget)"),
    )
}

pub(super) fn flood() -> Fault {
    Fault::new(Failure::BadOutput, "it flooded its output")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn racing() -> BudgetTracker {
        BudgetTracker::new(Budgets { tick: 0.01, reserve: 1.0, ..Budgets::DEFAULT })
    }

    fn tick(budget: &mut BudgetTracker, time: f64) -> bool {
        budget.begin(Phase::Racing, 1);
        budget.charge(time).is_ok()
    }

    #[test]
    fn quick_ticks_refill_the_reserve_but_never_beyond_its_size() {
        let mut budget = racing();
        for _ in 0..3 {
            assert!(tick(&mut budget, 0.9));
            assert!((0..1000).all(|_| tick(&mut budget, 0.0)));
        }
        assert!(!tick(&mut budget, 1.02));
    }

    #[test]
    fn ticks_a_little_too_slow_drain_the_reserve() {
        let mut budget = racing();
        assert_eq!((0..).take_while(|_| tick(&mut budget, 0.04)).count(), 33);
    }
}
