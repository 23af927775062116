//! An LLVM module, behind an owner that frees it.

use std::cell::RefCell;
use std::ffi::c_void;
use std::iter::successors;
use std::rc::Rc;
use std::{ptr, slice};

use laminir_native::Weights;
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::core::*;
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMDiagnosticSeverity, LLVMLinkage};

use crate::messages::{c_string, present, take_message};

/// An LLVM module, and the context that it alone lives in. A context serves one thread at a time.
pub(crate) struct Unit {
    pub context: LLVMContextRef,
    pub module: LLVMModuleRef,
    /// The first error that LLVM has reported. The context points to it, which a moved `Box` would
    /// not allow.
    error: Rc<RefCell<Option<String>>>,
}

impl Unit {
    pub fn parse(text: &str) -> Result<Self, String> {
        extern "C" fn keep(diagnostic: LLVMDiagnosticInfoRef, error: *mut c_void) {
            // SAFETY: `error` is the unit's, which outlives the context. The description is ours to
            // free.
            unsafe {
                if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
                    let error = &*error.cast::<RefCell<Option<String>>>();
                    error
                        .borrow_mut()
                        .get_or_insert(take_message(LLVMGetDiagInfoDescription(diagnostic)));
                }
            }
        }
        // SAFETY: the context is new, and outlives the module. Without a handler, an error would
        // end the process. The buffer is a copy, and stays ours.
        unsafe {
            let mut unit = Self {
                context: LLVMContextCreate(),
                module: ptr::null_mut(),
                error: Rc::default(),
            };
            LLVMContextSetDiagnosticHandler(
                unit.context,
                Some(keep),
                Rc::as_ptr(&unit.error).cast_mut().cast(),
            );

            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                text.as_ptr().cast(),
                text.len(),
                c"module".as_ptr(),
            );
            let mut message = ptr::null_mut();
            let has_failed =
                LLVMParseIRInContext2(unit.context, buffer, &mut unit.module, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            if has_failed {
                return Err(format!(
                    "LLVM rejects this: {}",
                    take_message(message).trim_end()
                ));
            }
            Ok(unit)
        }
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

    /// Gives `weights` to the global that declares them. If nothing needs them, they are left out.
    pub fn define(&self, weights: &Weights) -> Result<(), String> {
        let name = c_string(weights.name)?;
        let bytes = &weights.bytes;
        let alignment = u32::try_from(weights.alignment).map_err(|error| error.to_string())?;
        // SAFETY: LLVM copies the name and the bytes. The declaration is deleted only once it has
        // no use, and a pointer has one type whatever it points to.
        unsafe {
            let declared = present(LLVMGetNamedGlobal(self.module, name.as_ptr()));
            if declared.is_none() && !weights.is_exported {
                return Ok(());
            }
            let value =
                LLVMConstStringInContext2(self.context, bytes.as_ptr().cast(), bytes.len(), 1);
            let global = LLVMAddGlobal(self.module, LLVMTypeOf(value), c"".as_ptr());
            if let Some(declared) = declared {
                LLVMReplaceAllUsesWith(declared, global);
                LLVMDeleteGlobal(declared);
            }
            LLVMSetValueName2(global, name.as_ptr(), weights.name.len());
            LLVMSetInitializer(global, value);
            LLVMSetGlobalConstant(global, weights.is_constant.into());
            LLVMSetAlignment(global, alignment);
            if !weights.is_exported {
                LLVMSetLinkage(global, LLVMLinkage::LLVMInternalLinkage);
            }
        }
        Ok(())
    }

    pub fn to_text(&self) -> String {
        // SAFETY: the module is alive, and the text is ours to free.
        unsafe { take_message(LLVMPrintModuleToString(self.module)) }
    }

    pub fn take_error(&self) -> Result<(), String> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub fn functions(&self) -> Vec<LLVMValueRef> {
        // SAFETY: the list does not change while it is walked.
        unsafe {
            successors(present(LLVMGetFirstFunction(self.module)), |&it| {
                present(LLVMGetNextFunction(it))
            })
            .collect()
        }
    }

    /// The names of the functions and variables that it imports, and of those that it exports.
    pub fn linked_names(&self) -> (Vec<String>, Vec<String>) {
        let mut imported = Vec::new();
        let mut exported = Vec::new();
        // SAFETY: the list does not change while it is walked, and each value owns its name.
        unsafe {
            let variables = successors(present(LLVMGetFirstGlobal(self.module)), |&it| {
                present(LLVMGetNextGlobal(it))
            });
            for symbol in variables.chain(self.functions()) {
                if LLVMGetLinkage(symbol) != LLVMLinkage::LLVMExternalLinkage {
                    continue;
                }
                let mut length = 0;
                let start = LLVMGetValueName2(symbol, &mut length);
                let name = String::from_utf8_lossy(slice::from_raw_parts(start.cast(), length))
                    .into_owned();
                if LLVMIsDeclaration(symbol) == 0 {
                    exported.push(name)
                } else {
                    imported.push(name)
                }
            }
        }
        (imported, exported)
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        // SAFETY: both are ours, and nothing borrows them. There is no module if the text was
        // rejected.
        unsafe {
            present(self.module).inspect(|&module| LLVMDisposeModule(module));
            LLVMContextDispose(self.context)
        }
    }
}
