//! Where the elements of a memref lie.

use crate::Type;
use crate::{AffineExpr, AffineExprKind, AffineMap, AffineOp, DYNAMIC, MemRefType, StridedLayout};

impl MemRefType {
    /// The layout as strides and an offset, unless it is an affine map of some other form.
    pub fn strides_and_offset(&self) -> Option<StridedLayout> {
        let Some(layout) = self.layout else {
            return Some(row_major(&self.shape));
        };
        match layout.as_affine_map() {
            Some(map) if map.is_identity() => Some(row_major(&self.shape)),
            Some(map) => strides_of_map(map),
            None => layout.as_strided().cloned(),
        }
    }

    /// How many values the layout needs at run time: a map's symbols, or the `?`s of a strided
    /// layout.
    pub fn layout_symbols(&self) -> usize {
        let Some(layout) = self.layout else { return 0 };
        match layout.as_strided() {
            Some(StridedLayout { strides, offset }) => strides
                .iter()
                .chain([offset])
                .filter(|&&n| n == DYNAMIC)
                .count(),
            None => layout
                .as_affine_map()
                .map_or(0, |map| map.num_symbols() as usize),
        }
    }
}

/// As in MLIR, the strides outside a dimension of size 0 are dynamic, like those outside a `?`.
fn row_major(shape: &[i64]) -> StridedLayout {
    let mut strides = vec![DYNAMIC; shape.len()];
    let mut next = Some(1i64);
    for (stride, &size) in strides.iter_mut().zip(shape).rev() {
        *stride = next.unwrap_or(DYNAMIC);
        next = next
            .filter(|_| size > 0)
            .and_then(|next| next.checked_mul(size));
    }
    StridedLayout { strides, offset: 0 }
}

fn strides_of_map(map: &AffineMap) -> Option<StridedLayout> {
    let [result] = map.results() else { return None };
    let simplify = |expr: &AffineExpr| expr.simplify(map.num_dims(), map.num_symbols());
    let mut strides = vec![AffineExpr::constant(0); map.num_dims() as usize];
    let mut offset = AffineExpr::constant(0);
    let simplified = simplify(result);
    // Each part of the sum, with the product of the factors around it.
    let mut pending = vec![(&simplified, AffineExpr::constant(1))];
    while let Some((expr, factor)) = pending.pop() {
        match expr.kind() {
            AffineExprKind::Dim(position) => {
                let stride = strides.get_mut(position as usize)?;
                *stride = &*stride + factor;
            }
            AffineExprKind::Symbol(_) | AffineExprKind::Constant(_) => {
                offset = offset + expr * factor
            }
            AffineExprKind::Binary(AffineOp::Add, lhs, rhs) => {
                pending.extend([(rhs, factor.clone()), (lhs, factor)])
            }
            AffineExprKind::Binary(AffineOp::Mul, lhs, rhs) => {
                let is_left_scaled = lhs.as_dim().is_some() || !lhs.is_symbolic_or_constant();
                pending.push(if is_left_scaled {
                    (lhs, factor * rhs)
                } else {
                    (rhs, factor * lhs)
                });
            }
            AffineExprKind::Binary(..) => return None,
        }
    }
    let value = |expr: &AffineExpr| simplify(expr).as_constant().unwrap_or(DYNAMIC);
    Some(StridedLayout {
        strides: strides.iter().map(value).collect(),
        offset: value(&offset),
    })
}

impl Type {
    /// The bytes that an element of this type takes in a memref, if it is a number, or a vector of
    /// a power of two of them.
    pub fn element_bytes(self) -> Option<i64> {
        let (lanes, scalar) = match self.as_vector() {
            Some(vector) => (
                self.element_count()
                    .filter(|count| count.count_ones() == 1)?,
                vector.element,
            ),
            None => (1, self),
        };
        lanes.checked_mul(scalar.width()?.div_ceil(8).next_power_of_two().into())
    }

    /// Whether it is a memref whose elements' addresses follow from strides.
    pub fn has_addresses(self) -> bool {
        self.as_memref().is_some_and(|ty| {
            ty.strides_and_offset().is_some() && ty.element.element_bytes().is_some()
        })
    }

    /// Whether it is a memref with a stride that is only known at run time.
    pub fn has_dynamic_strides(self) -> bool {
        self.as_memref()
            .and_then(MemRefType::strides_and_offset)
            .is_some_and(|layout| layout.strides.contains(&DYNAMIC))
    }
}
