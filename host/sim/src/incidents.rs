//! Counting each continuous contact once.

/// Contacts with the same thing are one incident until there is a pause longer than this, s. Cars
/// that lean on each other part for a few ticks after every bounce.
const PAUSE: f64 = 1.0;
/// How many things a car can be in contact with at once: one at each side and at each corner.
const REMEMBERED: usize = 8;

/// One car's incidents.
#[derive(Clone, Debug)]
pub(crate) struct Incidents {
    pub count: u32,
    /// What it touched lately, and when it last did, s. `None` is any barrier or obstacle.
    recent: [(Option<u16>, f64); REMEMBERED],
}

impl Incidents {
    pub const NONE: Incidents =
        Incidents { count: 0, recent: [(None, f64::NEG_INFINITY); REMEMBERED] };

    /// Notes a contact with another car, or else with a barrier or an obstacle.
    pub fn touch(&mut self, other: Option<usize>, time: f64) {
        let other = other.map(|car| car as u16);
        let goes_on = |&(touched, last): &(_, f64)| touched == other && time - last <= PAUSE;
        let slot = self.recent.iter().position(goes_on).unwrap_or_else(|| {
            self.count = self.count.saturating_add(1);
            let oldest =
                (0..REMEMBERED).min_by(|&a, &b| self.recent[a].1.total_cmp(&self.recent[b].1));
            oldest.unwrap_or_default()
        });
        self.recent[slot] = (other, time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contact_counts_again_only_after_a_pause_or_with_something_else() {
        let mut incidents = Incidents::NONE;
        for tick in 0..100 {
            for other in [Some(1), Some(2), None] {
                incidents.touch(other, f64::from(tick) * 0.5);
            }
        }
        assert_eq!(incidents.count, 3);
        incidents.touch(Some(1), 51.0);
        assert_eq!(incidents.count, 4);
    }
}
