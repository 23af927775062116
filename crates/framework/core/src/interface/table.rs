//! The implementations that a context knows: a row for each owner, and a column for each interface.
//!
//! Op kinds and interfaces are numbered densely, so an op's implementation is two indexings away.

use foldhash::HashMap;

use super::implementation::{Implementation, Owner};
use crate::{EntityBase, OpKind, Result, Verifier};

#[derive(Clone, Default)]
struct Row {
    /// By the index of the interface.
    cells: Vec<Option<&'static Implementation>>,
    verifiers: Vec<fn(&Verifier) -> Result>,
}

impl Row {
    fn new(declared: &'static [Implementation]) -> Self {
        let mut row = Self::default();
        for implementation in declared {
            row.add(implementation);
        }
        row
    }

    /// The first implementation of an interface is the one that counts.
    fn add(&mut self, implementation: &'static Implementation) {
        let cell = slot(&mut self.cells, implementation.index());
        if cell.is_none() {
            *cell = Some(implementation);
            self.verifiers.extend(implementation.verify);
        }
    }

    #[inline]
    fn get(&self, interface: usize) -> Option<&'static Implementation> {
        *self.cells.get(interface)?
    }
}

fn slot<T>(list: &mut Vec<Option<T>>, index: usize) -> &mut Option<T> {
    if list.len() <= index {
        list.resize_with(index + 1, || None);
    }
    &mut list[index]
}

#[derive(Clone, Default)]
pub(crate) struct InterfaceTable {
    /// By [`OpKind::index`]. A builder can make an op whose dialect is not registered. That has no
    /// row, and its declaration is searched instead.
    ops: Vec<Option<Row>>,
    bases: HashMap<EntityBase, Row>,
    dialects: HashMap<&'static str, Row>,
}

impl InterfaceTable {
    /// Gives `owner` a row, which starts with what it declares.
    pub fn register(&mut self, owner: Owner) {
        self.row_mut(owner);
    }

    pub fn add(&mut self, owner: Owner, implementation: &'static Implementation) {
        self.row_mut(owner).add(implementation);
    }

    fn row_mut(&mut self, owner: Owner) -> &mut Row {
        match owner {
            Owner::Op(kind) => {
                slot(&mut self.ops, kind.index()).get_or_insert_with(|| Row::new(kind.0.interfaces))
            }
            Owner::Base(base) => {
                let row = self.bases.entry(base);
                row.or_insert_with(|| Row::new(base.0.interfaces))
            }
            Owner::Dialect(name) => self.dialects.entry(name).or_default(),
        }
    }

    #[inline]
    fn op_row(&self, kind: OpKind) -> Option<&Row> {
        self.ops.get(kind.index())?.as_ref()
    }

    #[inline]
    pub(super) fn of_op(&self, kind: OpKind, interface: usize) -> Option<&'static Implementation> {
        match self.op_row(kind) {
            Some(row) => row.get(interface),
            None => search(kind.0.interfaces, interface),
        }
    }

    pub(super) fn of_base(
        &self,
        base: EntityBase,
        interface: usize,
    ) -> Option<&'static Implementation> {
        match self.bases.get(&base) {
            Some(row) => row.get(interface),
            None => search(base.0.interfaces, interface),
        }
    }

    pub(super) fn of_dialect(
        &self,
        name: &str,
        interface: usize,
    ) -> Option<&'static Implementation> {
        self.dialects.get(name)?.get(interface)
    }

    /// The names of the interfaces of a registered `owner`, sorted.
    pub(super) fn names(&self, owner: Owner) -> Vec<&'static str> {
        let row = match owner {
            Owner::Op(kind) => self.op_row(kind),
            Owner::Base(base) => self.bases.get(&base),
            Owner::Dialect(name) => self.dialects.get(name),
        };
        let cells = row.into_iter().flat_map(|row| &row.cells);
        let mut names: Vec<_> = cells.flatten().map(|it| it.name).collect();
        names.sort_unstable();
        names
    }

    /// Runs the `verify` of each interface of the op, which is of this `kind`.
    #[inline]
    pub fn verify(&self, kind: OpKind, v: &Verifier) -> Result {
        match self.op_row(kind) {
            Some(row) => row.verifiers.iter().try_for_each(|verify| verify(v)),
            None => {
                let mut verifiers = kind.0.interfaces.iter().filter_map(|it| it.verify);
                verifiers.try_for_each(|verify| verify(v))
            }
        }
    }
}

pub(super) fn search(
    declared: &'static [Implementation],
    interface: usize,
) -> Option<&'static Implementation> {
    declared.iter().find(|it| it.index() == interface)
}
