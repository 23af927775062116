//! The functions of the C library that programs may declare, with the checks that C leaves out.

mod math;
mod printf;
mod runner;

use std::io::Write;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use laminir::interpreter::{External, Lifetime};
use laminir::prelude::*;

use super::memory::{copy_bytes, fill_bytes};
use super::pointers::target;
use crate::is_pointer;

/// What `malloc` promises.
const HEAP_ALIGNMENT: u64 = 16;

/// A function that gives one result, which is dropped if it is declared to give none.
type Code = fn(&mut Machine, &[Datum]) -> Result<u64, Fault>;

/// The parameters, `:` and the result: `p` for a pointer, `i` for an `int`, `l` for a `long`.
fn letters(signature: &FunctionType) -> String {
    let letter = |&ty: &Type| match ty {
        Type::I16 => 'h',
        Type::I32 => 'i',
        Type::I64 | Type::INDEX => 'l',
        Type::F32 => 'f',
        Type::F64 => 'd',
        _ if is_pointer(ty) => 'p',
        _ => '?',
    };
    signature
        .inputs
        .iter()
        .map(letter)
        .chain([':'])
        .chain(signature.results.iter().map(letter))
        .collect()
}

pub fn function(name: &'static str, signature: &'static FunctionType) -> Option<Arc<External>> {
    let letters = letters(signature);
    let Some(code) = c_function(name, &letters) else {
        return math::function(name, &letters).or_else(|| runner::function(name, &letters));
    };
    let has_result = !signature.results.is_empty();
    Some(Arc::new(move |m, arguments| {
        let result = code(m, arguments)?;
        Ok(has_result
            .then_some(Datum::Bits(result))
            .into_iter()
            .collect())
    }))
}

fn c_function(name: &str, letters: &str) -> Option<Code> {
    Some(match (name, letters) {
        ("malloc", "l:p") => |m, a| allocate(m, number(&a[0])?, HEAP_ALIGNMENT),
        ("calloc", "ll:p") => calloc,
        ("aligned_alloc", "ll:p") => |m, a| match number(&a[0])? {
            alignment if alignment.is_power_of_two() => {
                allocate(m, number(&a[1])?, alignment.max(HEAP_ALIGNMENT))
            }
            alignment => Err(Fault::new(format_args!(
                "asks for the alignment {alignment}, which is no power of two"
            ))),
        },
        ("realloc", "pl:p") => realloc,
        ("free", "p:") => |m, a| free(m, target(&a[0])?).map(|()| 0),

        ("memcpy", "ppl:p" | "ppl:") => {
            |m, a| copy_bytes(m, &a[0], &a[1], number(&a[2])?, false).and_then(|()| number(&a[0]))
        }
        ("memmove", "ppl:p" | "ppl:") => {
            |m, a| copy_bytes(m, &a[0], &a[1], number(&a[2])?, true).and_then(|()| number(&a[0]))
        }
        ("memset", "pil:p" | "pil:") => {
            |m, a| fill_bytes(m, &a[0], &a[1], number(&a[2])?).and_then(|()| number(&a[0]))
        }
        ("memcmp" | "bcmp", "ppl:i") => |m, a| {
            let size = number(&a[2])?;
            Ok(sign(bytes(m, &a[0], size)?.cmp(&bytes(m, &a[1], size)?)))
        },
        ("strlen", "p:l") => |m, a| Ok(string(m, &a[0], usize::MAX)?.len() as u64),
        ("strcmp", "pp:i") => |m, a| {
            Ok(sign(string(m, &a[0], usize::MAX)?.cmp(&string(
                m,
                &a[1],
                usize::MAX,
            )?)))
        },

        ("puts", "p:i" | "p:") => {
            |m, a| print(m, [string(m, &a[0], usize::MAX)?, vec![b'\n']].concat())
        }
        ("printString", "p:") => |m, a| print(m, string(m, &a[0], usize::MAX)?),
        ("printf", _)
            if letters.starts_with('p') && (letters.ends_with(":i") || letters.ends_with(':')) =>
        {
            |m, a| print(m, printf::format(m, &a[0], &a[1..])?)
        }
        ("snprintf", "plp:i") => snprintf,
        ("fflush", "p:i" | "p:") => |m, _| Ok(m.output().flush().map(|()| 0)?),
        ("write", "ipl:l") => write,

        ("ilogb", "d:i") => |_, a| Ok((libm::ilogb(double(&a[0])?) as u32).into()),
        ("scalbn", "di:d") => {
            |_, a| Ok(libm::scalbn(double(&a[0])?, number(&a[1])? as i32).to_bits())
        }

        ("sched_yield", ":i") => |_, _| Ok(0),
        ("abort", ":") => |_, _| Err(Fault::new("aborts the program")),
        ("exit", "i:") => |_, a| Err(exit(number(&a[0])?, true)),
        ("_exit" | "_Exit", "i:") => |_, a| Err(exit(number(&a[0])?, false)),
        ("clock_gettime", "ip:i") => |m, a| {
            let now = SystemTime::now()
                .duration_since(UNIX_EPOCH)
                .unwrap_or_default();
            let fields = [now.as_secs(), now.subsec_nanos().into()].map(u64::to_le_bytes);
            m.writable(target(&a[1])?, 16)?
                .write(0, fields.as_flattened());
            Ok(0)
        },
        _ => return None,
    })
}

fn number(argument: &Datum) -> Result<u64, Fault> {
    match argument {
        Datum::Bits(bits) => Ok(*bits),
        other => Err(other.unusable("an argument")),
    }
}

fn double(argument: &Datum) -> Result<f64, Fault> {
    number(argument).map(f64::from_bits)
}

fn sign(order: std::cmp::Ordering) -> u64 {
    (order as i32 as u32).into()
}

/// The `size` bytes at `pointer`, all of which must have been written.
fn bytes(m: &Machine, pointer: &Datum, size: u64) -> Result<Vec<u8>, Fault> {
    if size == 0 {
        return Ok(Vec::new());
    }
    let source = m.readable(target(pointer)?, size)?;
    let mut bytes = vec![0; size as usize];
    source
        .read(0, &mut bytes)
        .map_err(|poison| poison.fault("text"))?;
    Ok(bytes)
}

/// The bytes at `pointer` up to a zero, but at most `limit`.
fn string(m: &Machine, pointer: &Datum, limit: usize) -> Result<Vec<u8>, Fault> {
    let start = target(pointer)?;
    let mut text = Vec::new();
    while text.len() < limit {
        let mut byte = [0];
        let next = m.readable(start + text.len() as u64, 1)?;
        next.read(0, &mut byte)
            .map_err(|poison| poison.fault("text"))?;
        if byte == [0] {
            break;
        }
        text.extend(byte);
    }
    Ok(text)
}

fn allocate(m: &mut Machine, size: u64, alignment: u64) -> Result<u64, Fault> {
    m.allocate_bytes(size, alignment, Lifetime::Heap, m.call_location())
}

fn free(m: &mut Machine, address: u64) -> Result<(), Fault> {
    if address == 0 {
        Ok(())
    } else {
        m.free_bytes(address, m.call_location())
    }
}

fn calloc(m: &mut Machine, arguments: &[Datum]) -> Result<u64, Fault> {
    let Some(size) = number(&arguments[0])?.checked_mul(number(&arguments[1])?) else {
        return Ok(0);
    };
    let address = allocate(m, size, HEAP_ALIGNMENT)?;
    fill_bytes(m, &Datum::Bits(address), &Datum::Bits(0), size).map(|()| address)
}

/// It always moves the bytes, so that a use of the old pointer is caught.
fn realloc(m: &mut Machine, arguments: &[Datum]) -> Result<u64, Fault> {
    let old = target(&arguments[0])?;
    let size = number(&arguments[1])?;
    let new = allocate(m, size, HEAP_ALIGNMENT)?;
    if let Some(buffer) = m.extent(old).filter(|buffer| buffer.start == old) {
        copy_bytes(
            m,
            &Datum::Bits(new),
            &arguments[0],
            size.min(buffer.end - buffer.start),
            false,
        )?;
    }
    free(m, old).map(|()| new)
}

fn print(m: &mut Machine, text: Vec<u8>) -> Result<u64, Fault> {
    m.output().write_all(&text)?;
    Ok(text.len() as u64)
}

fn snprintf(m: &mut Machine, arguments: &[Datum]) -> Result<u64, Fault> {
    let mut text = printf::format(m, &arguments[2], &arguments[3..])?;
    let length = text.len() as u64;
    if let Some(room) = number(&arguments[1])?.checked_sub(1) {
        text.truncate(room.min(length) as usize);
        text.push(0);
        m.writable(target(&arguments[0])?, text.len() as u64)?
            .write(0, &text);
    }
    Ok(length)
}

fn write(m: &mut Machine, arguments: &[Datum]) -> Result<u64, Fault> {
    let text = bytes(m, &arguments[1], number(&arguments[2])?)?;
    match number(&arguments[0])? {
        1 => print(m, text),
        2 => {
            m.output().flush()?;
            std::io::stderr().write_all(&text)?;
            Ok(text.len() as u64)
        }
        other => Err(Fault::undecided(format_args!(
            "writes to the file {}, but only 1 and 2 are open",
            other as i32
        ))),
    }
}

fn exit(status: u64, cleans_up: bool) -> Fault {
    match status as u8 {
        0 => Fault::exit(cleans_up),
        status => Fault::new(format_args!("ends the program with status {status}")),
    }
}
