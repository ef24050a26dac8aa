//! The lines of a track, planned once for all the cars that drive them.

use super::corridor::Corridor;
use super::envelope::Envelope;
use super::path::Line;
use race_api::{Situation, Track};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The most gates, over all choices of route, that are worth planning in full.
const FULL_PLANS: usize = 12_000;
/// The share of the grip for the lanes. In traffic a car is seldom just where it should be.
const LANE_GRIP: f64 = 0.99;
/// The number of plans that [`shared`] keeps.
const CACHED_PLANS: usize = 8;
/// The share of grip that tyres lose before the speeds are worked out again.
const WEAR_STEP: f64 = 0.01;

/// A racing line, and the lanes on either side of it for passing.
#[derive(Debug)]
pub struct Way {
    corridor: Corridor,
    envelope: Envelope,
    line: Line,
    /// Whether the line was learnt. Then its speeds are the limit on every lane.
    pub(super) learnt: bool,
    /// All but the racing line.
    lanes: [OnceLock<Line>; Way::LANES - 1],
    /// If it is for worn tyres, the lines and the index of the way whose paths it takes.
    on_new_tyres: Option<(Arc<Lines>, usize)>,
}

impl Way {
    /// The way whose racing line is `line`, which must run through the `corridor`'s gates.
    pub fn new(corridor: Corridor, envelope: Envelope, line: Line) -> Way {
        Way {
            corridor,
            envelope,
            line,
            learnt: false,
            lanes: Default::default(),
            on_new_tyres: None,
        }
    }

    pub(super) fn learnt(corridor: Corridor, envelope: Envelope, line: Line) -> Way {
        Way { learnt: true, ..Way::new(corridor, envelope, line) }
    }

    /// The racing line.
    pub fn line(&self) -> &Line {
        &self.line
    }

    /// Where the car may go.
    pub fn corridor(&self) -> &Corridor {
        &self.corridor
    }

    /// What the car can do.
    pub fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    /// The number of lanes.
    pub const LANES: usize = 8;

    /// Lane 0 is the racing line. The next six keep to the right and to the left in turn: first the
    /// smoothest lines that leave room for a car on the other side, then for two, then the edges of
    /// the road. The last runs down its middle. Each is planned when it is first asked for.
    #[inline]
    pub fn lane(&self, index: usize) -> &Line {
        match index {
            0 => &self.line,
            _ => self.lanes[index - 1].get_or_init(|| self.plan_lane(index)),
        }
    }

    /// The paths of one of some `lines`' ways, at the speeds of tyres that have a `share` of their grip.
    fn worn(lines: &Arc<Lines>, index: usize, share: f64) -> Way {
        let Way { corridor, envelope, line, learnt, .. } = &lines.ways[index];
        let envelope = envelope.with_grip(share);
        let way = Way::new(corridor.clone(), envelope.clone(), line.driven_with(&envelope));
        Way { learnt: *learnt, on_new_tyres: Some((lines.clone(), index)), ..way }
    }

    fn plan_lane(&self, index: usize) -> Line {
        let envelope = self.envelope.with_grip(LANE_GRIP);
        if let Some((new, way)) = &self.on_new_tyres {
            return new.ways[*way].lane(index).driven_with(&envelope);
        }
        let (side, car_room) = (index % 2, self.envelope.size()[1] + 1.1);
        let lane = match [1.0, 2.0, f64::INFINITY].get((index - 1) / 2) {
            Some(cars) => self.corridor.leaving(side, cars * car_room).leaving(1 - side, 0.12),
            None => self.corridor.lane([0.45, 0.55]),
        };
        let caps = self.line.points().iter().filter(|_| self.learnt).map(|point| point.limit);
        let caps: Vec<f64> = caps.collect();
        Line::capped(&lane, &lane.roughly_smoothest(), &envelope, &caps).within(&self.corridor)
    }
}

/// The quickest way round a track, and a way through every route that it leaves out.
#[derive(Debug)]
pub struct Lines {
    /// The quickest comes first.
    ways: Vec<Way>,
    /// For each segment, the quickest way that runs over it.
    way_of: Vec<usize>,
    /// If these are for worn tyres: the share of grip left, and the lines for new ones.
    worn: Option<(f64, Arc<Lines>)>,
}

impl Lines {
    /// Plans for a car whose centre keeps `margin` metres inside the edges of the road.
    ///
    /// # Panics
    /// If the track has no segments, as when visibility is limited.
    pub fn plan(track: &Track, envelope: &Envelope, margin: f64) -> Lines {
        let plan = |routes: &[u32]| {
            let corridor = Corridor::new(track, routes, envelope, margin);
            let line = if corridor.gates.len() * track.routes.len() <= FULL_PLANS {
                corridor.quickest(envelope)
            } else {
                Line::through(&corridor, &corridor.smoothest(), envelope)
            };
            Way::new(corridor, envelope.clone(), line)
        };
        let mut ways = vec![plan(&[])];
        // Routes hardly affect each other, so each is tried once with the best choice so far.
        for route in 1..=track.routes.len() as u32 {
            let mut routes = ways[0].line.routes().to_vec();
            routes.retain(|&other| !exclude_each_other(track, route, other));
            routes.push(route);
            ways.push(plan(&routes));
            ways.sort_by(|a, b| a.line.lap_time().total_cmp(&b.line.lap_time()));
        }
        Lines::of(track, ways)
    }

    /// The lines of some ways, of which there must be one at least. Earlier ones are preferred.
    pub fn of(track: &Track, ways: Vec<Way>) -> Lines {
        let way_of = |segment: usize| {
            let runs_over = |way: &Way| match track.segments[segment].route {
                0 => !way.line.routes().iter().any(|&r| replaced(track, r).contains(&segment)),
                route => way.line.routes().contains(&route),
            };
            ways.iter().position(runs_over).unwrap_or(0)
        };
        Lines { way_of: (0..track.segments.len()).map(way_of).collect(), ways, worn: None }
    }

    /// The same lines at the speeds that the car's tyres now allow, if they have worn or been renewed
    /// since these speeds were worked out.
    #[inline]
    pub fn for_tyres(self: &Arc<Self>, now: &Situation) -> Option<Arc<Lines>> {
        let (planned, new) = self.worn.as_ref().map_or((1.0, self), |(share, new)| (*share, new));
        let share = new.ways[0].envelope.grip_left(now);
        ((share - planned).abs() > WEAR_STEP).then(|| {
            let ways = (0..new.ways.len()).map(|way| Way::worn(new, way, share)).collect();
            Arc::new(Lines { ways, way_of: new.way_of.clone(), worn: Some((share, new.clone())) })
        })
    }

    /// The quickest line.
    pub fn quickest(&self) -> &Line {
        &self.ways[0].line
    }

    /// The ways, quickest first.
    pub fn ways(&self) -> &[Way] {
        &self.ways
    }

    /// The index of the quickest way that runs over a segment.
    pub(crate) fn way_over(&self, segment: u32) -> usize {
        self.way_of[segment as usize]
    }

    /// The index of the way to drive on, for a car that has been on the `present` one: the quickest
    /// that it can still take.
    pub(crate) fn way_for(&self, present: usize, now: &Situation) -> usize {
        let wanted = self.way_over(now.segment);
        // Just after a fork the car is on both roads, and the race still counts it on the main one.
        let outside =
            |way: usize| self.ways[way].line.locate([now.x, now.y], now.distance).outside();
        if wanted <= present || outside(present) > outside(wanted).max(0.0) + 2.0 {
            wanted
        } else {
            present
        }
    }
}

/// The main segments that a route replaces.
fn replaced(track: &Track, route: u32) -> std::ops::Range<usize> {
    let route = &track.routes[route as usize - 1];
    route.fork as usize..if route.rejoin == 0 { track.main_count } else { route.rejoin as usize }
}

fn exclude_each_other(track: &Track, one: u32, other: u32) -> bool {
    let (one, other) = (replaced(track, one), replaced(track, other));
    one.start < other.end && other.start < one.end
}

/// What [`Lines::plan`] gives, but planned only once however many cars and threads ask. The result
/// depends on the arguments alone, so a driver that calls this may still declare
/// [`SHARES_LIBRARY`](race_api::abi::SHARES_LIBRARY).
pub fn shared(track: &Track, envelope: &Envelope, margin: f64) -> Arc<Lines> {
    struct Request {
        track: Track,
        envelope: Envelope,
        margin: f64,
        lines: OnceLock<Arc<Lines>>,
    }
    /// The latest comes last.
    static REQUESTS: Mutex<Vec<Arc<Request>>> = Mutex::new(Vec::new());

    let mut requests = REQUESTS.lock().unwrap_or_else(PoisonError::into_inner);
    let same =
        |r: &Arc<Request>| r.margin == margin && r.envelope == *envelope && r.track == *track;
    let request = match requests.iter().position(same) {
        Some(index) => requests.remove(index),
        None => {
            let (track, envelope) = (track.clone(), envelope.clone());
            Arc::new(Request { track, envelope, margin, lines: OnceLock::new() })
        }
    };
    if requests.len() == CACHED_PLANS {
        requests.remove(0);
    }
    requests.push(request.clone());
    drop(requests);
    request.lines.get_or_init(|| Arc::new(Lines::plan(track, envelope, margin))).clone()
}
