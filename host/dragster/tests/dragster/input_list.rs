use crate::{OPTIMA, play};
use race_dragster::InputList;
use std::path::Path;

fn parse(text: &str) -> Result<InputList, String> {
    InputList::parse(Path::new("run.txt"), text).map_err(|error| error.to_string())
}

fn best() -> InputList {
    InputList { offset: 7, play: OPTIMA[7].play.clone() }
}

#[test]
fn a_written_list_reads_back() {
    assert_eq!(parse(&best().to_string()), Ok(best()));
}

#[test]
fn spaces_line_ends_and_comments_do_not_count() {
    let list = parse("# a = 9\n Countdown=2 3 # go\n\n2 2\t0\n\u{a0}13#4\n");
    assert_eq!(list, Ok(InputList { offset: 0, play: play("23", "22013") }));
}

#[test]
fn a_fault_gets_its_place_and_cause() {
    let long = format!("countdown = {}", "0".repeat(80));
    for (text, message) in [
        ("22\n\u{a0}2 42", "run.txt:2: column 4: `4` is no input"),
        ("22=2", "run.txt:1: column 3: `=`"),
        ("countdown = 22x", "run.txt:1: column 15: `x`"),
        ("ofset = 1", "did you mean `offset`?"),
        ("offset = 8", "from 0 to 7"),
        ("offset = 1\noffset = 2", "run.txt:2: `offset` is given twice"),
        ("format = 2", "format 2 is unknown"),
        (&long, "79 steps, not 80"),
        ("# nothing", "holds no inputs"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
