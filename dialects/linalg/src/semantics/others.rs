//! Running the ops that are not structured. Each gives the bits that its
//! [decomposition](crate::decompose) does.

use laminir::interpreter::Lanes;
use laminir::prelude::*;
use laminir_math::Exp;

use super::array::{Array, Linear, Source, each_point, loop_sizes};
use crate::winograd::{Matrix, Transform};
use crate::{Outline, Pack, Packing, Softmax, UnPack, WinogradOp};

/// Changes an init, given the input.
type Write = dyn Fn(&Array, &mut Array, &Machine) -> Result<(), Fault>;

/// A step that lets `write` change the init, given the input.
fn writing_step(input: Value, init: Value, d: &mut Decoder, write: Box<Write>) -> Step {
    let [input, init] = [input, init].map(|operand| Source::new(operand, d));
    d.results_from(move |m| {
        let mut written = init.read(m)?;
        if let Array::Tensor(lanes) = &written {
            m.count_lanes(lanes.shape())?;
        }
        write(&input.read(m)?, &mut written, m)?;
        Ok(written.into_result())
    })
}

fn mismatch(input: &Array, init: &Array) -> Fault {
    Fault::new(format_args!(
        "cannot write to the shape {:?}, given the shape {:?}",
        init.shape(),
        input.shape()
    ))
}

/// The floats of type `ty` that `data` are, or else the first poison among them.
fn numbers(data: &[Datum], ty: Type) -> Result<Vec<Number>, Datum> {
    data.iter()
        .map(|datum| datum.number(ty, "").map_err(|_| datum.clone()))
        .collect()
}

impl Semantics for Softmax {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ty = d.type_of(self.input).element();
        let Some(format) = ty.as_float().filter(|format| format.width() <= 64) else {
            return Step::unsupported(format_args!("cannot be interpreted in the type {ty}"));
        };
        let dimension = self.dimension as usize;
        let exp = Exp {
            operand: self.input,
            fastmath: Flags::NONE,
            result: self.input,
        };

        let write = move |input: &Array, init: &mut Array, _: &Machine| {
            if input.shape() != init.shape() {
                return Err(mismatch(input, init));
            }
            let mut rows = input.shape().to_vec();
            let length = rows[dimension];
            rows[dimension] = length.min(1);
            let [from, to] = [input.layout(), init.layout()];
            each_point(&rows, &mut |start| {
                let position = |layout: &Linear, index: i64| {
                    layout.at(start) + index * layout.steps[dimension]
                };
                let row: Vec<Datum> = (0..length)
                    .map(|it| input.load(position(&from, it)))
                    .collect::<Result<_, _>>()?;
                let row = numbers(&row, ty).map(|row| softmax(&row, &exp, format));
                (0..length).try_for_each(|index| match &row {
                    Ok(row) => {
                        init.store(position(&to, index), &row[index as usize].clone().into())
                    }
                    Err(poison) => init.store(position(&to, index), poison),
                })
            })
        };
        writing_step(self.input, self.init, d, Box::new(write))
    }
}

fn softmax(row: &[Number], exp: &Exp, format: FloatFormat) -> Vec<Number> {
    let greatest = row
        .iter()
        .fold(row[0].clone(), |greatest, x| x.maxnum(&greatest));
    let power = |x: &Number| match exp.compute(&[x.fsub(&greatest)], 0, Type::float(format)) {
        Computed::Number(power) => power,
        _ => unreachable!("it is computed in formats of up to 64 bits"),
    };
    let powers: Vec<Number> = row.iter().map(power).collect();
    let sum = powers
        .iter()
        .fold(Number::from(Float::zero(format)), |sum, power| {
            power.fadd(&sum)
        });
    powers.iter().map(|power| power.fdiv(&sum)).collect()
}

impl Semantics for Pack {
    fn decode(&self, d: &mut Decoder) -> Step {
        let packing = self.packing(d).expect("the op is verified");
        let tiles = d.indices(&packing.tiles, "a tile size");
        let padding = self.padding.map(|padding| d.slot(padding));
        let write = move |plain: &Array, packed: &mut Array, m: &Machine| {
            let pairs = Pairs::new(&packing, plain, packed, tiles(m)?, padding.is_some())?;
            pairs.each(&mut |from, to| match (from, padding) {
                (Some(from), _) => packed.store(to, &plain.load(from)?),
                (None, Some(padding)) => packed.store(to, m.get(padding)),
                (None, None) => unreachable!("the tiles are full"),
            })
        };
        writing_step(self.source, self.init, d, Box::new(write))
    }
}

impl Semantics for UnPack {
    fn decode(&self, d: &mut Decoder) -> Step {
        let packing = self.packing(d).expect("the op is verified");
        let tiles = d.indices(&packing.tiles, "a tile size");
        let write = move |packed: &Array, plain: &mut Array, m: &Machine| {
            m.count_lanes(packed.shape())?;
            let pairs = Pairs::new(&packing, plain, packed, tiles(m)?, true)?;
            pairs.each(&mut |to, from| to.map_or(Ok(()), |to| plain.store(to, &packed.load(from)?)))
        };
        writing_step(self.source, self.init, d, Box::new(write))
    }
}

/// The elements of a packed tensor, with those of the plain one that they are.
struct Pairs<'a> {
    packing: &'a Packing,
    tiles: Vec<i64>,
    plain: (Vec<i64>, Linear),
    packed: (Vec<i64>, Linear),
}

impl<'a> Pairs<'a> {
    fn new(
        packing: &'a Packing,
        plain: &Array,
        packed: &Array,
        tiles: Vec<i64>,
        may_pad: bool,
    ) -> Result<Self, Fault> {
        tiles
            .iter()
            .try_for_each(|&tile| Fault::unless_positive(tile, "tile size"))?;
        packing
            .check(plain.shape(), packed.shape(), &tiles, may_pad)
            .map_err(Fault::new)?;
        let [plain, packed] = [plain, packed].map(|it| (it.shape().to_vec(), it.layout()));
        Ok(Self {
            packing,
            tiles,
            plain,
            packed,
        })
    }

    /// Calls `visit` with the plain position of each, unless it is padding, and the packed one.
    fn each(
        &self,
        visit: &mut dyn FnMut(Option<i64>, i64) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let rank = self.packing.outer.len();
        let mut subscripts = vec![0; rank];
        each_point(&self.packed.0, &mut |point| {
            for (&dimension, &outer) in self.packing.outer.iter().zip(point) {
                subscripts[dimension] = outer;
            }
            for ((&dimension, tile), inner) in self
                .packing
                .inner
                .iter()
                .zip(&self.tiles)
                .zip(&point[rank..])
            {
                subscripts[dimension] = subscripts[dimension] * tile + inner;
            }
            let is_inside = subscripts
                .iter()
                .zip(&self.plain.0)
                .all(|(index, size)| index < size);
            visit(
                is_inside.then(|| self.plain.1.at(&subscripts)),
                self.packed.1.at(point),
            )
        })
    }
}

impl Semantics for WinogradOp {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ty = d.type_of(self.input).element();
        let Some(format) = ty.as_float() else {
            return Step::unsupported(format_args!("cannot be interpreted in the type {ty}"));
        };
        let kind = d.kind(d.op());
        let size = self.fmr;
        let constant = move |matrix: Matrix| {
            let entries: Lanes = matrix
                .entries(format)
                .map(|it| Datum::from(Number::from(it)))
                .collect();
            Array::Tensor(entries.with_shape(&matrix.shape()))
        };

        let write = move |input: &Array, init: &mut Array, _: &Machine| {
            let expected = size.result_shape(kind, input.shape(), init.shape());
            let transform = Transform::new(kind, size, input.shape(), init.shape());
            let (Some(transform), Array::Tensor(lanes), Array::Tensor(start)) =
                (transform, input, &*init)
            else {
                return Err(mismatch(input, init));
            };
            if expected.as_deref() != Some(init.shape()) {
                return Err(mismatch(input, init));
            }
            let zeros = || Lanes::splat(start.shape(), Number::from(Float::zero(format)).into());
            let start = if transform.accumulates {
                start.clone()
            } else {
                zeros()
            };
            let mut arrays = [
                constant(transform.left),
                Array::Tensor(lanes.clone()),
                constant(transform.right),
                Array::Tensor(start),
            ];
            multiply_and_add(&mut arrays, transform.maps, ty)?;
            let [.., sums] = arrays;
            *init = sums;
            Ok(())
        };
        writing_step(self.input, self.init, d, Box::new(write))
    }
}

/// Adds the products of the first three arrays to the last, over all the loops of linear `maps`.
fn multiply_and_add(arrays: &mut [Array; 4], maps: Vec<AffineMap>, ty: Type) -> Result<(), Fault> {
    let places: Vec<Linear> = arrays
        .iter()
        .zip(&maps)
        .filter_map(|(array, map)| array.layout().after(map))
        .collect();
    let sizes = loop_sizes(&Outline::new(&[], &[], maps), arrays)?;
    each_point(&sizes, &mut |point| {
        let data = arrays
            .iter()
            .zip(&places)
            .map(|(array, place)| array.load(place.at(point)));
        let sum = match numbers(&data.collect::<Result<Vec<_>, _>>()?, ty) {
            Ok(x) => x[3].fadd(&x[0].fmul(&x[1]).fmul(&x[2])).into(),
            Err(poison) => poison,
        };
        arrays[3].store(places[3].at(point), &sum)
    })
}
