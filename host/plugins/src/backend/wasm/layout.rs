//! The structs of the ABI that hold pointers, as they are laid out in 32 bits. A pointer is an address
//! in the module's memory, and a function is an index in its table. All other structs are as native.
#![allow(unsafe_code)]

use super::guest::Guest;
use crate::Fault;
use crate::backend::packing::{Block, Plain, pack_grown, plain};
use crate::backend::setup::{TrackData, with_numbers};
use race_api::abi;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    pub items: u32,
    pub count: u32,
    pub stride: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Driver {
    pub size: u32,
    pub abi_version: u32,
    pub name: u32,
    pub author: u32,
    pub description: u32,
    pub flags: u32,
    pub colour: u32,
    pub parameters: List,
    pub create: u32,
    pub drive: u32,
    pub destroy: u32,
    pub get_extension: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Parameter {
    pub name: u32,
    pub help: u32,
    pub preset: f64,
    pub min: f64,
    pub max: f64,
    pub kind: u32,
    reserved: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Dragster {
    size: u32,
    reserved: u32,
    pub step: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Shape {
    size: u32,
    pub kind: u32,
    pub layer: u32,
    pub text: u32,
    pub at: [f64; 2],
    pub to: [f64; 2],
    pub value: f64,
    pub colour: u32,
    pub lasting: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Host {
    size: u32,
    watching: u32,
    context: u32,
    /// `log`, `explain`, `draw`, `read_data`, `recall` and `store`.
    services: [u32; 6],
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Value {
    name: u32,
    text: u32,
    number: f64,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Track {
    size: u32,
    main_count: u32,
    name: u32,
    file_name: u32,
    length: f64,
    segments: List,
    routes: List,
    obstacles: List,
    padding: u32,
    pits: abi::Pits,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Setup {
    size: u32,
    stage: u32,
    car_index: u32,
    car_count: u32,
    laps: u32,
    surface: u32,
    noise: u32,
    rubber_band: u32,
    seed: u64,
    tick_length: f64,
    fixed_fuel: f64,
    visibility: f64,
    boost_gain: f64,
    track: u32,
    car: u32,
    car_name: u32,
    host: u32,
    values: List,
    field: List,
    data_folder: u32,
    scratch_folder: u32,
}

plain!(Driver, Dragster, Host, Parameter, Setup, Shape, Track, Value);

/// The functions of a driver's table; 0 for one that it lacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Functions {
    pub create: u32,
    pub drive: u32,
    pub step: u32,
    pub destroy: u32,
}

/// Writes the instance's setup, with all that it points to, and returns its address.
pub(super) fn write_setup(guest: &mut Guest) -> Result<u32, Fault> {
    let (setup, program) = (guest.own().setup.clone(), guest.state().program.clone());
    let (growth, first_service) = (setup.growth, program.facts.first_service_slot);
    let host = Host {
        size: grown::<Host>(growth),
        watching: setup.watching.into(),
        // Each car has an instance to itself, so any number but null will do.
        context: 1,
        services: std::array::from_fn(|service| first_service + service as u32),
    };
    let mut values = Vec::new();
    for value in &setup.values {
        let (name, text) = (guest.keep(value.name.as_bytes())?, guest.keep(value.text.as_bytes())?);
        values.push(Value { name, text, number: value.number });
    }
    let rivals = guest.keep(bytemuck::cast_slice(&setup.field))?;
    guest.own().rivals = rivals..rivals + 8 * setup.field.len() as u32;
    let stride = grown::<abi::Rival>(growth);
    let written = with_numbers!(setup.numbers => Setup {
        size: grown::<Setup>(growth),
        track: setup.track.as_ref().map_or(Ok(0), |track| write_track(guest, track))?,
        car: if setup.track.is_some() { write_list(guest, &setup.car)?.items } else { 0 },
        car_name: guest.keep(setup.car_name.as_bytes())?,
        host: write_struct(guest, &host, growth)?,
        values: write_list(guest, &Block::of(&values, growth))?,
        field: List { items: rivals, count: guest.own().rivals.len() as u32 / stride, stride },
        data_folder: if program.has_data() { guest.keep(b".")? } else { 0 },
        scratch_folder: 0,
    });
    write_struct(guest, &written, growth)
}

fn write_track(guest: &mut Guest, track: &TrackData) -> Result<u32, Fault> {
    let written = Track {
        size: grown::<Track>(track.growth),
        main_count: track.main_count,
        name: guest.keep(track.name.as_bytes())?,
        file_name: guest.keep(track.file_name.as_bytes())?,
        length: track.length,
        segments: write_list(guest, &track.segments)?,
        routes: write_list(guest, &track.routes)?,
        obstacles: write_list(guest, &track.obstacles)?,
        padding: 0,
        pits: track.pits.first().unwrap_or_default(),
    };
    write_struct(guest, &written, track.growth)
}

fn write_list(guest: &mut Guest, block: &Block) -> Result<List, Fault> {
    let abi::List { count, stride, .. } = block.list();
    Ok(List { items: guest.keep(bytemuck::cast_slice(block.words()))?, count, stride })
}

fn write_struct<T: Plain>(guest: &mut Guest, item: &T, growth: usize) -> Result<u32, Fault> {
    let mut words = Vec::new();
    pack_grown(&mut words, item, growth);
    guest.keep(bytemuck::cast_slice(&words))
}

/// The size of a `T` that is longer by `growth` words, bytes.
fn grown<T>(growth: usize) -> u32 {
    (size_of::<T>() + 8 * growth) as u32
}
