//! The numbers that a `sparse` or `dense_resource` constant stands for.

use super::dense::scalar_bytes;
use crate::{Attribute, AttributeKind, DenseElements, Resource, SparseElements, Type};

impl Attribute {
    /// Whether this is a `sparse` or a `dense_resource`, whose [`elements`](Self::elements) have to
    /// be spelt out.
    pub fn has_indirect_elements(self) -> bool {
        matches!(
            &*self.kind(),
            AttributeKind::Sparse(_) | AttributeKind::DenseResource(..)
        )
    }

    /// The numbers of a `dense`, `sparse` or `dense_resource` constant, or why there are none. A
    /// short `sparse` can stand for very many, so look at its type first.
    pub fn elements(self) -> Result<DenseElements, String> {
        match &*self.kind() {
            AttributeKind::Dense(dense) => Ok(dense.clone()),
            AttributeKind::Sparse(sparse) => scatter(sparse),
            AttributeKind::DenseResource(resource, ty) => read_blob(resource, *ty),
            _ => Err(NOT_NUMBERS.into()),
        }
    }

    /// The `dense` constant of the same value, if this has indirect elements and few enough to
    /// fold. Otherwise itself.
    pub fn dense_if_small(self) -> Self {
        if !self.has_indirect_elements() || !self.ty().is_some_and(Type::is_foldable_by_lane) {
            return self;
        }
        self.elements().map_or(self, Self::from)
    }
}

const NOT_NUMBERS: &str = "the constant is not a list of numbers";

/// The bytes that all the elements of `ty` take.
pub(super) fn packed_size(ty: Type) -> Result<usize, String> {
    let size = ty
        .element_count()
        .and_then(|count| (count as usize).checked_mul(scalar_bytes(ty)));
    size.ok_or_else(|| format!("the elements of '{ty}' cannot be counted"))
}

fn scatter(sparse: &SparseElements) -> Result<DenseElements, String> {
    let ty = sparse.ty();
    let values = sparse.values().as_dense().ok_or(NOT_NUMBERS)?;
    let size = packed_size(ty)?;
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(size)
        .map_err(|_| format!("there is no memory for the elements of '{ty}'"))?;
    bytes.resize(size, 0);

    let shape = ty.shape().unwrap_or_default();
    let coordinate = |index| {
        sparse
            .indices()
            .int(index)
            .and_then(|it| it.to_i64())
            .unwrap_or(0) as usize
    };
    // Backwards, as the first of two values for one place counts.
    for entry in (0..values.len()).rev() {
        let mut position = 0;
        for (axis, &extent) in shape.iter().enumerate() {
            position = position * extent as usize + coordinate(entry * shape.len() + axis);
        }
        let value = values.element_bytes(entry).ok_or(NOT_NUMBERS)?;
        bytes[position * value.len()..][..value.len()].copy_from_slice(value);
    }
    Ok(DenseElements::from_bytes(ty, bytes))
}

/// A blob has each number in whole little-endian bytes, even a boolean.
fn read_blob(resource: &Resource, ty: Type) -> Result<DenseElements, String> {
    let name = resource.name();
    let (_, blob) = resource
        .blob()
        .ok_or_else(|| format!("the file has no data for the resource '{name}'"))?;
    let size = packed_size(ty)?;
    if blob.len() != size {
        return Err(format!(
            "the resource '{name}' has {} bytes, but '{ty}' takes {size}",
            blob.len()
        ));
    }
    DenseElements::from_le_bytes(ty, blob.clone()).ok_or_else(|| NOT_NUMBERS.into())
}
