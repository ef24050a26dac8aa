//! Points tables.

use race_sim::{CarResult, Reason};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

/// A points table, written as the name of a preset, a list by place, or a table with bonuses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub(super) struct Points(pub Table);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    pub places: Vec<u32>,
    pub pole: u32,
    pub most_laps_led: u32,
    pub fastest_lap: u32,
    /// Whether a car that retired still scores for its place.
    pub retired_score: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Preset {
    Rars,
    F1,
}

impl From<Preset> for Table {
    fn from(preset: Preset) -> Table {
        match preset {
            Preset::Rars => {
                let places = vec![20, 16, 14, 12, 10, 8, 6, 5, 4, 3, 2, 1];
                Table { places, pole: 1, most_laps_led: 1, fastest_lap: 0, retired_score: true }
            }
            Preset::F1 => {
                Table { places: vec![25, 18, 15, 12, 10, 8, 6, 4, 2, 1], ..Table::default() }
            }
        }
    }
}

impl Default for Points {
    fn default() -> Points {
        Points(Preset::Rars.into())
    }
}

/// Whether a car is out because its driver is broken, which scores nothing under any table.
pub(super) fn driver_failed(car: &CarResult) -> bool {
    car.reason.is_some_and(is_driver_failure)
}

pub(super) fn is_driver_failure(reason: Reason) -> bool {
    matches!(reason, Reason::Crashed | Reason::Timeout | Reason::Memory | Reason::BadOutput)
}

impl Table {
    /// The points for a place, counted from 0.
    pub fn for_place(&self, place: usize, car: &CarResult) -> u32 {
        // A driver that never got its car round a lap is as good as broken.
        let scores = car.reason.is_none() || (self.retired_score && car.laps > 0);
        self.places.get(place).copied().filter(|_| scores).unwrap_or(0)
    }
}

impl<'de> Deserialize<'de> for Points {
    /// By hand, since an untagged enum would lose the cause of a mistake.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Points, D::Error> {
        deserializer.deserialize_any(Forms).map(Points)
    }
}

struct Forms;

impl<'de> Visitor<'de> for Forms {
    type Value = Table;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("\"rars\", \"f1\", a list of points by place, or a table")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Table, E> {
        Preset::deserialize(StrDeserializer::new(&name.to_lowercase())).map(Table::from)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, places: A) -> Result<Table, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(places))
            .map(|places| Table { places, ..Table::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Table, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(table))
    }
}
