//! Symbols that are made inside a function, on their way to the symbol table around it.
//!
//! Functions are edited in parallel, while that table can only be read. So each body keeps its new
//! symbols in an *annex*: a module of its own, where lookups from inside the body find them. When
//! the body is put back, they move into the table just before it. Bodies are put back in the order
//! of the text, so the outcome does not depend on the threads.

use foldhash::{HashMap, HashSet};

use super::{Body, Enclosing, InsertPoint, Mapping, Op};
use crate::entity::Entity;
use crate::{Attribute, AttributeKind, Ident, NamedAttribute, Trait};

/// What becomes of a new symbol if another has taken its name by the time that it arrives.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnClash {
    /// The other stands for both, if the two are declared alike.
    Share,
    /// It gets another name.
    Rename,
}

#[derive(Clone)]
pub(super) struct Annex {
    module: Body,
    /// The ops of `module` that are [renamed](OnClash::Rename) on a clash.
    renamable: HashSet<Op>,
}

impl Body {
    /// A module of the symbols that were made in this body, and are not yet in their table.
    #[inline]
    pub fn new_symbols(&self) -> Option<&Body> {
        self.annex.as_ref().map(|annex| &annex.module)
    }

    /// How many [`new_symbols`](Self::new_symbols) there are.
    #[doc(hidden)]
    #[inline]
    pub fn new_symbol_count(&self) -> usize {
        self.new_symbols()
            .map_or(0, |module| module.top_level_ops().count())
    }

    /// Edits in parallel the bodies of the new symbols after the first `skipped`. `enclosing` is
    /// what is around this body.
    #[doc(hidden)]
    pub fn edit_new_symbols<R: Send>(
        &mut self,
        skipped: usize,
        enclosing: Option<&Enclosing>,
        edit: impl Fn(&mut Body, &Enclosing) -> R + Sync,
    ) -> Vec<R> {
        let Some(annex) = &mut self.annex else {
            return Vec::new();
        };
        let ops: Vec<Op> = annex.module.top_level_ops().skip(skipped).collect();
        let before: HashSet<Op> = annex.module.top_level_ops().collect();
        let results = annex.module.edit_in_parallel(&ops, enclosing, edit);
        // Those that they have made in turn go last, so that the count tells the new from the old.
        let newer: Vec<Op> = annex
            .module
            .top_level_ops()
            .filter(|op| !before.contains(op))
            .collect();
        let end = annex.module.end_of_table();
        for op in newer {
            annex.module.move_op(op, end);
        }
        annex
            .renamable
            .extend(annex.module.arrived_renamable.drain(..));
        results
    }

    /// Adds the root of `symbol` to the annex, and returns it there.
    #[doc(hidden)]
    pub fn add_new_symbol(&mut self, symbol: Body, on_clash: OnClash) -> Op {
        let annex = self.annex.get_or_insert_with(|| {
            let (mut module, _) = Body::module(&self.context);
            module.is_annex = true;
            Box::new(Annex {
                module,
                renamable: HashSet::default(),
            })
        });
        let end = annex.module.end_of_table();
        let op = annex.module.insert_root_of(symbol, end);
        if on_clash == OnClash::Rename {
            annex.renamable.insert(op);
        }
        op
    }

    /// Takes back a symbol that was [added](Self::add_new_symbol).
    #[doc(hidden)]
    pub fn remove_new_symbol(&mut self, op: Op) {
        if let Some(annex) = &mut self.annex {
            annex.module.erase_op(op);
        }
    }

    /// Adds the root of `source` at `point`, with all that is in it.
    pub fn insert_root_of(&mut self, source: Body, point: InsertPoint) -> Op {
        let op = if source.kind(source.root()).has_own_body() {
            self.adopt(source)
        } else {
            self.clone_op(Some(&source), source.root(), &mut Mapping::default())
        };
        self.move_op(op, point);
        op
    }

    /// The op at or around `op` that is directly in a symbol table, if that table is in this body.
    pub fn symbol_table_entry(&self, op: Op) -> Option<Op> {
        let is_table = |parent: Op| self.kind(parent).has(Trait::SymbolTable);
        self.ancestors(op)
            .find(|&outer| self.parent_op(outer).is_some_and(is_table))
    }

    /// `hint`, or that with a number after it, such that it means nothing yet at `from`.
    pub fn unused_symbol_name(
        &mut self,
        hint: &str,
        from: Op,
        enclosing: Option<&Enclosing>,
    ) -> Ident {
        let mut name = Ident::new(hint);
        while self.resolve_symbol(from, &[name], enclosing).is_some() {
            // Going on from the last number makes many symbols with one hint take linear time.
            self.last_symbol_number += 1;
            name = Ident::new(&format!("{hint}_{}", self.last_symbol_number));
        }
        name
    }

    /// Whether `op` is of the kind of `other`, an op of `other_body`, and has its properties.
    pub fn is_declared_like(&self, op: Op, other_body: &Body, other: Op) -> bool {
        self.kind(op) == other_body.kind(other)
            && self.properties(op) == other_body.properties(other)
    }

    /// Moves the new symbols of the body of `op` into the table around it, or else into the annex of
    /// this body.
    #[doc(hidden)]
    pub fn receive_symbols(&mut self, op: Op, enclosing: Option<&Enclosing>) {
        let nested = self
            .op_mut(op)
            .rare
            .as_mut()
            .and_then(|rare| rare.nested.as_mut());
        let Some(mut annex) = nested.and_then(|nested| nested.annex.take()) else {
            return;
        };
        let entry = self.symbol_table_entry(op);
        let mut arrivals = Vec::new();
        let mut renamed = HashMap::default();
        for symbol in annex.module.top_level_ops().collect::<Vec<_>>() {
            let name = annex.module.symbol_name(symbol).map(Ident::new);
            let rival = name.and_then(|name| self.resolve_symbol(op, &[name], enclosing));
            let on_clash = if annex.renamable.contains(&symbol) {
                OnClash::Rename
            } else {
                OnClash::Share
            };
            match (name, rival) {
                (Some(name), Some(_)) if on_clash == OnClash::Rename => {
                    let new_name = self.name_unused_in_both(name, op, enclosing, &annex.module);
                    annex.module.rename_symbol(symbol, new_name);
                    renamed.insert(name, new_name);
                }
                (_, Some((body, rival))) if body.is_declared_like(rival, &annex.module, symbol) => {
                    continue;
                }
                // Two that differ both stay, and the verifier reports them.
                _ => {}
            }
            arrivals.push((symbol, on_clash));
        }
        if !renamed.is_empty() {
            let renamed = |name| renamed.get(&name).copied();
            annex.module.redirect_references(&renamed);
            self.edit_nested(op, |nested| nested.redirect_references(&renamed));
        }

        for (symbol, on_clash) in arrivals {
            let symbol = annex.module.extract(symbol);
            let Some(entry) = entry else {
                self.add_new_symbol(symbol, on_clash);
                continue;
            };
            let arrived = self.insert_root_of(symbol, InsertPoint::Before(entry));
            if self.is_annex && on_clash == OnClash::Rename {
                self.arrived_renamable.push(arrived);
            }
        }
    }

    fn name_unused_in_both(
        &mut self,
        taken: Ident,
        from: Op,
        enclosing: Option<&Enclosing>,
        module: &Body,
    ) -> Ident {
        loop {
            let name = self.unused_symbol_name(taken.as_str(), from, enclosing);
            if module.symbol_in(module.root(), name.as_str()).is_none() {
                return name;
            }
        }
    }

    /// Gives the symbol `op` another name. References to it stay as they are.
    pub fn rename_symbol(&mut self, op: Op, name: Ident) {
        let entry = (Ident::new("sym_name"), Attribute::string(name.as_str()));
        self.update(op, self.blueprint(op).with_attributes(&[entry]));
    }

    /// Makes each reference that starts with a name for which `renamed` gives another start with
    /// that. The symbol tables inside the body have names of their own, and are left alone.
    pub fn redirect_references(&mut self, renamed: &dyn Fn(Ident) -> Option<Ident>) {
        let root = self.root();
        let is_table = |body: &Body, op: Op| op != root && body.kind(op).has(Trait::SymbolTable);
        for op in self.walk(root).collect::<Vec<_>>() {
            if self.ancestors(op).any(|outer| is_table(self, outer)) {
                continue;
            }
            if self
                .edit_nested(op, |nested| nested.redirect_references(renamed))
                .is_some()
            {
                continue;
            }
            let mut is_affected = false;
            self.for_each_symbol_ref(op, |path| is_affected |= renamed(path[0]).is_some());
            if !is_affected {
                continue;
            }
            let entries: Vec<NamedAttribute> = self
                .named_attributes(op)
                .map(|(name, value)| (name, redirected(value, renamed)))
                .collect();
            self.update(op, self.blueprint(op).with_attributes(&entries));
        }
    }

    /// A body whose root is like `op`, which loses its own body if it has one.
    fn extract(&mut self, op: Op) -> Body {
        if let Some(nested) = self.take_nested(op) {
            return *nested;
        }
        let mut body = Body::rootless(&self.context, 0);
        let root = body.clone_op(Some(self), op, &mut Mapping::default());
        body.set_root(root);
        body
    }

    fn top_level_ops(&self) -> impl Iterator<Item = Op> {
        let blocks = self.blocks(self.regions(self.root())[0]);
        blocks.flat_map(|block| self.ops(block))
    }

    fn end_of_table(&self) -> InsertPoint {
        let block = self.entry(self.regions(self.root())[0]);
        InsertPoint::End(block.expect("a module has a block"))
    }
}

fn redirected(attribute: Attribute, renamed: &dyn Fn(Ident) -> Option<Ident>) -> Attribute {
    if let Some([first, rest @ ..]) = attribute.as_symbol_ref() {
        let first = renamed(*first).unwrap_or(*first);
        let names = std::iter::once(first).chain(rest.iter().copied()).collect();
        return Attribute::new(AttributeKind::SymbolRef(names));
    }
    let mapped = Entity::from(attribute).map_children(|child| match child {
        Entity::Attribute(inner) => redirected(inner, renamed).into(),
        ty => ty,
    });
    mapped.map_or(attribute, Entity::to_attribute)
}
