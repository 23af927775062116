//! Whether a function may change the buffer that its caller passes.

use std::collections::HashSet;

use laminir_core::{
    Body, CallLike, Callee, Effect, EffectKind, FunctionLike, Op, Trait, Use, Value, ViewLike,
};

/// Whether a call of `function`, an op of `module`, may write to or free its memref argument at
/// `position`. It follows views and calls, and only a "no" is sure.
pub fn may_write_argument(module: &Body, function: Op, position: usize) -> bool {
    let mut search = Search {
        module,
        seen: HashSet::new(),
        pending: Vec::new(),
    };
    search.only_reads(function, position).is_none()
}

/// Its methods give `None` at the first use that may write.
struct Search<'a> {
    module: &'a Body,
    /// The values that may be the buffer, each with its function.
    seen: HashSet<(Op, Value)>,
    pending: Vec<(Op, Value)>,
}

impl Search<'_> {
    fn only_reads(&mut self, function: Op, position: usize) -> Option<()> {
        self.enter(function, position)?;
        while let Some((function, buffer)) = self.pending.pop() {
            let body = self.module.nested(function)?;
            for found in body.uses(buffer) {
                self.follow(function, body, buffer, found)?;
            }
        }
        Some(())
    }

    fn enter(&mut self, function: Op, position: usize) -> Option<()> {
        let body = self.module.nested(function)?;
        let root = body.root();
        let code = body.interface::<dyn FunctionLike>(root)?.code(body, root)?;
        self.add(function, *body.arguments(body.entry(code)?).get(position)?);
        Some(())
    }

    fn add(&mut self, function: Op, value: Value) {
        if self.seen.insert((function, value)) {
            self.pending.push((function, value));
        }
    }

    fn follow(&mut self, function: Op, body: &Body, buffer: Value, found: Use) -> Option<()> {
        let op = found.op;
        let kind = body.kind(op);
        let is_return = kind.has(Trait::ReturnLike) && body.parent_op(op) == Some(body.root());
        if let Some(call) = body.interface::<dyn CallLike>(op) {
            let Callee::Symbol(name) = call.callee() else {
                return None;
            };
            let callee = self.module.symbol_in(self.module.root(), name.as_str())?;
            let first_argument = body.operands(op).len() - call.arguments().len();
            self.enter(callee, found.index.checked_sub(first_argument)?)?;
        } else if !is_return && !kind.has(Trait::ShapeQuery) && !body.implements::<dyn ViewLike>(op)
        {
            return is_plain_read(body, op, buffer).then_some(());
        }

        for &result in body.results(op) {
            if body.type_of(result).is_memref() {
                self.add(function, result);
            }
        }
        Some(())
    }
}

/// Whether `op` reads `buffer`, and neither changes it nor gives a value through which others could.
fn is_plain_read(body: &Body, op: Op, buffer: Value) -> bool {
    let Some(effects) = body.own_effects(op) else {
        return false;
    };
    let on_buffer = |effect: &Effect| effect.value.is_none_or(|value| value == buffer);
    let kinds: Vec<EffectKind> = effects.filter(on_buffer).map(|it| it.kind).collect();
    let may_alias = |&result: &Value| {
        let ty = body.type_of(result);
        ty.is_memref() || ty.is_tensor()
    };
    !kinds.is_empty()
        && kinds.iter().all(|&kind| kind == EffectKind::Read)
        && !body.results(op).iter().any(may_alias)
}
