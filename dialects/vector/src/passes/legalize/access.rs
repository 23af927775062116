//! An access to memory, cut into pieces that one instruction can move.

use laminir::prelude::*;
use laminir_arith::{AddI, CmpI, IndexCast, IndexCastUI, IntPredicate};
use laminir_memref::Dim as SizeOf;

use super::lanes::{assemble, both, lane_numbers, poison, scalar, select, spread};
use super::{row_length, row_type};
use crate::layout::Layout;
use crate::shape::{coordinates, lane_count, shape};
use crate::*;

/// The lanes of a vector in a buffer of scalars.
pub(super) struct Access {
    pub base: Value,
    pub indices: Vec<Value>,
    /// It has at least one dimension.
    pub ty: Type,
    /// For each of its dimensions, the one of the buffer that it runs along.
    pub axes: Vec<Option<usize>>,
    pub mask: Option<Value>,
    pub placement: Placement,
}

/// A row, or one lane.
struct Piece {
    lanes: Layout,
    ty: Type,
    indices: Vec<Value>,
    mask: Option<Value>,
    placement: Placement,
}

/// Whether a row has the layout that its lanes have in memory, where each is padded to a power of
/// two bytes.
pub(super) fn fills_its_bytes(element: Type) -> bool {
    element
        .width()
        .is_some_and(|width| width >= 8 && width.is_power_of_two())
}

impl Access {
    /// One that lies along the last dimensions of `base`.
    pub fn along_last(
        base: Value,
        indices: &[Value],
        ty: Type,
        mask: Option<Value>,
        placement: Placement,
    ) -> Self {
        let axes = (0..shape(ty).len())
            .map(|at| (indices.len() + at).checked_sub(shape(ty).len()))
            .collect();
        Self {
            base,
            indices: indices.to_vec(),
            ty,
            axes,
            mask,
            placement,
        }
    }

    /// Whether one instruction can move all of it.
    pub fn is_one_piece(&self, body: &Body) -> bool {
        Row::admits(self.ty)
            && (self.has_whole_rows(body)
                || lane_count(self.ty) == 1 && self.placement == Placement::InPlace)
    }

    fn has_whole_rows(&self, body: &Body) -> bool {
        self.axes
            .last()
            .copied()
            .flatten()
            .is_some_and(|axis| axis + 1 == self.indices.len())
            && fills_its_bytes(self.ty.element())
            && has_plain_access(body.type_of(self.base), row_type(2, self.ty.element()))
    }

    /// Leaves out the lanes that are outside the buffer in one dimension of the vector.
    pub fn clip(&mut self, dimension: usize, rw: &mut Rewriter) {
        let Some(axis) = self.axes[dimension] else {
            return;
        };
        let row = row_type(shape(self.ty)[dimension], Type::INDEX);
        let numbers = lane_numbers(row, rw);
        let starts = rw.folded(Broadcast::new(self.indices[axis], row));
        let places = rw.folded(AddI::new(numbers, starts));
        let size = size_of(self.base, axis, rw);
        let ends = rw.folded(Broadcast::new(size, row));
        let within = rw.folded(CmpI::new(IntPredicate::Ult, places, ends));
        self.mask = both(
            self.mask,
            Some(spread(
                within,
                dimension,
                self.ty.with_element(Type::I1),
                rw,
            )),
            rw,
        );
    }

    fn pieces(&self, rw: &mut Rewriter) -> Vec<Piece> {
        let is_whole = self.has_whole_rows(rw);
        let length = if is_whole { row_length(self.ty) } else { 1 };
        let ty = row_type(length, self.ty.element());

        // How many lanes of the row have been packed so far.
        let mut packed = None;
        let piece = |first: i64| {
            let lanes = Layout::consecutive(first, length);
            let mut position = coordinates(first, shape(self.ty));
            let mut placement = self.placement;
            let mut distance = None;
            match self.placement {
                Placement::InPlace => {}
                Placement::Packed if is_whole => {}
                Placement::Packed => {
                    let column = position.last_mut().map(std::mem::take);
                    let before = packed
                        .filter(|_| column != Some(0))
                        .unwrap_or_else(|| rw.index(0));
                    let counts = scalar(self.mask.expect("packing takes a mask"), first, rw);
                    let step = rw.value(IndexCastUI::new(counts, Type::INDEX));
                    distance = Some(before);
                    packed = Some(rw.value(AddI::new(before, step)));
                }
                Placement::Scattered(offsets) => {
                    position.fill(0);
                    let row = select(
                        offsets,
                        &lanes,
                        ty.with_element(rw.type_of(offsets).element()),
                        rw,
                    );
                    placement = Placement::Scattered(row);
                    distance = (!is_whole).then(|| as_index(row, rw));
                }
            }

            let mut indices = moved(&self.indices, &self.axes, &position, rw);
            if let Some((last, distance)) = indices.last_mut().zip(distance) {
                *last = rw.value(AddI::new(*last, distance));
            }

            let mask = self
                .mask
                .map(|mask| select(mask, &lanes, ty.with_element(Type::I1), rw));
            // `vector.load` and `vector.store` cannot take a row from a buffer of no dimensions.
            let mask = mask.or_else(|| {
                indices
                    .is_empty()
                    .then(|| rw.integer(ty.with_element(Type::I1), 1))
            });
            Piece {
                lanes,
                ty,
                indices,
                mask,
                placement: if is_whole {
                    placement
                } else {
                    Placement::InPlace
                },
            }
        };

        (0..lane_count(self.ty))
            .step_by(length as usize)
            .map(piece)
            .collect()
    }

    /// Builds the read. Lanes that are not selected come from `others`.
    pub fn read(&self, others: Option<Value>, rw: &mut Rewriter) -> Value {
        let pieces = self.pieces(rw);
        let base = self.base;
        let read = |&Piece {
                        ref lanes,
                        ty,
                        ref indices,
                        mask,
                        placement,
                    }: &Piece| {
            let Some(mask) = mask else {
                return rw.value(Load::new(base, indices, ty));
            };
            let others = match others {
                Some(others) => select(others, lanes, ty, rw),
                None => poison(ty, rw),
            };
            match placement {
                Placement::InPlace => rw.value(MaskedLoad::new(base, indices, mask, others)),
                Placement::Packed => rw.value(ExpandLoad::new(base, indices, mask, others)),
                Placement::Scattered(offsets) => {
                    rw.value(Gather::new(base, indices, offsets, mask, others))
                }
            }
        };
        let rows: Vec<Value> = pieces.iter().map(read).collect();
        let length = lane_count(pieces[0].ty);
        assemble(
            self.ty,
            |lane| Some((rows[(lane / length) as usize], lane % length)),
            rw,
        )
    }

    /// Builds the write, from the first lane to the last.
    pub fn write(&self, value: Value, rw: &mut Rewriter) {
        for Piece {
            lanes,
            ty,
            indices,
            mask,
            placement,
        } in self.pieces(rw)
        {
            let base = self.base;
            let row = select(value, &lanes, ty, rw);
            match (mask, placement) {
                (None, _) => rw.build(Store::new(row, base, &indices)),
                (Some(mask), Placement::InPlace) => {
                    rw.build(MaskedStore::new(base, &indices, mask, row))
                }
                (Some(mask), Placement::Packed) => {
                    rw.build(CompressStore::new(base, &indices, mask, row))
                }
                (Some(mask), Placement::Scattered(offsets)) => {
                    rw.build(Scatter::new(base, &indices, offsets, mask, row, None))
                }
            };
        }
    }
}

/// The one lane of `row`, which counts as signed.
fn as_index(row: Value, rw: &mut Rewriter) -> Value {
    let offset = scalar(row, 0, rw);
    if rw.type_of(offset) == Type::INDEX {
        return offset;
    }
    let offset = super::combine::signless(offset, rw);
    rw.value(IndexCast::new(offset, Type::INDEX))
}

pub(super) fn size_of(base: Value, axis: usize, rw: &mut Rewriter) -> Value {
    let axis = rw.index(axis as i64);
    rw.folded(SizeOf::new(base, axis))
}

/// `indices`, moved by `position` along `axes`.
pub(super) fn moved(
    indices: &[Value],
    axes: &[Option<usize>],
    position: &[i64],
    rw: &mut Rewriter,
) -> Vec<Value> {
    let mut indices = indices.to_vec();
    for (axis, &distance) in axes
        .iter()
        .zip(position)
        .filter(|&(_, &distance)| distance != 0)
    {
        if let Some(axis) = *axis {
            let distance = rw.index(distance);
            indices[axis] = rw.folded(AddI::new(indices[axis], distance));
        }
    }
    indices
}
