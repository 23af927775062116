//! Whether one call can be inlined, and doing so.

use laminir_analysis::{AffineInputs, AffineScope, Loops};
use laminir_core::{
    Block, Body, CallLike, Definition, Dominance, FunctionLike, Ident, InlineSite, Inlining,
    InsertPoint, JumpBuilder, Mapping, Op, Region, Trait, Type, Value,
};
use laminir_rewrite::Rewriter;

use super::{InlineFixup, crossing};
use crate::standard::nesting;

/// A function that may be inlined somewhere.
pub(super) struct Code<'a> {
    body: &'a Body,
    region: Region,
    entry: Block,
    /// The names that lead from the caller's symbol table to the function's.
    prefix: &'a [Ident],
}

impl<'a> Code<'a> {
    pub fn new(body: &'a Body, prefix: &'a [Ident]) -> Result<Self, &'static str> {
        let root = body.root();
        let region = body
            .interface::<dyn FunctionLike>(root)
            .and_then(|function| function.code(body, root));
        let (region, entry) = region
            .and_then(|region| Some((region, body.entry(region)?)))
            .ok_or("it has no code")?;
        if body.attribute(root, "no_inline").is_some() {
            return Err("the function is marked 'no_inline'");
        }
        let code = Self {
            body,
            region,
            entry,
            prefix,
        };
        let is_bound = |op| {
            let kind = body.kind(op);
            let is_odd_end = kind.might_have(Trait::Terminator)
                && !kind.is_registered()
                && body.next_op(op).is_none();
            kind.needs_parent() && !kind.has(Trait::ReturnLike)
                || kind.has(Trait::Symbol)
                || is_odd_end
        };
        if code.top_level_ops().any(is_bound)
            || !body.is_ordered(region)
            || !body.nested_ops().is_empty()
        {
            return Err("the function holds an op that may be valid only there");
        }
        Ok(code)
    }

    fn top_level_ops(&self) -> impl Iterator<Item = Op> {
        self.body
            .blocks(self.region)
            .flat_map(|block| self.body.ops(block))
    }

    fn is_straight(&self) -> bool {
        let end = self
            .body
            .only_block(self.region)
            .and_then(|block| self.body.last_op(block));
        end.is_some_and(|end| self.body.kind(end).has(Trait::ReturnLike))
    }

    fn input_types(&self) -> Vec<Type> {
        self.body.types_of(self.body.arguments(self.entry))
    }

    /// Whether it takes stack memory each time that it runs at `site`. Only a return is sure to give
    /// that back in native code.
    fn uses_stack(&self, site: InlineSite) -> bool {
        let fixups = || self.body.context().dialects_with::<dyn InlineFixup>();
        let mut ops = self.body.walk(self.body.root());
        ops.any(|op| {
            self.body.kind(op).has(Trait::StackAllocation)
                && !fixups().any(|it| it.hoists(op, site))
        })
    }

    /// What builds the branches that its returns become: its own dialect, if that can.
    fn jump_builder(&self) -> Option<&'static dyn JumpBuilder> {
        let context = self.body.context();
        let own = context.dialect_interface(self.body.kind(self.body.root()).dialect());
        own.or_else(|| context.dialects_with().next())
    }

    /// Whether its affine ops stay valid in a nested region of a caller, given which arguments are
    /// symbols there.
    fn keeps_symbols(&self, is_symbol: impl Fn(usize) -> bool) -> bool {
        let body = self.body;
        let inputs = AffineInputs::new(self.body);
        let mut arguments = body
            .blocks(self.region)
            .flat_map(|block| body.arguments(block))
            .filter(|&&value| inputs.contains(value));
        arguments.all(|&value| matches!(body.definition(value), Definition::Argument(block, at) if block == self.entry && is_symbol(at)))
            && self.top_level_ops().all(|op| inputs.can_move(body, op))
    }
}

/// The hooks of the dialect of `op`.
fn hooks_of(body: &Body, op: Op) -> Option<&'static dyn Inlining> {
    body.context().dialect_interface(body.kind(op).dialect())
}

/// A call, and what matters of its place.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub call: Op,
    is_in_loop: bool,
    depth: usize,
}

impl Site {
    /// The calls in `body`, but for those in regions that may give ops another meaning.
    pub fn all(body: &Body) -> Vec<Self> {
        let loops = Loops::new(body, &Dominance::new(body));
        let mut sites = Vec::new();
        let mut walk = body.walk(body.root());
        while let Some(call) = walk.next() {
            let markers = [Trait::Predicating, Trait::SymbolTable, Trait::GraphRegions];
            if markers
                .into_iter()
                .any(|marker| body.kind(call).might_have(marker))
            {
                walk.skip_regions();
            }
            if body.implements::<dyn CallLike>(call) {
                let is_in_loop = body
                    .block_of(call)
                    .is_some_and(|block| loops.innermost(block).is_some());
                sites.push(Self {
                    call,
                    is_in_loop,
                    depth: nesting::depth(body, call),
                });
            }
        }
        sites
    }

    fn arguments(self, body: &Body) -> Vec<Value> {
        body.interface::<dyn CallLike>(self.call)
            .expect("a site is a call")
            .arguments()
            .to_vec()
    }

    /// Whether the arguments, and what each return gives, have the types that they need or can be
    /// cast to them.
    fn types_fit(self, code: &Code, arguments: &[Value], body: &Body) -> bool {
        let hooks = hooks_of(body, self.call);
        let fit = |values: &[Value], from: &[Type], to: &[Type]| {
            let fits = |i: usize| {
                from[i] == to[i]
                    || hooks.is_some_and(|it| it.cast(values[i], from[i], to[i]).is_some())
            };
            from.len() == to.len() && (0..from.len()).all(fits)
        };
        let results = body.results(self.call);
        let result_types = body.types_of(results);
        let returned = |end| code.body.types_of(code.body.operands(end));
        let mut ends = code.body.region_exits(code.region);
        fit(arguments, &body.types_of(arguments), &code.input_types())
            && ends.all(|end| fit(results, &returned(end), &result_types))
    }

    /// Asks each dialect that has a say.
    fn check_hooks(self, code: &Code, body: &Body) -> Result<(), &'static str> {
        if body
            .context()
            .dialects_with::<dyn Inlining>()
            .next()
            .is_none()
        {
            return Ok(());
        }
        let function = code.body;
        let site = InlineSite::new(body, self.call, function);
        let around = body.ancestors(self.call).map(|op| hooks_of(body, op));
        let mut parties = around
            .chain([hooks_of(function, function.root())])
            .flatten();
        if !parties.all(|hooks| hooks.may_inline_call(site)) {
            return Err("a dialect forbids inlining this call");
        }
        let may_move =
            |op| hooks_of(function, op).is_none_or(|hooks| hooks.may_inline_op(op, site));
        if !function.walk(function.root()).skip(1).all(may_move) {
            return Err("the function holds an op that its dialect forbids here");
        }
        Ok(())
    }

    /// `values` as values of `types`, with casts at the insertion point where they differ.
    fn cast(self, values: &[Value], types: &[Type], rw: &mut Rewriter) -> Vec<Value> {
        let cast = |(&value, &to): (&Value, &Type)| {
            let from = rw.type_of(value);
            if from == to {
                return value;
            }
            let op = hooks_of(rw, self.call).and_then(|hooks| hooks.cast(value, from, to));
            rw.value(op.expect("`Inlining::cast` must answer by the types alone"))
        };
        values.iter().zip(types).map(cast).collect()
    }

    pub fn check(self, code: &Code, body: &Body) -> Result<(), &'static str> {
        let arguments = self.arguments(body);
        let around = body.parent_op(self.call).expect("a call is in a function");
        let is_symbol = |position: usize| {
            // The result of a cast would be no symbol.
            if body.type_of(arguments[position]) != code.input_types()[position] {
                return false;
            }
            let owner = body
                .defining_block(arguments[position])
                .and_then(|block| body.block_owner(block));
            owner.is_some_and(|owner| body.implements::<dyn AffineScope>(owner))
                || body.constant(arguments[position]).is_some()
        };
        let is_too_deep = |op| nesting::is_too_deep_at(code.body, op, self.depth);
        let can_branch =
            || !body.kind(around).has(Trait::SingleBlock) && code.jump_builder().is_some();
        if body.attribute(self.call, "no_inline").is_some() {
            Err("the call is marked 'no_inline'")
        } else if !self.types_fit(code, &arguments, body) {
            Err("the call and the function differ in the types of their arguments or results")
        } else if !code.is_straight() && !can_branch() {
            Err("the function has several blocks, and this region cannot")
        } else if self.depth > 0 && code.top_level_ops().any(is_too_deep) {
            Err("the function's regions would nest too deeply here")
        } else if self.is_in_loop && code.uses_stack(InlineSite::new(body, self.call, code.body)) {
            Err("the function's stack memory would pile up in the loop")
        } else if !AffineInputs::is_top_level(body, self.call) && !code.keeps_symbols(is_symbol) {
            Err("the function's affine ops would be invalid here")
        } else {
            self.check_hooks(code, body)
        }
    }

    /// Replaces the call. Returns the calls among the new ops, if `wants_calls`.
    pub fn inline(self, code: &Code, rw: &mut Rewriter, wants_calls: bool) -> Vec<Self> {
        let mut mapping = Mapping::default();
        let copy = rw.create_region();
        rw.focus(self.call);
        let mut arguments = self.cast(&self.arguments(rw), &code.input_types(), rw);
        let result_types = rw.types_of(rw.results(self.call));
        rw.clone_blocks(Some(code.body), code.region, copy, &mut mapping);
        if !code.prefix.is_empty() {
            crossing::prefix_references(copy, code.prefix, rw);
        }
        let calls = if wants_calls {
            self.copied_calls(code, copy, rw)
        } else {
            Vec::new()
        };
        for dialect in code.body.context().dialects_with::<dyn InlineFixup>() {
            rw.focus(self.call);
            dialect.fix(self.call, code.body, copy, &mut arguments, rw);
        }
        let entry = mapping.block(code.entry);
        let results = if code.is_straight() {
            let returned = rw.splice_block(entry, InsertPoint::Before(self.call), &arguments);
            rw.focus(self.call);
            self.cast(&returned, &result_types, rw)
        } else {
            let dialect = code.jump_builder().expect("the site was checked");
            let (head, tail) = rw.split_block(InsertPoint::Before(self.call));
            let results = result_types
                .iter()
                .map(|&ty| rw.add_argument(tail, ty))
                .collect();
            for end in rw.region_exits(copy).collect::<Vec<_>>() {
                rw.focus(end);
                let returned = rw.operands(end).to_vec();
                let returned = self.cast(&returned, &result_types, rw);
                rw.replace(end, dialect.jump(tail, &returned));
            }
            rw.inline_block(entry, InsertPoint::End(head), &arguments);
            rw.move_blocks(
                copy,
                rw.region_of(tail).expect("the block is in a region"),
                Some(tail),
            );
            results
        };
        rw.replace(self.call, results);
        calls
    }

    fn copied_calls(self, code: &Code, copy: Region, body: &Body) -> Vec<Self> {
        let originals = code.top_level_ops().flat_map(|op| code.body.walk(op));
        let copies = body
            .blocks(copy)
            .flat_map(|block| body.ops(block))
            .flat_map(|op| body.walk(op));
        let mut pairs = originals.zip(copies);
        let copied = |site: Self| Self {
            call: pairs
                .find(|pair| pair.0 == site.call)
                .expect("each op was copied")
                .1,
            is_in_loop: self.is_in_loop || site.is_in_loop,
            depth: self.depth + site.depth,
        };
        Self::all(code.body).into_iter().map(copied).collect()
    }
}
