//! Lap time by attempt. Most is gained early, so the attempts are on a logarithmic scale.

use super::report::Report;
use crate::output::clock;
use race_api::math::{exp, ln};
use race_chart::{Axis, Chart, Curve, Panel, Shape, colour};

/// Converts attempts and lap times to shares of the width (`across`) and of the height (`up`) of a plot.
struct Axes<'a>(&'a Report);

impl Axes<'_> {
    fn across(&self, attempt: u64) -> f64 {
        ln(1.0 + attempt as f64) / ln(1.0 + self.0.attempts.max(1) as f64)
    }

    fn lap_at(&self, across: f64) -> f64 {
        self.0.best_after(exp(across * ln(1.0 + self.0.attempts.max(1) as f64)) - 1.0 + 1e-6)
    }

    fn range(&self) -> f64 {
        (self.0.first_lap_s - self.0.best_lap_s).max(0.01)
    }

    fn up(&self, lap: f64) -> f64 {
        (lap - self.0.best_lap_s) / self.range()
    }

    fn lap_label(&self, up: f64) -> String {
        clock(self.0.best_lap_s + up * self.range())
    }

    /// The attempts to label: zero, the powers of ten that have room, and the last.
    fn marks(&self) -> impl Iterator<Item = u64> {
        let tens = std::iter::successors(Some(10_u64), |ten| ten.checked_mul(10));
        let tens = tens.take_while(|&ten| self.across(ten) < 0.88);
        [0].into_iter().chain(tens).chain([self.0.attempts.max(1)])
    }
}

/// A picture for the terminal.
pub fn text(report: &Report) -> String {
    const COLUMNS: usize = 60;
    const ROWS: usize = 9;
    const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let axes = Axes(report);
    let eighths = |column: usize| {
        let lap = axes.lap_at(column as f64 / (COLUMNS - 1) as f64);
        (axes.up(lap) * (8 * (ROWS - 1)) as f64).round() as usize + 4
    };
    let mut picture = String::new();
    for row in (0..ROWS).rev() {
        let label = axes.lap_label(row as f64 / (ROWS - 1) as f64);
        let label = if row % 4 == 0 { label.as_str() } else { "" };
        let bars =
            (0..COLUMNS).map(|column| BLOCKS[eighths(column).saturating_sub(8 * row).min(8)]);
        picture += &format!("{label:>10} │{}\n", bars.collect::<String>().trim_end());
    }
    let mut scale = format!("{:>10}", "attempt");
    for mark in axes.marks() {
        let end = 13 + (axes.across(mark) * (COLUMNS - 1) as f64) as usize;
        scale += &format!("{mark:>0$}", end.saturating_sub(scale.len()));
    }
    picture + &scale + "\n"
}

/// An SVG picture.
pub fn svg(report: &Report) -> String {
    /// In pixels.
    const HEIGHT: f64 = 330.0;
    const ROWS: u32 = 4;
    let axes = Axes(report);
    let columns = axes.marks().map(|attempt| (axes.across(attempt), attempt.to_string()));
    let rows = (0..=ROWS).map(|row| f64::from(row) / f64::from(ROWS));
    let rows = rows.map(|up| (up, axes.lap_label(up)));
    let gains = report.progress.iter().map(|step| [axes.across(step.attempt), axes.up(step.lap_s)]);
    let laps = Curve {
        y: Axis { name: "Lap time".into(), range: [0.0, 1.0], ticks: rows.collect() },
        colour: colour::BLUE,
        shape: Shape::Steps,
        points: [[0.0, axes.up(report.first_lap_s)]].into_iter().chain(gains).collect(),
        dot: None,
    };
    let chart = Chart {
        title: format!("Best lap of {} in {}", report.track, report.car),
        x: Axis { name: "Attempt".into(), range: [0.0, 1.0], ticks: columns.collect() },
        panels: vec![Panel { height: HEIGHT, left: laps, right: None }],
        figures: Vec::new(),
    };
    chart.to_svg()
}
