//! The text of parameters and results with their attributes, as in `(i8 {llvm.signext}) -> i32`.

use laminir::prelude::*;

/// The parameters or the results.
#[derive(Default)]
pub(super) struct Items {
    pub types: Vec<Type>,
    attributes: Vec<Vec<NamedAttribute>>,
}

impl Items {
    pub fn push(&mut self, ty: Type, attributes: Vec<NamedAttribute>) {
        self.types.push(ty);
        self.attributes.push(attributes);
    }

    /// Takes `type {attributes}`.
    pub fn parse_item(&mut self, p: &mut OpParser) -> Result {
        let ty = p.ty()?;
        self.push(ty, p.attributes()?);
        Ok(())
    }

    /// Takes `(items)`.
    pub fn parse_list(p: &mut OpParser) -> Result<Self> {
        let mut items = Self::default();
        p.list("(", ")", |p| items.parse_item(p))?;
        Ok(items)
    }

    /// Takes what follows an arrow: `(items)`, or one type.
    pub fn parse_results(p: &mut OpParser) -> Result<Self> {
        if p.is_at("(") {
            return Self::parse_list(p);
        }
        let mut items = Self::default();
        items.push(p.ty()?, Vec::new());
        Ok(items)
    }

    /// The property `name`, with a dictionary for each item, unless all would be empty.
    pub fn property(&self, name: &str) -> Option<NamedAttribute> {
        require(self.attributes.iter().any(|entries| !entries.is_empty()))?;
        let dictionaries = self.attributes.iter().cloned().map(Attribute::dictionary);
        Some((name.into(), Attribute::array(dictionaries)))
    }
}

fn entries(all: Option<&[Attribute]>, index: usize) -> &'static [NamedAttribute] {
    let dictionary = all.and_then(|all| all.get(index)?.as_dictionary());
    dictionary.unwrap_or_default()
}

/// Writes ` {attributes}` for item number `index`, if it has any.
pub(super) fn print_item_attributes(p: &mut OpPrinter, all: Option<&[Attribute]>, index: usize) {
    if let entries @ [_, ..] = entries(all, index) {
        p.text(" ");
        p.dictionary(entries.iter().map(|&(name, value)| (name.as_str(), value)));
    }
}

pub(super) fn print_items(p: &mut OpPrinter, types: &[Type], attributes: Option<&[Attribute]>) {
    p.separated(types.iter().enumerate(), |p, (index, &ty)| {
        p.ty(ty);
        print_item_attributes(p, attributes, index);
    });
}

/// Writes ` -> result`.
pub(super) fn print_result(
    p: &mut OpPrinter,
    result: Option<Type>,
    attributes: Option<&[Attribute]>,
) {
    let is_bare = result.is_some() && entries(attributes, 0).is_empty();
    p.text(if is_bare { " -> " } else { " -> (" });
    print_items(p, result.as_slice(), attributes);
    p.text(if is_bare { "" } else { ")" });
}

/// The types at the end of a call: `: (arguments) -> result`, with that of the callee first if it is
/// a value.
pub(super) struct CallTypes {
    /// The callee if it is a value, and then the arguments.
    pub operands: Vec<Value>,
    pub result: Option<Type>,
    /// `arg_attrs` and `res_attrs`.
    pub properties: Vec<NamedAttribute>,
}

impl CallTypes {
    pub fn parse(
        p: &mut OpParser,
        callee: Option<ValueUse>,
        arguments: &[ValueUse],
    ) -> Result<Self> {
        p.expect(":")?;
        let mut operands = Vec::new();
        if let Some(callee) = callee {
            let ty = p.ty()?;
            operands.push(p.resolve(callee, ty)?);
            p.expect(",")?;
        }
        let parameters = Items::parse_list(p)?;
        p.expect("->")?;
        let results = Items::parse_results(p)?;
        if results.types.len() > 1 || results.types.contains(&crate::VoidType.into()) {
            return Err(p.op_error("has one result that is not void, or none"));
        }

        operands.extend(p.resolve_all(arguments, &parameters.types)?);
        let properties = [
            parameters.property("arg_attrs"),
            results.property("res_attrs"),
        ];
        Ok(Self {
            operands,
            result: results.types.first().copied(),
            properties: properties.into_iter().flatten().collect(),
        })
    }

    pub fn print(p: &mut OpPrinter, op: Op, callee: Option<Value>, arguments: &[Value]) {
        let body = p.body();
        let dictionaries = |name| body.attribute(op, name).and_then(Attribute::as_array);
        p.text(" : ");
        if let Some(callee) = callee {
            p.type_of(callee);
            p.text(", ");
        }
        p.text("(");
        print_items(p, &body.types_of(arguments), dictionaries("arg_attrs"));
        p.text(")");
        let result = body.results(op).first().map(|&result| body.type_of(result));
        print_result(p, result, dictionaries("res_attrs"));
    }
}
