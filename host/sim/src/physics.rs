//! The revisions of the physics and rules.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A revision of the physics and rules. In JSON it is its number.
///
/// A replay holds only the drivers' controls, so it plays correctly only in the revision that it was
/// recorded in. A change to the course of any race therefore needs a new revision, and the
/// simulation keeps the earlier behaviour for the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub enum Physics {
    /// The physics of the first release.
    Revision1 = 1,
    /// The grass stops a point mass where it used to reverse it, and the car can then crawl back.
    Revision2 = 2,
}

impl Physics {
    /// The revision of everything that was stored without one.
    pub const FIRST: Physics = Physics::Revision1;
    /// The revision in which new races run, unless another is asked for.
    pub const LATEST: Physics = Physics::ALL[Physics::ALL.len() - 1];
    /// Every revision, oldest first.
    pub const ALL: &[Physics] = &[Physics::Revision1, Physics::Revision2];

    /// Its number, from 1.
    pub const fn number(self) -> u32 {
        self as u32
    }

    /// For `#[serde(default)]`, which needs a function.
    pub(crate) fn first() -> Physics {
        Physics::FIRST
    }

    pub(crate) fn is_first(&self) -> bool {
        *self == Physics::FIRST
    }
}

impl Default for Physics {
    fn default() -> Physics {
        Physics::LATEST
    }
}

impl From<Physics> for u32 {
    fn from(physics: Physics) -> u32 {
        physics.number()
    }
}

impl TryFrom<u32> for Physics {
    type Error = UnknownPhysics;

    fn try_from(number: u32) -> Result<Physics, UnknownPhysics> {
        let known = Physics::ALL.iter().find(|physics| physics.number() == number);
        known.copied().ok_or(UnknownPhysics(number))
    }
}

/// A number that is no revision of the physics in this release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownPhysics(pub u32);

impl fmt::Display for UnknownPhysics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (number, latest) = (self.0, Physics::LATEST.number());
        write!(f, "physics revision {number} is unknown: this release knows 1 to {latest}")?;
        if number > latest { write!(f, "; update race") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;

    #[test]
    fn revisions_are_numbered_from_1_and_the_latest_is_the_default() {
        for (number, &physics) in (1..).zip(Physics::ALL) {
            assert_eq!(Physics::try_from(number), Ok(physics));
        }
        assert_eq!(Rules::default().physics, Physics::LATEST);
        assert_eq!(Physics::try_from(0), Err(UnknownPhysics(0)));
    }

    #[test]
    fn a_later_revision_is_refused_with_the_advice_to_update() {
        let later = Physics::LATEST.number() + 1;
        let error = serde_json::from_str::<Physics>(&later.to_string()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("physics revision {later} is unknown")), "{error}");
        assert!(error.contains("update race"), "{error}");
    }

    #[test]
    fn rules_of_revision_1_are_stored_as_the_first_release_stored_them() {
        let stored = r#"{"laps":4,"stage":"race","surface":"hard","noise":true,"fuel":null,"boost":false,"rubber_band":false,"visibility":null}"#;
        let rules = Rules { physics: Physics::FIRST, ..Rules::default() };
        assert_eq!(serde_json::to_string(&rules).unwrap(), stored);
        assert_eq!(serde_json::from_str::<Rules>(stored).unwrap(), rules);
    }
}
