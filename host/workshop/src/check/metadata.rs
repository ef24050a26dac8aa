//! What a driver says about itself, beyond what the loader insists on.

use super::{Finding, Verdict};
use race_api::abi;
use race_plugins::Info;

const KNOWN_FLAGS: u32 = abi::DRIVES_POINT_MASS
    | abi::DRIVES_ENGINE_CAR
    | abi::SHARES_LIBRARY
    | abi::DRIVES_ON_SIGHT
    | abi::WATCHES_FIELD
    | abi::IGNORES_TRAFFIC;

pub fn check(info: &Info) -> Finding {
    let Info { name, author, description, flags, parameters, .. } = info;
    // The loader has replaced what is not UTF-8, and written control codes as escapes.
    let is_garbled =
        |text: &&String| ["\u{fffd}", "\\u{", "\\n", "\\r"].iter().any(|it| text.contains(it));
    if let Some(text) = [name, author, description].into_iter().find(is_garbled) {
        (Verdict::Fail, format!("`{text}` is not one line of plain UTF-8"))
    } else if flags & !KNOWN_FLAGS != 0 {
        (Verdict::Fail, format!("its flags hold {:#x}, which means nothing", flags & !KNOWN_FLAGS))
    } else if name.contains([':', ',', '/']) {
        (Verdict::Warn, format!("-d cannot take the name `{name}`, which has `:`, `,` or `/`"))
    } else if description.is_empty() {
        (Verdict::Warn, format!("`{name}` has no description"))
    } else {
        let plural = if parameters.len() == 1 { "" } else { "s" };
        (Verdict::Pass, format!("`{name}`, with {} parameter{plural}", parameters.len()))
    }
}
