//! The functions of a module, and the lowerings that give its ops a meaning.

use std::borrow::Cow;

use laminir::prelude::*;

use crate::symbolic::can_encode;

pub(crate) fn has_code(function: &Body) -> bool {
    let root = function.root();
    function
        .ask::<dyn FunctionLike, _>(root, |it| it.code(function, root))
        .flatten()
        .is_some()
}

pub(crate) fn signature(function: &Body) -> &'static FunctionType {
    let signature = function.ask::<dyn FunctionLike, _>(function.root(), |it| it.signature());
    signature.expect("it is a function")
}

pub(crate) fn function_in<'a>(module: &'a Body, name: &str) -> Option<&'a Body> {
    module
        .nested(module.symbol_in(module.root(), name)?)
        .filter(|it| has_code(it))
}

/// `module` without the ops that only a lowering gives a meaning, and the passes that it took. It stops
/// before a pass that fails: a proof then names the op that it cannot follow.
pub(crate) fn lowered(module: &Body) -> (Cow<'_, Body>, Vec<&'static str>) {
    let needs_lowering = |op: Op, body: &Body| op != body.root() && !can_encode(op, body);
    let mut module = Cow::Borrowed(module);
    let mut passes = Vec::new();
    while let Some(lowering) = Lowering::first_needed(&module, &needs_lowering) {
        let mut next = Body::clone(&module);
        if passes.contains(&lowering.name()) || lowering.apply(&mut next).is_err() {
            break;
        }
        passes.push(lowering.name());
        module = Cow::Owned(next);
    }
    (module, passes)
}
