//! Arithmetic on sizes, strides and offsets, which builds nothing for those that are static.

use laminir::prelude::*;
use laminir_arith::{AddI, MulI};

/// `known` unless it is [`DYNAMIC`], and otherwise what `read` builds.
pub(crate) fn static_or(known: i64, read: impl FnOnce() -> Value) -> Mixed {
    if known == DYNAMIC {
        Mixed::Dynamic(read())
    } else {
        Mixed::Static(known)
    }
}

/// `index` as a value of the integer type `ty`.
pub(crate) fn value_of(index: Mixed, ty: Type, rw: &mut Rewriter) -> Value {
    match index {
        Mixed::Static(number) => rw.integer(ty, number),
        Mixed::Dynamic(value) => value,
    }
}

pub(crate) fn sum(lhs: Mixed, rhs: Mixed, rw: &mut Rewriter) -> Mixed {
    match (lhs, rhs) {
        (Mixed::Static(lhs), Mixed::Static(rhs)) => Mixed::Static(lhs.wrapping_add(rhs)),
        (Mixed::Static(0), other) | (other, Mixed::Static(0)) => other,
        (Mixed::Dynamic(value), other) | (other, Mixed::Dynamic(value)) => {
            let other = value_of(other, rw.type_of(value), rw);
            Mixed::Dynamic(rw.value(AddI::new(value, other)))
        }
    }
}

pub(crate) fn product(lhs: Mixed, rhs: Mixed, rw: &mut Rewriter) -> Mixed {
    match (lhs, rhs) {
        (Mixed::Static(lhs), Mixed::Static(rhs)) => Mixed::Static(lhs.wrapping_mul(rhs)),
        (Mixed::Static(0), _) | (_, Mixed::Static(0)) => Mixed::Static(0),
        (Mixed::Static(1), other) | (other, Mixed::Static(1)) => other,
        (Mixed::Dynamic(value), other) | (other, Mixed::Dynamic(value)) => {
            let other = value_of(other, rw.type_of(value), rw);
            Mixed::Dynamic(rw.value(MulI::new(value, other)))
        }
    }
}

/// The strides of dimensions of these sizes that follow each other with no gap, the last one having
/// the stride `innermost`.
pub(crate) fn dense_strides(sizes: &[Mixed], innermost: Mixed, rw: &mut Rewriter) -> Vec<Mixed> {
    let mut strides = vec![innermost; sizes.len()];
    for dimension in (1..sizes.len()).rev() {
        strides[dimension - 1] = product(strides[dimension], sizes[dimension], rw);
    }
    strides
}
