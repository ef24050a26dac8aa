//! The plugin boundary: libraries and instances within this process, be it the host or a worker.
#![allow(unsafe_code)]

mod block;
mod brief;
mod dice;
mod elf;
mod garage;
mod guard;
mod instance;
mod leftovers;
mod library;
mod services;
mod stable;
mod stand_ins;
mod table;

pub(crate) use block::{Field, Plain, grown_cockpit, pack_cockpit, pack_grown, unpack};
pub(crate) use brief::{Brief, Course, Value};
pub(crate) use elf::{check_format, made_private};
pub(crate) use garage::{Answer, Call, Garage, Job};
pub(crate) use instance::{Farewell, Instance};
pub(crate) use library::{Image, Library};
pub(crate) use stable::Stable;
