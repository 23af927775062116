//! The folds that look into aggregates, vectors and addresses.

use laminir::prelude::*;

use crate::{
    self as llvm, Bitcast, Content, ExtractElement, ExtractValue, Gep, GepIndex, InsertElement,
    InsertValue, ShuffleVector, lane_count,
};

/// How many insertions a fold looks through, which keeps a long chain of them linear.
const REACH: usize = 64;

fn constant_of(number: Number, ty: Type) -> Attribute {
    match number {
        Number::Int(value) => Attribute::int(ty, value),
        Number::Float(value) => Attribute::float(ty, value),
    }
}

/// The number at `position` in `value`, if that is a constant.
fn constant_part(value: Value, position: &[i64], ty: Type, f: &Folder) -> Option<Fold> {
    let mut content = match f.producer::<llvm::Constant>(value) {
        // Any other list would be spelt out in full for one element.
        Some(constant) if !constant.value.has_indirect_elements() => {
            Content::of(constant.value, f.type_of(value)).ok()?
        }
        _ => f.producer::<llvm::Zero>(value).map(|_| Content::Zero)?,
    };
    for &index in position {
        if let Content::Parts(parts) = content {
            content = parts.get(index as u64).ok()?.1;
        }
    }
    match content {
        Content::Number(number) => Some(constant_of(number, ty).into()),
        Content::Zero => Attribute::zero(ty).map(Fold::from),
        _ => None,
    }
}

/// A part is what was last put there.
pub fn fold_part(op: &View<ExtractValue>, f: &Folder) -> Option<Folds> {
    let mut container = op.container;
    let mut position = op.position;
    let mut reach = REACH;
    while let Some(insertion) = f.producer::<InsertValue>(container) {
        // If it folded to the place that it has reached, the next fold would go on from there.
        reach = reach.checked_sub(1)?;
        if let Some(rest) = position.strip_prefix(insertion.position) {
            (container, position) = (insertion.value, rest);
        } else if insertion.position.starts_with(position) {
            break;
        } else {
            container = insertion.container;
        }
        if position.is_empty() {
            return Some(container.into());
        }
    }
    if let Some(constant) = constant_part(container, position, f.type_of(op.result), f) {
        return Some(constant.into());
    }
    let nearer = f
        .copy_of(op)
        .with(ExtractValue::CONTAINER, container)
        .with(ExtractValue::POSITION, position);
    (container != op.container).then(|| nearer.into())
}

/// A lane is what was last put there.
pub fn fold_lane(op: &View<ExtractElement>, f: &Folder) -> Option<Fold> {
    let number = |position| f.constant(position)?.as_int()?.to_u64();
    let count = lane_count(f.type_of(op.vector))? as u64;
    let lane = number(op.position).filter(|&lane| lane < count)?;
    let mut vector = op.vector;
    for _ in 0..REACH {
        match f.producer::<InsertElement>(vector) {
            Some(insertion) if number(insertion.position)? == lane => {
                return Some(insertion.value.into());
            }
            Some(insertion) => vector = insertion.vector,
            None => break,
        }
    }
    constant_part(vector, &[lane as i64], f.type_of(op.result), f)
}

/// A shuffle that takes one operand as it is.
pub fn fold_shuffle(op: &View<ShuffleVector>, f: &Folder) -> Option<Value> {
    let ty = f.type_of(op.first);
    require(ty == f.type_of(op.result) && !llvm::is_scalable(ty))?;
    let starts_at = |first: usize| {
        op.mask
            .iter()
            .zip(first..)
            .all(|(&lane, wanted)| lane as usize == wanted)
    };
    (starts_at(0).then_some(op.first)).or(starts_at(op.mask.len()).then_some(op.second))
}

/// An offset of zero changes nothing, and a constant index needs no operand.
pub fn fold_address(op: &View<Gep>, f: &Folder) -> Option<Folds> {
    let simplest = |index| match index {
        GepIndex::Dynamic(value) if !f.type_of(value).is_shaped() => {
            let constant = f.constant_int(value).and_then(|it| i32::try_from(it).ok());
            constant
                .filter(|&it| it != i32::MIN)
                .map_or(index, GepIndex::Constant)
        }
        _ => index,
    };
    let indices: Vec<_> = op.indices().into_iter().map(simplest).collect();
    let ty = f.type_of(op.result);
    // With more indices it stays, since `--sroa` reads from them which field is meant.
    if indices == [GepIndex::Constant(0)] && ty == f.type_of(op.base) {
        return Some(op.base.into());
    }
    let simpler = Gep::at(op.base, op.element_type, &indices).with(Gep::NO_WRAP, op.no_wrap);
    (indices != op.indices()).then(|| {
        simpler
            .with_result_types(&[ty])
            .with_attributes(f.attributes(op.id))
            .into()
    })
}

/// A cast to the same type changes nothing, and one of a cast starts from the input of that.
pub fn fold_bitcast(op: &View<Bitcast>, f: &Folder) -> Option<Folds> {
    let [from, to] = [op.input, op.output].map(|value| f.type_of(value));
    if from == to {
        return Some(op.input.into());
    }
    if let Some(inner) = f
        .producer::<Bitcast>(op.input)
        .filter(|inner| inner.id != op.id)
    {
        return Some(match f.type_of(inner.input) == to {
            true => inner.input.into(),
            false => f.copy_of(op).with(Bitcast::INPUT, inner.input).into(),
        });
    }
    require(!from.is_shaped() && to.width().is_some())?;
    Some(
        constant_of(
            Number::of_constant(f.constant(op.input)?, 0)?.reinterpret(to),
            to,
        )
        .into(),
    )
}
