//! Builders that are not worth having.

use laminir::prelude::*;

use super::concat::joined;
use super::local_builder::LocalBuilder;
use crate::*;

/// The most appends that become one concat. A longer chain would keep many pieces alive at once.
const MAX_APPENDS: usize = 4;

pub fn unread_builder(op: &View<NewBuilder>, rw: &mut Rewriter) -> Option<()> {
    LocalBuilder::made_by(op.id, rw)
        .ok()
        .filter(|builder| builder.snapshots.is_empty())?
        .erase(rw)
}

pub fn empty_append(op: &View<Append>, rw: &mut Rewriter) -> Option<()> {
    require(rw.constant(op.piece)?.as_bytes()?.is_empty())?;
    rw.replace(op, op.builder)
}

/// A builder that is read only after a few appends in a row is the concat of its pieces.
pub fn short_chain(op: &View<NewBuilder>, rw: &mut Rewriter) -> Option<()> {
    let mut builder = match LocalBuilder::made_by(op.id, rw) {
        Ok(builder) => builder,
        Err(user) if user == op.id => return None,
        Err(user) => {
            return rw.decline(
                op,
                format!("this builder stays: it escapes to '{}'", rw.kind(user)),
            );
        }
    };
    let is_in_a_row = builder
        .appends
        .iter()
        .all(|append| rw.block_of(append.id) == rw.block_of(op.id));
    require(is_in_a_row && builder.appends.len() <= MAX_APPENDS)?;
    builder
        .appends
        .sort_by(|a, b| rw.is_before(b.id, a.id).cmp(&rw.is_before(a.id, b.id)));
    let last = builder.appends.last().map_or(op.id, Op::from);
    if !builder
        .snapshots
        .iter()
        .all(|snapshot| builder.precedes(last, snapshot.id, rw))
    {
        return rw.decline(op, "this builder stays: it is appended to after a snapshot");
    }
    rw.focus(last);
    let pieces: Vec<Value> = op
        .initial
        .into_iter()
        .chain(builder.appends.iter().map(|append| append.piece))
        .collect();
    let text = joined(&pieces, rw);
    builder
        .snapshots
        .iter()
        .try_for_each(|snapshot| rw.replace(snapshot, text))?;
    builder.erase(rw)
}
