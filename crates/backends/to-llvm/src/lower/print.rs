//! `vector.print`, as calls of the runtime. A vector or a wide integer is stored on the stack first.

use laminir::prelude::*;
use laminir_arith::{ExtSI, ExtUI, ShRUI, TruncI};
use laminir_llvm as llvm;
use laminir_vector::{Print, Punctuation};

use crate::build::{Access, Build, Wrapping};
use crate::expand::floats;
use crate::rows::{row_length, rows_of};
use crate::runtime::{self, PREFIX};

patterns! {
    pub PATTERNS;
    print;
}

fn print(op: &View<Print>, rw: &mut Rewriter) -> Option<()> {
    if let Some(source) = op.source {
        print_value(source, rw)?;
    }
    let punctuation: &[u8] = match op.punctuation {
        Punctuation::NoPunctuation => b"",
        Punctuation::Newline => b"\n",
        Punctuation::Comma => b", ",
        Punctuation::Open => b"( ",
        Punctuation::Close => b" )",
    };
    let text = op.text.unwrap_or(punctuation);
    if !text.is_empty() {
        let arguments = [runtime::bytes(rw, text), rw.word(text.len() as i64)];
        runtime::call(rw, "print_text", &arguments);
    }
    rw.erase(op)
}

fn print_value(source: Value, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(source);
    let (printer, rows) = widened_rows(source, rw)?;
    let words = i64::from(rw.type_of(rows[0]).element().width()? / 64);
    if ty.shape().is_none() && words == 1 {
        runtime::call(rw, printer, &rows);
        return Some(());
    }

    let buffer = rw.stack_slot(Type::I64, words * ty.element_count().unwrap_or(1));
    let pieces = if words == 1 {
        rows
    } else {
        words_of(&rows, words, rw)
    };
    for (piece, index) in pieces.into_iter().zip(0..) {
        let start = rw.word(index * row_length(rw.type_of(piece)));
        let address = rw.advance(buffer, Type::I64, start, Wrapping::Never);
        rw.build(
            Access {
                alignment: Some(8),
                is_nontemporal: false,
            }
            .store(piece, address),
        );
    }

    let shape: &[i64] = match ty.shape() {
        None => &[],
        Some([]) => &[1],
        Some(shape) => shape,
    };
    let shape_bytes: Vec<u8> = shape.iter().flat_map(|size| size.to_ne_bytes()).collect();
    let arguments = [
        buffer,
        rw.word(words),
        rw.address_of(Ident::new(&format!("{PREFIX}{printer}_at")), llvm::ptr()),
        rw.word(shape.len() as i64),
        runtime::bytes(rw, &shape_bytes),
    ];
    runtime::value(rw, "print_lanes", &arguments, llvm::ptr());
    Some(())
}

/// The function that prints a lane of `source`, and its rows in `f64` or in whole words. A scalar
/// counts as one row.
fn widened_rows(source: Value, rw: &mut Rewriter) -> Option<(&'static str, Vec<Value>)> {
    let element = rw.type_of(source).element();
    if element.is_float() {
        let wide = floats::convert(rw, source, Type::F64);
        return Some(("print_float", rows_of(wide, rw)));
    }

    let is_unsigned = matches!(
        element.kind(),
        TypeKind::Index | TypeKind::Integer(1, _) | TypeKind::Integer(_, Signedness::Unsigned)
    );
    let words = Type::integer(element.width()?.next_multiple_of(64));
    let mut rows = rows_of(source, rw);
    for row in &mut rows {
        *row = match rw.type_of(*row).with_element(words) {
            same if same == rw.type_of(*row) => *row,
            wide if is_unsigned => rw.value(ExtUI::new(*row, wide)),
            wide => rw.value(ExtSI::new(*row, wide)),
        };
    }
    Some((
        if is_unsigned {
            "print_unsigned"
        } else {
            "print_signed"
        },
        rows,
    ))
}

/// The words of each lane, least significant first.
fn words_of(rows: &[Value], count: i64, rw: &mut Rewriter) -> Vec<Value> {
    let mut words = Vec::new();
    for &row in rows {
        let ty = rw.type_of(row);
        for lane in 0..row_length(ty) {
            let number = if ty.shape().is_some() {
                rw.lane(row, Mixed::Static(lane))
            } else {
                row
            };
            for word in 0..count {
                let bits = rw.integer(ty.element(), 64 * word);
                let shifted = rw.value(ShRUI::new(number, bits));
                words.push(rw.value(TruncI::new(shifted, Type::I64)));
            }
        }
    }
    words
}
