//! Large globals, which go around the code generator instead of through it.

use std::collections::{HashMap, HashSet};
use std::ffi::c_void;

use laminir::Blob;
use laminir::prelude::*;
use laminir_llvm::{self as llvm, GlobalVisibility, Layout, Linkage};

use crate::generator::{Code, CodeGenerator, Imports};

/// The content of a large global that a module now only declares.
#[non_exhaustive]
pub struct Weights {
    /// The symbol.
    pub name: &'static str,
    /// What the memory starts with.
    pub bytes: Blob,
    /// What the code takes their address to be a multiple of.
    pub alignment: usize,
    /// Whether the code never writes them.
    pub is_constant: bool,
    /// Whether other modules may refer to them.
    pub is_exported: bool,
}

impl Weights {
    /// Turns each large global of a module of the `llvm` dialect into a declaration, unless it needs
    /// more than a name and an alignment.
    pub fn take_from(module: &mut Body) -> Vec<Self> {
        let mut all = Vec::new();
        let aliased = aliased_names(module);
        for op in module.nested_ops() {
            let global = module.cast::<llvm::Global>(op);
            let Some(weights) = global.and_then(|global| Self::of(&global)) else {
                continue;
            };
            if aliased.contains(weights.name) {
                continue;
            }
            module.edit_nested(op, |own| {
                let global = own.cast::<llvm::Global>(own.root());
                let declaration = own
                    .copy_of(&global.expect("its body has the same root"))
                    .with(llvm::Global::VALUE, None)
                    .with(llvm::Global::LINKAGE, Linkage::External)
                    .with(llvm::Global::DSO_LOCAL, false)
                    .with(llvm::Global::ALIGNMENT, Some(weights.alignment as i64));
                own.update(own.root(), declaration)
            });
            all.push(weights);
        }
        all
    }

    fn of(global: &llvm::Global) -> Option<Self> {
        let is_plain = matches!(
            global.linkage,
            Linkage::External | Linkage::Internal | Linkage::Private
        ) && global.global_visibility == GlobalVisibility::Default
            && global.address_space == 0
            && !global.is_thread_local
            && !global.externally_initialized
            && global.section.is_none()
            && global.comdat.is_none()
            && global.dbg_exprs.is_none();
        require(is_plain)?;
        let natural = Layout::of(global.global_type)?.alignment;
        Some(Self {
            name: global.name,
            bytes: global.large_content()?,
            alignment: natural.max(global.alignment.unwrap_or(1) as u64) as usize,
            is_constant: global.constant,
            is_exported: global.linkage == Linkage::External,
        })
    }

    /// Puts the bytes where code may use them. They stay where they are, unless they are written or
    /// not aligned.
    fn place(self) -> Option<Placed> {
        if self.is_constant && self.bytes.as_ptr().addr().is_multiple_of(self.alignment) {
            return Some(Placed {
                address: self.bytes.as_ptr().expose_provenance(),
                _shared: Some(self.bytes),
                _copy: Vec::new(),
            });
        }
        let mut copy = Vec::<u8>::new();
        (copy.try_reserve_exact(self.bytes.len() + self.alignment)).ok()?;
        let start = copy.as_ptr().addr();
        let padding = start.next_multiple_of(self.alignment) - start;
        copy.resize(padding, 0);
        (self
            .bytes
            .stream(|chunk| std::io::Write::write_all(&mut copy, chunk)))
        .ok()?;
        Some(Placed {
            address: copy.as_mut_ptr().expose_provenance() + padding,
            _shared: None,
            _copy: copy,
        })
    }
}

/// The globals that an alias stands for, which must stay definitions.
fn aliased_names(module: &Body) -> HashSet<&'static str> {
    let mut names = HashSet::new();
    for op in module.nested_ops() {
        if let Some(alias) = module.nested(op).filter(|_| module.is::<llvm::Alias>(op)) {
            let ops = alias.walk(alias.root());
            let addresses = ops.filter_map(|op| alias.cast::<llvm::AddressOf>(op));
            names.extend(addresses.map(|address| address.symbol.as_str()));
        }
    }
    names
}

/// Weights in memory, and what keeps them there.
struct Placed {
    address: usize,
    _shared: Option<Blob>,
    _copy: Vec<u8>,
}

struct CodeWithWeights {
    code: Box<dyn Code>,
    _weights: HashMap<&'static str, Placed>,
}

impl Code for CodeWithWeights {
    fn address(&self, name: &str) -> Option<*const c_void> {
        self.code.address(name)
    }
}

/// As [`CodeGenerator::load`], for a module that exports no global. Its weights become imports.
pub(crate) fn load(
    generator: &dyn CodeGenerator,
    mut module: Body,
    imports: Imports,
) -> Result<Box<dyn Code>> {
    let mut placed = HashMap::new();
    for weights in Weights::take_from(&mut module) {
        let name = weights.name;
        let no_memory = || module.error_at(module.root(), format!("has no memory for @{name}"));
        placed.insert(name, weights.place().ok_or_else(no_memory)?);
    }
    let with_weights = |name: &str| match placed.get(name) {
        Some(weights) => Some(std::ptr::with_exposed_provenance(weights.address)),
        None => imports(name),
    };
    Ok(Box::new(CodeWithWeights {
        code: generator.load(module, &with_weights)?,
        _weights: placed,
    }))
}
