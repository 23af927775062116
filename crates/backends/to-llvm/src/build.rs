//! Short ways to build the `llvm` ops that most patterns need.

use laminir::prelude::*;
use laminir_arith::Overflow;
use laminir_llvm::{self as llvm, GepIndex, NoWrap};

/// How many `llvm.insertvalue`s are searched for one field, which keeps long chains linear.
const MAX_SEARCH: usize = 256;

/// Whether the arithmetic of an address may wrap.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Wrapping {
    /// It may, and the address may be outside its buffer.
    Allowed,
    /// The address is in its buffer, but a part of the sum may be negative.
    OnlyUnsigned,
    /// The address is in its buffer, and no part of the sum is negative.
    Never,
}

impl Wrapping {
    fn overflow(self) -> Flags<Overflow> {
        match self {
            Self::Allowed => Flags::NONE,
            Self::OnlyUnsigned => Overflow::Nsw.into(),
            Self::Never => Flags::ALL,
        }
    }

    fn of_pointer(self) -> NoWrap {
        match self {
            Self::Allowed => NoWrap::NONE,
            Self::OnlyUnsigned => NoWrap::INBOUNDS,
            Self::Never => NoWrap::INBOUNDS | NoWrap::NUW,
        }
    }
}

/// Methods of a [`Rewriter`] that build ops of `llvm`. Their values have converted types.
pub trait Build {
    /// The constant `value`, which has a type.
    fn constant_of(&mut self, value: Attribute) -> Value;
    /// An `i64` constant.
    fn word(&mut self, number: i64) -> Value;
    /// `index` as an `i64`, also if it is still an `index`.
    fn word_of(&mut self, index: Mixed) -> Value;
    /// Poison of type `ty`.
    fn poison(&mut self, ty: Type) -> Value;
    /// The sum of two integers.
    fn add(&mut self, lhs: Value, rhs: Value, wrapping: Wrapping) -> Value;
    /// The product of two integers.
    fn multiply(&mut self, lhs: Value, rhs: Value, wrapping: Wrapping) -> Value;

    /// The part of a struct or an array at `position`, from where it was put in if that is in sight.
    fn field(&mut self, aggregate: Value, position: &[i64]) -> Value;
    /// `aggregate` with `value` at `position`.
    fn with_field(&mut self, aggregate: Value, value: Value, position: &[i64]) -> Value;
    /// All in `value` that is no struct or array, in order.
    fn leaves(&mut self, value: Value) -> Vec<Value>;
    /// The value of type `ty` that has these [`leaves`](Self::leaves).
    fn assemble(&mut self, ty: Type, leaves: &[Value]) -> Value;

    /// One lane of a vector.
    fn lane(&mut self, row: Value, lane: Mixed) -> Value;
    /// `row` with `value` in one lane.
    fn with_lane(&mut self, row: Value, value: Value, lane: Mixed) -> Value;
    /// Some lanes of two vectors of one type. A lane of -1 is poison.
    fn shuffle(&mut self, first: Value, second: Value, lanes: &[i64]) -> Value;

    /// The address of a global or a function, as a pointer of type `ty`.
    fn address_of(&mut self, symbol: Ident, ty: Type) -> Value;
    /// The address `count` values of type `element` after `pointer`.
    fn advance(&mut self, pointer: Value, element: Type, count: Value, wrapping: Wrapping)
    -> Value;
    /// The address of one field of the struct of type `ty` at `pointer`.
    fn field_address(&mut self, pointer: Value, ty: Type, field: i32) -> Value;
    /// `pointer`, as a pointer of type `ty`.
    fn in_space(&mut self, pointer: Value, ty: Type) -> Value;
    /// Room for `count` values of type `element` in the frame of the function. It is the same each
    /// time that the code runs.
    fn stack_slot(&mut self, element: Type, count: i64) -> Value;
    /// The value of type `ty` at `address`.
    fn load(&mut self, ty: Type, address: Value) -> Value;
    /// Writes `value` to `address`.
    fn store(&mut self, value: Value, address: Value);
    /// Calls a function that is not variadic, and gives its result if it has one.
    fn call(&mut self, name: Ident, arguments: &[Value], result: Option<Type>) -> Option<Value>;
}

impl Build for Rewriter<'_> {
    fn constant_of(&mut self, value: Attribute) -> Value {
        self.value(llvm::Constant::of(value))
    }

    fn word(&mut self, number: i64) -> Value {
        self.value(llvm::Constant::integer(Type::I64, number))
    }

    fn word_of(&mut self, index: Mixed) -> Value {
        match index {
            Mixed::Static(number) => self.word(number),
            Mixed::Dynamic(value) => self.converted(value),
        }
    }

    fn poison(&mut self, ty: Type) -> Value {
        self.value(llvm::Poison::new(ty))
    }

    fn add(&mut self, lhs: Value, rhs: Value, wrapping: Wrapping) -> Value {
        self.value(llvm::Add::new(lhs, rhs).with(llvm::Add::OVERFLOW, wrapping.overflow()))
    }

    fn multiply(&mut self, lhs: Value, rhs: Value, wrapping: Wrapping) -> Value {
        self.value(llvm::Mul::new(lhs, rhs).with(llvm::Mul::OVERFLOW, wrapping.overflow()))
    }

    fn field(&mut self, mut aggregate: Value, mut position: &[i64]) -> Value {
        for _ in 0..MAX_SEARCH {
            let Some(insert) = self.producer::<llvm::InsertValue>(aggregate) else {
                break;
            };
            if let Some(inside) = position.strip_prefix(insert.position) {
                (aggregate, position) = (insert.value, inside);
            } else if insert.position.starts_with(position) {
                break;
            } else {
                aggregate = insert.container;
            }
        }
        if position.is_empty() {
            return aggregate;
        }
        self.value(llvm::ExtractValue::new(aggregate, position))
    }

    fn with_field(&mut self, aggregate: Value, value: Value, position: &[i64]) -> Value {
        if position.is_empty() {
            value
        } else {
            self.value(llvm::InsertValue::new(aggregate, value, position))
        }
    }

    fn leaves(&mut self, value: Value) -> Vec<Value> {
        let positions = leaf_positions(self.type_of(value));
        inserted_in_order(value, &positions, self).unwrap_or_else(|| {
            positions
                .iter()
                .map(|position| self.field(value, position))
                .collect()
        })
    }

    fn assemble(&mut self, ty: Type, leaves: &[Value]) -> Value {
        if llvm::part_count(ty).is_none() {
            return leaves[0];
        }
        let empty = self.poison(ty);
        let positioned = leaves.iter().zip(leaf_positions(ty));
        positioned.fold(empty, |whole, (&leaf, position)| {
            self.with_field(whole, leaf, &position)
        })
    }

    fn lane(&mut self, row: Value, lane: Mixed) -> Value {
        let lane = self.word_of(lane);
        self.value(llvm::ExtractElement::new(row, lane))
    }

    fn with_lane(&mut self, row: Value, value: Value, lane: Mixed) -> Value {
        let lane = self.word_of(lane);
        self.value(llvm::InsertElement::new(row, value, lane))
    }

    fn shuffle(&mut self, first: Value, second: Value, lanes: &[i64]) -> Value {
        let mask: Vec<i32> = lanes.iter().map(|&lane| lane as i32).collect();
        self.value(llvm::ShuffleVector::new(first, second, &mask))
    }

    fn address_of(&mut self, symbol: Ident, ty: Type) -> Value {
        self.value(llvm::AddressOf::new(symbol, ty))
    }

    fn advance(
        &mut self,
        pointer: Value,
        element: Type,
        count: Value,
        wrapping: Wrapping,
    ) -> Value {
        let ty = self.type_of(count).with_element(self.type_of(pointer));
        let address =
            llvm::Gep::at(pointer, element, &[GepIndex::Dynamic(count)]).with_result_types(&[ty]);
        self.value(address.with(llvm::Gep::NO_WRAP, wrapping.of_pointer()))
    }

    fn field_address(&mut self, pointer: Value, ty: Type, field: i32) -> Value {
        self.value(llvm::Gep::at(
            pointer,
            ty,
            &[0, field].map(GepIndex::Constant),
        ))
    }

    fn in_space(&mut self, pointer: Value, ty: Type) -> Value {
        if self.type_of(pointer) == ty {
            pointer
        } else {
            self.value(llvm::AddrSpaceCast::new(pointer, ty))
        }
    }

    fn stack_slot(&mut self, element: Type, count: i64) -> Value {
        let (block, _) = self.resolve(self.insertion_point());
        self.at(InsertPoint::Start(frame_block(block, self)), |rw| {
            let count = rw.word(count);
            rw.value(llvm::Alloca::of(count, element))
        })
    }

    fn load(&mut self, ty: Type, address: Value) -> Value {
        self.value(llvm::Load::new(address, ty))
    }

    fn store(&mut self, value: Value, address: Value) {
        self.build(llvm::Store::new(value, address));
    }

    fn call(&mut self, name: Ident, arguments: &[Value], result: Option<Type>) -> Option<Value> {
        let ty = llvm::func_type(self.types_of(arguments), result);
        let call = self.build(llvm::Call::direct(name, ty, arguments));
        self.results(call).first().copied()
    }
}

/// Where in `ty` each part is that is no struct or array.
fn leaf_positions(ty: Type) -> Vec<Vec<i64>> {
    let mut positions = Vec::new();
    for_each_leaf(ty, &mut Vec::new(), &mut |position, _| {
        positions.push(position.to_vec());
    });
    positions
}

/// The types of the [leaves](Build::leaves) of a value of type `ty`.
pub fn leaf_types(ty: Type) -> Vec<Type> {
    let mut types = Vec::new();
    for_each_leaf(ty, &mut Vec::new(), &mut |_, leaf| types.push(leaf));
    types
}

/// Visits the position and the type of each leaf of `ty`, which is itself at `position`.
fn for_each_leaf(ty: Type, position: &mut Vec<i64>, visit: &mut impl FnMut(&[i64], Type)) {
    let Some(count) = llvm::part_count(ty) else {
        return visit(position, ty);
    };
    for index in 0..count {
        let part = llvm::part_type(ty, index).expect("it has so many");
        position.push(index as i64);
        for_each_leaf(part, position, visit);
        position.pop();
    }
}

/// The leaves of `aggregate`, if it was built as [`Build::assemble`] does it.
fn inserted_in_order(
    mut aggregate: Value,
    positions: &[Vec<i64>],
    body: &Body,
) -> Option<Vec<Value>> {
    let mut leaves = Vec::new();
    for position in positions.iter().rev() {
        let insert = body
            .producer::<llvm::InsertValue>(aggregate)
            .filter(|it| it.position == position)?;
        leaves.push(insert.value);
        aggregate = insert.container;
    }
    leaves.reverse();
    Some(leaves)
}

/// The outermost block around `block` that no other thread runs too: the entry of its function, or of
/// a parallel loop.
pub(crate) fn frame_block(mut block: Block, body: &Body) -> Block {
    loop {
        let owner = body.block_owner(block).expect("the block is in an op");
        let is_parallel = body.ask::<dyn LoopLike, _>(owner, |it| it.is_parallel()) == Some(true);
        match body.block_of(owner) {
            Some(outer) if !is_parallel && !body.implements::<dyn FunctionLike>(owner) => {
                block = outer
            }
            _ => {
                return body
                    .region_of(block)
                    .and_then(|region| body.entry(region))
                    .expect("the block is in a region");
            }
        }
    }
}

/// How memory is read or written.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    /// By default, that of the type.
    pub alignment: Option<u64>,
    pub is_nontemporal: bool,
}

impl Access {
    pub fn load(self, ty: Type, address: Value) -> NewOp<llvm::Load> {
        llvm::Load::new(address, ty)
            .with(
                llvm::Load::ALIGNMENT,
                self.alignment.map(|bytes| bytes as i64),
            )
            .with(llvm::Load::NONTEMPORAL, self.is_nontemporal)
    }

    pub fn store(self, value: Value, address: Value) -> NewOp<llvm::Store> {
        llvm::Store::new(value, address)
            .with(
                llvm::Store::ALIGNMENT,
                self.alignment.map(|bytes| bytes as i64),
            )
            .with(llvm::Store::NONTEMPORAL, self.is_nontemporal)
    }
}
