//! Takes the functions of a module through all steps, and gathers the results in a program.
//!
//! Every parallel step keeps the order of the module, and so does the choice among several errors.

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{ExternalName, Function, InstructionData, UserExternalName};
use cranelift_codegen::{
    CodegenError, CompiledCode, FinalizedMachReloc, FinalizedRelocTarget, verify_function,
};
use foldhash::HashMap;
use laminir_framework::{Body, Diagnostic, Op, Result};
use laminir_llvm as llvm;
use rayon::prelude::*;

use crate::code::{refusal, view};
use crate::pressure::{self, Pressure};
use crate::program::{Contents, Linkage, Program, Relocation, Symbol};
use crate::reference::Reference;
use crate::symbols::{Entry, Symbols};
use crate::target::Target;
use crate::{globals, legalize, optimize, translate};

/// A function that calls one of these must keep its own frame, and as few values as it has.
const RETURN_TWICE: [&str; 6] = [
    "setjmp",
    "_setjmp",
    "sigsetjmp",
    "__sigsetjmp",
    "getcontext",
    "vfork",
];

/// A cache line, so that the speed of a loop does not depend on the functions before it.
const FUNCTION_ALIGNMENT: u64 = 64;

/// A function in Cranelift IR.
struct Translated {
    /// The number of its symbol.
    number: u32,
    function: Function,
    may_be_inlined: bool,
    may_inline: bool,
}

/// The machine code of a function. Each relocation has a reference in place of its symbol.
struct Compiled {
    bytes: Vec<u8>,
    relocations: Vec<(FinalizedMachReloc, Reference)>,
}

pub fn program(mut module: Body, target: &Target) -> Result<Program> {
    let symbols = Symbols::of(&module)?;
    let context = module.context().clone();
    let mut contents: Vec<Option<Contents>> = Vec::new();
    let mut bodies = Vec::new();
    for (number, entry) in (0..).zip(&symbols.entries) {
        let is_global = entry.is_defined() && entry.prototype.is_none();
        contents.push(
            is_global
                .then(|| globals::contents(&module, entry.op, &symbols))
                .transpose()?,
        );
        if entry.is_defined() && !is_global {
            bodies.push((
                number,
                module.take_nested(entry.op).expect("a function has a body"),
            ));
        }
    }

    let location = module.location(module.root());
    let compiled = context.run(|| {
        let translate =
            |(number, mut body): (u32, Box<Body>)| translate(number, &mut body, &symbols, target);
        let mut functions = in_parallel(bodies, translate)?;
        functions = inline(functions, &symbols)?;
        retain_used(&mut functions, &symbols, &contents);
        in_parallel(functions, |translated| {
            let entry = &symbols.entries[translated.number as usize];
            context.interrupt().check(location)?;
            Ok((translated.number, emit(translated.function, entry, target)?))
        })
    })?;
    Ok(link(&module, symbols, contents, compiled))
}

fn in_parallel<T: Send, R: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> Result<R> + Sync + Send,
) -> Result<Vec<R>> {
    let results: Vec<Result<R>> = items.into_par_iter().with_max_len(1).map(work).collect();
    results.into_iter().collect()
}

fn translate(
    number: u32,
    body: &mut Body,
    symbols: &Symbols,
    target: &Target,
) -> Result<Translated> {
    legalize::function(body)?;
    let entry = &symbols.entries[number as usize];
    let mut function = translate::function(body, entry, symbols, target)?;
    optimize::simplify(&mut function);

    let callees: Vec<u32> = referenced_symbols(&function);
    let may_inline = !callees
        .iter()
        .any(|&callee| RETURN_TWICE.contains(&symbols.entries[callee as usize].name));
    let may_be_inlined = may_inline
        && !callees.contains(&number)
        && !forbids_inlining(body, body.root())
        && !matches!(entry.linkage, Linkage::Exported { is_weak: true, .. })
        && optimize::is_worth_inlining(&function);
    Ok(Translated {
        number,
        function,
        may_be_inlined,
        may_inline,
    })
}

fn forbids_inlining(body: &Body, op: Op) -> bool {
    let function = view::<llvm::Func>(body, op);
    let mut passed = function.passthrough.unwrap_or_default().iter();
    function.no_inline || passed.any(|attribute| attribute.as_str() == Some("noinline"))
}

/// The symbols that the instructions of `function` call or take the address of.
fn referenced_symbols(function: &Function) -> Vec<u32> {
    let mut symbols = Vec::new();
    for inst in function
        .layout
        .blocks()
        .flat_map(|block| function.layout.block_insts(block))
    {
        let name = match function.dfg.insts[inst] {
            InstructionData::Call { func_ref, .. } | InstructionData::FuncAddr { func_ref, .. } => {
                &function.dfg.ext_funcs[func_ref].name
            }
            _ => continue,
        };
        if let Some(Reference::Symbol(number)) = reference(function, name) {
            symbols.push(number);
        }
    }
    symbols
}

fn reference(function: &Function, name: &ExternalName) -> Option<Reference> {
    match name {
        ExternalName::User(name) => {
            Some(Reference::named(&function.params.user_named_funcs()[*name]))
        }
        ExternalName::LibCall(call) => {
            Reference::library(&cranelift_module::default_libcall_names()(*call))
        }
        _ => None,
    }
}

fn failure(entry: &Entry, problem: impl std::fmt::Display) -> Diagnostic {
    refusal(entry.location, format_args!("'{}' ({problem})", entry.name))
}

fn inline(functions: Vec<Translated>, symbols: &Symbols) -> Result<Vec<Translated>> {
    let small = functions
        .iter()
        .filter(|translated| translated.may_be_inlined);
    let callees: HashMap<UserExternalName, Function> = small
        .map(|translated| {
            (
                Reference::Symbol(translated.number).name(),
                translated.function.clone(),
            )
        })
        .collect();
    in_parallel(functions, |mut translated| {
        if translated.may_inline {
            let inlined =
                optimize::inline_calls(&mut translated.function, &|name| callees.get(name));
            if inlined
                .map_err(|problem| failure(&symbols.entries[translated.number as usize], problem))?
            {
                optimize::simplify(&mut translated.function);
            }
        }
        Ok(translated)
    })
}

/// Drops the local functions whose calls have all been inlined or folded away.
fn retain_used(functions: &mut Vec<Translated>, symbols: &Symbols, globals: &[Option<Contents>]) {
    let exports = (0..)
        .zip(&symbols.entries)
        .filter(|(_, entry)| entry.linkage != Linkage::Local);
    let mut pending: Vec<u32> = exports.map(|(number, _)| number).collect();
    let hooks = symbols.constructors.iter().chain(&symbols.destructors);
    pending.extend(hooks.map(|hook| hook.symbol as u32));
    let pointers = globals
        .iter()
        .flatten()
        .flat_map(|global| &global.relocations);
    pending.extend(pointers.map(|pointer| pointer.symbol as u32));

    let mut is_used = vec![false; symbols.entries.len()];
    while let Some(number) = pending.pop() {
        if !std::mem::replace(&mut is_used[number as usize], true)
            && let Ok(position) =
                functions.binary_search_by_key(&number, |translated| translated.number)
        {
            pending.extend(referenced_symbols(&functions[position].function));
        }
    }
    functions.retain(|translated| is_used[translated.number as usize]);
}

/// Not `Context::compile`, which would undo the parameters that isolate a loop's invariants.
fn machine_code(function: &Function, entry: &Entry, target: &Target) -> Result<CompiledCode> {
    let fail = |problem: CodegenError| failure(entry, format_args!("{problem:?}"));
    if cfg!(debug_assertions) {
        verify_function(function, &*target.isa).map_err(|errors| fail(errors.into()))?;
    }
    let graph = ControlFlowGraph::with_function(function);
    let isa = match pressure::of(function, &graph) {
        Pressure::Usual => &target.isa,
        Pressure::High => &target.single_pass_isa,
        Pressure::TooHigh => {
            let most = pressure::MOST_PAIRS;
            let problem =
                format_args!("its live values, added over its blocks, are more than {most}");
            return Err(failure(entry, problem));
        }
    };

    let dominators = DominatorTree::with_function(function, &graph);
    let code = isa.compile_function(
        function,
        &dominators,
        &mut Default::default(),
        false,
        &mut ControlPlane::default(),
    );
    Ok(code.map_err(fail)?.apply_params(&function.params))
}

fn emit(mut function: Function, entry: &Entry, target: &Target) -> Result<Compiled> {
    optimize::finish(&mut function, target.vector_registers());
    let code = machine_code(&function, entry, target)?;

    let mut relocations = Vec::new();
    for relocation in code.buffer.relocs() {
        let target = match &relocation.target {
            FinalizedRelocTarget::ExternalName(name) => reference(&function, name),
            FinalizedRelocTarget::Func(_) => None,
        };
        let target = target
            .ok_or_else(|| failure(entry, "the processor lacks an instruction that it needs"))?;
        relocations.push((relocation.clone(), target));
    }
    Ok(Compiled {
        bytes: code.code_buffer().to_vec(),
        relocations,
    })
}

/// Adds the symbols that only machine code refers to.
fn link(
    module: &Body,
    symbols: Symbols,
    contents: Vec<Option<Contents>>,
    compiled: Vec<(u32, Compiled)>,
) -> Program {
    let mut program = Program {
        constructors: symbols.constructors,
        destructors: symbols.destructors,
        symbols: Vec::new(),
    };
    for (entry, contents) in symbols.entries.iter().zip(contents) {
        program.symbols.push(Symbol {
            name: entry.name.to_owned(),
            location: entry.location,
            linkage: entry.linkage,
            is_function: entry.prototype.is_some(),
            contents,
        });
    }

    let mut added: HashMap<Reference, usize> = HashMap::default();
    for (number, Compiled { bytes, relocations }) in compiled {
        let entry = &symbols.entries[number as usize];
        let wanted = view::<llvm::Func>(module, entry.op).alignment.unwrap_or(1) as u64;
        let mut contents =
            Contents::code(bytes, wanted.max(FUNCTION_ALIGNMENT).next_power_of_two());
        for (relocation, reference) in relocations {
            let symbol = match reference {
                Reference::Symbol(number) => number as usize,
                _ => *added
                    .entry(reference)
                    .or_insert_with(|| add_support(&mut program, reference, entry)),
            };
            contents.relocations.push(Relocation {
                offset: relocation.offset,
                kind: relocation.kind,
                symbol,
                addend: relocation.addend,
            });
        }
        program.symbols[number as usize].contents = Some(contents);
    }
    program
}

/// Adds a function of the C library or a stub, which `user` needs, and returns its number.
fn add_support(program: &mut Program, reference: Reference, user: &Entry) -> usize {
    let (name, linkage, contents) = match reference {
        Reference::Library(name) => (name.to_owned(), Linkage::Library, None),
        Reference::VariadicStub(bytes) => {
            let code = Contents::code(translate::variadic_stub(bytes), 16);
            (format!("variadic.{bytes}"), Linkage::Local, Some(code))
        }
        Reference::Symbol(_) => unreachable!("the module's symbols are there from the start"),
    };
    program.symbols.push(Symbol {
        name,
        location: user.location,
        linkage,
        is_function: true,
        contents,
    });
    program.symbols.len() - 1
}
