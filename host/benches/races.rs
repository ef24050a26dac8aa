//! Whole races, drivers included, in car-steps a second.
#![allow(missing_docs, reason = "Criterion's macros write functions without any")]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use race_plugins::{Catalogue, Drivers, Entry, Options};
use race_sim::{CarSpec, Race, RaceSpec, Rules};

fn spec(track: &str, cars: usize, laps: u32, entries: &[Entry]) -> RaceSpec {
    let track = race_formats::track::stock::find(track).unwrap().load().unwrap().track.into();
    let entrants = entries.iter().cycle().take(cars).map(|entry| entry.entrant(CarSpec::PointMass));
    RaceSpec {
        track,
        entrants: entrants.collect(),
        rules: Rules { laps, ..Rules::default() },
        seed: 0,
    }
}

/// Runs a race, and returns its ticks.
fn run(spec: &RaceSpec, entries: &[Entry]) -> u64 {
    let mut race = Race::new(spec.clone()).unwrap();
    let mut drivers = Drivers::seat(&mut race, entries).unwrap();
    while !race.is_over() {
        drivers.drive(&mut race);
        race.step();
    }
    race.tick()
}

fn races(criterion: &mut Criterion) {
    let catalogue = Catalogue::new(Options { folders: Some(Vec::new()), ..Options::default() });
    let follower = [catalogue.stock("follower").unwrap()];
    let field = catalogue.default_field(&CarSpec::PointMass, &Rules::default()).entries;
    let mut group = criterion.benchmark_group("races");
    for (name, track, cars, entries) in [
        ("1 follower", "oval", 1, &follower[..]),
        ("9 followers", "oval", 9, &follower),
        ("32 followers", "oval", 32, &follower),
        ("9 of the stock field", "track", 9, &field),
    ] {
        let spec = spec(track, cars, 12, entries);
        group.throughput(Throughput::Elements(run(&spec, entries) * cars as u64));
        group.sample_size(20).bench_function(name, |bencher| bencher.iter(|| run(&spec, entries)));
    }
}

criterion_group!(benches, races);
criterion_main!(benches);
