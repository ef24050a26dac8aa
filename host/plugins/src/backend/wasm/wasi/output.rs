//! What a module prints, which goes to its log line by line.

use super::{Arguments, WasiState, buffers, errno, put};
use crate::Fault;
use crate::backend::wasm::guest::{Guest, State};
use crate::backend::{MAX_TEXT, budget, last_line};

#[derive(Clone, Default)]
pub(super) struct Output {
    /// The start of a line that has not been ended.
    unfinished: Vec<u8>,
    /// The last line that was printed in the present call.
    last_line: Option<String>,
}

impl WasiState {
    #[inline]
    pub fn begin_call(&mut self) {
        self.output.last_line = None;
    }

    /// The last line of what the present call has printed.
    pub fn last_printed(&self) -> Option<String> {
        let unfinished = String::from_utf8_lossy(&self.output.unfinished);
        last_line(&unfinished).map(Into::into).or_else(|| self.output.last_line.clone())
    }
}

pub(super) fn write(
    guest: &mut Guest,
    [file, list, count, written, ..]: Arguments,
) -> Result<i32, Fault> {
    if !matches!(file, 1 | 2) {
        return Ok(errno::BAD_DESCRIPTOR);
    }
    let mut total = 0;
    for (address, length) in buffers(guest, list, count)? {
        // No log keeps more of one piece than its start.
        let bytes = guest.bytes(address, length)?;
        let start = bytes[..bytes.len().min(MAX_TEXT)].to_vec();
        if !guest.own().budget.allows_output(length) {
            return Err(budget::flood());
        }
        let unfinished = &mut guest.own().wasi.output.unfinished;
        let line_end =
            start.iter().rposition(|&byte| byte == b'\n').map(|it| unfinished.len() + it + 1);
        unfinished.extend(start);
        let ready = line_end.or((unfinished.len() >= MAX_TEXT).then_some(unfinished.len()));
        ready.inspect(|&length| log(guest.state(), length));
        total += length;
    }
    put(guest, written, &(total as u32).to_le_bytes())
}

/// Logs a line that has not been ended, if there is one.
pub(in crate::backend::wasm) fn flush(state: &mut State) {
    if let length @ 1.. = state.own.wasi.output.unfinished.len() {
        log(state, length);
    }
}

/// Moves that many bytes of the output to the log.
fn log(state: &mut State, length: usize) {
    let Output { unfinished, last_line: last } = &mut state.own.wasi.output;
    let text = String::from_utf8_lossy(unfinished.drain(..length).as_slice()).into_owned();
    *last = last_line(&text).map(Into::into).or(last.take());
    state.notes.log(state.car, &text);
}
