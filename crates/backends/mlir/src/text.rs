//! Upstream's strings are any bytes. Melior panics on one that is empty and fails on one that is
//! not UTF-8, and a panic in a callback from C ends the process, so they are read here.

use std::ffi::c_void;
use std::slice;

use mlir_sys::{MlirIdentifier, MlirStringCallback, MlirStringRef, mlirIdentifierStr};

/// # Safety
///
/// `text` must be alive for `'a`.
unsafe fn bytes<'a>(text: MlirStringRef) -> &'a [u8] {
    if text.length == 0 {
        &[]
    } else {
        // SAFETY: the caller vouches for the text. The address of an empty one may be null.
        unsafe { slice::from_raw_parts(text.data.cast(), text.length) }
    }
}

/// # Safety
///
/// The context of `name` must be alive.
pub(crate) unsafe fn identifier(name: MlirIdentifier) -> String {
    // SAFETY: the context owns the bytes.
    String::from_utf8_lossy(unsafe { bytes(mlirIdentifierStr(name)) }).into_owned()
}

/// As [`written`], for text, whose pieces may end inside a character.
pub(crate) fn printed<R>(print: impl FnOnce(MlirStringCallback, *mut c_void) -> R) -> (R, String) {
    let (result, bytes) = written(print);
    (result, String::from_utf8_lossy(&bytes).into_owned())
}

/// The result of `write`, and all that it has passed to the callback.
pub(crate) fn written<R>(write: impl FnOnce(MlirStringCallback, *mut c_void) -> R) -> (R, Vec<u8>) {
    unsafe extern "C" fn append(piece: MlirStringRef, all: *mut c_void) {
        // SAFETY: `all` is the vector below, and `piece` is alive during the call.
        unsafe { (*all.cast::<Vec<u8>>()).extend_from_slice(bytes(piece)) }
    }
    let mut all = Vec::<u8>::new();
    let result = write(Some(append), (&raw mut all).cast());
    (result, all)
}
