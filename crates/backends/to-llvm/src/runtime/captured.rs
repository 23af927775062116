//! A code generator turns some instructions into calls of the C library, such as `llvm.intr.floor`
//! on a processor that cannot round. If the module defines a function of that name, the call would
//! reach that. So there the instruction becomes a call at once, which [`bind`](super::bind) directs.

use laminir::prelude::*;
use laminir_llvm as llvm;

use super::libm;
use super::names::PREFIX;
use crate::build::Build;
use crate::symbols::{is_declaration, top_block};

/// Returns whether the module has such a function.
pub(crate) fn call_explicitly(module: &mut Body) -> bool {
    let defined = module
        .ops(top_block(module))
        .filter(|&op| !is_declaration(op, module));
    let taken: Vec<&str> = defined
        .filter_map(|op| libm::stem(module.symbol_name(op)?))
        .collect();
    if taken.is_empty() {
        return false;
    }
    for function in module.nested_ops() {
        Rewriter::new(module, None).inside(function, |rw| {
            let ops: Vec<Op> = rw.walk(rw.root()).collect();
            for op in ops {
                if let Some(stem) = function_of(rw.kind(op)).filter(|stem| taken.contains(stem)) {
                    rw.focus(op);
                    replace_by_calls(op, stem, rw);
                }
            }
        });
    }
    true
}

/// The name that the function for `double` would have.
fn function_of(kind: OpKind) -> Option<&'static str> {
    if kind == llvm::FRem::kind() {
        Some("fmod")
    } else {
        kind.name().strip_prefix("llvm.intr.")
    }
}

fn replace_by_calls(op: Op, stem: &str, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(rw.result(op));
    let operands = rw.operands(op).to_vec();
    let Some(count) = ty.element_count() else {
        let result = call(stem, &operands, rw)?;
        return rw.replace(op, result);
    };
    let mut row = rw.poison(ty);
    for lane in (0..count).map(Mixed::Static) {
        let arguments: Vec<Value> = operands
            .iter()
            .map(|&operand| rw.lane(operand, lane))
            .collect();
        let result = call(stem, &arguments, rw)?;
        row = rw.with_lane(row, result, lane);
    }
    rw.replace(op, row)
}

fn call(stem: &str, arguments: &[Value], rw: &mut Rewriter) -> Option<Value> {
    let ty = rw.type_of(arguments[0]);
    if let Some(name) = libm::function_for(stem, ty.as_float()?) {
        return rw.call(Ident::new(&format!("{PREFIX}{name}")), arguments, Some(ty));
    }
    let wide: Vec<Value> = arguments
        .iter()
        .map(|&it| rw.value(llvm::FPExt::new(it, Type::F32)))
        .collect();
    let result = call(stem, &wide, rw)?;
    Some(rw.value(llvm::FPTrunc::new(result, ty)))
}
