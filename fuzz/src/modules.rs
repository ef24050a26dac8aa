//! The boundary with WebAssembly drivers: the module's bytes, and all that its code hands the host.

use crate::{Reader, sample};
use race_formats::track;
use race_plugins::{Budgets, Catalogue, Error, Failure, Fault, Options, Probe};
use race_sim::{Entrant, Race, RaceSpec, Rules};
use std::sync::LazyLock;

pub const MODULE: Reader = Reader { name: "module", samples, feed: |bytes, _| feed(bytes) };

/// Calls to the host, whose addresses and lengths are there to be damaged.
const CALLS: &str = "
    (call $log (i32.const 1280)) (call $explain (i32.const 1320)) (call $draw (i32.const 1024))
    (drop (call $read_data (i32.const 1340) (i32.const 3000))) (drop (call $recall (i32.const 1320)))
    (drop (call $store (i32.const 1320) (i32.const 1300) (i64.const 4)))
    (call $print (i32.const 1300) (i32.const 11)) (call $sleep (i64.const 1))
    (drop (memory.grow (i32.const 1)))";

fn samples() -> Vec<Vec<u8>> {
    let text = String::from_utf8_lossy(&sample("host/tests/fixtures/steady.wat")).into_owned();
    let texts = [text.replace("(;ALWAYS;)", CALLS), text];
    texts.iter().map(|text| wat::parse_str(text).expect("the sample is sound")).collect()
}

/// Whatever a module does, it is never taken for a failure of the machine, and its message is fit to
/// show. Nor can a valid module be made invalid by the code that is added to it.
fn feed(bytes: &[u8]) -> bool {
    static RACE: LazyLock<Race> = LazyLock::new(|| {
        let track = track::load("oval").expect("it is built in").track.into();
        let entrants = vec![Entrant::named("")];
        Race::new(RaceSpec { track, entrants, rules: Rules::default(), seed: 0 }).expect("it fits")
    });
    // Anything else would be loaded as a native library.
    if !bytes.starts_with(b"\0asm") {
        return false;
    }
    let budgets = Budgets { planning: 0.001, tick: 0.0001, reserve: 0.001, memory: 16 };
    let catalogue = Catalogue::new(Options { budgets, ..Options::default() });
    let entry = match catalogue.from_bytes("fuzzed", bytes.into()) {
        Ok(entry) => entry,
        Err(error) => {
            let message = error.to_string();
            assert!(!matches!(error, Error::Host(_)), "{message}");
            assert!(!message.contains(char::is_control), "{message:?}");
            assert!(!message.contains("cannot be compiled"), "{message}");
            return false;
        }
    };
    let mut probe = Probe::new(&entry, 1).expect("a module needs nothing of the system").watching();
    let mut drive = || -> Result<(), Fault> {
        let car = probe.create(&RACE, 0)?;
        (0..3).try_for_each(|_| probe.drive(car, RACE.cockpit(0), &[]).map(drop))?;
        probe.destroy(car).map(drop)
    };
    drive().inspect_err(|fault| assert_ne!(fault.failure, Failure::Host, "{fault}")).is_ok()
}
