//! `warden`, the defensive one: it covers the car behind, lifts in front of it, and saves its boost.

use race_kit::craft::yoke::Traits;

race_kit::export_character!(
    "warden",
    "Defensive: shuts the door on the car behind",
    0xa0_78_f0,
    Traits {
        pace: 1.016,
        aggression: 0.0,
        courtesy: 0.0,
        defence: 0.9,
        daring: 0.3,
        temper: 0.4,
        boost: 0.0
    }
);
