//! The functions between the host's lists of words and the lowered signatures.

use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_to_llvm::backend::{self, leaf_types};
use laminir_to_llvm::{Build, Wrapping};

use super::guard::{CALL_HOST, HostCall};
use crate::prepare::functions::{add_function, fill_function, new_function, signature_of};

/// The exported function that calls `name` for the host.
pub(super) fn wrapper_name(name: &str) -> String {
    format!("{}call.{name}", backend::PREFIX)
}

fn word_address(words: Value, index: usize, rw: &mut Rewriter) -> Value {
    let index = rw.word(index as i64);
    rw.advance(words, Type::I64, index, Wrapping::Never)
}

fn load_words(words: Value, types: &[Type], rw: &mut Rewriter) -> Vec<Value> {
    let load = |(index, &ty)| {
        let address = word_address(words, index, rw);
        rw.load(ty, address)
    };
    types.iter().enumerate().map(load).collect()
}

fn store_words(words: Value, values: &[Value], rw: &mut Rewriter) {
    for (index, &value) in values.iter().enumerate() {
        let address = word_address(words, index, rw);
        rw.store(value, address);
    }
}

/// An exported function `(words, i64)`, which has `code` for its list of words.
fn add_export(name: &str, module: &mut Body, code: impl FnOnce(&mut Rewriter, Value)) {
    let head = backend::function(
        name,
        &[llvm::ptr(), Type::I64],
        None,
        llvm::Linkage::External,
    );
    let function = new_function(module.context(), head, |rw, parameters| {
        code(rw, parameters[0]);
        None
    });
    add_function(module, function);
}

/// Adds the wrapper of a lowered function, unless some value of it does not fit into a word.
pub(super) fn wrap(name: &str, module: &mut Body) {
    let Some(function) = module.symbol_in(module.root(), name) else {
        return;
    };
    let signature = signature_of(function, module);
    let result = signature.results.first().copied();
    let fits_word = |&ty: &Type| ty == llvm::ptr() || ty.width().is_some_and(|width| width <= 64);
    if !signature.inputs.iter().all(fits_word)
        || !result
            .into_iter()
            .flat_map(leaf_types)
            .all(|ty| fits_word(&ty))
    {
        return;
    }
    add_export(&wrapper_name(name), module, |rw, words| {
        let arguments = load_words(words, &signature.inputs, rw);
        if let Some(packed) = rw.call(Ident::new(name), &arguments, result) {
            let results = rw.leaves(packed);
            store_words(words, &results, rw);
        }
    });
}

/// Adds the exported function `name`, which calls each of `hooks`.
pub(super) fn add_hooks(name: &str, hooks: Vec<Ident>, module: &mut Body) {
    add_export(name, module, |rw, _| {
        hooks
            .into_iter()
            .for_each(|hook| _ = rw.call(hook, &[], None))
    });
}

pub(super) fn declare_call_host(module: &mut Body) {
    let head = backend::function(
        CALL_HOST,
        &[llvm::ptr(), llvm::ptr(), Type::I64],
        None,
        llvm::Linkage::External,
    );
    add_function(module, Body::new(module.context(), head));
}

/// Gives a lowered declaration a body that calls `host`, which must stay where it is.
pub(super) fn forward(declaration: Op, host: &HostCall, module: &mut Body) {
    let result = signature_of(declaration, module).results.first().copied();
    let result_types = result.map(leaf_types).unwrap_or_default();
    let code = |rw: &mut Rewriter, parameters: &[Value]| {
        let count = parameters.len().max(result_types.len()).max(1);
        let words = rw.stack_slot(Type::I64, count as i64);
        // Rust reads whole words, and a narrow value fills only a part of one.
        let zero = rw.word(0);
        store_words(words, &vec![zero; count], rw);
        store_words(words, parameters, rw);

        let address = rw.word(std::ptr::from_ref(host).expose_provenance() as i64);
        let function = rw.value(llvm::IntToPtr::new(address, llvm::ptr()));
        let count = rw.word(count as i64);
        rw.call(CALL_HOST.into(), &[function, words, count], None);
        let results = load_words(words, &result_types, rw);
        result.map(|ty| rw.assemble(ty, &results))
    };
    module.edit_nested(declaration, |body| {
        fill_function(&mut Rewriter::new(body, None), code)
    });
}
