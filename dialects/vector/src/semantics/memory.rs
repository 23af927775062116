//! Ops that access a buffer or a tensor.

use std::rc::Rc;

use laminir::interpreter::{Element, MemRef, Poison};
use laminir::prelude::*;

use super::{build, count_lanes, is_selected, outer_mask, set_result};
use crate::layout::Layout;
use crate::shape::{coordinates, dot, lane_count, lane_type, shape, strides};
use crate::*;

/// A buffer or a tensor, and the place in it that an access starts from.
struct Base {
    slot: Slot,
    ty: Type,
    indices: Vec<Slot>,
    element: Element,
    /// Whether an index may pass the end of a row, if the next row follows without a gap.
    runs_on: bool,
}

enum Storage {
    Buffer(Rc<MemRef>),
    Tensor(interpreter::Lanes),
}

/// A [`Base`] while an op runs.
struct Access<'a> {
    base: &'a Base,
    storage: Storage,
    sizes: Vec<i64>,
    start: Vec<i64>,
}

impl Base {
    fn new(base: Value, indices: &[Value], d: &mut Decoder) -> Self {
        let slot = d.slot(base);
        let ty = d.type_of(base);
        Self {
            slot,
            ty,
            indices: d.slots(indices),
            element: d.element(base),
            runs_on: true,
        }
    }

    fn open(&self, m: &Machine) -> Result<Access<'_>, Fault> {
        let (storage, sizes) = match m.get(self.slot) {
            Datum::MemRef(memref) => (Storage::Buffer(memref.clone()), memref.sizes()),
            Datum::Lanes(lanes) => (Storage::Tensor((**lanes).clone()), lanes.shape()),
            other => return Err(other.unusable("a buffer")),
        };
        let start = m.indices(&self.indices).collect::<Result<_, _>>()?;
        Ok(Access {
            base: self,
            storage,
            sizes: sizes.to_vec(),
            start,
        })
    }

    /// A step that runs `write`, and gives the changed tensor if the op has a result.
    fn write_step(
        self,
        d: &mut Decoder,
        write: impl Fn(&mut Access, &Machine) -> Result<(), Fault> + 'static,
    ) -> Step {
        d.results_from(move |m| {
            let mut access = self.open(m)?;
            write(&mut access, m)?;
            Ok(if let Storage::Tensor(lanes) = access.storage {
                Some(lanes.into())
            } else {
                None
            })
        })
    }
}

impl Access<'_> {
    /// The indices at `offsets` from the start, in the last dimensions.
    fn moved(&self, offsets: &[i64]) -> Vec<i64> {
        let mut indices = self.start.clone();
        let pairs = indices.iter_mut().rev().zip(offsets.iter().rev());
        for (index, &offset) in pairs {
            *index = index.saturating_add(offset);
        }
        indices
    }

    fn position(&self, mut indices: Vec<i64>) -> Result<i64, Fault> {
        let dense = strides(&self.sizes);
        let strides = if let Storage::Buffer(memref) = &self.storage {
            memref.strides()
        } else {
            &dense
        };
        for inner in (1..indices.len()).rev().filter(|_| self.base.runs_on) {
            let index = indices[inner];
            let size = self.sizes[inner];
            if size > 0 && strides[inner].checked_mul(size) == Some(strides[inner - 1]) {
                indices[inner - 1] = indices[inner - 1].saturating_add(index.div_euclid(size));
                indices[inner] = index.rem_euclid(size);
            }
        }
        match &self.storage {
            Storage::Buffer(memref) => memref.position(indices.into_iter().map(Ok)),
            _ if indices
                .iter()
                .zip(&self.sizes)
                .all(|(index, size)| (0..*size).contains(index)) =>
            {
                Ok(dot(&indices, &dense))
            }
            _ => Err(Fault::new(format_args!(
                "is out of bounds: {indices:?} is not in a tensor of the shape {:?}",
                self.sizes
            ))),
        }
    }

    fn load(&self, position: i64) -> Result<Datum, Fault> {
        match &self.storage {
            Storage::Buffer(memref) => memref.load(position, &self.base.element),
            Storage::Tensor(lanes) => Ok(lanes.get(position as usize)),
        }
    }

    fn read(&self, indices: Vec<i64>) -> Result<Datum, Fault> {
        self.load(self.position(indices)?)
    }

    fn write(&mut self, indices: Vec<i64>, datum: &Datum) -> Result<(), Fault> {
        let position = self.position(indices)?;
        match &mut self.storage {
            Storage::Buffer(memref) => return memref.store(position, &self.base.element, datum),
            Storage::Tensor(lanes) => lanes.set(position as usize, datum.clone()),
        }
        Ok(())
    }
}

impl Semantics for Load {
    fn decode(&self, d: &mut Decoder) -> Step {
        let base = Base::new(self.base, &self.indices, d);
        let ty = d.type_of(self.result);
        let poison = Datum::Poison(Poison::new(d.here()));
        set_result(d, move |m| {
            let access = base.open(m)?;
            let read = |offsets: &[i64]| match access.position(access.moved(offsets)) {
                Ok(position) => access.load(position),
                Err(_) => Ok(poison.clone()),
            };
            if base.ty.element() == ty {
                read(&[])
            } else {
                build(ty, m, |lane| read(&coordinates(lane, shape(ty))))
            }
        })
    }
}

impl Semantics for Store {
    fn decode(&self, d: &mut Decoder) -> Step {
        let value = d.slot(self.value);
        let ty = d.type_of(self.value);
        Base::new(self.base, &self.indices, d).write_step(d, move |access, m| {
            if access.base.ty.element() == ty {
                return access.write(access.moved(&[]), m.get(value));
            }
            (0..count_lanes(ty, m)?).try_for_each(|lane| {
                access.write(
                    access.moved(&coordinates(lane, shape(ty))),
                    &m.get(value).lane(lane as usize),
                )
            })
        })
    }
}

impl Lanes<'_> {
    /// What the op that this describes does, for [`Semantics`].
    pub fn decode(self, d: &mut Decoder) -> Step {
        let ty = d.type_of(self.vector);
        if !Rows::admits(ty) || ty.element() != d.type_of(self.base).element() {
            return Step::unsupported(REINTERPRETS);
        }
        let base = Base::new(self.base, self.indices, d);
        let selection = Selection::new(self, d);
        if self.is_write {
            selection.write_step(base, self.vector, d)
        } else {
            selection.read_step(base, self.passthru, d)
        }
    }
}

/// The lanes of a vector that masks select.
struct Selection {
    ty: Type,
    masks: [Option<Slot>; 2],
    is_packed: bool,
    /// The vector of distances that scatters the lanes, and the type of its own lanes.
    distances: Option<(Slot, Type)>,
}

impl Selection {
    fn new(lanes: Lanes, d: &mut Decoder) -> Self {
        let distances = match lanes.placement {
            Placement::Scattered(offsets) => Some((d.slot(offsets), d.type_of(offsets).element())),
            _ => None,
        };
        Self {
            ty: d.type_of(lanes.vector),
            masks: [outer_mask(d), lanes.mask.map(|mask| d.slot(mask))],
            is_packed: lanes.placement == Placement::Packed,
            distances,
        }
    }

    /// A function from each lane, in order, to its offsets if it is selected.
    fn offsets<'a>(&'a self, m: &'a Machine) -> impl FnMut(i64) -> Result<Option<Vec<i64>>, Fault> {
        let mut selected_in_row = 0;
        move |lane| {
            let mut offsets = coordinates(lane, shape(self.ty));
            let column = offsets.last_mut().expect("the vector has a dimension");
            if *column == 0 {
                selected_in_row = 0;
            }
            if !is_selected(self.masks[0], lane, m)? || !is_selected(self.masks[1], lane, m)? {
                return Ok(None);
            }

            if self.is_packed {
                *column = selected_in_row;
            }
            selected_in_row += 1;
            if let Some((slot, element)) = self.distances {
                let distance = m.get(slot).lane(lane as usize);
                let distance = distance.number(element, "an offset")?;
                offsets = vec![distance.int().to_i64().unwrap_or(i64::MAX)];
            }
            Ok(Some(offsets))
        }
    }

    fn read_step(self, base: Base, passthru: Option<Value>, d: &mut Decoder) -> Step {
        let passthru = passthru.map(|passthru| d.slot(passthru));
        let poison = Datum::Poison(Poison::new(d.here()));
        set_result(d, move |m| {
            let access = base.open(m)?;
            let mut offsets = self.offsets(m);
            build(self.ty, m, |lane| match (offsets(lane)?, passthru) {
                (Some(offsets), _) => access.read(access.moved(&offsets)),
                (None, Some(passthru)) => Ok(m.get(passthru).lane(lane as usize)),
                (None, None) => Ok(poison.clone()),
            })
        })
    }

    fn write_step(self, base: Base, value: Value, d: &mut Decoder) -> Step {
        let value = d.slot(value);
        base.write_step(d, move |access, m| {
            let mut offsets = self.offsets(m);
            for lane in 0..count_lanes(self.ty, m)? {
                if let Some(offsets) = offsets(lane)? {
                    access.write(access.moved(&offsets), &m.get(value).lane(lane as usize))?;
                }
            }
            Ok(())
        })
    }
}

/// A decoded [`Transfer`]. It moves items, each of which is one element of the base.
struct Items {
    ty: Type,
    /// For each dimension of items: its size, the dimension of the base, and whether it stays in
    /// bounds.
    shape: &'static [i64],
    axes: Vec<Option<usize>>,
    in_bounds: Vec<bool>,
    masks: [Option<Slot>; 2],
    /// The dimensions of items that a mask has.
    mask_order: Vec<usize>,
    /// The lanes in one item.
    lanes: i64,
}

impl Items {
    fn decode(transfer: Transfer, d: &mut Decoder) -> Option<(Base, Self)> {
        let ty = d.type_of(transfer.vector);
        let element = d.type_of(transfer.base).element();
        let (outer, inner) = shape(ty).split_at(transfer.in_bounds.len());
        require(lane_type(element) == ty.element() && shape(element) == inner)?;
        let items = Self {
            ty,
            shape: outer,
            axes: transfer.axes(),
            in_bounds: transfer.in_bounds.to_vec(),
            masks: [outer_mask(d), transfer.mask.map(|mask| d.slot(mask))],
            mask_order: mask_order(transfer.map),
            lanes: lane_count(element),
        };
        Some((
            Base {
                runs_on: false,
                ..Base::new(transfer.base, transfer.indices, d)
            },
            items,
        ))
    }

    /// The lane of a mask that decides on each item.
    fn mask_layout(&self) -> Layout {
        let sizes: Vec<i64> = self
            .mask_order
            .iter()
            .map(|&dimension| self.shape[dimension])
            .collect();
        let mut along = vec![0; self.shape.len()];
        for (&dimension, stride) in self.mask_order.iter().zip(strides(&sizes)) {
            along[dimension] = stride;
        }
        Layout::new(0, self.shape.iter().copied().zip(along))
    }

    /// The indices of an item, unless it is left out for being out of bounds.
    fn indices(&self, item: i64, access: &Access) -> Option<Vec<i64>> {
        let mut indices = access.start.clone();
        for ((offset, &axis), &is_promised) in coordinates(item, self.shape)
            .into_iter()
            .zip(&self.axes)
            .zip(&self.in_bounds)
        {
            let Some(axis) = axis else { continue };
            indices[axis] = indices[axis].saturating_add(offset);
            require(is_promised || (0..access.sizes[axis]).contains(&indices[axis]))?;
        }
        Some(indices)
    }
}

const REINTERPRETS: &str =
    "cannot be interpreted, as its lanes are not those of the elements that it accesses";

impl Semantics for TransferRead {
    fn decode(&self, d: &mut Decoder) -> Step {
        let Some((base, items)) = Items::decode(self.transfer(), d) else {
            return Step::unsupported(REINTERPRETS);
        };
        let passthru = Mask::around(d.op(), d)
            .and_then(|around| around.passthru)
            .map(|value| d.slot(value));
        let padding = d.slot(self.padding);
        d.result_from(move |m| {
            count_lanes(items.ty, m)?;
            let access = base.open(m)?;
            let mask_lanes = items.mask_layout();
            build(items.ty, m, |lane| {
                let item = lane / items.lanes;
                let inner = (lane % items.lanes) as usize;
                let [outer, lane_selected] = items
                    .masks
                    .map(|mask| is_selected(mask, mask_lanes.lane(item), m));
                Ok(match (outer?, passthru, items.indices(item, &access)) {
                    (false, Some(passthru), _) => m.get(passthru).lane(lane as usize),
                    (true, _, Some(indices)) if lane_selected? => access.read(indices)?.lane(inner),
                    _ => m.get(padding).lane(inner),
                })
            })
        })
    }
}

impl Semantics for TransferWrite {
    fn decode(&self, d: &mut Decoder) -> Step {
        let Some((base, items)) = Items::decode(self.transfer(), d) else {
            return Step::unsupported(REINTERPRETS);
        };
        let value = d.slot(self.value);
        let element = base.ty.element();
        base.write_step(d, move |access, m| {
            let count = count_lanes(items.ty, m)? / items.lanes;
            let mask_lanes = items.mask_layout();
            for item in 0..count {
                let [outer, lane_selected] = items
                    .masks
                    .map(|mask| is_selected(mask, mask_lanes.lane(item), m));
                if let (true, Some(indices)) =
                    (outer? && lane_selected?, items.indices(item, access))
                {
                    let lane = |inner| Ok(m.get(value).lane((item * items.lanes + inner) as usize));
                    access.write(indices, &build(element, m, lane)?)?;
                }
            }
            Ok(())
        })
    }
}

impl Semantics for TypeCast {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        let sizes = d.type_of(self.result).shape().unwrap_or_default();
        d.result_from(move |m| Ok(m.memref(source)?.reshaped(sizes)))
    }
}
