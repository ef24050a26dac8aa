//! The keys of a track file. `docs/tracks.md` says what they mean.

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Unexpected, Visitor};
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub format: Option<Spanned<u32>>,
    pub name: Option<Spanned<String>>,
    pub close: Option<Spanned<bool>>,
    pub start: Option<Spanned<Start>>,
    pub finish: Option<Spanned<f64>>,
    pub grid_columns: Option<Spanned<u32>>,
    pub road: Option<Spanned<Stretch>>,
    pub pits: Option<Spanned<Pits>>,
    pub segments: Vec<Spanned<Stretch>>,
    #[serde(default)]
    pub routes: Vec<Spanned<Route>>,
    #[serde(default)]
    pub obstacles: Vec<Spanned<Obstacle>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Start {
    pub x: f64,
    pub y: f64,
    pub heading: f64,
}

/// A segment, or without a shape the road at the start.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { straight = 100 }")]
pub(super) struct Stretch {
    pub name: Option<String>,
    pub straight: Option<f64>,
    pub left: Option<f64>,
    pub right: Option<f64>,
    pub radius: Option<Ramp>,
    pub width: Option<Ramp>,
    pub left_width: Option<Ramp>,
    pub right_width: Option<Ramp>,
    pub verge: Option<Ramp>,
    pub left_verge: Option<Ramp>,
    pub right_verge: Option<Ramp>,
    pub verge_friction: Option<f64>,
    pub left_verge_friction: Option<f64>,
    pub right_verge_friction: Option<f64>,
    pub barrier: Option<Barrier>,
    pub left_barrier: Option<Barrier>,
    pub right_barrier: Option<Barrier>,
    pub friction: Option<f64>,
    pub rolling_resistance: Option<f64>,
    pub height: Option<Ramp>,
    pub banking: Option<Ramp>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { side = \"left\" }")]
pub(super) struct Pits {
    pub side: Option<PitSide>,
    pub entry: Option<f64>,
    pub boxes: Option<[f64; 2]>,
    pub exit: Option<f64>,
    pub speed: Option<f64>,
    pub offset: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PitSide {
    Left,
    Right,
    None,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Route {
    pub name: Option<String>,
    pub fork: Spanned<String>,
    pub rejoin: Spanned<String>,
    pub segments: Vec<Spanned<Stretch>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Obstacle {
    pub on: Option<Spanned<String>>,
    pub at: f64,
    #[serde(default)]
    pub offset: f64,
    pub length: f64,
    pub width: f64,
    #[serde(default)]
    pub angle: f64,
}

/// A value that may change along a segment: `5` is reached at its end, and `[3, 5]` gives both ends.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    pub from: Option<f64>,
    pub to: f64,
}

/// From the edge of the road to a barrier, or `false` for none.
#[derive(Clone, Copy)]
pub(super) struct Barrier(pub Option<Ramp>);

impl<'de> Deserialize<'de> for Ramp {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Ramp, D::Error> {
        let visitor = RampVisitor("a number, or two as [start, end]");
        let ramp = input.deserialize_any(visitor)?;
        ramp.ok_or_else(|| de::Error::invalid_type(Unexpected::Bool(false), &visitor))
    }
}

impl<'de> Deserialize<'de> for Barrier {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Barrier, D::Error> {
        input
            .deserialize_any(RampVisitor("metres from the edge of the road, or false"))
            .map(Barrier)
    }
}

/// Reads a ramp or `false`, and otherwise says that it expected this.
#[derive(Clone, Copy)]
struct RampVisitor(&'static str);

impl<'de> Visitor<'de> for RampVisitor {
    type Value = Option<Ramp>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.0)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Option<Ramp>, E> {
        if value { Err(E::invalid_type(Unexpected::Bool(value), &self)) } else { Ok(None) }
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Option<Ramp>, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, to: f64) -> Result<Option<Ramp>, E> {
        Ok(Some(Ramp { from: None, to }))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Option<Ramp>, A::Error> {
        match (items.next_element()?, items.next_element()?, items.next_element()?) {
            (Some(from), Some(to), None::<IgnoredAny>) => Ok(Some(Ramp { from: Some(from), to })),
            _ => Err(de::Error::custom("a list must hold two numbers: [start, end]")),
        }
    }
}
