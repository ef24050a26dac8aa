//! What confinement costs: `cargo bench -p race-run [-- DRIVER…]`, on an idle machine.
//!
//! Stock drivers are run from their bytes, so that they are confined. Criterion's many short
//! samples would not do, as the cost lies in how the kernel schedules whole races.

use race_plugins::{Catalogue, Entry, Options};
use race_run::{BatchRunner, Field, Job, Run};
use race_sim::{Rules, Track};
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

fn job(track: &Arc<Track>, entries: &[Entry], laps: u32, seed: u64) -> Job {
    let (car, rules) =
        (race_formats::car::load("cinder").unwrap(), Rules { laps, ..Rules::default() });
    Field::of(car, rules, entries.to_vec()).grid(track, seed).unwrap().into()
}

/// Runs up to that many ticks with a pause after each, and returns how many it ran.
fn run_for(mut run: Run, ticks: u64, pause: Duration) -> f64 {
    while run.race().tick() < ticks && run.tick(&mut ()).unwrap() {
        if !pause.is_zero() {
            thread::sleep(pause);
        }
    }
    run.race().tick() as f64
}

fn one_race(track: &Arc<Track>, entries: &[Entry]) {
    let (run, mut ticks) = (Run::start(&job(track, entries, 100, 0).grid, false).unwrap(), 0.0);
    let [wall, cpu] = cost(|| ticks = run_for(run, 30_000, Duration::ZERO));
    println!(
        "{CARS} confined cars: {:.1} µs a tick ({:.1} µs of CPU)",
        1e6 * wall / ticks,
        1e6 * cpu / ticks
    );
}

fn real_time(track: &Arc<Track>, entries: &[Entry]) {
    let [wall, cpu] = cost(|| {
        let run = Run::start(&job(track, entries, 100, 0).grid, false).unwrap();
        let pause = Duration::from_secs_f64(run.race().tick_length());
        run_for(run, 200, pause);
    });
    println!("in real time, with start-up: {:.1}% of a core", 100.0 * cpu / wall);
}

fn season(tracks: &[Arc<Track>], driver: &str) {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let [trusted, confined] = [true, false].map(|trust| {
        let entries = field(driver, trust);
        let share = |thread: usize| {
            let job = |race: usize| {
                job(&tracks[race % tracks.len()], &entries, 4, (thread << 16 | race) as u64)
            };
            let jobs: Vec<_> = (0..4 * BatchRunner::WIDTH).map(job).collect();
            BatchRunner::default().outcomes(&jobs).unwrap();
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
        4 * BatchRunner::WIDTH * threads,
        trusted[0],
        confined[0],
        confined[0] / trusted[0],
        confined[1] / trusted[1],
    );
}

fn memory(track: &Arc<Track>, entries: &[Entry]) {
    let runner = BatchRunner::default();
    for hundreds in 1..=100 {
        let jobs: Vec<_> =
            (0..100).map(|race| job(track, entries, 1, 100 * hundreds + race)).collect();
        runner.outcomes(&jobs).unwrap();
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
