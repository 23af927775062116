//! Reading ops, blocks and regions.

mod affine;
mod format;
mod function;
mod names;
mod op;
mod parallel;
mod region;
mod stencil;

use std::borrow::Cow;
use std::ops::{Deref, DerefMut, Range};

pub use format::Fields;
pub use names::ValueUse;
pub use region::Argument;

use super::Parser;
use super::builtin::{Definitions, Loan};
use super::parser::list_methods;
use crate::{
    Body, Context, DYNAMIC, Diagnostic, InsertPoint, Location, LocationKind, Module,
    NamedAttribute, OpKind, Result, Source, Type, Value,
};

/// How [`Context::parse_source`] reads.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ParseOptions {
    /// The bytes to read, if not all.
    pub range: Option<Range<usize>>,
    /// Demand exactly one op, and make it the root. Otherwise all but a lone module is put in a new
    /// module.
    pub no_implicit_module: bool,
    /// What was kept back when the text was lent to another tool.
    #[doc(hidden)]
    pub loan: Loan,
}

/// Reads the custom form of an op. It dereferences to a [`Parser`], for tokens, types and
/// attributes.
pub struct OpParser<'a> {
    parser: Parser<'a>,
    body: Body,
    values: names::ValueNames<'a>,
    /// The blocks of the innermost region.
    blocks: region::BlockNames<'a>,
    /// The op that is being read, and where its name starts.
    kind: Option<OpKind>,
    op_start: usize,
    default_dialect: &'static str,
    /// The last kinds that were seen, by their spelling in this default dialect.
    recent_kinds: Box<op::RecentKinds<'a>>,
    stencils: Box<stencil::Stencils<'a>>,
    lookahead: parallel::Lookahead<'a>,
}

impl<'a> Deref for OpParser<'a> {
    type Target = Parser<'a>;

    fn deref(&self) -> &Parser<'a> {
        &self.parser
    }
}

impl DerefMut for OpParser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}

impl Context {
    /// Reads and verifies a module. `name` is what diagnostics call the text.
    pub fn parse(&self, name: &str, text: impl Into<String>) -> Result<Body> {
        let body = self.parse_source(&*self.add_source(name, text)?, &ParseOptions::default())?;
        body.verify(None)
            .map_err(|mut errors| errors.swap_remove(0))?;
        Ok(body)
    }

    /// Reads a source of this context, functions in parallel. It does not [verify](Body::verify).
    pub fn parse_source(&self, source: &Source, options: &ParseOptions) -> Result<Body> {
        let range = options.range.clone().unwrap_or(0..source.text().len());
        self.run(|| {
            let file = LocationKind::File {
                file: source.name().into(),
                start: (0, 0),
                end: (0, 0),
            };
            let whole = if range.start == 0 {
                file.into()
            } else {
                source.location(range.start)
            };
            let start_with = |definitions| {
                OpParser::new(Parser::new(
                    self,
                    source,
                    range.clone(),
                    Cow::Owned(definitions),
                ))
            };
            let first = Definitions::of_loan(&options.loan);
            let mut parser = start_with(first.clone());
            let mut body = parser.file(whole, options.no_implicit_module)?;
            if let Some(definitions) = parser.definitions.for_second_reading(first) {
                parser = start_with(definitions);
                body = parser.file(whole, options.no_implicit_module)?;
            }

            let locations = parser.resolve_forward_locations()?;
            if !locations.is_empty() {
                body.map_locations(&|location| {
                    locations.get(&location).copied().unwrap_or(location)
                });
            }
            body.external_resources = parser.definitions.external_resources.clone();
            Ok(body)
        })
    }
}

impl<'a> OpParser<'a> {
    fn new(parser: Parser<'a>) -> Self {
        Self {
            body: Body::rootless(parser.context, 0),
            parser,
            values: Default::default(),
            blocks: Default::default(),
            kind: None,
            op_start: 0,
            default_dialect: "builtin",
            recent_kinds: Default::default(),
            stencils: Default::default(),
            lookahead: Default::default(),
        }
    }

    /// `whole` is the location of an implicit module.
    fn file(&mut self, whole: Location, no_implicit_module: bool) -> Result<Body> {
        let start = self.location();
        let region = self.body.create_region();
        let block = self.body.append_block(region, &[], start);

        // A place in the text, since the op's own location may name any other.
        let mut second_op = None;
        while !self.is_at_end() {
            if matches!(self.peek(), b'#' | b'!' | b'{') && self.definition()? {
                continue;
            }
            if second_op.is_none() && self.body.first_op(block).is_some() {
                second_op = Some(self.location());
            }
            let op = self.op()?;
            self.body.move_op(op, InsertPoint::End(block));
        }
        self.blocks.finish()?;
        self.values.finish(&mut self.body, self.parser.text)?;

        let mut body = std::mem::replace(&mut self.body, Body::rootless(self.parser.context, 0));
        let only = body
            .first_op(block)
            .filter(|&first| body.next_op(first).is_none());
        match only {
            Some(only) if no_implicit_module || body.is::<Module>(only) => {
                if let Some(nested) = body.take_nested(only) {
                    return Ok(*nested);
                }
                body.detach_op(only);
                body.set_root(only);
            }
            None if no_implicit_module => {
                let message = "without an implicit module the text must hold exactly one op";
                return Err(Diagnostic::error(second_op.unwrap_or(start), message));
            }
            _ => {
                let root =
                    body.create_flat(&mut Module::new().with_regions([region]).at(whole).untyped());
                body.set_root(root);
            }
        }
        Ok(body)
    }

    /// The body that the op will be part of, for making blocks or ops that the text implies.
    pub fn body(&mut self) -> &mut Body {
        &mut self.body
    }

    list_methods!();

    /// The kind of the op that is being read.
    pub fn op_kind(&self) -> OpKind {
        self.kind.expect("an op is being read")
    }

    /// Where the op that is being read starts.
    pub fn op_location(&self) -> crate::Location {
        self.source.location(self.op_start)
    }

    /// An error at the op that is being read. The message follows its name.
    pub fn op_error(&self, message: impl std::fmt::Display) -> Diagnostic {
        let name = self.kind.map_or("", OpKind::name);
        let location = self.source.location(self.op_start);
        Diagnostic::error(location, format_args!("'{name}' op {message}"))
    }

    /// Takes `{name = value, ...}` if it comes next.
    #[inline]
    pub fn attributes(&mut self) -> Result<Vec<NamedAttribute>> {
        if self.is_at("{") {
            self.dictionary()
        } else {
            Ok(Vec::new())
        }
    }

    /// Takes `attributes {name = value, ...}` if it comes next.
    pub fn attributes_with_keyword(&mut self) -> Result<Vec<NamedAttribute>> {
        if self.eat("attributes") {
            self.dictionary()
        } else {
            Ok(Vec::new())
        }
    }

    /// Takes `: type`.
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// Takes a value, which must have type `ty`.
    pub fn operand(&mut self, ty: Type) -> Result<Value> {
        let value = self.value()?;
        self.resolve(value, ty)
    }

    /// Takes `open`, any number of values of type `ty`, and `close`.
    pub fn operand_list(&mut self, open: &str, close: &str, ty: Type) -> Result<Vec<Value>> {
        self.list(open, close, |p| p.operand(ty))
    }

    /// Takes any number of values, with commas between them.
    pub fn values(&mut self) -> Result<Vec<ValueUse>> {
        if self.is_at_value() {
            self.separated(|p| p.value())
        } else {
            Ok(Vec::new())
        }
    }

    /// Resolves each of `values` with the type at its position.
    pub fn resolve_all(&mut self, values: &[ValueUse], types: &[Type]) -> Result<Vec<Value>> {
        self.expect_type_count(values, types.len())?;
        values
            .iter()
            .zip(types)
            .map(|(&value, &ty)| self.resolve(value, ty))
            .collect()
    }

    pub(super) fn expect_type_count(&self, values: &[ValueUse], types: usize) -> Result {
        if values.len() == types {
            return Ok(());
        }
        let location = values
            .first()
            .map_or(self.source.location(self.last_end), |value| {
                value.location()
            });
        Err(Diagnostic::error(
            location,
            format_args!("there are {} values here, but {types} types", values.len()),
        ))
    }

    /// Takes a list that mixes values and integers, such as `[%a, 4]`. It returns the values, and
    /// an integer for every item, which is [`DYNAMIC`] in the place of a value.
    pub fn index_list(&mut self, open: &str, close: &str) -> Result<(Vec<ValueUse>, Vec<i64>)> {
        let mut values = Vec::new();
        let integers = self.list(open, close, |p| {
            if p.is_at_value() {
                values.push(p.value()?);
                Ok(DYNAMIC)
            } else if p.is_at_number() {
                p.integer()
            } else {
                Err(p.expected("a value or an integer"))
            }
        })?;
        Ok((values, integers))
    }
}
