//! `--inline`.
//!
//! ```mlir
//! func.func private @twice(%x: i32) -> i32 { ... }
//! %y = call @twice(%a) : (i32) -> i32                 ==>        %y = arith.addi %a, %a : i32
//! ```
//!
//! Functions are finished from the leaves of the call graph up, so each is as small as it gets
//! before it is copied. A private function with one call is not finished but dissolved in its
//! caller, which keeps a long chain of them linear.

mod crossing;
mod fixup;
mod site;

pub use fixup::InlineFixup;
use laminir_analysis::{BodyId, CallGraph};
use laminir_core::{Body, CallLike, Callee, Context, Ident, Op, Result, Trait};
use laminir_rewrite::Rewriter;
use site::{Code, Site};

use crate::{Pass, PassContext, PassOptions, Pipeline};

/// All copies together may have this many ops for each of the module, and so many times the
/// `growth-budget` more.
const GROWTH: usize = 16;
const SPARE_COPIES: usize = 4096;

/// Replaces calls by the code that they call, and erases the private functions that are then
/// unused.
pub struct Inline {
    default_pipeline: String,
    op_pipelines: Vec<String>,
    max_iterations: u32,
    threshold: u32,
    growth_budget: usize,
    /// The first that fits a function is run on it.
    pipelines: Vec<Pipeline>,
}

impl Default for Inline {
    fn default() -> Self {
        Self {
            default_pipeline: "canonicalize".into(),
            op_pipelines: Vec::new(),
            max_iterations: 4,
            threshold: u32::MAX,
            growth_budget: 256,
            pipelines: Vec::new(),
        }
    }
}

impl Pass for Inline {
    const NAME: &str = "inline";
    const SUMMARY: &str = "Replace calls by the code that they call";
    const SUITS_ANY_INDEX: bool = true;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "default-pipeline",
            "The passes to run on each function",
            &mut self.default_pipeline,
        );
        options.add(
            "op-pipelines",
            "Passes for certain kinds of function instead",
            &mut self.op_pipelines,
        );
        options.add(
            "max-iterations",
            "The most rounds, where indirect calls become direct",
            &mut self.max_iterations,
        );
        options.add(
            "inlining-threshold",
            "The largest callee, in percent of its caller's ops",
            &mut self.threshold,
        );
        options.add(
            "growth-budget",
            "The most ops that inlining one call may add to the module",
            &mut self.growth_budget,
        );
    }

    fn prepare(&mut self, context: &Context) -> Result<(), String> {
        let texts = self
            .op_pipelines
            .iter()
            .cloned()
            .chain([format!("any({})", self.default_pipeline)]);
        let parse =
            |text: String| Pipeline::parse(context, &text).map_err(|error| error.to_string());
        self.pipelines = texts.map(parse).collect::<Result<_, _>>()?;
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        if !cx.kind(cx.root()).has(Trait::SymbolTable) {
            return Err(cx.error_at(cx.root(), "is not a symbol table, which 'inline' needs"));
        }
        // A function of an inner table is finished before a nested reference copies it.
        cx.each_body_inner_first(|cx| {
            if !cx.kind(cx.root()).has(Trait::SymbolTable) {
                return Ok(());
            }
            let functions = cx.nested_ops().into_iter().filter_map(|op| cx.nested(op));
            let size: usize = functions.map(Body::op_count).sum();
            let spare = self.growth_budget.saturating_mul(SPARE_COPIES);
            let mut room = cx.room_to_grow(spare).saturating_add(GROWTH * size);
            for _ in 0..self.max_iterations.max(1) {
                let may_find_more = has_indirect_call(cx);
                Round::new(self, cx, &mut room).run(cx);
                if !may_find_more {
                    break;
                }
            }
            erase_unused(cx);
            Ok(())
        })
    }
}

/// Tables inside `body` do not count: each has rounds of its own.
fn has_indirect_call(body: &Body) -> bool {
    body.walk(body.root()).any(|op| {
        let call = body.interface::<dyn CallLike>(op);
        call.is_some_and(|call| matches!(call.callee(), Callee::Value(_)))
            || body.nested(op).is_some_and(|nested| {
                !body.kind(op).has(Trait::SymbolTable) && has_indirect_call(nested)
            })
    })
}

/// One sweep over the functions of a symbol table.
struct Round<'a> {
    pass: &'a Inline,
    graph: CallGraph,
    /// The functions, callees first.
    order: Vec<BodyId>,
    states: Vec<State>,
    /// The [weight](Body::weight) of each finished function that has been asked for.
    weights: Vec<Option<usize>>,
    /// The weight that copies may still add.
    room: &'a mut usize,
    has_inner_tables: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// It is not directly in the table, or has no code.
    Foreign,
    /// It is in a cycle of calls.
    Recursive,
    /// It waits to be dissolved in its only caller.
    Waiting,
    Dissolved,
    Ordinary,
}

impl<'a> Round<'a> {
    fn new(pass: &'a Inline, table: &Body, room: &'a mut usize) -> Self {
        let graph = CallGraph::with_converting_calls(table);
        let mut states = vec![State::Foreign; graph.units().count()];
        let mut order = Vec::new();
        for component in graph.components() {
            for &unit in &component {
                let is_member = |(parent, op)| {
                    parent == BodyId::ROOT && table.parent_op(op) == Some(table.root())
                };
                if !graph.is_defined(unit) || !graph.parent(unit).is_some_and(is_member) {
                    continue;
                }
                order.push(unit);
                states[unit.index()] =
                    if component.len() > 1 || graph.calls(unit).iter().any(|call| call.1 == unit) {
                        State::Recursive
                    } else if graph.is_closed(unit) && graph.callers(unit).len() == 1 {
                        State::Waiting
                    } else {
                        State::Ordinary
                    };
            }
        }
        Self {
            pass,
            graph,
            order,
            weights: vec![None; states.len()],
            states,
            room,
            has_inner_tables: (table.walk(table.root()).skip(1))
                .any(|op| table.kind(op).has(Trait::SymbolTable)),
        }
    }

    fn op(&self, unit: BodyId) -> Op {
        self.graph
            .parent(unit)
            .expect("a function is in the table")
            .1
    }

    fn run(mut self, cx: &mut PassContext) {
        // The functions of one level do not call each other, unless they are recursive.
        let mut heights = vec![0; self.states.len()];
        let mut levels: Vec<Vec<BodyId>> = Vec::new();
        for &unit in &self.order {
            let height = self
                .graph
                .calls(unit)
                .iter()
                .map(|call| heights[call.1.index()])
                .max()
                .unwrap_or(0);
            heights[unit.index()] = height;
            if self.states[unit.index()] != State::Waiting {
                heights[unit.index()] += 1;
                levels.resize(levels.len().max(height + 1), Vec::new());
                levels[height].push(unit);
            }
        }
        levels.into_iter().for_each(|level| self.finish(cx, &level));
        let mut stranded = Vec::new();
        for unit in self.order.clone().into_iter().rev() {
            if self.states[unit.index()] == State::Waiting {
                self.inline_into(cx, unit);
                stranded.push(unit);
            }
        }
        self.simplify(cx, &stranded);
        let dissolved = self
            .order
            .iter()
            .filter(|unit| self.states[unit.index()] == State::Dissolved);
        dissolved.for_each(|&unit| cx.body_mut().erase_op(self.op(unit)));
    }

    fn finish(&mut self, cx: &mut PassContext, level: &[BodyId]) {
        level.iter().for_each(|&unit| self.inline_into(cx, unit));
        self.simplify(cx, level);
    }

    fn simplify(&self, cx: &mut PassContext, units: &[BodyId]) {
        let (ops, outer): (Vec<Op>, _) = (
            units.iter().map(|&unit| self.op(unit)).collect(),
            cx.enclosing(),
        );
        let reports = cx.body_mut().edit_in_parallel(&ops, outer, |body, around| {
            let pipeline = self
                .pass
                .pipelines
                .iter()
                .find(|pipeline| pipeline.fits(body.kind(body.root())));
            pipeline.map(|pipeline| pipeline.run_inside(body, around))
        });
        for report in reports.into_iter().flatten() {
            cx.print(&report.dumps);
            report
                .diagnostics
                .into_iter()
                .for_each(|diagnostic| cx.emit(diagnostic));
        }
    }

    /// The function of this table that is called `name`.
    fn member(&self, table: &Body, name: Ident) -> Option<BodyId> {
        let unit = self
            .graph
            .child(BodyId::ROOT, table.symbol_in(table.root(), name.as_str())?)?;
        (self.states[unit.index()] != State::Foreign).then_some(unit)
    }

    fn inline_into(&mut self, cx: &mut PassContext, caller: BodyId) {
        if self.graph.calls(caller).is_empty() && !self.has_inner_tables {
            return;
        }
        let mut body = cx
            .body_mut()
            .take_nested(self.op(caller))
            .expect("a function has a body");
        let mut sites = Site::all(&body);
        sites.reverse();
        let mut rw = Rewriter::new(&mut body, None);
        while let Some(site) = sites.pop() {
            let callee = rw.ask::<dyn CallLike, _>(site.call, |call| call.callee());
            let outcome = match callee.as_ref().and_then(Callee::path) {
                Some(&[name]) if let Some(callee) = self.member(cx, name) => {
                    self.inline_member(cx, callee, site, &mut rw)
                }
                Some(path @ [_, _, ..]) => self.inline_nested(cx, path, site, &mut rw),
                _ => continue,
            };
            match outcome {
                Ok(new_sites) => sites.extend(new_sites.into_iter().rev()),
                Err(reason) => drop(rw.decline::<()>(site.call, reason)),
            }
        }
        rw.finish()
            .into_iter()
            .for_each(|diagnostic| cx.emit(diagnostic));
        cx.body_mut().put_nested(self.op(caller), body);
    }

    /// Inlines a function of this table. Returns the new calls that are still to be looked at.
    fn inline_member(
        &mut self,
        table: &Body,
        callee: BodyId,
        site: Site,
        rw: &mut Rewriter,
    ) -> Result<Vec<Site>, &'static str> {
        let state = self.states[callee.index()];
        let function = (table.nested(self.op(callee)))
            .filter(|_| state != State::Recursive)
            .ok_or("the function is recursive")?;
        self.check_threshold(function, rw)?;
        let is_dissolved = state == State::Waiting;
        let cost = if is_dissolved {
            0
        } else {
            let known = &mut self.weights[callee.index()];
            let weight = *known.get_or_insert_with(|| function.weight(function.root()));
            self.cost(weight)?
        };
        let code = Code::new(function, &[])?;
        site.check(&code, rw)?;

        *self.room -= cost;
        if is_dissolved {
            self.states[callee.index()] = State::Dissolved;
        }
        Ok(site.inline(&code, rw, is_dissolved))
    }

    /// Inlines a copy of the function at `path`, which is in a table inside this one.
    fn inline_nested(
        &mut self,
        table: &Body,
        path: &[Ident],
        site: Site,
        rw: &mut Rewriter,
    ) -> Result<Vec<Site>, &'static str> {
        let found = table.resolve_symbol(table.root(), path, None);
        let Some(function) = found.and_then(|(holder, op)| holder.nested(op)) else {
            return Ok(Vec::new());
        };
        self.check_threshold(function, rw)?;
        let cost = self.cost(function.weight(function.root()))?;
        let prefix = &path[..path.len() - 1];
        let code = Code::new(function, prefix)?;
        crossing::check(table, prefix, function)?;
        site.check(&code, rw)?;

        *self.room -= cost;
        Ok(site.inline(&code, rw, false))
    }

    fn check_threshold(&self, callee: &Body, caller: &Body) -> Result<(), &'static str> {
        let size = callee.op_count() as u64;
        let threshold = self.pass.threshold;
        if threshold != u32::MAX && size * 100 > caller.op_count() as u64 * u64::from(threshold) {
            return Err("the function is above the 'inlining-threshold'");
        }
        Ok(())
    }

    /// What a copy of a function of this `weight` adds to the module, if that is allowed.
    fn cost(&self, weight: usize) -> Result<usize, &'static str> {
        // The function, its return and the call do not stay.
        let added = weight.saturating_sub(3);
        if weight > self.pass.growth_budget {
            Err("a copy of the function is above the 'growth-budget'")
        } else if added > *self.room {
            Err("the module has grown as much as the 'growth-budget' allows")
        } else {
            Ok(added)
        }
    }
}

/// Erases the private functions of the table that nothing calls, or only others that go.
fn erase_unused(cx: &mut PassContext) {
    let graph = CallGraph::with_converting_calls(cx);
    let mut is_used = vec![false; graph.units().count()];
    let is_erasable = |&unit: &BodyId| {
        graph.is_closed(unit)
            && graph
                .parent(unit)
                .is_some_and(|(parent, _)| parent == BodyId::ROOT)
    };
    let mut pending: Vec<BodyId> = graph.units().filter(|unit| !is_erasable(unit)).collect();
    while let Some(unit) = pending.pop() {
        if !std::mem::replace(&mut is_used[unit.index()], true) {
            pending.extend(graph.calls(unit).iter().map(|call| call.1));
        }
    }
    for (_, op) in graph
        .units()
        .filter(|unit| !is_used[unit.index()])
        .filter_map(|unit| graph.parent(unit))
    {
        cx.body_mut().erase_op(op);
    }
}
