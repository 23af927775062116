//! Dialect conversion: rewriting the ops that a target forbids, and the types that they use.

mod casts;
mod converter;
mod driver;
mod retype;
mod target;

use std::sync::Arc;

pub use converter::TypeConverter;
use laminir_core::{Body, Enclosing, Op, OpFamily, View};
use target::{Legality, Target, Test};

use crate::{Outcome, Patterns};

/// Rewrites the ops that a target does not allow.
///
/// An op is judged by the rule for its kind, or else for its dialect, or else by
/// [`legal_by_default`](Self::legal_by_default). With a [`TypeConverter`], a pattern finds the
/// operands of its op converted already, and may replace it with values of the converted types.
///
/// ```
/// # use laminir_core::*; use laminir_rewrite::*;
/// # let context = Context::builder().allow_unregistered(true).build();
/// let mut module = context.parse("in.mlir", r#"%0 = "old.source"() : () -> index"#)?;
/// let lower = |&op: &Op, rw: &mut Rewriter| {
///     let ty = rw.converted_type(rw.type_of(rw.result(op)));
///     rw.replace(op, NewOp::of_kind(OpKind::unregistered("new.source")).with_result_types(&[ty]))
/// };
/// let types = TypeConverter::default().rule(|ty, _| (ty == Type::INDEX).then_some(Type::I64));
/// let patterns = Patterns::default().with_fn("lower", 1, lower);
/// let conversion = Conversion::new(patterns).illegal_dialect("old").types(types);
/// conversion.apply(&mut module, None).into_result()?;
/// assert!(module.to_string().contains(r#""new.source"() : () -> i64"#));
/// # Ok::<(), Diagnostic>(())
/// ```
#[must_use]
pub struct Conversion {
    patterns: Patterns,
    target: Target,
    types: Option<TypeConverter>,
    /// The tests for the ops that may keep their place with new types.
    kept: Vec<Box<Test>>,
    spared: Vec<Box<Test>>,
    is_bottom_up: bool,
    forbids_casts: bool,
    restores_on_failure: bool,
    max_rewrites: Option<usize>,
}

impl Conversion {
    /// A conversion for which every op is legal so far.
    pub fn new(patterns: impl Into<Patterns>) -> Self {
        Self {
            patterns: patterns.into(),
            target: Target::default(),
            types: None,
            kept: Vec::new(),
            spared: Vec::new(),
            is_bottom_up: false,
            forbids_casts: false,
            restores_on_failure: false,
            max_rewrites: None,
        }
    }

    /// Allows the ops of a dialect.
    pub fn legal_dialect(mut self, name: &'static str) -> Self {
        self.target.dialects.insert(name, Legality::Always(true));
        self
    }

    /// Forbids the ops of a dialect.
    pub fn illegal_dialect(mut self, name: &'static str) -> Self {
        self.target.dialects.insert(name, Legality::Always(false));
        self
    }

    /// Allows those ops of a dialect that pass `test`.
    pub fn dialect_legal_if(
        mut self,
        name: &'static str,
        test: impl Fn(Op, &Body) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.target
            .dialects
            .insert(name, Legality::If(Arc::new(test)));
        self
    }

    /// Allows the ops of one kind or family.
    pub fn legal<T: OpFamily>(mut self) -> Self {
        self.target
            .ops
            .extend(T::kinds().map(|kind| (kind, Legality::Always(true))));
        self
    }

    /// Forbids the ops of one kind or family.
    pub fn illegal<T: OpFamily>(mut self) -> Self {
        self.target
            .ops
            .extend(T::kinds().map(|kind| (kind, Legality::Always(false))));
        self
    }

    /// As [`illegal`](Self::illegal), for a kind that is only known at run time.
    pub fn illegal_kind(mut self, kind: laminir_core::OpKind) -> Self {
        self.target.ops.insert(kind, Legality::Always(false));
        self
    }

    /// Allows those ops of one kind or family that pass `test`.
    pub fn legal_if<T: OpFamily>(
        mut self,
        test: impl Fn(&View<T>, &Body) -> bool + Send + Sync + 'static,
    ) -> Self {
        let test: Arc<Test> =
            Arc::new(move |op, body: &Body| body.cast(op).is_some_and(|op| test(&op, body)));
        self.target
            .ops
            .extend(T::kinds().map(|kind| (kind, Legality::If(test.clone()))));
        self
    }

    /// Of the ops with no rule for their kind or their dialect, allows those that pass `test`.
    pub fn others_legal_if(
        mut self,
        test: impl Fn(Op, &Body) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.target.others = Some(Legality::If(Arc::new(test)));
        self
    }

    /// Whether ops that no rule covers may stay. With `false` the conversion is a full one.
    pub fn legal_by_default(mut self, is_legal: bool) -> Self {
        self.target.forbids_by_default = !is_legal;
        self
    }

    /// Allows the ops that pass `test` and all that is inside them, whatever the other rules say.
    pub fn legal_with_contents(
        mut self,
        test: impl Fn(Op, &Body) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.target.sealed.push(Box::new(test));
        self
    }

    /// Allows the ops that pass `test` and are there from the start, whatever the other rules say.
    /// So a pass that lowers one dialect can still lower all that its own patterns build.
    pub fn spare(mut self, test: impl Fn(Op, &Body) -> bool + Send + Sync + 'static) -> Self {
        self.spared.push(Box::new(test));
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
    /// to convert, in a value or in an attribute.
    ///
    /// Functions, calls, returns, branches and ops with `RegionFlow` only pass values on. If no
    /// pattern takes them, they [keep their place with the new
    /// types](crate::Rewriter::convert_types).
    pub fn types(mut self, types: TypeConverter) -> Self {
        self.types = Some(types);
        self
    }

    /// Lets the ops of one kind or family keep their place with the new types too, as suits
    /// `arith.select` or `memref.load`.
    pub fn retype<T: OpFamily>(self) -> Self {
        self.retype_if(|op, body| body.is::<T>(op))
    }

    /// As [`retype`](Self::retype), for the ops that pass `test`.
    pub fn retype_if(mut self, test: impl Fn(Op, &Body) -> bool + Send + Sync + 'static) -> Self {
        self.kept.push(Box::new(test));
        self
    }

    /// Fails if a cast is left between converted code and code that stays, which no materialization
    /// of the [`TypeConverter`] replaces.
    pub fn forbid_casts(mut self) -> Self {
        self.forbids_casts = true;
        self
    }

    /// Leaves the IR as it was if the conversion fails anywhere. That takes a copy of it.
    pub fn restore_on_failure(mut self) -> Self {
        self.restores_on_failure = true;
        self
    }

    /// Converts `body` and, in parallel, those nested in it. `enclosing` is what is around `body`.
    /// An error names the ops that stayed illegal and the patterns that were tried; the IR is then
    /// half converted, unless it is [restored](Self::restore_on_failure).
    pub fn apply(&self, body: &mut Body, enclosing: Option<&Enclosing>) -> Outcome {
        Outcome::of_all(self, body, enclosing)
    }
}
