use std::cmp::Ordering;

use fastrand::Rng;
use laminir_framework::{Float, FloatFormat, Int, Rounding, Type};

use crate::harness::{Kernel, Shape, bits, check_op, float, generic};

const FORMATS: [FloatFormat; 4] = [
    FloatFormat::F16,
    FloatFormat::BF16,
    FloatFormat::F32,
    FloatFormat::F64,
];

fn by_way_of_f64(operand: Float, function: fn(f64) -> f64) -> Float {
    Float::from_f64(operand.format(), function(operand.to_f64()))
}

#[test]
fn arithmetic() {
    type Oracle = fn(&[Float]) -> Float;
    let ops: [(&str, usize, Oracle); 19] = [
        ("fadd", 2, |x| x[0].add(x[1])),
        ("fsub", 2, |x| x[0].sub(x[1])),
        ("fmul", 2, |x| x[0].mul(x[1])),
        ("fdiv", 2, |x| x[0].div(x[1])),
        ("frem", 2, |x| x[0].rem(x[1])),
        ("fneg", 1, |x| x[0].neg()),
        ("intr.fabs", 1, |x| x[0].abs()),
        ("intr.copysign", 2, |x| x[0].copysign(x[1])),
        ("intr.maximum", 2, |x| x[0].maximum(x[1])),
        ("intr.minimum", 2, |x| x[0].minimum(x[1])),
        ("intr.maxnum", 2, |x| x[0].maxnum(x[1])),
        ("intr.minnum", 2, |x| x[0].minnum(x[1])),
        ("intr.fma", 3, |x| x[0].mul_add(x[1], x[2])),
        ("intr.sqrt", 1, |x| by_way_of_f64(x[0], f64::sqrt)),
        ("intr.floor", 1, |x| by_way_of_f64(x[0], f64::floor)),
        ("intr.ceil", 1, |x| by_way_of_f64(x[0], f64::ceil)),
        ("intr.trunc", 1, |x| by_way_of_f64(x[0], f64::trunc)),
        ("intr.round", 1, |x| by_way_of_f64(x[0], f64::round)),
        ("intr.roundeven", 1, |x| {
            by_way_of_f64(x[0], f64::round_ties_even)
        }),
    ];
    let rng = &mut Rng::with_seed(1);
    for format in FORMATS {
        let ty = Type::float(format);
        for (name, count, oracle) in ops {
            check_op(rng, (name, ""), &vec![ty; count], ty, &|lane| {
                Some(bits(oracle(&Vec::from_iter(
                    lane.iter().map(|bits| float(format, bits)),
                ))))
            });
        }
    }
}

#[test]
fn library_functions() {
    let rng = &mut Rng::with_seed(2);
    let double = |bits: &Int| f64::from_bits(bits.low_u64());
    let single = |bits: &Int| f32::from_bits(bits.low_u64() as u32);
    check_op(rng, ("intr.sin", ""), &[Type::F64], Type::F64, &|x| {
        Some(bits(double(&x[0]).sin().into()))
    });
    check_op(rng, ("intr.exp", ""), &[Type::F32], Type::F32, &|x| {
        Some(bits(single(&x[0]).exp().into()))
    });
    check_op(rng, ("intr.pow", ""), &[Type::F64; 2], Type::F64, &|x| {
        Some(bits(double(&x[0]).powf(double(&x[1])).into()))
    });

    let shapes = [Type::F64, Type::I32].map(|ty| Shape::new(ty, None));
    let power = Kernel::new(
        &shapes,
        &generic("intr.powi", "", &shapes, shapes[0]),
        shapes[0],
    );
    for (exponent, expected) in [(0, 1.0), (5, 7.59375), (-2, 1.0 / 2.25), (i32::MIN, 0.0f64)] {
        power.expect(
            &[
                vec![bits(1.5f64.into())],
                vec![Int::new(32, exponent.into())],
            ],
            &[Some(bits(expected.into()))],
        );
    }
}

#[test]
fn comparisons_and_classes() {
    let rng = &mut Rng::with_seed(3);
    for format in FORMATS {
        let ty = Type::float(format);
        // Whether each holds for equal, greater, less and unordered operands.
        let predicates = [
            "", "=", ">", "=>", "<", "=<", "><", "=><", "=?", ">?", "=>?", "<?", "=<?", "><?", "?",
            "=><?",
        ];
        for (predicate, holds) in predicates.into_iter().enumerate() {
            check_op(
                rng,
                ("fcmp", &format!("predicate = {predicate}")),
                &[ty, ty],
                Type::I1,
                &|lane| {
                    Some(Int::from_bool(holds.contains(
                        match float(format, &lane[0]).compare(float(format, &lane[1])) {
                            Some(Ordering::Equal) => '=',
                            Some(Ordering::Greater) => '>',
                            Some(Ordering::Less) => '<',
                            None => '?',
                        },
                    )))
                },
            );
        }
        // NaNs, minus infinity, and plus zero.
        check_op(
            rng,
            ("intr.is.fpclass", "bit = 71 : i32"),
            &[ty],
            Type::I1,
            &|lane| {
                let x = float(format, &lane[0]);
                Some(Int::from_bool(
                    x.is_nan()
                        || if x.is_negative() {
                            x.is_infinite()
                        } else {
                            x.is_zero()
                        },
                ))
            },
        );
    }
}

#[test]
fn conversions() {
    let rng = &mut Rng::with_seed(4);
    for format in FORMATS {
        let ty = Type::float(format);
        for other in FORMATS
            .into_iter()
            .filter(|other| other.width() != format.width())
        {
            let name = if other.width() > format.width() {
                "fpext"
            } else {
                "fptrunc"
            };
            check_op(rng, (name, ""), &[ty], Type::float(other), &|lane| {
                Some(bits(
                    float(format, &lane[0])
                        .convert(other, Rounding::NearestEven)
                        .0,
                ))
            });
        }
        for width in [1, 8, 24, 32, 53, 64, 65, 128, 200, 1100] {
            let integer = Type::integer(width);
            for (to_float, to_int, is_signed) in
                [("sitofp", "fptosi", true), ("uitofp", "fptoui", false)]
            {
                check_op(rng, (to_float, ""), &[integer], ty, &|lane| {
                    Some(bits(Float::from_int(format, &lane[0], is_signed)))
                });
                check_op(rng, (to_int, ""), &[ty], integer, &|lane| {
                    float(format, &lane[0]).to_int(width, is_signed)
                });
            }
        }
    }
}

/// Each of these is just above a tie, which a first rounding to `f32` or `f64` would land on.
#[test]
fn small_floats_round_once() {
    let brain = Shape::new(Type::float(FloatFormat::BF16), None);
    let number = |value: f64| vec![bits(Float::from_f64(FloatFormat::BF16, value))];
    let check = |name, operands: &[Shape], inputs: &[Vec<Int>], expected: f64| {
        Kernel::new(operands, &generic(name, "", operands, brain), brain)
            .expect(inputs, &[number(expected).pop()]);
    };
    check(
        "intr.fma",
        &[brain; 3],
        &[number(9.0), number(29.0), number(1e-30)],
        262.0,
    );
    check(
        "fptrunc",
        &[Shape::new(Type::F64, None)],
        &[vec![bits((257.0 + 1e-9f64).into())]],
        258.0,
    );
    check(
        "sitofp",
        &[Shape::new(Type::I64, None)],
        &[vec![Int::new(64, (257 << 54) + 1)]],
        258.0 * 2f64.powi(54),
    );
}
