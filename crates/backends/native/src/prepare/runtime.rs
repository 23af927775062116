//! Calls of the runtime, and what they need of the module.

use std::collections::{BTreeMap, HashMap};

use laminir::prelude::*;
use laminir_arith::ExtUI;
use laminir_func::Call;

use super::{add_function, build};

#[derive(Default)]
pub(super) struct Runtime {
    called: BTreeMap<String, Type>,
    texts: Vec<u8>,
    starts: HashMap<Vec<u8>, usize>,
    failures: HashMap<usize, Diagnostic>,
    rejection: Option<Diagnostic>,
}

impl Runtime {
    /// Calls a function that has no result. A name must always go with the same types.
    pub fn call(&mut self, rw: &mut Rewriter, name: &str, arguments: &[Value]) -> Op {
        self.call_for(rw, name, arguments, &[])
    }

    pub fn value(&mut self, rw: &mut Rewriter, name: &str, arguments: &[Value], ty: Type) -> Value {
        let call = self.call_for(rw, name, arguments, &[ty]);
        rw.result(call)
    }

    fn call_for(
        &mut self,
        rw: &mut Rewriter,
        name: &str,
        arguments: &[Value],
        results: &[Type],
    ) -> Op {
        self.called.insert(
            name.to_owned(),
            Type::function(rw.types_of(arguments), results),
        );
        rw.build(Call::new(Ident::from(name), arguments, results))
    }

    /// Makes the compilation fail, where a rule meets what it cannot lower.
    pub fn reject(&mut self, error: Diagnostic) -> Option<()> {
        self.rejection.get_or_insert(error);
        Some(())
    }

    pub fn take_rejection(&mut self) -> Result {
        self.rejection.take().map_or(Ok(()), Err)
    }

    /// Where `bytes` start in `laminir_texts`.
    pub fn intern(&mut self, bytes: &[u8]) -> usize {
        *self.starts.entry(bytes.to_vec()).or_insert_with(|| {
            self.texts.extend_from_slice(bytes);
            self.texts.len() - bytes.len()
        })
    }

    pub fn print(&mut self, rw: &mut Rewriter, text: &[u8]) {
        if !text.is_empty() {
            let place = [self.intern(text), text.len()].map(|number| rw.index(number as i64));
            self.call(rw, "laminir_print_text", &place);
        }
    }

    /// Ends the program with `error` unless `condition` holds.
    pub fn check(&mut self, rw: &mut Rewriter, condition: Value, error: Diagnostic) {
        let text = rw.context().render(&error, false);
        let start = self.intern(text.as_bytes());
        self.failures.insert(start, error);
        let holds = rw.value(ExtUI::new(condition, Type::I64));
        let place = [start, text.len()].map(|number| rw.index(number as i64));
        self.call(rw, "laminir_check", &[holds, place[0], place[1]]);
    }

    pub fn fail(&mut self, rw: &mut Rewriter, error: Diagnostic) {
        let never = rw.integer(Type::I1, 0);
        self.check(rw, never, error);
    }

    /// Declares what has been called. Returns the texts, and the error of each check by where its
    /// text starts.
    pub fn declare_in(self, module: &mut Body) -> (Vec<u8>, HashMap<usize, Diagnostic>) {
        for (name, signature) in self.called {
            let declaration =
                build::private_function(module.context(), &name, signature, Location::UNKNOWN);
            add_function(module, declaration);
        }
        (self.texts, self.failures)
    }
}
