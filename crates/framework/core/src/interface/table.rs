//! The implementations that a context knows: those that an owner declares, and those attached to it.
//!
//! Ops are asked most. So each kind that turns up gets a row with a cell for each interface, and an
//! op's implementation is two indexings away.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::implementation::{Implementation, Owner};
use crate::kind_table::KindTable;
use crate::{EntityBase, OpKind, Result, Verifier};

type Attached = SmallVec<[&'static Implementation; 2]>;

/// What was attached to each owner, in order.
#[derive(Clone, Default)]
pub(crate) struct Attachments {
    ops: HashMap<OpKind, Attached>,
    bases: HashMap<EntityBase, Attached>,
    dialects: HashMap<&'static str, Attached>,
}

impl Attachments {
    pub fn add(&mut self, owner: Owner, implementation: &'static Implementation) {
        let attached = match owner {
            Owner::Op(kind) => self.ops.entry(kind).or_default(),
            Owner::Base(base) => self.bases.entry(base).or_default(),
            Owner::Dialect(name) => self.dialects.entry(name).or_default(),
        };
        attached.push(implementation);
    }
}

#[derive(Default)]
struct Row {
    /// By the index of the interface.
    cells: Vec<Option<&'static Implementation>>,
    verifiers: Vec<fn(&Verifier) -> Result>,
}

impl Row {
    fn add(&mut self, implementation: &'static Implementation) {
        let index = implementation.index();
        if self.cells.len() <= index {
            self.cells.resize(index + 1, None);
        }
        if self.cells[index].is_none() {
            self.cells[index] = Some(implementation);
            self.verifiers.extend(implementation.verify);
        }
    }
}

pub(crate) struct InterfaceTable {
    attachments: Arc<Attachments>,
    rows: KindTable<Row>,
}

impl InterfaceTable {
    pub fn new(attachments: Arc<Attachments>) -> Self {
        Self {
            attachments,
            rows: KindTable::default(),
        }
    }

    /// Where several are of one interface, the first counts.
    fn implementations(&self, owner: Owner) -> impl Iterator<Item = &'static Implementation> {
        let all = &self.attachments;
        let (declared, attached) = match owner {
            Owner::Op(kind) => (kind.0.interfaces, all.ops.get(&kind)),
            Owner::Base(base) => (base.0.interfaces, all.bases.get(&base)),
            Owner::Dialect(name) => (&[][..], all.dialects.get(name)),
        };
        let attached = attached.into_iter().flatten().copied();
        declared.iter().chain(attached)
    }

    #[inline]
    fn row(&self, kind: OpKind) -> &Row {
        self.rows.get_or_init(kind, || self.new_row(kind))
    }

    #[cold]
    fn new_row(&self, kind: OpKind) -> Row {
        let mut row = Row::default();
        for implementation in self.implementations(Owner::Op(kind)) {
            row.add(implementation);
        }
        row
    }

    #[inline]
    pub(super) fn of_op(&self, kind: OpKind, interface: usize) -> Option<&'static Implementation> {
        *self.row(kind).cells.get(interface)?
    }

    pub(super) fn of_base(
        &self,
        base: EntityBase,
        interface: usize,
    ) -> Option<&'static Implementation> {
        let mut all = self.implementations(Owner::Base(base));
        all.find(|it| it.index() == interface)
    }

    pub(super) fn of_dialect(
        &self,
        name: &str,
        interface: usize,
    ) -> Option<&'static Implementation> {
        let mut all = self.attachments.dialects.get(name)?.iter().copied();
        all.find(|it| it.index() == interface)
    }

    /// The names of the interfaces of `owner`, sorted.
    pub(super) fn names(&self, owner: Owner) -> Vec<&'static str> {
        let mut names: Vec<_> = self.implementations(owner).map(|it| it.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Runs the `verify` of each interface of the op, which is of this `kind`.
    #[inline]
    pub fn verify(&self, kind: OpKind, v: &Verifier) -> Result {
        let verifiers = &self.row(kind).verifiers;
        verifiers.iter().try_for_each(|verify| verify(v))
    }
}

pub(super) fn search(
    declared: &'static [Implementation],
    interface: usize,
) -> Option<&'static Implementation> {
    declared.iter().find(|it| it.index() == interface)
}
