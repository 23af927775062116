//! What follows from the definition of a named op: its outline, its verifier and its builder.

use std::sync::LazyLock;

use laminir::prelude::*;

use super::{Contract, CopyOp, Matmul, MatmulOp, PlainOp, WindowOp};
use crate::loops::LoopNest;
use crate::outline::{argument_type, projected_loops, projection};
use crate::payload::{Payload, Term};
use crate::{Outline, TypeFn};

/// What a named op states.
pub struct Definition {
    /// In the notation of [`LoopNest`]. It is empty for an elementwise op, and for one that is always
    /// given its maps.
    pub loops: &'static str,
    pub payload: Payload,
}

/// A named op, with its loops parsed.
pub struct Named {
    pub kind: OpKind,
    pub nest: Option<LoopNest>,
    pub payload: Payload,
}

static ALL: LazyLock<Vec<Named>> = LazyLock::new(|| {
    let kinds = [
        PlainOp::KINDS,
        CopyOp::KINDS,
        MatmulOp::KINDS,
        WindowOp::KINDS,
    ]
    .concat();
    let definitions = [
        PlainOp::DEFINITIONS,
        CopyOp::DEFINITIONS,
        MatmulOp::DEFINITIONS,
        WindowOp::DEFINITIONS,
    ];
    let named = |(kind, definition): (OpKind, &Definition)| Named {
        kind,
        nest: LoopNest::parse(definition.loops),
        payload: definition.payload,
    };
    kinds
        .into_iter()
        .zip(definitions.into_iter().flatten())
        .map(named)
        .collect()
});

/// By the index of their kinds.
static BY_KIND: LazyLock<Vec<Option<&Named>>> = LazyLock::new(|| {
    let mut table = Vec::new();
    for named in Named::all() {
        table.resize(table.len().max(named.kind.index() + 1), None);
        table[named.kind.index()] = Some(named);
    }
    table
});

impl Named {
    pub fn all() -> &'static [Self] {
        &ALL
    }

    pub fn of(kind: OpKind) -> Option<&'static Self> {
        BY_KIND.get(kind.index()).copied().flatten()
    }

    /// Its maps where none are chosen, and all strides and dilations are 1.
    pub fn usual_maps(&self) -> Option<Vec<AffineMap>> {
        Some(self.nest.as_ref()?.maps(&[], &[]))
    }

    /// One of its kind, with no other properties and no region yet.
    pub fn new_op(&self, inputs: &[Value], inits: &[Value], result_types: &[Type]) -> NewOp {
        let counts = <[i32]>::encode(&[inputs.len() as i32, inits.len() as i32]);
        NewOp::of_kind(self.kind)
            .with_operands(&[inputs, inits].concat())
            .with_result_types(result_types)
            .with_attributes(&[("operandSegmentSizes".into(), counts)])
    }

    /// Its outline with these operands, and these strides and dilations.
    pub fn outline(
        &self,
        inputs: &[Value],
        inits: &[Value],
        steps: [Option<DenseElements>; 2],
        body: &Body,
    ) -> Option<Outline> {
        let Some(nest) = &self.nest else {
            return Outline::elementwise(inputs, inits, body);
        };
        let [strides, dilations] = steps.map(|given| window_steps(given, nest.window_count()));
        Some(Outline::new(
            inputs,
            inits,
            nest.maps(&strides?, &dilations?),
        ))
    }
}

/// The strides or dilations that an op was given, if they are `count` positive `i64`s.
fn window_steps(given: Option<DenseElements>, count: usize) -> Option<Vec<i64>> {
    let Some(given) = given else {
        return Some(Vec::new());
    };
    require(given.ty().element() == Type::I64 && given.ty().shape()? == [count as i64])?;
    (0..count)
        .map(|index| given.element(index)?.as_i64().filter(|&step| step > 0))
        .collect()
}

/// The types of the arguments of a new op's body, and what that yields.
pub(super) fn implied_body<T>(
    new: &NewOp<T>,
    payload: Payload,
    body: &Body,
) -> Result<(Vec<Type>, Term), String> {
    let types: Vec<Type> = body
        .types_of(new.operands())
        .into_iter()
        .map(argument_type)
        .collect();
    let cast = new
        .property("cast")
        .and_then(TypeFn::decode)
        .unwrap_or(TypeFn::CastSigned);
    let term = payload.term(&types, cast, body.context())?;
    Ok((types, term))
}

/// Whether the region of `op` is the one that its custom form leaves out.
pub(super) fn has_implied_body(op: Op, payload: Payload, body: &Body) -> bool {
    let implied = implied_body(&body.blueprint(op), payload, body);
    implied.is_ok_and(|(_, term)| term.is_body_of(op, body))
}

/// Builds a named op, and the region that it implies:
/// `build_named(rw, Matmul::new(&[a, b], &[c], &[ty]))`. `None` if it is not a named op, or cannot
/// compute with the element types of its operands.
pub fn build_named<T>(rw: &mut Rewriter, new: NewOp<T>) -> Option<Op> {
    let new = new.untyped();
    let (types, term) = implied_body(&new, Named::of(new.kind())?.payload, rw).ok()?;
    let op = rw.build(new);
    term.fill(rw, rw.regions(op)[0], &types);
    Some(op)
}

pub fn verify_named(op: Op, v: &Verifier) -> Result {
    let named = Named::of(v.kind(op)).expect("it is a named op");
    let inputs = named.payload.input_count();
    let counts = v
        .attribute(op, "operandSegmentSizes")
        .and_then(<[i32]>::decode);
    ensure!(
        v,
        counts == Some(&[inputs as i32, 1]),
        "needs {inputs} in 'ins' and 1 in 'outs'"
    );

    let is_scalar =
        !v.type_of(v.operands(op)[0]).is_tensor() && !v.type_of(v.operands(op)[0]).is_memref();
    ensure!(
        v,
        is_scalar || named.payload != Payload::Scalar,
        "needs a scalar to fill with"
    );

    if let (Some(window), Some(nest)) = (v.cast::<WindowOp>(op), &named.nest) {
        let count = nest.window_count();
        for (what, given) in [
            ("strides", &window.strides),
            ("dilations", &window.dilations),
        ] {
            ensure!(
                v,
                window_steps(given.clone(), count).is_some(),
                "needs its {what} to be {count} positive numbers of type i64"
            );
        }
    }
    match v
        .cast::<MatmulOp>(op)
        .map(|it| it.into_fields().indexing_maps)
    {
        Some(Some(maps)) => {
            let maps: Vec<_> = maps.into_iter().cloned().collect();
            check_matmul_maps(named, &maps).map_err(|message| v.error(message))
        }
        Some(None) if named.kind == Contract::kind() => Err(v.error("needs 'indexing_maps'")),
        _ => Ok(()),
    }
}

/// Checks the maps that are chosen for a contraction.
pub fn check_matmul_maps(named: &Named, maps: &[AffineMap]) -> Result<(), String> {
    let loops: Option<Vec<_>> = maps.iter().map(projected_loops).collect();
    let Some([left, right, init]) = loops.as_deref() else {
        return Err("needs three indexing maps whose results are different loops".into());
    };
    let Some(usual) = named.usual_maps() else {
        let mut reductions = (0..maps[2].num_dims() as usize)
            .filter(|it| !init.contains(it))
            .peekable();
        if reductions.peek().is_none()
            || !reductions.all(|it| left.contains(&it) && right.contains(&it))
        {
            return Err(
                "needs a loop to sum over, and each such loop must index both inputs".into(),
            );
        }
        return Ok(());
    };

    // The last loop is the one that is summed over.
    let summed = usual[0].num_dims() as usize - 1;
    for (number, input) in [left, right].into_iter().enumerate() {
        let is_usual = |result| usual[number].results().contains(result);
        if !maps[number].results().iter().all(is_usual) || !input.contains(&summed) {
            return Err(format!(
                "needs map {number} to transpose or broadcast {}, and to keep d{summed}",
                usual[number]
            ));
        }
    }
    let is_transposed = named.kind == Matmul::kind() && maps[2] == projection(3, [1, 0]);
    if maps[2] != usual[2] && !is_transposed {
        return Err(format!("needs the map of its init to be {}", usual[2]));
    }
    Ok(())
}
