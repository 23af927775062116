//! `--remove-dead-values`.
//!
//! ```mlir
//! func.func private @f(%a: i32, %b: i32) -> (i32, i32)    ==>    func.func private @f(%a: i32) -> i32
//! %r:2 = call @f(%x, %y)                                         %r = call @f(%x)
//! ```

use laminir_analysis::{
    Backward, BodyId, CallGraph, Flow, Live, LivenessAnalysis, Point, Solution,
};
use laminir_core::{
    Attribute, Body, Context, FunctionLike, Ident, NewOp, Op, Result, Trait, Type, Use, Value,
};
use laminir_rewrite::{Greedy, Patterns, Rewriter};

use crate::{Pass, PassContext, PassOptions};

/// Erases the ops, block arguments, loop-carried values, and arguments and results of private
/// functions, that no effect and no result of the program depends on.
pub struct RemoveDeadValues {
    canonicalize: bool,
    driver: Greedy,
}

impl Default for RemoveDeadValues {
    fn default() -> Self {
        Self {
            canonicalize: true,
            driver: Greedy::new(Patterns::default()),
        }
    }
}

impl Pass for RemoveDeadValues {
    const NAME: &str = "remove-dead-values";
    const SUMMARY: &str = "Erase values that nothing depends on, across calls too";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "canonicalize",
            "Canonicalize afterwards",
            &mut self.canonicalize,
        );
    }

    fn prepare(&mut self, context: &Context) -> Result<(), String> {
        self.driver = Greedy::new(Patterns::canonical(context));
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut graph = CallGraph::new(cx);
        for unit in graph.units() {
            let body = graph.body(cx, unit);
            if !graph.returns_plainly(unit)
                || with_signature(body, Type::function([], [])).is_none()
            {
                graph.treat_as_open(unit);
            }
        }
        let live = LivenessAnalysis.solve(cx, &graph);
        let kept: Vec<Option<Kept>> = graph
            .units()
            .map(|unit| Kept::new(cx, unit, &graph, &live))
            .collect();
        for unit in graph.units() {
            let plan = Plan::new(graph.body(cx, unit), unit, &graph, &live, &kept);
            if !plan.is_empty() {
                graph.edit(cx.body_mut(), unit, &mut |body| {
                    plan.apply(&mut Rewriter::new(body, None))
                });
            }
        }
        if self.canonicalize {
            cx.apply(&self.driver)
        } else {
            Ok(())
        }
    }
}

fn with_signature(body: &Body, signature: Type) -> Option<NewOp> {
    body.interface::<dyn FunctionLike>(body.root())?
        .with_signature(body, body.root(), signature)
}

/// Which arguments and results of a function stay.
struct Kept {
    arguments: Vec<bool>,
    results: Vec<bool>,
}

impl Kept {
    /// `None` if all do.
    fn new(root: &Body, unit: BodyId, graph: &CallGraph, live: &Solution<Live>) -> Option<Self> {
        let body = graph.body(root, unit);
        let function = body
            .interface::<dyn FunctionLike>(body.root())
            .filter(|_| graph.is_closed(unit))?;
        let entry = body.entry(function.code(body, body.root())?)?;
        let is_result_live = |index: usize| {
            let results = |&(caller, call)| (caller, graph.body(root, caller).results(call));
            let mut calls = graph.callers(unit).iter().map(results).peekable();
            calls.peek().is_none()
                || calls.any(|(caller, results)| live.get(caller, results[index]).is_some())
        };
        let kept = Self {
            arguments: body
                .arguments(entry)
                .iter()
                .map(|&argument| live.get(unit, argument).is_some())
                .collect(),
            results: (0..function.signature().results.len())
                .map(is_result_live)
                .collect(),
        };
        (kept.arguments.contains(&false) || kept.results.contains(&false)).then_some(kept)
    }

    /// `op`, a function or a call, with the attributes of only what stays.
    fn trim_attributes(&self, mut op: NewOp) -> NewOp {
        for (name, keep) in [("arg_attrs", &self.arguments), ("res_attrs", &self.results)] {
            if let Some(all) = op.property(name).and_then(Attribute::as_array) {
                op = op
                    .with_attributes(&[(Ident::new(name), Attribute::array(filtered(all, keep)))]);
            }
        }
        op
    }
}

fn filtered<T: Copy>(all: &[T], keep: &[bool]) -> Vec<T> {
    all.iter()
        .zip(keep)
        .filter(|(_, keep)| **keep)
        .map(|(&item, _)| item)
        .collect()
}

/// What goes from one body.
#[derive(Default)]
struct Plan<'a> {
    /// What the function itself keeps, if its signature changes.
    signature: Option<&'a Kept>,
    calls: Vec<(Op, &'a Kept)>,
    /// Of calls and returns.
    operands: Vec<Use>,
    ops: Vec<Op>,
    received: Vec<Value>,
}

impl<'a> Plan<'a> {
    fn new(
        body: &Body,
        unit: BodyId,
        graph: &CallGraph,
        live: &Solution<Live>,
        kept: &'a [Option<Kept>],
    ) -> Self {
        let mut plan = Self {
            signature: kept[unit.index()].as_ref(),
            ..Self::default()
        };
        let flow = Flow::new(body);
        let is_dead = |&value: &Value| live.get(unit, value).is_none();
        let dropped = |op, keep: &'a [bool]| {
            let start = body.operands(op).len() - keep.len();
            (0..keep.len())
                .filter(|&index| !keep[index])
                .map(move |index| Use {
                    op,
                    index: start + index,
                })
        };
        let mut walk = body.walk(body.root());
        while let Some(op) = walk.next() {
            if body.results(op).iter().all(is_dead) && body.is_removable(op) {
                plan.ops.push(op);
                walk.skip_regions();
                continue;
            }
            if let Some(callee) = graph
                .callee(unit, op)
                .and_then(|callee| kept[callee.index()].as_ref())
            {
                plan.calls.push((op, callee));
                plan.operands.extend(dropped(op, &callee.arguments));
            }
            if body.kind(op).has(Trait::ReturnLike) && body.parent_op(op) == Some(body.root()) {
                plan.operands.extend(
                    plan.signature
                        .into_iter()
                        .flat_map(|kept| dropped(op, &kept.results)),
                );
            }
            let blocks = body
                .regions(op)
                .iter()
                .flat_map(|&region| body.blocks(region));
            let points = blocks.map(Point::Entry).chain([Point::After(op)]);
            let received = points
                .filter(|&point| !flow.edges_to(point).is_empty())
                .flat_map(|point| point.values(body));
            plan.received
                .extend(received.filter(|value| is_dead(value)));
        }
        plan
    }

    fn is_empty(&self) -> bool {
        self.signature.is_none()
            && self.calls.is_empty()
            && self.ops.is_empty()
            && self.received.is_empty()
    }

    fn apply(&self, rw: &mut Rewriter) {
        rw.erase_operands(self.operands.iter().copied());
        rw.erase_received_with(&self.received, &self.ops);
        for &(call, kept) in &self.calls {
            rw.update(call, kept.trim_attributes(rw.blueprint(call)));
            rw.retain_results(call, |index| kept.results[index]);
        }
        let (Some(kept), root) = (self.signature, rw.root()) else {
            return;
        };
        let function = rw
            .interface::<dyn FunctionLike>(root)
            .expect("only a function has arguments to keep");
        let entry = function
            .code(rw, root)
            .and_then(|code| rw.entry(code))
            .expect("the function has code");
        let old = function.signature();
        let signature = Type::function(
            filtered(&old.inputs, &kept.arguments),
            filtered(&old.results, &kept.results),
        );
        rw.retain_arguments(entry, |index| kept.arguments[index]);
        rw.update(
            root,
            kept.trim_attributes(
                with_signature(rw, signature).expect("it took a signature before"),
            ),
        );
    }
}
