//! Bodies for the functions that a module only declares: the interpreter's library, or else an
//! error.

use laminir::interpreter::scalar_named;
use laminir::prelude::*;
use laminir_func::{Func, Return};
use laminir_memref::Cast;
use laminir_ub::Unreachable;

use super::build::reinterpret;
use super::{Goal, Runtime, each_function, print};

const C_INTERFACE: &str = "llvm.emit_c_interface";
const C_PREFIX: &str = "_mlir_ciface_";

enum Function {
    Text(&'static str),
    /// A function of the runtime with the same signature.
    Same(&'static str),
    Print(Type),
    PrintMemRef(Type),
}

pub(super) fn define_declared(module: &mut Body, goal: &Goal, runtime: &mut Runtime) {
    each_function(module, |rw| {
        let Some(func) = rw
            .cast::<Func>(rw.root())
            .filter(|func| rw.entry(func.body).is_none())
        else {
            return;
        };
        let name = func.name;
        let signature = func.signature();
        let function = recognize(name.strip_prefix(C_PREFIX).unwrap_or(name), signature);
        let prefix = if rw.attribute(func.id, C_INTERFACE).is_some() {
            C_PREFIX
        } else {
            ""
        };
        if function.is_none() && (goal.is_defined)(&format!("{prefix}{name}")) {
            return;
        }
        rw.update(
            func.id,
            rw.blueprint(func.id).without_attribute(C_INTERFACE),
        );
        rw.locate(rw.location(func.id));
        rw.block(func.body, &signature.inputs, |rw, arguments| {
            let Some(function) = function else {
                let message = format_args!(
                    "@{name} is called, but has no body, and is no library function of that type"
                );
                runtime.fail(rw, Diagnostic::error(rw.location(func.id), message));
                return rw.build(Unreachable::new());
            };
            let results = function.build(rw, runtime, arguments, &signature.results);
            rw.build(Return::new(results.as_slice()))
        });
    });
}

fn recognize(name: &str, signature: &FunctionType) -> Option<Function> {
    let scalar = |prefix, ty: Type| {
        let named = scalar_named(name.strip_prefix(prefix)?)?;
        ((ty.width(), ty.as_float()) == (named.width(), named.as_float())).then_some(named)
    };
    Some(
        match (name, &signature.inputs[..], &signature.results[..]) {
            ("printNewline", [], []) => Function::Text("\n"),
            ("printOpen", [], []) => Function::Text("( "),
            ("printClose", [], []) => Function::Text(" )"),
            ("printComma", [], []) => Function::Text(", "),
            ("rtclock", [], [Type::F64]) => Function::Same("laminir_seconds"),
            ("nanoTime", [], [Type::I64]) => Function::Same("laminir_nanoseconds"),
            ("printFlops", [Type::F64], []) => Function::Same("laminir_print_flops"),
            (_, &[ty], []) if ty.is_memref() => {
                Function::PrintMemRef(scalar("printMemref", ty.element())?)
            }
            (_, &[ty], []) => Function::Print(scalar("print", ty)?),
            _ => return None,
        },
    )
}

impl Function {
    fn build(
        self,
        rw: &mut Rewriter,
        runtime: &mut Runtime,
        arguments: &[Value],
        results: &[Type],
    ) -> Option<Value> {
        match self {
            Self::Text(text) => runtime.print(rw, text.as_bytes()),
            Self::Same(name) if let [ty] = results => {
                return Some(runtime.value(rw, name, arguments, *ty));
            }
            Self::Same(name) => _ = runtime.call(rw, name, arguments),
            Self::Print(ty) => {
                let number = reinterpret(rw, arguments[0], ty);
                print::value(rw, runtime, number);
            }
            Self::PrintMemRef(element) => {
                let mut memref = arguments[0];
                let ty = rw.type_of(arguments[0]);
                if ty.rank().is_some() {
                    let unranked =
                        Type::new(TypeKind::UnrankedMemRef(ty.element(), ty.memory_space()));
                    memref = rw.value(Cast::new(memref, unranked));
                }
                let memref = reinterpret(
                    rw,
                    memref,
                    Type::new(TypeKind::UnrankedMemRef(element, None)),
                );
                runtime.call(rw, &format!("laminir_print_memref_{element}"), &[memref]);
            }
        }
        None
    }
}
