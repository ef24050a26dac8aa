//! `race compare`.

use crate::*;

#[test]
fn compare_finds_half_a_per_cent_either_way_alone_and_a_gap_in_traffic() {
    let folder = Folder::with_pacer();
    let compare =
        |drivers: &str| folder.json(&format!("compare {drivers} -t oval,paddock --laps 1 --trust"));
    let finding = compare("pacer:speed=12 pacer:speed=12.06 --independent");
    let gain = finding["difference"]["percent"].as_f64().unwrap();
    assert!(finding["verdict"] == "better" && (-0.6..-0.4).contains(&gain), "{finding}");
    assert_eq!(compare("pacer:speed=12.06 pacer:speed=12")["verdict"], "worse");
    let traffic = "--traffic pacer:speed=13";
    let in_lanes = format!("pacer:speed=12:lane=-5 pacer:speed=15:lane=5 {traffic}");
    assert_eq!(compare(&in_lanes)["verdict"], "better");
    let same = compare(&format!("pacer pacer {traffic}"));
    assert_eq!((&same["verdict"], &same["races"]), (&"cannot_tell".into(), &32.into()));
}

#[test]
fn compare_keeps_its_error_rate_for_a_driver_against_itself() {
    let folder = Folder::new();
    let claims = |seed: &u32| {
        let options = format!(
            "-t paddock --laps 1 --independent --rounds 16 --error-rate 0.2 --seed {seed} -j 1"
        );
        folder.json(&format!("compare follower follower {options}"))["verdict"] != "cannot_tell"
    };
    assert!((0..60).filter(claims).count() <= 12);
}

#[test]
fn compare_tells_how_often_and_why_each_driver_failed() {
    let folder = Folder::with_pacer();
    folder.troubled("plain", "PLAIN").troubled("falls", "SEGFAULTS");
    let command = "compare plain.so falls.so -t paddock --laps 1";
    let finding = folder.json(command);
    let [a, b] = [0, 1].map(|side| &finding["reliability"][side]);
    assert!(finding["verdict"] == "worse" && finding["pace"].is_null(), "{finding}");
    assert_eq!([&a["failed"], &b["failed"], &b["races"], &b["causes"][0]["count"]], [0, 8, 8, 8]);
    let said = folder.output(command);
    for words in
        ["B did not finish 8 of 8 races", "8 × crashed", "tick 100", "Worse: B finished no race"]
    {
        assert!(said.contains(words), "{said}");
    }
    let said = folder.output("compare pacer pacer -t paddock --laps 1 --traffic falls.so");
    assert!(
        said.contains(&common::native("falls.so did not finish 16 of 16 races"))
            && said.contains("tick 100"),
        "{said}"
    );
    let said = folder.output("compare falls.so pacer:crash_tick=5 -t paddock --laps 1");
    assert!(said.contains("neither finished a race, after 16 races"), "{said}");
}

#[test]
fn a_slightly_faster_driver_that_rarely_fails_is_not_called_better() {
    let folder = Folder::new();
    folder.troubled("plain", "PLAIN").troubled("flaky", "FLAKY");
    let finding = |seed| {
        folder.json(&format!(
            "compare plain.so flaky.so -t oval --laps 1 --rounds 64 --seed {seed} --trust"
        ))
    };
    let findings: Vec<_> = (0..5).map(finding).collect();
    for finding in &findings {
        assert_eq!(finding["verdict"], "cannot_tell");
        assert!((-0.1..-0.04).contains(&finding["pace"]["percent"].as_f64().unwrap()), "{finding}");
        assert!(finding["reliability"][1]["failure_rate"]["high"].as_f64().unwrap() > 2.0);
    }
    assert!(findings.iter().any(|finding| finding["reliability"][1]["failed"] != 0));
}

#[test]
fn cannot_tell_says_how_many_more_rounds_would_settle_it() {
    let folder = Folder::with_pacer();
    let command = "compare pacer:speed=12 pacer:speed=12.12 -t oval --laps 1 --trust --rounds";
    let more = folder.json(&format!("{command} 8"))["more_rounds"].as_u64().unwrap();
    let verdict = |rounds: u64| folder.json(&format!("{command} {rounds}"))["verdict"].clone();
    assert_eq!([verdict(8 + more - 3), verdict(8 + more + 3)], ["cannot_tell", "better"]);
    assert!(
        folder.output("compare pacer pacer -t oval --laps 1").contains("no number of rounds would")
    );
}

#[test]
fn a_difference_beyond_a_retirements_keeps_its_size() {
    let finding =
        Folder::with_pacer().json("compare pacer:speed=12 pacer:speed=6 -t oval --laps 1");
    let [low, percent, high] =
        ["low", "percent", "high"].map(|key| finding["difference"][key].as_f64().unwrap());
    // Half the speed is 100 ln 2 on the logarithmic scale, less a little for the start.
    assert!(0.0 < low && (65.0..69.4).contains(&percent) && percent <= high + 1e-9, "{finding}");
}
