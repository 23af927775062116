//! What the affine ops do in the interpreter.

mod formula;
mod memory;

use formula::{Formula, divide};
use laminir::AffineOp;
use laminir::interpreter::{Poison, Subscript};
use laminir::prelude::*;

use crate::ops::Radix;
use crate::{Apply, DelinearizeIndex, For, If, LinearizeIndex, MapOp, Max, Min, Parallel};

/// A step that gives the one of a map's results that `choose` picks.
fn chosen_result(op: MapOp, choose: fn(i64, i64) -> i64, d: &mut Decoder) -> Step {
    let results = Formula::of_map(op.map, &op.operands, d);
    d.result_from(move |m| Formula::extreme(&results, choose, m).map(Datum::index))
}

impl Semantics for Apply {
    fn decode(&self, d: &mut Decoder) -> Step {
        chosen_result(self.into(), |only, _| only, d)
    }
}

impl Semantics for Min {
    fn decode(&self, d: &mut Decoder) -> Step {
        chosen_result(self.into(), i64::min, d)
    }
}

impl Semantics for Max {
    fn decode(&self, d: &mut Decoder) -> Step {
        chosen_result(self.into(), i64::max, d)
    }
}

/// A function that reads the radix of each digit. One that is left out is as large as can be.
fn radices(
    radices: &[Radix],
    d: &mut Decoder,
) -> impl Fn(&Machine) -> Result<Vec<i64>, Fault> + use<> {
    let mixed = |radix: &Radix| match *radix {
        Radix::Dynamic(value) => Mixed::Dynamic(value),
        Radix::Static(size) => Mixed::Static(size),
        Radix::Unbounded => Mixed::Static(i64::MAX),
    };
    d.indices(&radices.iter().map(mixed).collect::<Vec<_>>(), "a radix")
}

/// Patterns rely on an outer radix and on `disjoint`, so an op that breaks such a promise gives
/// poison.
fn unless_broken(value: i64, is_broken: bool, origin: Location) -> Datum {
    if is_broken {
        Datum::Poison(Poison::new(origin))
    } else {
        Datum::index(value)
    }
}

impl Semantics for DelinearizeIndex {
    fn decode(&self, d: &mut Decoder) -> Step {
        let index = d.slot(self.index);
        let radices = radices(&self.radices(), d);
        let here = d.here();
        let is_bounded = self.static_basis.len() == self.digits.len();
        d.results_from(move |m| {
            let mut rest = m.index(index, "an index")?;
            let mut digits = Vec::new();
            let radices = radices(m)?;
            for &radix in radices.iter().skip(1).rev() {
                digits.push(divide(AffineOp::Mod, rest, radix)?);
                rest = divide(AffineOp::FloorDiv, rest, radix)?;
            }
            let is_broken = is_bounded
                && radices
                    .first()
                    .is_some_and(|&outer| !(0..outer).contains(&rest));
            Ok(digits
                .into_iter()
                .chain([rest])
                .rev()
                .map(move |digit| unless_broken(digit, is_broken, here)))
        })
    }
}

impl Semantics for LinearizeIndex {
    fn decode(&self, d: &mut Decoder) -> Step {
        let digits = d.slots(&self.digits);
        let radices = radices(&self.radices(), d);
        let is_disjoint = self.disjoint;
        let here = d.here();
        d.result_from(move |m| {
            let mut index = 0i64;
            let mut is_broken = false;
            for (digit, radix) in m.indices(&digits).zip(radices(m)?) {
                let digit = digit?;
                let is_exact = index
                    .checked_mul(radix)
                    .and_then(|high| high.checked_add(digit))
                    .is_some();
                is_broken |= is_disjoint && !(is_exact && (0..radix).contains(&digit));
                index = index.wrapping_mul(radix).wrapping_add(digit);
            }
            Ok(unless_broken(index, is_broken, here))
        })
    }
}

impl Semantics for For {
    fn decode(&self, d: &mut Decoder) -> Step {
        let lower = Formula::of_map(self.lower_map, &self.lower_operands, d);
        let upper = Formula::of_map(self.upper_map, &self.upper_operands, d);
        let inits = d.slots(&self.inits);
        let results = d.result_slots();
        let body = d.region(self.body);
        let step = self.step;
        Step::new(move |m| {
            let mut counter = Formula::extreme(&lower, i64::max, m)?;
            let upper = Formula::extreme(&upper, i64::min, m)?;
            let mut carried = &inits[..];
            while counter < upper {
                Fault::unless_positive(step, "step")?;
                m.copy(carried, &body.arguments()[1..]);
                m.set(body.arguments()[0], Datum::index(counter));
                carried = m.run(&body)?;
                counter = counter.saturating_add(step);
            }
            m.copy(carried, &results);
            Ok(())
        })
    }
}

impl Semantics for If {
    fn decode(&self, d: &mut Decoder) -> Step {
        let set = self.condition;
        let inputs = d.slots(&self.operands);
        let inputs = inputs.split_at(set.num_dims() as usize);
        let tests: Vec<_> = set
            .constraints()
            .iter()
            .map(|test| (test, Formula::new(&test.expr, inputs)))
            .collect();
        d.one_region(move |m| {
            let holds = tests.iter().try_fold(true, |holds, (test, value)| {
                value.evaluate(m).map(|value| holds && test.accepts(value))
            });
            holds.map(|holds| usize::from(!holds))
        })
    }
}

impl Semantics for Parallel {
    fn decode(&self, d: &mut Decoder) -> Step {
        let (lower_operands, upper_operands) = self.bound_operands();
        let decode = |((lower, upper), &step)| {
            (
                Formula::of_map(&lower, lower_operands, d),
                Formula::of_map(&upper, upper_operands, d),
                step,
            )
        };
        let loops: Vec<_> = self.bounds().zip(&self.steps).map(decode).collect();

        let reductions: Vec<_> = self
            .reductions
            .iter()
            .copied()
            .zip(d.types_of(&self.results))
            .collect();
        let identity = |&(kind, ty): &(laminir_arith::AtomicKind, Type)| {
            kind.identity(ty).and_then(Datum::of_constant)
        };
        let nothing = Datum::Poison(interpreter::Poison::new(d.here()));
        let identities: Vec<Datum> = reductions
            .iter()
            .map(|reduction| identity(reduction).unwrap_or(nothing.clone()))
            .collect();

        let yielded = d
            .entry(self.body)
            .and_then(|block| d.last_op(block))
            .map_or(Vec::new(), |last| d.operands(last).to_vec());
        let yielded = d.slots(&yielded);
        let results = d.result_slots();
        let body = d.region(self.body);

        Step::new(move |m| {
            let bounds = |(lower, upper, step): &(Vec<_>, Vec<_>, i64)| {
                Ok([
                    Formula::extreme(lower, i64::max, m)?,
                    Formula::extreme(upper, i64::min, m)?,
                    *step,
                ])
            };
            let loops = loops
                .iter()
                .map(bounds)
                .collect::<Result<Vec<_>, Fault>>()?;
            m.set_all(&results, identities.iter().cloned());
            m.run_parallel(&body, &loops, &yielded, |m| {
                for ((&(kind, ty), &result), &value) in
                    reductions.iter().zip(&results).zip(&yielded)
                {
                    m.set(result, kind.combine_data(m.get(result), m.get(value), ty));
                }
                Ok(())
            })
        })
    }
}
