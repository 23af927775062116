//! What a pass is, and how a context knows it by name.

use std::any::Any;
use std::sync::Arc;

use laminir_core::{Body, Context, Enclosing, Result};

use crate::options::OptionError;
use crate::{OptionInfo, PassContext, PassOptions};

/// A transformation that pipelines and flags can name. Its fields are its options, and what it
/// prepares.
///
/// ```
/// # use laminir_core::*; use laminir_passes::*;
/// #[derive(Default)]
/// struct EraseDead {
///     keep: Vec<String>,
/// }
///
/// impl Pass for EraseDead {
///     const NAME: &str = "erase-dead";
///     const SUMMARY: &str = "Erase unused ops";
///     const SCOPE: Scope = Scope::EachBody;
///
///     fn options(&mut self, options: &mut PassOptions) {
///         options.add("keep", "Names of ops to keep", &mut self.keep);
///     }
///
///     fn run(&self, cx: &mut PassContext) -> Result {
///         cx.rewrite(|rw| {
///             for op in rw.walk_post_order(rw.root()).collect::<Vec<_>>() {
///                 if rw.is_dead(op) && !self.keep.iter().any(|name| name == rw.kind(op).name()) {
///                     rw.erase(op);
///                 }
///             }
///         });
///         Ok(())
///     }
/// }
///
/// let context = Context::builder().provide(PassInfo::of::<EraseDead>()).build();
/// let mut module = context.parse("in.mlir", "%0 = unrealized_conversion_cast to i32")?;
/// Pipeline::parse(&context, "builtin.module(erase-dead)")?.run(&mut module).into_result()?;
/// assert_eq!(module.to_string(), "module {\n}\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Pass: Default + Send + Sync + 'static {
    /// What pipelines and flags call it.
    const NAME: &str;

    /// One line for `--help`.
    const SUMMARY: &str;

    /// What one call of [`run`](Self::run) works on.
    const SCOPE: Scope = Scope::Whole;

    /// Whether it is right for any width of `index`. If not, it fails where a
    /// [`DataLayout`](laminir_core::DataLayout) gives an `index` other than 64 bits.
    const SUITS_ANY_INDEX: bool = false;

    /// Declares the options. Their defaults come from [`Default`].
    fn options(&mut self, _options: &mut PassOptions) {}

    /// Runs once, when the options are set: the place to check them, and to gather patterns for all
    /// runs. The attributes that it makes are never freed.
    fn prepare(&mut self, _context: &Context) -> Result<(), String> {
        Ok(())
    }

    /// Runs once, after [`prepare`](Self::prepare): the place to read the files that options name.
    /// [Add](Context::add_source) each to `context`, so that an error can point into it and no
    /// output overwrites it.
    fn load(&mut self, _context: &Context) -> Result {
        Ok(())
    }

    /// Looks at the whole module, for what [`run`](Self::run) cannot see from one function, and
    /// then gets from [`PassContext::survey`]. Other passes may edit each function in between, but
    /// not how they fit together.
    fn survey(&self, _module: &Body) -> Option<Survey> {
        None
    }

    /// Does the work. It may be called for several bodies at once.
    fn run(&self, cx: &mut PassContext) -> Result;
}

/// What [`Pass::survey`] found.
pub type Survey = Arc<dyn Any + Send + Sync>;

/// What one run of a [`Pass`] works on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Scope {
    /// The op that the pipeline is at, whatever it is, with all that is nested in it.
    Whole,
    /// As `Whole`, but the op must have this name. Given as a flag, the pass runs on each such
    /// child.
    Op(&'static str),
    /// One body, without those nested in it: the pass is run on each of them too, in parallel.
    ///
    /// Consecutive passes of this scope all run on one function before the next is touched, which
    /// is the fastest order. So they must not change what other bodies see, such as the function's
    /// signature.
    EachBody,
}

/// Says where a pass that the context lacks can be had, or, given the name of an option too, that
/// option of a pass. [Provide](laminir_core::ContextBuilder::provide) it to have errors say so.
#[derive(Clone, Copy)]
pub struct FoundElsewhere(pub fn(&Context, &str, Option<&str>) -> Option<String>);

impl FoundElsewhere {
    /// The end of an error about the pass or its option.
    pub(crate) fn hint(context: &Context, pass: &str, option: Option<&str>) -> Option<String> {
        let mut all = context.provided::<Self>();
        let place = all.find_map(|finder| finder.0(context, pass, option))?;
        Some(format!("; {place}"))
    }
}

/// A [`Pass`] of any type.
pub(crate) trait Work: Send + Sync {
    fn look(&self, module: &Body) -> Option<Survey>;
    fn work(&self, cx: &mut PassContext) -> Result;
}

impl<P: Pass> Work for P {
    fn look(&self, module: &Body) -> Option<Survey> {
        self.survey(module)
    }

    fn work(&self, cx: &mut PassContext) -> Result {
        if !P::SUITS_ANY_INDEX {
            require_64_bit_index(cx, cx.enclosing(), P::NAME, P::SCOPE != Scope::EachBody)?;
        }
        self.run(cx)
    }
}

/// What a pass that was made at run time does.
pub type PassFn = Box<dyn Fn(&mut PassContext) -> Result + Send + Sync>;

pub(crate) struct Loaded(pub PassFn);

impl Work for Loaded {
    fn look(&self, _: &Body) -> Option<Survey> {
        None
    }

    fn work(&self, cx: &mut PassContext) -> Result {
        self.0(cx)
    }
}

fn require_64_bit_index(
    body: &Body,
    outer: Option<&Enclosing>,
    pass: &str,
    includes_nested: bool,
) -> Result {
    body.require_64_bit_index(outer, format_args!("the pass '{pass}'"))?;
    if includes_nested {
        for op in body.nested_ops() {
            let nested = body.nested(op).expect("the op has a body");
            require_64_bit_index(nested, Some(&Enclosing { body, op, outer }), pass, true)?;
        }
    }
    Ok(())
}

/// A pass with its options set.
pub(crate) struct Instance {
    pub name: &'static str,
    /// As they were written.
    pub options: String,
    pub scope: Scope,
    pub pass: Box<dyn Work>,
}

/// A kind of pass. [Provide](laminir_core::ContextBuilder::provide) it to a context to make its
/// name known.
#[derive(Clone, Copy)]
pub struct PassInfo {
    name: &'static str,
    summary: &'static str,
    options: &'static (dyn Fn() -> Vec<OptionInfo> + Send + Sync),
    pub(crate) create: &'static Create,
}

/// Makes a pass from the text of its options.
type Create = dyn Fn(&Context, &str) -> Result<Instance, OptionError> + Send + Sync;

impl PassInfo {
    /// Describes `P`.
    pub fn of<P: Pass>() -> Self {
        Self {
            name: P::NAME,
            summary: P::SUMMARY,
            options: &|| PassOptions::describe(|options| P::default().options(options)),
            create: &|context, text| {
                let pass = laminir_core::with_kept_attributes(|| {
                    let mut pass = P::default();
                    let hint = |option: &str| FoundElsewhere::hint(context, P::NAME, Some(option));
                    PassOptions::read(text, &hint, |options| pass.options(options))?;
                    pass.prepare(context)
                        .map_err(|message| OptionError::quoting(text, message))?;
                    pass.load(context).map_err(OptionError::in_file)?;
                    Ok::<_, OptionError>(pass)
                })?;
                Ok(Instance {
                    name: P::NAME,
                    options: text.to_owned(),
                    scope: P::SCOPE,
                    pass: Box::new(pass),
                })
            },
        }
    }

    /// Describes a pass that is made at run time, and is never freed. `configure` declares its options,
    /// and gives what it does with their values.
    pub fn loaded(
        name: &'static str,
        summary: &'static str,
        scope: Scope,
        configure: impl Fn(&mut PassOptions) -> PassFn + Send + Sync + 'static,
    ) -> Self {
        let configure = &*Box::leak(Box::new(configure));
        let options = move || PassOptions::describe(|options| _ = configure(options));
        let create = move |_: &Context, text: &str| {
            let mut work = None;
            PassOptions::read(text, &|_| None, |options| work = Some(configure(options)))?;
            Ok(Instance {
                name,
                options: text.to_owned(),
                scope,
                pass: Box::new(Loaded(work.expect("the options were read"))),
            })
        };
        Self {
            name,
            summary,
            options: Box::leak(Box::new(options)),
            create: Box::leak(Box::new(create)),
        }
    }

    /// The passes of `context`, sorted by name. Of two with one name, the later one counts.
    pub fn all(context: &Context) -> Vec<Self> {
        let mut all: Vec<Self> = context.provided().copied().collect();
        all.reverse();
        all.sort_by_key(Self::name);
        all.dedup_by_key(|pass| pass.name);
        all
    }

    /// Its [`Pass::NAME`].
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its [`Pass::SUMMARY`].
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Its options, in the order of their declaration.
    pub fn options(&self) -> Vec<OptionInfo> {
        (self.options)()
    }
}
