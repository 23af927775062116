//! The functions and globals of a module that its exports lead to. The others are not compiled.

use foldhash::{HashMap, HashSet};
use laminir_framework::{Attribute, Body, Ident, Location, Op, Result, Type};
use laminir_llvm::{self as llvm, CallingConvention, GlobalVisibility};

use crate::code::{refuse_op, unknown_op};
use crate::program::{Hook, Linkage};

pub struct Symbols {
    /// In the order of the module.
    pub entries: Vec<Entry>,
    pub constructors: Vec<Hook>,
    pub destructors: Vec<Hook>,
    pub local_function_types: HashSet<Type>,
    numbers: HashMap<&'static str, u32>,
}

pub struct Entry {
    pub op: Op,
    pub name: &'static str,
    pub location: Location,
    pub linkage: Linkage,
    /// A global has none.
    pub prototype: Option<Prototype>,
}

/// What decides how a function is called.
#[derive(Clone, Copy)]
pub struct Prototype {
    pub ty: Type,
    pub convention: CallingConvention,
    pub parameter_attributes: &'static [Attribute],
    pub result_attributes: &'static [Attribute],
}

impl Entry {
    pub fn is_defined(&self) -> bool {
        !matches!(self.linkage, Linkage::Imported { .. })
    }
}

/// The body that holds the regions of a module's op, and the op there.
pub fn inside(module: &Body, op: Op) -> (&Body, Op) {
    module
        .nested(op)
        .map_or((module, op), |nested| (nested, nested.root()))
}

impl Symbols {
    pub fn of(module: &Body) -> Result<Symbols> {
        let mut entries = Vec::new();
        let mut hooks = [Vec::new(), Vec::new()];
        for op in module
            .blocks(module.regions(module.root())[0])
            .flat_map(|block| module.ops(block))
        {
            if let Some(list) = module.cast::<llvm::GlobalCtors>(op) {
                hooks[0].extend(
                    list.functions
                        .iter()
                        .copied()
                        .zip(list.priorities.iter().copied()),
                );
            } else if let Some(list) = module.cast::<llvm::GlobalDtors>(op) {
                hooks[1].extend(
                    list.functions
                        .iter()
                        .copied()
                        .zip(list.priorities.iter().copied()),
                );
            } else {
                entries.extend(entry(module, op)?);
            }
        }

        let roots = hooks.iter().flatten().map(|(name, _)| name.as_str());
        let entries = reachable(module, entries, roots.collect());
        let numbers = number(&entries);
        let [constructors, destructors] = hooks.map(|list| {
            let hook = |(name, priority): (Ident, Attribute)| Hook {
                priority: priority.as_i64().unwrap_or_default() as u32,
                symbol: numbers[name.as_str()] as usize,
            };
            list.into_iter().map(hook).collect()
        });
        let locals = entries
            .iter()
            .filter(|entry| entry.linkage == Linkage::Local);
        let local_function_types = locals
            .filter_map(|entry| Some(entry.prototype?.ty))
            .collect();
        Ok(Symbols {
            entries,
            constructors,
            destructors,
            local_function_types,
            numbers,
        })
    }

    /// The number of a symbol that compiled code refers to.
    pub fn number(&self, name: Ident) -> u32 {
        self.numbers[name.as_str()]
    }
}

fn number(entries: &[Entry]) -> HashMap<&'static str, u32> {
    entries.iter().map(|entry| entry.name).zip(0..).collect()
}

/// `None` for an op that only instructs LLVM or a linker.
fn entry(module: &Body, op: Op) -> Result<Option<Entry>> {
    let (body, root) = inside(module, op);
    let has_region = || body.entry(body.regions(root)[0]).is_some();
    let (linkage, prototype) = if let Some(function) = module.cast::<llvm::Func>(op) {
        let prototype = Prototype {
            ty: function.function_type,
            convention: function.convention,
            parameter_attributes: function.arg_attrs.unwrap_or_default(),
            result_attributes: function.res_attrs.unwrap_or_default(),
        };
        (
            linkage(function.linkage, function.global_visibility, has_region()),
            Some(prototype),
        )
    } else if let Some(global) = module.cast::<llvm::Global>(op) {
        if global.is_thread_local {
            return Err(refuse_op(module, op, " that is thread-local"));
        }
        if global.linkage == llvm::Linkage::Appending {
            return Err(refuse_op(module, op, " with appending linkage"));
        }
        let is_defined =
            global.value.is_some() || has_region() || global.linkage != llvm::Linkage::External;
        (
            linkage(global.linkage, global.global_visibility, is_defined),
            None,
        )
    } else if module.is::<llvm::Comdat>(op)
        || module.is::<llvm::ModuleFlags>(op)
        || module.is::<llvm::LinkerOptions>(op)
    {
        return Ok(None);
    } else {
        return Err(unknown_op(module, op));
    };

    let name = module
        .symbol_name(op)
        .expect("functions and globals are symbols");
    Ok(Some(Entry {
        op,
        name,
        location: module.location(op),
        linkage,
        prototype,
    }))
}

fn linkage(linkage: llvm::Linkage, visibility: GlobalVisibility, is_defined: bool) -> Linkage {
    use llvm::Linkage::*;
    match linkage {
        ExternWeak => Linkage::Imported { is_weak: true },
        _ if !is_defined || linkage == AvailableExternally => Linkage::Imported { is_weak: false },
        Internal | Private => Linkage::Local,
        _ => Linkage::Exported {
            is_weak: linkage != External,
            is_hidden: visibility == GlobalVisibility::Hidden,
        },
    }
}

fn reachable(module: &Body, entries: Vec<Entry>, mut pending: Vec<&'static str>) -> Vec<Entry> {
    let numbers = number(&entries);
    let exports = entries
        .iter()
        .filter(|entry| matches!(entry.linkage, Linkage::Exported { .. }));
    pending.extend(exports.map(|entry| entry.name));

    let mut is_reached = vec![false; entries.len()];
    while let Some(name) = pending.pop() {
        let Some(&number) = numbers.get(name) else {
            continue;
        };
        let entry = &entries[number as usize];
        if std::mem::replace(&mut is_reached[number as usize], true) || !entry.is_defined() {
            continue;
        }
        let (body, root) = inside(module, entry.op);
        for op in body.walk(root) {
            body.for_each_symbol_ref(op, |path| pending.push(path[0].as_str()));
        }
    }
    entries
        .into_iter()
        .zip(is_reached)
        .filter_map(|(entry, is_reached)| is_reached.then_some(entry))
        .collect()
}
