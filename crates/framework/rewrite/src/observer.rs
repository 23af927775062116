//! Watching passes and drivers at work: the ground for statistics, traces, bisecting and checking.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use laminir_core::{
    Body, ContextBuilder, Diagnostic, Enclosing, Folds, Location, Op, OpKind, Result,
};

/// Hears of every pass and driver that runs in a context.
pub trait Observer: Send + Sync + 'static {
    /// Called as `work` starts on `body`, on the thread that does it. The answer hears the rest.
    fn watch(
        self: Arc<Self>,
        work: Work,
        body: &Body,
        enclosing: Option<&Enclosing>,
    ) -> Option<Box<dyn Watch>>;

    /// Called just before a pipeline takes the nested bodies out of `body`, to work on them in
    /// parallel. The answer is dropped once they are back.
    fn splits(self: Arc<Self>, _body: &Body) -> Option<Box<dyn Any>> {
        None
    }
}

/// Follows one pass or driver on one body.
pub trait Watch {
    /// Whether to go on with `attempt`. A pass is asked about once, before it runs.
    fn allows(&mut self, _attempt: &Attempt) -> Verdict {
        Verdict::Go
    }

    /// `attempt` changed nothing.
    fn missed(&mut self, _attempt: &Attempt, _reason: &dyn fmt::Display) {}

    /// A driver's `attempt` changed `body`, which need not be valid until the pass ends. An error
    /// ends the driver.
    fn rewrote(
        &mut self,
        _attempt: &Attempt,
        _body: &Body,
        _enclosing: Option<&Enclosing>,
    ) -> Result {
        Ok(())
    }

    /// The work is over. What is returned is reported with it.
    fn finish(
        &mut self,
        _changed: bool,
        _body: &Body,
        _enclosing: Option<&Enclosing>,
    ) -> Vec<Diagnostic> {
        Vec::new()
    }
}

/// What a [`Watch`] follows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Work {
    /// A pass.
    Pass {
        /// What its flag is called.
        name: &'static str,
        /// Whether it may edit the bodies nested in this one.
        includes_nested: bool,
    },
    /// A [`Greedy`](crate::Greedy) driver.
    Greedy,
    /// A [`Conversion`](crate::Conversion).
    Conversion,
}

/// The answer of [`Watch::allows`]. Of several, the last in this list counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// Try it.
    Go,
    /// Leave it out, as if it had not matched.
    Skip,
    /// Leave it out, and end the driver with no error, whatever is left to do.
    Stop,
}

/// What makes an [`Attempt`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Actor {
    /// A pattern.
    Pattern,
    /// The op's fold.
    Fold,
    /// The driver itself, as when it removes dead code.
    Driver,
    /// A pass.
    Pass,
}

/// One try at changing one op.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// What tries.
    pub actor: Actor,
    /// The name of the pattern, rule or pass, `fold`, or what the driver is doing.
    pub name: &'static str,
    /// The op, which a rewrite may have erased.
    pub op: Op,
    /// Its kind.
    pub kind: OpKind,
    /// Its location.
    pub location: Location,
}

impl Attempt {
    /// An attempt on `op`.
    #[inline]
    pub fn new(actor: Actor, name: &'static str, body: &Body, op: Op) -> Self {
        Self {
            actor,
            name,
            op,
            kind: body.kind(op),
            location: body.location(op),
        }
    }
}

/// As in "the pattern 'factor'".
impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.actor {
            Actor::Pattern => write!(f, "the pattern '{}'", self.name),
            Actor::Fold if self.name == Folds::UNNAMED => write!(f, "the fold of '{}'", self.kind),
            Actor::Fold => write!(f, "the fold '{}'", self.name),
            Actor::Driver => write!(f, "the driver's step '{}'", self.name),
            Actor::Pass => write!(f, "the pass '{}'", self.name),
        }
    }
}

/// Adds `observer` to a context.
pub fn observe(context: ContextBuilder, observer: Arc<impl Observer>) -> ContextBuilder {
    context.provide::<Arc<dyn Observer>>(observer)
}

/// The watches of all the observers of a context, as one.
#[doc(hidden)]
pub struct Watches(pub Vec<Box<dyn Watch>>);

#[doc(hidden)]
impl Watches {
    pub fn start(work: Work, body: &Body, enclosing: Option<&Enclosing>) -> Self {
        let observers = body.context().provided::<Arc<dyn Observer>>();
        Self(
            observers
                .filter_map(|observer| observer.clone().watch(work, body, enclosing))
                .collect(),
        )
    }

    pub fn announce_split(body: &Body) -> Vec<Box<dyn Any>> {
        let observers = body.context().provided::<Arc<dyn Observer>>();
        observers
            .filter_map(|observer| observer.clone().splits(body))
            .collect()
    }

    pub fn allows(&mut self, attempt: &Attempt) -> Verdict {
        self.0
            .iter_mut()
            .map(|watch| watch.allows(attempt))
            .max()
            .unwrap_or(Verdict::Go)
    }

    pub fn finish(
        &mut self,
        changed: bool,
        body: &Body,
        enclosing: Option<&Enclosing>,
    ) -> Vec<Diagnostic> {
        self.0
            .iter_mut()
            .flat_map(|watch| watch.finish(changed, body, enclosing))
            .collect()
    }
}
