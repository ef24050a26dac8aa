//! Dividing a lap into corners, and timing the cars of a replay through them.

use race_formats::FileError;
use race_replay::Player;
use race_sim::Track;
use std::path::Path;

/// The road bends where it curves more than this share of the lap's mean.
const BEND_SHARE: f64 = 0.4;
/// Two bends the same way are one corner if less than this share of the lap lies between them.
const JOINED_WITHIN: f64 = 0.015;
/// The least that a corner turns, rad.
const MIN_TURN: f64 = 0.25;
/// A map has room for this many, so only those that turn the most are kept.
const MAX_CORNERS: usize = 24;
/// A corner's part of the lap starts this far before it, m, or half way along a shorter straight.
const BRAKING_ZONE: f64 = 120.0;

/// A corner with its braking zone and the straight after it. Together they cover the lap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    /// The lap distance at which that part starts, and its length, m.
    pub from: f64,
    pub length: f64,
    /// The lap distance of the middle of the corner itself, m.
    pub middle: f64,
    /// rad, positive to the left.
    pub turn: f64,
}

#[derive(Clone, Copy)]
struct Bend {
    start: f64,
    end: f64,
    turn: f64,
}

/// The corners in the order in which they come after the finish line. There is at least one.
pub(super) fn corners(track: &Track) -> Vec<Corner> {
    let (mut bends, lap) = (bends(track), track.length);
    bends.retain(|bend| bend.turn.abs() >= MIN_TURN);
    bends.sort_by(|a, b| b.turn.abs().total_cmp(&a.turn.abs()));
    bends.truncate(MAX_CORNERS);
    let middle = |bend: &Bend| ((bend.start + bend.end) / 2.0).rem_euclid(lap);
    bends.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
    if bends.len() < 2 {
        let (middle, turn) = bends.first().map_or((0.0, 0.0), |bend| (middle(bend), bend.turn));
        return vec![Corner { from: 0.0, length: lap, middle, turn }];
    }
    let from = |index: usize| {
        let (before, bend) =
            (bends[(index + bends.len() - 1) % bends.len()], bends[index % bends.len()]);
        // Where two bends touch, rounding must not put a whole lap between them.
        let straight = track.ahead(before.end, bend.start + 1e-3);
        (bend.start - (straight / 2.0).min(BRAKING_ZONE)).rem_euclid(lap)
    };
    let corner = |(index, bend): (usize, &Bend)| {
        let length = track.ahead(from(index), from(index + 1));
        Corner { from: from(index), length, middle: middle(bend), turn: bend.turn }
    };
    bends.iter().enumerate().map(corner).collect()
}

fn bends(track: &Track) -> Vec<Bend> {
    let turning: f64 = track.main().iter().map(|it| it.curvature.abs() * it.length).sum();
    let least = BEND_SHARE * turning / track.length;
    let goes_on = |before: &Bend, bend: &Bend| {
        before.turn * bend.turn > 0.0 && bend.start - before.end < JOINED_WITHIN * track.length
    };
    let mut bends: Vec<Bend> = Vec::new();
    for segment in track.main().iter().filter(|it| it.curvature.abs() > least) {
        let (start, turn) = (segment.distance, segment.curvature * segment.length);
        let bend = Bend { start, end: start + segment.length, turn };
        match bends.last_mut().filter(|before| goes_on(before, &bend)) {
            Some(before) => (before.end, before.turn) = (bend.end, before.turn + turn),
            None => bends.push(bend),
        }
    }
    if let [first, .., last] = &mut bends[..] {
        let start = last.start - track.length;
        if goes_on(&Bend { start, end: last.end - track.length, turn: last.turn }, first) {
            (first.start, first.turn) = (start, first.turn + last.turn);
            bends.pop();
        }
    }
    bends
}

/// A car's best lap of a race.
#[derive(Clone, Debug)]
pub(super) struct BestLap {
    pub driver: String,
    pub time_s: f64,
    /// The time that it took for each corner, s.
    pub corners: Vec<f64>,
}

/// Plays a replay, and gives the best lap of each car that completed one.
pub(super) fn best_laps(replay: &Path, corners: &[Corner]) -> Result<Vec<BestLap>, FileError> {
    let mut player = Player::open(replay)?;
    let (cars, lap) = (player.race().spec().entrants.len(), player.race().spec().track.length);
    // The finish line, and then the start of each corner, each with the corner that follows it.
    let mut marks: Vec<(f64, usize)> = corners.iter().map(|it| it.from).zip(0..).collect();
    marks.sort_by(|a, b| a.0.total_cmp(&b.0));
    marks.insert(0, (0.0, marks[marks.len() - 1].1));
    let distance = |mark: usize| (mark / marks.len()) as f64 * lap + marks[mark % marks.len()].0;

    // For each car, when it passed each mark of each lap, and where it was a tick ago.
    let mut passed = vec![Vec::<f64>::new(); cars];
    let mut before: Vec<f64> = (0..cars).map(|car| player.race().state(car).progress).collect();
    let mut is_running = true;
    while is_running {
        is_running = player.advance()?;
        let race = player.race();
        for (car, (times, before)) in passed.iter_mut().zip(&mut before).enumerate() {
            let now = race.state(car).progress;
            while distance(times.len()) <= now {
                let ticks_ago =
                    ((now - distance(times.len())) / (now - *before).max(1e-9)).min(1.0);
                times.push(race.time() - ticks_ago * race.tick_length());
            }
            *before = now;
        }
    }
    let best_lap = |(car, times): (usize, &Vec<f64>)| {
        let laps = player.race().lap_times(car).iter().enumerate();
        let (best, &time_s) = laps.min_by(|a, b| a.1.total_cmp(b.1))?;
        let times = times.get(best * marks.len()..=(best + 1) * marks.len())?;
        let mut sums = vec![0.0; corners.len()];
        times.windows(2).zip(&marks).for_each(|(pair, mark)| sums[mark.1] += pair[1] - pair[0]);
        let driver = player.race().spec().entrants[car].name.clone();
        Some(BestLap { driver, time_s, corners: sums })
    };
    Ok(passed.iter().enumerate().filter_map(best_lap).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use race_formats::track;

    #[test]
    fn corners_cover_the_lap_once_and_an_oval_has_two() {
        let generated = track::load_list("road:1-20", Path::new(""), &Default::default()).unwrap();
        let stock = ["oval", "paddock", "harbour", "speed"].map(|name| track::load(name).unwrap());
        assert_eq!(corners(&stock[0].track).len(), 2);
        for track in stock.iter().chain(&generated).map(|loaded| &loaded.track) {
            let corners = corners(track);
            let length: f64 = corners.iter().map(|corner| corner.length).sum();
            assert!((length - track.length).abs() < 1e-6, "{}", track.name);
            assert!(corners.iter().all(|it| track.ahead(it.from, it.middle) < it.length));
        }
    }
}
