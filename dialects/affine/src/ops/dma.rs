//! Transfers between memrefs that run beside the program.
//!
//! As in MLIR, the maps are plain attributes, and only they say where one access ends among the
//! operands.

use laminir::prelude::*;

use super::memory::Access;
use super::syntax::Subscripts;
use crate::roles::verify_roles;

/// Starts to copy elements from a source to a destination. A tag, in a third memref, names the
/// transfer.
#[derive(Op)]
#[op(name = "affine.dma_start", syntax, traits(AffineOperands))]
#[op(effects = transfer_effects, implements(Semantics))]
#[op(verify = |op, v| verify(op.parts(op.id, v), &[1, 3], v))]
pub struct DmaStart {
    /// What [`parts`](Self::parts) divides.
    pub operands: Vec<Operand>,
}

/// Waits for the transfer with a tag to end.
#[derive(Op)]
#[op(name = "affine.dma_wait", syntax, traits(AffineOperands))]
#[op(verify = |op, v| verify(op.parts(op.id, v), &[1], v))]
#[op(implements(Semantics))]
pub struct DmaWait {
    /// What [`parts`](Self::parts) divides.
    pub operands: Vec<Operand>,
}

type Parts<'a, const N: usize> = ([Access<'a>; N], &'a [Value]);

impl DmaStart {
    pub(crate) const MAPS: [&str; 3] = ["src_map", "dst_map", "tag_map"];

    /// The source, destination and tag of `op`, which `self` was read from. After them come the
    /// number of elements and, if the transfer is strided, the stride and the number of elements in
    /// each.
    pub fn parts(&self, op: Op, body: &Body) -> Option<Parts<'_, 3>> {
        divide(&self.operands, Self::MAPS, op, body)
    }
}

impl DmaWait {
    pub(crate) const MAPS: [&str; 1] = ["tag_map"];

    /// The tag of `op`, which `self` was read from, and the number of elements.
    pub fn parts(&self, op: Op, body: &Body) -> Option<Parts<'_, 1>> {
        divide(&self.operands, Self::MAPS, op, body)
    }
}

fn divide<'a, const N: usize>(
    mut rest: &'a [Value],
    maps: [&str; N],
    op: Op,
    body: &Body,
) -> Option<Parts<'a, N>> {
    let accesses = maps.into_iter().map(|name| {
        let map = body.attribute(op, name)?.as_affine_map()?;
        Some(Access {
            memref: *rest.split_off_first()?,
            map,
            operands: rest.split_off(..map.num_inputs() as usize)?,
        })
    });
    Some((accesses.collect::<Option<Vec<_>>>()?.try_into().ok()?, rest))
}

fn transfer_effects(op: &View<DmaStart>, body: &Body) -> Vec<Effect> {
    let [source, destination, tag] = op.parts(op.id, body).map_or([None; 3], |(accesses, _)| {
        accesses.map(|access| Some(access.memref))
    });
    let reads = [source, tag].map(|memref| Effect::new(EffectKind::Read, memref));
    [
        reads,
        [destination, tag].map(|memref| Effect::new(EffectKind::Write, memref)),
    ]
    .concat()
}

fn verify<const N: usize>(
    parts: Option<Parts<N>>,
    allowed_sizes: &[usize],
    v: &Verifier,
) -> Result {
    let Some((accesses, sizes)) = parts.filter(|(_, sizes)| allowed_sizes.contains(&sizes.len()))
    else {
        return Err(v.error("needs a map for each memref, and operands that fit those maps"));
    };
    for access in accesses {
        let ty = v.type_of(access.memref);
        ensure!(
            v,
            ty.as_memref().is_some(),
            "needs a ranked memref, not {ty}"
        );
        verify_roles(v, access.operands, access.map.num_inputs())?;
    }
    ensure!(
        v,
        sizes.iter().all(|&size| v.type_of(size) == Type::INDEX),
        "needs sizes of type index"
    );
    Ok(())
}

/// Takes an access for each of `maps`, then sizes, and the types of the memrefs.
fn parse<T>(maps: &[&str], new: fn(&[Value]) -> NewOp<T>, p: &mut OpParser) -> Result<NewOp<T>> {
    let mut accesses = Vec::new();
    for _ in maps {
        accesses.push((p.value()?, Subscripts::parse(p)?));
        p.expect(",")?;
    }
    let mut sizes = vec![p.operand(Type::INDEX)?];
    // The last size may be followed by a comma too.
    while p.eat(",") && p.is_at_value() {
        sizes.push(p.operand(Type::INDEX)?);
    }
    let mut operands = Vec::new();
    let mut attributes = Vec::new();
    for ((memref, (map, inputs)), &name) in accesses.into_iter().zip(maps) {
        p.expect(if attributes.is_empty() { ":" } else { "," })?;
        let ty = p.ty()?;
        operands.push(p.resolve(memref, ty)?);
        operands.extend(p.resolve_all(&inputs, &vec![Type::INDEX; inputs.len()])?);
        attributes.push((name.into(), map));
    }
    Ok(new(&[operands, sizes].concat()).with_attributes(&attributes))
}

fn print<const N: usize>(parts: Option<Parts<N>>, p: &mut OpPrinter) {
    let (accesses, sizes) = parts.expect("only valid ops have a custom form");
    p.list(" ", ", ", accesses, |p, access| {
        p.value(access.memref);
        Subscripts::print(p, access.map, access.operands);
    });
    p.values(sizes);
    p.text(" : ");
    p.types_of(&accesses.map(|access| access.memref));
}

impl Syntax for DmaStart {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        parse(&Self::MAPS, Self::new, p)
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print(op.parts(op.id, p.body()), p);
    }
}

impl Syntax for DmaWait {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        parse(&Self::MAPS, Self::new, p)
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print(op.parts(op.id, p.body()), p);
    }
}
