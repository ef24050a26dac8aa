//! What is private, what is public and what is secret.

use crate::*;

const CLASS: &str = "format = 2\nentries = ['uploads/']\nlaps = 1\ntracks = ['oval:48151']\n";

fn class() -> Folder {
    let folder = Folder::new();
    upload(&folder, "ada", "SPEED=15 LANE=-4");
    upload(&folder, "bo", "SPEED=12 LANE=4");
    upload(&folder, "dee", "CRASH_TICK=300");
    folder
}

/// Which of these a folder tells.
fn told<'a>(folder: &Folder, name: &str, phrases: &[&'a str]) -> Vec<&'a str> {
    let text = all_text(folder, name);
    phrases.iter().copied().filter(|phrase| text.contains(phrase)).collect()
}

const PRIVATE: [&str; 7] = [
    "logged by ada",
    "drawn by ada",
    "logged by bo",
    "drawn by bo",
    "logged by dee",
    "drawn by dee",
    "tick 300",
];

#[test]
fn an_entry_gets_its_own_log_drawing_and_crash_and_the_site_has_nobodys() {
    let folder = class();
    folder.write("uploads/late.c", "");
    season(&folder, &format!("{CLASS}feedback = true"), "");
    assert_eq!(told(&folder, "season/private/ada", &PRIVATE), PRIVATE[..2]);
    assert_eq!(told(&folder, "season/private/dee", &PRIVATE), PRIVATE[4..]);
    assert!(told(&folder, "season/site", &PRIVATE).is_empty());
    assert!(words(&folder, "season/site/round-1-track-1-1.html").contains("driver crashed"));
    assert!(words(&folder, "season/private/late/round-1.html").contains("`late.c` is source code"));
    assert!(words(&folder, "season/private/bo/round-1.html").contains("ada passed"));
    assert_links_lead_somewhere(&folder, "season/private/bo");

    // A season without rounds publishes its whole folder, in which only format 1 has logs.
    season(&folder, &CLASS.replace("format = 2", "format = 1"), "-o plain");
    assert!(told(&folder, "plain", &PRIVATE).contains(&"logged by bo"));
    season(&folder, CLASS, "-o plain");
    assert_eq!(told(&folder, "plain", &PRIVATE), ["tick 300"]);
    let replay = files(&folder, "plain").into_keys().find(|name| name.ends_with(".race")).unwrap();
    assert!(!folder.failure(&format!("replay plain/{replay} fast"), 0).contains("logged by"));
}

#[test]
fn the_losses_in_the_corners_add_up_to_the_gap_between_the_laps() {
    let folder = class();
    season(&folder, &format!("{}[[rounds]]", CLASS.replace("laps = 1", "laps = 2")), "");
    let (_, record) = records(&folder, "season/rounds/1").pop_first().unwrap();
    let best = |place: usize| record["result"]["cars"][place]["best_lap_s"].as_f64().unwrap();
    for (entry, gap) in [("bo", best(1) - best(0)), ("ada", best(0) - best(1))] {
        let page = words(&folder, &format!("season/private/{entry}/round-1.html"));
        let cells: Vec<_> = page.split_once("Yours Theirs").unwrap().1.split(' ').collect();
        let rows = cells.windows(2).filter(|pair| ["left", "right"].contains(&pair[0]));
        let losses: Vec<f64> = rows.map(|pair| pair[1].parse().unwrap()).collect();
        assert!(losses.len() > 1 && losses.iter().all(|loss| loss * gap > 0.0), "{losses:?}");
        assert!((losses.iter().sum::<f64>() - gap).abs() < 0.02, "{losses:?} and {gap}");
    }
}

#[test]
fn a_secret_round_gives_away_no_track_until_it_is_revealed() {
    let (folder, open) = (class(), format!("{CLASS}[[rounds]]\n"));
    let signs = ["48151", "logged by", "tick 300", "-replay.html", "replays/", "class=\"road\""];
    let published =
        || ["site", "private"].map(|it| told(&folder, &format!("season/{it}"), &signs).len());
    // What was published by mistake is taken back, but not the organiser's own files.
    let trial = season(&folder, &open, "");
    assert_eq!(published(), [3, 5]);
    let own = folder.write("season/site/round-up.html", "<p>by the organiser");
    let closed = season(&folder, &format!("{open}secret = true"), "--close 1");
    assert_eq!((published(), own.exists()), ([0, 0], true));
    assert_eq!(closed["standings"], trial["standings"]);
    assert!(words(&folder, "season/private/dee/round-1.html").contains("driver crashed"));
    assert_links_lead_somewhere(&folder, "season/site");
    assert_eq!(season(&folder, &open, ""), closed);
    assert_eq!(published(), [3, 5]);
}

#[test]
fn an_entry_that_is_withdrawn_from_a_trial_leaves_no_page_or_folder() {
    let (folder, file) = (class(), format!("{CLASS}replays = 0\n[[rounds]]\n"));
    season(&folder, &file, "");
    fs::remove_file(folder.path("uploads/dee.so")).unwrap();
    season(&folder, &file, "");
    for part in ["season/site", "season/private"] {
        assert_eq!(told(&folder, part, &["entry-dee", "dee/", "ada"]), ["ada"]);
    }
}
