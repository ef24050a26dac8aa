//! What confinement costs: `cargo bench -p race-plugins [-- DRIVER…]`, on an idle machine.
//!
//! Stock drivers are run from their bytes, which makes strangers of them. Criterion's many short
//! samples would not do, as the cost lies in how the kernel schedules whole races.

use race_plugins::{Catalogue, Drivers, Entry, Heat, Options, Paddock};
use race_sim::{CarSpec, Race, RaceSpec, Rules, Track};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const CARS: usize = 6;

fn main() {
    race_plugins::worker_hook();
    let mut drivers: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if drivers.is_empty() {
        drivers = vec!["follower".into(), "ace".into()];
    }
    let load = |name| Arc::new(race_formats::track::load(name).unwrap().track);
    let tracks = ["track", "oval", "speed", "eight"].map(load);
    let strangers = field(&drivers[0], false);
    one_race(&tracks[0], &strangers);
    real_time(&tracks[0], &strangers);
    memory(&tracks[1], &strangers[..1]);
    drivers.iter().for_each(|driver| season(&tracks, driver));
}

/// Six separate entries of one driver, each of which needs its own worker.
fn field(driver: &str, trust: bool) -> Vec<Entry> {
    let catalogue = Catalogue::new(Options { trust, ..Options::default() });
    let library = catalogue.entry(driver).unwrap();
    (0..CARS)
        .map(|_| catalogue.from_bytes(library.stem(), library.bytes().into()).unwrap())
        .collect()
}

fn heat(track: &Arc<Track>, entries: &[Entry], laps: u32, seed: u64) -> Heat {
    let entrants = entries.iter().map(|entry| entry.entrant(CarSpec::PointMass)).collect();
    let spec = RaceSpec {
        track: track.clone(),
        entrants,
        rules: Rules { laps, ..Rules::default() },
        seed,
    };
    Heat::new(spec, entries.into()).unwrap()
}

/// Runs up to that many ticks with a pause after each, and returns how many it ran.
fn run(race: &mut Race, drivers: &mut Drivers, ticks: u64, pause: Duration) -> f64 {
    while !race.is_over() && race.tick() < ticks {
        drivers.drive(race);
        race.step();
        if !pause.is_zero() {
            thread::sleep(pause);
        }
    }
    race.tick() as f64
}

fn one_race(track: &Arc<Track>, entries: &[Entry]) {
    let mut race = heat(track, entries, 100, 0).race;
    let (mut ticks, mut drivers) = (0.0, Drivers::seat(&mut race, entries).unwrap());
    let [wall, cpu] = cost(|| {
        ticks = run(&mut race, &mut drivers, 30_000, Duration::ZERO);
        drop(drivers);
    });
    println!(
        "{CARS} confined cars: {:.1} µs a tick ({:.1} µs of CPU)",
        1e6 * wall / ticks,
        1e6 * cpu / ticks
    );
}

fn real_time(track: &Arc<Track>, entries: &[Entry]) {
    let [wall, cpu] = cost(|| {
        let mut race = heat(track, entries, 100, 0).race;
        let (mut drivers, pause) = (Drivers::seat(&mut race, entries).unwrap(), race.tick_length());
        run(&mut race, &mut drivers, 200, Duration::from_secs_f64(pause));
    });
    println!("in real time, with start-up: {:.1}% of a core", 100.0 * cpu / wall);
}

fn season(tracks: &[Arc<Track>], driver: &str) {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let [trusted, confined] = [true, false].map(|trust| {
        let entries = field(driver, trust);
        let share = |thread: usize| {
            let heat = |race: usize| {
                heat(&tracks[race % tracks.len()], &entries, 4, (thread << 16 | race) as u64)
            };
            let heats: Vec<_> = (0..4 * Paddock::WIDTH).map(heat).collect();
            assert!(Paddock::default().run(&heats).iter().all(Result::is_ok));
        };
        cost(|| {
            thread::scope(|scope| {
                (0..threads).for_each(|thread| _ = scope.spawn(move || share(thread)))
            })
        })
    });
    println!(
        "{} races of {CARS} × {driver} on {threads} threads: {:.2} s trusted, {:.2} s confined, \
         {:.2} times as long ({:.2} times the CPU)",
        4 * Paddock::WIDTH * threads,
        trusted[0],
        confined[0],
        confined[0] / trusted[0],
        confined[1] / trusted[1],
    );
}

fn memory(track: &Arc<Track>, entries: &[Entry]) {
    let mut paddock = Paddock::default();
    for hundreds in 1..=100 {
        let heats: Vec<_> =
            (0..100).map(|race| heat(track, entries, 1, 100 * hundreds + race)).collect();
        assert!(paddock.run(&heats).iter().all(Result::is_ok));
        if [10, 100].contains(&hundreds) {
            let status = fs::read_to_string("/proc/self/status").unwrap();
            let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
            println!("peak memory after {} confined races: {}", 100 * hundreds, peak.trim());
        }
    }
}

/// The wall-clock time of `work`, and the CPU time with that of the workers that it ends, s.
fn cost(work: impl FnOnce()) -> [f64; 2] {
    let cpu = || {
        let status = fs::read_to_string("/proc/self/stat").unwrap();
        let hundredths = status.rsplit(')').next().unwrap().split_whitespace().skip(11).take(4);
        hundredths.map(|count| count.parse::<f64>().unwrap()).sum::<f64>() / 100.0
    };
    let (started, before) = (Instant::now(), cpu());
    work();
    [started.elapsed().as_secs_f64(), cpu() - before]
}
