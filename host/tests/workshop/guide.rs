//! docs/writing-a-driver.md, followed to the letter.

use crate::common::Folder;
use crate::{finisher, messages};

const GUIDE: &str = include_str!("../../../docs/writing-a-driver.md");

fn best_lap(folder: &Folder, driver: &str) -> f64 {
    finisher(folder, &format!("track 1 3 fast -d {driver}"))["best_lap_s"].as_f64().unwrap()
}

#[test]
#[ignore = "needs some seconds to compile the toolbox"]
fn the_guide_leads_from_nothing_to_beating_rookie() {
    let (folder, mut winners, mut laps) = (Folder::new(), Vec::new(), Vec::new());
    folder.write("Cargo.toml", "[workspace]\n");
    for block in GUIDE.split("```").skip(1).step_by(2) {
        if let Some(source) = block.strip_prefix("rust\n") {
            // The Rust template is tested here, so that the toolbox is compiled only once.
            crate::building::laps_like_the_others(&folder, "mine");
            folder.write("mine/src/lib.rs", source);
        }
        for line in block.strip_prefix("sh\n").unwrap_or_default().lines() {
            let command = line.split('#').next().unwrap().strip_prefix("race ").unwrap();
            if command.starts_with("drivers") {
                assert!(!messages(&folder, command).contains("warning"));
                continue;
            }
            winners.push(finisher(&folder, command)["driver"].take());
            laps.push(best_lap(&folder, command.rsplit(' ').next().unwrap()));
        }
    }
    assert_eq!(winners, ["rookie", "mine", "mine"]);
    laps.insert(1, best_lap(&folder, "rookie"));
    assert!(laps.is_sorted_by(|slower, faster| slower > faster), "{laps:?}");
}
