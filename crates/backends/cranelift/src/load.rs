//! Puts a program into the memory of this process.

use std::ffi::{CStr, CString, c_void};

use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::FuncOrDataId;
use foldhash::HashMap;
use laminir_framework::{Diagnostic, Location, Result};

use crate::program::{Linkage, Program, Symbol};
use crate::target::Target;

/// Gives the address of a symbol that a module declares, or `None` to have it looked up among those
/// of the process.
pub type Imports<'a> = &'a dyn Fn(&str) -> Option<*const c_void>;

/// The room that Cranelift may add for a call to a far function.
const VENEER_BYTES: usize = 24;

/// The code and data of a module, in this process. Dropping it frees them, so none of its functions
/// may be running then, and none of its addresses may be used afterwards.
pub struct Loaded {
    /// `None` only while it is dropped.
    module: Option<JITModule>,
    exports: HashMap<String, usize>,
}

// SAFETY: through a shared reference, only `exports` is read.
unsafe impl Sync for Loaded {}

impl Loaded {
    /// The address of a function or global that the module defines, unless it is internal or private.
    pub fn address(&self, name: &str) -> Option<*const c_void> {
        self.exports
            .get(name)
            .map(|&address| address as *const c_void)
    }

    pub(crate) fn new(mut program: Program, target: &Target, imports: Imports) -> Result<Loaded> {
        let mut builder = JITBuilder::with_isa(
            target.isa.clone(),
            cranelift_module::default_libcall_names(),
        );
        for (index, symbol) in program.symbols.iter().enumerate() {
            if symbol.is_import() {
                builder.symbol(Program::label(index), resolve(symbol, imports)?.cast());
            }
        }
        let no_memory = |problem: &dyn std::fmt::Display| {
            Diagnostic::error(
                Location::UNKNOWN,
                format!("there is no memory for the compiled code: {problem}"),
            )
        };
        let memory = ArenaMemoryProvider::new_with_size(room_for(&program)?)
            .map_err(|problem| no_memory(&problem))?;
        builder.memory_provider(Box::new(memory));

        let mut module = JITModule::new(builder);
        let ids = program.define_in(&mut module)?;
        module
            .finalize_definitions()
            .map_err(|problem| no_memory(&problem))?;

        let mut exports = HashMap::default();
        for (symbol, id) in program.symbols.into_iter().zip(ids) {
            if let (Linkage::Exported { .. }, Some(id)) = (symbol.linkage, id) {
                let address = match id {
                    FuncOrDataId::Func(id) => module.get_finalized_function(id),
                    FuncOrDataId::Data(id) => module.get_finalized_data(id).0,
                };
                exports.insert(symbol.name, address as usize);
            }
        }
        Ok(Loaded {
            module: Some(module),
            exports,
        })
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: only unsafe code can use an address, and it has promised to be done with it.
            unsafe { module.free_memory() };
        }
    }
}

/// An upper bound on the address space that `program` needs. Only what it uses becomes memory.
fn room_for(program: &Program) -> Result<usize> {
    // SAFETY: `sysconf` has no conditions.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let mut room = page;
    for symbol in &program.symbols {
        let Some(contents) = &symbol.contents else {
            continue;
        };
        if contents.alignment > page as u64 {
            return Err(symbol.error(format!(
                "Cranelift cannot align '{}' to more than a page of {page} bytes. The LLVM back end can",
                symbol.name
            )));
        }
        room =
            room.saturating_add(contents.size + VENEER_BYTES * contents.relocations.len() + page);
    }
    Ok(room.min(isize::MAX as usize))
}

fn resolve(symbol: &Symbol, imports: Imports) -> Result<*const c_void> {
    let given = match symbol.linkage {
        Linkage::Library => None,
        _ => imports(&symbol.name),
    };
    match given.or_else(|| in_process(&symbol.name)) {
        Some(address) => Ok(address),
        None if symbol.linkage == (Linkage::Imported { is_weak: true }) => Ok(std::ptr::null()),
        None => Err(symbol.error(format!(
            "'{}' is declared, but nothing defines it",
            symbol.name
        ))),
    }
}

/// Looks among the loaded libraries, and then in the math library, which a process may not have
/// needed so far.
fn in_process(name: &str) -> Option<*const c_void> {
    const MATH_LIBRARY: &CStr = c"libm.so.6";
    let name = CString::new(name).ok()?;
    // SAFETY: both names end in a zero, and the math library stays open, as its functions are in use.
    let address = unsafe {
        let mut address = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
        if address.is_null() {
            let math = libc::dlopen(MATH_LIBRARY.as_ptr(), libc::RTLD_NOW);
            if !math.is_null() {
                address = libc::dlsym(math, name.as_ptr());
            }
        }
        address
    };
    (!address.is_null()).then_some(address.cast_const())
}
