//! The edits that patterns and passes make to structured ops.

use laminir::prelude::*;
use laminir_affine as affine;
use laminir_tensor as tensor;

use crate::{CACHED_MAPS, Fill, Generic, LoopIndex, Outline, Structure, Yield, build_named};

impl Structure {
    /// Builds a `linalg.generic` with `outline`, and moves the body there. `arguments` is given those
    /// of the new block, may build at its start, and returns what stands for each old one. The old op
    /// is left without a body, for the caller to replace.
    pub(crate) fn move_to_generic(
        &self,
        rw: &mut Rewriter,
        outline: &Outline,
        arguments: impl FnOnce(&mut Rewriter, &[Value]) -> Vec<Value>,
    ) -> Op {
        let new = Generic::with_outline(outline, rw).with_attributes(rw.attributes(self.op));
        let new = rw.build(new.without_attribute(CACHED_MAPS));
        rw.block(
            rw.regions(new)[0],
            &outline.argument_types(rw),
            |rw, new_arguments| {
                let arguments = arguments(rw, new_arguments);
                rw.inline_block(self.block, rw.insertion_point(), &arguments);
            },
        );
        new
    }

    /// Replaces the op by a `linalg.generic` without some inputs. For each of those, `removed` gives
    /// its position, and `element` builds what stands for it in the body. `None` if the other operands
    /// would not give the sizes of the loops.
    pub(crate) fn remove_inputs(
        &self,
        rw: &mut Rewriter,
        removed: &[usize],
        mut element: impl FnMut(&mut Rewriter, usize, &[Value]) -> Value,
    ) -> Option<()> {
        let is_kept: Vec<bool> = (0..self.maps.len())
            .map(|it| !removed.contains(&it))
            .collect();
        let outline = Outline {
            inputs: retained(&self.inputs, &is_kept),
            maps: retained(&self.maps, &is_kept),
            ..self.outline.clone()
        };
        require(!removed.is_empty() && outline.is_consistent(rw))?;

        let new = self.move_to_generic(rw, &outline, |rw, kept| {
            let mut kept = kept.iter().copied();
            let mut arguments = Vec::new();
            for (position, &is_kept) in is_kept.iter().enumerate() {
                let argument = if is_kept { kept.next() } else { None };
                arguments.push(argument.unwrap_or_else(|| element(rw, position, &arguments)));
            }
            arguments
        });
        rw.replace(self.op, new)
    }

    /// Replaces each `linalg.index` of the body by what `counter` builds there for its loop.
    pub(crate) fn replace_indices(
        &self,
        rw: &mut Rewriter,
        mut counter: impl FnMut(&mut Rewriter, usize) -> Value,
    ) {
        for index in self.indices(rw) {
            let value = rw.at(InsertPoint::Before(index.id), |rw| {
                counter(rw, index.dim as usize)
            });
            rw.replace(&index, value);
        }
    }

    /// Builds a copy of the body at the insertion point, and returns what it yields.
    pub(crate) fn copy_body(
        &self,
        rw: &mut Rewriter,
        elements: &[Value],
        counters: &[Value],
    ) -> Vec<Value> {
        let mut mapping = Mapping::default();
        mapping.insert_all(rw.arguments(self.block), elements);
        for op in self.payload(rw) {
            match rw.cast::<LoopIndex>(op) {
                Some(index) => mapping.insert(index.result, counters[index.dim as usize]),
                None => _ = rw.clone_op(None, op, &mut mapping),
            }
        }
        self.yielded(rw)
            .iter()
            .map(|&value| mapping.get(value))
            .collect()
    }

    /// Makes the body yield only the values whose flag is set.
    pub(crate) fn retain_yielded(&self, rw: &mut Rewriter, is_kept: &[bool]) {
        let values = retained(self.yielded(rw), is_kept);
        rw.update(self.terminator(rw), Yield::new(&values));
    }
}

/// The items whose flag is set.
pub(crate) fn retained<T: Clone>(items: &[T], is_kept: &[bool]) -> Vec<T> {
    let flagged = items.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept);
    flagged.map(|(item, _)| item.clone()).collect()
}

/// Replaces `op` by tensors that are cast to the types of its results, where those differ.
pub(crate) fn replace_casting(rw: &mut Rewriter, op: Op, tensors: &[Value]) -> Option<()> {
    let types = rw.types_of(rw.results(op));
    let cast = |(&value, ty)| tensor::Cast::build(rw, value, ty);
    let values: Vec<Value> = tensors.iter().zip(types).map(cast).collect();
    rw.replace(op, values)
}

/// Builds a `linalg.fill`, and returns what holds the outcome: its result, or else the memref.
pub(crate) fn fill(rw: &mut Rewriter, scalar: Value, init: Value) -> Value {
    let result_type = Some(rw.type_of(init)).filter(|ty| ty.is_tensor());
    let op = build_named(rw, Fill::new(&[scalar], &[init], result_type.as_slice()));
    let op = op.expect("a fill takes any element type");
    rw.results(op).first().copied().unwrap_or(init)
}

/// Builds the value of `subscript` for these values of the loops.
pub(crate) fn evaluate(rw: &mut Rewriter, subscript: &AffineExpr, counters: &[Mixed]) -> Mixed {
    // Only the counters that it uses become operands.
    let is_used: Vec<bool> = (0..counters.len() as u32)
        .map(|it| subscript.uses_dim(it))
        .collect();
    tensor::compute_index(rw, &retained(counters, &is_used), |used| {
        let mut used = used.iter().cloned();
        let term = |&is_used: &bool| if is_used { used.next() } else { None }.unwrap_or(0.into());
        subscript.replace(&is_used.iter().map(term).collect::<Vec<_>>(), &[])
    })
}

/// Builds the subscripts that `map` gives for these values of the loops.
pub(crate) fn subscripts(rw: &mut Rewriter, map: &AffineMap, counters: &[Mixed]) -> Vec<Value> {
    let mut values = Vec::new();
    for subscript in map.results() {
        let index = evaluate(rw, subscript, counters);
        values.push(rw.index_value(index));
    }
    values
}

/// Whether one operand could be cast to the type of another, given that their elements agree.
pub(crate) fn is_castable(from: Value, to: Value, body: &Body) -> bool {
    let [from, to] = [from, to].map(|value| body.type_of(value));
    let encoding = |ty: Type| ty.as_tensor().map(|tensor| tensor.encoding);
    from.has_compatible_shape(to) && encoding(from) == encoding(to)
}

/// The scalar that a `linalg.fill` has put everywhere in `tensor`.
pub(crate) fn filled_with(tensor: Value, body: &Body) -> Option<Value> {
    Some(body.producer::<Fill>(tensor)?.inputs[0])
}

/// Builds the lesser of two indices.
pub(crate) fn least(rw: &mut Rewriter, a: Mixed, b: Mixed) -> Mixed {
    if let (Some(a), Some(b)) = (a.as_static(), b.as_static()) {
        return a.min(b).into();
    }
    let mut inputs = affine::Inputs::default();
    let results = [a, b].map(|index| match index {
        Mixed::Static(constant) => constant.into(),
        Mixed::Dynamic(value) => inputs.leaf(value, false),
    });
    let affine::Applied { map, operands } = inputs.finish(results);
    rw.value(affine::Min::new(&map, &operands)).into()
}
