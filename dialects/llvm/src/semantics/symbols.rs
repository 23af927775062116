//! The addresses of functions and globals. Each is made when it is first asked for.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use laminir::interpreter::{AroundMain, Lifetime};
use laminir::prelude::*;

use super::storage::{self, layout};
use crate::{self as llvm, Content, Linkage};

/// The function at each address, with its `!llvm.func`.
#[derive(Default)]
pub struct Functions(pub RefCell<HashMap<u64, (Datum, Type)>>);

/// Makes the address of a symbol, and puts it in the cell.
type Maker = Box<dyn Fn(&mut Machine, &OnceCell<Datum>) -> Result<(), Fault>>;

/// A function that gives the address of `name`.
pub fn locator(
    name: Ident,
    d: &mut Decoder,
) -> impl Fn(&mut Machine) -> Result<Datum, Fault> + use<> {
    let cell = d
        .symbol_cell(name)
        .unwrap_or_else(|| Rc::new(OnceCell::new()));
    let make = maker(name, d);
    move |m| {
        if cell.get().is_none() {
            let unknown =
                || Fault::undecided(format_args!("refers to @{name}, which is not defined here"));
            make.as_ref().ok_or_else(unknown)?(m, &cell)?;
        }
        Ok(cell.get().expect("it has been made").clone())
    }
}

pub fn address(name: Ident, d: &mut Decoder) -> Step {
    Step::set(d.result_slots()[0], locator(name, d))
}

fn maker(name: Ident, d: &mut Decoder) -> Option<Maker> {
    let (body, op) = d.symbol(name)?;
    let location = body.location(op);
    if body.attribute(op, "linkage").and_then(Linkage::decode) == Some(Linkage::ExternWeak) {
        return Some(Box::new(|_, cell| Ok(_ = cell.set(Datum::Bits(0)))));
    }
    if let Some(function) = body.cast::<llvm::Func>(op) {
        let entry = (d.function(name)?, function.function_type);
        return Some(Box::new(move |m, cell| {
            let address = m.allocate_bytes(0, 16, Lifetime::Static, location)?;
            m.state::<Functions>()
                .0
                .borrow_mut()
                .insert(address, entry.clone());
            Ok(_ = cell.set(Datum::Bits(address)))
        }));
    }
    if let Some(global) = body.cast::<llvm::Global>(op) {
        let initializer = d.initializer(name);
        let is_defined =
            global.value.is_some() || initializer.is_some() || global.linkage != Linkage::External;
        return is_defined.then(|| -> Maker {
            Box::new(move |m, cell| make_global(&global, initializer.as_ref(), location, m, cell))
        });
    }

    let source = match body.cast::<llvm::IFunc>(op) {
        Some(function) => d.function(function.resolver)?,
        None => d.initializer(name)?,
    };
    Some(Box::new(move |m, cell| {
        let address = m.call(&source, Vec::new(), location)?.pop();
        Ok(_ = cell.set(address.ok_or_else(|| {
            Fault::new(format_args!("refers to @{name}, which gives no address"))
        })?))
    }))
}

fn make_global(
    global: &llvm::Global,
    initializer: Option<&Datum>,
    location: Location,
    m: &mut Machine,
    cell: &OnceCell<Datum>,
) -> Result<(), Fault> {
    let ty = global.global_type;
    let layout = layout(ty)?;
    let alignment = global
        .alignment
        .map_or(layout.alignment, |bytes| bytes as u64);
    let address = m.allocate_bytes(layout.size, alignment, Lifetime::Static, location)?;
    // Its content may hold its own address.
    _ = cell.set(Datum::Bits(address));

    let bytes = m.writable(address, layout.size)?;
    if global.value.is_some() || initializer.is_some() || global.linkage == Linkage::Common {
        bytes.fill(0, layout.size as usize, Some(0));
    }
    if let Some(value) = global.value {
        let content = Content::of(value, ty).map_err(Fault::undecided)?;
        storage::write_content(m, &bytes, 0, ty, &content, location)?;
    }
    if let Some(initializer) = initializer {
        let results = m.call(initializer, Vec::new(), location)?;
        results
            .iter()
            .try_for_each(|content| storage::write(&bytes, 0, ty, content))?;
    }
    if global.constant {
        bytes.freeze();
    }
    Ok(())
}

fn by_priority(functions: &[Ident], priorities: &[Attribute]) -> Vec<(i64, Ident)> {
    let priorities = priorities
        .iter()
        .map(|priority| priority.as_i64().unwrap_or(0));
    priorities.zip(functions.iter().copied()).collect()
}

impl AroundMain for llvm::GlobalCtors {
    fn before(&self) -> Vec<(i64, Ident)> {
        by_priority(&self.functions, self.priorities)
    }
}

impl AroundMain for llvm::GlobalDtors {
    fn after(&self) -> Vec<(i64, Ident)> {
        by_priority(&self.functions, self.priorities)
    }
}
