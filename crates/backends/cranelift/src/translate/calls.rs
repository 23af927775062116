//! Calls, parameters and returns.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, Signature};
use laminir_framework::{Op, Result, Type, Value};
use laminir_llvm::{self as llvm, TailCallKind};

use super::abi::{Convention, Part, x86_usage};
use super::registers::{register, registers};
use super::translator::{PLAIN, Registers, Translator};
use crate::code::{refusal, refuse_op, view};
use crate::program::Linkage;
use crate::reference::Reference;
use crate::shapes::{is_vector, lane_bits};
use crate::symbols::Prototype;
use crate::target::Architecture;

/// The machine code that starts a variadic call on x86-64. The callee expects in `al` a bound on the
/// vector registers that hold arguments, and Cranelift cannot set it. The callee's address is a last
/// argument, which follows `stack_bytes` of others and which the callee ignores.
pub fn variadic_stub(stack_bytes: u32) -> Vec<u8> {
    const MOV_AL_8: [u8; 2] = [0xb0, 8];
    const JMP_VIA_RSP_PLUS: [u8; 3] = [0xff, 0xa4, 0x24];
    let past_return_address = stack_bytes + 8;
    [
        &MOV_AL_8[..],
        &JMP_VIA_RSP_PLUS,
        &past_return_address.to_le_bytes(),
    ]
    .concat()
}

/// A value in the form in which it is passed.
fn outgoing(t: &mut Translator, part: &Part, mut value: ir::Value) -> ir::Value {
    if let Some((size, alignment)) = part.copy {
        let copy = t.slot(size.next_multiple_of(8), alignment);
        let length = t.number(I64, size.into());
        t.call_library("memcpy", &[copy, value, length], &[]);
        value = copy;
    }
    if part.is_signed && part.ty.is_integer() {
        value = t.spread_sign(value, lane_bits(part.ty));
    }
    t.bitcast(value, part.parameter.value_type)
}

/// The reverse of [`outgoing`]. C's code may leave anything in the bits that a type does not have.
fn incoming(t: &mut Translator, part: &Part, value: ir::Value) -> ir::Value {
    let value = t.bitcast(value, register(part.ty));
    if is_vector(part.ty) {
        value
    } else {
        t.keep_low_bits(value, lane_bits(part.ty))
    }
}

/// Gives the current block the function's parameters, and returns the pointer to its result area.
pub fn receive_arguments(
    t: &mut Translator,
    convention: &Convention,
    arguments: &[Value],
) -> Option<ir::Value> {
    let entry = t
        .cursor
        .func
        .layout
        .entry_block()
        .expect("the entry has been added");
    let dfg = &mut t.cursor.func.dfg;
    let parameters = convention.signature.params.iter();
    let mut passed: Vec<ir::Value> = parameters
        .map(|parameter| dfg.append_block_param(entry, parameter.value_type))
        .collect();
    let result_area = convention.result_area.is_some().then(|| passed.remove(0));

    let mut parts = passed.clone();
    for (&index, value) in convention.order.iter().zip(passed) {
        parts[index] = incoming(t, &convention.parameters[index], value);
    }
    let mut parts = &parts[..];
    for &argument in arguments {
        let count = registers(t.body.type_of(argument)).len();
        t.define(
            argument,
            parts.split_off(..count).expect("each part is a parameter"),
        );
    }
    result_area
}

pub fn return_result(
    t: &mut Translator,
    convention: &Convention,
    result_area: Option<ir::Value>,
    result: &[Value],
) {
    let mut returned = Registers::new();
    for (index, value) in t.all(result).into_iter().enumerate() {
        if let Some((area, start)) = convention.result_area.as_ref().zip(result_area) {
            t.cursor
                .ins()
                .store(PLAIN, value, start, area.offsets[index]);
        } else {
            returned.push(outgoing(t, &convention.results[index], value));
        }
    }
    t.cursor.ins().return_(&returned);
}

enum Callee {
    Symbol(u32),
    Address(ir::Value),
}

pub fn call(t: &mut Translator, op: Op) -> Result {
    let call = view::<llvm::Call>(t.body, op);
    if call.tail == TailCallKind::MustTail {
        return Err(refuse_op(t.body, op, " with musttail"));
    }
    let (callee, arguments) = match call.callee {
        Some(name) => (Callee::Symbol(t.symbols.number(name)), &call.operands[..]),
        None => (
            Callee::Address(t.get(call.operands[0])),
            &call.operands[1..],
        ),
    };

    let mut prototype = Prototype {
        ty: call.function_type(t.body),
        convention: call.convention,
        parameter_attributes: &[],
        result_attributes: &[],
    };
    let is_ours = match callee {
        Callee::Symbol(number) => {
            let entry = &t.symbols.entries[number as usize];
            prototype = entry.prototype.unwrap_or(prototype);
            entry.linkage == Linkage::Local
        }
        // An address is taken to be one of the module's if it has a function of that type.
        Callee::Address(_) => t.symbols.local_function_types.contains(&prototype.ty),
    };
    if prototype.parameter_attributes.is_empty() {
        prototype.parameter_attributes = call.arg_attrs.unwrap_or_default();
    }

    let ty = prototype
        .ty
        .get::<llvm::FuncType>()
        .expect("a call has a function type");
    let further: Vec<Type> = t.body.types_of(&arguments[ty.parameters.len()..]);
    let location = t.body.location(op);
    let convention =
        Convention::new(&prototype, &further, t.target).map_err(|what| refusal(location, what))?;
    if let Some(mismatch) = convention.mismatch.as_ref().filter(|_| !is_ours) {
        return Err(refusal(
            location,
            format_args!("a call of an external function {mismatch}"),
        ));
    }

    let result_area = convention
        .result_area
        .as_ref()
        .map(|area| t.slot(area.size, area.alignment));
    let parts = t.all(arguments);
    let mut passed = Registers::from_iter(result_area);
    for &index in &convention.order {
        passed.push(outgoing(t, &convention.parameters[index], parts[index]));
    }
    let signature = convention.signature.clone();
    let returned = match t.target.architecture {
        Architecture::X86 if ty.is_variadic => call_through_stub(t, callee, signature, passed),
        Architecture::Arm if ty.is_variadic && cfg!(target_vendor = "apple") => {
            let count = further.iter().map(|&ty| registers(ty).len()).sum();
            call_with_stacked_arguments(t, callee, signature, passed, count)
        }
        _ => plain_call(t, callee, signature, &passed),
    };

    let mut results = Registers::new();
    for (index, part) in convention.results.iter().enumerate() {
        let value = match convention.result_area.as_ref().zip(result_area) {
            Some((area, start)) => {
                t.cursor
                    .ins()
                    .load(register(part.ty), PLAIN, start, area.offsets[index])
            }
            None => returned[index],
        };
        results.push(incoming(t, part, value));
    }
    if let Some(result) = call.result {
        t.define(result, &results);
    }
    Ok(())
}

fn plain_call(
    t: &mut Translator,
    callee: Callee,
    signature: Signature,
    arguments: &[ir::Value],
) -> Registers {
    match callee {
        Callee::Symbol(number) => t.call(Reference::Symbol(number), signature, arguments),
        Callee::Address(address) => {
            let signature = t.cursor.func.import_signature(signature);
            let call = t.cursor.ins().call_indirect(signature, address, arguments);
            t.cursor.func.dfg.inst_results(call).into()
        }
    }
}

/// See [`variadic_stub`]. The callee's address also fills the free registers, to reach the stack.
fn call_through_stub(
    t: &mut Translator,
    callee: Callee,
    mut signature: Signature,
    mut arguments: Registers,
) -> Registers {
    let address = match callee {
        Callee::Symbol(number) => t.address(Reference::Symbol(number)),
        Callee::Address(address) => address,
    };
    let (free_registers, stack_bytes) = x86_usage(&signature.params);
    for _ in 0..=free_registers {
        signature.params.push(AbiParam::new(I64));
        arguments.push(address);
    }
    t.call(Reference::VariadicStub(stack_bytes), signature, &arguments)
}

/// Apple's AArch64 passes the last `count` arguments, the variadic ones, as words on the stack.
fn call_with_stacked_arguments(
    t: &mut Translator,
    callee: Callee,
    mut signature: Signature,
    mut arguments: Registers,
    count: usize,
) -> Registers {
    const INTEGER_REGISTERS: usize = 8;
    let variadic: Registers = arguments.drain(arguments.len() - count..).collect();
    signature.params.truncate(arguments.len());
    let used = signature
        .params
        .iter()
        .filter(|parameter| parameter.value_type.is_int())
        .count();
    let padding = t.number(I64, 0);
    for value in
        std::iter::repeat_n(padding, INTEGER_REGISTERS.saturating_sub(used)).chain(variadic)
    {
        let mut word = t.bitcast(value, t.ty(value).as_int());
        if t.ty(word).bits() < 64 {
            word = t.cursor.ins().uextend(I64, word);
        }
        signature.params.push(AbiParam::new(t.ty(word)));
        arguments.push(word);
    }
    plain_call(t, callee, signature, &arguments)
}
