//! Handing the chunks of a parallel loop to the pool.
//!
//! ```llvm
//! %chunk = call i64 @laminir_each_chunk(i64 %count)     store each of the rest in %frame
//! call void @loop(i64 %chunk, the rest)                 call void @laminir_parallel(@task, %frame, %count)
//! ```
//!
//! Until here the loop is a plain call, so constants can be propagated into it, and each argument
//! has an LLVM type by now, whatever it was in the module.

use std::iter::successors;

use llvm_sys::LLVMLinkage;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Unit, c_string, present};
use crate::prepare::EACH_CHUNK;

impl Unit {
    pub fn has_parallel_loops(&self) -> bool {
        self.marker().is_some()
    }

    fn marker(&self) -> Option<LLVMValueRef> {
        self.function(&c_string(EACH_CHUNK).ok()?)
    }

    /// The runtime must be linked, and nothing of it dropped yet.
    pub fn fork_loops(&self) {
        let Some(marker) = self.marker() else { return };
        let parallel = self
            .function(c"laminir_parallel")
            .expect("the runtime defines it");
        // SAFETY: the users are listed before any is erased. Only a call takes the result of the
        // marker.
        unsafe {
            let builder = LLVMCreateBuilderInContext(self.context);
            for chunk in users(marker) {
                for call in users(chunk) {
                    self.fork(builder, call, LLVMGetOperand(chunk, 0), parallel);
                }
                LLVMInstructionEraseFromParent(chunk);
            }
            LLVMDisposeBuilder(builder);
        }
    }

    unsafe fn fork(
        &self,
        builder: LLVMBuilderRef,
        call: LLVMValueRef,
        count: LLVMValueRef,
        parallel: LLVMValueRef,
    ) {
        let unnamed = c"".as_ptr();
        // SAFETY: the caller vouches for the values, and each list is passed with its own length.
        unsafe {
            let invoke = |function, arguments: &mut [LLVMValueRef]| {
                let ty = LLVMGlobalGetValueType(function);
                LLVMBuildCall2(
                    builder,
                    ty,
                    function,
                    arguments.as_mut_ptr(),
                    arguments.len() as u32,
                    unnamed,
                );
            };
            let captured: Vec<_> = (1..LLVMGetNumArgOperands(call))
                .map(|index| LLVMGetOperand(call, index))
                .collect();
            let mut types: Vec<_> = captured.iter().map(|&value| LLVMTypeOf(value)).collect();
            let layout =
                LLVMStructTypeInContext(self.context, types.as_mut_ptr(), types.len() as u32, 0);
            let field = |frame, index: usize| {
                LLVMBuildStructGEP2(builder, layout, frame, index as u32, unnamed)
            };

            let mut parameters = [LLVMPointerTypeInContext(self.context, 0), LLVMTypeOf(count)];
            let signature = LLVMFunctionType(
                LLVMVoidTypeInContext(self.context),
                parameters.as_mut_ptr(),
                2,
                0,
            );
            let task = LLVMAddFunction(self.module, c"laminir.task".as_ptr(), signature);
            LLVMSetLinkage(task, LLVMLinkage::LLVMInternalLinkage);
            LLVMPositionBuilderAtEnd(
                builder,
                LLVMAppendBasicBlockInContext(self.context, task, unnamed),
            );
            LLVMSetCurrentDebugLocation2(builder, std::ptr::null_mut());
            let load = |(index, &ty)| {
                LLVMBuildLoad2(builder, ty, field(LLVMGetParam(task, 0), index), unnamed)
            };
            let mut arguments = vec![LLVMGetParam(task, 1)];
            arguments.extend(types.iter().enumerate().map(load));
            invoke(LLVMGetCalledValue(call), &mut arguments);
            LLVMBuildRetVoid(builder);

            let caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
            LLVMPositionBuilderBefore(
                builder,
                LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(caller)),
            );
            let frame = LLVMBuildAlloca(builder, layout, unnamed);
            LLVMPositionBuilderBefore(builder, call);
            for (index, &value) in captured.iter().enumerate() {
                LLVMBuildStore(builder, value, field(frame, index));
            }
            invoke(parallel, &mut [task, frame, count]);
            LLVMInstructionEraseFromParent(call);
        }
    }
}

unsafe fn users(value: LLVMValueRef) -> Vec<LLVMValueRef> {
    // SAFETY: the caller vouches for the value, whose uses do not change while they are walked.
    unsafe {
        let uses = successors(present(LLVMGetFirstUse(value)), |&it| {
            present(LLVMGetNextUse(it))
        });
        uses.map(|it| LLVMGetUser(it)).collect()
    }
}
