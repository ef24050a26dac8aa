//! The lines of a file that the parts of a track came from.

use crate::FileError;
use race_sim::Track;
use race_sim::track::{Layout, Part};
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A track's file, and the line of each of its parts.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The file; for a stock track, only its name.
    pub path: PathBuf,
    pub(super) start: Option<usize>,
    pub(super) finish: Option<usize>,
    pub(super) pits: Option<usize>,
    /// Why the pits that the file gives were replaced.
    pub(super) pits_fault: Option<&'static str>,
    /// For the main route and then each other, the line of each piece.
    pub(super) pieces: Vec<Vec<usize>>,
    pub(super) routes: Vec<usize>,
    pub(super) obstacles: Vec<usize>,
}

impl Source {
    pub(super) fn new(path: &Path) -> Source {
        Source { path: path.into(), ..Source::default() }
    }

    /// The line of a part, from 1, if it has one.
    pub fn line(&self, part: Part) -> Option<usize> {
        match part {
            Part::Whole => None,
            Part::Start => self.start,
            Part::Finish => self.finish,
            Part::Pits => self.pits,
            Part::Piece { route, index } => self.pieces.get(route)?.get(index).copied(),
            Part::Route(index) => self.routes.get(index).copied(),
            Part::Obstacle(index) => self.obstacles.get(index).copied(),
        }
    }

    /// Checks a layout, and reports an error on the line of the part at fault.
    pub(super) fn build(&self, layout: Layout) -> Result<Track, FileError> {
        Track::new(layout).map_err(|error| self.error_at(error.part, error.cause))
    }

    /// A message about a part, at its line.
    pub fn error_at(&self, part: Part, cause: impl Display) -> FileError {
        FileError { line: self.line(part), ..FileError::new(&self.path, cause) }
    }
}

/// The piece that should lead back to the start.
pub(super) fn last_piece(track: &Track) -> Part {
    Part::Piece { route: 0, index: track.main_count - 1 }
}

/// The piece that the segment of this index was made from.
pub(super) fn part_of(track: &Track, index: usize) -> Part {
    let route = track.segments[index].route as usize;
    let first = route.checked_sub(1).map_or(0, |route| track.routes[route].first as usize);
    Part::Piece { route, index: index - first }
}
