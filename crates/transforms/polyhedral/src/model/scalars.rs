//! Finds where the value of a one-element buffer lives for just one iteration, so that each can
//! have its own.

use laminir::prelude::*;
use laminir_affine as affine;

/// A statement that touches the buffer.
pub(super) struct Toucher {
    pub statement: usize,
    /// The blocks of the control ops around it, from the outside in.
    pub path: Vec<Block>,
    /// Whether the first thing that it does is to overwrite the buffer. If not, it may read it.
    pub overwrites: bool,
}

/// Statements that read only what they have written in the same run of a block.
pub(super) struct Web {
    pub statements: Vec<usize>,
    /// The number of loops around the block.
    pub depth: usize,
}

/// The webs among `touchers`, which are in the order of the text.
pub(super) fn webs(body: &Body, touchers: &[Toucher], is_read_later: bool) -> Vec<Web> {
    let mut webs = Vec::new();
    split(body, touchers, 0, is_read_later, &mut webs);
    webs
}

/// Each statement of the block at `level`, and those of each block in it.
fn children(touchers: &[Toucher], level: usize) -> impl DoubleEndedIterator<Item = &[Toucher]> {
    touchers.chunk_by(move |a, b| a.path.len() > level && a.path.get(level) == b.path.get(level))
}

/// Whether the value before `child` may be read, if the value after it may be or not.
fn is_live_before(child: &[Toucher], level: usize, is_live_after: bool) -> bool {
    match child {
        [only] if only.path.len() == level => !only.overwrites,
        _ => {
            is_live_after
                || children(child, level + 1).rfold(false, |after, inner| {
                    is_live_before(inner, level + 1, after)
                })
        }
    }
}

fn split(
    body: &Body,
    touchers: &[Toucher],
    level: usize,
    is_live_at_end: bool,
    webs: &mut Vec<Web>,
) {
    let is_loop = |&&block: &&Block| {
        body.block_owner(block)
            .is_some_and(|op| body.is::<affine::For>(op))
    };
    let children: Vec<&[Toucher]> = children(touchers, level).collect();
    let mut is_live = vec![is_live_at_end; children.len() + 1];
    for (at, child) in children.iter().enumerate().rev() {
        is_live[at] = is_live_before(child, level, is_live[at + 1]);
    }
    let mut at = 0;
    while let Some(&child) = children.get(at) {
        let is_block = child[0].path.len() > level;
        let end = (at + 1..is_live.len())
            .find(|&end| !is_live[end])
            .filter(|&end| !is_live[at] && (end > at + 1 || !is_block));
        if let Some(end) = end {
            let statements = children[at..end]
                .iter()
                .copied()
                .flatten()
                .map(|toucher| toucher.statement)
                .collect();
            webs.push(Web {
                statements,
                depth: child[0].path[..level].iter().filter(is_loop).count(),
            });
        } else if is_block {
            // Before a block, the value is live if it is after the block or the next iteration may
            // read it.
            split(body, child, level + 1, is_live[at], webs);
        }
        at = end.unwrap_or(at + 1);
    }
}
