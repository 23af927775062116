//! Custom directives that formats of any dialect can use.

use crate::{Argument, Attribute, OpParser, OpPrinter, Property, Result, Type, Value, ValueUse};

/// `custom<IndexList>($values, $integers)`: a list such as `[%a, 4]`, kept as operands and a
/// `Prop<[i64]>`.
pub struct IndexList;

impl IndexList {
    /// See [`OpParser::index_list`].
    pub fn parse(p: &mut OpParser) -> Result<(Vec<ValueUse>, Attribute)> {
        p.index_list("[", "]")
            .map(|(values, integers)| (values, <[i64]>::encode(&integers)))
    }

    /// See [`OpPrinter::index_list`].
    pub fn print(p: &mut OpPrinter, values: &[Value], integers: &[i64]) {
        p.index_list("[", "]", values, integers);
    }
}

/// `custom<ResultTypes>(type($results))`: one type, or any number in parentheses.
pub struct ResultTypes;

impl ResultTypes {
    /// Takes `i32` or `(i32, f32)`.
    pub fn parse(p: &mut OpParser) -> Result<Vec<Type>> {
        p.result_types()
    }

    /// Writes parentheses only where they are needed.
    pub fn print(p: &mut OpPrinter, types: &[Type]) {
        p.result_types(types);
    }
}

/// `custom<TypeList>(type($results))`: as [`ResultTypes`], but always written in parentheses.
pub struct TypeList;

impl TypeList {
    /// Takes `i32` or `(i32, f32)`.
    pub fn parse(p: &mut OpParser) -> Result<Vec<Type>> {
        p.result_types()
    }

    /// Writes `(i32, f32)`.
    pub fn print(p: &mut OpPrinter, types: &[Type]) {
        p.list("(", ")", types, |p, &ty| p.ty(ty));
    }
}

/// `custom<InductionVariable>(arguments($body))`: `%i`, the first argument of a loop's body.
pub struct InductionVariable;

impl InductionVariable {
    /// Declares an argument of type `index`.
    pub fn parse(p: &mut OpParser, arguments: &mut Vec<Argument>) -> Result {
        arguments.push(p.argument(Type::INDEX)?);
        Ok(())
    }

    /// Writes the name of the first argument.
    pub fn print(p: &mut OpPrinter, arguments: &[Value]) {
        p.value(arguments[0]);
    }
}

/// `custom<InductionVariables>(arguments($body))`: `(%i, %j)`, the first arguments of the body of a
/// nest of loops.
pub struct InductionVariables;

impl InductionVariables {
    /// Declares arguments of type `index`.
    pub fn parse(p: &mut OpParser, arguments: &mut Vec<Argument>) -> Result {
        arguments.extend(p.list("(", ")", |p| p.argument(Type::INDEX))?);
        Ok(())
    }

    /// Writes the names of the arguments, up to the first that is no `index`.
    pub fn print(p: &mut OpPrinter, arguments: &[Value]) {
        let body = p.body();
        let is_index = |argument: &Value| body.type_of(*argument) == Type::INDEX;
        let indices = arguments.iter().copied().take_while(is_index);
        p.list("(", ")", indices, OpPrinter::value);
    }
}

/// `custom<CarriedValues>($inits, type($inits), type($results), arguments($body))`:
/// `(%sum = %zero) -> (f32)`, the values that a loop carries, which are the last arguments of its
/// body.
pub struct CarriedValues;

impl CarriedValues {
    /// Declares an argument for each value. The values and the results have the same types.
    pub fn parse(
        p: &mut OpParser,
        arguments: &mut Vec<Argument>,
    ) -> Result<(Vec<ValueUse>, Vec<Type>, Vec<Type>)> {
        let (carried, inits) = p.assignments()?;
        p.expect("->")?;
        let types = p.result_types()?;
        p.expect_type_count(&inits, types.len())?;
        for (mut argument, &ty) in carried.into_iter().zip(&types) {
            argument.ty = ty;
            arguments.push(argument);
        }
        Ok((inits, types.clone(), types))
    }

    /// Writes each of the last arguments with its initial value, and then their types.
    pub fn print(
        p: &mut OpPrinter,
        inits: &[Value],
        types: &[Type],
        _: &[Type],
        arguments: &[Value],
    ) {
        p.assignments(&arguments[arguments.len() - inits.len()..], inits);
        p.text(" -> ");
        TypeList::print(p, types);
    }
}
