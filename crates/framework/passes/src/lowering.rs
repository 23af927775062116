//! How ops that have no patterns to `llvm` reach native code.

use laminir_core::{Body, Op, Result};

use crate::{Pass, PassInfo, Pipeline};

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

    /// Runs the lowerings of the module's context until none of their ops is left, and fails at an
    /// op that its pass does not remove. Of two lowerings of one op, the later one counts.
    pub fn apply_all(module: &mut Body) -> Result {
        let context = module.context().clone();
        let all: Vec<&Self> = context.provided().collect();
        let lowering_of =
            |op, body: &Body| all.iter().rev().find(|lowering| lowering.covers(op, body));
        // Each round lowers all that is there, so a chain of lowerings with no cycle needs one for
        // each link.
        for _ in 0..all.len() {
            let mut needed: Vec<&Self> = Vec::new();
            visit(module, &mut |body, op| {
                let lowering = lowering_of(op, body);
                needed.extend(
                    lowering.filter(|new| needed.iter().all(|old| !std::ptr::eq(*old, **new))),
                );
                Ok(())
            })?;
            if needed.is_empty() {
                return Ok(());
            }
            let mut pipeline = Pipeline::default();
            for Self { pass, .. } in needed {
                pipeline
                    .add_pass(&context, pass)
                    .map_err(|error| module.error_at(module.root(), error))?;
            }
            pipeline.run(module).into_result()?;
        }
        visit(module, &mut |body, op| match lowering_of(op, body) {
            Some(Self { pass, .. }) => Err(body.error_at(
                op,
                format_args!("is left after '{}', which should lower it", pass.name()),
            )),
            None => Ok(()),
        })
    }

    fn covers(&self, op: Op, body: &Body) -> bool {
        match self.removes {
            Removes::Dialect(dialect) => body.kind(op).dialect() == dialect,
            Removes::Ops(names) => names.contains(&body.kind(op).name()),
            Removes::Where(test) => test(op, body),
        }
    }
}

fn visit(body: &Body, each: &mut impl FnMut(&Body, Op) -> Result) -> Result {
    body.walk(body.root())
        .try_for_each(|op| match body.nested(op) {
            Some(nested) => visit(nested, each),
            None => each(body, op),
        })
}
