//! Against data worked out independently of these rules.

use crate::{OPTIMA, play};
use race_dragster::{Buttons, Outcome, Play, State};
use std::collections::BTreeMap;
use std::path::Path;

type Row = BTreeMap<String, String>;

fn table(name: &str, rows: usize) -> Vec<Row> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/reference/dragster").join(name);
    let table: Vec<Row> =
        csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!(table.len(), rows);
    table
}

fn number(row: &Row, column: &str) -> u32 {
    row[column].parse().unwrap()
}

fn state(row: &Row, columns: [&str; 4]) -> State {
    let [clutch, gear, engine_speed, speed] = columns.map(|column| number(row, column) as u8);
    State { clutch: clutch == 1, gear, engine_speed, speed }
}

fn recorded_play(run: &Row) -> Play {
    let mut play = play(&"2".repeat(number(run, "start_r") as usize / 3), &run["inputs"]);
    play.countdown.last_mut().unwrap().clutch = run["start_c"] == "1";
    play
}

#[test]
fn the_solver_finds_the_known_optimum() {
    for row in table("optimum.csv", 8) {
        let optimum = &OPTIMA[number(&row, "offset") as usize];
        assert_eq!(optimum.time.to_string(), row["time"]);
        assert_eq!(optimum.time.steps, number(&row, "steps"));
        assert_eq!(optimum.distance(), number(&row, "distance"));
        for (steps, &reach) in optimum.reach.iter().enumerate().skip(165) {
            assert_eq!(reach, number(&row, &format!("best_z_{steps}")));
        }
    }
}

#[test]
fn recorded_runs_end_as_recorded() {
    for row in table("runs.csv", 16) {
        let run = recorded_play(&row).result(number(&row, "offset") as u8);
        let outcome = if row["outcome"] == "blown" { Outcome::Blown } else { Outcome::Finished };
        let expected = (Some(outcome), number(&row, "steps") as i32, number(&row, "distance"));
        assert_eq!((run.outcome, run.step, run.distance), expected, "{}", row["name"]);
        assert_eq!(run.time().map(|time| time.to_string()).unwrap_or_default(), row["time"]);
    }
}

#[test]
fn a_traced_run_matches_at_every_step() {
    let play = recorded_play(&table("runs.csv", 16)[7]);
    let trace = table("trace_offset7.csv", 168);
    let expected = trace.iter().map(|row| (state(row, ["c", "y", "r", "v"]), number(row, "z")));
    let raced = play.steps(7).filter(|run| run.step >= 0).map(|run| (run.state, run.distance));
    assert_eq!(Vec::from_iter(raced), Vec::from_iter(expected));
}

#[test]
fn sampled_transitions_match() {
    for row in table("transitions.csv", 3000) {
        let buttons = Buttons { throttle: row["throttle"] == "1", clutch: row["clutch"] == "1" };
        let next = state(&row, ["c", "y", "r", "v"]).next(number(&row, "phase") as u8, buttons);
        let expected = (row["blown"] == "0").then(|| state(&row, ["c2", "y2", "r2", "v2"]));
        assert_eq!(next, expected, "{row:?}");
    }
}
