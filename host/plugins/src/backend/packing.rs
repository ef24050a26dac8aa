//! The ABI's structs as aligned words, which can be sent to a worker or grown as a future host would.
#![allow(unsafe_code)]

use race_api::Cockpit;
use race_api::abi::{self, List, Span};
use serde::{Deserialize, Serialize};

/// The filling for the fields of a future version. As a double it is NaN.
pub(super) const UNKNOWN: u64 = 0xffff_a5a5_a5a5_a5a5;

/// A struct of the ABI.
///
/// # Safety
/// It has no padding, needs no more alignment than a word, and any bits in its numbers are a value.
pub(crate) unsafe trait Plain: Copy {
    /// Its size in words, rounded up.
    const WORDS: usize = size_of::<Self>().div_ceil(8);
}

macro_rules! plain {
    ($($name:ty),*) => {
        // SAFETY: the ABI lays out fixed-width numbers so that they need no padding.
        $(unsafe impl $crate::backend::Plain for $name {})*
    };
}
pub(super) use plain;
plain!(f64, abi::Car, abi::Controls, abi::DragsterControls, abi::DragsterSituation, abi::Nearby);
plain!(abi::Obstacle, abi::Pits, abi::Rival, abi::RoadPoint, abi::Route, abi::Segment);
plain!(abi::Situation);

/// Appends `item`, and after it `growth` words that this version knows nothing of.
#[inline]
pub(crate) fn pack_grown<T: Plain>(words: &mut Vec<u64>, item: &T, growth: usize) {
    let start = words.len();
    words.resize(start + T::WORDS + growth, UNKNOWN);
    pack_into(&mut words[start..], item);
}

/// Writes `item` over the start of `words`.
#[inline]
pub(crate) fn pack_into<T: Plain>(words: &mut [u64], item: &T) {
    assert!(words.len() >= T::WORDS);
    // SAFETY: the words are aligned and cover a `T`, which has no padding.
    unsafe { words.as_mut_ptr().cast::<T>().copy_from_nonoverlapping(item, 1) };
}

/// The struct at the start of `words`, if they are enough.
#[inline]
pub(crate) fn unpack<T: Plain>(words: &[u64]) -> Option<T> {
    // SAFETY: the words are aligned and cover a `T`, of which any bits are a value.
    (words.len() >= T::WORDS).then(|| unsafe { words.as_ptr().cast::<T>().read() })
}

/// Writes a situation at the start of `words`, followed by as much of its arrays as is in use, and
/// returns the number of words. It only writes, and skips the `growth` after each struct.
#[inline]
pub(crate) fn pack_cockpit(words: &mut [u64], cockpit: &Cockpit, growth: usize) -> usize {
    #[inline]
    fn array<T: Plain>(words: &mut [u64], end: &mut usize, items: &[T], growth: usize) -> Span {
        let (offset, stride) = (8 * *end as u64, T::WORDS + growth);
        for item in items {
            pack_into(&mut words[*end..], item);
            *end += stride;
        }
        Span { count: items.len() as u32, stride: 8 * stride as u32, offset }
    }
    let mut end = abi::Situation::WORDS + growth;
    let size = 8 * end as u32;
    let nearby = array(words, &mut end, cockpit.nearby(), growth);
    let ranges = array(words, &mut end, cockpit.ranges(), growth);
    let road = array(words, &mut end, cockpit.road(), growth);
    pack_into(words, &abi::Situation { size, nearby, ranges, road, ..cockpit.situation });
    end
}

/// As `pack_cockpit`, into words of its own.
pub(crate) fn grown_cockpit(cockpit: &Cockpit, growth: usize) -> Vec<u64> {
    let structs = 1 + cockpit.nearby.len() + cockpit.ranges.len() + cockpit.road.len();
    let mut words = vec![UNKNOWN; size_of::<Cockpit>() / 8 + structs * growth];
    let length = pack_cockpit(&mut words, cockpit, growth);
    words.truncate(length);
    words
}

/// An array of structs that stays in place when the block moves.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Block {
    words: Vec<u64>,
    /// Words from one item to the next.
    stride: usize,
}

impl Block {
    pub fn of<T: Plain>(items: &[T], growth: usize) -> Block {
        let mut words = Vec::with_capacity(items.len() * (T::WORDS + growth));
        items.iter().for_each(|item| pack_grown(&mut words, item, growth));
        Block { words, stride: T::WORDS + growth }
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn first<T: Plain>(&self) -> Option<T> {
        unpack(&self.words)
    }

    pub fn list(&self) -> List {
        let count = self.words.len().checked_div(self.stride).unwrap_or(0) as u32;
        List { items: self.words.as_ptr().cast(), count, stride: 8 * self.stride as u32 }
    }
}

/// Keeps structs that hold pointers in place, for as long as an instance may read them.
pub(super) struct Arena {
    blocks: Vec<Vec<std::mem::MaybeUninit<u64>>>,
    texts: Vec<std::ffi::CString>,
    growth: usize,
}

impl Arena {
    pub fn new(growth: usize) -> Arena {
        Arena { blocks: Vec::new(), texts: Vec::new(), growth }
    }

    /// The size of a `T` once it is grown, bytes.
    pub fn size<T>(&self) -> u32 {
        (size_of::<T>() + 8 * self.growth) as u32
    }

    pub fn list<T: Copy>(&mut self, items: &[T]) -> List {
        const { assert!(align_of::<T>() <= 8 && size_of::<T>().is_multiple_of(8)) };
        let stride = self.size::<T>();
        let words = vec![std::mem::MaybeUninit::new(UNKNOWN); items.len() * stride as usize / 8];
        let start = self.blocks.push_mut(words).as_mut_ptr();
        for (index, item) in items.iter().enumerate() {
            // SAFETY: the block is aligned, and has a stride's room for each item.
            unsafe { start.byte_add(index * stride as usize).cast::<T>().write(*item) };
        }
        List { items: start.cast(), count: items.len() as u32, stride }
    }

    pub fn keep<T: Copy>(&mut self, item: T) -> *const T {
        self.list(&[item]).items.cast()
    }

    /// Text for C, up to any zero byte.
    pub fn text(&mut self, text: impl AsRef<std::ffi::OsStr>) -> *const std::ffi::c_char {
        let bytes = text.as_ref().as_encoded_bytes().split(|&byte| byte == 0).next();
        let text = std::ffi::CString::new(bytes.unwrap_or_default()).unwrap_or_default();
        self.texts.push_mut(text).as_ptr()
    }
}
