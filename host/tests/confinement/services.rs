//! What the host gives a driver, confined or not.

use super::bench::*;
use race_api::Controls;
use race_formats::car::setup::Private;
use race_plugins::Probe;
use race_run::{Driver, Observer, Run};
use race_sim::{Notes, Race, Shape};
use std::fs;

#[track_caller]
fn assert_says(messages: &str, lines: &[&str]) {
    for line in lines {
        assert!(messages.contains(line), "no `{line}` in:\n{messages}");
    }
}

#[test]
fn a_driver_gets_its_parameters_and_files_and_its_words_stay_out_of_the_result() {
    let folder = talker();
    for mode in ["", "--trust"] {
        let driver = format!("-d follower,talker.so:grip=0.9:motto=a:b:weights=net.bin {mode}");
        let (_, messages) = folder.race(2, &driver);
        assert_says(&messages, &["grip is 0.9 ''", "motto is 0 'a:b'", "weights is 0 'net.bin'"]);
        assert_says(
            &messages,
            &["data apex, file 0.25, outside none", "relative apex", "absolute apex"],
        );
        assert_says(&messages, &["scratch kept\n", "printed", "the last of 2 cars"]);
        let line = messages.lines().find(|line| line.contains("relative")).unwrap();
        assert!(line.contains("talker") && line.contains("tick 2"), "{line}");
        assert_eq!(messages.contains('\x1b'), mode == "--trust");
    }
}

#[test]
fn limited_visibility_hides_the_track() {
    assert_says(&talker().race(1, "-d talker.so --visibility 80").1, &[" 0 segments"]);
}

#[test]
fn a_wrong_parameter_is_wrong_usage_and_gets_its_remedy() {
    let folder = talker();
    for (setting, words) in [
        ("grp=1", "did you mean `grip`?"),
        ("zzz=1", "it takes grip, motto, weights"),
        ("grip=3", "from 0.5 to 2"),
        ("grip=nan", "from 0.5 to 2"),
        ("grip=0,9", "write a decimal point"),
    ] {
        assert_says(&folder.failure(&format!("oval fast -d talker.so:{setting}"), 2), &[words]);
    }
}

#[test]
fn a_log_is_capped() {
    let (result, messages) = talker().race(1, "-d talker.so:grip=2");
    assert_eq!(car(&result, 1)["status"], "finished");
    assert!((900..1000).contains(&messages.matches("chatter").count()));
    assert_eq!(messages.matches("cut off").count(), 1);
}

#[test]
fn a_driver_keeps_data_only_in_a_folder_that_the_user_names() {
    for mode in ["", "--trust"] {
        let folder = talker();
        let race = |store: &str| folder.race(1, &format!("-d talker.so {mode} {store}")).1;
        assert_says(&race(""), &["recalled none", "stored 1 1"]);
        assert_says(&race("--store kept"), &["recalled none", "stored 0 1"]);
        assert_says(&race("--store kept"), &["recalled 26.1"]);
        assert_says(&race(""), &["recalled none"]);
        // Another file that claims the same name gets nothing of it.
        fs::copy(folder.path("talker.so"), folder.path("impostor.so")).unwrap();
        assert_says(&folder.race(1, "-d impostor.so --store kept").1, &["recalled none"]);
    }
}

#[test]
fn scratch_folders_are_gone_after_the_race() {
    let folder = talker();
    fs::create_dir(folder.path("temporary")).unwrap();
    let mut race = folder.command("oval 2 1 fast -d talker.so");
    let output = race.env("TMPDIR", folder.path("temporary")).output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stderr), &["scratch kept"]);
    assert_eq!(fs::read_dir(folder.path("temporary")).unwrap().count(), 0);
}

#[derive(Default)]
struct NotesByTick(Vec<Notes>);

impl Observer for NotesByTick {
    fn observe(&mut self, _: &Race, notes: &Notes) {
        self.0.push(notes.clone());
    }
}

/// The notes of each of the first ticks. Those from before the start come with the first.
fn first_notes(folder: &Folder, trust: bool, watching: bool) -> Vec<Notes> {
    let setup = [("wing".into(), Private::Number(7.0)), ("plan".into(), Private::Text("B".into()))];
    let entry = folder.catalogue(trusting(trust)).entry("talker").unwrap().with_setup(setup);
    let mut grid = grid("oval", &[entry.clone(), entry.clone()], 0);
    grid.drivers = vec![Driver::External, Driver::Plugin(entry)];
    let (mut run, mut notes) = (Run::start(&grid, watching).unwrap(), NotesByTick::default());
    for _ in 0..6 {
        run.tick(&mut notes).unwrap();
    }
    notes.0
}

#[test]
fn drawing_reaches_a_watcher_capped_and_the_same_from_anywhere() {
    let folder = talker();
    let notes = first_notes(&folder, false, true);
    assert_eq!(notes, first_notes(&folder, true, true));
    let line = &notes[0].drawings[0];
    assert_eq!(line.shape, Shape::Line { from: [1.0, 2.0], to: [3.0, 4.0] });
    assert!(line.lasting && line.car == 1 && line.layer == "marks");
    assert_eq!([&notes[0].logs[3].text, &notes[0].logs[4].text], ["wing is 7 ''", "plan is 0 'B'"]);
    assert!(
        notes[0]
            .logs
            .iter()
            .any(|log| log.text.starts_with("pole is at") && !log.text.ends_with(" 0.000"))
    );
    assert_eq!(notes[5].drawings.len(), 2000);
    assert_eq!(notes[5].drawings[0].shape, Shape::Circle { centre: [1.0, 2.0], radius: 5.0 });
    assert!(first_notes(&folder, false, false).iter().all(|notes| notes.drawings.is_empty()));
}

#[test]
fn the_caller_drives_its_cars_beside_plugins() {
    let follower = Folder::new().catalogue(trusting(false)).entry("follower").unwrap();
    let mut grid = grid("oval", &[follower.clone(), follower], 0);
    grid.drivers[1] = Driver::External;
    let (mut run, mut asked) = (Run::start(&grid, false).unwrap(), Vec::new());
    let own = Controls::point_mass(0.01, 7.0);
    let caller = |_: &Race, car| {
        asked.push(car);
        own
    };
    run.tick_with(&mut (), caller).unwrap();
    assert_eq!((asked, *run.race().controls(1)), (vec![1], own));
    assert!(run.race().controls(0).vc > 0.0);
}

#[test]
fn a_probe_shows_a_driver_the_same_race_in_larger_structs() {
    let folder = talker();
    let run = |trust, growth| {
        let entry = folder.catalogue(trusting(trust)).entry("talker").unwrap();
        let race = on_the_oval(&[entry.clone(), entry.clone()]);
        let mut probe = Probe::new(&entry, 1).unwrap().grown_by(growth);
        let (car, mut cockpit) = (probe.create(&race, 1).unwrap(), race.cockpit(1).clone());
        (cockpit.situation.tick, cockpit.situation.nearby.count, cockpit.nearby[1].car) =
            (4, 2, 77);
        let controls = probe.drive(car, &cockpit, &[race.rival(0), race.rival(1)]).unwrap();
        assert_eq!(controls.size as usize, size_of::<Controls>() + growth);
        probe.destroy(car).unwrap();
        (controls.vc, probe.take_notes())
    };
    let today = run(true, 0);
    assert!(today.1.logs.iter().any(|log| log.text == "car 77 is near"));
    assert_eq!([run(true, 24), run(false, 24)], [today.clone(), today]);
}

#[test]
fn the_content_hash_notices_a_changed_value_or_data_file_but_not_a_move() {
    let (folder, moved) = (talker(), Folder::new());
    let hash = |folder: &Folder, driver| {
        folder.catalogue(trusting(true)).entry(driver).unwrap().content_hash().unwrap()
    };
    moved.write("talker.so", fs::read(folder.path("talker.so")).unwrap());
    moved.write("talker.data/sub/line.txt", "apex");
    assert_eq!(hash(&folder, "talker"), hash(&moved, "talker:grip=1"));
    assert_ne!(hash(&folder, "talker"), hash(&moved, "talker:grip=1.1"));
    moved.write("talker.data/sub/line.txt", "exit");
    assert_ne!(hash(&folder, "talker"), hash(&moved, "talker"));
}
