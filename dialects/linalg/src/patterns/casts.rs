//! Giving ops the static sizes that casts hide from them.

use laminir::prelude::*;
use laminir_memref as memref;
use laminir_tensor as tensor;

use crate::edit::replace_casting;
use crate::{
    Broadcast, LinalgOp, Map, Outline, Reduce, Softmax, Structure, Transpose, may_agree, shape_of,
};

patterns! {
    pub PATTERNS;
    /// A structured op takes its operands from before casts that only forget sizes.
    bypass_operand_casts;
    /// A cast that gives a result more static sizes is applied to the init instead.
    cast_init_for_result;
    /// A softmax takes its operands from before casts that only forget sizes.
    bypass_softmax_casts;
}

fn most_static(value: Value, body: &Body) -> Value {
    memref::Cast::most_static(tensor::Cast::most_static(value, body), body)
}

fn bypass_operand_casts(op: &View<LinalgOp>, rw: &mut Rewriter) -> Option<()> {
    let old = op.operands();
    let new: Vec<Value> = old
        .iter()
        .map(|&operand| most_static(operand, rw))
        .collect();
    require(new != old)?;
    let results = rebuild_on(op, &new, rw)?;
    replace_casting(rw, op.id, &results)
}

/// How many ops a cast may come after the op whose result it takes.
const MAX_DISTANCE: usize = 64;

fn cast_init_for_result(cast: &View<tensor::Cast>, rw: &mut Rewriter) -> Option<()> {
    let op = rw.producer::<LinalgOp>(cast.source)?;
    let ty = rw.type_of(cast.result);
    require(ty != rw.type_of(cast.source) && tensor::Cast::forgets(ty, rw.type_of(cast.source)))?;

    // The claim moves up, so it must be sure to be reached.
    let between = std::iter::successors(rw.next_op(op.id), |&next| rw.next_op(next));
    let mut between = between
        .take(MAX_DISTANCE)
        .take_while(|&next| rw.is_effect_free(next));
    require(between.any(|next| next == cast.id) && op.has_pure_body(rw))?;

    let number = rw
        .results(op.id)
        .iter()
        .position(|&result| result == cast.source)?;
    rw.focus(op.id);
    let mut operands = op.operands();
    operands[op.inputs.len() + number] = tensor::Cast::build(rw, op.inits[number], ty);
    let results = rebuild_on(&op, &operands, rw)?;
    rw.replace(cast, results[number]);
    replace_casting(rw, op.id, &results)
}

/// Builds `op` on operands of more static types, and moves its body there. `None` if that would not
/// be valid.
fn rebuild_on(op: &Structure, operands: &[Value], rw: &mut Rewriter) -> Option<Vec<Value>> {
    let (inputs, inits) = operands.split_at(op.inputs.len());
    let outline = Outline {
        inputs: inputs.to_vec(),
        inits: inits.to_vec(),
        ..op.outline.clone()
    };
    require(outline.is_consistent(rw))?;
    require(!needs_equal_shapes(op.op, rw) || has_equal_shapes(&outline, rw))?;

    let new = rw
        .blueprint(op.op)
        .with_operands(operands)
        .with_result_types(&outline.result_types(rw));
    let new = rw.rebuild(op.op, new);
    Some(rw.results(new).to_vec())
}

/// Whether the verifier of `op` refuses a loop that is static in one operand and not in another.
fn needs_equal_shapes(op: Op, body: &Body) -> bool {
    body.is::<Map>(op)
        || body.is::<Reduce>(op)
        || body.is::<Transpose>(op)
        || body.is::<Broadcast>(op)
}

fn has_equal_shapes(outline: &Outline, body: &Body) -> bool {
    let shapes = outline.shapes(body);
    let mut sizes = outline.static_sizes(body).into_iter().enumerate();
    sizes.all(|(position, size)| {
        outline
            .dimensions_of(position)
            .all(|(operand, at)| shapes[operand][at] == size)
    })
}

fn bypass_softmax_casts(op: &View<Softmax>, rw: &mut Rewriter) -> Option<()> {
    let [input, init] = [op.input, op.init].map(|operand| most_static(operand, rw));
    require(
        [input, init] != [op.input, op.init] && may_agree(shape_of(input, rw), shape_of(init, rw)),
    )?;
    let result_type = Some(rw.type_of(init)).filter(|ty| ty.is_tensor());
    let new = rw.blueprint(op.id).with_operands(&[input, init]);
    let new = rw.build(new.with_result_types(result_type.as_slice()));
    let results = rw.results(new).to_vec();
    replace_casting(rw, op.id, &results)
}
