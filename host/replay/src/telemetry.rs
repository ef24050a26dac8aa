//! What every car did in every tick, as rows of data and as CSV.

use crate::Player;
use race_formats::file::{Kind, Stream};
use race_formats::{FileError, text};
use race_sim::{Model, Race};
use serde::Serialize;
use std::io;
use std::path::Path;

/// A file of telemetry, which is known by its first two columns.
pub const TELEMETRY: Kind = Kind {
    name: "telemetry",
    matches: |start| {
        let header = text::decode(&start[..start.len().min(64)]).replace('"', "");
        header.split([',', ';', '\t']).take(2).eq(["tick", "time_s"])
    },
};

/// A car at the start of a tick, and its driver's reply. The fields of the other car model are `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Row {
    /// From 0.
    pub tick: u64,
    /// Since the start.
    pub time_s: f64,
    /// The car's grid slot, from 1.
    pub car: u32,
    /// The lap that it is on, from 1; 0 until it first crosses the line.
    pub lap: i32,
    /// Its place, from 1.
    pub position: u32,
    /// Lap distance.
    pub distance_m: f64,
    /// 0 on the main route, else the number of the alternative.
    pub route: u32,
    /// From the centre line, positive to the left.
    pub offset_m: f64,
    /// Position.
    pub x_m: f64,
    /// Position.
    pub y_m: f64,
    /// The direction of the nose, anticlockwise from x.
    pub yaw_rad: f64,
    /// Speed.
    pub speed_mps: f64,
    /// From the velocity to the nose, positive to the left.
    pub slip_rad: f64,
    /// Along the path.
    pub forward_acceleration_mps2: f64,
    /// Across the path, positive to the left.
    pub lateral_acceleration_mps2: f64,
    /// Fuel on board.
    pub fuel_kg: f64,
    /// Damage points.
    pub damage: u32,
    /// 1 beyond the road and its verge.
    pub off_road: u8,
    /// The ABI's pit phase: 0 while the driver is in control.
    pub pit_phase: u32,
    /// 1 if the driver asks for boost.
    pub boost: u32,
    /// The ABI's gesture.
    pub gesture: u32,
    /// Point mass: the `alpha` asked for.
    pub alpha_rad: Option<f64>,
    /// Point mass: the `vc` asked for.
    pub vc_mps: Option<f64>,
    /// Engine car: from -1 to 1, positive to the left.
    pub steer: Option<f32>,
    /// Engine car: from 0 to 1.
    pub throttle: Option<f32>,
    /// Engine car: from 0 to 1.
    pub brake: Option<f32>,
    /// Engine car: from 0 to 1.
    pub clutch: Option<f32>,
    /// Engine car: the gear engaged.
    pub gear: Option<i32>,
    /// Engine car: the engine's speed.
    pub rpm: Option<f64>,
}

impl Row {
    fn of(race: &Race, car: usize) -> Row {
        let (rival, state, now) = (race.rival(car), race.state(car), &race.cockpit(car).situation);
        let reply = race.accepted_controls(car);
        let common = Row {
            tick: race.tick(),
            time_s: race.time(),
            car: car as u32 + 1,
            lap: rival.laps_done + 1,
            position: rival.position + 1,
            distance_m: rival.distance,
            route: race.spec().track.segments[rival.segment as usize].route,
            offset_m: rival.offset,
            x_m: rival.x,
            y_m: rival.y,
            yaw_rad: state.yaw,
            speed_mps: state.speed,
            slip_rad: now.alpha,
            forward_acceleration_mps2: rival.forward_acceleration,
            lateral_acceleration_mps2: rival.lateral_acceleration,
            fuel_kg: rival.fuel,
            damage: rival.damage,
            off_road: state.off_road.into(),
            pit_phase: rival.pit_phase,
            boost: (reply.boost != 0).into(),
            gesture: reply.gesture,
            alpha_rad: None,
            vc_mps: None,
            steer: None,
            throttle: None,
            brake: None,
            clutch: None,
            gear: None,
            rpm: None,
        };
        match race.model() {
            Model::PointMass => {
                Row { alpha_rad: Some(reply.alpha), vc_mps: Some(reply.vc), ..common }
            }
            Model::Engine => Row {
                steer: Some(reply.steer as f32),
                throttle: Some(reply.throttle as f32),
                brake: Some(reply.brake as f32),
                clutch: Some(reply.clutch as f32),
                gear: Some(now.gear),
                rpm: Some(now.rpm),
                ..common
            },
        }
    }
}

/// The rows of the cars that are driven in this tick: call it when the drivers have replied.
pub fn rows(race: &Race) -> impl Iterator<Item = Row> + '_ {
    let cars = 0..race.spec().entrants.len();
    cars.filter(|&car| race.is_driven(car)).map(|car| Row::of(race, car))
}

/// Turns rows into CSV, each followed by the name of its driver.
struct Csv {
    drivers: Vec<Driver>,
    has_header: bool,
}

#[derive(Serialize)]
struct Driver {
    driver: String,
}

impl Csv {
    fn new(race: &Race) -> Csv {
        let names = race.spec().entrants.iter().map(|entrant| &entrant.name);
        let drivers = names.map(|name| Driver { driver: text::spreadsheet_cell(name) }).collect();
        Csv { drivers, has_header: false }
    }

    /// The [`rows`] of this tick, after the header if they are the first.
    fn tick(&mut self, race: &Race) -> Vec<u8> {
        let mut out = csv::WriterBuilder::new().has_headers(!self.has_header).from_writer(vec![]);
        for row in rows(race) {
            out.serialize((row, &self.drivers[row.car as usize - 1])).expect("a row is flat");
            self.has_header = true;
        }
        out.into_inner().expect("writing to memory cannot fail")
    }
}

/// Streams a race's telemetry to a file.
pub struct Logger {
    out: Stream,
    csv: Csv,
}

impl Logger {
    /// Starts the file. It replaces another only once the race is over.
    pub fn create(path: &Path, race: &Race) -> Result<Logger, FileError> {
        Ok(Logger { out: Stream::create(path, &[])?, csv: Csv::new(race) })
    }

    /// Writes the rows of this tick. A failure does not stop the race; [`Logger::finish`] reports it.
    pub fn tick(&mut self, race: &Race) {
        self.out.append(&self.csv.tick(race));
    }

    /// Ends the file. If the race is not over, there may be a warning.
    pub fn finish(self, race: &Race) -> Result<Option<FileError>, FileError> {
        self.out.finish(race.is_over())
    }
}

/// Plays a replay to its end and writes its telemetry to a file, whole or not at all.
pub fn write_csv(player: &mut Player, path: &Path) -> Result<(), FileError> {
    player.export(path, |player, out| {
        let mut csv = Csv::new(player.race());
        while player.advance().map_err(io::Error::other)? {
            out.write_all(&csv.tick(player.race()))?;
        }
        Ok(())
    })
}
