//! `--lower-affine`: to `arith`, `scf`, `memref` and `vector`.
//!
//! ```mlir
//! affine.for %i = 0 to %n {
//!   %x = affine.load %a[%i floordiv 3] : memref<?xf32>
//! }
//! ```
//! becomes
//! ```mlir
//! scf.for %i = %c0 to %n step %c1 {
//!   %0 = arith.divui %i, %c3 : index
//!   %x = memref.load %a[%0] : memref<?xf32>
//! }
//! ```

use laminir::prelude::*;
use laminir::{AffineOp, Bounds};
use laminir_arith::{AddI, AndI, AtomicKind, CmpI, IntPredicate, MaxSI, MinSI, MulI};
use {laminir_memref as memref, laminir_scf as scf, laminir_vector as vector};

use crate::expand::{Divisor, divide};
use crate::ranges::Range;
use crate::*;

/// Lowers affine ops to `arith`, `scf`, `memref` and `vector`.
pub struct LowerAffine(Conversion);

impl Default for LowerAffine {
    fn default() -> Self {
        // Bottom up, a subscript is expanded while the loops that bound it are still affine. A
        // yield goes with the op around it.
        Self(
            Conversion::new(&LOWER)
                .illegal_dialect("affine")
                .legal::<Yield>()
                .bottom_up(),
        )
    }
}

impl Pass for LowerAffine {
    const NAME: &str = "lower-affine";
    const SUMMARY: &str = "Lower affine ops to arith, scf, memref and vector";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        for op in cx
            .walk(cx.root())
            .filter(|&op| cx.kind(op).name().starts_with("affine."))
        {
            check_meaning(op, cx)?;
        }
        cx.apply(&self.0)
    }
}

/// Refuses what is valid, but could not run.
fn check_meaning(op: Op, body: &Body) -> Result {
    let attributes = body
        .properties(op)
        .iter()
        .flatten()
        .chain(body.attributes(op).iter().map(|(_, value)| value));
    let exprs = attributes.flat_map(|attribute| {
        let constraints = attribute
            .as_integer_set()
            .map_or(&[][..], IntegerSet::constraints);
        attribute
            .as_affine_map()
            .map_or(&[][..], AffineMap::results)
            .iter()
            .chain(constraints.iter().map(|each| &each.expr))
    });
    if let Some(divisor) = exprs
        .flat_map(divisors)
        .filter_map(AffineExpr::as_constant)
        .find(|&by| by <= 0)
    {
        return Err(body.error_at(
            op,
            format_args!("divides by {divisor}, but a divisor must be positive"),
        ));
    }
    let sequential = body.cast::<For>(op);
    let parallel = body.cast::<Parallel>(op);
    let mut steps = sequential
        .iter()
        .map(|op| &op.step)
        .chain(parallel.iter().flat_map(|op| &op.steps));
    match steps.find(|&&step| step <= 0) {
        Some(step) => Err(body.error_at(
            op,
            format_args!("has the step {step}, but a step must be positive"),
        )),
        None => Ok(()),
    }
}

patterns! {
    /// The patterns of [`LowerAffine`].
    pub LOWER;
    lower_apply: Apply(map, operands) => expand_map(rw, map, &operands);
    lower_min: Min(map, operands) => choose(MinSI::new, map, &operands, rw)?;
    lower_max: Max(map, operands) => choose(MaxSI::new, map, &operands, rw)?;
    lower_linearize;
    lower_delinearize;
    lower_load;
    lower_store;
    lower_vector_load;
    lower_vector_store;
    lower_prefetch;
    lower_dma_start;
    lower_dma_wait;
    lower_for;
    lower_if;
    lower_parallel;
}

/// The result of `map` that `pick` prefers to all others.
fn choose<T>(
    pick: fn(Value, Value) -> NewOp<T>,
    map: &AffineMap,
    operands: &[Value],
    rw: &mut Rewriter,
) -> Option<Value> {
    expand_map(rw, map, operands)
        .into_iter()
        .reduce(|best, next| rw.value(pick(best, next)))
}

/// `None` for a radix that was left out.
fn radix_number(radix: Radix, body: &Body) -> Option<Divisor> {
    match radix {
        Radix::Unbounded => None,
        Radix::Static(size) => Some(Divisor::Constant(size)),
        Radix::Dynamic(value) => Some(
            body.constant_int(value)
                .map_or(Divisor::Value(value), Divisor::Constant),
        ),
    }
}

fn lower_linearize(op: &View<LinearizeIndex>, rw: &mut Rewriter) -> Option<()> {
    let mut index = op.digits.first().copied().unwrap_or_else(|| rw.index(0));
    for (&digit, radix) in op.digits.iter().zip(op.radices()).skip(1) {
        let radix = radix_number(radix, rw)?.value(rw);
        let shifted = rw.value(MulI::new(index, radix));
        index = rw.value(AddI::new(shifted, digit));
    }
    rw.replace(op, index)
}

fn lower_delinearize(op: &View<DelinearizeIndex>, rw: &mut Rewriter) -> Option<()> {
    // Dividing by a radix keeps the sign.
    let sign = Bounds::new(
        Range::of(rw, op.index)
            .bounds
            .lower
            .map(|lower| lower.min(0)),
        None,
    );
    let mut digits = vec![op.index; op.digits.len()];
    for (position, radix) in op.radices().into_iter().enumerate().skip(1).rev() {
        let rest = digits[0];
        let radix = radix_number(radix, rw)?;
        digits[position] = divide(AffineOp::Mod, rest, sign, radix, rw);
        digits[0] = divide(AffineOp::FloorDiv, rest, sign, radix, rw);
    }
    rw.replace(op, digits)
}

fn lower_load(op: &View<Load>, rw: &mut Rewriter) -> Option<()> {
    let indices = expand_map(rw, op.map, &op.operands);
    rw.replace(op, memref::Load::new(op.memref, &indices))
}

fn lower_store(op: &View<Store>, rw: &mut Rewriter) -> Option<()> {
    let indices = expand_map(rw, op.map, &op.operands);
    rw.replace(op, memref::Store::new(op.value, op.memref, &indices))
}

fn lower_vector_load(op: &View<VectorLoad>, rw: &mut Rewriter) -> Option<()> {
    let indices = expand_map(rw, op.map, &op.operands);
    let loaded = vector::load_box(op.memref, &indices, rw.type_of(op.result), rw)?;
    rw.replace(op, loaded)
}

fn lower_vector_store(op: &View<VectorStore>, rw: &mut Rewriter) -> Option<()> {
    let indices = expand_map(rw, op.map, &op.operands);
    vector::store_box(op.value, op.memref, &indices, rw)?;
    rw.erase(op)
}

fn lower_prefetch(op: &View<Prefetch>, rw: &mut Rewriter) -> Option<()> {
    let indices = expand_map(rw, op.map, &op.operands);
    rw.replace(
        op,
        memref::Prefetch::new(op.memref, &indices, op.is_write, op.locality, op.is_data),
    )
}

fn lower_dma_start(op: &View<DmaStart>, rw: &mut Rewriter) -> Option<()> {
    let (accesses, sizes) = op.parts(op.id, rw)?;
    let [source, destination, tag] = accesses.map(|access| {
        [
            vec![access.memref],
            expand_map(rw, access.map, access.operands),
        ]
        .concat()
    });
    rw.replace(
        op,
        memref::DmaStart::new(&[&source, &destination, &sizes[..1], &tag, &sizes[1..]].concat()),
    )
}

fn lower_dma_wait(op: &View<DmaWait>, rw: &mut Rewriter) -> Option<()> {
    let ([tag], sizes) = op.parts(op.id, rw)?;
    let indices = expand_map(rw, tag.map, tag.operands);
    rw.replace(op, memref::DmaWait::new(tag.memref, &indices, sizes[0]))
}

/// Moves the block of `source`, if it has one, to `target`, and replaces its yield with what `end`
/// makes.
fn move_body(
    source: Region,
    target: Region,
    rw: &mut Rewriter,
    end: impl FnOnce(&[Value], &mut Rewriter) -> Option<Op>,
) -> Option<()> {
    let Some(block) = rw.entry(source) else {
        return Some(());
    };
    let old = rw.cast::<Yield>(rw.last_op(block)?)?;
    rw.move_block(block, target, None);
    rw.at(InsertPoint::End(block), |rw| {
        rw.locate(rw.location(&old));
        end(&old.values, rw)
    })?;
    rw.erase(&old)
}

fn scf_yield(values: &[Value], rw: &mut Rewriter) -> Option<Op> {
    Some(rw.build(scf::Yield::new(values)))
}

fn lower_for(op: &View<For>, rw: &mut Rewriter) -> Option<()> {
    let lower = choose(MaxSI::new, op.lower_map, &op.lower_operands, rw)?;
    let upper = choose(MinSI::new, op.upper_map, &op.upper_operands, rw)?;
    let step = rw.index(op.step);
    let new = scf::For::new(lower, upper, step, &op.inits, &rw.types_of(&op.results));
    let new = rw.build(new.with_attributes(rw.attributes(op.id)));
    move_body(op.body, rw.regions(new)[0], rw, scf_yield)?;
    rw.replace(op, new)
}

fn lower_if(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let set = op.condition;
    let exprs = AffineMap::new(
        set.num_dims(),
        set.num_symbols(),
        set.constraints().iter().map(|each| each.expr.clone()),
    );
    let zero = rw.index(0);
    let mut all_hold = None;
    for (value, constraint) in expand_map(rw, &exprs, &op.operands)
        .into_iter()
        .zip(set.constraints())
    {
        let holds = rw.value(CmpI::new(
            if constraint.is_equality {
                IntPredicate::Eq
            } else {
                IntPredicate::Sge
            },
            value,
            zero,
        ));
        all_hold = Some(all_hold.map_or(holds, |others| rw.value(AndI::new(others, holds))));
    }
    let condition = all_hold.unwrap_or_else(|| rw.integer(Type::I1, 1));
    let new = rw.build(scf::If::new(condition, &rw.types_of(&op.results)));
    move_body(op.then_region, rw.regions(new)[0], rw, scf_yield)?;
    move_body(op.else_region, rw.regions(new)[1], rw, scf_yield)?;
    rw.replace(op, new)
}

/// Builds the value that each reduction of `op` starts from, with a signless type.
pub(super) fn identities(op: &Parallel, rw: &mut Rewriter) -> Option<Vec<Value>> {
    let types = rw.types_of(&op.results).into_iter().map(signless);
    let reductions = op.reductions.iter().zip(types);
    reductions
        .map(|(kind, ty)| rw.materialize(kind.identity(ty)?, ty))
        .collect()
}

fn lower_parallel(op: &View<Parallel>, rw: &mut Rewriter) -> Option<()> {
    let inits = identities(op, rw)?;
    let types = rw.types_of(&inits);
    let mut lower = Vec::new();
    let mut upper = Vec::new();
    let mut steps = Vec::new();
    for ((lower_map, upper_map), &step) in op.bounds().zip(&op.steps) {
        lower.push(choose(MaxSI::new, &lower_map, op.bound_operands().0, rw)?);
        upper.push(choose(MinSI::new, &upper_map, op.bound_operands().1, rw)?);
        steps.push(rw.index(step));
    }
    if steps.is_empty() {
        // A nest of no loops runs once, but `scf.parallel` needs one.
        lower = vec![rw.index(0)];
        upper = vec![rw.index(1)];
        steps = vec![rw.index(1)];
        rw.add_argument(rw.entry(op.body)?, Type::INDEX);
    }
    let new = scf::Parallel::new(&lower, &upper, &steps, &inits, &types);
    let new = rw.build(new.with_attributes(rw.attributes(op.id)));
    move_body(op.body, rw.regions(new)[0], rw, |values, rw| {
        reduce(&op.reductions, values, rw)
    })?;
    let results: Vec<Value> = (0..types.len())
        .map(|at| cast(rw.results(new)[at], rw.type_of(op.results[at]), rw))
        .collect();
    rw.replace(op, results)
}

fn reduce(kinds: &[AtomicKind], values: &[Value], rw: &mut Rewriter) -> Option<Op> {
    let values: Vec<Value> = values
        .iter()
        .map(|&value| cast(value, signless(rw.type_of(value)), rw))
        .collect();
    let regions: Vec<Region> = kinds.iter().map(|_| rw.create_region()).collect();
    let op = rw.build(scf::Reduce::new(&values).with_regions(regions.clone()));
    for ((kind, value), region) in kinds.iter().zip(values).zip(regions) {
        rw.block(region, &[rw.type_of(value); 2], |rw, pair| {
            let combined = rw.value(kind.op(pair[0], pair[1])?);
            Some(rw.build(scf::ReduceReturn::new(combined)))
        })?;
    }
    Some(op)
}

/// Some reductions need an integer type with a sign, which `arith` does not take.
fn signless(ty: Type) -> Type {
    ty.width()
        .filter(|_| ty.is_integer())
        .map_or(ty, Type::integer)
}

pub(super) fn cast(value: Value, ty: Type, rw: &mut Rewriter) -> Value {
    if rw.type_of(value) == ty {
        value
    } else {
        rw.value(UnrealizedCast::new(&[value], &[ty]))
    }
}
