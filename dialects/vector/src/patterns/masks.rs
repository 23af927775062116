//! Masks that are set in a box, and `vector.mask`.

use laminir::prelude::*;
use laminir_arith::{MulI, Select};

use super::positions::move_extract;
use super::selections::Selection;
use super::uniform_mask;
use crate::shape::{Dim, Scale, coordinates, dimension_with_stride, dims, shape};
use crate::*;

patterns! {
    pub PATTERNS;
    /// A mask whose sizes are constants is a constant mask.
    known_mask;
    /// A part of a box, in any orientation, is a box.
    select_from_box::<Extract>;
    /// A part of a box, in any orientation, is a box.
    select_from_box::<ExtractSlice>;
    /// A part of a box, in any orientation, is a box.
    select_from_box::<ShapeCast>;
    /// A part of a box, in any orientation, is a box.
    select_from_box::<Transpose>;
    /// An index does not matter in a dimension that the box spans, nor if another one is outside
    /// it.
    extract_anywhere_in_box;
    /// A `vector.mask` around no op gives what it yields, or selects by its mask.
    empty_mask;
    /// An op under a mask of all true needs no mask.
    full_mask;
}

/// How far a box reaches in one dimension.
#[derive(Clone, Copy)]
struct Extent {
    size: Mixed,
    /// Whether it spans the dimension at every scale.
    is_full: bool,
}

impl Extent {
    const ONE: Self = Self {
        size: Mixed::Static(1),
        is_full: true,
    };

    fn of(size: Value, dim: Dim, body: &Body) -> Self {
        // The factor is kept far from where the product could wrap.
        let factor = body.producer::<MulI>(size).and_then(|product| {
            body.producer::<VScale>(product.lhs)
                .and(body.constant_int(product.rhs))
                .filter(|&factor| factor < 1 << 32)
        });
        let scaled = factor.or(body.producer::<VScale>(size).map(|_| 1));
        let least = scaled.or(body.constant_int(size).filter(|_| !dim.is_scalable));
        let is_negative = scaled.is_some_and(|factor| (-(1 << 32)..=0).contains(&factor));
        let size = if is_negative {
            Mixed::Static(0)
        } else {
            Mixed::Dynamic(size).folded(body)
        };
        Self {
            size,
            is_full: least.is_some_and(|least| least >= dim.size),
        }
    }

    /// Whether the item at `index` is within, if that is known.
    fn includes(self, index: i64) -> Option<bool> {
        self.is_full
            .then_some(true)
            .or(self.size.as_static().map(|size| index < size))
    }

    /// What is left of it in `dim`, which starts at item `start`.
    fn from(self, start: i64, dim: Dim) -> Option<Self> {
        match self.size {
            Mixed::Static(size) if !dim.is_scalable => {
                let size = size.saturating_sub(start);
                Some(Self {
                    size: Mixed::Static(size),
                    is_full: size >= dim.size,
                })
            }
            _ => (start == 0 || self.is_full).then_some(self),
        }
    }
}

fn mask_dims(ty: Type) -> Vec<Dim> {
    if shape(ty).is_empty() {
        vec![Dim::UNIT]
    } else {
        dims(ty)
    }
}

/// The box in which `mask` is set.
fn extents(mask: Value, body: &Body) -> Option<Vec<Extent>> {
    let op = body.defining_op(mask)?;
    let dims = || mask_dims(body.type_of(mask));
    if let Some(op) = body.cast::<CreateMask>(op) {
        return Some(
            op.sizes
                .iter()
                .zip(dims())
                .map(|(&size, dim)| Extent::of(size, dim, body))
                .collect(),
        );
    }
    let extent = |(&size, dim): (&i64, Dim)| Extent {
        size: Mixed::Static(size),
        is_full: size == dim.size,
    };
    Some(
        body.cast::<ConstantMask>(op)?
            .sizes
            .iter()
            .zip(dims())
            .map(extent)
            .collect(),
    )
}

/// Builds the mask of a box that is known well enough to need no operands.
fn constant_box(extents: &[Extent], ty: Type, rw: &mut Rewriter) -> Option<Value> {
    let is_empty = extents
        .iter()
        .any(|extent| extent.includes(0) == Some(false));
    if is_empty || extents.iter().all(|extent| extent.is_full) {
        return Some(rw.literal(Attribute::int(ty, Int::from_bool(!is_empty))));
    }
    let size = |(extent, dim): (&Extent, Dim)| {
        if extent.is_full {
            Some(dim.size)
        } else {
            extent.size.as_static().filter(|_| !dim.is_scalable)
        }
    };
    let sizes = extents
        .iter()
        .zip(mask_dims(ty))
        .map(size)
        .collect::<Option<Vec<_>>>()?;
    Some(rw.value(ConstantMask::new(&sizes, ty)))
}

fn known_mask(op: &View<CreateMask>, rw: &mut Rewriter) -> Option<()> {
    let mask = constant_box(&extents(op.result, rw)?, rw.type_of(op.result), rw)?;
    rw.replace(op, mask)
}

fn select_from_box<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let old = extents(rw.operands(op.id)[0], rw)?;
    let result = rw.result(op.id);
    let Selection { source, lanes } = Selection::whole(result, rw)?.earlier(rw)?;
    let ty = rw.type_of(result);
    let sizes = Scale::ANY.shape(rw.type_of(source))?;
    let new_sizes = Scale::ANY.shape(ty)?;
    let start = coordinates(lanes.offset, &sizes);
    let old_dims = dims(rw.type_of(source));

    // Each new dimension takes a stretch of the old one that it runs along.
    let mut old: Vec<Option<Extent>> = old.into_iter().map(Some).collect();
    let mut new = vec![None; new_sizes.len()];
    let strides = lanes.strides_along(&new_sizes)?;
    for (at, (stride, dim)) in strides.into_iter().zip(dims(ty)).enumerate() {
        if dim != Dim::UNIT {
            let origin = dimension_with_stride(stride, &sizes)?;
            require(
                start[origin] + new_sizes[at] <= sizes[origin]
                    && old_dims[origin].is_scalable == dim.is_scalable,
            )?;
            new[at] = Some(old[origin].take()?.from(start[origin], dim)?);
        }
    }

    // A dimension of which one item is taken decides on all lanes, or hands its size to one of
    // size 1.
    let single = old
        .into_iter()
        .enumerate()
        .filter_map(|(at, extent)| Some((extent?, *start.get(at).unwrap_or(&0))));
    let single: Vec<(Extent, i64)> = single.collect();
    if single
        .iter()
        .any(|(extent, index)| extent.includes(*index) == Some(false))
    {
        return rw.replace(op, Attribute::int(ty, Int::from_bool(false)));
    }
    for (extent, index) in single
        .into_iter()
        .filter(|(extent, index)| extent.includes(*index).is_none())
    {
        *new.iter_mut().find(|free| free.is_none())? = Some(extent.from(index, Dim::UNIT)?);
    }

    let new: Vec<Extent> = new
        .into_iter()
        .map(|extent| extent.unwrap_or(Extent::ONE))
        .collect();
    if let Some(mask) = constant_box(&new, ty, rw) {
        return rw.replace(op, mask);
    }
    let sizes: Vec<Value> = new
        .iter()
        .map(|extent| rw.index_value(extent.size))
        .collect();
    rw.replace(op, CreateMask::new(&sizes, ty))
}

fn extract_anywhere_in_box(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    op.dynamic_position.first()?;
    let extents = extents(op.source, rw)?;
    let mut position = op.position();
    let misses = |(index, extent): (&Mixed, &Extent)| {
        index.as_static().and_then(|at| extent.includes(at)) == Some(false)
    };
    let is_outside = position.iter().zip(&extents).any(misses);
    for (index, extent) in position.iter_mut().zip(extents) {
        if index.as_value().is_some() && (is_outside || extent.is_full) {
            *index = Mixed::Static(0);
        }
    }
    move_extract(op, Mixed::split(&position), rw)
}

pub(crate) fn empty_mask(op: &View<Mask>, rw: &mut Rewriter) -> Option<()> {
    require(op.masked_op(rw).is_none())?;
    let yielded = op.yielded(rw);
    let Some(passthru) = op.passthru else {
        return rw.replace(op, yielded);
    };
    require(op.has_lanes_of(passthru, rw))?;
    rw.replace(op, Select::new(op.mask, yielded[0], passthru))
}

fn full_mask(op: &View<Mask>, rw: &mut Rewriter) -> Option<()> {
    let masked = op
        .masked_op(rw)
        .filter(|_| uniform_mask(op.mask, rw) == Some(true))?;
    rw.move_op(masked, InsertPoint::Before(op.id));
    rw.replace(op, masked)
}
