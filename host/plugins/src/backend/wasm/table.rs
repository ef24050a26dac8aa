//! Reading the table that a module's `race_driver_entry` returns.

use super::guest::{GateFunction, Guest};
use super::layout::{self, Functions, List};
use crate::info::{BAD_PARAMETER_LIST, MAX_PARAMETERS, NO_DRIVE_FUNCTION, NO_TABLE, check_version};
use crate::{Fault, Info, Parameter};
use race_api::abi;

/// What is wrong with a table, as the end of a sentence about the module's file; or a fault of the
/// module while the table was read.
pub(super) enum TableError {
    Invalid(String),
    Failed(Fault),
}

impl From<String> for TableError {
    fn from(cause: String) -> TableError {
        TableError::Invalid(cause)
    }
}

impl From<Fault> for TableError {
    fn from(fault: Fault) -> TableError {
        TableError::Failed(fault)
    }
}

pub(super) fn read(
    guest: &mut Guest,
    address: u32,
    get_extension: &GateFunction,
) -> Result<(Info, Functions), TableError> {
    if address == 0 {
        return Err(NO_TABLE.to_owned().into());
    }
    let (size, version) = (guest.read_u32(address)?, guest.read_u32(address.saturating_add(4))?);
    check_version(size, version, size_of::<layout::Driver>())?;
    let table: layout::Driver = guest.read(address)?;
    let step = dragster_step(guest, table.get_extension, get_extension)?;
    let info = Info {
        name: guest.text(table.name)?,
        author: guest.text(table.author)?,
        description: guest.text(table.description)?,
        abi_version: version,
        flags: table.flags,
        colour: table.colour,
        dragster: step != 0,
        parameters: parameters(guest, table.parameters)?,
    };
    let info = info.checked()?;
    if info.drives_circuits() && table.drive == 0 {
        return Err(NO_DRIVE_FUNCTION.to_owned().into());
    }
    Ok((info, Functions { create: table.create, drive: table.drive, step, destroy: table.destroy }))
}

fn dragster_step(guest: &mut Guest, function: u32, gate: &GateFunction) -> Result<u32, Fault> {
    if function == 0 {
        return Ok(0);
    }
    let name = guest.keep(abi::Dragster::ID.to_bytes())?;
    let extension = guest.call(gate, function, [name, 0, 0])? as u32;
    if extension == 0 || (guest.read_u32(extension)? as usize) < size_of::<layout::Dragster>() {
        return Ok(0);
    }
    guest.read::<layout::Dragster>(extension).map(|extension| extension.step)
}

fn parameters(guest: &mut Guest, list: List) -> Result<Vec<Parameter>, TableError> {
    let is_sound = list.items != 0 && list.stride as usize >= size_of::<layout::Parameter>();
    if list.count > 0 && !is_sound {
        return Err(BAD_PARAMETER_LIST.to_owned().into());
    }
    let read = |index: u32| {
        let address = list.items.saturating_add(index.saturating_mul(list.stride));
        let layout::Parameter { name, help, preset, min, max, kind, .. } = guest.read(address)?;
        Ok(Parameter::declared(guest.text(name)?, guest.text(help)?, kind, [preset, min, max])?)
    };
    (0..list.count).take(MAX_PARAMETERS + 1).map(read).collect()
}
