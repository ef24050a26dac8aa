//! The agents' reports as the arrays that a vector environment returns.

use super::agent::{ACTED, STATUS, Status};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// The bytes of a number, and the flags of an agent.
const WORD: usize = 8;
const FLAGS: usize = 3;

/// Turns reports into a column for each of their numbers, of `i64` where `are_integers` is not 0 and
/// otherwise of `f64`. Three columns of `bool` follow: terminated, truncated and acted.
pub fn columns<'py>(
    py: Python<'py>,
    reports: &[f64],
    are_integers: &[u8],
) -> PyResult<Bound<'py, PyByteArray>> {
    let rows = reports.chunks_exact(are_integers.len());
    let agents = rows.len();
    PyByteArray::new_with(py, WORD * reports.len() + FLAGS * agents, |bytes| {
        let (numbers, flags) = bytes.split_at_mut(WORD * reports.len());
        let columns = numbers.as_chunks_mut::<WORD>().0.chunks_exact_mut(agents);
        for (index, (column, is_integer)) in columns.zip(are_integers).enumerate() {
            let cells = column.iter_mut().zip(rows.clone().map(|row| row[index]));
            match *is_integer != 0 {
                true => cells.for_each(|(cell, value)| *cell = (value as i64).to_ne_bytes()),
                false => cells.for_each(|(cell, value)| *cell = value.to_ne_bytes()),
            }
        }
        for (agent, row) in rows.enumerate() {
            let has = |status: Status| row[STATUS] == f64::from(status as u8);
            let acted = row[ACTED] != 0.0;
            flags[agent] = (acted & !has(Status::Running) & !has(Status::OutOfTime)).into();
            flags[agents + agent] = (acted & has(Status::OutOfTime)).into();
            flags[2 * agents + agent] = acted.into();
        }
        Ok(())
    })
}
