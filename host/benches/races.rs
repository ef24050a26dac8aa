//! Whole races, drivers included, in car-steps a second.
#![allow(missing_docs, reason = "Criterion's macros write functions without any")]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use race_formats::{car, track};
use race_plugins::{Catalogue, Entry, Options};
use race_run::{Field, Grid, Run};
use race_sim::{CarSpec, Rules};

fn grid(track: &str, cars: usize, laps: u32, entries: &[Entry]) -> Grid {
    let track = track::stock::find(track).unwrap().load().unwrap().track.into();
    let (car, rules) = (car::load("cinder").unwrap(), Rules { laps, ..Rules::default() });
    Field::of(car, rules, entries.iter().cycle().take(cars).cloned()).grid(&track, 0).unwrap()
}

/// Runs a race, and returns its ticks.
fn run(grid: &Grid) -> u64 {
    Run::start(grid, false).unwrap().run_to_end(&mut ()).unwrap().race.tick()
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
        let grid = grid(track, cars, 12, entries);
        group.throughput(Throughput::Elements(run(&grid) * cars as u64));
        group.sample_size(20).bench_function(name, |bencher| bencher.iter(|| run(&grid)));
    }
}

criterion_group!(benches, races);
criterion_main!(benches);
