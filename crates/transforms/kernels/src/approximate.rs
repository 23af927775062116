//! `exp`, `tanh` and `erf` of `f32` as a few operations that have vector forms.
//!
//! The coefficients are minimax fits of the relative error. The ops that are built have no fast-math
//! flags, since rounding by a large addend must not be reassociated.

use laminir::Target;
use laminir::prelude::*;
use laminir_arith::FloatPredicate::{Ogt, Olt};
use laminir_arith::{self as arith, AddF, AddI, Bitcast, CmpF, DivF, MulF, Select, ShLI, SubF};
use laminir_math as math;

/// `exp(r)` for `|r| <= ln(2) / 2`, from the constant term up.
const EXP: [f32; 6] = [
    1.0,
    1.0,
    0.499_992_25,
    0.166_671_2,
    0.041_891_284,
    0.008_312_399,
];

/// An odd function that rises to 1, as `x * P(x²) / Q(x²)`.
struct Sigmoid {
    /// Here the quotient is at least 1.
    limit: f32,
    numerator: &'static [f32],
    denominator: &'static [f32],
}

const TANH: Sigmoid = Sigmoid {
    limit: 8.0,
    numerator: &[
        1.0,
        0.134_595_81,
        0.003_589_892_8,
        2.221_872_3e-5,
        1.575_163_3e-8,
    ],
    denominator: &[
        1.0,
        0.467_929_12,
        0.026_232_995,
        3.442_074_5e-4,
        8.718_440_7e-7,
    ],
};

const ERF: Sigmoid = Sigmoid {
    limit: 3.875,
    numerator: &[
        std::f32::consts::FRAC_2_SQRT_PI,
        0.188_034_31,
        0.052_490_484,
        0.003_677_019_2,
        2.853_132_3e-4,
        2.102_686_7e-6,
    ],
    denominator: &[
        1.0,
        0.499_974_07,
        0.113_178_566,
        0.014_792_449,
        0.001_145_362_9,
        3.865_136e-5,
    ],
};

/// Replaces each `math.exp`, `math.tanh` and `math.erf` of `f32` or a vector of that, if it has the
/// flag `afn`. The relative error is under 10⁻⁶, but `exp` gives 0 for less than 3·10⁻³⁸.
pub fn approximate(rw: &mut Rewriter) {
    let has_fma = Target::of(rw.context()).has_fma;
    for op in rw.walk(rw.root()).collect::<Vec<_>>() {
        let Some(function) = rw.cast::<math::ElementaryOp>(op) else {
            continue;
        };
        let ty = rw.type_of(function.operand);
        if ty.element() != Type::F32
            || ty.is_tensor()
            || !function.fastmath.contains(arith::FastMath::Afn)
        {
            continue;
        }
        let is_exp = rw.is::<math::Exp>(op);
        let sigmoid = [(math::Tanh::kind(), &TANH), (math::Erf::kind(), &ERF)]
            .into_iter()
            .find(|it| it.0 == rw.kind(op));
        // A mask has room for one op.
        let is_masked = rw
            .parent_op(op)
            .is_some_and(|it| rw.kind(it).has(Trait::Predicating));
        if is_masked || !is_exp && sigmoid.is_none() {
            continue;
        }

        rw.focus(op);
        let mut floats = Floats { rw, ty, has_fma };
        let result = match sigmoid {
            Some((_, sigmoid)) => floats.sigmoid(sigmoid, function.operand),
            None => floats.exp(function.operand),
        };
        rw.replace(op, result);
    }
}

struct Floats<'a, 'b> {
    rw: &'a mut Rewriter<'b>,
    ty: Type,
    has_fma: bool,
}

impl Floats<'_, '_> {
    fn number(&mut self, value: f32) -> Value {
        self.rw.literal(Attribute::float(self.ty, value.into()))
    }

    fn multiply_add(&mut self, first: Value, second: Value, addend: Value) -> Value {
        if self.has_fma {
            return self.rw.value(math::Fma::new(first, second, addend));
        }
        let product = self.rw.value(MulF::new(first, second));
        self.rw.value(AddF::new(product, addend))
    }

    fn polynomial(&mut self, coefficients: &[f32], x: Value) -> Value {
        let mut all: Vec<Value> = coefficients.iter().map(|&it| self.number(it)).collect();
        let highest = all.pop().expect("there is a coefficient");
        all.into_iter()
            .rfold(highest, |sum, next| self.multiply_add(sum, x, next))
    }

    /// `x`, but no further than `bound` in the direction of its sign. NaN stays.
    fn limited(&mut self, x: Value, bound: f32) -> Value {
        let predicate = if bound > 0.0 { Olt } else { Ogt };
        let bound = self.number(bound);
        let is_beyond = self.rw.value(CmpF::new(predicate, bound, x));
        self.rw.value(Select::new(is_beyond, bound, x))
    }

    fn within(&mut self, x: Value, bound: f32) -> Value {
        let x = self.limited(x, bound);
        self.limited(x, -bound)
    }

    /// `exp(x) = 2^n * exp(r)`, where `x = n * ln(2) + r`.
    fn exp(&mut self, input: Value) -> Value {
        /// Adding it rounds to an integer, which is then the low bits of the sum.
        const ROUNDER: f32 = 12_582_912.0;
        /// The first has so few bits that its product with `n` is exact.
        const LN_2_PARTS: [f32; 2] = [0.693_359_4, -2.121_944_4e-4];

        // At 89 the result is infinite already.
        let x = self.limited(input, 89.0);
        let [log2_e, rounder] = [std::f32::consts::LOG2_E, ROUNDER].map(|it| self.number(it));
        let rounded = self.multiply_add(x, log2_e, rounder);
        let n = self.rw.value(SubF::new(rounded, rounder));
        let r = LN_2_PARTS.into_iter().fold(x, |rest, part| {
            let part = self.number(-part);
            self.multiply_add(n, part, rest)
        });

        // 2^128 is no float, so the polynomial is doubled and the power halved.
        let doubled = self.polynomial(&EXP.map(|it| 2.0 * it), r);
        let integers = self.ty.with_element(Type::I32);
        let [bias, fraction_bits] = [126, 23].map(|it| self.rw.integer(integers, it));
        let bits = self.rw.value(Bitcast::new(rounded, integers));
        let exponent = self.rw.value(AddI::new(bits, bias));
        let shifted = self.rw.value(ShLI::new(exponent, fraction_bits));
        let power = self.rw.value(Bitcast::new(shifted, self.ty));
        let result = self.rw.value(MulF::new(doubled, power));

        let [least, zero] = [-86.5, 0.0].map(|it| self.number(it));
        let underflows = self.rw.value(CmpF::new(Olt, input, least));
        self.rw.value(Select::new(underflows, zero, result))
    }

    fn sigmoid(&mut self, function: &Sigmoid, input: Value) -> Value {
        let x = self.within(input, function.limit);
        let square = self.rw.value(MulF::new(x, x));
        let even = self.polynomial(function.numerator, square);
        let numerator = self.rw.value(MulF::new(x, even));
        let denominator = self.polynomial(function.denominator, square);
        let quotient = self.rw.value(DivF::new(numerator, denominator));
        self.within(quotient, 1.0)
    }
}
