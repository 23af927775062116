//! The format of a type or attribute: its elements, and the rules that they obey.

use proc_macro2::Span;
use syn::{Error, LitStr, Path, Result};

use super::field::{Field, Shape};
use super::names::is_keyword;
use crate::suggest::unknown;

/// One piece of a format. Fields are named by their position in the struct.
pub enum Element {
    Literal(String),
    /// Two backquotes with nothing or one space between them.
    Whitespace(String),
    Field(usize),
    Params(Vec<usize>),
    Struct(Vec<usize>),
    Custom(Path, Vec<usize>),
    /// `(then) : (otherwise)?`, where `anchor` is a position in `then`.
    Group {
        then: Vec<Element>,
        anchor: usize,
        otherwise: Vec<Element>,
    },
}

impl Element {
    /// The fields that it reads, unless it is a group.
    pub fn fields(&self) -> &[usize] {
        match self {
            Self::Field(field) => std::slice::from_ref(field),
            Self::Params(fields) | Self::Struct(fields) | Self::Custom(_, fields) => fields,
            Self::Literal(_) | Self::Whitespace(_) | Self::Group { .. } => &[],
        }
    }
}

/// The fields of `elements`, in the order of the text.
pub fn field_order(elements: &[Element]) -> Vec<usize> {
    let of = |element: &Element| match element {
        Element::Group {
            then, otherwise, ..
        } => [field_order(then), field_order(otherwise)].concat(),
        _ => element.fields().to_vec(),
    };
    elements.iter().flat_map(of).collect()
}

const PUNCTUATION: [&str; 18] = [
    "->", "...", ":", ",", "=", "<", ">", "(", ")", "[", "]", "{", "}", "?", "+", "-", "*", "|",
];

/// Reads `format`, which must use each of `fields` once.
pub fn parse(format: &LitStr, fields: &[Field]) -> Result<Vec<Element>> {
    let text = format.value();
    let mut reader = Reader {
        rest: &text,
        span: format.span(),
        fields,
        is_used: vec![false; fields.len()],
    };
    let (elements, anchor) = reader.elements()?;
    if anchor.is_some() {
        return Err(reader.error("`^` marks an anchor only inside an optional group"));
    }
    if !reader.rest.is_empty() {
        return Err(reader.error("a `)` of the format closes nothing"));
    }
    match fields
        .iter()
        .zip(reader.is_used)
        .find(|(_, is_used)| !is_used)
    {
        Some((field, _)) => Err(Error::new(
            field.ident.span(),
            format!("`${}` is missing from the format", field.name),
        )),
        None => Ok(elements),
    }
}

struct Reader<'a> {
    rest: &'a str,
    span: Span,
    fields: &'a [Field],
    is_used: Vec<bool>,
}

impl<'a> Reader<'a> {
    fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.span, message)
    }

    fn expected(&self, wanted: &str) -> Error {
        match self.rest.split_whitespace().next() {
            Some(found) => self.error(format_args!(
                "expected {wanted} in the format, found `{found}`"
            )),
            None => self.error(format_args!("expected {wanted} at the end of the format")),
        }
    }

    fn is_at(&mut self, token: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(token)
    }

    fn eat(&mut self, token: char) -> bool {
        self.is_at(token)
            .then(|| self.rest = &self.rest[1..])
            .is_some()
    }

    fn expect(&mut self, token: char) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{token}`")))
        }
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str> {
        let start = self.rest.trim_start();
        let rest = start.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
        if rest.len() == start.len() {
            return Err(self.expected(wanted));
        }
        self.rest = rest;
        Ok(&start[..start.len() - rest.len()])
    }

    /// Takes the text before `end`, and `end`.
    fn until(&mut self, end: char, wanted: &str) -> Result<&'a str> {
        let missing = || self.error(format_args!("expected {wanted} at the end of the format"));
        let (inside, rest) = self.rest.split_once(end).ok_or_else(missing)?;
        self.rest = rest;
        Ok(inside)
    }

    /// Takes elements up to a `)` or the end. Also returns the position of the one marked `^`.
    fn elements(&mut self) -> Result<(Vec<Element>, Option<usize>)> {
        let mut elements = Vec::new();
        let mut anchor = None;
        while !self.is_at(')') && !self.rest.is_empty() {
            let element = self.element()?;
            if let Some(before) = elements.last() {
                self.check_comma(before, &element)?;
            }
            if self.eat('^') && anchor.replace(elements.len()).is_some() {
                return Err(self.error("an optional group has only one anchor"));
            }
            elements.push(element);
        }
        Ok((elements, anchor))
    }

    fn element(&mut self) -> Result<Element> {
        if self.eat('`') {
            return match self.until('`', "a closing backquote")? {
                space @ ("" | " ") => Ok(Element::Whitespace(space.to_owned())),
                text if is_keyword(text) || PUNCTUATION.contains(&text) => {
                    Ok(Element::Literal(text.to_owned()))
                }
                text => Err(self.error(format_args!(
                    "the literal `{text}` is not one keyword or punctuation mark"
                ))),
            };
        }
        if self.is_at('$') {
            return self.field().map(Element::Field);
        }
        if self.eat('(') {
            return self.group();
        }
        match self.word("a literal, a `$field`, a group or a directive")? {
            "params" => self.params(),
            "struct" => self.arguments().map(Element::Struct),
            "custom" => {
                self.expect('<')?;
                let path = LitStr::new(self.until('>', "`>`")?, self.span).parse()?;
                Ok(Element::Custom(path, self.arguments()?))
            }
            other => Err(unknown(
                self.span,
                "directive",
                other,
                &["params", "struct", "custom"],
            )),
        }
    }

    fn bind(&mut self, field: usize) -> Result<usize> {
        if std::mem::replace(&mut self.is_used[field], true) {
            return Err(self.error(format_args!(
                "the format has `${}` twice",
                self.fields[field].name
            )));
        }
        Ok(field)
    }

    fn bind_all(&mut self) -> Result<Vec<usize>> {
        (0..self.fields.len())
            .map(|field| self.bind(field))
            .collect()
    }

    fn field(&mut self) -> Result<usize> {
        self.expect('$')?;
        let name = self.word("the name of a field")?;
        let names: Vec<_> = self
            .fields
            .iter()
            .map(|field| field.name.as_str())
            .collect();
        let field = names.iter().position(|&known| known == name);
        self.bind(field.ok_or_else(|| unknown(self.span, "field", name, &names))?)
    }

    fn params(&mut self) -> Result<Element> {
        match self
            .fields
            .iter()
            .rev()
            .skip(1)
            .find(|field| field.shape == Shape::Option)
        {
            Some(field) => Err(Error::new(
                field.ident.span(),
                "only the last of `params` can be an `Option`; use `struct(params)` or optional groups",
            )),
            None => self.bind_all().map(Element::Params),
        }
    }

    /// Takes `($a, $b)` or `(params)`.
    fn arguments(&mut self) -> Result<Vec<usize>> {
        self.expect('(')?;
        let mut fields = Vec::new();
        if let Some(rest) = self.rest.trim_start().strip_prefix("params") {
            self.rest = rest;
            fields = self.bind_all()?;
        } else {
            while fields.is_empty() || self.eat(',') {
                fields.push(self.field()?);
            }
        }
        self.expect(')').map(|()| fields)
    }

    fn group(&mut self) -> Result<Element> {
        let (then, anchor) = self.elements()?;
        self.expect(')')?;
        let mut otherwise = Vec::new();
        if self.eat(':') {
            self.expect('(')?;
            let (elements, None) = self.elements()? else {
                return Err(self.error("the anchor belongs before the `:` of its group"));
            };
            otherwise = elements;
            self.expect(')')?;
        }
        self.expect('?')?;
        let anchor = anchor
            .ok_or_else(|| self.error("an optional group needs an anchor, as in `$field^`"))?;
        if then[anchor].fields().is_empty() {
            return Err(self.error("an anchor is a field, or a directive that has fields"));
        }
        let first = then
            .iter()
            .find(|element| !matches!(element, Element::Whitespace(_)));
        if !matches!(first, Some(Element::Literal(_) | Element::Field(_))) {
            return Err(self.error("an optional group starts with a literal or a field"));
        }
        let mut inside = then
            .iter()
            .chain(&otherwise)
            .flat_map(Element::fields)
            .map(|&at| &self.fields[at]);
        if let Some(Field { name, .. }) = inside.find(|field| field.shape == Shape::Required) {
            let kinds = "an `Option`, a `Vec` or `Flags`";
            return Err(self.error(format_args!(
                "`${name}` is in an optional group, so it must be {kinds}"
            )));
        }
        Ok(Element::Group {
            then,
            anchor,
            otherwise,
        })
    }

    /// A list would take a comma that follows it for its own.
    fn check_comma(&self, before: &Element, element: &Element) -> Result<()> {
        let first = if let Element::Group { then, .. } = element {
            &then[0]
        } else {
            element
        };
        match (before, first) {
            (&Element::Field(field), Element::Literal(text))
                if text == "," && self.fields[field].shape == Shape::Vec =>
            {
                let name = &self.fields[field].name;
                Err(self.error(format_args!(
                    "the list `${name}` would take the `,` after it; put it in brackets"
                )))
            }
            _ => Ok(()),
        }
    }
}
