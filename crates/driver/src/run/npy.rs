//! NumPy's files of one array.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use laminir_core::{DenseElements, Signedness, TensorType, Type, TypeKind};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::files::Output;

/// NumPy's kind and size in bytes for elements of type `ty`. The floats that it lacks are raw bytes,
/// as `ml_dtypes` saves them.
fn kind_and_size(ty: Type) -> Result<(TypeChar, usize)> {
    let bytes = ty.width().unwrap_or(0).div_ceil(8) as usize;
    Ok(match *ty.kind() {
        TypeKind::Integer(1, _) => (TypeChar::Bool, 1),
        TypeKind::Integer(8 | 16 | 32 | 64, Signedness::Unsigned) => (TypeChar::Uint, bytes),
        TypeKind::Integer(8 | 16 | 32 | 64, _) | TypeKind::Index => (TypeChar::Int, bytes),
        _ if [Type::F16, Type::F32, Type::F64].contains(&ty) => (TypeChar::Float, bytes),
        TypeKind::Float(_) if bytes <= 2 => (TypeChar::RawData, bytes),
        TypeKind::Complex(Type::F32) => (TypeChar::Complex, 8),
        TypeKind::Complex(Type::F64) => (TypeChar::Complex, 16),
        _ => bail!("NumPy has no type for {ty}"),
    })
}

pub(super) fn check_element(ty: Type) -> Result<()> {
    kind_and_size(ty).map(drop)
}

fn type_name(kind: TypeChar, size: usize) -> String {
    let family = match kind {
        TypeChar::Bool => return "bool".into(),
        TypeChar::Int => "int",
        TypeChar::Uint => "uint",
        TypeChar::Float => "float",
        TypeChar::Complex => "complex",
        _ => return format!("'{kind}{size}'"),
    };
    format!("{family}{}", size.saturating_mul(8))
}

/// Refuses the headers that `npyz` cannot be trusted with. It believes their length, takes
/// exponential time over nested brackets, and multiplies the sizes unchecked.
fn check_header(contents: &[u8]) -> Result<()> {
    /// Enough for records, which get a better message later.
    const MAX_DEPTH: usize = 5;
    let (length, rest) = match contents.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, a, b, ref rest @ ..]) => (u32::from_le_bytes([a, b, 0, 0]), rest),
        Some(&[_, _, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Ok(()),
    };
    let header = rest.get(..length as usize);
    let header = String::from_utf8_lossy(header.context("it ends inside its header")?);
    let code = without_strings(&header);

    let mut depth = 0usize;
    for sign in code.chars() {
        depth += usize::from("([{".contains(sign));
        depth = depth.saturating_sub(")]}".contains(sign).into());
        ensure!(depth <= MAX_DEPTH, "its header is nested too deeply");
    }

    let words = code.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '_');
    let mut numbers = words.filter(|word| word.starts_with(|it: char| it.is_ascii_digit()));
    let multiply = |product: u64, word: &str| product.checked_mul(word.parse::<u64>().ok()?.max(1));
    let product = numbers.try_fold(1, multiply);
    ensure!(product.is_some(), "its sizes are too large, or not decimal");
    Ok(())
}

/// Python's `code` with a space for each character of a string.
fn without_strings(code: &str) -> String {
    let mut quote = None;
    let mut is_escaped = false;
    let blank = |sign: char| {
        let was_in_string = quote.is_some();
        match quote {
            None if sign == '\'' || sign == '"' => quote = Some(sign),
            Some(end) if sign == end && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = sign == '\\' && !is_escaped;
        if was_in_string { ' ' } else { sign }
    };
    code.chars().map(blank).collect()
}

/// The array in `file`, as a tensor of `element`. A signless integer may be signed or unsigned there.
pub(super) fn read(file: &Path, element: Type) -> Result<DenseElements> {
    let name = file.display();
    let (kind, size) = kind_and_size(element)?;
    let contents = fs::read(file).with_context(|| format!("cannot read {name}"))?;
    let mut data = &contents[..];
    let header = check_header(data)
        .and_then(|()| Ok(NpyHeader::from_reader(&mut data)?))
        .with_context(|| format!("{name} is no NumPy file"))?;
    let DType::Plain(stored) = header.dtype() else {
        bail!("{name} holds records");
    };

    let stored_kind = stored.type_char();
    let stored_size = stored.size_field() as usize;
    let is_other_sign =
        element.is_signless_or_index() && (kind, stored_kind) == (TypeChar::Int, TypeChar::Uint);
    ensure!(
        stored_size == size && (stored_kind == kind || is_other_sign),
        "{name} holds {}, not {}",
        type_name(stored_kind, stored_size),
        type_name(kind, size)
    );

    let shape = header.shape();
    let sizes: Option<Vec<i64>> = shape.iter().map(|&size| size.try_into().ok()).collect();
    let needed = shape
        .iter()
        .copied()
        .try_fold(size as u64, u64::checked_mul);
    let Some(sizes) = sizes.filter(|_| needed == Some(data.len() as u64)) else {
        bail!(
            "{name} has {} bytes of data, which is not an array of the shape {shape:?}",
            data.len()
        );
    };

    let mut bytes = match header.order() {
        Order::C => data.to_vec(),
        Order::Fortran => in_row_major_order(data, size, shape, header.strides()),
    };
    if stored.endianness() == Endianness::Big {
        let number_size = if kind == TypeChar::Complex {
            size / 2
        } else {
            size
        };
        bytes.chunks_mut(number_size).for_each(<[u8]>::reverse);
    }
    if kind == TypeChar::Bool {
        bytes
            .iter_mut()
            .for_each(|byte| *byte = (*byte != 0).into());
    }
    DenseElements::from_le_bytes(TensorType::new(sizes, element).into(), bytes)
        .ok_or_else(|| anyhow!("{name} has the shape {shape:?}, which is too large"))
}

/// `data` has elements of `size` bytes, and `strides` count those.
fn in_row_major_order(data: &[u8], size: usize, shape: &[u64], strides: &[u64]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(data.len());
    for mut rest in 0..(data.len() / size) as u64 {
        let mut position = 0;
        for (extent, stride) in shape.iter().zip(strides).rev() {
            position += rest % extent * stride;
            rest /= extent;
        }
        bytes.extend_from_slice(&data[position as usize * size..][..size]);
    }
    bytes
}

/// Writes `tensor` in row-major order, with little-endian numbers.
pub(super) fn write(file: &Path, tensor: &DenseElements) -> Result<()> {
    let (kind, size) = kind_and_size(tensor.ty().element())?;
    let byte_order = if size == 1 { '|' } else { '<' };
    let sizes = tensor.ty().shape().unwrap_or_default();
    let shape: Vec<u64> = sizes.iter().map(|&size| size as u64).collect();

    let mut output = Output::open(file)?;
    WriteOptions::new_header_only()
        .dtype(DType::Plain(format!("{byte_order}{kind}{size}").parse()?))
        .shape(&shape)
        .writer(&mut output.writer)
        .write_header_only()?;
    let copies = if tensor.is_splat() { tensor.len() } else { 1 };
    for _ in 0..copies {
        output.writer.write_all(tensor.bytes())?;
    }
    Ok(output.commit(false)?)
}
