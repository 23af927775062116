//! The functions of a symbol table, and their calls.

use laminir::BodyId;
use laminir::prelude::*;

/// Functions that all call each other, or one that is in no cycle of calls.
pub struct Group {
    pub functions: Vec<Function>,
    pub is_recursive: bool,
}

/// A function that is directly in the table.
#[derive(Clone, Copy)]
pub struct Function {
    pub op: Op,
    pub name: Ident,
    /// Whether all that can call it is in sight.
    pub is_closed: bool,
}

/// The functions in `table`, each after those that it calls. Declarations come first.
pub fn callees_first(table: &Body) -> Vec<Group> {
    let graph = CallGraph::of_table(table);
    let function = |&unit: &BodyId| {
        let (parent, op) = graph.parent(unit)?;
        require(parent == BodyId::ROOT && table.implements::<dyn FunctionLike>(op))?;
        Some(Function {
            op,
            name: Ident::new(table.symbol_name(op)?),
            is_closed: graph.is_closed(unit)
                && graph
                    .callers(unit)
                    .iter()
                    .all(|call| graph.is_defined(call.0)),
        })
    };
    let mut components = graph.components();
    components.sort_by_key(|units| graph.is_defined(units[0]));
    let group = |units: Vec<BodyId>| Group {
        is_recursive: units.len() > 1
            || graph.calls(units[0]).iter().any(|call| call.1 == units[0]),
        functions: units.iter().filter_map(function).collect(),
    };
    components
        .into_iter()
        .map(group)
        .filter(|group| !group.functions.is_empty())
        .collect()
}

/// The ops in `table` that have a body of their own and are no functions, such as modules.
pub fn inner_tables(table: &Body) -> Vec<Op> {
    let mut ops = table.nested_ops();
    ops.retain(|&op| !table.implements::<dyn FunctionLike>(op));
    ops
}

/// The signature of the root of `body`, if that is a function.
pub fn signature(body: &Body) -> Option<&'static FunctionType> {
    body.ask::<dyn FunctionLike, _>(body.root(), |function| function.signature())
}

/// The entry block of the root of `body`, unless that is a declaration.
pub fn entry(body: &Body) -> Option<Block> {
    body.entry(*body.regions(body.root()).first()?)
}

/// The ops that return from the root of `body`.
pub fn returns(body: &Body) -> Vec<Op> {
    let regions = body.regions(body.root()).iter();
    regions
        .flat_map(|&region| body.region_exits(region))
        .collect()
}

/// The function of the nearest table that `op` calls, and the position of its first argument.
pub fn direct_call(op: Op, body: &Body) -> Option<(Ident, usize)> {
    let found = body.ask::<dyn CallLike, _>(op, |call| match call.callee() {
        Callee::Symbol(name) => Some((name, body.operands(op).len() - call.arguments().len())),
        _ => None,
    });
    found.flatten()
}

/// The attribute `name` of argument number `position` of the root of `body`.
pub fn argument_attribute(body: &Body, position: usize, name: &str) -> Option<Attribute> {
    let all = body.attribute(body.root(), "arg_attrs")?.as_array()?;
    let entries = all.get(position)?.as_dictionary()?;
    entries
        .iter()
        .find(|(key, _)| key.as_str() == name)
        .map(|&(_, value)| value)
}

/// `op`, a function or a call, with other dictionaries in `property`, if it has that.
pub fn with_dictionaries(
    new: NewOp,
    property: &str,
    edit: impl FnOnce(&mut Vec<Attribute>),
) -> NewOp {
    let Some(mut all) = new
        .property(property)
        .and_then(Attribute::as_array)
        .map(<[_]>::to_vec)
    else {
        return new;
    };
    edit(&mut all);
    if all.is_empty() {
        return new.without_attribute(property);
    }
    new.with_attributes(&[(property.into(), Attribute::array(all))])
}

/// Gives the function that is the root of `rw` another signature. `adjust` may change more of it.
pub fn set_signature(
    rw: &mut Rewriter,
    inputs: &[Type],
    results: &[Type],
    adjust: impl FnOnce(NewOp) -> NewOp,
) -> Result {
    let root = rw.root();
    let ty = Type::function(inputs, results);
    let changed =
        rw.ask::<dyn FunctionLike, _>(root, |function| function.with_signature(rw, root, ty));
    let changed = changed
        .flatten()
        .ok_or_else(|| rw.error_at(root, "does not let a pass change its signature"))?;
    rw.update(root, adjust(changed));
    Ok(())
}
