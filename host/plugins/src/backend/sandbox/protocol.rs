//! What the host and a worker say to each other.
//!
//! The host first sends a `WorkerConfig`. After that each turn is either a `Job`, or a tick's packed
//! calls. The worker answers with a `Reply`, which it leaves out when it is empty.

use crate::Fault;
use crate::backend::Answer;
use crate::backend::packing::pack_cockpit;
use crate::scratch::Folders;
use race_api::Cockpit;
use race_sim::Notes;
use serde::{Deserialize, Serialize};

/// The last argument of a program that is to be a worker.
pub(super) const WORKER_FLAG: &str = "--serve-as-worker";
/// The longest reply, bytes: enough for all that a driver may store.
pub(super) const MAX_REPLY: usize = 20 << 20;

/// What a worker is for.
#[derive(Serialize, Deserialize)]
pub(super) struct WorkerConfig<'a> {
    /// The host's process.
    pub host: u32,
    pub name: &'a str,
    #[serde(with = "serde_bytes")]
    pub library: &'a [u8],
    /// How many copies of the library it will need.
    pub copies: usize,
    /// Whether it will have several instances.
    pub is_shared: bool,
    /// With the root of the scratch folders as `scratch`, and the folder to start in as `working`.
    pub folders: Folders,
    /// Bytes.
    pub memory: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Reply {
    pub answer: Answer,
    /// The instances that failed.
    pub faults: Vec<(usize, Fault)>,
    /// The car of each note is the number of its instance.
    pub notes: Notes,
}

impl Reply {
    pub fn encode(&mut self) -> Vec<u8> {
        if matches!(self.answer, Answer::Done) && self.faults.is_empty() && self.notes.is_empty() {
            return Vec::new();
        }
        let bytes = encode(self);
        if bytes.len() <= MAX_REPLY {
            return bytes;
        }
        self.notes = Notes::default();
        encode(self)
    }

    /// Reads what a worker with this many instances sent, trusting none of it.
    pub fn decode(bytes: &[u8], instances: usize) -> Option<Reply> {
        let mut reply: Reply = postcard::from_bytes(bytes).ok()?;
        for (_, fault) in &mut reply.faults {
            *fault = Fault::new(fault.failure, &fault.detail);
        }
        let Notes { logs, drawings } = &reply.notes;
        let noted = logs.iter().map(|log| log.car).chain(drawings.iter().map(|shape| shape.car));
        let mut named = noted.chain(reply.faults.iter().map(|(instance, _)| *instance));
        let known = named.all(|instance| instance < instances);
        drop(named);
        known.then_some(reply)
    }
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("every message has a known length")
}

/// Writes a call at the start of `words`, and returns its length: a word with the instance and two
/// lengths, the cockpit, and the packed rivals.
#[inline]
pub(super) fn pack_call(
    words: &mut [u64],
    instance: usize,
    cockpit: &Cockpit,
    field: &[u64],
) -> usize {
    let view = pack_cockpit(&mut words[1..], cockpit, 0);
    words[0] = (instance | view << 16 | field.len() << 32) as u64;
    if !field.is_empty() {
        words[1 + view..][..field.len()].copy_from_slice(field);
    }
    1 + view + field.len()
}

/// Takes the first call off `words`: its instance, cockpit and rivals.
#[inline]
pub(super) fn unpack_call<'a>(words: &mut &'a [u64]) -> Option<(usize, &'a [u64], &'a [u64])> {
    let head = *words.split_off_first()? as usize;
    Some((head & 0xffff, words.split_off(..head >> 16 & 0xffff)?, words.split_off(..head >> 32)?))
}
