//! Handing the chunks of a parallel loop to the pool.
//!
//! ```mlir
//! %chunk = llvm.call @laminir.each_chunk(%count)      llvm.store of the rest in %frame
//! llvm.call @laminir.loop0(%chunk, the rest)          llvm.call @laminir.parallel(@laminir.loop0.task, %frame, %count)
//! ```
//!
//! Until here the loop is a plain call, so the lowering has given each argument a type that can be
//! stored, whatever it was in the module.

use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_to_llvm::Build;
use laminir_to_llvm::backend::function;

use crate::prepare::functions::{add_function, each_function, new_function};
use crate::runtime::PARALLEL;

/// Stands for each number below its argument, in the one call that takes its result.
pub(super) const EACH_CHUNK: &str = "laminir.each_chunk";

pub(in crate::prepare) fn fork_loops(module: &mut Body) {
    let mut tasks = Vec::new();
    each_function(module, |rw| {
        let is_marker = |&op: &Op| {
            rw.cast::<llvm::Call>(op)
                .is_some_and(|call| call.callee == Some(EACH_CHUNK.into()))
        };
        let markers: Vec<Op> = rw.walk(rw.root()).filter(is_marker).collect();
        tasks.extend(markers.into_iter().map(|marker| fork(marker, rw)));
    });
    tasks
        .into_iter()
        .for_each(|task| add_function(module, task));
}

/// Returns the function that the pool calls for each chunk.
fn fork(marker: Op, rw: &mut Rewriter) -> Body {
    let count = rw.operands(marker)[0];
    let call = rw
        .users(rw.result(marker))
        .next()
        .expect("the loop is called with it");
    let chunk_function = rw
        .cast::<llvm::Call>(call)
        .and_then(|call| call.callee)
        .expect("it is called by name");
    let captured = rw.operands(call)[1..].to_vec();
    let types = rw.types_of(&captured);
    let frame_type = llvm::struct_of(types.clone());

    let name = format!("{chunk_function}.task");
    let head = function(
        &name,
        &[llvm::ptr(), Type::I64],
        None,
        llvm::Linkage::Internal,
    );
    let task = new_function(
        rw.context(),
        head.at(rw.location(call)),
        |rw, parameters| {
            let mut arguments = vec![parameters[1]];
            for (&ty, field) in types.iter().zip(0..) {
                let address = rw.field_address(parameters[0], frame_type, field);
                arguments.push(rw.load(ty, address));
            }
            rw.call(chunk_function, &arguments, None)
        },
    );

    rw.focus(call);
    let frame = rw.stack_slot(frame_type, 1);
    for (value, field) in captured.into_iter().zip(0..) {
        let address = rw.field_address(frame, frame_type, field);
        rw.store(value, address);
    }
    let task_address = rw.address_of(Ident::new(&name), llvm::ptr());
    rw.call(PARALLEL.into(), &[task_address, frame, count], None);
    rw.erase_all(&[call, marker]);
    task
}
