//! Builds ops of the llvm dialect, and knows the parts that values have been split into.

use laminir_framework::{
    Attribute, AttributeKind, Block, Body, DenseElements, Float, InsertPoint, Int, Location, NewOp,
    Op, OpFamily, Table, Type, Value, View,
};
use laminir_llvm::{self as llvm, FloatPredicate, IntPredicate};
use smallvec::SmallVec;

use crate::code::{Code, view};
use crate::image::scalar_bits;
use crate::shapes::{is_vector, lane_bits};

pub type Values = SmallVec<[Value; 4]>;

pub struct Emitter<'a> {
    pub body: &'a mut Body,
    /// `Before` an op, or at the `End` of a block.
    pub point: InsertPoint,
    pub location: Location,
    pub split: Table<Value, Option<Values>>,
}

/// A value, or a number that becomes a constant of the other operand's type.
pub trait Operand {
    fn build(self, e: &mut Emitter, ty: Type) -> Value;
}

impl Operand for Value {
    fn build(self, _: &mut Emitter, _: Type) -> Value {
        self
    }
}

impl Operand for Int {
    fn build(self, e: &mut Emitter, ty: Type) -> Value {
        e.constant(ty, &[self])
    }
}

macro_rules! number_operands {
    ($($number:ty)*) => {$(
        impl Operand for $number {
            fn build(self, e: &mut Emitter, ty: Type) -> Value {
                e.int(ty, self.into())
            }
        }
    )*};
}
number_operands!(i32 u32 i64);

macro_rules! binary_ops {
    ($($method:ident $code:ident)*) => {$(
        pub fn $method(&mut self, lhs: Value, rhs: impl Operand) -> Value {
            self.binary(Code::$code, lhs, rhs)
        }
    )*};
}

impl<'a> Emitter<'a> {
    pub fn new(body: &'a mut Body, point: InsertPoint) -> Self {
        let location = body.location(body.root());
        Emitter {
            body,
            point,
            location,
            split: Table::default(),
        }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.body.type_of(value)
    }

    /// The bits of `value`, or of each of its lanes.
    pub fn bits(&self, value: Value) -> u32 {
        lane_bits(self.ty(value))
    }

    /// A value that has not been split is its own only part.
    pub fn parts(&self, value: Value) -> Values {
        self.split[value]
            .clone()
            .unwrap_or_else(|| Values::from_slice(&[value]))
    }

    /// As [`parts`](Self::parts), for an op that changes some of them. If nothing else uses `value`,
    /// they are moved, so that a long chain of such ops keeps one list.
    pub fn parts_to_change(&mut self, value: Value) -> Values {
        if self.body.uses(value).nth(1).is_none()
            && let Some(parts) = self.split[value].take()
        {
            return parts;
        }
        self.parts(value)
    }

    /// The number that `value` is known to be, or to have in all lanes.
    pub fn known_bits(&self, value: Value) -> Option<Int> {
        let op = self.body.defining_op(value)?;
        if Code::of(self.body, op)? == Code::Zero {
            return Some(Int::zero(self.bits(value)));
        }
        let constant = self.body.cast::<llvm::Constant>(op)?.value;
        let scalar = match &*constant.kind() {
            AttributeKind::Dense(dense) if dense.is_splat() => dense.element(0)?,
            _ => constant,
        };
        scalar_bits(scalar, self.bits(value))
    }

    pub fn build<T>(&mut self, op: NewOp<T>) -> Op {
        let op = self.body.create(op.at(self.location));
        self.body.move_op(op, self.point);
        op
    }

    pub fn value<T>(&mut self, op: NewOp<T>) -> Value {
        let op = self.build(op);
        self.body.result(op)
    }

    /// Describes an op that needs no properties.
    fn plain(&self, code: Code, operands: &[Value], results: &[Type]) -> NewOp {
        let kind = self.body.context().op_kind(code.name());
        let op = NewOp::of_kind(kind.expect("the llvm dialect is loaded"));
        op.with_operands(operands).with_result_types(results)
    }

    /// Builds an op that needs no properties.
    pub fn op(&mut self, code: Code, operands: &[Value], result: Type) -> Value {
        self.value(self.plain(code, operands, &[result]))
    }

    /// Builds what `op` does, on other operands.
    pub fn like(&mut self, op: Op, operands: &[Value], result: Type) -> Value {
        self.value(
            self.body
                .blueprint(op)
                .with_operands(operands)
                .with_result_types(&[result]),
        )
    }

    /// The fields of `op`, which is known to be a `T`.
    pub fn view<T: OpFamily>(&self, op: Op) -> View<T> {
        view(self.body, op)
    }

    /// Builds the cast from `value` to its parts.
    pub fn unpack(&mut self, value: Value, types: &[Type]) -> Values {
        if types.is_empty() {
            return Values::new();
        }
        let cast = self.build(self.plain(Code::Cast, &[value], types));
        self.body.results(cast).into()
    }

    /// `lanes` has the bits of each lane, or of all.
    pub fn constant(&mut self, ty: Type, lanes: &[Int]) -> Value {
        let element = ty.element();
        if llvm::is_pointer(element) {
            let address = self.constant(ty.with_element(Type::I64), lanes);
            return self.cast(Code::IntToPtr, address, ty);
        }
        let floats = element.as_float().map(|format| {
            lanes.iter().map(move |bits| {
                let mut bytes = Vec::new();
                bits.zext(128).write_le_bytes(&mut bytes);
                Float::from_bits(
                    format,
                    bytes
                        .iter()
                        .rfold(0, |high, &byte| high << 8 | u128::from(byte)),
                )
            })
        });
        let value: Attribute = match floats {
            Some(floats) if is_vector(ty) => DenseElements::from_floats(ty, floats).into(),
            Some(mut floats) => Attribute::float(ty, floats.next().expect("a scalar has one lane")),
            None if is_vector(ty) => DenseElements::from_ints(ty, lanes.iter().cloned()).into(),
            None => Attribute::int(ty, lanes[0].clone()),
        };
        self.value(llvm::Constant::new(value, ty))
    }

    pub fn int(&mut self, ty: Type, number: i64) -> Value {
        self.constant(ty, &[Int::new(lane_bits(ty), number)])
    }

    /// A float of at most 64 bits.
    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        let format = ty.element().as_float().expect("the type is a float");
        self.int(ty, Float::from_f64(format, number).to_bits() as i64)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.op(Code::Zero, &[], ty)
    }

    pub fn unary(&mut self, code: Code, operand: Value) -> Value {
        self.op(code, &[operand], self.ty(operand))
    }

    pub fn binary(&mut self, code: Code, lhs: Value, rhs: impl Operand) -> Value {
        let ty = self.ty(lhs);
        let rhs = rhs.build(self, ty);
        self.op(code, &[lhs, rhs], ty)
    }

    binary_ops!(add Add sub Sub mul Mul and And or Or xor Xor shl Shl lshr LShr ashr AShr);
    binary_ops!(fadd FAdd fsub FSub fmul FMul);

    pub fn negate(&mut self, value: Value) -> Value {
        let zero = self.zero(self.ty(value));
        self.sub(zero, value)
    }

    /// `Ctlz` or `Cttz`, which give the width for zero.
    pub fn count_zeros(&mut self, code: Code, value: Value) -> Value {
        match code {
            Code::Ctlz => self.value(llvm::Ctlz::new(value, false)),
            _ => self.value(llvm::Cttz::new(value, false)),
        }
    }

    pub fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: impl Operand) -> Value {
        let rhs = rhs.build(self, self.ty(lhs));
        self.value(llvm::ICmp::new(predicate, lhs, rhs))
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        self.value(llvm::FCmp::new(predicate, lhs, rhs))
    }

    pub fn select(&mut self, condition: Value, yes: impl Operand, no: Value) -> Value {
        let ty = self.ty(no);
        let yes = yes.build(self, ty);
        self.op(Code::Select, &[condition, yes, no], ty)
    }

    /// Builds nothing if `value` has that type.
    pub fn cast(&mut self, code: Code, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty {
            value
        } else {
            self.op(code, &[value], ty)
        }
    }

    /// Truncates or extends an integer, or each lane of a vector.
    pub fn resize(&mut self, value: Value, width: u32, is_signed: bool) -> Value {
        let code = match is_signed {
            _ if width < self.bits(value) => Code::Trunc,
            true => Code::SExt,
            false => Code::ZExt,
        };
        self.cast(
            code,
            value,
            self.ty(value).with_element(Type::integer(width)),
        )
    }

    /// The bits of a float, a pointer or an integer, as an integer.
    pub fn integer_of(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let code = if llvm::is_pointer(ty) {
            Code::PtrToInt
        } else {
            Code::Bitcast
        };
        self.cast(code, value, ty.with_element(Type::integer(lane_bits(ty))))
    }

    /// The reverse of [`integer_of`](Self::integer_of).
    pub fn reinterpret(&mut self, bits: Value, ty: Type) -> Value {
        self.cast(
            if llvm::is_pointer(ty) {
                Code::IntToPtr
            } else {
                Code::Bitcast
            },
            bits,
            ty,
        )
    }

    pub fn offset(&mut self, pointer: Value, bytes: impl Operand) -> Value {
        let bytes = bytes.build(self, Type::I64);
        self.value(
            llvm::Gep::at(pointer, Type::I8, &[bytes.into()])
                .with_result_types(&[self.ty(pointer)]),
        )
    }

    fn place(&mut self, pointer: Value, offset: u64) -> Value {
        if offset == 0 {
            pointer
        } else {
            self.offset(pointer, offset as i64)
        }
    }

    pub fn load(&mut self, ty: Type, pointer: Value, offset: u64, is_volatile: bool) -> Value {
        let pointer = self.place(pointer, offset);
        self.value(llvm::Load::new(pointer, ty).with(llvm::Load::IS_VOLATILE, is_volatile))
    }

    pub fn store(&mut self, value: Value, pointer: Value, offset: u64, is_volatile: bool) {
        let pointer = self.place(pointer, offset);
        self.build(llvm::Store::new(value, pointer).with(llvm::Store::IS_VOLATILE, is_volatile));
    }

    /// Room in the function's frame.
    pub fn scratch(&mut self, bytes: u64) -> Value {
        let entry = self.body.entry(self.body.regions(self.body.root())[0]);
        let first = entry
            .and_then(|entry| self.body.first_op(entry))
            .expect("a function has code");
        let point = std::mem::replace(&mut self.point, InsertPoint::Before(first));
        let count = self.int(Type::I64, bytes.div_ceil(16) as i64);
        let room = self.value(llvm::Alloca::of(count, Type::integer(128)));
        self.point = point;
        room
    }

    pub fn new_block(&mut self, types: &[Type]) -> Block {
        let region = self.body.regions(self.body.root())[0];
        self.body.append_block(region, types, self.location)
    }

    /// Builds an `if` whose branches give values of these types, and goes on behind it.
    pub fn choose(
        &mut self,
        condition: Value,
        types: &[Type],
        mut branch: impl FnMut(&mut Self, bool) -> Values,
    ) -> Values {
        let [yes, no] = [(); 2].map(|()| self.new_block(&[]));
        let join = self.new_block(types);
        self.build(llvm::CondBr::new(condition, yes, &[], no, &[]));
        for (block, holds) in [(yes, true), (no, false)] {
            self.point = InsertPoint::End(block);
            let results = branch(self, holds);
            self.build(llvm::Br::new(join, &results));
        }
        self.point = InsertPoint::End(join);
        self.body.arguments(join).into()
    }

    /// Builds a loop that runs at least once, and goes on behind it. `step` gives whether to run
    /// again, and the next values. The last of those are returned.
    pub fn repeat<const N: usize>(
        &mut self,
        initial: [Value; N],
        step: impl FnOnce(&mut Self, [Value; N]) -> (Value, [Value; N]),
    ) -> [Value; N] {
        let header = self.new_block(&initial.map(|value| self.ty(value)));
        self.build(llvm::Br::new(header, &initial));
        self.point = InsertPoint::End(header);
        let (again, next) = step(
            self,
            std::array::from_fn(|index| self.body.arguments(header)[index]),
        );

        let exit = self.new_block(&[]);
        self.build(llvm::CondBr::new(again, header, &next, exit, &[]));
        self.point = InsertPoint::End(exit);
        next
    }
}
