//! Joining a translated module and the runtime.

use std::collections::HashSet;
use std::{ptr, slice};

use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::bit_reader::LLVMParseBitcodeInContext2;
use llvm_sys::core::*;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, LLVMLinkage};

use super::{Unit, c_string, take_message};
use crate::prepare::{ENTRY, LIBM_PREFIX, Prepared};

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.bc"));

impl Unit {
    /// Adds the runtime. Only the module's exports stay visible.
    pub fn link_runtime(&self, prepared: &Prepared) -> Result<(), String> {
        self.bind_libm()?;
        self.define_texts(&prepared.texts);
        // SAFETY: the buffer borrows a constant, and the linker consumes the module that is read
        // from it.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRange(
                RUNTIME.as_ptr().cast(),
                RUNTIME.len(),
                c"runtime".as_ptr(),
                0,
            );
            let mut runtime = ptr::null_mut();
            let failed = LLVMParseBitcodeInContext2(self.context, buffer, &mut runtime) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            if failed || LLVMLinkModules2(self.module, runtime) != 0 {
                return self.take_error().and(Err("cannot link the runtime".into()));
            }
            for definition in self.definitions() {
                // Calls of a weak helper appear only when code is generated, so it must look
                // needed.
                let is_helper = prepared.has_bf16
                    && LLVMGetLinkage(definition) == LLVMLinkage::LLVMWeakAnyLinkage;
                let is_visible = LLVMGetLinkage(definition) != LLVMLinkage::LLVMPrivateLinkage;
                if is_visible && !is_helper && !prepared.exports.contains(&name_of(definition)) {
                    LLVMSetLinkage(definition, LLVMLinkage::LLVMInternalLinkage);
                }
            }
        }
        Ok(())
    }

    /// Makes the runtime's function `name` visible as `exported`.
    pub fn export(&self, name: &str, exported: &str) -> Result<(), String> {
        let function = self
            .function(&c_string(name)?)
            .expect("the runtime defines it");
        // SAFETY: the function is of this module.
        unsafe {
            set_name(function, exported);
            LLVMSetLinkage(function, LLVMLinkage::LLVMExternalLinkage);
        }
        Ok(())
    }

    /// LLVM's passes may crash on what this rejects.
    pub fn verify(&self) -> Result<(), String> {
        let mut message = ptr::null_mut();
        // SAFETY: the message is always set, and is ours to free.
        unsafe {
            let is_broken = LLVMVerifyModule(
                self.module,
                LLVMVerifierFailureAction::LLVMReturnStatusAction,
                &mut message,
            );
            let message = take_message(message);
            if is_broken == 0 {
                Ok(())
            } else {
                Err(format!(
                    "LLVM rejects this: {}",
                    message.lines().next().unwrap_or_default()
                ))
            }
        }
    }

    /// Renames what is not exported, so that a private `@malloc` or `@exp` is not taken for the C
    /// library's.
    pub fn hide_all_but(&self, exports: &HashSet<String>) {
        // SAFETY: the values are of this module, and only functions get attributes.
        unsafe {
            for definition in self.definitions() {
                let name = name_of(definition);
                if exports.contains(&name) {
                    // C expects all eight bits of a `bool` to be set.
                    let is_function = !LLVMIsAFunction(definition).is_null();
                    if is_function
                        && LLVMGetReturnType(LLVMGlobalGetValueType(definition))
                            == LLVMInt1TypeInContext(self.context)
                    {
                        self.add_attribute(definition, LLVMAttributeReturnIndex, "zeroext");
                    }
                } else if name != ENTRY {
                    set_name(definition, &format!("mlir.{name}"));
                    LLVMSetLinkage(definition, LLVMLinkage::LLVMInternalLinkage);
                }
            }
        }
    }

    /// Gives the mathematical functions their true names. LLVM may move or drop their calls, but
    /// must not fold or replace them: its results differ from the library's in the last bit.
    fn bind_libm(&self) -> Result<(), String> {
        // SAFETY: the values are of this module, and the one that is deleted has no uses left.
        unsafe {
            for function in self.functions() {
                let name = name_of(function);
                let Some(name) = name.strip_prefix(LIBM_PREFIX) else {
                    continue;
                };
                if let Some(declared) = self.function(&c_string(name)?) {
                    LLVMReplaceAllUsesWith(function, declared);
                    LLVMDeleteFunction(function);
                    self.add_attribute(declared, LLVMAttributeFunctionIndex, "nobuiltin");
                    continue;
                }
                set_name(function, name);
                for attribute in [
                    "nobuiltin",
                    "memory",
                    "nounwind",
                    "willreturn",
                    "speculatable",
                ] {
                    self.add_attribute(function, LLVMAttributeFunctionIndex, attribute);
                }
            }
        }
        Ok(())
    }

    fn define_texts(&self, texts: &[u8]) {
        // SAFETY: the context copies the bytes.
        unsafe {
            let value =
                LLVMConstStringInContext2(self.context, texts.as_ptr().cast(), texts.len(), 0);
            let global = LLVMAddGlobal(self.module, LLVMTypeOf(value), c"laminir_texts".as_ptr());
            LLVMSetInitializer(global, value);
            LLVMSetGlobalConstant(global, 1);
        }
    }
}

unsafe fn name_of(value: LLVMValueRef) -> String {
    let mut length = 0;
    // SAFETY: the caller vouches for the value, which owns the name.
    unsafe {
        let start = LLVMGetValueName2(value, &mut length);
        if length == 0 {
            String::new()
        } else {
            String::from_utf8_lossy(slice::from_raw_parts(start.cast(), length)).into_owned()
        }
    }
}

unsafe fn set_name(value: LLVMValueRef, name: &str) {
    // SAFETY: the caller vouches for the value, which copies the name.
    unsafe { LLVMSetValueName2(value, name.as_ptr().cast(), name.len()) }
}
