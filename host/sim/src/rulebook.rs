//! The choices of a race that users make by name: whose rules apply, and TORCS's skill level.

use serde::{Deserialize, Serialize};

/// Whose grid, start, lap timing and retiring a race has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rulebook {
    /// RARS's.
    #[default]
    Rars,
    /// Those of a Quick Race in TORCS 1.3.7. They need a car with an engine.
    Torcs,
}

impl Rulebook {
    /// Each with the name that users write.
    pub const NAMED: [(&str, Rulebook); 2] = [("rars", Rulebook::Rars), ("torcs", Rulebook::Torcs)];
}

/// TORCS's skill level. The lower ones give a sliding four-wheel car more grip, and less damage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Skill {
    /// No damage at all.
    Rookie,
    /// Half the damage.
    Amateur,
    /// The level of SCR's cars.
    #[default]
    SemiPro,
    /// No help.
    Pro,
}

impl Skill {
    /// Each with the name that users write.
    pub const NAMED: [(&str, Skill); 4] = [
        ("rookie", Skill::Rookie),
        ("amateur", Skill::Amateur),
        ("semi-pro", Skill::SemiPro),
        ("pro", Skill::Pro),
    ];

    /// The name that users write.
    pub fn name(self) -> &'static str {
        Skill::NAMED[self as usize].0
    }
}

/// For `#[serde(skip_serializing_if)]`.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
