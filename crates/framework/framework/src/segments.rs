//! Lists of operands that an array of lengths divides into segments.

use std::cell::RefCell;

/// Where segment number `segment` starts: the sum of the `lengths` before it.
///
/// A [`Branch`](laminir_core::Branch) is asked for one successor after another. So the sums of the
/// latest long list are kept, which makes that linear.
pub fn segment_start(lengths: &'static [i32], segment: usize) -> usize {
    const SHORT: usize = 64;
    thread_local!(static LATEST: RefCell<(&'static [i32], Vec<usize>)> = RefCell::default());
    if segment < SHORT {
        return lengths[..segment].iter().sum::<i32>() as usize;
    }
    LATEST.with_borrow_mut(|(known, starts)| {
        if !std::ptr::eq(*known, lengths) {
            let running = lengths.iter().scan(0, |sum, &length| {
                Some(std::mem::replace(sum, *sum + length as usize))
            });
            *starts = running.collect();
            *known = lengths;
        }
        starts[segment]
    })
}
