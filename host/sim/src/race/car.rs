//! What a race keeps about a car beside the numbers in its block.

use super::clock::TickPlan;
use super::model_state::ModelState;
use crate::block::Block;
use crate::incidents::Incidents;
use crate::pit_stop::PitStop;
use crate::timing::Timing;
use crate::wall_contact::ClearZone;
use crate::{RaceSpec, Reason};
use race_api::{Cockpit, Controls};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    OnTrack,
    /// In its pit, where it is not driven, seen or hit.
    Parked,
    /// Retired, or its race is over.
    Gone,
}

/// Where a car is on the track's chain of segments.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub segment: usize,
    /// How often it has gone from the last segment to the first, minus how often it has gone back.
    /// It is 0 in the lap in which the car's clock starts.
    pub winding: i32,
    /// The segment's route.
    pub route: u32,
    pub excursion: Option<Excursion>,
    /// Laps lost to shortcuts.
    pub shortcuts: u32,
}

/// One trip off the road.
#[derive(Clone, Copy, Debug)]
pub(super) struct Excursion {
    /// In the last tick: the car, the point of the road's edge beside it, and its progress.
    pub position: [f64; 2],
    pub edge: [f64; 2],
    pub progress: f64,
    /// How much further that point has moved than the car, m.
    pub gained: f64,
}

/// What a car must do next so that it does not count as stalled.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Deadline {
    /// The progress that it must reach, m.
    pub progress: f64,
    /// By when, s.
    pub time: f64,
}

/// All that a race stores about one car, for rules that need not know where it is stored.
pub(super) struct CarMut<'a> {
    pub state: &'a mut Car,
    /// The car's numbers are at index `lane` of each of this block's columns.
    pub block: &'a mut Block,
    pub lane: usize,
    pub cockpit: &'a mut Cockpit,
    pub reply: &'a mut Controls,
    /// These two are shared with the other cars.
    pub model_state: &'a mut ModelState,
    pub spec: &'a RaceSpec,
}

#[derive(Clone, Debug)]
pub(super) struct Car {
    pub presence: Presence,
    /// The index of its [`SubRace`](super::score::SubRace).
    pub sub_race: usize,
    /// Half its length and half its width, m.
    pub half_size: [f64; 2],
    /// kg.
    pub tank: f64,
    /// Where it was before this tick's move; kept only on a track with walls.
    pub moved_from: [f64; 2],
    /// Where it was last known to be clear of the walls.
    pub clear_zone: ClearZone,
    pub place: Place,
    pub timing: Timing,
    pub position: u32,
    pub finished: bool,
    /// Whether its race has counted it as finished or retired.
    pub settled: bool,
    /// Why the host is steering it off the road, and since when, s.
    pub retiring: Option<(Reason, f64)>,
    pub retirement: Option<(Reason, Option<String>)>,
    pub pit_stop: Option<PitStop>,
    pub deadline: Deadline,
    /// How it is moved in this tick.
    pub plan: TickPlan,
    /// kg; kept only under TORCS's rules.
    pub fuel_before_tick: f64,
    /// How long its boost would last, s.
    pub boost: f64,
    pub gesture: u32,

    pub range_finders: bool,
    pub pit_stops: u32,
    pub off_road_ticks: u64,
    pub contacts: u32,
    pub incidents: Incidents,
}

impl Car {
    /// Whether it is in the pit lane, and whether about to rejoin.
    #[inline(always)]
    pub fn pit_lane_status(&self) -> (bool, bool) {
        self.pit_stop.as_ref().map_or((false, false), |stop| (stop.in_lane, stop.rejoining))
    }

    /// The ABI's `PIT_` phase.
    pub fn pit_phase(&self) -> u32 {
        self.pit_stop.as_ref().map_or(race_api::abi::PIT_NONE, PitStop::phase)
    }
}
