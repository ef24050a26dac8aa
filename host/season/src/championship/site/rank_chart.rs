//! A chart of how an order changes: a line for each entry, which ends at its name.
//!
//! Only the lines are SVG, stretched to fit. The words are HTML, so they keep their size on any screen.

use race_formats::text::markup_escaped as escaped;
use std::fmt::Write;

/// The lines are 100 units wide, with this many more at each side for their ends.
const MARGIN: f64 = 3.0;
/// The most columns that get a label, which is what a phone has room for, and a dot.
const MAX_LABELS: usize = 6;
const MAX_DOTS: usize = 13;
/// The turn of hue from one line to the next, degrees. This one keeps neighbours far apart.
const HUE_STEP: usize = 137;

pub(super) struct Line {
    pub label_markup: String,
    /// Its place in each column, from 0; nothing before it joined.
    pub places: Vec<Option<usize>>,
    /// It is dotted after this many columns.
    pub solid: usize,
}

/// There must be two `columns` or more. The `lines` are in the order of the last.
pub(super) fn markup(columns: &[String], lines: &[Line], caption: &str) -> String {
    let (rows, width) = (lines.len(), 100.0 + 2.0 * MARGIN);
    let x = |column: usize| MARGIN + 100.0 * column as f64 / (columns.len() - 1) as f64;
    let mut markup = String::from("<figure class=\"ranks\"><div class=\"axis\">");
    let step = (columns.len() - 1).div_ceil(MAX_LABELS - 1);
    let labelled = [0].into_iter().chain((step..columns.len()).rev().step_by(step).rev());
    for column in labelled {
        let (left, label) = (100.0 * x(column) / width, escaped(&columns[column]));
        _ = write!(markup, "<span style=\"left:{left:.1}%\">{label}</span>");
    }
    markup += "</div><ol>";
    for (row, line) in lines.iter().enumerate() {
        // A place below the last row is drawn just out of sight.
        let point = |(column, place): (usize, &Option<usize>)| {
            Some((column, [x(column), (*place)?.min(rows) as f64 + 0.5]))
        };
        let points: Vec<_> = line.places.iter().enumerate().filter_map(point).collect();
        let solid = points.partition_point(|&(column, _)| column < line.solid);
        let points: Vec<_> = points.into_iter().map(|(_, point)| point).collect();
        let hue = (210 + row * HUE_STEP) % 360;
        _ = write!(
            markup,
            "\n<li style=\"--hue:{hue}\"><svg viewBox=\"0 0 {width} {rows}\" \
             preserveAspectRatio=\"none\" aria-hidden=\"true\"><path d=\"{}\"/>",
            curve(&points[..solid])
        );
        if solid < points.len() {
            let rest = curve(&points[solid.saturating_sub(1)..]);
            _ = write!(markup, "<path class=\"dotted\" d=\"{rest}\"/>");
        }
        if columns.len() <= MAX_DOTS {
            let dots = points[..solid].iter().map(|[x, y]| format!("M{x:.1} {y}h0"));
            _ = write!(markup, "<path class=\"dots\" d=\"{}\"/>", dots.collect::<String>());
        }
        _ = write!(markup, "</svg><b>{}</b>{}", row + 1, line.label_markup);
    }
    markup + &format!("\n</ol><figcaption>{}</figcaption></figure>\n", escaped(caption))
}

/// A path that is level at each point.
fn curve(points: &[[f64; 2]]) -> String {
    let mut path = points.first().map(|[x, y]| format!("M{x:.1} {y}")).unwrap_or_default();
    for (&[from_x, from_y], &[x, y]) in points.iter().zip(points.iter().skip(1)) {
        let middle = (from_x + x) / 2.0;
        _ = match from_y == y {
            true => write!(path, "H{x:.1}"),
            false => write!(path, "C{middle:.1} {from_y} {middle:.1} {y} {x:.1} {y}"),
        };
    }
    path
}
