//! TORCS's tracks, versions 3 and 4, and Speed Dreams' version 5.

mod grid;
mod pits;
mod plan;
mod relief;
mod roadside;
mod surfaces;
mod version;

use super::params::{Place, Result, Section};
use super::xml::{self, Warnings};
use crate::FileError;
use pits::SegmentPlace;
use plan::Plan;
use race_sim::track::{
    Layout, MAX_CUTS, MAX_SEGMENTS, Part, Piece, PieceGround, StartingGrid, TorcsTrack, Track,
};
use relief::Relief;
use roadside::Roadside;
use std::ffi::OsStr;
use std::path::Path;
use surfaces::Surfaces;
use version::{Hand, Version};

/// Reads a TORCS track, and no other file. Gives a layout that [`Track::new`] accepts, and warnings.
pub fn read_track(path: &Path) -> Result<(Layout, Vec<FileError>)> {
    let mut warnings = Warnings::default();
    let root = xml::read(path, &mut warnings)?;
    let main = root.child("Main Track").ok_or_else(|| {
        root.place.error("this is no TORCS track: it has no section `Main Track`")
    })?;
    let version = Version::of(&root, &mut warnings)?;
    let grid = warnings.or(grid::read(&root), StartingGrid::default());
    let mut surfaces = Surfaces::new(&root, version, &mut warnings);
    let road = Road::lay(main, version, &mut surfaces)?;
    let torcs = TorcsTrack { grid, surfaces: surfaces.used, pieces: road.grounds };

    let text = |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
    let mut layout = Layout {
        file_name: text(path.file_name()),
        pits: pits::read(main, version, &road.segment_places, &mut warnings)?,
        torcs: Some(torcs),
        ..Layout::new(&text(path.file_stem()), road.pieces)
    };
    if let Err(fault) = Track::new(layout.clone()) {
        let place = match fault.part {
            Part::Piece { index, .. } => road.places[index],
            Part::Pits => main.value(&version.pit("entry")).map_or(&main.place, |at| &at.place),
            _ => &main.place,
        };
        if fault.part != Part::Pits {
            return Err(place.error(fault));
        }
        // TORCS accepts pits whose points are out of order, so the track must still load.
        warnings.add(place.error(format_args!("the pits are left out: {fault}")));
        layout.pits = None;
    }
    Ok((layout, warnings.0))
}

/// The segments of a track, laid end to end.
#[derive(Default)]
struct Road<'a> {
    pieces: Vec<Piece>,
    /// One for each piece.
    grounds: Vec<PieceGround>,
    /// How many of TORCS's pieces have been joined to others.
    joined: usize,
    /// Where the segment of each piece was written.
    places: Vec<&'a Place>,
    segment_places: Vec<SegmentPlace<'a>>,
}

impl<'a> Road<'a> {
    fn lay(main: &'a Section, version: Version, surfaces: &mut Surfaces) -> Result<Road<'a>> {
        let width = main.positive("width", Some(15.0))?;
        let step = main.number_or("profil steps length", 0.0)?;
        let mut surface = surfaces.by_default("asphalt")?;
        surfaces.update(&mut surface, main.value("surface"))?;
        let mut relief = Relief::level(width);
        let mut left = Roadside::new(main, version, Hand::Left, surfaces)?;
        let mut right = Roadside::new(main, version, Hand::Right, surfaces)?;

        let mut road = Road::default();
        for segment in segments(main, version)? {
            let Some(mut plan) = Plan::read(segment, step)? else {
                let cause = format!("`{}` has no `type`, and is left out", segment.name);
                surfaces.warnings.add(segment.place.error(cause));
                continue;
            };
            relief.advance(segment, plan.nominal_length)?;
            let count = plan.curvatures.len();
            if relief.is_even(count) {
                plan.join();
            }
            // The limit is far beyond any real track. Past it, only the bumps are placed otherwise.
            let cuts =
                (count / plan.curvatures.len()).min(MAX_CUTS - MAX_SEGMENTS - road.joined + 1);
            road.joined += cuts - 1;
            surfaces.update(&mut surface, segment.value("surface"))?;
            left.advance(segment, surfaces)?;
            right.advance(segment, surfaces)?;
            let roadside = [left.widths_at(0.0), right.widths_at(0.0)];
            road.extend(segment, &plan, roadside, |curvature, span| {
                let [start, end] = span.map(|t| relief.at(t));
                let piece = Piece {
                    length: plan.piece_length,
                    curvature,
                    left: left.side(width / 2.0, span),
                    right: right.side(width / 2.0, span),
                    friction: surface.friction,
                    rolling_resistance: surface.rolling_resistance,
                    height: [start.0, end.0],
                    banking: [start.1, end.1],
                };
                let ground = PieceGround {
                    cuts: cuts as u32,
                    bows: if cuts > 1 { relief.bows() } else { Default::default() },
                    surface: surfaces.index_of(surface),
                    left: left.ground(span, surfaces),
                    right: right.ground(span, surfaces),
                };
                (piece, ground)
            })?;
        }
        Ok(road)
    }

    /// Adds a segment. `piece` is given a curvature and the shares of the segment that it spans.
    fn extend(
        &mut self,
        segment: &'a Section,
        plan: &Plan,
        roadside: [[f64; 2]; 2],
        mut piece: impl FnMut(f64, [f64; 2]) -> (Piece, PieceGround),
    ) -> Result<()> {
        let count = plan.curvatures.len();
        if self.pieces.len() + count > MAX_SEGMENTS {
            return Err(plan::too_many_pieces(segment));
        }
        for (index, &curvature) in plan.curvatures.iter().enumerate() {
            let (piece, ground) =
                piece(curvature, [index, index + 1].map(|i| i as f64 / count as f64));
            self.pieces.push(piece);
            self.grounds.push(ground);
            self.places.push(&segment.place);
        }
        let start = self.segment_places.last().map_or(0.0, |previous| previous.distance[1]);
        let distance = [start, start + plan.piece_length * count as f64];
        self.segment_places.push(SegmentPlace { name: &segment.name, distance, roadside });
        Ok(())
    }
}

fn segments(main: &Section, version: Version) -> Result<&[Section]> {
    let name = version.segments();
    main.child(name).map(Section::children).ok_or_else(|| {
        main.place.error(format_args!(
            "`Main Track` has no section `{name}`; check it against the `version` in `Header`"
        ))
    })
}
