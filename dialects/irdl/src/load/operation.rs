//! The table of one `irdl.operation`.

use laminir::*;
use laminir_declare::{Arity, Field, OpDeclaration, RegionConstraint};

use super::constraints::not_loadable;
use super::{Constraints, Loader, full_name, marks};
use crate::extensions::{
    KNOWN_TRAITS, NEEDS_BLOCK, OPTIONAL, PARENTS, PROPERTIES, TERMINATOR, TRAITS,
};
use crate::{Attributes, Count, Definition, OperandsOp, RegionOp, Regions, ResultsOp, ValueList};

pub fn make(
    loader: &Loader,
    body: &Body,
    definition: &View<Definition>,
    constraints: &Constraints,
) -> Result<OpKind> {
    let op = definition.id;
    let mut declaration = OpDeclaration::new(full_name(body, op));
    declaration.fields = value_fields::<OperandsOp>(body, definition, constraints, Field::operand)?;
    let fields = &mut declaration.fields;
    fields.extend(value_fields::<ResultsOp>(
        body,
        definition,
        constraints,
        Field::result,
    )?);
    fields.extend(property_fields(body, definition, constraints)?);
    fields.extend(region_fields(body, definition, constraints)?);

    declaration.parents = marks::read::<Vec<String>>(body, op, PARENTS)?.unwrap_or_default();
    declaration.terminator = marks::read::<str>(body, op, TERMINATOR)?;
    for name in declaration.parents.iter().chain(&declaration.terminator) {
        check_op_name(loader, body, op, name)?;
    }

    let traits = marks::read::<Vec<String>>(body, op, TRAITS)?.unwrap_or_default();
    declaration.traits = find_traits(body, op, &traits)?;
    declaration.docs = marks::docs(body, op)?;
    declaration.has_properties = marks::has(body, op, PROPERTIES)?;
    declaration.infers_types = false;
    declaration
        .finish()
        .map_err(|problem| body.error_at(op, problem))
}

fn value_fields<List: OpFamily>(
    body: &Body,
    definition: &Definition,
    constraints: &Constraints,
    make: fn(&'static str, Arity, ConstraintTree) -> Field,
) -> Result<Vec<Field>> {
    let list = definition.list::<List>(body);
    let Some(list) = list.and_then(|list| body.cast::<ValueList>(list.id)) else {
        return Ok(Vec::new());
    };
    let mut fields = Vec::new();
    for (index, &constraint) in list.constraints.iter().enumerate() {
        let arity = match list.variadicity.counts[index] {
            Count::Single => Arity::One,
            Count::Optional => Arity::Optional,
            Count::Variadic => Arity::Many,
        };
        fields.push(make(
            list.names[index],
            arity,
            constraints.tree(constraint)?,
        ));
    }
    Ok(fields)
}

fn property_fields(
    body: &Body,
    definition: &Definition,
    constraints: &Constraints,
) -> Result<Vec<Field>> {
    let mut declared = Vec::new();
    for op in definition.ops(body) {
        if let Some(name) = marks::read::<str>(body, op, OPTIONAL)? {
            declared.push((name, Arity::Optional, body.result(op)));
        }
    }
    if let Some(list) = definition.list::<Attributes>(body) {
        let entries = list.names.iter().zip(&list.constraints);
        declared.extend(entries.map(|(&name, &it)| (name, Arity::One, it)));
    }

    // As in MLIR, the last constraint of a name is the one that counts.
    let mut seen = std::collections::HashSet::new();
    let mut fields = Vec::new();
    for &(name, arity, constraint) in declared.iter().rev() {
        if seen.insert(name) {
            let field = Field::attribute(name, constraints.tree(constraint)?);
            fields.push(if arity == Arity::Optional {
                field.optional()
            } else {
                field
            });
        }
    }
    fields.reverse();
    Ok(fields)
}

fn region_fields(
    body: &Body,
    definition: &Definition,
    constraints: &Constraints,
) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    let Some(list) = definition.list::<Regions>(body) else {
        return Ok(fields);
    };
    for (&name, &value) in list.names.iter().zip(&list.constraints) {
        let region = body.producer::<RegionOp>(value);
        let region = region.ok_or_else(|| not_loadable(body, value))?;
        let needs_block = marks::has(body, region.id, NEEDS_BLOCK)?;
        let arguments = constraints.trees(&region.arguments)?;
        let constraint = RegionConstraint {
            arguments: region.has_arguments.then_some(arguments),
            blocks: region.blocks.map(|count| count as usize),
        };
        fields.push(Field::region(name, needs_block, constraint));
    }
    Ok(fields)
}

/// An op of a dialect that is not known may still come, from a later file.
fn check_op_name(loader: &Loader, body: &Body, op: Op, name: &str) -> Result {
    let dialect = name.split_once('.').map_or("", |(dialect, _)| dialect);
    let known = || {
        let registered = loader.context.op_kinds().map(OpKind::name);
        registered.chain(loader.op_names.iter().copied())
    };
    let is_known = loader.op_names.contains(name) || loader.context.op_kind(name).is_some();
    let is_of_dialect = |other: &str| other.split_once('.').is_some_and(|it| it.0 == dialect);
    if !is_known && (dialect.is_empty() || known().any(is_of_dialect)) {
        let hint = did_you_mean(name, known());
        let message = format_args!("names the op '{name}', which is not known{hint}");
        return Err(body.error_at(op, message));
    }
    Ok(())
}

fn find_traits(body: &Body, op: Op, names: &[&str]) -> Result<Vec<Trait>> {
    let mut traits = Vec::new();
    for name in names {
        let Some(&found) = KNOWN_TRAITS.iter().find(|known| known.name() == *name) else {
            let hint = did_you_mean(name, KNOWN_TRAITS.map(Trait::name));
            return Err(body.error_at(op, format_args!("cannot have the trait '{name}'{hint}")));
        };
        if traits.contains(&found) {
            return Err(body.error_at(op, format_args!("has the trait '{name}' twice")));
        }
        traits.push(found);
    }
    Ok(traits)
}
