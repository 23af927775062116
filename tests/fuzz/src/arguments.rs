//! The target `input`, for `laminir run --input`. An input is the type of a parameter, and on the
//! next line a literal or a NumPy file.
//!
//! A file is `0x` and its bytes in hexadecimal, or else `npy`, its header, and on a third line its data.

use std::io::Write;

use fastrand::Rng;
use laminir::driver::read_argument;
use laminir::{Context, Interpreter, OwnedAttribute, Type, parse_type};

use crate::Outcome::{Checked, Refused};
use crate::bytecode::{self, from_hex, to_hex};
use crate::running::describe;
use crate::{Verdict, mutation};

const LITERALS: [(&str, &str); 16] = [
    ("i32", "3 : i32"),
    ("index", "-7"),
    ("i1", "true"),
    ("i128", "0x7FFFFFFFFFFFFFFFFF"),
    ("f32", "1.5e3"),
    ("bf16", "0x7FC0 : bf16"),
    ("complex<f32>", "dense<(1.0, 2.0)>"),
    ("vector<2x2xi8>", "dense<[[1, 2], [3, 4]]> : vector<2x2xi8>"),
    ("tensor<2xi32>", "dense<[1, 2]>"),
    ("tensor<?x2xf64>", "dense<0.5> : tensor<3x2xf64>"),
    ("tensor<*xi1>", "dense<[true, false]> : tensor<2xi1>"),
    ("tensor<2xi16>", "dense<\"0x01000200\"> : tensor<2xi16>"),
    ("tensor<4xf32>", "sparse<[[1]], [2.0]> : tensor<4xf32>"),
    ("memref<?xi64>", "dense<> : tensor<0xi64>"),
    ("memref<2x3xi8, strided<[?, 1], offset: ?>>", "dense<7>"),
    ("memref<*xindex>", "dense<[4, 5]> : tensor<2xindex>"),
];

/// A type, NumPy's name for its elements, a shape, and the number of bytes.
const ARRAYS: [(&str, &str, &str, usize); 8] = [
    ("f64", "<f8", "()", 8),
    ("tensor<2x3xi16>", ">i2", "(2, 3)", 12),
    ("tensor<?x?x?xi8>", "|u1", "(2, 1, 2)", 4),
    ("tensor<*xf32>", "<f4", "(0, 5)", 0),
    ("memref<?xi1>", "|b1", "(3,)", 3),
    ("memref<*xcomplex<f32>>", ">c8", "(1, 2)", 16),
    ("vector<2xbf16>", "<V2", "(2,)", 4),
    ("tensor<?xf8E4M3FN>", "|V1", "(2,)", 2),
];

pub fn samples() -> Vec<String> {
    let mut all: Vec<String> = LITERALS.map(|(ty, text)| format!("{ty}\n{text}")).into();
    for (ty, element, shape, bytes) in ARRAYS {
        for order in ["False", "True"] {
            let header =
                format!("{{'descr': '{element}', 'fortran_order': {order}, 'shape': {shape}, }}");
            let data = &"0123456789abcdef"[..bytes];
            all.push(format!("{ty}\nnpy {header}\n{data}"));
            all.push(format!("{ty}\n{}", to_hex(&numpy_file(&header, data))));
        }
    }
    all
}

fn numpy_file(header: &str, data: &str) -> Vec<u8> {
    let length = (header.len() as u16).wrapping_add(1).to_le_bytes();
    let magic = b"\x93NUMPY\x01\x00".as_slice();
    [magic, &length, header.as_bytes(), b"\n", data.as_bytes()].concat()
}

pub fn mutate(input: &str, samples: &[String], random: &mut Rng) -> String {
    match input.split_once('\n') {
        Some((ty, file)) if from_hex(file).is_some() => {
            format!("{ty}\n{}", bytecode::mutate(file, samples, random))
        }
        _ => mutation::mutate(input, samples, random),
    }
}

pub fn check(context: &Context, input: &str) -> Verdict {
    let (ty, text) = input.split_once('\n').unwrap_or_default();
    let Ok(ty) = parse_type(context, ty) else {
        return Ok(Refused);
    };
    let Some(argument) = read(text, ty, context).map_err(|error| error.to_string())? else {
        return Ok(Refused);
    };

    let printed = argument.to_string();
    match read_argument(&printed, ty, context) {
        Ok(again) if are_equal(&again, &argument) => {}
        Ok(again) => return Err(format!("it reads back as another\n{printed}\n{}", *again)),
        Err(error) => return Err(format!("it does not read back\n{printed}\n{error}")),
    }

    let identity = format!("func.func @f(%x: {ty}) -> ({ty}) {{ return %x : {ty} }}");
    let module = context.parse("identity", identity);
    let module = module.map_err(|error| describe("a type is not read back", &error, context))?;
    let arguments = [argument];
    let interpreter = Interpreter::default().max_memory(1 << 20);
    let results = interpreter.call_for_tensors(&module, "f", &arguments, &mut std::io::sink());
    match results.map_err(|error| error.to_string())? {
        Ok(results) if are_equal(&results[0], &arguments[0]) => Ok(Checked),
        Ok(results) => Err(format!(
            "it comes back as another\n{printed}\n{}",
            *results[0]
        )),
        Err(error) if error.message().contains("limit") => Ok(Refused),
        Err(error) => Err(describe("an accepted argument fails", &error, context)),
    }
}

/// A tensor with no elements can be written as a splat of any number.
fn are_equal(a: &OwnedAttribute, b: &OwnedAttribute) -> bool {
    a == b || a.ty() == b.ty() && a.ty().and_then(Type::element_count) == Some(0)
}

/// `None` if the argument is refused.
fn read(text: &str, ty: Type, context: &Context) -> std::io::Result<Option<OwnedAttribute>> {
    let spelled_out = || {
        let (header, data) = text.strip_prefix("npy ")?.split_once('\n')?;
        Some(numpy_file(header, data))
    };
    let is_file = |bytes: &Vec<u8>| bytes.len() > 10;
    let Some(bytes) = from_hex(text).filter(is_file).or_else(spelled_out) else {
        // A mutant must not name some file of the machine.
        let literal = Some(text).filter(|text| !text.starts_with('@'));
        return Ok(literal.and_then(|text| read_argument(text, ty, context).ok()));
    };
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(&bytes)?;
    Ok(read_argument(&format!("@{}", file.path().display()), ty, context).ok())
}
