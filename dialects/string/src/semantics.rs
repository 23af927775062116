//! Strings and builders in the interpreter. Poison flows through both, and is a fault once it is
//! printed.

use std::cell::RefCell;

use laminir::interpreter::{Object, Poison, Room};
use laminir::prelude::*;

use crate::*;

struct Text {
    bytes: Vec<u8>,
    room: Room,
}

impl Text {
    fn of(pieces: &[&[u8]], m: &Machine) -> Result<Self, Fault> {
        let length = pieces
            .iter()
            .map(|piece| piece.len())
            .fold(0, usize::saturating_add);
        Ok(Self {
            room: m.reserve(length)?,
            bytes: pieces.concat(),
        })
    }
}

impl Object for Text {
    fn to_attribute(&self) -> Option<Attribute> {
        Some(Attribute::string(&self.bytes[..]))
    }
}

struct Buffer(RefCell<Result<Text, Poison>>);

impl Object for Buffer {
    fn to_attribute(&self) -> Option<Attribute> {
        self.0.borrow().as_ref().ok()?.to_attribute()
    }
}

/// Makes up strings and builders for `--check-rewrites`. Those drawn from zero are empty.
pub(crate) fn sample(ty: Type, draw: &mut dyn FnMut() -> i64) -> Option<Datum> {
    if !is_managed(ty) {
        return None;
    }
    let digits = Some(draw())
        .filter(|&number| number != 0)
        .map(|number| number.to_string());
    let text = Text {
        bytes: digits.unwrap_or_default().into(),
        room: Room::default(),
    };
    Some(if Str::admits(ty) {
        Datum::object(text)
    } else {
        Datum::object(Buffer(Ok(text).into()))
    })
}

/// The bytes of a string, or else the poison that stands for it.
fn bytes<'m>(slot: Slot, m: &'m Machine) -> Result<&'m [u8], Poison> {
    match m.get(slot) {
        Datum::Poison(poison) => Err(poison.clone()),
        _ => Ok(&m
            .object::<Text>(slot, "a string")
            .unwrap_or_else(|_| unreachable!("it is verified"))
            .bytes),
    }
}

fn string(pieces: Result<&[&[u8]], &Poison>, m: &Machine) -> Result<Datum, Fault> {
    pieces.map_or_else(
        |poison| Ok(Datum::Poison(poison.clone())),
        |pieces| Text::of(pieces, m).map(Datum::object),
    )
}

impl Semantics for Constant {
    fn decode(&self, d: &mut Decoder) -> Step {
        let text = Datum::object(Text {
            bytes: self.value.into(),
            room: Room::default(),
        });
        Step::set(d.slot(self.result), move |_| Ok(text.clone()))
    }
}

impl Semantics for Concat {
    fn decode(&self, d: &mut Decoder) -> Step {
        let pieces = d.slots(&self.pieces);
        Step::set(d.slot(self.result), move |m| {
            string(
                pieces
                    .iter()
                    .map(|&piece| bytes(piece, m))
                    .collect::<Result<Vec<_>, _>>()
                    .as_deref(),
                m,
            )
        })
    }
}

impl Semantics for FromInt {
    fn decode(&self, d: &mut Decoder) -> Step {
        let value = d.slot(self.value);
        let ty = d.type_of(self.value);
        Step::set(d.slot(self.result), move |m| match m.get(value) {
            Datum::Poison(poison) => string(Err(poison), m),
            _ => string(
                Ok(&[m.int(value, ty, "a number")?.to_string().as_bytes()]),
                m,
            ),
        })
    }
}

impl Semantics for Length {
    fn decode(&self, d: &mut Decoder) -> Step {
        let string = d.slot(self.string);
        d.result_from(move |m| {
            Ok(bytes(string, m).map_or_else(Datum::Poison, |text| Datum::index(text.len() as i64)))
        })
    }
}

impl Semantics for Equal {
    fn decode(&self, d: &mut Decoder) -> Step {
        let lhs = d.slot(self.lhs);
        let rhs = d.slot(self.rhs);
        let compare = move |m: &Machine| Ok(Datum::Bits((bytes(lhs, m)? == bytes(rhs, m)?).into()));
        d.result_from(move |m| Ok(compare(m).unwrap_or_else(Datum::Poison)))
    }
}

impl Semantics for Print {
    fn decode(&self, d: &mut Decoder) -> Step {
        let string = d.slot(self.string);
        Step::new(move |m| {
            let line = [
                bytes(string, m).map_err(|poison| poison.fault("output"))?,
                b"\n",
            ]
            .concat();
            Ok(m.output().write_all(&line)?)
        })
    }
}

impl Semantics for NewBuilder {
    fn decode(&self, d: &mut Decoder) -> Step {
        let initial = self.initial.map(|initial| d.slot(initial));
        Step::set(d.slot(self.builder), move |m| {
            let contents = match initial.map_or(Ok(&[][..]), |initial| bytes(initial, m)) {
                Ok(initial) => Ok(Text::of(&[initial], m)?),
                Err(poison) => Err(poison),
            };
            Ok(Datum::object(Buffer(contents.into())))
        })
    }
}

impl Semantics for Append {
    fn decode(&self, d: &mut Decoder) -> Step {
        let builder = d.slot(self.builder);
        let piece = d.slot(self.piece);
        Step::set(d.slot(self.result), move |m| {
            match (
                &mut *m.object::<Buffer>(builder, "a builder")?.0.borrow_mut(),
                bytes(piece, m),
            ) {
                (Ok(text), Ok(piece)) => {
                    text.room.join(m.reserve(piece.len())?);
                    text.bytes.extend_from_slice(piece);
                }
                (contents @ Ok(_), Err(poison)) => *contents = Err(poison),
                (Err(_), _) => {}
            }
            Ok(m.get(builder).clone())
        })
    }
}

impl Semantics for Snapshot {
    fn decode(&self, d: &mut Decoder) -> Step {
        let builder = d.slot(self.builder);
        Step::set(d.slot(self.result), move |m| {
            match &*m.object::<Buffer>(builder, "a builder")?.0.borrow() {
                Ok(text) => string(Ok(&[&text.bytes]), m),
                Err(poison) => string(Err(poison), m),
            }
        })
    }
}

impl Semantics for Safepoint {
    fn decode(&self, _: &mut Decoder) -> Step {
        Step::nothing()
    }
}
