//! The packed contents of a vector or a tensor.
//!
//! The lanes are cut into chunks, which values share. So a copy is cheap, a change copies one chunk,
//! and a splat takes next to no memory. Each chunk has the narrowest form that holds its lanes.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use crate::{Datum, Fault, Machine};

/// The lanes in each chunk but the last.
pub(crate) const CHUNK: usize = 1024;

/// The lanes of a vector or a tensor, in row-major order. Each may be poison by itself.
///
/// A tensor's lanes have its shape. Those of a vector have one dimension, since its type tells the rest.
///
/// ```
/// # use laminir::prelude::*;
/// use laminir::interpreter::Lanes;
///
/// let matrix = (0..6).collect::<Lanes>().with_shape(&[2, 3]);
/// let mut changed = matrix.clone();
/// changed.set(4, Datum::Bits(40));
/// assert_eq!(matrix.to_bits().unwrap(), [0, 1, 2, 3, 4, 5]);
/// assert_eq!(changed.to_bits().unwrap(), [0, 1, 2, 3, 40, 5]);
/// ```
#[derive(Clone)]
pub struct Lanes {
    shape: SmallVec<[i64; 4]>,
    len: usize,
    chunks: SmallVec<[Chunk; 1]>,
}

#[derive(Clone)]
enum Chunk {
    Splat(Datum),
    Bytes(Rc<[u8]>),
    Halves(Rc<[u32]>),
    Words(Rc<[u64]>),
    /// With the number of lanes that are no [`Datum::Bits`].
    Mixed(Rc<[Datum]>, usize),
}

fn bits_of(datum: &Datum) -> Option<u64> {
    match datum {
        Datum::Bits(bits) => Some(*bits),
        _ => None,
    }
}

impl Chunk {
    /// `bits` must not be empty.
    fn of_bits(bits: &[u64]) -> Self {
        if bits.iter().all(|&lane| lane == bits[0]) {
            return Self::Splat(Datum::Bits(bits[0]));
        }
        let used = bits.iter().fold(0, |used, lane| used | lane);
        if used <= u8::MAX.into() {
            Self::Bytes(bits.iter().map(|&lane| lane as u8).collect())
        } else if used <= u32::MAX.into() {
            Self::Halves(bits.iter().map(|&lane| lane as u32).collect())
        } else {
            Self::Words(bits.into())
        }
    }

    /// `data` must not be empty.
    fn of_data(data: &[Datum]) -> Self {
        let bits: SmallVec<[u64; 16]> = data.iter().filter_map(bits_of).collect();
        match data.len() - bits.len() {
            0 => Self::of_bits(&bits),
            others => Self::Mixed(data.into(), others),
        }
    }

    #[inline]
    fn get(&self, index: usize) -> Datum {
        match self {
            Self::Splat(datum) => datum.clone(),
            Self::Bytes(lanes) => Datum::Bits(lanes[index].into()),
            Self::Halves(lanes) => Datum::Bits(lanes[index].into()),
            Self::Words(lanes) => Datum::Bits(lanes[index]),
            Self::Mixed(lanes, _) => lanes[index].clone(),
        }
    }

    /// Changes one of its `len` lanes.
    #[inline]
    fn set(&mut self, index: usize, datum: Datum, len: usize) {
        match (&mut *self, bits_of(&datum)) {
            (Self::Splat(old), Some(bits)) if bits_of(old) == Some(bits) => {}
            (Self::Bytes(lanes), Some(bits)) if let Ok(bits) = bits.try_into() => {
                Rc::make_mut(lanes)[index] = bits
            }
            (Self::Halves(lanes), Some(bits)) if let Ok(bits) = bits.try_into() => {
                Rc::make_mut(lanes)[index] = bits
            }
            (Self::Words(lanes), Some(bits)) => Rc::make_mut(lanes)[index] = bits,
            (Self::Mixed(lanes, others), bits) => {
                let old = std::mem::replace(&mut Rc::make_mut(lanes)[index], datum);
                *others += usize::from(bits.is_none());
                *others -= usize::from(bits_of(&old).is_none());
                if *others == 0 {
                    *self = Self::of_data(lanes);
                }
            }
            _ => {
                let mut data: Vec<Datum> = (0..len).map(|lane| self.get(lane)).collect();
                data[index] = datum;
                *self = Self::of_data(&data);
            }
        }
    }

    /// Appends its `len` lanes, unless one is no [`Datum::Bits`].
    fn append_bits(&self, len: usize, out: &mut Vec<u64>) -> Option<()> {
        match self {
            Self::Splat(datum) => out.extend(std::iter::repeat_n(bits_of(datum)?, len)),
            Self::Bytes(lanes) => out.extend(lanes.iter().map(|&lane| u64::from(lane))),
            Self::Halves(lanes) => out.extend(lanes.iter().map(|&lane| u64::from(lane))),
            Self::Words(lanes) => out.extend_from_slice(lanes),
            Self::Mixed(..) => return None,
        }
        Some(())
    }
}

impl Lanes {
    /// `datum` in every lane. Ask [`Machine::count_lanes`] first, unless the shape is known to be sane.
    pub fn splat(shape: &[i64], datum: Datum) -> Self {
        let len = count(shape).expect("the shape has been checked");
        Self {
            shape: shape.into(),
            len,
            chunks: smallvec![Chunk::Splat(datum); len.div_ceil(CHUNK)],
        }
    }

    /// The same lanes in another shape, which must have as many.
    pub fn with_shape(self, shape: &[i64]) -> Self {
        assert_eq!(count(shape), Some(self.len), "the shape {shape:?} must fit");
        Self {
            shape: shape.into(),
            ..self
        }
    }

    /// The size of each dimension. Lanes that were just collected have one dimension.
    pub fn shape(&self) -> &[i64] {
        &self.shape
    }

    /// The number of lanes.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no lanes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The lane at a row-major position, which must be in bounds.
    #[inline]
    pub fn get(&self, position: usize) -> Datum {
        assert!(position < self.len);
        self.chunks[position / CHUNK].get(position % CHUNK)
    }

    /// Changes the lane at a row-major position, which must be in bounds.
    #[inline]
    pub fn set(&mut self, position: usize, datum: Datum) {
        assert!(position < self.len);
        let len = self.chunk_len(position / CHUNK);
        self.chunks[position / CHUNK].set(position % CHUNK, datum, len);
    }

    /// Each lane, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Datum> + Clone {
        (0..self.len).map(|position| self.get(position))
    }

    /// What every lane holds, where that is known without a look at each.
    pub fn as_splat(&self) -> Option<Datum> {
        let Chunk::Splat(first) = self.chunks.first()? else {
            return None;
        };
        let is_same =
            |chunk: &Chunk| matches!(chunk, Chunk::Splat(other) if first.is_copy_of(other));
        self.chunks[1..].iter().all(is_same).then(|| first.clone())
    }

    /// The bits of each lane, if all are [`Datum::Bits`].
    pub fn to_bits(&self) -> Option<Vec<u64>> {
        let mut bits = Vec::with_capacity(self.len);
        for chunk in 0..self.chunks.len() {
            self.append_bits(chunk, &mut bits)?;
        }
        Some(bits)
    }

    /// One dimension of these bits.
    pub fn from_bits(bits: &[u64]) -> Self {
        let mut lanes = Self::none();
        for chunk in bits.chunks(CHUNK) {
            lanes.push_bits(chunk);
        }
        lanes
    }

    /// The first of the operands of an elementwise op that has lanes. It fails if another's shape differs.
    pub fn common<'a>(
        operands: impl IntoIterator<Item = &'a Datum>,
    ) -> Result<Option<&'a Self>, Fault> {
        let mut first: Option<&Self> = None;
        for operand in operands {
            let Datum::Lanes(lanes) = operand else {
                continue;
            };
            let first = first.get_or_insert(lanes);
            if first.shape != lanes.shape {
                return Err(Fault::new(format_args!(
                    "has operands of different shapes, {:?} and {:?}",
                    first.shape, lanes.shape
                )));
            }
        }
        Ok(first)
    }

    pub(crate) fn chunk_len(&self, chunk: usize) -> usize {
        CHUNK.min(self.len - chunk * CHUNK)
    }

    pub(crate) fn append_bits(&self, chunk: usize, out: &mut Vec<u64>) -> Option<()> {
        self.chunks[chunk].append_bits(self.chunk_len(chunk), out)
    }

    pub(crate) fn none() -> Self {
        Self {
            shape: smallvec![0],
            len: 0,
            chunks: SmallVec::new(),
        }
    }

    /// Appends a chunk. Only the last may be short.
    pub(crate) fn push_bits(&mut self, bits: &[u64]) {
        self.push(Chunk::of_bits(bits), bits.len());
    }

    /// As `push_bits`.
    pub(crate) fn push_data(&mut self, data: &[Datum]) {
        self.push(Chunk::of_data(data), data.len());
    }

    fn push(&mut self, chunk: Chunk, len: usize) {
        debug_assert!(self.len.is_multiple_of(CHUNK) && len <= CHUNK);
        self.chunks.push(chunk);
        self.len += len;
        self.shape[0] = self.len as i64;
    }
}

/// Calls `push` on each chunk of `items`.
fn in_chunks<T>(items: impl IntoIterator<Item = T>, mut push: impl FnMut(&[T])) {
    let mut chunk = SmallVec::<[T; 16]>::new();
    for item in items {
        chunk.push(item);
        if chunk.len() == CHUNK {
            push(&chunk);
            chunk.clear();
        }
    }
    if !chunk.is_empty() {
        push(&chunk);
    }
}

impl FromIterator<Datum> for Lanes {
    fn from_iter<I: IntoIterator<Item = Datum>>(data: I) -> Self {
        let mut lanes = Self::none();
        in_chunks(data, |chunk| lanes.push_data(chunk));
        lanes
    }
}

impl FromIterator<u64> for Lanes {
    fn from_iter<I: IntoIterator<Item = u64>>(bits: I) -> Self {
        let mut lanes = Self::none();
        in_chunks(bits, |chunk| lanes.push_bits(chunk));
        lanes
    }
}

impl From<Lanes> for Datum {
    fn from(lanes: Lanes) -> Self {
        Self::Lanes(Rc::new(lanes))
    }
}

/// The lanes of a vector.
impl FromIterator<Datum> for Datum {
    fn from_iter<I: IntoIterator<Item = Datum>>(data: I) -> Self {
        Lanes::from_iter(data).into()
    }
}

/// `None` if a size is negative, or if the count overflows.
fn count(shape: &[i64]) -> Option<usize> {
    if shape.iter().any(|&size| size < 0) {
        return None;
    }
    if shape.contains(&0) {
        return Some(0);
    }
    let multiply = |count: usize, &size: &i64| count.checked_mul(size as usize);
    shape.iter().try_fold(1, multiply)
}

impl Machine<'_> {
    /// The number of lanes in `shape`. It fails on a negative size, and if there is no room for them.
    pub fn count_lanes(&self, shape: &[i64]) -> Result<usize, Fault> {
        if let Some(size) = shape.iter().find(|&&size| size < 0) {
            return Err(Fault::new(format_args!("has the negative size {size}")));
        }
        let count = count(shape).unwrap_or(usize::MAX);
        self.check_room(count.saturating_mul(size_of::<u64>()))?;
        Ok(count)
    }

    /// A tensor. Its lanes may be poison, but the whole, which has no shape then, may not.
    #[inline]
    pub fn tensor(&self, slot: crate::Slot, role: &str) -> Result<&Lanes, Fault> {
        match self.get(slot) {
            Datum::Lanes(lanes) => Ok(lanes),
            other => Err(other.unusable(role)),
        }
    }
}

#[cfg(test)]
mod tests {
    use laminir_core::Location;

    use super::*;
    use crate::Poison;

    fn datum(bits: Option<u64>) -> Datum {
        bits.map_or(Datum::Poison(Poison::new(Location::UNKNOWN)), Datum::Bits)
    }

    fn contents(lanes: &Lanes) -> Vec<Option<u64>> {
        lanes.iter().map(|lane| bits_of(&lane)).collect()
    }

    #[test]
    fn changes_act_as_on_a_list_and_spare_the_copies() {
        for seed in 0..40 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let len = [1, 3, CHUNK, CHUNK + 2, 3 * CHUNK - 1][rng.usize(..5)];
            let lane = |rng: &mut fastrand::Rng| match rng.u8(..5) {
                0 => None,
                width => Some(rng.u64(..) >> [0, 63, 56, 32, 0][width as usize]),
            };
            let mut expected = vec![lane(&mut rng); len];
            let mut lanes = Lanes::splat(&[len as i64], datum(expected[0]));
            for _ in 0..20 {
                let before = (lanes.clone(), expected.clone());
                let position = rng.usize(..len);
                expected[position] = lane(&mut rng);
                lanes.set(position, datum(expected[position]));

                assert_eq!(contents(&lanes), expected);
                assert_eq!(contents(&before.0), before.1);
                assert_eq!(contents(&lanes.iter().collect()), expected);
                assert_eq!(lanes.to_bits(), expected.iter().copied().collect());
            }
        }
    }

    #[test]
    fn a_chunk_is_packed_once_its_last_poison_is_overwritten() {
        let mut lanes = Lanes::splat(&[2, 2], datum(None));
        (0..4).for_each(|position| lanes.set(position, Datum::Bits(position as u64)));
        assert!(matches!(lanes.chunks[..], [Chunk::Bytes(_)]));
    }

    #[test]
    fn chunks_that_are_splats_of_different_values_are_no_splat() {
        let halves: Lanes = (0..2 * CHUNK).map(|lane| (lane / CHUNK) as u64).collect();
        assert!(halves.as_splat().is_none());
        assert!(Lanes::from_bits(&[7; 2 * CHUNK]).as_splat().is_some());
    }
}
