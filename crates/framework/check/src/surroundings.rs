//! What a function refers to: its globals, and the code of the functions that it calls.
//!
//! A pass on one function runs while the others are on other threads, so their code is out of
//! reach. It may still rely on what a survey found them to do. To judge such a pass, the check
//! keeps a copy of the module.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use laminir_core::{Attribute, Body, Enclosing, Ident, InsertPoint, Mapping, Op, Type};
use laminir_interpreter::GlobalBuffer;

use crate::sizes::is_small_enough;

/// A global buffer that may be written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Global {
    pub name: Ident,
    pub ty: Type,
    pub initial: Option<Attribute>,
}

impl Global {
    /// What `name` means at the root of `body`, if that is such a buffer and can be made up.
    pub fn named(name: Ident, body: &Body, enclosing: Option<&Enclosing>) -> Option<Self> {
        let (holder, op) = body.resolve_symbol(body.root(), &[name], enclosing)?;
        let buffer = holder.interface::<dyn GlobalBuffer>(op)?;
        let ty = buffer.mutable_type().filter(|&ty| is_small_enough(ty))?;
        Some(Self {
            name,
            ty,
            initial: buffer.initial_elements(),
        })
    }

    /// Those that `function`, the root of `body` or an op in it, can reach.
    pub fn reached_by(function: Op, body: &Body, enclosing: Option<&Enclosing>) -> Vec<Self> {
        let code = body.nested(function).unwrap_or(body);
        let names = reached_symbols(code, body).into_iter();
        names
            .filter_map(|name| Self::named(name, body, enclosing))
            .collect()
    }
}

/// The symbols that `function` names, and those that their code in `module` names in turn.
fn reached_symbols(function: &Body, module: &Body) -> Vec<Ident> {
    let mut names = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![function];
    while let Some(code) = pending.pop() {
        for op in code.walk(code.root()) {
            code.for_each_symbol_ref(op, |path| {
                if let Some(&name) = path.first().filter(|&&name| seen.insert(name)) {
                    names.push(name);
                    pending.extend(code_of(name.as_str(), module));
                }
            });
        }
    }
    names
}

pub(crate) fn code_of<'a>(name: &str, module: &'a Body) -> Option<&'a Body> {
    module.nested(module.symbol_in(module.root(), name)?)
}

/// A module like `module` that holds `function`, and only what that needs.
pub(crate) fn with_callees(function: &Body, module: &Body) -> Body {
    let mut copy = Body::new(module.context(), module.blueprint(module.root()));
    let block = copy.append_block(
        copy.regions(copy.root())[0],
        &[],
        module.location(module.root()),
    );
    let adopted = copy.adopt(function.clone());
    copy.move_op(adopted, InsertPoint::End(block));

    let function_name = function.symbol_name(function.root());
    for name in reached_symbols(function, module) {
        let symbol = module.symbol_in(module.root(), name.as_str());
        if let Some(symbol) = symbol.filter(|_| Some(name.as_str()) != function_name) {
            let cloned = copy.clone_op(Some(module), symbol, &mut Mapping::default());
            copy.move_op(cloned, InsertPoint::End(block));
        }
    }
    copy
}

/// A copy of each module whose functions are away, by the address of the original.
#[derive(Default)]
pub(crate) struct Modules(Mutex<HashMap<usize, Arc<Body>>>);

/// Forgets a copy when it is dropped.
pub(crate) struct Remembered(Arc<Modules>, usize);

impl Modules {
    pub fn remember(self: &Arc<Self>, module: &Body) -> Remembered {
        let address = std::ptr::from_ref(module).addr();
        let copy = Arc::new(module.clone());
        self.0
            .lock()
            .expect("a table cannot panic")
            .insert(address, copy);
        Remembered(self.clone(), address)
    }

    /// The module around a function, as it was while it was whole.
    pub fn around(&self, enclosing: Option<&Enclosing>) -> Option<Arc<Body>> {
        let address = std::ptr::from_ref(enclosing?.body).addr();
        self.0
            .lock()
            .expect("a table cannot panic")
            .get(&address)
            .cloned()
    }
}

impl Drop for Remembered {
    fn drop(&mut self) {
        self.0
            .0
            .lock()
            .expect("a table cannot panic")
            .remove(&self.1);
    }
}
