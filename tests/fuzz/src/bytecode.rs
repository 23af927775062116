//! The target `bytecode`. An input is a module, or `0x` and bytecode in hexadecimal.

use std::io;
use std::path::PathBuf;

use fastrand::Rng;
use laminir::bytecode::{self, ReadOptions, VERSION, WriteOptions};
use laminir::{Body, Context, PrintOptions};

use crate::Outcome::{Checked, Refused};
use crate::{Verdict, mutation, samples};

pub fn to_hex(bytes: &[u8]) -> String {
    let pairs: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("0x{pairs}")
}

pub fn from_hex(input: &str) -> Option<Vec<u8>> {
    let pairs = input.strip_prefix("0x")?.trim_end().as_bytes().chunks(2);
    let byte = |pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    pairs.map(byte).collect()
}

fn encode(module: &Body, version: u64) -> laminir::Result<Vec<u8>> {
    let mut options = WriteOptions::default();
    options.version = version;
    Ok(bytecode::encode(module, &options)?.to_vec())
}

/// Every third module stays text. The others are bytecode, half of them of the earlier versions.
pub fn samples(context: &Context, folders: &[PathBuf]) -> io::Result<Vec<String>> {
    let mut all = samples::modules(context, folders, true)?;
    for (index, sample) in (0..).zip(&mut all).filter(|(index, _)| index % 3 != 0) {
        let version = VERSION.min(index % (2 * VERSION + 1));
        let module = context.parse("sample", sample.as_str());
        if let Ok(bytes) = module.and_then(|module| encode(&module, version)) {
            *sample = to_hex(&bytes);
        }
    }
    Ok(all)
}

/// Most edits keep the length, since any other ends at the first size of a section.
pub fn mutate(input: &str, samples: &[String], random: &mut Rng) -> String {
    let Some(mut bytes) = from_hex(input).filter(|bytes| !bytes.is_empty()) else {
        return mutation::mutate(input, samples, random);
    };
    for _ in 0..[1, 1, 1, 2, 4][random.usize(..5)] {
        let at = random.usize(..bytes.len());
        match random.u8(..16) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, random.u8(..)),
            // The largest number.
            2 => bytes[at..]
                .iter_mut()
                .take(9)
                .enumerate()
                .for_each(|(index, byte)| {
                    *byte = if index == 0 { 0 } else { 0xff };
                }),
            3..6 => bytes[at] = random.u8(..),
            6..9 => bytes[at] ^= 1 << random.u8(..8),
            // Another small number.
            9..12 => bytes[at] = random.u8(..24) << 1 | 1,
            _ => bytes[at] = bytes[at].wrapping_add([2, 254][random.usize(..2)]),
        }
    }
    to_hex(&bytes)
}

pub fn check(context: &Context, input: &str) -> Verdict {
    let mut exact = PrintOptions::default();
    exact.generic = true;
    exact.locations = true;

    let read = |bytes: Vec<u8>| {
        bytecode::read_with(context, "input", &bytes.into(), &ReadOptions::default())
    };
    let module = match from_hex(input).map(read) {
        Some(Ok(module)) => module,
        Some(Err(error)) if error.message().starts_with("at byte ") => return Ok(Refused),
        Some(Err(error)) => return Err(format!("an error has no offset: {error}")),
        None => match context.parse("input", input) {
            Ok(module) => module,
            Err(_) => return Ok(Refused),
        },
    };
    // The generic form is promised to work before verification.
    let expected = module.to_text(exact);
    if let Err(errors) = module.verify(None) {
        errors.iter().for_each(|it| _ = context.render(it, true));
        return Ok(Refused);
    }
    module.to_text(PrintOptions::default());

    let bytes = match encode(&module, VERSION) {
        Ok(bytes) => bytes,
        Err(error) if error.message().contains("the limit of") => return Ok(Refused),
        Err(error) => return Err(format!("a valid module is not written: {error}")),
    };
    let copy = read(bytes).map_err(|error| format!("its bytecode is not read: {error}"))?;
    let actual = copy.to_text(exact);
    // An alias in the text of an unregistered attribute is written out, and stays that way.
    let mut inline = exact;
    inline.local_scope = true;
    if actual != expected && copy.to_text(inline) != module.to_text(inline) {
        return Err(format!("it reads back as other IR\n{expected}\n{actual}"));
    }
    Ok(Checked)
}
