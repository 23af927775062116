//! `scf.forall` and its terminator.

use laminir::prelude::*;

use super::{block, terminator};

/// A nest of parallel loops whose bounds may be static, and whose iterations may fill parts of
/// tensors.
#[derive(Op)]
#[op(name = "scf.forall", terminator = InParallel)]
#[op(traits(RecursiveEffects, AllocationScope), verify = verify_forall)]
#[op(format = "custom<InductionVariables>(arguments($body))
               custom<Ranges>($dynamic_lower, $static_lower, $dynamic_upper, $static_upper,
                              $dynamic_steps, $static_steps, arguments($body))
               (`shared_outs` `` custom<CarriedValues>($outputs, type($outputs), type($results),
                                                       arguments($body))^)?
               custom<ForallBody>(arguments($body), ref($outputs), $body) attr-dict")]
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
    pub fn has_updates(&self, body: &Body) -> bool {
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

/// `= (lower) to (upper) step (steps)`, or `in (upper)` if all loops count from 0 in steps of 1.
struct Ranges;

/// The values and the integers of the lower bounds, of the upper bounds and of the steps.
type ParsedRanges = (
    Vec<ValueUse>,
    Attribute,
    Vec<ValueUse>,
    Attribute,
    Vec<ValueUse>,
    Attribute,
);

impl Ranges {
    fn parse(p: &mut OpParser, counters: &[Argument]) -> Result<ParsedRanges> {
        let is_normalized = p.is_at("in");
        let mut after = |token| {
            p.expect(token)?;
            let (values, integers) = p.index_list("(", ")")?;
            Result::<_>::Ok((values, <[i64]>::encode(&integers)))
        };
        let all = |integer| (Vec::new(), <[i64]>::encode(&vec![integer; counters.len()]));
        let [lower, upper, steps] = if is_normalized {
            [all(0), after("in")?, all(1)]
        } else {
            [after("=")?, after("to")?, after("step")?]
        };
        Ok((lower.0, lower.1, upper.0, upper.1, steps.0, steps.1))
    }

    #[expect(clippy::too_many_arguments, reason = "the op has a field for each")]
    fn print(
        p: &mut OpPrinter,
        dynamic_lower: &[Value],
        static_lower: &[i64],
        dynamic_upper: &[Value],
        static_upper: &[i64],
        dynamic_steps: &[Value],
        static_steps: &[i64],
        _: &[Value],
    ) {
        let body = p.body();
        let are_all = |values, integers, wanted| {
            let mut indices = Mixed::join(values, integers).into_iter();
            indices.all(|index| index.folded(body) == Mixed::Static(wanted))
        };
        if are_all(dynamic_lower, static_lower, 0) && are_all(dynamic_steps, static_steps, 1) {
            p.index_list("in (", ")", dynamic_upper, static_upper);
        } else {
            p.index_list("= (", ")", dynamic_lower, static_lower);
            p.index_list(" to (", ")", dynamic_upper, static_upper);
            p.index_list(" step (", ")", dynamic_steps, static_steps);
        }
    }
}

/// The body. With shared tensors, even an empty terminator is written.
struct ForallBody;

impl ForallBody {
    fn parse(p: &mut OpParser, arguments: &[Argument], _: &[ValueUse]) -> Result<Region> {
        p.terminated_region(arguments.to_vec())
    }

    fn print(p: &mut OpPrinter, _: &[Value], outputs: &[Value], body: Region) {
        let style = if outputs.is_empty() {
            RegionStyle::Unlabelled
        } else {
            RegionStyle::Terminated
        };
        p.region(body, style);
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
