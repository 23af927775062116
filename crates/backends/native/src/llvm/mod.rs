//! What is needed of LLVM's C API, behind owners that free what they hold.

mod fork;
mod jit;
mod link;
mod machine;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::iter::successors;
use std::rc::Rc;

use laminir_mlir::Bridge;
use laminir_mlir::melior::ir::Module;
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use llvm_sys::prelude::*;

pub(crate) use jit::{Loaded, is_in_c_library};
pub(crate) use machine::Machine;

/// An LLVM module, and the context that it alone lives in. A context serves one thread at a time.
pub(crate) struct Unit {
    context: LLVMContextRef,
    module: LLVMModuleRef,
    /// The first error that LLVM has reported. The context points to it, which a moved `Box` would
    /// not allow.
    error: Rc<RefCell<Option<String>>>,
}

impl Unit {
    pub fn translate(bridge: &Bridge, lowered: &Module) -> laminir::Result<Self> {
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
        // end the process.
        unsafe {
            let mut unit = Self {
                context: LLVMContextCreate(),
                module: std::ptr::null_mut(),
                error: Rc::default(),
            };
            LLVMContextSetDiagnosticHandler(
                unit.context,
                Some(keep),
                Rc::as_ptr(&unit.error).cast_mut().cast(),
            );
            unit.module = bridge.translate(lowered, unit.context.cast())?.cast();
            Ok(unit)
        }
    }

    pub fn to_text(&self) -> String {
        // SAFETY: the module is alive, and the text is ours to free.
        unsafe { take_message(LLVMPrintModuleToString(self.module)) }
    }

    fn take_error(&self) -> Result<(), String> {
        self.error.take().map_or(Ok(()), Err)
    }

    fn function(&self, name: &CStr) -> Option<LLVMValueRef> {
        // SAFETY: the module is alive.
        present(unsafe { LLVMGetNamedFunction(self.module, name.as_ptr()) })
    }

    fn functions(&self) -> Vec<LLVMValueRef> {
        // SAFETY: the list does not change while it is walked.
        unsafe {
            successors(present(LLVMGetFirstFunction(self.module)), |&it| {
                present(LLVMGetNextFunction(it))
            })
            .collect()
        }
    }

    /// The functions and variables that have a body or a value.
    fn definitions(&self) -> Vec<LLVMValueRef> {
        // SAFETY: the list does not change while it is walked.
        unsafe {
            let variables = successors(present(LLVMGetFirstGlobal(self.module)), |&it| {
                present(LLVMGetNextGlobal(it))
            });
            variables
                .chain(self.functions())
                .filter(|&it| LLVMIsDeclaration(it) == 0)
                .collect()
        }
    }

    /// Gives a function of this unit, or its result or a parameter, one of LLVM's own attributes.
    unsafe fn add_attribute(&self, function: LLVMValueRef, index: u32, name: &str) {
        // SAFETY: the caller vouches for the function.
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
            LLVMAddAttributeAtIndex(
                function,
                index,
                LLVMCreateEnumAttribute(self.context, kind, 0),
            );
        }
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        // SAFETY: both are ours, and nothing borrows them. There is no module if the translation
        // failed.
        unsafe {
            present(self.module).inspect(|&module| LLVMDisposeModule(module));
            LLVMContextDispose(self.context)
        }
    }
}

fn present<T>(pointer: *mut T) -> Option<*mut T> {
    (!pointer.is_null()).then_some(pointer)
}

/// The text of a message that LLVM has allocated, which is freed.
unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the caller owns the message.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}

/// Consumes what a fallible call has returned.
unsafe fn check(error: LLVMErrorRef) -> Result<(), String> {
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

fn c_string(text: &str) -> Result<CString, String> {
    CString::new(text).map_err(|_| format!("{text:?} holds a null character"))
}
