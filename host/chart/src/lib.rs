//! Charts as SVG. A [`Chart`] is one or more [`Panel`]s above one horizontal [`Axis`]. Pictures that
//! are not charts use [`Svg`] directly.
#![forbid(unsafe_code)]

mod axis;
mod draw;
mod svg;

pub use axis::Axis;
pub use svg::Svg;

/// Colours for curves, which are easy to tell apart on white.
#[allow(missing_docs)]
pub mod colour {
    pub const BLUE: &str = "#1f6fb5";
    pub const RED: &str = "#c8372d";
    pub const PURPLE: &str = "#6a4c9c";
    pub const GREEN: &str = "#2e8b57";
    pub const ORANGE: &str = "#b86a00";
}

/// A whole picture. All its texts may come from a user.
#[derive(Clone, Debug)]
pub struct Chart {
    /// Shown at the top.
    pub title: String,
    /// The horizontal axis, which all panels share.
    pub x: Axis,
    /// From top to bottom.
    pub panels: Vec<Panel>,
    /// Names and values, shown in a row at the bottom.
    pub figures: Vec<(String, String)>,
}

/// A grid with one or two curves.
#[derive(Clone, Debug)]
pub struct Panel {
    /// In pixels.
    pub height: f64,
    /// The curve whose axis is on the left. The grid lines are at its ticks.
    pub left: Curve,
    /// A curve whose axis is on the right.
    pub right: Option<Curve>,
}

/// One quantity.
#[derive(Clone, Debug)]
pub struct Curve {
    /// Its vertical axis, whose name is shown above the panel.
    pub y: Axis,
    /// One of [`colour`].
    pub colour: &'static str,
    /// How its points are joined.
    pub shape: Shape,
    /// x and y, from left to right.
    pub points: Vec<[f64; 2]>,
    /// A point to mark with a dot.
    pub dot: Option<[f64; 2]>,
}

/// How the points of a curve are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// With straight lines.
    Line,
    /// Each value holds until the next point, and the last until the end of the axis.
    Steps,
    /// As `Steps`, with the area below shaded.
    FilledSteps,
}
