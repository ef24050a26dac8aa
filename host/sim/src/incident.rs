//! The incidents of a race, in the form in which `--json` prints them.

use serde::{Deserialize, Serialize};

/// Something that one car did, told once however long it lasted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    /// The tick in which it began.
    pub tick: u64,
    /// The same as a time since the start, to a millisecond.
    pub time_s: f64,
    /// The car's index, which is its grid slot less one.
    pub car: usize,
    /// The lap that the car was on, from 1.
    pub lap: u32,
    /// Its distance into that lap, to a metre.
    pub distance_m: f64,
    /// What it did.
    #[serde(flatten)]
    pub kind: IncidentKind,
}

/// What a car did. Other cars are given by index too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum IncidentKind {
    /// It ran into a slower car, or with no `other` into a barrier or an obstacle, at this closing
    /// speed. Further touches belong to the same contact until the two have parted for a second.
    Contact { other: Option<usize>, speed_mps: f64 },
    /// It got a car's length ahead of a car that was racing, and so took `position`, from 1.
    Pass { other: usize, position: u32 },
    /// It stood in its pit.
    PitStop { duration_s: f64 },
    /// It was beyond the road and its verge. A return of less than a second does not end the trip.
    OffRoad { duration_s: f64 },
}

impl Incident {
    /// The car that it was done to.
    pub fn other(&self) -> Option<usize> {
        match self.kind {
            IncidentKind::Contact { other, .. } => other,
            IncidentKind::Pass { other, .. } => Some(other),
            IncidentKind::PitStop { .. } | IncidentKind::OffRoad { .. } => None,
        }
    }

    /// What happened, in words. `names` has the name of each car, by its index.
    pub fn told(&self, names: &[impl AsRef<str>]) -> String {
        let name = |car: usize| names.get(car).map_or("another car", AsRef::as_ref);
        let deed = match self.kind {
            IncidentKind::Contact { other, speed_mps } => {
                let hit = other.map_or("a barrier or an obstacle", name);
                format!("ran into {hit} at {speed_mps:.1} m/s")
            }
            IncidentKind::Pass { other, position } => {
                format!("passed {} for P{position}", name(other))
            }
            IncidentKind::PitStop { duration_s } => {
                format!("stood in its pit for {duration_s:.1} s")
            }
            IncidentKind::OffRoad { duration_s } => {
                format!("was off the road for {duration_s:.1} s")
            }
        };
        format!("{} {deed}", name(self.car))
    }
}

/// The incidents of one race.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IncidentList {
    /// In the order in which they began.
    pub incidents: Vec<Incident>,
    /// How many are left out, because only each car's first thousand are kept.
    pub incidents_omitted: u64,
}
