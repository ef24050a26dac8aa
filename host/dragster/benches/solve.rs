//! The time and the memory that solving all eight offsets takes.

use criterion::Criterion;
use race_dragster::solve;
use std::hint::black_box;

/// The most memory that this process has held, MiB, where Linux tells.
fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse::<f64>().ok().map(|kibibytes| kibibytes / 1024.0)
}

fn main() {
    black_box(solve());
    if let Some(peak) = peak_memory() {
        println!("dragster/solve: peak memory {peak:.1} MiB");
    }
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    criterion.bench_function("dragster/solve", |bencher| bencher.iter(solve));
    criterion.final_summary();
}
