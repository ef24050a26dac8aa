//! `sunny`, the friendly one: it waves quicker cars by, apologises, and bears no grudge for long.

use race_kit::craft::yoke::Traits;

race_kit::export_character!(
    "sunny",
    "Friendly: gives way with a wave",
    0xff_8f_c7,
    Traits {
        pace: 1.02,
        aggression: 0.0,
        courtesy: 0.8,
        defence: 0.0,
        daring: 0.5,
        temper: 0.1,
        boost: 0.5
    }
);
