//! The elements that an op accesses, in the memref that it names and in each that this is a view of.

use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;
use laminir_vector as vector;

use crate::{Polynomial, Recurrences};

/// Consecutive values of a subscript.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Stretch {
    pub start: Polynomial,
    /// At least one.
    pub length: i64,
}

impl From<Polynomial> for Stretch {
    fn from(start: Polynomial) -> Self {
        Self { start, length: 1 }
    }
}

/// A box of elements that holds all that an access touches.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub base: Value,
    /// `None` stands for any value.
    pub subscripts: Vec<Option<Stretch>>,
    /// The type of the elements as the op sees them, which may be several bytes of the base.
    pub element: Type,
    /// Whether all of the box is touched.
    pub is_exact: bool,
}

/// The views that are looked through.
const MAX_VIEWS: usize = 16;

pub(crate) fn element_bytes(ty: Type) -> Option<i64> {
    let lanes =
        ty.as_vector().map_or(Some(1), |_| ty.element_count().filter(|&count| count.count_ones() == 1))?;
    let scalar = ty.as_vector().map_or(ty, |vector| vector.element);
    lanes.checked_mul(scalar.width()?.div_ceil(8).next_power_of_two().into())
}

impl Place {
    /// What `op` touches of `memory`, and the same in terms of each memref further back.
    pub fn chain(values: &Recurrences, op: Op, memory: Value) -> Vec<Self> {
        let first = Self::direct(values, op, memory);
        std::iter::successors(Some(first), |place| place.in_source(values)).take(MAX_VIEWS).collect()
    }

    fn direct(values: &Recurrences, op: Op, base: Value) -> Self {
        let (body, ty) = (values.body(), values.body().type_of(base));
        let (shape, element) = (ty.shape().filter(|_| ty.is_memref()).unwrap_or_default(), ty.element());
        let Some(starts) = starts(values, op, base, shape.len()) else {
            let whole = |&length: &i64| (length > 0).then(|| Stretch { start: 0.into(), length });
            let is_exact = body.is::<memref::MemCopy>(op);
            return Self { base, subscripts: shape.iter().map(whole).collect(), element, is_exact };
        };
        let mut lengths = vec![Some(1); shape.len()];
        let mut types = body.results(op).iter().chain(body.operands(op)).map(|&value| body.type_of(value));
        let data = types
            .find(|&ty| ty != element && ty.as_vector().is_some_and(|own| own.element == element.element()));
        if let Some(data) = data.and_then(Type::as_vector) {
            let map = (body.cast::<vector::TransferRead>(op).map(|op| op.permutation_map))
                .or_else(|| body.cast::<vector::TransferWrite>(op).map(|op| op.permutation_map));
            for (at, &size) in data.shape.iter().enumerate() {
                let dimension = match map {
                    Some(map) => map.results().get(at).and_then(AffineExpr::as_dim).map(|dim| dim as usize),
                    None => (shape.len() + at).checked_sub(data.shape.len()),
                };
                dimension
                    .into_iter()
                    .for_each(|dimension| lengths[dimension] = (!data.scalable[at]).then_some(size));
            }
        }
        let stretch = |(start, length)| Some(Stretch { start: start?, length: length? });
        let is_unmasked = body.kind(op).name().starts_with("affine.")
            || body.is::<vector::Load>(op)
            || body.is::<vector::Store>(op);
        let subscripts = starts.into_iter().zip(lengths).map(stretch).collect();
        Self { base, subscripts, element, is_exact: data.is_none() || is_unmasked }
    }

    fn in_source(&self, values: &Recurrences) -> Option<Self> {
        let body = values.body();
        let op = body.defining_op(self.base)?;
        let mut base = *body.operands(op).first()?;
        let of = |items: &[Mixed]| items.iter().map(|&item| values.of_mixed(item)).collect::<Vec<_>>();
        let shape = body.type_of(base).shape();
        let mut is_exact = self.is_exact && self.subscripts.iter().flatten().all(|own| own.length == 1);
        let subscripts = if let Some(slice) = body.cast::<memref::SubView>(op) {
            let ([offsets, _, steps], mut own) =
                (slice.lists().map(|list| of(&list)), self.subscripts.iter());
            is_exact |= self.is_exact && steps.iter().all(|step| step.as_constant() == Some(1));
            let subscript = |(at, is_kept): (usize, bool)| match is_kept {
                true => flattened(values, &offsets[at], std::slice::from_ref(own.next()?), &steps[at..=at]),
                false => Some(offsets[at].clone().into()),
            };
            slice.kept_dimensions(body)?.into_iter().enumerate().map(subscript).collect()
        } else if let Some(turn) = body.cast::<memref::Transpose>(op) {
            let order = turn.permutation.inverse_permutation()?;
            order.results().iter().map(|dim| self.subscripts[dim.as_dim()? as usize].clone()).collect()
        } else if let Some(expand) = body.cast::<memref::ExpandShape>(op) {
            let sizes = of(&Mixed::join(&expand.sizes, expand.static_sizes));
            let joined = |group: &Vec<usize>| {
                let span = *group.first()?..=*group.last()?;
                flattened(values, &0.into(), &self.subscripts[span.clone()], &row_major(&sizes[span])?)
            };
            expand.groups.iter().map(joined).collect()
        } else if let Some(collapse) = body.cast::<memref::CollapseShape>(op) {
            let mut subscripts = vec![Some(Polynomial::from(0).into()); shape?.len()];
            for (group, own) in collapse.groups.iter().zip(&self.subscripts) {
                let span = *group.first()?..=*group.last()?;
                subscripts.splice(span.clone(), digits(values, own, &shape?[span])?);
            }
            subscripts
        } else if let Some(cast) = body.cast::<memref::ReinterpretCast>(op) {
            // Its offset counts from the start of the buffer, wherever the source starts.
            let keeps_start = |&op: &Op| {
                super::alias::is_view(body, op)
                    && body.operands(op).iter().skip(1).all(|&operand| !body.type_of(operand).is_memref())
                    && !body.is::<memref::ByteView>(op)
            };
            let sources = std::iter::successors(Some(base), |&view| {
                Some(body.operands(body.defining_op(view).filter(keeps_start)?)[0])
            });
            base = sources.take(MAX_VIEWS).last()?;
            let root = body
                .type_of(base)
                .as_memref()
                .filter(|root| root.layout.is_none() && !root.shape.is_empty())?;
            let [offsets, _, strides] = cast.lists().map(|list| of(&list));
            digits(values, &flattened(values, &offsets[0], &self.subscripts, &strides), &root.shape)?
        } else if let Some(view) = body.cast::<memref::ByteView>(op) {
            let ty = body.type_of(self.base);
            let (bytes, sizes) = (element_bytes(ty.element())?, of(&Mixed::join(&view.sizes, ty.shape()?)));
            let strides = row_major(&[&sizes[..], &[bytes.into()]].concat())?;
            let own = [&self.subscripts[..], &[Some(Stretch { start: 0.into(), length: bytes })]].concat();
            vec![flattened(values, &values.of(view.byte_shift), &own, &strides)]
        } else {
            let is_same = body.is::<memref::Cast>(op)
                || body.is::<memref::MemorySpaceCast>(op)
                || body.is::<memref::AssumeAlignment>(op);
            is_exact = self.is_exact;
            (is_same && shape?.len() == self.subscripts.len()).then(|| self.subscripts.clone())?
        };
        Some(Self { base, subscripts, element: self.element, is_exact })
    }
}

/// The subscripts of the first element that `op` accesses, if it is an op that names them.
fn starts(values: &Recurrences, op: Op, base: Value, rank: usize) -> Option<Vec<Option<Polynomial>>> {
    let body = values.body();
    let position = body.operands(op).iter().rposition(|&operand| operand == base)?;
    let indices = &body.operands(op)[position + 1..];
    let is_any = |kinds: &[OpKind]| kinds.contains(&body.kind(op));
    if is_any(&[
        affine::Load::kind(),
        affine::Store::kind(),
        affine::VectorLoad::kind(),
        affine::VectorStore::kind(),
    ]) {
        let map = body.attribute(op, "map")?.as_affine_map()?;
        return Some(
            map.results().iter().map(|result| values.of_expr(result, map.num_dims(), indices)).collect(),
        );
    }
    let must_be_in_bounds = is_any(&[
        memref::Load::kind(),
        memref::Store::kind(),
        memref::AtomicRmw::kind(),
        memref::GenericAtomicRmw::kind(),
        vector::Load::kind(),
        vector::Store::kind(),
    ]);
    let may_be_masked = is_any(&[
        vector::MaskedLoad::kind(),
        vector::MaskedStore::kind(),
        vector::ExpandLoad::kind(),
        vector::CompressStore::kind(),
        vector::TransferRead::kind(),
        vector::TransferWrite::kind(),
    ]);
    let subscript = |&index: &Value| {
        Some(if must_be_in_bounds { values.subscript(op, base, index) } else { values.of(index) })
    };
    Some(indices.get(..rank).filter(|_| must_be_in_bounds || may_be_masked)?.iter().map(subscript).collect())
}

fn row_major(sizes: &[Polynomial]) -> Option<Vec<Polynomial>> {
    let stride =
        |at: usize| sizes[at + 1..].iter().try_fold(Polynomial::from(1), |product, size| product.times(size));
    (0..sizes.len()).map(stride).collect()
}

fn flattened(
    values: &Recurrences,
    offset: &Polynomial,
    subscripts: &[Option<Stretch>],
    strides: &[Polynomial],
) -> Option<Stretch> {
    subscripts.iter().zip(strides).try_fold(Stretch::from(offset.clone()), |sum, (own, stride)| {
        let own = own.as_ref()?;
        let reach = match own.length {
            1 => 0,
            length => stride.as_constant().filter(|&stride| stride >= 0)?.checked_mul(length - 1)?,
        };
        Some(Stretch {
            start: sum.start.plus(&values.product(&own.start, stride)?)?,
            length: sum.length.checked_add(reach)?,
        })
    })
}

/// The subscripts of a flat position in an array of this shape, if that takes only division by constants.
fn digits(values: &Recurrences, flat: &Option<Stretch>, shape: &[i64]) -> Option<Vec<Option<Stretch>>> {
    if shape.len() == 1 {
        return Some(vec![flat.clone()]);
    }
    let (mut rest, mut digits) = (flat.clone().filter(|flat| flat.length == 1)?.start, Vec::new());
    for &size in shape[1..].iter().rev() {
        digits.insert(0, Some(values.divide(AffineOp::Mod, &rest, size)?.into()));
        rest = values.divide(AffineOp::FloorDiv, &rest, size)?;
    }
    digits.insert(0, Some(rest.into()));
    Some(digits)
}
