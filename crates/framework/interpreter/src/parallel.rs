//! Loops whose iterations are said to be independent.

use crate::{Code, Datum, Fault, Machine, Slot};

impl Machine<'_> {
    /// Makes the parallel loops of this run start with their first iteration.
    #[doc(hidden)]
    pub fn run_parallel_in_order(&mut self) {
        self.is_parallel_in_order = true;
    }

    /// Whether the run has been through a parallel loop.
    #[doc(hidden)]
    pub fn has_run_parallel(&self) -> bool {
        self.has_run_parallel
    }

    /// Runs a nest of parallel loops, each given as its lower bound, upper bound and step. The
    /// counters are the first arguments of `body`.
    ///
    /// The last iteration runs first, so that a loop that is wrongly marked parallel shows. Unless
    /// `kept` is empty, `reduce` then runs for each iteration from the first on, with `kept` as
    /// that iteration left them.
    pub fn run_parallel(
        &mut self,
        body: &Code,
        loops: &[[i64; 3]],
        kept: &[Slot],
        mut reduce: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        loops
            .iter()
            .try_for_each(|&[.., step]| Fault::unless_positive(step, "step"))?;
        if loops.iter().any(|[lower, upper, _]| lower >= upper) {
            return Ok(());
        }
        self.has_run_parallel = true;
        let last = |&[lower, upper, step]: &[i64; 3]| {
            upper - 1 - ((upper - 1).abs_diff(lower) % step as u64) as i64
        };
        let (mut counters, mut saved): (Vec<i64>, Vec<Datum>) =
            (loops.iter().map(last).collect(), Vec::new());
        let is_in_order = self.is_parallel_in_order;
        let oriented = |(&counter, bounds): (&i64, &[i64; 3])| {
            if is_in_order {
                bounds[0].wrapping_add(last(bounds).wrapping_sub(counter))
            } else {
                counter
            }
        };
        loop {
            self.set_all(
                body.arguments(),
                counters.iter().zip(loops).map(oriented).map(Datum::index),
            );
            self.run(body)?;
            saved.extend(kept.iter().map(|&slot| self.get(slot).clone()));
            self.check_room(size_of_val(&saved[..]))?;
            let Some(level) = (0..loops.len()).rfind(|&level| counters[level] > loops[level][0])
            else {
                break;
            };
            counters[level] -= loops[level][2];
            (level + 1..loops.len()).for_each(|inner| counters[inner] = last(&loops[inner]));
        }
        if is_in_order && !saved.is_empty() {
            saved.reverse();
            saved.chunks_mut(kept.len()).for_each(<[_]>::reverse);
        }
        while !saved.is_empty() {
            self.set_all(kept, saved.drain(saved.len() - kept.len()..));
            reduce(self)?;
        }
        Ok(())
    }
}
