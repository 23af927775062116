//! Turns branches that part and meet again into `scf.if`.

use laminir::prelude::*;
use laminir_cf as cf;
use laminir_scf as scf;

/// Joins the blocks of a `scf.execute_region` as far as possible, and inlines it if one is left.
pub(super) fn structure(rw: &mut Rewriter, scope: Op) -> Option<()> {
    let region = rw.regions(scope)[0];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in rw.blocks(region).collect::<Vec<_>>().into_iter().rev() {
            while rw.contains_block(block)
                && (absorb_next(rw, block).or_else(|| make_if(rw, block))).is_some()
            {
                has_changed = true;
            }
        }
    }
    let results = rw.splice_block(rw.only_block(region)?, InsertPoint::Before(scope), &[]);
    rw.replace(scope, &results[..])
}

/// Joins each block of `region` with the one that it always leads to, and that nothing else does.
pub(super) fn join_chains(rw: &mut Rewriter, region: Region) {
    for block in rw.blocks(region).collect::<Vec<_>>() {
        while rw.contains_block(block) && absorb_next(rw, block).is_some() {}
    }
}

fn follows_only(body: &Body, block: Block, source: Block) -> bool {
    block != source && body.block_uses(block).nth(1).is_none()
}

fn absorb_next(rw: &mut Rewriter, block: Block) -> Option<()> {
    let jump = rw
        .cast::<cf::Br>(rw.last_op(block)?)
        .filter(|jump| follows_only(rw, jump.dest, block))?;
    rw.erase(&jump);
    rw.inline_block(jump.dest, InsertPoint::End(block), &jump.arguments);
    Some(())
}

fn make_if(rw: &mut Rewriter, block: Block) -> Option<()> {
    let branch = rw.cast::<cf::CondBr>(rw.last_op(block)?)?;
    let edges = [
        (branch.true_dest, &branch.true_arguments),
        (branch.false_dest, &branch.false_arguments),
    ];
    // An edge leads to where the two meet either at once, or through a block of its own.
    let beyond = |arm| {
        Some(
            rw.cast::<cf::Br>(rw.last_op(arm)?)
                .filter(|_| follows_only(rw, arm, block))?
                .dest,
        )
    };
    let [meeting, other] = edges.map(|edge| beyond(edge.0).unwrap_or(edge.0));
    require(meeting == other)?;
    rw.focus(&branch);
    let choice = rw.build(scf::If::new(
        branch.condition,
        &rw.types_of(rw.arguments(meeting)),
    ));
    rw.build(cf::Br::new(meeting, rw.results(choice)));
    rw.erase(&branch);
    for (at, (arm, arguments)) in edges.into_iter().enumerate() {
        let block_of_arm = rw.create_block(rw.regions(choice)[at], None, &[]);
        let passed = if arm == meeting {
            arguments.to_vec()
        } else {
            rw.splice_block(arm, InsertPoint::End(block_of_arm), arguments)
        };
        rw.at(InsertPoint::End(block_of_arm), |rw| {
            rw.build(scf::Yield::new(&passed))
        });
    }
    Some(())
}
