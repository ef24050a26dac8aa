//! What a navigator has to keep clear of.

use super::course::Bearing;
use super::forecast::Forecast;
use super::lines::Way;
use super::solid::Solid;
use super::trail::Trail;
use race_api::abi::RIVAL_RUNNING;
use race_api::math::{hypot, round};
use race_api::{Obstacle, Rival, Situation, View};

/// The most rivals that a decision considers.
const MOST_RIVALS: usize = 7;
/// The largest field in which every rival's last lap is remembered.
const MOST_TRAILS: usize = 32;
/// How far behind a rival may be to be considered, m.
const BEHIND: f64 = 25.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings {
    /// The index of the driver's own car.
    pub car: usize,
    /// One for each car, unless the field is too large.
    trails: Vec<Trail>,
    pub rivals: Vec<Forecast>,
    pub solids: Vec<Solid>,
    /// Whether the car is in a slipstream, or about to be.
    pub in_slipstream: bool,
}

impl Surroundings {
    pub fn new(car: usize) -> Surroundings {
        Surroundings { car, ..Surroundings::default() }
    }

    /// Looks `horizon` metres ahead, and just behind.
    pub fn watch(&mut self, view: &View, way: &Way, horizon: f64) {
        let (lap, [length, width]) = (way.corridor().lap, way.envelope().size());
        self.follow_field(view, lap);
        let in_reach = |it: &&Obstacle| {
            let radius = (it.length + it.width) / 2.0 + length;
            apart(view, [it.x, it.y], it.distance, lap, horizon + radius, radius).is_some()
        };
        self.solids.clear();
        self.solids.extend(way.corridor().obstacles.iter().filter(in_reach).map(Solid::of));

        let direction = [view.vx, view.vy].map(|part| part / view.speed.max(0.1));
        let own = Bearing { position: [view.x, view.y], direction, ..Bearing::default() };
        self.rivals.clear();
        self.in_slipstream = false;
        for (car, rival) in self.nearest(view, lap, horizon) {
            let [ahead, left] = own.relative([rival.x, rival.y]);
            self.in_slipstream |= ahead > 0.0 && ahead < view.speed && left.abs() < 2.0 * width;
            // A car right behind must itself keep clear.
            if ahead > -0.8 * length || left.abs() > width {
                // Its own last lap is the best guide, but cars that went before often drive alike.
                let mut trails = self.trails.get(car).into_iter().chain(self.trails.iter().rev());
                let remembered = trails.find_map(|trail| trail.forecast(rival, lap));
                self.rivals.push(remembered.unwrap_or_else(|| Forecast::new(way, rival)));
            }
        }
    }

    fn follow_field(&mut self, view: &View, lap: f64) {
        let cars = view.field().count();
        self.trails.resize_with(if cars <= MOST_TRAILS { cars } else { 0 }, Trail::default);
        for (car, (trail, rival)) in self.trails.iter_mut().zip(view.field()).enumerate() {
            if car != self.car {
                trail.note(rival, view.time, lap);
            }
        }
    }

    /// The rivals that will soonest be near, with their indices.
    fn nearest<'a>(
        &self,
        view: &View<'a>,
        lap: f64,
        horizon: f64,
    ) -> impl Iterator<Item = (usize, &'a Rival)> + use<'a> {
        let mut near = [(f64::INFINITY, None); MOST_RIVALS];
        for (car, rival) in view.field().enumerate() {
            let in_pits = rival.in_pit_lane != 0 && rival.rejoining == 0;
            if car == self.car || rival.state != RIVAL_RUNNING || in_pits {
                continue;
            }
            if let Some(apart) =
                apart(view, [rival.x, rival.y], rival.distance, lap, horizon, BEHIND)
            {
                let soon = apart - 2.0 * (view.speed - hypot(rival.vx, rival.vy)).max(0.0);
                if soon < near[MOST_RIVALS - 1].0 {
                    near[MOST_RIVALS - 1] = (soon, Some((car, rival)));
                    near.sort_by(|a, b| a.0.total_cmp(&b.0));
                }
            }
        }
        near.into_iter().filter_map(|(_, rival)| rival)
    }
}

/// How far away something is, m, if that is within a reach ahead or behind on the same stretch of road.
fn apart(
    now: &Situation,
    [x, y]: [f64; 2],
    distance: f64,
    lap: f64,
    ahead: f64,
    behind: f64,
) -> Option<f64> {
    let lead = distance - now.distance - round((distance - now.distance) / lap) * lap;
    let (apart, reach) = (hypot(x - now.x, y - now.y), if lead < 0.0 { behind } else { ahead });
    // Lap distance runs fast on the inside of a turn.
    (apart < reach && lead.abs() < 3.0 * reach).then_some(apart)
}
