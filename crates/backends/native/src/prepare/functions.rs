//! Visiting and adding the functions of a module.

use laminir::prelude::*;
use laminir_func::Func;
use laminir_llvm as llvm;
use laminir_to_llvm::backend::top_block;

/// Those that are not lowered yet.
pub(super) fn functions(module: &Body) -> impl Iterator<Item = Op> {
    module
        .ops(top_block(module))
        .filter(|&op| module.is::<Func>(op))
}

/// Edits each function, lowered or not.
pub(crate) fn each_function(module: &mut Body, mut edit: impl FnMut(&mut Rewriter)) {
    for op in module.nested_ops() {
        if module.is::<Func>(op) || module.is::<llvm::Func>(op) {
            Rewriter::new(module, None).inside(op, &mut edit);
        }
    }
}

pub(crate) fn add_function(module: &mut Body, function: Body) {
    let op = module.adopt(function);
    module.move_op(op, InsertPoint::End(top_block(module)));
}

/// An `llvm.func` that runs `code` on its parameters, and returns what that gives.
pub(crate) fn new_function(
    context: &Context,
    head: NewOp<llvm::Func>,
    code: impl FnOnce(&mut Rewriter, &[Value]) -> Option<Value>,
) -> Body {
    let mut function = Body::new(context, head);
    fill_function(&mut Rewriter::new(&mut function, None), code);
    function
}

/// As [`new_function`], for the declaration at the root of `rw`.
pub(crate) fn fill_function(
    rw: &mut Rewriter,
    code: impl FnOnce(&mut Rewriter, &[Value]) -> Option<Value>,
) {
    let root = rw.root();
    rw.locate(rw.location(root));
    rw.block(
        rw.regions(root)[0],
        &signature_of(root, rw).inputs,
        |rw, parameters| {
            let result = code(rw, parameters);
            rw.build(llvm::Return::new(result));
        },
    );
}

pub(crate) fn signature_of(function: Op, body: &Body) -> &'static FunctionType {
    body.interface::<dyn FunctionLike>(function)
        .expect("it is a function")
        .signature()
}

pub(crate) fn has_code(function: &Body) -> bool {
    function
        .entry(function.regions(function.root())[0])
        .is_some()
}
