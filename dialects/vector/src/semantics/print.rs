//! `vector.print`.

use laminir::interpreter::write_number;
use laminir::prelude::*;

use crate::{Print, Punctuation};

impl Semantics for Print {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = self
            .source
            .map(|source| (d.slot(source), d.type_of(source)));
        let end: &[u8] = self.text.unwrap_or(match self.punctuation {
            Punctuation::NoPunctuation => b"",
            Punctuation::Newline => b"\n",
            Punctuation::Comma => b", ",
            Punctuation::Open => b"( ",
            Punctuation::Close => b" )",
        });
        Step::new(move |m| {
            let mut text = String::new();
            if let Some((slot, ty)) = source {
                let shape = ty
                    .shape()
                    .map_or(&[][..], |shape| if shape.is_empty() { &[1] } else { shape });
                write_rows(&mut text, m.get(slot), &mut 0, shape, ty.element())?;
            }
            m.output().write_all(text.as_bytes())?;
            Ok(m.output().write_all(end)?)
        })
    }
}

/// Writes the lanes from `next` on, as `( ( 1, 2 ), ( 3, 4 ) )`.
fn write_rows(
    out: &mut String,
    vector: &Datum,
    next: &mut usize,
    shape: &[i64],
    element: Type,
) -> Result<(), Fault> {
    let [count, inner @ ..] = shape else {
        *next += 1;
        return write_number(out, &vector.lane(*next - 1), element);
    };
    for index in 0..*count {
        out.push_str(if index == 0 { "( " } else { ", " });
        write_rows(out, vector, next, inner, element)?;
    }
    out.push_str(" )");
    Ok(())
}
