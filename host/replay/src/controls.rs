//! A driver's reply, stored as what differs from its last.

use crate::bytes::Cursor;
use race_api::Controls;
use race_api::abi::{GESTURE_NO_WAY, PIT_NONE};
use race_sim::{CarSpec, Race};

/// Bits of the mask that starts a reply. The four below them each announce a changed word.
const SWITCHES: u8 = 1 << 4;
const SERVICE: u8 = 1 << 5;
const PIT_REQUEST: u8 = 1 << 6;

/// How far after the pit entry a request is kept, m: a little further than the race accepts one.
const PIT_WINDOW: f64 = 31.0;
/// The lowest gear that is stored. With the 15 above it, that is more than any gearbox has.
const LOWEST_GEAR: i32 = -2;

/// A car's last reply in its stored form.
#[derive(Clone, Copy, Default)]
pub(crate) struct Packed {
    /// The low and high halves of `alpha` and `vc`, or the three pedals and the wheel.
    words: [u32; 4],
    switches: u16,
}

pub(crate) fn has_engine(race: &Race) -> bool {
    matches!(race.spec().entrants[0].car, CarSpec::Engine(_))
}

/// A car's reply in this tick as a replay gives it back, but for what it asks of the pits.
pub(crate) fn as_stored(race: &Race, car: usize) -> Controls {
    Packed::of(race.controls(car), has_engine(race)).controls(has_engine(race))
}

/// Whether a reply's pit request can have any effect. Many drivers ask all lap long, for an amount of
/// fuel that changes in every tick.
fn request_counts(race: &Race, car: usize) -> bool {
    let (reply, track) = (race.controls(car), &race.spec().track);
    let at_entry = || {
        let rival = race.rival(car);
        let near = |pits: race_api::Pits| track.ahead(pits.entry, rival.distance) < PIT_WINDOW;
        rival.pit_phase == PIT_NONE && track.pits.is_some_and(near)
    };
    reply.request_pit != 0 && (!reply.fuel.is_finite() || at_entry())
}

impl Packed {
    fn of(reply: &Controls, engine: bool) -> Packed {
        // What is not finite retires the car, so it must stay so.
        let single = |value: f64, low: f64| {
            (if value.is_finite() { value.clamp(low, 1.0) } else { value } as f32).to_bits()
        };
        let words = if engine {
            let Controls { throttle, brake, clutch, steer, .. } = *reply;
            [single(throttle, 0.0), single(brake, 0.0), single(clutch, 0.0), single(steer, -1.0)]
        } else {
            let [alpha, vc] = [reply.alpha, reply.vc].map(f64::to_bits);
            [alpha, alpha >> 32, vc, vc >> 32].map(|half| half as u32)
        };
        let gear = (reply.gear.clamp(LOWEST_GEAR, LOWEST_GEAR + 15) - LOWEST_GEAR) as u16;
        let gesture = if reply.gesture <= GESTURE_NO_WAY { reply.gesture as u16 } else { 0 };
        let on = switches_of(&mut reply.clone()).map(|switch| u16::from(*switch != 0));
        let on = on.iter().rev().fold(0, |bits, on| bits << 1 | on);
        Packed { words, switches: on | gesture << 8 | gear << 12 }
    }

    fn controls(&self, engine: bool) -> Controls {
        let mut reply = Controls::NONE;
        if engine {
            [reply.throttle, reply.brake, reply.clutch, reply.steer] =
                self.words.map(|word| f32::from_bits(word).into());
        } else {
            let halves = self.words.map(u64::from);
            [reply.alpha, reply.vc] =
                [0, 2].map(|low| f64::from_bits(halves[low] | halves[low + 1] << 32));
        }
        for (bit, switch) in switches_of(&mut reply).into_iter().enumerate() {
            *switch = u32::from(self.switches >> bit & 1);
        }
        reply.gesture = u32::from(self.switches >> 8 & 15);
        reply.gear = i32::from(self.switches >> 12) + LOWEST_GEAR;
        reply
    }

    /// Appends a car's reply in this tick: 19 bytes at most, and 12 more at the start and the pit entry.
    pub fn put(&mut self, out: &mut Vec<u8>, race: &Race, car: usize) {
        let (reply, start, mut mask) = (race.controls(car), out.len(), 0);
        let last = std::mem::replace(self, Packed::of(reply, has_engine(race)));
        out.push(0);
        for index in (0..4).filter(|&index| self.words[index] != last.words[index]) {
            mask |= 1 << index;
            out.extend(self.words[index].to_le_bytes());
        }
        if self.switches != last.switches {
            mask |= SWITCHES;
            out.extend(self.switches.to_le_bytes());
        }
        let request = request_counts(race, car);
        if request || race.tick() == 0 {
            mask |= SERVICE | if request { PIT_REQUEST } else { 0 };
            out.extend(reply.fuel.to_le_bytes());
            out.extend(reply.repair.to_le_bytes());
        }
        out[start] = mask;
    }

    /// Reads what [`Packed::put`] wrote.
    pub fn read(&mut self, bytes: &mut Cursor, engine: bool) -> Option<Controls> {
        let mask = bytes.u8()?;
        for index in (0..4).filter(|index| mask & 1 << index != 0) {
            self.words[index] = bytes.u32()?;
        }
        if mask & SWITCHES != 0 {
            self.switches = u16::from_le_bytes(bytes.array()?);
        }
        let mut reply = self.controls(engine);
        if mask & SERVICE != 0 {
            (reply.fuel, reply.repair) = (f64::from_bits(bytes.u64()?), bytes.u32()?);
            reply.request_pit = u32::from(mask & PIT_REQUEST != 0);
        }
        Some(reply)
    }
}

/// A reply's switches, in the order of their bits.
fn switches_of(reply: &mut Controls) -> [&mut u32; 7] {
    [
        &mut reply.side_vision,
        &mut reply.range_finders,
        &mut reply.boost,
        &mut reply.starter,
        &mut reply.pit_limiter,
        &mut reply.auto_clutch,
        &mut reply.auto_gearbox,
    ]
}
