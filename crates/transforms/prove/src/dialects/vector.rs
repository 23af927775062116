//! `vector`.

use laminir::Primitive;
use laminir::prelude::*;
use laminir_arith::AtomicKind;
use laminir_terms::Term;
use laminir_vector::*;

use crate::symbolic::{Array, Encoded, Execution, Lane, Symbol, Symbolic, positions};

/// Ops that only move the lanes of all their operands.
macro_rules! movers {
    ($($op:ident),*) => {
        $(impl Symbolic for $op {
            fn encode(&self, e: &mut Execution) -> Encoded {
                let operands = e.operands(e.op()).to_vec();
                e.move_lanes(&operands)
            }
        })*

        fn attach_movers(context: ContextBuilder) -> ContextBuilder {
            context$(.attach::<$op, dyn Symbolic>())*
        }
    };
}

movers!(
    Broadcast,
    ShapeCast,
    Transpose,
    ExtractSlice,
    InsertSlice,
    Shuffle,
    Interleave,
    Deinterleave,
    FromElements,
    ToElements,
    Iota,
    ConstantMask
);

pub(super) fn attach(context: ContextBuilder) -> ContextBuilder {
    attach_movers(context)
        .attach::<Shift, dyn Symbolic>()
        .attach::<Rotate, dyn Symbolic>()
        .attach::<Extract, dyn Symbolic>()
        .attach::<Insert, dyn Symbolic>()
        .attach::<CreateMask, dyn Symbolic>()
        .attach::<Reduction, dyn Symbolic>()
        .attach::<MultiReduction, dyn Symbolic>()
        .attach::<Print, dyn Symbolic>()
}

impl Symbolic for Shift {
    fn encode(&self, e: &mut Execution) -> Encoded {
        e.move_lanes(&[self.source])
    }
}

impl Symbolic for Rotate {
    fn encode(&self, e: &mut Execution) -> Encoded {
        e.move_lanes(&[self.source])
    }
}

/// The first indices of a part of `vector`, and whether they are poison or out of bounds.
fn part<'t>(
    e: &mut Execution<'_, 't>,
    vector: &Array<'t>,
    values: &[Value],
    numbers: &[i64],
) -> Encoded<(Vec<Term<'t>>, Term<'t>)> {
    let lanes = values
        .iter()
        .map(|&it| e.lane(it))
        .collect::<Encoded<Vec<_>>>()?;
    let is_poison = e.terms().any(lanes.iter().map(|it| it.is_poison));
    let position = e.under(!is_poison, |e| e.mixed(values, numbers))?;
    let is_lost = is_poison | !vector.contains(&position);
    Ok((position, is_lost))
}

impl Symbolic for Extract {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let source = e.array(self.source)?;
        let (position, is_lost) = part(e, &source, &self.dynamic_position, self.static_position)?;
        let sizes = source.sizes[position.len()..].to_vec();
        let array = Array::new(e.terms(), sizes, move |at| {
            source.at(&[&position, at].concat()).poison_if(is_lost)
        });
        if e.type_of(self.result).is_shaped() {
            e.set_result(array)
        } else {
            e.set_result(array.at(&[]))
        }
    }
}

impl Symbolic for Insert {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let terms = e.terms();
        let dest = e.array(self.dest)?;
        let value = e.get(self.value)?;
        let (position, is_lost) = part(e, &dest, &self.dynamic_position, self.static_position)?;
        e.set_result(Array::new(terms, dest.sizes.clone(), move |at| {
            let is_inserted = terms.all(position.iter().zip(at).map(|(a, &b)| a.equals(b)));
            let inserted = match &value {
                Symbol::Array(array) => array.at(&at[position.len()..]),
                Symbol::Scalar(lane) => *lane,
                Symbol::MemRef(_) => unreachable!("a vector holds numbers"),
            };
            inserted
                .or_else(is_inserted, dest.at(at))
                .poison_if(is_lost)
        }))
    }
}

impl Symbolic for CreateMask {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let terms = e.terms();
        let ends = self
            .sizes
            .iter()
            .map(|&it| e.lane(it))
            .collect::<Encoded<Vec<_>>>()?;
        let sizes = e.known_indices(e.type_of(self.result).shape().unwrap_or_default());
        e.set_result(Array::new(terms, sizes, move |at| {
            let index =
                |dimension: usize| at.get(dimension).copied().unwrap_or(ends[0].bits.like(0));
            Lane {
                bits: terms.all(
                    ends.iter()
                        .enumerate()
                        .map(|(dimension, end)| index(dimension).slt(end.bits)),
                ),
                is_poison: terms.any(ends.iter().map(|end| end.is_poison)),
            }
        }))
    }
}

pub(super) fn listed<'t>(e: &mut Execution<'_, 't>, value: Value) -> Encoded<Vec<Lane<'t>>> {
    if !e.type_of(value).is_shaped() {
        return Ok(vec![e.lane(value)?]);
    }
    let array = e.array(value)?;
    Ok(array
        .lanes()
        .ok_or_else(|| e.obstacle("has too many lanes"))?
        .to_vec())
}

fn primitive_of(e: &Execution, kind: CombiningKind, ty: Type) -> Encoded<Primitive> {
    Ok(match kind.on(ty) {
        Some(AtomicKind::Addi) => Primitive::Add,
        Some(AtomicKind::Muli) => Primitive::Mul,
        Some(AtomicKind::Andi) => Primitive::And,
        Some(AtomicKind::Ori) => Primitive::Or,
        Some(AtomicKind::Xori) => Primitive::Xor,
        Some(AtomicKind::Maxs) => Primitive::SMax,
        Some(AtomicKind::Maxu) => Primitive::UMax,
        Some(AtomicKind::Mins) => Primitive::SMin,
        Some(AtomicKind::Minu) => Primitive::UMin,
        Some(AtomicKind::Addf) => Primitive::FAdd,
        Some(AtomicKind::Mulf) => Primitive::FMul,
        Some(AtomicKind::Maximumf) => Primitive::Maximum,
        Some(AtomicKind::Minimumf) => Primitive::Minimum,
        Some(AtomicKind::Maxnumf) => Primitive::MaxNum,
        Some(AtomicKind::Minnumf) => Primitive::MinNum,
        _ => return Err(e.obstacle("has no symbolic meaning for its kind")),
    })
}

impl Symbolic for Reduction {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = e.type_of(self.result);
        let primitive = primitive_of(e, self.kind, ty)?;
        let mut lanes = Vec::from_iter(self.acc.map(|acc| e.lane(acc)).transpose()?);
        lanes.extend(listed(e, self.source)?);
        let total = lanes[1..].iter().fold(lanes[0], |total, &next| {
            e.combine(primitive, ty, [total, next])
        });
        e.set_result(total)
    }
}

impl Symbolic for MultiReduction {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = e.type_of(self.result);
        let primitive = primitive_of(e, self.kind, ty.element())?;
        let shape = e.type_of(self.source).shape().unwrap_or_default();
        let mut totals = listed(e, self.acc)?;
        for (lane, position) in listed(e, self.source)?.into_iter().zip(positions(shape)) {
            let kept = (0..shape.len()).filter(|&at| !self.reduction_dims.contains(&(at as i64)));
            let number = kept.fold(0, |number, at| number * shape[at] + position[at]) as usize;
            totals[number] = e.combine(primitive, ty.element(), [totals[number], lane]);
        }
        match ty.shape() {
            Some(shape) => e.set_result(Array::listed(shape, totals)),
            None => e.set_result(totals[0]),
        }
    }
}

impl Symbolic for Print {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = self.source.map_or(Type::I1, |it| e.type_of(it));
        let lanes = self
            .source
            .map(|it| listed(e, it))
            .transpose()?
            .unwrap_or_default();
        e.print(
            format!(
                "{} of {ty}, {:?}, {:?}",
                lanes.len(),
                self.punctuation,
                self.text
            ),
            ty.element(),
            &lanes,
        )
    }
}
