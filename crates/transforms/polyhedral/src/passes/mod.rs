//! The passes, and what they share.

mod loops;
mod optimize;
mod print;
mod raise;

use std::sync::Arc;

use laminir::prelude::*;

/// Adds the passes of this crate to a context.
pub fn register(context: ContextBuilder) -> ContextBuilder {
    let passes = [
        PassInfo::of::<print::PrintDelinearization>(),
        PassInfo::of::<print::PrintDependences>(),
        raise::RaiseToAffine::info(),
        PassInfo::of::<optimize::PolyhedralOptimize>(),
    ];
    passes
        .into_iter()
        .chain(loops::all())
        .fold(context, ContextBuilder::provide)
}

/// The [`Pass::survey`] of a pass that asks about memory.
fn survey(module: &Body) -> Option<Survey> {
    Some(Arc::new(CallFacts::of(module)))
}

/// What the survey found, or else that nothing is known.
fn facts(cx: &PassContext) -> Arc<CallFacts> {
    cx.survey().unwrap_or_default()
}

/// A pass that edits each body through a rewriter, and knows what the calls of the module say of
/// its arguments.
trait LoopPass: Default + Send + Sync + 'static {
    const NAME: &str;
    const SUMMARY: &str;
    /// If not, the module is not surveyed, and the facts say nothing.
    const NEEDS_FACTS: bool = true;

    fn options(&mut self, _options: &mut PassOptions) {}

    /// Says what is wrong with the options.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts);

    fn info() -> PassInfo {
        PassInfo::of::<Surveyed<Self>>()
    }
}

#[derive(Default)]
struct Surveyed<P>(P);

impl<P: LoopPass> Pass for Surveyed<P> {
    const NAME: &str = P::NAME;
    const SUMMARY: &str = P::SUMMARY;
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        self.0.options(options);
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        self.0.check()
    }

    fn survey(&self, module: &Body) -> Option<Survey> {
        if P::NEEDS_FACTS { survey(module) } else { None }
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let facts = facts(cx);
        cx.rewrite(|rw| self.0.run(rw, &facts));
        Ok(())
    }
}
