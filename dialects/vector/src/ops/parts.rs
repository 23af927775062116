//! Reading and replacing parts of a vector.

use laminir::prelude::*;

use super::{POISON_INDEX, Row, Rows, ScalableRow, expect_type, verify_same_lanes};
use crate::movement::fold_moved;
use crate::shape::{Dim, dims, lane_count, shape, vector_of, vector_or_scalar};

/// The part of a vector at a position in its leading dimensions. A position out of bounds gives
/// poison.
#[derive(Op)]
#[op(name = "vector.extract", traits(Pure), verify = verify_extract)]
#[op(fold = fold_moved, implements(Semantics))]
#[op(
    format = "$source `` custom<IndexList>($dynamic_position, $static_position) attr-dict
               `:` type($result) `from` type($source)"
)]
pub struct Extract {
    /// The vector.
    pub source: Operand<AnyVector>,
    /// The values in the position.
    pub dynamic_position: Vec<Operand<Index>>,
    /// The position.
    pub static_position: Prop<[i64]>,
    /// The part: a scalar if the position has an index for every dimension.
    pub result: Output,
}

/// A vector with another part at a position in its leading dimensions. A position out of bounds
/// gives poison.
#[derive(Op)]
#[op(name = "vector.insert", traits(Pure), verify = verify_insert)]
#[op(fold = fold_moved, implements(Semantics))]
#[op(
    format = "$value `,` $dest custom<IndexList>($dynamic_position, $static_position) attr-dict
               `:` type($value) `into` type($dest)"
)]
pub struct Insert {
    /// The new part.
    pub value: Operand,
    /// The vector.
    pub dest: Operand<AnyVector>,
    /// The values in the position.
    pub dynamic_position: Vec<Operand<Index>>,
    /// The position.
    pub static_position: Prop<[i64]>,
    /// The changed vector.
    #[op(ty = dest)]
    pub result: Output<AnyVector>,
}

impl Extract {
    /// The part of `source` at `position`.
    pub fn at(source: Value, position: &[Mixed], body: &Body) -> NewOp<Self> {
        let (values, integers) = Mixed::split(position);
        Self::new(
            source,
            &values,
            &integers,
            part_type(body.type_of(source), position.len()),
        )
    }

    /// The index in each leading dimension.
    pub fn position(&self) -> Vec<Mixed> {
        Mixed::join(&self.dynamic_position, self.static_position)
    }

    /// The type of what lies at its position. Its result may wrap or unwrap a single lane.
    pub(crate) fn part_type(&self, body: &Body) -> Type {
        part_type(body.type_of(self.source), self.static_position.len())
    }
}

impl Insert {
    /// `dest` with `value` at `position`.
    pub fn at(value: Value, dest: Value, position: &[Mixed]) -> NewOp<Self> {
        let (values, integers) = Mixed::split(position);
        Self::new(value, dest, &values, &integers)
    }
    /// The index in each leading dimension.
    pub fn position(&self) -> Vec<Mixed> {
        Mixed::join(&self.dynamic_position, self.static_position)
    }
}

/// The type of what lies at a position of `depth` indices.
pub(crate) fn part_type(whole: Type, depth: usize) -> Type {
    vector_or_scalar(&dims(whole)[depth..], whole.element())
}

fn verify_position(whole: Type, values: &[Value], position: &[i64], v: &Verifier) -> Result {
    ensure!(
        v,
        position.len() <= shape(whole).len(),
        "has more indices than {whole} has dimensions"
    );
    v.expect_index_list("indices", values, position, position.len())?;
    for (&index, &size) in position.iter().zip(shape(whole)) {
        let is_valid = index == DYNAMIC || (POISON_INDEX..size).contains(&index);
        ensure!(
            v,
            is_valid,
            "has the index {index} in a dimension of size {size}"
        );
    }
    Ok(())
}

fn verify_extract(op: &View<Extract>, v: &Verifier) -> Result {
    let source = v.type_of(op.source);
    let result = v.type_of(op.result);
    verify_position(source, &op.dynamic_position, op.static_position, v)?;
    let part = part_type(source, op.static_position.len());
    // A scalar and a vector of one lane stand for each other.
    let wraps = |vector: Type, scalar: Type| shape(vector) == [1] && vector.element() == scalar;
    if wraps(part, result) || wraps(result, part) {
        Ok(())
    } else {
        expect_type("its result", op.result, part, v)
    }
}

fn verify_insert(op: &View<Insert>, v: &Verifier) -> Result {
    let dest = v.type_of(op.dest);
    verify_position(dest, &op.dynamic_position, op.static_position, v)?;
    expect_type(
        "its value",
        op.value,
        part_type(dest, op.static_position.len()),
        v,
    )
}

/// A box of lanes out of a vector.
#[derive(Op)]
#[op(
    name = "vector.extract_strided_slice",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure), verify = verify_extract_slice, fold = fold_moved, implements(Semantics))]
pub struct ExtractSlice {
    /// The vector.
    pub source: Operand<Rows>,
    /// Where the box starts in the leading dimensions. It spans the others.
    pub offsets: Prop<Vec<i64>>,
    /// Its size in those dimensions.
    pub sizes: Prop<Vec<i64>>,
    /// 1 for each of them.
    pub strides: Prop<Vec<i64>>,
    /// The box.
    pub result: Output<Rows>,
}

impl ExtractSlice {
    /// The box of type `ty` that starts at `offsets`, of which there is one for each dimension.
    pub fn at(source: Value, offsets: Vec<i64>, ty: Type) -> NewOp<Self> {
        Self::new(
            source,
            offsets,
            shape(ty).to_vec(),
            vec![1; shape(ty).len()],
            ty,
        )
    }
}

/// A vector with a box of its lanes replaced.
#[derive(Op)]
#[op(
    name = "vector.insert_strided_slice",
    format = "$value `,` $dest attr-dict `:` type($value) `into` type($dest)"
)]
#[op(traits(Pure), verify = verify_insert_slice, fold = fold_moved, implements(Semantics))]
pub struct InsertSlice {
    /// The new lanes, which lie along the last dimensions.
    pub value: Operand<Rows>,
    /// The vector.
    pub dest: Operand<Rows>,
    /// Where the box starts in each dimension.
    pub offsets: Prop<Vec<i64>>,
    /// 1 for each dimension of the value.
    pub strides: Prop<Vec<i64>>,
    /// The changed vector.
    #[op(ty = dest)]
    pub result: Output<Rows>,
}

fn verify_span(offset: i64, size: i64, dim: Dim, v: &Verifier) -> Result {
    let fits = (0..dim.size).contains(&offset) && (1..=dim.size - offset).contains(&size);
    ensure!(
        v,
        fits,
        "cannot fit {size} items from offset {offset} into a dimension of size {}",
        dim.size
    );
    ensure!(
        v,
        !dim.is_scalable || size == dim.size,
        "must span the whole of a scalable dimension"
    );
    Ok(())
}

fn verify_strides(strides: &[i64], count: usize, v: &Verifier) -> Result {
    ensure!(
        v,
        strides.len() == count,
        "needs {count} strides, but has {}",
        strides.len()
    );
    ensure!(
        v,
        strides.iter().all(|&stride| stride == 1),
        "supports only strides of 1"
    );
    Ok(())
}

fn verify_extract_slice(op: &View<ExtractSlice>, v: &Verifier) -> Result {
    let source = v.type_of(op.source);
    let count = op.offsets.len();
    let mut dims = dims(source);
    ensure!(
        v,
        count <= dims.len(),
        "has more offsets than {source} has dimensions"
    );
    ensure!(
        v,
        op.sizes.len() == count,
        "needs {count} sizes, but has {}",
        op.sizes.len()
    );
    verify_strides(&op.strides, count, v)?;
    for ((dim, &offset), &size) in dims.iter_mut().zip(&op.offsets).zip(&op.sizes) {
        verify_span(offset, size, *dim, v)?;
        dim.size = size;
    }
    expect_type(
        "its result",
        op.result,
        vector_of(dims, source.element()),
        v,
    )
}

fn verify_insert_slice(op: &View<InsertSlice>, v: &Verifier) -> Result {
    verify_same_lanes(op.value, op.dest, v)?;
    let part = dims(v.type_of(op.value));
    let whole = dims(v.type_of(op.dest));
    ensure!(
        v,
        part.len() <= whole.len(),
        "has a value of more dimensions than its destination"
    );
    ensure!(
        v,
        op.offsets.len() == whole.len(),
        "needs {} offsets, but has {}",
        whole.len(),
        op.offsets.len()
    );
    verify_strides(&op.strides, part.len(), v)?;
    for (dimension, (&dim, &offset)) in whole.iter().zip(&op.offsets).enumerate() {
        let Some(ours) = (dimension + part.len())
            .checked_sub(whole.len())
            .map(|dimension| part[dimension])
        else {
            verify_span(offset, 1, Dim::fixed(dim.size), v)?;
            continue;
        };
        ensure!(
            v,
            ours.is_scalable == dim.is_scalable,
            "needs the same dimensions to be scalable in both vectors"
        );
        verify_span(offset, ours.size, dim, v)?;
    }
    Ok(())
}

/// Consecutive lanes of a scalable vector. Those past its end are poison.
#[derive(Op)]
#[op(
    name = "vector.scalable.extract",
    traits(Pure, SameElementType),
    implements(Semantics)
)]
#[op(format = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)")]
#[op(verify = |op, v| verify_aligned(op.pos, op.result, v))]
pub struct ScalableExtract {
    /// The vector.
    pub source: Operand<ScalableRow>,
    /// The first lane: a multiple of the length of the result. If that is scalable, this is scaled
    /// too.
    pub pos: Prop<i64>,
    /// The lanes.
    pub result: Output<Row>,
}

/// A scalable vector with consecutive lanes replaced. It is poison if they reach past its end.
#[derive(Op)]
#[op(
    name = "vector.scalable.insert",
    traits(Pure, SameElementType),
    implements(Semantics)
)]
#[op(format = "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)")]
#[op(verify = |op, v| verify_aligned(op.pos, op.value, v))]
pub struct ScalableInsert {
    /// The new lanes.
    pub value: Operand<Row>,
    /// The vector.
    pub dest: Operand<ScalableRow>,
    /// The first lane: a multiple of the length of the value. If that is scalable, this is scaled
    /// too.
    pub pos: Prop<i64>,
    /// The changed vector.
    #[op(ty = dest)]
    pub result: Output<ScalableRow>,
}

fn verify_aligned(position: i64, part: Value, v: &Verifier) -> Result {
    let length = lane_count(v.type_of(part));
    ensure!(
        v,
        position % length == 0,
        "needs a position that is a multiple of {length}, not {position}"
    );
    Ok(())
}
