//! Where block arguments, and the results of ops with regions, get their values.

use laminir::prelude::*;

/// Reading a branch takes time for each of its successors, and each of them may ask.
const MAX_SUCCESSORS: usize = 256;

/// The values that `value` can be a copy of, each with the op that sends it. `None` if it is no such copy, or
/// comes from a very wide switch.
pub(crate) fn sources_of(body: &Body, value: Value) -> Option<Vec<(Op, Value)>> {
    let (owner, region, from_end) = match body.definition(value) {
        Definition::Argument(block, index) if body.previous_block(block).is_some() => {
            let source = |edge: Use| {
                (body.successors(edge.op).len() <= MAX_SUCCESSORS).then_some(())?;
                let forwarded = body.interface::<dyn Branch>(edge.op)?.forwarded(edge.index);
                Some((edge.op, body.operands(edge.op)[forwarded.start + index]))
            };
            return body.block_uses(block).map(source).collect();
        }
        Definition::Argument(block, index) => {
            (body.block_owner(block)?, body.region_of(block), body.arguments(block).len() - index)
        }
        Definition::Result(op, index) => (op, None, body.results(op).len() - index),
    };
    let transfers = body.interface::<dyn RegionFlow>(owner)?.transfers(body, owner).into_iter();
    let source = |transfer: RegionTransfer| {
        let operands = body.operands(transfer.from);
        (from_end <= transfer.count).then(|| (transfer.from, operands[operands.len() - from_end]))
    };
    transfers.filter(|transfer| transfer.to == region).map(source).collect()
}
