//! What is wrong with a track that can nevertheless be loaded.

use super::Loaded;
use super::ground::{Ground, Patch};
use super::pits::{Obstruction, obstruction};
use super::source::{last_piece, part_of};
use race_api::math::{sin, sin_cos};
use race_api::units::FOOT;
use race_api::{Obstacle, Segment};
use race_sim::track::Part;
use serde::Serialize;
use std::f64::consts::FRAC_PI_6;

/// The size of RARS's car, m, which is larger than any real one.
pub(super) const CAR_WIDTH: f64 = 10.0 * FOOT;
const CAR_LENGTH: f64 = 20.0 * FOOT;
/// The most by which the ends may miss each other: in place, m; in heading, rad; and in height, m.
const MAX_GAP: f64 = 1.0;
const MAX_KINK: f64 = 0.01;
const MAX_HEIGHT_STEP: f64 = 0.5;
/// The most patches or obstacles that are compared with one, which bounds the time of a check.
const MAX_NEIGHBOURS: usize = 64;
/// Roads that meet at a smaller angle than this overlap rather than cross, rad.
const CROSSING_ANGLE: f64 = 0.3;
/// The most problems of one kind that are listed.
const MAX_OF_A_KIND: usize = 100;

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The file is no track at all.
    Invalid,
    /// The end does not meet the start.
    Gap,
    /// Two parts of the road share ground without crossing cleanly.
    Overlap,
    /// The pits cannot work.
    Pits,
    /// A bend is too tight for the car.
    TightBend,
    /// The road, or what obstacles leave of it, is narrower than the car.
    Narrow,
}

/// A fault of a track.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    /// Its kind.
    pub kind: Kind,
    /// Its line in the file, from 1, where that is known.
    pub line: Option<usize>,
    /// What is wrong, and the remedy.
    pub message: String,
}

/// What [`check`] finds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// The faults, by kind.
    pub problems: Vec<Problem>,
    /// How often the road crosses itself on the level, which is no fault.
    pub crossings: usize,
}

/// Looks for gaps, overlaps, impossible pits, and places that the car does not fit.
pub fn check(loaded: &Loaded) -> Findings {
    let ground = Ground::new(&loaded.track);
    let mut checker = Checker { loaded, findings: Findings::default() };
    checker.closure();
    checker.overlaps(&ground);
    checker.pits(&ground);
    checker.bends();
    checker.widths();
    checker.findings
}

struct Checker<'a> {
    loaded: &'a Loaded,
    findings: Findings,
}

impl Checker<'_> {
    fn report(&mut self, kind: Kind, part: Part, message: String) {
        let problems = &mut self.findings.problems;
        if problems.iter().filter(|problem| problem.kind == kind).count() < MAX_OF_A_KIND {
            problems.push(Problem { kind, line: self.loaded.source.line(part), message });
        }
    }

    /// Such as "430 m into the lap (line 17)".
    fn place(&self, index: usize, distance: f64) -> String {
        let Loaded { track, source, .. } = self.loaded;
        let line = source.line(part_of(track, index)).map(|line| format!(" (line {line})"));
        format!(
            "{:.0} m into the lap{}",
            track.ahead(0.0, distance).abs(),
            line.unwrap_or_default()
        )
    }

    fn report_segment(&mut self, kind: Kind, index: usize, distance: f64, fault: String) {
        let track = &self.loaded.track;
        let message = format!("{:.0} m into the lap, {fault}", track.ahead(0.0, distance).abs());
        self.report(kind, part_of(track, index), message);
    }

    fn closure(&mut self) {
        let track = &self.loaded.track;
        let (gap, kink) = track.closure_gap();
        if gap > MAX_GAP || kink.abs() > MAX_KINK {
            self.report(Kind::Gap, last_piece(track), describe_gap(gap, kink));
        }
        let step = track.segments[track.main_count - 1].height[1] - track.segments[0].height[0];
        if step.abs() > MAX_HEIGHT_STEP {
            let message = format!("the end of the track misses its start by {step:.1} m in height");
            self.report(Kind::Gap, last_piece(track), message);
        }
    }

    fn overlaps(&mut self, ground: &Ground) {
        // Each contact between two parts of the road is found once, from the earlier part.
        let contact = |patch: &Patch| {
            let later = |it: &&Patch| (it.segment, it.distance) > (patch.segment, patch.distance);
            let others = ground.under(*patch).filter(|it| !ground.belong_together(patch, it));
            let nearest =
                others.take(MAX_NEIGHBOURS).filter(later).map(|it| (patch.gap_to(it), *patch, *it));
            nearest.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let contacts: Vec<_> = ground.patches.iter().map(contact).collect();
        for run in contacts.split(Option::is_none) {
            let closest = run.iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((gap, here, there)) = closest else { continue };
            let slant = sin(here.pose.heading - there.pose.heading).abs();
            if *gap <= ground.step && slant >= sin(CROSSING_ANGLE) {
                self.findings.crossings += 1;
            } else {
                let other = self.place(there.segment, there.distance);
                let fault = format!("the road overlaps itself with the part {other}");
                self.report_segment(Kind::Overlap, here.segment, here.distance, fault);
            }
        }
    }

    fn pits(&mut self, ground: &Ground) {
        let Loaded { track, source, .. } = self.loaded;
        if let Some(fault) = source.pits_fault {
            return self.report(Kind::Pits, Part::Pits, fault.into());
        }
        let Some(pits) = track.pits else { return };
        let boxes = track.ahead(pits.lane_start, pits.lane_end);
        if boxes < CAR_LENGTH {
            let message = format!("the pit boxes are {boxes:.1} m long in all: shorter than a car");
            self.report(Kind::Pits, Part::Pits, message);
        }
        let steps = (track.ahead(pits.lane_start, pits.exit) / ground.step) as usize;
        let mut places = (0..=steps).map(|step| pits.lane_start + step as f64 * ground.step);
        let (fault, index) = match places.find_map(|distance| obstruction(ground, &pits, distance))
        {
            Some(Obstruction::Road(index)) => ("runs over the road that starts", index),
            Some(Obstruction::Bend(index)) => ("has no room inside the bend", index),
            None => return,
        };
        let place = self.place(index, track.segments[index].distance);
        let message = format!("the pit lane {fault} {place}; move it or change its side");
        self.report(Kind::Pits, Part::Pits, message);
    }

    /// A bend of only a few degrees is never too tight, whatever its radius.
    fn bends(&mut self) {
        let tight = |it: &Segment| it.curvature.abs() * CAR_LENGTH > 1.0;
        for (index, run) in runs(&self.loaded.track.segments, tight) {
            if run.iter().map(|it| it.length * it.curvature.abs()).sum::<f64>() > FRAC_PI_6 {
                let radius = run.iter().map(|it| 1.0 / it.curvature.abs()).fold(f64::MAX, f64::min);
                let fault = format!(
                    "a bend of radius {radius:.1} m is too tight for a car {CAR_LENGTH:.1} m long"
                );
                self.report_segment(Kind::TightBend, index, run[0].distance, fault);
            }
        }
    }

    fn widths(&mut self) {
        let track = &self.loaded.track;
        let narrow =
            |it: &Segment| (0..2).any(|end| it.left.width[end] + it.right.width[end] < CAR_WIDTH);
        for (index, run) in runs(&track.segments, narrow) {
            let fault = format!("the road is narrower than a car, which is {CAR_WIDTH:.1} m wide");
            self.report_segment(Kind::Narrow, index, run[0].distance, fault);
        }
        for (index, obstacle) in track.obstacles.iter().enumerate() {
            let room = room_beside(track, obstacle);
            if room < CAR_WIDTH {
                let message = format!(
                    "the obstacle leaves {room:.1} m of road for a car {CAR_WIDTH:.1} m wide"
                );
                self.report(Kind::Narrow, Part::Obstacle(index), message);
            }
        }
    }
}

/// A message for ends that miss each other by `gap`, m, and `kink`, rad.
pub(super) fn describe_gap(gap: f64, kink: f64) -> String {
    format!(
        "there is a gap: the end of the track misses its start by {gap:.1} m and {:.1} degrees",
        kink.abs().to_degrees()
    )
}

/// The unbroken runs of segments that pass a test, each with the index of its first.
fn runs(segments: &[Segment], test: impl Fn(&Segment) -> bool) -> Vec<(usize, &[Segment])> {
    let mut index = 0;
    let numbered = segments.chunk_by(|a, b| test(a) == test(b)).map(|run| {
        index += run.len();
        (index - run.len(), run)
    });
    numbered.filter(|(_, run)| test(&run[0])).collect()
}

/// The widest strip of road that is free of an obstacle and of those level with it, m.
fn room_beside(track: &race_api::Track, obstacle: &Obstacle) -> f64 {
    let segment = &track.segments[obstacle.segment as usize];
    let along = segment.project([obstacle.x, obstacle.y], segment.length / 2.0)[0];
    let road = segment.pose_at(along, 0.0);
    let level = |other: &&Obstacle| {
        other.route == obstacle.route && (other.distance - obstacle.distance).abs() < CAR_LENGTH
    };
    let across = |other: &Obstacle| {
        let (sin, cos) = sin_cos(other.heading - road.heading);
        let half = (other.length * sin.abs() + other.width * cos.abs()) / 2.0;
        [other.offset - half, other.offset + half]
    };
    let left = segment.value_at(segment.left.width, along);
    let mut blocked: Vec<_> =
        track.obstacles.iter().filter(level).take(MAX_NEIGHBOURS).map(across).collect();
    blocked.push([left, left]);
    blocked.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut free_from, mut widest) = (-segment.value_at(segment.right.width, along), 0.0_f64);
    for [from, to] in blocked {
        widest = widest.max(from.min(left) - free_from);
        free_from = free_from.max(to);
    }
    widest
}
