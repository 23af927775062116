//! What keeps the buffers of one block alive.

use foldhash::HashMap;
use laminir::prelude::*;

/// Bases that die together.
#[derive(Default)]
pub struct Group {
    pub owners: Vec<Value>,
    /// The groups that it may borrow from.
    pub lenders: Vec<usize>,
    /// How many of its bases have uses to come, and how many groups may borrow from it.
    pub waiting: usize,
}

/// The bases of one block.
#[derive(Default)]
pub struct Ledger {
    pub groups: Vec<Group>,
    pub group_of: HashMap<Value, usize>,
}

impl Ledger {
    /// Counts off one thing that the group of `base` waits for, and returns the owners that die.
    pub fn release(&mut self, base: Value) -> Vec<Value> {
        let mut dead = Vec::new();
        let mut pending = Vec::from_iter(self.group_of.get(&base).copied());
        while let Some(number) = pending.pop() {
            let group = &mut self.groups[number];
            group.waiting -= 1;
            if group.waiting == 0 {
                dead.append(&mut group.owners);
                pending.append(&mut group.lenders);
            }
        }
        dead
    }

    /// Takes `base` from the owners, if nothing but one op with a use of it keeps it alive.
    pub fn take(&mut self, base: Value) -> Option<Value> {
        let group = &mut self.groups[*self.group_of.get(&base)?];
        require(group.waiting == 1)?;
        let position = group.owners.iter().position(|&owner| owner == base)?;
        Some(group.owners.remove(position))
    }
}
