//! The custom form that all function-like ops share.

use super::OpParser;
use crate::{Attribute, Diagnostic, NamedAttribute, NewOp, OpClass, Result, Type};

/// The attributes of some of a list's items, by position.
type Sparse = Vec<(usize, Attribute)>;

fn dense(count: usize, sparse: Sparse) -> Option<Attribute> {
    sparse.first()?;
    let mut all = vec![Attribute::dictionary([]); count];
    sparse
        .into_iter()
        .for_each(|(index, attributes)| all[index] = attributes);
    Some(Attribute::array(all))
}

impl OpParser<'_> {
    /// Takes `private @name(%a: i32 {attributes}) -> f32 attributes {...} { body
    /// }` for an op `T` that has one region and the properties `sym_name`, `sym_visibility`, `function_type`, `arg_attrs` and `res_attrs`.
    pub fn function<T: OpClass>(&mut self) -> Result<NewOp<T>> {
        let visibility = ["public", "private", "nested"]
            .into_iter()
            .find(|keyword| self.eat(keyword));
        let name = self.symbol_name()?;
        let mut arguments = Vec::new();
        let mut input_attributes = Sparse::new();
        let mut count = 0;
        let inputs = self.list("(", ")", |p| {
            if count > 0 && p.is_at_value() == arguments.is_empty() {
                return Err(p.error("either all arguments have names or none has"));
            }
            count += 1;
            let mut attributes = |p: &mut Self| p.item_attributes(count - 1, &mut input_attributes);
            if p.is_at_value() {
                let argument = p.typed_argument(attributes)?;
                arguments.push(argument);
                return Ok(argument.ty);
            }
            let ty = p.ty()?;
            attributes(p)?;
            p.optional_location(Default::default()).map(|_| ty)
        })?;
        let mut results = Vec::new();
        let mut result_attributes = Sparse::new();
        if self.eat("->") {
            if self.is_at("(") {
                self.list("(", ")", |p| {
                    results.push(p.ty()?);
                    p.item_attributes(results.len() - 1, &mut result_attributes)
                })?;
            } else {
                results.push(self.ty()?);
            }
        }
        let implied = [
            ("arg_attrs", dense(inputs.len(), input_attributes)),
            ("res_attrs", dense(results.len(), result_attributes)),
            (
                "function_type",
                Some(Type::function(inputs, results).into()),
            ),
            ("sym_name", Some(Attribute::string(name.as_str()))),
            ("sym_visibility", visibility.map(Attribute::string)),
        ];
        let location = self.location();
        let attributes: Vec<NamedAttribute> = self.attributes_with_keyword()?;
        let mut op = NewOp::of_kind(T::kind()).with_attributes(&attributes);
        for (index, (name, value)) in implied.into_iter().enumerate() {
            if (index >= 2 || value.is_some()) && op.property(name).is_some() {
                return Err(Diagnostic::error(
                    location,
                    format_args!("'{name}' is given by the signature"),
                ));
            }
            if let (Some(slot), Some(_)) = (op.kind.0.slot_named(name), value) {
                op.properties[slot] = value;
            }
        }
        if self.is_at("{") {
            let location = self.location();
            let region = self.region(arguments)?;
            if self.body.entry(region).is_none() {
                return Err(Diagnostic::error(
                    location,
                    "a function's body cannot be empty; leave out the braces",
                ));
            }
            op.regions.push(region);
        }
        Ok(op.retyped())
    }

    #[inline]
    fn item_attributes(&mut self, index: usize, all: &mut Sparse) -> Result {
        let attributes = self.attributes()?;
        if !attributes.is_empty() {
            all.push((index, Attribute::dictionary(attributes)));
        }
        Ok(())
    }
}
