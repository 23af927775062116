//! The elements that an op accesses, in the memref that it names and in each that this is a view
//! of.

use laminir::prelude::*;
use laminir::{AffineOp, ViewOf};

use crate::recurrence::Interval;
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

impl Place {
    /// What `op` touches of `memory`, and the same in terms of each memref further back.
    pub fn chain(values: &Recurrences, op: Op, memory: Value) -> Vec<Self> {
        let first = Self::direct(values, op, memory);
        std::iter::successors(Some(first), |place| place.in_source(values))
            .take(MAX_VIEWS)
            .collect()
    }

    fn direct(values: &Recurrences, op: Op, base: Value) -> Self {
        let body = values.body();
        let ty = body.type_of(base);
        let element = ty.element();
        let shape = ty.shape().filter(|_| ty.is_memref()).unwrap_or_default();
        let whole = |&length: &i64| {
            (length > 0).then(|| Stretch {
                start: 0.into(),
                length,
            })
        };
        let anywhere = Self {
            base,
            subscripts: shape.iter().map(whole).collect(),
            element,
            is_exact: false,
        };
        let Some(footprint) = body.footprint(op, base) else {
            return anywhere;
        };

        let starts: Vec<Option<Polynomial>> = match &footprint.map {
            Some(map) => map
                .results()
                .iter()
                .map(|result| values.of_expr(result, map.num_dims(), &footprint.operands))
                .collect(),
            None if footprint.is_whole && !footprint.runs_on => footprint
                .operands
                .iter()
                .map(|&index| Some(values.subscript(op, base, index)))
                .collect(),
            None => footprint
                .operands
                .iter()
                .map(|&index| Some(values.of(index)))
                .collect(),
        };
        let stretch = |(start, &length): (Option<Polynomial>, &Option<i64>)| {
            Some(Stretch {
                start: start?,
                length: length?,
            })
        };
        let subscripts: Vec<Option<Stretch>> = starts
            .into_iter()
            .zip(&footprint.lengths)
            .map(stretch)
            .collect();

        let stays_in_row = |(stretch, &size): (&Option<Stretch>, &i64)| {
            stretch.as_ref().is_some_and(|stretch| {
                let room = Interval {
                    low: 0,
                    high: i128::from(size) - i128::from(stretch.length),
                };
                values.interval(&stretch.start).is_within(room)
            })
        };
        if footprint.runs_on && !subscripts.iter().zip(shape).skip(1).all(stays_in_row) {
            return anywhere;
        }
        Self {
            base,
            subscripts,
            element,
            is_exact: footprint.is_whole,
        }
    }

    /// The same elements in the memref that the base is a view of.
    fn in_source(&self, values: &Recurrences) -> Option<Self> {
        let body = values.body();
        let view = ViewOf::new(body, self.base)?;
        let mut base = view.only_source()?;
        let shape = body.type_of(base).shape()?;
        let of = |items: &[Mixed]| {
            items
                .iter()
                .map(|&item| values.of_mixed(item))
                .collect::<Vec<_>>()
        };

        // Most views scatter a stretch of several elements, which is then only bounded.
        let mut is_exact = self.is_exact
            && self
                .subscripts
                .iter()
                .flatten()
                .all(|stretch| stretch.length == 1);

        let subscripts = match &view.mapping {
            ViewMapping::Same if shape.len() == self.subscripts.len() => {
                is_exact = self.is_exact;
                self.subscripts.clone()
            }
            ViewMapping::Slice {
                offsets,
                steps,
                kept,
            } => {
                let steps = of(steps);
                is_exact |= self.is_exact && steps.iter().all(|step| step.as_constant() == Some(1));
                self.in_sliced(values, &of(offsets), &steps, kept)
            }
            ViewMapping::Permuted(order) => {
                let mut subscripts = vec![None; order.len()];
                for (&at, subscript) in order.iter().zip(&self.subscripts) {
                    subscripts[at] = subscript.clone();
                }
                subscripts
            }
            ViewMapping::Expanded { groups, sizes } => {
                let sizes = of(sizes);
                let joined = |group: &Vec<usize>| {
                    let span = *group.first()?..=*group.last()?;
                    let strides = row_major(&sizes[span.clone()])?;
                    flattened(values, &0.into(), &self.subscripts[span], &strides)
                };
                groups.iter().map(joined).collect()
            }
            ViewMapping::Collapsed(groups) => {
                let mut subscripts = vec![Some(Polynomial::from(0).into()); shape.len()];
                for (group, flat) in groups.iter().zip(&self.subscripts) {
                    let span = *group.first()?..=*group.last()?;
                    subscripts.splice(span.clone(), digits(values, flat, &shape[span])?);
                }
                subscripts
            }
            ViewMapping::Strided { offset, strides } => {
                base = start_of_buffer(body, base)?;
                let offset = values.of_mixed(*offset);
                let flat = flattened(values, &offset, &self.subscripts, &of(strides));
                digits(values, &flat, body.type_of(base).shape()?)?
            }
            ViewMapping::Bytes { shift, sizes } => {
                let bytes = body.type_of(self.base).element().element_bytes()?;
                let strides = row_major(&[&of(sizes)[..], &[bytes.into()]].concat())?;
                // The bytes of one element are one more dimension.
                let mut with_bytes = self.subscripts.clone();
                with_bytes.push(Some(Stretch {
                    start: 0.into(),
                    length: bytes,
                }));
                vec![flattened(values, &values.of(*shift), &with_bytes, &strides)]
            }
            _ => return None,
        };

        Some(Self {
            base,
            subscripts,
            element: self.element,
            is_exact,
        })
    }

    /// Its subscripts in a memref that the base is a slice of.
    fn in_sliced(
        &self,
        values: &Recurrences,
        offsets: &[Polynomial],
        steps: &[Polynomial],
        kept: &[bool],
    ) -> Vec<Option<Stretch>> {
        let mut remaining = self.subscripts.iter();
        let subscript = |(at, &is_kept): (usize, &bool)| {
            if is_kept {
                flattened(
                    values,
                    &offsets[at],
                    std::slice::from_ref(remaining.next()?),
                    &steps[at..=at],
                )
            } else {
                Some(offsets[at].clone().into())
            }
        };
        kept.iter().enumerate().map(subscript).collect()
    }
}

/// The memref that `view` leads back to, if that lies in row-major order from the start of their
/// buffer.
fn start_of_buffer(body: &Body, view: Value) -> Option<Value> {
    let source = |&view: &Value| {
        let view = ViewOf::new(body, view)?;
        let moves_start = matches!(
            view.mapping,
            ViewMapping::Bytes { .. } | ViewMapping::Within | ViewMapping::Anywhere
        );
        view.only_source().filter(|_| !moves_start)
    };
    let root = std::iter::successors(Some(view), source)
        .take(MAX_VIEWS)
        .last()?;
    body.type_of(root)
        .as_memref()
        .filter(|ty| ty.layout.is_none() && !ty.shape.is_empty())
        .map(|_| root)
}

fn row_major(sizes: &[Polynomial]) -> Option<Vec<Polynomial>> {
    let stride = |at: usize| {
        sizes[at + 1..]
            .iter()
            .try_fold(Polynomial::from(1), |product, size| product.times(size))
    };
    (0..sizes.len()).map(stride).collect()
}

fn flattened(
    values: &Recurrences,
    offset: &Polynomial,
    subscripts: &[Option<Stretch>],
    strides: &[Polynomial],
) -> Option<Stretch> {
    subscripts.iter().zip(strides).try_fold(
        Stretch::from(offset.clone()),
        |sum, (subscript, stride)| {
            let subscript = subscript.as_ref()?;
            let reach = match subscript.length {
                1 => 0,
                length => stride
                    .as_constant()
                    .filter(|&stride| stride >= 0)?
                    .checked_mul(length - 1)?,
            };
            Some(Stretch {
                start: sum.start.plus(&values.product(&subscript.start, stride)?)?,
                length: sum.length.checked_add(reach)?,
            })
        },
    )
}

/// The subscripts of a flat position in an array of this shape, if that takes only division by
/// constants.
fn digits(
    values: &Recurrences,
    flat: &Option<Stretch>,
    shape: &[i64],
) -> Option<Vec<Option<Stretch>>> {
    if shape.len() == 1 {
        return Some(vec![flat.clone()]);
    }
    let mut rest = flat.clone().filter(|flat| flat.length == 1)?.start;
    let mut digits = Vec::new();
    for &size in shape[1..].iter().rev() {
        digits.insert(0, Some(values.divide(AffineOp::Mod, &rest, size)?.into()));
        rest = values.divide(AffineOp::FloorDiv, &rest, size)?;
    }
    digits.insert(0, Some(rest.into()));
    Some(digits)
}
