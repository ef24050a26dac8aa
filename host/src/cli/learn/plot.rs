//! Lap time by attempt. Most is gained early, so the attempts are on a logarithmic scale.

use super::report::Report;
use crate::output::clock;
use race_api::math::{exp, ln};
use race_formats::text::markup_escaped;

/// The scales of a plot, whose places are shares of its width and height.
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

    /// The attempts to label: none, the powers of ten that have room, and the last.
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
    let axes = Axes(report);
    let (x, y) = (|across: f64| 90.0 + 700.0 * across, |up: f64| 400.0 - 330.0 * up);
    let rows = (0..=4).map(|row| f64::from(row) / 4.0).map(|up| {
        let (y, label) = (y(up), axes.lap_label(up));
        format!("<path d='M90 {y}H790' stroke='#dde'/><text x='80' y='{y}' dy='5' text-anchor='end'>{label}</text>\n")
    });
    let columns = axes.marks().map(|mark| {
        let x = x(axes.across(mark));
        format!("<path d='M{x:.1} 70V400' stroke='#dde'/><text x='{x:.1}' y='424'>{mark}</text>\n")
    });
    let steps = report
        .progress
        .iter()
        .map(|step| format!("H{:.1}V{:.1}", x(axes.across(step.attempt)), y(axes.up(step.lap_s))));
    let [grid, steps]: [String; 2] = [rows.chain(columns).collect(), steps.collect()];
    let title = markup_escaped(&format!("Best lap of {} in {}", report.track, report.car));
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 840 470' font-family='sans-serif' \
         font-size='14' text-anchor='middle' fill='#30343b'>\n\
         <rect width='840' height='470' fill='white'/>\n\
         <text x='440' y='38' font-size='20'>{title}</text>\n{grid}\
         <text x='440' y='452'>attempt</text>\n\
         <path d='M90 {:.1}{steps}H790' fill='none' stroke='#1f6fb5' stroke-width='2.5'/>\n</svg>\n",
        y(axes.up(report.first_lap_s)),
    )
}
