//! The encodings of builtin types and attributes. Those that have none are stored as text.

use laminir::{
    AffineMap, Attribute, AttributeKind, Blob, DenseArray, DenseElements, Int, LocationKind,
    Signedness, Type, TypeKind,
};

use super::entities::EntityWriter;
use crate::format::{FLOATS, attribute, ty};

impl EntityWriter<'_, '_> {
    pub(super) fn builtin_type(&mut self, ty: Type) -> Option<()> {
        match ty.kind() {
            TypeKind::Integer(width, signedness) => {
                let signedness = match signedness {
                    Signedness::Signless => 0,
                    Signedness::Signed => 1,
                    Signedness::Unsigned => 2,
                };
                self.number(ty::INTEGER);
                self.number(u64::from(*width) << 2 | signedness);
            }
            TypeKind::Index => self.number(ty::INDEX),
            TypeKind::None => self.number(ty::NONE),
            TypeKind::Float(format) => {
                let position = FLOATS.iter().position(|known| known == format)?;
                self.number(ty::FIRST_FLOAT + position as u64);
            }
            TypeKind::Function(function) => {
                self.number(ty::FUNCTION);
                self.list(&function.inputs, Self::ty);
                self.list(&function.results, Self::ty);
            }
            TypeKind::Complex(part) => {
                self.number(ty::COMPLEX);
                self.ty(*part);
            }
            TypeKind::Tuple(types) => {
                self.number(ty::TUPLE);
                self.list(types, Self::ty);
            }
            TypeKind::MemRef(memref) => {
                self.code_with(memref.space, ty::MEMREF, ty::MEMREF_IN_SPACE);
                self.shaped(&memref.shape, memref.element);
                let identity = || AffineMap::identity(memref.shape.len() as u32).into();
                self.attribute(memref.layout.unwrap_or_else(identity));
            }
            TypeKind::Tensor(tensor) => {
                self.code_with(tensor.encoding, ty::TENSOR, ty::ENCODED_TENSOR);
                self.shaped(&tensor.shape, tensor.element);
            }
            TypeKind::UnrankedMemRef(element, space) => {
                self.code_with(*space, ty::UNRANKED_MEMREF, ty::UNRANKED_MEMREF_IN_SPACE);
                self.ty(*element);
            }
            TypeKind::UnrankedTensor(element) => {
                self.number(ty::UNRANKED_TENSOR);
                self.ty(*element);
            }
            TypeKind::Vector(vector) => {
                if vector.is_scalable() {
                    self.number(ty::SCALABLE_VECTOR);
                    self.list(&vector.scalable, Self::flag);
                } else {
                    self.number(ty::VECTOR);
                }
                self.shaped(&vector.shape, vector.element);
            }
            _ => return None,
        }
        Some(())
    }

    /// Writes the code `without`, or else the code `with` and then `extra`.
    fn code_with(&mut self, extra: Option<Attribute>, without: u64, with: u64) {
        self.number(if extra.is_some() { with } else { without });
        extra.into_iter().for_each(|it| self.attribute(it));
    }

    fn shaped(&mut self, shape: &[i64], element: Type) {
        self.list(shape, Self::signed_number);
        self.ty(element);
    }

    pub(super) fn builtin_attribute(&mut self, attribute: Attribute) -> Option<()> {
        match &*attribute.kind() {
            AttributeKind::Unit => self.number(attribute::UNIT),
            AttributeKind::Type(ty) => self.typed(attribute::TYPE, *ty),
            AttributeKind::Integer(value, ty) => {
                self.typed(attribute::INTEGER, *ty);
                self.bits(value);
            }
            AttributeKind::Float(value) => {
                self.typed(attribute::FLOAT, Type::float(value.format()));
                let bytes = value.to_bits().to_le_bytes();
                self.bits(&Int::from_le_bytes(value.format().width(), &bytes));
            }
            AttributeKind::String(bytes, None) => {
                self.number(attribute::STRING);
                self.string(bytes);
            }
            AttributeKind::String(bytes, Some(ty)) => {
                self.number(attribute::TYPED_STRING);
                self.string(bytes);
                self.ty(*ty);
            }
            AttributeKind::Array(elements) => {
                self.number(attribute::ARRAY);
                self.list(elements, Self::attribute);
            }
            AttributeKind::Dictionary(entries) => {
                self.number(attribute::DICTIONARY);
                self.list(entries, |writer, (name, value)| {
                    writer.name(name);
                    writer.attribute(value);
                });
            }
            AttributeKind::SymbolRef(names) if names.len() == 1 => {
                self.number(attribute::SYMBOL);
                self.name(names[0]);
            }
            AttributeKind::SymbolRef(names) => {
                self.number(attribute::NESTED_SYMBOL);
                self.name(names[0]);
                self.list(&names[1..], |writer, name| {
                    writer.attribute(Attribute::symbol(name));
                });
            }
            AttributeKind::Distinct(distinct) => {
                self.number(attribute::DISTINCT);
                self.attribute(distinct.referenced());
            }
            AttributeKind::Location(location) => self.location(location)?,
            other => self.elements(other)?,
        }
        Some(())
    }

    fn typed(&mut self, code: u64, ty: Type) {
        self.number(code);
        self.ty(ty);
    }

    fn bits(&mut self, value: &Int) {
        match value.width() {
            0..=8 => self.out.bytes.push(value.low_u64() as u8),
            9..=64 => self.signed_number(value.low_u64() as i64),
            _ => {
                let mut bytes = Vec::new();
                value.write_le_bytes(&mut bytes);
                bytes.resize(value.active_bits().div_ceil(64).max(1) as usize * 8, 0);
                self.list(bytes.as_chunks().0, |writer, word| {
                    writer.signed_number(i64::from_le_bytes(word));
                });
            }
        }
    }

    fn location(&mut self, location: &LocationKind) -> Option<()> {
        match *location {
            LocationKind::Unknown => self.number(attribute::UNKNOWN_LOCATION),
            LocationKind::File { file, start, end } if start == end => {
                self.number(attribute::FILE_POSITION);
                self.name(file);
                self.number(start.0.into());
                self.number(start.1.into());
            }
            LocationKind::File { file, start, end } => {
                self.number(attribute::FILE_RANGE);
                self.name(file);
                let numbers: &[u32] = if start.0 == end.0 {
                    &[start.0, start.1, end.1]
                } else {
                    &[start.0, start.1, end.0, end.1]
                };
                self.list(numbers, |writer, number| writer.number(number.into()));
            }
            LocationKind::Name(name, child) => {
                self.number(attribute::NAMED_LOCATION);
                self.name(name);
                self.attribute(child.unwrap_or_else(|| LocationKind::Unknown.into()));
            }
            LocationKind::CallSite(callee, caller) => {
                self.number(attribute::CALL_SITE);
                self.attribute(callee);
                self.attribute(caller);
            }
            LocationKind::Fused(ref parts, metadata) => {
                self.number(metadata.map_or(attribute::FUSED, |_| attribute::FUSED_WITH_METADATA));
                self.list(parts, Self::attribute);
                metadata.into_iter().for_each(|it| self.attribute(it));
            }
            _ => return None,
        }
        Some(())
    }

    fn elements(&mut self, kind: &AttributeKind) -> Option<()> {
        match kind {
            AttributeKind::Dense(dense) => self.dense(dense),
            AttributeKind::DenseArray(array) => self.dense_array(array)?,
            AttributeKind::DenseStrings(dense) => {
                self.typed(attribute::DENSE_STRINGS, dense.ty());
                self.number(u64::from(dense.stored().len() == 1));
                dense.stored().iter().for_each(|it| self.string(it));
            }
            AttributeKind::Sparse(sparse) => {
                self.typed(attribute::SPARSE, sparse.ty());
                self.attribute(sparse.indices().clone().into());
                self.attribute(sparse.values());
            }
            AttributeKind::DenseResource(resource, ty) => {
                self.typed(attribute::DENSE_RESOURCE, *ty);
                self.tables.fragments.use_resource(resource);
                let numbers = &mut self.tables.resource_numbers;
                let next = numbers.len();
                let number = *numbers.entry(resource.clone()).or_insert(next);
                self.number(number as u64);
            }
            _ => return None,
        }
        Some(())
    }

    fn dense(&mut self, dense: &DenseElements) {
        self.typed(attribute::DENSE, dense.ty());
        let number = match *dense.ty().element().kind() {
            TypeKind::Complex(part) => part,
            _ => dense.ty().element(),
        };
        match number.width() {
            Some(0) => self.number(0),
            _ => self.blob(&dense.packed()),
        }
    }

    fn dense_array(&mut self, array: &DenseArray) -> Option<()> {
        let (ty, bytes): (Type, Vec<u8>) = match array {
            DenseArray::Bool(all) => (Type::I1, all.iter().map(|&it| it.into()).collect()),
            DenseArray::I32(all) => (
                Type::I32,
                all.iter().flat_map(|it| it.to_le_bytes()).collect(),
            ),
            DenseArray::I64(all) => (
                Type::I64,
                all.iter().flat_map(|it| it.to_le_bytes()).collect(),
            ),
            DenseArray::Other(ty, bytes) => (*ty, bytes.clone()),
            _ => return None,
        };
        let size = ty.width()?.div_ceil(8).max(1);
        self.typed(attribute::DENSE_ARRAY, ty);
        self.number(bytes.len() as u64 / u64::from(size));
        self.blob(&Blob::from(bytes));
        Some(())
    }
}
