//! Turns loops that count, and are made of branches or of `scf.while`, into `scf.for`.

use foldhash::{HashMap, HashSet};
use laminir::AffineInputs;
use laminir::prelude::*;
use laminir_cf as cf;
use laminir_scf as scf;
use laminir_ub as ub;

use super::counted::{self, Counted, Test};
use super::diamonds::{join_chains, structure};

/// The most loops of branches around a block.
const MAX_DEPTH: usize = 32;

pub(super) fn lift_loops(rw: &mut Rewriter) {
    let whiles: Vec<Op> = rw
        .walk_post_order(rw.root())
        .filter(|&op| rw.is::<scf::While>(op))
        .collect();
    let opened: Vec<Op> = whiles
        .into_iter()
        .filter_map(|op| open_while(rw, op))
        .collect();
    if rw.branching_regions().next().is_none() {
        return;
    }

    let loops = Loops::new(rw, &Dominance::new(rw));
    let mut members = blocks_of_loops(rw, &loops);
    let inputs = AffineInputs::new(rw);
    let mut changed = Vec::new();
    for head in loops.all().iter().rev().map(Loop::head) {
        if let LoopHead::Block(header) = head {
            let mut blocks = members.remove(&head).unwrap_or_default();
            blocks.retain(|&block| {
                rw.contains_block(block) && rw.region_of(block) == rw.region_of(header)
            });
            changed.extend(lift(rw, header, &blocks, &inputs).map(|()| header));
        }
    }

    changed.retain(|&header| rw.contains_block(header));
    let mut seen = HashSet::default();
    let regions: Vec<Region> = changed
        .into_iter()
        .filter_map(|header| rw.region_of(header))
        .filter(|&region| seen.insert(region))
        .collect();
    for region in regions {
        join_chains(rw, region);
    }
    for op in opened {
        if rw.contains(op) {
            structure(rw, op);
        }
    }
}

/// The blocks of each loop, with those of the loops in it.
fn blocks_of_loops(body: &Body, loops: &Loops) -> HashMap<LoopHead, Vec<Block>> {
    let mut members = HashMap::<LoopHead, Vec<Block>>::default();
    let regions = body.walk(body.root()).flat_map(|op| body.regions(op));
    for block in regions.flat_map(|&region| body.blocks(region)) {
        let around = std::iter::successors(loops.innermost(block), |inner| loops.parent(inner));
        for (depth, outer) in around.take(MAX_DEPTH + 1).enumerate() {
            // The list of a loop that is too deep lacks a block, so that it seems to have more
            // exits.
            let blocks = members.entry(outer.head()).or_default();
            if depth < MAX_DEPTH {
                blocks.push(block);
            }
        }
    }
    members
}

/// Spells out a `scf.while` that counts as branches, in a `scf.execute_region`.
fn open_while(rw: &mut Rewriter, op: Op) -> Option<Op> {
    let looping = rw.cast::<scf::While>(op)?;
    let before = rw.entry(looping.before)?;
    let after = rw.entry(looping.after)?;
    let test = rw.cast::<scf::Condition>(rw.last_op(before)?)?;
    let end = rw.last_op(after)?;
    let is_last = rw.first_op(after) == Some(end);
    let is_inside = |inner| rw.ancestors(inner).skip(1).any(|outer| outer == op);
    Test {
        header: before,
        condition: test.condition,
        goes_on: true,
        is_last,
        is_inside: &is_inside,
    }
    .counted(rw)?;
    require(is_last || rw.ops(before).all(|inner| is_repeatable(rw, inner)))?;

    rw.focus(op);
    let types = rw.types_of(&looping.results);
    let scope = rw.build(scf::ExecuteRegion::new(&types));
    let region = rw.regions(scope)[0];
    rw.block(region, &[], |rw, _| {
        rw.build(cf::Br::new(before, &looping.inits))
    });
    rw.move_block(before, region, None);
    rw.move_block(after, region, None);
    let exit = rw.create_block(region, None, &types);
    rw.at(InsertPoint::End(exit), |rw| {
        rw.build(scf::Yield::new(rw.arguments(exit)))
    });
    rw.go_to(InsertPoint::Before(test.id));
    let (target, passed) = match is_last {
        true => (
            before,
            rw.splice_block(after, InsertPoint::Before(test.id), &test.values),
        ),
        false => {
            rw.at(InsertPoint::Before(end), |rw| {
                rw.build(cf::Br::new(before, rw.operands(end)))
            });
            rw.erase(end);
            (after, test.values.to_vec())
        }
    };
    // The exit holds the attributes of the loop until that is lifted.
    rw.build(
        cf::CondBr::new(test.condition, target, &passed, exit, &test.values)
            .with_attributes(rw.attributes(op)),
    );
    rw.erase(&test);
    rw.replace(op, scope)?;
    Some(scope)
}

/// Whether `op` can be copied to run once more after the last iteration.
fn is_repeatable(body: &Body, op: Op) -> bool {
    body.regions(op).is_empty() && body.is_effect_free(op)
}

/// The one way out of a loop of branches.
struct Exit {
    branch: View<cf::CondBr>,
    /// The blocks that it goes to, with their arguments: on in the loop, and out of it.
    edges: [(Block, Vec<Value>); 2],
    is_last: bool,
    counted: Counted,
}

fn find_exit(
    body: &Body,
    header: Block,
    blocks: &HashSet<Block>,
    inputs: &AffineInputs,
) -> Result<Exit, &'static str> {
    let leaves = |&&block: &&Block| {
        body.block_successors(block)
            .iter()
            .any(|next| !blocks.contains(next))
    };
    let is_closed = |&block: &Block| {
        block == header || body.predecessors(block).all(|from| blocks.contains(&from))
    };
    let [&from] = blocks.iter().filter(leaves).collect::<Vec<_>>()[..] else {
        return Err("it has several exits");
    };
    let branch = body
        .last_op(from)
        .and_then(|op| body.cast::<cf::CondBr>(op))
        .filter(|_| blocks.iter().all(is_closed));
    let branch = branch.ok_or("its exit is not a plain branch")?;

    // The edge that stays in the loop comes first.
    let mut edges = [
        (branch.true_dest, branch.true_arguments.to_vec()),
        (branch.false_dest, branch.false_arguments.to_vec()),
    ];
    let goes_on = blocks.contains(&branch.true_dest);
    if !goes_on {
        edges.reverse();
    }
    let latches = body
        .predecessors(header)
        .filter(|from| blocks.contains(from));
    let is_last = edges[0].0 == header && latches.count() == 1;
    if !is_last && (from != header || !body.ops(header).all(|op| is_repeatable(body, op))) {
        return Err("it is left in the middle of an iteration");
    }

    // A structured loop frees what is on the stack after each iteration.
    let mut ops = blocks
        .iter()
        .flat_map(|&block| body.ops(block))
        .flat_map(|op| body.walk(op));
    if ops.any(|op| {
        body.kind(op).has(Trait::StackAllocation)
            || body.kind(op).needs_parent() && !body.kind(op).has(Trait::Terminator)
    }) {
        return Err("it allocates on the stack, or holds an op that cannot be nested");
    }
    let mut values = blocks.iter().flat_map(|&block| defined_in(body, block));
    if values.any(|value| inputs.contains(value) && body.constant(value).is_none()) {
        return Err("affine ops take its values as symbols");
    }

    let is_inside = |op| blocks_around(body, op).any(|block| blocks.contains(&block));
    let counted = Test {
        header,
        condition: branch.condition,
        goes_on,
        is_last,
        is_inside: &is_inside,
    }
    .counted(body);
    Ok(Exit {
        branch,
        edges,
        is_last,
        counted: counted.ok_or("it does not count to a bound without wrapping")?,
    })
}

fn blocks_around(body: &Body, op: Op) -> impl Iterator<Item = Block> {
    body.ancestors(op).filter_map(|op| body.block_of(op))
}

fn defined_in(body: &Body, block: Block) -> impl Iterator<Item = Value> {
    body.arguments(block)
        .iter()
        .chain(body.ops(block).flat_map(|op| body.results(op)))
        .copied()
}

/// Leaves the header with a `scf.for` and a branch to the exit.
fn lift(rw: &mut Rewriter, header: Block, blocks: &[Block], inputs: &AffineInputs) -> Option<()> {
    let members: HashSet<Block> = blocks.iter().copied().collect();
    let Exit {
        branch,
        edges: [(next, next_arguments), (exit, exit_arguments)],
        is_last,
        counted,
    } = match find_exit(rw, header, &members, inputs) {
        Ok(exit) => exit,
        Err(reason) => {
            return rw.decline(
                rw.last_op(header)?,
                format_args!("this loop is not raised: {reason}"),
            );
        }
    };
    let is_outside = |body: &Body, found: &Use| {
        !blocks_around(body, found.op).any(|block| members.contains(&block))
    };

    // The values that are used after the loop. If it tests last, they are carried out of it.
    let mut escapes: Vec<(Value, Vec<Use>)> = Vec::new();
    for value in blocks.iter().flat_map(|&block| defined_in(rw, block)) {
        let uses: Vec<Use> = rw
            .uses(value)
            .filter(|found| is_outside(rw, found))
            .collect();
        if !uses.is_empty() || exit_arguments.contains(&value) {
            escapes.push((value, uses));
        }
    }
    let extras: Vec<Value> = if is_last {
        escapes.iter().map(|&(value, _)| value).collect()
    } else {
        Vec::new()
    };
    let starts = rw.arguments(header).to_vec();
    let old_ops = rw.ops(header).collect::<Vec<_>>();
    let types = rw.types_of(&[&starts[..], &extras].concat());

    rw.focus(branch.id);
    rw.go_to(InsertPoint::End(header));
    let [lower, upper, step] = counted.range(rw, starts[counted.position], |rw, bound| {
        recomputed(rw, bound, &members)
    });
    let mut inits = starts.clone();
    inits.extend(
        types[starts.len()..]
            .iter()
            .map(|&ty| rw.value(ub::Poison::new(ty))),
    );
    let new = rw.build(
        scf::For::new(lower, upper, step, &inits, &types).with_attributes(rw.attributes(branch.id)),
    );

    // If it tests first, the header runs once more after it.
    let results = rw.results(new).to_vec();
    let mut after = Mapping::default();
    if is_last {
        after.insert_all(&extras, &results[starts.len()..]);
    } else {
        after.insert_all(&starts, &results);
        let end = counted::end_of([lower, upper, step], rw);
        after.insert(
            starts[counted.position],
            counted.count(rw, end, types[counted.position]),
        );
        for &op in old_ops[..old_ops.len() - 1].iter() {
            rw.clone_op(None, op, &mut after);
        }
    }
    for (value, uses) in escapes {
        for found in uses {
            rw.set_operand(found.op, found.index, after.get(value));
        }
    }
    let arguments: Vec<Value> = exit_arguments
        .iter()
        .map(|&value| after.get(value))
        .collect();
    rw.build(cf::Br::new(exit, &arguments));

    // The old blocks become one iteration, which ends where they went back to the header.
    let (scope, inside) = rw.block(
        rw.regions(new)[0],
        &[&[Type::INDEX], &types[..]].concat(),
        |rw, arguments| {
            let mut inside = arguments[1..=starts.len()].to_vec();
            inside[counted.position] = counted.count(rw, arguments[0], types[counted.position]);
            let scope = rw.build(scf::ExecuteRegion::new(&types));
            rw.build(scf::Yield::new(rw.results(scope)));
            (scope, inside)
        },
    );
    let region = rw.regions(scope)[0];
    let first = rw.create_block(region, None, &[]);
    for op in old_ops {
        rw.move_op(op, InsertPoint::End(first));
    }
    for &block in blocks.iter().filter(|&&block| block != header) {
        rw.move_block(block, region, None);
    }
    let last = rw.create_block(region, None, &types[..starts.len()]);
    rw.at(InsertPoint::End(last), |rw| {
        rw.build(scf::Yield::new(&[rw.arguments(last), &extras].concat()))
    });
    rw.at(InsertPoint::Before(branch.id), |rw| {
        rw.build(cf::Br::new(next, &next_arguments))
    });
    rw.erase(&branch);

    let is_in_scope = |body: &Body, op| body.ancestors(op).any(|outer| outer == scope);
    for edge in rw
        .block_uses(header)
        .filter(|edge| is_in_scope(rw, edge.op))
        .collect::<Vec<_>>()
    {
        rw.set_successor(edge.op, edge.index, last);
    }
    for (start, inner_value) in starts.into_iter().zip(inside) {
        rw.replace_uses_where(start, inner_value, |rw, user| is_in_scope(rw, user.op));
    }
    structure(rw, scope);
    Some(())
}

/// A copy of `value`, if `blocks` compute it.
fn recomputed(rw: &mut Rewriter, value: Value, blocks: &HashSet<Block>) -> Value {
    let Some(op) = rw
        .defining_op(value)
        .filter(|&op| rw.block_of(op).is_some_and(|block| blocks.contains(&block)))
    else {
        return value;
    };
    let mut copies = Mapping::default();
    for operand in rw.operands(op).to_vec() {
        copies.insert(operand, recomputed(rw, operand, blocks));
    }
    rw.clone_op(None, op, &mut copies);
    copies.get(value)
}
