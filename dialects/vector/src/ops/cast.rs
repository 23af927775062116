//! The same lanes or bits under another type.

use laminir::prelude::*;

use super::verify_same_lanes;
use crate::movement::{constant_of, fold_moved};
use crate::shape::{dims, lane_count, lane_type, shape};

/// The same lanes, in the same row-major order, in another shape.
#[derive(Op)]
#[op(
    name = "vector.shape_cast",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure), verify = verify_shape_cast, fold = fold_moved, implements(Semantics))]
pub struct ShapeCast {
    /// The vector.
    pub source: Operand<AnyVector>,
    /// The same in the new shape.
    pub result: Output<AnyVector>,
}

impl ShapeCast {
    /// Whether the two are vector types with the same number of lanes at every scale.
    pub fn is_possible(from: Type, to: Type) -> bool {
        let lanes = |ty: Type| {
            let scalable = ty
                .as_vector()?
                .scalable
                .iter()
                .filter(|&&is_scalable| is_scalable)
                .count();
            Some((lane_count(ty), scalable))
        };
        lanes(from).is_some() && lanes(from) == lanes(to)
    }
}

fn verify_shape_cast(op: &View<ShapeCast>, v: &Verifier) -> Result {
    verify_same_lanes(op.source, op.result, v)?;
    let from = v.type_of(op.source);
    let to = v.type_of(op.result);
    ensure!(
        v,
        ShapeCast::is_possible(from, to),
        "needs as many lanes in {to} as in {from}"
    );
    Ok(())
}

/// The bits of each row, read as lanes of another type. The first lane has the lowest bits.
#[derive(Op)]
#[op(
    name = "vector.bitcast",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure), verify = verify_bitcast, fold = fold_bitcast, implements(Semantics))]
pub struct BitCast {
    /// The vector.
    pub source: Operand<AnyVector>,
    /// The same bits.
    pub result: Output<AnyVector>,
}

fn verify_bitcast(op: &View<BitCast>, v: &Verifier) -> Result {
    let from = v.type_of(op.source);
    let to = v.type_of(op.result);
    let rows = |ty: Type| shape(ty).split_last().map(|(_, rows)| rows);
    ensure!(
        v,
        rows(from) == rows(to),
        "can change only the last dimension, unlike from {from} to {to}"
    );
    let bits = |ty: Type| {
        Some(i128::from(ty.element().width()?) * i128::from(*shape(ty).last().unwrap_or(&1)))
    };
    ensure!(
        v,
        bits(from).is_some() && bits(from) == bits(to),
        "needs as many bits in {to} as in {from}"
    );
    Ok(())
}

impl BitCast {
    /// Lane `lane`, of type `to`, of the bits of the lanes that `source` gives, which are `width`
    /// bits each.
    pub(crate) fn lane<E>(
        lane: usize,
        to: Type,
        width: u32,
        source: impl Fn(usize) -> Result<Number, E>,
    ) -> Result<Number, E> {
        let new_width = to.width().expect("the lanes are numbers");
        let start = lane * new_width as usize;
        let mut bytes = vec![0u8; new_width.div_ceil(8) as usize];
        let mut done = 0;
        while done < new_width as usize {
            let index = (start + done) / width as usize;
            let first = (start + done) % width as usize;
            let old = source(index)?;
            for bit in (first..width as usize).take(new_width as usize - done) {
                let is_set = match &old {
                    Number::Int(value) => value.bit(bit as u32),
                    Number::Float(value) => value.to_bits() >> bit & 1 == 1,
                };
                bytes[done / 8] |= u8::from(is_set) << (done % 8);
                done += 1;
            }
        }
        Ok(match to.as_float() {
            Some(format) => Float::from_bits(
                format,
                bytes
                    .iter()
                    .rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
            )
            .into(),
            None => Int::from_le_bytes(new_width, &bytes).into(),
        })
    }

    /// Whether both types grow alike with the scale.
    pub(crate) fn is_uniform(&self, body: &Body) -> bool {
        let scalable = |value| {
            dims(body.type_of(value))
                .into_iter()
                .map(|dim| dim.is_scalable)
        };
        scalable(self.source).eq(scalable(self.result))
    }
}

fn fold_bitcast(op: &View<BitCast>, f: &Folder) -> Option<Fold> {
    let from = f.type_of(op.source);
    let to = f.type_of(op.result);
    if from == to {
        return Some(op.source.into());
    }
    let constant = f.constant(op.source).filter(|_| op.is_uniform(f))?;
    if laminir_ub::is_poison(constant) {
        return Some(constant.into());
    }
    let dense = constant.as_dense()?;
    let width = from.element().width()?;
    let new_width = to.element().width()?;
    // A splat gives lanes that repeat after at most as many as one of its own lanes has bits.
    let count = if dense.is_splat() {
        lane_count(to).min(width.max(1).into())
    } else {
        lane_count(to)
    };
    let lane = |lane| {
        BitCast::lane(lane, to.element(), width, |index| {
            Number::of_constant(constant, index).ok_or(())
        })
    };
    let is_cheap = count.saturating_mul(new_width.into()) <= 1 << 20;
    let lanes = (0..is_cheap.then_some(count as usize)?)
        .map(lane)
        .collect::<Result<Vec<_>, _>>()
        .ok()?;
    let kept = if lanes.iter().all(|lane| *lane == lanes[0]) {
        &lanes[..1]
    } else {
        &lanes
    };
    constant_of(to, kept).map(Fold::from)
}

/// A buffer in which the last dimensions are seen as part of a vector element, or the other way
/// round.
#[derive(Op)]
#[op(
    name = "vector.type_cast",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure), verify = verify_type_cast, implements(Semantics))]
pub struct TypeCast {
    /// The buffer.
    pub source: Operand<StaticMemRef>,
    /// The view.
    pub result: Output<RankedMemRef>,
}

fn verify_type_cast(op: &View<TypeCast>, v: &Verifier) -> Result {
    let from = v.type_of(op.source);
    let to = v.type_of(op.result);
    for (ty, memref) in [from, to]
        .into_iter()
        .filter_map(|ty| Some((ty, ty.as_memref()?)))
    {
        let plain = MemRefType::new(memref.shape.clone(), memref.element);
        ensure!(
            v,
            memref.strides_and_offset() == plain.strides_and_offset(),
            "cannot work on a layout, as in {ty}"
        );
    }
    ensure!(
        v,
        from.memory_space() == to.memory_space(),
        "cannot change the memory space"
    );
    let scalars = |ty: Type| {
        (
            [ty.shape().unwrap_or_default(), shape(ty.element())].concat(),
            lane_type(ty.element()),
        )
    };
    ensure!(
        v,
        scalars(from) == scalars(to),
        "needs the same scalars, in the same shape, in {from} and {to}"
    );
    Ok(())
}
