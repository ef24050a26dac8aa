//! The four characters. They drive the same lines, and are one library so that those are planned once.

use race_kit::craft::yoke::Traits;

/// As `race_kit::export_character`, but the entry is `race_driver_entry_NAME`.
macro_rules! character {
    ($name:literal, $($rest:expr),*) => {
        const _: () = {
            race_kit::define_character!(Character, $name, $($rest),*);
            race_api::export_table!(
                concat!("race_driver_entry_", $name),
                race_api::export::Table::circuit::<Character>
            );
        };
    };
}

// The aggressive one: it rams whoever is level or just ahead, and never forgets a knock.
character!(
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

// The friendly one: it waves quicker cars by, apologises, and bears no grudge for long.
character!(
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

// The opportunist: it pulls out at every chance, and spends boost as soon as it has any.
character!(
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

// The defensive one: it covers the car behind, lifts in front of it, and saves its boost.
character!(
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
