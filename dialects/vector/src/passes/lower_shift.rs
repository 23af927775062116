//! `--vector-lower-shift`: to ops that upstream MLIR has, none of which touches memory.
//!
//! A rotation by a constant is one shuffle. One by `%k` is a rotation by each power of two in `%k`:
//!
//! ```mlir
//! %by_2 = vector.shuffle %v, %v [2, 3, 0, 1] : vector<4xf32>, vector<4xf32>
//! %next = arith.select %bit_1_of_k, %by_2, %v : vector<4xf32>
//! ```
//!
//! A shift is a rotation that then clears the lanes that went round.

use laminir::prelude::*;
use laminir_arith::{
    AddI, AndI, CmpI, ExtSI, IndexCast, IntPredicate, MaxSI, MinSI, RemSI, RemUI, Select, TruncI,
};

use super::replace_shift::{MAX_SHUFFLED_LANES, shuffle, zeros};
use crate::shape::lane_count;
use crate::*;

/// Replaces every `vector.shift` and `vector.rotate` with shuffles and selections.
pub struct LowerShift(Conversion);

impl Default for LowerShift {
    fn default() -> Self {
        Self(
            Conversion::new(&LOWER)
                .illegal::<Shift>()
                .illegal::<Rotate>(),
        )
    }
}

impl Pass for LowerShift {
    const NAME: &str = "vector-lower-shift";
    const SUMMARY: &str = "Lower vector.shift and vector.rotate to ops that upstream MLIR has";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&self.0)
    }
}

patterns! {
    LOWER;
    lower_shift: op @ Shift { .. } => lower(op.slide(), rw)?;
    lower_rotate: op @ Rotate { .. } => lower(op.slide(), rw)?;
}

fn lower(slide: Slide, rw: &mut Rewriter) -> Option<Value> {
    if let Some(shuffled) = slide.as_shuffle(rw) {
        return Some(shuffled);
    }
    let ty = rw.type_of(slide.source);
    let length = Some(lane_count(ty)).filter(|&length| length <= MAX_SHUFFLED_LANES)?;
    let distance = distance(slide, length, rw);
    let count = rw.integer(Type::I32, length);
    let positive = rw.value(AddI::new(distance, count));
    let turn = rw.value(RemUI::new(positive, count));
    let mut lanes = slide.source;
    for power in (0..)
        .map(|bit| 1 << bit)
        .take_while(|&power| power < length)
    {
        let bit = rw.integer(Type::I32, power);
        let masked = rw.value(AndI::new(turn, bit));
        let is_set = rw.value(CmpI::new(IntPredicate::Eq, masked, bit));
        let turned = shuffle(lanes, Border::Wrap, power, rw)?;
        lanes = rw.value(Select::new(is_set, turned, lanes));
    }
    if slide.border == Border::Wrap {
        return Some(lanes);
    }
    let numbers = ty.with_element(Type::I32);
    let places = rw.literal(
        DenseElements::from_ints(numbers, (0..length).map(|lane| Int::new(32, lane))).into(),
    );
    let distances = rw.value(Broadcast::new(distance, numbers));
    let ends = rw.integer(numbers, length);
    let origins = rw.value(AddI::new(places, distances));
    let exists = rw.value(CmpI::new(IntPredicate::Ult, origins, ends));
    let filler = zeros(ty, rw)?;
    Some(rw.value(Select::new(exists, lanes, filler)))
}

/// An `i32` from `-length` to `length` that has the same effect as the amount.
fn distance(Slide { amount, border, .. }: Slide, length: i64, rw: &mut Rewriter) -> Value {
    let wide = match rw.type_of(amount) {
        Type::INDEX => rw.value(IndexCast::new(amount, Type::I64)),
        ty if ty.width() < Some(32) => rw.value(ExtSI::new(amount, Type::I32)),
        _ => amount,
    };
    let ty = rw.type_of(wide);
    let count = rw.integer(rw.type_of(wide), length);
    let near = if border == Border::Wrap {
        rw.value(RemSI::new(wide, count))
    } else {
        let capped = rw.value(MinSI::new(wide, count));
        let least = rw.integer(ty, -length);
        rw.value(MaxSI::new(capped, least))
    };
    if ty == Type::I32 {
        near
    } else {
        rw.value(TruncI::new(near, Type::I32))
    }
}
