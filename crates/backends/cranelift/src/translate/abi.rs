//! How arguments and results are passed: as LLVM does for the same `llvm.func`, where Cranelift can.
//!
//! LLVM gives each leaf of an aggregate its own register. A result that needs too many goes to memory
//! that the caller provides. Where Cranelift cannot follow, as for a vector of 256 bits, the
//! convention is still one that this back end's functions agree on, and has a `mismatch`.

use cranelift_codegen::ir::types::{F16, F128, I64, I128};
use cranelift_codegen::ir::{AbiParam, ArgumentPurpose, Signature};
use laminir_framework::{Attribute, FloatFormat, Type};
use laminir_llvm::{self as llvm, CallingConvention, Layout};

use super::registers::{register, registers};
use crate::legalize::check_value_type;
use crate::shapes::{is_aggregate, is_mask, is_vector, lane_bits, layout, leaves, pieces};
use crate::symbols::Prototype;
use crate::target::{Architecture, Target};

const X86_INTEGER_ARGUMENTS: usize = 6;
const X86_FLOAT_ARGUMENTS: usize = 8;

/// Attributes of a parameter that move it to a place that Cranelift does not know.
const SPECIAL_PLACES: [&str; 4] = [
    "llvm.inreg",
    "llvm.nest",
    "llvm.inalloca",
    "llvm.preallocated",
];

/// One register's worth of an argument or a result.
#[derive(Clone, Copy)]
pub struct Part {
    pub ty: Type,
    pub is_signed: bool,
    /// For a `byval` pointer, the size and alignment of the copy that the callee gets.
    pub copy: Option<(u64, u64)>,
    pub parameter: AbiParam,
}

/// The memory that a large result is returned in.
pub struct ResultArea {
    pub size: u64,
    pub alignment: u64,
    /// Of each part.
    pub offsets: Vec<i32>,
}

pub struct Convention {
    pub signature: Signature,
    pub parameters: Vec<Part>,
    /// Which part each parameter of the signature is, after the pointer to the result area.
    pub order: Vec<usize>,
    pub results: Vec<Part>,
    pub result_area: Option<ResultArea>,
    /// Why LLVM's code could not call or be called in this way, to follow "a function".
    pub mismatch: Option<String>,
}

fn attribute(dictionaries: &[Attribute], index: usize, name: &str) -> Option<Attribute> {
    let entries = dictionaries.get(index)?.as_dictionary()?;
    entries
        .iter()
        .find(|(key, _)| key.as_str() == name)
        .map(|&(_, value)| value)
}

impl Convention {
    /// `further` are the types of a call's variadic arguments. The error says what cannot be passed.
    pub fn new(
        prototype: &Prototype,
        further: &[Type],
        target: &Target,
    ) -> Result<Convention, String> {
        let ty = prototype
            .ty
            .get::<llvm::FuncType>()
            .expect("a prototype has a function type");
        let mut convention = Convention {
            signature: Signature::new(target.calling_convention()),
            parameters: Vec::new(),
            order: Vec::new(),
            results: Vec::new(),
            result_area: None,
            mismatch: None,
        };
        if prototype.convention != CallingConvention::C {
            convention.mismatch = Some("with a calling convention other than C's".into());
        }

        if let Some(result) = ty.returned() {
            let is_signed = attribute(prototype.result_attributes, 0, "llvm.signext").is_some();
            convention.results = convention.split(result, is_signed)?;
            convention.place_result(result, target);
        }
        let mut has_result_pointer = false;
        for (index, &parameter) in ty.parameters.iter().chain(further).enumerate() {
            let attribute = |name: &str| attribute(prototype.parameter_attributes, index, name);
            let mut parts = convention.split(parameter, attribute("llvm.signext").is_some())?;
            if let Some(name) = SPECIAL_PLACES
                .into_iter()
                .find(|name| attribute(name).is_some())
            {
                convention.mismatch = Some(format!("with a parameter that is {name}"));
            }
            if let (Some(pointee), [pointer]) = (
                attribute("llvm.byval").and_then(Attribute::as_type),
                &mut parts[..],
            ) {
                let alignment = attribute("llvm.align").and_then(Attribute::as_i64);
                convention.pass_copy(pointer, pointee, alignment, target)?;
            }
            if attribute("llvm.sret").is_some()
                && ty.returned().is_none()
                && llvm::is_pointer(parameter)
                && !has_result_pointer
            {
                parts[0].parameter.purpose = ArgumentPurpose::StructReturn;
                has_result_pointer = true;
            }
            convention.parameters.extend(parts);
            if convention.may_be_stacked_otherwise(parameter, target) {
                convention.mismatch =
                    Some(format!("that takes {parameter} among so many parameters"));
            }
        }
        convention.order_parameters(target);
        Ok(convention)
    }

    fn split(&mut self, ty: Type, is_signed: bool) -> Result<Vec<Part>, String> {
        check_value_type(ty)?;
        if let Some((leaf, _)) = leaves(ty)
            .into_iter()
            .find(|&(leaf, _)| !is_passed_alike(leaf))
        {
            self.mismatch = Some(format!("that takes or returns {leaf}"));
        }
        let part = |ty: Type| {
            let parameter = match ty.as_float().map(FloatFormat::width) {
                Some(16) => AbiParam::new(F16),
                Some(128) => AbiParam::new(F128),
                _ if register(ty).bits() > 16 => AbiParam::new(register(ty)),
                _ if is_signed => AbiParam::new(register(ty)).sext(),
                _ => AbiParam::new(register(ty)).uext(),
            };
            Part {
                ty,
                is_signed,
                copy: None,
                parameter,
            }
        };
        Ok(registers(ty).into_iter().map(part).collect())
    }

    /// Whether the latest parameter, a `ty`, may reach the stack, where LLVM has special rules for
    /// an `i128` in an aggregate, and on AArch64 for an array.
    fn may_be_stacked_otherwise(&self, ty: Type, target: &Target) -> bool {
        let is_special = is_aggregate(ty)
            && leaves(ty)
                .iter()
                .any(|&(leaf, _)| leaf == Type::integer(128))
            || target.architecture == Architecture::Arm && ty.get::<llvm::ArrayType>().is_some();
        is_special && {
            let registers = self
                .parameters
                .iter()
                .map(|part| integer_words(&part.parameter).max(1));
            registers.sum::<usize>() + usize::from(self.result_area.is_some())
                > X86_INTEGER_ARGUMENTS
        }
    }

    fn pass_copy(
        &mut self,
        pointer: &mut Part,
        pointee: Type,
        alignment: Option<i64>,
        target: &Target,
    ) -> Result<(), String> {
        let layout = Layout::of(pointee).filter(|layout| layout.size < 1 << 20);
        let layout = layout.ok_or_else(|| format!("an argument of type {pointee}"))?;
        let size = layout.size;
        let alignment = alignment.map_or(layout.alignment, |alignment| {
            alignment.clamp(1, 4096) as u64
        });
        pointer.copy = Some((size, alignment.next_power_of_two()));
        if target.architecture == Architecture::X86 && alignment <= 8 && size > 0 {
            pointer.parameter.purpose =
                ArgumentPurpose::StructArgument(size.next_multiple_of(8) as u32);
        } else {
            self.mismatch = Some(format!("that takes {pointee} by value"));
        }
        Ok(())
    }

    fn place_result(&mut self, ty: Type, target: &Target) {
        let floats: Vec<_> = self
            .results
            .iter()
            .map(|part| part.parameter.value_type)
            .filter(|ty| !ty.is_int())
            .collect();
        let integers = self
            .results
            .iter()
            .map(|part| part.parameter.value_type)
            .filter(|ty| ty.is_int());
        let words: usize = integers.map(|ty| if ty == I128 { 2 } else { 1 }).sum();
        let (most_words, most_floats) = match target.architecture {
            Architecture::X86 => (3, 2),
            Architecture::Arm => (8, 8),
        };
        if words <= most_words && floats.len() <= most_floats {
            self.signature.returns = self.results.iter().map(|part| part.parameter).collect();
            return;
        }

        // On x86-64, LLVM has two more registers for scalars and two more for vectors.
        let is_uniform = floats.iter().all(|&other| other == floats[0]);
        if target.architecture == Architecture::X86
            && words <= most_words
            && floats.len() <= if is_uniform { 4 } else { 6 }
        {
            self.mismatch = Some(format!("that returns {} floats or vectors", floats.len()));
        }
        let leaves = leaves(ty);
        self.result_area = Some(if leaves.iter().all(|&(leaf, _)| is_passed_alike(leaf)) {
            let offsets = leaves
                .into_iter()
                .map(|(_, offset)| offset as i32)
                .collect();
            ResultArea {
                size: layout(ty).size,
                alignment: layout(ty).alignment,
                offsets,
            }
        } else {
            let offsets = (0..self.results.len() as i32)
                .map(|index| 16 * index)
                .collect();
            ResultArea {
                size: 16 * self.results.len() as u64,
                alignment: 16,
                offsets,
            }
        });
        self.signature
            .params
            .push(AbiParam::special(I64, ArgumentPurpose::StructReturn));
    }

    /// If an `i128` finds one register left, both put it on the stack, but only LLVM gives that
    /// register to a later integer. So that one goes first.
    fn order_parameters(&mut self, target: &Target) {
        self.order = (0..self.parameters.len()).collect();
        let mut words = usize::from(self.result_area.is_some());
        for position in 0..self.order.len() {
            let words_of = |index: usize| integer_words(&self.parameters[index].parameter);
            if target.architecture == Architecture::X86
                && words == X86_INTEGER_ARGUMENTS - 1
                && words_of(position) == 2
                && let Some(later) =
                    (position..self.order.len()).find(|&later| words_of(later) == 1)
            {
                self.order[position..=later].rotate_right(1);
                break;
            }
            words += words_of(position);
        }
        self.signature.params.extend(
            self.order
                .iter()
                .map(|&index| self.parameters[index].parameter),
        );
    }
}

fn is_passed_alike(leaf: Type) -> bool {
    if is_vector(leaf) {
        return !is_mask(leaf) && pieces(leaf) == [leaf];
    }
    lane_bits(leaf) <= 64 || lane_bits(leaf) == 128
}

fn integer_words(parameter: &AbiParam) -> usize {
    match parameter.purpose {
        ArgumentPurpose::StructArgument(_) => 0,
        _ if parameter.value_type == I128 => 2,
        _ => usize::from(parameter.value_type.is_int()),
    }
}

/// On x86-64, how many integer registers `parameters` leave, and how many bytes of stack they take.
pub fn x86_usage(parameters: &[AbiParam]) -> (usize, u32) {
    let mut words = 0;
    let mut floats = 0;
    let mut stack = 0u32;
    for parameter in parameters {
        if let ArgumentPurpose::StructArgument(size) = parameter.purpose {
            stack += size;
            continue;
        }
        let fits = if parameter.value_type.is_int() {
            words += integer_words(parameter);
            words <= X86_INTEGER_ARGUMENTS
        } else {
            floats += 1;
            floats <= X86_FLOAT_ARGUMENTS
        };
        if !fits {
            let size = parameter.value_type.bytes().max(8);
            stack = stack.next_multiple_of(size) + size;
        }
    }
    (X86_INTEGER_ARGUMENTS.saturating_sub(words), stack)
}
