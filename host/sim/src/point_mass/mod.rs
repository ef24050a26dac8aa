//! RARS's car: a point mass on one tyre, whose tread the driver points and spins.

mod grass;
mod power;

use crate::Physics;
use crate::block::Block;
use crate::lanes::{LANES, Width};
use race_api::abi::MODEL_POINT_MASS;
use race_api::math::{Mask, Real, sin_cos};
use race_api::tyre::{BREAKAWAY_SLIP, SLIP_SCALE, Surface};
use race_api::units::{FOOT, POUND_FORCE, POUND_OF_FUEL, RARS_GRAVITY as GRAVITY, SLUG};

/// The length of a tick, s.
pub const TICK: f64 = 0.0549;
/// The speed at the start, and the highest at which reverse engages, m/s.
pub(crate) const CRAWL: f64 = 20.0 * FOOT;
/// The most damage that a car of either model can carry and still race.
pub(crate) const MAX_DAMAGE: f64 = 30_000.0;

/// Damage beyond this adds no drag: a head-on crash does millions, and the integrator would blow up.
pub(crate) const WRECKED: f64 = 2.0 * MAX_DAMAGE;

const MASS: f64 = 75.0 * SLUG;
const POWER: f64 = 100_000.0 * FOOT * POUND_FORCE;
const DRAG: f64 = 0.0065 * POUND_FORCE / (FOOT * FOOT);
/// The share of the drag that each damage point adds.
const DAMAGE_DRAG: f64 = 2.0 / MAX_DAMAGE;
const FUEL_PER_JOULE: f64 = 0.45e-6 * POUND_OF_FUEL / (FOOT * POUND_FORCE);
const MAX_ALPHA: f64 = 1.0;
const MAX_ALPHA_RATE: f64 = 3.2;
/// The highest tread speed, m/s. No driver needs nearly as much, and nothing overflows at it.
const MAX_TREAD_SPEED: f64 = 1e5;
/// Below this slip the tyre gives no force, m/s.
const NO_SLIP: f64 = 1e-4 * FOOT;

pub(crate) fn constants(surface: Surface) -> race_api::Car {
    race_api::Car {
        model: MODEL_POINT_MASS,
        length: 20.0 * FOOT,
        width: 10.0 * FOOT,
        mass: MASS,
        tank: 150.0 * POUND_OF_FUEL,
        fuel_per_joule: FUEL_PER_JOULE,
        power: POWER,
        drag: DRAG,
        gravity: GRAVITY,
        grip: surface.peak(),
        max_damage: MAX_DAMAGE,
        max_alpha: MAX_ALPHA,
        max_alpha_rate: MAX_ALPHA_RATE,
        damage_drag: DAMAGE_DRAG,
        slip_scale: SLIP_SCALE,
        breakaway_slip: BREAKAWAY_SLIP,
        breakaway_loss: surface.breakaway_loss(),
        ..crate::traffic::wake_constants()
    }
}

/// Limits the `alpha` that drivers have asked for. The result is true for the cars that are damaged
/// beyond racing or out of fuel, or were given controls that are not finite.
#[inline(always)]
pub(crate) fn accept<W: Width>(w: W, block: &mut Block) -> <W::Real as Real>::Mask {
    let (wanted, last, step) = (w.get(&block.alpha), w.get(&block.steered), MAX_ALPHA_RATE * TICK);
    let gradual = wanted.at_least(last - step).at_most(last + step);
    let alpha = gradual.at_least(last.like(-MAX_ALPHA)).at_most(last.like(MAX_ALPHA));
    w.set(&mut block.alpha, alpha);
    w.set(&mut block.steered, alpha);
    let finite = (wanted + w.get(&block.vc)).abs().below(last.like(f64::MAX));
    !(finite & w.get(&block.fuel).above(last.like(0.0)))
        | w.get(&block.damage).above(last.like(MAX_DAMAGE))
}

/// RARS's generator of the random variation in grip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise(u32);

impl Noise {
    pub fn new(seed: u64) -> Noise {
        let mut noise = Noise((seed ^ (seed >> 32).wrapping_mul(0x9e37_79b9)) as u32);
        // RARS spends one draw before the race.
        noise.slip_scale();
        noise
    }

    /// The next draw of the friction law's slip scale, m/s.
    #[inline(always)]
    pub fn slip_scale(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(22_695_477).wrapping_add(1);
        (1.5 + f64::from((self.0 >> 16) & 0x7fff) / 32_767.0) * FOOT
    }
}

/// The rules that the motion depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    pub physics: Physics,
    pub surface: Surface,
    pub noise: bool,
    /// Whether driving off the road damages a car.
    pub damaging: bool,
}

/// The tread on the ground.
#[derive(Clone, Copy)]
struct Patch<R> {
    /// How fast it slips, m/s.
    slip: R,
    /// The friction coefficient divided by the slip. Multiplied by the slip in one direction, it
    /// gives the friction in that direction.
    traction: R,
    /// The derivative of the friction coefficient by slip.
    slope: R,
}

impl<R: Real> Patch<R> {
    #[inline(always)]
    fn new(surface: Surface, slip_squared: R, sharpness: R) -> Patch<R> {
        let slip = slip_squared.sqrt();
        let (friction, slope) = surface.friction_and_slope(slip, sharpness);
        let traction = R::select(slip.below(slip.like(NO_SLIP)), slip.like(0.0), friction / slip);
        Patch { slip, traction, slope }
    }
}

/// Moves cars by one tick under their `alpha` and `vc`. `draw` gives a lane's next noise.
#[inline(always)]
pub(crate) fn advance<W: Width>(
    w: W,
    block: &mut Block,
    ground: Ground,
    mut draw: impl FnMut(usize) -> f64,
) {
    let speed = w.get(&block.speed);
    let zero = speed.like(0.0);
    let slowest = Real::select(speed.above(speed.like(CRAWL)), zero, speed.like(-MAX_TREAD_SPEED));
    let mut vc = w.get(&block.vc).at_least(slowest).at_most(speed.like(MAX_TREAD_SPEED));
    let (sin, cos) = sin_cos(w.get(&block.alpha));
    let fuel = w.get(&block.fuel);
    let mass = fuel + MASS;
    let full_grip = w.get(&block.grip) * GRAVITY;

    // The ground's speed under the tread: the way that it rolls, and across it.
    let (rolling, across) = (speed * cos, speed * sin);
    let tread = power::Tread { surface: ground.surface, rolling, across_squared: across * across };
    let share_of_engine = mass * full_grip / (w.get(&block.power_factor) * POWER);
    let mut patch = tread.patch(vc - rolling);
    let mut power = vc * (vc - rolling) * patch.traction * share_of_engine;
    w.set(&mut block.power_request, power);
    let limited = power.above(speed.like(1.0));
    if limited.any() {
        (vc, patch) =
            tread.cut_back(limited, (vc, patch), speed.like(power::GRANTED) / share_of_engine);
        power = vc * (vc - rolling) * patch.traction * share_of_engine;
    }
    let burnt = power.at_least(zero) * w.get(&block.power_factor) * (POWER * FUEL_PER_JOULE * TICK);
    w.set(&mut block.fuel, fuel - burnt);
    w.set(&mut block.vc, vc);
    w.set(&mut block.power, power);

    let (forward_slip, lateral_slip) = (vc * cos - speed, vc * sin);
    let mut traction = patch.traction;
    if ground.noise {
        let pushing = (traction * forward_slip).abs().above(zero).bits();
        let mut scale = [SLIP_SCALE; LANES];
        for (bit, lane) in w.lanes().enumerate() {
            if pushing & (1 << bit) != 0 {
                scale[lane] = draw(lane);
            }
        }
        traction =
            Patch::new(ground.surface, patch.slip * patch.slip, speed.like(1.0) / w.get(&scale))
                .traction;
    }

    let damage = w.get(&block.damage);
    let damage_drag = damage.at_most(speed.like(WRECKED)) * DAMAGE_DRAG;
    let drag = speed * speed * DRAG * (damage_drag + 1.0) * w.get(&block.draft);
    let mut forward = forward_slip * traction * full_grip - drag / mass;
    let mut lateral = lateral_slip * traction * full_grip;
    if w.get(&block.rough).above(zero).any() {
        (forward, lateral) = grass::resist(w, block, ground, forward, lateral);
    }
    w.set(&mut block.forward_acceleration, forward);
    w.set(&mut block.lateral_acceleration, lateral);
    integrate(w, block, forward, lateral);

    let [x, y] = w.get_pair(&block.travel);
    w.set(&mut block.nose[0], x * cos - y * sin);
    w.set(&mut block.nose[1], y * cos + x * sin);
}

/// The two-step Adams–Bashforth method, given the accelerations along and across the path.
#[inline(always)]
fn integrate<W: Width>(w: W, block: &mut Block, forward: W::Real, lateral: W::Real) {
    let [x, y] = w.get_pair(&block.travel);
    let accelerations = [forward * x - lateral * y, forward * y + lateral * x];
    for (axis, a) in accelerations.into_iter().enumerate() {
        let (position, velocity) = match axis {
            0 => (&mut block.x, &mut block.vx),
            _ => (&mut block.y, &mut block.vy),
        };
        let (v, last_v) = (w.get(velocity), &mut block.last_velocity[axis]);
        let last_a = &mut block.last_acceleration[axis];
        w.set(position, w.get(position) + (v * 1.5 - w.get(last_v) * 0.5) * TICK);
        w.set(velocity, v + (a * 1.5 - w.get(last_a) * 0.5) * TICK);
        w.set(last_v, v);
        w.set(last_a, a);
    }
    block.update_travel(w, w.get(&block.vx), w.get(&block.vy));
}
