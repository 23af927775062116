//! `cf`, `scf`, the loops and maps of `affine`, `ub` and `arith.select`.

use std::cell::Cell;

use laminir::prelude::*;
use laminir_affine as affine;
use laminir_arith::Select;
use laminir_cf as cf;
use laminir_scf as scf;
use laminir_terms::Term;
use laminir_ub as ub;

use crate::symbolic::*;

pub(super) fn attach(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<Select, dyn Symbolic>()
        .attach::<ub::Poison, dyn Symbolic>()
        .attach::<ub::Unreachable, dyn Symbolic>()
        .attach::<cf::Assert, dyn Symbolic>()
        .attach::<cf::CondBr, dyn Symbolic>()
        .attach::<cf::Switch, dyn Symbolic>()
        .attach::<scf::If, dyn Symbolic>()
        .attach::<scf::IndexSwitch, dyn Symbolic>()
        .attach::<scf::ExecuteRegion, dyn Symbolic>()
        .attach::<scf::For, dyn Symbolic>()
        .attach::<scf::While, dyn Symbolic>()
        .attach::<scf::Condition, dyn Symbolic>()
        .attach::<affine::For, dyn Symbolic>()
        .attach::<affine::If, dyn Symbolic>()
        .attach::<affine::Apply, dyn Symbolic>()
        .attach::<affine::Min, dyn Symbolic>()
        .attach::<affine::Max, dyn Symbolic>()
}

impl Symbolic for Select {
    fn encode(&self, e: &mut Execution) -> Encoded {
        if !e.type_of(self.condition).is_shaped() {
            let condition = e.lane(self.condition)?;
            let chosen = e
                .get(self.if_true)?
                .or_else(condition.bits, &e.get(self.if_false)?);
            return e.set_result(chosen.poison_if(condition.is_poison, e.type_of(self.result)));
        }
        e.elementwise_operands()?;
        let [conditions, if_true, if_false] = [
            e.array(self.condition)?,
            e.array(self.if_true)?,
            e.array(self.if_false)?,
        ];
        e.set_result(Array::new(e.terms(), conditions.sizes.clone(), move |at| {
            let condition = conditions.at(at);
            if_true
                .at(at)
                .or_else(condition.bits, if_false.at(at))
                .poison_if(condition.is_poison)
        }))
    }
}

impl Symbolic for ub::Poison {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let ty = e.type_of(e.result(e.op()));
        let lane = Lane::poison(e.terms(), scalar_width(ty.element())?);
        match ty.as_vector() {
            Some(vector) => e.set_result(Array::new(
                e.terms(),
                e.known_indices(&vector.shape),
                move |_| lane,
            )),
            None if ty.is_shaped() => Err(e.obstacle("gives a whole tensor or memref")),
            None => e.set_result(lane),
        }
    }
}

impl Symbolic for ub::Unreachable {
    fn encode(&self, e: &mut Execution) -> Encoded {
        e.undefined_if(e.terms().truth(true));
        match e.block_of(e.op()) == e.parent_region(e.op()).and_then(|region| e.entry(region)) {
            true => Err(e.obstacle("is all that its region can do")),
            false => Ok(()),
        }
    }
}

impl Symbolic for cf::Assert {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let holds = e.number(self.condition)?;
        e.abort_if(!holds);
        Ok(())
    }
}

impl Symbolic for cf::CondBr {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let condition = e.number(self.condition)?;
        e.jump(vec![condition, !condition])
    }
}

impl Symbolic for cf::Switch {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let flag = e.number(self.flag)?;
        let mut conditions = vec![e.terms().truth(true)];
        for (value, ..) in self.cases() {
            let is_equal = flag.equals(e.terms().constant(value));
            conditions.push(conditions[0] & is_equal);
            conditions[0] &= !is_equal;
        }
        e.jump(conditions)
    }
}

impl Symbolic for scf::If {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let condition = e.number(self.condition)?;
        e.choose(&[
            (condition, self.then),
            (e.terms().truth(true), self.otherwise),
        ])
    }
}

impl Symbolic for scf::IndexSwitch {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let index = e.number(self.index)?;
        let conditions = self.cases.iter().map(|&case| index.equals(e.index(case)));
        let mut cases: Vec<_> = conditions.zip(self.case_regions.iter().copied()).collect();
        cases.push((e.terms().truth(true), self.default));
        e.choose(&cases)
    }
}

impl Symbolic for scf::ExecuteRegion {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let results = e.run(self.body, Vec::new())?;
        e.set_results(results)
    }
}

/// A loop whose counter ends it also by wrapping.
fn count<'t>(
    e: &mut Execution<'_, 't>,
    [lower, upper, step]: [Term<'t>; 3],
    is_unsigned: bool,
    inits: &[Value],
    body: Region,
) -> Encoded {
    let is_less = |a: Term<'t>, b| if is_unsigned { a.ult(b) } else { a.slt(b) };
    e.undefined_if(is_less(lower, upper) & !is_less(step.like(0), step));

    // From `%i` to `%i + 4`, the distance is known although the bounds are not.
    let wide = 2 * lower.width() + 16;
    let distance = (upper - lower).zext(wide);
    let trips = Cell::new(0);
    let mut is_entered = Some(is_less(lower, upper));
    let test = |_: &mut Execution<'_, 't>, values| {
        let covered = step.zext(wide) * distance.like(trips.get());
        Ok((
            is_entered.take().unwrap_or_else(|| covered.ult(distance)),
            values,
        ))
    };
    e.repeat(e.get_all(inits)?, test, |e, mut values| {
        let counter = lower + step * step.like(trips.replace(trips.get() + 1));
        values.insert(0, Lane::new(counter).into());
        e.run(body, values)
    })
}

impl Symbolic for scf::For {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let bounds = [
            e.number(self.lower)?,
            e.number(self.upper)?,
            e.number(self.step)?,
        ];
        count(e, bounds, self.unsigned, &self.inits, self.body)
    }
}

impl Symbolic for scf::While {
    fn encode(&self, e: &mut Execution) -> Encoded {
        e.repeat(
            e.get_all(&self.inits)?,
            |e, values| {
                let mut passed = e.run(self.before, values)?;
                let Symbol::Scalar(condition) = passed.remove(0) else {
                    unreachable!("a condition is an i1")
                };
                e.undefined_if(condition.is_poison);
                Ok((condition.bits, passed))
            },
            |e, values| e.run(self.after, values),
        )
    }
}

impl Symbolic for scf::Condition {
    /// Its loop reads its operands.
    fn encode(&self, _: &mut Execution) -> Encoded {
        Ok(())
    }
}

/// The greatest or the least result of `map`.
fn extreme<'t>(
    e: &mut Execution<'_, 't>,
    map: &AffineMap,
    operands: &[Value],
    is_greatest: bool,
) -> Encoded<Term<'t>> {
    let choose = |a: Term<'t>, b| {
        if is_greatest {
            a.slt(b).select(b, a)
        } else {
            a.slt(b).select(a, b)
        }
    };
    e.map_results(map, operands)?
        .into_iter()
        .reduce(choose)
        .ok_or_else(|| e.obstacle("has a map with no result"))
}

impl Symbolic for affine::For {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let lower = extreme(e, self.lower_map, &self.lower_operands, true)?;
        let upper = extreme(e, self.upper_map, &self.upper_operands, false)?;
        count(
            e,
            [lower, upper, e.index(self.step)],
            false,
            &self.inits,
            self.body,
        )
    }
}

impl Symbolic for affine::If {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let expressions: Vec<AffineExpr> = self
            .condition
            .constraints()
            .iter()
            .map(|it| it.expr.clone())
            .collect();
        let lanes = e.affine_lanes(&expressions, self.condition.num_dims(), &self.operands)?;
        let inputs = e.without_poison(&lanes);
        let (dimensions, symbols) = inputs.split_at(self.condition.num_dims() as usize);
        let mut holds = e.terms().truth(true);
        for constraint in self.condition.constraints() {
            let value = e.evaluate(&constraint.expr, dimensions, symbols);
            holds &= if constraint.is_equality {
                value.is_zero()
            } else {
                !value.is_negative()
            };
        }
        e.choose(&[
            (holds, self.then_region),
            (e.terms().truth(true), self.else_region),
        ])
    }
}

/// An operand that is poison makes the result so, if the map uses it.
fn map_op(e: &mut Execution, map: &AffineMap, operands: &[Value], is_greatest: bool) -> Encoded {
    let lanes = e.affine_lanes(map.results(), map.num_dims(), operands)?;
    let is_poison = e.terms().any(lanes.iter().map(|it| it.is_poison));
    let bits = e.under(!is_poison, |e| extreme(e, map, operands, is_greatest))?;
    e.set_result(Lane { bits, is_poison })
}

impl Symbolic for affine::Apply {
    fn encode(&self, e: &mut Execution) -> Encoded {
        map_op(e, self.map, &self.operands, true)
    }
}

impl Symbolic for affine::Min {
    fn encode(&self, e: &mut Execution) -> Encoded {
        map_op(e, self.map, &self.operands, false)
    }
}

impl Symbolic for affine::Max {
    fn encode(&self, e: &mut Execution) -> Encoded {
        map_op(e, self.map, &self.operands, true)
    }
}
