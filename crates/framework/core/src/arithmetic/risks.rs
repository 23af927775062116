//! What can go wrong in an op, as its [`Formula`] and its constant operands show.

use super::{Arithmetic, Formula, Number, Primitive, Term, TermKind};
use crate::{Body, Op, Value};

/// What may happen in an op for some operands that are not poison.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Risks {
    /// It gives poison, whatever its flags are.
    pub is_poison: bool,
    /// It gives poison, because the promise of a flag such as `nsw` is broken.
    pub breaks_flag: bool,
    /// It has undefined behaviour.
    pub is_undefined: bool,
}

impl Body {
    /// One lane of the only result of `op`, in which symbol `i` stands for operand `i`.
    pub fn formula(&self, op: Op) -> Option<Formula> {
        let &[result] = self.results(op) else {
            return None;
        };
        let symbol = |(position, &operand): (usize, &Value)| {
            let ty = self.type_of(operand);
            let is_number = !ty.is_memref() && ty.element().width().is_some();
            is_number.then(|| Term::symbol(position, ty.element()))
        };
        self.ask::<dyn Arithmetic, _>(op, |arithmetic| {
            let symbols = self.operands(op).iter().enumerate().map(symbol);
            let symbols: Vec<Term> = symbols.collect::<Option<_>>()?;
            arithmetic.formula(&symbols, 0, self.type_of(result).element())
        })?
    }

    /// What the constant operands of `op` do not rule out. `None` if it has no
    /// [formula](Self::formula).
    pub fn arithmetic_risks(&self, op: Op) -> Option<Risks> {
        let formula = self.formula(op)?;
        let number = |&operand: &Value| {
            let constant = self.constant(operand)?;
            let integer = constant.as_int().map(Number::from);
            integer.or_else(|| constant.as_float().map(Number::from))
        };
        let operands: Vec<Option<Number>> = self.operands(op).iter().map(number).collect();
        let may_hold = |term: &Term| known_value(term, &operands).is_none_or(|it| it.holds());
        Some(Risks {
            is_poison: formula.poison.iter().any(may_hold),
            breaks_flag: formula.flagged.iter().any(may_hold),
            is_undefined: formula.undefined.iter().any(|(term, _)| may_hold(term)),
        })
    }
}

fn known_value(term: &Term, symbols: &[Option<Number>]) -> Option<Number> {
    match term.kind() {
        TermKind::Symbol(position) => symbols[*position].clone(),
        TermKind::Number(number) => Some(number.clone()),
        TermKind::Apply(primitive, operands) => {
            let values: Vec<Option<Number>> =
                operands.iter().map(|it| known_value(it, symbols)).collect();
            let mut known = values.iter().flatten();
            if *primitive == Primitive::And
                && let Some(zero) = known.find(|it| !it.holds())
            {
                return Some(zero.clone());
            }
            let values: Vec<Number> = values.into_iter().collect::<Option<_>>()?;
            Some(primitive.evaluate(&values, term.ty()))
        }
    }
}
