//! Reading what clients send: groups `(name value …)`. Like TORCS, it makes an action of any bytes.

use crate::error::line;

/// The number of range finders.
pub const RAYS: usize = 19;
/// The most characters of a datagram that a message quotes.
const QUOTED: usize = 60;

/// What a client asks of its car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    /// From 0 to 1.
    pub accel: f64,
    /// From 0 to 1.
    pub brake: f64,
    /// From 0 to 1, which is fully pressed.
    pub clutch: f64,
    /// From -1 to 1, which is full left.
    pub steer: f64,
    /// Any number: a gear that the car lacks is ignored later.
    pub gear: i32,
    /// Degrees, negative to the left. Beyond ±90 it asks for nothing.
    pub focus: i32,
    /// Whether it asks for a restart.
    pub restart: bool,
}

/// What is wrong with a datagram that was used all the same. The texts are safe for a terminal.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    /// It has no field of an action.
    #[error(
        "sent `{0}`, which has no field of an action, such as (accel 1); it counts as no pedals"
    )]
    NoAction(String),
    /// A field's value is no number, or more than one.
    #[error("sent `{0}`, which is no plain number; it counts as far as its digits go, or as 0")]
    NoNumber(String),
    /// An `init` has some angles, but too few.
    #[error(
        "gave {0} angles in its `init` and not {RAYS}, so its range finders are at -90, -80 … 90"
    )]
    FewAngles(usize),
}

impl Action {
    /// An action with every field absent.
    pub const ABSENT: Action = Action {
        accel: 0.0,
        brake: 0.0,
        clutch: 0.0,
        steer: 0.0,
        gear: 1,
        focus: 0,
        restart: false,
    };

    /// The action in a datagram, and the first thing that is wrong with it.
    pub fn read(datagram: &[u8]) -> (Action, Option<Flaw>) {
        const NAMES: [&str; 7] = ["accel", "brake", "clutch", "steer", "gear", "focus", "meta"];
        let (text, mut values, mut flaw) = (text_of(datagram), [None; NAMES.len()], None);
        for (name, mut words) in groups(&text) {
            let field = NAMES.iter().position(|known| *known == name);
            let Some(field) = field.filter(|&field| values[field].is_none()) else { continue };
            let word = *values[field].insert(words.next().unwrap_or_default());
            if flaw.is_none() && !word.parse().is_ok_and(f64::is_finite) {
                flaw = Some(Flaw::NoNumber(line(&format!("({name} {word})"), QUOTED)));
            }
        }
        if values.iter().all(Option::is_none) {
            flaw = Some(Flaw::NoAction(quote(datagram)));
        }
        let [accel, brake, clutch, steer, gear, focus, meta] = values;
        let share = |word: Option<&str>, least| word.map_or(0.0, decimal).clamp(least, 1.0);
        let action = Action {
            accel: share(accel, 0.0),
            brake: share(brake, 0.0),
            clutch: share(clutch, 0.0),
            steer: share(steer, -1.0),
            gear: gear.map_or(Action::ABSENT.gear, whole),
            focus: focus.map_or(0, whole),
            restart: meta.map_or(0, whole) == 1,
        };
        (action, flaw)
    }
}

/// Whether a client identifies itself with this datagram.
pub fn is_greeting(datagram: &[u8]) -> bool {
    datagram.starts_with(b"SCR")
}

/// The angles of the range finders in a greeting: degrees, negative to the left.
pub fn read_angles(datagram: &[u8]) -> ([f64; RAYS], Option<Flaw>) {
    let text = text_of(datagram);
    let words = groups(&text).find(|(name, _)| *name == "init").map(|(_, words)| words);
    let given: Vec<f64> = words.into_iter().flatten().take(RAYS).map(decimal).collect();
    match <[f64; RAYS]>::try_from(given.as_slice()) {
        Ok(angles) => (angles, None),
        Err(_) => {
            let flaw = (!given.is_empty()).then_some(Flaw::FewAngles(given.len()));
            (std::array::from_fn(|ray| 10.0 * ray as f64 - 90.0), flaw)
        }
    }
}

/// The start of a datagram, safe for a terminal.
fn quote(datagram: &[u8]) -> String {
    line(&text_of(datagram), QUOTED)
}

/// A datagram up to its first NUL.
fn text_of(datagram: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(datagram.split(|&byte| byte == 0).next().unwrap_or_default())
}

/// The name and the values of each group that is closed.
fn groups(text: &str) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
    text.split('(').skip(1).filter_map(|group| {
        let mut words = group.split_once(')')?.0.split_ascii_whitespace();
        Some((words.next()?, words))
    })
}

/// The length of the sign and the digits that a word starts with.
fn signed_digits(word: &str) -> usize {
    let sign = usize::from(word.starts_with(['+', '-']));
    sign + word[sign..].bytes().take_while(u8::is_ascii_digit).count()
}

/// The whole number that a word starts with, or 0.
fn whole(word: &str) -> i32 {
    word[..signed_digits(word)].parse::<f64>().unwrap_or(0.0) as i32
}

/// The number that a word starts with, or 0. It is finite.
fn decimal(word: &str) -> f64 {
    let mut end = signed_digits(word);
    if let Some(fraction) = word[end..].strip_prefix('.') {
        end += 1 + fraction.bytes().take_while(u8::is_ascii_digit).count();
    }
    if let Some(exponent) = word[end..].strip_prefix(['e', 'E']) {
        end += 1 + signed_digits(exponent);
    }
    word[..end].parse::<f32>().unwrap_or(0.0).clamp(f32::MIN, f32::MAX).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Action, Option<Flaw>) {
        Action::read(text.as_bytes())
    }

    #[test]
    fn the_actions_of_the_public_clients_are_read_without_complaint() {
        let snakeoil = "(accel 0.250)(brake 0.000)(clutch 0.000)(gear 2.000)(steer -0.500)\
                        (focus -90 -45 0 45 90)(meta 1.000)";
        let java =
            "(accel 0.25) (brake 0.0) (clutch 0.0) (gear 2) (steer -5.0E-1) (meta 1) (focus -90)";
        let cpp =
            "(accel 0.25)(brake 0)(gear 2)(steer -0.5)(clutch 0)(focus -90)(meta 1)\0(brake 1)";
        let asked = Action { accel: 0.25, steer: -0.5, gear: 2, focus: -90, ..Action::ABSENT };
        for text in [snakeoil, java, cpp] {
            assert_eq!(read(text), (Action { restart: true, ..asked }, None), "{text}");
        }
    }

    #[test]
    fn numbers_are_read_as_far_as_they_go_and_limited() {
        let accel = |word: &str| read(&format!("(accel {word})")).0.accel;
        let words = ["7", "-1", "nan", "inf", ".5", "0.5x", "0,5", "1e999", "+25e-2", "é"];
        assert_eq!(words.map(accel), [1.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.0, 1.0, 0.25, 0.0]);
        let gear = |word: &str| read(&format!("(gear {word})")).0.gear;
        assert_eq!(["2.9", "1e1", "x", "-1", "99999999999"].map(gear), [2, 1, 0, -1, i32::MAX]);
        assert_eq!(read("(steer 0,5)").1, Some(Flaw::NoNumber("(steer 0,5)".into())));
        assert_eq!(read("(gear 2"), (Action::ABSENT, Some(Flaw::NoAction("(gear 2".into()))));
    }

    #[test]
    fn angles_are_the_usual_ones_unless_there_are_nineteen() {
        let snakeoil = b"SCR(init -45 -19 -12 -7 -4 -2.5 -1.7 -1 -.5 0 .5 1 1.7 2.5 4 7 12 19 45)";
        assert_eq!(read_angles(snakeoil).0[7..12], [-1.0, -0.5, 0.0, 0.5, 1.0]);
        let (usual, flaw) = read_angles(b"SCR");
        assert_eq!((usual[0], usual[10], flaw), (-90.0, 10.0, None));
        assert_eq!(read_angles(b"SCR(init 1 2)"), (usual, Some(Flaw::FewAngles(2))));
    }
}
