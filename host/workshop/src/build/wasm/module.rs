//! Reading a module that has been linked, and removing what it need not carry.

use crate::BuildRequest;
use crate::build::symbols::ENTRY;
use std::ops::Range;
use wasmparser::{DataKind, Operator, Parser, Payload};

/// The size of the magic number and the version, bytes.
const HEADER: usize = 8;

/// A piece of the module's first memory contents.
struct Segment {
    address: usize,
    /// Where its bytes are in the file.
    place: Range<usize>,
}

/// Whether these bytes start a module that exports the entry.
pub fn exports_entry(module: &[u8]) -> bool {
    Parser::new(0).parse_all(module).map_while(Result::ok).any(|payload| match payload {
        Payload::ExportSection(exports) => exports.into_iter().flatten().any(|it| it.name == ENTRY),
        _ => false,
    })
}

/// The module as it is installed. The host reads only the names of functions, so debug information
/// stays only for a debugger. A stripped module keeps no custom section and no source path.
pub fn finish(mut module: Vec<u8>, request: &BuildRequest) -> wasmparser::Result<Vec<u8>> {
    let is_kept = |name: &str| !request.strip && (request.debug || !name.starts_with(".debug"));
    let (mut kept, mut segments, mut start) = (Vec::new(), Vec::new(), 0);
    for payload in Parser::new(0).parse_all(&module) {
        let payload = payload?;
        let end = match &payload {
            Payload::Version { .. } => HEADER,
            payload => payload.as_section().map_or(start, |(_, contents)| contents.end),
        };
        if !matches!(&payload, Payload::CustomSection(section) if !is_kept(section.name())) {
            kept.push(start..end);
        }
        start = end;
        let Payload::DataSection(section) = payload else { continue };
        for data in section {
            let data = data?;
            if let DataKind::Active { offset_expr, .. } = data.kind
                && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
            {
                let place = data.range.end - data.data.len()..data.range.end;
                segments.push(Segment { address: value as u32 as usize, place });
            }
        }
    }
    if request.strip {
        erase_panic_paths(&mut module, &segments);
    }
    Ok(kept.into_iter().flat_map(|part| &module[part]).copied().collect())
}

/// Rust records where each panic is as four 32-bit words: the address and the length of the source's
/// path, the line and the column. Stable Rust has no option to leave the path out. So this finds those
/// records, clears the paths and sets their lengths to zero.
fn erase_panic_paths(module: &mut [u8], segments: &[Segment]) {
    let mut erased = Vec::new();
    for Segment { address, place } in segments {
        let aligned = place.start + address.wrapping_neg() % 4;
        for record in (aligned..place.end).step_by(4) {
            // A linker may leave out the zeros at the end of a segment.
            let word = |index: usize| {
                let bytes = module[..place.end].iter().skip(record + 4 * index).take(4);
                bytes.rev().fold(0, |word, &byte| word << 8 | usize::from(byte))
            };
            let is_position = [word(2), word(3)].iter().all(|it| (1..1 << 20).contains(it));
            let path = place_of(word(0), word(1), segments).filter(|path| {
                module[path.clone()].ends_with(b".rs") && module.get(path.end) == Some(&0)
            });
            if let Some(path) = path.filter(|_| is_position) {
                erased.extend([path, record + 4..record + 8]);
            }
        }
    }
    erased.into_iter().for_each(|part| module[part].fill(0));
}

/// Where these bytes of memory are in the file, if one segment has them all.
fn place_of(address: usize, length: usize, segments: &[Segment]) -> Option<Range<usize>> {
    segments.iter().find_map(|segment| {
        let start = segment.place.start + address.checked_sub(segment.address)?;
        (start + length <= segment.place.end).then_some(start..start + length)
    })
}
