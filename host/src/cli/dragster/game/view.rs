//! Drawing a race: the starting lights, and for each car its lane and instruments.

use super::drag_race::{DragRace, Lane};
use crate::cli::dragster::report::brief_result;
use race_dragster::{COUNTDOWN_STEPS, LINE, MAX_ENGINE_SPEED, Outcome, TURBO_ENGINE_SPEED};
use race_formats::text::printable;
use ratatui::Frame;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};

const CAR: [&str; 2] = ["▜▖▄▄       ", " ◉▀▀▀▀▀▀▀o▀"];
const CAR_LENGTH: usize = 11;
/// The amber lights that come on, one by one, during the countdown.
const LIGHTS: i32 = 4;
/// The engine speed from which one step of throttle out of drive blows the engine.
const RED_LINE: u8 = MAX_ENGINE_SPEED - 2;

/// Draws `race`, with `status` beside the lights and `help` below the lanes.
pub fn draw(frame: &mut Frame, race: &DragRace, status: &str, help: &[&'static str]) {
    let width = usize::from(frame.area().width);
    let offset = race.lanes.first().map_or(0, |lane| lane.run.offset);
    let mut title = Line::from(vec![" DRAGSTER ".bold(), format!(" offset {offset}   ").dim()]);
    title.extend(lights(race.step));
    title.push_span(format!("  {}", printable(status)).bold());
    let mut lines = vec![title];
    for lane in &race.lanes {
        lines.push(Line::default());
        lines.extend(strip(lane, width));
        lines.push(instruments(lane));
    }
    lines.push(Line::default());
    lines.extend(help.iter().map(|&line| Line::from(line).dim()));
    frame.render_widget(Text::from(lines), frame.area());
}

fn lights(step: i32) -> impl Iterator<Item = Span<'static>> {
    let lit = ((step + COUNTDOWN_STEPS) * LIGHTS + COUNTDOWN_STEPS - 1) / COUNTDOWN_STEPS;
    let light = |on: bool, colour: Color| if on { "● ".fg(colour) } else { "○ ".dim() };
    let amber = (1..=LIGHTS).map(move |number| light(number <= lit, Color::Yellow));
    amber.chain([light(step >= 0, Color::Green)])
}

/// The name and clock, and the car on its way to the line.
fn strip(lane: &Lane, width: usize) -> [Line<'static>; 4] {
    let [_, red, green, blue] = lane.colour.to_be_bytes();
    let colour = Color::Rgb(red, green, blue);
    let room = width.saturating_sub(CAR_LENGTH + 3);
    let covered = room * lane.run.distance.min(LINE) as usize / LINE as usize;
    let row = |car: &'static str| {
        let [behind, ahead] = [covered + 1, room - covered].map(|cells| " ".repeat(cells));
        Line::from(vec![behind.into(), car.fg(colour), ahead.into(), "▚".into()])
    };
    let ending = match lane.run.outcome {
        Some(Outcome::Finished) => "finished".green(),
        _ if lane.has_stopped() => brief_result(&lane.run).red().bold(),
        _ => "".into(),
    };
    let name = format!(" {:16.16}", printable(lane.name)).fg(colour).bold();
    let heading = Line::from(vec![name, format!("{:>6}  ", lane.run.clock()).bold(), ending]);
    let road = format!(" {}", "▔".repeat(room + CAR_LENGTH + 1));
    [heading, row(CAR[0]), row(CAR[1]), Line::from(road).dim()]
}

fn instruments(lane: &Lane) -> Line<'static> {
    let (car, buttons) = (lane.run.state, lane.run.buttons);
    let cell = |speed: u8| {
        let colour = match speed {
            RED_LINE.. => Color::Red,
            TURBO_ENGINE_SPEED.. => Color::Yellow,
            _ => Color::Green,
        };
        if speed <= car.engine_speed { "█" } else { "·" }.fg(colour)
    };
    let lamp = |name: &'static str, on: bool| if on { name.reversed() } else { name.dim() };
    let gear = if car.gear == 0 { "N".into() } else { car.gear.to_string() };
    let mut line = Line::from(" revs ");
    line.extend((1..=MAX_ENGINE_SPEED).map(cell));
    line.extend([
        format!(" {:2}  gear ", car.engine_speed).into(),
        gear.bold(),
        format!("  speed {:3}  ", car.speed).into(),
        lamp("throttle", buttons.throttle),
        " ".into(),
        lamp("clutch", buttons.clutch),
    ]);
    line
}
