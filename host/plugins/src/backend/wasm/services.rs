//! The functions behind the host's table. Each ignores its `context`: an instance has only one car.

use super::guest::{Guest, LOOKUP_COST, State, host_call};
use super::layout;
use super::prepare::SERVICE_SLOTS;
use super::runtime::{Caller, Func, Store};
use crate::Fault;
use crate::note_buffer::shape_of;
use crate::store::StoredData;
use race_api::abi;
use race_sim::Drawing;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Default)]
pub(super) struct ServiceState {
    pub explanation: Option<String>,
    /// What it has stored in this race.
    pub stored: StoredData,
    /// The address of everything that it has been handed.
    handed_out: BTreeMap<Source, u32>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Parameter(String),
    DataFile(PathBuf),
    Store(String),
}

/// The functions, in the order of the host's table.
pub(super) fn functions(store: &mut Store<State>) -> [Func; SERVICE_SLOTS as usize] {
    type Module<'a> = Caller<'a, State>;
    [
        Func::wrap(&mut *store, |module: Module, _: u32, text| {
            host_call(module, |it| log(it, text))
        }),
        Func::wrap(&mut *store, |module: Module, _: u32, text| {
            host_call(module, |it| explain(it, text))
        }),
        Func::wrap(&mut *store, |module: Module, _: u32, shape| {
            host_call(module, |it| draw(it, shape))
        }),
        Func::wrap(&mut *store, |module: Module, _: u32, name, length| {
            host_call(module, |it| read_data(it, name, length))
        }),
        Func::wrap(&mut *store, |module: Module, _: u32, key, length| {
            host_call(module, |it| recall(it, key, length))
        }),
        Func::wrap(&mut *store, |module: Module, _: u32, key, bytes, length| {
            host_call(module, |it| keep_for_later(it, key, bytes, length))
        }),
    ]
}

fn log(guest: &mut Guest, text: u32) -> Result<(), Fault> {
    let text = guest.text(text)?;
    let State { notes, car, .. } = guest.state();
    notes.log(*car, &text);
    Ok(())
}

fn explain(guest: &mut Guest, text: u32) -> Result<(), Fault> {
    guest.own().services.explanation = Some(guest.text(text)?);
    Ok(())
}

/// It costs the same whether or not anybody watches, so that watching changes no race.
fn draw(guest: &mut Guest, shape: u32) -> Result<(), Fault> {
    if shape == 0 || (guest.read_u32(shape)? as usize) < size_of::<layout::Shape>() {
        return Ok(());
    }
    let layout::Shape { kind, layer, text, at, to, value, colour, lasting, .. } =
        guest.read(shape)?;
    let (layer, text) = (guest.text(layer)?, guest.text(text)?);
    let State { notes, car, own, .. } = guest.state();
    if let Some(shape) = shape_of(kind, at, to, value, text).filter(|_| own.setup.watching) {
        notes.draw(Drawing { car: *car, layer, colour, lasting: lasting != 0, shape });
    }
    Ok(())
}

fn read_data(guest: &mut Guest, name: u32, length: u32) -> Result<u32, Fault> {
    let (name, setup) = (guest.text(name)?, guest.own().setup.clone());
    if let Some(bytes) = setup.file_parameter(&name) {
        return hand_out(guest, Some((Source::Parameter(name), bytes)), length);
    }
    let file = guest.state().program.data_file(&name)?;
    let found = file.as_ref().map(|(path, bytes)| (Source::DataFile(path.clone()), &bytes[..]));
    hand_out(guest, found, length)
}

fn recall(guest: &mut Guest, key: u32, length: u32) -> Result<u32, Fault> {
    let (key, setup) = (guest.text(key)?, guest.own().setup.clone());
    let found = setup.recall(&key).map(|bytes| (Source::Store(key), bytes));
    hand_out(guest, found, length)
}

/// Returns the address of a copy of what was found, or null, and writes its length.
fn hand_out(guest: &mut Guest, found: Option<(Source, &[u8])>, length: u32) -> Result<u32, Fault> {
    guest.charge(LOOKUP_COST)?;
    if length != 0 {
        let count = found.as_ref().map_or(0, |(_, bytes)| bytes.len() as u64);
        guest.write(length, &count.to_le_bytes())?;
    }
    let Some((source, bytes)) = found else { return Ok(0) };
    if let Some(&address) = guest.own().services.handed_out.get(&source) {
        return Ok(address);
    }
    guest.charge(bytes.len() as u64)?;
    let address = guest.keep(bytes)?;
    guest.own().services.handed_out.insert(source, address);
    Ok(address)
}

fn keep_for_later(guest: &mut Guest, key: u32, bytes: u32, length: u64) -> Result<i32, Fault> {
    let key = guest.text(key)?;
    guest.charge(LOOKUP_COST)?;
    let own = guest.own();
    let size = usize::try_from(length).unwrap_or(usize::MAX);
    if !own.setup.may_store(&own.services.stored, &key, size) || (bytes == 0 && length > 0) {
        return Ok(abi::FAILED);
    }
    guest.charge(length)?;
    let bytes = guest.bytes(bytes, length)?.to_vec();
    guest.own().services.stored.insert(&key, bytes);
    Ok(abi::OK)
}
