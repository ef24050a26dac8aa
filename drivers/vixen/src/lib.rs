//! `vixen`, the opportunist: it pulls out at every chance, and spends boost as soon as it has any.

use race_kit::craft::yoke::Traits;

race_kit::export_character!(
    "vixen",
    "Daring: passes at every chance",
    0xff_86_1f,
    Traits {
        pace: 1.025,
        aggression: 0.0,
        courtesy: 0.0,
        defence: 0.0,
        daring: 1.0,
        temper: 0.5,
        boost: 1.0
    }
);
