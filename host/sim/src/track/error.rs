//! Why a layout is not a valid track.

/// A fault in a layout, with its place, so that a reader can name the line that it came from.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct TrackError {
    /// The part at fault.
    pub part: Part,
    /// What is wrong, and the remedy.
    pub cause: String,
}

/// A part of a layout. Indices count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The layout as a whole.
    Whole,
    /// The starting pose.
    Start,
    /// The finish line and the grid.
    Finish,
    /// A piece.
    Piece {
        /// 0 for the main route, else one more than the index of its route.
        route: usize,
        /// Its index within that route.
        index: usize,
    },
    /// The pits.
    Pits,
    /// An alternative route.
    Route(usize),
    /// An obstacle.
    Obstacle(usize),
}

impl Part {
    /// An error in this part, unless `rule` holds.
    pub(super) fn require(
        self,
        rule: bool,
        cause: impl FnOnce() -> String,
    ) -> Result<(), TrackError> {
        if rule { Ok(()) } else { Err(TrackError { part: self, cause: cause() }) }
    }
}
