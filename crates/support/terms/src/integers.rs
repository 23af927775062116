//! The operations on integers that are made of the basic ones.

use laminir_number::Int;

use crate::Term;

impl Term<'_> {
    /// Whether no bit is set.
    pub fn is_zero(self) -> Self {
        self.equals(self.like(0))
    }

    /// Its sign bit.
    pub fn is_negative(self) -> Self {
        self.bit(self.width() - 1)
    }

    /// Whether it is the least signed integer.
    pub fn is_signed_min(self) -> Self {
        self.equals(self.terms.constant(Int::signed_min(self.width())))
    }

    /// Signed `<`.
    pub fn slt(self, other: Self) -> Self {
        let sign = self.terms.constant(Int::signed_min(self.width()));
        (self ^ sign).ult(other ^ sign)
    }

    /// The magnitude. The least integer stays as it is.
    pub fn abs(self) -> Self {
        self.is_negative().select(-self, self)
    }

    /// The signed quotient, rounded toward zero. It means nothing for a divisor of zero.
    pub fn sdiv(self, divisor: Self) -> Self {
        let magnitude = self.abs().udiv(divisor.abs());
        let quotient = (self.is_negative() ^ divisor.is_negative()).select(-magnitude, magnitude);
        match self.cofactor(divisor) {
            Some(factor) => {
                (factor.smul_overflows(divisor) | divisor.is_zero()).select(quotient, factor)
            }
            None => quotient,
        }
    }

    /// The remainder with the sign of the dividend.
    pub fn srem(self, divisor: Self) -> Self {
        let magnitude = self.abs().urem(divisor.abs());
        self.is_negative().select(-magnitude, magnitude)
    }

    /// The signed quotient, rounded down.
    pub fn floor_sdiv(self, divisor: Self) -> Self {
        let was_raised =
            !self.srem(divisor).is_zero() & (self.is_negative() ^ divisor.is_negative());
        self.sdiv(divisor) - was_raised.zext(self.width())
    }

    /// The signed quotient, rounded up.
    pub fn ceil_sdiv(self, divisor: Self) -> Self {
        let was_lowered =
            !self.srem(divisor).is_zero() & !(self.is_negative() ^ divisor.is_negative());
        self.sdiv(divisor) + was_lowered.zext(self.width())
    }

    /// The high half of the signed product.
    pub fn smul_high(self, other: Self) -> Self {
        let width = self.width();
        (self.sext(2 * width) * other.sext(2 * width)).extract(width, width)
    }

    /// The high half of the unsigned product.
    pub fn umul_high(self, other: Self) -> Self {
        let width = self.width();
        (self.zext(2 * width) * other.zext(2 * width)).extract(width, width)
    }

    /// Whether the signed sum does not fit.
    pub fn sadd_overflows(self, other: Self) -> Self {
        let sign = (self + other).is_negative();
        (self.is_negative() ^ sign) & (other.is_negative() ^ sign)
    }

    /// Whether the signed difference does not fit.
    pub fn ssub_overflows(self, other: Self) -> Self {
        let sign = self.is_negative();
        (sign ^ other.is_negative()) & (sign ^ (self - other).is_negative())
    }

    /// Whether the unsigned sum does not fit.
    pub fn uadd_overflows(self, other: Self) -> Self {
        let width = self.width();
        (self.zext(width + 1) + other.zext(width + 1)).bit(width)
    }

    /// Whether the signed product does not fit.
    pub fn smul_overflows(self, other: Self) -> Self {
        let sign = (self * other).is_negative().sext(self.width());
        !self.smul_high(other).equals(sign)
    }

    /// Whether the unsigned product does not fit.
    pub fn umul_overflows(self, other: Self) -> Self {
        !self.umul_high(other).is_zero()
    }

    /// The number of zeros above the highest set bit.
    pub fn leading_zeros(self) -> Self {
        self.zeros_before((0..self.width()).rev())
    }

    /// The number of zeros below the lowest set bit.
    pub fn trailing_zeros(self) -> Self {
        self.zeros_before(0..self.width())
    }

    fn zeros_before(
        self,
        positions: impl DoubleEndedIterator<Item = u32> + ExactSizeIterator,
    ) -> Self {
        let mut zeros = self.like(self.width().into());
        for (count, position) in positions.enumerate().rev() {
            zeros = self.bit(position).select(self.like(count as i64), zeros);
        }
        zeros
    }

    /// The number of set bits.
    pub fn count_ones(self) -> Self {
        let width = self.width();
        if width == 1 {
            return self;
        }
        let halves = [
            self.extract(0, width / 2),
            self.extract(width / 2, width - width / 2),
        ];
        let [low, high] = halves.map(|half| half.count_ones().zext(width.ilog2() + 1));
        (low + high).zext(width)
    }
}
