//! Calls. Nothing throws, so an `llvm.invoke` always goes to its first successor.

use laminir::interpreter::Lifetime;
use laminir::prelude::*;

use super::memory::copy_bytes;
use super::pointers::address;
use super::storage::layout;
use super::symbols::{Functions, locator};
use crate::{self as llvm, ByValue, FuncType};

type Finder = Box<dyn Fn(&mut Machine) -> Result<Datum, Fault>>;

pub fn call(name: Option<Ident>, operands: &[Value], d: &mut Decoder) -> Step {
    let op = d.op();
    let arguments = &operands[usize::from(name.is_none())..];
    let mut copies = ByValue::all(d, op);
    if let Some((body, callee)) = name
        .and_then(|name| d.symbol(name))
        .filter(|_| copies.is_empty())
    {
        copies = ByValue::all(body, callee);
    }
    copies.retain(|copy| copy.position < arguments.len());

    let callee = finder(name, operands, d);
    let arguments = d.slots(arguments);
    let results = d.result_slots();
    let location = d.here();
    Step::new(move |m| {
        let callee = callee(m)?;
        let mut passed = m.get_all(&arguments);
        let mark = m.stack_mark();
        for copy in &copies {
            let layout = layout(copy.ty)?;
            let alignment = layout.alignment.max(copy.alignment.unwrap_or(1) as u64);
            let own =
                Datum::Bits(m.allocate_bytes(layout.size, alignment, Lifetime::Stack, location)?);
            copy_bytes(m, &own, &passed[copy.position], layout.size, false)?;
            passed[copy.position] = own;
        }
        let returned = m.call(&callee, passed, location)?;
        if !copies.is_empty() {
            m.free_stack(mark, location);
        }
        m.set_all(&results, returned);
        Ok(())
    })
}

/// A function that gives the function to call.
fn finder(name: Option<Ident>, operands: &[Value], d: &mut Decoder) -> Finder {
    if let Some(function) = name.and_then(|name| d.function(name)) {
        return Box::new(move |_| Ok(function.clone()));
    }
    let pointer: Finder = match name {
        Some(name) => Box::new(locator(name, d)),
        None => {
            let slot = d.slot(operands[0]);
            Box::new(move |m| Ok(m.get(slot).clone()))
        }
    };
    let given = d.types_of(&operands[usize::from(name.is_none())..]);
    let result = d.results(d.op()).first().map(|&result| d.type_of(result));
    Box::new(move |m| {
        let address = address(&pointer(m)?)?;
        let found = m.state::<Functions>().0.borrow().get(&address).cloned();
        let (function, ty) = found
            .ok_or_else(|| Fault::new("calls a pointer that is not the address of a function"))?;
        let takes_them = |it: &FuncType| {
            if it.is_variadic {
                given.starts_with(&it.parameters)
            } else {
                given == it.parameters
            }
        };
        if !ty
            .get::<FuncType>()
            .is_some_and(|it| takes_them(it) && it.returned() == result)
        {
            let wanted = llvm::func_type(&given[..], result);
            return Err(Fault::new(format_args!(
                "calls a {ty} as if it were a {wanted}"
            )));
        }
        Ok(function)
    })
}
