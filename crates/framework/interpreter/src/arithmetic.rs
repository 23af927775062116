//! Running the ops that have [`Arithmetic`], on scalars and lane by lane.

use laminir_core::__private::WordClass;
use laminir_core::{Arithmetic, Computed, Location, Number, Type, TypeKind, Value};
use smallvec::SmallVec;

use crate::{Datum, Decoder, Fault, Machine, Poison, Slot, Step};

struct Kernel {
    arithmetic: Box<dyn Arithmetic>,
    /// With their element types.
    operands: Vec<(Slot, Type)>,
    results: Vec<(Slot, Type)>,
    location: Location,
}

pub(crate) fn decode(d: &mut Decoder) -> Option<Step> {
    let op = d.op();
    let arithmetic = d.interface::<dyn Arithmetic>(d.op())?.into_fields();
    let operands = d.operands(op).to_vec();
    let results = d.results(op).to_vec();
    if operands
        .iter()
        .any(|&operand| d.type_of(operand).is_memref())
    {
        return None;
    }
    let class = operands
        .first()
        .map(|&first| d.type_of(first))
        .filter(|&ty| operands.iter().all(|&other| d.type_of(other) == ty));
    let class = class.and_then(|ty| match ty.kind() {
        TypeKind::Integer(..=64, _) | TypeKind::Index => ty.width().map(WordClass::Int),
        _ => (ty == Type::F32)
            .then_some(WordClass::F32)
            .or((ty == Type::F64).then_some(WordClass::F64)),
    });
    let mut typed = |values: &[Value]| {
        values
            .iter()
            .map(|&value| (d.slot(value), d.type_of(value).element()))
            .collect()
    };
    let kernel = Kernel {
        arithmetic,
        operands: typed(&operands),
        results: typed(&results),
        location: d.here(),
    };
    Some(match (class, &kernel.operands[..], &kernel.results[..]) {
        (Some(class), &([(a, _), (b, _)] | [(a @ b, _)]), &[(result, ty)]) => Step::new(move |m| {
            if let (&Datum::Bits(a), &Datum::Bits(b)) = (m.get(a), m.get(b))
                && let Some(bits) = kernel.arithmetic.compute_bits([a, b], class, ty)
            {
                m.set_bits(result, bits);
                return Ok(());
            }
            kernel.run(m)
        }),
        _ => Step::new(move |m| kernel.run(m)),
    })
}

impl Kernel {
    #[inline(never)]
    fn run(&self, m: &mut Machine) -> Result<(), Fault> {
        let lanes = self
            .operands
            .iter()
            .find_map(|&(slot, _)| m.get(slot).lane_count());
        for (result, &(slot, _)) in self.results.iter().enumerate() {
            let datum = match lanes {
                Some(count) => Datum::Lanes(
                    (0..count)
                        .map(|lane| self.lane(m, lane, result))
                        .collect::<Result<_, _>>()?,
                ),
                None => self.lane(m, 0, result)?,
            };
            m.set(slot, datum);
        }
        Ok(())
    }

    fn lane(&self, m: &Machine, lane: usize, result: usize) -> Result<Datum, Fault> {
        let mut operands = SmallVec::<[Number; 3]>::new();
        let mut poison = None;
        for &(slot, ty) in &self.operands {
            let datum = m.get(slot).lane(lane);
            if let Datum::Poison(found) = datum {
                poison = poison.or(Some(found.clone()));
            }
            // Poison could be any number. Zero is the one that shows a division to be undefined.
            operands.push(
                if let Datum::Poison(_) = datum {
                    &Datum::Bits(0)
                } else {
                    datum
                }
                .number(ty, "an operand")?,
            );
        }
        match (
            self.arithmetic
                .compute(&operands, result, self.results[result].1),
            poison,
        ) {
            (Computed::Undefined(reason), None) => Err(Fault::new(reason)),
            (Computed::Undefined(_), Some(poison)) => {
                Err(poison.fault("an operand that must not be zero"))
            }
            (_, Some(poison)) => Ok(Datum::Poison(poison)),
            (Computed::Number(number), None) => Ok(number.into()),
            (Computed::Poison(_), None) => Ok(Datum::Poison(Poison::new(self.location))),
            _ => Err(Fault::new(format_args!(
                "cannot be interpreted in the type {}",
                self.operands[0].1
            ))),
        }
    }
}
