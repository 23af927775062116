//! The constraint ops of one definition, as trees.

use std::collections::HashMap;
use std::sync::Arc;

use laminir::*;

use super::{Catalog, Loader, Site, full_name, marks};
use crate::extensions::{EACH, NARROWED, OPTIONAL};
use crate::ops::sort_of;
use crate::{
    AllOf, Any, AnyOf, Base, Count, Definition, Is, ParametricOp, RegionOp, Regions, ValueList,
};

/// Checking a value may visit every node of a tree, and each use of a constraint repeats its nodes.
const MAX_NODES: usize = 100_000;
const MAX_DEPTH: usize = 100;

struct Node {
    tree: ConstraintTree,
    /// With each shared part counted once for each use.
    size: usize,
    depth: usize,
}

pub struct Constraints<'a> {
    body: &'a Body,
    /// An error only counts once a field depends on it.
    nodes: HashMap<Value, Result<Node>>,
}

impl<'a> Constraints<'a> {
    pub fn read(loader: &Loader, site: &Site<'a>, definition: &Definition) -> Result<Self> {
        let body = site.body;
        let mut constraints = Self {
            body,
            nodes: HashMap::new(),
        };
        // The verifier has seen to it that each operand is defined before its use.
        for (position, op) in definition.ops(body).enumerate() {
            let &[value] = body.results(op) else { continue };
            let node = match constraints.parts(op) {
                Err(error) => Err(error),
                Ok(parts) => match plain_tree(loader, site, op, &parts)? {
                    Some(tree) => Ok(finish(loader, body, op, position, tree, &parts)?),
                    None => Err(not_loadable(body, value)),
                },
            };
            constraints.nodes.insert(value, node);
        }
        Ok(constraints)
    }

    fn node(&self, value: Value) -> Result<&Node> {
        match self.nodes.get(&value) {
            Some(node) => node.as_ref().map_err(Diagnostic::clone),
            None => Err(not_loadable(self.body, value)),
        }
    }

    fn parts(&self, op: Op) -> Result<Vec<&Node>> {
        let operands = self.body.operands(op).iter();
        operands.map(|&operand| self.node(operand)).collect()
    }

    pub fn tree(&self, value: Value) -> Result<ConstraintTree> {
        Ok(self.node(value)?.tree.clone())
    }

    pub fn trees(&self, values: &[Value]) -> Result<Vec<ConstraintTree>> {
        values.iter().map(|&value| self.tree(value)).collect()
    }
}

pub fn not_loadable(body: &Body, value: Value) -> Diagnostic {
    let message = "this is not a constraint that can be checked at run time";
    match body.defining_op(value) {
        Some(op) => body.error_at(op, "is not a constraint that can be checked at run time"),
        None => Diagnostic::error(body.value_location(value), message),
    }
}

/// What `op` admits, apart from being a variable. `None` if it is no constraint.
fn plain_tree(
    loader: &Loader,
    site: &Site,
    op: Op,
    parts: &[&Node],
) -> Result<Option<ConstraintTree>> {
    let body = site.body;
    let parts = || parts.iter().map(|it| it.tree.clone()).collect::<Vec<_>>();
    let tree = if body.is::<Any>(op) {
        ConstraintTree::Any
    } else if body.is::<AnyOf>(op) {
        ConstraintTree::AnyOf(parts())
    } else if body.is::<AllOf>(op) {
        ConstraintTree::AllOf(parts())
    } else if let Some(is) = body.cast::<Is>(op) {
        ConstraintTree::is(is.expected)
    } else if let Some(op) = body.cast::<Base>(op) {
        let base = match op.base_ref {
            Some(path) => referenced_base(loader, site, op.id, path)?,
            None => named_base(loader, body, op.id, op.base_name.unwrap_or_default())?,
        };
        ConstraintTree::Base(base.sort(), base.name())
    } else if let Some(op) = body.cast::<ParametricOp>(op) {
        let base = referenced_base(loader, site, op.id, op.base)?;
        let wanted = base.parameter_names().len();
        let given = op.parameters.len();
        if given != wanted {
            // As in MLIR, the dialect loads, and this constraint admits nothing.
            let message = format_args!(
                "this admits nothing: it has {given} operands, but {base} has {wanted} parameters"
            );
            loader.warn(body.location(&op), message);
        }
        ConstraintTree::Parametric(base, parts())
    } else {
        return Ok(None);
    };
    Ok(Some(tree))
}

/// Applies the extensions of `op` to its tree, and makes that a variable if it matters.
fn finish(
    loader: &Loader,
    body: &Body,
    op: Op,
    position: usize,
    mut tree: ConstraintTree,
    parts: &[&Node],
) -> Result<Node> {
    let size = 1 + parts.iter().map(|part| part.size).sum::<usize>();
    let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
    if size > MAX_NODES || depth > MAX_DEPTH {
        let limits = format_args!("{MAX_NODES} constraints, in {MAX_DEPTH} levels");
        return Err(body.error_at(op, format_args!("expands past the limit of {limits}")));
    }

    let is_one_value = matches!(tree, ConstraintTree::Is(_));
    if let Some(words) = marks::read::<str>(body, op, NARROWED)? {
        let catalog = loader.catalog.get_or_init(|| Catalog::new(loader.context));
        match catalog.find(words) {
            Some(narrower) => tree = ConstraintTree::AllOf(vec![tree, narrower]).named(words),
            None => loader.warn(
                body.location(op),
                format_args!("this tool has no test for \"{words}\", so this admits {tree}"),
            ),
        }
    }

    let value = body.result(op);
    if !marks::has(body, op, EACH)? && !is_one_value && is_met_twice(body, value) {
        let unnamed = format!("#{position}");
        let name = Ident::new(body.source_name(value).unwrap_or(&unnamed));
        tree = ConstraintTree::Variable(name, Arc::new(tree));
    }
    Ok(Node { tree, size, depth })
}

/// Whether checking one op, type or attribute could ask `constraint` about two things. If not, it
/// needs no variable.
fn is_met_twice(body: &Body, constraint: Value) -> bool {
    let defining_op = body.defining_op(constraint);
    let is_optional = defining_op.is_some_and(|op| body.attribute(op, OPTIONAL).is_some());
    let mut uses = body.uses(constraint);
    let Some(only) = uses.next() else {
        return false;
    };
    if is_optional || uses.next().is_some() {
        true
    } else if body.is::<ValueList>(only.op) {
        // A view of the list would read all its names, for each of its constraints.
        let listed = body.attribute(only.op, "variadicity");
        let counts = listed.and_then(|it| it.get::<crate::Variadicities>());
        counts.is_some_and(|it| it.counts[only.index] == Count::Variadic)
    } else if let Some(region) = body.cast::<RegionOp>(only.op) {
        body.users(region.output)
            .filter(|&it| body.is::<Regions>(it))
            .count()
            > 1
    } else {
        body.attribute(only.op, EACH).is_some()
    }
}

fn referenced_base(loader: &Loader, site: &Site, op: Op, path: SymbolPath) -> Result<EntityBase> {
    let find = || {
        let (body, definition) = match (site.parent, path.names()) {
            (Some((body, parent)), names) => body.resolve_symbol(parent, names, None)?,
            (None, names) => site.body.resolve_symbol(op, &names[1..], None)?,
        };
        let key = (sort_of(body, definition)?, full_name(body, definition));
        loader.bases.get(&key).copied()
    };
    let missing = || format!("refers to {path}, which defines no type or attribute in its module");
    find().ok_or_else(|| site.body.error_at(op, missing()))
}

/// The base that `name`, with its sigil, stands for.
fn named_base(loader: &Loader, body: &Body, op: Op, name: &'static str) -> Result<EntityBase> {
    let (sort, name) = match name.strip_prefix('!') {
        Some(name) => (Sort::Type, name),
        None => (Sort::Attribute, name.strip_prefix('#').unwrap_or(name)),
    };
    let known = || {
        let loaded = loader.bases.values().copied();
        let all = EntityBase::builtins()
            .chain(loader.context.bases())
            .chain(loaded);
        all.filter(|base| base.sort() == sort)
    };
    let found = loader.bases.get(&(sort, name)).copied();
    let found = found
        .or_else(|| loader.context.base(sort, name))
        .or_else(|| EntityBase::builtin(sort, name));
    found.ok_or_else(|| {
        let noun = sort.noun();
        let hint = did_you_mean(name, known().map(EntityBase::name));
        body.error_at(
            op,
            format_args!("names the {noun} '{name}', which is not known{hint}"),
        )
    })
}

impl Loader<'_> {
    fn warn(&self, location: Location, message: impl std::fmt::Display) {
        let warning = Diagnostic::new(Severity::Warning, location, message);
        self.warnings.borrow_mut().push(warning);
    }
}
