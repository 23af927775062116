//! Taking bits out of a term, and putting terms together.

use crate::Term;
use crate::store::Operator;

/// How many sums and products deep a truncation is moved.
const NARROWING_DEPTH: u32 = 5;

impl Term<'_> {
    /// The `width` bits from number `low` up.
    pub fn extract(self, low: u32, width: u32) -> Self {
        self.extract_within(low, width, NARROWING_DEPTH)
    }

    fn extract_within(self, low: u32, width: u32, depth: u32) -> Self {
        let end = low + width;
        assert!(end <= self.width(), "the bits are not all there");
        if width == self.width() {
            return self;
        }
        let extract =
            |term: Self, low, width| term.extract_within(low, width, depth.saturating_sub(1));
        match (self.operator(), &self.operands()[..]) {
            (Operator::Extract(first), &[whole]) => extract(whole, first + low, width),
            (Operator::Not, &[operand]) => !extract(operand, low, width),
            (Operator::Concat, &[high, rest]) => match rest.width() {
                split if end <= split => extract(rest, low, width),
                split if low >= split => extract(high, low - split, width),
                split => extract(high, 0, end - split).concat(extract(rest, low, split - low)),
            },
            (Operator::SignExtend, &[short]) => {
                let first = low.min(short.width() - 1);
                extract(short, first, end.min(short.width()) - first).sext(width)
            }
            // Their low bits do not depend on the high ones.
            (operator @ (Operator::Add | Operator::Sub | Operator::Mul), &[a, b])
                if depth > 0
                    && end < self.width()
                    && (low == 0 || operator == Operator::Mul && width > 1) =>
            {
                let narrow = self.rebuilt(&[extract(a, 0, end), extract(b, 0, end)]);
                narrow.extract_within(low, width, 0)
            }
            _ => Self::folded(Operator::Extract(low), &[self], width),
        }
    }

    /// Bit number `position`.
    pub fn bit(self, position: u32) -> Self {
        self.extract(position, 1)
    }

    /// This above `low`.
    pub fn concat(self, low: Self) -> Self {
        let width = self.width() + low.width();
        if let (Operator::Extract(upper), Operator::Extract(lower)) =
            (self.operator(), low.operator())
            && self.operands() == low.operands()
            && upper == lower + low.width()
        {
            return self.operands()[0].extract_within(lower, width, 0);
        }
        if let Some([middle, rest]) = low.parts(Operator::Concat)
            && self.as_constant().is_some()
            && middle.as_constant().is_some()
        {
            return self.concat(middle).concat(rest);
        }
        Self::folded(Operator::Concat, &[self, low], width)
    }

    /// It above `count` zeros.
    pub(crate) fn padded(self, count: u32) -> Self {
        if count == 0 {
            self
        } else {
            self.concat(self.terms.integer(count, 0))
        }
    }

    /// It cut short, or widened with zeros.
    pub fn zext(self, width: u32) -> Self {
        if width <= self.width() {
            return self.extract(0, width);
        }
        self.terms.integer(width - self.width(), 0).concat(self)
    }

    /// It cut short, or widened with copies of its sign.
    pub fn sext(self, width: u32) -> Self {
        if width <= self.width() || self.is_negative().is_false() {
            return self.zext(width);
        }
        let [short] = self.parts(Operator::SignExtend).unwrap_or([self]);
        Self::folded(Operator::SignExtend, &[short], width)
    }
}
