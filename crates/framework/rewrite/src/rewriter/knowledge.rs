//! What a pattern can know beyond the IR: the values that its set holds, and analyses.

use std::any::{Any, type_name};
use std::rc::Rc;
use std::sync::Arc;

use laminir_analysis::Analysis;

use super::Rewriter;

/// A value that patterns [hold](crate::Patterns::holding).
pub(crate) type Held = Arc<dyn Any + Send + Sync>;

/// The analyses that were computed since the last change.
#[derive(Default)]
pub(super) struct Analyses {
    /// The number of edits and of ops at that time.
    version: (usize, usize),
    known: Vec<Rc<dyn Any>>,
}

impl<'a> Rewriter<'a> {
    /// The `T` that the running patterns [hold](crate::Patterns::holding), such as the options of
    /// their pass. Panics if they hold none.
    pub fn held<T: Any>(&self) -> &'a T {
        let found = self
            .held
            .iter()
            .rev()
            .find_map(|value| value.downcast_ref());
        found.unwrap_or_else(|| {
            let pattern = self.editor().unwrap_or("a pattern");
            panic!(
                "'{pattern}' needs a `{}`; give it one with `Patterns::holding`",
                type_name::<T>()
            )
        })
    }

    /// The analysis `A` of the body as it is now. It is kept until the next change, so patterns that
    /// do not match share it. A pattern that needs one and matches often should take a
    /// [`WholeBody`](crate::WholeBody), or it will compute it once for each match.
    pub fn analysis<A: Analysis>(&mut self) -> Rc<A> {
        let version = (self.log.edits, self.op_count());
        if std::mem::replace(&mut self.analyses.version, version) != version {
            self.analyses.known.clear();
        }
        let mut known = self.analyses.known.iter();
        known
            .find_map(|it| it.clone().downcast().ok())
            .unwrap_or_else(|| {
                let analysis = Rc::new(A::compute(self.body));
                self.analyses.known.push(analysis.clone());
                analysis
            })
    }

    /// Forgets the analyses, after ops that they may have seen are taken back.
    pub(crate) fn forget_analyses(&mut self) {
        self.analyses.known.clear();
    }
}
