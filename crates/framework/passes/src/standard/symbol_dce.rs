//! `--symbol-dce`.
//!
//! ```mlir
//! func.func private @used()                    func.func private @used()
//! func.func private @unused()          ==>     func.func @main() { call @used() ... }
//! func.func @main() { call @used() ... }
//! ```

use foldhash::{HashMap, HashSet};
use laminir_core::{Body, Ident, Op, Result, Trait, Visibility};

use crate::{Pass, PassContext};

/// Erases the symbols that are not public, and that no chain of references leads to from what is
/// kept.
///
/// Nothing inside an unregistered op is erased, as it is unknown how references reach it.
#[derive(Default)]
pub struct SymbolDce;

impl Pass for SymbolDce {
    const NAME: &str = "symbol-dce";
    const SUMMARY: &str = "Erase private symbols that nothing uses";
    const SUITS_ANY_INDEX: bool = true;

    fn run(&self, cx: &mut PassContext) -> Result {
        let root = cx.root();
        if !cx.kind(root).has(Trait::SymbolTable) {
            return Err(cx.error_at(root, "is not a symbol table, which 'symbol-dce' needs"));
        }
        let mut graph = Graph::default();
        let is_hidden = cx.enclosing().is_none() || is_hidden(cx, root);
        graph.scan(
            cx,
            root,
            Place {
                owner: None,
                table: (cx, root),
                is_hidden,
                is_opaque: false,
            },
        );
        let dead = graph.unreached();
        if !dead.is_empty() {
            erase(cx.body_mut(), &dead);
        }
        Ok(())
    }
}

/// An op of any body. Nested bodies are boxed, so their addresses stay the same while they are
/// edited.
type Symbol = (*const Body, Op);

/// Where an op is.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The closest symbol around it that could be erased.
    owner: Option<Symbol>,
    /// The closest symbol table around it.
    table: (&'a Body, Op),
    /// Whether nothing outside the pass's root can name it.
    is_hidden: bool,
    /// Whether it is inside an unregistered op.
    is_opaque: bool,
}

#[derive(Default)]
struct Graph {
    erasable: HashSet<Symbol>,
    /// What each erasable symbol refers to, and under `None` what all the rest does.
    references: HashMap<Option<Symbol>, Vec<Symbol>>,
}

impl Graph {
    /// Scans `op` and all that is in it.
    fn scan<'a>(&mut self, body: &'a Body, op: Op, mut place: Place<'a>) {
        body.for_each_symbol_ref(op, |path| self.refer(place, path));
        let (body, op) = body
            .nested(op)
            .map_or((body, op), |nested| (nested, nested.root()));
        let is_table = body.kind(op).has(Trait::SymbolTable);
        if is_table {
            // The attributes of a table may mean its own symbols too.
            place.table = (body, op);
            body.for_each_symbol_ref(op, |path| self.refer(place, path));
        }
        place.is_opaque |= !body.kind(op).is_registered();
        let blocks = body
            .regions(op)
            .iter()
            .flat_map(|&region| body.blocks(region));
        for child in blocks.flat_map(|block| body.ops(block)) {
            let mut inner = place;
            if is_table && !place.is_opaque && is_erasable(body, child, place.is_hidden) {
                self.erasable.insert((body, child));
                inner.owner = Some((body, child));
            }
            inner.is_hidden = place.is_hidden || is_table && is_hidden(body, child);
            self.scan(body, child, inner);
        }
    }

    /// Every symbol on the path is used, not only the last.
    fn refer(&mut self, place: Place, path: &[Ident]) {
        let (mut body, mut table) = place.table;
        for name in path {
            let Some(symbol) = body.symbol_in(table, name.as_str()) else {
                return;
            };
            self.references
                .entry(place.owner)
                .or_default()
                .push((body, symbol));
            (body, table) = body
                .nested(symbol)
                .map_or((body, symbol), |nested| (nested, nested.root()));
        }
    }

    fn unreached(mut self) -> HashSet<Symbol> {
        let mut pending = self.references.remove(&None).unwrap_or_default();
        while let Some(symbol) = pending.pop() {
            self.erasable.remove(&symbol);
            pending.extend(self.references.remove(&Some(symbol)).unwrap_or_default());
        }
        self.erasable
    }
}

/// Whether a reference from outside its table cannot lead into `op`.
fn is_hidden(body: &Body, op: Op) -> bool {
    body.symbol_name(op).is_none() || body.visibility(op) == Visibility::Private
}

fn is_erasable(body: &Body, op: Op, is_table_hidden: bool) -> bool {
    body.kind(op).has(Trait::Symbol)
        && body.symbol_name(op).is_some()
        && body
            .results(op)
            .iter()
            .all(|&result| body.is_unused(result))
        && match body.visibility(op) {
            Visibility::Public => false,
            Visibility::Private => true,
            Visibility::Nested => is_table_hidden,
        }
}

fn erase(body: &mut Body, dead: &HashSet<Symbol>) {
    let address = std::ptr::from_ref(body);
    let ops: Vec<Op> = body
        .walk_post_order(body.root())
        .filter(|&op| dead.contains(&(address, op)))
        .collect();
    ops.into_iter().for_each(|op| body.erase_op(op));
    for op in body.nested_ops() {
        body.edit_nested(op, |nested| erase(nested, dead));
    }
}
