//! A dialect's declaration, and what a context keeps of it.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::entity::EntityInfo;
use crate::{Attribute, ContextBuilder, EntityBase, NewOp, OpKind, Sort, Type};

/// A set of ops, types and attributes under one name. Declare one with `#[derive(Dialect)]`.
pub trait Dialect {
    #[doc(hidden)]
    fn info(&self) -> &'static DialectInfo;
}

#[doc(hidden)]
pub struct DialectInfo {
    pub name: &'static str,
    pub docs: &'static str,
    pub ops: &'static [OpKind],
    pub types: &'static [fn() -> &'static EntityInfo],
    pub attributes: &'static [fn() -> &'static EntityInfo],
    pub constant: Option<fn(Attribute, Type) -> Option<NewOp>>,
    pub setup: fn(ContextBuilder) -> ContextBuilder,
}

/// What a context knows of a dialect, whether that was derived or loaded at run time.
#[doc(hidden)]
pub struct DialectTables {
    pub name: &'static str,
    pub docs: &'static str,
    pub ops: Vec<OpKind>,
    /// Of its types and attributes.
    pub bases: Vec<EntityBase>,
    /// `None` if it was loaded.
    pub derived_from: Option<&'static DialectInfo>,
}

/// A dialect of a context. The definitions of a derived one are not read until one of them is
/// looked up, so a dialect that the input does not use costs next to nothing.
pub(crate) struct Registered {
    pub name: &'static str,
    pub derived_from: Option<&'static DialectInfo>,
    contents: OnceLock<Contents>,
}

struct Contents {
    tables: DialectTables,
    ops: HashMap<&'static str, OpKind>,
    bases: HashMap<(Sort, &'static str), EntityBase>,
}

impl Registered {
    pub fn derived(info: &'static DialectInfo) -> Self {
        let dialect = Self {
            name: info.name,
            derived_from: Some(info),
            contents: OnceLock::new(),
        };
        if cfg!(debug_assertions) {
            // Its author learns of a wrong name at once.
            dialect.contents();
        }
        dialect
    }

    pub fn loaded(tables: DialectTables) -> Self {
        Self {
            name: tables.name,
            derived_from: None,
            contents: OnceLock::from(Contents::new(tables)),
        }
    }

    fn contents(&self) -> &Contents {
        self.contents.get_or_init(|| {
            let info = self.derived_from.expect("a loaded one has its contents");
            let bases = info.types.iter().chain(info.attributes);
            Contents::new(DialectTables {
                name: info.name,
                docs: info.docs,
                ops: info.ops.to_vec(),
                bases: bases.map(|base| EntityBase(base())).collect(),
                derived_from: Some(info),
            })
        })
    }

    pub fn tables(&self) -> &DialectTables {
        &self.contents().tables
    }

    /// The kind with this full name.
    pub fn op_kind(&self, name: &str) -> Option<OpKind> {
        self.contents().ops.get(name).copied()
    }

    /// The base with this full name.
    pub fn base(&self, sort: Sort, name: &str) -> Option<EntityBase> {
        let bases: &HashMap<(Sort, &str), EntityBase> = &self.contents().bases;
        bases.get(&(sort, name)).copied()
    }
}

impl Contents {
    /// Panics if a name is taken twice, or is not one of this dialect.
    fn new(tables: DialectTables) -> Self {
        let prefix = tables.name;
        let owned = |name: &'static str| {
            let rest = name.strip_prefix(prefix);
            assert!(
                rest.is_some_and(|rest| rest.starts_with('.')),
                "the name '{name}' must start with that of its dialect, '{prefix}.'"
            );
            name
        };

        let mut ops = HashMap::default();
        ops.reserve(tables.ops.len());
        for &kind in &tables.ops {
            let earlier = ops.insert(owned(kind.name()), kind);
            assert!(earlier.is_none(), "two ops are called '{kind}'");
        }
        let mut bases = HashMap::default();
        for &base in &tables.bases {
            let earlier = bases.insert((base.sort(), owned(base.name())), base);
            assert!(earlier.is_none(), "two definitions are called '{base}'");
        }
        Self { tables, ops, bases }
    }
}
