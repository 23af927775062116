//! Reducing each chunk on its own, and then the chunks' results.

use laminir::prelude::*;
use laminir_arith::*;
use laminir_scf::Parallel;

/// The blocks that combine two values, one for each result.
fn combiners(op: &Parallel, body: &Body) -> Vec<Block> {
    let reduce = body
        .entry(op.body)
        .and_then(|block| body.last_op(block))
        .expect("it has a terminator");
    body.regions(reduce)
        .iter()
        .filter_map(|&region| body.entry(region))
        .collect()
}

/// Whether a chunk's results fit in buffers, and can be combined outside the loop.
pub(super) fn can_be_split(op: &View<Parallel>, body: &Body) -> bool {
    let is_storable = |&value: &Value| {
        let ty = body.type_of(value);
        ty.as_vector().is_some() || ty.width().is_some()
    };
    let stands_alone = |block| {
        let reduce = body.block_owner(block).expect("it is in a loop");
        let mut operands = body
            .ops(block)
            .flat_map(|op| body.walk(op))
            .flat_map(|op| body.operands(op));
        body.ops(block).all(|op| body.is_effect_free(op))
            && operands.all(|&value| {
                body.is_defined_inside(value, reduce) || !body.is_defined_inside(value, op.id)
            })
    };
    op.results.iter().all(is_storable) && combiners(op, body).into_iter().all(stands_alone)
}

/// What a chunk's reduction starts from.
enum Start {
    Integer(i64),
    /// The loop's initial value, which may be combined in any number of times.
    Initial,
}

/// `None` unless the block gives the same bits in any order and grouping.
fn start_of(block: Block, body: &Body) -> Option<Start> {
    let [op, end] = body.ops(block).collect::<Vec<_>>()[..] else {
        return None;
    };
    let [first, second] = *body.arguments(block) else {
        return None;
    };
    let combines = body.operands(op) == [first, second] || body.operands(op) == [second, first];
    require(combines && body.operands(end) == body.results(op))?;
    match body.kind(op).name() {
        "arith.addi" if body.cast::<AddI>(op)?.overflow.is_empty() => Some(Start::Integer(0)),
        "arith.muli" if body.cast::<MulI>(op)?.overflow.is_empty() => Some(Start::Integer(1)),
        "arith.xori" => Some(Start::Integer(0)),
        "arith.andi" | "arith.ori" | "arith.maxsi" | "arith.maxui" | "arith.minsi"
        | "arith.minui" | "arith.maximumf" | "arith.minimumf" => Some(Start::Initial),
        _ => None,
    }
}

pub(super) fn is_associative(op: &Parallel, body: &Body) -> bool {
    combiners(op, body)
        .into_iter()
        .all(|block| start_of(block, body).is_some())
}

/// Makes the loop `op`, which runs one chunk, give only what that chunk contributes.
pub(super) fn start_afresh(op: Op, rw: &mut Rewriter) {
    let parallel = rw
        .cast::<Parallel>(op)
        .expect("it is a copy of a parallel loop");
    let is_associative = is_associative(&parallel, rw);
    let first_init = 3 * parallel.steps.len();
    for (index, block) in combiners(&parallel, rw).into_iter().enumerate() {
        if !is_associative {
            // The chunk is a single iteration.
            rw.set_operand(
                rw.last_op(block).expect("it has a terminator"),
                0,
                rw.arguments(block)[1],
            );
            let unused: Vec<Op> = rw
                .ops(block)
                .filter(|&op| rw.next_op(op).is_some())
                .collect();
            rw.erase_all(&unused);
        } else if let Some(Start::Integer(number)) = start_of(block, rw) {
            let start = rw.integer(rw.type_of(parallel.inits[index]), number);
            rw.set_operand(op, first_init + index, start);
        }
    }
}

/// Each of `totals` combined with the one of `values`, as the loop does it.
pub(super) fn combine(
    op: &Parallel,
    totals: &[Value],
    values: &[Value],
    rw: &mut Rewriter,
) -> Vec<Value> {
    let blocks = combiners(op, rw);
    let combine_one = |(index, block): (usize, Block)| {
        let mut mapping = Mapping::default();
        let ops = rw.ops(block).collect::<Vec<_>>();
        mapping.insert_all(rw.arguments(block), &[totals[index], values[index]]);
        let (&end, steps) = ops.split_last().expect("it has a terminator");
        steps
            .iter()
            .for_each(|&step| _ = rw.clone_op(None, step, &mut mapping));
        mapping.get(rw.operands(end)[0])
    };
    blocks.into_iter().enumerate().map(combine_one).collect()
}
