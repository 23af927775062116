//! Loads and stores of one element, which are most of what programs do.

use laminir_core::Value;

use crate::{Datum, Decoder, Element, Fault, Machine, MemRef, Slot, Step};

/// A decoded index into one dimension.
pub trait Subscript: 'static {
    /// Its value.
    fn evaluate(&self, m: &Machine) -> Result<i64, Fault>;

    /// The slot and the constant that it is the sum of, if it is that simple. Accesses are then
    /// faster.
    fn as_sum(&self) -> Option<(Slot, i64)>;
}

impl Subscript for Slot {
    #[inline]
    fn evaluate(&self, m: &Machine) -> Result<i64, Fault> {
        m.index(*self, "an index")
    }

    fn as_sum(&self) -> Option<(Slot, i64)> {
        Some((*self, 0))
    }
}

/// An element of a buffer, as an op names it.
pub struct Place<S> {
    memref: Slot,
    subscripts: Vec<S>,
    element: Element,
}

impl<S: Subscript> Place<S> {
    /// `memref[subscripts]`.
    pub fn new(memref: Value, subscripts: Vec<S>, d: &mut Decoder) -> Self {
        Self {
            memref: d.slot(memref),
            subscripts,
            element: d.element(memref),
        }
    }

    /// One for each dimension.
    pub fn subscripts(&self) -> &[S] {
        &self.subscripts
    }

    /// How the elements lie in memory.
    pub fn element(&self) -> &Element {
        &self.element
    }

    /// The view, and the [position](MemRef::position) in it.
    #[inline]
    pub fn find<'m>(&self, m: &'m Machine) -> Result<(&'m MemRef, i64), Fault> {
        let memref = m.memref(self.memref)?;
        Ok((
            memref,
            memref.position(
                self.subscripts
                    .iter()
                    .map(|subscript| subscript.evaluate(m)),
            )?,
        ))
    }

    /// Reads the element.
    #[inline(never)]
    pub fn load(&self, m: &Machine) -> Result<Datum, Fault> {
        self.find(m)
            .and_then(|(memref, position)| memref.load(position, &self.element))
    }

    /// Writes the element.
    #[inline(never)]
    pub fn store(&self, m: &Machine, datum: &Datum) -> Result<(), Fault> {
        self.find(m)
            .and_then(|(memref, position)| memref.store(position, &self.element, datum))
    }

    /// A step that reads the element into `result`.
    pub fn load_step(self, result: Slot) -> Step {
        match (self.sums(), self.element.word_size()) {
            (Some(sums), Some(4)) => self.quick_load::<4>(sums, result),
            (Some(sums), Some(8)) => self.quick_load::<8>(sums, result),
            _ => Step::set(result, move |m| self.load(m)),
        }
    }

    /// A step that writes `value` to the element.
    pub fn store_step(self, value: Slot) -> Step {
        match (self.sums(), self.element.word_size()) {
            (Some(sums), Some(4)) => self.quick_store::<4>(sums, value),
            (Some(sums), Some(8)) => self.quick_store::<8>(sums, value),
            _ => Step::new(move |m| self.store(m, m.get(value))),
        }
    }

    fn sums(&self) -> Option<Box<[(Slot, i64)]>> {
        self.subscripts.iter().map(Subscript::as_sum).collect()
    }

    // The quick paths give up at anything unusual, and the full one then says what is wrong.

    fn quick_load<const SIZE: usize>(self, sums: Box<[(Slot, i64)]>, result: Slot) -> Step {
        Step::new(move |m| {
            match quick_find(m, self.memref, &sums)
                .and_then(|(memref, position)| memref.load_word::<SIZE>(position))
            {
                Some(bits) => m.set_bits(result, bits),
                None => m.set(result, self.load(m)?),
            }
            Ok(())
        })
    }

    fn quick_store<const SIZE: usize>(self, sums: Box<[(Slot, i64)]>, value: Slot) -> Step {
        Step::new(
            move |m| match (m.get(value), quick_find(m, self.memref, &sums)) {
                (&Datum::Bits(bits), Some((memref, position)))
                    if memref.store_word::<SIZE>(position, bits).is_some() =>
                {
                    Ok(())
                }
                (datum, _) => self.store(m, datum),
            },
        )
    }
}

#[inline(always)]
fn quick_find<'m>(m: &'m Machine, memref: Slot, sums: &[(Slot, i64)]) -> Option<(&'m MemRef, i64)> {
    let Datum::MemRef(memref) = m.get(memref) else {
        return None;
    };
    let mut position = memref.offset();
    for (&(slot, constant), (&size, &stride)) in
        sums.iter().zip(memref.sizes().iter().zip(memref.strides()))
    {
        let &Datum::Bits(bits) = m.get(slot) else {
            return None;
        };
        let index =
            Some(bits.wrapping_add_signed(constant)).filter(|&index| index < size as u64)?;
        position = position.wrapping_add((index as i64).wrapping_mul(stride));
    }
    Some((memref, position))
}
