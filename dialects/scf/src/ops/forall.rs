//! `scf.forall` and its terminator.

use laminir::prelude::*;

use super::{block, terminator};

/// A nest of parallel loops whose bounds may be static, and whose iterations may fill parts of
/// tensors.
#[derive(Op)]
#[op(name = "scf.forall", syntax, terminator = InParallel, traits(RecursiveEffects, AllocationScope), verify = verify_forall)]
#[op(implements(Semantics, LoopLike))]
pub struct Forall {
    /// The values among the lower bounds.
    pub dynamic_lower: Vec<Operand<Index>>,
    /// The values among the upper bounds.
    pub dynamic_upper: Vec<Operand<Index>>,
    /// The values among the steps.
    pub dynamic_steps: Vec<Operand<Index>>,
    /// The lower bounds.
    #[op(name = "staticLowerBound")]
    pub static_lower: Prop<[i64]>,
    /// The upper bounds.
    #[op(name = "staticUpperBound")]
    pub static_upper: Prop<[i64]>,
    /// The steps.
    #[op(name = "staticStep")]
    pub static_steps: Prop<[i64]>,
    /// The tensors that the iterations share.
    pub outputs: Vec<Operand<RankedTensor>>,
    /// For each counter, the hardware dimension that it is spread over.
    pub mapping: Option<Prop<[Attribute]>>,
    /// One block, whose arguments are the counters and the shared tensors.
    #[op(needs_block)]
    pub body: Region,
    /// The shared tensors at the end.
    pub results: Vec<Output>,
}

impl Forall {
    /// A loop with these lower bounds, upper bounds and steps.
    pub fn with_bounds(bounds: [&[Mixed]; 3], outputs: &[Value], types: &[Type]) -> NewOp<Self> {
        let [lower, upper, steps] = bounds.map(Mixed::split);
        Self::new(
            &lower.0, &upper.0, &steps.0, &lower.1, &upper.1, &steps.1, outputs, types,
        )
    }

    /// A copy of `op` with other bounds.
    pub(crate) fn rebounded(op: &View<Self>, bounds: [Vec<Mixed>; 3], body: &Body) -> NewOp<Self> {
        Self::with_bounds(
            bounds.each_ref().map(Vec::as_slice),
            &op.outputs,
            &body.types_of(&op.results),
        )
        .with(Self::MAPPING, op.mapping)
        .with_attributes(body.attributes(op.id))
    }

    /// Whether its terminator holds any op.
    pub(crate) fn has_updates(&self, body: &Body) -> bool {
        body.walk(terminator(self.body, body)).nth(1).is_some()
    }

    fn stored_bounds(&self) -> [(&[Value], &[i64]); 3] {
        [
            (&self.dynamic_lower, self.static_lower),
            (&self.dynamic_upper, self.static_upper),
            (&self.dynamic_steps, self.static_steps),
        ]
    }

    /// The lower bounds, the upper bounds and the steps.
    pub fn bounds(&self) -> [Vec<Mixed>; 3] {
        self.stored_bounds()
            .map(|(values, integers)| Mixed::join(values, integers))
    }
}

fn verify_forall(op: &View<Forall>, v: &Verifier) -> Result {
    let rank = op.static_lower.len();
    let shared = v.types_of(&op.outputs);
    for (what, (values, integers)) in ["lower bounds", "upper bounds", "steps"]
        .into_iter()
        .zip(op.stored_bounds())
    {
        v.expect_index_list(what, values, integers, rank)?;
    }
    let mapping = op.mapping.unwrap_or_default();
    ensure!(
        v,
        mapping.is_empty() || mapping.len() == rank,
        "needs a mapping for each of its {rank} counters"
    );
    v.expect_types("its results", &op.results, &shared)?;
    v.expect_types(
        "the arguments of its block",
        v.arguments(block(op.body, v)),
        &[vec![Type::INDEX; rank], shared].concat(),
    )
}

impl Syntax for Forall {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let counters = p.list("(", ")", |p| p.argument(Type::INDEX))?;
        let is_normalized = p.is_at("in");
        let mut after = |token| -> Result<Vec<Mixed>> {
            p.expect(token)?;
            let (values, integers) = p.index_list("(", ")")?;
            Ok(Mixed::join(
                &p.resolve_all(&values, &vec![Type::INDEX; values.len()])?,
                &integers,
            ))
        };
        let all = |value| vec![Mixed::Static(value); counters.len()];
        let [lower, upper, steps] = if is_normalized {
            [all(0), after("in")?, all(1)]
        } else {
            [after("=")?, after("to")?, after("step")?]
        };
        let (shared, outputs, types) = if p.eat("shared_outs") {
            p.carried_values()?
        } else {
            Default::default()
        };
        let region = p.terminated_region([counters, shared].concat())?;
        Ok(
            Self::with_bounds([&lower, &upper, &steps], &outputs, &types)
                .with_regions([region])
                .with_attributes(&p.attributes()?),
        )
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let body = p.body();
        let (counters, shared) = body
            .arguments(block(op.body, body))
            .split_at(op.static_lower.len());
        p.value_list(" (", ")", counters);
        let [lower, upper, steps] = op.stored_bounds();
        let is_all = |(values, integers): (&[Value], &[i64]), wanted| {
            Mixed::join(values, integers)
                .iter()
                .all(|index| index.folded(body) == Mixed::Static(wanted))
        };
        if is_all(lower, 0) && is_all(steps, 1) {
            p.index_list(" in (", ")", upper.0, upper.1);
        } else {
            for (open, (values, integers)) in
                [(" = (", lower), (" to (", upper), (" step (", steps)]
            {
                p.index_list(open, ")", values, integers);
            }
        }
        p.carried_values(" shared_outs", shared, &op.outputs);
        p.text(" ");
        p.region(
            op.body,
            if op.results.is_empty() {
                RegionStyle::Unlabelled
            } else {
                RegionStyle::Terminated
            },
        );
        p.attributes(op, &["staticLowerBound", "staticUpperBound", "staticStep"]);
    }
}

/// Ends the body of `scf.forall`, and holds the ops that write to its shared tensors.
#[derive(Op)]
#[op(
    name = "scf.forall.in_parallel",
    format = "$updates attr-dict",
    parent(Forall)
)]
#[op(traits(Pure, Terminator, NoTerminator, GraphRegions, NoRegionArguments))]
pub struct InParallel {
    /// Those ops.
    #[op(needs_block)]
    pub updates: Region,
}
