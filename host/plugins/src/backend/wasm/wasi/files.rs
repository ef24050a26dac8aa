//! A module's data files, which it sees as the folder `/` and can only read.

use super::{Arguments, buffers, errno, put};
use crate::Fault;
use crate::backend::wasm::guest::{Guest, LOOKUP_COST};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The descriptor of the data folder. Those below it are the standard input and output.
const FOLDER: u64 = 3;
const MAX_OPEN_FILES: u64 = 62;
/// The longest name of a file, bytes.
const MAX_PATH: u64 = 4096;

/// WASI's numbers for the kinds of file.
const TERMINAL: u64 = 2;
const DIRECTORY: u64 = 3;
const PLAIN_FILE: u64 = 4;
/// Some of WASI's rights.
const TO_SEEK_AND_TELL: u64 = 1 << 2 | 1 << 5;
const TO_WRITE: u64 = 1 << 6;
const ALL_RIGHTS: u64 = (1 << 29) - 1;

#[derive(Clone, Default)]
pub(super) struct OpenFiles(BTreeMap<u64, OpenFile>);

#[derive(Clone)]
struct OpenFile {
    bytes: Arc<[u8]>,
    position: u64,
}

fn open_file<'a>(guest: &'a mut Guest, descriptor: u64) -> Option<&'a mut OpenFile> {
    guest.own().wasi.files.0.get_mut(&descriptor)
}

/// The contents of the file whose name is at an address.
fn find(guest: &mut Guest, name: u64, length: u64) -> Result<Option<Arc<[u8]>>, Fault> {
    guest.charge(LOOKUP_COST)?;
    let name =
        String::from_utf8_lossy(guest.bytes(name as u32, length.min(MAX_PATH))?).into_owned();
    Ok(guest.state().program.data_file(&name)?.map(|(_, bytes)| bytes))
}

pub(super) fn folder_status(
    guest: &mut Guest,
    [folder, result, ..]: Arguments,
) -> Result<i32, Fault> {
    match folder {
        // It is a directory, whose name has one byte.
        FOLDER => put(guest, result, bytemuck::cast_slice(&[0u32, 1])),
        _ => Ok(errno::BAD_DESCRIPTOR),
    }
}

pub(super) fn folder_name(
    guest: &mut Guest,
    [folder, result, ..]: Arguments,
) -> Result<i32, Fault> {
    if folder == FOLDER { put(guest, result, b"/") } else { Ok(errno::BAD_DESCRIPTOR) }
}

pub(super) fn open(guest: &mut Guest, arguments: Arguments) -> Result<i32, Fault> {
    const CREATE_OR_TRUNCATE: u64 = 1 | 8;
    let [folder, _, name, length, flags, rights, _, _, result] = arguments;
    if folder != FOLDER {
        return Ok(errno::BAD_DESCRIPTOR);
    }
    if flags & CREATE_OR_TRUNCATE != 0 || rights & TO_WRITE != 0 {
        return Ok(errno::READ_ONLY);
    }
    let Some(bytes) = find(guest, name, length)? else { return Ok(errno::NO_SUCH_FILE) };
    let OpenFiles(files) = &mut guest.own().wasi.files;
    let Some(free) = (FOLDER + 1..=FOLDER + MAX_OPEN_FILES).find(|it| !files.contains_key(it))
    else {
        return Ok(errno::TOO_MANY_FILES);
    };
    files.insert(free, OpenFile { bytes, position: 0 });
    put(guest, result, &(free as u32).to_le_bytes())
}

pub(super) fn close(guest: &mut Guest, [file, ..]: Arguments) -> Result<i32, Fault> {
    let was_open = guest.own().wasi.files.0.remove(&file).is_some() || file <= FOLDER;
    Ok(if was_open { errno::SUCCESS } else { errno::BAD_DESCRIPTOR })
}

pub(super) fn read(
    guest: &mut Guest,
    [file, list, count, result, ..]: Arguments,
) -> Result<i32, Fault> {
    let Some(OpenFile { bytes, position }) = open_file(guest, file).cloned() else {
        // The standard input is empty.
        return if file == 0 { put(guest, result, &[0; 4]) } else { Ok(errno::BAD_DESCRIPTOR) };
    };
    let copied = copy(guest, &bytes, position, list, count)?;
    open_file(guest, file).into_iter().for_each(|file| file.position += u64::from(copied));
    put(guest, result, &copied.to_le_bytes())
}

pub(super) fn read_at(
    guest: &mut Guest,
    [file, list, count, position, result, ..]: Arguments,
) -> Result<i32, Fault> {
    let Some(file) = open_file(guest, file).cloned() else { return Ok(errno::BAD_DESCRIPTOR) };
    let copied = copy(guest, &file.bytes, position, list, count)?;
    put(guest, result, &copied.to_le_bytes())
}

/// Fills a list of buffers from a position in a file, and returns the number of bytes.
fn copy(
    guest: &mut Guest,
    file: &[u8],
    position: u64,
    list: u64,
    count: u64,
) -> Result<u32, Fault> {
    let available = &file[position.min(file.len() as u64) as usize..];
    let mut rest = available;
    for (address, length) in buffers(guest, list, count)? {
        let piece;
        (piece, rest) = rest.split_at(rest.len().min(length as usize));
        guest.write(address, piece)?;
        guest.charge(piece.len() as u64 / 8)?;
    }
    Ok((available.len() - rest.len()) as u32)
}

pub(super) fn seek(
    guest: &mut Guest,
    [file, offset, whence, result, ..]: Arguments,
) -> Result<i32, Fault> {
    let Some(file) = open_file(guest, file) else { return Ok(errno::BAD_DESCRIPTOR) };
    let origins = [0, file.position, file.bytes.len() as u64];
    let position = origins.get(whence as usize).and_then(|it| it.checked_add_signed(offset as i64));
    let Some(position) = position else { return Ok(errno::INVALID) };
    file.position = position;
    put(guest, result, &position.to_le_bytes())
}

pub(super) fn descriptor_status(
    guest: &mut Guest,
    [file, result, ..]: Arguments,
) -> Result<i32, Fault> {
    let (kind, rights) = match file {
        // The C library then takes it for a terminal, and writes each line at once.
        0..FOLDER => (TERMINAL, ALL_RIGHTS & !TO_SEEK_AND_TELL),
        FOLDER => (DIRECTORY, ALL_RIGHTS),
        _ if open_file(guest, file).is_some() => (PLAIN_FILE, ALL_RIGHTS & !TO_WRITE),
        _ => return Ok(errno::BAD_DESCRIPTOR),
    };
    put(guest, result, bytemuck::cast_slice(&[kind, rights, rights]))
}

pub(super) fn file_status(guest: &mut Guest, [file, result, ..]: Arguments) -> Result<i32, Fault> {
    match open_file(guest, file).map(|file| file.bytes.len()) {
        Some(size) => put_status(guest, result, size),
        None => Ok(errno::BAD_DESCRIPTOR),
    }
}

pub(super) fn path_status(
    guest: &mut Guest,
    [_, _, name, length, result, ..]: Arguments,
) -> Result<i32, Fault> {
    match find(guest, name, length)? {
        Some(bytes) => put_status(guest, result, bytes.len()),
        None => Ok(errno::NO_SUCH_FILE),
    }
}

/// Writes the status of a plain file with one link. Its device, number and times are 0.
fn put_status(guest: &mut Guest, address: u64, size: usize) -> Result<i32, Fault> {
    put(guest, address, bytemuck::cast_slice(&[0, 0, PLAIN_FILE, 1, size as u64, 0, 0, 0]))
}
