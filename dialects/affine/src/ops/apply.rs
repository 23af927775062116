//! Ops that evaluate a map.

use laminir::prelude::*;

use super::{is_total, parse_applied_map, print_applied_map, verify_input_count};
use crate::roles::{Role, Roles, misuse};

macro_rules! map_ops {
    ($($(#[$meta:meta])* $name:ident, $choose:expr;)*) => {$(
        #[derive(Op)]
        $(#[$meta])*
        #[op(syntax, traits(NoEffects, AffineOperands), speculatable = |op, _| op.map.results().iter().all(is_total))]
        #[op(fold = |op, f| fold(op.map, &op.operands, $choose, f))]
        pub struct $name {
            /// The expressions.
            pub map: Prop<AffineMap>,
            /// The map's dimensions, then its symbols.
            pub operands: Vec<Operand<Index>>,
            /// The outcome.
            pub result: Output<Index>,
        }

        impl Syntax for $name {
            fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
                let (map, operands) = parse_applied_map(p)?;
                Ok(Self::new(map, &operands).with_attributes(&p.attributes()?))
            }

            fn print(op: &View<Self>, p: &mut OpPrinter) {
                p.text(" ");
                print_applied_map(p, op.map, &op.operands);
                p.attributes(op, &["map"]);
            }
        }
    )*};
}

map_ops! {
    /// The value of a map's one result.
    #[op(name = "affine.apply", verify = verify_apply, implements(Semantics))]
    Apply, |only, _| only;
    /// The least of a map's results.
    #[op(name = "affine.min", verify = |op, v| verify_choice(op.map, &op.operands, v), implements(Semantics))]
    Min, i64::min;
    /// The greatest of a map's results.
    #[op(name = "affine.max", verify = |op, v| verify_choice(op.map, &op.operands, v), implements(Semantics))]
    Max, i64::max;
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
