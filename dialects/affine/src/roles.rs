//! Which values may stand for the symbols and the dimensions of a map.

use foldhash::HashMap;
use laminir::KeepsSymbols;
use laminir::prelude::*;
use laminir_memref as memref;

use crate::{Apply, DelinearizeIndex, For, LinearizeIndex, Parallel};

/// The most that a value may stand for. Whatever may be a symbol may be a dimension too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Role {
    /// Affine analyses cannot describe it.
    Opaque,
    /// An affine function of induction variables and symbols.
    Dim,
    /// It does not change in the loops of its affine scope.
    Symbol,
}

/// How the role of a value follows from its definition.
enum Rule<'a> {
    Is(Role),
    /// The least of the roles of these values.
    LeastOf(&'a [Value]),
    /// A symbol if all of these values are, and otherwise opaque.
    SymbolIf(&'a [Value]),
}

/// Finds roles, and remembers them for as long as the IR does not change.
#[derive(Default)]
pub(crate) struct Roles(HashMap<(Option<Region>, Value), Role>);

impl Roles {
    /// How many definitions a pattern may look at for one value.
    const NEARBY: usize = 64;

    /// The role of `value` as an operand of `user`, if that shows from a few definitions.
    pub fn nearby(body: &Body, user: Op, value: Value) -> Option<Role> {
        evident(body, user, value)
            .or_else(|| Self::default().search(body, user, value, Self::NEARBY))
    }

    /// The role of `value` as an operand of the op that is being verified.
    pub fn exact(v: &Verifier, value: Value) -> Role {
        let search = || v.memo::<Self>().search(v, v.op(), value, usize::MAX);
        evident(v, v.op(), value)
            .or_else(search)
            .unwrap_or(Role::Opaque)
    }

    /// A depth-first search. A value is opaque while it is open, which settles cycles in
    /// unreachable code.
    fn search(&mut self, body: &Body, user: Op, value: Value, limit: usize) -> Option<Role> {
        let scope = scope_of(body, user);
        let mut stack = vec![(value, false)];
        while let Some((value, is_open)) = stack.pop() {
            if !is_open && self.0.contains_key(&(scope, value)) {
                continue;
            }
            let least =
                |inputs: &[Value]| inputs.iter().map(|&input| self.0[&(scope, input)]).min();
            let role = match rule(body, scope, value) {
                Rule::Is(role) => role,
                Rule::LeastOf(inputs) | Rule::SymbolIf(inputs) if !is_open => {
                    if self.0.len() + stack.len() + inputs.len() > limit {
                        return None;
                    }
                    stack.push((value, true));
                    stack.extend(inputs.iter().map(|&input| (input, false)));
                    Role::Opaque
                }
                Rule::LeastOf(inputs) => least(inputs).unwrap_or(Role::Symbol),
                Rule::SymbolIf(inputs)
                    if least(inputs).is_none_or(|least| least == Role::Symbol) =>
                {
                    Role::Symbol
                }
                Rule::SymbolIf(_) => Role::Opaque,
            };
            self.0.insert((scope, value), role);
        }
        Some(self.0[&(scope, value)])
    }
}

/// Whether `value` plainly may be a symbol of a map of `user`.
pub fn is_symbol(body: &Body, user: Op, value: Value) -> bool {
    Roles::nearby(body, user, value) == Some(Role::Symbol)
}

/// The region around `op` that belongs to the nearest affine scope.
fn scope_of(body: &Body, op: Op) -> Option<Region> {
    enclosing_regions(body, body.parent_region(op)).find(|&region| is_scope(body, region))
}

fn enclosing_regions(body: &Body, first: Option<Region>) -> impl Iterator<Item = Region> {
    std::iter::successors(first, |&region| body.parent_region(body.owner_of(region)?))
}

fn is_scope(body: &Body, region: Region) -> bool {
    body.owner_of(region)
        .is_some_and(|owner| body.implements::<dyn AffineScope>(owner))
}

fn is_top_level(body: &Body, value: Value) -> bool {
    let region = body
        .defining_block(value)
        .and_then(|block| body.region_of(block));
    region.is_some_and(|region| is_scope(body, region))
}

/// Settles most operands without a search.
#[inline]
fn evident(body: &Body, user: Op, value: Value) -> Option<Role> {
    if counts_loop_around(body, user, value) {
        return Some(Role::Dim);
    }
    if let Rule::Is(role) = rule(body, scope_of(body, user), value) {
        Some(role)
    } else {
        None
    }
}

/// Whether `value` is the induction variable of an `affine.for` with only others between it and
/// `user`.
#[inline]
fn counts_loop_around(body: &Body, user: Op, value: Value) -> bool {
    let Definition::Argument(block, 0) = body.definition(value) else {
        return false;
    };
    let owner = body.block_owner(block);
    let around = std::iter::successors(body.parent_op(user), |&op| body.parent_op(op));
    let mut loops = around.take_while(|&op| body.is::<For>(op));
    body.type_of(value) == Type::INDEX && loops.any(|op| Some(op) == owner)
}

fn is_induction_variable(body: &Body, block: Block, position: usize) -> bool {
    body.block_owner(block)
        .is_some_and(|op| body.is::<Parallel>(op) || body.is::<For>(op) && position == 0)
}

fn rule(body: &Body, scope: Option<Region>, value: Value) -> Rule<'_> {
    if body.type_of(value) != Type::INDEX {
        return Rule::Is(Role::Opaque);
    }
    let home = body
        .defining_block(value)
        .and_then(|block| body.region_of(block));
    if is_top_level(body, value)
        || enclosing_regions(body, scope).any(|region| Some(region) == home)
    {
        return Rule::Is(Role::Symbol);
    }
    let op = match body.definition(value) {
        Definition::Argument(block, at) if is_induction_variable(body, block, at) => {
            return Rule::Is(Role::Dim);
        }
        Definition::Argument(..) => return Rule::Is(Role::Opaque),
        Definition::Result(op, _) => op,
    };
    if body.is::<Apply>(op) || body.is::<LinearizeIndex>(op) || body.is::<DelinearizeIndex>(op) {
        Rule::LeastOf(body.operands(op))
    } else if let Some(dim) = body.cast::<memref::Dim>(op) {
        let size = if is_top_level(body, dim.source) {
            Some(&[][..])
        } else {
            size_operand(body, &dim)
        };
        size.map_or(Rule::Is(Role::Opaque), Rule::SymbolIf)
    } else if let (true, &[shaped, _]) = (body.kind(op).has(Trait::ShapeQuery), body.operands(op)) {
        // The size of a tensor.
        let is_fixed = is_top_level(body, shaped);
        Rule::Is(if is_fixed { Role::Symbol } else { Role::Opaque })
    } else if is_pure(body, op) {
        Rule::SymbolIf(body.operands(op))
    } else {
        Rule::Is(Role::Opaque)
    }
}

/// The operand that gave a memref the size which `dim` asks for. There is none for a static size.
fn size_operand<'a>(body: &'a Body, dim: &memref::Dim) -> Option<&'a [Value]> {
    let uncast = |&memref: &Value| Some(body.producer::<memref::Cast>(memref)?.source);
    let ranked = std::iter::successors(Some(dim.source), uncast)
        .take_while(|&memref| body.type_of(memref).rank().is_some());
    let source = ranked.take(Roles::NEARBY).last()?;
    let op = body.defining_op(source)?;
    let sizes = (body
        .cast(op)
        .map(|op| body.operand_range(&op, memref::Alloc::SIZES)))
    .or_else(|| {
        body.cast(op)
            .map(|op| body.operand_range(&op, memref::ByteView::SIZES))
    })
    .or_else(|| {
        body.cast(op)
            .map(|op| body.operand_range(&op, memref::SubView::SIZES))
    })?;
    let shape = body.type_of(source).shape()?;
    let position = usize::try_from(body.constant_int(dim.index)?).ok()?;
    let dynamic_up_to = |end| {
        Some(
            shape
                .get(..end)?
                .iter()
                .filter(|&&size| size == DYNAMIC)
                .count(),
        )
    };
    body.operands(op)[sizes].get(dynamic_up_to(position)?..dynamic_up_to(position + 1)?)
}

/// Purity as MLIR sees it, which overlooks poison, and that a few ops may divide by zero.
fn is_pure(body: &Body, op: Op) -> bool {
    body.implements::<dyn KeepsSymbols>(op)
        || body.is_effect_free(op) && body.is_speculatable_if(op, |_| true)
}

/// Checks that the first `dims` of `operands` may be dimensions, and the others symbols.
pub(crate) fn verify_roles(v: &Verifier, operands: &[Value], dims: u32) -> Result {
    for (position, &operand) in operands.iter().enumerate() {
        let (needed, rule) = if position < dims as usize {
            (
                Role::Dim,
                "a dimension, which must be an affine function of induction variables and symbols",
            )
        } else {
            (
                Role::Symbol,
                "a symbol, which must not change inside the affine scope",
            )
        };
        if Roles::exact(v, operand) < needed {
            return Err(misuse(v, operand, rule));
        }
    }
    Ok(())
}

pub(crate) fn misuse(v: &Verifier, operand: Value, role: &str) -> Diagnostic {
    let name = v.source_name(operand).unwrap_or("a value");
    v.error(format_args!("cannot use {name} as {role}"))
        .note(v.value_location(operand), "it is defined here")
}
