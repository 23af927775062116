//! Strings and errors as LLVM's C API takes and gives them.

use std::ffi::{CStr, CString, c_char};

use llvm_sys::core::LLVMDisposeMessage;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};

pub(crate) fn present<T>(pointer: *mut T) -> Option<*mut T> {
    (!pointer.is_null()).then_some(pointer)
}

/// The text of a message that LLVM has allocated, which is freed.
pub(crate) unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the caller owns the message.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}

/// Consumes what a fallible call has returned.
pub(crate) unsafe fn check(error: LLVMErrorRef) -> Result<(), String> {
    let Some(error) = present(error) else {
        return Ok(());
    };
    // SAFETY: the caller owns the error, and asking for its message consumes it.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}

pub(crate) fn c_string(text: &str) -> Result<CString, String> {
    CString::new(text).map_err(|_| format!("{text:?} holds a null character"))
}
