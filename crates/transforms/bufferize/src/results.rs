//! Passes that remove memrefs from the results of functions.
//!
//! ```mlir
//! func.func private @f(%a: memref<4xf32>) -> (memref<4xf32>, memref<2xf32>)    // returns %a, %new
//! // --drop-equivalent-buffer-results, and then --buffer-results-to-out-params:
//! func.func private @f(%a: memref<4xf32>, %out: memref<2xf32>)
//! ```

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_bufferization::{allocate, before_casts, can_allocate, cast_buffer};
use laminir_memref::{Alloc, MemCopy};

use crate::functions::{
    Function, callees_first, direct_call, entry, inner_tables, returns, set_signature, signature,
    with_dictionaries,
};

/// What a caller uses in the place of a result that is gone.
#[derive(Clone, Copy)]
enum Instead {
    /// The argument at this position.
    Argument(usize),
    /// A new buffer, which it passes as one more argument.
    NewBuffer,
}

/// For each result of a function, what replaces it.
type Change = Vec<Option<Instead>>;

/// Lets `change` edit each function that may be changed, and then adapts the calls. A function is
/// edited once its calls of earlier ones are adapted.
fn change_functions(
    rw: &mut Rewriter,
    includes_public: bool,
    change: &dyn Fn(&mut Rewriter) -> Result<Change>,
) -> Result {
    let mut changes = HashMap::default();
    let addressed = addressed_functions(rw);
    for group in callees_first(rw) {
        let mut own = HashMap::default();
        for &Function { op, name, .. } in &group.functions {
            rw.inside(op, |rw| adapt_calls(&changes, rw));
            if !addressed.contains(&name)
                && (includes_public || rw.visibility(op) == Visibility::Private)
            {
                let made = rw.inside(op, change).expect("the function has a body")?;
                own.extend(made.iter().any(Option::is_some).then_some((name, made)));
            }
        }
        for function in group.functions.iter().filter(|_| group.is_recursive) {
            rw.inside(function.op, |rw| adapt_calls(&own, rw));
        }
        changes.extend(own);
    }
    adapt_calls(&changes, rw);
    for table in inner_tables(rw) {
        rw.inside(table, |rw| change_functions(rw, includes_public, change))
            .expect("the op has a body")?;
    }
    Ok(())
}

/// The symbols that something other than a direct call names.
fn addressed_functions(table: &Body) -> foldhash::HashSet<Ident> {
    let mut names = foldhash::HashSet::default();
    let nested = table
        .nested_ops()
        .into_iter()
        .filter_map(|op| table.nested(op));
    for body in nested.chain([table]) {
        for op in body
            .walk(body.root())
            .filter(|&op| direct_call(op, body).is_none())
        {
            body.for_each_symbol_ref(op, |path| names.extend(path));
        }
    }
    names
}

fn kept<T: Copy>(items: &[T], change: &Change) -> Vec<T> {
    let pairs = items
        .iter()
        .zip(change)
        .filter(|(_, instead)| instead.is_none());
    pairs.map(|(&item, _)| item).collect()
}

/// `op`, a function or a call, without the attributes of the results that are gone, and with `added`
/// for each new argument.
fn with_changed_attributes(op: NewOp, change: &Change, added: Attribute) -> NewOp {
    let count = change
        .iter()
        .filter(|instead| matches!(instead, Some(Instead::NewBuffer)))
        .count();
    let op = with_dictionaries(op, "res_attrs", |all| *all = kept(all, change));
    with_dictionaries(op, "arg_attrs", |all| all.resize(all.len() + count, added))
}

fn adapt_calls(changes: &HashMap<Ident, Change>, rw: &mut Rewriter) {
    let calls = rw
        .walk(rw.root())
        .filter_map(|op| Some((op, direct_call(op, rw)?)));
    for (op, (name, first)) in calls.collect::<Vec<_>>() {
        let Some(change) = changes.get(&name) else {
            continue;
        };
        rw.focus(op);
        let types = rw.types_of(rw.results(op));
        let mut operands = rw.operands(op).to_vec();
        let mut replacements = Vec::new();
        for (instead, &ty) in change.iter().zip(&types) {
            replacements.push(instead.map(|instead| match instead {
                Instead::Argument(position) => cast_buffer(rw, operands[first + position], ty),
                Instead::NewBuffer => {
                    let buffer = allocate(
                        rw,
                        ty,
                        &Mixed::join(&[], ty.shape().unwrap_or_default()),
                        None,
                    );
                    operands.push(buffer);
                    buffer
                }
            }));
        }
        let call = rw
            .blueprint(op)
            .with_operands(&operands)
            .with_result_types(&kept(&types, change));
        let call = rw.build(with_changed_attributes(
            call,
            change,
            Attribute::dictionary([]),
        ));
        let mut remaining = rw.results(call).iter().copied();
        let results: Vec<Value> = replacements
            .into_iter()
            .filter_map(|it| it.or_else(|| remaining.next()))
            .collect();
        rw.replace(op, results);
    }
}

/// Removes results from the function that is the root of `rw`, and gives it these `inputs`.
fn remove_results(rw: &mut Rewriter, change: &Change, inputs: &[Type], added: Attribute) -> Result {
    if change.iter().all(Option::is_none) {
        return Ok(());
    }
    for exit in returns(rw) {
        let operands = rw.operands(exit).to_vec();
        rw.update(
            exit,
            rw.blueprint(exit).with_operands(&kept(&operands, change)),
        );
    }
    let old = signature(rw).expect("it is a function");
    set_signature(rw, inputs, &kept(&old.results, change), |mut function| {
        if added != Attribute::dictionary([]) && function.property("arg_attrs").is_none() {
            let blank = Attribute::array(vec![Attribute::dictionary([]); old.inputs.len()]);
            function = function.with_attributes(&[("arg_attrs".into(), blank)]);
        }
        with_changed_attributes(function, change, added)
    })
}

/// Removes each result of a function that is always one of its arguments.
#[derive(Default)]
pub struct DropEquivalentResults {
    /// Whether public functions change too.
    pub includes_public: bool,
}

impl DropEquivalentResults {
    /// Runs on the functions in the root of `rw`.
    pub fn apply(&self, rw: &mut Rewriter) -> Result {
        change_functions(rw, self.includes_public, &|rw| {
            let FunctionType { inputs, results } = signature(rw).expect("it is a function");
            let arguments = entry(rw).map_or(&[][..], |block| rw.arguments(block));
            let exits = returns(rw);
            let instead = |number: usize| {
                let mut returned = exits
                    .iter()
                    .map(|&exit| before_casts(rw.operands(exit)[number], rw));
                let first = returned.next().filter(|_| results[number].is_memref())?;
                let position = arguments.iter().position(|&argument| argument == first)?;
                let can_cast = laminir_memref::Cast::is_possible(inputs[position], results[number])
                    || inputs[position] == results[number];
                (can_cast && returned.all(|other| other == first))
                    .then_some(Instead::Argument(position))
            };
            let change = (0..results.len()).map(instead).collect();
            remove_results(rw, &change, inputs, Attribute::dictionary([]))?;
            Ok(change)
        })
    }
}

impl Pass for DropEquivalentResults {
    const NAME: &str = "drop-equivalent-buffer-results";
    const SUMMARY: &str = "Remove the results of functions that are always one of their arguments";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "modify-public-functions",
            "Change public functions too",
            &mut self.includes_public,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.rewrite(|rw| self.apply(rw))
    }
}

/// Makes callers allocate the memrefs that functions return, and pass them as arguments. A function
/// copies its results there.
#[derive(Default)]
pub struct ResultsToOutParams {
    includes_public: bool,
    marks_arguments: bool,
    hoists_allocations: bool,
}

impl ResultsToOutParams {
    fn change(&self, rw: &mut Rewriter) -> Result<Change> {
        let FunctionType { inputs, results } = signature(rw).expect("it is a function");
        let mut inputs = inputs.clone();
        for (number, &ty) in results.iter().enumerate().filter(|(_, ty)| ty.is_memref()) {
            if ty.element_count().is_none() || !can_allocate(ty) {
                return Err(rw.error_at(
                    rw.root(),
                    format_args!("returns {ty}, which a caller cannot allocate"),
                ));
            }
            inputs.push(ty);
            let Some(block) = entry(rw) else { continue };
            let out = rw.add_argument(block, ty);
            let exits = returns(rw);
            for &exit in &exits {
                let buffer = rw.operands(exit)[number];
                // An allocation in a later block may be made many times, and its buffers be alive at once.
                let hoistable = rw
                    .producer::<Alloc>(buffer)
                    .filter(|alloc| exits.len() == 1 && rw.block_of(alloc.id) == Some(block));
                if let Some(alloc) = hoistable.filter(|_| self.hoists_allocations) {
                    rw.replace(&alloc, out);
                } else {
                    rw.focus(exit);
                    rw.build(MemCopy::new(buffer, out));
                }
            }
        }
        let change = results
            .iter()
            .map(|ty| ty.is_memref().then_some(Instead::NewBuffer))
            .collect();
        let mark = self
            .marks_arguments
            .then(|| ("bufferize.result".into(), Attribute::unit()));
        remove_results(rw, &change, &inputs, Attribute::dictionary(mark))?;
        Ok(change)
    }
}

impl Pass for ResultsToOutParams {
    const NAME: &str = "buffer-results-to-out-params";
    const SUMMARY: &str = "Turn the memrefs that functions return into arguments";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "modify-public-functions",
            "Change public functions too",
            &mut self.includes_public,
        );
        options.add(
            "add-result-attr",
            "Mark each new argument with bufferize.result",
            &mut self.marks_arguments,
        );
        options.add(
            "hoist-static-allocs",
            "Use the argument in the place of an allocation that is returned",
            &mut self.hoists_allocations,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.rewrite(|rw| change_functions(rw, self.includes_public, &|rw| self.change(rw)))
    }
}
