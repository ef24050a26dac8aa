//! Our own format: TOML, in metres and degrees.

mod read;
mod road;
mod schema;
mod shape;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// The version of the format.
const FORMAT: u32 = 1;

/// Whether a track may have this name. Drivers may use it as the name of a file that they store.
fn is_plain_name(name: &str) -> bool {
    let odd = |letter: char| letter.is_control() || matches!(letter, '/' | '\\');
    (1..=100).contains(&name.chars().count()) && !name.contains(odd)
}
