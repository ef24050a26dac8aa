//! The checked blocks of which a replay is made.

use std::io::{self, Read};

/// Kind of block: the specification of the race.
pub(crate) const SPEC: u8 = b'S';
/// Kind of block: some ticks.
pub(crate) const TICKS: u8 = b'T';
/// Kind of block: what happened after the last tick.
pub(crate) const END: u8 = b'E';

/// The most ticks in a block.
pub(crate) const BLOCK_TICKS: u8 = 32;
/// The largest block, and the most that a part of one may inflate to, bytes.
pub(crate) const MAX_BLOCK_BYTES: usize = 64 << 20;

/// Why there is no next block.
pub(crate) enum Fault {
    Cut,
    Damaged,
    Unreadable(io::Error),
}

/// Appends a block, whose contents `fill` appends.
pub(crate) fn put(out: &mut Vec<u8>, kind: u8, fill: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0; 12]);
    out.push(kind);
    fill(out);
    let (head, body) = out[start..].split_at_mut(12);
    // The second copy tells a damaged length from a file that was cut short.
    let length = body.len() as u32;
    let words = [length, !length, crc32fast::hash(body)].map(u32::to_le_bytes);
    head.copy_from_slice(words.as_flattened());
}

/// The next block: its kind, then its contents.
pub(crate) fn read(source: &mut dyn Read) -> Result<Vec<u8>, Fault> {
    let mut head = [[0; 4]; 3];
    source.read_exact(head.as_flattened_mut()).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Fault::Cut,
        _ => Fault::Unreadable(error),
    })?;
    let [length, complement, checksum] = head.map(u32::from_le_bytes);
    if length != !complement || !(1..=MAX_BLOCK_BYTES).contains(&(length as usize)) {
        return Err(Fault::Damaged);
    }
    let mut body = Vec::with_capacity(length as usize);
    source.take(length.into()).read_to_end(&mut body).map_err(Fault::Unreadable)?;
    if body.len() < length as usize {
        return Err(Fault::Cut);
    }
    if crc32fast::hash(&body) == checksum { Ok(body) } else { Err(Fault::Damaged) }
}

/// `bytes` compressed; nothing for nothing.
pub(crate) fn deflated(bytes: &[u8]) -> Vec<u8> {
    if bytes.is_empty() { Vec::new() } else { miniz_oxide::deflate::compress_to_vec(bytes, 3) }
}

/// Undoes [`deflated`], within the limit.
pub(crate) fn inflated(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes.is_empty() {
        return Some(Vec::new());
    }
    miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, MAX_BLOCK_BYTES).ok()
}

pub(crate) fn unreadable(error: &io::Error) -> String {
    format!("cannot be read: {}", race_formats::file::describe(error))
}
