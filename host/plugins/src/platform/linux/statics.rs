//! Giving each car its own static variables without its own copy of the code.
//!
//! A worker calls dozens of cars in turn. With a copy of the library for each, every call misses the
//! processor's caches, which makes a small driver five times as slow. Where the statics are few, the
//! cars share one copy, and each has its own values put in place for the length of a call.

use super::dynamic::{Dynamic, ENDIAN};
use object::elf;
use object::read::elf::ProgramHeader;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most statics that are quicker to swap than to keep in a copy, bytes.
const MAX_BYTES: u64 = 1024;
/// Functions that keep a pointer to the caller's statics or code beyond the call.
const KEEPERS: [&str; 8] =
    ["atexit", "on_exit", "setbuf", "setvbuf", "strtok", "putenv", "memstream", "pthread_"];

/// Where a library's statics lie, from its start, if they are few and nothing else tells its copies
/// apart: no thread-local variable, constructor or destructor.
pub(crate) fn swappable_statics(bytes: &[u8]) -> Option<Range<u64>> {
    let dynamic = Dynamic::of(bytes);
    let names: Vec<_> = dynamic.used_symbols().map(|it| String::from_utf8_lossy(it.1)).collect();
    // GCC's start-up code, which this symbol shows, adds one of each that does nothing here.
    let idle = 8 * u64::from(names.iter().any(|name| name == "_ITM_registerTMCloneTable"));
    let runs_code = |tag| dynamic.value(tag).is_some_and(|size| size > idle);
    let addresses = |kind| {
        let segments = dynamic.segments().iter().filter(move |it| it.p_type(ENDIAN) == kind);
        segments.map(|it| {
            let start = it.p_vaddr(ENDIAN);
            (
                start..start.saturating_add(it.p_memsz(ENDIAN)),
                it.p_flags(ENDIAN).contains(elf::PF_W),
            )
        })
    };
    if [elf::DT_INIT_ARRAYSZ, elf::DT_FINI_ARRAYSZ].into_iter().any(runs_code)
        || names.iter().any(|name| KEEPERS.iter().any(|keeper| name.contains(keeper)))
        || addresses(elf::PT_TLS).next().is_some()
        || addresses(elf::PT_LOAD).next()?.0.start != 0
    {
        return None;
    }
    // The loader makes the start of the writable memory read-only once it has filled that in.
    let fixed_until = addresses(elf::PT_GNU_RELRO).map(|it| it.0.end).max().unwrap_or(0);
    let mut writable = addresses(elf::PT_LOAD).filter(|it| it.1 && it.0.end > fixed_until);
    let (only, None) = (writable.next()?.0, writable.next()) else { return None };
    let words = only.start.max(fixed_until) / 8 * 8..only.end.checked_next_multiple_of(8)?;
    (words.end - words.start <= MAX_BYTES).then_some(words)
}

/// One car's values of a loaded library's statics.
pub(crate) struct Statics {
    /// In the library.
    place: &'static [AtomicU64],
    own: Box<[AtomicU64]>,
}

impl Statics {
    /// The present values of those of the library that holds `address`.
    ///
    /// # Safety
    /// `range` must be what [`swappable_statics`] gives for that library, which must never be unloaded.
    pub unsafe fn of(address: *const c_void, range: Range<u64>) -> Option<Statics> {
        // SAFETY: zero bytes are a valid `Dl_info`, and the call writes only to that.
        let base = unsafe {
            let mut found = std::mem::zeroed::<libc::Dl_info>();
            (libc::dladdr(address, &mut found) != 0).then_some(found.dli_fbase)?
        };
        // SAFETY: the caller vouches that these words are aligned, writable and mapped for good.
        let place = unsafe {
            let first = base.byte_add(range.start as usize).cast::<AtomicU64>();
            std::slice::from_raw_parts(first, (range.end - range.start) as usize / 8)
        };
        Some(Statics { place, own: copied(place) })
    }

    /// Runs the library's code with these values in place.
    #[inline]
    pub(in crate::platform) fn swapped_in<T>(&self, code: impl FnOnce() -> T) -> T {
        copy(&self.own, self.place);
        let result = code();
        copy(self.place, &self.own);
        result
    }
}

impl Clone for Statics {
    fn clone(&self) -> Statics {
        Statics { place: self.place, own: copied(&self.own) }
    }
}

fn copied(words: &[AtomicU64]) -> Box<[AtomicU64]> {
    words.iter().map(|word| word.load(Relaxed).into()).collect()
}

#[inline]
fn copy(from: &[AtomicU64], to: &[AtomicU64]) {
    from.iter().zip(to).for_each(|(from, to)| to.store(from.load(Relaxed), Relaxed));
}
