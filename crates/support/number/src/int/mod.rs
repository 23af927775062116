//! Integers: their storage, constructors and queries.

mod arithmetic;
mod text;

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

/// A signless two's-complement integer of a fixed width, from 0 to [`Int::MAX_WIDTH`] bits.
///
/// Each operation says whether it reads the bits as signed or unsigned. The operands of a binary
/// operation must have equal widths. Integers of different widths are never equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// The width alone picks the variant, and bits above it are zero, so a value has one
/// representation.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Word { width: u32, bits: u64 },
    Wide { width: u32, bits: Box<BigUint> },
}

/// A word with its low `width` bits set.
#[inline]
fn word_mask(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}

#[inline]
fn sign_extend(width: u32, bits: u64) -> i64 {
    (bits.wrapping_shl(64 - width) as i64).wrapping_shr(64 - width)
}

impl Int {
    /// The widest integer type that MLIR has.
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;

    /// `value`, sign-extended or truncated to `width`.
    #[inline]
    pub fn new(width: u32, value: i64) -> Int {
        if width <= 64 {
            Int::word(width, value as u64)
        } else {
            Int::wrap_signed(width, value.into())
        }
    }

    /// `value`, zero-extended or truncated to `width`.
    #[inline]
    pub fn from_u64(width: u32, value: u64) -> Int {
        if width <= 64 {
            Int::word(width, value)
        } else {
            Int::wrap(width, value.into())
        }
    }

    /// A one-bit integer.
    #[inline]
    pub fn from_bool(value: bool) -> Int {
        Int::word(1, value.into())
    }

    /// No bit set.
    #[inline]
    pub fn zero(width: u32) -> Int {
        Int::from_u64(width, 0)
    }

    /// Only the lowest bit set.
    #[inline]
    pub fn one(width: u32) -> Int {
        Int::from_u64(width, 1)
    }

    /// Every bit set: -1, and the largest unsigned value.
    #[inline]
    pub fn all_ones(width: u32) -> Int {
        Int::new(width, -1)
    }

    /// Only the sign bit set.
    #[inline]
    pub fn signed_min(width: u32) -> Int {
        let sign = width.saturating_sub(1);
        if width <= 64 {
            Int::word(width, 1 << sign)
        } else {
            Int::wrap(width, BigUint::one() << sign)
        }
    }

    /// Every bit but the sign bit set.
    #[inline]
    pub fn signed_max(width: u32) -> Int {
        Int::signed_min(width).not()
    }

    /// Reads little-endian bytes. Missing bits are zero, and bits beyond `width` are dropped.
    #[inline]
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Int {
        if width > 64 {
            return Int::wrap(width, BigUint::from_bytes_le(bytes));
        }
        Int::word(
            width,
            bytes
                .iter()
                .take(8)
                .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        )
    }

    /// Appends `ceil(width / 8)` little-endian bytes. Bits beyond the width are zero.
    #[inline]
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.width().div_ceil(8) as usize;
        match &self.0 {
            Repr::Word { bits, .. } => {
                out.extend_from_slice(&bits.to_le_bytes()[..end - out.len()])
            }
            Repr::Wide { bits, .. } => {
                out.extend(bits.to_bytes_le());
                out.resize(end, 0);
            }
        }
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        let (Repr::Word { width, .. } | Repr::Wide { width, .. }) = self.0;
        width
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Word { width, bits } => Some(sign_extend(width, bits)),
            Repr::Wide { .. } => (self.signed_bits() <= 64).then(|| self.low_u64() as i64),
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Repr::Word { bits, .. } => Some(*bits),
            Repr::Wide { bits, .. } => bits.to_u64(),
        }
    }

    /// The low 64 bits of the unsigned value.
    #[inline]
    pub fn low_u64(&self) -> u64 {
        match &self.0 {
            Repr::Word { bits, .. } => *bits,
            Repr::Wide { bits, .. } => bits.iter_u64_digits().next().unwrap_or(0),
        }
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    /// Whether the unsigned value is 1. At width 1 that value is also all ones and the signed
    /// minimum.
    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_all_ones(&self) -> bool {
        match self.0 {
            Repr::Word { width, bits } => bits == word_mask(width),
            Repr::Wide { width, .. } => self.count_ones() == width,
        }
    }

    /// Whether the sign bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.bit(self.width().saturating_sub(1))
    }

    /// Whether this is the smallest signed value.
    #[inline]
    pub fn is_signed_min(&self) -> bool {
        *self == Int::signed_min(self.width())
    }

    /// Whether this is the largest signed value.
    #[inline]
    pub fn is_signed_max(&self) -> bool {
        *self == Int::signed_max(self.width())
    }

    /// Whether exactly one bit is set, which may be the sign bit.
    #[inline]
    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    /// The bit of weight `2^index`; false beyond the width.
    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Repr::Word { bits, .. } => bits.unbounded_shr(index) & 1 == 1,
            Repr::Wide { bits, .. } => bits.bit(index.into()),
        }
    }

    /// The number of zeros above the highest set bit; the width for zero.
    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.active_bits()
    }

    /// The number of zeros below the lowest set bit; the width for zero.
    #[inline]
    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Word { width, bits } => bits.trailing_zeros().min(*width),
            Repr::Wide { width, bits } => {
                bits.trailing_zeros().map_or(*width, |zeros| zeros as u32)
            }
        }
    }

    /// The number of set bits.
    #[inline]
    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Repr::Word { bits, .. } => bits.count_ones(),
            Repr::Wide { bits, .. } => bits.count_ones() as u32,
        }
    }

    /// The fewest bits that hold the unsigned value: 0 for zero.
    #[inline]
    pub fn active_bits(&self) -> u32 {
        match &self.0 {
            Repr::Word { bits, .. } => 64 - bits.leading_zeros(),
            Repr::Wide { bits, .. } => bits.bits() as u32,
        }
    }

    /// The fewest bits that hold the signed value, its sign bit included: 1 for 0 and for -1.
    #[inline]
    pub fn signed_bits(&self) -> u32 {
        1 + if self.is_negative() {
            self.not().active_bits()
        } else {
            self.active_bits()
        }
    }

    /// Orders the signed values.
    #[inline]
    pub fn cmp_signed(&self, other: &Int) -> Ordering {
        other
            .is_negative()
            .cmp(&self.is_negative())
            .then_with(|| self.cmp_unsigned(other))
    }

    /// Orders the unsigned values.
    #[inline]
    pub fn cmp_unsigned(&self, other: &Int) -> Ordering {
        match self.words(other) {
            Some((_, a, b)) => a.cmp(&b),
            None => self.unsigned().cmp(&other.unsigned()),
        }
    }

    /// Sign-extends or truncates to `width`.
    #[inline]
    pub fn sext(&self, width: u32) -> Int {
        match self.0 {
            Repr::Word { width: old, bits } => Int::new(width, sign_extend(old, bits)),
            Repr::Wide { .. } => Int::wrap_signed(width, self.signed()),
        }
    }

    /// Zero-extends or truncates to `width`.
    #[inline]
    pub fn zext(&self, width: u32) -> Int {
        match &self.0 {
            Repr::Word { bits, .. } => Int::from_u64(width, *bits),
            Repr::Wide { bits, .. } => Int::wrap(width, BigUint::clone(bits)),
        }
    }

    /// Keeps the low `width` bits.
    #[inline]
    pub fn trunc(&self, width: u32) -> Int {
        self.zext(width)
    }

    #[inline]
    fn word(width: u32, bits: u64) -> Int {
        Int(Repr::Word {
            width,
            bits: bits & word_mask(width),
        })
    }

    /// The width and the bits of two operands that fit a machine word.
    #[inline]
    fn words(&self, other: &Int) -> Option<(u32, u64, u64)> {
        debug_assert_eq!(
            self.width(),
            other.width(),
            "operands must have equal widths"
        );
        match (&self.0, &other.0) {
            (&Repr::Word { width, bits: a }, &Repr::Word { bits: b, .. }) => Some((width, a, b)),
            _ => None,
        }
    }

    /// `value` modulo `2^width`.
    pub(crate) fn wrap(width: u32, mut value: BigUint) -> Int {
        if width <= 64 {
            return Int::word(width, value.iter_u64_digits().next().unwrap_or(0));
        }
        if value.bits() > width.into() {
            value &= (BigUint::one() << width) - 1u8;
        }
        Int(Repr::Wide {
            width,
            bits: Box::new(value),
        })
    }

    fn wrap_signed(width: u32, value: BigInt) -> Int {
        let negative = value < BigInt::zero();
        let mut bits = Int::wrap(width, value.into_parts().1);
        if negative && !bits.is_zero() {
            bits = Int::wrap(width, (BigUint::one() << width) - &*bits.unsigned());
        }
        bits
    }

    pub(crate) fn unsigned(&self) -> Cow<'_, BigUint> {
        match &self.0 {
            Repr::Word { bits, .. } => Cow::Owned((*bits).into()),
            Repr::Wide { bits, .. } => Cow::Borrowed(bits),
        }
    }

    fn signed(&self) -> BigInt {
        let value = BigInt::from(self.unsigned().into_owned());
        if self.is_negative() {
            value - (BigInt::one() << self.width())
        } else {
            value
        }
    }
}
