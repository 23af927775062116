//! The order of the work.

use laminir::prelude::*;
use laminir::{Outcome, Severity};
use laminir_scf::TO_CF;

use crate::lower::functions::Convention;
use crate::runtime::{Failures, PREFIX, bind, captured, link};
use crate::{expand, limits, lower, symbols, tidy, types};

/// The dialects that the lowering has patterns for.
pub(crate) const STANDARD_DIALECTS: [&str; 10] = [
    "arith", "cf", "complex", "func", "index", "math", "memref", "scf", "ub", "vector",
];

/// An op on a large vector becomes many. The patterns themselves always end.
const MAX_REWRITES: usize = 1 << 28;

/// How a dialect reaches `llvm`, and so native code. List it in `#[dialect(implements(...))]`.
///
/// Its patterns run in one conversion with the standard ones. They may build ops of `llvm`, of the
/// standard dialects but `affine` and `string`, and of other dialects that implement this.
#[interface]
pub trait ToLlvm {
    /// Adds the rules for the dialect's types.
    fn types(&self, types: TypeConverter) -> TypeConverter {
        types
    }

    /// Adds the patterns for its ops.
    fn patterns(&self, patterns: Patterns) -> Patterns;
}

patterns! {
    STANDARD;
    ..lower::elementwise::BY_ROWS;
    ..laminir_index::TO_ARITH;
    ..laminir_complex::TO_STANDARD;
    ..lower::complex::PATTERNS;
    ..expand::integers::PATTERNS;
    ..expand::math::PATTERNS;
    ..expand::floats::PATTERNS;
    ..expand::buffers::PATTERNS;
    ..expand::views::PATTERNS;
    ..lower::elementwise::PATTERNS;
    ..lower::control::PATTERNS;
    ..lower::functions::PATTERNS;
    ..lower::access::PATTERNS;
    ..lower::allocation::PATTERNS;
    ..lower::atomic::PATTERNS;
    ..lower::globals::PATTERNS;
    ..lower::views::PATTERNS;
    ..lower::lanes::PATTERNS;
    ..lower::vector_access::PATTERNS;
    ..lower::print::PATTERNS;
    ..TO_CF;
}

/// Lowers some dialects, and all that their patterns build. The other ops stay, behind casts.
pub struct Lowerer {
    context: Context,
    dialects: Vec<&'static str>,
    /// Which ops of those dialects are lowered.
    takes: fn(Op, &Body) -> bool,
    convention: Convention,
    failures: Failures,
}

impl Lowerer {
    /// One for the standard dialects, and for those of `context` that implement [`ToLlvm`].
    pub fn new(context: &Context) -> Self {
        let joined = context
            .dialects()
            .filter(|name| context.dialect_interface::<dyn ToLlvm>(name).is_some());
        Self {
            context: context.clone(),
            dialects: STANDARD_DIALECTS.into_iter().chain(joined).collect(),
            takes: |_, _| true,
            convention: Convention::default(),
            failures: Failures::default(),
        }
    }

    pub(crate) fn dialects(&self) -> &[&'static str] {
        &self.dialects
    }

    pub(crate) fn only(mut self, keep: impl Fn(&str) -> bool) -> Self {
        self.dialects.retain(|name| keep(name));
        self
    }

    pub(crate) fn only_ops(self, takes: fn(Op, &Body) -> bool) -> Self {
        Self { takes, ..self }
    }

    pub(crate) fn with_convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// The errors that the code which has been lowered so far can end with.
    pub fn failures(&self) -> &Failures {
        &self.failures
    }

    /// Converts all that is in `body`, and returns the warnings and remarks. The result is valid
    /// once it is [linked](Self::link).
    pub fn convert(
        &self,
        body: &mut Body,
        enclosing: Option<&Enclosing>,
    ) -> Result<Vec<Diagnostic>> {
        let types = self.type_converter();
        self.check(body, &types)?;
        each_body(body, &|rw| {
            if self.dialects.contains(&"cf") {
                // No branch would convert their arguments.
                rw.erase_unreachable_blocks();
            }
            if self.dialects.contains(&"memref") {
                lower::allocation::hoist_fixed_allocas(rw);
            }
        });

        let mut notes = Vec::new();
        if self.dialects.contains(&"scf") {
            notes = without_errors(structured_to_branches().apply(body, enclosing))?;
        }
        notes.extend(without_errors(
            self.conversion(types).apply(body, enclosing),
        )?);
        each_body(body, &|rw| {
            tidy::reconcile_casts(rw);
            tidy::erase_dead_aggregates(rw);
        });
        Rewriter::new(body, enclosing).hoist_hidden_references(symbols::reference_of)?;
        Ok(notes)
    }

    fn check(&self, body: &Body, types: &TypeConverter) -> Result {
        let errors = body.find_all(&|op, body| {
            require(self.dialects.contains(&body.kind(op).dialect()) && (self.takes)(op, body))?;
            limits::check(op, body, types, self.convention).err()
        });
        errors.into_iter().next().map_or(Ok(()), Err)
    }

    fn type_converter(&self) -> TypeConverter {
        let joined = self.context.dialects_with::<dyn ToLlvm>();
        joined.fold(types::type_converter(), |types, dialect| {
            dialect.types(types)
        })
    }

    fn conversion(&self, types: TypeConverter) -> Conversion {
        let joined = self.context.dialects_with::<dyn ToLlvm>();
        let patterns = joined
            .fold(Patterns::default(), |patterns, dialect| {
                dialect.patterns(patterns)
            })
            .with_unconverted(&STANDARD)
            .holding(self.convention)
            .holding(self.failures.clone());
        let dialects = self.dialects.clone();
        let takes = self.takes;
        Conversion::new(patterns)
            .types(types)
            .legal_dialect("llvm")
            .legal_by_default(false)
            .spare(move |op, body| {
                let is_chosen = dialects.contains(&body.kind(op).dialect()) && takes(op, body);
                !is_chosen && !is_of_runtime(op, body)
            })
            .max_rewrites(MAX_REWRITES)
    }

    /// Adds what converted code needs of the runtime and of `library`, which is more of its kind,
    /// and the symbols `roots` of those. Then it gives the functions of the C library their names.
    pub fn link(
        &self,
        body: &mut Body,
        enclosing: Option<&Enclosing>,
        library: &str,
        roots: &[&'static str],
    ) -> Result {
        for op in body.nested_ops() {
            if body.is::<Module>(op) {
                body.edit_nested(op, |inner| self.link(inner, None, library, &[]))
                    .transpose()?;
            }
        }

        self.add_runtime(body, enclosing, library, roots)?;
        // In a function, the rest is left to the pass that lowers the functions.
        if body.is::<Module>(body.root()) {
            if captured::call_explicitly(body) {
                self.add_runtime(body, enclosing, library, &[])?;
            }
            bind::bind(body)?;
        }
        Ok(())
    }

    /// It takes rounds, since what is added may need more once it is lowered itself.
    fn add_runtime(
        &self,
        body: &mut Body,
        enclosing: Option<&Enclosing>,
        library: &str,
        roots: &[&'static str],
    ) -> Result {
        let whole = Self {
            failures: self.failures.clone(),
            ..Self::new(&self.context)
        };
        let mut missing = link::missing_symbols(body, enclosing);
        missing.extend(roots);
        while !missing.is_empty() {
            let mut excerpt = link::excerpt(library, &missing, body, enclosing)?;
            whole.convert(&mut excerpt, None)?;
            let tried = std::mem::replace(&mut missing, link::append(excerpt, body, enclosing));
            missing.retain(|name| !tried.contains(name));
        }
        Ok(())
    }
}

/// A function that a pattern has added right beside its op looks as if it was there from the start.
fn is_of_runtime(op: Op, body: &Body) -> bool {
    let names = [op, body.root()].map(|op| body.symbol_name(op));
    names
        .into_iter()
        .flatten()
        .any(|name| name.starts_with(PREFIX))
}

/// Loops are lowered before the rest, while their constant bounds are still in sight. Those in a
/// region of one block wait until the op around them is gone.
fn structured_to_branches() -> Conversion {
    Conversion::new(&TO_CF).dialect_legal_if("scf", |op, body| {
        let has_one_block = |outer| body.kind(outer).has(Trait::SingleBlock);
        body.kind(op).has(Trait::Terminator) || body.parent_op(op).is_none_or(has_one_block)
    })
}

fn without_errors(outcome: Outcome) -> Result<Vec<Diagnostic>> {
    let mut diagnostics = outcome.diagnostics;
    match diagnostics
        .iter()
        .position(|it| it.severity() == Severity::Error)
    {
        Some(first) => Err(diagnostics.swap_remove(first)),
        None => Ok(diagnostics),
    }
}

fn each_body(body: &mut Body, edit: &(impl Fn(&mut Rewriter) + Sync)) {
    edit(&mut Rewriter::new(body, None));
    let nested = body.nested_ops();
    body.edit_in_parallel(&nested, None, |inner, _| each_body(inner, edit));
}
