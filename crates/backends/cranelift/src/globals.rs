//! The initial bytes of a global: its value, or what its initializer region computes.

use cranelift_codegen::binemit::Reloc;
use foldhash::HashMap;
use laminir_framework::{Body, Int, Op, Result, Type, Value};
use laminir_llvm::{self as llvm, Layout};

use crate::code::{Code, refusal, refuse_op, view};
use crate::image::{Address, Image};
use crate::program::{Contents, Relocation};
use crate::shapes::{is_vector, lane_bits, lane_count, layout, part};
use crate::symbols::{Symbols, inside};

pub fn contents(module: &Body, op: Op, symbols: &Symbols) -> Result<Contents> {
    let (body, op) = inside(module, op);
    let global = view::<llvm::Global>(body, op);
    let ty = global.global_type;
    let Some(layout) = Layout::of(ty).filter(|layout| u32::try_from(layout.size).is_ok()) else {
        return Err(refuse_op(body, op, " that has no size below 4 GiB"));
    };
    let image = match (global.value, body.entry(global.initializer)) {
        _ if let Some(bytes) = global.large_content() => Image {
            bytes: bytes.to_vec(),
            addresses: Vec::new(),
        },
        (Some(value), _) => {
            Image::of(value, ty).map_err(|what| refusal(body.location(op), what))?
        }
        (None, Some(block)) => evaluate(body, body.ops(block))?,
        (None, None) => Image::default(),
    };

    let relocation = |address: &Address| Relocation {
        offset: address.offset as u32,
        kind: Reloc::Abs8,
        symbol: symbols.number(address.symbol) as usize,
        addend: image.lanes(address.offset, Type::I64)[0].low_u64() as i64,
    };
    let relocations: Vec<Relocation> = image.addresses.iter().map(relocation).collect();
    let size = layout.size as usize;
    let mut bytes = image.bytes;
    if !bytes.is_empty() || !relocations.is_empty() {
        bytes.resize(size, 0);
    }
    for relocation in &relocations {
        bytes[relocation.offset as usize..][..8].fill(0);
    }

    // Without a wish, an array gets what a vector load would like.
    let alignment = global
        .alignment
        .map_or(if size >= 16 { 16 } else { 1 }, |alignment| {
            alignment as u64
        });
    Ok(Contents {
        bytes,
        size,
        alignment: alignment.max(layout.alignment).next_power_of_two(),
        is_writable: !global.constant || global.externally_initialized,
        section: global.section.map(str::to_owned),
        relocations,
    })
}

fn evaluate(body: &Body, ops: impl Iterator<Item = Op>) -> Result<Image> {
    let mut images: HashMap<Value, Image> = HashMap::default();
    for op in ops {
        // A long chain of insertions hands one image on, and copies none.
        let take = |operand: &Value| match body.has_one_use(*operand) {
            true => images.remove(operand).unwrap_or_default(),
            false => images[operand].clone(),
        };
        let mut operands: Vec<Image> = body.operands(op).iter().map(take).collect();
        let Some(&result) = body.results(op).first() else {
            return Ok(operands.pop().unwrap_or_default());
        };
        let image =
            compute(body, op, operands).ok_or_else(|| refuse_op(body, op, " in an initializer"))?;
        images.insert(result, image);
    }
    Ok(Image::default())
}

fn compute(body: &Body, op: Op, operands: Vec<Image>) -> Option<Image> {
    let ty = body.type_of(body.result(op));
    let types = body.types_of(body.operands(op));
    if !types
        .iter()
        .chain([&ty])
        .all(|&ty| Layout::of(ty).is_some_and(|layout| u32::try_from(layout.size).is_ok()))
    {
        return None;
    }
    let number = |index: usize| {
        let is_number = operands[index].addresses.is_empty() && !is_vector(types[index]);
        is_number.then(|| operands[index].lanes(0, types[index]).remove(0))
    };
    let code = Code::of(body, op)?;
    let mut image = Image::default();
    match code {
        Code::Zero | Code::Undef | Code::Poison => {}
        Code::Constant => image = Image::of(view::<llvm::Constant>(body, op).value, ty).ok()?,
        Code::AddressOf => image.addresses.push(Address {
            offset: 0,
            symbol: view::<llvm::AddressOf>(body, op).symbol,
        }),
        Code::ExtractValue => {
            let start = offset_at(types[0], view::<llvm::ExtractValue>(body, op).position);
            image.copy(0, &operands[0], start, layout(ty).size);
        }
        Code::InsertValue => {
            let start = offset_at(ty, view::<llvm::InsertValue>(body, op).position);
            let [container, value] = operands.try_into().ok()?;
            image = container;
            image.copy(start, &value, 0, layout(types[1]).size);
        }
        Code::InsertElement => {
            let lane = (number(2)?.low_u64() as usize).min(lane_count(ty) - 1);
            let bits = number(1)?;
            image = operands.into_iter().next()?;
            image.write_lane(0, lane, &bits);
        }
        Code::Bitcast | Code::AddrSpaceCast => image = operands.into_iter().next()?,
        _ if is_vector(ty) => return None,
        Code::PtrToInt | Code::IntToPtr if lane_bits(ty) == lane_bits(types[0]) => {
            image = operands.into_iter().next()?
        }
        Code::Gep => {
            let (mut offset, terms) = view::<llvm::Gep>(body, op).offset()?;
            for (index, (_, stride)) in terms.into_iter().enumerate() {
                let count = resize(number(index + 1)?, 64, true).low_u64();
                offset = offset.wrapping_add(count.wrapping_mul(stride) as i64);
            }
            image = moved(&operands[0], ty, &Int::new(64, offset));
        }
        Code::Add => image = moved(&operands[0], ty, &number(1)?),
        Code::Sub => image = moved(&operands[0], ty, &number(1)?.neg()),
        _ => {
            let bits = match code {
                Code::Trunc | Code::ZExt | Code::SExt | Code::PtrToInt | Code::IntToPtr => {
                    resize(number(0)?, lane_bits(ty), code == Code::SExt)
                }
                Code::Mul => number(0)?.mul(&number(1)?),
                Code::And => number(0)?.and(&number(1)?),
                Code::Or => number(0)?.or(&number(1)?),
                Code::Xor => number(0)?.xor(&number(1)?),
                Code::Shl => number(0)?.shl(&number(1)?)?,
                _ => return None,
            };
            image.write_lane(0, 0, &bits);
        }
    }
    Some(image)
}

fn resize(bits: Int, width: u32, is_signed: bool) -> Int {
    match is_signed {
        _ if width <= bits.width() => bits.trunc(width),
        true => bits.sext(width),
        false => bits.zext(width),
    }
}

/// A number or an address, plus `distance`.
fn moved(scalar: &Image, ty: Type, distance: &Int) -> Image {
    let mut image = scalar.clone();
    image.write_lane(0, 0, &scalar.lanes(0, ty)[0].add(distance));
    image
}

fn offset_at(mut ty: Type, position: &[i64]) -> u64 {
    let mut offset = 0;
    for &index in position {
        let (inner, start) = part(ty, index as u64);
        ty = inner;
        offset += start;
    }
    offset
}
