//! A confidence sequence for the mean of bounded values: an interval that holds at all times at
//! once, whatever the values' distribution. So a test may stop whenever it likes.
//!
//! It is the betting method of Waudby-Smith and Ramdas (2023). To test whether the mean is at most
//! `m`, each value `x` multiplies the evidence by `1 + stake * (x - m) / (m - least)`. If the mean
//! is at most `m`, the evidence is not expected to grow, and by Ville's inequality the chance that
//! it ever reaches `1 / p` is at most `p`. The same holds for a weighted mean over several stakes.
//!
//! The values may come in rounds of one from each track, although the tracks' means differ. If they
//! are independent, a round's expected factor is the product of the tracks' expected factors, which
//! is at most a power of their mean. So the evidence may be examined after each whole round.

use race_api::math::{exp, ln};

/// The first stake, which is best for a steady difference. Each further one is half of the last.
const HIGHEST_STAKE: f64 = 0.95;
const STAKES: usize = 10;

/// The range that every value lies in, and the chance that the interval ever misses their mean.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounded {
    pub least: f64,
    pub most: f64,
    pub error_rate: f64,
}

/// The logarithm of the evidence at each stake.
struct Evidence([f64; STAKES]);

impl Evidence {
    /// The evidence that the true mean is farther from `bound` than `mean` is.
    fn beyond(mean: f64, bound: f64, values: &[f64]) -> Evidence {
        Evidence(std::array::from_fn(|index| {
            let stake = HIGHEST_STAKE / f64::from(1 << index) / (mean - bound);
            // Eight factors are far from overflow, and need only one logarithm.
            let product =
                |values: &[f64]| values.iter().map(|x| 1.0 + stake * (x - mean)).product();
            values.chunks(8).map(|values| ln(product(values))).sum()
        }))
    }

    /// Whether it would be enough with `times` as many values of the same kind.
    fn suffices(&self, times: f64, error_rate: f64) -> bool {
        // The weights 1/2, 1/6, 1/12 and so on add up to less than 1.
        let weighted = (1..).zip(self.0).map(|(rank, evidence): (i32, f64)| {
            exp((times * evidence).clamp(-100.0, 100.0)) / f64::from(rank * (rank + 1))
        });
        // Each side of the interval has half of the error rate.
        weighted.sum::<f64>() >= 2.0 / error_rate
    }
}

impl Bounded {
    /// The lower and the upper end of the interval.
    pub fn interval(&self, values: &[f64]) -> [f64; 2] {
        debug_assert!(values.iter().all(|value| (self.least..=self.most).contains(value)));
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        [self.least, self.most].map(|bound| {
            let is_excluded =
                |end| Evidence::beyond(end, bound, values).suffices(1.0, self.error_rate);
            if (mean - bound).abs() < 1e-12 { bound } else { bisect(bound, mean, is_excluded) }
        })
    }

    /// How many times as many values like these would exclude a mean of zero, if `limit` times would.
    pub fn times_needed(&self, values: &[f64], limit: f64) -> Option<f64> {
        let bound = if values.iter().sum::<f64>() > 0.0 { self.least } else { self.most };
        let evidence = Evidence::beyond(0.0, bound, values);
        let suffices = |times| evidence.suffices(times, self.error_rate);
        suffices(limit).then(|| bisect(limit, 1.0, suffices))
    }
}

/// The point nearest to `no` at which `holds` is still true, on the way from `yes`.
fn bisect(mut yes: f64, mut no: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..32 {
        let middle = (yes + no) / 2.0;
        *(if holds(middle) { &mut yes } else { &mut no }) = middle;
    }
    yes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::{RETIREMENT, looks};
    use race_api::math::Random;

    const TEST: Bounded = Bounded { least: -RETIREMENT, most: RETIREMENT, error_rate: 0.05 };
    const TRIALS: usize = 200;

    /// The shares of comparisons that say "better" and "worse". B fails at the rate `failures`, and
    /// otherwise is so much faster that the mean over the tracks is `truth`. Each track adds its own
    /// offset to the pace, and these add up to zero.
    fn verdicts(failures: f64, truth: f64, tracks: &[f64]) -> [f64; 2] {
        let pace = (truth - failures * RETIREMENT) / (1.0 - failures);
        let (mut random, mut counts) = (Random::new(7), [0.0; 2]);
        for _ in 0..TRIALS {
            let (mut values, mut done) = (Vec::new(), 0);
            let mut sums = [[0.0; STAKES]; 2];
            for rounds in looks(256) {
                values.clear();
                for offset in tracks.iter().cycle().take((rounds - done) * tracks.len()) {
                    let finish = pace + offset + random.between(-0.05, 0.05);
                    values.push(if random.between(0.0, 1.0) < failures {
                        RETIREMENT
                    } else {
                        finish
                    });
                }
                done = rounds;
                let verdict =
                    [TEST.most, TEST.least].into_iter().zip(&mut sums).position(|(bound, sum)| {
                        let new = Evidence::beyond(0.0, bound, &values).0;
                        sum.iter_mut().zip(new).for_each(|(sum, new)| *sum += new);
                        Evidence(*sum).suffices(1.0, TEST.error_rate)
                    });
                if let Some(side) = verdict {
                    counts[side] += 1.0;
                    break;
                }
            }
        }
        counts.map(|count| count / TRIALS as f64)
    }

    /// With `--nocapture` it prints the rates.
    #[test]
    fn rare_failures_cause_no_more_wrong_verdicts_than_the_error_rate() {
        let six = [-1.0, -0.5, 0.0, 0.0, 0.5, 1.0];
        for failures in [0.002, 0.005, 0.02, 0.05, 0.2] {
            for tracks in [&[0.0][..], &six] {
                let [none, loss, gain, planted] =
                    [0.0, 0.02, -0.02, -0.5].map(|truth| verdicts(failures, truth, tracks));
                let (wrong, power) = ([none[0] + none[1], loss[0], gain[1]], planted[0]);
                println!(
                    "failures {failures}, tracks {}: wrong {wrong:?}, power {power}",
                    tracks.len()
                );
                assert!(wrong.iter().all(|&rate| rate <= TEST.error_rate) && planted[1] == 0.0);
                assert!(power >= 0.95 || tracks.len() == 1 || failures > 0.05);
            }
        }
    }

    #[test]
    fn a_clean_record_leaves_room_for_the_failures_that_it_could_have_missed() {
        let [low, high] = Bounded { least: 0.0, most: 1.0, error_rate: 0.05 }.interval(&[0.0; 100]);
        // A rate of 3.62% gives 100 clean races one time in 40, so no valid bound is lower.
        assert!(low == 0.0 && (0.0362..0.05).contains(&high), "{low} to {high}");
    }

    #[test]
    fn the_number_of_values_that_it_asks_for_settles_the_question() {
        let needed = (20.0 * TEST.times_needed(&[-0.1; 20], 1e6).unwrap()).ceil() as usize;
        assert!(TEST.interval(&vec![-0.1; needed])[1] < 0.0);
        assert!(TEST.interval(&vec![-0.1; needed - 2])[1] > 0.0);
        assert_eq!(TEST.times_needed(&[0.0; 20], 1e6), None);
    }
}
