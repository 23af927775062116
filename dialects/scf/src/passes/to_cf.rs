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

use laminir::prelude::*;
use laminir_arith::{AddI, CmpI, IndexCast, IntPredicate, MinUI, SubI};
use laminir_cf::{Br, CondBr, Switch};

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
            .illegal::<Forall>();
        self.0 = Some(loops.illegal::<If>().illegal::<IndexSwitch>().illegal::<ExecuteRegion>());
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(self.0.as_ref().expect("the pass is prepared"))
    }
}

patterns! {
    /// Lowers the ops of `scf` to those of `cf` and `arith`. An op in a region that may have only one block
    /// is left alone.
    pub TO_CF;
    lower_for;
    lower_while;
    lower_if;
    lower_index_switch;
    lower_execute_region;
    lower_parallel;
    lower_forall;
}

/// The block of an op, cut in two before that op. The rewriter builds at the end of the first part.
struct Cut {
    op: Op,
    region: Region,
    exit: Block,
}

impl Cut {
    fn new(op: Op, rw: &mut Rewriter) -> Option<Self> {
        let region = rw
            .parent_region(op)
            .filter(|_| rw.parent_op(op).is_some_and(|parent| !rw.kind(parent).has(Trait::SingleBlock)))?;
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
        for last in
            rw.blocks(source).filter_map(|block| rw.cast::<Yield>(rw.last_op(block)?)).collect::<Vec<_>>()
        {
            swap(last.id, Br::new(self.exit, &last.values), rw);
        }
        rw.entry(source).map_or(self.exit, |_| self.take(source, rw))
    }

    /// Replaces the op with new arguments of the exit.
    fn join(self, rw: &mut Rewriter) -> Option<()> {
        let results: Vec<Value> =
            rw.types_of(rw.results(self.op)).into_iter().map(|ty| rw.add_argument(self.exit, ty)).collect();
        rw.replace(self.op, results)
    }
}

fn swap<T>(terminator: Op, new: NewOp<T>, rw: &mut Rewriter) {
    rw.at(InsertPoint::Before(terminator), |rw| rw.build(new));
    rw.erase(terminator);
}

fn lower_if(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let cut = Cut::new(op.id, rw)?;
    let (then, otherwise) = (cut.take_arm(op.then, rw), cut.take_arm(op.otherwise, rw));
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
    let case =
        |(&value, &region): (&i64, &Region)| (Int::new(64, value), cut.take_arm(region, rw), Vec::new());
    let cases: Vec<_> = op.cases.iter().zip(&op.case_regions).map(case).collect();
    let (default, flag) = (cut.take_arm(op.default, rw), rw.value(IndexCast::new(op.index, Type::I64)));
    rw.build(Switch::with_cases(flag, Type::I64, (default, &[]), &cases));
    cut.join(rw)
}

fn lower_while(op: &View<While>, rw: &mut Rewriter) -> Option<()> {
    let (test, again) =
        (rw.cast::<Condition>(terminator(op.before, rw))?, rw.cast::<Yield>(terminator(op.after, rw))?);
    let cut = Cut::new(op.id, rw)?;
    let before = cut.take(op.before, rw);
    rw.build(Br::new(before, &op.inits));
    let after = block(op.after, rw);
    // A second region that only passes its arguments on needs no block.
    let next = if rw.first_op(after) == Some(again.id) && again.values == rw.arguments(after) {
        before
    } else {
        swap(again.id, Br::new(before, &again.values), rw);
        cut.take(op.after, rw)
    };
    swap(test.id, CondBr::new(test.condition, next, &test.values, cut.exit, &[]), rw);
    rw.replace(op, &test.values)
}

fn lower_for(op: &View<For>, rw: &mut Rewriter) -> Option<()> {
    let again = terminator(op.body, rw);
    let cut = Cut::new(op.id, rw)?;
    let first = cut.take(op.body, rw);
    rw.build(Br::new(first, &[&[op.lower], &op.inits[..]].concat()));
    let (head, body) = rw.split_block(InsertPoint::Start(first));
    let (counter, carried) = (rw.arguments(head)[0], rw.arguments(head)[1..].to_vec());
    rw.go_to(InsertPoint::End(head));
    let more = rw.value(CmpI::new(
        if op.unsigned { IntPredicate::Ult } else { IntPredicate::Slt },
        counter,
        op.upper,
    ));
    rw.build(CondBr::new(more, body, &[], cut.exit, &[]));
    rw.go_to(InsertPoint::Before(again));
    let step = if may_wrap(op, rw) {
        let room = rw.value(SubI::new(op.upper, counter));
        rw.value(MinUI::new(op.step, room))
    } else {
        op.step
    };
    let next = rw.value(AddI::new(counter, step));
    rw.replace(again, Br::new(head, &[&[next], rw.operands(again)].concat()));
    rw.replace(op, carried)
}

/// Whether adding the step to a counter just below the upper bound could wrap, so that the last step must
/// be cut short. An `index` bound that is not a constant is taken to be 2^32 or more below the largest one, since
/// LLVM cannot count the trips of a loop whose step varies.
fn may_wrap(op: &For, body: &Body) -> bool {
    let constant = |value| body.constant(value).and_then(Attribute::as_int);
    match (constant(op.upper), constant(op.step)) {
        (_, Some(step)) if step.is_one() => false,
        (Some(upper), Some(step)) if op.unsigned => upper.uadd_overflow(&step).1,
        (Some(upper), Some(step)) => upper.sadd_overflow(&step).1,
        (None, Some(_)) if body.type_of(op.upper) == Type::INDEX => {
            body.constant_int(op.step).is_none_or(|step| u32::try_from(step).is_err())
        }
        _ => true,
    }
}

/// Builds a nest of `scf.for`, one for each of `bounds`, and lets `fill` build its innermost block from the
/// counters and carried values. Returns the results.
fn nest(
    bounds: &[[Value; 3]],
    counters: &[Value],
    inits: &[Value],
    rw: &mut Rewriter,
    fill: &mut impl FnMut(&mut Rewriter, &[Value], &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let [[lower, upper, step], inner @ ..] = bounds else { return fill(rw, counters, inits) };
    let types = rw.types_of(inits);
    let outer = rw.build(For::new(*lower, *upper, *step, inits, &types));
    rw.block(rw.regions(outer)[0], &[&[Type::INDEX], &types[..]].concat(), |rw, arguments| {
        let values = nest(inner, &[counters, &arguments[..1]].concat(), &arguments[1..], rw, fill);
        rw.build(Yield::new(&values));
    });
    rw.results(outer).to_vec()
}

fn lower_parallel(op: &View<Parallel>, rw: &mut Rewriter) -> Option<()> {
    let bounds: Vec<_> =
        (0..op.steps.len()).map(|index| [op.lower[index], op.upper[index], op.steps[index]]).collect();
    let results = nest(&bounds, &[], &op.inits, rw, &mut |rw, counters, carried| {
        op.inline_iteration(counters, carried, rw)
    });
    rw.replace(op, results)
}

fn lower_forall(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    (op.outputs.is_empty() && !op.has_updates(rw)).then_some(())?;
    let [lower, upper, steps] = op.bounds();
    let bounds: Vec<_> = (0..steps.len())
        .map(|index| [lower[index], upper[index], steps[index]].map(|bound| rw.index_value(bound)))
        .collect();
    nest(&bounds, &[], &[], rw, &mut |rw, counters, _| {
        rw.splice_block(block(op.body, rw), rw.insertion_point(), counters)
    });
    rw.erase(op)
}
