//! Rewriting the ops that are not structured as structured ops and `tensor` ops.

use laminir::prelude::*;
use laminir_arith::{AddF, AtomicKind, DivF, MaxNumF, MulF, SubF};
use laminir_math::Exp;
use laminir_memref as memref;
use laminir_tensor as tensor;

use crate::edit::fill;
use crate::outline::projection;
use crate::winograd::{Matrix, Transform};
use crate::{Generic, Outline, Pack, Packing, Softmax, UnPack, WinogradOp, shape_of};

/// Replaces a `linalg.softmax`, `pack`, `unpack` or Winograd transform by structured ops and `tensor`
/// ops that give the same bits.
///
/// `None` for any other op, for a softmax or transform that is not of floats, and for a transform
/// whose tiles have a dynamic size.
pub fn decompose(rw: &mut Rewriter, op: Op) -> Option<()> {
    rw.focus(op);
    let new = if let Some(softmax) = rw.cast::<Softmax>(op) {
        return decompose_softmax(&softmax, rw);
    } else if let Some(pack) = rw.cast::<Pack>(op) {
        build_pack(&pack, rw)?
    } else if let Some(unpack) = rw.cast::<UnPack>(op) {
        build_unpack(&unpack, rw)?
    } else {
        build_winograd(&rw.cast(op)?, rw)?
    };
    rw.replace(op, new)
}

/// Builds a `linalg.generic` with one init. Returns what holds the outcome: its result, or else the
/// memref.
fn compute(
    rw: &mut Rewriter,
    inputs: &[(Value, &AffineMap)],
    init: (Value, &AffineMap),
    element: fn(&mut Rewriter, &[Value]) -> Value,
) -> Value {
    let maps = inputs
        .iter()
        .chain([&init])
        .map(|&(_, map)| map.clone())
        .collect();
    let inputs: Vec<Value> = inputs.iter().map(|&(input, _)| input).collect();
    let outline = Outline::new(&inputs, &[init.0], maps);
    let op = Generic::build(rw, &outline, |rw, elements| vec![element(rw, elements)]);
    rw.results(op).first().copied().unwrap_or(init.0)
}

fn decompose_softmax(op: &View<Softmax>, rw: &mut Rewriter) -> Option<()> {
    let element = rw.type_of(op.input).element();
    require(element.is_float())?;
    let least = AtomicKind::Maximumf
        .identity(element)
        .or(AtomicKind::Maxnumf.identity(element))?;

    let mut sizes = tensor::sizes_of(rw, op.input);
    let rank = sizes.len();
    let dimension = op.dimension as usize;
    sizes.remove(dimension);
    let each = projection(rank, 0..rank);
    let row = projection(rank, (0..rank).filter(|&it| it != dimension));
    let is_on_tensors = !op.results.is_empty();
    let per_row = if is_on_tensors {
        rw.value(tensor::Empty::with_sizes(&sizes, element))
    } else {
        let (sizes, shape) = Mixed::split(&sizes);
        rw.value(memref::Alloc::new(
            &sizes,
            &[],
            MemRefType::new(shape, element).into(),
        ))
    };

    let least = rw.literal(least);
    let start = fill(rw, least, per_row);
    let greatest = compute(rw, &[(op.input, &each)], (start, &row), |rw, x| {
        rw.value(MaxNumF::new(x[0], x[1]))
    });
    let powers = compute(
        rw,
        &[(op.input, &each), (greatest, &row)],
        (op.init, &each),
        |rw, x| {
            let difference = rw.value(SubF::new(x[0], x[1]));
            rw.value(Exp::new(difference))
        },
    );

    let zero = rw.zero(element)?;
    let start = fill(rw, zero, per_row);
    let sums = compute(rw, &[(powers, &each)], (start, &row), |rw, x| {
        rw.value(AddF::new(x[0], x[1]))
    });
    let result = compute(rw, &[(sums, &row)], (powers, &each), |rw, x| {
        rw.value(DivF::new(x[1], x[0]))
    });

    if is_on_tensors {
        return rw.replace(op, result);
    }
    rw.build(memref::Dealloc::new(per_row));
    rw.erase(op)
}

/// The tensor halfway between a plain one and a packed one: it has the order of the plain one, and
/// each tiled dimension is split into the number of a tile and the place in it.
struct Split {
    /// The dimensions that each plain one is split into.
    groups: Vec<Vec<usize>>,
    /// For each dimension, the packed one that it is.
    packed_dimensions: Vec<usize>,
}

impl Split {
    fn new(packing: &Packing) -> Self {
        let rank = packing.outer.len();
        let mut groups = Vec::new();
        let mut packed_dimensions = Vec::new();
        for plain in 0..rank {
            let start = packed_dimensions.len();
            packed_dimensions.push(packing.outer_of(plain));
            packed_dimensions.extend(packing.tile_of(plain).map(|tile| rank + tile));
            groups.push((start..packed_dimensions.len()).collect());
        }
        Self {
            groups,
            packed_dimensions,
        }
    }

    /// Builds its sizes, given the packed tensor.
    fn sizes(&self, packed: Value, rw: &mut Rewriter) -> Vec<Mixed> {
        let sizes = tensor::sizes_of(rw, packed);
        self.packed_dimensions
            .iter()
            .map(|&dimension| sizes[dimension])
            .collect()
    }

    /// Its map and that of the packed tensor, for loops over the latter.
    fn maps(&self) -> [AffineMap; 2] {
        let rank = self.packed_dimensions.len();
        [
            projection(rank, self.packed_dimensions.iter().copied()),
            projection(rank, 0..rank),
        ]
    }
}

/// Pads, splits and transposes.
fn build_pack(op: &View<Pack>, rw: &mut Rewriter) -> Option<Value> {
    let split = Split::new(&op.packing(rw)?);
    let sizes = split.sizes(op.init, rw);
    let (_, shape) = Mixed::split(&sizes);
    let element = rw.type_of(op.source).element();

    let mut padded = op.source;
    if let Some(padding) = op.padding {
        let mut high = vec![Mixed::Static(0); split.groups.len()];
        for (dimension, group) in split.groups.iter().enumerate() {
            if let [count, tile] = group[..] {
                let full = tensor::product_of(rw, &[sizes[count], sizes[tile]]);
                let size = tensor::size_of(rw, op.source, dimension);
                high[dimension] = tensor::compute_index(rw, &[full, size], |x| &x[0] - &x[1]);
            }
        }
        require(
            high.iter()
                .all(|amount| amount.as_static().is_none_or(|it| it >= 0)),
        )?;
        padded = tensor::Pad::build(
            rw,
            op.source,
            &vec![Mixed::Static(0); high.len()],
            &high,
            padding,
        );
    }

    let mut expanded = padded;
    if shape.len() > split.groups.len() {
        let plain_shape = memref::reassociation::collapsed_shape(&shape, &split.groups)?;
        let plain_type = Type::from(TensorType::new(plain_shape, element));
        require(plain_type.has_compatible_shape(rw.type_of(padded)))?;
        let plain = tensor::Cast::build(rw, padded, plain_type);
        let ty = TensorType::new(shape, element).into();
        expanded = rw.value(tensor::ExpandShape::with_sizes(
            plain,
            split.groups.clone(),
            &sizes,
            ty,
        ));
    }
    let [from, to] = split.maps();
    Some(compute(rw, &[(expanded, &from)], (op.init, &to), |_, x| {
        x[0]
    }))
}

/// Transposes, merges, and cuts the padding off.
fn build_unpack(op: &View<UnPack>, rw: &mut Rewriter) -> Option<Value> {
    let split = Split::new(&op.packing(rw)?);
    let sizes = split.sizes(op.source, rw);
    let empty = rw.value(tensor::Empty::with_sizes(
        &sizes,
        rw.type_of(op.source).element(),
    ));
    let [to, from] = split.maps();
    let mut plain = compute(rw, &[(op.source, &from)], (empty, &to), |_, x| x[0]);
    if sizes.len() > split.groups.len() {
        plain = rw.value(tensor::CollapseShape::with_groups(plain, split.groups, rw)?);
    }

    let kept = tensor::Slice::leading(tensor::sizes_of(rw, op.init));
    if !kept.is_all_of(plain, rw) {
        require(!kept.leaves(shape_of(plain, rw)))?;
        plain = kept.build(rw, plain);
    }
    let each = AffineMap::identity(kept.sizes.len() as u32);
    Some(compute(rw, &[(plain, &each)], (op.init, &each), |_, x| {
        x[0]
    }))
}

fn build_winograd(op: &View<WinogradOp>, rw: &mut Rewriter) -> Option<Value> {
    let element = rw.type_of(op.input).element();
    let format = element.as_float()?;
    let transform = Transform::new(
        rw.kind(op.id),
        op.fmr,
        shape_of(op.input, rw),
        shape_of(op.init, rw),
    )?;
    let [left, right] = [transform.left, transform.right].map(|matrix: Matrix| {
        let ty = TensorType::new(matrix.shape(), element).into();
        rw.literal(DenseElements::from_floats(ty, matrix.entries(format)).into())
    });

    let mut init = op.init;
    if !transform.accumulates {
        let zero = rw.zero(element)?;
        init = fill(rw, zero, init);
    }
    let maps = &transform.maps;
    let inputs = [(left, &maps[0]), (op.input, &maps[1]), (right, &maps[2])];
    Some(compute(rw, &inputs, (init, &maps[3]), |rw, x| {
        let half = rw.value(MulF::new(x[0], x[1]));
        let product = rw.value(MulF::new(half, x[2]));
        rw.value(AddF::new(x[3], product))
    }))
}
