//! The custom form that all function-like ops share.

use super::{OpPrinter, RegionStyle};
use crate::{Attribute, FunctionType, Op, Type, Value};

/// The properties that the signature shows.
const SHOWN: [&str; 5] = [
    "sym_name",
    "sym_visibility",
    "function_type",
    "arg_attrs",
    "res_attrs",
];

/// MLIR defines no alias for what only the attributes of a named argument hold. Beyond this size we
/// do, since the text could otherwise grow exponentially.
const MAX_UNALIASED_PARTS: usize = 256;

impl OpPrinter<'_> {
    /// Writes what [`OpParser::function`](crate::OpParser::function) reads.
    pub fn function(&mut self, op: impl Into<Op>, signature: &FunctionType) {
        let body = self.body;
        let op = op.into();
        let visibility = body.attribute(op, "sym_visibility");
        if let Some(visibility) = visibility.and_then(Attribute::as_str) {
            write!(self, " {visibility}");
        }
        self.text(" ");
        self.symbol_name(body.symbol_name(op).unwrap_or_default());

        let dictionaries = |name| {
            let array = body.attribute(op, name).and_then(Attribute::as_array);
            array.unwrap_or_default()
        };
        let region = body.regions(op)[0];
        let entry = body.entry(region);
        match entry {
            Some(entry) => self.named_inputs(body.arguments(entry), dictionaries("arg_attrs")),
            None => self.types_with_attributes("(", &signature.inputs, dictionaries("arg_attrs")),
        }
        self.function_results(&signature.results, dictionaries("res_attrs"));

        self.attributes_with_keyword(op, &SHOWN);
        if entry.is_some() {
            self.text(" ");
            self.region(region, RegionStyle::Unlabelled);
        }
    }

    fn named_inputs(&mut self, arguments: &[Value], dictionaries: &[Attribute]) {
        let numbered = arguments.iter().enumerate();
        self.list("(", ")", numbered, |p, (index, &argument)| {
            p.typed_argument(argument, |p| {
                let write = |p: &mut Self| p.item_attributes(dictionaries, index);
                match dictionaries.get(index) {
                    Some(small) if small.parts() <= MAX_UNALIASED_PARTS => {
                        p.unvisited("", "", write)
                    }
                    _ => write(p),
                }
            });
        });
    }

    fn function_results(&mut self, types: &[Type], dictionaries: &[Attribute]) {
        let is_empty = |item: &Attribute| item.as_dictionary().is_none_or(<[_]>::is_empty);
        if dictionaries.iter().all(is_empty) {
            self.optional_arrow_types(types);
        } else {
            self.types_with_attributes(" -> (", types, dictionaries);
        }
    }

    fn types_with_attributes(&mut self, open: &str, types: &[Type], dictionaries: &[Attribute]) {
        self.list(open, ")", types.iter().enumerate(), |p, (index, &ty)| {
            p.ty(ty);
            p.item_attributes(dictionaries, index);
        });
    }

    #[inline]
    fn item_attributes(&mut self, all: &[Attribute], index: usize) {
        if let Some(entries @ [_, ..]) = all
            .get(index)
            .and_then(|attributes| attributes.as_dictionary())
        {
            self.text(" ");
            self.dictionary(entries.iter().map(|&(name, value)| (name.as_str(), value)));
        }
    }
}
