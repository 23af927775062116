mod formula;
mod memory;

use formula::{Formula, divide};
use laminir::interpreter::Subscript;
use laminir::prelude::*;

use crate::ops::Radix;
use crate::{Apply, DelinearizeIndex, For, If, LinearizeIndex, Max, Min, Parallel};

macro_rules! extremes {
    ($($op:ident $choose:path;)*) => {$(
        impl Semantics for $op {
            fn decode(&self, d: &mut Decoder) -> Step {
                let results = Formula::of_map(self.map, &self.operands, d);
                d.result_from(move |m| Formula::extreme(&results, $choose, m).map(Datum::index))
            }
        }
    )*};
}

extremes! {
    Apply i64::min;
    Min i64::min;
    Max i64::max;
}

/// A function that reads the radices of all digits but the first.
fn inner_radices(radices: &[Radix], d: &mut Decoder) -> impl Fn(&Machine) -> Result<Vec<i64>, Fault> + use<> {
    let mixed = |radix: &Radix| match *radix {
        Radix::Dynamic(value) => Mixed::Dynamic(value),
        Radix::Static(size) => Mixed::Static(size),
        Radix::Unbounded => unreachable!("only the first radix can be left out"),
    };
    d.indices(&radices.iter().skip(1).map(mixed).collect::<Vec<_>>(), "a radix")
}

impl Semantics for DelinearizeIndex {
    fn decode(&self, d: &mut Decoder) -> Step {
        let (index, radices) = (d.slot(self.index), inner_radices(&self.radices(), d));
        d.results_from(move |m| {
            let (mut rest, mut digits) = (m.index(index, "an index")?, Vec::new());
            for radix in radices(m)?.into_iter().rev() {
                digits.push(divide(AffineOp::Mod, rest, radix)?);
                rest = divide(AffineOp::FloorDiv, rest, radix)?;
            }
            Ok(digits.into_iter().chain([rest]).rev().map(Datum::index))
        })
    }
}

impl Semantics for LinearizeIndex {
    fn decode(&self, d: &mut Decoder) -> Step {
        let (digits, radices) = (d.slots(&self.digits), inner_radices(&self.radices(), d));
        d.result_from(move |m| {
            let mut pairs = m.indices(&digits).zip([0].into_iter().chain(radices(m)?));
            pairs
                .try_fold(0i64, |index, (digit, radix)| Ok(index.wrapping_mul(radix).wrapping_add(digit?)))
                .map(Datum::index)
        })
    }
}

impl Semantics for For {
    fn decode(&self, d: &mut Decoder) -> Step {
        let lower = Formula::of_map(self.lower_map, &self.lower_operands, d);
        let upper = Formula::of_map(self.upper_map, &self.upper_operands, d);
        let (inits, results, body, step) =
            (d.slots(&self.inits), d.result_slots(), d.region(self.body), self.step);
        Step::new(move |m| {
            let (mut counter, upper) =
                (Formula::extreme(&lower, i64::max, m)?, Formula::extreme(&upper, i64::min, m)?);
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
        let (set, inputs) = (self.condition, d.slots(&self.operands));
        let inputs = inputs.split_at(set.num_dims() as usize);
        let tests: Vec<_> =
            set.constraints().iter().map(|test| (test, Formula::new(&test.expr, inputs))).collect();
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
            (Formula::of_map(&lower, lower_operands, d), Formula::of_map(&upper, upper_operands, d), step)
        };
        let loops: Vec<_> = self.bounds().zip(&self.steps).map(decode).collect();
        let reductions: Vec<_> = self.reductions.iter().copied().zip(d.types_of(&self.results)).collect();
        let identity =
            |&(kind, ty): &(laminir_arith::AtomicKind, Type)| kind.identity(ty).and_then(Datum::of_constant);
        let nothing = Datum::Poison(interpreter::Poison::new(d.here()));
        let identities: Vec<Datum> =
            reductions.iter().map(|reduction| identity(reduction).unwrap_or(nothing.clone())).collect();
        let yielded = d
            .entry(self.body)
            .and_then(|block| d.last_op(block))
            .map_or(Vec::new(), |last| d.operands(last).to_vec());
        let (yielded, results, body) = (d.slots(&yielded), d.result_slots(), d.region(self.body));
        Step::new(move |m| {
            let bounds = |(lower, upper, step): &(Vec<_>, Vec<_>, i64)| {
                Ok([Formula::extreme(lower, i64::max, m)?, Formula::extreme(upper, i64::min, m)?, *step])
            };
            let loops = loops.iter().map(bounds).collect::<Result<Vec<_>, Fault>>()?;
            m.set_all(&results, identities.iter().cloned());
            m.run_parallel(&body, &loops, &yielded, |m| {
                for ((&(kind, ty), &result), &value) in reductions.iter().zip(&results).zip(&yielded) {
                    m.set(result, kind.combine_data(m.get(result), m.get(value), ty));
                }
                Ok(())
            })
        })
    }
}
