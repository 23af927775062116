//! Damaged bytecode, shared weights, and the hooks of a dialect.

use laminir::bytecode::{self, Encoding, EntityReader, EntityWriter, ReadError, Versioned};
use laminir::prelude::*;
use laminir::{Blob, MAX_NESTING};

use crate::context;

fn encoded(context: &Context, text: &str) -> Vec<u8> {
    let module = context.parse("in.mlir", text).unwrap();
    let encoded = bytecode::encode(&module, &Default::default());
    encoded.unwrap().to_vec()
}

fn refusal(context: &Context, bytes: Vec<u8>) -> String {
    let error = bytecode::read(context, "in", bytes).unwrap_err();
    error.message().to_owned()
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_with_an_offset() {
    let context = context();
    let bytes = encoded(&context, "func.func @f(%a: i8) -> i8 { return %a : i8 }");
    for length in 0..bytes.len() {
        let message = refusal(&context, bytes[..length].to_vec());
        assert!(message.starts_with("at byte "), "{length}: {message}");
    }
}

/// A number of up to 14 bits.
fn number(value: usize) -> [u8; 2] {
    (value as u16 * 4 + 2).to_le_bytes()
}

/// A file of version 0 with an empty module, whose location is the last of these builtin attributes.
fn file_with(attributes: &[Vec<u8>]) -> Vec<u8> {
    let count = number(attributes.len());
    let mut sizes = [&count[..], &[1, 1], &count].concat();
    sizes.extend(attributes.iter().flat_map(|it| number(2 * it.len() + 1)));
    let ops = [
        &[5, 1, 0x10][..],
        &number(attributes.len() - 1),
        &[7, 3, 1, 1],
    ]
    .concat();
    let mut file = b"ML\xefR\x01\0".to_vec();
    for (section, content) in [
        (0, b"\x05\x0f\x11builtin\0module\0".to_vec()),
        (1, vec![3, 1, 1, 3, 3]),
        (2, attributes.concat()),
        (3, sizes),
        (4, ops),
    ] {
        file.push(section);
        file.extend(number(content.len()));
        file.extend(content);
    }
    file
}

#[test]
fn a_small_file_cannot_stand_for_too_much() {
    let context = context();
    let unknown = vec![15 * 2 + 1];
    let call_site = |callee, caller| [&[10 * 2 + 1][..], &number(callee), &number(caller)].concat();
    let chain = |length: usize, caller: fn(usize) -> usize| {
        let sites = (0..length).map(|index| call_site(index, caller(index)));
        file_with(
            &[unknown.clone()]
                .into_iter()
                .chain(sites)
                .collect::<Vec<_>>(),
        )
    };
    bytecode::read(&context, "in", chain(MAX_NESTING, |_| 0)).unwrap();

    let endless_array = [&[1, 0][..], &[0xff; 8]].concat();
    for (bytes, expected) in [
        (chain(MAX_NESTING + 1, |_| 0), "nests deeper"),
        (chain(40, |index| index), "expands past the limit"),
        (file_with(&[call_site(0, 0)]), "holds itself"),
        (file_with(&[call_site(1, 1)]), "there is no attribute 1"),
        (file_with(&[endless_array]), "items should follow"),
    ] {
        let message = refusal(&context, bytes);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn weights_stay_in_the_buffer_that_was_read() {
    let context = context();
    let digits: String = (0..Blob::LARGE)
        .map(|it| format!("{:02X}", it % 241))
        .collect();
    let text = format!(
        r#"func.func @f() -> vector<256x256xi8> {{
          %0 = arith.constant dense<"0x{digits}"> : vector<65536xi8>
          %1 = vector.shape_cast %0 : vector<65536xi8> to vector<256x256xi8>
          return %1 : vector<256x256xi8>
        }}"#
    );
    // Other weights than were parsed, which may still be interned.
    let mut bytes = encoded(&context, &text);
    let middle = bytes.len() / 2;
    bytes[middle] ^= 0xff;
    let file = Blob::from(bytes);

    let module = bytecode::read(&context, "in", file.clone()).unwrap();
    let function = module.nested(module.nested_ops()[0]).unwrap();
    let mut ops = function.walk(function.root());
    let constant = ops.find_map(|op| function.attribute(op, "value")).unwrap();
    let matrix = VectorType::new([256, 256], Type::I8).into();
    let reshaped = Attribute::from(constant.as_dense().unwrap().reshaped(matrix));
    let start = reshaped.as_dense().unwrap().bytes().as_ptr();
    assert!(file.as_ptr_range().contains(&start));
}

mod old {
    use super::*;

    #[derive(Op)]
    #[op(name = "my.beep")]
    pub struct Beep {}

    #[derive(Dialect)]
    #[dialect(name = "my", ops(Beep))]
    pub struct My;
}

/// It is stored as a number, and not as its text.
#[derive(Attribute)]
#[attr(name = "my.pitch")]
struct Pitch {
    hertz: i64,
}

#[derive(Op)]
#[op(name = "my.tone")]
struct Tone {
    pitch: Prop<Pitch>,
}

#[derive(Dialect)]
#[dialect(
    name = "my",
    ops(Tone),
    attributes(Pitch),
    implements(Versioned, Encoding)
)]
struct My;

impl Versioned for My {
    fn version(&self) -> u64 {
        1
    }

    /// It forgets `my.beep`.
    fn upgrade(&self, _: &mut Body, _: u64) -> Result {
        Ok(())
    }
}

impl Encoding for My {
    fn write_attribute(&self, attribute: Attribute, writer: &mut EntityWriter) -> Option<()> {
        writer.signed_number(attribute.get::<Pitch>()?.hertz);
        Some(())
    }

    fn read_attribute(&self, reader: &mut EntityReader) -> Result<Attribute, ReadError> {
        let hertz = reader.signed_number()?;
        Ok(Pitch { hertz }.into())
    }
}

#[test]
fn a_dialect_has_its_own_encoding_and_version() {
    let old = Context::builder().dialect(old::My).build();
    let new = Context::builder().dialect(My).build();
    let tone = r#""my.tone"() <{pitch = #my.pitch<-440>}> : () -> ()"#;
    let bytes = encoded(&new, tone);
    assert!(!bytes.windows(4).any(|it| it == b"-440"));
    let module = bytecode::read(&new, "in", bytes.clone()).unwrap();
    assert!(module.to_string().contains(tone), "{module}");

    assert!(refusal(&old, bytes).contains("'my' has a version"));
    let beep = encoded(&old, r#""my.beep"() : () -> ()"#);
    assert!(refusal(&new, beep).contains("'my.beep' op no longer exists"));
}
