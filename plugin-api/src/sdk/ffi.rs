//! The few moves that both sides of the ABI make.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Result, host};
use crate::abi::{Bytes, FAILED, OK, PANICKED, Sink, Status};

/// The one guard that every call into a plugin passes. The panic hook has reported a panic's text.
#[inline]
pub fn guard(call: impl FnOnce() -> Result<()>) -> Status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => OK,
        Ok(Err(error)) => {
            host::fail(&error.to_string());
            FAILED
        }
        Err(_) => PANICKED,
    }
}

/// A slice from C, where an empty one may be null.
///
/// # Safety
/// Unless `count` is 0, `data` points to that many items, unchanged for `'a`.
#[inline]
pub unsafe fn slice<'a, T>(data: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, count) } }
}

/// A slice from C to write to.
///
/// # Safety
/// Unless `count` is 0, `data` points to that many items, which nothing else uses for `'a`.
#[inline]
pub unsafe fn slice_mut<'a, T>(data: *mut T, count: usize) -> &'a mut [T] {
    // SAFETY: the caller's promise.
    if count == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(data, count) } }
}

impl Bytes {
    /// Lends bytes or text for one call.
    pub fn lend(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        let bytes = bytes.as_ref();
        Bytes { data: bytes.as_ptr(), length: bytes.len() }
    }

    /// The bytes.
    ///
    /// # Safety
    /// They are lent for `'a`.
    pub unsafe fn as_slice<'a>(self) -> &'a [u8] {
        // SAFETY: the caller's promise.
        unsafe { slice(self.data, self.length) }
    }

    /// The bytes as text, with anything that is not UTF-8 replaced.
    ///
    /// # Safety
    /// They are lent for `'a`.
    pub unsafe fn as_text<'a>(self) -> std::borrow::Cow<'a, str> {
        // SAFETY: the caller's promise.
        String::from_utf8_lossy(unsafe { self.as_slice() })
    }
}

impl Sink {
    /// Runs `call` with a sink that appends to `buffer`.
    pub fn collect<T>(buffer: &mut Vec<u8>, call: impl FnOnce(&Sink) -> T) -> T {
        unsafe extern "C" fn append(context: *mut c_void, bytes: Bytes) {
            // SAFETY: the context is `buffer`, borrowed until `call` returns; the bytes are lent.
            unsafe { (*context.cast::<Vec<u8>>()).extend_from_slice(bytes.as_slice()) }
        }
        call(&Sink { context: std::ptr::from_mut(buffer).cast(), write: append })
    }

    /// Writes to a sink.
    ///
    /// # Safety
    /// `sink` was lent to the call under way.
    pub unsafe fn put(sink: *const Sink, bytes: &[u8]) {
        // SAFETY: the caller's promise.
        unsafe { ((*sink).write)((*sink).context, Bytes::lend(bytes)) }
    }
}
