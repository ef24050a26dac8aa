//! The memory that the host shares with one worker, and the taking of turns on it.
//!
//! A worker can write all of it at any time. So the host trusts no number in it, and only ever copies
//! out of it.

use super::checked;
use crate::backend::MAX_INSTANCES;
use crate::platform::linux::files::{memory_file, seal};
use race_api::{Cockpit, Controls, Rival};
use std::fs::File;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;
use std::{io, ptr};

/// Room for each instance to be sent a whole cockpit and the largest field.
const CALL_WORDS: usize =
    MAX_INSTANCES * (8 + size_of::<Cockpit>() + race_sim::MAX_CARS * size_of::<Rival>()) / 8;
/// Room for the largest library, or the largest track with all that a driver is handed.
const MESSAGE_BYTES: usize = 80 << 20;
/// The address space that a channel takes, bytes. Only the pages in use cost memory.
pub(crate) const CHANNEL_BYTES: u64 = size_of::<Memory>() as u64;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Host,
    Worker,
}

#[repr(C)]
struct Memory {
    header: Header,
    controls: [Controls; MAX_INSTANCES],
    /// Where a worker that died was in its library; 0 after the last.
    crash_frames: [AtomicU32; 32],
    calls: [u64; CALL_WORDS],
    message: [u8; MESSAGE_BYTES],
}

#[repr(C, align(64))]
pub(crate) struct Header {
    /// The `Side` that is to act.
    turn: AtomicU32,
    /// For each side, 1 while it may need waking.
    asleep: [AtomicU32; 2],
    /// The length of the message, bytes.
    length: AtomicU32,
    /// The number of packed calls to be made; 0 if the message holds a job.
    pub calls: AtomicU32,
    /// The instance that the worker is calling, or last called.
    pub instance: AtomicU32,
    /// Not 0 if the worker has printed something.
    pub printed: AtomicU32,
    /// Not 0 if it was refused memory in this turn.
    pub out_of_memory: AtomicU32,
    /// Not 0 if its instances have ever kept files open from one turn to the next.
    pub keeps_files: AtomicU32,
}

pub(crate) struct Channel {
    memory: *mut Memory,
    side: Side,
}

// SAFETY: the mapping belongs to no thread.
unsafe impl Send for Channel {}
// SAFETY: through `&self` only atomics are written.
unsafe impl Sync for Channel {}

impl Channel {
    /// The host's end of a new channel, and the file from which a worker maps the other.
    pub fn create() -> io::Result<(Channel, File)> {
        let file = memory_file("race-channel")?;
        file.set_len(size_of::<Memory>() as u64)?;
        seal(&file, 0)?;
        Ok((Channel::map(file.as_raw_fd(), Side::Host)?, file))
    }

    /// A worker's end, which it is handed as its standard input.
    pub fn inherit() -> io::Result<Channel> {
        static TAKEN: AtomicBool = AtomicBool::new(false);
        // SAFETY: it only asks for the size.
        let size = unsafe { libc::lseek(libc::STDIN_FILENO, 0, libc::SEEK_END) };
        if size != size_of::<Memory>() as libc::off_t || TAKEN.swap(true, Relaxed) {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        Channel::map(libc::STDIN_FILENO, Side::Worker)
    }

    fn map(file: RawFd, side: Side) -> io::Result<Channel> {
        let (size, access) = (size_of::<Memory>(), libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: a new mapping disturbs nothing.
        let memory =
            unsafe { libc::mmap(ptr::null_mut(), size, access, libc::MAP_SHARED, file, 0) };
        checked(memory as isize).map(|_| Channel { memory: memory.cast(), side })
    }

    #[inline]
    pub fn header(&self) -> &Header {
        // SAFETY: it is mapped, and holds only atomics of which any bits are a value.
        unsafe { &(*self.memory).header }
    }

    #[inline]
    pub fn is_my_turn(&self) -> bool {
        self.header().turn.load(Acquire) == self.side as u32
    }

    /// Sends a message, if there is room for it, and passes the turn.
    #[inline]
    pub fn send(&mut self, message: &[u8]) -> bool {
        let length = message.len();
        if length > MESSAGE_BYTES {
            return false;
        }
        // SAFETY: it fits, and the source is not in the mapping.
        unsafe { ptr::copy_nonoverlapping(message.as_ptr(), self.message(), length) };
        let (header, other) = (self.header(), 1 - self.side as usize);
        header.length.store(length as u32, Relaxed);
        header.turn.store(other as u32, SeqCst);
        if header.asleep[other].load(SeqCst) != 0 {
            self.futex(libc::FUTEX_WAKE, 1, None);
        }
        true
    }

    /// Sleeps until the turn may have come, or the time is up.
    pub fn sleep(&self, limit: Option<Duration>) {
        let header = self.header();
        header.asleep[self.side as usize].store(1, SeqCst);
        let turn = header.turn.load(SeqCst);
        if turn != self.side as u32 {
            self.futex(libc::FUTEX_WAIT, turn, limit);
        }
        header.asleep[self.side as usize].store(0, Relaxed);
    }

    /// A copy of the message, unless it is said to be longer than `limit` bytes.
    #[inline]
    pub fn receive(&self, limit: usize) -> Option<Vec<u8>> {
        let length = self.header().length.load(Relaxed) as usize;
        let mut copy = (length <= limit.min(MESSAGE_BYTES)).then(|| vec![0; length])?;
        // SAFETY: both are that long, and any bytes will do.
        unsafe { ptr::copy_nonoverlapping(self.message(), copy.as_mut_ptr(), length) };
        Some(copy)
    }

    /// A copy of the controls that the call in this place returned.
    #[inline]
    pub fn controls(&self, place: usize) -> Controls {
        // SAFETY: the index is checked, and any bits are controls. The copy is made exactly once.
        unsafe { (&raw const (*self.memory).controls[place]).read_volatile() }
    }

    /// For the host: the room for packed calls, which it must never read.
    #[inline]
    pub fn calls(&mut self) -> &mut [u64] {
        // SAFETY: `&mut self` excludes this process. What a worker writes there harms only itself.
        unsafe { &mut (*self.memory).calls }
    }

    /// For a worker in its turn: the header, the packed calls, and the room for their controls.
    #[inline]
    pub fn call_buffers(&mut self) -> (&Header, &[u64], &mut [Controls]) {
        assert!(self.side == Side::Worker && self.is_my_turn());
        let count = self.header().calls.load(Relaxed) as usize;
        // SAFETY: the parts do not overlap, and the host leaves them alone until it has the turn.
        let (header, calls, controls) = unsafe {
            (&(*self.memory).header, &(*self.memory).calls, &mut (*self.memory).controls)
        };
        (header, calls, &mut controls[..count])
    }

    /// The offsets in its library of the calls that a worker died in, innermost first.
    pub fn crash_frames(&self) -> Vec<u64> {
        // SAFETY: it is mapped, and holds only atomics.
        let frames = unsafe { &(*self.memory).crash_frames };
        frames.iter().map(|frame| frame.load(Relaxed).into()).take_while(|&it| it != 0).collect()
    }

    /// For a worker's signal handler: the header, and the room for its crash frames.
    pub fn for_signal_handler(&self) -> (&'static Header, &'static [AtomicU32]) {
        assert!(self.side == Side::Worker);
        // SAFETY: a worker's end is never unmapped.
        unsafe { (&(*self.memory).header, &(*self.memory).crash_frames) }
    }

    fn message(&self) -> *mut u8 {
        // SAFETY: the field lies within the mapping.
        unsafe { (&raw mut (*self.memory).message).cast() }
    }

    fn futex(&self, operation: libc::c_int, value: u32, limit: Option<Duration>) {
        let limit = limit.map(|limit| libc::timespec {
            tv_sec: limit.as_secs() as libc::time_t,
            tv_nsec: limit.subsec_nanos().into(),
        });
        let limit = limit.as_ref().map_or(ptr::null(), ptr::from_ref);
        // SAFETY: the word is mapped, and the limit is null or outlives the call.
        unsafe { libc::syscall(libc::SYS_futex, &self.header().turn, operation, value, limit) };
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        if self.side == Side::Host {
            // SAFETY: nothing borrows from the mapping any more.
            unsafe { libc::munmap(self.memory.cast(), size_of::<Memory>()) };
        }
    }
}
