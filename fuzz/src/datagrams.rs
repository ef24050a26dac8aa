//! The reader of what SCR clients send.

use crate::Reader;
use race_plugins::scr_datagram::{Action, is_greeting, read_angles};

pub const SCR: Reader =
    Reader { name: "scr", samples: || SAMPLES.map(Vec::from).into(), feed: |bytes, _| feed(bytes) };

const SAMPLES: [&str; 3] = [
    "SCR(init -45 -19 -12 -7 -4 -2.5 -1.7 -1 -.5 0 .5 1 1.7 2.5 4 7 12 19 45)",
    "(accel 1.000)(brake 0.000)(clutch 0.000)(gear 1.000)(steer 0.000)(focus -90 -45 0 45 90)(meta 0.000)",
    "(accel 0.5) (brake 1e-05) (gear -1) (steer -0.25) (focus 360) (meta 1)\0",
];

/// Any bytes give controls within their ranges, finite angles, and complaints that are short and
/// fit to show. A datagram counts as accepted if there is no complaint.
fn feed(bytes: &[u8]) -> bool {
    let ((action, of_action), (angles, of_angles)) = (Action::read(bytes), read_angles(bytes));
    let pedals = [action.accel, action.brake, action.clutch, action.steer.abs()];
    assert!(pedals.iter().all(|share| (0.0..=1.0).contains(share)), "{action:?}");
    assert!(angles.iter().all(|angle| angle.is_finite()), "{angles:?}");
    let complaints = [&of_action, &of_angles].into_iter().flatten().map(ToString::to_string);
    for text in complaints {
        assert!(text.chars().count() < 200 && !text.contains(char::is_control), "{text:?}");
    }
    if is_greeting(bytes) { of_angles.is_none() } else { of_action.is_none() }
}
