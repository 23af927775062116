//! The custom form that all function-like ops share.

use super::{OpPrinter, RegionStyle};
use crate::{Attribute, FunctionType, Op};

impl OpPrinter<'_> {
    /// Writes what [`OpParser::function`](crate::OpParser::function) reads.
    pub fn function(&mut self, op: impl Into<Op>, signature: &FunctionType) {
        let body = self.body;
        let op = op.into();
        if let Some(visibility) = body
            .attribute(op, "sym_visibility")
            .and_then(Attribute::as_str)
        {
            write!(self, " {visibility}");
        }
        self.text(" ");
        self.symbol_name(body.symbol_name(op).unwrap_or_default());
        let all = |name| {
            body.attribute(op, name)
                .and_then(Attribute::as_array)
                .unwrap_or_default()
        };
        let input_attributes = all("arg_attrs");
        let result_attributes = all("res_attrs");
        let region = body.regions(op)[0];
        match body.entry(region) {
            Some(entry) => self.list(
                "(",
                ")",
                body.arguments(entry).iter().enumerate(),
                |p, (index, &argument)| {
                    p.typed_argument(argument, |p| p.item_attributes(input_attributes, index));
                },
            ),
            None => self.list(
                "(",
                ")",
                signature.inputs.iter().enumerate(),
                |p, (index, &ty)| {
                    p.ty(ty);
                    p.item_attributes(input_attributes, index);
                },
            ),
        }
        if result_attributes
            .iter()
            .all(|attributes| attributes.as_dictionary().is_none_or(<[_]>::is_empty))
        {
            self.optional_arrow_types(&signature.results);
        } else {
            self.list(
                " -> (",
                ")",
                signature.results.iter().enumerate(),
                |p, (index, &ty)| {
                    p.ty(ty);
                    p.item_attributes(result_attributes, index);
                },
            );
        }
        self.attributes_with_keyword(
            op,
            &[
                "sym_name",
                "sym_visibility",
                "function_type",
                "arg_attrs",
                "res_attrs",
            ],
        );
        if body.entry(region).is_some() {
            self.text(" ");
            self.region(region, RegionStyle::Unlabelled);
        }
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
