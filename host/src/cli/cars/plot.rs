//! The dyno's chart of torque and power.

use super::dyno::{Point, Report};
use race_chart::{Axis, Chart, Curve, Panel, Shape, colour};

/// In pixels.
const HEIGHT: f64 = 320.0;
/// The rows of the grid, which both curves share, and the most columns.
const ROWS: u32 = 6;
const COLUMNS: u32 = 13;
/// An axis reaches at least this many times the peak of its curve.
const HEADROOM: f64 = 1.02;
/// An engine that turns faster than this gets columns of 1,000 rpm or more.
const FAST_ENGINE_RPM: f64 = 4000.0;

/// The picture, with the measured figures beneath it.
pub(super) fn svg(report: &Report) -> String {
    let curve = |name: String, colour, peak: [f64; 2], value: fn(&Point) -> f64| Curve {
        y: Axis::from_zero(&name, HEADROOM * peak[1], ROWS),
        colour,
        shape: Shape::Line,
        points: report.curve.iter().map(|point| [point.rpm, value(point)]).collect(),
        dot: Some(peak),
    };
    let torque = curve(
        format!("Torque: {}", report.torque()),
        colour::BLUE,
        [report.peak_torque_rpm, report.peak_torque_nm],
        |point| point.torque_nm,
    );
    let power = curve(
        format!("Power: {}", report.power()),
        colour::RED,
        [report.peak_power_rpm, report.peak_power_w / 1000.0],
        |point| point.power_w / 1000.0,
    );
    let chart = Chart {
        title: report.name.into(),
        x: rpm_axis(report.max_rpm),
        panels: vec![Panel { height: HEIGHT, left: torque, right: Some(power) }],
        figures: report.driven().map(|(name, value)| (name.into(), value)).into(),
    };
    chart.to_svg()
}

fn rpm_axis(max_rpm: f64) -> Axis {
    let least = if max_rpm > FAST_ENGINE_RPM { 1000.0 * f64::from(COLUMNS) } else { 0.0 };
    Axis::from_zero("Engine speed, rpm", max_rpm.max(least), COLUMNS).ending_at(max_rpm)
}
