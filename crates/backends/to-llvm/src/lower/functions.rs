//! Functions, calls and returns.
//!
//! ```mlir
//! func.func @f(%m: memref<?xf32>) -> (i32, f32)
//! llvm.func @f(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64) -> !llvm.struct<(i32, f32)>
//! ```

use laminir::prelude::*;
use laminir_func::{Call, CallIndirect, Constant, Func, Return};
use laminir_llvm as llvm;

pub(crate) use super::signature::{Convention, fits_bare_pointer};
use super::signature::{Part, pack, packed_type, unpack};
use crate::build::Build;
use crate::symbols;

/// The attribute that asks for a second function, which takes pointers to descriptors.
pub const C_INTERFACE: &str = "llvm.emit_c_interface";
/// Stands before the name of that function.
pub const C_INTERFACE_PREFIX: &str = "_mlir_ciface_";

/// Which of the parameters for a memref is the pointer that accesses go through.
const ALIGNED_POINTER: usize = 1;

patterns! {
    pub PATTERNS;
    function;
    return_results;
    call;
    call_indirect;
    function_address;
}

struct Signature {
    inputs: Vec<Part>,
    results: Vec<Part>,
}

impl Signature {
    fn of(inputs: &[Type], results: &[Type], rw: &Rewriter) -> Option<Self> {
        Some(Self {
            inputs: Part::all(inputs, rw)?,
            results: Part::all(results, rw)?,
        })
    }

    fn parameter_types(&self) -> Vec<Type> {
        self.inputs
            .iter()
            .flat_map(|part| part.parameter_types())
            .collect()
    }

    /// Whether the C interface returns through a first parameter, since C returns structs otherwise.
    fn has_result_pointer(&self) -> bool {
        packed_type(&self.results).is_some_and(|ty| ty.get::<llvm::StructType>().is_some())
    }

    /// The parameters and the result of the C interface.
    fn c_interface(&self) -> (Vec<Type>, Option<Type>) {
        let by_pointer = |part: &Part| {
            if part.is_spread() {
                llvm::ptr()
            } else {
                part.whole_type()
            }
        };
        let result_pointer = self.has_result_pointer().then(llvm::ptr);
        let parameters = result_pointer
            .into_iter()
            .chain(self.inputs.iter().map(by_pointer));
        (
            parameters.collect(),
            packed_type(&self.results).filter(|_| result_pointer.is_none()),
        )
    }
}

/// The attributes of `part` in `lists`, which has a dictionary for each original value.
///
/// C may leave anything above the bits of a narrow integer, but expects it extended. So the side
/// that gives one `extends` it, and the side that gets one assumes nothing.
fn attributes_of(part: Part, lists: Option<Attribute>, extends: bool) -> Vec<NamedAttribute> {
    let own = lists.and_then(|lists| lists.as_array()?[part.position].as_dictionary());
    let mut entries: Vec<NamedAttribute> = own.unwrap_or_default().to_vec();
    let has_extension = entries
        .iter()
        .any(|(name, _)| matches!(name.as_str(), "llvm.zeroext" | "llvm.signext"));
    let extension = part.extension().filter(|_| extends && !has_extension);
    entries.extend(extension.map(|name| (name.into(), Attribute::unit())));
    entries
}

/// One dictionary for each parameter that `inputs` become. Those of a memref go to its aligned pointer.
fn parameter_attributes(
    inputs: &[Part],
    lists: Option<Attribute>,
    extends: bool,
) -> Vec<Vec<NamedAttribute>> {
    let mut all = Vec::new();
    for &part in inputs {
        let mut spread = vec![Vec::new(); part.parameter_types().len()];
        match part.original.rank() {
            _ if !part.is_spread() => spread[0] = attributes_of(part, lists, extends),
            Some(_) => spread[ALIGNED_POINTER] = attributes_of(part, lists, extends),
            None => {}
        }
        all.extend(spread);
    }
    all
}

/// The property `name` with these dictionaries, unless all are empty.
fn attribute_list(name: &str, lists: Vec<Vec<NamedAttribute>>) -> Option<NamedAttribute> {
    require(lists.iter().any(|list| !list.is_empty()))?;
    Some((
        name.into(),
        Attribute::array(lists.into_iter().map(Attribute::dictionary)),
    ))
}

fn result_attributes(
    results: &[Part],
    lists: Option<Attribute>,
    extends: bool,
) -> Option<NamedAttribute> {
    let [only] = *results else { return None };
    require(!only.is_spread())?;
    attribute_list("res_attrs", vec![attributes_of(only, lists, extends)])
}

fn function(op: &View<Func>, rw: &mut Rewriter) -> Option<()> {
    let signature = Signature::of(&op.signature().inputs, &op.signature().results, rw)?;
    let has_code = rw.entry(op.body).is_some();
    let has_c_interface = rw.attribute(op.id, C_INTERFACE).is_some();
    if has_c_interface {
        declare_c_interface(op, &signature, has_code, rw)?;
    }

    let is_local = if has_code {
        rw.visibility(op.id) != Visibility::Public
    } else {
        has_c_interface
    };
    let linkage = if is_local {
        llvm::Linkage::Internal
    } else {
        llvm::Linkage::External
    };
    let head = symbols::function(
        op.name,
        &signature.parameter_types(),
        packed_type(&signature.results),
        linkage,
    );
    let head = head.with_attributes(&function_attributes(op, &signature, has_code, rw));
    let new = rw.rebuild(op, head);

    let region = rw.regions(new)[0];
    match rw.entry(region) {
        Some(entry) => spread_arguments(entry, &signature.inputs, rw),
        None if has_c_interface => {
            rw.block(region, &signature.parameter_types(), |rw, parameters| {
                call_c_interface(op.name, &signature, parameters, rw)
            })
        }
        None => {}
    }
    rw.replace(op, new)
}

fn function_attributes(
    op: &View<Func>,
    signature: &Signature,
    has_code: bool,
    body: &Body,
) -> Vec<NamedAttribute> {
    let renamed = |&(name, value): &NamedAttribute| match name.as_str() {
        "llvm.linkage" => ("linkage".into(), value),
        _ => (name, value),
    };
    let mut attributes: Vec<NamedAttribute> = body.attributes(op.id).iter().map(renamed).collect();
    for name in ["sym_visibility", "no_inline"] {
        attributes.extend(
            body.attribute(op.id, name)
                .map(|value| (name.into(), value)),
        );
    }
    let parameters = parameter_attributes(
        &signature.inputs,
        body.attribute(op.id, "arg_attrs"),
        !has_code,
    );
    attributes.extend(attribute_list("arg_attrs", parameters));
    attributes.extend(result_attributes(
        &signature.results,
        body.attribute(op.id, "res_attrs"),
        has_code,
    ));
    attributes
}

/// Gives the entry block the function's parameters as its arguments.
fn spread_arguments(entry: Block, inputs: &[Part], rw: &mut Rewriter) {
    rw.convert_arguments(entry);
    let converted = rw.arguments(entry).to_vec();
    rw.at(InsertPoint::Start(entry), |rw| {
        for (part, &old) in inputs.iter().zip(&converted) {
            let types = part.parameter_types();
            let parameters: Vec<Value> = types
                .into_iter()
                .map(|ty| rw.add_argument(entry, ty))
                .collect();
            let gathered = part.gather(&parameters, rw);
            rw.replace_uses(old, gathered);
        }
    });
    rw.retain_arguments(entry, |position| position >= converted.len());
}

/// Adds the C interface of `op`: with code that calls `op` if that has code, and otherwise as a
/// declaration for `op` to call.
fn declare_c_interface(
    op: &View<Func>,
    signature: &Signature,
    has_code: bool,
    rw: &mut Rewriter,
) -> Option<()> {
    if let Some(kind) = rw.symbols_hidden_by(op.id) {
        let message =
            format_args!("cannot have a C interface inside '{kind}', which may be a symbol table");
        rw.emit(rw.error_at(op, message));
        return None;
    }
    let (parameters, result) = signature.c_interface();
    let mut lists = vec![Vec::new(); usize::from(signature.has_result_pointer())];
    for &part in &signature.inputs {
        let own = rw
            .attribute(op.id, "arg_attrs")
            .filter(|_| !part.is_spread());
        lists.push(attributes_of(part, own, !has_code));
    }
    let of_result = result_attributes(
        &signature.results,
        rw.attribute(op.id, "res_attrs"),
        has_code,
    );
    let mut attributes = Vec::from_iter(attribute_list("arg_attrs", lists));
    attributes.extend(of_result.filter(|_| result.is_some()));

    let name = format!("{C_INTERFACE_PREFIX}{}", op.name);
    let head = symbols::function(&name, &parameters, result, llvm::Linkage::External)
        .with_attributes(&attributes);
    let fill = |rw: &mut Rewriter| {
        if has_code {
            rw.block(rw.regions(rw.root())[0], &parameters, |rw, it| {
                call_from_c(op.name, signature, it, rw)
            });
        }
    };
    rw.declare_with(op, head, fill).map(drop)
}

fn call_from_c(name: &str, signature: &Signature, parameters: &[Value], rw: &mut Rewriter) {
    let (result_pointer, parameters) = parameters.split_at(signature.has_result_pointer().into());
    let mut arguments = Vec::new();
    for (part, &parameter) in signature.inputs.iter().zip(parameters) {
        if part.is_spread() {
            let descriptor = rw.load(part.converted, parameter);
            arguments.extend(rw.leaves(descriptor));
        } else {
            arguments.push(parameter);
        }
    }

    let result = rw.call(
        Ident::new(name),
        &arguments,
        packed_type(&signature.results),
    );
    if let ([pointer], Some(result)) = (result_pointer, result) {
        rw.store(result, *pointer);
    }
    rw.build(llvm::Return::new(
        result.filter(|_| result_pointer.is_empty()),
    ));
}

fn call_c_interface(
    name: &str,
    signature: &Signature,
    mut parameters: &[Value],
    rw: &mut Rewriter,
) {
    let packed = packed_type(&signature.results).filter(|_| signature.has_result_pointer());
    let result_pointer = packed.map(|ty| rw.stack_slot(ty, 1));
    let mut arguments = Vec::from_iter(result_pointer);
    for part in &signature.inputs {
        let own = parameters
            .split_off(..part.parameter_types().len())
            .expect("the counts add up");
        if part.is_spread() {
            let descriptor = part.gather(own, rw);
            let slot = rw.stack_slot(part.converted, 1);
            rw.store(descriptor, slot);
            arguments.push(slot);
        } else {
            arguments.push(own[0]);
        }
    }

    let callee = Ident::new(&format!("{C_INTERFACE_PREFIX}{name}"));
    let returned = rw.call(callee, &arguments, signature.c_interface().1);
    let stored = packed
        .zip(result_pointer)
        .map(|(ty, pointer)| rw.load(ty, pointer));
    rw.build(llvm::Return::new(returned.or(stored)));
}

fn all_parts(values: &[Value], rw: &mut Rewriter) -> Vec<Value> {
    values.iter().flat_map(|&value| rw.parts(value)).collect()
}

fn return_results(op: &View<Return>, rw: &mut Rewriter) -> Option<()> {
    let results = Part::all(&rw.types_of(&op.values), rw)?;
    let values = all_parts(&op.values, rw);
    let packed = pack(&results, &values, rw);
    rw.replace(op, llvm::Return::new(packed))
}

fn call(op: &View<Call>, rw: &mut Rewriter) -> Option<()> {
    let no_inline = Vec::from_iter(
        op.no_inline
            .then(|| ("no_inline".into(), Attribute::unit())),
    );
    replace_call(op.id, &op.arguments, rw, |_, ty, arguments| {
        llvm::Call::direct(op.callee, ty, arguments).with_attributes(&no_inline)
    })
}

fn call_indirect(op: &View<CallIndirect>, rw: &mut Rewriter) -> Option<()> {
    let callee = rw.converted(op.callee);
    let lists = rw.attribute(op.id, "arg_attrs");
    replace_call(op.id, &op.arguments, rw, |inputs, ty, arguments| {
        // There is no declaration to say which integers are extended.
        let attributes = Vec::from_iter(attribute_list(
            "arg_attrs",
            parameter_attributes(inputs, lists, true),
        ));
        llvm::Call::indirect(callee, ty, arguments).with_attributes(&attributes)
    })
}

fn replace_call(
    op: Op,
    operands: &[Value],
    rw: &mut Rewriter,
    call: impl FnOnce(&[Part], Type, &[Value]) -> NewOp<llvm::Call>,
) -> Option<()> {
    let signature = Signature::of(&rw.types_of(operands), &rw.types_of(rw.results(op)), rw)?;
    let mut arguments = Vec::new();
    for (part, value) in signature.inputs.iter().zip(all_parts(operands, rw)) {
        arguments.extend(part.to_arguments(value, rw));
    }
    let ty = llvm::func_type(signature.parameter_types(), packed_type(&signature.results));
    let new = rw.build(call(&signature.inputs, ty, &arguments));
    let results = match *rw.results(new) {
        [packed] => unpack(&signature.results, packed, rw),
        _ => Vec::new(),
    };
    rw.replace_by_parts(op, &results)
}

fn function_address(op: &View<Constant>, rw: &mut Rewriter) -> Option<()> {
    let address = rw.address_of(op.function, llvm::ptr());
    rw.replace(op, address)
}
