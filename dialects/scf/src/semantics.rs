//! What structured control flow does in the interpreter.

use std::collections::HashMap;

use laminir::prelude::*;

use crate::ops::{block, terminator};
use crate::{ExecuteRegion, For, Forall, If, IndexSwitch, Parallel, While};

impl Semantics for If {
    fn decode(&self, d: &mut Decoder) -> Step {
        let condition = d.slot(self.condition);
        d.one_region(move |m| Ok(usize::from(!m.condition(condition)?)))
    }
}

impl Semantics for IndexSwitch {
    fn decode(&self, d: &mut Decoder) -> Step {
        let index = d.slot(self.index);
        let cases = self
            .cases
            .iter()
            .copied()
            .zip(1..)
            .collect::<HashMap<_, _>>();
        d.one_region(move |m| {
            Ok(cases
                .get(&m.index(index, "a condition")?)
                .map_or(0, |&case| case))
        })
    }
}

impl Semantics for ExecuteRegion {
    fn decode(&self, d: &mut Decoder) -> Step {
        d.one_region(|_| Ok(0))
    }
}

impl Semantics for For {
    fn decode(&self, d: &mut Decoder) -> Step {
        let bounds = [self.lower, self.upper, self.step].map(|bound| d.slot(bound));
        let ty = d.type_of(self.lower);
        let inits = d.slots(&self.inits);
        let results = d.result_slots();
        let body = d.region(self.body);
        let unsigned = self.unsigned;

        Step::new(move |m| {
            let [counter, upper, step] = bounds.map(|bound| m.int(bound, ty, "a loop bound"));
            let mut counter = counter?;
            let upper = upper?;
            let step = step?;
            let mut carried = &inits[..];
            let is_bad_step = step.is_zero() || !unsigned && step.is_negative();
            let runs = |counter: &Int| {
                if unsigned {
                    counter.cmp_unsigned(&upper)
                } else {
                    counter.cmp_signed(&upper)
                }
                .is_lt()
            };

            // A loop that does not run is forgiven its step, but patterns need not be so lenient.
            if is_bad_step && m.is_comparing() && !runs(&counter) {
                return Err(Fault::undecided("has a step that is not positive"));
            }

            while runs(&counter) {
                if is_bad_step {
                    return Err(Fault::new(format_args!(
                        "needs a positive step, but has {step}"
                    )));
                }
                let (next, wraps) = if unsigned {
                    counter.uadd_overflow(&step)
                } else {
                    counter.sadd_overflow(&step)
                };
                m.copy(carried, &body.arguments()[1..]);
                m.set(
                    body.arguments()[0],
                    Number::Int(std::mem::replace(&mut counter, next)),
                );
                carried = m.run(&body)?;
                if wraps {
                    break;
                }
            }
            m.copy(carried, &results);
            Ok(())
        })
    }
}

impl Semantics for While {
    fn decode(&self, d: &mut Decoder) -> Step {
        let inits = d.slots(&self.inits);
        let results = d.result_slots();
        let before = d.region(self.before);
        let after = d.region(self.after);
        Step::new(move |m| {
            m.copy(&inits, before.arguments());
            loop {
                let (&condition, values) = m
                    .run(&before)?
                    .split_first()
                    .expect("it ends in a condition");
                if !m.condition(condition)? {
                    m.copy(values, &results);
                    return Ok(());
                }
                m.copy(values, after.arguments());
                let yielded = m.run(&after)?;
                m.copy(yielded, before.arguments());
            }
        })
    }
}

/// A function that reads the lower bound, upper bound and step of each loop.
fn loops(
    bounds: [Vec<Mixed>; 3],
    d: &mut Decoder,
) -> impl Fn(&Machine) -> Result<Vec<[i64; 3]>, Fault> + use<> {
    let [lower, upper, steps] = bounds.map(|list| d.indices(&list, "a loop bound"));
    move |m| {
        Ok(lower(m)?
            .into_iter()
            .zip(upper(m)?)
            .zip(steps(m)?)
            .map(|((lower, upper), step)| [lower, upper, step])
            .collect())
    }
}

impl Semantics for Parallel {
    fn decode(&self, d: &mut Decoder) -> Step {
        let bounds = [&self.lower, &self.upper, &self.steps]
            .map(|list| list.iter().copied().map(Mixed::Dynamic).collect());
        let loops = loops(bounds, d);
        let mut body = d.region(self.body);
        let inits = d.slots(&self.inits);
        let results = d.result_slots();
        // The regions of the reduction may use any value of their iteration.
        let reduce = terminator(self.body, d);
        let iteration = Some(block(self.body, d));
        let used = d.walk(reduce).flat_map(|op| d.operands(op)).copied();
        let kept: Vec<Value> = used
            .filter(|&value| {
                d.operands(reduce).contains(&value) || d.defining_block(value) == iteration
            })
            .collect();
        if kept.iter().any(|&value| d.type_of(value).is_memref()) {
            body.keep_stack();
        }
        let end = d.location(reduce);
        let values = d.operands(reduce).to_vec();
        let regions = d.regions(reduce).to_vec();
        let kept = d.slots(&kept);
        let values = d.slots(&values);
        let reductions: Vec<_> = regions.into_iter().map(|region| d.region(region)).collect();
        Step::new(move |m| {
            m.copy(&inits, &results);
            let stack = m.stack_mark();
            m.run_parallel(&body, &loops(m)?, &kept, |m| {
                for ((reduction, &result), &value) in reductions.iter().zip(&results).zip(&values) {
                    m.copy(&[result, value], reduction.arguments());
                    let combined = m.run(reduction)?;
                    m.copy(combined, &[result]);
                }
                Ok(())
            })?;
            m.free_stack(stack, end);
            Ok(())
        })
    }
}

impl Semantics for Forall {
    fn decode(&self, d: &mut Decoder) -> Step {
        let loops = loops(self.bounds(), d);
        let body = d.region(self.body);
        // The ops in the terminator write to the results, and may use any value of their iteration.
        let end = terminator(self.body, d);
        let iteration = Some(block(self.body, d));
        let used = d.walk(end).flat_map(|op| d.operands(op)).copied();
        let kept: Vec<Value> = used
            .filter(|&value| d.defining_block(value) == iteration)
            .collect();
        let kept = d.slots(&kept);
        let updates = d.region(d.regions(end)[0]);
        let outputs = d.slots(&self.outputs);
        let results = d.result_slots();
        Step::new(move |m| {
            let loops = loops(m)?;
            m.copy(&outputs, &body.arguments()[loops.len()..]);
            m.copy(&outputs, &results);
            m.run_parallel(&body, &loops, &kept, |m| m.run(&updates).map(drop))
        })
    }
}
