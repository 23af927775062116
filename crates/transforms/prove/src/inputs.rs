//! Any values that a function could be given, as terms.

use laminir::prelude::*;
use laminir_terms::{Function, Term, Terms};

use crate::symbolic::*;

/// An array with more lanes is a function of its indices.
const MAX_LANE_VARIABLES: usize = 64;
/// No dimension of a buffer that has elements can be longer.
const MAX_SIZE: i64 = 1 << 56;
/// What an example is wished to keep its sizes, and its places in memory, below.
const SMALL_SIZE: i64 = 70;
const SMALL_PLACE: i64 = 256;

pub(crate) struct Inputs<'t> {
    pub terms: &'t Terms,
    pub heap: Heap<'t>,
    /// What holds of all inputs.
    pub facts: Term<'t>,
    /// What makes an example easy to read and to run: no poison, and small sizes.
    pub wish: Term<'t>,
    may_have_poison: Term<'t>,
    count: usize,
}

impl<'t> Inputs<'t> {
    /// Those of a function with `parameters`.
    pub fn new(terms: &'t Terms, parameters: &[Type]) -> Self {
        let may_have_poison = terms.variable("poison in arrays", 1);
        Self {
            terms,
            // The first buffer is shared. A parameter that is promised not to overlap has its own.
            heap: Heap::new(
                cell_bytes_for(parameters),
                parameters.len() as u32 + 1,
                may_have_poison,
            ),
            facts: terms.truth(true),
            wish: !may_have_poison,
            may_have_poison,
            count: 0,
        }
    }

    /// The arguments of the function at the root of `function`.
    pub fn arguments(&mut self, function: &Body) -> Encoded<Vec<Symbol<'t>>> {
        let attributes = function
            .attribute(function.root(), "arg_attrs")
            .and_then(Attribute::as_array)
            .unwrap_or_default();
        let has = |position: usize, name: &str| {
            let entries = attributes
                .get(position)
                .and_then(|it| it.as_dictionary())
                .unwrap_or_default();
            entries.iter().any(|entry| entry.0.as_str() == name)
        };
        let mut arguments = Vec::new();
        for (position, &ty) in crate::modules::signature(function)
            .inputs
            .iter()
            .enumerate()
        {
            let is_apart =
                has(position, "llvm.noalias") || function.context().assumes_distinct_arguments();
            let argument = self.any_value(ty, if is_apart { position as u32 + 1 } else { 0 })?;
            if let (Symbol::Scalar(lane), true) = (&argument, has(position, "llvm.noundef")) {
                self.facts &= !lane.is_poison;
            }
            arguments.push(argument);
        }
        Ok(arguments)
    }

    /// A memref lies in the caller's buffer of this number.
    pub fn any_value(&mut self, ty: Type, buffer: u32) -> Encoded<Symbol<'t>> {
        let name = format!("input {}", self.count);
        self.count += 1;
        let width = scalar_width(ty.element())?;
        let unsupported = || Obstacle::new(format_args!("the type {ty} has no symbolic form"));
        if !ty.is_shaped() {
            return Ok(self.any_lane(&name, width).into());
        }
        let has_scale = ty.as_vector().is_some_and(|it| it.scalable.contains(&true));
        let shape = ty.shape().filter(|_| !has_scale).ok_or_else(unsupported)?;
        let sizes: Vec<Term> = shape
            .iter()
            .map(|&size| self.any_index(&name, size, SMALL_SIZE))
            .collect();
        self.facts &= !self.terms.any(sizes.iter().map(|size| size.is_negative()));
        match ty.as_memref() {
            Some(memref) => Ok(self
                .any_view(&name, memref, sizes, buffer)
                .ok_or_else(unsupported)?
                .into()),
            None => Ok(self.any_array(&name, width, sizes).into()),
        }
    }

    fn any_lane(&mut self, name: &str, width: u32) -> Lane<'t> {
        let is_poison = self.terms.variable(&format!("{name} is poison"), 1);
        self.wish &= !is_poison;
        Lane {
            bits: self.terms.variable(name, width),
            is_poison,
        }
    }

    /// `declared`, unless that is [`DYNAMIC`].
    fn any_index(&mut self, name: &str, declared: i64, wished_end: i64) -> Term<'t> {
        if declared != DYNAMIC {
            return self.terms.integer(INDEX_BITS, declared);
        }
        let index = self
            .terms
            .variable(&format!("a size or place of {name}"), INDEX_BITS);
        self.wish &= index.ult(index.like(wished_end));
        index
    }

    fn any_array(&mut self, name: &str, width: u32, sizes: Vec<Term<'t>>) -> Array<'t> {
        if let Some(shape) = known_sizes(&sizes)
            && let count @ 1..=MAX_LANE_VARIABLES = shape.iter().product::<i64>() as usize
        {
            return Array::listed(
                &shape,
                (0..count).map(|_| self.any_lane(name, width)).collect(),
            );
        }
        let terms = self.terms;
        let may_have_poison = self.may_have_poison;
        let [bits, poison] =
            [name.to_owned(), format!("poison in {name}")].map(|it| Function::unknown(&it));
        Array::new(terms, sizes, move |at| Lane {
            bits: terms.apply(&bits, at, width),
            is_poison: may_have_poison & terms.apply(&poison, at, 1),
        })
    }

    fn any_view(
        &mut self,
        name: &str,
        ty: &MemRefType,
        sizes: Vec<Term<'t>>,
        buffer: u32,
    ) -> Option<MemRef<'t>> {
        let layout = ty.strides_and_offset()?;
        let strides = if ty.layout.is_none() {
            let is_empty = self.terms.any(sizes.iter().map(|size| size.is_zero()));
            self.facts &= is_empty
                | self
                    .terms
                    .all(sizes.iter().map(|size| size.ult(size.like(MAX_SIZE))));
            dense_strides(&sizes)
        } else {
            layout
                .strides
                .iter()
                .map(|&stride| self.any_index(name, stride, SMALL_PLACE))
                .collect()
        };
        let base = self.any_index(name, DYNAMIC, SMALL_PLACE);
        Some(MemRef {
            buffer: self.heap.buffer(buffer),
            base: base * base.like(self.heap.cells_of(ty.element).into()),
            offset: self.any_index(name, layout.offset, SMALL_PLACE),
            sizes,
            strides,
            is_poison: self.terms.truth(false),
        })
    }
}
