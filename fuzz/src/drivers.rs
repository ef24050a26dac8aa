//! The readers of what drives a car: dragster inputs, learnt lines, policies, workers' replies and the
//! sources of RARS's robots.

use crate::{Reader, Scratch, accepted, sample};
use race_api::tyre::Surface;
use race_dragster::{InputList, plot};
use race_formats::{text, track};
use race_kit::line::{Envelope, Habit, LineFile};
use race_kit::policy::{Policy, Workspace};
#[cfg(target_os = "linux")]
use race_plugins::fuzzing;
use race_sim::{CarSpec, Track};
use race_workshop::Scan;
use std::sync::LazyLock;

pub const DRAGSTER: Reader = Reader {
    name: "dragster",
    samples: || vec![sample("host/tests/frozen/v1/dragster.txt")],
    feed: feed_dragster,
};

pub const LINE: Reader = Reader {
    name: "line",
    samples: || vec![sample("host/tests/frozen/v1/learnt.line")],
    feed: feed_line,
};

/// A policy that loads survives being written, and its network runs.
pub const POLICY: Reader = Reader {
    name: "policy",
    samples: || vec![sample("host/tests/frozen/v2/sensing.policy")],
    feed: |bytes, _| {
        let shown = |cause: &String| assert!(!cause.contains(char::is_control), "{cause:?}");
        let Ok(policy) = Policy::from_bytes(bytes).inspect_err(shown) else { return false };
        assert_eq!(Policy::from_bytes(&policy.to_bytes()).as_ref(), Ok(&policy));
        let (network, workspace) = (policy.network(), &mut Workspace::default());
        assert_eq!(network.run(&vec![1.0; network.inputs()], workspace).len(), network.outputs());
        true
    },
};

#[cfg(target_os = "linux")]
pub const WORKER: Reader = Reader {
    name: "worker",
    samples: fuzzing::sample_replies,
    feed: |bytes, _| {
        let safe = |text: &String| assert!(!text.contains(char::is_control), "{text:?}");
        fuzzing::texts_of_reply(bytes).inspect(|texts| texts.iter().for_each(safe)).is_some()
    },
};

/// The scan reaches the end of any source, once all that it may have left open is closed.
pub const RARS_SOURCE: Reader = Reader {
    name: "rars-source",
    samples: || vec![ROBOT.into()],
    feed: |bytes, _| {
        let scan = Scan::of(&(text::decode(bytes) + "\n\n*/ \" > \nlast"));
        assert!(scan.words.contains("last"));
        scan.includes().any(|name| name == "car.h")
    },
};

const ROBOT: &str = r#"#include "car.h" /* "no.dat" */
#include <math.h>
char quote = '"'; FILE *file = fopen("robots\\é.dat", "r"); // isn't
"#;

/// A list that loads survives being written, and cannot beat the proven limit.
fn feed_dragster(bytes: &[u8], scratch: &Scratch) -> bool {
    let path = scratch.file("run.txt", bytes);
    let Some(list) = accepted(InputList::read(&path)) else { return false };
    assert_eq!(InputList::parse(&path, &list.to_string()).as_ref(), Ok(&list));
    plot("", &list.play, list.offset);
    let time = list.play.result(list.offset).time().map(|time| time.to_string().parse::<f64>());
    assert!(time.is_none_or(|time| time.is_ok_and(|seconds| seconds >= 5.57)));
    true
}

/// A file that fits its track gives lines that can be driven.
fn feed_line(bytes: &[u8], _: &Scratch) -> bool {
    static TRACK: LazyLock<Track> = LazyLock::new(|| {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../host/tests/frozen/v1/sprint.trk");
        track::load(path).expect("the frozen track loads").track
    });
    let file = String::from_utf8_lossy(bytes).parse::<LineFile>().ok();
    let Some(file) = file.filter(|file| file.check(&TRACK, &file.car).is_ok()) else {
        return false;
    };
    let envelope = Envelope::new(&CarSpec::PointMass.constants(Surface::Hard), Surface::Hard);
    for line in &file.lines {
        let way = Habit::of_trace(&TRACK, &line.trace, &envelope).way(1.0);
        assert!(way.line().lap_time().is_finite());
    }
    true
}
