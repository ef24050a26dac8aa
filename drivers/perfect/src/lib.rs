//! A dragster driver that cannot be beaten: it searches the whole game before the start.

use race_api::{
    DragsterControls, DragsterDriver, DragsterSituation, Host, Info, Refusal, Setup, abi,
};
use race_kit::dragster::{Optimum, solve};
use std::sync::OnceLock;

/// One search serves every run, since it covers all offsets. It never changes, so cars can share the
/// library.
static OPTIMA: OnceLock<Vec<Optimum>> = OnceLock::new();

struct Perfect {
    optima: &'static [Optimum],
}

impl DragsterDriver for Perfect {
    const INFO: Info = Info::new("perfect", "Dragster: searches the whole game for the best play")
        .colour(0x4e_c9_b0)
        .flags(abi::SHARES_LIBRARY);

    fn new(_: &Setup) -> Result<Self, Refusal> {
        Ok(Perfect { optima: OPTIMA.get_or_init(solve) })
    }

    fn step(&mut self, situation: &DragsterSituation, _: Host) -> DragsterControls {
        self.optima[situation.offset as usize].play.buttons(situation.step).into()
    }
}

race_api::export_dragster!(Perfect);
