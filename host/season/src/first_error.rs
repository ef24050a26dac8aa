//! Stopping all threads when one of them meets an error.

use crate::Error;
use std::sync::OnceLock;

/// The first error of work that runs on several threads.
#[derive(Default)]
pub(crate) struct FirstError(OnceLock<Error>);

impl FirstError {
    /// Fails once any thread has met an error.
    pub fn check(&self) -> Result<(), Error> {
        self.0.get().map_or(Ok(()), |first| Err(Error::Request(first.to_string())))
    }

    /// Does `work` unless an error has been met, and keeps its error if that is the first.
    pub fn attempt<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Option<T> {
        self.check().and_then(|()| work()).map_err(|error| self.0.get_or_init(|| error)).ok()
    }

    pub fn into_result(self) -> Result<(), Error> {
        self.0.into_inner().map_or(Ok(()), Err)
    }
}
