//! The arguments of one call, as numbers.

use std::collections::BTreeMap;
use std::fmt;

use laminir::interpreter::Element;
use laminir::prelude::*;
use laminir_terms::{Model, Term};

use crate::symbolic::{Heap, Symbol, number_of, positions};

/// The most lanes of an argument, and cells of a buffer, that are run.
const MAX_LANES: i64 = 1 << 16;
const MAX_CELLS: i64 = 1 << 24;
const SHOWN_LANES: usize = 32;

/// A number, a vector, a tensor, or the elements of a memref. `None` is poison.
#[derive(Clone)]
pub(crate) struct Numbers {
    pub ty: Type,
    pub shape: Vec<i64>,
    pub lanes: Vec<Option<Number>>,
}

/// Where a memref lies.
pub(crate) struct Placement {
    pub ty: Type,
    pub buffer: u64,
    pub base_bytes: i64,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

pub(crate) enum Argument {
    Numbers(Numbers),
    MemRef(Placement),
}

#[derive(Default)]
pub(crate) struct Buffer {
    pub length: i64,
    /// The cells that are not zero.
    pub cells: BTreeMap<i64, Option<Int>>,
}

pub(crate) struct Input {
    pub arguments: Vec<Argument>,
    pub buffers: BTreeMap<u64, Buffer>,
    pub cell_type: Type,
}

impl Input {
    /// One with no memrefs.
    pub fn of_numbers(arguments: Vec<Numbers>) -> Self {
        Self {
            arguments: arguments.into_iter().map(Argument::Numbers).collect(),
            buffers: BTreeMap::new(),
            cell_type: Type::I8,
        }
    }

    /// The values of `symbols`, which have `types`. `None` if they are too large to run.
    pub fn of_model(
        model: &Model,
        types: &[Type],
        symbols: &[Symbol],
        heap: &Heap,
    ) -> Option<Self> {
        let mut input = Self {
            cell_type: Type::integer(8 * heap.cell_bytes as u32),
            ..Self::of_numbers(Vec::new())
        };
        let index = |term: Term| model.value(term).low_u64() as i64;
        let indices = |terms: &[Term]| -> Vec<i64> { terms.iter().map(|&it| index(it)).collect() };
        for (symbol, &ty) in symbols.iter().zip(types) {
            let number = |lane: crate::symbolic::Lane| {
                (!model.holds(lane.is_poison))
                    .then(|| number_of(&model.value(lane.bits), ty.element()))
            };
            let argument = match symbol {
                Symbol::Scalar(lane) => Argument::Numbers(Numbers {
                    ty,
                    shape: Vec::new(),
                    lanes: vec![number(*lane)],
                }),
                Symbol::Array(array) => {
                    let shape = indices(&array.sizes);
                    require(
                        shape
                            .iter()
                            .try_fold(1i64, |count, &size| count.checked_mul(size.max(1)))?
                            <= MAX_LANES,
                    )?;
                    let at = |position: &Vec<i64>| {
                        array.at(&position
                            .iter()
                            .map(|&it| array.sizes[0].like(it))
                            .collect::<Vec<_>>())
                    };
                    Argument::Numbers(Numbers {
                        ty,
                        lanes: positions(&shape).iter().map(at).map(number).collect(),
                        shape,
                    })
                }
                Symbol::MemRef(view) => {
                    let placement = Placement {
                        ty,
                        buffer: index(view.buffer) as u64,
                        base_bytes: index(view.base).checked_mul(heap.cell_bytes as i64)?,
                        offset: index(view.offset),
                        sizes: indices(&view.sizes),
                        strides: indices(&view.strides),
                    };
                    let buffer = input.buffers.entry(placement.buffer).or_default();
                    buffer.length = buffer
                        .length
                        .max(placement.end_bytes()? / heap.cell_bytes as i64);
                    require(buffer.length <= MAX_CELLS)?;
                    Argument::MemRef(placement)
                }
            };
            input.arguments.push(argument);
        }
        input.fill_buffers(model, model.holds(heap.may_hold_poison));
        Some(input)
    }

    fn fill_buffers(&mut self, model: &Model, has_poison: bool) {
        let [bits, poison] = Heap::contents();
        let numbers = model
            .entries(&bits)
            .map(|(place, value)| (place, value, Some(value.clone())));
        let poisons = model
            .entries(&poison)
            .filter(|_| has_poison)
            .map(|(place, value)| (place, value, None));
        for (place, _, content) in numbers.chain(poisons).filter(|it| !it.1.is_zero()) {
            let cell = place[1].low_u64() as i64;
            if let Some(buffer) = self
                .buffers
                .get_mut(&place[0].low_u64())
                .filter(|it| (0..it.length).contains(&cell))
            {
                buffer.cells.insert(cell, content);
            }
        }
    }
}

impl Placement {
    /// Where its last element ends. `None` if it starts before its buffer, or is very large.
    fn end_bytes(&self) -> Option<i64> {
        let count = self
            .sizes
            .iter()
            .try_fold(1i64, |count, &size| count.checked_mul(size.max(1)))?;
        require(count <= MAX_CELLS && self.base_bytes >= 0)?;
        let mut first = self.offset;
        let mut last = self.offset;
        for (&size, &stride) in self.sizes.iter().zip(&self.strides) {
            let reach = (size - 1).max(0).checked_mul(stride)?;
            first = first.checked_add(reach.min(0))?;
            last = last.checked_add(reach.max(0))?;
        }
        require(first >= 0)?;
        last.checked_add(1)?
            .checked_mul(self.element_bytes())?
            .checked_add(self.base_bytes)
    }

    pub fn element_bytes(&self) -> i64 {
        Element::of(self.ty.element()).bytes() as i64
    }
}

/// A number as the IR writes it, with its type.
pub(crate) fn constant(number: &Number, ty: Type) -> Attribute {
    match number {
        Number::Int(value) => Attribute::int(ty, value.clone()),
        Number::Float(value) => Attribute::float(ty, *value),
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |lane: &Option<Number>| {
            let typed = lane.as_ref().map_or("poison".to_owned(), |it| {
                constant(it, self.ty.element()).to_string()
            });
            typed.split(" : ").next().unwrap_or_default().to_owned()
        };
        let mut lanes: Vec<String> = self.lanes.iter().take(SHOWN_LANES).map(text).collect();
        lanes.extend((self.lanes.len() > SHOWN_LANES).then(|| "...".to_owned()));
        if !self.ty.is_shaped() {
            return f.write_str(&lanes[0]);
        }
        write!(f, "[{}]", lanes.join(", "))?;
        if self.shape.len() > 1 {
            write!(f, " of shape {:?}", self.shape)?;
        }
        Ok(())
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |argument: &Argument| match argument {
            Argument::Numbers(numbers) => numbers.to_string(),
            Argument::MemRef(it) => {
                let start = it.base_bytes + it.offset * it.element_bytes();
                format!(
                    "a memref of shape {:?} at byte {start} of buffer {}",
                    it.sizes, it.buffer
                )
            }
        };
        write!(
            f,
            "({})",
            self.arguments
                .iter()
                .map(text)
                .collect::<Vec<_>>()
                .join(", ")
        )?;
        let cell_bytes = Element::of(self.cell_type).bytes() as i64;
        for (number, buffer) in &self.buffers {
            write!(f, ", where buffer {number} holds zeros")?;
            for (cell, content) in buffer.cells.iter().take(SHOWN_LANES) {
                let content = content.as_ref().map_or("poison".to_owned(), |it| {
                    format!("the {} {it}", self.cell_type)
                });
                write!(f, ", but {content} at byte {}", cell * cell_bytes)?;
            }
        }
        Ok(())
    }
}
