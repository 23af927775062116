//! Which ops may stay.

use foldhash::{HashMap, HashSet};
use laminir_core::{Body, Enclosing, Op, OpKind, UnrealizedCast};

use crate::TypeConverter;

pub(super) type Test = dyn Fn(Op, &Body) -> bool + Send + Sync;

pub(super) enum Legality {
    Always(bool),
    /// Legal once it has no type to convert.
    ByTypes,
    If(std::sync::Arc<Test>),
}

#[derive(Default)]
pub(super) struct Target {
    pub ops: HashMap<OpKind, Legality>,
    pub dialects: HashMap<&'static str, Legality>,
    pub others: Option<Legality>,
    pub forbids_by_default: bool,
    /// The tests for the ops that stay with all that is in them.
    pub sealed: Vec<Box<Test>>,
}

impl Target {
    /// What is said of all ops of this kind. `None` leaves it to the default.
    fn rule(&self, kind: OpKind) -> Option<&Legality> {
        let is_builtin = kind.dialect() == "builtin";
        let by_dialect = || match self.dialects.get(kind.dialect()) {
            _ if is_builtin => Some(&Legality::ByTypes),
            found => found,
        };
        self.ops
            .get(&kind)
            .or_else(by_dialect)
            .or(self.others.as_ref())
    }

    /// Whether `op` is, or is inside, an op of `body` that stays with all that is in it.
    fn is_sealed(&self, op: Op, body: &Body) -> bool {
        let passes = |test: &Test| body.ancestors(op).any(|outer| test(outer, body));
        self.sealed.iter().any(|test| passes(test))
    }

    /// Whether the whole body that has `enclosing` around it stays as it is.
    pub fn is_sealed_from_outside(&self, enclosing: Option<&Enclosing>) -> bool {
        let mut around = std::iter::successors(enclosing, |enclosing| enclosing.outer);
        around.any(|it| self.is_sealed(it.op, it.body))
    }
}

/// Judges the ops of one body.
pub(super) struct Judge<'a> {
    target: &'a Target,
    types: Option<&'a TypeConverter>,
    /// The rule of each kind that has come up, by its index.
    rules: Vec<Option<Option<&'a Legality>>>,
    /// The casts that were there before the conversion. Its own are always legal.
    old_casts: &'a HashSet<Op>,
    spared: HashSet<Op>,
}

impl<'a> Judge<'a> {
    pub fn new(
        target: &'a Target,
        types: Option<&'a TypeConverter>,
        old_casts: &'a HashSet<Op>,
        spared: HashSet<Op>,
    ) -> Self {
        Self {
            target,
            types,
            rules: Vec::new(),
            old_casts,
            spared,
        }
    }

    /// An op with a body of its own is judged as the root of that, where its regions are.
    #[inline]
    pub fn needs_work(&mut self, op: Op, body: &Body) -> bool {
        body.nested(op).is_none() && !self.is_legal(op, body)
    }

    #[inline]
    fn is_legal(&mut self, op: Op, body: &Body) -> bool {
        let kind = body.kind(op);
        let target = self.target;
        if self.rules.len() <= kind.index() {
            self.rules.resize(kind.index() + 1, None);
        }
        let is_legal = match *self.rules[kind.index()].get_or_insert_with(|| target.rule(kind)) {
            Some(Legality::Always(is_legal)) => *is_legal,
            Some(Legality::ByTypes)
                if body.is::<UnrealizedCast>(op) && !self.old_casts.contains(&op) =>
            {
                true
            }
            Some(Legality::ByTypes) => self.has_legal_types(op, body),
            Some(Legality::If(test)) => test(op, body),
            None => !target.forbids_by_default && self.has_legal_types(op, body),
        };
        is_legal || self.spared.contains(&op) || target.is_sealed(op, body)
    }

    pub fn has_legal_types(&self, op: Op, body: &Body) -> bool {
        self.types.is_none_or(|types| {
            let properties = body.properties(op).iter().flatten().copied();
            let others = body.attributes(op).iter().map(|&(_, value)| value);
            types.keeps_values(op, body) && types.keeps_attributes(properties.chain(others))
        })
    }
}
