//! Writes a program as an object file.

use cranelift_codegen::binemit::Reloc;
use cranelift_module::FuncOrDataId;
use cranelift_object::{ObjectBuilder, ObjectModule};
use laminir_framework::{Diagnostic, Location, Result};

use crate::program::{Contents, Hook, Linkage, Program, Relocation, Symbol};
use crate::target::Target;

/// The priority of a constructor that asks for none.
const DEFAULT_PRIORITY: u32 = 65535;

const IS_MACH_O: bool = cfg!(target_vendor = "apple");

pub fn write(mut program: Program, target: &Target) -> Result<Vec<u8>> {
    check_library_names(&program)?;
    for hook in std::mem::take(&mut program.constructors) {
        add_hook(
            &mut program,
            hook,
            ".init_array",
            "__DATA,__mod_init_func,mod_init_funcs",
        );
    }
    for hook in std::mem::take(&mut program.destructors) {
        add_hook(
            &mut program,
            hook,
            ".fini_array",
            "__DATA,__mod_term_func,mod_term_funcs",
        );
    }

    let failure = |problem: &dyn std::fmt::Display| {
        Diagnostic::error(
            Location::UNKNOWN,
            format!("the object file cannot be written: {problem}"),
        )
    };
    let builder = ObjectBuilder::new(
        target.isa.clone(),
        "module",
        cranelift_module::default_libcall_names(),
    );
    let mut module = ObjectModule::new(builder.map_err(|problem| failure(&problem))?);
    let ids = program.define_in(&mut module)?;
    let mut product = module.finish();

    for (symbol, id) in program.symbols.iter().zip(ids) {
        if symbol.name.contains('\0') {
            return Err(
                symbol.error("the name of a symbol in an object file cannot hold a zero byte")
            );
        }
        let entry = match id {
            Some(FuncOrDataId::Func(id)) => product.function_symbol(id),
            Some(FuncOrDataId::Data(id)) => product.data_symbol(id),
            None => continue,
        };
        let entry = product.object.symbol_mut(entry);
        entry.name = format!("{}{}", if IS_MACH_O { "_" } else { "" }, symbol.name).into_bytes();
        entry.weak = matches!(
            symbol.linkage,
            Linkage::Exported { is_weak: true, .. } | Linkage::Imported { is_weak: true }
        );
    }
    product.emit().map_err(|problem| failure(&problem))
}

/// The linker would bind a call of the C library to an exported symbol of the same name.
fn check_library_names(program: &Program) -> Result {
    for needed in program
        .symbols
        .iter()
        .filter(|symbol| symbol.linkage == Linkage::Library)
    {
        let mut exports = program
            .symbols
            .iter()
            .filter(|symbol| matches!(symbol.linkage, Linkage::Exported { .. }));
        if let Some(export) = exports.find(|export| export.name == needed.name) {
            let message = format!(
                "'{}' is exported, and would hide the C library's function of that name",
                export.name
            );
            return Err(export
                .error(message)
                .note(needed.location, "this function needs the C library's"));
        }
    }
    Ok(())
}

/// Adds a pointer to the function in the section that the system's loader goes through.
fn add_hook(program: &mut Program, hook: Hook, elf_section: &str, mach_o_section: &str) {
    let section = match hook.priority {
        _ if IS_MACH_O => mach_o_section.to_owned(),
        DEFAULT_PRIORITY => elf_section.to_owned(),
        priority => format!("{elf_section}.{priority:05}"),
    };
    let pointer = Contents {
        bytes: vec![0; 8],
        size: 8,
        alignment: 8,
        is_writable: true,
        section: Some(section),
        relocations: vec![Relocation {
            offset: 0,
            kind: Reloc::Abs8,
            symbol: hook.symbol,
            addend: 0,
        }],
    };
    let function = &program.symbols[hook.symbol];
    program.symbols.push(Symbol {
        name: format!("{}.hook", function.name),
        location: function.location,
        linkage: Linkage::Local,
        is_function: false,
        contents: Some(pointer),
    });
}
