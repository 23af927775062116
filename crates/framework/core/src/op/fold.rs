//! Folding: finding that an op's results are constants, or values that exist already.

use std::ops::Deref;

use smallvec::{SmallVec, smallvec};

use crate::{Attribute, AttributeKind, Body, NewOp, Op, Signedness, Trait, Type, TypeKind, Value};

/// A value, or a constant that no op need hold: what a result folds to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Fold {
    /// A value of the IR.
    Value(Value),
    /// A constant.
    Constant(Attribute),
}

impl From<Value> for Fold {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Attribute> for Fold {
    fn from(constant: Attribute) -> Self {
        Self::Constant(constant)
    }
}

/// One [`Fold`] for each result of an op. A fold hook returns anything that converts to this: a
/// value, an attribute or a `Fold` for one result; an array or `Vec` of those for several.
///
/// A hook may also return a changed [copy](Body::copy_of) of its op, with the same results. Drivers
/// then update the op in place.
pub struct Folds {
    folds: SmallVec<[Fold; 2]>,
    /// What the op is to become, in the place of any folds.
    update: Option<Box<NewOp>>,
    name: &'static str,
}

impl Folds {
    /// The name of all folds that do not come from a rule.
    pub const UNNAMED: &'static str = "fold";

    fn new(folds: SmallVec<[Fold; 2]>) -> Self {
        Self {
            folds,
            update: None,
            name: Self::UNNAMED,
        }
    }

    /// What traces and statistics call it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    #[doc(hidden)]
    #[must_use]
    pub fn by_rule(self, name: &'static str) -> Self {
        Self { name, ..self }
    }
}

/// The identities of all the dialects of a context. The crate that knows rules provides them.
#[doc(hidden)]
pub trait FoldRules: Send + Sync {
    fn fold(&self, op: Op, f: &Folder) -> Option<Folds>;
}

impl Deref for Folds {
    type Target = [Fold];

    fn deref(&self) -> &[Fold] {
        &self.folds
    }
}

impl<T: Into<Fold>> From<T> for Folds {
    fn from(only: T) -> Self {
        Self::new(smallvec![only.into()])
    }
}

impl<T: Into<Fold>, const N: usize> From<[T; N]> for Folds {
    fn from(all: [T; N]) -> Self {
        Self::new(all.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Fold>> From<Vec<T>> for Folds {
    fn from(all: Vec<T>) -> Self {
        Self::new(all.into_iter().map(Into::into).collect())
    }
}

impl<T> From<NewOp<T>> for Folds {
    fn from(changed: NewOp<T>) -> Self {
        Self {
            update: Some(Box::new(changed.untyped())),
            ..Self::new(SmallVec::new())
        }
    }
}

/// What [`Folder::attempt`] comes to.
pub enum Folded {
    /// The results of the op are these.
    Results(Folds),
    /// The op is to be [updated](Body::update) to this.
    InPlace(Box<NewOp>),
    /// The hook of the op gave what cannot take its place. The text follows "its fold".
    Mistake(String),
}

/// What a fold may see: the IR, which it cannot edit, and which values are constants.
///
/// An analysis may assume constants that the IR does not hold yet, so ask the folder and not the
/// body.
pub struct Folder<'a> {
    body: &'a Body,
    assumed: Option<&'a dyn Fn(Value) -> Option<Attribute>>,
}

impl Deref for Folder<'_> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}

impl<'a> Folder<'a> {
    /// Folds with the constants of `body`.
    pub fn new(body: &'a Body) -> Self {
        Self {
            body,
            assumed: None,
        }
    }

    /// Folds as if each value for which `assumed` answers were that constant.
    pub fn assuming(body: &'a Body, assumed: &'a dyn Fn(Value) -> Option<Attribute>) -> Self {
        Self {
            body,
            assumed: Some(assumed),
        }
    }

    /// The constant that `value` is.
    #[inline(always)]
    pub fn constant(&self, value: Value) -> Option<Attribute> {
        self.assumed
            .and_then(|assumed| assumed(value))
            .or_else(|| self.body.constant(value))
    }

    /// The signed value of an integer constant, or of a splat of one, if it fits.
    pub fn constant_int(&self, value: Value) -> Option<i64> {
        self.constant(value)?.as_i64()
    }

    /// What the results of `op` fold to, each with its result's type and none a result of `op`
    /// itself. An op whose first result is not [foldable](crate::Type::is_foldable) is not asked.
    #[inline]
    pub fn fold(&self, op: Op) -> Option<Folds> {
        match self.attempt(op)? {
            Folded::Results(folds) => Some(folds),
            Folded::InPlace(_) | Folded::Mistake(_) => None,
        }
    }

    /// As [`fold`](Self::fold), for a driver, which can also change the op and report a mistake.
    #[inline]
    pub fn attempt(&self, op: Op) -> Option<Folded> {
        let first_result = self.results(op).first();
        if first_result.is_some_and(|&first| !self.type_of(first).is_foldable()) {
            return None;
        }
        let mut update = None;
        let by_hook = self.kind(op).0.fold.and_then(|hook| hook(self, op));
        let by_hook = by_hook.and_then(|mut folds| {
            update = folds.update.take();
            update.is_none().then_some(folds)
        });
        // Integers are quicker to compute than to match, and any rule would give the same.
        let mut folds = by_hook;
        if folds.is_none() {
            folds = self.fold_integers(op);
        }
        if folds.is_none() {
            folds = self.fold_by_declarations(op);
        }
        match (folds, update) {
            (Some(folds), _) if self.can_replace(op, &folds) => Some(Folded::Results(folds)),
            (Some(folds), _) => self.mistake(op, &folds).map(Folded::Mistake),
            (None, Some(update)) if update.kind() != self.kind(op) => {
                Some(Folded::Mistake(format!(
                    "gives a '{}', but can only change its own op",
                    update.kind()
                )))
            }
            (None, update) => update.map(Folded::InPlace),
        }
    }

    /// What the identities of the dialects, the traits of `op` or its arithmetic make of it.
    #[inline(always)]
    fn fold_by_declarations(&self, op: Op) -> Option<Folds> {
        if let Some(rules) = self.context().fold_rules()
            && let Some(folds) = rules.fold(op, self)
        {
            return Some(folds);
        }
        match self.fold_by_traits(op) {
            Some(value) => Some(value.into()),
            None => self.fold_arithmetic(op),
        }
    }

    /// Why `folds` cannot replace `op`, unless only a value is at fault. A hook may offer an operand
    /// without comparing its type, as that of a cast does.
    #[cold]
    fn mistake(&self, op: Op, folds: &[Fold]) -> Option<String> {
        let results = self.results(op);
        if folds.len() != results.len() {
            return Some(format!(
                "gives {} values for {} results",
                folds.len(),
                results.len()
            ));
        }
        folds
            .iter()
            .zip(results)
            .find_map(|(fold, &result)| match *fold {
                Fold::Constant(constant) => {
                    let wanted = self.type_of(result);
                    let found = constant.ty().filter(|&ty| ty != wanted)?;
                    Some(format!(
                        "gives a constant of type {found} for a result of type {wanted}"
                    ))
                }
                Fold::Value(_) => None,
            })
    }

    /// Whether there is one fold of the right type for each result of `op`, and none is such a result.
    #[doc(hidden)]
    #[inline]
    pub fn can_replace(&self, op: Op, folds: &[Fold]) -> bool {
        let results = self.results(op);
        let fits = |(fold, &result): (&Fold, &Value)| match *fold {
            Fold::Value(value) => {
                self.type_of(value) == self.type_of(result) && self.defining_op(value) != Some(op)
            }
            Fold::Constant(constant) => constant.ty().is_none_or(|ty| ty == self.type_of(result)),
        };
        folds.len() == results.len() && folds.iter().zip(results).all(fits)
    }

    fn fold_by_traits(&self, op: Op) -> Option<Value> {
        let kind = self.kind(op);
        if !kind.has(Trait::Idempotent) && !kind.has(Trait::Involution) {
            return None;
        }
        match *self.operands(op) {
            [lhs, rhs] if lhs == rhs && kind.has(Trait::Idempotent) => Some(lhs),
            [operand] => {
                let inner = self
                    .defining_op(operand)
                    .filter(|&inner| self.kind(inner) == kind)?;
                Some(if kind.has(Trait::Idempotent) {
                    operand
                } else {
                    self.operands(inner)[0]
                })
            }
            _ => None,
        }
    }
}

/// An integer `constant` as one of type `ty`, for an op such as `llvm.mlir.constant(1 : index) : i32`.
#[cold]
fn resized(constant: Attribute, ty: Type) -> Option<Attribute> {
    let AttributeKind::Integer(value, given) = &*constant.kind() else {
        return None;
    };
    let width = ty.width().filter(|_| ty.is_integer())?;
    let resized = match given.kind() {
        TypeKind::Integer(1, _) | TypeKind::Integer(_, Signedness::Unsigned) => value.zext(width),
        _ => value.sext(width),
    };
    Some(Attribute::int(ty, resized))
}

impl Body {
    /// The constant that `value` is, if a [`ConstantLike`](Trait::ConstantLike) op defines it. If
    /// the constant has a type, it is that of `value`.
    #[inline(always)]
    pub fn constant(&self, value: Value) -> Option<Attribute> {
        self.as_constant_for(self.stored_constant(value)?, value)
    }

    #[inline]
    fn as_constant_for(&self, constant: Attribute, value: Value) -> Option<Attribute> {
        match constant.ty() {
            Some(ty) if ty != self.type_of(value) => resized(constant, self.type_of(value)),
            _ => Some(constant),
        }
    }

    /// The signed value of an integer constant, or of a splat of one, if it fits.
    pub fn constant_int(&self, value: Value) -> Option<i64> {
        self.constant(value)?.as_i64()
    }
}
