//! What the attribute of a constant or a global means in its type.

use std::rc::Rc;

use laminir::prelude::*;

use crate::{
    PoisonValue, StructType, UndefValue, ZeroValue, flat_shape, is_pointer, is_scalable,
    lane_count, part_count, part_type,
};

/// The most elements that a `sparse` constant is spelt out to.
const MAX_SPARSE_ELEMENTS: i64 = 1 << 28;

/// A constant, one level at a time.
#[derive(Clone)]
#[non_exhaustive]
pub enum Content {
    /// A number in exactly the type that was asked for.
    Number(Number),
    /// All bits zero.
    Zero,
    /// Any bits.
    Undef,
    /// Poison.
    Poison,
    /// The address of a symbol.
    Address(Ident),
    /// A struct, an array or a vector.
    Parts(Parts),
}

/// The fields, elements or lanes of a constant.
#[derive(Clone)]
pub struct Parts {
    ty: Type,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Bytes(Rc<[u8]>),
    Items(Rc<[Attribute]>),
    Repeated(Attribute),
    /// With the position of the first.
    Elements(Rc<DenseElements>, u64),
}

impl Content {
    /// `value` as a `ty`, or why it is none. The words follow the name of an op.
    pub fn of(value: Attribute, ty: Type) -> Result<Self, String> {
        let mismatch = || format!("cannot make a {ty} of {value}");
        let count = Parts::count_of(ty);
        let source = match &*value.kind() {
            _ if value.get::<ZeroValue>().is_some() => return Ok(Self::Zero),
            _ if value.get::<UndefValue>().is_some() => return Ok(Self::Undef),
            _ if value.get::<PoisonValue>().is_some() => return Ok(Self::Poison),
            AttributeKind::SymbolRef(names) if is_pointer(ty) && names.len() == 1 => {
                return Ok(Self::Address(names[0]));
            }
            AttributeKind::Integer(..) | AttributeKind::Float(_) => match count {
                None => return converted(value, ty).map(Self::Number).ok_or_else(mismatch),
                Some(_) if is_zero_bits(value) => return Ok(Self::Zero),
                Some(_) => Source::Repeated(value),
            },
            AttributeKind::String(bytes, _)
                if ty == crate::array_of(bytes.len() as u64, Type::I8) =>
            {
                Source::Bytes(bytes[..].into())
            }
            AttributeKind::Array(items) if count == Some(items.len() as u64) => {
                Source::Items(items[..].into())
            }
            AttributeKind::Dense(_)
            | AttributeKind::Sparse(_)
            | AttributeKind::DenseResource(..) => {
                return Self::of_elements(value, ty);
            }
            _ => return Err(mismatch()),
        };
        Ok(Self::Parts(Parts { ty, source }))
    }

    fn of_elements(value: Attribute, ty: Type) -> Result<Self, String> {
        let given = value.ty().and_then(Type::element_count).unwrap_or(0);
        if value.has_indirect_elements() && given > MAX_SPARSE_ELEMENTS {
            return Err(format!("has more than {MAX_SPARSE_ELEMENTS} elements"));
        }
        let elements = value
            .elements()
            .map_err(|problem| format!("has no value: {problem}"))?;
        let first = elements.element(0).filter(|_| elements.is_splat());
        if let Some(number) = first.filter(|first| first.as_array().is_none()) {
            return Self::of(number, ty);
        }
        let wanted = flat_shape(ty).0;
        if wanted != given as u64 || is_scalable(ty) {
            return Err(format!("has {given} elements, but {ty} has {wanted}"));
        }
        Self::at(Rc::new(elements), 0, ty)
    }

    /// The `ty` that starts at element number `first`.
    fn at(elements: Rc<DenseElements>, first: u64, ty: Type) -> Result<Self, String> {
        if Parts::count_of(ty).is_some() && ty.get::<StructType>().is_none() {
            return Ok(Self::Parts(Parts {
                ty,
                source: Source::Elements(elements, first),
            }));
        }
        // Most elements have their type already, and need no attribute of their own.
        if elements.ty().element() == ty
            && let Some(number) = Number::of_element(&elements, first as usize)
        {
            return Ok(Self::Number(number));
        }
        Self::of(
            elements
                .element(first as usize)
                .ok_or("has too few elements")?,
            ty,
        )
    }
}

fn is_zero_bits(number: Attribute) -> bool {
    number.is_zero() || number.as_float().is_some_and(|it| it.to_bits() == 0)
}

/// An integer is resized, a float is rounded, and an integer type takes the bits of a float.
fn converted(number: Attribute, ty: Type) -> Option<Number> {
    let width = ty.width()?;
    Some(match (&*number.kind(), ty.as_float()) {
        (AttributeKind::Integer(value, given), None) => match given.kind() {
            TypeKind::Integer(1, _) | TypeKind::Integer(_, Signedness::Unsigned) => {
                value.zext(width).into()
            }
            _ => value.sext(width).into(),
        },
        (AttributeKind::Float(value), Some(format)) if value.format() == format => (*value).into(),
        (AttributeKind::Float(value), Some(format)) => {
            value.convert(format, Rounding::NearestEven).0.into()
        }
        (AttributeKind::Float(value), None) if value.format().width() == width => {
            Number::from(*value).reinterpret(ty)
        }
        _ => return None,
    })
}

impl Parts {
    /// The number of fields, elements or lanes of a `ty`, if it has any.
    pub fn count_of(ty: Type) -> Option<u64> {
        part_count(ty).or(lane_count(ty).map(|lanes| lanes as u64))
    }

    /// The type of field, element or lane number `index` of a `ty`.
    pub fn type_of(ty: Type, index: u64) -> Type {
        part_type(ty, index).unwrap_or(ty.element())
    }

    /// How many there are; for a scalable vector, at scale 1.
    pub fn count(&self) -> u64 {
        Self::count_of(self.ty).unwrap_or(0)
    }

    /// All of them, if they are a string.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Source::Bytes(bytes) = &self.source {
            Some(bytes)
        } else {
            None
        }
    }

    /// The type and the content of number `index`.
    pub fn get(&self, index: u64) -> Result<(Type, Content), String> {
        let ty = Self::type_of(self.ty, index);
        let content = match &self.source {
            Source::Bytes(bytes) => {
                Content::Number(Int::from_u64(8, bytes[index as usize].into()).into())
            }
            Source::Items(items) => Content::of(items[index as usize], ty)?,
            Source::Repeated(number) => Content::of(*number, ty)?,
            Source::Elements(all, first) => {
                Content::at(all.clone(), first + index * flat_shape(ty).0, ty)?
            }
        };
        Ok((ty, content))
    }
}
