//! The encodings of builtin types and attributes. Nothing is accepted that text could not say.

use laminir::{
    Attribute, AttributeKind, DenseArray, DenseElements, DenseStrings, Float, FunctionType, Ident,
    Int, LocationKind, MemRefType, Signedness, SparseElements, TensorType, Type, TypeKind,
    VectorType,
};

use super::cursor::Result;
use super::entities::EntityReader;
use crate::format::{FLOATS, attribute, ty};

impl EntityReader<'_> {
    pub(super) fn builtin_type(&mut self) -> Result<Type> {
        let start = self.cursor;
        let code = self.number()?;
        let extra = match code {
            ty::MEMREF_IN_SPACE | ty::ENCODED_TENSOR | ty::UNRANKED_MEMREF_IN_SPACE => {
                Some(self.attribute()?)
            }
            _ => None,
        };
        let kind = match code {
            ty::INTEGER => self.integer_type()?,
            ty::INDEX => TypeKind::Index,
            ty::NONE => TypeKind::None,
            ty::FIRST_FLOAT..=ty::LAST_FLOAT => {
                TypeKind::Float(FLOATS[(code - ty::FIRST_FLOAT) as usize])
            }
            ty::FUNCTION => TypeKind::Function(FunctionType {
                inputs: self.list(Self::ty)?,
                results: self.list(Self::ty)?,
            }),
            ty::COMPLEX => TypeKind::Complex(self.ty()?),
            ty::TUPLE => TypeKind::Tuple(self.list(Self::ty)?),
            ty::MEMREF | ty::MEMREF_IN_SPACE => TypeKind::MemRef(MemRefType {
                shape: self.shape()?,
                element: self.ty()?,
                layout: Some(self.attribute()?),
                space: extra,
            }),
            ty::TENSOR | ty::ENCODED_TENSOR => TypeKind::Tensor(TensorType {
                shape: self.shape()?,
                element: self.ty()?,
                encoding: extra,
            }),
            ty::UNRANKED_MEMREF | ty::UNRANKED_MEMREF_IN_SPACE => {
                TypeKind::UnrankedMemRef(self.ty()?, extra)
            }
            ty::UNRANKED_TENSOR => TypeKind::UnrankedTensor(self.ty()?),
            ty::VECTOR => TypeKind::Vector(VectorType::new(self.shape()?, self.ty()?)),
            ty::SCALABLE_VECTOR => TypeKind::Vector(VectorType {
                scalable: self.list(Self::flag)?,
                shape: self.shape()?,
                element: self.ty()?,
            }),
            _ => return Err(start.error(format_args!("no builtin type has the code {code}"))),
        };
        Type::checked(kind).map_err(|problem| start.error(problem))
    }

    fn shape(&mut self) -> Result<Vec<i64>> {
        self.list(Self::signed_number)
    }

    fn integer_type(&mut self) -> Result<TypeKind> {
        let number = self.number()?;
        let signedness = match number & 3 {
            0 => Signedness::Signless,
            1 => Signedness::Signed,
            2 => Signedness::Unsigned,
            _ => return Err(self.error("an integer type is signless, signed or unsigned")),
        };
        let width = u32::try_from(number >> 2).unwrap_or(u32::MAX);
        Ok(TypeKind::Integer(width, signedness))
    }

    /// `index` is its place in the file's table.
    pub(super) fn builtin_attribute(&mut self, index: u64) -> Result<Attribute> {
        let start = self.cursor;
        let code = self.number()?;
        let kind = match code {
            attribute::UNIT => AttributeKind::Unit,
            attribute::TYPE => AttributeKind::Type(self.ty()?),
            attribute::INTEGER => self.integer()?,
            attribute::FLOAT => self.float()?,
            attribute::STRING => AttributeKind::String(self.string()?.into(), None),
            attribute::TYPED_STRING => {
                let bytes = self.string()?.into();
                AttributeKind::String(bytes, Some(self.ty()?).filter(|&ty| ty != Type::NONE))
            }
            attribute::ARRAY => AttributeKind::Array(self.list(Self::attribute)?),
            attribute::DICTIONARY => self.dictionary()?,
            attribute::SYMBOL => AttributeKind::SymbolRef(vec![self.counted_name()?]),
            attribute::NESTED_SYMBOL => self.nested_symbol()?,
            attribute::DISTINCT => {
                return Ok(self.file.fragments.distinct(index, self.attribute()?));
            }

            attribute::DENSE => AttributeKind::Dense(self.dense()?),
            attribute::DENSE_STRINGS => AttributeKind::DenseStrings(self.dense_strings()?),
            attribute::DENSE_ARRAY => AttributeKind::DenseArray(self.dense_array()?),
            attribute::DENSE_RESOURCE => self.dense_resource()?,
            attribute::SPARSE => AttributeKind::Sparse(self.sparse()?),

            attribute::FUSED | attribute::FUSED_WITH_METADATA => {
                return self.fused(code == attribute::FUSED_WITH_METADATA);
            }
            attribute::UNKNOWN_LOCATION => AttributeKind::Location(LocationKind::Unknown),
            attribute::FILE_POSITION | attribute::FILE_RANGE => {
                AttributeKind::Location(self.file_location(code == attribute::FILE_RANGE)?)
            }
            attribute::CALL_SITE => AttributeKind::Location(LocationKind::CallSite(
                self.inner_location()?,
                self.inner_location()?,
            )),
            attribute::NAMED_LOCATION => {
                let name = self.name()?;
                let child = Some(self.inner_location()?);
                let child = child.filter(|it| it.as_location() != Some(LocationKind::Unknown));
                AttributeKind::Location(LocationKind::Name(name, child))
            }
            _ => {
                return Err(start.error(format_args!("no builtin attribute has the code {code}")));
            }
        };
        Ok(Attribute::new(kind))
    }

    fn bits(&mut self, width: u32) -> Result<Int> {
        if width <= 8 {
            return Ok(Int::from_u64(width, self.cursor.byte()?.into()));
        }
        if width <= 64 {
            return Ok(Int::new(width, self.signed_number()?));
        }
        self.file.gain(&self.cursor, width as usize / 128)?;
        let words = self.list(|reader| reader.signed_number().map(i64::to_le_bytes))?;
        Ok(Int::from_le_bytes(width, words.as_flattened()))
    }

    fn integer(&mut self) -> Result<AttributeKind> {
        let ty = self.ty()?;
        match ty.width().filter(|_| !ty.is_float()) {
            Some(width) => Ok(AttributeKind::Integer(self.bits(width)?, ty)),
            None => Err(self.error(format_args!("an integer cannot have the type '{ty}'"))),
        }
    }

    fn float(&mut self) -> Result<AttributeKind> {
        let ty = self.ty()?;
        let Some(format) = ty.as_float() else {
            return Err(self.error(format_args!("a float cannot have the type '{ty}'")));
        };
        let mut bytes = Vec::new();
        self.bits(format.width())?.write_le_bytes(&mut bytes);
        let bits = (bytes.iter()).rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        Ok(AttributeKind::Float(Float::from_bits(format, bits)))
    }

    /// A name whose text will be looked at, in time that grows with its length.
    fn counted_name(&mut self) -> Result<Ident> {
        let name = self.name()?;
        self.file.gain(&self.cursor, name.as_str().len() / 16)?;
        Ok(name)
    }

    fn dictionary(&mut self) -> Result<AttributeKind> {
        let start = self.cursor;
        let mut entries = self.list(|reader| Ok((reader.counted_name()?, reader.attribute()?)))?;
        entries.sort_by_key(|(name, _)| name.as_str());
        let has_empty_name = entries.first().is_some_and(|it| it.0.as_str().is_empty());
        if has_empty_name || entries.array_windows().any(|[a, b]| a.0 == b.0) {
            return Err(start.error("the names in a dictionary must differ, and not be empty"));
        }
        Ok(AttributeKind::Dictionary(entries))
    }

    fn nested_symbol(&mut self) -> Result<AttributeKind> {
        let root = self.counted_name()?;
        let mut names = self.list(|reader| match reader.attribute()?.as_symbol_ref() {
            Some(&[name]) => Ok(name),
            _ => Err(reader.error("a symbol of one name is needed here")),
        })?;
        names.insert(0, root);
        Ok(AttributeKind::SymbolRef(names))
    }

    fn inner_location(&mut self) -> Result<Attribute> {
        let location = Some(self.attribute()?).filter(|it| it.is_location());
        location.ok_or_else(|| self.error("a location is needed here"))
    }

    fn fused(&mut self, has_metadata: bool) -> Result<Attribute> {
        let listed = self.list(Self::inner_location)?;
        let metadata = has_metadata.then(|| self.attribute()).transpose()?;
        let copied = |location: &Attribute| match location.as_location() {
            Some(LocationKind::Fused(inner, other)) if other == metadata => inner.len(),
            _ => 0,
        };
        let copied = listed.iter().map(copied).sum();
        self.file.gain(&self.cursor, copied)?;
        Ok(Attribute::fused_location(listed, metadata))
    }

    pub(super) fn file_location(&mut self, is_range: bool) -> Result<LocationKind> {
        let file = self.name()?;
        let count = if is_range { self.number()? } else { 2 };
        let mut next = || {
            let number = u32::try_from(self.number()?);
            number.map_err(|_| self.error("a line or column has at most 32 bits"))
        };
        let line = if count >= 1 { next()? } else { 0 };
        let start = (line, if count >= 2 { next()? } else { 0 });
        let end = match count {
            0..=2 => start,
            3 => (line, next()?),
            4 => (next()?, next()?),
            _ => return Err(self.error("a range in a file has at most four numbers")),
        };
        Ok(LocationKind::File { file, start, end })
    }

    fn static_type(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        self.file.gain(&self.cursor, ty.rank().unwrap_or(0))?;
        if ty.shape().is_none_or(|it| it.iter().any(|&size| size < 0)) {
            return Err(self.error(format_args!("elements need a static shape, not '{ty}'")));
        }
        Ok(ty)
    }

    fn dense(&mut self) -> Result<DenseElements> {
        let ty = self.static_type()?;
        let start = self.cursor;
        let mut bytes = self.blob()?;
        let length = bytes.len();
        // An integer of no bits takes no byte here.
        let parts = match *ty.element().kind() {
            TypeKind::Complex(part) => [part; 2].to_vec(),
            _ => vec![ty.element()],
        };
        if length == 0 && parts[0].width() == Some(0) && ty.element_count() != Some(0) {
            bytes = vec![0; parts.len()].into();
        }
        DenseElements::from_packed(ty, bytes).ok_or_else(|| {
            start.error(format_args!(
                "{length} bytes are neither one element nor all the elements of '{ty}'"
            ))
        })
    }

    fn dense_strings(&mut self) -> Result<DenseStrings> {
        let ty = self.static_type()?;
        if ty.element().width().is_some() || matches!(ty.element().kind(), TypeKind::Complex(_)) {
            return Err(self.error(format_args!("the elements of '{ty}' are no strings")));
        }
        let count = match self.number()? {
            0 => ty.element_count().map_or(u64::MAX, |count| count as u64),
            _ => 1,
        };
        let strings = (0..self.cursor.possible(count)?).map(|_| self.string().map(Vec::from));
        Ok(DenseStrings::new(ty, strings.collect::<Result<_>>()?))
    }

    fn dense_array(&mut self) -> Result<DenseArray> {
        let ty = self.ty()?;
        let size = match ty.width() {
            Some(width) if ty != Type::INDEX && (width == 1 || width.is_multiple_of(8)) => {
                width.div_ceil(8).max(1)
            }
            _ => return Err(self.error(format_args!("an array cannot hold '{ty}'"))),
        };
        let count = self.number()?;
        let bytes = self.cursor.sized_part()?.rest();
        if count.checked_mul(size.into()) != Some(bytes.len() as u64) {
            let length = bytes.len();
            return Err(self.error(format_args!("{length} bytes are not {count} of '{ty}'")));
        }
        let truths = || bytes.iter().map(|&byte| byte != 0);
        Ok(match ty {
            Type::I1 => DenseArray::Bool(truths().collect()),
            Type::I32 => DenseArray::I32(words(bytes).map(i32::from_le_bytes).collect()),
            Type::I64 => DenseArray::I64(words(bytes).map(i64::from_le_bytes).collect()),
            _ if ty.width() == Some(1) => DenseArray::Other(ty, truths().map(u8::from).collect()),
            _ => DenseArray::Other(ty, bytes.into()),
        })
    }

    fn dense_resource(&mut self) -> Result<AttributeKind> {
        let ty = self.ty()?;
        let resources = &self.file.resources;
        let resource = &resources[self.cursor.index(resources.len(), "resource")?];
        if !ty.is_shaped() || resource.dialect().as_str() != "builtin" {
            return Err(self.error("this needs a shaped type, and a resource of 'builtin'"));
        }
        Ok(AttributeKind::DenseResource(resource.clone(), ty))
    }

    fn sparse(&mut self) -> Result<SparseElements> {
        let start = self.cursor;
        let ty = self.static_type()?;
        let indices = self.attribute()?;
        let values = self.attribute()?;
        self.file.gain(&start, indices.parts())?;
        let indices = indices.as_dense().filter(|it| fit(it, values, ty));
        let indices = indices.ok_or_else(|| {
            start.error(format_args!("these indices and values do not fit '{ty}'"))
        })?;
        Ok(SparseElements::new(ty, indices.clone(), values))
    }
}

fn words<const N: usize>(bytes: &[u8]) -> impl Iterator<Item = [u8; N]> + Clone {
    bytes.as_chunks().0.iter().copied()
}

/// Whether there is one value for each index, and each index lies within `ty`.
fn fit(indices: &DenseElements, values: Attribute, ty: Type) -> bool {
    let sizes = ty.shape().unwrap_or_default();
    let count = match indices.ty().shape() {
        Some(&[count]) if sizes.len() == 1 => count,
        Some(&[count, rank]) if rank as usize == sizes.len() => count,
        _ => return false,
    };
    let are_dense = matches!(
        &*values.kind(),
        AttributeKind::Dense(_) | AttributeKind::DenseStrings(_)
    );
    let value_type = Type::from(TensorType::new([count], ty.element()));
    if indices.ty().element() != Type::I64 || !are_dense || values.ty() != Some(value_type) {
        return false;
    }
    if sizes.is_empty() {
        // Text spells out each index, although it has no coordinate.
        return count <= 1 << 16;
    }

    // A lone coordinate stands for all, so it is checked against every dimension once.
    let coordinates = words(indices.bytes()).map(i64::from_le_bytes);
    let checked = (indices.bytes().len() / 8).max(sizes.len());
    let mut pairs = coordinates.cycle().take(checked).zip(sizes.iter().cycle());
    pairs.all(|(coordinate, &size)| (0..size).contains(&coordinate))
}
