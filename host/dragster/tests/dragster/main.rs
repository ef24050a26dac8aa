//! The dragster's rules, optimum and text form.

mod input_list;
mod reference;
mod rules;

use race_dragster::{Buttons, Optimum, Play, solve};
use std::sync::LazyLock;

static OPTIMA: LazyLock<Vec<Optimum>> = LazyLock::new(solve);

fn play(countdown: &str, inputs: &str) -> Play {
    let buttons = |digits: &str| digits.chars().map(|d| Buttons::from_digit(d).unwrap()).collect();
    Play { countdown: buttons(countdown), inputs: buttons(inputs) }
}
