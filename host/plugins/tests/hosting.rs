//! What every platform must do.

use race_plugins::{Catalogue, Error, Options, Probe};
use race_sim::{CarSpec, Race, RaceSpec, Rules};

fn catalogue(trust: bool) -> Catalogue {
    Catalogue::new(Options { trust, folders: Some(Vec::new()), ..Options::default() })
}

fn follower() -> Vec<u8> {
    catalogue(false).stock("follower").unwrap().bytes().into()
}

#[test]
fn a_trusted_copy_of_a_library_drives_as_the_stock_one_does() {
    let (stock, copy) =
        (catalogue(false).stock("follower"), catalogue(true).from_bytes("copy", follower()));
    let [stock, copy] = [stock, copy].map(|entry| {
        let (entry, track) =
            (entry.unwrap(), race_formats::track::load("oval").unwrap().track.into());
        let entrants = vec![entry.entrant(CarSpec::PointMass)];
        let race =
            Race::new(RaceSpec { track, entrants, rules: Rules::default(), seed: 0 }).unwrap();
        let mut probe = Probe::new(&entry, 1).unwrap();
        let car = probe.create(&race, 0).unwrap();
        probe.drive(car, race.cockpit(0), &[]).unwrap()
    });
    assert!(stock.vc > 0.0);
    assert_eq!(stock, copy);
}

/// This program cannot be a worker, so it has no sandbox on any platform.
#[test]
fn without_a_sandbox_a_strangers_library_is_refused() {
    let error = catalogue(false).from_bytes("copy", follower()).unwrap_err();
    assert!(matches!(error, Error::Confinement(_)) && error.to_string().contains("--trust"));
}
