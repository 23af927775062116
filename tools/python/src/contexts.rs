//! The dialects and passes of the process, and the contexts that know them.
//!
//! A context cannot change, but Python declares things at any time. So each declaration discards the
//! contexts, and a module moves to a current one before it is worked on.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use laminir::declare::DialectDeclaration;
use laminir::{Context, ContextBuilder, Driver, LoadedCanonicalization, PassInfo, Patterns};
use pyo3::prelude::*;

use crate::work;

/// What a context is for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Purpose {
    pub allows_unregistered: bool,
    /// Whether it has one thread. Several would only pass the GIL back and forth, and would call Python
    /// in no fixed order.
    pub is_serial: bool,
}

struct Registry {
    standard: ContextBuilder,
    dialects: Vec<(DialectDeclaration, Patterns)>,
    passes: Vec<PassInfo>,
    /// Contexts that are only there to own the threads: all that there are, and one.
    pools: [Context; 2],
    /// By their purpose, and by whether Ctrl-C stops their work.
    contexts: HashMap<(Purpose, bool), Context>,
}

/// No Python code runs while it is locked.
fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(|| {
        Mutex::new(Registry {
            standard: Driver::standard().native().context(),
            dialects: Vec::new(),
            passes: Vec::new(),
            pools: new_pools(),
            contexts: HashMap::new(),
        })
    });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_pools() -> [Context; 2] {
    let asked = std::env::var("LAMINIR_THREADS").ok();
    let asked = asked.and_then(|text| text.parse().ok());
    let cores = std::thread::available_parallelism().ok();
    let count = asked.or(cores).map_or(1, NonZero::get);
    [count, 1].map(|count| Context::builder().threads(count).build())
}

impl Registry {
    fn builder(&self) -> ContextBuilder {
        let mut builder = self.standard.clone();
        for (dialect, patterns) in &self.dialects {
            builder = dialect.clone().register(builder);
            builder = builder.provide(LoadedCanonicalization(patterns.clone()));
        }
        self.passes
            .iter()
            .copied()
            .fold(builder, ContextBuilder::provide)
    }
}

/// All that has been declared, and nothing about threads.
pub fn declarations() -> ContextBuilder {
    registry().builder()
}

/// What [`current`] is built from, for work that adds to it.
pub fn builder(purpose: Purpose) -> ContextBuilder {
    let registry = registry();
    let builder = registry
        .builder()
        .allow_unregistered(purpose.allows_unregistered);
    let builder = builder.threads_of(&registry.pools[usize::from(purpose.is_serial)]);
    builder.interrupt(work::interrupt())
}

/// The context for work that this thread starts.
pub fn current(purpose: Purpose) -> Context {
    let key = (purpose, work::is_for_main_thread());
    if let Some(known) = registry().contexts.get(&key) {
        return known.clone();
    }
    let context = builder(purpose).build();
    registry().contexts.insert(key, context.clone());
    context
}

/// For types and attributes, which may be of any dialect.
pub fn lenient() -> Context {
    current(Purpose {
        allows_unregistered: true,
        is_serial: false,
    })
}

pub fn is_standard_dialect(name: &str) -> bool {
    let is_declared = registry().dialects.iter().any(|it| it.0.name == name);
    !is_declared && lenient().has_dialect(name)
}

/// Adds a dialect, in the place of any of its name.
pub fn set_dialect(dialect: DialectDeclaration, patterns: Patterns) {
    let mut registry = registry();
    let is_replaced = |known: &mut (DialectDeclaration, _)| known.0.name == dialect.name;
    let replaced: Vec<_> = registry.dialects.extract_if(.., is_replaced).collect();
    registry.dialects.push((dialect, patterns));
    let stale = std::mem::take(&mut registry.contexts);
    // They may hold the last references to Python objects.
    drop(registry);
    drop((replaced, stale));
}

/// Adds a pass, which hides any of its name.
pub fn add_pass(pass: PassInfo) {
    let mut registry = registry();
    registry.passes.retain(|known| known.name() != pass.name());
    registry.passes.push(pass);
    registry.contexts.clear();
}

/// Says which thread gets signals, and forgets the other threads. The child of a fork has none of them.
#[pyfunction]
pub fn start_afresh(main_thread: u64) {
    work::set_main_thread(main_thread);
    let mut registry = registry();
    let lost = std::mem::replace(&mut registry.pools, new_pools());
    std::mem::forget(lost);
    registry.contexts.clear();
}

#[pyfunction]
pub fn dialect_names() -> Vec<&'static str> {
    lenient().dialects().collect()
}
