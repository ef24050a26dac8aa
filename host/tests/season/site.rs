//! What the pages say. How they look is tested in `host/viewer/browser/site.test.js`.

use crate::*;

#[test]
fn a_time_trial_is_one_table_ranked_by_time() {
    let folder = Folder::with_pacer();
    let entries = "entries = ['pacer:speed=12', 'pacer:speed=14', 'pacer:speed=13']\n";
    season(&folder, &format!("{entries}{SMALL}cars = 1\npoints = 'f1'"), "");
    let page = words(&folder, "season/track-2-1.html");
    for row in ["Notes", "1 pacer:speed=14 25 ", "2 pacer:speed=13 18 +", "3 pacer:speed=12 15 +"] {
        assert_eq!(page.contains(row), row != "Notes", "{row}: {page}");
    }
    assert_eq!(page.matches("Pos Driver").count(), 1);
}

#[test]
fn a_page_shows_points_their_rule_qualifying_and_a_lap_that_does_not_count() {
    let folder = Folder::with_pacer();
    let entries = ["pacer:speed=20:lane=-5:crash_tick=1500", "pacer:speed=14", "pacer:lane=5"];
    let points = "points = { places = [9, 5, 1], pole = 1, fastest_lap = 2 }";
    let file = format!(
        "format = 2\nentries = {entries:?}\ntracks = ['paddock']\nlaps = 4\n{points}\n[qualifying]\nlaps = 1"
    );
    let standings = season(&folder, &file, "");
    assert_eq!(standings["lap_records"][0]["driver"], entries[1]);
    let page = words(&folder, "season/track-1-1.html");
    for part in [
        "1 pacer:speed=14 11 ",
        "2 for fastest lap",
        "2 pacer:lane=5 5 +",
        "crash_tick=1500 0 out ",
        "† Its driver failed later in the race",
        "Lap chart Grid",
        "Qualifying Pos Driver Time Gap 1 pacer:speed=20",
        "P1 9 P2 5 P3 1 Bonus points: 1 for pole, 2 for fastest lap.",
    ] {
        assert!(page.contains(part), "{part}: {page}");
    }
    assert!(words(&folder, "season/entry-pacer-speed-14.html").contains("paddock 1 of 3 11 "));
    assert_links_lead_somewhere(&folder, "season");
}

#[test]
fn many_races_and_tracks_are_divided_into_pages_that_go_when_they_are_not_needed() {
    let folder = Folder::new();
    let file = "entries = ['follower']\nlaps = 1\nreplays = 0\n";
    for (size, page) in [
        ("tracks = ['paddock']\nrepeats = 41", "season/track-1-2.html"),
        ("tracks = ['oval:1-37']", "season/tracks-2.html"),
    ] {
        season(&folder, &format!("{file}{size}"), "");
        assert!(folder.path(page).exists());
        assert_links_lead_somewhere(&folder, "season");
        season(&folder, &format!("{file}tracks = ['paddock']"), "");
        assert!(!folder.path(page).exists());
    }
}
