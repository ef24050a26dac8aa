use crate::FileError;
use crate::track::generate::{Recipe, Style, generate};
use crate::track::{Loaded, Options, count_in_list, load, load_list, stock};
use std::path::Path;

fn list(word: &str, folder: &Path) -> Result<Vec<Loaded>, FileError> {
    load_list(word, folder, &Options::default())
}

#[test]
fn a_style_and_a_seed_name_the_same_track_alone_and_in_a_list() {
    for (name, style, seed) in [
        ("road:7", Style::Road, 7),
        ("random:7", Style::Road, 7),
        ("street:3", Style::Street, 3),
        ("oval:2", Style::Oval, 2),
        ("oval:2-2", Style::Oval, 2),
    ] {
        let expected = generate(&Recipe { seed, style, ..Recipe::default() }).unwrap();
        let listed = list(name, Path::new("")).unwrap();
        assert_eq!((listed.len(), count_in_list(name)), (1, 1));
        for loaded in [&load(name).unwrap(), &listed[0]] {
            assert_eq!(loaded.track.name, expected.name);
            assert_eq!(loaded.track.segments, expected.segments);
        }
    }
}

#[test]
fn a_range_is_several_tracks_in_a_list_and_an_error_alone() {
    let listed = list("oval:4-6", Path::new("")).unwrap();
    let names: Vec<_> = listed.into_iter().map(|loaded| loaded.track.name.clone()).collect();
    assert_eq!(
        names,
        ["oval:4", "oval:5", "oval:6"].map(|name| load(name).unwrap().track.name.clone())
    );
    assert_eq!(count_in_list("road:1-10000"), 10_000);
    let error = load("oval:4-6").unwrap_err().to_string();
    assert_eq!(error, "oval:4-6: is 3 tracks; name only one here, as in oval:4");
}

#[test]
fn a_style_without_a_seed_is_told_what_it_needs() {
    for name in ["road:", "road:x", "road:9-1", "road:1-10001", "road:-1"] {
        for error in [load(name).unwrap_err(), list(name, Path::new("")).unwrap_err()] {
            assert!(error.cause.starts_with("needs a seed"), "{error}");
        }
    }
    assert!(load("lane:7").unwrap_err().cause.starts_with("there is no such track"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a colon in a file's name")]
fn a_list_looks_in_its_folder_but_a_seed_there_is_always_generated() {
    let folder = tempfile::tempdir().unwrap();
    let paddock = stock::find("paddock").unwrap();
    for name in ["oval.trk", "road:old.trk", "road:7"] {
        std::fs::write(folder.path().join(name), paddock.text).unwrap();
    }
    let length = |word| list(word, folder.path()).unwrap()[0].track.length;
    for word in ["oval", "road:old.trk", "./road:7"] {
        assert_eq!(length(word), paddock.load().unwrap().track.length, "{word}");
    }
    assert_eq!(length("road:7"), load("road:7").unwrap().track.length);
}
