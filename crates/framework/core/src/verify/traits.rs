//! What marker traits demand of an op.

use std::mem::discriminant;

use super::Verifier;
use crate::{Attribute, DYNAMIC, OpKind, Result, Trait, Type, Visibility, ensure};

/// The rules about where an op stands. For an op with its own body, they are checked outside that
/// body.
#[inline]
pub(super) fn verify_placement(v: &Verifier) -> Result {
    let kind = v.kind(v.op);
    let Some(block) = v.block_of(v.op) else {
        return Ok(());
    };
    let successors = v.successors(v.op);
    if kind.has(Trait::Terminator) || !successors.is_empty() {
        ensure!(
            v,
            v.next_op(v.op).is_none(),
            "ends a block, so no op may follow it"
        );
        let is_local = successors
            .iter()
            .all(|&successor| v.region_of(successor) == v.region_of(block));
        ensure!(v, is_local, "branches to a block of another region");
    }
    verify_parent(v)
}

#[inline]
pub(super) fn verify_parent(v: &Verifier) -> Result {
    let kind = v.kind(v.op);
    if !kind.needs_parent() && !kind.has(Trait::Symbol) {
        return Ok(());
    }
    match v.parent_op(v.op) {
        Some(parent) => fits_parent(v, v.kind(parent)),
        None => Ok(()),
    }
}

fn fits_parent(v: &Verifier, parent: OpKind) -> Result {
    let kind = v.kind(v.op);
    let names = || {
        let quoted: Vec<_> = kind.0.parent_names().map(|it| format!("'{it}'")).collect();
        quoted.join(" or ")
    };
    let is_allowed = !kind.lists_parents()
        || kind.0.parents.contains(&parent)
        || kind.0.parent_names().any(|name| name == parent.name());
    ensure!(
        v,
        is_allowed,
        "must be directly inside {}, not '{parent}'",
        names()
    );

    let needs_table = kind.has(Trait::Symbol) && v.symbol_name(v.op).is_some();
    ensure!(
        v,
        !needs_table || parent.might_have(Trait::SymbolTable),
        "defines a symbol in '{parent}', which is no symbol table"
    );
    Ok(())
}

#[inline]
pub(super) fn verify(v: &Verifier) -> Result {
    let kind = v.kind(v.op);
    let types = || {
        v.operands(v.op)
            .iter()
            .chain(v.results(v.op))
            .map(|&value| v.type_of(value))
    };
    let first = || types().next().unwrap_or(Type::NONE);

    if kind.has(Trait::SameElementType) {
        ensure!(
            v,
            types().all(|ty| ty.element() == first().element()),
            "needs one element type in all its values"
        );
    }
    if kind.has(Trait::SameShape) {
        ensure!(
            v,
            have_compatible_shapes(types()),
            "needs one shape in all its values"
        );
    }
    if kind.has(Trait::Elementwise) && !kind.has(Trait::SameType) {
        elementwise(v)?;
    }

    if kind.has(Trait::Symbol)
        && let Some(visibility) = v.attribute(v.op, "sym_visibility")
    {
        let is_known = visibility
            .as_str()
            .and_then(Visibility::from_name)
            .is_some();
        ensure!(
            v,
            is_known,
            "has the visibility {visibility}, which is not public, private or nested"
        );
    }

    if v.regions(v.op).is_empty() {
        Ok(())
    } else {
        regions(v)
    }
}

fn have_compatible_shapes(types: impl Iterator<Item = Type>) -> bool {
    // A type that fits these fits all before it: each of them was the first to tell the rank or
    // some size.
    let mut telling = smallvec::SmallVec::<[Type; 4]>::new();
    types.into_iter().all(|ty| {
        if telling.contains(&ty) {
            return true;
        } else if !telling.iter().all(|&other| ty.has_compatible_shape(other)) {
            return false;
        }
        let shapes = || telling.iter().filter_map(|other| other.shape());
        let is_new = |(at, &size): (usize, &i64)| {
            size != DYNAMIC && shapes().all(|other| other[at] == DYNAMIC)
        };
        let tells_more =
            |shape: &[i64]| shapes().next().is_none() || shape.iter().enumerate().any(is_new);
        if telling.is_empty() || ty.shape().is_some_and(tells_more) {
            telling.push(ty);
        }
        true
    })
}

fn elementwise(v: &Verifier) -> Result {
    let is_mapped = |ty: &Type| ty.is_shaped() && !ty.is_memref();
    let operands = v
        .operands(v.op)
        .iter()
        .map(|&value| v.type_of(value))
        .filter(is_mapped);
    let mut results = v.results(v.op).iter().map(|&value| v.type_of(value));
    let Some(first) = operands.clone().next() else {
        ensure!(
            v,
            !results.any(|ty| is_mapped(&ty)),
            "has scalar operands, so its results must be scalars too"
        );
        return Ok(());
    };
    let all = operands.chain(results);
    let is_alike = |ty: Type| discriminant(ty.kind()) == discriminant(first.kind());
    ensure!(
        v,
        all.clone().all(is_alike),
        "works on {first}, so its results and other shaped operands must be alike"
    );
    ensure!(
        v,
        have_compatible_shapes(all),
        "needs one shape in all its vectors and tensors"
    );
    Ok(())
}

fn regions(v: &Verifier) -> Result {
    let kind = v.kind(v.op);
    for (index, &region) in v.regions(v.op).iter().enumerate() {
        let Some(entry) = v.entry(region) else {
            continue;
        };
        if kind.has(Trait::SingleBlock) {
            ensure!(
                v,
                v.next_block(entry).is_none(),
                "may have only one block in its region #{index}"
            );
        }
        if kind.has(Trait::NoRegionArguments) {
            ensure!(
                v,
                v.arguments(entry).is_empty(),
                "takes no arguments in its region #{index}"
            );
        }
        if let Some(terminator) = kind.0.terminator_name() {
            let is_ended = v
                .last_op(entry)
                .is_some_and(|last| v.kind(last).name() == terminator);
            ensure!(
                v,
                is_ended,
                "needs its region #{index} to end in '{terminator}'"
            );
        }
    }

    if kind.has(Trait::SymbolTable) {
        symbols_differ(v)?;
    }
    Ok(())
}

fn symbols_differ(v: &Verifier) -> Result {
    let Some(block) = v.entry(v.regions(v.op)[0]) else {
        return Ok(());
    };
    for op in v.ops(block) {
        let Some(name) = v.attribute(op, "sym_name").and_then(Attribute::as_str) else {
            continue;
        };
        if let Some(first) = v.symbol_in(v.op, name).filter(|&first| first != op) {
            let error = v.error_at(op, format_args!("defines the symbol '{name}' again"));
            return Err(error.note(v.location(first), "it is already defined here"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{TensorType, TypeKind, VectorType};

    #[test]
    fn shapes_are_compatible_if_each_pair_is() {
        let tensor = |shape: &[i64]| Type::from(TensorType::new(shape, Type::F32));
        let mut all = vec![
            Type::F32,
            Type::new(TypeKind::UnrankedTensor(Type::F32)),
            tensor(&[DYNAMIC]),
        ];
        all.extend(
            [DYNAMIC, 2, 3]
                .iter()
                .flat_map(|&rows| [DYNAMIC, 2, 3].map(|size| tensor(&[rows, size]))),
        );
        all.push(VectorType::new([2, 3], Type::F32).into());
        for number in 0..all.len().pow(4) {
            let types = [0, 1, 2, 3].map(|place| all[number / all.len().pow(place) % all.len()]);
            let in_pairs = types
                .iter()
                .all(|ty| types.iter().all(|&other| ty.has_compatible_shape(other)));
            assert_eq!(
                have_compatible_shapes(types.into_iter()),
                in_pairs,
                "{types:?}"
            );
        }
    }
}
