//! What `race cars dyno` reports.

use crate::output::{self, Table};
use anyhow::Result;
use race_formats::text::printable;
use race_sim::engine_car::{EngineCar, Performance};
use race_sim::{Model, four_wheel};
use serde::Serialize;
use std::sync::Arc;

/// The intervals in the reported curve, from idle to the limiter.
const INTERVALS: u32 = 200;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    pub name: &'a str,
    pub peak_torque_nm: f64,
    pub peak_torque_rpm: f64,
    pub peak_power_w: f64,
    pub peak_power_rpm: f64,
    pub max_rpm: f64,
    #[serde(flatten)]
    performance: Performance,
    gears: Vec<GearReport>,
    pub curve: Vec<Point>,
}

#[derive(Serialize)]
struct GearReport {
    gear: i32,
    /// With the final drive.
    ratio: f64,
    speed_at_max_rpm_mps: f64,
    /// Where the automatic gearbox leaves it; it never leaves top gear.
    shift_up_rpm: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Point {
    pub rpm: f64,
    pub torque_nm: f64,
    pub power_w: f64,
}

impl Report<'_> {
    pub fn new(car: &Arc<EngineCar>, model: Model) -> Report<'_> {
        let (engine, top_gear) = (&car.engine, car.gearbox.gears.len() as i32);
        let (torque, power) =
            (engine.peak_torque_from(engine.idle_rpm), engine.peak_power_from(engine.idle_rpm));
        // TORCS gears a car with four driven wheels otherwise than the single-track chassis does.
        let gearing = match (&car.torcs, model) {
            (Some(torcs), Model::FourWheel) => torcs.drive.final_drive_factor,
            _ => 1.0,
        };
        let gear = |gear| GearReport {
            gear,
            ratio: car.gearbox.gear(gear).ratio * car.gearbox.final_drive * gearing,
            speed_at_max_rpm_mps: car.road_speed(gear, engine.max_rpm) / gearing,
            shift_up_rpm: (gear < top_gear).then(|| car.shift_up_rpm(gear)),
        };
        let point = |step| {
            let share = f64::from(step) / f64::from(INTERVALS);
            let rpm = engine.idle_rpm + share * (engine.max_rpm - engine.idle_rpm);
            Point { rpm, torque_nm: engine.full_torque(rpm), power_w: engine.full_power(rpm) }
        };
        Report {
            name: &car.name,
            peak_torque_nm: torque.value,
            peak_torque_rpm: torque.rpm,
            peak_power_w: power.value,
            peak_power_rpm: power.rpm,
            max_rpm: engine.max_rpm,
            performance: match model {
                Model::PointMass | Model::Engine => Performance::measure(car),
                Model::FourWheel => four_wheel::performance(car),
            },
            gears: (1..=top_gear).map(gear).collect(),
            curve: (0..=INTERVALS).map(point).collect(),
        }
    }

    pub fn torque(&self) -> String {
        format!("{:.0} N m at {:.0} rpm", self.peak_torque_nm, self.peak_torque_rpm)
    }

    pub fn power(&self) -> String {
        format!("{:.0} kW at {:.0} rpm", self.peak_power_w / 1000.0, self.peak_power_rpm)
    }

    /// What was measured by driving, as names and values.
    pub fn driven(&self) -> [(&'static str, String); 5] {
        let figure =
            |value: Option<f64>, unit| value.map_or("never".into(), |it| format!("{it:.1} {unit}"));
        let measured = &self.performance;
        [
            ("0 to 100 km/h", figure(measured.to_100_kmh_s, "s")),
            ("0 to 200 km/h", figure(measured.to_200_kmh_s, "s")),
            ("Standing 400 m", figure(measured.standing_400_m_s, "s")),
            ("Top speed", format!("{:.0} km/h", measured.top_speed_mps * 3.6)),
            ("100 to 0 km/h", figure(measured.braking_from_100_kmh_m, "m")),
        ]
    }

    pub fn print(&self) -> Result<()> {
        output::line(printable(self.name))?;
        let peaks = [("Torque", self.torque()), ("Power", self.power())];
        for (name, value) in peaks.into_iter().chain(self.driven()) {
            output::line(format_args!("  {name:16}{value}"))?;
        }
        let mut gears =
            Table::new(&[">Gear", ">Ratio", ">km/h at the limiter", ">Shift up at rpm"]);
        for gear in &self.gears {
            gears.row(&[
                &gear.gear,
                &format!("{:.2}", gear.ratio),
                &(gear.speed_at_max_rpm_mps * 3.6).round(),
                &gear.shift_up_rpm.map(|rpm| format!("{rpm:.0}")).unwrap_or_default(),
            ]);
        }
        output::line(format_args!("\n{gears}"))
    }
}
