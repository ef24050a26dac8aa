//! Counting each continuous contact once.

/// Contacts with the same thing are one incident until there is a pause longer than this, s. Cars
/// that lean on each other part for a few ticks after every bounce.
pub(crate) const PAUSE: f64 = 1.0;
/// How many things a car can be in contact with at once: one at each side and at each corner.
const REMEMBERED: usize = 8;

/// In the place of a car's index: any barrier or obstacle.
const WALL: usize = usize::MAX;

/// One car's incidents.
#[derive(Clone, Debug)]
pub(crate) struct Incidents {
    pub count: u32,
    /// What it touched lately, and when it last did, s.
    recent: [(usize, f64); REMEMBERED],
}

impl Incidents {
    pub const NONE: Incidents =
        Incidents { count: 0, recent: [(WALL, f64::NEG_INFINITY); REMEMBERED] };

    /// Notes a contact with another car, or else with a barrier or an obstacle.
    #[inline(always)]
    pub fn touch(&mut self, other: Option<usize>, time: f64) {
        let other = other.unwrap_or(WALL);
        match self.recent.iter_mut().find(|(touched, _)| *touched == other) {
            Some((_, last)) if time - *last <= PAUSE => *last = time,
            _ => self.begin(other, time),
        }
    }

    #[cold]
    fn begin(&mut self, other: usize, time: f64) {
        self.count = self.count.saturating_add(1);
        let known = self.recent.iter().position(|(touched, _)| *touched == other);
        let oldest =
            || (0..REMEMBERED).min_by(|&a, &b| self.recent[a].1.total_cmp(&self.recent[b].1));
        self.recent[known.or_else(oldest).unwrap_or_default()] = (other, time);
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
