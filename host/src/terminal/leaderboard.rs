//! The order of a race as a table on the screen.

use super::map::colour;
use crate::output::{clock, counted};
use race_api::abi::PIT_NONE;
use race_formats::text::printable;
use race_sim::Race;
use race_viewer::{Gap, Gaps};
use ratatui::layout::Constraint;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Row, Table};

/// Each column's heading and width.
const COLUMNS: [(&str, u16); 8] = [
    ("Pos", 3),
    ("Driver", 14),
    ("Lap", 4),
    ("Gap", 8),
    ("Last", 8),
    ("Best", 8),
    ("Fuel", 5),
    ("Damage", 6),
];

/// The width of the table, in cells.
pub(super) fn width() -> u16 {
    COLUMNS.iter().map(|(_, width)| width + 1).sum()
}

/// A car's grid number on its colour, as it appears on the map and in the table.
pub(super) fn badge(race: &Race, car: usize) -> Span<'static> {
    let rgb = race.spec().entrants[car].colour;
    let [_, red, green, blue] = rgb.to_be_bytes().map(u32::from);
    let ink = if 3 * red + 6 * green + blue > 1100 { 0 } else { 0xff_ff_ff };
    Span::styled((car + 1).to_string(), Style::new().fg(colour(ink)).bg(colour(rgb)).bold())
}

pub(super) fn table(race: &Race, gaps: &Gaps) -> Table<'static> {
    let headings = COLUMNS.map(|(heading, _)| match heading {
        "Driver" => Line::from(heading),
        _ => Line::from(heading).right_aligned(),
    });
    let rows = race.order().iter().map(|&car| row(race, gaps, car));
    Table::new(rows, COLUMNS.map(|(_, width)| Constraint::Length(width)))
        .header(Row::new(headings).dim())
}

fn row(race: &Race, gaps: &Gaps, car: usize) -> Row<'static> {
    let (rival, state, entrant) = (race.rival(car), race.state(car), &race.spec().entrants[car]);
    let figure = |text: String| Line::from(text).right_aligned();
    let lap_time = |seconds: f64| figure(if seconds > 0.0 { clock(seconds) } else { "-".into() });
    let name = Span::styled(format!(" {}", printable(&entrant.name)), colour(entrant.colour));
    let row = Row::new([
        figure((rival.position + 1).to_string()),
        Line::from(vec![badge(race, car), name]),
        figure(if state.finished {
            "flag".into()
        } else {
            (rival.laps_done.max(0) + 1).to_string()
        }),
        figure(match state.retired {
            Some(reason) => reason.to_string(),
            None if rival.pit_phase != PIT_NONE => "pit".into(),
            None if rival.position == 0 => String::new(),
            None => match gaps.of(race, car) {
                Gap::Seconds(seconds) => format!("+{seconds:.1}"),
                Gap::Laps(laps) => format!("+{}", counted(laps, "lap")),
            },
        }),
        lap_time(rival.last_lap),
        lap_time(rival.best_lap),
        figure(format!("{:.1}", rival.fuel)),
        figure(rival.damage.to_string()),
    ]);
    if state.retired.is_some() { row.dim() } else { row }
}
