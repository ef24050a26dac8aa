//! Cars side by side on one offset.

use race_dragster::{Attempt, Buttons, COUNTDOWN_STEPS, Contestant, Outcome, Play, Run};
use std::cmp::Reverse;

/// One car.
pub struct Lane<'a> {
    pub name: &'a str,
    /// 0xRRGGBB.
    pub colour: u32,
    pub run: Run,
    /// What its driver did. The lanes do not affect each other, so drivers run beforehand. The player
    /// has none.
    attempt: Option<&'a Attempt>,
}

impl<'a> Lane<'a> {
    pub fn player(offset: u8) -> Lane<'a> {
        Lane { name: "you", colour: 0xff_5f_5f, run: Run::new(offset), attempt: None }
    }

    pub fn driver(contestant: &'a Contestant, attempt: &'a Attempt) -> Lane<'a> {
        let (name, colour) = (contestant.name.as_str(), contestant.colour);
        Lane { name, colour, run: Run::new(attempt.run.offset), attempt: Some(attempt) }
    }

    pub fn has_stopped(&self) -> bool {
        self.run.outcome.is_some() || self.attempt.is_some_and(|attempt| attempt.run == self.run)
    }
}

/// One race, from the countdown until every car has stopped.
pub struct DragRace<'a> {
    pub lanes: Vec<Lane<'a>>,
    /// The last step taken.
    pub step: i32,
    /// What the player has pressed.
    pub recording: Play,
}

impl<'a> DragRace<'a> {
    pub fn new(lanes: Vec<Lane<'a>>) -> DragRace<'a> {
        DragRace { lanes, step: -COUNTDOWN_STEPS, recording: Play::default() }
    }

    pub fn is_over(&self) -> bool {
        self.lanes.iter().all(Lane::has_stopped)
    }

    /// Takes a step, in which the player holds `buttons`.
    pub fn advance(&mut self, buttons: Buttons) {
        self.step += 1;
        for lane in self.lanes.iter_mut().filter(|lane| !lane.has_stopped()) {
            if lane.attempt.is_none() {
                self.recording.set(self.step, buttons);
            }
            lane.run
                .advance(lane.attempt.map_or(buttons, |attempt| attempt.play.buttons(self.step)));
        }
    }

    /// Who won, in words. Of two cars that finish in one step, the one further on was first.
    pub fn result(&self) -> String {
        let finished =
            || self.lanes.iter().filter(|lane| lane.run.outcome == Some(Outcome::Finished));
        let rank = |lane: &Lane| (lane.run.step, Reverse(lane.run.distance));
        let best = finished().map(rank).min();
        let winners: Vec<_> = finished().filter(|lane| Some(rank(lane)) == best).collect();
        match winners[..] {
            [] => "Nobody finished".into(),
            [winner] => format!("Winner: {}, in {}", winner.name, winner.run.clock()),
            [first, ..] => format!("A dead heat, in {}", first.run.clock()),
        }
    }
}
