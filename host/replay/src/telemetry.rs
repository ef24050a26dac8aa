//! What every car did in every tick, as rows of data and as CSV.

mod plots;

pub use plots::Plots;

use crate::Player;
use race_api::abi::{WHEEL_FRONT_LEFT, WHEEL_FRONT_RIGHT, WHEEL_REAR_LEFT, WHEEL_REAR_RIGHT};
use race_formats::file::{Kind, Stream};
use race_formats::{FileError, text};
use race_sim::{Model, Notes, Race};
use serde::Serialize;
use std::io;
use std::path::{Path, PathBuf};

/// A file of telemetry, which is known by its first two columns.
pub const TELEMETRY: Kind = Kind {
    name: "telemetry",
    matches: |start| {
        let header = text::decode(&start[..start.len().min(64)]).replace('"', "");
        header.split([',', ';', '\t']).take(2).eq(["tick", "time_s"])
    },
};

/// A car at the start of a tick, and its driver's reply. The fields of other car models are `None`.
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
    /// Contacts so far, with cars, obstacles and barriers.
    pub contacts: u32,
    /// 1 if the driver asks for a pit stop, where that can have an effect.
    pub request_pit: u32,
    /// The fuel asked for in tick 0 or with `request_pit`; else 0.
    pub fuel_asked_kg: f64,
    /// The damage points that it asks to have repaired, with `request_pit`; else 0.
    pub repair_asked: u32,
    /// The share of the drag that slipstreams take away.
    pub slipstream: f64,
    /// Engine car: how fast the nose turns, positive to the left.
    pub yaw_rate_radps: Option<f64>,
    /// Engine car: the speed of the tread at the front.
    pub wheel_speed_front_mps: Option<f64>,
    /// Engine car: the speed of the tread at the rear.
    pub wheel_speed_rear_mps: Option<f64>,
    /// Four wheels: the body's roll, positive when the left side rises.
    pub roll_rad: Option<f64>,
    /// Four wheels: the body's pitch, positive when the nose dips.
    pub pitch_rad: Option<f64>,
    /// Four wheels: the speed of the tread.
    pub wheel_speed_front_right_mps: Option<f64>,
    /// Four wheels: the speed of the tread.
    pub wheel_speed_front_left_mps: Option<f64>,
    /// Four wheels: the speed of the tread.
    pub wheel_speed_rear_right_mps: Option<f64>,
    /// Four wheels: the speed of the tread.
    pub wheel_speed_rear_left_mps: Option<f64>,
    /// Four wheels: the load on the tyre.
    pub load_front_right_n: Option<f64>,
    /// Four wheels: the load on the tyre.
    pub load_front_left_n: Option<f64>,
    /// Four wheels: the load on the tyre.
    pub load_rear_right_n: Option<f64>,
    /// Four wheels: the load on the tyre.
    pub load_rear_left_n: Option<f64>,
    /// Four wheels: the tyre's wear, from 0 to 1.
    pub wear_front_right: Option<f64>,
    /// Four wheels: the tyre's wear, from 0 to 1.
    pub wear_front_left: Option<f64>,
    /// Four wheels: the tyre's wear, from 0 to 1.
    pub wear_rear_right: Option<f64>,
    /// Four wheels: the tyre's wear, from 0 to 1.
    pub wear_rear_left: Option<f64>,
}

impl Row {
    fn of(race: &Race, car: usize) -> Row {
        let (rival, state, now) = (race.rival(car), race.state(car), &race.cockpit(car).situation);
        let reply = race.accepted_controls(car);
        let asks_for_stop = reply.request_pit != 0;
        let of_four_wheels = |value: f64| match race.model() {
            Model::PointMass | Model::Engine => None,
            Model::FourWheel => Some(value),
        };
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
            contacts: now.contacts,
            request_pit: reply.request_pit,
            // A replay holds these only where they count, and must give the same rows.
            fuel_asked_kg: if asks_for_stop || race.tick() == 0 { reply.fuel } else { 0.0 },
            repair_asked: if asks_for_stop { reply.repair } else { 0 },
            slipstream: now.slipstream,
            yaw_rate_radps: None,
            wheel_speed_front_mps: None,
            wheel_speed_rear_mps: None,
            roll_rad: of_four_wheels(now.roll),
            pitch_rad: of_four_wheels(now.pitch),
            wheel_speed_front_right_mps: of_four_wheels(now.wheel_speeds[WHEEL_FRONT_RIGHT]),
            wheel_speed_front_left_mps: of_four_wheels(now.wheel_speeds[WHEEL_FRONT_LEFT]),
            wheel_speed_rear_right_mps: of_four_wheels(now.wheel_speeds[WHEEL_REAR_RIGHT]),
            wheel_speed_rear_left_mps: of_four_wheels(now.wheel_speeds[WHEEL_REAR_LEFT]),
            load_front_right_n: of_four_wheels(now.wheel_loads[WHEEL_FRONT_RIGHT]),
            load_front_left_n: of_four_wheels(now.wheel_loads[WHEEL_FRONT_LEFT]),
            load_rear_right_n: of_four_wheels(now.wheel_loads[WHEEL_REAR_RIGHT]),
            load_rear_left_n: of_four_wheels(now.wheel_loads[WHEEL_REAR_LEFT]),
            wear_front_right: of_four_wheels(now.tyre_wear[WHEEL_FRONT_RIGHT]),
            wear_front_left: of_four_wheels(now.tyre_wear[WHEEL_FRONT_LEFT]),
            wear_rear_right: of_four_wheels(now.tyre_wear[WHEEL_REAR_RIGHT]),
            wear_rear_left: of_four_wheels(now.tyre_wear[WHEEL_REAR_LEFT]),
        };
        match race.model() {
            Model::PointMass => {
                Row { alpha_rad: Some(reply.alpha), vc_mps: Some(reply.vc), ..common }
            }
            Model::Engine | Model::FourWheel => Row {
                steer: Some(reply.steer as f32),
                throttle: Some(reply.throttle as f32),
                brake: Some(reply.brake as f32),
                clutch: Some(reply.clutch as f32),
                gear: Some(now.gear),
                rpm: Some(now.rpm),
                yaw_rate_radps: Some(now.yaw_rate),
                wheel_speed_front_mps: Some(now.wheel_speed[0]),
                wheel_speed_rear_mps: Some(now.wheel_speed[1]),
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

/// Turns rows into CSV, each followed by the name of its driver and by what that driver plots.
struct Csv {
    drivers: Vec<String>,
    plots: Plots,
    has_header: bool,
}

impl Csv {
    fn new(race: &Race, plots: &[String]) -> Csv {
        let names = race.spec().entrants.iter().map(|entrant| &entrant.name);
        let drivers = names.map(|name| text::spreadsheet_cell(name)).collect();
        Csv { drivers, plots: Plots::new(plots), has_header: false }
    }

    /// The [`rows`] of this tick, after the header if they are the first.
    fn tick(&mut self, race: &Race, notes: &Notes) -> Vec<u8> {
        let mut out = csv::WriterBuilder::new().has_headers(false).from_writer(vec![]);
        self.plots.take(race, notes);
        for row in rows(race) {
            if !std::mem::replace(&mut self.has_header, true) {
                let names = column_names(&row).into_iter().chain(["driver".into()]);
                out.write_record(names.chain(self.plots.columns())).expect(IN_MEMORY);
            }
            let car = row.car as usize - 1;
            out.serialize((row, &self.drivers[car], self.plots.of(car))).expect("a row is flat");
        }
        out.into_inner().expect(IN_MEMORY)
    }
}

const IN_MEMORY: &str = "writing to memory cannot fail";

/// The names of a row's fields.
fn column_names(row: &Row) -> Vec<String> {
    let mut table = csv::Writer::from_writer(vec![]);
    table.serialize(row).expect("a row is flat");
    let table = table.into_inner().expect(IN_MEMORY);
    csv::Reader::from_reader(&table[..])
        .headers()
        .expect(IN_MEMORY)
        .iter()
        .map(String::from)
        .collect()
}

/// Streams a race's telemetry to a file.
pub struct Logger {
    out: Stream,
    path: PathBuf,
    csv: Csv,
    is_whole: bool,
}

impl Logger {
    /// Starts the file, with a column for each of the `plots`. It replaces another file only once the
    /// race is over.
    pub fn create(path: &Path, race: &Race, plots: &[String]) -> Result<Logger, FileError> {
        Ok(Logger {
            out: Stream::create(path, &[])?,
            path: path.into(),
            csv: Csv::new(race, plots),
            is_whole: false,
        })
    }

    /// Lets the file replace another, with no warning, even if the race is not over.
    pub fn count_as_whole(&mut self) {
        self.is_whole = true;
    }

    /// Writes the rows of this tick. A failure does not stop the race; [`Logger::finish`] reports it.
    pub fn tick(&mut self, race: &Race, notes: &Notes) {
        self.out.append(&self.csv.tick(race, notes));
    }

    /// Ends the file. There is a warning if the race is not over, or if a plot never had a value.
    pub fn finish(self, race: &Race) -> Result<Option<FileError>, FileError> {
        let unplotted = self.csv.plots.warning().map(|cause| FileError::new(&self.path, cause));
        Ok(self.out.finish(race.is_over() || self.is_whole)?.or(unplotted))
    }
}

/// Plays a replay to its end and writes its telemetry to a file, whole or not at all. There is a
/// warning if one of the `plots` never had a value.
pub fn write_csv(
    player: &mut Player,
    path: &Path,
    plots: &[String],
) -> Result<Option<FileError>, FileError> {
    let mut csv = Csv::new(player.race(), plots);
    player.export(path, |player, out| {
        while player.advance().map_err(io::Error::other)? {
            out.write_all(&csv.tick(player.race(), player.notes()))?;
        }
        Ok(())
    })?;
    let hint = "a replay holds the stock drivers' plots only with `--drawing all`";
    Ok(csv.plots.warning().map(|cause| FileError::new(path, format_args!("{cause}; {hint}"))))
}
