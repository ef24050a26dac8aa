//! A race on the whole screen, in real time.

use super::map::{Map, colour};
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

        let (cars, width) = (race.order().len(), leaderboard::width());
        let [map, board] = match body.width >= 2 * width {
            true => {
                Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).areas(body)
            }
            false => {
                let rows = leaderboard::height(cars, body.width, body.height / 2);
                let rows = Constraint::Length(rows.min(body.height / 3 * 2));
                Layout::vertical([Constraint::Fill(1), rows]).areas(body)
            }
        };
        self.draw_map(frame, race, map);
        leaderboard::draw(frame, race, &self.gaps, board);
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
        // The leader comes first. A car whose number would touch another is a dot, if there is room.
        let mut taken: Vec<Rect> = Vec::new();
        for &car in race.order() {
            let Some(cell) = map.cell_of([race.rival(car).x, race.rival(car).y]) else { continue };
            let badge = match race.state(car).retired {
                Some(_) => "×".dim(),
                None => leaderboard::badge(race, car),
            };
            let width = badge.width() as u16;
            let left = cell.x.min(area.right().saturating_sub(width));
            let with_margins = Rect::new(left.saturating_sub(1), cell.y, width + 2, 1);
            if !taken.iter().any(|other| other.intersects(with_margins)) {
                frame.buffer_mut().set_span(left, cell.y, &badge, width);
                taken.push(Rect::new(left, cell.y, width, 1));
            } else if !taken.iter().any(|other| other.contains(cell)) {
                let dot = "•".fg(colour(race.spec().entrants[car].colour));
                frame.buffer_mut().set_span(cell.x, cell.y, &dot, 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use race_sim::{Entrant, RaceSpec, Rules};
    use ratatui::Terminal;
    use ratatui::backend::TestBackend;

    /// The lines of the screen, with this many cars on the grid.
    fn screen(cars: usize, width: u16, height: u16) -> Vec<String> {
        let entrants = (1..=cars).map(|car| Entrant::named(&format!("car{car}x"))).collect();
        let track = race_formats::track::load("speedway").unwrap().track.into();
        let race =
            Race::new(RaceSpec { track, entrants, rules: Rules::default(), seed: 1 }).unwrap();
        let mut view =
            View { map: None, gaps: Gaps::default(), log: Vec::new(), speed: 0, paused: false };
        view.gaps.follow(&race);
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let drawn = terminal.draw(|frame| view.draw(frame, &race)).unwrap();
        let lines = drawn.buffer.content.chunks(width.into());
        lines.map(|cells| cells.iter().map(|cell| cell.symbol()).collect()).collect()
    }

    #[test]
    fn a_large_field_is_listed_whole_and_its_numbers_stay_apart_on_the_map() {
        for (width, height) in [(80, 24), (140, 24), (100, 50)] {
            let text = screen(32, width, height).join("\n");
            assert!((1..=32).all(|car| text.contains(&format!("{car} car{car}x"))), "{text}");
            assert!(text.contains("+9 m") && text.contains("+18 m"), "{text}");
        }
        let lines = screen(32, 80, 24);
        let map = lines[1..].iter().take_while(|line| !line.contains("Pos"));
        let numbers = map.flat_map(|line| line.split(|letter: char| !letter.is_ascii_digit()));
        let numbers: Vec<u64> = numbers.filter_map(|number| number.parse().ok()).collect();
        assert!(numbers.contains(&1) && numbers.iter().all(|&number| number <= 32), "{lines:#?}");
    }

    #[test]
    fn a_screen_that_is_too_small_counts_the_cars_that_it_leaves_out() {
        let text = screen(32, 40, 14).join("\n");
        assert!(text.contains("car6x") && text.contains("and 26 more"), "{text}");
        assert_eq!(screen(32, 1, 1).len(), 1);
    }
}
