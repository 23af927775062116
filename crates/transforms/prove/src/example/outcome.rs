//! What the interpreter makes of one call.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use laminir::interpreter::{Element, Lanes, Lifetime, MemRef, Poison};
use laminir::prelude::*;

use super::input::{Argument, Input, Numbers};
use crate::modules::{function_in, signature};
use crate::symbolic::{Encoded, Obstacle};

const MAX_STEPS: u64 = 10_000_000;
const MAX_BYTES: usize = 256 << 20;

/// The results of a call, and the elements of each memref argument with its position.
type End = (Vec<Option<Numbers>>, Vec<(usize, Numbers)>);

pub(crate) struct Outcome {
    output: String,
    /// The error is why the call fails.
    end: Encoded<End>,
}

impl Outcome {
    /// `None` if the interpreter cannot tell.
    pub fn of(module: &Body, name: &str, input: &Input, is_reference: bool) -> Option<Self> {
        Self::of_each(module, name, std::slice::from_ref(input), is_reference)?.pop()
    }

    /// The calls share the module's globals.
    pub fn of_each(
        module: &Body,
        name: &str,
        inputs: &[Input],
        is_reference: bool,
    ) -> Option<Vec<Self>> {
        let result_types = &signature(function_in(module, name)?).results;
        let function = module.symbol_in(module.root(), name)?;
        let interpreter = Interpreter::default()
            .max_steps(MAX_STEPS)
            .max_memory(MAX_BYTES);
        let run = interpreter.session(module, None, |session| {
            let mut outcomes = Vec::new();
            for input in inputs {
                let mut output = Vec::new();
                let end = session.run(function, &mut output, |m, call| {
                    let arguments = make_arguments(m, input)?;
                    if is_reference {
                        m.run_as_reference();
                    }
                    let results = call(m, arguments.clone())?;
                    let results = results
                        .iter()
                        .zip(result_types)
                        .map(|(datum, &ty)| observe(datum, ty));
                    Ok((results.collect(), observe_memrefs(&arguments, input)))
                });
                let end = match end.map_err(|fault| fault.into_failure(module.location(function))) {
                    Ok(end) => Ok(end),
                    Err(failure) if failure.is_undecided => return None,
                    Err(failure) => Err(Obstacle::new(failure.diagnostic.message())),
                };
                let output = String::from_utf8_lossy(&output).replace("-nan", "nan");
                outcomes.push(Self { output, end });
            }
            Some(outcomes)
        });
        run.ok()?
    }

    /// Those of a call that has not failed, and that returns only scalars.
    #[cfg(test)]
    pub fn scalar_results(&self) -> Option<Vec<Option<Number>>> {
        let (results, _) = self.end.as_ref().ok()?;
        Some(
            results
                .iter()
                .map(|it| it.as_ref()?.lanes[0].clone())
                .collect(),
        )
    }

    pub fn has_failed(&self) -> bool {
        self.end.is_err()
    }

    /// Whether `new` refines it. A failure of this is one that must be kept.
    pub fn allows(&self, new: &Self) -> bool {
        let has_same_end = match (&self.end, &new.end) {
            (Ok((results, memory)), Ok((new_results, new_memory))) => {
                let allows_result = |pair: (&Option<Numbers>, &Option<Numbers>)| match pair {
                    (Some(old), Some(new)) => allows(old, new),
                    (old, _) => old.is_none(),
                };
                results.iter().zip(new_results).all(allows_result)
                    && memory
                        .iter()
                        .zip(new_memory)
                        .all(|(old, new)| allows(&old.1, &new.1))
            }
            (old, new) => old.is_err() && new.is_err(),
        };
        has_same_end && self.output == new.output
    }
}

fn allows(old: &Numbers, new: &Numbers) -> bool {
    let allows_lane = |pair| match pair {
        (&None, _) => true,
        (&Some(Number::Float(old)), &Some(Number::Float(new))) if old.is_nan() => new.is_nan(),
        (old, new) => old == new,
    };
    old.shape == new.shape && old.lanes.iter().zip(&new.lanes).all(allows_lane)
}

fn datum(lane: Option<Number>) -> Datum {
    lane.map_or(Datum::Poison(Poison::new(Location::UNKNOWN)), Datum::from)
}

fn make_arguments(m: &mut Machine, input: &Input) -> std::result::Result<Vec<Datum>, Fault> {
    let cell = Element::of(input.cell_type);
    let mut buffers = BTreeMap::<u64, MemRef>::new();
    for (&number, buffer) in &input.buffers {
        let memref = m.allocate(
            &cell,
            buffer.length as u64,
            Lifetime::Heap,
            Location::UNKNOWN,
        )?;
        memref.fill(&cell, Attribute::integer(input.cell_type, 0))?;
        for (&position, content) in &buffer.cells {
            memref.store(position, &cell, &datum(content.clone().map(Number::Int)))?;
        }
        buffers.insert(number, memref);
    }
    let make = |argument: &Argument| match argument {
        Argument::MemRef(it) => Datum::MemRef(Rc::new(
            buffers[&it.buffer]
                .shifted(it.base_bytes)
                .view(it.offset, &it.sizes, &it.strides),
        )),
        Argument::Numbers(it) if it.ty.is_shaped() => it
            .lanes
            .iter()
            .cloned()
            .map(datum)
            .collect::<Lanes>()
            .with_shape(&it.shape)
            .into(),
        Argument::Numbers(it) => datum(it.lanes[0].clone()),
    };
    Ok(input.arguments.iter().map(make).collect())
}

fn observe_memrefs(data: &[Datum], input: &Input) -> Vec<(usize, Numbers)> {
    let content = |(position, argument): (usize, &Argument)| match argument {
        Argument::MemRef(placement) => Some((position, observe(&data[position], placement.ty)?)),
        Argument::Numbers(_) => None,
    };
    input
        .arguments
        .iter()
        .enumerate()
        .filter_map(content)
        .collect()
}

/// `None` for a tensor or a memref that cannot be read at all.
fn observe(datum: &Datum, ty: Type) -> Option<Numbers> {
    let (shape, data) = match datum {
        Datum::MemRef(memref) => (
            memref.sizes(),
            memref.read_all(&Element::of(ty.element())).ok()?,
        ),
        Datum::Lanes(lanes) if ty.is_tensor() => (lanes.shape(), lanes.iter().collect()),
        _ if ty.is_tensor() || ty.is_memref() => return None,
        _ => (
            ty.shape().unwrap_or_default(),
            (0..ty.element_count().unwrap_or(1) as usize)
                .map(|at| datum.lane(at))
                .collect(),
        ),
    };
    let lanes = data
        .iter()
        .map(|it| it.number(ty.element(), "a result").ok())
        .collect();
    Some(Numbers {
        ty,
        shape: shape.to_vec(),
        lanes,
    })
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.output.is_empty() {
            write!(f, "prints {:?} and ", self.output)?;
        }
        let (results, memory) = match &self.end {
            Ok(end) => end,
            Err(failure) => return write!(f, "fails: {}", failure.0),
        };
        let texts: Vec<String> = results
            .iter()
            .map(|it| it.as_ref().map_or("poison".to_owned(), Numbers::to_string))
            .collect();
        write!(f, "returns ({})", texts.join(", "))?;
        memory.iter().try_for_each(|(position, content)| {
            write!(f, ", and leaves {content} in argument #{position}")
        })
    }
}
