//! A run as a chart.

use crate::{MAX_ENGINE_SPEED, MAX_SPEED, Play, Run, TOP_GEAR, TURBO_ENGINE_SPEED, Time};
use race_chart::{Axis, Chart, Curve, Panel, Shape, colour};

/// The steps between two ticks of the horizontal axis are the first of these that leaves no more than
/// `MAX_INTERVALS`, or else `WIDEST_SPACING`.
const SPACINGS: [i32; 8] = [1, 2, 5, 10, 20, 50, 100, 200];
const WIDEST_SPACING: i32 = 500;
const MAX_INTERVALS: i32 = 12;

/// What one panel shows.
struct Quantity {
    name: &'static str,
    colour: &'static str,
    /// In pixels.
    height: f64,
    /// The values that get a grid line and a label. The last is the top of the panel.
    ticks: &'static [u8],
    value: fn(&Run) -> u8,
}

const QUANTITIES: [Quantity; 5] = [
    Quantity {
        name: "Speed",
        colour: colour::BLUE,
        height: 170.0,
        ticks: &[0, 64, 128, 192, MAX_SPEED],
        value: |run| run.state.speed,
    },
    Quantity {
        name: "Engine speed",
        colour: colour::RED,
        height: 130.0,
        ticks: &[0, 10, TURBO_ENGINE_SPEED, MAX_ENGINE_SPEED],
        value: |run| run.state.engine_speed,
    },
    Quantity {
        name: "Gear",
        colour: colour::PURPLE,
        height: 70.0,
        ticks: &[0, 1, 2, 3, TOP_GEAR],
        value: |run| run.state.gear,
    },
    Quantity {
        name: "Throttle",
        colour: colour::GREEN,
        height: 22.0,
        ticks: &[0, 1],
        value: |run| run.buttons.throttle.into(),
    },
    Quantity {
        name: "Clutch",
        colour: colour::ORANGE,
        height: 22.0,
        ticks: &[0, 1],
        value: |run| run.buttons.clutch.into(),
    },
];

impl Quantity {
    fn panel(&self, steps: &[Run]) -> Panel {
        let top = f64::from(self.ticks[self.ticks.len() - 1]);
        let y = Axis::new(self.name, [0.0, top], self.ticks.iter().map(|&tick| tick.into()));
        // Step N takes the time from N - 1 to N.
        let points = steps.iter().map(|run| [(run.step - 1).into(), (self.value)(run).into()]);
        let (points, shape) = (points.collect(), Shape::FilledSteps);
        let left = Curve { y, colour: self.colour, shape, points, dot: None };
        Panel { height: self.height, left, right: None }
    }
}

/// The steps, labelled with their number and, after the countdown, with the clock.
fn step_axis(start: i32, end: i32) -> Axis {
    let fits = |spacing: &i32| (end - start) / spacing <= MAX_INTERVALS;
    let spacing = SPACINGS.into_iter().find(fits).unwrap_or(WIDEST_SPACING);
    let tick = |step: i32| match step.try_into() {
        Ok(steps) => (step.into(), format!("{step}\n{} s", Time { steps })),
        Err(_) => (step.into(), step.to_string()),
    };
    let ticks = (start..=end).filter(|step| step % spacing == 0).map(tick).collect();
    Axis { name: "Step and clock".into(), range: [start.into(), end.into()], ticks }
}

/// An SVG picture of speed, engine speed, gear and buttons at each step of a play.
pub fn plot(title: &str, play: &Play, offset: u8) -> String {
    let start = -(play.countdown.len() as i32);
    let steps: Vec<Run> = play.steps(offset).filter(|run| run.step > start).collect();
    let chart = Chart {
        title: title.into(),
        x: step_axis(start, steps.last().map_or(1, |run| run.step)),
        panels: QUANTITIES.iter().map(|quantity| quantity.panel(&steps)).collect(),
        figures: Vec::new(),
    };
    chart.to_svg()
}
