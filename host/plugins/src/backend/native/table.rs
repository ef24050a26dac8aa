//! Reading the table that a library exports.

use crate::backend::MAX_TEXT;
use crate::info::{BAD_PARAMETER_LIST, MAX_PARAMETERS, NO_DRIVE_FUNCTION, NO_TABLE, check_version};
use crate::{Info, Parameter};
use race_api::{Items, abi};
use std::ffi::{c_char, c_void};

pub(super) type DriveFn =
    unsafe extern "C" fn(*mut c_void, *const abi::Situation, *mut abi::Controls) -> i32;
pub(super) type StepFn = unsafe extern "C" fn(
    *mut c_void,
    *const abi::DragsterSituation,
    *mut abi::DragsterControls,
) -> i32;

/// A library's checked table.
pub(super) struct Table {
    pub info: Info,
    pub create: Option<unsafe extern "C" fn(*const abi::Setup, *mut *mut c_void) -> i32>,
    pub drive: Option<DriveFn>,
    pub step: Option<StepFn>,
    pub destroy: Option<unsafe extern "C" fn(*mut c_void)>,
}

impl Table {
    /// # Safety
    /// `table` must be what a loaded library's entry function returned.
    pub unsafe fn read(table: *const abi::Driver) -> Result<Table, String> {
        if table.is_null() {
            return Err(NO_TABLE.into());
        }
        // SAFETY: every version of the table starts with these two numbers.
        let [size, version] = unsafe { table.cast::<[u32; 2]>().read_unaligned() };
        check_version(size, version, size_of::<abi::Driver>())?;
        // SAFETY: the table says that it is large enough, and the ABI vouches for its pointers.
        let (table, step, info) = unsafe {
            let table = table.read_unaligned();
            let step = dragster_step(&table);
            let info = Info {
                name: text(table.name),
                author: text(table.author),
                description: text(table.description),
                abi_version: version,
                flags: table.flags,
                colour: table.colour,
                dragster: step.is_some(),
                parameters: parameters(table.parameters)?,
            };
            (table, step, info.checked()?)
        };
        if info.drives_circuits() && table.drive.is_none() {
            return Err(NO_DRIVE_FUNCTION.into());
        }
        Ok(Table { info, create: table.create, drive: table.drive, step, destroy: table.destroy })
    }
}

/// # Safety
/// The table's functions must keep the promises of the ABI.
unsafe fn dragster_step(table: &abi::Driver) -> Option<StepFn> {
    // SAFETY: the extension is null, or a table that starts with its size.
    unsafe {
        let extension = table.get_extension?(abi::Dragster::ID.as_ptr());
        let size = *extension.cast::<u32>().as_ref()? as usize;
        (size >= size_of::<abi::Dragster>()).then(|| (*extension.cast::<abi::Dragster>()).step)?
    }
}

/// # Safety
/// The list must hold parameters with valid texts.
unsafe fn parameters(list: abi::List) -> Result<Vec<Parameter>, String> {
    let sound = !list.items.is_null()
        && list.stride as usize >= size_of::<abi::Parameter>()
        && (list.items.addr() | list.stride as usize).is_multiple_of(align_of::<abi::Parameter>());
    if list.count > 0 && !sound {
        return Err(BAD_PARAMETER_LIST.into());
    }
    // SAFETY: the caller vouches for the items.
    let declared = unsafe { Items::<abi::Parameter>::of(list) };
    let read = |&abi::Parameter { name, help, preset, min, max, kind, .. }| {
        // SAFETY: the caller vouches for the texts.
        let (name, help) = unsafe { (text(name), text(help)) };
        Parameter::declared(name, help, kind, [preset, min, max])
    };
    declared.take(MAX_PARAMETERS + 1).map(read).collect()
}

/// A copy of a driver's text; empty for null.
///
/// # Safety
/// `text` must be null or end in a zero byte.
pub(super) unsafe fn text(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: nothing beyond the zero byte is read.
    let bytes = unsafe {
        let length = (0..MAX_TEXT).take_while(|&index| *text.add(index) != 0).count();
        std::slice::from_raw_parts(text.cast(), length)
    };
    String::from_utf8_lossy(bytes).into()
}
