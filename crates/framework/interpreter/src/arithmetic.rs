//! Running the ops that have [`Arithmetic`], on scalars and lane by lane.

use laminir_core::__private::WordClass;
use laminir_core::{Arithmetic, Computed, Location, Number, Type, TypeKind, Value};
use smallvec::SmallVec;

use crate::lanes::CHUNK;
use crate::{Datum, Decoder, Fault, Lanes, Machine, Poison, Slot, Step};

struct Kernel {
    arithmetic: Box<dyn Arithmetic>,
    /// With their element types.
    operands: Vec<(Slot, Type)>,
    results: Vec<(Slot, Type)>,
    location: Location,
    /// That of all operands, if there are one or two, and one result.
    class: Option<WordClass>,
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
        .map(|&first| d.type_of(first).element())
        .filter(|&ty| operands.iter().all(|&it| d.type_of(it).element() == ty))
        .filter(|_| operands.len() <= 2 && results.len() == 1);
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
        class,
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
        for (result, &(slot, _)) in self.results.iter().enumerate() {
            let operands = self.operands.iter().map(|&(slot, _)| m.get(slot));
            let datum = match Lanes::common(operands)? {
                Some(model) => self.all_lanes(m, model, result)?.into(),
                None => self.lane(m, 0, result)?,
            };
            m.set(slot, datum);
        }
        Ok(())
    }

    /// One result, which has the shape of `model`.
    fn all_lanes(&self, m: &Machine, model: &Lanes, result: usize) -> Result<Lanes, Fault> {
        let is_splat = |&(slot, _): &(Slot, Type)| match m.get(slot) {
            Datum::Lanes(lanes) => lanes.as_splat().is_some(),
            _ => true,
        };
        if self.operands.iter().all(is_splat) {
            return Ok(Lanes::splat(model.shape(), self.lane(m, 0, result)?));
        }

        let mut lanes = Lanes::none();
        let mut buffers = [Vec::new(), Vec::new()];
        for chunk in 0..model.len().div_ceil(CHUNK) {
            let len = model.chunk_len(chunk);
            if let Some(bits) = self.chunk_of_bits(m, chunk, len, &mut buffers) {
                lanes.push_bits(bits);
                continue;
            }
            let data = (0..len).map(|lane| self.lane(m, chunk * CHUNK + lane, result));
            lanes.push_data(&data.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(lanes.with_shape(model.shape()))
    }

    /// The `len` lanes of a chunk of the only result, if those and the operands' are ordinary numbers.
    fn chunk_of_bits<'b>(
        &self,
        m: &Machine,
        chunk: usize,
        len: usize,
        buffers: &'b mut [Vec<u64>; 2],
    ) -> Option<&'b [u64]> {
        let class = self.class?;
        let ends = [self.operands.first()?, self.operands.last()?];
        for (&(slot, _), buffer) in ends.into_iter().zip(buffers.iter_mut()) {
            buffer.clear();
            match m.get(slot) {
                Datum::Lanes(lanes) => lanes.append_bits(chunk, buffer)?,
                &Datum::Bits(bits) => buffer.resize(len, bits),
                _ => return None,
            }
        }

        let [first, second] = buffers;
        let ty = self.results[0].1;
        for (lane, &other) in first.iter_mut().zip(second.iter()) {
            *lane = self.arithmetic.compute_bits([*lane, other], class, ty)?;
        }
        Some(first)
    }

    fn lane(&self, m: &Machine, lane: usize, result: usize) -> Result<Datum, Fault> {
        let mut operands = SmallVec::<[Number; 3]>::new();
        let mut poison = None;
        for &(slot, ty) in &self.operands {
            let datum = m.get(slot).lane(lane);
            if let Datum::Poison(found) = &datum {
                poison = poison.or(Some(found.clone()));
            }
            // Poison could be any number. Zero is the one that shows a division to be undefined.
            operands.push(
                if let Datum::Poison(_) = datum {
                    &Datum::Bits(0)
                } else {
                    &datum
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
