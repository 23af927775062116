//! Computes the tensors that follow from constants, with the interpreter.

use foldhash::HashSet;
use laminir::build_module;
use laminir::prelude::*;
use laminir_func::Func;

use crate::graph::{Graph, Source, TensorId};

/// The most elements that are computed for one tensor.
const MAX_WORK: i64 = 1 << 24;
/// A result may have this many elements, or as many as a constant that it follows from.
const ALWAYS_SMALL: i64 = 1 << 16;
/// The most ops that are run for one tensor.
const MAX_OPS: usize = 1000;

/// `None` if the tensor is not constant, only moves elements, is too large, or is undefined.
pub fn evaluate(graph: &Graph, id: TensorId, body: &Body) -> Option<DenseElements> {
    let tensor = &graph.tensors[id];
    let evaluation = tensor.evaluation?;
    let count = tensor.count().as_constant()?;
    require(evaluation.work <= MAX_WORK && count <= ALWAYS_SMALL.max(evaluation.largest_constant))?;
    let Source::Computed { computation, .. } = tensor.source else {
        return None;
    };
    require(
        count > 0
            && !graph.computations[computation]
                .structure
                .payload(body)
                .is_empty(),
    )?;

    let mut ops = Vec::new();
    gather_ops(tensor.value, body, &mut HashSet::default(), &mut ops)?;
    let signature = Type::function([], [body.type_of(tensor.value)]);
    let module = build_module(body.context(), Location::UNKNOWN, |rw| {
        Func::build(rw, Func::new("constant", signature), |rw, _| {
            let mut mapping = Mapping::default();
            for &op in &ops {
                rw.clone_op(Some(body), op, &mut mapping);
            }
            mapping.get(tensor.value)
        });
        Ok(())
    });
    let run = Interpreter::default().call_for_tensors(
        &module.ok()?,
        "constant",
        &[],
        &mut std::io::sink(),
    );
    run.ok()?.ok()?.first()?.as_dense()
}

/// Adds the ops that `value` needs to `ops`, each after those that it needs. `None` if they need an
/// argument, or do more than compute.
fn gather_ops(value: Value, body: &Body, seen: &mut HashSet<Op>, ops: &mut Vec<Op>) -> Option<()> {
    let op = body.defining_op(value)?;
    if !seen.insert(op) {
        return Some(());
    }
    require(seen.len() <= MAX_OPS && body.is_effect_free(op))?;
    let captured = body
        .regions(op)
        .iter()
        .flat_map(|&region| body.captured_values(region));
    for input in body.operands(op).iter().copied().chain(captured) {
        gather_ops(input, body, seen, ops)?;
    }
    ops.push(op);
    Some(())
}
