//! `--convert-scf-to-cf`.
//!
//! ```mlir
//! scf.for %i = %a to %b step %c1 {      cf.br ^head(%a : index)
//!   ...                               ^head(%i: index):
//! }                                     %more = arith.cmpi slt, %i, %b : index
//!                                       cf.cond_br %more, ^body, ^exit
//!                                     ^body:
//!                                       ...
//!                                       %next = arith.addi %i, %c1 : index
//!                                       cf.br ^head(%next : index)
//!                                     ^exit:
//! ```
//!
//! Where `%next` could wrap, the loop asks before it steps. LLVM counts the trips of either form.
//!
//! ```mlir
//!   %limit = ...                        // %b - %step, or the least number if that would wrap
//!   %runs = arith.cmpi slt, %a, %b : index
//!   cf.cond_br %runs, ^body(%a : index), ^exit
//! ^body(%i: index):
//!   ...
//!   %more = arith.cmpi slt, %i, %limit : index
//!   %next = arith.addi %i, %step overflow<nsw> : index
//!   cf.cond_br %more, ^body(%next : index), ^exit
//! ```

use laminir::prelude::*;
use laminir_arith::{AddI, CmpI, IndexCast, IntPredicate, MaxSI, MaxUI, Overflow, SubI};
use laminir_cf::{Br, CondBr, Switch};
use laminir_memref::AllocaScope;

use super::stack::clear_stack;
use crate::*;

/// Turns structured control flow into branches.
#[derive(Default)]
pub struct ConvertToCf(Option<Conversion>);

impl Pass for ConvertToCf {
    const NAME: &str = "convert-scf-to-cf";
    const SUMMARY: &str = "Turn structured control flow into branches";
    const SCOPE: Scope = Scope::EachBody;

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        let loops = Conversion::new(&TO_CF)
            .illegal::<For>()
            .illegal::<While>()
            .illegal::<Parallel>()
            .illegal::<Forall>()
            .legal_if::<AllocaScope>(|scope, body| !holds_control_flow(scope.id, body));
        self.0 = Some(
            loops
                .illegal::<If>()
                .illegal::<IndexSwitch>()
                .illegal::<ExecuteRegion>(),
        );
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(self.0.as_ref().expect("the pass is prepared"))
    }
}

patterns! {
    /// Lowers the ops of `scf` to those of `cf` and `arith`. An op in a region that may have only
    /// one block is left alone.
    pub TO_CF;
    lower_for;
    lower_while;
    lower_if;
    lower_index_switch;
    lower_execute_region;
    lower_parallel;
    lower_forall;
    open_alloca_scope;
}

/// The block of an op, cut in two before that op. The rewriter builds at the end of the first part.
struct Cut {
    op: Op,
    region: Region,
    exit: Block,
}

impl Cut {
    fn new(op: Op, rw: &mut Rewriter) -> Option<Self> {
        let region = rw.parent_region(op).filter(|_| may_branch_at(op, rw))?;
        let (entry, exit) = rw.split_block(InsertPoint::Before(op));
        rw.go_to(InsertPoint::End(entry));
        Some(Self { op, region, exit })
    }

    /// Moves the blocks of `source` before the exit, and returns the first.
    fn take(&self, source: Region, rw: &mut Rewriter) -> Block {
        let first = block(source, rw);
        rw.move_blocks(source, self.region, Some(self.exit));
        first
    }

    /// As `take`, and each yield becomes a branch to the exit. An empty region is the exit itself.
    fn take_arm(&self, source: Region, rw: &mut Rewriter) -> Block {
        for last in rw
            .blocks(source)
            .filter_map(|block| rw.cast::<Yield>(rw.last_op(block)?))
            .collect::<Vec<_>>()
        {
            swap(last.id, Br::new(self.exit, &last.values), rw);
        }
        rw.entry(source)
            .map_or(self.exit, |_| self.take(source, rw))
    }

    /// Replaces the op with new arguments of the exit.
    fn join(self, rw: &mut Rewriter) -> Option<()> {
        let results: Vec<Value> = rw
            .types_of(rw.results(self.op))
            .into_iter()
            .map(|ty| rw.add_argument(self.exit, ty))
            .collect();
        rw.replace(self.op, results)
    }
}

fn may_branch_at(op: Op, body: &Body) -> bool {
    body.parent_op(op)
        .is_some_and(|parent| !body.kind(parent).has(Trait::SingleBlock))
}

/// The attributes of a loop that LLVM looks for on the branch that repeats it, such as
/// `llvm.loop_annotation`.
fn llvm_attributes(op: Op, body: &Body) -> Vec<NamedAttribute> {
    let is_for_llvm = |(name, value): &NamedAttribute| {
        name.as_str().starts_with("llvm.") || value.to_string().starts_with("#llvm")
    };
    body.attributes(op)
        .iter()
        .copied()
        .filter(is_for_llvm)
        .collect()
}

fn swap<T>(terminator: Op, new: NewOp<T>, rw: &mut Rewriter) {
    rw.at(InsertPoint::Before(terminator), |rw| rw.build(new));
    rw.erase(terminator);
}

fn lower_if(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let cut = Cut::new(op.id, rw)?;
    let then = cut.take_arm(op.then, rw);
    let otherwise = cut.take_arm(op.otherwise, rw);
    rw.build(CondBr::new(op.condition, then, &[], otherwise, &[]));
    cut.join(rw)
}

pub(crate) fn lower_execute_region(op: &View<ExecuteRegion>, rw: &mut Rewriter) -> Option<()> {
    let cut = Cut::new(op.id, rw)?;
    let first = cut.take_arm(op.body, rw);
    rw.build(Br::new(first, &[]));
    cut.join(rw)
}

fn lower_index_switch(op: &View<IndexSwitch>, rw: &mut Rewriter) -> Option<()> {
    let cut = Cut::new(op.id, rw)?;
    let case = |(&value, &region): (&i64, &Region)| {
        (Int::new(64, value), cut.take_arm(region, rw), Vec::new())
    };
    let cases: Vec<_> = op.cases.iter().zip(&op.case_regions).map(case).collect();
    let default = cut.take_arm(op.default, rw);
    let flag = rw.value(IndexCast::new(op.index, Type::I64));
    rw.build(Switch::with_cases(flag, Type::I64, (default, &[]), &cases));
    cut.join(rw)
}

fn lower_while(op: &View<While>, rw: &mut Rewriter) -> Option<()> {
    let test = rw.cast::<Condition>(terminator(op.before, rw))?;
    let again = rw.cast::<Yield>(terminator(op.after, rw))?;
    let cut = Cut::new(op.id, rw)?;
    let before = cut.take(op.before, rw);
    rw.build(Br::new(before, &op.inits));
    let after = block(op.after, rw);
    let attributes = llvm_attributes(op.id, rw);
    // A second region that only passes its arguments on needs no block.
    if rw.first_op(after) == Some(again.id) && again.values == rw.arguments(after) {
        let repeat = CondBr::new(test.condition, before, &test.values, cut.exit, &[]);
        swap(test.id, repeat.with_attributes(&attributes), rw);
    } else {
        swap(
            again.id,
            Br::new(before, &again.values).with_attributes(&attributes),
            rw,
        );
        let next = cut.take(op.after, rw);
        swap(
            test.id,
            CondBr::new(test.condition, next, &test.values, cut.exit, &[]),
            rw,
        );
    }
    rw.replace(op, &test.values)
}

fn lower_for(op: &View<For>, rw: &mut Rewriter) -> Option<()> {
    if !may_branch_at(op.id, rw) {
        return None;
    }
    clear_stack(op.id, rw)?;
    if may_wrap(op, rw) {
        lower_with_test_last(op, rw)
    } else {
        lower_with_test_first(op, rw)
    }
}

/// Builds `lhs < rhs`, as the loop compares.
fn is_below(op: &For, lhs: Value, rhs: Value, rw: &mut Rewriter) -> Value {
    let predicate = if op.unsigned {
        IntPredicate::Ult
    } else {
        IntPredicate::Slt
    };
    rw.value(CmpI::new(predicate, lhs, rhs))
}

fn lower_with_test_first(op: &View<For>, rw: &mut Rewriter) -> Option<()> {
    let again = terminator(op.body, rw);
    let cut = Cut::new(op.id, rw)?;
    let first = cut.take(op.body, rw);
    rw.build(Br::new(first, &[&[op.lower], &op.inits[..]].concat()));

    let (head, body) = rw.split_block(InsertPoint::Start(first));
    let counter = rw.arguments(head)[0];
    let carried = rw.arguments(head)[1..].to_vec();
    rw.go_to(InsertPoint::End(head));
    let more = is_below(op, counter, op.upper, rw);
    rw.build(CondBr::new(more, body, &[], cut.exit, &[]));

    rw.go_to(InsertPoint::Before(again));
    let next = rw.value(AddI::new(counter, op.step));
    let repeat = Br::new(head, &[&[next], rw.operands(again)].concat());
    rw.replace(again, repeat.with_attributes(&llvm_attributes(op.id, rw)));
    rw.replace(op, carried)
}

fn lower_with_test_last(op: &View<For>, rw: &mut Rewriter) -> Option<()> {
    let again = terminator(op.body, rw);
    let counter = op.counter(rw);
    let cut = Cut::new(op.id, rw)?;
    let body = cut.take(op.body, rw);
    let limit = step_limit(op, rw);
    let runs = is_below(op, op.lower, op.upper, rw);
    rw.build(CondBr::new(
        runs,
        body,
        &[&[op.lower], &op.inits[..]].concat(),
        cut.exit,
        &op.inits,
    ));

    // The sum is poison only where the loop ends, and nothing uses it there.
    rw.go_to(InsertPoint::Before(again));
    let more = is_below(op, counter, limit, rw);
    let no_wrap = if op.unsigned {
        Overflow::Nuw
    } else {
        Overflow::Nsw
    };
    let next = rw.value(AddI::new(counter, op.step).with(AddI::OVERFLOW, no_wrap.into()));
    let yielded = rw.operands(again).to_vec();
    let repeat = CondBr::new(
        more,
        body,
        &[&[next], &yielded[..]].concat(),
        cut.exit,
        &yielded,
    );
    rw.replace(again, repeat.with_attributes(&llvm_attributes(op.id, rw)));
    cut.join(rw)
}

/// Builds the bound that a counter must be below for another iteration to follow: the upper bound
/// less the step, or the least number where that difference would wrap.
fn step_limit(op: &For, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(op.upper);
    // A loop that runs has an upper bound above its lower one.
    let starts_high = !op.unsigned && rw.constant_int(op.lower).is_some_and(|lower| lower >= 0);
    let upper = if starts_high {
        op.upper
    } else if op.unsigned {
        rw.value(MaxUI::new(op.upper, op.step))
    } else {
        let least = rw.literal(Attribute::int(
            ty,
            Int::signed_min(ty.width().expect("it is an integer")),
        ));
        let least_safe = rw.folded(AddI::new(least, op.step));
        rw.value(MaxSI::new(op.upper, least_safe))
    };
    rw.value(SubI::new(upper, op.step))
}

/// Whether adding the step to a counter just below the upper bound could wrap.
fn may_wrap(op: &For, body: &Body) -> bool {
    /// How many ops are followed back from a bound.
    const DEPTH: u32 = 4;

    if body.constant(op.step).is_some_and(Attribute::is_one) {
        return false;
    }
    let greatest = |range: IntRange| {
        if op.unsigned {
            range.unsigned().1
        } else {
            range.signed().1
        }
    };
    let any = IntRange::of_type(body.type_of(op.upper));
    match [
        range_of(op.upper, DEPTH, body),
        range_of(op.step, DEPTH, body),
        any,
    ] {
        [Some(upper), Some(step), Some(any)] => {
            greatest(upper) - 1 + greatest(step) > greatest(any)
        }
        _ => true,
    }
}

/// What the last `depth` ops that compute `value` tell of its range.
fn range_of(value: Value, depth: u32, body: &Body) -> Option<IntRange> {
    let any = IntRange::of_type(body.type_of(value))?;
    if let Some(constant) = body.constant(value).and_then(Attribute::as_int) {
        return IntRange::exactly(&constant);
    }
    let Definition::Result(op, index) = body.definition(value) else {
        return Some(any);
    };
    let rule = body.interface::<dyn RangeRule>(op).filter(|_| depth > 0);
    let of_operand = |operand| range_of(operand, depth - 1, body);
    rule.and_then(|rule| rule.range(index, any, &of_operand, body))
        .or(Some(any))
}

/// Whether any op inside `scope` has yet to be lowered.
fn holds_control_flow(scope: Op, body: &Body) -> bool {
    body.walk(scope).any(|op| body.kind(op).dialect() == "scf")
}

/// A `memref.alloca_scope` has one block, so it must go before the ops in it can become branches.
fn open_alloca_scope(op: &View<AllocaScope>, rw: &mut Rewriter) -> Option<()> {
    if !may_branch_at(op.id, rw) || !holds_control_flow(op.id, rw) {
        return None;
    }
    clear_stack(op.id, rw)?;
    let results = rw.splice_block(block(op.body, rw), InsertPoint::Before(op.id), &[]);
    rw.replace(op, results)
}

/// Builds a nest of `scf.for`, one for each of `bounds`, and lets `fill` build its innermost block
/// from the counters and carried values. The innermost loop gets the `attributes`. Returns the
/// results.
fn nest(
    bounds: &[[Value; 3]],
    attributes: &[NamedAttribute],
    counters: &[Value],
    inits: &[Value],
    rw: &mut Rewriter,
    fill: &mut impl FnMut(&mut Rewriter, &[Value], &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let [[lower, upper, step], inner @ ..] = bounds else {
        return fill(rw, counters, inits);
    };
    let types = rw.types_of(inits);
    let kept = if inner.is_empty() { attributes } else { &[] };
    let outer = rw.build(For::new(*lower, *upper, *step, inits, &types).with_attributes(kept));
    rw.block(
        rw.regions(outer)[0],
        &[&[Type::INDEX], &types[..]].concat(),
        |rw, arguments| {
            let values = nest(
                inner,
                attributes,
                &[counters, &arguments[..1]].concat(),
                &arguments[1..],
                rw,
                fill,
            );
            rw.build(Yield::new(&values));
        },
    );
    rw.results(outer).to_vec()
}

/// Replaces an `scf.parallel`, or an `scf.forall` with no outputs, with a nest of `scf.for`.
pub fn make_sequential(op: Op, rw: &mut Rewriter) -> Option<()> {
    rw.focus(op);
    match rw.cast::<Parallel>(op) {
        Some(parallel) => lower_parallel(&parallel, rw),
        None => lower_forall(&rw.cast(op)?, rw),
    }
}

fn lower_parallel(op: &View<Parallel>, rw: &mut Rewriter) -> Option<()> {
    let bounds: Vec<_> = (0..op.steps.len())
        .map(|index| [op.lower[index], op.upper[index], op.steps[index]])
        .collect();
    let results = nest(
        &bounds,
        &llvm_attributes(op.id, rw),
        &[],
        &op.inits,
        rw,
        &mut |rw, counters, carried| op.inline_iteration(counters, carried, rw),
    );
    rw.replace(op, results)
}

fn lower_forall(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    if !op.outputs.is_empty() || op.has_updates(rw) {
        return None;
    }
    let [lower, upper, steps] = op.bounds();
    if steps.is_empty() {
        clear_stack(op.id, rw)?;
    }
    let bounds: Vec<_> = (0..steps.len())
        .map(|index| [lower[index], upper[index], steps[index]].map(|bound| rw.index_value(bound)))
        .collect();
    nest(
        &bounds,
        &llvm_attributes(op.id, rw),
        &[],
        &[],
        rw,
        &mut |rw, counters, _| rw.splice_block(block(op.body, rw), rw.insertion_point(), counters),
    );
    rw.erase(op)
}
