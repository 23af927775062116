//! Where block arguments, and the results of ops with regions, get their values.

use laminir_core::{Body, Branch, Definition, Op, RegionFlow, RegionTransfer, Use, Value, require};

/// Reading an op takes time for each of its parts, and each value that it passes on may ask again.
fn is_narrow(body: &Body, op: Op) -> bool {
    const MAX_PARTS: usize = 256;
    body.operands(op).len() + body.successors(op).len() + body.regions(op).len() <= MAX_PARTS
}

/// The values that `value` can be a copy of, each with the op that sends it. `None` if it is no
/// such copy, or comes from an op with hundreds of operands, successors or regions.
pub fn sources_of(body: &Body, value: Value) -> Option<Vec<(Op, Value)>> {
    let (owner, region, from_end) = match body.definition(value) {
        Definition::Argument(block, index) if body.previous_block(block).is_some() => {
            let source = |edge: Use| {
                require(is_narrow(body, edge.op))?;
                let forwarded = body.interface::<dyn Branch>(edge.op)?.forwarded(edge.index);
                Some((edge.op, body.operands(edge.op)[forwarded.start + index]))
            };
            return body.block_uses(block).map(source).collect();
        }
        Definition::Argument(block, index) => (
            body.block_owner(block)?,
            body.region_of(block),
            body.arguments(block).len() - index,
        ),
        Definition::Result(op, index) => (op, None, body.results(op).len() - index),
    };
    require(is_narrow(body, owner))?;
    let transfers = body
        .interface::<dyn RegionFlow>(owner)?
        .transfers(body, owner)
        .into_iter();
    let source = |transfer: RegionTransfer| {
        let operands = body.operands(transfer.from);
        (from_end <= transfer.count).then(|| (transfer.from, operands[operands.len() - from_end]))
    };
    transfers
        .filter(|transfer| transfer.to == region)
        .map(source)
        .collect()
}
