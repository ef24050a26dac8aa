//! Laying out a chart. Places and sizes are in pixels.

use crate::{Axis, Chart, Curve, Panel, Shape, Svg};

const WIDTH: f64 = 900.0;
/// The left and the right edge of the panels.
const LEFT: f64 = 80.0;
const RIGHT: f64 = WIDTH - 70.0;
/// The room for the title, and the room above each panel for the names of its curves.
const TITLE_HEIGHT: f64 = 50.0;
const NAME_HEIGHT: f64 = 36.0;
/// From one line of text to the next.
const LINE_HEIGHT: f64 = 20.0;
/// Between a panel and the texts beside or above it.
const PADDING: f64 = 10.0;
/// From the middle of a digit down to its baseline.
const HALF_DIGIT: f64 = 5.0;
const DOT_RADIUS: f64 = 4.5;

const STYLE: &str = "text{font-family:sans-serif;font-size:14px}.title{font-size:20px}";
const TEXT_COLOUR: &str = "#30343b";
const FAINT_TEXT_COLOUR: &str = "#6b7280";
const GRID: &str = r##"stroke="#d9dce1""##;

impl Chart {
    /// The text of an SVG file.
    pub fn to_svg(&self) -> String {
        let panel_heights = self.panels.iter().map(|panel| NAME_HEIGHT + panel.height);
        let bottom = TITLE_HEIGHT + panel_heights.sum::<f64>();
        let label_lines = self.x.ticks.iter().map(|(_, label)| label.lines().count()).max();
        let name_y = bottom + LINE_HEIGHT * (label_lines.unwrap_or(0) as f64 + 1.25);
        let figures_height = if self.figures.is_empty() { 0.0 } else { 2.75 * LINE_HEIGHT };
        let height = name_y + figures_height + LINE_HEIGHT;

        let mut svg = Svg::new([WIDTH, height], &self.title, STYLE, "white");
        let title_attributes = format!(r#"class="title" fill="{TEXT_COLOUR}""#);
        svg.text(&title_attributes, [LEFT, TITLE_HEIGHT - PADDING], &self.title);
        let mut top = TITLE_HEIGHT;
        for panel in &self.panels {
            top += NAME_HEIGHT;
            Frame { x: &self.x, top, bottom: top + panel.height }.draw(&mut svg, panel);
            top += panel.height;
        }
        self.draw_x_labels(&mut svg, bottom);
        svg.text(&aligned("middle", TEXT_COLOUR), [across(0.5), name_y], &self.x.name);
        self.draw_figures(&mut svg, name_y + figures_height);
        svg.finish()
    }

    fn draw_x_labels(&self, svg: &mut Svg, top: f64) {
        for (value, label) in &self.x.ticks {
            for (number, line) in (1..).zip(label.lines()) {
                let at = [across(self.x.share(*value)), top + LINE_HEIGHT * f64::from(number)];
                svg.text(&aligned("middle", TEXT_COLOUR), at, line);
            }
        }
    }

    /// `y` is the baseline of the values, which are below their names.
    fn draw_figures(&self, svg: &mut Svg, y: f64) {
        for (column, (name, value)) in self.figures.iter().enumerate() {
            let x = across((column as f64 + 0.5) / self.figures.len() as f64);
            svg.text(&aligned("middle", FAINT_TEXT_COLOUR), [x, y - LINE_HEIGHT], name);
            svg.text(&aligned("middle", TEXT_COLOUR), [x, y], value);
        }
    }
}

/// The x that is this share of the way across the panels.
fn across(share: f64) -> f64 {
    LEFT + (RIGHT - LEFT) * share
}

/// The attributes of a text.
fn aligned(anchor: &str, colour: &str) -> String {
    format!(r#"text-anchor="{anchor}" fill="{colour}""#)
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

/// Where a panel is.
struct Frame<'a> {
    x: &'a Axis,
    top: f64,
    bottom: f64,
}

impl Frame<'_> {
    fn y(&self, axis: &Axis, value: f64) -> f64 {
        self.bottom - (self.bottom - self.top) * axis.share(value)
    }

    fn draw(&self, svg: &mut Svg, panel: &Panel) {
        let columns = self.x.ticks.iter().map(|(value, _)| across(self.x.share(*value)));
        for x in columns.chain([LEFT, RIGHT]) {
            svg.path(GRID, [[x, self.top], [x, self.bottom]]);
        }
        for (value, _) in &panel.left.y.ticks {
            svg.path(GRID, [LEFT, RIGHT].map(|x| [x, self.y(&panel.left.y, *value)]));
        }
        for (curve, side) in [(Some(&panel.left), Side::Left), (panel.right.as_ref(), Side::Right)]
        {
            if let Some(curve) = curve {
                self.draw_axis(svg, curve, side);
                self.draw_curve(svg, curve);
            }
        }
    }

    /// The name goes above the panel, and the labels beside it.
    fn draw_axis(&self, svg: &mut Svg, Curve { y: axis, colour, .. }: &Curve, side: Side) {
        let (name_x, name_anchor, label_x, label_anchor) = match side {
            Side::Left => (LEFT, "start", LEFT - PADDING, "end"),
            Side::Right => (RIGHT, "end", RIGHT + PADDING, "start"),
        };
        svg.text(&aligned(name_anchor, colour), [name_x, self.top - PADDING], &axis.name);
        for (value, label) in &axis.ticks {
            let at = [label_x, self.y(axis, *value) + HALF_DIGIT];
            svg.text(&aligned(label_anchor, colour), at, label);
        }
    }

    fn draw_curve(&self, svg: &mut Svg, curve: &Curve) {
        let pixel = |&[x, y]: &[f64; 2]| [across(self.x.share(x)), self.y(&curve.y, y)];
        let points: Vec<_> = curve.points.iter().map(pixel).collect();
        let Some(&[first_x, _]) = points.first() else { return };
        let colour = curve.colour;
        let line = format!(r#"stroke="{colour}" stroke-width="2.5" fill="none""#);
        match curve.shape {
            Shape::Line => svg.path(&line, points),
            Shape::Steps => svg.path(&line, step_corners(&points)),
            Shape::FilledSteps => {
                let area = format!(
                    r#"stroke="{colour}" stroke-width="1.5" fill="{colour}" fill-opacity="0.18""#
                );
                let (start, end) = ([first_x, self.bottom], [RIGHT, self.bottom]);
                svg.path(&area, [start].into_iter().chain(step_corners(&points)).chain([end]));
            }
        }
        if let Some(dot) = &curve.dot {
            svg.circle(colour, pixel(dot), DOT_RADIUS);
        }
    }
}

/// Both ends of a level line from each point to the next, and from the last to the right edge.
fn step_corners(points: &[[f64; 2]]) -> impl Iterator<Item = [f64; 2]> {
    let ends = points.iter().skip(1).map(|[x, _]| *x).chain([RIGHT]);
    points.iter().zip(ends).flat_map(|(&[x, y], end)| [[x, y], [end, y]])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::colour::BLUE;

    /// A panel from y = 86 to y = 186, in which every text is `text`.
    fn chart(text: &str, shape: Shape) -> String {
        let axis = Axis { name: text.into(), range: [0.0, 10.0], ticks: vec![(0.0, text.into())] };
        let points = vec![[0.0, 10.0], [2.0, 5.0]];
        let left = Curve { y: axis.clone(), colour: BLUE, shape, points, dot: None };
        let panels = vec![Panel { height: 100.0, left, right: None }];
        let figures = vec![(text.into(), text.into())];
        Chart { title: text.into(), x: axis, panels, figures }.to_svg()
    }

    #[test]
    fn each_shape_joins_the_points_in_its_own_way() {
        let steps = "80.0 86.0 230.0 86.0 230.0 136.0 830.0 136.0";
        for (shape, path) in [
            (Shape::Line, "80.0 86.0 230.0 136.0".into()),
            (Shape::Steps, steps.into()),
            (Shape::FilledSteps, format!("80.0 186.0 {steps} 830.0 186.0")),
        ] {
            assert!(chart("", shape).contains(&format!("d=\"M{path}\"")), "{shape:?}");
        }
    }

    #[test]
    fn every_text_is_escaped() {
        let svg = chart("<b>", Shape::Line);
        assert_eq!((svg.matches("<b>").count(), svg.matches("&lt;b&gt;").count()), (0, 8));
    }
}
