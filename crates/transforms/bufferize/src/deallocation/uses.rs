//! Where each buffer is used, in the terms of the block that owns it.
//!
//! A view counts as its *base*, the first value that it is sure to be a view of. A use in a region
//! counts as one by the op around it too.

use foldhash::{HashMap, HashSet};
use laminir::Table;
use laminir::prelude::*;

use super::aliases::{AliasClasses, viewed};
use crate::flow::{Edge, edges_of};

#[derive(Default)]
pub struct Uses {
    pub bases: HashMap<Value, Value>,
    /// The bases that each op uses, also in its regions.
    pub by_op: Table<Op, Vec<Value>>,
    /// The last op of a block that uses a base.
    pub last: HashMap<(Value, Block), Op>,
    /// The bases that are used in the regions of an op.
    pub captured: HashSet<(Value, Op)>,
    /// The edges from each op.
    pub edges: HashMap<Op, Vec<Edge>>,
}

impl Uses {
    pub fn new(classes: &AliasClasses, body: &Body) -> Self {
        let mut uses = Self::default();
        for op in body.walk(body.root()).skip(1) {
            for edge in edges_of(op, body).unwrap_or_default() {
                uses.edges.entry(edge.from).or_default().push(edge);
            }
            for &operand in body
                .operands(op)
                .iter()
                .filter(|&&operand| classes.is_managed(operand))
            {
                let base = uses.find_base(operand, body);
                for user in body.ancestors(op) {
                    let Some(block) = body.block_of(user) else {
                        break;
                    };
                    if user != op {
                        uses.captured.insert((base, user));
                    }
                    if uses.last.insert((base, block), user) != Some(user) {
                        uses.by_op[user].push(base);
                    }
                    if body.defining_block(base) == Some(block) {
                        break;
                    }
                }
            }
        }
        uses
    }

    fn find_base(&mut self, value: Value, body: &Body) -> Value {
        let mut base = value;
        while let Some(next) = self
            .bases
            .get(&base)
            .copied()
            .or_else(|| viewed(base, body))
            .filter(|&next| next != base)
        {
            base = next;
        }
        self.bases.insert(value, base);
        base
    }
}
