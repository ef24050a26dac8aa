//! Season files.

use crate::{Reader, sample};
use race_season::championship::Championship;

/// A contest's rounds are all read and checked at once, but nothing that they name is loaded. So the
/// first line makes every input a contest.
pub const CONTEST: Reader = Reader {
    name: "contest",
    samples: || vec![sample("host/tests/frozen/v2/contest.toml")],
    feed: |bytes, scratch| {
        let path = scratch.file("contest.toml", &[b"feedback = true\n", bytes].concat());
        match Championship::open(&path, Default::default(), &mut |_| ()) {
            Ok(Championship::Contest(contest)) => {
                let finds_itself = |(index, name)| contest.find_round(name).ok() == Some(index);
                assert!(contest.round_names().enumerate().all(finds_itself));
                true
            }
            Ok(Championship::Season(_)) => panic!("`feedback` did not make it a contest"),
            Err(error) => {
                assert!(!error.to_string().contains(char::is_control), "{error:?}");
                false
            }
        }
    },
};
