//! Reading builtin attributes.

use foldhash::HashSet;

use crate::{
    Attribute, AttributeKind, DYNAMIC, NamedAttribute, Parser, Result, StridedLayout, Type,
};

const ATTRIBUTE_KEYWORDS: [&str; 12] = [
    "true",
    "false",
    "unit",
    "affine_map",
    "affine_set",
    "array",
    "dense",
    "dense_resource",
    "sparse",
    "strided",
    "distinct",
    "loc",
];

/// Up to this many entries, a dictionary is searched for a repeated name rather than hashed.
const LONGEST_SEARCHED: usize = 16;

impl Parser<'_> {
    /// Whether the next token starts an attribute.
    pub fn is_at_attribute(&self) -> bool {
        matches!(self.peek(), b'"' | b'@' | b'#' | b'[')
            || self.is_at("{")
            || self.is_at_number()
            || self
                .peek_keyword()
                .is_some_and(|keyword| ATTRIBUTE_KEYWORDS.contains(&keyword))
            || self.is_at_type()
    }

    /// Takes an attribute.
    pub fn attribute(&mut self) -> Result<Attribute> {
        self.any_attribute(None)
    }

    /// Takes an attribute that is written without its `: type`, which is `ty`.
    pub fn attribute_of_type(&mut self, ty: Type) -> Result<Attribute> {
        self.any_attribute(Some(ty))
    }

    fn any_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        match self.peek() {
            b'0'..=b'9' | b'-' => self.number_attribute(ty),
            b'"' => self.string_attribute(ty),
            b'@' => self.symbol_ref(),
            b'#' => self.dialect_attribute(ty),
            b'[' => self
                .composite(|parser| parser.list("[", "]", Self::attribute).map(Attribute::array)),
            b'{' => self.composite(|parser| parser.dictionary().map(Attribute::dictionary)),
            _ => self.keyword_attribute(ty),
        }
    }

    fn keyword_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        match self.peek_keyword().unwrap_or_default() {
            "true" | "false" => self
                .keyword()
                .map(|keyword| Attribute::bool(keyword == "true")),
            "unit" => self.keyword().map(|_| Attribute::unit()),
            "affine_map" => self.affine_map_attribute(),
            "affine_set" => self.affine_set_attribute(),
            "array" => self.nested(Self::dense_array),
            "dense" => self.composite(|parser| parser.dense_attribute(ty)),
            "dense_resource" => self.composite(|parser| parser.resource_attribute(ty)),
            "sparse" => self.composite(|parser| parser.sparse_attribute(ty)),
            "strided" => self.strided_attribute(),
            "distinct" => self.composite(Self::distinct_attribute),
            "loc" => self.location_attribute(),
            _ if self.is_at_type() => self.ty().map(Attribute::from),
            _ => Err(self.unknown_keyword("an attribute", &ATTRIBUTE_KEYWORDS)),
        }
    }

    /// `given`, or else the type after a colon if there is one. `none` counts as no type.
    pub(super) fn optional_attribute_type(&mut self, given: Option<Type>) -> Result<Option<Type>> {
        let ty = if given.is_none() && self.eat(":") {
            Some(self.ty()?)
        } else {
            given
        };
        Ok(ty.filter(|&ty| ty != Type::NONE))
    }

    fn string_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        let bytes = self.bytes()?.into_owned();
        Ok(Attribute::new(AttributeKind::String(
            bytes,
            self.optional_attribute_type(ty)?,
        )))
    }

    fn symbol_ref(&mut self) -> Result<Attribute> {
        let mut names = vec![self.symbol_name()?];
        loop {
            let end = self.last_end;
            if !(self.eat(":") && self.eat(":")) {
                self.advance_to(end);
                return Ok(Attribute::new(AttributeKind::SymbolRef(names)));
            }
            names.push(self.symbol_name()?);
        }
    }

    /// Takes `{name = value, ...}`. The entries come in the order in which they are written.
    pub fn dictionary(&mut self) -> Result<Vec<NamedAttribute>> {
        let mut entries = Vec::<NamedAttribute>::new();
        let mut later_names = HashSet::default();
        self.list("{", "}", |parser| {
            let start = parser.at;
            let name = parser.name()?;
            if name.as_str().is_empty() {
                return Err(parser.error_at(start, "the name of an attribute cannot be empty"));
            }
            if entries
                .iter()
                .take(LONGEST_SEARCHED)
                .any(|&(other, _)| other == name)
                || (entries.len() >= LONGEST_SEARCHED && !later_names.insert(name))
            {
                return Err(parser.error_at(
                    start,
                    format_args!("'{name}' is already in this dictionary"),
                ));
            }
            entries.push((
                name,
                if parser.eat("=") {
                    parser.attribute()?
                } else {
                    Attribute::unit()
                },
            ));
            Ok(())
        })?;
        Ok(entries)
    }

    fn strided_attribute(&mut self) -> Result<Attribute> {
        self.expect("strided")?;
        self.angled(|parser| {
            let strides = parser.list("[", "]", Self::stride_or_offset)?;
            let mut offset = 0;
            if parser.eat(",") {
                parser.expect("offset")?;
                parser.expect(":")?;
                offset = parser.stride_or_offset()?;
            }
            Ok(StridedLayout { strides, offset }.into())
        })
    }

    fn stride_or_offset(&mut self) -> Result<i64> {
        let start = self.at;
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        if !self.is_at_number() {
            return Err(self.expected("an integer or '?'"));
        }
        let value = Some(self.integer()?).filter(|&value| value != DYNAMIC);
        value.ok_or_else(|| self.error_at(start, "this integer is out of range"))
    }

    fn distinct_attribute(&mut self) -> Result<Attribute> {
        let start = self.at;
        self.expect("distinct")?;
        self.expect("[")?;
        let number = self.integer()?;
        self.expect("]")?;
        let referenced = self.angled(|parser| {
            if parser.is_at(">") {
                Ok(Attribute::unit())
            } else {
                parser.attribute()
            }
        })?;
        Ok(self.definitions.distinct(number, referenced, start))
    }
}
