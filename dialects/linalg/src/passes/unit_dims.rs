//! `--linalg-fold-unit-extent-dims`: a `linalg.generic` loses its loops and dimensions of size 1.
//!
//! ```mlir
//! %r = linalg.generic {...} ins(%a : tensor<1x8xf32>) outs(%b : tensor<8x1xf32>) {...}
//! ```
//! becomes
//! ```mlir
//! %0 = tensor.collapse_shape %a [[0, 1]] : tensor<1x8xf32> into tensor<8xf32>
//! %1 = tensor.collapse_shape %b [[0, 1]] : tensor<8x1xf32> into tensor<8xf32>
//! %2 = linalg.generic {...} ins(%0 : tensor<8xf32>) outs(%1 : tensor<8xf32>) {...}
//! %r = tensor.expand_shape %2 [[0, 1]] output_shape [8, 1] : tensor<8xf32> into tensor<8x1xf32>
//! ```

use laminir::prelude::*;
use laminir_tensor as tensor;

use crate::edit::retained;
use crate::outline::claims_more;
use crate::{Generic, LoopIndex, Outline, Structure};

/// Removes the loops and dimensions of size 1 from each `linalg.generic`.
#[derive(Default)]
pub struct FoldUnitExtentDims {
    /// Whether tensors lose dimensions by slices, and not by reshapes. Memrefs always do.
    pub use_slices: bool,
}

impl Pass for FoldUnitExtentDims {
    const NAME: &str = "linalg-fold-unit-extent-dims";
    const SUMMARY: &str = "Remove the loops and dimensions of size 1 from linalg.generic";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "use-rank-reducing-slices",
            "Drop dimensions with slices, and not with reshapes",
            &mut self.use_slices,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let use_slices = self.use_slices;
        let pattern =
            move |op: &View<Generic>, rw: &mut Rewriter| drop_unit_dims(op.id, use_slices, rw);

        // The canonicalizations of `tensor` cancel the reshapes between neighbouring ops.
        let patterns = Patterns::of_dialects(cx.context(), &["tensor"]);
        cx.apply(&Greedy::new(patterns.with_fn("drop_unit_dims", 1, pattern)))
    }
}

fn drop_unit_dims(op: Op, use_slices: bool, rw: &mut Rewriter) -> Option<()> {
    let op = Structure::of(op, rw)?;
    let is_loop_kept = kept_loops(&op, rw)?;
    let mut loops = Vec::new();
    let mut count = 0;
    for &is_kept in &is_loop_kept {
        loops.push(if is_kept {
            AffineExpr::dim(count)
        } else {
            0.into()
        });
        count += u32::from(is_kept);
    }

    let mut operands = op.operands();
    let mut maps = Vec::new();
    let mut kept_dimensions = Vec::new();
    for ((&operand, map), shape) in operands.iter().zip(&op.maps).zip(op.shapes(rw)) {
        let map = map.replace(&loops, &[], count, 0).simplify();
        let can_drop = can_drop_dimensions(rw.type_of(operand));
        let is_unit = |(subscript, &size): (&AffineExpr, &i64)| {
            size == 1 && subscript.as_constant() == Some(0)
        };
        let is_kept: Vec<bool> = map
            .results()
            .iter()
            .zip(shape)
            .map(|it| !(can_drop && is_unit(it)))
            .collect();
        maps.push(AffineMap::new(count, 0, retained(map.results(), &is_kept)));
        kept_dimensions.push(is_kept);
    }
    require(maps != op.maps)?;

    for (operand, is_kept) in operands.iter_mut().zip(&kept_dimensions) {
        *operand = drop_dimensions(*operand, is_kept, use_slices, rw)?;
    }
    let inits = operands.split_off(op.inputs.len());
    let outline = Outline {
        inputs: operands,
        inits,
        maps,
        iterators: retained(&op.iterators, &is_loop_kept),
    };
    require(outline.is_consistent(rw))?;

    op.replace_indices(rw, |rw, position| match loops[position].as_dim() {
        Some(new) => rw.value(LoopIndex::new(new.into())),
        None => rw.index(0),
    });
    let new = op.move_to_generic(rw, &outline, |_, arguments| arguments.to_vec());
    let mut results = rw.results(new).to_vec();
    for ((result, &init), is_kept) in results
        .iter_mut()
        .zip(&op.inits)
        .zip(&kept_dimensions[op.inputs.len()..])
    {
        *result = restore_dimensions(*result, init, is_kept, use_slices, rw);
    }
    rw.replace(op.op, results)
}

/// For each loop, whether it stays. One of size 1 does if a window would be left as a single loop, in a
/// dimension that may be longer than that.
fn kept_loops(op: &Structure, body: &Body) -> Option<Vec<bool>> {
    let sizes = op.static_sizes(body);
    let shapes = op.shapes(body).concat();
    let mut is_kept: Vec<bool> = sizes.iter().map(|&size| size != 1).collect();
    loop {
        let counter = |(position, &is_kept)| {
            if is_kept {
                AffineExpr::dim(position)
            } else {
                0.into()
            }
        };
        let counters: Vec<AffineExpr> = (0..).zip(&is_kept).map(counter).collect();
        let mut subscripts = op.maps.iter().flat_map(AffineMap::results).zip(&shapes);
        let Some((window, _)) = subscripts.find(|&(old, &size)| {
            let new = old.replace(&counters, &[]).simplify(sizes.len() as u32, 0);
            claims_more(old, &new, size, &sizes)
        }) else {
            return Some(is_kept);
        };
        let needed = (0..sizes.len()).find(|&it| !is_kept[it] && window.uses_dim(it as u32))?;
        is_kept[needed] = true;
    }
}

/// An encoding may depend on the rank, and a subview needs strides.
fn can_drop_dimensions(ty: Type) -> bool {
    ty.as_tensor().is_some_and(|it| it.encoding.is_none())
        || ty
            .as_memref()
            .is_some_and(|it| it.strides_and_offset().is_some())
}

/// The groups that merge each dropped dimension with a kept one.
fn groups(is_kept: &[bool]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut start = 0;
    for end in (0..is_kept.len()).filter(|&it| is_kept[it]) {
        groups.push((start..=end).collect());
        start = end + 1;
    }
    if let Some(last) = groups.last_mut() {
        last.extend(start..is_kept.len());
    }
    groups
}

fn drop_dimensions(
    operand: Value,
    is_kept: &[bool],
    use_slices: bool,
    rw: &mut Rewriter,
) -> Option<Value> {
    if !is_kept.contains(&false) {
        return Some(operand);
    }
    if use_slices || rw.type_of(operand).is_memref() {
        let all = tensor::Slice::leading(tensor::sizes_of(rw, operand));
        return Some(all.build_reduced(rw, operand, is_kept));
    }
    let collapse = tensor::CollapseShape::with_groups(operand, groups(is_kept), rw)?;
    Some(rw.value(collapse))
}

/// Gives `result` the shape of `init` back.
fn restore_dimensions(
    result: Value,
    init: Value,
    is_kept: &[bool],
    use_slices: bool,
    rw: &mut Rewriter,
) -> Value {
    if !is_kept.contains(&false) {
        return result;
    }
    let sizes = tensor::sizes_of(rw, init);
    if use_slices {
        rw.value(tensor::InsertSlice::with_slice(
            result,
            init,
            &tensor::Slice::leading(sizes),
        ))
    } else {
        rw.value(tensor::ExpandShape::with_sizes(
            result,
            groups(is_kept),
            &sizes,
            rw.type_of(init),
        ))
    }
}
