//! The readers of tracks.

use crate::{Reader, Scratch, accepted, drive, sample};
use race_formats::car;
use race_formats::track::{self, check::check, export};
use race_sim::{CarSpec, Model};
use std::sync::{Arc, LazyLock};

pub const TRK: Reader = Reader {
    name: "trk",
    samples: || ["tracks/paddock.trk", "tracks/eight.trk"].map(sample).into(),
    feed: |bytes, scratch| feed("a.trk", bytes, scratch),
};

pub const TOML: Reader = Reader {
    name: "track-toml",
    samples: || ["tracks/fork.toml", "tracks/slalom.toml", "tracks/hills.toml"].map(sample).into(),
    feed: |bytes, scratch| feed("a.toml", bytes, scratch),
};

pub const CSV: Reader = Reader {
    name: "centre-line",
    samples: || {
        ["host/tests/frozen/v1/centre-line.csv", "host/tests/frozen/v2/trace.csv"]
            .map(sample)
            .into()
    },
    feed: |bytes, scratch| feed("a.csv", bytes, scratch),
};

pub const GEOJSON: Reader = Reader {
    name: "geojson",
    samples: || vec![sample("host/tests/frozen/v2/map.geojson")],
    feed: |bytes, scratch| feed("a.geojson", bytes, scratch),
};

pub const GPX: Reader = Reader {
    name: "gpx",
    samples: || vec![sample("host/tests/frozen/v2/trace.gpx")],
    feed: |bytes, scratch| feed("a.gpx", bytes, scratch),
};

pub const TORCS: Reader = Reader {
    name: "torcs-track",
    samples: || vec![sample("host/formats/src/torcs/tests/paddock.xml")],
    feed: |bytes, scratch| feed("a.xml", bytes, scratch),
};

/// A track that loads can be checked, exported, read back and raced on.
fn feed(name: &str, bytes: &[u8], scratch: &Scratch) -> bool {
    let Some(loaded) = accepted(track::load(scratch.file(name, bytes))) else { return false };
    check(&loaded);
    export::to_trk(&loaded.track);
    export::to_csv(&loaded.track);
    let copy = scratch.file("copy.toml", export::to_toml(&loaded.track).as_bytes());
    let copy = track::load(copy).expect("our own format holds every track");
    assert_eq!(copy.track.segments.len(), loaded.track.segments.len());
    static ON_FOUR_WHEELS: LazyLock<CarSpec> = LazyLock::new(|| {
        let gt = car::load("gt").expect("it is a stock car").car;
        gt.with_model(Model::FourWheel).expect("a stock car takes either chassis")
    });
    let track = Arc::new(loaded.track);
    drive(Arc::clone(&track), CarSpec::PointMass);
    drive(track, ON_FOUR_WHEELS.clone());
    true
}
