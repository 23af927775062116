//! The custom form that all function-like ops share.

use super::{Argument, OpParser};
use crate::{Attribute, Diagnostic, Location, NamedAttribute, NewOp, OpClass, Result, Type};

/// The attributes of some of a list's items, by position.
type Sparse = Vec<(usize, Attribute)>;

/// The inputs or the results of a signature.
#[derive(Default)]
struct Items {
    types: Vec<Type>,
    attributes: Sparse,
}

impl Items {
    /// An array with a dictionary for each item, unless all would be empty.
    fn dictionaries(&self) -> Option<Attribute> {
        if self.attributes.is_empty() {
            return None;
        }
        let mut all = vec![Attribute::dictionary([]); self.types.len()];
        for &(index, dictionary) in &self.attributes {
            all[index] = dictionary;
        }
        Some(Attribute::array(all))
    }
}

/// Sets a property that the signature decides, and so the dictionary at `location` must not give.
fn imply(op: &mut NewOp, name: &str, value: Option<Attribute>, location: Location) -> Result {
    if op.property(name).is_some() {
        let message = format_args!("'{name}' is given by the signature");
        return Err(Diagnostic::error(location, message));
    }
    if let Some(slot) = op.kind.0.slot_named(name)
        && value.is_some()
    {
        op.properties[slot] = value;
    }
    Ok(())
}

impl OpParser<'_> {
    /// Takes `private @name(%a: i32 {attributes}) -> f32 attributes {...} {...}`, for an op `T`
    /// that has one region and the properties `sym_name`, `sym_visibility`, `function_type`,
    /// `arg_attrs` and `res_attrs`.
    pub fn function<T: OpClass>(&mut self) -> Result<NewOp<T>> {
        let visibility = ["public", "private", "nested"]
            .into_iter()
            .find(|keyword| self.eat(keyword));
        let name = self.symbol_name()?;
        let (inputs, arguments) = self.function_inputs()?;
        let results = self.function_results()?;

        let location = self.location();
        let attributes: Vec<NamedAttribute> = self.attributes_with_keyword()?;
        let mut op = NewOp::of_kind(T::kind()).with_attributes(&attributes);
        let mut imply = |name, value| imply(&mut op, name, value, location);
        // The dictionary may give these two where the signature does not.
        for (name, items) in [("arg_attrs", &inputs), ("res_attrs", &results)] {
            if let Some(dictionaries) = items.dictionaries() {
                imply(name, Some(dictionaries))?;
            }
        }
        let signature = Type::function(inputs.types, results.types);
        imply("function_type", Some(signature.into()))?;
        imply("sym_name", Some(Attribute::string(name.as_str())))?;
        imply("sym_visibility", visibility.map(Attribute::string))?;

        if self.is_at("{") {
            let location = self.location();
            let region = self.region(arguments)?;
            if self.body.entry(region).is_none() {
                let message = "a function's body cannot be empty; leave out the braces";
                return Err(Diagnostic::error(location, message));
            }
            op.regions.push(region);
        }
        Ok(op.retyped())
    }

    /// Takes the inputs. There is an argument for each if they have names, and else none.
    fn function_inputs(&mut self) -> Result<(Items, Vec<Argument>)> {
        let expected = self.names_before_parenthesis();
        let mut arguments = Vec::with_capacity(expected);
        let mut inputs = Items::default();
        inputs.types.reserve(expected);
        self.list("(", ")", |p| {
            let index = inputs.types.len();
            if index > 0 && p.is_at_value() == arguments.is_empty() {
                return Err(p.error("either all arguments have names or none has"));
            }

            let mut attributes = |p: &mut Self| p.item_attributes(index, &mut inputs.attributes);
            if p.is_at_value() {
                let argument = p.typed_argument(attributes)?;
                inputs.types.push(argument.ty);
                arguments.push(argument);
            } else {
                inputs.types.push(p.ty()?);
                attributes(p)?;
                p.optional_location(Location::default())?;
            }
            Ok(())
        })?;
        Ok((inputs, arguments))
    }

    /// About how many names come before the next `)`.
    fn names_before_parenthesis(&self) -> usize {
        const SHORTEST_ARGUMENT: &str = "%a:i1,";
        let rest = &self.text.as_bytes()[self.at..];
        let list = &rest[..memchr::memchr(b')', rest).unwrap_or(0)];
        let signs = memchr::memchr_iter(b'%', list).count();
        signs.min(list.len() / SHORTEST_ARGUMENT.len())
    }

    fn function_results(&mut self) -> Result<Items> {
        let mut results = Items::default();
        if !self.eat("->") {
            return Ok(results);
        }
        if self.is_at("(") {
            self.list("(", ")", |p| {
                results.types.push(p.ty()?);
                p.item_attributes(results.types.len() - 1, &mut results.attributes)
            })?;
        } else {
            results.types.push(self.ty()?);
        }
        Ok(results)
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
