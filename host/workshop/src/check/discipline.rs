//! The kinds of car, and the races that a driver is tried in.

use race_api::abi;
use race_formats::{car, track};
use race_plugins::Info;
use race_sim::{CarSpec, Entrant, Model, Race, RaceSpec, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discipline {
    PointMass,
    EngineCar,
    /// The engine car on its other chassis. It takes the same controls, so only its laps are tried.
    FourWheel,
    Dragster,
}

impl Discipline {
    pub fn all_of(info: &Info) -> impl Iterator<Item = Discipline> {
        let driven = [
            (Discipline::PointMass, info.has(abi::DRIVES_POINT_MASS)),
            (Discipline::EngineCar, info.has(abi::DRIVES_ENGINE_CAR)),
            (Discipline::Dragster, info.dragster),
        ];
        driven.into_iter().filter_map(|(discipline, drives)| drives.then_some(discipline))
    }

    pub fn name(self) -> &'static str {
        match self {
            Discipline::PointMass => "point mass",
            Discipline::EngineCar => "engine car",
            Discipline::FourWheel => "engine car on four wheels",
            Discipline::Dragster => "dragster",
        }
    }

    /// A race of stock cars on a stock track, whatever files are in the current folder.
    pub fn race(self, track: &str, cars: usize, rules: Rules, seed: u64) -> Race {
        let track = track::stock::find(track).and_then(|stock| stock.load().ok());
        let track = track.expect("the checks name stock tracks").track.into();
        let entrants = vec![Entrant { car: self.car(), ..Entrant::named("check") }; cars];
        Race::new(RaceSpec { track, entrants, rules, seed }).expect("the checks' races are valid")
    }

    fn car(self) -> CarSpec {
        let (name, model) = match self {
            Discipline::PointMass | Discipline::Dragster => ("cinder", Model::PointMass),
            Discipline::EngineCar => ("gt", Model::Engine),
            Discipline::FourWheel => ("gt", Model::FourWheel),
        };
        let car = car::stock::find(name).and_then(|stock| stock.load().ok());
        car.and_then(|loaded| loaded.car.with_model(model).ok()).expect("it is a stock car")
    }
}
