//! Gestures that drivers did not signal, chosen by the character that each has shown so far.

use super::moment::MomentKind;
use race_api::abi::{
    GESTURE_CHEER, GESTURE_FIST, GESTURE_NO_WAY, GESTURE_SORRY, GESTURE_TAUNT, GESTURE_WAVE,
};
use race_sim::{Event, IncidentKind, Race};

/// A driver adds no gesture within this long of its last, s.
const GESTURE_INTERVAL: f64 = 3.0;
/// The weight of a signalled gesture as evidence of a driver's character. Hitting a car weighs 1.
const SIGNAL_WEIGHT: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Character {
    Neutral,
    Friendly,
    Defensive,
    Aggressive,
}

#[derive(Clone, Copy)]
enum Occasion {
    Hit,
    WasHit,
    TookLead,
    Won,
    Lost,
}

impl Character {
    fn gesture(self, occasion: Occasion) -> u32 {
        use {Character::*, Occasion::*};
        match (occasion, self) {
            (Hit | TookLead, Aggressive) => GESTURE_TAUNT,
            (Hit | WasHit | TookLead, Defensive) => GESTURE_NO_WAY,
            (Hit, _) => GESTURE_SORRY,
            (WasHit | TookLead, Friendly) => GESTURE_WAVE,
            (WasHit, _) | (Lost, Aggressive) => GESTURE_FIST,
            (TookLead | Won, _) => GESTURE_CHEER,
            (Lost, _) => GESTURE_WAVE,
        }
    }
}

#[derive(Clone, Default)]
struct Record {
    friendly: u32,
    defensive: u32,
    aggressive: u32,
    /// Until when it adds no gesture, s.
    resting_until: f64,
}

impl Record {
    fn character(&self) -> Character {
        let evidence = [
            (SIGNAL_WEIGHT - 1, Character::Neutral),
            (self.aggressive, Character::Aggressive),
            (self.defensive, Character::Defensive),
            (self.friendly, Character::Friendly),
        ];
        let strongest = evidence.into_iter().rev().max_by_key(|(weight, _)| *weight);
        strongest.map_or(Character::Neutral, |(_, character)| character)
    }

    fn note_signal(&mut self, gesture: u32) {
        match gesture {
            GESTURE_WAVE | GESTURE_SORRY => self.friendly += SIGNAL_WEIGHT,
            GESTURE_NO_WAY => self.defensive += SIGNAL_WEIGHT,
            GESTURE_FIST | GESTURE_TAUNT => self.aggressive += SIGNAL_WEIGHT,
            _ => {}
        }
    }
}

pub(super) struct Characters(Vec<Record>);

impl Characters {
    pub fn new(cars: usize) -> Characters {
        Characters(vec![Record::default(); cars])
    }

    /// Learns from a moment, and gives the drivers' reactions to it.
    pub fn react(&mut self, race: &Race, what: &MomentKind) -> Vec<MomentKind> {
        let occasions: &[_] = match *what {
            MomentKind::Event(Event::Gesture { car, gesture }) => {
                self.0[car].note_signal(gesture);
                self.0[car].resting_until = race.time() + GESTURE_INTERVAL;
                &[]
            }
            MomentKind::Incident {
                car,
                kind: IncidentKind::Contact { other: Some(other), .. },
            } => {
                self.0[car].aggressive += 1;
                &[(car, Occasion::Hit), (other, Occasion::WasHit)]
            }
            MomentKind::Incident { car, kind: IncidentKind::Pass { position: 1, .. } }
            | MomentKind::Lead { car } => &[(car, Occasion::TookLead)],
            MomentKind::Event(Event::Finished { car }) => {
                self.0[car].resting_until = 0.0;
                &[(car, if race.order()[0] == car { Occasion::Won } else { Occasion::Lost })]
            }
            _ => &[],
        };
        let reaction = |&(car, occasion): &(usize, Occasion)| {
            let record = &mut self.0[car];
            (race.time() >= record.resting_until).then(|| {
                record.resting_until = race.time() + GESTURE_INTERVAL;
                MomentKind::Reaction { car, gesture: record.character().gesture(occasion) }
            })
        };
        occasions.iter().filter_map(reaction).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_reacts_to_being_hit_as_its_signals_suggest() {
        let reaction = |signals: &[u32], rams: u32| {
            let mut record = Record { aggressive: rams, ..Record::default() };
            signals.iter().for_each(|&gesture| record.note_signal(gesture));
            (record.character(), record.character().gesture(Occasion::WasHit))
        };
        assert_eq!(reaction(&[], 2), (Character::Neutral, GESTURE_FIST));
        assert_eq!(reaction(&[], 3), (Character::Aggressive, GESTURE_FIST));
        assert_eq!(reaction(&[GESTURE_SORRY], 2), (Character::Friendly, GESTURE_WAVE));
        assert_eq!(reaction(&[GESTURE_NO_WAY], 0), (Character::Defensive, GESTURE_NO_WAY));
    }
}
