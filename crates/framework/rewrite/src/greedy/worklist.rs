//! Which ops to look at next.

use laminir_core::{Body, Op, Table, Value};

use crate::Rewriter;

/// A change to a value with more uses than this is not followed to them; the next sweep finds
/// those.
const MOST_FOLLOWED_USES: usize = 32;

const OPS_PER_PREFETCH: usize = 64;

#[derive(Default)]
pub(super) struct Worklist {
    stack: Vec<Op>,
    /// How many ops at the bottom of the stack may not be in the cache.
    cold: usize,
    /// Holds the handle, and not a flag, because an erased op's place in the table is soon reused.
    listed: Table<Op, Option<Op>>,
    /// Ops whose regions changed. Their patterns may read a whole region, so they wait until all
    /// else is done, and are not retried after every change inside.
    waiting: Vec<Op>,
    is_waiting: Table<Op, Option<Op>>,
}

impl Worklist {
    /// Lists `ops`, which come out last first, and forgets what the rewriter has logged.
    pub fn restart(&mut self, ops: Vec<Op>, rw: &mut Rewriter) {
        ops.iter().for_each(|&op| self.listed[op] = Some(op));
        self.cold = if rw.fits_in_cache() { 0 } else { ops.len() };
        self.stack = ops;
        let log = &mut rw.log;
        [&mut log.created, &mut log.modified, &mut log.containers]
            .into_iter()
            .for_each(Vec::clear);
        log.released.clear();
    }

    #[inline]
    pub fn push(&mut self, op: Op, body: &Body) {
        if self.listed[op] != Some(op) && body.contains(op) && op != body.root() {
            self.listed[op] = Some(op);
            self.stack.push(op);
        }
    }

    #[inline]
    pub fn pop(&mut self, body: &Body) -> Option<Op> {
        loop {
            if self.stack.is_empty() {
                while let Some(op) = self.waiting.pop() {
                    self.is_waiting[op] = None;
                    self.push(op, body);
                }
            }
            if self.cold > 0 && self.stack.len() <= self.cold + OPS_PER_PREFETCH {
                self.prefetch(body);
            }
            let op = self.stack.pop()?;
            if body.contains(op) {
                self.listed[op] = None;
                return Some(op);
            }
        }
    }

    /// Reads the next ops all at once, so that they arrive from memory together and not one by one.
    fn prefetch(&mut self, body: &Body) {
        let end = self.cold.min(self.stack.len());
        self.cold = end.saturating_sub(OPS_PER_PREFETCH);
        let batch = self.stack[self.cold..end].iter();
        let unused = batch.filter(|&&op| {
            body.contains(op) && body.results(op).iter().all(|&it| body.is_unused(it))
        });
        std::hint::black_box(unused.count());
    }

    fn push_container(&mut self, op: Op) {
        if self.is_waiting[op] != Some(op) {
            self.is_waiting[op] = Some(op);
            self.waiting.push(op);
        }
    }

    /// Lists the ops that the changes in the rewriter's log can affect, and empties the log.
    pub fn follow(&mut self, rw: &mut Rewriter) {
        let Rewriter { body, log, .. } = rw;
        let body = &**body;
        log.containers
            .drain(..)
            .for_each(|op| self.push_container(op));
        for op in log.modified.drain(..) {
            // One that is still listed has not been visited, and neither, as a rule, have its
            // users.
            if self.listed[op] == Some(op) || !body.contains(op) {
                continue;
            }
            // A pattern on a user, or on the parent of a terminator, may look through this op.
            let users = body
                .results(op)
                .iter()
                .flat_map(|&result| body.users(result));
            users
                .take(MOST_FOLLOWED_USES)
                .for_each(|user| self.push(user, body));
            body.parent_op(op)
                .into_iter()
                .for_each(|parent| self.push_container(parent));
            self.push(op, body);
        }
        log.created
            .drain(..)
            .rev()
            .for_each(|op| self.push(op, body));
        log.released
            .drain(..)
            .filter(|&value| body.contains_value(value))
            .for_each(|value| self.released(value, body));
    }

    /// Its op may be dead now, and a last user may have wanted to be the only one.
    #[inline]
    fn released(&mut self, value: Value, body: &Body) {
        let is_unused = body.is_unused(value);
        if !is_unused && !body.has_one_use(value) {
            return;
        }
        body.users(value).for_each(|user| self.push(user, body));
        match body.defining_op(value) {
            // It goes on top even if it is listed, so that dead code is gone before patterns count
            // uses.
            Some(op) if is_unused => {
                self.listed[op] = Some(op);
                self.stack.push(op);
            }
            Some(op) if !body.regions(op).is_empty() => self.push_container(op),
            Some(_) => {}
            None => body
                .defining_block(value)
                .and_then(|block| body.block_owner(block))
                .into_iter()
                .for_each(|op| self.push_container(op)),
        }
    }
}
