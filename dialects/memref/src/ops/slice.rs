//! Views that are given by offsets, sizes and strides.

use laminir::prelude::*;

use super::*;
use crate::layout;

/// A slice of a buffer, counted in that buffer's own indices. It may drop dimensions of size 1.
#[derive(Op)]
#[op(name = "memref.subview", verify = verify_subview)]
#[op(format = "$source `` custom<IndexList>($offsets, $static_offsets)
               custom<IndexList>($sizes, $static_sizes) custom<IndexList>($strides, $static_strides)
               attr-dict `:` type($source) `to` type($result)")]
#[op(traits(Pure), implements(Semantics, ViewLike))]
pub struct SubView {
    /// The buffer.
    pub source: Operand<Strided>,
    /// The values among the offsets.
    pub offsets: Vec<Operand<Index>>,
    /// The values among the sizes.
    pub sizes: Vec<Operand<Index>>,
    /// The values among the strides.
    pub strides: Vec<Operand<Index>>,
    /// The offsets.
    pub static_offsets: Prop<[i64]>,
    /// The sizes.
    pub static_sizes: Prop<[i64]>,
    /// The strides.
    pub static_strides: Prop<[i64]>,
    /// The view.
    #[op(name = "subview")]
    pub result: Output<RankedMemRef>,
}

impl SubView {
    /// A view of type `ty` with these offsets, sizes and strides.
    pub fn with_lists(source: Value, lists: [&[Mixed]; 3], ty: Type) -> NewOp<Self> {
        let [offsets, sizes, strides] = lists.map(Mixed::split);
        Self::new(
            source, &offsets.0, &sizes.0, &strides.0, &offsets.1, &sizes.1, &strides.1, ty,
        )
    }

    fn stored_lists(&self) -> [(&[Value], &[i64]); 3] {
        [
            (&self.offsets, self.static_offsets),
            (&self.sizes, self.static_sizes),
            (&self.strides, self.static_strides),
        ]
    }

    /// The offsets, the sizes and the strides.
    pub fn lists(&self) -> [Vec<Mixed>; 3] {
        self.stored_lists()
            .map(|(values, integers)| Mixed::join(values, integers))
    }
}

/// A view of the allocation behind a buffer, counted in elements from the start of that
/// allocation.
#[derive(Op)]
#[op(name = "memref.reinterpret_cast", verify = verify_reinterpret_cast)]
#[op(
    format = "$source `to` `offset` `` `:` custom<IndexList>($offsets, $static_offsets)
               `` `,` `sizes` `` `:` custom<IndexList>($sizes, $static_sizes)
               `` `,` `strides` `` `:` custom<IndexList>($strides, $static_strides)
               attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure), implements(Semantics, ViewLike))]
pub struct ReinterpretCast {
    /// The buffer.
    pub source: Operand<AnyMemRef>,
    /// The values among the offsets.
    pub offsets: Vec<Operand<Index>>,
    /// The values among the sizes.
    pub sizes: Vec<Operand<Index>>,
    /// The values among the strides.
    pub strides: Vec<Operand<Index>>,
    /// The offsets.
    pub static_offsets: Prop<[i64]>,
    /// The sizes.
    pub static_sizes: Prop<[i64]>,
    /// The strides.
    pub static_strides: Prop<[i64]>,
    /// The view.
    #[op(name = "reinterpret_cast")]
    pub result: Output<Strided>,
}

impl ReinterpretCast {
    /// A view of type `ty` with these offsets, sizes and strides.
    pub fn with_lists(source: Value, lists: [&[Mixed]; 3], ty: Type) -> NewOp<Self> {
        let [offsets, sizes, strides] = lists.map(Mixed::split);
        Self::new(
            source, &offsets.0, &sizes.0, &strides.0, &offsets.1, &sizes.1, &strides.1, ty,
        )
    }

    fn stored_lists(&self) -> [(&[Value], &[i64]); 3] {
        [
            (&self.offsets, self.static_offsets),
            (&self.sizes, self.static_sizes),
            (&self.strides, self.static_strides),
        ]
    }

    /// The offsets, the sizes and the strides.
    pub fn lists(&self) -> [Vec<Mixed>; 3] {
        self.stored_lists()
            .map(|(values, integers)| Mixed::join(values, integers))
    }
}

/// Checks stored offsets, sizes and strides: there are `lengths` of them, and only strides may be
/// negative.
pub fn verify_lists(lists: [(&[Value], &[i64]); 3], lengths: [usize; 3], v: &Verifier) -> Result {
    for ((what, (values, integers)), length) in ["offsets", "sizes", "strides"]
        .into_iter()
        .zip(lists)
        .zip(lengths)
    {
        v.expect_index_list(what, values, integers, length)?;
        ensure!(
            v,
            what == "strides" || integers.iter().all(|&item| item >= 0 || item == DYNAMIC),
            "cannot have negative {what}"
        );
    }
    Ok(())
}

impl ViewLike for SubView {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, body: &Body) -> ViewMapping {
        let [offsets, _, steps] = self.lists();
        self.kept_dimensions(body)
            .map_or(ViewMapping::Anywhere, |kept| ViewMapping::Slice {
                offsets,
                steps,
                kept,
            })
    }
}

impl ViewLike for ReinterpretCast {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        let [offsets, _, strides] = self.lists();
        ViewMapping::Strided {
            offset: offsets[0],
            strides,
        }
    }
}

impl SubView {
    /// The type that it would have if it dropped no dimension.
    fn full_type(&self, body: &Body) -> Option<MemRefType> {
        layout::slice(
            memref(self.source, body),
            self.static_offsets,
            self.static_sizes,
            self.static_strides,
        )
    }

    /// For each dimension of the source, whether the result has it. `None` if the op is not valid.
    pub fn kept_dimensions(&self, body: &Body) -> Option<Vec<bool>> {
        layout::kept_dimensions(&self.full_type(body)?, memref(self.result, body))
    }

    /// The first dimension in which the static parts of a slice leave a buffer of this shape.
    pub fn out_of_bounds(
        shape: &[i64],
        offsets: &[i64],
        sizes: &[i64],
        strides: &[i64],
    ) -> Option<usize> {
        (0..shape.len()).find(|&dimension| {
            let [bound, offset, size, stride] =
                [shape, offsets, sizes, strides].map(|list| list[dimension]);
            let last = i128::from(offset) + (i128::from(size) - 1) * i128::from(stride);
            let is_last_known = ![offset, size, stride].contains(&DYNAMIC) && size > 0;
            bound != DYNAMIC
                && (offset >= bound && !(size == 0 && offset == bound)
                    || is_last_known && !(0..bound.into()).contains(&last))
        })
    }
}

fn verify_subview(op: &View<SubView>, v: &Verifier) -> Result {
    let shape = &memref(op.source, v).shape;
    let result = memref(op.result, v);
    verify_lists(op.stored_lists(), [shape.len(); 3], v)?;
    verify_same_elements(op.source, op.result, v)?;
    let full = op.full_type(v).expect("the source is strided");
    let offset = |ty: &MemRefType| ty.strides_and_offset().map(|layout| layout.offset);
    let fits = offset(&full) == offset(result) && layout::kept_dimensions(&full, result).is_some();
    ensure!(
        v,
        fits,
        "needs its result to be {}, or that without dimensions of size 1",
        Type::from(full)
    );
    match SubView::out_of_bounds(shape, op.static_offsets, op.static_sizes, op.static_strides) {
        Some(dimension) => Err(v.error(format_args!(
            "leaves the bounds of its source in dimension {dimension}"
        ))),
        None => Ok(()),
    }
}

fn verify_reinterpret_cast(op: &View<ReinterpretCast>, v: &Verifier) -> Result {
    let result = memref(op.result, v);
    verify_lists(
        op.stored_lists(),
        [1, result.shape.len(), result.shape.len()],
        v,
    )?;
    verify_same_elements(op.source, op.result, v)?;
    let layout = result.strides_and_offset().expect("the result is strided");
    let pairs = [
        ("offset", &[layout.offset][..], op.static_offsets),
        ("sizes", &result.shape, op.static_sizes),
        ("strides", &layout.strides, op.static_strides),
    ];
    for (what, in_type, given) in pairs {
        let agree = in_type
            .iter()
            .zip(given)
            .all(|(&in_type, &given)| in_type == DYNAMIC || in_type == given);
        ensure!(
            v,
            agree,
            "is given other {what} than its type {} has",
            v.type_of(op.result)
        );
    }
    Ok(())
}

/// Bytes, seen from an offset on as a row-major buffer of another element type.
#[derive(Op)]
#[op(name = "memref.view", traits(Pure), verify = verify_view, implements(Semantics))]
#[op(
    format = "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to`
               type($result)"
)]
#[op(implements(ViewLike))]
pub struct ByteView {
    /// The bytes.
    pub source: Operand<Of<Flat, I8>>,
    /// How many of them come before the view.
    pub byte_shift: Operand<Index>,
    /// The size of each dynamic dimension.
    pub sizes: Vec<Operand<Index>>,
    /// The view.
    #[op(name = "view")]
    pub result: Output<RankedMemRef>,
}

impl ViewLike for ByteView {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, body: &Body) -> ViewMapping {
        let shape = body.type_of(self.result).shape().unwrap_or_default();
        ViewMapping::Bytes {
            shift: self.byte_shift,
            sizes: Mixed::join(&self.sizes, shape),
        }
    }
}

fn verify_view(op: &View<ByteView>, v: &Verifier) -> Result {
    verify_no_layouts([op.source, op.result], v)?;
    verify_same_space(op.source, op.result, v)?;
    verify_dynamic_sizes(op.result, &op.sizes, v)
}
