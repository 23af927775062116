//! Masks, and the op that applies one to another op.

use laminir::prelude::*;

use super::{Predicate, expect_type};
use crate::shape::{dims, is_vector, shape};

/// A mask that is set in a box at the origin, whose sizes are constants.
#[derive(Op)]
#[op(
    name = "vector.constant_mask",
    format = "$sizes attr-dict `:` type($result)",
    traits(Pure)
)]
#[op(verify = verify_constant_mask, fold = fold_constant_mask, implements(Semantics))]
pub struct ConstantMask {
    /// The size of the box in each dimension: all zero, or none. It spans a scalable dimension.
    #[op(name = "mask_dim_sizes")]
    pub sizes: Prop<[i64]>,
    /// The mask.
    pub result: Output<Of<AnyVector, I1>>,
}

/// The shape of a mask, where one of no dimensions counts as one lane in one.
pub(crate) fn mask_shape(ty: Type) -> &'static [i64] {
    if shape(ty).is_empty() {
        &[1]
    } else {
        shape(ty)
    }
}

fn verify_size_count(count: usize, mask: Value, v: &Verifier) -> Result {
    let ty = v.type_of(mask);
    let rank = mask_shape(v.type_of(mask)).len();
    ensure!(
        v,
        count == rank,
        "needs {rank} sizes for {ty}, but has {count}"
    );
    Ok(())
}

fn verify_constant_mask(op: &View<ConstantMask>, v: &Verifier) -> Result {
    verify_size_count(op.sizes.len(), op.result, v)?;
    let ty = v.type_of(op.result);
    for (size, bound) in op.sizes.iter().zip(mask_shape(ty)) {
        ensure!(
            v,
            (0..=*bound).contains(size),
            "cannot set {size} items of a dimension of size {bound}"
        );
    }
    if op.sizes.iter().all(|&size| size == 0) {
        return Ok(());
    }
    ensure!(
        v,
        !op.sizes.contains(&0),
        "has a size of 0, so it needs all its sizes to be 0"
    );
    let spans = dims(ty)
        .iter()
        .zip(op.sizes)
        .all(|(dim, &size)| !dim.is_scalable || size == dim.size);
    ensure!(v, spans, "must set all or none of a scalable dimension");
    Ok(())
}

fn fold_constant_mask(op: &View<ConstantMask>, f: &Folder) -> Option<Attribute> {
    let ty = f.type_of(op.result);
    let is_full = op.sizes == mask_shape(ty);
    (is_full || op.sizes.contains(&0)).then(|| Attribute::int(ty, Int::from_bool(is_full)))
}

/// A mask that is set in a box at the origin.
#[derive(Op)]
#[op(
    name = "vector.create_mask",
    format = "$sizes attr-dict `:` type($result)",
    traits(Pure)
)]
#[op(verify = |op, v| verify_size_count(op.sizes.len(), op.result, v), implements(Semantics))]
pub struct CreateMask {
    /// The size of the box in each dimension. It may be negative, or larger than the mask.
    pub sizes: Vec<Operand<Index>>,
    /// The mask.
    pub result: Output<Of<AnyVector, I1>>,
}

/// An op that may stand in a `vector.mask`. Its semantics and rewrites must then heed
/// [`Mask::around`].
#[interface]
pub trait Maskable {
    /// The type of the mask that it takes.
    fn mask_type(&self, body: &Body) -> Type;

    /// Whether the mask may say what its result holds in the other lanes.
    fn takes_passthru(&self) -> bool {
        false
    }
}

/// Runs one op on only those lanes that a mask selects.
#[derive(Op)]
#[op(name = "vector.mask", terminator = Yield, verify = verify_mask, implements(Semantics))]
#[op(
    format = "$mask (`,` $passthru^)? custom<MaskedOp>($body) attr-dict `:` type($mask)
               `` custom<MaskResults>(ref($passthru), type($passthru), type($results))"
)]
#[op(traits(RecursiveEffects, NoRegionArguments, Predicating))]
pub struct Mask {
    /// The mask.
    pub mask: Operand<Predicate>,
    /// What the result holds in the other lanes. Around no op, a value that is no vector of the
    /// mask's shape is chosen as a whole: it is the result unless all lanes are set.
    pub passthru: Option<Operand>,
    /// At most one [`Maskable`] op, and a `vector.yield` of its results.
    #[op(needs_block)]
    pub body: Region,
    /// What is yielded.
    pub results: Vec<Output>,
}

/// Ends the block of `vector.mask`.
#[derive(Op)]
#[op(
    name = "vector.yield",
    format = "attr-dict ($values^ `:` type($values))?",
    traits(Pure, ReturnLike)
)]
pub struct Yield {
    /// The results of the op around it.
    pub values: Vec<Operand>,
}

impl Mask {
    /// The `vector.mask` that applies to `op`.
    pub fn around(op: impl Into<Op>, body: &Body) -> Option<View<Self>> {
        body.parent(op)
    }

    /// The op that it applies to, unless it only yields.
    pub fn masked_op(&self, body: &Body) -> Option<Op> {
        body.first_op(body.entry(self.body)?)
            .filter(|&first| !body.is::<Yield>(first))
    }

    /// Whether its mask has a lane for each lane of `value`.
    pub(crate) fn has_lanes_of(&self, value: Value, body: &Body) -> bool {
        let ty = body.type_of(value);
        is_vector(ty) && dims(ty) == dims(body.type_of(self.mask))
    }

    pub(crate) fn yielded(&self, body: &Body) -> Vec<Value> {
        let last = body.entry(self.body).and_then(|block| body.last_op(block));
        last.map_or_else(Vec::new, |last| body.operands(last).to_vec())
    }
}

fn verify_mask(op: &View<Mask>, v: &Verifier) -> Result {
    let yielded = op.yielded(v);
    let types = v.types_of(&op.results);
    v.expect_types("the values that it yields", &yielded, &types)?;
    if let Some(passthru) = op.passthru {
        v.expect_types("its results", &op.results, &[v.type_of(passthru)])?;
    }
    let Some(masked) = op.masked_op(v) else {
        return Ok(());
    };
    ensure!(
        v,
        v.next_op(masked).is_some_and(|next| v.is::<Yield>(next)),
        "can mask only one op"
    );
    let maskable = v.interface::<dyn Maskable>(masked);
    let maskable =
        maskable.ok_or_else(|| v.error(format_args!("cannot mask '{}'", v.kind(masked))))?;
    let fits = op.passthru.is_none() || maskable.takes_passthru();
    ensure!(
        v,
        fits,
        "cannot give '{}' a pass-through value",
        v.kind(masked)
    );
    ensure!(
        v,
        yielded == v.results(masked),
        "must yield exactly the results of the op that it masks"
    );
    ensure!(
        v,
        types.iter().filter(|&&ty| is_vector(ty)).count() <= 1,
        "can give only one vector"
    );
    expect_type("its mask", op.mask, maskable.mask_type(v), v)
}

/// `{ op }`, on one line and without the names of the op's results.
struct MaskedOp;

impl MaskedOp {
    fn parse(p: &mut OpParser) -> Result<Region> {
        let region = p.terminated_region(Vec::new())?;
        yield_masked_results(region, p.body());
        Ok(region)
    }

    fn print(p: &mut OpPrinter, region: Region) {
        let body = p.body();
        let first = body.entry(region).and_then(|block| body.first_op(block));
        p.text("{ ");
        p.bare_op(first.expect("it has a terminator"));
        p.text(" }");
    }
}

/// `-> types`, of which the first is also that of the pass-through value.
struct MaskResults;

impl MaskResults {
    fn parse(p: &mut OpParser, passthru: Option<ValueUse>) -> Result<(Option<Type>, Vec<Type>)> {
        let types = p.optional_arrow_types()?;
        match (passthru, types.first()) {
            (None, _) => Ok((None, types)),
            (Some(_), Some(&first)) => Ok((Some(first), types)),
            (Some(passthru), None) => Err(Diagnostic::error(
                passthru.location(),
                "a pass-through value needs a result to go to",
            )),
        }
    }

    fn print(p: &mut OpPrinter, _: Option<Value>, _: Option<Type>, results: &[Type]) {
        if !results.is_empty() {
            p.text(" -> ");
            p.types(results.iter().copied());
        }
    }
}

/// A `vector.yield` that the text leaves out passes on the results of the op before it.
fn yield_masked_results(region: Region, body: &mut Body) -> Option<bool> {
    let last = body
        .cast::<Yield>(body.last_op(body.entry(region)?)?)
        .filter(|last| last.values.is_empty())?;
    let results = body.results(body.previous_op(last.id)?).to_vec();
    Some(body.update(last.id, body.copy_of(&last).with(Yield::VALUES, &results)))
}
