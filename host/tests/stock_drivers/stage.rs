//! Setting up races between stock drivers.

use race_plugins::{Catalogue, Drivers, Options, StartOptions};
use race_run::{Field, Grid, Run};
use race_sim::track::{Layout, Piece};
use race_sim::{CarResult, Model, Placing, Race, Rules, Status, Track};
use std::path::Path;
use std::sync::{Arc, LazyLock};

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::new(Options::default()));

pub fn track(name: impl AsRef<Path>) -> Arc<Track> {
    race_formats::track::load(name).unwrap().track.into()
}

/// Two straights of 2 km on a road 24 m wide.
pub fn runway() -> Arc<Track> {
    let half =
        [Piece::road(2000.0, 0.0, 24.0), Piece::road(100.0 * std::f64::consts::PI, 0.01, 24.0)];
    Track::new(Layout::new("runway", [half, half].concat())).unwrap().into()
}

pub fn laps(laps: u32) -> Rules {
    Rules { laps, ..Rules::default() }
}

/// A race to be run.
#[derive(Clone)]
pub struct Meeting<'a> {
    pub track: Arc<Track>,
    pub car: &'a str,
    /// In place of the car's usual one.
    pub model: Option<Model>,
    pub drivers: &'a [&'a str],
    pub rules: Rules,
    pub seed: u64,
    /// For the first cars, in place of their grid slots.
    pub placings: &'a [Placing],
}

impl<'a> Meeting<'a> {
    pub fn new(track: &Arc<Track>, drivers: &'a [&'a str]) -> Meeting<'a> {
        Meeting {
            track: track.clone(),
            car: "cinder",
            model: None,
            drivers,
            rules: laps(2),
            seed: 0,
            placings: &[],
        }
    }

    pub fn grid(&self) -> Grid {
        let mut car = race_formats::car::load(self.car).unwrap();
        if let Some(model) = self.model {
            car.car = car.car.with_model(model).unwrap();
        }
        let field = Field::of(car, self.rules, CATALOGUE.entries(self.drivers).unwrap());
        field.grid(&self.track, self.seed).unwrap()
    }

    pub fn line_up(&self) -> Race {
        let mut race = Race::new(self.grid().spec).unwrap();
        self.placings.iter().enumerate().for_each(|(car, &placing)| race.place(car, placing));
        race
    }

    /// Races for at most `time` seconds. `meddle` may overrule the drivers once they have replied,
    /// which a [`Run`] lets nobody do.
    pub fn run_for(&self, time: f64, mut meddle: impl FnMut(&mut Race)) -> Race {
        let (mut race, grid) = (self.line_up(), self.grid());
        let mut drivers =
            Drivers::start(&mut race, &grid.drivers, StartOptions::default()).unwrap();
        while !race.is_over() && race.time() < time {
            drivers.send(&race).unwrap();
            drivers.collect(&mut race, &mut |_, _| unreachable!()).unwrap();
            meddle(&mut race);
            race.step();
        }
        race
    }

    /// The results, in finishing order.
    pub fn run(&self) -> Vec<CarResult> {
        let run = Run::from_race(self.line_up(), &self.grid().drivers).unwrap();
        run.run_to_end(&mut ()).unwrap().race.outcome().cars
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        for car in self.run() {
            let harm = (car.status, car.damage, car.contacts, car.off_road_ticks);
            let name = &self.track.name;
            assert_eq!(
                harm,
                (Status::Finished, 0, 0, 0),
                "{} in {} on {name}",
                car.driver,
                self.car
            );
        }
    }
}
