//! Replays and telemetry, with drivers that need no plugins.

use race_api::Controls;
use race_api::math::Random;
use race_formats::{car, track};
use race_replay::{Player, Recorder, telemetry};
use race_sim::{
    Drawing, Entrant, IncidentLog, LogLine, Notes, Outcome, Physics, Race, RaceSpec, Reason, Rules,
    Shape,
};
use std::fs;
use tempfile::NamedTempFile;

const ONE_LAP: fn() -> Rules = || Rules { laps: 1, ..Rules::default() };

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

/// Records a race in which `intervene` may change the replies before each step, and acts once more
/// at the end.
fn record(
    mut race: Race,
    mut intervene: impl FnMut(&mut Race) -> Notes,
) -> (NamedTempFile, Outcome) {
    let file = NamedTempFile::new().unwrap();
    let mut recorder = Recorder::create(file.path(), race.spec()).unwrap();
    let mut incidents = IncidentLog::new(&race);
    while !race.is_over() {
        drive_slowly(&mut race);
        let notes = intervene(&mut race);
        recorder.tick(&race, &notes);
        incidents.follow(&race);
        race.step();
    }
    let notes = intervene(&mut race);
    recorder.finish(&race, &notes).unwrap();
    (file, Outcome { incidents: Some(incidents.into_list(&race)), ..race.outcome() })
}

fn notes_at(tick: u64) -> Notes {
    let shapes = [
        Shape::Line { from: [1.5, 2.0], to: [3.0, -4.0] },
        Shape::Circle { centre: [5.0, 6.0], radius: 0.25 },
        Shape::Text { at: [7.0, 8.0], text: "é".into() },
        Shape::Plot { name: "tick".into(), value: tick as f64 },
    ];
    let draw = |shape| Drawing { car: 1, layer: "a".into(), colour: 9, lasting: tick == 0, shape };
    let logs = vec![LogLine { car: 0, tick, text: "hello".into() }];
    Notes { logs, drawings: shapes.map(draw).into() }
}

fn plain_replay() -> Vec<u8> {
    let (file, _) = record(race_of("paddock", "cinder", 2, ONE_LAP()), |race| match race.tick() {
        tick if tick % 50 == 0 => notes_at(tick),
        _ => Notes::default(),
    });
    fs::read(file.path()).unwrap()
}

/// The tick that a replay reaches and its warning, or its error.
fn play(bytes: &[u8]) -> Result<(u64, Option<String>), String> {
    let file = NamedTempFile::new().unwrap();
    fs::write(file.path(), bytes).unwrap();
    let mut player = Player::open(file.path()).map_err(|error| error.cause)?;
    let ticks = player.outcome().map_err(|error| error.cause)?.ticks;
    Ok((ticks, player.warning().map(|warning| warning.cause.clone())))
}

/// Where each block's contents lie.
fn blocks(bytes: &[u8]) -> Vec<std::ops::Range<usize>> {
    let block_at = |at: usize| {
        let length = u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?);
        Some(at + 12..at + 12 + length as usize)
    };
    let first = bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    std::iter::successors(block_at(first), |last| block_at(last.end)).collect()
}

/// Changes a block's contents as a forger would, with a new CRC.
fn forge(bytes: &[u8], block: usize, change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let (mut bytes, range) = (bytes.to_vec(), blocks(bytes)[block].clone());
    change(&mut bytes[range.clone()]);
    let crc = crc32fast::hash(&bytes[range.clone()]);
    bytes[range.start - 4..range.start].copy_from_slice(&crc.to_le_bytes());
    bytes
}

#[test]
fn the_wildest_driver_replays_exactly_in_20_bytes_a_car_tick() {
    for car in ["cinder", "gt"] {
        let rules = Rules { laps: 4, boost: true, ..Rules::default() };
        let mut random = Random::new(3);
        let (file, outcome) = record(race_of("paddock", car, 1, rules), |race| {
            if !race.is_driven(0) {
                return Notes::default();
            }
            let (reply, mut dither) = (race.controls_mut(0), || random.between(0.0, 0.02));
            for value in [&mut reply.alpha, &mut reply.vc, &mut reply.steer, &mut reply.throttle] {
                *value += dither();
            }
            (reply.brake, reply.clutch, reply.fuel) = (dither(), dither(), 20.0 + dither());
            (reply.request_pit, reply.repair) = (7, random.bits() as u32);
            (reply.boost, reply.gesture) = (random.bits() as u32 % 3, random.bits() as u32 % 9);
            reply.gear = 1 + random.bits() as i32 % 2 * (random.bits() % 40) as i32 / 39 * 99;
            Notes::default()
        });
        assert!(outcome.cars[0].pit_stops > 0 && outcome.cars[0].laps == 4, "{outcome:?}");
        assert_eq!(Player::open(file.path()).unwrap().outcome().unwrap(), outcome);
        let bytes = fs::read(file.path()).unwrap();
        let per_tick = (bytes.len() - blocks(&bytes)[0].end) as f64 / outcome.ticks as f64;
        assert!(per_tick <= 20.0, "{car}: {per_tick}");
    }
}

#[test]
fn failures_before_during_and_after_the_race_replay_with_their_detail() {
    for car in ["cinder", "hatch"] {
        let (file, outcome) = record(race_of("paddock", car, 5, ONE_LAP()), |race| {
            match race.tick() {
                0 => race.retire(0, Reason::Timeout, "slow to plan"),
                64 => race.retire(1, Reason::Crashed, "panicked:\n\u{1b}é"),
                70 => {
                    (race.controls_mut(2).vc, race.controls_mut(2).brake) =
                        (f64::NAN, f64::INFINITY)
                }
                _ if race.is_over() => race.retire(3, Reason::Memory, "in destroy"),
                _ => {}
            }
            Notes::default()
        });
        assert_eq!(outcome.cars.iter().filter(|car| car.detail.is_some()).count(), 4);
        assert_eq!(Player::open(file.path()).unwrap().outcome().unwrap(), outcome);
    }
}

#[test]
fn logs_and_drawing_come_back_in_their_tick() {
    let (file, outcome) =
        record(race_of("paddock", "cinder", 2, ONE_LAP()), |race| notes_at(race.tick()));
    let mut player = Player::open(file.path()).unwrap();
    for tick in 0..=outcome.ticks {
        assert_eq!(player.advance().unwrap(), tick < outcome.ticks);
        assert_eq!(*player.notes(), notes_at(tick));
    }
}

#[test]
fn a_cut_replay_plays_up_to_its_last_whole_block() {
    let bytes = plain_replay();
    let fifth = blocks(&bytes)[5].clone();
    for (cut, tick) in [(fifth.start - 5, 128), (fifth.end - 1, 128), (fifth.end, 160)] {
        let (ticks, warning) = play(&bytes[..cut]).unwrap();
        assert_eq!(ticks, tick);
        assert!(
            warning.unwrap().starts_with(&format!("is cut short, and plays up to tick {tick}"))
        );
    }
    assert!(play(&bytes[..100]).unwrap_err().starts_with("is cut short before tick 0"));
    assert_eq!(play(&bytes).unwrap().1, None);
}

#[test]
fn any_changed_byte_of_a_block_is_reported_with_its_tick() {
    let bytes = plain_replay();
    let third = blocks(&bytes)[3].clone();
    for at in (third.start - 12..third.start + 20).chain([third.end - 1]) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        assert!(play(&damaged).unwrap_err().starts_with("is damaged at tick 64 "), "{at}");
    }
}

#[test]
fn controls_that_lead_to_another_race_are_noticed_by_the_next_checksum() {
    let forged = forge(&plain_replay(), 3, |block| block[block.len() - 40] ^= 0x80);
    assert!(play(&forged).unwrap_err().starts_with("goes wrong by tick 96"));
}

#[test]
fn a_newer_format_or_physics_asks_for_an_update() {
    let bytes = plain_replay();
    let rest = &bytes[blocks(&bytes)[0].start - 12..];
    let with = |line: &str| play(&[line.as_bytes(), rest].concat()).unwrap_err();
    assert!(with("race replay, format 3, physics 1\n").starts_with("has format 3,"));
    assert!(with("race replay, format 1, physics 9\n").starts_with("has physics revision 9,"));
    assert!(with("race replay, format 1, physics 0\n").ends_with("in its first line"));
    assert!(with("tick,time_s\n").starts_with("is not a replay"));
}

#[test]
fn a_replay_names_the_physics_of_its_race_and_plays_in_it() {
    for number in 1..=Physics::LATEST.number() {
        let rules = Rules { physics: number.try_into().unwrap(), ..ONE_LAP() };
        let (file, outcome) = record(race_of("paddock", "cinder", 1, rules), |_| Notes::default());
        let first_line = format!("race replay, format 1, physics {number}\n");
        assert!(fs::read(file.path()).unwrap().starts_with(first_line.as_bytes()));
        assert_eq!(outcome.physics, rules.physics);
        assert_eq!(Player::open(file.path()).unwrap().outcome().unwrap(), outcome);
    }
}

#[test]
fn a_name_like_a_formula_stays_text_in_csv() {
    let (race, file) = (race_of("oval", "cinder", 1, ONE_LAP()), NamedTempFile::new().unwrap());
    telemetry::Logger::create(file.path(), &race, &[]).unwrap().tick(&race, &Notes::default());
    let out = fs::read(file.path()).unwrap();
    assert!(out.starts_with(b"tick,time_s,car,") && out.ends_with(b",'=1+1\n"));
}
