//! The order of a race as a table on the screen.

use super::map::colour;
use crate::output::{clock, counted};
use race_api::abi::PIT_NONE;
use race_formats::text::printable;
use race_sim::Race;
use race_viewer::{Gap, Gaps};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Row, Table};

/// Each column's heading and width.
const COLUMNS: [(&str, u16); 8] = [
    ("Pos", 3),
    ("Driver", 14),
    ("Gap", 8),
    ("Lap", 4),
    ("Last", 8),
    ("Best", 8),
    ("Fuel", 5),
    ("Damage", 6),
];
/// The widths of the first columns, which are all that a field in several tables has.
const BRIEF_COLUMNS: [u16; 3] = [3, 12, 8];
/// The width of such a table, with its spaces.
const BRIEF_WIDTH: u16 = 26;

/// The width of the whole table, in cells.
pub(super) fn width() -> u16 {
    COLUMNS.iter().map(|(_, width)| width + 1).sum()
}

/// The height that a field needs in this width: that of one table if it is at most `wanted`, and
/// otherwise that of brief tables side by side.
pub(super) fn height(cars: usize, width: u16, wanted: u16) -> u16 {
    let cars = cars as u16;
    1 + if cars < wanted { cars } else { cars.div_ceil((width / BRIEF_WIDTH).max(1)) }
}

/// Draws the order in one table, or in brief ones side by side. If even those are too few, the last
/// line counts the cars that are left out.
pub(super) fn draw(frame: &mut Frame, race: &Race, gaps: &Gaps, area: Rect) {
    let (order, rows) = (race.order(), usize::from(area.height.max(2) - 1));
    if order.len() <= rows {
        let widths = COLUMNS.map(|(_, width)| width);
        return frame.render_widget(table(race, gaps, order, &widths), area);
    }
    let tables = usize::from(area.width / BRIEF_WIDTH).max(1);
    let areas = Layout::horizontal(vec![Constraint::Length(BRIEF_WIDTH); tables]).split(area);
    let shown = if order.len() > tables * rows { tables * rows - 1 } else { order.len() };
    for (cars, &area) in order[..shown].chunks(rows).zip(areas.iter()) {
        frame.render_widget(table(race, gaps, cars, &BRIEF_COLUMNS), area);
    }
    if let Some(line) = areas[tables - 1].rows().next_back().filter(|_| shown < order.len()) {
        frame.render_widget(format!("    and {} more", order.len() - shown).dim(), line);
    }
}

/// A car's grid number on its colour, as it appears on the map and in the table.
pub(super) fn badge(race: &Race, car: usize) -> Span<'static> {
    let rgb = race.spec().entrants[car].colour;
    let [_, red, green, blue] = rgb.to_be_bytes().map(u32::from);
    let ink = if 3 * red + 6 * green + blue > 1100 { 0 } else { 0xff_ff_ff };
    Span::styled((car + 1).to_string(), Style::new().fg(colour(ink)).bg(colour(rgb)).bold())
}

/// A table of some cars, with as many columns as there are `widths`.
fn table(race: &Race, gaps: &Gaps, cars: &[usize], widths: &[u16]) -> Table<'static> {
    let headings = COLUMNS.map(|(heading, _)| match heading {
        "Driver" => Line::from(heading),
        _ => Line::from(heading).right_aligned(),
    });
    let rows = cars.iter().map(|&car| row(race, gaps, car));
    Table::new(rows, widths.iter().copied()).header(Row::new(headings).dim())
}

fn clock_in_tenths(seconds: f64) -> String {
    let mut text = clock((10.0 * seconds).round() / 10.0);
    text.truncate(text.len() - 2);
    text
}

fn row(race: &Race, gaps: &Gaps, car: usize) -> Row<'static> {
    let (rival, state, entrant) = (race.rival(car), race.state(car), &race.spec().entrants[car]);
    let figure = |text: String| Line::from(text).right_aligned();
    let lap_time = |seconds: f64| figure(if seconds > 0.0 { clock(seconds) } else { "-".into() });
    let name = Span::styled(format!(" {}", printable(&entrant.name)), colour(entrant.colour));
    let row = Row::new([
        figure((rival.position + 1).to_string()),
        Line::from(vec![badge(race, car), name]),
        figure(match state.retired {
            Some(reason) => reason.to_string(),
            None if rival.pit_phase != PIT_NONE => "pit".into(),
            None if rival.position == 0 => String::new(),
            None => match gaps.of(race, car) {
                Gap::Seconds(seconds) => format!("+{}", clock_in_tenths(seconds)),
                Gap::Metres(metres) => format!("+{metres:.0} m"),
                Gap::Laps(laps) => format!("+{}", counted(laps, "lap")),
            },
        }),
        figure(if state.finished {
            "flag".into()
        } else {
            (rival.laps_done.max(0) + 1).to_string()
        }),
        lap_time(rival.last_lap),
        lap_time(rival.best_lap),
        figure(format!("{:.1}", rival.fuel)),
        figure(rival.damage.to_string()),
    ]);
    if state.retired.is_some() { row.dim() } else { row }
}
