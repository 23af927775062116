//! Integer arithmetic. Results wrap; where there is no defined result, the answer is `None`.

use num_bigint::{BigInt, BigUint};

use super::{Int, Repr, sign_extend};

impl Int {
    /// The wrapping sum.
    #[inline]
    pub fn add(&self, other: &Int) -> Int {
        self.binary(other, u64::wrapping_add, |a, b| a + b)
    }

    /// The wrapping difference.
    #[inline]
    pub fn sub(&self, other: &Int) -> Int {
        self.binary_signed(other, i64::wrapping_sub, |a, b| a - b)
    }

    /// The wrapping product.
    #[inline]
    pub fn mul(&self, other: &Int) -> Int {
        self.binary_signed(other, i64::wrapping_mul, |a, b| a * b)
    }

    /// The bits set in both.
    #[inline]
    pub fn and(&self, other: &Int) -> Int {
        self.binary(other, |a, b| a & b, |a, b| a & b)
    }

    /// The bits set in either.
    #[inline]
    pub fn or(&self, other: &Int) -> Int {
        self.binary(other, |a, b| a | b, |a, b| a | b)
    }

    /// The bits set in exactly one.
    #[inline]
    pub fn xor(&self, other: &Int) -> Int {
        self.binary(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    /// The wrapping negation: the signed minimum stays as it is.
    #[inline]
    pub fn neg(&self) -> Int {
        Int::zero(self.width()).sub(self)
    }

    /// Every bit flipped.
    #[inline]
    pub fn not(&self) -> Int {
        self.xor(&Int::all_ones(self.width()))
    }

    /// The magnitude of the signed value. Read as unsigned, it is right for the signed minimum too.
    #[inline]
    pub fn abs(&self) -> Int {
        if self.is_negative() {
            self.neg()
        } else {
            self.clone()
        }
    }

    /// The signed quotient, rounded toward zero. `None` for a zero divisor and for `MIN / -1`.
    #[inline]
    pub fn sdiv(&self, divisor: &Int) -> Option<Int> {
        let undefined = divisor.is_zero() || (divisor.is_all_ones() && self.is_signed_min());
        (!undefined).then(|| self.binary_signed(divisor, i64::wrapping_div, |a, b| a / b))
    }

    /// The unsigned quotient, rounded down. `None` for a zero divisor.
    #[inline]
    pub fn udiv(&self, divisor: &Int) -> Option<Int> {
        (!divisor.is_zero()).then(|| self.binary(divisor, |a, b| a / b, |a, b| a / b))
    }

    /// The signed remainder, which has the sign of `self`. `None` for a zero divisor.
    #[inline]
    pub fn srem(&self, divisor: &Int) -> Option<Int> {
        (!divisor.is_zero()).then(|| self.binary_signed(divisor, i64::wrapping_rem, |a, b| a % b))
    }

    /// The unsigned remainder. `None` for a zero divisor.
    #[inline]
    pub fn urem(&self, divisor: &Int) -> Option<Int> {
        (!divisor.is_zero()).then(|| self.binary(divisor, |a, b| a % b, |a, b| a % b))
    }

    /// Like [`Int::sdiv`], but rounded toward negative infinity.
    #[inline]
    pub fn floor_sdiv(&self, divisor: &Int) -> Option<Int> {
        let quotient = self.sdiv(divisor)?;
        let too_high =
            self.is_negative() != divisor.is_negative() && quotient.mul(divisor) != *self;
        Some(quotient.sub(&Int::from_u64(self.width(), too_high.into())))
    }

    /// Like [`Int::sdiv`], but rounded toward positive infinity.
    #[inline]
    pub fn ceil_sdiv(&self, divisor: &Int) -> Option<Int> {
        let quotient = self.sdiv(divisor)?;
        let too_low = self.is_negative() == divisor.is_negative() && quotient.mul(divisor) != *self;
        Some(quotient.add(&Int::from_u64(self.width(), too_low.into())))
    }

    /// Like [`Int::udiv`], but rounded up.
    #[inline]
    pub fn ceil_udiv(&self, divisor: &Int) -> Option<Int> {
        (!divisor.is_zero()).then(|| self.binary(divisor, u64::div_ceil, |a, b| (a + b - 1u8) / b))
    }

    /// Shifts left. `None` when the unsigned `amount` is the width or more.
    #[inline]
    pub fn shl(&self, amount: &Int) -> Option<Int> {
        let amount = self.shift_amount(amount)?;
        Some(match &self.0 {
            Repr::Word { width, bits } => Int::word(*width, bits << amount),
            Repr::Wide { width, bits } => Int::wrap(*width, &**bits << amount),
        })
    }

    /// Shifts zeros in from the left. `None` when the unsigned `amount` is the width or more.
    #[inline]
    pub fn lshr(&self, amount: &Int) -> Option<Int> {
        let amount = self.shift_amount(amount)?;
        Some(match &self.0 {
            Repr::Word { width, bits } => Int::word(*width, bits >> amount),
            Repr::Wide { width, bits } => Int::wrap(*width, &**bits >> amount),
        })
    }

    /// Shifts the sign in from the left. `None` when the unsigned `amount` is the width or more.
    #[inline]
    pub fn ashr(&self, amount: &Int) -> Option<Int> {
        let amount = self.shift_amount(amount)?;
        Some(match self.0 {
            Repr::Word { width, bits } => Int::new(width, sign_extend(width, bits) >> amount),
            Repr::Wide { width, .. } => Int::wrap_signed(width, self.signed() >> amount),
        })
    }

    /// The wrapping sum, and whether the signed sum did not fit.
    #[inline]
    pub fn sadd_overflow(&self, other: &Int) -> (Int, bool) {
        let sum = self.add(other);
        let overflow =
            self.is_negative() == other.is_negative() && sum.is_negative() != self.is_negative();
        (sum, overflow)
    }

    /// The wrapping sum, and the carry.
    #[inline]
    pub fn uadd_overflow(&self, other: &Int) -> (Int, bool) {
        let sum = self.add(other);
        let carry = sum.cmp_unsigned(self).is_lt();
        (sum, carry)
    }

    /// The wrapping difference, and whether the signed difference did not fit.
    #[inline]
    pub fn ssub_overflow(&self, other: &Int) -> (Int, bool) {
        let difference = self.sub(other);
        let overflow = self.is_negative() != other.is_negative()
            && difference.is_negative() != self.is_negative();
        (difference, overflow)
    }

    /// The wrapping difference, and the borrow.
    #[inline]
    pub fn usub_overflow(&self, other: &Int) -> (Int, bool) {
        (self.sub(other), self.cmp_unsigned(other).is_lt())
    }

    /// The wrapping product, and whether the signed product did not fit.
    #[inline]
    pub fn smul_overflow(&self, other: &Int) -> (Int, bool) {
        let low = self.mul(other);
        let high = self.smul_high(other);
        let fits = if low.is_negative() {
            high.is_all_ones()
        } else {
            high.is_zero()
        };
        (low, !fits)
    }

    /// The wrapping product, and whether the unsigned product did not fit.
    #[inline]
    pub fn umul_overflow(&self, other: &Int) -> (Int, bool) {
        (self.mul(other), !self.umul_high(other).is_zero())
    }

    /// The high half of the double-width signed product.
    #[inline]
    pub fn smul_high(&self, other: &Int) -> Int {
        let Some((width, a, b)) = self.words(other) else {
            return Int::wrap_signed(
                self.width(),
                (self.signed() * other.signed()) >> self.width(),
            );
        };
        let product = i128::from(sign_extend(width, a)) * i128::from(sign_extend(width, b));
        Int::word(width, (product >> width) as u64)
    }

    /// The high half of the double-width unsigned product.
    #[inline]
    pub fn umul_high(&self, other: &Int) -> Int {
        match self.words(other) {
            Some((width, a, b)) => {
                Int::word(width, ((u128::from(a) * u128::from(b)) >> width) as u64)
            }
            None => Int::wrap(
                self.width(),
                (&*self.unsigned() * &*other.unsigned()) >> self.width(),
            ),
        }
    }

    /// The smaller signed value.
    #[inline]
    pub fn smin(&self, other: &Int) -> Int {
        if self.cmp_signed(other).is_le() {
            self
        } else {
            other
        }
        .clone()
    }

    /// The larger signed value.
    #[inline]
    pub fn smax(&self, other: &Int) -> Int {
        if self.cmp_signed(other).is_ge() {
            self
        } else {
            other
        }
        .clone()
    }

    /// The smaller unsigned value.
    #[inline]
    pub fn umin(&self, other: &Int) -> Int {
        if self.cmp_unsigned(other).is_le() {
            self
        } else {
            other
        }
        .clone()
    }

    /// The larger unsigned value.
    #[inline]
    pub fn umax(&self, other: &Int) -> Int {
        if self.cmp_unsigned(other).is_ge() {
            self
        } else {
            other
        }
        .clone()
    }

    /// The wrapping power to an unsigned `exponent` of any width. Zero to the power zero is one.
    pub fn pow(&self, exponent: &Int) -> Int {
        let mut power = Int::one(self.width());
        for index in (0..exponent.active_bits()).rev() {
            power = power.mul(&power);
            if exponent.bit(index) {
                power = power.mul(self);
            }
            if power.is_zero() {
                break;
            }
        }
        power
    }

    #[inline]
    fn shift_amount(&self, amount: &Int) -> Option<u64> {
        amount
            .to_u64()
            .filter(|&amount| amount < self.width().into())
    }

    /// Applies `word` to operands that fit a machine word and `wide` to others, and wraps the
    /// result.
    #[inline]
    fn binary(
        &self,
        other: &Int,
        word: impl Fn(u64, u64) -> u64,
        wide: fn(&BigUint, &BigUint) -> BigUint,
    ) -> Int {
        match self.words(other) {
            Some((width, a, b)) => Int::word(width, word(a, b)),
            None => self.binary_wide(other, wide),
        }
    }

    #[inline(never)]
    fn binary_wide(&self, other: &Int, wide: fn(&BigUint, &BigUint) -> BigUint) -> Int {
        Int::wrap(self.width(), wide(&self.unsigned(), &other.unsigned()))
    }

    /// Like [`Int::binary`], on the signed values.
    #[inline]
    fn binary_signed(
        &self,
        other: &Int,
        word: impl Fn(i64, i64) -> i64,
        wide: fn(BigInt, BigInt) -> BigInt,
    ) -> Int {
        match self.words(other) {
            Some((width, a, b)) => Int::word(
                width,
                word(sign_extend(width, a), sign_extend(width, b)) as u64,
            ),
            None => self.binary_signed_wide(other, wide),
        }
    }

    #[inline(never)]
    fn binary_signed_wide(&self, other: &Int, wide: fn(BigInt, BigInt) -> BigInt) -> Int {
        Int::wrap_signed(self.width(), wide(self.signed(), other.signed()))
    }
}
