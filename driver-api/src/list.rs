//! Safe reading of the ABI's arrays and text.
#![allow(unsafe_code)]

use crate::abi::{List, Situation, Span};
use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

/// The items of an array whose stride may be greater than a `T`, as it is under a newer host.
#[derive(Debug)]
pub struct Items<'a, T> {
    next: *const u8,
    left: usize,
    stride: usize,
    items: PhantomData<&'a [T]>,
}

impl<'a, T> Items<'a, T> {
    /// The items of `list`.
    ///
    /// # Safety
    /// Each item must begin with a valid, aligned `T` that stays unchanged for `'a`.
    #[inline]
    pub unsafe fn of(list: List) -> Items<'a, T> {
        let (left, stride) = (list.count as usize, list.stride as usize);
        Items { next: list.items.cast(), left, stride, items: PhantomData }
    }

    /// # Safety
    /// As for [`Items::of`], with the items following `situation` as `span` says.
    #[inline]
    pub(crate) unsafe fn following(situation: *const Situation, span: Span) -> Items<'a, T> {
        let items = situation.wrapping_byte_add(span.offset as usize).cast();
        // SAFETY: the caller guarantees that the items are valid.
        unsafe { Items::of(List { items, count: span.count, stride: span.stride }) }
    }

    /// The item `index` places on.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&'a T> {
        // SAFETY: the index is within the array that the constructor's caller guaranteed.
        (index < self.left).then(|| unsafe { &*self.next.add(index * self.stride).cast() })
    }
}

impl<T> Clone for Items<'_, T> {
    fn clone(&self) -> Self {
        Items { ..*self }
    }
}

impl<'a, T> From<&'a [T]> for Items<'a, T> {
    fn from(items: &'a [T]) -> Self {
        let (next, left) = (items.as_ptr().cast(), items.len());
        Items { next, left, stride: size_of::<T>(), items: PhantomData }
    }
}

impl<'a, T> Iterator for Items<'a, T> {
    type Item = &'a T;

    #[inline]
    fn next(&mut self) -> Option<&'a T> {
        let item = self.get(0)?;
        self.next = self.next.wrapping_add(self.stride);
        self.left -= 1;
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<T> ExactSizeIterator for Items<'_, T> {}

impl List {
    /// A list that points at `items`, and is good for as long as they stay where they are.
    pub const fn of<T>(items: &[T]) -> List {
        List {
            items: items.as_ptr().cast(),
            count: items.len() as u32,
            stride: size_of::<T>() as u32,
        }
    }
}

/// The text at `pointer`; empty if that is null or the text is not UTF-8.
///
/// # Safety
/// `pointer` must be null or point at text that ends in a zero byte and stays unchanged for `'a`.
pub(crate) unsafe fn text<'a>(pointer: *const c_char) -> &'a str {
    if pointer.is_null() {
        return "";
    }
    // SAFETY: the caller guarantees that the text is valid.
    unsafe { CStr::from_ptr(pointer) }.to_str().unwrap_or_default()
}

/// `text` for C, with spaces in place of zero bytes.
pub(crate) fn c_text(text: &str) -> std::ffi::CString {
    std::ffi::CString::new(text.replace('\0', " ")).unwrap_or_default()
}
