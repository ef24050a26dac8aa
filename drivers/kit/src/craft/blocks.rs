//! Obstacles and slow cars as intervals across the road, and the gaps between them.

use super::Neighbour;
use race_api::{Car, Obstacle, Situation, Track};
use std::ops::Range;

/// The angle that a car's body may make with the road as it passes something, rad.
const YAW: f64 = 0.3;
/// A gap that is this wide, m, is as good as any wider one.
const WIDE_ENOUGH: f64 = 2.0;
/// Obstacles that start and end in the same steps of this length along the road, m, count as one if
/// no car fits between them. So the work in a tick is bounded however many there are.
const MERGING_STEP: f64 = 6.0;

/// A part of the road that a car's centre must keep out of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Block {
    /// Where it starts and ends, m ahead of the car.
    pub along: [f64; 2],
    /// Its right end and its left, m from the centre line, positive to the left.
    pub across: [f64; 2],
    /// The gap that was chosen beside it, measured like `across`.
    pub gap: [f64; 2],
}

/// The blocks ahead of a car.
#[derive(Clone, Debug)]
pub struct Blocks {
    blocks: Vec<Block>,
    /// The track's obstacles, each with its segment and route. Their `along` is lap distance, and
    /// they are in the order of its start, which is from 0 up to `lap`.
    fixed: Vec<(Block, [u32; 2])>,
    /// The length of the longest, m.
    longest: f64,
    /// Room for the intervals of a cluster.
    cluster: Vec<[f64; 2]>,
    /// The main segments that each alternative route replaces.
    replaced: Vec<Range<u32>>,
    lap: f64,
    size: [f64; 2],
}

impl Blocks {
    /// For a car on a track.
    pub fn new(track: &Track, car: &Car) -> Blocks {
        let fixed = merged(track, car.width);
        let end = |rejoin: u32| if rejoin == 0 { track.main_count as u32 } else { rejoin };
        Blocks {
            blocks: Vec::new(),
            longest: fixed.iter().map(|(it, _)| it.along[1] - it.along[0]).fold(0.0, f64::max),
            fixed,
            cluster: Vec::new(),
            replaced: track.routes.iter().map(|route| route.fork..end(route.rejoin)).collect(),
            lap: track.length,
            size: [car.length, car.width],
        }
    }

    /// Starts again with the track's obstacles within `reach` metres, for a car that takes these
    /// alternative `routes`.
    pub fn look(&mut self, now: &Situation, reach: f64, routes: &[u32]) {
        self.blocks.clear();
        let behind = (self.longest + self.size[0] + 1.0).min(self.lap / 2.0);
        let start = (now.distance - behind).rem_euclid(self.lap);
        let first = self.fixed.partition_point(|(block, _)| block.along[0] < start);
        for index in (first..self.fixed.len()).chain(0..first) {
            let (block, [segment, route]) = self.fixed[index];
            let near = (block.along[0] - start).rem_euclid(self.lap) - behind;
            if near >= reach.min(self.lap / 2.0) {
                break;
            }
            let bypassed =
                |&taken: &u32| taken > 0 && self.replaced[taken as usize - 1].contains(&segment);
            let met =
                if route == 0 { !routes.iter().any(bypassed) } else { routes.contains(&route) };
            if met {
                self.add([near, near + block.along[1] - block.along[0]], block.across);
            }
        }
    }

    /// Adds a box, given as for a [`Block`], and widens it by the size of the car.
    pub fn add(&mut self, [near, far]: [f64; 2], [right, left]: [f64; 2]) {
        let [length, width] = self.size;
        let [reach, clearance] = [length / 2.0 + 1.0, (width + YAW * length) / 2.0 + 0.3];
        if far + reach > 0.0 {
            let (along, across) =
                ([near - reach, far + reach], [right - clearance, left + clearance]);
            self.blocks.push(Block { along, across, gap: [0.0; 2] });
        }
    }

    /// Adds a slow car, from where it is to where it will be passed.
    pub fn add_car(&mut self, now: &Situation, other: &Neighbour) {
        let [length, width] = self.size;
        let time = (other.ahead.max(0.0) / other.closing.max(1.0)).min(4.0);
        let along = [other.ahead - length / 2.0, other.ahead + length / 2.0 + other.speed * time];
        let offset = now.offset + other.left;
        let later = offset + (other.drift + now.lateral_speed) * time.min(1.0);
        // It may be standing across the road.
        let half = (width + length) / 4.0;
        self.add(along, [offset.min(later) - half, offset.max(later) + half]);
    }

    /// Chooses each block's gap. Blocks that overlap along the road count as one cluster. At a
    /// distance ahead, `road` gives the offsets that the car's centre may take, and `wished` the one
    /// that it would like.
    pub fn thread(
        &mut self,
        road: impl Fn(f64) -> [f64; 2],
        wished: impl Fn(f64) -> f64,
    ) -> &[Block] {
        self.blocks.sort_by(|a, b| a.along[0].total_cmp(&b.along[0]));
        // The blocks before `first` all end before the present one starts.
        let mut first = 0;
        for index in 0..self.blocks.len() {
            let own = self.blocks[index];
            let level = |other: &&Block| other.along[1] > own.along[0];
            while first < index && !level(&&self.blocks[first]) {
                first += 1;
            }
            let place = (own.along[0].max(0.0) + own.along[1]) / 2.0;
            let before = self.blocks[first..index].iter().rfind(level);
            let wished = before.map_or_else(|| wished(place), |it| (it.gap[0] + it.gap[1]) / 2.0);
            let started = self.blocks[first..].iter().take_while(|it| it.along[0] < own.along[1]);
            self.cluster.clear();
            self.cluster.extend(started.filter(level).map(|block| block.across));
            self.blocks[index].gap = best_gap(road(place), &mut self.cluster, wished);
        }
        &self.blocks
    }

    /// The blocks, nearest first after [`Blocks::thread`].
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }
}

/// The gap among some intervals on a road that is wide enough and nearest to a wished offset. If
/// they block the whole road, it is the place where they overlap least.
fn best_gap(road: [f64; 2], blocked: &mut [[f64; 2]], wished: f64) -> [f64; 2] {
    blocked.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    // A gap starts at the right edge or where the intervals so far end, and runs to the next one.
    let mut start = road[0];
    let gaps = blocked.iter().copied().chain([[road[1], f64::MAX]]).filter_map(|[right, left]| {
        let gap = [start, right.min(road[1])];
        (left > start).then(|| start = left).map(|()| gap)
    });
    let cost = |[right, left]: &[f64; 2]| {
        let (width, detour) = (left - right, (right - wished).max(wished - left).max(0.0));
        detour - width.min(WIDE_ENOUGH) - 100.0 * width.min(0.0)
    };
    let [right, left] = gaps.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(road);
    let middle = (right + left) / 2.0;
    [right.min(middle), left.max(middle)]
}

/// The footprints of a track's obstacles in order, with their segments and routes. Neighbours that
/// leave no gap of a `width`, m, become one.
fn merged(track: &Track, width: f64) -> Vec<(Block, [u32; 2])> {
    let mut blocks: Vec<_> =
        track.obstacles.iter().map(|it| (footprint(track, it), [it.segment, it.route])).collect();
    let step = |(block, road): &(Block, [u32; 2])| {
        (*road, block.along.map(|it| (it / MERGING_STEP) as i64))
    };
    blocks.sort_by(|a, b| step(a).cmp(&step(b)).then(a.0.across[0].total_cmp(&b.0.across[0])));
    blocks.dedup_by(|next, kept| {
        let joins = step(next) == step(kept) && next.0.across[0] < kept.0.across[1] + width;
        if joins {
            let hull = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
            kept.0.along = hull(kept.0.along, next.0.along);
            kept.0.across = hull(kept.0.across, next.0.across);
        }
        joins
    });
    blocks.sort_by(|a, b| a.0.along[0].total_cmp(&b.0.along[0]));
    blocks
}

/// The lap distances and the offsets that an obstacle covers. The first distance is within the lap.
fn footprint(track: &Track, obstacle: &Obstacle) -> Block {
    let segment = &track.segments[obstacle.segment as usize];
    let centre = segment.project([obstacle.x, obstacle.y], segment.length / 2.0)[0];
    let corners = obstacle.corners().map(|corner| segment.project(corner, centre));
    let [along, across] = [0, 1].map(|axis| {
        let values = corners.map(|corner| corner[axis]).into_iter();
        [values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max)]
    });
    let start = (obstacle.distance + along[0] - centre).rem_euclid(track.length);
    Block { along: [start, start + along[1] - along[0]], across, gap: [0.0; 2] }
}

#[cfg(test)]
mod tests {
    use super::best_gap;

    #[test]
    fn overlapping_intervals_merge_and_the_nearest_open_gap_wins() {
        let mut blocked = [[-2.0, 1.0], [0.5, 4.0], [-9.0, -5.0]];
        assert_eq!(best_gap([-10.0, 10.0], &mut blocked, 0.7), [-5.0, -2.0]);
        assert_eq!(best_gap([-10.0, 10.0], &mut blocked, 2.0), [4.0, 10.0]);
    }

    #[test]
    fn a_blocked_road_is_tried_where_the_overlap_is_least() {
        let mut blocked = [[-6.0, 1.0], [0.0, 8.0]];
        assert_eq!(best_gap([-4.0, 4.0], &mut blocked, 3.0), [0.5, 0.5]);
    }
}
