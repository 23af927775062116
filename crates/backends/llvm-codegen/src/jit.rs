//! Loading an object file into this process.

use std::collections::HashMap;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, OnceLock};

use laminir_native::Code;
use llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use llvm_sys::error::LLVMErrorRef;
use llvm_sys::orc2::lljit::*;
use llvm_sys::orc2::*;

use crate::messages::{c_string, check};

/// Code that stays loaded as long as this does.
pub(crate) struct Loaded {
    jit: LLVMOrcLLJITRef,
    exports: HashMap<String, u64>,
    /// The first thing that went wrong while linking. The session points to it.
    problem: Arc<OnceLock<String>>,
}

// SAFETY: nothing in the JIT belongs to a thread.
unsafe impl Send for Loaded {}
// SAFETY: only `drop` touches the JIT once it has linked.
unsafe impl Sync for Loaded {}

impl Loaded {
    /// Links `object` to the `imports`, and for what LLVM's own code calls, to the libraries of this process.
    pub fn new(
        object: &[u8],
        imports: Vec<(*const c_void, String)>,
        exports: Vec<String>,
    ) -> Result<Self, String> {
        let mut loaded = Self::empty()?;
        for (address, name) in imports {
            loaded.define(&name, address)?;
        }
        // SAFETY: the JIT takes the buffer, even if it fails.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                object.as_ptr().cast(),
                object.len(),
                c"module".as_ptr(),
            );
            check(LLVMOrcLLJITAddObjectFile(
                loaded.jit,
                LLVMOrcLLJITGetMainJITDylib(loaded.jit),
                buffer,
            ))?;
        }
        for name in exports {
            let address = loaded.look_up(&name)?;
            loaded.exports.insert(name, address);
        }
        Ok(loaded)
    }

    fn empty() -> Result<Self, String> {
        extern "C" fn keep(problem: *mut c_void, error: LLVMErrorRef) {
            // SAFETY: `problem` outlives the session, which may report on any thread. The error is
            // ours to consume.
            unsafe {
                _ = check(error).map_err(|text| (*problem.cast::<OnceLock<String>>()).set(text))
            }
        }
        // SAFETY: the JIT is used only if it was made.
        unsafe {
            let mut jit = ptr::null_mut();
            check(LLVMOrcCreateLLJIT(&mut jit, ptr::null_mut()))?;
            let loaded = Self {
                jit,
                exports: HashMap::new(),
                problem: Arc::default(),
            };
            let session = LLVMOrcLLJITGetExecutionSession(jit);
            LLVMOrcExecutionSessionSetErrorReporter(
                session,
                keep,
                Arc::as_ptr(&loaded.problem).cast_mut().cast(),
            );
            Ok(loaded)
        }
    }

    fn define(&self, name: &str, address: *const c_void) -> Result<(), String> {
        let name = c_string(name)?;
        let flags = LLVMJITSymbolFlags {
            GenericFlags: LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8,
            TargetFlags: 0,
        };
        // SAFETY: the unit takes the interned name, and the library takes the unit. No name comes twice.
        unsafe {
            let mut symbol = LLVMOrcCSymbolMapPair {
                Name: LLVMOrcLLJITMangleAndIntern(self.jit, name.as_ptr()),
                Sym: LLVMJITEvaluatedSymbol {
                    Address: address as u64,
                    Flags: flags,
                },
            };
            check(LLVMOrcJITDylibDefine(
                LLVMOrcLLJITGetMainJITDylib(self.jit),
                LLVMOrcAbsoluteSymbols(&mut symbol, 1),
            ))
        }
    }

    /// The first call links the object.
    fn look_up(&self, name: &str) -> Result<u64, String> {
        let name = c_string(name)?;
        let mut address = 0;
        // SAFETY: the name outlives the call.
        match unsafe { check(LLVMOrcLLJITLookup(self.jit, &mut address, name.as_ptr())) } {
            Ok(()) => Ok(address),
            Err(consequence) => Err(self.problem.get().cloned().unwrap_or(consequence)),
        }
    }
}

impl Code for Loaded {
    fn address(&self, name: &str) -> Option<*const c_void> {
        self.exports.get(name).map(|&address| address as _)
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: whoever runs the code holds this.
        _ = unsafe { check(LLVMOrcDisposeLLJIT(self.jit)) };
    }
}
