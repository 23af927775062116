//! The complex functions, in terms of real ones.
//!
//! They avoid overflow on the way to a result that fits, and cancellation near zero. The square root
//! and the tangent follow Kahan's "Branch Cuts for Complex Elementary Functions", and division is
//! Smith's, with the special cases of the C standard's annex G.

use std::ops::{Add, Mul, Neg, Sub};

use crate::real::{Real, Truth};

#[derive(Clone, Copy)]
pub(crate) struct Complex<'a> {
    pub re: Real<'a>,
    pub im: Real<'a>,
}

pub(crate) fn complex<'a>(re: Real<'a>, im: Real<'a>) -> Complex<'a> {
    Complex { re, im }
}

fn select<'a>(test: Truth<'a>, if_true: Complex<'a>, if_false: Complex<'a>) -> Complex<'a> {
    complex(
        test.select(if_true.re, if_false.re),
        test.select(if_true.im, if_false.im),
    )
}

/// `factor * other`, where a `factor` of zero wins over an infinity.
fn scale_zero<'a>(factor: Real<'a>, other: Real<'a>) -> Real<'a> {
    let bounded = factor
        .is_zero()
        .select(other.like(1.0).copysign(other), other);
    factor * bounded
}

impl Add for Complex<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        complex(self.re + other.re, self.im + other.im)
    }
}

impl Sub for Complex<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        complex(self.re - other.re, self.im - other.im)
    }
}

impl Mul for Complex<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        complex(
            self.re * other.re - self.im * other.im,
            self.im * other.re + self.re * other.im,
        )
    }
}

impl Neg for Complex<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        complex(-self.re, -self.im)
    }
}

impl<'a> Complex<'a> {
    pub fn conjugate(self) -> Self {
        complex(self.re, -self.im)
    }

    fn times_i(self) -> Self {
        complex(-self.im, self.re)
    }

    fn over_i(self) -> Self {
        complex(self.im, -self.re)
    }

    fn times(self, factor: Real<'a>) -> Self {
        complex(self.re * factor, self.im * factor)
    }

    fn over(self, divisor: Real<'a>) -> Self {
        complex(self.re / divisor, self.im / divisor)
    }

    fn constant(self, re: f64, im: f64) -> Self {
        complex(self.re.like(re), self.re.like(im))
    }

    fn is_zero(self) -> Truth<'a> {
        self.re.is_zero() & self.im.is_zero()
    }

    fn is_infinite(self) -> Truth<'a> {
        self.re.is_infinite() | self.im.is_infinite()
    }

    fn is_finite(self) -> Truth<'a> {
        self.re.is_finite() & self.im.is_finite()
    }

    /// The larger magnitude of the two parts, and the square of the smaller one's ratio to it. An
    /// infinity wins over a NaN.
    fn scaled_parts(self) -> (Real<'a>, Real<'a>) {
        let [re, im] = [self.re.abs(), self.im.abs()];
        let larger = self
            .is_infinite()
            .select(re.like(f64::INFINITY), re.maximum(im));
        let ratio = re.minimum(im) / larger;
        let ratio = ratio.is_nan().select(ratio.like(0.0), ratio);
        (larger, ratio * ratio)
    }

    pub fn abs(self) -> Real<'a> {
        let (larger, square) = self.scaled_parts();
        larger * (square + square.like(1.0)).sqrt()
    }

    pub fn angle(self) -> Real<'a> {
        self.im.atan2(self.re)
    }

    fn ln_abs(self) -> Real<'a> {
        let (larger, square) = self.scaled_parts();
        larger.ln() + square.ln_1p() * square.like(0.5)
    }

    pub fn sign(self) -> Self {
        select(self.is_zero(), self, self.over(self.abs()))
    }

    /// The schoolbook quotient, which overflows early.
    pub fn divide_plainly(self, divisor: Self) -> Self {
        let norm = divisor.re * divisor.re + divisor.im * divisor.im;
        (self * divisor.conjugate()).over(norm)
    }

    pub fn divide(self, divisor: Self) -> Self {
        // Turning both by a right angle keeps the quotient, and makes the real part the larger one.
        let is_steep = divisor.re.abs().is_less(divisor.im.abs());
        let top = select(is_steep, self.over_i(), self);
        let bottom = select(is_steep, divisor.over_i(), divisor);
        let ratio = bottom.im / bottom.re;
        let quotient = complex(top.re + top.im * ratio, top.im - top.re * ratio)
            .over(bottom.re + bottom.im * ratio);

        let infinity = ratio.like(f64::INFINITY);
        let by_zero = self.times(infinity.copysign(divisor.re));
        let of_infinity = (self.direction() * divisor.conjugate()).times(infinity);
        let by_infinity = (self * divisor.direction().conjugate()).times(ratio.like(0.0));
        let special = select(
            self.is_finite() & divisor.is_infinite(),
            by_infinity,
            quotient,
        );
        let special = select(
            self.is_infinite() & divisor.is_finite(),
            of_infinity,
            special,
        );
        let special = select(divisor.is_zero(), by_zero, special);
        select(
            quotient.re.is_nan() & quotient.im.is_nan(),
            special,
            quotient,
        )
    }

    /// One for each infinite part and zero for the other, with their signs.
    fn direction(self) -> Self {
        let unit = |part: Real<'a>| {
            let size = part.is_infinite().select(part.like(1.0), part.like(0.0));
            size.copysign(part)
        };
        complex(unit(self.re), unit(self.im))
    }

    pub fn sqrt(self) -> Self {
        let Self { re, im } = self;
        // Near the ends of the range the sum would overflow, or its half underflow.
        let is_large = re.like(1.0).is_less(re.abs().maximum(im.abs()));
        let scaled = self.times(is_large.select(re.like(0.125), re.like(8.0)));
        let root = (scaled.re.abs() + scaled.abs()).sqrt();
        let larger = root * is_large.select(re.like(2.0), re.like(0.25));
        let smaller = im.abs() / (larger + larger);

        let is_left = re.is_less(re.like(0.0));
        let ordinary = complex(
            is_left.select(smaller, larger),
            is_left.select(larger, smaller).copysign(im),
        );
        let at_end = complex(im.abs(), im);
        select(self.is_zero() | im.is_infinite(), at_end, ordinary)
    }

    pub fn rsqrt(self) -> Self {
        let root = self.sqrt();
        let size = root.abs();
        let ordinary = root.conjugate().over(size).over(size);
        let vanishing = self.constant(0.0, 0.0);
        let vanishing = complex(vanishing.re, vanishing.im.copysign(-self.im));
        let pole = self.constant(f64::INFINITY, f64::NAN);
        select(
            self.is_zero(),
            pole,
            select(self.is_infinite(), vanishing, ordinary),
        )
    }

    pub fn exp(self) -> Self {
        let Self { re, im } = self;
        // Where the magnitude overflows, a part may still fit, so the magnitude is applied in halves.
        let whole = re.exp();
        let half = (re * re.like(0.5)).exp();
        let overflows = whole.is_infinite();
        let first = overflows.select(half, whole);
        let second = overflows.select(half, re.like(1.0));
        let imaginary = im.is_zero().select(im, im.sin() * first * second);
        let ordinary = complex(im.cos() * first * second, imaginary);
        // With no magnitude, an unknown angle does not matter.
        let is_lost = whole.is_zero() & (im.is_nan() | im.is_infinite());
        select(is_lost, self.constant(0.0, 0.0), ordinary)
    }

    pub fn exp_m1(self) -> Self {
        let Self { re, im } = self;
        let power = self.exp();
        // cos(y) - 1 is -2 sin(y / 2)^2, which keeps its digits.
        let half_sine = (im * im.like(0.5)).sin();
        let near_zero = re.exp_m1() * im.cos() - (half_sine + half_sine) * half_sine;
        let is_near = re.abs().is_less(re.like(1.0));
        complex(is_near.select(near_zero, power.re - re.like(1.0)), power.im)
    }

    pub fn ln(self) -> Self {
        complex(self.ln_abs(), self.angle())
    }

    pub fn ln_1p(self) -> Self {
        let Self { re, im } = self;
        let shifted = complex(re + re.like(1.0), im);
        // |1 + z|^2 - 1 is x (2 + x) + y^2.
        let near_zero = (re * (re + re.like(2.0)) + im * im).ln_1p() * re.like(0.5);
        let is_near = re.abs().maximum(im.abs()).is_less(re.like(0.5));
        complex(is_near.select(near_zero, shifted.ln_abs()), shifted.angle())
    }

    pub fn sin(self) -> Self {
        let Self { re, im } = self;
        complex(
            scale_zero(re.sin(), im.cosh()),
            scale_zero(im.sinh(), re.cos()),
        )
    }

    pub fn cos(self) -> Self {
        let Self { re, im } = self;
        complex(re.cos() * im.cosh(), -scale_zero(re.sin(), im.sinh()))
    }

    pub fn tanh(self) -> Self {
        /// Beyond this, the real part rounds to one in every format that is computed.
        const SATURATION: f64 = 22.0;
        let Self { re, im } = self;
        let one = re.like(1.0);
        let tangent = im.tan();
        let sine = re.sinh();
        let beta = one + tangent * tangent;
        let divisor = one + beta * sine * sine;
        let imaginary = im.is_zero().select(im, tangent / divisor);
        let ordinary = complex(beta * re.cosh() * sine / divisor, imaginary);

        let decay = (re.abs() * re.like(-2.0)).exp();
        let tail = scale_zero(decay, re.like(4.0) * im.sin() * im.cos());
        let saturated = complex(one.copysign(re), tail);
        select(re.like(SATURATION).is_less(re.abs()), saturated, ordinary)
    }

    pub fn tan(self) -> Self {
        self.times_i().tanh().over_i()
    }

    pub fn pow(self, exponent: Self) -> Self {
        let angle = self.angle();
        let size = self.abs().powf(exponent.re) * (-exponent.im * angle).exp();
        let turn = scale_zero(angle, exponent.re) + scale_zero(exponent.im, self.ln_abs());
        let ordinary = complex(size * turn.cos(), scale_zero(turn.sin(), size));

        let vanishes = self.is_zero() & angle.like(0.0).is_less(exponent.re);
        let power = select(vanishes, self.constant(0.0, 0.0), ordinary);
        select(exponent.is_zero(), self.constant(1.0, 0.0), power)
    }

    /// `-i log((x + i y) / sqrt(x^2 + y^2))`, where this is `y`.
    pub fn atan2(self, x: Self) -> Self {
        let radius = (x * x + self * self).sqrt();
        (x + self.times_i()).divide(radius).ln().over_i()
    }
}
