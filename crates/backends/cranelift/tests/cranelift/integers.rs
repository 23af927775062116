use fastrand::Rng;
use laminir_framework::{Int, Type};

use crate::harness::{Shape, check_lanewise, check_op, generic, random_int, scalar_and_vector};

const WIDTHS: [u32; 13] = [1, 2, 7, 8, 16, 24, 32, 64, 65, 128, 130, 256, 1031];

type Binary = fn(&Int, &Int) -> Option<Int>;

fn check_binary(ops: &[(&str, Binary)]) {
    let rng = &mut Rng::with_seed(1);
    for ty in WIDTHS.map(Type::integer) {
        for &(name, oracle) in ops {
            check_op(rng, (name, ""), &[ty, ty], ty, &|lane| {
                oracle(&lane[0], &lane[1])
            });
        }
    }
}

fn remainder(a: &Int, b: &Int) -> Option<Int> {
    a.sdiv(b).and(a.srem(b))
}

#[test]
fn instructions() {
    check_binary(&[
        ("add", |a, b| Some(a.add(b))),
        ("sub", |a, b| Some(a.sub(b))),
        ("mul", |a, b| Some(a.mul(b))),
        ("and", |a, b| Some(a.and(b))),
        ("or", |a, b| Some(a.or(b))),
        ("xor", |a, b| Some(a.xor(b))),
        ("shl", Int::shl),
        ("lshr", Int::lshr),
        ("ashr", Int::ashr),
        ("udiv", Int::udiv),
        ("sdiv", Int::sdiv),
        ("urem", Int::urem),
        ("srem", remainder),
    ]);
}

fn saturate(a: &Int, (wrapped, overflows): (Int, bool)) -> Option<Int> {
    let limit = if a.is_negative() {
        Int::signed_min(a.width())
    } else {
        Int::signed_max(a.width())
    };
    Some(if overflows { limit } else { wrapped })
}

#[test]
fn extremes_and_saturation() {
    check_binary(&[
        ("intr.smin", |a, b| Some(a.smin(b))),
        ("intr.smax", |a, b| Some(a.smax(b))),
        ("intr.umin", |a, b| Some(a.umin(b))),
        ("intr.umax", |a, b| Some(a.umax(b))),
        ("intr.uadd.sat", |a, b| Some(a.add(&b.umin(&a.not())))),
        ("intr.usub.sat", |a, b| Some(a.sub(&b.umin(a)))),
        ("intr.sadd.sat", |a, b| saturate(a, a.sadd_overflow(b))),
        ("intr.ssub.sat", |a, b| saturate(a, a.ssub_overflow(b))),
        ("intr.sshl.sat", |a, b| {
            saturate(a, (a.shl(b)?, a.shl(b)?.ashr(b)? != *a))
        }),
    ]);
}

#[test]
fn overflow_flags() {
    type Checked = fn(&Int, &Int) -> (Int, bool);
    let ops: [(&str, Checked); 6] = [
        ("sadd", Int::sadd_overflow),
        ("uadd", Int::uadd_overflow),
        ("ssub", Int::ssub_overflow),
        ("usub", Int::usub_overflow),
        ("smul", Int::smul_overflow),
        ("umul", Int::umul_overflow),
    ];
    let rng = &mut Rng::with_seed(2);
    for ty in [1, 8, 24, 32, 64, 128, 130].map(Type::integer) {
        for (name, oracle) in ops {
            for lanes in scalar_and_vector(rng, ty) {
                let [number, flag] = [ty, Type::I1].map(|ty| Shape::new(ty, lanes));
                let pair = format!("!llvm.struct<({number}, {flag})>");
                let op = generic(
                    &format!("intr.{name}.with.overflow"),
                    "",
                    &[number; 2],
                    &pair,
                )
                .replace("%r", "%pair");
                // The flag chooses between two results.
                let code = format!(
                    "{op}
                     %value = llvm.extractvalue %pair[0] : {pair}
                     %flag = llvm.extractvalue %pair[1] : {pair}
                     %zero = llvm.mlir.zero : {number}
                     %negated = llvm.sub %zero, %value : {number}
                     %other = llvm.sub %negated, %a : {number}
                     %r = llvm.select %flag, %other, %value : {flag}, {number}"
                );
                check_lanewise(rng, &[number; 2], &code, number, &|lane| {
                    let (value, overflows) = oracle(&lane[0], &lane[1]);
                    Some(if overflows {
                        value.neg().sub(&lane[0])
                    } else {
                        value
                    })
                });
            }
        }
    }
}

#[test]
fn comparisons() {
    let rng = &mut Rng::with_seed(3);
    for ty in WIDTHS.map(Type::integer) {
        // In the order of `eq ne slt sle sgt sge ult ule ugt uge`.
        for predicate in 0..10 {
            check_op(
                rng,
                ("icmp", &format!("predicate = {predicate}")),
                &[ty, ty],
                Type::I1,
                &|lane| {
                    let order = if predicate < 6 {
                        lane[0].cmp_signed(&lane[1])
                    } else {
                        lane[0].cmp_unsigned(&lane[1])
                    };
                    let outcomes = [
                        order.is_eq(),
                        order.is_ne(),
                        order.is_lt(),
                        order.is_le(),
                        order.is_gt(),
                        order.is_ge(),
                    ];
                    Some(Int::from_bool(
                        outcomes[if predicate < 6 {
                            predicate
                        } else {
                            predicate - 4
                        }],
                    ))
                },
            );
        }
        check_op(rng, ("select", ""), &[Type::I1, ty, ty], ty, &|lane| {
            Some(lane[if lane[0].is_one() { 1 } else { 2 }].clone())
        });
    }
}

fn permute(number: &Int, source: impl Fn(u32) -> u32) -> Option<Int> {
    let moved: Vec<Int> = (0..number.width())
        .map(|index| Int::from_bool(number.bit(source(index))))
        .collect();
    Some(Int::from_le_bytes(
        number.width(),
        &crate::harness::pack(&moved),
    ))
}

#[test]
fn bit_manipulation() {
    let rng = &mut Rng::with_seed(4);
    for width in WIDTHS.into_iter().chain([48, 208]) {
        let ty = Type::integer(width);
        let count = |bits: u32| Some(Int::from_u64(width, bits.into()));
        let mut unary = |op, oracle: &dyn Fn(&Int) -> Option<Int>| {
            check_op(rng, op, &[ty], ty, &|lane| oracle(&lane[0]))
        };
        unary(("intr.ctlz", "is_zero_poison = false"), &|a| {
            count(a.leading_zeros())
        });
        unary(("intr.cttz", "is_zero_poison = false"), &|a| {
            count(a.trailing_zeros())
        });
        unary(("intr.ctpop", ""), &|a| count(a.count_ones()));
        unary(("intr.abs", "is_int_min_poison = false"), &|a| {
            Some(a.abs())
        });
        unary(("intr.bitreverse", ""), &|a| {
            permute(a, |index| width - 1 - index)
        });
        if width.is_multiple_of(16) {
            unary(("intr.bswap", ""), &|a| {
                permute(a, |index| width - 8 - index / 8 * 8 + index % 8)
            });
        }

        for (name, is_left) in [("intr.fshl", true), ("intr.fshr", false)] {
            check_op(rng, (name, ""), &[ty; 3], ty, &|lane| {
                let whole = Int::from_u64(2 * width, width.into());
                let [high, low, amount] = [0, 1, 2].map(|index| lane[index].zext(2 * width));
                let amount = amount.urem(&whole)?;
                let dropped = if is_left { whole.sub(&amount) } else { amount };
                Some(high.shl(&whole)?.or(&low).lshr(&dropped)?.trunc(width))
            });
        }
    }
}

#[test]
fn casts() {
    let rng = &mut Rng::with_seed(5);
    for (index, narrow) in WIDTHS.into_iter().enumerate() {
        for &wide in &WIDTHS[index + 1..] {
            let [small, large] = [narrow, wide].map(Type::integer);
            check_op(rng, ("zext", ""), &[small], large, &|lane| {
                Some(lane[0].zext(wide))
            });
            check_op(rng, ("sext", ""), &[small], large, &|lane| {
                Some(lane[0].sext(wide))
            });
            check_op(rng, ("trunc", ""), &[large], small, &|lane| {
                Some(lane[0].trunc(narrow))
            });
        }
    }
}

/// These take the optimizer's folds, and the shifts of whole vectors.
#[test]
fn constant_operands() {
    let ops: [(&str, Binary); 11] = [
        ("udiv", Int::udiv),
        ("sdiv", Int::sdiv),
        ("urem", Int::urem),
        ("srem", remainder),
        ("mul", |a, b| Some(a.mul(b))),
        ("sub", |a, b| Some(a.sub(b))),
        ("and", |a, b| Some(a.and(b))),
        ("intr.umin", |a, b| Some(a.umin(b))),
        ("shl", Int::shl),
        ("lshr", Int::lshr),
        ("ashr", Int::ashr),
    ];
    let rng = &mut Rng::with_seed(6);
    for width in [8, 16, 32, 64, 128, 192] {
        let ty = Type::integer(width);
        for (name, oracle) in ops {
            for round in 0..if width > 64 { 3 } else { 12 } {
                let mut rhs = random_int(rng, width);
                if name.contains("sh") {
                    rhs = Int::from_u64(
                        width,
                        if round == 0 { 64 } else { rng.u64(..) } % u64::from(width),
                    );
                } else if rhs.is_zero() {
                    continue;
                }
                let lhs = random_int(rng, width);
                let shape =
                    Shape::new(ty, (round == 1).then_some(17 - width.min(120) as usize / 8));
                let constant = |number: &Int| {
                    let mut digits = String::new();
                    number.write_decimal(true, &mut digits);
                    let value = if shape.lanes.is_some() {
                        format!("dense<{digits}>")
                    } else {
                        digits
                    };
                    format!("llvm.mlir.constant({value} : {shape}) : {shape}")
                };
                let op = generic(name, "", &[shape; 2], shape);
                let code = format!("%b = {}\n{op}", constant(&rhs));
                check_lanewise(rng, &[shape], &code, shape, &|lane| oracle(&lane[0], &rhs));

                if let Some(expected) = oracle(&lhs, &rhs).filter(|_| round < 3) {
                    let code = format!(
                        "%lhs = {}\n{}",
                        constant(&lhs),
                        code.replace("(%a,", "(%lhs,")
                    );
                    check_lanewise(rng, &[shape], &code, shape, &|_| Some(expected.clone()));
                }
            }
        }
    }
}

#[test]
fn switches() {
    let rng = &mut Rng::with_seed(7);
    for width in [3, 8, 32, 64, 128, 200] {
        let shape = Shape::new(Type::integer(width), None);
        let mut cases: Vec<i64> = (0..12)
            .chain([-4, -3, -2, -1, 64, 127, -128])
            .filter(|&case| case != 5)
            .collect();
        cases.retain(|&case| Int::new(width, case).to_i64() == Some(case));
        let mut code = format!("llvm.switch %a : {shape}, ^done(%a : {shape}) [\n");
        let edges: Vec<String> = cases
            .iter()
            .map(|case| {
                format!(
                    "{case}: ^done(%{} : {shape})",
                    ["b", "c"][*case as usize & 1]
                )
            })
            .collect();
        code += &format!("{}]\n^done(%r: {shape}):", edges.join(",\n"));
        check_lanewise(rng, &[shape; 3], &code, shape, &|lane| {
            let case = lane[0].to_i64().filter(|case| cases.contains(case));
            Some(lane[case.map_or(0, |case| 1 + (case as usize & 1))].clone())
        });
    }
}
