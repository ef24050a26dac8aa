//! A driver's reply as the race accepted it, stored as what differs from the car's last reply.

use crate::bytes::Cursor;
use race_api::Controls;
use race_sim::{Model, Race};

/// Bits of the mask that starts a reply. Bits 0 to 3 each say that one of the four words follows.
const SWITCHES: u8 = 1 << 4;
const SERVICE: u8 = 1 << 5;
const PIT_REQUEST: u8 = 1 << 6;

/// Where the gesture and the gear start among the bits of the switches. Each takes four.
const GESTURE_SHIFT: u32 = 8;
const GEAR_SHIFT: u32 = 12;
/// The lowest gear that is stored. With the 15 above it, that is more than any gearbox has.
const LOWEST_GEAR: i32 = -2;

/// A car's last reply in its stored form.
#[derive(Clone, Copy, Default)]
pub(crate) struct Packed {
    /// The low and high halves of `alpha` and `vc`, or the three pedals and the wheel.
    words: [u32; 4],
    switches: u16,
}

impl Packed {
    fn of(reply: &Controls, model: Model) -> Packed {
        let words = match model {
            Model::PointMass => {
                let [alpha, vc] = [reply.alpha, reply.vc].map(f64::to_bits);
                [alpha, alpha >> 32, vc, vc >> 32].map(|half| half as u32)
            }
            // The race has already rounded these to single precision, so nothing is lost.
            Model::Engine | Model::FourWheel => {
                [reply.throttle, reply.brake, reply.clutch, reply.steer]
                    .map(|value| (value as f32).to_bits())
            }
        };
        let gear = (reply.gear.clamp(LOWEST_GEAR, LOWEST_GEAR + 15) - LOWEST_GEAR) as u16;
        let mut switches = (reply.gesture as u16) << GESTURE_SHIFT | gear << GEAR_SHIFT;
        for (bit, switch) in switches_of(&mut reply.clone()).into_iter().enumerate() {
            switches |= u16::from(*switch != 0) << bit;
        }
        Packed { words, switches }
    }

    fn controls(&self, model: Model) -> Controls {
        let mut reply = Controls::NONE;
        match model {
            Model::PointMass => {
                let halves = self.words.map(u64::from);
                [reply.alpha, reply.vc] =
                    [0, 2].map(|low| f64::from_bits(halves[low] | halves[low + 1] << 32));
            }
            Model::Engine | Model::FourWheel => {
                [reply.throttle, reply.brake, reply.clutch, reply.steer] =
                    self.words.map(|word| f32::from_bits(word).into());
            }
        }
        for (bit, switch) in switches_of(&mut reply).into_iter().enumerate() {
            *switch = u32::from(self.switches >> bit & 1);
        }
        reply.gesture = u32::from(self.switches >> GESTURE_SHIFT & 15);
        reply.gear = i32::from(self.switches >> GEAR_SHIFT) + LOWEST_GEAR;
        reply
    }

    /// Appends a car's reply in this tick: 19 bytes at most, and 12 more at the start and the pit entry.
    pub fn put(&mut self, out: &mut Vec<u8>, race: &Race, car: usize) {
        let (reply, start, mut mask) = (race.accepted_controls(car), out.len(), 0);
        let last = std::mem::replace(self, Packed::of(&reply, race.model()));
        out.push(0);
        for index in (0..4).filter(|&index| self.words[index] != last.words[index]) {
            mask |= 1 << index;
            out.extend(self.words[index].to_le_bytes());
        }
        if self.switches != last.switches {
            mask |= SWITCHES;
            out.extend(self.switches.to_le_bytes());
        }
        let request = reply.request_pit != 0;
        if request || race.tick() == 0 {
            mask |= SERVICE | if request { PIT_REQUEST } else { 0 };
            out.extend(reply.fuel.to_le_bytes());
            out.extend(reply.repair.to_le_bytes());
        }
        out[start] = mask;
    }

    /// Reads what [`Packed::put`] wrote.
    pub fn read(&mut self, bytes: &mut Cursor, model: Model) -> Option<Controls> {
        let mask = bytes.u8()?;
        for index in (0..4).filter(|index| mask & 1 << index != 0) {
            self.words[index] = bytes.u32()?;
        }
        if mask & SWITCHES != 0 {
            self.switches = u16::from_le_bytes(bytes.array()?);
        }
        let mut reply = self.controls(model);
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
