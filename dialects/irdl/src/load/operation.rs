//! The table of one `irdl.operation`.

use laminir::__private::{
    Arity, LoadedOp, OpInfo, Presence, PropertyField, RegionConstraint, RegionField, ValueField,
};
use laminir::*;

use super::constraints::not_loadable;
use super::{Constraints, Loader, full_name, marks};
use crate::extensions::{
    KNOWN_TRAITS, NEEDS_BLOCK, OPTIONAL, PARENTS, PROPERTIES, TERMINATOR, TRAITS,
};
use crate::{Attributes, Count, Definition, OperandsOp, RegionOp, Regions, ResultsOp, ValueList};

/// The tables number fields with one byte.
const MAX_FIELDS: usize = 250;

pub fn make(
    loader: &Loader,
    body: &Body,
    definition: &View<Definition>,
    constraints: &Constraints,
) -> Result<OpKind> {
    let op = definition.id;
    let operands = value_fields::<OperandsOp>(body, definition, constraints)?;
    let results = value_fields::<ResultsOp>(body, definition, constraints)?;
    let mut properties = property_fields(body, definition, constraints)?;
    if operands.len() + results.len() > MAX_FIELDS || properties.len() > MAX_FIELDS {
        let limit = format_args!("{MAX_FIELDS} operands and results, and as many attributes");
        return Err(body.error_at(op, format_args!("may declare at most {limit}")));
    }
    let operand_segments = segment_slot(&operands, "operandSegmentSizes", &mut properties);
    let result_segments = segment_slot(&results, "resultSegmentSizes", &mut properties);
    let (regions, region_constraints) = region_fields(body, definition, constraints)?;

    let parents = marks::read::<Vec<String>>(body, op, PARENTS)?.unwrap_or_default();
    let terminator = marks::read::<str>(body, op, TERMINATOR)?;
    for name in parents.iter().chain(&terminator) {
        check_op_name(loader, body, op, name)?;
    }

    let declared = marks::read::<Vec<String>>(body, op, TRAITS)?.unwrap_or_default();
    let mut traits = find_traits(body, op, &declared)?;
    traits.extend(terminator.map(|_| Trait::SingleBlock));
    if traits.contains(&Trait::SymbolTable) && regions.len() != 1 {
        return Err(body.error_at(op, "needs exactly one region to be a SymbolTable"));
    }

    let loaded = LoadedOp {
        has_properties: marks::has(body, op, PROPERTIES)?,
        parents,
        terminator,
        regions: region_constraints,
    };
    Ok(OpKind(leak(OpInfo {
        docs: marks::docs(body, op)?,
        traits: Traits::of(&traits),
        operands: operands.leak(),
        results: results.leak(),
        properties: properties.leak(),
        regions: regions.leak(),
        operand_segments,
        result_segments,
        declared: declared.leak(),
        loaded: Some(leak(loaded)),
        ..OpInfo::named(full_name(body, op))
    })))
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn value_fields<List: OpFamily>(
    body: &Body,
    definition: &Definition,
    constraints: &Constraints,
) -> Result<Vec<ValueField>> {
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
        let tree = leak(constraints.tree(constraint)?);
        fields.push(ValueField::loaded(list.names[index], arity, tree));
    }
    Ok(fields)
}

fn property_fields(
    body: &Body,
    definition: &Definition,
    constraints: &Constraints,
) -> Result<Vec<PropertyField>> {
    let mut declared = Vec::new();
    for op in definition.ops(body) {
        if let Some(name) = marks::read::<str>(body, op, OPTIONAL)? {
            declared.push((name, Presence::Optional, body.result(op)));
        }
    }
    if let Some(list) = definition.list::<Attributes>(body) {
        let entries = list.names.iter().zip(&list.constraints);
        declared.extend(entries.map(|(&name, &it)| (name, Presence::Required, it)));
    }

    // As in MLIR, the last constraint of a name is the one that counts.
    let mut seen = std::collections::HashSet::new();
    let mut fields = Vec::new();
    for &(name, presence, constraint) in declared.iter().rev() {
        if seen.insert(name) {
            let tree = leak(constraints.tree(constraint)?);
            fields.push(PropertyField::loaded(name, presence, tree));
        }
    }
    fields.reverse();
    Ok(fields)
}

/// The property `name`, which holds the length of each of `fields`, if those could be in doubt.
fn segment_slot(
    fields: &[ValueField],
    name: &'static str,
    properties: &mut Vec<PropertyField>,
) -> Option<u8> {
    if fields.iter().filter(|it| it.arity != Arity::One).count() < 2 {
        return None;
    }
    let declared = properties.iter().position(|it| it.name == name);
    let slot = declared.unwrap_or_else(|| {
        properties.push(PropertyField::new::<[i32]>(name, Presence::Required));
        properties.len() - 1
    });
    Some(slot as u8)
}

fn region_fields(
    body: &Body,
    definition: &Definition,
    constraints: &Constraints,
) -> Result<(Vec<RegionField>, Vec<RegionConstraint>)> {
    let mut fields = Vec::new();
    let mut shapes = Vec::new();
    let Some(list) = definition.list::<Regions>(body) else {
        return Ok((fields, shapes));
    };
    for (&name, &value) in list.names.iter().zip(&list.constraints) {
        let region = body.producer::<RegionOp>(value);
        let region = region.ok_or_else(|| not_loadable(body, value))?;
        fields.push(RegionField {
            name,
            arity: Arity::One,
            needs_block: marks::has(body, region.id, NEEDS_BLOCK)?,
        });
        let arguments = constraints.trees(&region.arguments)?;
        shapes.push(RegionConstraint {
            arguments: region.has_arguments.then_some(arguments),
            blocks: region.blocks.map(|count| count as usize),
        });
    }
    Ok((fields, shapes))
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
        let Some(&(_, found)) = KNOWN_TRAITS.iter().find(|(known, _)| known == name) else {
            let hint = did_you_mean(name, KNOWN_TRAITS.map(|(known, _)| known));
            return Err(body.error_at(op, format_args!("cannot have the trait '{name}'{hint}")));
        };
        if traits.contains(&found) {
            return Err(body.error_at(op, format_args!("has the trait '{name}' twice")));
        }
        traits.push(found);
    }
    Ok(traits)
}
