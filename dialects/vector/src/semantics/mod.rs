//! What the interpreter does. It runs scalable vectors at a scale of 1.

mod combine;
mod lanes;
mod memory;
mod print;

use laminir::prelude::*;

use crate::shape::{is_vector, lane_count};

/// The value of type `ty` whose lanes `lane` gives, in order.
fn build(
    ty: Type,
    m: &Machine,
    mut lane: impl FnMut(i64) -> Result<Datum, Fault>,
) -> Result<Datum, Fault> {
    if !is_vector(ty) {
        return lane(0);
    }
    (0..count_lanes(ty, m)?).map(lane).collect()
}

/// The number of lanes of `ty`, if there is room for them.
fn count_lanes(ty: Type, m: &Machine) -> Result<i64, Fault> {
    m.check_room((lane_count(ty) as usize).saturating_mul(size_of::<Datum>()))?;
    Ok(lane_count(ty))
}

/// A step that fills the op's one result with what `compute` gives. It fails even if the op is
/// pure.
fn set_result(
    d: &mut Decoder,
    compute: impl Fn(&Machine) -> Result<Datum, Fault> + 'static,
) -> Step {
    Step::set(d.result_slots()[0], move |m| compute(m))
}

/// Whether a lane of a mask is set. With no mask, every lane is.
fn is_selected(mask: Option<Slot>, lane: i64, m: &Machine) -> Result<bool, Fault> {
    match mask.map(|mask| m.get(mask).lane(lane as usize)) {
        None => Ok(true),
        Some(Datum::Bits(bits)) => Ok(bits != 0),
        Some(other) => Err(other.unusable("a mask")),
    }
}

/// The mask of the `vector.mask` around the op that is being decoded.
fn outer_mask(d: &mut Decoder) -> Option<Slot> {
    crate::Mask::around(d.op(), d).map(|around| d.slot(around.mask))
}
