//! The yoke's second layer: avoiding obstacles and slow cars.

use super::{Scene, Yoke, YokeLayer};
use crate::craft::{Block, Blocks};
use crate::line::Line;
use race_api::{Setup, View};

/// How far ahead it looks, s.
const HORIZON_TIME: f64 = 3.5;
/// The least distance that it looks ahead, m.
const MIN_HORIZON: f64 = 40.0;
/// How fast the car is assumed to cross the road, m/s.
const CROSSING_SPEED: f64 = 2.2;
/// How long it takes to start doing that, s.
const CROSSING_DELAY: f64 = 0.5;
/// The speed at which it can steer round anything, m/s.
const SAFE_SPEED: f64 = 6.0;

/// Turns the boxes of obstacles and of slow or stopped cars into intervals across the track, steers
/// for the best gap in each cluster, and slows if it would not get there in time.
pub struct Avoidance {
    blocks: Blocks,
}

impl Avoidance {
    /// For the car and the track that a driver is entered with.
    pub fn of(setup: &Setup) -> Avoidance {
        Avoidance { blocks: Blocks::new(&setup.track(), &setup.car()) }
    }
}

impl YokeLayer for Avoidance {
    fn adjust(&mut self, scene: &Scene, yoke: &mut Yoke) {
        if scene.navigating {
            return;
        }
        let view = scene.view;
        let slow = || scene.traffic.neighbours().iter().filter(|other| other.is_slow(view));
        self.blocks.look(view, (HORIZON_TIME * view.speed).max(MIN_HORIZON), scene.line.routes());
        slow().for_each(|other| self.blocks.add_car(view, other));
        let road = |ahead: f64| {
            let point = scene.line.at_distance(view.distance + ahead);
            [point.offset - point.room[0], point.offset + point.room[1]]
        };
        let aim = yoke.aim();
        // The nearest comes first, and leaves the others what room it can.
        for block in self.blocks.thread(road, |ahead| scene.offset_at(ahead) + aim / 2.0) {
            dodge(scene, block, yoke);
        }
        for other in slow() {
            let shift = scene.offset_at(other.ahead) - view.offset;
            let time = (other.ahead / view.speed.max(1.0) - CROSSING_DELAY).max(0.0);
            let shift = shift + yoke.aim().clamp(-CROSSING_SPEED * time, CROSSING_SPEED * time);
            yoke.limit_acceleration(scene.traffic.following(view, other, scene.braking, || shift));
        }
        self.redraw(view, scene.line);
    }

    /// Draws on the layer `avoiding`, if somebody is watching.
    fn redraw(&self, view: &View, line: &Line) {
        let Some(layer) = view.host().layer("avoiding", 0xff_55_55) else { return };
        for block in self.blocks.blocks() {
            let point = line.at_distance(view.distance + block.along[0].max(0.0));
            let [right, left] = block.across.map(|offset| point.beside(offset - point.offset));
            layer.line(right, left);
        }
    }
}

/// Keeps the aim to what passes a block on the side of its gap.
fn dodge(scene: &Scene, block: &Block, yoke: &mut Yoke) {
    let speed = scene.view.speed.max(1.0);
    let near = block.along[0].max(0.0);
    let ends = [near, block.along[1].min(near + speed)].map(|ahead| scene.offset_at(ahead));
    let passes_left = block.gap[0] + block.gap[1] > block.across[0] + block.across[1];
    let (aims, shortfall) = if passes_left {
        let least = block.gap[0] - ends[0].min(ends[1]);
        ([least + 0.3, f64::MAX], least)
    } else {
        let most = block.gap[1] - ends[0].max(ends[1]);
        ([f64::MIN, most - 0.3], -most)
    };
    yoke.confine(aims);
    if shortfall > 0.7 {
        let in_time = (near / (CROSSING_DELAY + shortfall / CROSSING_SPEED)).max(SAFE_SPEED);
        yoke.limit_acceleration(3.0 * (in_time - speed));
    }
}
