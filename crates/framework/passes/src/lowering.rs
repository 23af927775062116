//! How ops that have no patterns to `llvm` reach native code.

use laminir_core::{Body, FunctionLike, Op, Result, Type};

use crate::{Pass, PassInfo, Pipeline, start_step};

/// A pass that runs before a module is lowered to `llvm`, and removes ops which that could not take.
/// With one, `--convert-to-llvm`, `laminir run --native` and `laminir build` work on a new dialect.
///
/// `#[dialect(lowering = MyPass)]` names the pass for a whole dialect. For single ops,
/// [provide](laminir_core::ContextBuilder::provide) [`Lowering::of_ops`] from the dialect's
/// `setup`.
///
/// The pass runs on the outermost module with its default options, and only if one of its ops is
/// there. It may add functions and globals, and may produce ops of the standard dialects or any that
/// have a lowering of their own: the order of registration does not matter.
///
/// ```standalone_crate
/// # extern crate self as laminir;
/// # pub use {laminir_core::*, laminir_passes::*};
/// #[derive(Dialect)]
/// #[dialect(name = "debug", ops(Marker), lowering = EraseMarkers)]
/// struct Debug;
///
/// #[derive(Op)]
/// #[op(name = "debug.marker", format = "attr-dict")]
/// struct Marker {}
///
/// #[derive(Default)]
/// struct EraseMarkers;
///
/// impl Pass for EraseMarkers {
///     const NAME: &str = "erase-markers";
///     const SUMMARY: &str = "Erase debug.marker";
///     const SCOPE: Scope = Scope::EachBody;
///
///     fn run(&self, cx: &mut PassContext) -> Result {
///         let markers: Vec<Op> = cx.walk(cx.root()).filter(|&op| cx.is::<Marker>(op)).collect();
///         cx.rewrite(|rw| rw.erase_all(&markers));
///         Ok(())
///     }
/// }
///
/// # fn main() -> Result {
/// let mut module = Context::builder().dialect(Debug).build().parse("in.mlir", "debug.marker")?;
/// Lowering::apply_all(&mut module)?;
/// assert_eq!(module.to_string(), "module {\n}\n");
/// # Ok(()) }
/// ```
#[derive(Clone, Copy)]
pub struct Lowering {
    pass: PassInfo,
    removes: Removes,
}

#[derive(Clone, Copy)]
enum Removes {
    Dialect(&'static str),
    Ops(&'static [&'static str]),
    Where(fn(Op, &Body) -> bool),
    Types {
        is_lowered: fn(Type) -> bool,
        takes: fn(Op, &Body) -> bool,
    },
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Urgency {
    Ordinary,
    Types,
    BeforeTypes,
}

impl Lowering {
    /// `P` removes every op of `dialect`, and with them its types.
    pub fn of_dialect<P: Pass>(dialect: &'static str) -> Self {
        Self {
            pass: PassInfo::of::<P>(),
            removes: Removes::Dialect(dialect),
        }
    }

    /// `P` removes the ops with these full names.
    pub fn of_ops<P: Pass>(names: &'static [&'static str]) -> Self {
        Self {
            pass: PassInfo::of::<P>(),
            removes: Removes::Ops(names),
        }
    }

    /// `P` rewrites the ops that pass `test` until none does. It suits an op that can be compiled
    /// only for some types.
    pub fn of_ops_where<P: Pass>(test: fn(Op, &Body) -> bool) -> Self {
        Self {
            pass: PassInfo::of::<P>(),
            removes: Removes::Where(test),
        }
    }

    /// `P` removes the types that pass `is_lowered` from all ops. It runs before the other lowerings,
    /// but after those of the ops that have such a type and fail the test `takes`.
    pub fn of_types<P: Pass>(is_lowered: fn(Type) -> bool, takes: fn(Op, &Body) -> bool) -> Self {
        Self {
            pass: PassInfo::of::<P>(),
            removes: Removes::Types { is_lowered, takes },
        }
    }

    /// Runs the lowerings of the module's context until none of their ops is left, and fails at an
    /// op that its pass does not remove. Of two lowerings of one op, the later one counts.
    pub fn apply_all(module: &mut Body) -> Result {
        let context = module.context().clone();
        let all: Vec<&Self> = context.provided().collect();
        // Each round lowers all that is ready, so a chain of lowerings with no cycle needs one for
        // each link.
        for _ in 0..all.len() {
            let needed = Self::next_round(&all, module);
            if needed.is_empty() {
                return Ok(());
            }
            let names: Vec<&str> = needed.iter().map(|it| it.pass.name()).collect();
            let _step = start_step(&context, format_args!("running {}", names.join(", ")));
            let mut pipeline = Pipeline::default();
            for Self { pass, .. } in needed {
                pipeline
                    .add_pass(&context, pass)
                    .map_err(|error| module.error_at(module.root(), error))?;
            }
            pipeline.run(module).into_result()?;
        }
        let left = module.find_all(&|op, body| {
            let (Self { pass, .. }, _) = Self::of_op(&all, op, body)?;
            let message = format_args!("is left after '{}', which should lower it", pass.name());
            Some(body.error_at(op, message))
        });
        left.into_iter().next().map_or(Ok(()), Err)
    }

    /// The lowering, of a dialect or of named ops, that removes the first op of `module` which `is_wanted`
    /// and has one.
    pub fn first_needed(module: &Body, is_wanted: &impl Fn(Op, &Body) -> bool) -> Option<Self> {
        let is_by_name = |it: &&Self| matches!(it.removes, Removes::Dialect(_) | Removes::Ops(_));
        module
            .walk(module.root())
            .find_map(|op| match module.nested(op) {
                Some(nested) => Self::first_needed(nested, is_wanted),
                None if is_wanted(op, module) => {
                    let all = module.context().provided::<Self>();
                    all.filter(is_by_name)
                        .filter(|it| it.covers(op, module))
                        .last()
                        .copied()
                }
                None => None,
            })
    }

    /// That of its pass.
    pub fn name(&self) -> &'static str {
        self.pass.name()
    }

    /// Runs its pass alone.
    pub fn apply(&self, module: &mut Body) -> Result {
        let mut pipeline = Pipeline::default();
        let added = pipeline.add_pass(&module.context().clone(), &self.pass);
        added.map_err(|error| module.error_at(module.root(), error))?;
        pipeline.run(module).into_result().map(drop)
    }

    /// The lowerings that the most urgent ops of `module` need.
    fn next_round<'a>(all: &[&'a Self], module: &Body) -> Vec<&'a Self> {
        let mut needed: Vec<&Self> = Vec::new();
        let mut highest = Urgency::Ordinary;
        for (lowering, urgency) in module.find_all(&|op, body| Self::of_op(all, op, body)) {
            if urgency > highest {
                highest = urgency;
                needed.clear();
            }
            if urgency == highest && needed.iter().all(|&old| !std::ptr::eq(old, lowering)) {
                needed.push(lowering);
            }
        }
        needed
    }

    fn of_op<'a>(all: &[&'a Self], op: Op, body: &Body) -> Option<(&'a Self, Urgency)> {
        // Most ops need none, and are asked about only once.
        let last = all.iter().rposition(|it| it.covers(op, body))?;
        let candidates = || all[..=last].iter().rev().copied();
        let covering = || candidates().filter(|it| it.covers(op, body));
        let own = covering().find(|it| !matches!(it.removes, Removes::Types { .. }));
        for lowering in covering() {
            if let Removes::Types { takes, .. } = lowering.removes {
                return Some(match own {
                    Some(own) if !takes(op, body) => (own, Urgency::BeforeTypes),
                    _ => (lowering, Urgency::Types),
                });
            }
        }
        Some((own?, Urgency::Ordinary))
    }

    fn covers(&self, op: Op, body: &Body) -> bool {
        match self.removes {
            Removes::Dialect(dialect) => body.kind(op).dialect() == dialect,
            Removes::Ops(names) => names.contains(&body.kind(op).name()),
            Removes::Where(test) => test(op, body),
            Removes::Types { is_lowered, .. } => {
                let mut values = body.operands(op).iter().chain(body.results(op));
                let in_signature = |function: &dyn FunctionLike| {
                    let signature = function.signature();
                    signature
                        .inputs
                        .iter()
                        .chain(&signature.results)
                        .any(|&ty| is_lowered(ty))
                };
                values.any(|&value| is_lowered(body.type_of(value)))
                    || body.ask::<dyn FunctionLike, _>(op, |it| in_signature(it)) == Some(true)
            }
        }
    }
}
