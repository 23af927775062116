//! Loading an object file into this process.

use std::ffi::{CStr, CString, c_void};
use std::ptr;
use std::sync::{Arc, OnceLock};

use llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use llvm_sys::error::LLVMErrorRef;
use llvm_sys::orc2::LLVMOrcExecutionSessionSetErrorReporter;
use llvm_sys::orc2::lljit::*;

use super::check;

/// Code that stays loaded as long as this does.
pub(crate) struct Loaded {
    jit: LLVMOrcLLJITRef,
    address: u64,
    /// The first thing that went wrong while linking. The session points to it.
    problem: Arc<OnceLock<String>>,
}

// SAFETY: nothing in the JIT belongs to a thread.
unsafe impl Send for Loaded {}

impl Loaded {
    /// Links `object` to the libraries of this process, and finds `symbol` in it.
    pub fn new(object: &[u8], symbol: &CStr) -> Result<Self, String> {
        extern "C" fn keep(problem: *mut c_void, error: LLVMErrorRef) {
            // SAFETY: `problem` outlives the session, which may report on any thread. The error is
            // ours to consume.
            unsafe {
                _ = check(error).map_err(|text| (*problem.cast::<OnceLock<String>>()).set(text))
            }
        }
        // SAFETY: the JIT takes the buffer, even if it fails.
        unsafe {
            let mut jit = ptr::null_mut();
            check(LLVMOrcCreateLLJIT(&mut jit, ptr::null_mut()))?;
            let mut loaded = Self {
                jit,
                address: 0,
                problem: Arc::default(),
            };
            let session = LLVMOrcLLJITGetExecutionSession(jit);
            LLVMOrcExecutionSessionSetErrorReporter(
                session,
                keep,
                Arc::as_ptr(&loaded.problem).cast_mut().cast(),
            );
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                object.as_ptr().cast(),
                object.len(),
                c"module".as_ptr(),
            );
            check(LLVMOrcLLJITAddObjectFile(
                jit,
                LLVMOrcLLJITGetMainJITDylib(jit),
                buffer,
            ))?;
            match check(LLVMOrcLLJITLookup(
                jit,
                &mut loaded.address,
                symbol.as_ptr(),
            )) {
                Ok(()) => Ok(loaded),
                Err(consequence) => Err(loaded.problem.get().cloned().unwrap_or(consequence)),
            }
        }
    }

    pub fn address(&self) -> *const c_void {
        self.address as _
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: the code runs only in other processes.
        _ = unsafe { check(LLVMOrcDisposeLLJIT(self.jit)) };
    }
}

/// Whether the C library, or its mathematics, defines `name`. What else this process has loaded
/// does not count.
pub(crate) fn is_in_c_library(name: &str) -> bool {
    let Ok(name) = CString::new(name) else {
        return false;
    };
    // SAFETY: the handle is closed only if it was opened, and the address is never used.
    unsafe {
        // A search of libm goes on in libc. Where there is no such file, all of the process is
        // searched.
        let handle = libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_LAZY);
        let address = libc::dlsym(
            if handle.is_null() {
                libc::RTLD_DEFAULT
            } else {
                handle
            },
            name.as_ptr(),
        );
        if !handle.is_null() {
            libc::dlclose(handle);
        }
        !address.is_null()
    }
}
