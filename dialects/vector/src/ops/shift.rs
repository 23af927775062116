//! Moving all the lanes of a vector by one distance, which upstream has no op for.

use laminir::prelude::*;

use crate::movement::constant_of;
use crate::shape::{is_scalable, lane_count, shape};

constraint! {
    pub Shiftable = "a vector of numbers with one dimension that is not scalable",
        |ty| shape(ty).len() == 1 && !is_scalable(ty) && ty.element().width().is_some();
}

/// The ops that move all lanes by one distance.
#[derive(Op)]
#[op(format = "$source `,` $amount attr-dict `:` type($source) `,` type($amount)")]
#[op(traits(Pure))]
#[op(members(
    /// Lane `i` of the result is lane `i + amount` of the source, or zero if there is no such lane.
    Shift(name = "vector.shift", fold = |op, f| op.slide().fold(f), implements(Semantics)),
    /// Lane `i` of the result is lane `i + amount` of the source, modulo its length.
    Rotate(name = "vector.rotate", fold = |op, f| op.slide().fold(f), implements(Semantics)),
))]
pub struct LaneMove {
    /// The vector.
    pub source: Operand<Shiftable>,
    /// The distance, which is signed and may be far larger than the vector.
    pub amount: Operand<SignlessOrIndex>,
    /// The moved lanes.
    #[op(ty = source)]
    pub result: Output<Shiftable>,
}

impl Shift {
    pub(crate) fn slide(&self) -> Slide {
        Slide {
            source: self.source,
            amount: self.amount,
            border: Border::Zero,
        }
    }
}

impl Rotate {
    pub(crate) fn slide(&self) -> Slide {
        Slide {
            source: self.source,
            amount: self.amount,
            border: Border::Wrap,
        }
    }
}

/// What lies beyond the ends of the vector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Border {
    Zero,
    Wrap,
}

impl Border {
    /// The distance from `-length` to `length` that has the same effect as `amount`.
    pub fn distance(self, amount: &Int, length: i64) -> i64 {
        let wide = amount.sext(amount.width().max(64));
        match self {
            Self::Zero => wide
                .to_i64()
                .unwrap_or(if wide.is_negative() { -length } else { length })
                .clamp(-length, length),
            Self::Wrap => {
                let rest = wide
                    .srem(&Int::new(wide.width(), length))
                    .and_then(|rest| rest.to_i64());
                rest.expect("a length is positive").rem_euclid(length)
            }
        }
    }

    /// The lane of the source that ends up in `lane`, or `None` for a zero.
    pub fn origin(self, lane: i64, distance: i64, length: i64) -> Option<i64> {
        let origin = lane + distance;
        if self == Self::Wrap {
            Some(origin % length)
        } else {
            (0..length).contains(&origin).then_some(origin)
        }
    }
}

/// A shift or a rotation, whether an op or a call asks for it.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub source: Value,
    pub amount: Value,
    pub border: Border,
}

impl Slide {
    pub fn fold(self, f: &Folder) -> Option<Fold> {
        let ty = f.type_of(self.source);
        let lanes = f.constant(self.source);
        let length = lane_count(ty);
        let zeros = Attribute::zero(ty)?;
        let splat = lanes.filter(|lanes| lanes.as_dense().is_some_and(|dense| dense.is_splat()));
        if splat.is_some_and(|splat| splat == zeros || self.border == Border::Wrap) {
            return Some(self.source.into());
        }
        match self
            .border
            .distance(&f.constant(self.amount)?.as_int()?, length)
        {
            0 => Some(self.source.into()),
            distance if distance.abs() == length => Some(zeros.into()),
            distance => {
                let lanes = lanes.filter(|lanes| lanes.as_dense().is_some())?;
                let lane = |lane| match self.border.origin(lane, distance, length) {
                    Some(origin) => Number::of_constant(lanes, origin as usize),
                    None => Number::of_constant(zeros, 0),
                };
                require(ty.is_foldable_by_lane())?;
                constant_of(ty, &(0..length).map(lane).collect::<Option<Vec<_>>>()?).map(Fold::from)
            }
        }
    }
}
