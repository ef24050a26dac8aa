//! The moments of a race: its events and incidents, the drivers' logs, and the gestures that follow
//! from them.

use super::gestures::Characters;
use super::moment::{Moment, MomentKind};
use race_sim::{Event, IncidentKind, IncidentLog, LogLine, Race};

pub(super) struct Commentary {
    incidents: IncidentLog,
    leader: usize,
    /// For each car, whether its retirement was reported. The race gives some events twice.
    retired: Vec<bool>,
    characters: Characters,
}

impl Commentary {
    pub fn new(race: &Race) -> Commentary {
        let (cars, incidents) = (race.spec().entrants.len(), IncidentLog::new(race));
        Commentary {
            leader: incidents.order()[0],
            incidents,
            retired: vec![false; cars],
            characters: Characters::new(cars),
        }
    }

    /// Appends the moments of this tick.
    pub fn follow(&mut self, race: &Race, logs: &[LogLine], out: &mut Vec<Moment>) {
        let events = race.events().iter().filter(|event| self.is_news(event));
        let mut found: Vec<MomentKind> = events.copied().map(MomentKind::Event).collect();
        let incidents =
            if race.is_over() { self.incidents.finish(race) } else { self.incidents.follow(race) };
        let passed_leader =
            incidents.iter().any(|it| matches!(it.kind, IncidentKind::Pass { position: 1, .. }));
        found
            .extend(incidents.iter().map(|it| MomentKind::Incident { car: it.car, kind: it.kind }));
        let leader = self.incidents.order()[0];
        if std::mem::replace(&mut self.leader, leader) != leader && !passed_leader {
            found.push(MomentKind::Lead { car: leader });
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

    fn is_news(&mut self, event: &Event) -> bool {
        match *event {
            Event::Retired { car, .. } => !std::mem::replace(&mut self.retired[car], true),
            // These are told as incidents.
            Event::Contact { .. } | Event::PitStop { .. } => false,
            _ => true,
        }
    }
}
