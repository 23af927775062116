//! `vector.print`, as calls of the runtime.

use laminir::prelude::*;
use laminir_arith::{AddI, CmpI, ExtSI, ExtUI, IndexCast, IntPredicate, MulI, ShRUI, TruncI};
use laminir_memref::{Alloca, ExtractAlignedPointer, Store};
use laminir_vector::{Print, Punctuation};

use super::build::{branch, extract, flatten, reinterpret, repeat};
use super::{Runtime, floats};

pub(super) fn lower(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    let print = rw.cast::<Print>(op)?;
    if let Some(source) = print.source {
        value(rw, runtime, source);
    }
    let end: &[u8] = match print.punctuation {
        Punctuation::NoPunctuation => b"",
        Punctuation::Newline => b"\n",
        Punctuation::Comma => b", ",
        Punctuation::Open => b"( ",
        Punctuation::Close => b" )",
    };
    runtime.print(rw, print.text.unwrap_or(end));
    rw.erase(op)
}

/// Prints a number, or a vector of numbers.
pub(super) fn value(rw: &mut Rewriter, runtime: &mut Runtime, source: Value) {
    let ty = rw.type_of(source);
    let is_signed = !matches!(
        ty.element().kind(),
        TypeKind::Index | TypeKind::Integer(1, _) | TypeKind::Integer(_, Signedness::Unsigned)
    );
    let wide = widen(rw, source, is_signed);
    let Some(shape) = ty.shape() else {
        return number(rw, runtime, wide, is_signed);
    };
    let row = flatten(rw, wide);
    let zero = rw.index(0);
    rows(
        rw,
        runtime,
        row,
        zero,
        if shape.is_empty() { &[1] } else { shape },
        is_signed,
    );
}

/// `source` in `f64`, or in whole words.
fn widen(rw: &mut Rewriter, source: Value, is_signed: bool) -> Value {
    let ty = rw.type_of(source);
    if ty.element().is_float() {
        return floats::convert(rw, source, Type::F64);
    }
    if ty.element() == Type::INDEX {
        return rw.value(IndexCast::new(source, ty.with_element(Type::I64)));
    }
    let width = ty.element().width().expect("only numbers are printed");
    let signless = reinterpret(rw, source, ty.with_element(Type::integer(width)));
    let words = ty.with_element(Type::integer(width.next_multiple_of(64)));
    match width % 64 {
        0 => signless,
        _ if is_signed => rw.value(ExtSI::new(signless, words)),
        _ => rw.value(ExtUI::new(signless, words)),
    }
}

/// Prints item number `item` of `row`, as if that were a list of vectors of this shape.
fn rows(
    rw: &mut Rewriter,
    runtime: &mut Runtime,
    row: Value,
    item: Value,
    shape: &[i64],
    is_signed: bool,
) {
    let [count, inner @ ..] = shape else {
        let lane = extract(rw, row, Mixed::Dynamic(item));
        return number(rw, runtime, lane, is_signed);
    };
    let zero = rw.index(0);
    let count = rw.index(*count);
    let first = rw.value(MulI::new(item, count));
    runtime.print(rw, b"( ");
    repeat(rw, [zero, count], &[], |rw, index, _| {
        let is_later = rw.value(CmpI::new(IntPredicate::Ne, index, zero));
        branch(rw, is_later, &[], |rw, holds| {
            runtime.print(rw, if holds { b", " } else { b"" });
            Vec::new()
        });
        let item = rw.value(AddI::new(first, index));
        rows(rw, runtime, row, item, inner, is_signed);
        Vec::new()
    });
    runtime.print(rw, b" )");
}

fn number(rw: &mut Rewriter, runtime: &mut Runtime, wide: Value, is_signed: bool) {
    match rw.type_of(wide) {
        Type::F64 => runtime.call(rw, "laminir_print_float", &[wide]),
        Type::I64 if is_signed => runtime.call(rw, "laminir_print_signed", &[wide]),
        Type::I64 => runtime.call(rw, "laminir_print_unsigned", &[wide]),
        ty => {
            let count = i64::from(ty.width().expect("it is an integer") / 64);
            let words = rw.value(Alloca::new(
                &[],
                &[],
                MemRefType::new([count], Type::I64).into(),
            ));
            for index in 0..count {
                let bits = rw.integer(ty, index * 64);
                let index = rw.index(index);
                let shifted = rw.value(ShRUI::new(wide, bits));
                let word = rw.value(TruncI::new(shifted, Type::I64));
                rw.build(Store::new(word, words, &[index]));
            }
            let arguments = [
                rw.value(ExtractAlignedPointer::new(words)),
                rw.index(count),
                rw.index(is_signed.into()),
            ];
            runtime.call(rw, "laminir_print_words", &arguments)
        }
    };
}
