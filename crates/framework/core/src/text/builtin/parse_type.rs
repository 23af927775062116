//! Reading builtin types.

use crate::lexical::KEYWORD_BYTES;
use crate::types::validity::{Container, check_layout, check_memory_space, layout_rank};
use crate::{
    DYNAMIC, Diagnostic, FloatFormat, FunctionType, Int, MemRefType, Parser, Result, Signedness,
    TensorType, Type, TypeKind, VectorType, did_you_mean,
};

const TYPE_KEYWORDS: [&str; 7] = [
    "memref", "tensor", "vector", "index", "complex", "tuple", "none",
];

/// The signedness and the digits of a keyword such as `ui8`.
fn integer_keyword(keyword: &str) -> Option<(Signedness, &str)> {
    let (signedness, digits) = match keyword.as_bytes() {
        [b'i', ..] => (Signedness::Signless, &keyword[1..]),
        [b's', b'i', ..] => (Signedness::Signed, &keyword[2..]),
        [b'u', b'i', ..] => (Signedness::Unsigned, &keyword[2..]),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some((signedness, digits))
}

impl Parser<'_> {
    /// Whether the next token starts a type.
    pub fn is_at_type(&self) -> bool {
        let is_type = |keyword| {
            integer_keyword(keyword).is_some()
                || TYPE_KEYWORDS.contains(&keyword)
                || FloatFormat::from_name(keyword).is_some()
        };
        matches!(self.peek(), b'(' | b'!') || self.peek_keyword().is_some_and(is_type)
    }

    /// Takes a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let (ty, length) = match self.text.as_bytes()[self.at..] {
            [b'i', b'3', b'2', ..] => (Type::I32, 3),
            [b'f', b'3', b'2', ..] => (Type::F32, 3),
            [b'i', b'n', b'd', b'e', b'x', ..] => (Type::INDEX, 5),
            [b'i', b'6', b'4', ..] => (Type::I64, 3),
            [b'f', b'6', b'4', ..] => (Type::F64, 3),
            [b'f', b'1', b'6', ..] => (Type::F16, 3),
            [b'i', b'1', b'6', ..] => (Type::I16, 3),
            [b'i', b'1', ..] => (Type::I1, 2),
            [b'i', b'8', ..] => (Type::I8, 2),
            _ => return self.other_type(),
        };
        if KEYWORD_BYTES[self.byte(self.at + length) as usize] {
            return self.other_type();
        }
        self.advance_to(self.at + length);
        Ok(ty)
    }

    fn other_type(&mut self) -> Result<Type> {
        match self.peek() {
            b'!' => self.dialect_type(),
            b'(' => self.composite(|parser| Ok(Type::new(TypeKind::Function(parser.signature()?)))),
            b'm' if self.is_at("memref") => self.shaped_type(Self::memref_type),
            b'v' if self.is_at("vector") => self.shaped_type(Self::vector_type),
            b't' if self.is_at("tensor") => self.shaped_type(Self::tensor_type),
            b't' if self.is_at("tuple") => self.composite(Self::tuple_type),
            b'c' if self.is_at("complex") => self.composite(Self::complex_type),
            _ => self.keyword_type(),
        }
    }

    fn keyword_type(&mut self) -> Result<Type> {
        let keyword = self.peek_keyword().unwrap_or_default();
        let ty = if let Some((signedness, digits)) = integer_keyword(keyword) {
            let width = digits.parse().ok().filter(|&width| width <= Int::MAX_WIDTH);
            let too_wide = || {
                self.error(format_args!(
                    "an integer type has at most {} bits",
                    Int::MAX_WIDTH
                ))
            };
            Type::new(TypeKind::Integer(width.ok_or_else(too_wide)?, signedness))
        } else if keyword == "none" {
            Type::NONE
        } else {
            Type::float(
                FloatFormat::from_name(keyword)
                    .ok_or_else(|| self.unknown_keyword("a type", &[]))?,
            )
        };
        self.advance_to(self.at + keyword.len());
        Ok(ty)
    }

    /// The error that `wanted` should have come next, with a hint if a type or one of `others` is
    /// misspelt.
    #[cold]
    pub(super) fn unknown_keyword(&self, wanted: &str, others: &[&'static str]) -> Diagnostic {
        let error = self.expected(wanted);
        let Some(keyword) = self.peek_keyword() else {
            return error;
        };
        let floats = FloatFormat::ALL.iter().map(|format| format.name());
        let hint = did_you_mean(
            keyword,
            floats.chain(TYPE_KEYWORDS).chain(others.iter().copied()),
        );
        Diagnostic::error(error.location(), format_args!("{}{hint}", error.message()))
    }

    /// Takes one or more types with commas between them.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.separated(Self::ty)
    }

    /// Takes the right side of a function type: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.is_at("(") {
            self.list("(", ")", Self::ty)
        } else {
            Ok(vec![self.ty()?])
        }
    }

    /// Takes `-> types` if an arrow comes next.
    pub fn optional_arrow_types(&mut self) -> Result<Vec<Type>> {
        if self.eat("->") {
            self.result_types()
        } else {
            Ok(Vec::new())
        }
    }

    /// Takes `(inputs) -> results`, or an alias of that.
    pub fn function_type(&mut self) -> Result<FunctionType> {
        if self.is_at("(") {
            return self.signature();
        }
        let start = self.at;
        let ty = self.ty()?;
        let error = || {
            self.error_at(
                start,
                format_args!("expected a function type, found '{ty}'"),
            )
        };
        ty.as_function().cloned().ok_or_else(error)
    }

    fn signature(&mut self) -> Result<FunctionType> {
        let inputs = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok(FunctionType {
            inputs,
            results: self.result_types()?,
        })
    }

    fn tuple_type(&mut self) -> Result<Type> {
        self.expect("tuple")?;
        Ok(Type::new(TypeKind::Tuple(self.list("<", ">", Self::ty)?)))
    }

    fn complex_type(&mut self) -> Result<Type> {
        self.expect("complex")?;
        let part = self.angled(|parser| parser.element_type(Container::COMPLEX))?;
        Ok(Type::new(TypeKind::Complex(part)))
    }

    fn element_type(&mut self, container: Container) -> Result<Type> {
        let start = self.at;
        let ty = self.ty()?;
        container
            .check(ty)
            .map_err(|message| self.error_at(start, message))?;
        Ok(ty)
    }

    /// Takes a keyword and `<...>`, whose inside `parse` reads unless the same text was read
    /// before.
    fn shaped_type(&mut self, parse: fn(&mut Self) -> Result<Type>) -> Result<Type> {
        let start = self.at;
        let text = self.self_contained_text();
        if let Some(text) = text
            && let Some(&ty) = self.cache.shaped_types.get(text)
        {
            self.advance_to(start + text.len());
            return Ok(ty);
        }
        let ty = self.composite(|parser| {
            parser.keyword()?;
            parser.angled(parse)
        })?;
        if let Some(text) = text.filter(|text| start + text.len() == self.last_end) {
            self.cache.shaped_types.insert(text, ty);
        }
        Ok(ty)
    }

    /// Takes decimal digits only, since `0xf32` is the size 0 and a type.
    fn dimension_size(&mut self) -> Result<i64> {
        let end = self.scan(self.at, |byte| byte.is_ascii_digit());
        if end == self.at {
            return Err(self.expected("the size of a dimension"));
        }
        let size = self.text[self.at..end]
            .parse()
            .map_err(|_| self.error("this size does not fit in 63 bits"))?;
        self.advance_to(end);
        Ok(size)
    }

    fn dimension_separator(&mut self) -> Result {
        if self.peek() != b'x' {
            return Err(self.expected("'x' after a dimension"));
        }
        self.advance_to(self.at + 1);
        Ok(())
    }

    /// Takes `2x?x`, or `*x`, which gives `None`.
    fn dimensions(&mut self) -> Result<Option<Vec<i64>>> {
        if self.eat("*") {
            return self.dimension_separator().map(|()| None);
        }
        let mut shape = Vec::new();
        while matches!(self.peek(), b'0'..=b'9' | b'?') {
            shape.push(if self.eat("?") {
                DYNAMIC
            } else {
                self.dimension_size()?
            });
            self.dimension_separator()?;
        }
        Ok(Some(shape))
    }

    fn vector_type(&mut self) -> Result<Type> {
        let mut shape = Vec::new();
        let mut scalable = Vec::new();
        while matches!(self.peek(), b'0'..=b'9' | b'[' | b'?') {
            let is_scalable = self.eat("[");
            let start = self.at;
            let size = if self.is_at("?") {
                DYNAMIC
            } else {
                self.dimension_size()?
            };
            if size <= 0 {
                return Err(self.error_at(
                    start,
                    "each dimension of a vector has a fixed size of at least 1",
                ));
            }
            if is_scalable {
                self.expect("]")?;
            }
            self.dimension_separator()?;
            shape.push(size);
            scalable.push(is_scalable);
        }
        Ok(VectorType {
            shape,
            scalable,
            element: self.element_type(Container::VECTOR)?,
        }
        .into())
    }

    fn tensor_type(&mut self) -> Result<Type> {
        let shape = self.dimensions()?;
        let element = self.element_type(Container::TENSOR)?;
        let has_encoding = self.eat(",") && !self.is_at(">");
        let Some(shape) = shape else {
            if has_encoding {
                return Err(self.error("an unranked tensor cannot have an encoding"));
            }
            return Ok(Type::new(TypeKind::UnrankedTensor(element)));
        };
        let encoding = if has_encoding {
            Some(self.attribute()?)
        } else {
            None
        };
        Ok(TensorType {
            shape,
            element,
            encoding,
        }
        .into())
    }

    fn memref_type(&mut self) -> Result<Type> {
        let shape = self.dimensions()?;
        let element = self.element_type(Container::MEMREF)?;
        let mut layout = None;
        let mut space = None;
        while self.eat(",") {
            let start = self.at;
            let attribute = self.attribute()?;
            if space.is_some() {
                return Err(self.error_at(start, "nothing may follow the memory space of a memref"));
            }
            let checked = if layout_rank(attribute).is_some() {
                layout = Some(attribute);
                check_layout(attribute, shape.as_ref().map(Vec::len))
            } else {
                space = Some(attribute);
                check_memory_space(attribute)
            };
            checked.map_err(|message| self.error_at(start, message))?;
        }
        Ok(match shape {
            Some(shape) => MemRefType {
                shape,
                element,
                layout,
                space,
            }
            .into(),
            None => Type::new(TypeKind::UnrankedMemRef(element, space)),
        })
    }
}
