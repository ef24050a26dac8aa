//! The viewer's server, with drivers that need no plugins.

mod server;

use race_api::Controls;
use race_formats::{car, track};
use race_sim::{Entrant, Race, RaceSpec, Rules};

fn race_of(track: &str, car: &str, cars: usize, rules: Rules) -> Race {
    let entrant = Entrant { car: car::load(car).unwrap().car, ..Entrant::named("=1+1") };
    let track = track::load(track).unwrap().track.into();
    Race::new(RaceSpec { track, entrants: vec![entrant; cars], rules, seed: 7 }).unwrap()
}

/// Drives cars of either model slowly along the centre line.
fn drive_slowly(race: &mut Race) {
    for seat in race.seats() {
        let now = &seat.cockpit.situation;
        let steer = -0.03 * now.offset - now.lateral_speed / now.speed.max(3.0);
        let pedals = Controls::pedals(2.0 * steer, (15.0 - now.speed) / 9.0, 0.0);
        *seat.controls = Controls { alpha: steer, vc: 17.0 + seat.car as f64, ..pedals };
    }
}
