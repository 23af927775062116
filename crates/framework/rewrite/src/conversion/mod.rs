//! Dialect conversion: patterns are applied only to illegal ops, until there is none. Nothing is
//! rolled back.

mod types;

use foldhash::{HashMap, HashSet};
use laminir_core::{
    Body, Branch, CallLike, Diagnostic, Enclosing, Folder, FunctionLike, Op, OpClass, OpKind,
    RegionFlow, Result, Trait, UnrealizedCast, View,
};
use smallvec::SmallVec;
pub use types::TypeConverter;

use crate::observer::{Actor, Work};
use crate::run::Run;
use crate::{Outcome, Patterns, RewriteDriver};

type Test = dyn Fn(&Body, Op) -> bool + Send + Sync;

enum Legality {
    Always(bool),
    If(Box<Test>),
}

/// Rewrites the ops that a target does not allow.
///
/// An op is judged by the rule for its kind, or else for its dialect, or else by
/// [`legal_by_default`](Self::legal_by_default). With a [`TypeConverter`], a pattern finds the
/// operands of its op converted already, and may replace it with values of the converted types.
#[must_use]
pub struct Conversion {
    patterns: Patterns,
    ops: HashMap<OpKind, Legality>,
    dialects: HashMap<&'static str, bool>,
    others: Option<Legality>,
    is_legal_by_default: bool,
    is_bottom_up: bool,
    max_rewrites: Option<usize>,
    exempt: HashSet<Op>,
    types: Option<TypeConverter>,
}

impl RewriteDriver for Conversion {
    fn apply_without_nested(&self, body: &mut Body, enclosing: Option<&Enclosing>) -> Outcome {
        let mut run = Run::new(Work::Conversion, body, enclosing, self.max_rewrites);
        run.rw.types = self.types.as_ref();
        let result = self.convert(&mut run);
        let changed = run.rewrites > 0;
        run.finish(result, changed)
    }
}

fn only_passes_values(body: &Body, op: Op) -> bool {
    body.kind(op).has(Trait::Terminator)
        || body.implements::<dyn FunctionLike>(op)
        || body.implements::<dyn CallLike>(op)
        || body.implements::<dyn Branch>(op)
        || body.implements::<dyn RegionFlow>(op)
}

impl Conversion {
    /// A conversion for which every op is legal so far.
    pub fn new(patterns: impl Into<Patterns>) -> Self {
        Self {
            patterns: patterns.into(),
            ops: Default::default(),
            dialects: Default::default(),
            others: None,
            is_legal_by_default: true,
            is_bottom_up: false,
            max_rewrites: None,
            exempt: Default::default(),
            types: None,
        }
    }

    /// Allows the ops of a dialect.
    pub fn legal_dialect(mut self, name: &'static str) -> Self {
        self.dialects.insert(name, true);
        self
    }

    /// Forbids the ops of a dialect.
    pub fn illegal_dialect(mut self, name: &'static str) -> Self {
        self.dialects.insert(name, false);
        self
    }

    /// Allows the ops of one kind.
    pub fn legal<T: OpClass>(mut self) -> Self {
        self.ops.insert(T::kind(), Legality::Always(true));
        self
    }

    /// Forbids the ops of one kind.
    pub fn illegal<T: OpClass>(mut self) -> Self {
        self.ops.insert(T::kind(), Legality::Always(false));
        self
    }

    /// Allows those ops of one kind that pass `test`.
    pub fn legal_if<T: OpClass>(
        mut self,
        test: impl Fn(&View<T>, &Body) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.ops.insert(
            T::kind(),
            Legality::If(Box::new(move |body, op| {
                body.cast(op).is_some_and(|op| test(&op, body))
            })),
        );
        self
    }

    /// Of the ops with no rule for their kind or their dialect, allows those that pass `test`.
    pub fn others_legal_if(
        mut self,
        test: impl Fn(Op, &Body) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.others = Some(Legality::If(Box::new(move |body, op| test(op, body))));
        self
    }

    /// Whether ops that no rule covers may stay. With `false` the conversion is a full one.
    pub fn legal_by_default(mut self, is_legal: bool) -> Self {
        self.is_legal_by_default = is_legal;
        self
    }

    /// Allows these very ops, whatever the other rules say. The conversion then fits only their
    /// body.
    pub fn exempt(mut self, ops: impl IntoIterator<Item = Op>) -> Self {
        self.exempt.extend(ops);
        self
    }

    /// Goes from the last op to the first, and converts the ops in a region before its owner. A
    /// pattern then finds what is before and around its op still unconverted.
    pub fn bottom_up(mut self) -> Self {
        self.is_bottom_up = true;
        self
    }

    /// Fails after this many rewrites, or when the IR has grown by several times as many ops. The
    /// default is in proportion to the size of the IR, which is too little for patterns that unroll
    /// an op.
    pub fn max_rewrites(mut self, limit: usize) -> Self {
        self.max_rewrites = Some(limit);
        self
    }

    /// Converts types too. An op that only the default allows is then illegal while it has a type
    /// to convert.
    ///
    /// Functions, calls, returns, branches and ops with [`RegionFlow`] only pass values on. If no
    /// pattern takes them, they [keep their place with the new
    /// types](crate::Rewriter::convert_types).
    pub fn types(mut self, types: TypeConverter) -> Self {
        self.types = Some(types);
        self
    }

    /// Converts `body` and, in parallel, those nested in it. `enclosing` is what is around `body`.
    /// An error names an op that stayed illegal and the patterns that were tried; the IR is then
    /// half converted.
    pub fn apply(&self, body: &mut Body, enclosing: Option<&Enclosing>) -> Outcome {
        Outcome::of_all(self, body, enclosing)
    }

    /// What is said of all ops of this kind. `None` leaves it to the default.
    fn rule(&self, kind: OpKind) -> Option<&Legality> {
        let is_in = |dialect: &str| {
            kind.name()
                .strip_prefix(dialect)
                .is_some_and(|rest| rest.starts_with('.'))
        };
        let by_dialect = || {
            self.dialects
                .iter()
                .find(|(name, _)| is_in(name))
                .map(|(_, &is_legal)| is_legal)
        };
        self.ops
            .get(&kind)
            .or_else(|| match is_in("builtin") || by_dialect()? {
                true => Some(&Legality::Always(true)),
                false => Some(&Legality::Always(false)),
            })
            .or(self.others.as_ref())
    }

    /// `rules` remembers the rule of each kind, by its index.
    #[inline]
    fn is_legal<'a>(
        &'a self,
        body: &Body,
        op: Op,
        rules: &mut Vec<Option<Option<&'a Legality>>>,
    ) -> bool {
        let kind = body.kind(op);
        if rules.len() <= kind.index() {
            rules.resize(kind.index() + 1, None);
        }
        let is_legal = match rules[kind.index()].get_or_insert_with(|| self.rule(kind)) {
            Some(Legality::Always(is_legal)) => *is_legal,
            Some(Legality::If(test)) => test(body, op),
            None => {
                self.is_legal_by_default && (self.types.is_none() || self.has_legal_types(body, op))
            }
        };
        is_legal || self.exempt.contains(&op)
    }

    fn has_legal_types(&self, body: &Body, op: Op) -> bool {
        let Some(converter) = &self.types else {
            return true;
        };
        let blocks = body
            .regions(op)
            .iter()
            .flat_map(|&region| body.blocks(region));
        let values = body
            .operands(op)
            .iter()
            .chain(body.results(op))
            .chain(blocks.flat_map(|it| body.arguments(it)));
        let signature = body
            .interface::<dyn FunctionLike>(op)
            .map(|function| function.signature());
        let declared = signature
            .into_iter()
            .flat_map(|it| it.inputs.iter().chain(&it.results))
            .copied();
        values
            .map(|&value| body.type_of(value))
            .chain(declared)
            .all(|ty| converter.convert(ty) == ty)
    }

    fn convert(&self, run: &mut Run) -> Result {
        let old_casts: HashSet<Op> = self.casts(&run.rw).into_iter().collect();
        let mut rules = Vec::new();
        let mut is_legal = |body: &Body, op| self.is_legal(body, op, &mut rules);
        while !run.is_stopped {
            let body = &*run.rw;
            // An op with its own body is converted as the root of that, where its regions are.
            let is_work = |&op: &Op| body.nested(op).is_none() && !is_legal(body, op);
            let mut pending: Vec<Op> = body.walk(body.root()).filter(is_work).collect();
            let Some(&first) = pending.first() else { break };
            let rewrites = run.rewrites;
            if !self.is_bottom_up {
                pending.reverse();
            }
            while let Some(op) = pending.pop() {
                if run.rw.contains(op) && run.rw.nested(op).is_none() && !is_legal(&run.rw, op) {
                    self.convert_op(run, op)?;
                    let log = &mut run.rw.log;
                    pending.extend(log.created.drain(..).rev());
                    [&mut log.modified, &mut log.containers]
                        .into_iter()
                        .for_each(Vec::clear);
                    log.released.clear();
                }
            }
            if run.rewrites == rewrites && !run.is_stopped {
                return Err(self.stuck(&run.rw, first));
            }
        }
        self.resolve_casts(run, &old_casts)
    }

    fn convert_op(&self, run: &mut Run, op: Op) -> Result {
        let keeps_place = only_passes_values(&run.rw, op) && !self.has_legal_types(&run.rw, op);
        let rw = &mut run.rw;
        let originals = SmallVec::<[_; 4]>::from(if self.types.is_some() {
            rw.operands(op)
        } else {
            &[]
        });
        for (index, &value) in originals.iter().enumerate() {
            let converted = rw.cast_to(value, rw.converted_type(rw.type_of(value)));
            rw.set_operand(op, index, converted);
        }
        for pattern in self.patterns.for_kind(run.rw.kind(op)).to_try(op, &run.rw) {
            if run.try_pattern(pattern, op)? {
                return Ok(());
            }
        }
        if keeps_place
            && run.attempt(Actor::Driver, "convert-types", op, |rw| {
                rw.convert_types(op)
            })?
        {
            return Ok(());
        }
        for (index, &value) in originals.iter().enumerate() {
            run.rw.set_operand(op, index, value);
        }
        run.try_fold(op).map(drop)
    }

    fn stuck(&self, body: &Body, op: Op) -> Diagnostic {
        let tried: Vec<String> = self
            .patterns
            .for_kind(body.kind(op))
            .patterns
            .iter()
            .map(|pattern| format!("'{}'", pattern.name))
            .collect();
        match tried[..] {
            [] => body.error_at(op, "stays illegal: the conversion has no pattern for it"),
            _ => body.error_at(
                op,
                format_args!(
                    "stays illegal: these patterns did not match it: {}",
                    tried.join(", ")
                ),
            ),
        }
    }

    fn casts(&self, body: &Body) -> Vec<Op> {
        self.types
            .iter()
            .flat_map(|_| body.walk(body.root()))
            .filter(|&op| body.is::<UnrealizedCast>(op))
            .collect()
    }

    /// Removes the conversion's casts that cancel or are unused, and bridges the others where it
    /// can.
    fn resolve_casts(&self, run: &mut Run, old_casts: &HashSet<Op>) -> Result {
        let mut casts = self.casts(&run.rw);
        casts.retain(|cast| !old_casts.contains(cast));
        run.rw.types = None;
        for &cast in &casts {
            if let Some(folds) = Folder::new(&run.rw).fold(cast) {
                run.rw.replace(cast, folds);
            }
        }
        for &cast in casts.iter().rev() {
            if !run.rw.contains(cast) {
                continue;
            }
            if run.rw.is_dead(cast) {
                run.rw.erase(cast);
            } else if let (&[input], &[output]) = (run.rw.operands(cast), run.rw.results(cast)) {
                let mut bridges = self
                    .types
                    .iter()
                    .flat_map(|types| types.bridges.iter().rev());
                let ty = run.rw.type_of(output);
                run.attempt(Actor::Driver, "bridge", cast, |rw| {
                    bridges
                        .find_map(|bridge| bridge(rw, input, ty))
                        .and_then(|value| rw.replace(cast, value))
                })?;
            }
        }
        Ok(())
    }
}
