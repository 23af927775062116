//! Which function calls which, across all the bodies under a root.

use foldhash::HashMap;
use laminir_core::{Body, Branch, CallLike, FunctionLike, Ident, Op, Trait, Visibility};

/// One of the bodies of a [`CallGraph`]. They are numbered in the order of the text, from the root.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct BodyId(usize);

impl BodyId {
    /// The outermost body.
    pub const ROOT: Self = Self(0);

    /// Its number.
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Default)]
struct Node {
    /// The body around it, and the op of that which it belongs to.
    parent: Option<(BodyId, Op)>,
    is_defined: bool,
    is_closed: bool,
    returns_plainly: bool,
    calls: Vec<(Op, BodyId)>,
    callers: Vec<(BodyId, Op)>,
}

/// The direct calls between functions that have a [`Body`] of their own. A call with other types
/// than its function is left out, and counts as an unseen caller.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "
///     func.func private @helper() { return }
///     func.func @main() { call @helper() : () -> ()  return }")?;
/// let graph = CallGraph::new(&module);
/// let unit = |index: usize| graph.child(laminir::BodyId::ROOT, module.nested_ops()[index]).unwrap();
/// let [helper, main] = [unit(0), unit(1)];
///
/// assert_eq!(graph.calls(main)[0].1, helper);
/// assert!(graph.is_closed(helper) && !graph.is_closed(main));
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct CallGraph {
    nodes: Vec<Node>,
    callees: HashMap<(BodyId, Op), BodyId>,
    children: HashMap<(BodyId, Op), BodyId>,
    enters_tables: bool,
    includes_converting_calls: bool,
    /// The calls through a nested reference.
    nested_calls: Vec<(BodyId, Op)>,
    has_symbol_constant: bool,
}

/// The closest symbol table around an op, unless that is outside the root.
type Table<'a> = Option<(BodyId, &'a Body, Op)>;

/// Whether `call` has exactly the types of the function at `path`. A dialect may allow a call that
/// converts them.
fn passes_values_as_they_are(body: &Body, call: Op, table: Table, path: &[Ident]) -> bool {
    let signature = table.and_then(|(_, holder, table)| {
        let (holder, function) = holder.resolve_symbol(table, path, None)?;
        holder.ask::<dyn FunctionLike, _>(function, |function| function.signature())
    });
    signature.is_some_and(|signature| body.call_matches(call, signature))
}

impl CallGraph {
    /// Analyzes `root` and the bodies nested in it, in linear time.
    pub fn new(root: &Body) -> Self {
        Self::build(root, true, false)
    }

    /// Analyzes the symbol table `root` alone. A table with a body of its own inside it is a body
    /// without calls, since nothing in that can name what is outside. A pass that visits every
    /// table thus stays linear.
    pub fn of_table(root: &Body) -> Self {
        Self::build(root, false, false)
    }

    /// As [`of_table`](Self::of_table), but with the calls whose types differ from those of their
    /// function too. It tells what runs, and not which values arrive, so it does not suit dataflow.
    pub fn with_converting_calls(root: &Body) -> Self {
        Self::build(root, false, true)
    }

    fn build(root: &Body, enters_tables: bool, includes_converting_calls: bool) -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            callees: Default::default(),
            children: Default::default(),
            enters_tables,
            includes_converting_calls,
            nested_calls: Vec::new(),
            has_symbol_constant: false,
        };
        graph.add(root, None);
        graph.scan(BodyId::ROOT, root, root.root(), None, false);
        if graph.has_symbol_constant {
            for site in &graph.nested_calls {
                graph.callees.remove(site);
            }
        }
        graph
    }

    fn add(&mut self, body: &Body, parent: Option<(BodyId, Op)>) {
        let unit = BodyId(self.nodes.len());
        let root = body.root();
        let code = body
            .interface::<dyn FunctionLike>(root)
            .and_then(|function| function.code(body, root));
        let is_defined = code.is_some();
        let mut ends = code
            .into_iter()
            .flat_map(|code| body.blocks(code))
            .map(|block| body.last_op(block));
        let is_plain_return = |end: Op| {
            let function = body.interface::<dyn FunctionLike>(root);
            body.kind(end).has(Trait::ReturnLike)
                && function.is_some_and(|function| {
                    body.types_of(body.operands(end)) == function.signature().results
                })
        };
        let returns_plainly = ends.all(|end| {
            end.is_some_and(|end| is_plain_return(end) || body.implements::<dyn Branch>(end))
        });
        let is_closed =
            is_defined && parent.is_some() && body.visibility(root) == Visibility::Private;
        self.nodes.push(Node {
            parent,
            is_defined,
            is_closed,
            returns_plainly,
            ..Node::default()
        });
        self.children.extend(parent.map(|parent| (parent, unit)));
        if self.leaves_out(unit, body) {
            return;
        }
        for op in body.nested_ops() {
            self.add(
                body.nested(op).expect("the op has a body"),
                Some((unit, op)),
            );
        }
    }

    /// Whether what is inside `body`, the body of `unit`, is no part of the graph.
    fn leaves_out(&self, unit: BodyId, body: &Body) -> bool {
        !self.enters_tables
            && unit != BodyId::ROOT
            && body.kind(body.root()).has(Trait::SymbolTable)
    }

    /// `is_opaque` holds inside an unregistered op, which may be a table, or may give calls another
    /// meaning.
    fn scan<'a>(
        &mut self,
        unit: BodyId,
        body: &'a Body,
        op: Op,
        mut table: Table<'a>,
        mut is_opaque: bool,
    ) {
        let callee = body.ask::<dyn CallLike, _>(op, |call| call.callee());
        let mut callee = callee.filter(|_| !is_opaque);
        body.for_each_symbol_ref(op, |path| {
            self.has_symbol_constant |= body.kind(op).has(Trait::ConstantLike);
            let is_call = callee.take_if(|it| it.path() == Some(path)).is_some()
                && (self.includes_converting_calls
                    || passes_values_as_they_are(body, op, table, path));
            if !is_call {
                return self.expose(table, path);
            }
            self.add_call((unit, op), self.resolve(table, path));
            if path.len() > 1 {
                self.nested_calls.push((unit, op));
            }
        });
        let nested = body
            .nested(op)
            .map(|nested| (self.children[&(unit, op)], nested, nested.root()));
        let (unit, body, op) = nested.unwrap_or((unit, body, op));
        is_opaque |= !body.kind(op).is_registered();
        self.nodes[unit.0].is_closed &= !is_opaque || nested.is_none();
        if self.leaves_out(unit, body) {
            return;
        }
        if body.kind(op).has(Trait::SymbolTable) {
            table = Some((unit, body, op));
            body.for_each_symbol_ref(op, |path| self.expose(table, path));
        }
        let blocks = body
            .regions(op)
            .iter()
            .flat_map(|&region| body.blocks(region));
        for child in blocks.flat_map(|block| body.ops(block)) {
            self.scan(unit, body, child, table, is_opaque);
        }
    }

    fn resolve(&self, table: Table, path: &[Ident]) -> Option<BodyId> {
        let (mut unit, mut body, mut op) = table?;
        for name in path {
            op = body.symbol_in(op, name.as_str())?;
            if let Some(nested) = body.nested(op) {
                unit = self.child(unit, op)?;
                body = nested;
                op = nested.root();
            }
        }
        (op == body.root()).then_some(unit)
    }

    fn expose(&mut self, table: Table, path: &[Ident]) {
        if let Some(unit) = self.resolve(table, path) {
            self.nodes[unit.0].is_closed = false;
        }
    }

    fn add_call(&mut self, site: (BodyId, Op), callee: Option<BodyId>) {
        let Some(callee) = callee.filter(|callee| self.nodes[callee.0].is_defined) else {
            return;
        };
        self.callees.insert(site, callee);
        self.nodes[site.0.0].calls.push((site.1, callee));
        self.nodes[callee.0].callers.push(site);
    }

    /// Every body.
    pub fn units(&self) -> impl DoubleEndedIterator<Item = BodyId> + use<> {
        (0..self.nodes.len()).map(BodyId)
    }

    /// The body around `unit`, and the op of that body which `unit` belongs to.
    pub fn parent(&self, unit: BodyId) -> Option<(BodyId, Op)> {
        self.nodes[unit.0].parent
    }

    /// The body that belongs to `op`, an op of `unit`.
    pub fn child(&self, unit: BodyId, op: Op) -> Option<BodyId> {
        self.children.get(&(unit, op)).copied()
    }

    /// The body of `unit`, given the `root` that was analyzed.
    pub fn body<'a>(&self, root: &'a Body, unit: BodyId) -> &'a Body {
        let nested = |(parent, op)| {
            self.body(root, parent)
                .nested(op)
                .expect("the op has a body")
        };
        self.parent(unit).map_or(root, nested)
    }

    /// Edits the body of `unit`, given the `root` that was analyzed.
    pub fn edit(&self, root: &mut Body, unit: BodyId, edit: &mut dyn FnMut(&mut Body)) {
        match self.parent(unit) {
            None => edit(root),
            Some((parent, op)) => self.edit(root, parent, &mut |around| {
                around.edit_nested(op, &mut *edit);
            }),
        }
    }

    /// Whether `unit` is a function with code.
    pub fn is_defined(&self, unit: BodyId) -> bool {
        self.nodes[unit.0].is_defined
    }

    /// Whether `unit` is a private function with code, that nothing but its
    /// [`callers`](Self::callers) names.
    pub fn is_closed(&self, unit: BodyId) -> bool {
        self.nodes[unit.0].is_closed
    }

    /// Makes `unit` count as a function that unseen code may call.
    pub fn treat_as_open(&mut self, unit: BodyId) {
        self.nodes[unit.0].is_closed = false;
    }

    /// Whether each block of the function `unit` ends in a branch or in a return of its results.
    pub fn returns_plainly(&self, unit: BodyId) -> bool {
        self.nodes[unit.0].returns_plainly
    }

    /// The function with code that `op`, an op of `unit`, calls, if facts about values hold on both
    /// sides of the call. They do not between tables where a constant may be a symbol, since a name
    /// means something else in each.
    pub fn callee(&self, unit: BodyId, op: Op) -> Option<BodyId> {
        self.callees.get(&(unit, op)).copied()
    }

    /// The calls in `unit` to functions with code, in the order of the text.
    pub fn calls(&self, unit: BodyId) -> &[(Op, BodyId)] {
        &self.nodes[unit.0].calls
    }

    /// The direct calls to `unit`.
    pub fn callers(&self, unit: BodyId) -> &[(BodyId, Op)] {
        &self.nodes[unit.0].callers
    }

    /// The groups of bodies that all lead to each other through calls, with callees before their
    /// callers.
    pub fn components(&self) -> Vec<Vec<BodyId>> {
        let mut graph = petgraph::graph::DiGraph::<BodyId, ()>::new();
        let nodes: Vec<_> = self.units().map(|unit| graph.add_node(unit)).collect();
        for unit in self.units() {
            graph.extend_with_edges(
                self.calls(unit)
                    .iter()
                    .map(|&(_, to)| (nodes[unit.0], nodes[to.0])),
            );
        }
        let components = petgraph::algo::kosaraju_scc(&graph).into_iter();
        components
            .map(|members| members.into_iter().map(|node| graph[node]).collect())
            .collect()
    }
}
