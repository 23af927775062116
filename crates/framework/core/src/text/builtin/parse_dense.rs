//! Reading `dense`, `sparse`, `dense_resource` and `array`.
//!
//! The type follows the elements. So the elements are skipped, the type is read, and then the
//! elements are read straight into their packed form: there is never a list of tokens.

use super::parse_number::Scalar;
use crate::{
    Attribute, AttributeKind, DYNAMIC, DenseArray, DenseElements, DenseStrings, Parser, Result,
    Signedness, SparseElements, TensorType, Type, TypeKind,
};

/// Very wide integers may make a list this many bytes larger than 16 times its text, and no more.
const MAX_PADDING: usize = 1 << 26;

/// The sizes of nested lists, outermost first; empty for a lone element.
type Shape = Vec<i64>;

/// The elements of a literal, before they are checked against a shape.
enum Elements {
    Packed(Vec<u8>),
    /// The bytes of a hexadecimal string.
    Raw(Vec<u8>),
    Strings(Vec<Vec<u8>>),
}

/// The type of the numbers in an element, and whether an element is a pair of them.
pub(super) fn element_parts(element: Type) -> Option<(Scalar, bool)> {
    match *element.kind() {
        TypeKind::Complex(part) => Some((Scalar::of(part)?, true)),
        _ => Some((Scalar::of(element)?, false)),
    }
}

impl Parser<'_> {
    pub(super) fn dense_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        let start = self.at;
        self.expect("dense")?;
        self.with_type_ahead(ty, |parser, ty| {
            if parser.is_at(">") {
                if !ty.shape().is_some_and(|shape| shape.contains(&0)) {
                    return Err(
                        parser.error_at(start, format_args!("no elements are given for '{ty}'"))
                    );
                }
                return Ok(no_elements(ty));
            }
            let (elements, shape) = parser.literal(ty.element())?;
            if !shape.is_empty() && ty.shape() != Some(&shape) {
                let message = format_args!(
                    "these elements have the shape {shape:?}, which is not that of '{ty}'"
                );
                return Err(parser.error_at(start, message));
            }
            parser.elements_attribute(elements, ty, start)
        })
    }

    pub(super) fn sparse_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        let start = self.at;
        self.expect("sparse")?;
        self.with_type_ahead(ty, |parser, ty| {
            Ok(parser.sparse_elements(ty, start)?.into())
        })
    }

    /// Takes the indices and values of the `sparse` at `start`.
    fn sparse_elements(&mut self, ty: Type, start: usize) -> Result<SparseElements> {
        let list_of = |count| Type::from(TensorType::new([count], ty.element()));
        let rank = ty.rank().unwrap_or(0) as i64;
        if self.is_at(">") {
            let index_type = TensorType::new([0, rank], Type::I64);
            let indices = DenseElements::from_bytes(index_type.into(), Vec::new());
            return Ok(SparseElements::new(ty, indices, no_elements(list_of(0))));
        }

        let coordinate = Scalar::Integer(Type::I64, 64, Signedness::Signless);
        let (indices, mut index_shape) = self.packed_literal(coordinate, false)?;
        self.expect(",")?;
        let (values, value_shape) = self.literal(ty.element())?;

        let count = *index_shape.first().or(value_shape.first()).unwrap_or(&1);
        if index_shape.is_empty() {
            index_shape = vec![count, rank];
        }
        if index_shape != [count, rank] && (rank != 1 || index_shape != [count]) {
            let message = format_args!(
                "the indices have the shape {index_shape:?}, but each needs {rank} coordinates"
            );
            return Err(self.error_at(start, message));
        }
        if !value_shape.is_empty() && value_shape != [count] {
            let message = format_args!(
                "there are {count} indices, but the values have the shape {value_shape:?}"
            );
            return Err(self.error_at(start, message));
        }
        if let Some(index) = first_index_outside(&indices, ty.shape().unwrap_or_default()) {
            let message = format_args!("index #{index} lies outside '{ty}'");
            return Err(self.error_at(start, message));
        }

        let index_type = TensorType::new(index_shape, Type::I64);
        let indices = DenseElements::from_bytes(index_type.into(), indices);
        let values = self.elements_attribute(values, list_of(count), start)?;
        Ok(SparseElements::new(ty, indices, values))
    }

    pub(super) fn resource_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        self.expect("dense_resource")?;
        let name = self.angled(Self::name)?;
        let (ty, start) = self.elements_type(ty)?;
        if !ty.is_shaped() {
            return Err(self.error_at(
                start,
                format_args!("expected a tensor, vector or memref type, found '{ty}'"),
            ));
        }
        Ok(Attribute::new(AttributeKind::DenseResource(
            self.definitions.resource("builtin".into(), name),
            ty,
        )))
    }

    /// `given`, or else the type after a colon; and where to report a fault in it.
    fn elements_type(&mut self, given: Option<Type>) -> Result<(Type, usize)> {
        if let Some(ty) = given {
            return Ok((ty, self.last_end - 1));
        }
        self.expect(":")?;
        let start = self.at;
        Ok((self.ty()?, start))
    }

    /// Takes `<...> : type`, where `parse` reads the inside and is told the type, whose shape is
    /// static.
    fn with_type_ahead(
        &mut self,
        given: Option<Type>,
        parse: impl FnOnce(&mut Self, Type) -> Result<Attribute>,
    ) -> Result<Attribute> {
        self.expect("<")?;
        let inside = self.last_end;
        self.skip_literals()?;
        let (ty, type_start) = self.elements_type(given)?;
        if ty.shape().is_none_or(|shape| shape.contains(&DYNAMIC)) {
            return Err(self.error_at(
                type_start,
                format_args!("elements need a type with a static shape, not '{ty}'"),
            ));
        }
        let end = self.last_end;
        self.advance_to(inside);
        let attribute = parse(self, ty)?;
        self.expect(">")?;
        self.advance_to(end);
        Ok(attribute)
    }

    /// Takes all that could be elements, and the `>` after them.
    fn skip_literals(&mut self) -> Result {
        loop {
            let end = self.scan(self.at, |byte| {
                !matches!(byte, b'>' | b'"' | b'/' | b':' | b'}' | b'\n')
            });
            if end > self.at {
                self.advance_to(end);
            } else if self.is_at_string() {
                self.bytes()?;
            } else {
                return self.expect(">");
            }
        }
    }

    fn literal(&mut self, element: Type) -> Result<(Elements, Shape)> {
        match element_parts(element) {
            Some(_) if self.is_at_string() => Ok((Elements::Raw(self.hex_string()?), Vec::new())),
            Some((scalar, is_pair)) => self
                .packed_literal(scalar, is_pair)
                .map(|(bytes, shape)| (Elements::Packed(bytes), shape)),
            None => {
                let mut strings = Vec::new();
                let shape = self.nested_lists(&mut |parser| {
                    parser.bytes().map(|bytes| strings.push(bytes.into()))
                })?;
                Ok((Elements::Strings(strings), shape))
            }
        }
    }

    fn packed_literal(&mut self, scalar: Scalar, is_pair: bool) -> Result<(Vec<u8>, Shape)> {
        let start = self.at;
        let mut bytes = Vec::new();
        let shape = self.nested_lists(&mut |parser| {
            parser.check_padding(&bytes, start)?;
            if !is_pair {
                return parser.packed_number(scalar, &mut bytes);
            }
            parser.expect("(")?;
            parser.packed_number(scalar, &mut bytes)?;
            parser.expect(",")?;
            parser.packed_number(scalar, &mut bytes)?;
            parser.expect(")")
        })?;
        Ok((bytes, shape))
    }

    #[inline]
    fn check_padding(&self, bytes: &[u8], start: usize) -> Result {
        if bytes.len() > MAX_PADDING + 16 * (self.at - start) {
            let message = format_args!(
                "integers this wide take more than the limit of {} MiB",
                MAX_PADDING >> 20
            );
            return Err(self.error_at(start, message));
        }
        Ok(())
    }

    /// Takes one element, or lists of them nested to any one depth, all of a length at each level.
    fn nested_lists(&mut self, element: &mut impl FnMut(&mut Self) -> Result) -> Result<Shape> {
        if !self.is_at("[") {
            return element(self).map(|()| Vec::new());
        }
        let mut count = 0;
        let mut inner = Vec::new();
        self.nested(|parser| {
            parser.list("[", "]", |parser| {
                let start = parser.at;
                let shape = parser.nested_lists(element)?;
                if count == 0 {
                    inner = shape;
                } else if !shape.iter().eq(&inner) {
                    return Err(parser.error_at(
                        start,
                        "this differs in shape from the first item of its list",
                    ));
                }
                count += 1;
                Ok(())
            })
        })?;
        inner.insert(0, count);
        Ok(inner)
    }

    fn elements_attribute(&self, elements: Elements, ty: Type, start: usize) -> Result<Attribute> {
        match elements {
            Elements::Strings(strings) => Ok(DenseStrings::new(ty, strings).into()),
            Elements::Packed(bytes) => Ok(DenseElements::from_bytes(ty, bytes).into()),
            Elements::Raw(bytes) => {
                let length = bytes.len();
                let message = || {
                    format!("{length} bytes are neither one element nor all the elements of '{ty}'")
                };
                let dense = DenseElements::from_packed(ty, bytes.into());
                Ok(dense.ok_or_else(|| self.error_at(start, message()))?.into())
            }
        }
    }

    /// How the elements of an `array<ty>` are read. `start` is where `ty` is written.
    fn array_scalar(&self, ty: Type, start: usize) -> Result<Scalar> {
        let fits = |scalar: &Scalar| scalar.width().is_multiple_of(8) || scalar.width() == 1;
        match Scalar::of(ty).filter(fits) {
            // Here alone MLIR lets a negative number wrap around.
            Some(Scalar::Integer(_, width, Signedness::Unsigned)) => {
                Ok(Scalar::Integer(ty, width, Signedness::Signless))
            }
            Some(scalar) if ty != Type::INDEX => Ok(scalar),
            _ => {
                let message = "an array holds integers or floats of one bit or of whole bytes";
                Err(self.error_at(start, format_args!("{message}, not '{ty}'")))
            }
        }
    }

    pub(super) fn dense_array(&mut self) -> Result<Attribute> {
        self.expect("array")?;
        self.expect("<")?;
        let start = self.at;
        let ty = self.ty()?;
        let scalar = self.array_scalar(ty, start)?;

        let mut bytes = Vec::new();
        if self.eat(":") {
            self.separated(|parser| {
                parser.check_padding(&bytes, start)?;
                if scalar.width() == 1 && !parser.is_at_bool() {
                    return Err(parser.expected("'true' or 'false'"));
                }
                parser.packed_number(scalar, &mut bytes)
            })?;
        }
        self.expect(">")?;

        Ok(Attribute::from(match ty {
            Type::I1 => DenseArray::Bool(bytes.iter().map(|&byte| byte != 0).collect()),
            Type::I32 => DenseArray::I32(words(&bytes).map(i32::from_le_bytes).collect()),
            Type::I64 => DenseArray::I64(words(&bytes).map(i64::from_le_bytes).collect()),
            _ => DenseArray::Other(ty, bytes),
        }))
    }
}

fn no_elements(ty: Type) -> Attribute {
    match element_parts(ty.element()) {
        Some(_) => DenseElements::from_bytes(ty, Vec::new()).into(),
        None => DenseStrings::new(ty, Vec::new()).into(),
    }
}

fn words<const N: usize>(bytes: &[u8]) -> impl ExactSizeIterator<Item = [u8; N]> + Clone {
    bytes.as_chunks().0.iter().copied()
}

/// The number of the first of the packed `indices` that is not within `sizes`.
fn first_index_outside(indices: &[u8], sizes: &[i64]) -> Option<usize> {
    let coordinates = words(indices).map(i64::from_le_bytes);
    // A lone coordinate stands for all, so it is checked against every dimension once.
    let count = coordinates.len().max(sizes.len());
    let mut pairs = coordinates.cycle().take(count).zip(sizes.iter().cycle());
    let position = pairs.position(|(coordinate, &size)| !(0..size).contains(&coordinate))?;
    Some(position / sizes.len())
}
