//! The dialects, sources and threads that a module is worked on with.

use std::any::{Any, TypeId};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use foldhash::HashMap;

use crate::dialect::{DialectTables, Registered};
use crate::interface::{
    Attachments, EntityClass, Implementation, ImplementedBy, InterfaceTable, Owner,
    must_be_declared,
};
use crate::op::FoldRules;
use crate::source::SourceNames;
use crate::threads::{deepen_this_stack, on_this_thread, start_pool};
use crate::{
    Attribute, BuiltinDialect, Dialect, EntityBase, Implementor, Interface, Interrupt, Location,
    NewOp, OpKind, Result, Sort, Source, Type, with_kept_attributes, with_temporary_attributes,
};

/// The registered dialects and the threads. Cloning it is cheap, and clones share everything.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    registry: ContextBuilder,
    interfaces: InterfaceTable,
    sources: SourceNames,
    fold_rules: OnceLock<Box<dyn FoldRules>>,
    pool: Arc<Pool>,
}

/// The threads, once they are needed. `None` if the calling thread does the work.
type Pool = OnceLock<Option<rayon::ThreadPool>>;

/// Gathers what a [`Context`] is to know. The `builtin` dialect is always there.
#[derive(Clone)]
#[must_use]
pub struct ContextBuilder {
    dialects: Vec<Arc<Registered>>,
    /// Where the dialect of each name is in `dialects`.
    positions: HashMap<&'static str, usize>,
    /// Shared between the clones of a builder, until one of them adds to it.
    attachments: Arc<Attachments>,
    provided: HashMap<TypeId, Vec<Arc<dyn Any + Send + Sync>>>,
    make_fold_rules: Option<MakeFoldRules>,
    allows_unregistered: bool,
    wants_remarks: bool,
    assumes_distinct_arguments: bool,
    threads: Option<usize>,
    shared_pool: Option<Arc<Pool>>,
    interrupt: Interrupt,
}

type MakeFoldRules = fn(&Context) -> Box<dyn FoldRules>;

fn assert_can_be_attached<I: Interface + ?Sized>() {
    assert!(
        !must_be_declared::<I>(),
        "`{}` cannot be attached: list it in `implements(...)`",
        I::NAME
    );
}

impl ContextBuilder {
    /// Registers `dialect` and those that it requires. Doing so twice is harmless.
    pub fn dialect(self, dialect: impl Dialect) -> Self {
        let info = dialect.info();
        let namesake = self.named(info.name).and_then(|it| it.derived_from);
        if namesake.is_some_and(|known| std::ptr::eq(known, info)) {
            return self;
        }
        (info.setup)(self.register(Registered::derived(info)))
    }

    /// Registers a dialect that was loaded, and whose name is not taken.
    #[doc(hidden)]
    pub fn tables(self, dialect: DialectTables) -> Self {
        self.register(Registered::loaded(dialect))
    }

    fn register(mut self, dialect: Registered) -> Self {
        let name = dialect.name;
        let earlier = self.positions.insert(name, self.dialects.len());
        assert!(earlier.is_none(), "two dialects are called '{name}'");
        self.dialects.push(Arc::new(dialect));
        self
    }

    fn named(&self, name: &str) -> Option<&Registered> {
        Some(&self.dialects[*self.positions.get(name)?])
    }

    /// The dialects that a definition with this full name could be of.
    fn owners_of(&self, name: &str) -> impl Iterator<Item = &Registered> {
        let dots = (0..name.len()).filter(|&at| name.as_bytes()[at] == b'.');
        dots.filter_map(|dot| self.named(&name[..dot]))
    }

    /// Gives the interface or open trait `I` to `T`, which is an op, a family, a type, an attribute
    /// or a dialect, and may be of another crate: `attach::<arith::AddI, dyn Cost>()`.
    pub fn attach<T: Implementor, I: ImplementedBy<T> + ?Sized>(mut self) -> Self {
        assert_can_be_attached::<I>();
        for owner in T::owners() {
            Arc::make_mut(&mut self.attachments).add(owner, T::implementation::<I>());
        }
        self
    }

    /// As [`attach`](Self::attach), for types or attributes that have no struct to derive on: the
    /// builtin ones, enums, and those that were loaded. `I` is then implemented for `T`, which is
    /// `TypeKind` or `Attribute`: `attach_to_base::<TypeKind, dyn Bytes>(Type::I32.base())`.
    pub fn attach_to_base<T: EntityClass, I: ImplementedBy<T> + ?Sized>(
        mut self,
        base: EntityBase,
    ) -> Self {
        assert_can_be_attached::<I>();
        assert!(base.sort() == T::SORT, "{base} is no {}", T::SORT.noun());
        let implementation = const { &Implementation::of_entity::<T, I>() };
        Arc::make_mut(&mut self.attachments).add(Owner::Base(base), implementation);
        self
    }

    /// Adds a value for [`Context::provided`] to find by its type. This is how dialects offer
    /// patterns and passes to the crates that know what those are.
    pub fn provide<T: Any + Send + Sync>(mut self, value: T) -> Self {
        self.provided
            .entry(TypeId::of::<T>())
            .or_default()
            .push(Arc::new(value));
        self
    }

    /// Says how to gather the identities of the dialects, once an op is folded.
    #[doc(hidden)]
    pub fn fold_rules(mut self, make: MakeFoldRules) -> Self {
        self.make_fold_rules = Some(make);
        self
    }

    /// Lets text use ops, types and attributes of dialects that are not registered.
    pub fn allow_unregistered(mut self, allow: bool) -> Self {
        self.allows_unregistered = allow;
        self
    }

    /// Makes patterns and passes say, in remarks, what they did and why they left code alone.
    pub fn remarks(mut self, wanted: bool) -> Self {
        self.wants_remarks = wanted;
        self
    }

    /// Promises that no caller outside the module passes a function memrefs that overlap each
    /// other, themselves or a global. Loop passes then leave out their run-time checks of that.
    pub fn assume_distinct_arguments(mut self, assume: bool) -> Self {
        self.assumes_distinct_arguments = assume;
        self
    }

    /// Sets the number of threads. The default is one for each core. Results never depend on it.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Some(count.max(1));
        self.shared_pool = None;
        self
    }

    /// Works on the threads of `other`, and starts none of its own.
    pub fn threads_of(mut self, other: &Context) -> Self {
        self.threads = other.0.registry.threads;
        self.shared_pool = Some(other.0.pool.clone());
        self
    }

    /// Lets `interrupt` end the work in the context.
    pub fn interrupt(mut self, interrupt: Interrupt) -> Self {
        self.interrupt = interrupt;
        self
    }

    /// Finishes.
    pub fn build(self) -> Context {
        Context(Arc::new(Shared {
            pool: self.shared_pool.clone().unwrap_or_default(),
            interfaces: InterfaceTable::new(self.attachments.clone()),
            registry: self,
            sources: SourceNames::default(),
            fold_rules: OnceLock::new(),
        }))
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::builder().build()
    }
}

impl Context {
    /// Starts a context that knows only `builtin`.
    pub fn builder() -> ContextBuilder {
        let empty = ContextBuilder {
            dialects: Vec::new(),
            positions: HashMap::default(),
            attachments: Arc::default(),
            provided: HashMap::default(),
            make_fold_rules: None,
            allows_unregistered: false,
            wants_remarks: false,
            assumes_distinct_arguments: false,
            threads: None,
            shared_pool: None,
            interrupt: Interrupt::default(),
        };
        empty.dialect(BuiltinDialect)
    }

    /// Whether text may use dialects that are not registered.
    pub fn allows_unregistered(&self) -> bool {
        self.0.registry.allows_unregistered
    }

    /// Whether [remarks](ContextBuilder::remarks) were asked for.
    pub fn wants_remarks(&self) -> bool {
        self.0.registry.wants_remarks
    }

    /// Whether memref arguments were [promised to be
    /// distinct](ContextBuilder::assume_distinct_arguments).
    pub fn assumes_distinct_arguments(&self) -> bool {
        self.0.registry.assumes_distinct_arguments
    }

    /// What asks the work in this context to stop. A long pass of your own may look at it too.
    #[inline]
    pub fn interrupt(&self) -> &Interrupt {
        &self.0.registry.interrupt
    }

    /// The names of the dialects, in the order of registration.
    pub fn dialects(&self) -> impl Iterator<Item = &'static str> {
        self.0.registry.dialects.iter().map(|dialect| dialect.name)
    }

    /// The declarations of the dialects, in the order of registration.
    #[doc(hidden)]
    pub fn dialect_tables(&self) -> impl Iterator<Item = &DialectTables> {
        self.0
            .registry
            .dialects
            .iter()
            .map(|dialect| dialect.tables())
    }

    /// Whether a dialect of this name is registered.
    pub fn has_dialect(&self, name: &str) -> bool {
        self.0.registry.positions.contains_key(name)
    }

    /// Every registered kind of op, in the order of registration.
    pub fn op_kinds(&self) -> impl Iterator<Item = OpKind> {
        self.dialect_tables()
            .flat_map(|dialect| dialect.ops.iter().copied())
    }

    /// The base of every type and attribute that a dialect registered, in that order.
    pub fn bases(&self) -> impl Iterator<Item = EntityBase> {
        self.dialect_tables()
            .flat_map(|dialect| dialect.bases.iter().copied())
    }

    /// The base with this full name that a dialect registered.
    pub fn base(&self, sort: Sort, name: &str) -> Option<EntityBase> {
        let mut owners = self.0.registry.owners_of(name);
        owners.find_map(|dialect| dialect.base(sort, name))
    }

    /// The registered kind of op with this full name.
    pub fn op_kind(&self, name: &str) -> Option<OpKind> {
        let mut owners = self.0.registry.owners_of(name);
        owners.find_map(|dialect| dialect.op_kind(name))
    }

    /// The values of type `T` that were [provided](ContextBuilder::provide), in that order.
    pub fn provided<T: Any>(&self) -> impl Iterator<Item = &T> {
        let values = self.0.registry.provided.get(&TypeId::of::<T>());
        values
            .into_iter()
            .flatten()
            .filter_map(|value| value.downcast_ref())
    }

    /// An op that yields `value` as a constant of type `ty`. The dialect of `near` is asked first.
    pub fn constant_op(&self, value: Attribute, ty: Type, near: Option<OpKind>) -> Option<NewOp> {
        let is_of = |kind: OpKind, dialect: &str| {
            kind.name().as_bytes().get(dialect.len()) == Some(&b'.')
                && kind.name().starts_with(dialect)
        };
        let dialects = &self.0.registry.dialects;
        let derived = || dialects.iter().filter_map(|dialect| dialect.derived_from);
        let makers = || derived().filter(|dialect| dialect.constant.is_some());
        let preferred = near.and_then(|near| makers().find(|dialect| is_of(near, dialect.name)));
        preferred
            .into_iter()
            .chain(makers())
            .find_map(|dialect| dialect.constant?(value, ty))
    }

    #[inline]
    pub(crate) fn interface_table(&self) -> &InterfaceTable {
        &self.0.interfaces
    }

    #[inline]
    pub(crate) fn fold_rules(&self) -> Option<&dyn FoldRules> {
        let make = self.0.registry.make_fold_rules?;
        Some(
            &**self
                .0
                .fold_rules
                .get_or_init(|| with_kept_attributes(|| make(self))),
        )
    }

    pub(crate) fn sources(&self) -> &SourceNames {
        &self.0.sources
    }

    /// Makes `text` a source that locations can point into. It lives while the result does, or any
    /// module or diagnostic with such a location. Fails once the living sources of the process pass
    /// 2 GiB.
    pub fn add_source(&self, name: &str, text: impl Into<String>) -> Result<Arc<Source>> {
        let source = Source::new(name, text.into(), 0)?;
        self.0.sources.add(&source);
        Ok(source)
    }

    /// The names of the sources that have been added.
    pub fn source_names(&self) -> impl Iterator<Item = &'static str> {
        self.0.sources.names()
    }

    /// `location` as a `loc(...)` attribute.
    pub fn location_attribute(&self, location: Location) -> Attribute {
        location.to_attribute()
    }

    /// Runs `work` on one of the context's threads, where `rayon` spreads work over the others and
    /// the stack is deep enough to recurse through any IR that text can hold. The attributes that it
    /// makes are [temporary](with_temporary_attributes).
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.run_sized(usize::MAX, work)
    }

    /// As [`run`](Self::run). If this starts the threads and their number was not set, there are at
    /// most `useful_threads`. Where one will do, that may be the calling thread, for good.
    #[doc(hidden)]
    pub fn run_sized<R: Send>(&self, useful_threads: usize, work: impl FnOnce() -> R + Send) -> R {
        with_temporary_attributes(|| match self.pool(useful_threads) {
            Some(pool) => pool.install(work),
            None => on_this_thread(work),
        })
    }

    /// As [`run`](Self::run). Meanwhile this thread calls `watch` once in each `period`, which may
    /// raise an [`Interrupt`]. It must be none of the context's own threads.
    pub fn run_watched<R: Send>(
        &self,
        work: impl FnOnce() -> R + Send,
        period: Duration,
        mut watch: impl FnMut(),
    ) -> R {
        let Some(pool) = self.pool(usize::MAX) else {
            return self.run(work);
        };
        let (sender, receiver) = mpsc::sync_channel(1);
        let mut wait = || loop {
            match receiver.recv_timeout(period) {
                Err(RecvTimeoutError::Timeout) => watch(),
                finished => break finished,
            }
        };
        let finished = with_temporary_attributes(|| {
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| _ = sender.send(work()));
                wait()
            })
        });
        finished.expect("the scope passes a panic of the work on")
    }

    fn pool(&self, useful_threads: usize) -> Option<&rayon::ThreadPool> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let start = || match self.0.registry.threads {
            Some(count) => start_pool(count),
            None if useful_threads > 1 => start_pool(cores().min(useful_threads)),
            None if deepen_this_stack() => None,
            None => start_pool(1),
        };
        self.0.pool.get_or_init(start).as_ref()
    }

    /// Whether the two are clones of one context.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
