//! What a race keeps about a car beside the numbers in its block.

use super::engines::EngineState;
use crate::Reason;
use crate::pit_stop::PitStop;
use crate::timing::Timing;
use crate::wall_contact::Clearing;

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
    /// How often it has passed from the last segment to the first, less how often back; 0 is the
    /// visit to the first segment in which the clock starts.
    pub winding: i32,
    /// The segment's route.
    pub route: u32,
    pub excursion: Option<Excursion>,
    /// Laps lost to shortcuts.
    pub shortcuts: u32,
}

/// A spell off the road.
#[derive(Clone, Copy, Debug)]
pub(super) struct Excursion {
    /// In the last tick: the car, the point of the road's edge beside it, and its progress.
    pub position: [f64; 2],
    pub edge: [f64; 2],
    pub progress: f64,
    /// How much further that point has moved than the car, m.
    pub gained: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Car {
    pub presence: Presence,

    pub heat: usize,
    /// Half its length and half its width, m.
    pub half_size: [f64; 2],
    /// kg.
    pub tank: f64,
    /// Nothing for the point mass.
    pub engine: Option<Box<EngineState>>,
    /// Where it was before this tick's move; kept only on a track with walls.
    pub moved_from: [f64; 2],
    /// Where it was last known to be clear of the walls.
    pub clearing: Clearing,
    pub place: Place,
    pub timing: Timing,
    /// What it is ranked by: its progress, fixed when it takes the flag.
    pub standing: f64,
    pub position: u32,
    pub finished: bool,
    /// Whether its race has counted it as finished or retired.
    pub settled: bool,
    /// Why the host is steering it off the road, and since when, s.
    pub retiring: Option<(Reason, f64)>,
    pub retirement: Option<(Reason, Option<String>)>,
    pub pit_stop: Option<PitStop>,
    /// The progress that it must reach, m, and by when, s.
    pub deadline: (f64, f64),
    /// How long its boost would last, s.
    pub boost: f64,
    pub gesture: u32,

    pub range_finders: bool,
    pub watches_traffic: bool,
    pub pit_stops: u32,
    pub off_road_ticks: u64,
    pub contacts: u32,
}

impl Car {
    /// Whether it is in the pit lane, and whether about to rejoin.
    #[inline(always)]
    pub fn pit_marks(&self) -> (bool, bool) {
        self.pit_stop.as_ref().map_or((false, false), |stop| (stop.in_lane, stop.rejoining))
    }

    /// The ABI's `PIT_` phase.
    pub fn pit_phase(&self) -> u32 {
        self.pit_stop.as_ref().map_or(race_api::abi::PIT_NONE, PitStop::phase)
    }
}
