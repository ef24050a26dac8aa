//! What is drawn anew for each episode: its track, grip, car and setup.

use super::start::StartOverride;
use super::task::Shared;
use crate::error;
use crate::field::Field;
use pyo3::prelude::*;
use race_api::math::Random;
use race_formats::car::setup::{Tuned, tunable_values};
use race_formats::file::Inputs;
use race_formats::track::generate;
use race_run::Grid;
use race_sim::{CarSpec, Track};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that decides how an episode begins.
#[derive(Clone, Serialize, Deserialize)]
pub struct Start {
    pub random: Random,
    pub fixed: StartOverride,
    pub track: Option<ChosenTrack>,
}

/// A track that the caller names at a reset.
#[derive(Clone, Serialize, Deserialize)]
pub enum ChosenTrack {
    /// One of the environment's own, by its index.
    Listed(usize),
    Other(Arc<Track>),
}

/// One of an environment's tracks.
pub enum TrackChoice {
    Fixed(Arc<Track>),
    /// The track `random`, which is generated from each race's seed.
    Random,
}

/// What is changed in the agents' car.
#[derive(Debug, FromPyObject)]
pub enum Tuning {
    /// Every tunable value, by up to this share of the way to its limits.
    All(f64),
    /// These values, each within its range.
    Named(BTreeMap<String, [f64; 2]>),
}

/// One of an environment's cars, with the field that races in it.
pub struct CarChoice {
    pub field: race_run::Field,
    pub inputs: Inputs,
    pub constants: Arc<race_api::Car>,
    /// The range from which each tuned value is drawn.
    ranges: BTreeMap<String, [f64; 2]>,
}

impl CarChoice {
    pub fn new(field: &Field, tuning: &Tuning) -> PyResult<CarChoice> {
        let (car, name) = (&field.0.car.car, &field.0.car.name);
        let tunable = tunable_values(car);
        let refuse = |cause: &str| error(format_args!("`tuning` of the car `{name}`: {cause}"));
        let ranges = match *tuning {
            Tuning::All(_) if tunable.is_empty() => return Err(refuse("nothing is tunable")),
            Tuning::All(share) => tunable
                .iter()
                .map(|(name, value, range)| {
                    let towards =
                        |limit: f64| (value + share * (limit - value)).clamp(range.min, range.max);
                    (name.clone(), [range.min, range.max].map(towards))
                })
                .collect(),
            Tuning::Named(ref ranges) => ranges.clone(),
        };
        let is_allowed = |key: &str, value: f64| {
            tunable.iter().any(|(name, _, range)| name == key && range.contains(value))
        };
        let ends = ranges.iter().flat_map(|(key, ends)| ends.map(|end| (key.clone(), end, ends)));
        // A value that is never drawn anew must also suit the rest of the car.
        let doubtful = ends.filter(|(key, end, [low, high])| low == high || !is_allowed(key, *end));
        let doubtful = doubtful.map(|(key, end, _)| (key, end)).collect();
        untuned(car).set_values(&doubtful).map_err(|cause| refuse(&cause))?;
        let (constants, inputs) = (field.constants().into(), field.1.clone());
        Ok(CarChoice { field: field.0.clone(), inputs, constants, ranges })
    }

    pub fn is_tuned(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// The car with values drawn from their ranges, and those values.
    fn tune(&self, random: &mut Random) -> (CarSpec, BTreeMap<String, f64>) {
        let car = &self.field.car.car;
        let with = |values: &BTreeMap<String, f64>| {
            let mut tuned = untuned(car);
            tuned.set_values(values).ok().map(|()| tuned.car)
        };
        let draw =
            |(name, &[low, high]): (&String, &[f64; 2])| (name.clone(), random.between(low, high));
        let drawn: BTreeMap<_, _> = self.ranges.iter().map(draw).collect();
        if let Some(car) = with(&drawn) {
            return (car, drawn);
        }
        // Together they make an impossible car, such as one whose gears are out of order.
        let (mut kept, others): (BTreeMap<_, _>, BTreeMap<_, _>) =
            drawn.into_iter().partition(|(name, _)| self.ranges[name][0] == self.ranges[name][1]);
        for (name, value) in others {
            kept.insert(name.clone(), value);
            if with(&kept).is_none() {
                kept.remove(&name);
            }
        }
        (with(&kept).expect("each value was kept only if the car allows it"), kept)
    }
}

fn untuned(car: &CarSpec) -> Tuned {
    Tuned { car: car.clone(), private: BTreeMap::new() }
}

/// What was drawn for an episode.
#[derive(Clone, Default)]
pub struct Conditions {
    pub race_seed: u64,
    /// The index of the track, if it is one of the environment's fixed ones.
    pub track: Option<usize>,
    pub car: usize,
    pub grip: f64,
    pub tuning: BTreeMap<String, f64>,
}

impl Conditions {
    /// The conditions of a race in lanes, which has nothing to draw but its seed.
    pub fn plain(random: &mut Random) -> Conditions {
        let (race_seed, _) = seed_and_track(random, 1);
        Conditions { race_seed, track: Some(0), grip: 1.0, ..Conditions::default() }
    }

    /// Draws the conditions, and makes their race. Only what varies takes numbers from `random`, so
    /// the episodes of a seed do not depend on options that are not used.
    pub fn draw(
        shared: &Shared,
        chosen: Option<&ChosenTrack>,
        random: &mut Random,
    ) -> PyResult<(Conditions, Grid)> {
        let (race_seed, drawn) = seed_and_track(random, shared.tracks.len());
        let listed = |index: usize| match shared.tracks.get(index) {
            Some(TrackChoice::Fixed(track)) => Ok((Some(index), track.clone())),
            Some(TrackChoice::Random) => Ok((None, generate::random(race_seed).into())),
            None => Err(error(format_args!("the environment has no track number {index}"))),
        };
        let (index, mut track) = match chosen {
            None => listed(drawn)?,
            Some(ChosenTrack::Listed(index)) => listed(*index)?,
            Some(ChosenTrack::Other(track)) => (None, track.clone()),
        };
        let [low, high] = shared.task.grip;
        let grip = if low < high { random.between(low, high) } else { low };
        if grip != 1.0 {
            track = Track::new(track.layout().with_grip(grip)).map_err(error)?.into();
        }
        let cars = shared.cars.len() as u64;
        let car = if cars > 1 { (random.bits() % cars) as usize } else { 0 };
        let mut grid = shared.cars[car].field.grid(&track, race_seed).map_err(error)?;
        let mut tuning = BTreeMap::new();
        if shared.cars[car].is_tuned() {
            let tuned;
            (tuned, tuning) = shared.cars[car].tune(random);
            shared.agents.iter().for_each(|&agent| grid.spec.entrants[agent].car = tuned.clone());
        }
        Ok((Conditions { race_seed, track: index, car, grip, tuning }, grid))
    }
}

fn seed_and_track(random: &mut Random, tracks: usize) -> (u64, usize) {
    // 53 bits, so that a reader of JSON that uses doubles loses none.
    (random.bits() >> 11, (random.bits() % tracks as u64) as usize)
}
