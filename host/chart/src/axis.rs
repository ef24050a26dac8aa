//! The axes of a chart.

/// The first digits of the steps between ticks that count as round.
const ROUND_STEPS: [f64; 9] = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0];
/// The most powers of ten that are tried for a step.
const MAX_POWERS: usize = 12;

/// A linear axis. For another kind, convert the values and label the ticks with the originals.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// Such as "Engine speed, rpm".
    pub name: String,
    /// The values at its left and right end, or at its bottom and top.
    pub range: [f64; 2],
    /// The values that get a grid line, each with its label. A label may have several lines.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis whose ticks are labelled with their values.
    pub fn new(name: &str, range: [f64; 2], ticks: impl IntoIterator<Item = f64>) -> Axis {
        let ticks = ticks.into_iter().map(|value| (value, value.to_string())).collect();
        Axis { name: name.into(), range, ticks }
    }

    /// An axis from zero to at least `most`, in `intervals` round steps of 1 or more.
    pub fn from_zero(name: &str, most: f64, intervals: u32) -> Axis {
        let intervals_f64 = f64::from(intervals);
        let powers = std::iter::successors(Some(1.0), |power| Some(power * 10.0)).take(MAX_POWERS);
        let mut steps = powers.flat_map(|power| ROUND_STEPS.map(|digits| digits * power));
        let step = steps.find(|step| step * intervals_f64 >= most).unwrap_or(most);
        let ticks = (0..=intervals).map(|index| f64::from(index) * step);
        Axis::new(name, [0.0, step * intervals_f64], ticks)
    }

    /// The same axis, ending at `end` and without the ticks beyond it.
    pub fn ending_at(mut self, end: f64) -> Axis {
        self.range[1] = end;
        self.ticks.retain(|(value, _)| *value <= end);
        self
    }

    /// How far along the axis a value is, from 0 to 1. A value outside the range is at the nearer end.
    pub(crate) fn share(&self, value: f64) -> f64 {
        let [start, end] = self.range;
        let share = (value - start) / (end - start);
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_from_zero_takes_the_least_round_step_that_reaches() {
        let ticks = [0.0, 150.0, 300.0, 450.0, 600.0];
        assert_eq!(Axis::from_zero("", 401.0, 4), Axis::new("", [0.0, 600.0], ticks));
        assert_eq!(Axis::from_zero("", 400.0, 4).range, [0.0, 400.0]);
        let cut = Axis::from_zero("", 401.0, 4).ending_at(401.0);
        assert_eq!(cut, Axis::new("", [0.0, 401.0], [0.0, 150.0, 300.0]));
    }

    #[test]
    fn every_value_has_a_place_on_the_axis() {
        let axis = Axis::new("", [10.0, 20.0], []);
        assert_eq!([12.5, -5.0, 99.0, f64::NAN].map(|it| axis.share(it)), [0.25, 0.0, 1.0, 0.0]);
        assert_eq!(Axis::new("", [3.0, 3.0], []).share(3.0), 0.0);
    }
}
