//! How large a value may be to be made up and compared.

use laminir_core::Type;

/// The most elements of a vector or memref that is made up or compared.
pub(crate) const MAX_ELEMENTS: i64 = 1 << 14;

/// The scalars in one element of a memref of type `ty`.
pub(crate) fn lanes(ty: Type) -> i64 {
    ty.element()
        .as_vector()
        .and_then(|_| ty.element().element_count())
        .unwrap_or(1)
        .max(1)
}

/// Whether a memref of this static shape can be made up and compared.
pub(crate) fn is_small_enough(ty: Type) -> bool {
    let is_numeric = ty.element().element().width().is_some();
    is_numeric
        && ty
            .element_count()
            .is_some_and(|count| count.saturating_mul(lanes(ty)) <= MAX_ELEMENTS)
}
