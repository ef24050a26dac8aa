//! A run as a picture.

use crate::{MAX_ENGINE_SPEED, MAX_SPEED, Play, Run, TOP_GEAR, TURBO_ENGINE_SPEED, Time};
use race_formats::text::markup_escaped;

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 620.0;
/// The edges of the panels, px.
const LEFT: f64 = 130.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 56.0;
const BOTTOM: f64 = HEIGHT - 62.0;
/// The space between two panels, px.
const GAP: f64 = 22.0;

/// One quantity against the steps.
struct Panel {
    name: &'static str,
    colour: &'static str,
    /// px.
    height: f64,
    /// The values that get a rule and a label, of which the last is the top of the panel.
    marks: &'static [u8],
    value: fn(&Run) -> u8,
}

const PANELS: [Panel; 5] = [
    Panel {
        name: "Speed",
        colour: "#1f6fb2",
        height: 170.0,
        marks: &[0, 64, 128, 192, MAX_SPEED],
        value: |run| run.state.speed,
    },
    Panel {
        name: "Engine speed",
        colour: "#c8372d",
        height: 130.0,
        marks: &[0, 10, TURBO_ENGINE_SPEED, MAX_ENGINE_SPEED],
        value: |run| run.state.engine_speed,
    },
    Panel {
        name: "Gear",
        colour: "#6a4c9c",
        height: 70.0,
        marks: &[0, 1, 2, 3, TOP_GEAR],
        value: |run| run.state.gear,
    },
    Panel {
        name: "Throttle",
        colour: "#2e8b57",
        height: 22.0,
        marks: &[0, 1],
        value: |run| run.buttons.throttle.into(),
    },
    Panel {
        name: "Clutch",
        colour: "#c77700",
        height: 22.0,
        marks: &[0, 1],
        value: |run| run.buttons.clutch.into(),
    },
];

/// The steps from left to right. Each takes up the stretch that ends at its number.
struct Axis {
    start: i32,
    end: i32,
}

impl Axis {
    fn x(&self, step: i32) -> f64 {
        LEFT + (RIGHT - LEFT) * f64::from(step - self.start) / f64::from(self.end - self.start)
    }

    /// Rules down through the panels, labelled with the step and the clock.
    fn draw(&self) -> String {
        let fits = |spacing: &i32| (self.end - self.start) / spacing <= 12;
        let spacing = [1, 2, 5, 10, 20, 50, 100, 200].into_iter().find(fits).unwrap_or(500);
        let mut svg = label([12.0, BOTTOM + 22.0], "start", "Step");
        svg += &label([12.0, BOTTOM + 40.0], "start", "Clock, s");
        for step in (self.start..=self.end).filter(|step| step % spacing == 0) {
            let x = self.x(step);
            svg += &rule([x, TOP], [x, BOTTOM + 6.0]);
            svg += &label([x, BOTTOM + 22.0], "middle", step);
            if let Ok(steps) = step.try_into() {
                svg += &label([x, BOTTOM + 40.0], "middle", Time { steps });
            }
        }
        svg
    }
}

impl Panel {
    fn draw(&self, top: f64, axis: &Axis, steps: &[Run]) -> String {
        let highest = f64::from(self.marks[self.marks.len() - 1]);
        let y = |value: u8| top + self.height * (1.0 - f64::from(value) / highest);
        let mut svg = label([12.0, top + self.height / 2.0 + 4.0], "start", self.name);
        for &mark in self.marks {
            svg += &rule([LEFT, y(mark)], [RIGHT, y(mark)]);
            svg += &label([LEFT - 8.0, y(mark) + 4.0], "end", mark);
        }
        let stair = |run: &Run| format!("V{:.1}H{:.1}", y((self.value)(run)), axis.x(run.step));
        let stairs: String = steps.iter().map(stair).collect();
        let (colour, floor) = (self.colour, y(0));
        svg + &format!(
            "<path d=\"M{LEFT} {floor:.1}{stairs}V{floor:.1}\" stroke=\"{colour}\" \
             stroke-width=\"1.5\" fill=\"{colour}\" fill-opacity=\"0.18\"/>\n"
        )
    }
}

fn rule([x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> String {
    format!("<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" stroke=\"#dddddd\"/>\n")
}

fn label([x, y]: [f64; 2], anchor: &str, text: impl std::fmt::Display) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{text}</text>\n")
}

/// An SVG picture of speed, engine speed, gear and buttons at each step of a play.
pub fn plot(title: &str, play: &Play, offset: u8) -> String {
    let start = -(play.countdown.len() as i32);
    let steps: Vec<Run> = play.steps(offset).filter(|run| run.step > start).collect();
    let axis = Axis { start, end: steps.last().map_or(1, |run| run.step) };
    let title = markup_escaped(title);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"#222222\">\n<title>{title}</title>\n\
         <rect width=\"{WIDTH}\" height=\"{HEIGHT}\" fill=\"white\"/>\n\
         <text x=\"12\" y=\"30\" font-size=\"18\">{title}</text>\n"
    );
    svg += &axis.draw();
    let mut top = TOP;
    for panel in &PANELS {
        svg += &panel.draw(top, &axis, &steps);
        top += panel.height + GAP;
    }
    svg + "</svg>\n"
}
