//! Which builtin types exist: what each container may hold.

use super::{DYNAMIC, Type, TypeKind};
use crate::{Attribute, AttributeKind, Int, VectorElement};

/// A kind of type with elements: its name in a message, and whether it can hold a type.
#[derive(Clone, Copy)]
pub(crate) struct Container(&'static str, fn(Type) -> bool);

impl Container {
    pub const COMPLEX: Self = Self("a complex number", |ty| ty.is_integer() || ty.is_float());
    pub const VECTOR: Self = Self("a vector", |ty| {
        is_number(ty) || ty.base().declares::<dyn VectorElement>()
    });
    pub const TENSOR: Self = Self("a tensor", |ty| {
        use TypeKind::*;
        is_number(ty) || matches!(ty.kind(), Complex(_) | Vector(_) | Opaque(..) | Dialect(_))
    });
    pub const MEMREF: Self = Self("a memref", |ty| {
        use TypeKind::*;
        is_number(ty) || ty.is_memref() || matches!(ty.kind(), Complex(_) | Vector(_) | Dialect(_))
    });

    pub fn check(self, element: Type) -> Result<(), String> {
        if self.1(element) {
            Ok(())
        } else {
            Err(format!("{} cannot hold '{element}'", self.0))
        }
    }
}

fn is_number(ty: Type) -> bool {
    ty.width().is_some()
}

/// The rank that a memref must have to use `attribute` as its layout, if it is a layout.
pub(crate) fn layout_rank(attribute: Attribute) -> Option<usize> {
    match &*attribute.kind() {
        AttributeKind::AffineMap(map) => Some(map.num_dims() as usize),
        AttributeKind::Strided(layout) => Some(layout.strides.len()),
        _ => None,
    }
}

/// Checks the layout of a memref of this rank, or of an unranked one.
pub(crate) fn check_layout(layout: Attribute, rank: Option<usize>) -> Result<(), String> {
    match (layout_rank(layout), rank) {
        (None, _) => Err("a layout is an affine map or strides".to_owned()),
        (_, None) => Err("an unranked memref cannot have a layout".to_owned()),
        (Some(wanted), Some(rank)) if wanted != rank => Err(format!(
            "this layout is for rank {wanted}, but the memref has rank {rank}"
        )),
        _ => Ok(()),
    }
}

pub(crate) fn check_memory_space(space: Attribute) -> Result<(), String> {
    use AttributeKind::{Dialect, Dictionary, Enum, Integer};
    match &*space.kind() {
        Integer(..) | AttributeKind::String(..) | Dictionary(_) | Enum(_) | Dialect(_) => Ok(()),
        _ => Err(
            "a memory space is an integer, a string, a dictionary or a registered dialect's attribute"
                .to_owned(),
        ),
    }
}

fn check_sizes(shape: &[i64]) -> Result<(), String> {
    if shape.iter().any(|&size| size < 0 && size != DYNAMIC) {
        return Err("a dimension cannot have a negative size".to_owned());
    }
    Ok(())
}

impl Type {
    /// As [`new`](Self::new), if text could have written the type; otherwise, why it could not.
    pub fn checked(kind: TypeKind) -> Result<Self, String> {
        match &kind {
            TypeKind::Integer(width, _) if *width > Int::MAX_WIDTH => {
                let most = Int::MAX_WIDTH;
                return Err(format!("an integer type has at most {most} bits"));
            }
            TypeKind::Complex(part) => Container::COMPLEX.check(*part)?,
            TypeKind::Vector(vector) => {
                if vector.shape.iter().any(|&size| size <= 0) {
                    return Err("each dimension of a vector has a fixed size of at least 1".into());
                }
                if vector.scalable.len() != vector.shape.len() {
                    return Err("each dimension of a vector is either scalable or not".into());
                }
                Container::VECTOR.check(vector.element)?;
            }
            TypeKind::Tensor(tensor) => {
                check_sizes(&tensor.shape)?;
                Container::TENSOR.check(tensor.element)?;
            }
            TypeKind::UnrankedTensor(element) => Container::TENSOR.check(*element)?,
            TypeKind::MemRef(memref) => {
                check_sizes(&memref.shape)?;
                Container::MEMREF.check(memref.element)?;
                if let Some(layout) = memref.layout {
                    check_layout(layout, Some(memref.shape.len()))?;
                }
                memref.space.map_or(Ok(()), check_memory_space)?;
            }
            TypeKind::UnrankedMemRef(element, space) => {
                Container::MEMREF.check(*element)?;
                space.map_or(Ok(()), check_memory_space)?;
            }
            _ => {}
        }
        Ok(Self::new(kind))
    }
}
