//! Rewriting a module until upstream's conversions compile it to what the interpreter would do.

mod build;
mod checks;
mod constants;
mod floats;
mod integers;
mod library;
mod math;
mod memory;
mod parallel;
mod print;
mod runtime;
mod stack;
mod symbols;

use std::collections::{HashMap, HashSet};

use laminir::PipelineOptions;
use laminir::prelude::*;
use laminir_func::Func;
use laminir_scf::ConvertToCf;

use runtime::Runtime;

/// The function that the runtime starts a program with.
pub(crate) const ENTRY: &str = "laminir_entry";
/// Stands before the name of a function of the C library's mathematics.
pub(crate) const LIBM_PREFIX: &str = "laminir_libm_";
/// Stands for each number below its argument, in the one call that takes its result.
pub(crate) const EACH_CHUNK: &str = "laminir_each_chunk";

pub(crate) struct Goal<'a> {
    /// The function to run. Without one, all public symbols are exported.
    pub entry: Option<&'a str>,
    /// Whether parallel loops may get more than one thread.
    pub is_threaded: bool,
    /// Whether a function that the module only declares will be there.
    pub is_defined: fn(&str) -> bool,
}

pub(crate) struct Prepared {
    pub module: Body,
    /// Where to report what has no place of its own.
    pub location: Location,
    pub exports: HashSet<String>,
    /// The contents of `laminir_texts`.
    pub texts: Vec<u8>,
    /// The error of each check, by where its text starts.
    pub failures: HashMap<usize, Diagnostic>,
    pub has_vector_ops: bool,
    pub has_views: bool,
    pub has_bf16: bool,
}

/// Replaces an op, or returns `None` and leaves it. What it builds is looked at in turn.
type Rule = fn(Op, &mut Rewriter, &mut Runtime) -> Option<()>;

const RULES: &[&[Rule]] = &[
    &[print::lower, parallel::lower_forall],
    checks::RULES,
    integers::RULES,
    math::RULES,
    floats::RULES,
    memory::RULES,
];

pub(crate) fn prepare(mut module: Body, goal: &Goal) -> Result<Prepared> {
    let location = symbols::keep_what_is_needed(&mut module, goal.entry)?;
    // Upstream's conversions pass over such blocks, and then refuse the ops in them.
    each_function(&mut module, |rw| rw.erase_unreachable_blocks());
    constants::make_dense(&mut module)?;
    Lowering::apply_all(&mut module)?;

    // What upstream cannot lower as it is becomes other ops, or calls of the runtime.
    let mut runtime = Runtime::default();
    library::define_declared(&mut module, goal, &mut runtime);
    let exports = if goal.entry.is_some() {
        HashSet::new()
    } else {
        symbols::exports(&module)
    };
    checks::reject_unsupported(&module)?;
    memory::align_globals(&mut module);
    each_function(&mut module, |rw| apply_rules(rw, &mut runtime));
    runtime.take_rejection()?;
    if goal.is_threaded {
        parallel::distribute_loops(&mut module, &mut runtime);
    }
    each_function(&mut module, stack::lower_scopes);

    // Upstream's lowering lets the counter of a loop wrap.
    let mut pipeline = Pipeline::default();
    let added = pipeline.add_pass(module.context(), &PassInfo::of::<ConvertToCf>());
    added.map_err(|error| Diagnostic::error(location, error))?;
    let mut options = PipelineOptions::default();
    options.skip_verification = true;
    pipeline.run_with(&mut module, &options).into_result()?;

    let (texts, failures) = runtime.declare_in(&mut module);
    let has_views = has_op(&module, |body, op| {
        let name = body.kind(op).name().strip_prefix("memref.");
        matches!(
            name,
            Some("subview" | "expand_shape" | "collapse_shape" | "realloc")
        )
    });
    let has_vector_ops = has_op(&module, |body, op| body.kind(op).dialect() == "vector");
    let has_bf16 = has_op(&module, |body, op| {
        body.results(op)
            .iter()
            .any(|&value| body.type_of(value).element().as_float() == Some(FloatFormat::BF16))
    });
    Ok(Prepared {
        module,
        location,
        exports,
        texts,
        failures,
        has_vector_ops,
        has_views,
        has_bf16,
    })
}

fn apply_rules(rw: &mut Rewriter, runtime: &mut Runtime) {
    let mut seen = HashSet::new();
    loop {
        let new: Vec<Op> = rw
            .walk(rw.root())
            .skip(1)
            .filter(|&op| seen.insert(op))
            .collect();
        if new.is_empty() {
            return;
        }
        for op in new {
            if rw.contains(op) {
                rw.focus(op);
                RULES
                    .iter()
                    .copied()
                    .flatten()
                    .find_map(|rule| rule(op, rw, runtime));
            }
        }
    }
}

fn top_block(module: &Body) -> Block {
    module
        .entry(module.regions(module.root())[0])
        .expect("a module has a block")
}

fn functions(module: &Body) -> impl Iterator<Item = Op> {
    module
        .ops(top_block(module))
        .filter(|&op| module.is::<Func>(op))
}

fn each_function(module: &mut Body, mut edit: impl FnMut(&mut Rewriter)) {
    for function in functions(module).collect::<Vec<_>>() {
        module.edit_nested(function, |body| edit(&mut Rewriter::new(body, None)));
    }
}

fn add_function(module: &mut Body, function: Body) {
    let op = module.adopt(function);
    module.move_op(op, InsertPoint::End(top_block(module)));
}

fn has_op(module: &Body, test: impl Fn(&Body, Op) -> bool) -> bool {
    functions(module)
        .filter_map(|op| module.nested(op))
        .any(|body| body.walk(body.root()).any(|op| test(body, op)))
}
