//! The dyno's plot of torque and power.

use super::dyno::{Point, Report};
use race_formats::text::markup_escaped;

/// The edges of the plot within the picture, which is 840 by 520.
const LEFT: f64 = 70.0;
const RIGHT: f64 = 770.0;
const TOP: f64 = 90.0;
const BOTTOM: f64 = 410.0;
/// Both quantities share this many rows of the grid.
const ROWS: u32 = 6;
const INK: &str = "#30343b";
const TORQUE: &str = "#1f6fb5";
const POWER: &str = "#c8501e";

/// The least round step of which `steps` reach `most`.
fn round_step(most: f64, steps: u32) -> f64 {
    let decades = std::iter::successors(Some(1.0), |decade| Some(decade * 10.0)).take(12);
    let mut rounds = decades
        .flat_map(|decade| [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].map(|it| it * decade));
    rounds.find(|step| step * f64::from(steps) >= most).unwrap_or(most)
}

fn label([x, y]: [f64; 2], anchor: &str, colour: &str, text: impl ToString) -> String {
    let text = markup_escaped(&text.to_string());
    format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}' fill='{colour}'>{text}</text>\n")
}

/// One quantity: its scale down one side, and its curve with a dot on the peak.
struct Trace {
    colour: &'static str,
    value: fn(&Point) -> f64,
    /// Its rpm and its value.
    peak: [f64; 2],
    /// Where its scale stands, and the anchor of its numbers.
    side: (f64, &'static str),
    caption: String,
}

impl Trace {
    fn draw(&self, report: &Report, x: impl Fn(f64) -> f64) -> String {
        let Trace { colour, peak, side: (side, anchor), .. } = *self;
        let step = round_step(1.02 * peak[1], ROWS);
        let y = |value: f64| BOTTOM - (BOTTOM - TOP) * value.max(0.0) / (step * f64::from(ROWS));
        let values = (0..=ROWS).map(|row| f64::from(row) * step);
        let scale: String =
            values.map(|it| label([side, y(it) + 5.0], anchor, colour, it)).collect();
        let place = |point: &Point| format!("{:.1},{:.1} ", x(point.rpm), y((self.value)(point)));
        let points: String = report.curve.iter().map(place).collect();
        let caption = match anchor {
            "end" => label([LEFT, TOP - 16.0], "start", colour, &self.caption),
            _ => label([RIGHT, TOP - 16.0], "end", colour, &self.caption),
        };
        format!(
            "{scale}{caption}\
             <polyline points='{points}' fill='none' stroke='{colour}' stroke-width='2.5'/>\n\
             <circle cx='{:.1}' cy='{:.1}' r='4.5' fill='{colour}'/>\n",
            x(peak[0]),
            y(peak[1]),
        )
    }
}

fn grid(max_rpm: f64, x: impl Fn(f64) -> f64) -> String {
    let rows = (0..=ROWS).map(|row| TOP + (BOTTOM - TOP) * f64::from(row) / f64::from(ROWS));
    let mut lines: String = rows.map(|y| format!("M{LEFT} {y:.1}H{RIGHT}")).collect();
    let mut labels =
        label([(LEFT + RIGHT) / 2.0, BOTTOM + 42.0], "middle", INK, "Engine speed, rpm");
    let step = round_step(max_rpm.max(if max_rpm > 4000.0 { 13_000.0 } else { 0.0 }), 13);
    for rpm in (0..=13).map(|column| f64::from(column) * step).filter(|rpm| *rpm <= max_rpm) {
        lines += &format!("M{:.1} {TOP}V{BOTTOM}", x(rpm));
        labels += &label([x(rpm), BOTTOM + 22.0], "middle", INK, rpm);
    }
    format!("<path d='{lines}M{RIGHT} {TOP}V{BOTTOM}' stroke='#d9dce1' fill='none'/>\n{labels}")
}

/// The picture, with the measured figures beneath it.
pub(super) fn svg(report: &Report) -> String {
    let x = |rpm: f64| LEFT + (RIGHT - LEFT) * rpm / report.max_rpm;
    let torque = Trace {
        colour: TORQUE,
        value: |point| point.torque_nm,
        peak: [report.peak_torque_rpm, report.peak_torque_nm],
        side: (LEFT - 8.0, "end"),
        caption: format!("Torque: {}", report.torque()),
    };
    let power = Trace {
        colour: POWER,
        value: |point| point.power_w / 1000.0,
        peak: [report.peak_power_rpm, report.peak_power_w / 1000.0],
        side: (RIGHT + 8.0, "start"),
        caption: format!("Power: {}", report.power()),
    };
    let figure = |(column, (name, value)): (u32, (&str, String))| {
        let x = LEFT + (RIGHT - LEFT) * (f64::from(column) + 0.5) / 5.0;
        label([x, 484.0], "middle", "#6b7280", name) + &label([x, 504.0], "middle", INK, value)
    };
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='840' height='520' viewBox='0 0 840 520' \
         font-family='sans-serif' font-size='14'>\n\
         <rect width='840' height='520' fill='white'/>\n\
         <g font-size='22' font-weight='bold'>{}</g>\n{}{}{}{}</svg>\n",
        label([LEFT, 40.0], "start", INK, report.name),
        grid(report.max_rpm, x),
        torque.draw(report, x),
        power.draw(report, x),
        (0..).zip(report.driven()).map(figure).collect::<String>(),
    )
}
