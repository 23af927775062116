//! Whether an op has the operands, results, properties, regions and successors that its kind
//! declares.

use super::{Verifier, variables};
use crate::op::info::{Arity, OpInfo, Presence, Segments, TypeRule, TypeSource, Types, ValueField};
use crate::{Result, Value, ensure};

pub(super) fn verify(v: &Verifier) -> Result {
    let kind = v.kind(v.op);
    if !kind.is_registered() {
        return Ok(());
    }
    let info = kind.0;
    properties(v, info)?;

    let operands = v.operands(v.op);
    let results = v.results(v.op);
    let operand_segments = v.operand_segments(v.op);
    let operand_segments = values(v, "operand", info.operands, operands, operand_segments)?;
    let result_segments = values(v, "result", info.results, results, v.result_segments(v.op))?;
    let field_values = |field: u8| match usize::from(field).checked_sub(info.operands.len()) {
        None => &operands[operand_segments.range(field.into())],
        Some(index) => &results[result_segments.range(index)],
    };

    for rule in info.rules {
        type_rule(v, rule, field_values)?;
    }
    if let Some(infer) = info.infer {
        let inferred = infer(&v.blueprint(v.op), v)
            .ok_or_else(|| v.error("has operands that give no result types"))?;
        v.expect_types("its results", results, &inferred)?;
    }

    regions(v, info)?;
    let successor_fields = info.successors.iter().map(|&(_, arity)| arity);
    count(v, "successor", successor_fields, v.successors(v.op).len())?;

    match info.trees_with_variables() {
        Some(trees) => variables::verify(v, trees, field_values),
        None => Ok(()),
    }
}

#[inline]
fn properties(v: &Verifier, info: &OpInfo) -> Result {
    for (field, &slot) in info.properties.iter().zip(v.properties(v.op)) {
        let name = field.name;
        let Some(value) = slot else {
            let is_required = matches!(field.presence, Presence::Required);
            ensure!(v, !is_required, "needs the attribute '{name}'");
            continue;
        };
        ensure!(
            v,
            field.constraint.admits(value),
            "needs '{name}' to be {}, not {value}",
            field.constraint.tree()
        );
    }
    Ok(())
}

#[inline]
fn regions(v: &Verifier, info: &OpInfo) -> Result {
    let regions = v.regions(v.op);
    let arities = info.regions.iter().map(|field| field.arity);
    count(v, "region", arities, regions.len())?;

    for (index, &region) in regions.iter().enumerate() {
        // Only the last field can be a list.
        let field = &info.regions[index.min(info.regions.len() - 1)];
        ensure!(
            v,
            !field.needs_block || v.entry(region).is_some(),
            "needs a block in its region '{}'",
            field.name
        );
    }
    Ok(())
}

#[inline]
fn count(
    v: &Verifier,
    what: &str,
    fields: impl ExactSizeIterator<Item = Arity>,
    actual: usize,
) -> Result {
    let declared = fields.len();
    let least = fields.filter(|&arity| arity == Arity::One).count();
    let plural = if least == 1 { "" } else { "s" };
    ensure!(
        v,
        actual == least || least < declared,
        "needs {least} {what}{plural}, but has {actual}"
    );
    ensure!(
        v,
        actual >= least,
        "needs at least {least} {what}{plural}, but has {actual}"
    );
    Ok(())
}

#[inline]
fn values(
    v: &Verifier,
    what: &str,
    fields: &[ValueField],
    values: &[Value],
    segments: Option<Segments>,
) -> Result<Segments> {
    let Some(segments) = segments else {
        count(
            v,
            what,
            fields.iter().map(|field| field.arity),
            values.len(),
        )?;
        let names = fields
            .iter()
            .map(|field| field.name)
            .collect::<Vec<_>>()
            .join(", ");
        return Err(v.error(format_args!(
            "has {} {what}s, which its segments do not share out over {names}",
            values.len()
        )));
    };
    let mut rest = values.iter();
    for (index, field) in fields.iter().enumerate() {
        for &value in rest.by_ref().take(segments.size(index)) {
            let ty = v.type_of(value);
            ensure!(
                v,
                field.constraint.admits(ty),
                "needs its {what} '{}' to be {}, not {ty}",
                field.name,
                field.constraint.tree()
            );
        }
    }
    Ok(segments)
}

#[inline]
fn type_rule<'a>(
    v: &Verifier,
    rule: &TypeRule,
    field_values: impl Fn(u8) -> &'a [Value],
) -> Result {
    let info = v.kind(v.op).0;
    let target = info.value_field(rule.target).name;
    let source = || match rule.source {
        TypeSource::Field(field) => info.value_field(field).name,
        TypeSource::Property(slot) => info.properties[usize::from(slot)].name,
        TypeSource::Exact => target,
    };
    let values = field_values(rule.target);
    let first_type_of = |field| Some(v.type_of(*field_values(field).first()?));

    match rule.apply(info, v.properties(v.op), first_type_of) {
        Types::Each(expected) => {
            for &value in values {
                let actual = v.type_of(value);
                ensure!(
                    v,
                    actual == expected,
                    "needs '{target}' to be {expected} to go with '{}', not {actual}",
                    source()
                );
            }
            Ok(())
        }
        Types::List(types) => v.expect_types(format_args!("'{target}'"), values, &types),
        Types::Unknown => {
            let has_no_source =
                matches!(rule.source, TypeSource::Field(field) if field_values(field).is_empty());
            ensure!(
                v,
                has_no_source,
                "has a '{}' that gives no type for '{target}'",
                source()
            );
            Ok(())
        }
    }
}
