//! Building the test drivers, and racing them.

pub use crate::common::{Folder, car};
use race_formats::{self as formats, track};
use race_plugins::{Catalogue, Entry, Options};
use race_run::{Field, Grid};
use race_sim::{Race, Rules};
use std::path::{Path, PathBuf};

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Folder {
    /// Builds a C fixture as `LIBRARY.so`, with a driver that is named after that file.
    pub fn build(&self, fixture: &str, library: &str, flags: &[&str]) -> &Folder {
        let name = format!("-DNAME=\"{}\"", library.rsplit('/').next().unwrap());
        let fixture = source(&format!("tests/confinement/fixtures/{fixture}.c"));
        self.compile(&fixture, library, &[&["-w", &name], flags].concat());
        self
    }

    /// The drivers in this folder, for tests of the library.
    pub fn catalogue(&self, options: Options) -> Catalogue {
        let worker = vec![env!("CARGO_BIN_EXE_race").into()];
        Catalogue::new(Options { folders: Some(vec![self.path("")]), worker, ..options })
    }
}

/// A folder with `talker.so`, which logs all that it is given, and its files.
pub fn talker() -> Folder {
    let folder = Folder::new();
    let flags = "-DFLAGS=RACE_DRIVES_POINT_MASS|RACE_WATCHES_FIELD|RACE_DRIVES_ON_SIGHT";
    folder.build("talker", "talker", &[flags]).write("talker.data/sub/line.txt", "apex");
    folder.write("net.bin", "0.25");
    folder
}

pub fn trusting(trust: bool) -> Options {
    Options { trust, ..Options::default() }
}

/// One lap.
pub fn grid(track: &str, entries: &[Entry], seed: u64) -> Grid {
    let (car, rules) =
        (formats::car::load("cinder").unwrap(), Rules { laps: 1, ..Rules::default() });
    let track = track::load(track).unwrap().track.into();
    Field::of(car, rules, entries.to_vec()).grid(&track, seed).unwrap()
}

pub fn on_the_oval(entries: &[Entry]) -> Race {
    Race::new(grid("oval", entries, 0).spec).unwrap()
}

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually<T>(mut happened: impl FnMut() -> Option<T>) -> T {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    (0..6000).find_map(|_| happened().or_else(|| (pause(), None).1)).expect("it never happened")
}

/// The workers of a host, in the order in which it started them.
pub fn workers_of(host: u32) -> Vec<u32> {
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    let numbers = processes.filter_map(|process| process.file_name().to_str()?.parse().ok());
    numbers.filter(|&process| status(process).get(1) == Some(&host.to_string())).collect()
}

/// The fields of a process's status from its state on; none if it is gone.
pub fn status(process: u32) -> Vec<String> {
    let line = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    line.rsplit(')').next().unwrap().split_whitespace().map(String::from).collect()
}
