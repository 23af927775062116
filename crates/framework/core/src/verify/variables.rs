//! Whether the fields of an op, each of which fits its own constraint, agree on what the variables
//! of those constraints stand for. The regions of a loaded op share these variables.

use super::Verifier;
use crate::op::info::{FieldTrees, RegionConstraint};
use crate::{Bindings, Region, Result, Value, ensure};

/// `field_values` gives the values of an operand or result field.
pub(super) fn verify<'a>(
    v: &Verifier,
    trees: &FieldTrees,
    field_values: impl Fn(u8) -> &'a [Value],
) -> Result {
    let info = v.kind(v.op).0;
    let bindings = &mut Bindings::default();

    let properties = info.properties.iter().zip(&trees.properties);
    for ((field, tree), &slot) in properties.zip(v.properties(v.op)) {
        let Some(value) = slot else { continue };
        let name = field.name;
        tree.check(value, bindings).map_err(|wanted| {
            v.error(format_args!("needs '{name}' to be {wanted}, not {value}"))
        })?;
    }

    for (field, tree) in (0..).zip(&trees.values) {
        let is_operand = usize::from(field) < info.operands.len();
        let role = if is_operand { "operand" } else { "result" };
        let name = info.value_field(field).name;
        for &value in field_values(field) {
            let ty = v.type_of(value);
            tree.check(ty, bindings).map_err(|wanted| {
                v.error(format_args!(
                    "needs its {role} '{name}' to be {wanted}, not {ty}"
                ))
            })?;
        }
    }

    let constraints = info.loaded.iter().flat_map(|loaded| &loaded.regions);
    for ((field, constraint), &region) in info.regions.iter().zip(constraints).zip(v.regions(v.op))
    {
        verify_region(v, field.name, region, constraint, bindings)?;
    }
    Ok(())
}

fn verify_region(
    v: &Verifier,
    name: &str,
    region: Region,
    constraint: &RegionConstraint,
    bindings: &mut Bindings,
) -> Result {
    let plural = |count| if count == 1 { "" } else { "s" };
    if let Some(wanted) = constraint.blocks {
        let actual = v.blocks(region).count();
        ensure!(
            v,
            actual == wanted,
            "needs {wanted} block{} in its region '{name}', but has {actual}",
            plural(wanted)
        );
    }

    let Some(trees) = &constraint.arguments else {
        return Ok(());
    };
    let arguments = v.entry(region).map_or(&[][..], |entry| v.arguments(entry));
    ensure!(
        v,
        arguments.len() == trees.len(),
        "needs {} argument{} in its region '{name}', but has {}",
        trees.len(),
        plural(trees.len()),
        arguments.len()
    );
    for (index, (tree, &argument)) in trees.iter().zip(arguments).enumerate() {
        let ty = v.type_of(argument);
        tree.check(ty, bindings).map_err(|wanted| {
            v.error(format_args!(
                "needs argument #{index} of its region '{name}' to be {wanted}, not {ty}"
            ))
        })?;
    }
    Ok(())
}
