//! Writing ops, blocks and regions.
//!
//! The text goes out in pieces as it is made, and is never held whole. Aliases are defined before it,
//! so a survey comes first, which prints only the ops that may need one, and keeps none of that.

mod filler;
mod format;
mod function;
mod names;
mod op;
mod region;

use std::io;
use std::ops::{Deref, DerefMut};

use filler::Filler;
pub use names::ResultNamer;
pub use region::RegionStyle;

use super::Printer;
use super::builtin::{Aliases, Loan};
use super::holes::{Hole, Holes, Visit};
use super::printer::{Mode, list_methods};
use crate::{AffineExprKind, AffineMap, Block, Body, DYNAMIC, Op, Value};

/// A piece of text ends with the first line or argument that takes it past this.
const PIECE_BYTES: usize = 31 << 10;

/// How IR is written.
#[derive(Clone, Copy, Default, Debug)]
#[non_exhaustive]
pub struct PrintOptions {
    /// Write every op in the generic form. IR that has not been verified is safe only in this form.
    pub generic: bool,
    /// Write locations.
    pub locations: bool,
    /// Define no aliases.
    pub local_scope: bool,
    /// Give each value and block a name that edits to other ops do not change, so that diffs are
    /// small.
    pub stable_names: bool,
    /// In the generic form, write properties among the attributes. Ops that MLIR loads from IRDL
    /// need that.
    pub properties_as_attributes: bool,
    /// How much of large constants to write.
    pub limits: PrintLimits,
}

/// How much of large constants is written. By default, all is.
#[derive(Clone, Copy, Default, Debug)]
#[non_exhaustive]
pub struct PrintLimits {
    /// A constant of more elements, unless it is a splat, is written as `dense_resource<__elided__>`.
    pub most_elements: Option<usize>,
    /// A resource whose text has more bytes is left out.
    pub longest_resource: Option<usize>,
    /// More numbers than this, by default 100, are written as one hexadecimal string.
    pub longest_list: Option<usize>,
}

/// Takes each piece of the text in turn, with its holes.
type Sink<'a> = dyn FnMut(&str, &[Hole]) + Send + 'a;

/// Writes the custom form of an op. It dereferences to a [`Printer`], for tokens, types and
/// attributes.
pub struct OpPrinter<'a> {
    printer: Printer<'a>,
    body: &'a Body,
    sink: &'a mut Sink<'a>,
    /// Whether only the visits count, and not the text.
    is_survey: bool,
    names: names::Names,
    options: PrintOptions,
    indent: usize,
    default_dialect: &'static str,
}

impl<'a> Deref for OpPrinter<'a> {
    type Target = Printer<'a>;

    fn deref(&self) -> &Printer<'a> {
        &self.printer
    }
}

impl DerefMut for OpPrinter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.printer
    }
}

/// What a text is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// It has all the resources, even in a local scope.
    File,
    Excerpt,
    /// It has no external resources, and its aliases have names that no other tool gives.
    Loan,
}

impl Body {
    /// Writes the root and all that is in it, functions in parallel, with the aliases that it
    /// needs. Unless the form is generic, the body must be [valid](Self::verify).
    pub fn write(&self, options: PrintOptions, out: &mut (dyn io::Write + Send)) -> io::Result<()> {
        self.write_op(self.root(), options, Purpose::File, out)
            .map(drop)
    }

    /// As [`write`](Self::write), into a string.
    pub fn to_text(&self, options: PrintOptions) -> String {
        self.op_text(self.root(), options)
    }

    /// The text of one op, whose values are named as in the text of the whole body.
    pub fn op_text(&self, op: Op, options: PrintOptions) -> String {
        self.text_for(op, options, Purpose::Excerpt).0
    }

    /// The text for another tool, and what to read its answer with.
    #[doc(hidden)]
    pub fn lend(&self, options: PrintOptions) -> (String, Loan) {
        let (text, aliases) = self.text_for(self.root(), options, Purpose::Loan);
        (text, aliases.into_loan(self.external_resources.clone()))
    }

    fn text_for(&self, op: Op, options: PrintOptions, purpose: Purpose) -> (String, Aliases) {
        let mut bytes = Vec::new();
        let aliases = self
            .write_op(op, options, purpose, &mut bytes)
            .expect("writing to memory");
        (
            String::from_utf8(bytes).expect("the printer writes strings"),
            aliases,
        )
    }

    fn write_op(
        &self,
        op: Op,
        options: PrintOptions,
        purpose: Purpose,
        out: &mut (dyn io::Write + Send),
    ) -> io::Result<Aliases> {
        self.context().run(|| {
            let mut aliases = if options.local_scope {
                Aliases::default()
            } else {
                Aliases::new(self.survey(op, options).into_iter())
            };
            aliases.limits = options.limits;
            if purpose == Purpose::Loan {
                aliases.infix = "$";
            } else {
                aliases.external_resources = self.external_resources.clone();
            }

            out.write_all(aliases.leading_definitions().as_bytes())?;
            let mut filler = Filler::new(&mut aliases, out);
            self.print(op, options, &mut |text, holes| filler.write(text, holes));
            filler.finish()?;
            out.write_all(b"\n")?;
            if !options.local_scope || purpose == Purpose::File {
                aliases.write_trailing(out)?;
            }
            Ok(aliases)
        })
    }

    /// All in `op` that may have or hold an alias, in the order that numbers those.
    fn survey(&self, op: Op, options: PrintOptions) -> Vec<Visit> {
        let sink = &mut |_: &str, _: &[Hole]| ();
        let mut printer = OpPrinter::new(self, options, sink);
        printer.is_survey = true;
        printer.op(op);
        printer.finish()
    }

    fn print(&self, op: Op, options: PrintOptions, sink: &mut Sink) {
        let mut printer = OpPrinter::new(self, options, sink);
        let start = names::Start::new(options.stable_names);
        printer.names = names::Names::new(self, start, options.generic);
        printer.op(op);
        printer.finish();
    }
}

/// The custom form, or the generic form if the body is not valid.
impl std::fmt::Display for Body {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.to_text(PrintOptions {
            generic: self.verify(None).is_err(),
            ..Default::default()
        }))
    }
}

impl std::fmt::Debug for Body {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl<'a> OpPrinter<'a> {
    fn new(body: &'a Body, options: PrintOptions, sink: &'a mut Sink<'a>) -> Self {
        let printer = Printer::new(Mode::Deferred(Holes::default()), options.limits);
        Self {
            printer,
            body,
            sink,
            is_survey: false,
            names: Default::default(),
            options,
            indent: 0,
            default_dialect: "builtin",
        }
    }

    fn holes(&mut self) -> &mut Holes {
        let Mode::Deferred(holes) = &mut self.printer.mode else {
            unreachable!("ops are printed with holes")
        };
        holes
    }

    /// Hands the text in the buffer to the sink.
    fn end_piece(&mut self) {
        let places = std::mem::take(&mut self.holes().places);
        (self.sink)(&self.printer.out, &places);
        self.out.clear();
        if !self.is_survey {
            self.holes().visits.clear();
        }
    }

    #[inline]
    fn end_long_piece(&mut self) {
        if self.out.len() >= PIECE_BYTES {
            self.end_piece();
        }
    }

    /// Returns the visits, if this is a survey.
    fn finish(mut self) -> Vec<Visit> {
        self.end_piece();
        std::mem::take(&mut self.holes().visits)
    }

    /// The body that holds the op.
    pub fn body(&self) -> &'a Body {
        self.body
    }

    list_methods!();

    /// Starts a line at the indentation of the op.
    #[inline]
    pub fn newline(&mut self) {
        self.end_long_piece();
        const SPACES: &str = "\n                                ";
        self.printer
            .text(&SPACES[..SPACES.len().min(self.indent + 1)]);
        // Without an end, deeply nested code would print a hundred times larger than it can be
        // written.
        const DEEPEST: usize = 256;
        (SPACES.len()..self.indent.min(DEEPEST) + 1).for_each(|_| self.printer.text(" "));
    }

    /// Runs `print` with lines indented one step further.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += 2;
        print(self);
        self.indent -= 2;
    }

    /// Writes the name of a value.
    #[inline]
    pub fn value(&mut self, value: Value) {
        self.names.write(value, true, &mut self.printer.out);
    }

    /// Writes the names of values, with commas between them.
    pub fn values(&mut self, values: &[Value]) {
        self.separated(values.iter().copied(), Self::value);
    }

    /// Writes `open`, the names of values, and `close`.
    pub fn value_list(&mut self, open: &str, close: &str, values: &[Value]) {
        self.list(open, close, values.iter().copied(), Self::value);
    }

    /// Writes the type of a value.
    #[inline]
    pub fn type_of(&mut self, value: Value) {
        self.printer.ty(self.body.type_of(value));
    }

    /// Writes the types of values, with commas between them.
    pub fn types_of(&mut self, values: &[Value]) {
        self.separated(values.iter().copied(), Self::type_of);
    }

    /// Writes ` : type`, with the type of `value`.
    pub fn colon_type_of(&mut self, value: Value) {
        self.text(" : ");
        self.type_of(value);
    }

    /// Writes the name of a block.
    pub fn successor(&mut self, block: Block) {
        self.printer.text("^bb");
        self.printer.integer(self.names.block_number(block).into());
    }

    /// Writes `(%argument = %initial, ...)`.
    pub fn assignments(&mut self, arguments: &[Value], initial: &[Value]) {
        self.list(
            "(",
            ")",
            arguments.iter().zip(initial),
            |p, (&argument, &initial)| {
                p.value(argument);
                p.text(" = ");
                p.value(initial);
            },
        );
    }

    /// Writes the results of `map`, with commas between them, and `operands` in the place of its
    /// inputs.
    pub fn affine_items(&mut self, map: &AffineMap, operands: &[Value]) {
        let (dims, symbols) = operands.split_at(map.num_dims() as usize);
        self.separated(map.results(), |p, result| {
            result.write_with(&mut p.printer.out, &mut |out, leaf| match leaf {
                AffineExprKind::Dim(position) => p.names.write(dims[position as usize], true, out),
                AffineExprKind::Symbol(position) => {
                    out.push_str("symbol(");
                    p.names.write(symbols[position as usize], true, out);
                    out.push(')');
                }
                _ => unreachable!("only dimensions and symbols have names"),
            });
        });
    }

    /// Writes what [`OpParser::index_list`](crate::OpParser::index_list) reads.
    pub fn index_list(&mut self, open: &str, close: &str, values: &[Value], integers: &[i64]) {
        let mut values = values.iter();
        self.list(open, close, integers, |p, &integer| {
            match (integer == DYNAMIC).then(|| values.next()).flatten() {
                Some(&value) => p.value(value),
                None => p.integer(integer),
            }
        });
    }
}
