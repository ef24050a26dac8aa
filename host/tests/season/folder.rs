//! A season's folder: resuming, sharing and repairing it.

use crate::*;
use race_sim::Physics;
use std::process::Stdio;

#[test]
fn standings_depend_neither_on_jobs_nor_on_shards_nor_on_trust() {
    let folder = Folder::new();
    folder.pacer("slow", "");
    let file = format!("{}{SMALL}repeats = 3\ncars = 2", FIELD.replace(']', ", \"slow.so\"]"));
    let whole = season(&folder, &file, "-j 1 -o one");
    assert_eq!((&whole["races"], &of(&whole, "slow")["starts"]), (&12.into(), &6.into()));
    assert_eq!(season(&folder, &file, "-j 5 -o five"), whole);
    assert_eq!(records(&folder, "five"), records(&folder, "one"));
    assert_eq!(season(&folder, &file, "--trust -o trusted"), whole);
    for share in 1..=3 {
        assert_eq!(
            season(&folder, &file, &format!("--shard {share}/3 -o share{share}"))["missing"],
            8
        );
        for (name, record) in records(&folder, &format!("share{share}")) {
            folder.write(&format!("season/races/{name}"), record.to_string());
        }
    }
    assert_eq!(plan(&folder), "0 races to run, 12 already done");
    assert_eq!(season(&folder, &file, ""), whole);
}

#[test]
fn a_killed_season_resumes_to_the_standings_of_an_unbroken_one() {
    let (folder, file) = (Folder::new(), format!("{FIELD}{SMALL}repeats = 150"));
    let unbroken = season(&folder, &file, "-o unbroken");
    let mut run =
        folder.command("season -j 1").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while records(&folder, "season").is_empty() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();
    let (name, _) = records(&folder, "season").pop_first().unwrap();
    folder.write(&format!("season/races/{name}"), "{\"format\":1,\"qual");
    assert_eq!(season(&folder, &file, ""), unbroken);
}

#[test]
fn only_the_races_that_a_change_affects_run_again() {
    let folder = Folder::new();
    folder.pacer("mine", "");
    folder.output("tracks generate --seed 1 --style oval -o own.toml");
    let file = "entries = [\"rookie\", \"follower\", \"mine.so\"]\ntracks = [\"paddock\", \"own.toml\"]\nlaps = 1\ncars = 1\nreplays = 0\n";
    season(&folder, file, "");
    folder.pacer("mine", "SPEED=13");
    assert_eq!(plan(&folder), "2 races to run, 4 already done");
    folder.output("tracks generate --seed 2 --style oval -o own.toml");
    assert_eq!(plan(&folder), "3 races to run, 3 already done");
    folder.write("season.toml", file.replace("[\"paddock\"", "[\"oval\", \"paddock\""));
    assert_eq!(plan(&folder), "3 races to run, 6 already done");
    folder.write("season.toml", format!("{file}noise = false"));
    assert_eq!(plan(&folder), "6 races to run, 0 already done");
}

const RECORDED: &str =
    "entries = ['follower', 'rookie']\ntracks = ['paddock']\nlaps = 1\nrepeats = 2\n";

#[test]
fn a_damaged_replay_or_page_is_made_again_and_drafts_are_removed() {
    let folder = Folder::new();
    season(&folder, RECORDED, "");
    let whole = files(&folder, "season");
    let file = |end: &str| {
        whole.iter().find(|(name, _)| name.starts_with("replays/") && name.ends_with(end)).unwrap()
    };
    let ((page, html), (replay, bytes)) = (file(".html"), file(".race"));
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    folder.output("paddock 1 1 fast -d follower --record other.race");
    folder.output("replay other.race --html other.html");
    let other = |name| fs::read(folder.path(name)).unwrap();
    for (name, contents, races) in [
        (page, &html[..html.len() / 2], 0),
        (page, &[][..], 0),
        (page, &other("other.html"), 0),
        (replay, &bytes[..bytes.len() - 9], 1),
        (replay, &[], 1),
        (replay, &flipped, 1),
        (replay, &other("other.race"), 1),
        (&replay.replace(".race", ".part"), bytes, 0),
        (&"replays/.race-left/draft.race".into(), bytes, 0),
    ] {
        folder.write(&format!("season/{name}"), contents);
        assert!(plan(&folder).starts_with(&format!("{races} race")), "{name}");
        assert!(files(&folder, "season") == whole, "{name}");
    }
}

#[test]
fn a_record_that_cannot_be_read_is_an_error_and_nothing_is_saved() {
    let folder = Folder::new();
    season(&folder, RECORDED, "");
    let (name, _) = records(&folder, "season").pop_first().unwrap();
    let record = folder.path("season/races").join(&name);
    fs::remove_file(&record).unwrap();
    fs::create_dir(&record).unwrap();
    let before = files(&folder, "season");
    assert!(folder.failure("season", 1).contains(&format!("{name}: cannot be read")));
    assert!(files(&folder, "season") == before);
}

#[test]
fn a_folder_takes_one_whole_season_or_any_number_of_shards() {
    let folder = Folder::new();
    season(&folder, RECORDED, "-o alone");
    let lock_file = folder.write("season/.lock", "");
    let lock = fs::File::open(&lock_file).unwrap();
    lock.lock().unwrap();
    for command in ["season", "season --shard 1/2"] {
        assert!(folder.failure(command, 1).contains("season: is in use by another season"));
    }
    drop(lock);
    let lock = fs::File::open(&lock_file).unwrap();
    lock.lock_shared().unwrap();
    assert!(folder.failure("season", 1).contains("is in use"));
    std::thread::scope(|scope| {
        scope.spawn(|| folder.output("season --shard 1/2"));
        folder.output("season --shard 2/2");
    });
    drop(lock);
    assert_eq!(plan(&folder), "0 races to run, 2 already done");
    assert!(files(&folder, "season") == files(&folder, "alone"));
}

#[test]
fn a_folder_goes_on_in_the_physics_that_it_began_with() {
    let (folder, latest) = (Folder::new(), u64::from(Physics::LATEST.number()));
    let revisions = |name| -> Vec<u64> {
        let mut all: Vec<_> = records(&folder, name)
            .values()
            .map(|it| it["result"]["physics"].as_u64().unwrap())
            .collect();
        all.sort_unstable();
        all
    };
    season(&folder, RECORDED, "-o new");
    assert_eq!(revisions("new"), [latest; 2]);

    season(&folder, &format!("{RECORDED}physics = 1"), "--shard 1/2");
    season(&folder, &RECORDED.replace("laps = 1", "laps = 2"), "");
    assert_eq!(revisions("season"), [1; 3]);
    season(&folder, &format!("{RECORDED}physics = {latest}\nseed = 1"), "");
    assert_eq!(revisions("season"), [1, 1, 1, latest, latest]);

    // Folders that were stopped before their first record: one of the first release, and one of today's.
    fs::create_dir_all(folder.path("old/races")).unwrap();
    season(&folder, &format!("{RECORDED}physics = 1"), "--shard 3/3 -o begun");
    for name in ["old", "begun"] {
        season(&folder, RECORDED, &format!("-o {name}"));
        assert_eq!(revisions(name), [1; 2]);
    }
    folder.write("new/folder.json", "{\"form");
    assert!(folder.failure("season -o new", 0).contains("0 races to run"));
    folder.write("new/folder.json", "{\"format\":1,\"physics\":99}");
    assert!(folder.failure("season -o new", 1).contains("update race"));
}
