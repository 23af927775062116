//! Splits structs and arrays into their leaves.
//!
//! ```mlir
//! %pair = llvm.load %p : !llvm.ptr -> !llvm.struct<(i32, f64)>
//! %x = llvm.extractvalue %pair[1] : !llvm.struct<(i32, f64)>
//! ```
//!
//! becomes a load of an `i32` from `%p`, and `%x` one of an `f64` from 8 bytes further on.

use std::cell::RefCell;
use std::ops::Range;

use foldhash::HashMap;
use laminir_framework::{Attribute, Result, Type};
use laminir_llvm as llvm;
use smallvec::smallvec;

use super::emit::{Emitter, Values};
use super::overflow;
use super::sweep::{Instruction, Stage};
use crate::code::{self, Code, refusal};
use crate::image::Image;
use crate::shapes::{is_aggregate, leaves, part};

#[derive(Default)]
pub struct Aggregates {
    leaf_counts: RefCell<HashMap<Type, usize>>,
    /// For each struct, how many leaves come before each field.
    field_starts: RefCell<HashMap<Type, Vec<usize>>>,
}

impl Stage for Aggregates {
    fn handles(&self, ty: Type) -> bool {
        is_aggregate(ty)
    }

    fn part_types(&self, ty: Type) -> Option<Vec<Type>> {
        is_aggregate(ty).then(|| leaves(ty).into_iter().map(|(leaf, _)| leaf).collect())
    }

    fn lower(&self, e: &mut Emitter, instruction: &Instruction) -> Result<Option<Values>> {
        use Code::*;
        let &Instruction {
            op,
            code,
            ref operands,
            ty,
        } = instruction;
        Ok(Some(match code {
            Constant => {
                let value = e.view::<llvm::Constant>(op).value;
                constant(e, value, ty)?
            }
            ExtractValue => {
                let position = e.view::<llvm::ExtractValue>(op).position;
                let range = self.leaves_at(e.ty(operands[0]), position);
                e.split[operands[0]]
                    .as_ref()
                    .expect("an aggregate has been split")[range]
                    .into()
            }
            InsertValue => {
                let position = e.view::<llvm::InsertValue>(op).position;
                let mut parts = e.parts_to_change(operands[0]);
                parts[self.leaves_at(ty, position)].copy_from_slice(&e.parts(operands[1]));
                parts
            }
            Load => {
                let is_volatile = code::is_volatile(e.body, op);
                let load = |(leaf, offset)| e.load(leaf, operands[0], offset, is_volatile);
                leaves(ty).into_iter().map(load).collect()
            }
            Store => {
                let is_volatile = code::is_volatile(e.body, op);
                for (leaf, (_, offset)) in e.parts(operands[0]).into_iter().zip(leaves(ty)) {
                    e.store(leaf, operands[1], offset, is_volatile);
                }
                Values::new()
            }
            SAddOverflow | UAddOverflow | SSubOverflow | USubOverflow | SMulOverflow
            | UMulOverflow => {
                let (result, overflows) = overflow::checked(e, code, operands[0], operands[1]);
                smallvec![result, overflows]
            }
            SinCos => smallvec![e.unary(Sin, operands[0]), e.unary(Cos, operands[0])],
            _ => return Ok(None),
        }))
    }
}

impl Aggregates {
    fn leaf_count(&self, ty: Type) -> usize {
        if !is_aggregate(ty) {
            return 1;
        }
        *self
            .leaf_counts
            .borrow_mut()
            .entry(ty)
            .or_insert_with(|| leaves(ty).len())
    }

    fn field_start(&self, ty: Type, fields: &[Type], index: usize) -> usize {
        let mut known = self.field_starts.borrow_mut();
        let starts = known.entry(ty).or_insert_with(|| {
            let mut starts = vec![0];
            for (number, &field) in fields.iter().enumerate() {
                starts.push(starts[number] + self.leaf_count(field));
            }
            starts
        });
        starts[index]
    }

    /// Which leaves of `ty` make up the part at `position`.
    fn leaves_at(&self, mut ty: Type, position: &[i64]) -> Range<usize> {
        let mut start = 0;
        for &index in position {
            let (inner, _) = part(ty, index as u64);
            start += match ty.get::<llvm::StructType>() {
                Some(fields) => self.field_start(ty, fields.fields(), index as usize),
                None => index as usize * self.leaf_count(inner),
            };
            ty = inner;
        }
        start..start + self.leaf_count(ty)
    }
}

fn constant(e: &mut Emitter, value: Attribute, ty: Type) -> Result<Values> {
    let image = Image::of(value, ty).map_err(|what| refusal(e.location, what))?;
    let leaf = |(leaf, offset)| match image
        .addresses
        .iter()
        .find(|address| address.offset == offset)
    {
        Some(address) => e.value(llvm::AddressOf::new(address.symbol, leaf)),
        None => e.constant(leaf, &image.lanes(offset, leaf)),
    };
    Ok(leaves(ty).into_iter().map(leaf).collect())
}
