//! The extension "race.dragster/1", for the straight-line game.

use std::ffi::c_void;

/// The dragster before a step. All quantities are in the game's own whole units.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DragsterSituation {
    /// The size of this struct, bytes.
    pub size: u32,
    /// The step about to be taken: -78 to 0 in the countdown, and from 1 in the race.
    pub step: i32,
    /// The phase of step 1, from 0 to 7.
    pub offset: u32,
    /// The phase of this step, from 0 to 7.
    pub phase: u32,
    /// 1 if the clutch was held in the last step, else 0.
    pub clutch: u32,
    /// From 0 (neutral) to 4.
    pub gear: u32,
    /// From 0 to 31; at 32 the engine blows.
    pub engine_speed: u32,
    /// Distance per step, from 0 to 253.
    pub speed: u32,
    /// Distance covered; the line is at 24832.
    pub distance: u32,
}

/// The two buttons, each held when it is not zero.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DragsterControls {
    /// The size of this struct, bytes, set by the host.
    pub size: u32,
    /// Raises the engine speed.
    pub throttle: u32,
    /// Releasing it shifts up; before step 1 that is a false start.
    pub clutch: u32,
}

/// The table that `get_extension` returns for "race.dragster/1". Each run has its own `create` and
/// `destroy`.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct Dragster {
    /// The size of this struct, bytes.
    pub size: u32,
    /// Leave zero.
    pub reserved: u32,
    /// Called once for each step, under the rules of a circuit driver's `drive`.
    pub step: Option<
        unsafe extern "C" fn(
            state: *mut c_void,
            situation: *const DragsterSituation,
            controls: *mut DragsterControls,
        ) -> i32,
    >,
}

impl Dragster {
    /// The name of the extension.
    pub const ID: &std::ffi::CStr = c"race.dragster/1";
}
