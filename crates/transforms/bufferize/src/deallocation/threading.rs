//! Makes each block of a region with branches take the buffers that it needs as arguments, so that
//! their ownership can move along the branches.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;

use super::aliases::{takes_no_buffers, viewed};

/// The most arguments that the blocks of one region may gain. Their number can be quadratic.
const MAX_NEW_ARGUMENTS: usize = 1 << 20;

pub fn pass_buffers_as_arguments(rw: &mut Rewriter) -> Result {
    let regions = rw.walk(rw.root()).flat_map(|op| rw.regions(op)).copied();
    let branching: Vec<Region> = regions
        .filter(|&region| rw.blocks(region).nth(1).is_some() && !takes_no_buffers(region, rw))
        .collect();
    branching
        .into_iter()
        .try_for_each(|region| thread_region(region, rw))
}

/// Whether `buffer` cannot be owned: it views an argument of the function, the stack or a global.
fn is_never_owned(buffer: Value, body: &Body) -> bool {
    let base = std::iter::successors(Some(buffer), |&view| viewed(view, body))
        .last()
        .unwrap_or(buffer);
    match body.definition(base) {
        Definition::Argument(block, _) => crate::functions::entry(body) == Some(block),
        Definition::Result(op, _) => {
            body.kind(op).has(Trait::StackAllocation) || body.implements::<dyn GlobalReference>(op)
        }
    }
}

fn thread_region(region: Region, rw: &mut Rewriter) -> Result {
    let blocks: Vec<Block> = rw.blocks(region).collect();
    let block_of_use = |user: Op, body: &Body| {
        body.ancestors(user)
            .filter_map(|op| body.block_of(op))
            .find(|&block| body.region_of(block) == Some(region))
    };

    // For each block, the buffers of other blocks that it or a later one uses.
    let mut needed = HashMap::<Block, Vec<Value>>::default();
    let mut threaded = Vec::new();
    let mut new_arguments = 0;
    for &home in &blocks {
        let defined = rw
            .arguments(home)
            .iter()
            .chain(rw.ops(home).flat_map(|op| rw.results(op)));
        for &buffer in
            defined.filter(|&&value| rw.type_of(value).is_memref() && !is_never_owned(value, rw))
        {
            let mut seen = HashSet::from_iter([home]);
            let mut pending: Vec<Block> = rw
                .users(buffer)
                .filter_map(|user| block_of_use(user, rw))
                .collect();
            while let Some(block) = pending.pop() {
                if seen.insert(block) {
                    needed.entry(block).or_default().push(buffer);
                    pending.extend(rw.predecessors(block));
                }
            }
            new_arguments += seen.len() - 1;
            if new_arguments > MAX_NEW_ARGUMENTS {
                return Err(Diagnostic::error(
                    rw.value_location(buffer),
                    format_args!(
                        "this buffer cannot be deallocated: with it, its function passes the limit of \
                         {MAX_NEW_ARGUMENTS} pairs of a buffer and a block that it lives through"
                    ),
                ));
            }
            threaded.extend((seen.len() > 1).then_some(buffer));
        }
    }

    let mut names = HashMap::default();
    for &block in &blocks {
        for &buffer in needed.get(&block).into_iter().flatten() {
            names.insert((buffer, block), rw.add_argument(block, rw.type_of(buffer)));
        }
    }
    for &block in &blocks {
        let Some(op) = rw.last_op(block).filter(|&op| {
            rw.successors(op)
                .iter()
                .any(|next| needed.contains_key(next))
        }) else {
            continue;
        };
        let branch = rw.interface::<dyn Branch>(op);
        let branch = branch.ok_or_else(|| {
            rw.error_at(
                op,
                "cannot pass buffers on, since it lacks the interface Branch",
            )
        })?;
        let arguments = |(number, next): (usize, &Block)| {
            let more = needed.get(next).map_or(&[][..], Vec::as_slice);
            [&rw.operands(op)[branch.forwarded(number)], more].concat()
        };
        let arguments: Vec<Vec<Value>> = rw
            .successors(op)
            .iter()
            .enumerate()
            .map(arguments)
            .collect();
        rw.update(op, branch.with_forwarded(rw, op, &arguments));
    }
    for buffer in threaded {
        for operand in rw.uses(buffer).collect::<Vec<_>>() {
            if let Some(&name) =
                block_of_use(operand.op, rw).and_then(|block| names.get(&(buffer, block)))
            {
                rw.set_operand(operand.op, operand.index, name);
            }
        }
    }
    Ok(())
}
