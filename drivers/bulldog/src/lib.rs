//! `bulldog`, the aggressive one: it rams whoever is level or just ahead, and never forgets a knock.

use race_kit::craft::yoke::Traits;

race_kit::export_character!(
    "bulldog",
    "Aggressive: rams from the side and from behind",
    0xe5_48_3c,
    Traits {
        pace: 1.02,
        aggression: 0.9,
        courtesy: 0.0,
        defence: 0.05,
        daring: 0.6,
        temper: 1.0,
        boost: 0.7
    }
);
