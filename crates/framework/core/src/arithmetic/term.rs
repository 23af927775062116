//! Arithmetic on symbols.

use std::fmt;
use std::sync::Arc;

use super::{Number, Primitive};
use crate::Type;

/// An expression over integers and floats. Cloning it shares the tree.
#[derive(Clone, PartialEq, Debug)]
pub struct Term {
    kind: Arc<TermKind>,
    ty: Type,
}

/// The root of a [`Term`].
#[derive(PartialEq, Debug)]
pub enum TermKind {
    /// An unknown, by its number.
    Symbol(usize),
    /// A known number.
    Number(Number),
    /// A primitive, and its operands.
    Apply(Primitive, Vec<Term>),
}

impl Term {
    /// A term whose value has the scalar type `ty`.
    pub fn new(kind: TermKind, ty: Type) -> Self {
        Self {
            kind: Arc::new(kind),
            ty,
        }
    }

    /// The unknown number `index`, of the scalar type `ty`.
    pub fn symbol(index: usize, ty: Type) -> Self {
        Self::new(TermKind::Symbol(index), ty)
    }

    /// Its root.
    pub fn kind(&self) -> &TermKind {
        &self.kind
    }

    /// The type of its value. That of a condition is `i1`.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// Its value where symbol `i` is `symbols[i]`.
    pub fn evaluate(&self, symbols: &[Number]) -> Number {
        match self.kind() {
            TermKind::Symbol(index) => symbols[*index].clone(),
            TermKind::Number(number) => number.clone(),
            TermKind::Apply(primitive, operands) => {
                let operands: Vec<_> = operands.iter().map(|term| term.evaluate(symbols)).collect();
                primitive.evaluate(&operands, self.ty)
            }
        }
    }
}

/// As in `add(%0, 1)`.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            TermKind::Symbol(index) => write!(f, "%{index}"),
            TermKind::Number(Number::Int(value)) => write!(f, "{value}"),
            TermKind::Number(Number::Float(value)) => write!(f, "{:?}", value.to_f64()),
            TermKind::Apply(primitive, operands) => {
                let operands: Vec<_> = operands.iter().map(Term::to_string).collect();
                write!(f, "{}({})", primitive.name(), operands.join(", "))
            }
        }
    }
}

/// One result of an op on symbols. See [`Conditions`](crate::Conditions) for what its lists mean.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Formula {
    /// The result, where none of the conditions holds.
    pub value: Term,
    /// Where any of these holds, it is poison.
    pub poison: Vec<Term>,
    /// Where any of these holds, it is poison by a flag.
    pub flagged: Vec<Term>,
    /// Where any of these holds, the op has undefined behaviour, for that reason.
    pub undefined: Vec<(Term, &'static str)>,
    /// Whether `value` can be evaluated.
    pub is_supported: bool,
}

impl From<Term> for Formula {
    fn from(value: Term) -> Self {
        Self {
            value,
            poison: Vec::new(),
            flagged: Vec::new(),
            undefined: Vec::new(),
            is_supported: true,
        }
    }
}
