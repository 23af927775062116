//! Ops that evaluate a map.

use laminir::KeepsSymbols;
use laminir::prelude::*;

use super::syntax::AppliedMap;
use super::{is_total, verify_input_count};
use crate::roles::{Role, Roles, misuse};

/// The ops that compute one index from the results of a map.
#[derive(Op)]
#[op(format = "custom<AppliedMap>($map, $operands) attr-dict")]
#[op(traits(NoEffects, AffineOperands))]
#[op(speculatable = |op, _| op.map.results().iter().all(is_total))]
#[op(members(
    /// The value of a map's one result.
    Apply(
        name = "affine.apply",
        verify = verify_apply,
        fold = |op, f| fold(op.map, &op.operands, |only, _| only, f),
        implements(Semantics, RangeRule),
    ),
    /// The least of a map's results.
    Min(
        name = "affine.min",
        traits(KeepsSymbols),
        verify = |op, v| verify_choice(op.map, &op.operands, v),
        fold = |op, f| fold(op.map, &op.operands, i64::min, f),
        implements(Semantics, RangeRule),
    ),
    /// The greatest of a map's results.
    Max(
        name = "affine.max",
        traits(KeepsSymbols),
        verify = |op, v| verify_choice(op.map, &op.operands, v),
        fold = |op, f| fold(op.map, &op.operands, i64::max, f),
        implements(Semantics, RangeRule),
    ),
))]
pub struct MapOp {
    /// The expressions.
    pub map: Prop<AffineMap>,
    /// The map's dimensions, then its symbols.
    pub operands: Vec<Operand<Index>>,
    /// The outcome.
    pub result: Output<Index>,
}

fn verify_apply(op: &View<Apply>, v: &Verifier) -> Result {
    verify_input_count(v, "map", op.map.num_inputs(), &op.operands)?;
    ensure!(
        v,
        op.map.results().len() == 1,
        "needs a map with one result, not {}",
        op.map.results().len()
    );
    // Opaque operands are allowed, so that the op is of use outside affine loops.
    let mut symbols = op.operands[op.map.num_dims() as usize..].iter();
    match symbols.find(|&&symbol| Roles::exact(v, symbol) == Role::Dim) {
        Some(&dim) => Err(misuse(
            v,
            dim,
            "a symbol, since it depends on an induction variable",
        )),
        None => Ok(()),
    }
}

fn verify_choice(map: &AffineMap, operands: &[Value], v: &Verifier) -> Result {
    ensure!(
        v,
        !map.results().is_empty(),
        "needs a map with at least one result"
    );
    verify_input_count(v, "map", map.num_inputs(), operands)
}

fn fold(
    map: &AffineMap,
    operands: &[Value],
    choose: fn(i64, i64) -> i64,
    f: &Folder,
) -> Option<Fold> {
    if let [only] = map.results()
        && let Some(position) = map.input_position(only)
    {
        return Some(operands[position].into());
    }
    let inputs: Vec<i64> = operands
        .iter()
        .map(|&operand| f.constant_int(operand))
        .collect::<Option<_>>()?;
    Some(Attribute::index(map.evaluate(&inputs)?.into_iter().reduce(choose)?).into())
}
