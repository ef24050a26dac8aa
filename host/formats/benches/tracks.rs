//! Generating tracks, and importing a 7 km centre line at two densities and one of 70 km.
#![allow(missing_docs, reason = "Criterion's macros make undocumented items")]

use criterion::{Criterion, criterion_group, criterion_main};
use race_formats::track::generate::{Recipe, Style, generate};
use race_formats::track::{Options, parse};
use std::path::Path;

fn generating(criterion: &mut Criterion) {
    let usual = Style::ALL.map(|style| (style.name(), style, None));
    for (name, style, length) in usual.into_iter().chain([("25 km", Style::Road, Some(25_000.0))]) {
        let mut seeds = (0..1000).cycle();
        criterion.bench_function(&format!("generate/{name}"), |bencher| {
            bencher.iter(|| {
                generate(&Recipe { seed: seeds.next().unwrap(), style, length, width: None })
                    .unwrap()
            })
        });
    }
}

/// A generated circuit of 7 km, enlarged by `scale`, as this many points.
fn centre_line(points: u32, scale: f64) -> String {
    let track = generate(&Recipe { length: Some(7000.0), ..Recipe::default() }).unwrap();
    let row = |point| {
        let pose = track.pose_at(track.length * f64::from(point) / f64::from(points), 0.0);
        format!("{:.6},{:.6},6,6\n", scale * pose.x, scale * pose.y)
    };
    (0..points).map(row).collect()
}

fn importing(criterion: &mut Criterion) {
    for (points, scale) in [(1400, 1.0), (14_000, 1.0), (14_000, 10.0)] {
        let text = centre_line(points, scale);
        criterion.bench_function(
            &format!("import/{} km, {points} points", 7.0 * scale),
            |bencher| {
                bencher.iter(|| parse(Path::new("lap.csv"), &text, &Options::default()).unwrap())
            },
        );
    }
}

criterion_group! {
    name = tracks;
    config = Criterion::default().sample_size(10);
    targets = generating, importing
}
criterion_main!(tracks);
