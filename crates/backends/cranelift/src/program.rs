//! A compiled module, before it has a place in memory or in a file.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::Signature;
use cranelift_module::{DataDescription, FuncOrDataId, Module, ModuleReloc, ModuleRelocTarget};
use laminir_framework::{Diagnostic, Location, Result};

#[derive(Default)]
pub struct Program {
    pub symbols: Vec<Symbol>,
    /// The functions that run before `main`.
    pub constructors: Vec<Hook>,
    /// The functions that run after it.
    pub destructors: Vec<Hook>,
}

#[derive(Clone, Copy)]
pub struct Hook {
    pub priority: u32,
    pub symbol: usize,
}

pub struct Symbol {
    pub name: String,
    /// Where it is declared, or else first needed.
    pub location: Location,
    pub linkage: Linkage,
    pub is_function: bool,
    /// An import has none, nor has a local function that is no longer used.
    pub contents: Option<Contents>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Linkage {
    Local,
    Exported {
        is_weak: bool,
        is_hidden: bool,
    },
    /// The module declares it. If it is weak, it may be missing, and its address is then null.
    Imported {
        is_weak: bool,
    },
    /// A function of the C library that an instruction needs.
    Library,
}

#[derive(Default)]
pub struct Contents {
    /// Empty if all are zero.
    pub bytes: Vec<u8>,
    pub size: usize,
    pub alignment: u64,
    pub is_writable: bool,
    pub section: Option<String>,
    pub relocations: Vec<Relocation>,
}

/// A place that is to hold the address of a symbol.
pub struct Relocation {
    pub offset: u32,
    pub kind: Reloc,
    pub symbol: usize,
    pub addend: i64,
}

impl Contents {
    pub fn code(bytes: Vec<u8>, alignment: u64) -> Contents {
        Contents {
            size: bytes.len(),
            bytes,
            alignment,
            ..Contents::default()
        }
    }
}

impl Symbol {
    pub fn is_import(&self) -> bool {
        matches!(self.linkage, Linkage::Imported { .. } | Linkage::Library)
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.location, problem)
    }
}

impl Program {
    /// The name of a symbol in Cranelift's modules. Its own will not do, since a local function may
    /// be named as one of the C library.
    pub fn label(index: usize) -> String {
        index.to_string()
    }

    /// Hands the symbols over to `module`, and returns what each is there, unless it is not used.
    pub fn define_in(&mut self, module: &mut impl Module) -> Result<Vec<Option<FuncOrDataId>>> {
        // Cranelift's modules only compare the signatures of a name's declarations.
        let signature = Signature::new(module.isa().default_call_conv());
        let mut ids = Vec::new();
        for (index, symbol) in self.symbols.iter().enumerate() {
            if symbol.contents.is_none() && !symbol.is_import() {
                ids.push(None);
                continue;
            }
            let label = Program::label(index);
            let linkage = match symbol.linkage {
                Linkage::Local => cranelift_module::Linkage::Local,
                Linkage::Exported {
                    is_hidden: true, ..
                } => cranelift_module::Linkage::Hidden,
                Linkage::Exported { .. } => cranelift_module::Linkage::Export,
                Linkage::Imported { .. } | Linkage::Library => cranelift_module::Linkage::Import,
            };
            let is_writable = symbol
                .contents
                .as_ref()
                .is_none_or(|contents| contents.is_writable);
            let id = if symbol.is_function {
                module
                    .declare_function(&label, linkage, &signature)
                    .map(FuncOrDataId::Func)
            } else {
                module
                    .declare_data(&label, linkage, is_writable, false)
                    .map(FuncOrDataId::Data)
            };
            ids.push(Some(id.map_err(|problem| symbol.error(problem))?));
        }

        // All code comes first, so that no data lies between a call and its callee.
        let mut order: Vec<usize> = (0..ids.len()).collect();
        order.sort_by_key(|&index| !self.symbols[index].is_function);
        for index in order {
            let symbol = &mut self.symbols[index];
            let Some((contents, id)) = symbol.contents.take().zip(ids[index]) else {
                continue;
            };
            let defined = match id {
                FuncOrDataId::Func(id) => {
                    let relocations = code_relocations(&contents, &ids);
                    module.define_function_bytes(
                        id,
                        contents.alignment,
                        &contents.bytes,
                        &relocations,
                    )
                }
                FuncOrDataId::Data(id) => module.define_data(id, &describe_data(contents, &ids)),
            };
            defined.map_err(|problem| {
                symbol.error(format!("'{}' cannot be placed: {problem}", symbol.name))
            })?;
        }
        Ok(ids)
    }
}

fn target(relocation: &Relocation, ids: &[Option<FuncOrDataId>]) -> ModuleRelocTarget {
    ids[relocation.symbol]
        .expect("a symbol that is referred to is used")
        .into()
}

fn code_relocations(contents: &Contents, ids: &[Option<FuncOrDataId>]) -> Vec<ModuleReloc> {
    let convert = |relocation: &Relocation| ModuleReloc {
        offset: relocation.offset,
        kind: relocation.kind,
        name: target(relocation, ids),
        addend: relocation.addend,
    };
    contents.relocations.iter().map(convert).collect()
}

fn describe_data(contents: Contents, ids: &[Option<FuncOrDataId>]) -> DataDescription {
    let mut data = DataDescription::new();
    match &contents.section {
        Some(section) if contents.bytes.is_empty() => {
            data.set_custom_section(section);
            data.define(vec![0; contents.size].into());
        }
        Some(section) => {
            data.set_custom_section(section);
            data.define(contents.bytes.into());
        }
        None if contents.bytes.is_empty() => data.define_zeroinit(contents.size),
        None => data.define(contents.bytes.into()),
    }
    data.set_align(contents.alignment);
    for relocation in contents.relocations {
        let symbol = data.import_global_value(target(&relocation, ids));
        data.write_data_addr(relocation.offset, symbol, relocation.addend);
    }
    data
}
