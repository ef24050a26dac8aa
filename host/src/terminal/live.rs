//! A race on the whole screen, in real time.

use super::map::Map;
use super::{Ending, Feed, Screen, leaderboard};
use crate::output::{self, clock};
use anyhow::Result;
use race_formats::text::printable;
use race_sim::Race;
use race_viewer::Gaps;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(55);
const SPEEDS: [f64; 10] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
const REAL_TIME: usize = 3;
/// How many of the drivers' latest log lines are on the screen.
const LOG_LINES: usize = 3;

struct View {
    /// Drawn again only when its area changes.
    map: Option<Map>,
    gaps: Gaps,
    log: Vec<String>,
    /// An index into `SPEEDS`.
    speed: usize,
    paused: bool,
}

pub(super) fn play(feed: &mut dyn Feed) -> Result<Ending> {
    let mut view =
        View { map: None, gaps: Gaps::default(), log: Vec::new(), speed: REAL_TIME, paused: false };
    let ending = view.run(feed, Screen::open()?);
    view.log.iter().for_each(output::note);
    ending
}

impl View {
    fn run(&mut self, feed: &mut dyn Feed, mut screen: Screen) -> Result<Ending> {
        // Race time that has fallen due and not been run, s.
        let mut owed = 0.0;
        loop {
            let next_frame = Instant::now() + FRAME;
            owed += if self.paused { 0.0 } else { FRAME.as_secs_f64() * SPEEDS[self.speed] };
            while owed >= feed.race().tick_length() {
                if !feed.advance()? {
                    return Ok(Ending::Complete);
                }
                self.gaps.follow(feed.race());
                // Slow drivers slow the race, rather than freeze the screen.
                owed = if Instant::now() < next_frame {
                    owed - feed.race().tick_length()
                } else {
                    0.0
                };
            }
            self.log.append(&mut feed.take_log());
            screen.draw(|frame| self.draw(frame, feed.race()))?;
            loop {
                match screen.key(next_frame.saturating_duration_since(Instant::now()))? {
                    Some(key) if Screen::quits(key) => return Ok(Ending::Quit),
                    Some(key) if key.code == KeyCode::Char('.') => {
                        (self.paused, owed) = (true, feed.race().tick_length())
                    }
                    Some(key) => self.press(key.code),
                    None => break,
                }
            }
        }
    }

    fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(' ' | 'p') => self.paused = !self.paused,
            KeyCode::Char('+' | '=') | KeyCode::Up | KeyCode::Right => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1)
            }
            KeyCode::Char('-') | KeyCode::Down | KeyCode::Left => {
                self.speed = self.speed.saturating_sub(1)
            }
            _ => {}
        }
    }

    fn draw(&mut self, frame: &mut Frame, race: &Race) {
        let log = &self.log[self.log.len().saturating_sub(LOG_LINES)..];
        let heights = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(log.len() as u16),
            Constraint::Length(1),
        ];
        let [title, body, log_area, help] = Layout::vertical(heights).areas(frame.area());
        frame.render_widget(self.title(race), title);
        frame.render_widget(Text::from_iter(log.iter().map(String::as_str)), log_area);
        frame.render_widget(" space pause   . step   + - speed   q quit".dim(), help);

        let rows = (race.order().len() as u16 + 1).min(body.height / 2);
        let [map, board] = match body.width >= 2 * leaderboard::width() {
            true => {
                Layout::horizontal([Constraint::Fill(1), Constraint::Length(leaderboard::width())])
                    .areas(body)
            }
            false => Layout::vertical([Constraint::Fill(1), Constraint::Length(rows)]).areas(body),
        };
        self.draw_map(frame, race, map);
        frame.render_widget(leaderboard::table(race, &self.gaps), board);
    }

    fn title(&self, race: &Race) -> Line<'static> {
        let (spec, leader) = (race.spec(), race.rival(race.order()[0]));
        let lap = (leader.laps_done + 1).clamp(1, spec.rules.laps as i32);
        let pace = if self.paused { "paused".into() } else { format!("{}×", SPEEDS[self.speed]) };
        let rest = format!("   lap {lap} of {}   {}   {pace}", spec.rules.laps, clock(race.time()));
        Line::from(vec![" ".into(), printable(&spec.track.name).bold(), rest.into()])
    }

    fn draw_map(&mut self, frame: &mut Frame, race: &Race, area: Rect) {
        self.map.take_if(|map| map.picture.area != area);
        let map = self.map.get_or_insert_with(|| Map::new(&race.spec().track, area, &[]));
        frame.buffer_mut().merge(&map.picture);
        // The leader is drawn last, on top.
        for &car in race.order().iter().rev() {
            let rival = race.rival(car);
            if let Some(cell) = map.cell_of([rival.x, rival.y]).filter(|&cell| area.contains(cell))
            {
                let badge = if race.state(car).retired.is_some() {
                    "×".dim()
                } else {
                    leaderboard::badge(race, car)
                };
                frame.buffer_mut().set_span(cell.x, cell.y, &badge, area.right() - cell.x);
            }
        }
    }
}
