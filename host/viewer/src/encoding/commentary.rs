//! The moments of a race: its events, the drivers' logs, and the overtakes and gestures that follow
//! from them.

use super::gestures::Characters;
use super::moment::{Moment, MomentKind};
use race_api::abi::PIT_NONE;
use race_sim::{Event, LogLine, Race};

/// Ticks between checks for overtakes.
const ORDER_TICKS: u64 = 4;
/// A car's contacts within this long of its last are one moment, s.
const CONTACT_TIME: f64 = 0.5;

pub(super) struct Commentary {
    /// The order, in which a car moves up only once it is `margin` metres ahead.
    order: Vec<usize>,
    margin: f64,
    /// For each car, when its last contact was reported, s.
    contact_at: Vec<f64>,
    /// For each car, whether its retirement was reported. The race gives some events twice.
    retired: Vec<bool>,
    characters: Characters,
}

impl Commentary {
    pub fn new(race: &Race) -> Commentary {
        let cars = race.spec().entrants.len();
        Commentary {
            order: (0..cars).collect(),
            margin: race.briefing(0).car.length,
            contact_at: vec![f64::NEG_INFINITY; cars],
            retired: vec![false; cars],
            characters: Characters::new(cars),
        }
    }

    /// Appends the moments of this tick.
    pub fn follow(&mut self, race: &Race, logs: &[LogLine], out: &mut Vec<Moment>) {
        let events = race.events().iter().filter(|event| self.is_news(event, race.time()));
        let mut found: Vec<MomentKind> = events.copied().map(MomentKind::Event).collect();
        if race.tick().is_multiple_of(ORDER_TICKS) {
            self.find_overtakes(race, &mut found);
        }
        for index in 0..found.len() {
            let reactions = self.characters.react(race, &found[index]);
            found.extend(reactions);
        }
        found.extend(
            logs.iter().map(|line| MomentKind::Log { car: line.car, text: line.text.clone() }),
        );
        out.extend(found.into_iter().map(|what| Moment { tick: race.tick(), what }));
    }

    fn is_news(&mut self, event: &Event, time: f64) -> bool {
        match *event {
            Event::Retired { car, .. } => !std::mem::replace(&mut self.retired[car], true),
            Event::Contact { car, .. } if time < self.contact_at[car] + CONTACT_TIME => false,
            Event::Contact { car, .. } => {
                self.contact_at[car] = time;
                true
            }
            _ => true,
        }
    }

    fn find_overtakes(&mut self, race: &Race, found: &mut Vec<MomentKind>) {
        if self.order == race.order() {
            return;
        }
        for position in 1..self.order.len() {
            let (other, car) = (self.order[position - 1], self.order[position]);
            let [(passed, ahead), (passing, behind)] =
                [other, car].map(|car| (race.state(car), race.rival(car)));
            let clear = passing.progress > passed.progress + self.margin || passing.finished;
            if behind.position < ahead.position && clear {
                self.order.swap(position - 1, position);
                if passed.retired.is_none() && ahead.pit_phase == PIT_NONE {
                    found.push(MomentKind::Overtake { car, other, position });
                } else if position == 1 {
                    found.push(MomentKind::Lead { car });
                }
            }
        }
    }
}
