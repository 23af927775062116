//! The state of one function's translation, and the instructions that all its parts build.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::types::{F32, F64, I64, I128};
use cranelift_codegen::ir::{
    self, AbiParam, Endianness, ExtFuncData, ExternalName, FuncRef, Function, InstBuilder,
    MemFlagsData, Signature, StackSlotData, StackSlotKind, TrapCode,
};
use foldhash::HashMap;
use laminir_framework::{Block, Body, Int, Table, Type, Value};
use smallvec::SmallVec;

use super::registers::register;
use crate::image::Image;
use crate::reference::Reference;
use crate::shapes::{is_mask, lane_bits};
use crate::symbols::Symbols;
use crate::target::{Destination, Target};

pub const TRAP: TrapCode = TrapCode::unwrap_user(1);

/// The flags of an access that is not volatile.
pub const PLAIN: MemFlagsData = MemFlagsData::new().with_notrap();

pub type Registers = SmallVec<[ir::Value; 4]>;

pub struct Translator<'a> {
    pub body: &'a Body,
    pub cursor: FuncCursor<'a>,
    pub symbols: &'a Symbols,
    pub target: &'a Target,
    pub blocks: Table<Block, Option<ir::Block>>,
    values: Table<Value, Registers>,
    callees: HashMap<(Reference, Signature), FuncRef>,
    addresses: HashMap<Reference, FuncRef>,
}

impl<'a> Translator<'a> {
    pub fn new(
        body: &'a Body,
        function: &'a mut Function,
        symbols: &'a Symbols,
        target: &'a Target,
    ) -> Self {
        Translator {
            body,
            cursor: FuncCursor::new(function),
            symbols,
            target,
            blocks: Table::default(),
            values: Table::default(),
            callees: HashMap::default(),
            addresses: HashMap::default(),
        }
    }

    pub fn define(&mut self, value: Value, registers: &[ir::Value]) {
        self.values[value] = registers.into();
    }

    /// The register of a value, or that of its first part.
    pub fn get(&self, value: Value) -> ir::Value {
        self.values[value][0]
    }

    /// The registers of all the parts of `values`.
    pub fn all(&self, values: &[Value]) -> Registers {
        values
            .iter()
            .flat_map(|&value| self.values[value].iter().copied())
            .collect()
    }

    pub fn ty(&self, value: ir::Value) -> ir::Type {
        self.cursor.func.dfg.value_type(value)
    }

    pub fn block(&self, block: Block) -> ir::Block {
        self.blocks[block].expect("a successor is reachable")
    }

    /// Adds `block` to the function, and builds in it from now on.
    pub fn enter(&mut self, block: ir::Block) {
        self.cursor.func.layout.append_block(block);
        self.cursor.goto_bottom(block);
    }

    /// A scalar with these bits.
    pub fn number(&mut self, ty: ir::Type, bits: u128) -> ir::Value {
        match ty {
            F32 => self.cursor.ins().f32const(Ieee32::with_bits(bits as u32)),
            F64 => self.cursor.ins().f64const(Ieee64::with_bits(bits as u64)),
            I128 => {
                let [low, high] = [bits, bits >> 64].map(|half| self.number(I64, half));
                self.cursor.ins().iconcat(low, high)
            }
            _ => self
                .cursor
                .ins()
                .iconst(ty, (bits as u64 & u64::MAX >> (64 - ty.bits())) as i64),
        }
    }

    pub fn constant(&mut self, image: &Image, ty: Type) -> ir::Value {
        let register = register(ty);
        let mut bytes = Vec::new();
        for lane in image.lanes(0, ty) {
            let lane: Int = if is_mask(ty) {
                lane.sext(register.lane_bits())
            } else {
                lane.zext(register.lane_bits())
            };
            lane.write_le_bytes(&mut bytes);
        }
        if register.is_vector() {
            let constant = self.cursor.func.dfg.constants.insert(bytes.into());
            return self.cursor.ins().vconst(register, constant);
        }
        self.number(
            register,
            bytes
                .iter()
                .rfold(0, |high, &byte| high << 8 | u128::from(byte)),
        )
    }

    pub fn bitcast(&mut self, value: ir::Value, ty: ir::Type) -> ir::Value {
        if self.ty(value) == ty {
            return value;
        }
        self.cursor.ins().bitcast(
            ty,
            MemFlagsData::new().with_endianness(Endianness::Little),
            value,
        )
    }

    /// Clears the bits of a register above the lowest `width`.
    pub fn keep_low_bits(&mut self, value: ir::Value, width: u32) -> ir::Value {
        let ty = self.ty(value);
        if width >= ty.bits() {
            return value;
        }
        let mask = self.number(ty, (1 << width) - 1);
        self.cursor.ins().band(value, mask)
    }

    /// Fills the bits of a register above the lowest `width` with the highest of those.
    pub fn spread_sign(&mut self, value: ir::Value, width: u32) -> ir::Value {
        let padding = self.ty(value).bits().saturating_sub(width);
        if padding == 0 {
            return value;
        }
        let amount = self.number(I64, padding.into());
        let raised = self.cursor.ins().ishl(value, amount);
        self.cursor.ins().sshr(raised, amount)
    }

    /// An integer of any width, extended or truncated to a whole register.
    pub fn resized(&mut self, value: Value, ty: ir::Type, is_signed: bool) -> ir::Value {
        let mut bits = self.get(value);
        if is_signed {
            bits = self.spread_sign(bits, lane_bits(self.body.type_of(value)));
        }
        match self.ty(bits).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Equal => bits,
            std::cmp::Ordering::Greater => self.cursor.ins().ireduce(ty, bits),
            std::cmp::Ordering::Less if is_signed => self.cursor.ins().sextend(ty, bits),
            std::cmp::Ordering::Less => self.cursor.ins().uextend(ty, bits),
        }
    }

    /// The address of a new slot in the frame.
    pub fn slot(&mut self, size: u64, alignment: u64) -> ir::Value {
        let data = StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            size.max(1) as u32,
            alignment.ilog2() as u8,
        );
        let slot = self.cursor.func.create_sized_stack_slot(data);
        self.cursor.ins().stack_addr(I64, slot, 0)
    }

    fn name(&mut self, reference: Reference) -> ExternalName {
        ExternalName::User(
            self.cursor
                .func
                .declare_imported_user_function(reference.name()),
        )
    }

    /// A global's is taken as that of a function, since Cranelift's inliner copies the `symbol_value`
    /// of a callee with the number that the symbol had there.
    pub fn address(&mut self, reference: Reference) -> ir::Value {
        let name = self.name(reference);
        let function = &mut *self.cursor.func;
        let symbol = *self.addresses.entry(reference).or_insert_with(|| {
            let signature =
                function.import_signature(Signature::new(self.target.calling_convention()));
            function.import_function(ExtFuncData {
                name,
                signature,
                colocated: false,
                patchable: false,
            })
        });
        self.cursor.ins().func_addr(I64, symbol)
    }

    pub fn call(
        &mut self,
        callee: Reference,
        signature: Signature,
        arguments: &[ir::Value],
    ) -> Registers {
        // A linker bridges any distance. In this process, only the module's own code is near.
        let colocated = match callee {
            _ if self.target.destination == Destination::ObjectFile => true,
            Reference::Symbol(number) => self.symbols.entries[number as usize].is_defined(),
            Reference::Library(_) => false,
            Reference::VariadicStub(_) => true,
        };
        let name = self.name(callee);
        let function = &mut *self.cursor.func;
        let callee =
            *self
                .callees
                .entry((callee, signature))
                .or_insert_with_key(|(_, signature)| {
                    let signature = function.import_signature(signature.clone());
                    function.import_function(ExtFuncData {
                        name,
                        signature,
                        colocated,
                        patchable: false,
                    })
                });
        let call = self.cursor.ins().call(callee, arguments);
        self.cursor.func.dfg.inst_results(call).into()
    }

    /// Calls a function of the C library, whose parameters have the types of `arguments`.
    pub fn call_library(
        &mut self,
        name: &str,
        arguments: &[ir::Value],
        results: &[ir::Type],
    ) -> Registers {
        let mut signature = Signature::new(self.target.calling_convention());
        signature.params = arguments
            .iter()
            .map(|&argument| AbiParam::new(self.ty(argument)))
            .collect();
        signature.returns = results.iter().copied().map(AbiParam::new).collect();
        self.call(
            Reference::library(name).expect("the function is listed"),
            signature,
            arguments,
        )
    }
}
