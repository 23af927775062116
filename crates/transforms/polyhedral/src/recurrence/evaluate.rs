//! The polynomials of the results of ops.

use laminir::{
    AffineExpr, AffineExprKind, AffineOp, Arithmetic, Body, Definition, Flags, LoopBound, Op,
    Primitive, Term, TermKind, Trait, Value, require,
};
use laminir_affine as affine;
use laminir_arith::{self as arith, Overflow};

use super::{AtomKind, Evolution, Polynomial, Recurrences};

const MAX_DEPTH: u32 = 100;
/// The values that one question may look at.
const FUEL: u32 = 4000;
/// The largest polynomial. Each quotient in a chain can double the size.
const MAX_SIZE: usize = 512;

impl Recurrences<'_> {
    pub(super) fn evolution(&self, value: Value) -> Evolution {
        if let Some(known) = self.known.borrow().get(&value) {
            return known.clone();
        }
        let depth = self.depth.get();
        let fuel = if depth == 0 { FUEL } else { self.fuel.get() };
        let ty = self.body.type_of(value);
        let Some(width) = ty
            .width()
            .filter(|width| ty.is_signless_or_index() && (1..=64).contains(width))
        else {
            return self.opaque(value);
        };
        if depth >= MAX_DEPTH || fuel == 0 {
            return self.opaque(value);
        }
        self.depth.set(depth + 1);
        self.fuel.set(fuel - 1);
        let found = match self.body.definition(value) {
            Definition::Result(op, index) if self.body.regions(op).is_empty() => {
                self.of_result(op, index)
            }
            _ => self.of_received(value),
        };
        let mut evolution = found
            .filter(|found| self.size(&found.polynomial) <= MAX_SIZE)
            .unwrap_or_else(|| self.opaque(value));
        evolution.is_exact = evolution.is_exact
            || self.is_modular && width == 64
            || self.fits(&evolution.polynomial, width);
        self.depth.set(depth);
        self.remember(value, evolution.clone());
        evolution
    }

    pub(super) fn remember(&self, value: Value, evolution: Evolution) {
        self.known.borrow_mut().insert(value, evolution);
        self.history.borrow_mut().push(value);
    }

    fn of_result(&self, op: Op, index: usize) -> Option<Evolution> {
        let body = self.body;
        let exact = |polynomial| Evolution {
            polynomial,
            is_exact: true,
        };
        let ring =
            |flags: Flags<Overflow>,
             apply: &dyn Fn(&Polynomial, &Polynomial) -> Option<Polynomial>| {
                let [a, b] = [0, 1].map(|at| self.evolution(body.operands(op)[at]));
                let is_exact = a.is_exact && b.is_exact && flags.contains(Overflow::Nsw);
                Some(Evolution {
                    polynomial: apply(&a.polynomial, &b.polynomial)?,
                    is_exact,
                })
            };

        if let Some(constant) = body.constant(body.results(op)[index]) {
            let constant = constant.as_int()?.to_i64()?;
            return (constant != i64::MIN).then(|| exact(constant.into()));
        } else if let Some(add) = body.cast::<arith::AddI>(op) {
            return ring(add.overflow, &Polynomial::plus);
        } else if let Some(sub) = body.cast::<arith::SubI>(op) {
            return ring(sub.overflow, &Polynomial::minus);
        } else if let Some(mul) = body.cast::<arith::MulI>(op) {
            return ring(mul.overflow, &|a, b| self.product(a, b));
        } else if let Some(shift) = body.cast::<arith::ShLI>(op) {
            return ring(shift.overflow, &|a, b| a.times(&power_of_two(b)?.into()));
        } else if let Some(apply) = body.cast::<affine::Apply>(op) {
            let expr = &apply.map.results()[0];
            return self
                .of_expr(expr, apply.map.num_dims(), &apply.operands)
                .map(exact);
        } else if let Some(joined) = body.cast::<affine::LinearizeIndex>(op) {
            return self.of_linearized(&joined);
        } else if body.kind(op).has(Trait::ShapeQuery) {
            let (least, most) = self.range(body.results(op)[index], 1)?.signed();
            return (least == most).then(|| exact((least as i64).into()));
        }

        if let Some(clamped) = self.of_clamp(op) {
            return Some(exact(clamped));
        }
        if let [input] = *body.operands(op) {
            return self.of_cast(op, input);
        }
        // Only the ops of `arith`, above, can promise not to wrap.
        let may_wrap = Flags::default();
        let (primitive, [lhs, rhs]) = binary_primitive(body, op)?;
        match primitive {
            Primitive::Add => ring(may_wrap, &Polynomial::plus),
            Primitive::Sub => ring(may_wrap, &Polynomial::minus),
            Primitive::Mul => ring(may_wrap, &|a, b| self.product(a, b)),
            _ => self.of_division(primitive, lhs, rhs).map(exact),
        }
    }

    /// The digits of `joined`, each times the radices after it.
    fn of_linearized(&self, joined: &affine::LinearizeIndex) -> Option<Evolution> {
        let radices = laminir::Mixed::join(&joined.dynamic_basis, joined.static_basis);
        let radices = &radices[radices.len() + 1 - joined.digits.len()..];
        let mut polynomial = self.of(joined.digits[0]);
        for (&digit, &radix) in joined.digits[1..].iter().zip(radices) {
            polynomial = self
                .product(&polynomial, &self.of_mixed(radix))?
                .plus(&self.of(digit))?;
        }
        Some(Evolution {
            polynomial,
            is_exact: joined.disjoint,
        })
    }

    /// The greater of a parameter and zero.
    fn of_clamp(&self, op: Op) -> Option<Polynomial> {
        let map = self.body.cast::<affine::Max>(op)?.map;
        let [Some(inner), Some(zero)] = &self.results(&(map, self.body.operands(op)).into())[..]
        else {
            return None;
        };
        let is_clamp =
            zero.as_constant() == Some(0) && !inner.atoms().any(|atom| self.varies(atom));
        is_clamp.then(|| self.atom(AtomKind::Clamp(inner.clone())).into())
    }

    fn of_cast(&self, op: Op, input: Value) -> Option<Evolution> {
        let body = self.body;
        let is_signed = body.is::<arith::ExtSI>(op)
            || body.is::<arith::IndexCast>(op)
            || body.is::<arith::TruncI>(op);
        require(is_signed || body.is::<arith::ExtUI>(op) || body.is::<arith::IndexCastUI>(op))?;
        let from = body.type_of(input).width().filter(|&from| from <= 64)?;
        let to = body.type_of(body.result(op)).width()?;
        if to <= from {
            let keeps_value = body
                .cast::<arith::TruncI>(op)
                .is_some_and(|cut| cut.overflow.contains(Overflow::Nsw));
            let Evolution {
                polynomial,
                is_exact,
            } = self.evolution(input);
            return Some(Evolution {
                polynomial,
                is_exact: is_exact && (keeps_value || to == from),
            });
        }
        let polynomial = self.of(input);
        (is_signed || self.interval(&polynomial).low >= 0).then_some(Evolution {
            polynomial,
            is_exact: true,
        })
    }

    /// A division or remainder by a constant. The dividend must be proved not to wrap, and mostly
    /// to be positive.
    fn of_division(&self, primitive: Primitive, lhs: Value, rhs: Value) -> Option<Polynomial> {
        use Primitive::*;
        let constant = self.body.constant_int(rhs)?;
        let (division, divisor) = match primitive {
            SDiv | UDiv | FloorSDiv => (AffineOp::FloorDiv, constant),
            CeilSDiv | CeilUDiv => (AffineOp::CeilDiv, constant),
            SRem | URem => (AffineOp::Mod, constant),
            AShr | LShr => (AffineOp::FloorDiv, power_of_two(&constant.into())?),
            And if constant & constant.checked_add(1)? == 0 => (AffineOp::Mod, constant + 1),
            _ => return None,
        };
        let takes_any_sign = matches!(primitive, FloorSDiv | CeilSDiv | AShr | And);

        let dividend = self.of(lhs);
        let is_safe =
            self.fits(&dividend, 63) && (takes_any_sign || self.interval(&dividend).low >= 0);
        self.divide(division, &dividend, Some(divisor).filter(|_| is_safe)?)
    }

    pub(crate) fn of_mixed(&self, item: laminir::Mixed) -> Polynomial {
        match item {
            laminir::Mixed::Static(constant) => constant.into(),
            laminir::Mixed::Dynamic(value) => self.of(value),
        }
    }

    /// The value of `expr`, whose first `dims` operands are dimensions, unless it divides by a
    /// symbol.
    ///
    /// An affine expression stands for an integer that fits in 64 bits. One with a huge factor is
    /// more likely meant to wrap, as a hash is, and has no polynomial unless it is proved to fit.
    pub fn of_expr(&self, expr: &AffineExpr, dims: u32, operands: &[Value]) -> Option<Polynomial> {
        let polynomial = self.of_part(expr, dims, operands)?;
        let is_huge = polynomial
            .terms()
            .any(|(atoms, factor)| !atoms.is_empty() && factor.abs() >= 1 << 32);
        (!is_huge || self.fits(&polynomial, 64)).then_some(polynomial)
    }

    fn of_part(&self, expr: &AffineExpr, dims: u32, operands: &[Value]) -> Option<Polynomial> {
        let (op, lhs, rhs) = match expr.kind() {
            AffineExprKind::Dim(position) => return Some(self.of(operands[position as usize])),
            AffineExprKind::Symbol(position) => {
                return Some(self.of(operands[(dims + position) as usize]));
            }
            AffineExprKind::Constant(constant) => {
                return (constant != i64::MIN).then(|| constant.into());
            }
            AffineExprKind::Binary(op, lhs, rhs) => (
                op,
                self.of_expr(lhs, dims, operands)?,
                self.of_expr(rhs, dims, operands)?,
            ),
        };
        match op {
            AffineOp::Add => lhs.plus(&rhs),
            AffineOp::Mul => self.product(&lhs, &rhs),
            _ => self.divide(op, &lhs, rhs.as_constant()?),
        }
    }

    /// A quotient or a remainder, as `op` says.
    pub(crate) fn divide(
        &self,
        op: AffineOp,
        dividend: &Polynomial,
        divisor: i64,
    ) -> Option<Polynomial> {
        require(divisor > 0 && dividend.denominator() == 1 && self.size(dividend) <= MAX_SIZE / 8)?;
        let rounded = dividend.plus(
            &if op == AffineOp::CeilDiv {
                divisor - 1
            } else {
                0
            }
            .into(),
        )?;
        let [whole, rest] = rounded.partition(|_, factor| factor % divisor == 0)?;
        let fraction = match rest.as_constant() {
            Some(constant) => constant.div_euclid(divisor).into(),
            None => self.atom(AtomKind::Quotient(rest, divisor)).into(),
        };
        let quotient = whole.over(divisor)?.plus(&fraction)?;
        if op == AffineOp::Mod {
            dividend.plus_multiple(&quotient, -divisor)
        } else {
            Some(quotient)
        }
    }

    /// The product, with a sum of parameters kept whole where the other factor changes in a loop.
    pub(crate) fn product(&self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        let varies = |factor: &Polynomial| factor.atoms().any(|atom| self.varies(atom));
        let is_sum =
            |factor: &Polynomial| factor.terms().nth(1).is_some() && factor.denominator() == 1;
        match [(a, b), (b, a)]
            .into_iter()
            .find(|(sum, other)| is_sum(sum) && varies(other) && !varies(sum))
        {
            Some((sum, other)) => {
                let group = self.atom(AtomKind::Group(sum.over(sum.content())?));
                other.times(&Polynomial::term(vec![group], sum.content()))
            }
            None => a.times(b),
        }
    }

    /// What `bound` is the least of, or else the greatest, looking through so many ops.
    pub(super) fn alternatives(
        &self,
        bound: Option<Polynomial>,
        is_min: bool,
        depth: u32,
    ) -> Vec<Option<Polynomial>> {
        let body = self.body;
        let parts = || {
            let atom = bound
                .as_ref()?
                .atoms()
                .next()
                .filter(|&atom| bound == Some(atom.into()) && depth > 0)?;
            let AtomKind::Value(value) = self.kind(atom) else {
                return None;
            };
            let op = body.defining_op(value)?;
            let map = if is_min {
                body.cast::<affine::Min>(op).map(|op| op.map)
            } else {
                body.cast::<affine::Max>(op).map(|op| op.map)
            };
            let is_choice = if is_min {
                body.is::<arith::MinSI>(op)
            } else {
                body.is::<arith::MaxSI>(op)
            };
            match map {
                Some(map) => Some(self.results(&LoopBound::from((map, body.operands(op))))),
                None => is_choice.then(|| {
                    body.operands(op)
                        .iter()
                        .map(|&operand| Some(self.of(operand)))
                        .collect()
                }),
            }
        };
        match parts() {
            Some(parts) => parts
                .into_iter()
                .flat_map(|part| self.alternatives(part, is_min, depth - 1))
                .collect(),
            None => vec![bound],
        }
    }
}

fn power_of_two(exponent: &Polynomial) -> Option<i64> {
    exponent
        .as_constant()
        .filter(|exponent| (0..63).contains(exponent))
        .map(|exponent| 1 << exponent)
}

/// The one primitive that the [`Arithmetic`] of `op` applies to its two operands, and those. All have
/// the type of its only result.
fn binary_primitive(body: &Body, op: Op) -> Option<(Primitive, [Value; 2])> {
    let (&[lhs, rhs], &[result]) = (body.operands(op), body.results(op)) else {
        return None;
    };
    let ty = body.type_of(result);
    require(body.type_of(lhs) == ty && body.type_of(rhs) == ty)?;

    let symbols = [0, 1].map(|index| Term::symbol(index, ty));
    let formula = body.ask::<dyn Arithmetic, _>(op, |it| it.formula(&symbols, 0, ty))??;
    match formula.value.kind() {
        TermKind::Apply(primitive, operands) if *operands == symbols => {
            Some((*primitive, [lhs, rhs]))
        }
        _ => None,
    }
}
