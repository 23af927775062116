//! A builder whose every use is known.

use laminir::prelude::*;

use super::safepoints::{reads, unlist};
use crate::*;

/// A builder that is only appended to and read, under its own name or that of a cascade.
pub struct LocalBuilder {
    pub maker: View<NewBuilder>,
    pub appends: Vec<View<Append>>,
    pub snapshots: Vec<View<Snapshot>>,
}

impl LocalBuilder {
    /// The builder that `value` names. Fails with the op that takes it elsewhere, or with `user`.
    pub fn behind(mut value: Value, user: Op, body: &Body) -> Result<Self, Op> {
        // Only in a graph region, or in unreachable code, can a cascade be a cycle.
        for _ in 0..body.op_count() {
            let Some(append) = body.producer::<Append>(value) else {
                break;
            };
            value = append.builder;
        }
        Self::made_by(body.defining_op(value).ok_or(user)?, body)
    }

    /// The builder that `op` makes. Fails with the op that takes it elsewhere, or with `op`.
    pub fn made_by(op: Op, body: &Body) -> Result<Self, Op> {
        let is_ordered = body
            .parent_region(op)
            .is_some_and(|region| body.is_ordered(region));
        let maker = body
            .cast::<NewBuilder>(op)
            .filter(|_| is_ordered)
            .ok_or(op)?;
        let mut names = vec![maker.builder];
        let mut appends = Vec::new();
        let mut snapshots = Vec::new();
        while let Some(name) = names.pop() {
            for Use { op: user, .. } in reads(name, body) {
                if let Some(append) = body.cast::<Append>(user) {
                    names.push(append.result);
                    appends.push(append);
                } else {
                    snapshots.push(body.cast(user).ok_or(user)?);
                }
            }
        }
        Ok(Self {
            maker,
            appends,
            snapshots,
        })
    }

    /// The appends, then the snapshots.
    pub fn users(&self) -> impl Iterator<Item = Op> {
        self.appends
            .iter()
            .map(Op::from)
            .chain(self.snapshots.iter().map(Op::from))
    }

    /// The op of the maker's block that is or holds `user`.
    pub fn beside_maker(&self, user: Op, body: &Body) -> Option<Op> {
        let block = body.block_of(self.maker.id);
        std::iter::successors(Some(user), |&op| body.parent_op(op))
            .find(|&op| body.block_of(op) == block)
    }

    /// Whether `first`, an op of the maker's block, runs between the maker and any run of `user`.
    pub fn precedes(&self, first: Op, user: Op, body: &Body) -> bool {
        self.beside_maker(user, body)
            .is_none_or(|op| body.is_before(first, op))
    }

    /// Erases it with its appends. Its snapshots must be gone.
    pub fn erase(&self, rw: &mut Rewriter) -> Option<()> {
        let ops: Vec<Op> = self
            .appends
            .iter()
            .map(Op::from)
            .chain([self.maker.id])
            .collect();
        let names: Vec<Value> = ops.iter().map(|&op| rw.result(op)).collect();
        unlist(&names, rw);
        rw.erase_all(&ops);
        Some(())
    }
}
