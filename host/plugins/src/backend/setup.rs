//! All that an instance is told before the start, as data that can be sent to a worker.

use super::packing::{Arena, Block, Plain, pack_grown};
use crate::Info;
use crate::platform::WorkingFolder;
use crate::scratch::Folders;
use crate::store::StoredData;
use race_api::abi;
use race_sim::Race;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::ptr::null;
use std::sync::Arc;

/// The value of a parameter, or a private one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Value {
    pub name: String,
    pub text: String,
    pub number: f64,
    /// The contents of a file parameter.
    pub file: Option<Arc<ByteBuf>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct InstanceSetup {
    pub(super) numbers: Numbers,
    pub(super) track: Option<Arc<TrackData>>,
    pub(super) car: Block,
    pub(super) car_name: String,
    pub values: Vec<Value>,
    /// What it stored in earlier races; none if the user named no folder for that.
    pub recalled: Option<StoredData>,
    pub folders: Folders,
    pub watching: bool,
    /// The packed rivals at the start, for a driver that watches the field.
    pub field: Vec<u64>,
    /// The words by which each struct that may grow is longer than in this version.
    pub growth: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Numbers {
    pub(super) stage: u32,
    pub(super) car_index: u32,
    pub(super) car_count: u32,
    pub(super) laps: u32,
    pub(super) surface: u32,
    pub(super) noise: u32,
    pub(super) rubber_band: u32,
    pub(super) seed: u64,
    pub(super) tick_length: f64,
    pub(super) fixed_fuel: f64,
    pub(super) visibility: f64,
    pub(super) boost_gain: f64,
}

/// Copies the setup's numbers from one struct into a new one.
macro_rules! with_numbers {
    ($from:expr => $($to:ident)::+ { $($rest:tt)* }) => {
        $($to)::+ {
            stage: $from.stage,
            car_index: $from.car_index,
            car_count: $from.car_count,
            laps: $from.laps,
            surface: $from.surface,
            noise: $from.noise,
            rubber_band: $from.rubber_band,
            seed: $from.seed,
            tick_length: $from.tick_length,
            fixed_fuel: $from.fixed_fuel,
            visibility: $from.visibility,
            boost_gain: $from.boost_gain,
            $($rest)*
        }
    };
}

pub(super) use with_numbers;

impl InstanceSetup {
    /// For a car of a race, whose `track` all its cars share.
    pub fn circuit(info: &Info, race: &Race, car: usize, track: &Arc<TrackData>) -> InstanceSetup {
        let (briefing, spec, growth) =
            (race.briefing(car), &race.spec().entrants[car].car, track.growth);
        let constants = abi::Car { size: 8 * (abi::Car::WORDS + growth) as u32, ..briefing.car };
        let mut field = Vec::new();
        if info.has(abi::WATCHES_FIELD) {
            race.field_of(car).for_each(|rival| pack_grown(&mut field, &race.rival(rival), growth));
        }
        InstanceSetup {
            numbers: with_numbers!(briefing => Numbers {}),
            track: Some(track.clone()),
            car: Block::of(&[constants], growth),
            car_name: spec.name().into(),
            field,
            growth,
            ..InstanceSetup::default()
        }
    }

    /// For a dragster run.
    pub fn dragster(seed: u64, tick_length: f64, growth: usize) -> InstanceSetup {
        let numbers = Numbers { car_count: 1, laps: 1, seed, tick_length, ..Numbers::default() };
        InstanceSetup { numbers, car_name: "dragster".into(), growth, ..InstanceSetup::default() }
    }

    /// The contents of the file parameter of this name, if the user gave one.
    pub(super) fn file_parameter(&self, name: &str) -> Option<&[u8]> {
        let value = self.values.iter().find(|value| value.name == name)?;
        value.file.as_ref().map(|bytes| bytes.as_slice())
    }

    /// What the driver stored under `key` in an earlier race.
    pub(super) fn recall(&self, key: &str) -> Option<&[u8]> {
        self.recalled.as_ref()?.get(key)
    }

    /// Whether it may store `length` bytes under `key`, when it has `stored` that in this race.
    pub(super) fn may_store(&self, stored: &StoredData, key: &str, length: usize) -> bool {
        self.recalled.as_ref().is_some_and(|earlier| earlier.accepts_beside(stored, key, length))
    }

    /// The ABI's form of it, which is valid for as long as both `self` and the arena last.
    pub(super) fn to_abi(
        &self,
        arena: &mut Arena,
        host: *const abi::Host,
        field: abi::List,
    ) -> *const abi::Setup {
        let mut value = |Value { name, text, number, .. }: &Value| abi::Value {
            name: arena.text(name),
            text: arena.text(text),
            number: *number,
        };
        let values: Vec<_> = self.values.iter().map(&mut value).collect();
        let Folders { data, scratch, working } = &self.folders;
        // Where the car's copy of its data cannot be its working folder, it is told where that copy is.
        let data = if data.is_some() && !WorkingFolder::EXISTS { working } else { data };
        let setup = with_numbers!(self.numbers => abi::Setup {
            size: arena.size::<abi::Setup>(),
            track: self.track.as_ref().map_or(null(), |track| track.track(arena)),
            car: self.track.as_ref().map_or(null(), |_| self.car.list().items.cast()),
            car_name: arena.text(&self.car_name),
            host,
            values: arena.list(&values),
            field,
            data_folder: data.as_ref().map_or(null(), |folder| arena.text(folder)),
            scratch_folder: scratch.as_ref().map_or(null(), |folder| arena.text(folder)),
        });
        arena.keep(setup)
    }
}

/// As much of the track as drivers may know.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TrackData {
    pub(super) name: String,
    pub(super) file_name: String,
    pub(super) length: f64,
    pub(super) main_count: u32,
    pub(super) segments: Block,
    pub(super) routes: Block,
    pub(super) obstacles: Block,
    pub(super) pits: Block,
    pub(super) growth: usize,
}

impl TrackData {
    pub fn of(race: &Race, growth: usize) -> Arc<TrackData> {
        let (track, hidden) = (&race.spec().track, race_api::Track::default());
        let shown = if race.spec().rules.visibility.is_some() { &hidden } else { &***track };
        Arc::new(TrackData {
            name: track.name.clone(),
            file_name: track.layout().file_name.clone(),
            length: track.length,
            main_count: shown.main_count as u32,
            segments: Block::of(&shown.segments, growth),
            routes: Block::of(&shown.routes, growth),
            obstacles: Block::of(&shown.obstacles, growth),
            pits: Block::of(track.pits.as_slice(), 0),
            growth,
        })
    }

    fn track(&self, arena: &mut Arena) -> *const abi::Track {
        let track = abi::Track {
            size: arena.size::<abi::Track>(),
            main_count: self.main_count,
            name: arena.text(&self.name),
            file_name: arena.text(&self.file_name),
            length: self.length,
            segments: self.segments.list(),
            routes: self.routes.list(),
            obstacles: self.obstacles.list(),
            pits: self.pits.first().unwrap_or_default(),
        };
        arena.keep(track)
    }
}
