//! Names that ops define, and references to them.

use foldhash::HashMap;

use super::{Block, Body, Op};
use crate::entity::Entity;
use crate::{Attribute, AttributeKind, Ident, NewOp, Trait};

/// The symbols directly in the block of each symbol table.
pub(super) type SymbolIndex = HashMap<(Block, &'static str), Op>;

/// A read-only view of what is around a nested body.
#[derive(Clone, Copy)]
pub struct Enclosing<'a> {
    /// The body one level out.
    pub body: &'a Body,
    /// The op of that body which the nested one belongs to.
    pub op: Op,
    /// What is around that body in turn.
    pub outer: Option<&'a Enclosing<'a>>,
}

/// From where a symbol may be referred to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    /// From anywhere, also outside the IR at hand.
    Public,
    /// Only from inside its own table.
    Private,
    /// From anywhere in the IR at hand.
    Nested,
}

impl Visibility {
    /// The visibility that text spells so.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "public" => Some(Self::Public),
            "private" => Some(Self::Private),
            "nested" => Some(Self::Nested),
            _ => None,
        }
    }
}

impl Body {
    /// The symbol that `op` defines.
    pub fn symbol_name(&self, op: Op) -> Option<&'static str> {
        self.attribute(op, "sym_name")?.as_str()
    }

    /// The visibility of the symbol that `op` defines.
    pub fn visibility(&self, op: Op) -> Visibility {
        let name = self
            .attribute(op, "sym_visibility")
            .and_then(Attribute::as_str);
        name.and_then(Visibility::from_name)
            .unwrap_or(Visibility::Public)
    }

    fn symbol_key(&self, op: Op) -> Option<(Block, &'static str)> {
        self.parent_op(op)
            .filter(|&parent| self.kind(parent).has(Trait::SymbolTable))?;
        Some((self.block_of(op)?, self.symbol_name(op)?))
    }

    #[inline]
    pub(super) fn index_symbol(&mut self, op: Op) {
        if self.symbols.get().is_some()
            && let Some(key) = self.symbol_key(op)
            && let Some(index) = self.symbols.get_mut()
        {
            index.entry(key).or_insert(op);
        }
    }

    #[inline]
    pub(super) fn unindex_symbol(&mut self, op: Op) {
        if self.symbols.get().is_some()
            && let Some(key) = self.symbol_key(op)
            && let Some(index) = self.symbols.get_mut()
            && index.get(&key) == Some(&op)
        {
            index.remove(&key);
        }
    }

    /// Runs an edit that may rename `op`.
    pub(super) fn edit_symbol(&mut self, op: Op, edit: impl FnOnce(&mut Self)) {
        self.unindex_symbol(op);
        edit(self);
        self.index_symbol(op);
    }

    /// The op directly in the symbol table `table` that defines `name`. Takes constant time.
    pub fn symbol_in(&self, table: Op, name: &str) -> Option<Op> {
        let index = self.symbols.get_or_init(|| {
            let mut index = SymbolIndex::default();
            for op in self.walk(self.root()) {
                if let Some(key) = self.symbol_key(op) {
                    index.entry(key).or_insert(op);
                }
            }
            index
        });
        let index: &HashMap<(Block, &str), Op> = index;
        index
            .get(&(self.entry(*self.regions(table).first()?)?, name))
            .copied()
    }

    /// What the reference `path` means at the op `from`: it starts in the nearest symbol table at
    /// or around `from`, which may be in an `enclosing` body.
    ///
    /// An unregistered op with one region could be a symbol table, so the search ends at one.
    pub fn resolve_symbol<'a>(
        &'a self,
        from: Op,
        path: &[Ident],
        enclosing: Option<&Enclosing<'a>>,
    ) -> Option<(&'a Body, Op)> {
        let may_be_table = |&op: &Op| {
            let kind = self.kind(op);
            kind.has(Trait::SymbolTable) || !kind.is_registered() && self.regions(op).len() == 1
        };
        let table = self.ancestors(from).find(may_be_table);
        if let Some(table) = table.filter(|&table| !self.is_annex || table != self.root()) {
            return self.follow_path(table, path);
        }
        let annex = if self.is_annex {
            Some(self)
        } else {
            self.new_symbols()
        };
        annex
            .and_then(|annex| annex.follow_path(annex.root(), path))
            .or_else(|| {
                let Enclosing { body, op, outer } = *enclosing?;
                body.resolve_symbol(op, path, outer)
            })
    }

    fn follow_path(&self, table: Op, path: &[Ident]) -> Option<(&Body, Op)> {
        path.iter().try_fold((self, table), |(body, table), name| {
            let (body, table) = body
                .nested(table)
                .map_or((body, table), |nested| (nested, nested.root()));
            Some((body, body.symbol_in(table, name.as_str())?))
        })
    }

    /// Visits every symbol reference in the properties and attributes of `op` itself.
    pub fn for_each_symbol_ref(&self, op: Op, mut visit: impl FnMut(&'static [Ident])) {
        let attributes = self.op(op).attributes();
        let direct = self.properties(op).iter().chain([&attributes]);
        for &attribute in direct.flatten() {
            Entity::from(attribute).for_each_symbol_ref(&mut visit);
        }
    }

    /// `op` with `prefix` before each symbol reference in its properties and attributes, as it must
    /// be once it has moved out of the table that `prefix` names. `None` if a property cannot hold
    /// the longer reference.
    pub fn with_symbol_prefix(&self, op: Op, prefix: &[Ident]) -> Option<NewOp> {
        let prefixed = |attribute: Attribute| {
            let entity = Entity::from(attribute).with_symbol_prefix(prefix)?;
            Some(entity.to_attribute())
        };
        let mut changed = self.blueprint(op);
        let fields = self.kind(op).0.properties;
        for (slot, field) in changed.properties.iter_mut().zip(fields) {
            if let Some(attribute) = slot {
                *attribute = prefixed(*attribute).filter(|&new| field.constraint.admits(new))?;
            }
        }
        if let Some(attributes) = &mut changed.attributes {
            *attributes = prefixed(*attributes)?;
        }
        Some(changed)
    }
}

impl Entity {
    /// Visits every symbol reference in this, at any depth.
    pub fn for_each_symbol_ref(self, visit: &mut dyn FnMut(&'static [Ident])) {
        match self {
            Self::Attribute(attribute) if let Some(path) = attribute.as_symbol_ref() => visit(path),
            _ if self.shared_size().is_some() => {}
            _ => self.for_each_child(&mut |child| child.for_each_symbol_ref(visit)),
        }
    }

    fn with_symbol_prefix(self, prefix: &[Ident]) -> Option<Self> {
        if let Self::Attribute(attribute) = self
            && let Some(path) = attribute.as_symbol_ref()
        {
            let longer = AttributeKind::SymbolRef(prefix.iter().chain(path).copied().collect());
            return Some(Attribute::new(longer).into());
        }
        let mut has_failed = false;
        let mapped = self.map_children(|child| {
            let new = child.with_symbol_prefix(prefix);
            has_failed |= new.is_none();
            new.unwrap_or(child)
        });
        mapped.ok().filter(|_| !has_failed)
    }
}
