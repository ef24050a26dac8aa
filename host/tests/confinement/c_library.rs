//! Everyday uses of the C library and of the loader work in confinement, and stay each car's own.

use super::bench::*;
use std::fs;

#[test]
fn a_driver_can_map_sync_and_resolve_its_own_files_and_sees_nothing_else() {
    let folder = Folder::new();
    let outside = folder.write("outside", "secret");
    folder.build("everyday", "everyday", &[&format!("-DFILES={outside:?}")]);
    let mut race = folder.command("oval 1 1 fast -d everyday.so");
    let output = race.env("LD_LIBRARY_PATH", folder.path("lib")).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    for words in
        ["mapped x, fsync 0, realpath 1", "getrlimit 0, dumps 1", "mode 3 opens 0, variables 0"]
    {
        assert!(log.contains(words), "{log}");
    }
}

#[test]
fn a_workers_program_is_found_through_the_library_path() {
    let folder = Folder::new();
    let script = format!(
        "[ \"$LD_LIBRARY_PATH\" = '{}' ] && exec \"$0\" \"$1\"",
        std::env::var("LD_LIBRARY_PATH").unwrap()
    );
    let worker = ["/bin/sh", "-c", &script, env!("CARGO_BIN_EXE_race")].map(Into::into).into();
    let catalogue =
        race_plugins::Catalogue::new(race_plugins::Options { worker, ..trusting(false) });
    let entry = catalogue.open(&folder.build("plain", "plain", &[]).path("plain.so"));
    assert!(entry.unwrap().is_confined());
}

#[test]
fn each_car_has_all_of_the_c_librarys_generators_to_itself_even_without_section_headers() {
    let folder = Folder::new();
    let mut library =
        fs::read(folder.build("everyday", "drawn", &["-DRANDOM"]).path("drawn.so")).unwrap();
    // The header's fields for the place, the number and the names of the sections.
    library[0x28..0x30].fill(0);
    library[0x3c..0x40].fill(0);
    folder.write("bare.so", library);
    for arguments in ["-d drawn.so", "-d drawn.so --trust", "-d bare.so --trust"] {
        // What a program of its own gets from glibc.
        let log = folder.race(3, arguments).1;
        assert_eq!(
            log.matches("drawn 1804289383 256049136 846930886 949179875").count(),
            3,
            "{log}"
        );
    }
}

/// Builds `mine.so`, which links a library in the folder `place` whose function counts its calls.
fn linking(place: &str, flags: &[&str]) -> Folder {
    let folder = Folder::new();
    let counter =
        folder.write("counter.c", "int count_calls(void) { static int calls; return ++calls; }");
    folder.compile(&counter, &format!("{place}/libcounter"), flags);
    let place = folder.path(place).display().to_string();
    let linking = [
        "-DLINKS",
        "-Wl,--no-as-needed",
        "-L",
        &place,
        "-lcounter",
        &format!("-Wl,-rpath,{place}"),
    ];
    folder.build("everyday", "mine", &linking);
    folder
}

#[test]
fn a_library_in_the_data_folder_loads_and_no_two_confined_cars_share_it() {
    for flags in [&[][..], &["-Wl,-soname,libcounter.so"]] {
        let folder = linking("built", flags);
        fs::rename(folder.path("built"), folder.path("mine.data")).unwrap();
        assert!(folder.race(1, "-d mine.so --trust").1.contains("speed 15"));
        let starts = super::batches::starts(&folder.catalogue(trusting(false)), &["mine,mine"; 2]);
        super::batches::assert_as_alone(&starts);
    }
}

#[test]
fn a_library_elsewhere_is_refused_in_the_name_of_confinement() {
    let folder = linking("opt", &[]);
    let message = folder.failure("oval fast -d mine.so", 1);
    assert!(message.contains("libcounter.so") && message.contains("confinement"), "{message}");
    assert!(folder.race(1, "-d mine.so --trust").1.contains("speed 15"));
}
